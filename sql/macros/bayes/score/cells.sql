{#- A source's rows as cells, one for each value or token, which the long form joins to the terms. -#}

{#- A row for each cell of nb__input, in each shape that a kind might want it. Columns that are read
    alike are stacked first. Writing a number as text is slow, so where kinds are unknown it has a
    key only if a number is among `keyed`. -#}
{% macro raw_cells(columns, keyed="nb__features where kind not in ('binned', 'gaussian')") -%}
{%- do sqlnb.check_names_differ(columns) -%}
{%- do sqlnb.check_not_reserved(columns, 'of the source') -%}
{%- set alike, selects = {}, [] -%}
{%- for column in columns -%}
    {#- Lists cannot be stacked, and a cell takes longer to stack the more columns there are. -#}
    {%- set block = column.name if column.family in ('list', 'other') else loop.index // 100 -%}
    {%- do alike.setdefault((column.form, column.type, sqlnb.has_key(column), block), []).append(column) -%}
{%- endfor -%}
{%- for group in alike.values() -%}
    {%- set column, stack = group[0], [] -%}
    {%- for each in group %}{% do stack.append({'name': sqlnb.literal(each.name), 'nb__cell': sqlnb.exact(each)}) %}{% endfor -%}
    {%- set is_ordered = column.family in sqlnb.ordered_families() -%}
    {%- set may_need_key = is_ordered and not column.get('kind') -%}
    {%- set key = sqlnb.key('nb__cell', column.form) if sqlnb.has_key(column) else sqlnb.as_text('null') -%}
    {%- set has_items = column.family == 'list' and (column.get('kind') or column.form != 'struct') -%}
    {%- set items, amounts = sqlnb.entries('nb__cell', column.form) if has_items else [none, none] -%}
    {%- set select %}
        select
            nb__row, nb__segment as segment, name, '{{ column.family }}' as given_family, {{ 'true' if column.get('is_single') else 'false' }} as is_single,
            {{ 'case when nb__spells_numbers then ' ~ key ~ ' end' if may_need_key else key }} as key,
            {{ sqlnb.bounded('nb__cell', column.form) if is_ordered else sqlnb.as_real('null') }} as x,
            {{ items or sqlnb.no_list('text') }} as items,
            {{ amounts or sqlnb.no_list('real') }} as amounts
        from (select nb__row, nb__segment, {{ sqlnb.stacked(stack) if stack[1:] else sqlnb.aliased(stack[0]) }} from nb__input) as nb__alike
        {%- if may_need_key %}
        cross join (select count(*) > 0 as nb__spells_numbers from {{ keyed }} and family not in ('text', 'list')) as nb__spelling
        {%- endif %}
    {%- endset -%}
    {%- do selects.append(select) -%}
{%- endfor -%}
{{ sqlnb.unioned(selects) }}
{%- endmacro %}

{% macro has_key(column) %}
    {{ return(column.family not in ('list', 'other') and column.get('kind') not in ('binned', 'gaussian')) }}
{% endmacro %}

{#- Steps that end in nb__cells. They follow `estimates`, and nb__input, which has nb__row and nb__segment.
    `raw` selects as `raw_cells` does. -#}
{% macro long_cells(steps, raw, kinds=none) %}
{% call sqlnb.step(steps, 'nb__known') %}
    -- A row for each cell that the model has a feature for.
    select nb__row, segment, feature, kind, key, {{ sqlnb.widened_if("is_single and kind = 'binned'", 'x') }} as x, items, amounts
    from ({{ raw }}) as nb__raw
    join nb__features on {{ sqlnb.folded_name('name') }} = {{ sqlnb.folded_name('feature') }}
    where case
        when {{ sqlnb.means_the_same('given_family', 'family') }} then true
        when key is null and x is null and items is null then true
        else {{ sqlnb.fail(sqlnb.mismatch('name', 'given_family', 'family')) }}
    end
{% endcall %}

{%- set known = {} -%}
{%- for kind in kinds or sqlnb.kinds() %}{% do known.update({kind: sqlnb.known_of(kind)}) %}{% endfor -%}
{% do sqlnb.cells_of_kinds(steps, known, sqlnb.paired_cells(sqlnb.known_of('categorical'), sqlnb.known_of('binned'))) %}
{% endmacro %}

{#- `known` has a relation for each kind, and `paired` selects the cells of pairs. -#}
{% macro cells_of_kinds(steps, known, paired) %}
{% call sqlnb.step(steps, 'nb__token_cells') %}
    {%- for kind in known if kind in sqlnb.kinds_holding('tokens') %}
    {{ sqlnb.kind_cells(kind, known[kind]) }}
    {{ 'union all' if not loop.last }}
    {%- else %}
    select {{ sqlnb.cell("'value'") }} from (select nb__row, '' as segment, '' as feature from nb__input) as nb__none where false
    {% endfor -%}
{% endcall %}

{% call sqlnb.step(steps, 'nb__cells') %}
    -- Values and tokens, which can be joined to their terms.
    {%- for kind in known if kind not in sqlnb.kinds_holding('tokens') %}
    {{ sqlnb.kind_cells(kind, known[kind]) }}
    union all
    {%- endfor %}
    select * from nb__token_cells
    union all
    {{ paired }}
{% endcall %}
{% endmacro %}

{#- Steps from a source to nb__cells, for a model that is `described`. `estimates` is the macro
    that reads the model. -#}
{% macro feature_cells(steps, model, description, source, columns, kept=[], estimates=none) %}
{% set inputs = sqlnb.held_input(steps, description, source, columns, kept) %}
{% do (estimates or sqlnb.estimates)(steps, model) %}
{% do sqlnb.long_cells(steps, sqlnb.raw_cells(inputs), inputs | map(attribute='kind') | unique | list) %}
{% endmacro %}

{#- Adds nb__input. Gives its column for each feature, with that feature's name, kind and position. -#}
{% macro held_input(steps, description, source, columns, kept) %}
    {%- set inputs = [] -%}
    {%- for feature, column in zip(description.features, sqlnb.feature_columns(description.features, columns, source.sql)) -%}
        {%- do inputs.append(dict(column, name=feature.name, kind=feature.kind, position=feature.position)) -%}
    {%- endfor -%}
    {%- set read = (kept + inputs | rejectattr('is_empty', 'defined') | list) | map(attribute='sql') | list -%}
    {%- do sqlnb.counted_from_one(steps, 'nb__input', source, columns, read + [sqlnb.row_segment(description.by, columns, source.sql)]) -%}
    {{ return(inputs) }}
{% endmacro %}

{#- For a query that reads the model as it runs, and so knows only its columns. Adds nb__input, and gives `by`. -#}
{% macro live_input(steps, model, source, columns) %}
    {%- set by = sqlnb.segmented_by(sqlnb.columns(model)) -%}
    {%- do sqlnb.numbered(steps, 'nb__input', source, ['*', sqlnb.row_segment(by, columns, source)]) -%}
    {{ return(by) }}
{% endmacro %}

{% macro row_segment(by, columns, source) %}
    {{ return(sqlnb.segment_key(sqlnb.by_inputs(by, columns, source)) ~ ' as nb__segment') }}
{% endmacro %}

{% macro known_of(kind) %}(select * from nb__known where kind = '{{ kind }}') as nb__of_kind{% endmacro %}

{#- The cells of the model's pairs. Their members are read afresh, which costs nothing without pairs. -#}
{% macro paired_cells(categories, numbers) -%}
{%- set members = sqlnb.looked_up('select first as feature from nb__pairings union select second from nb__pairings') -%}
{%- set of_members = ' join (' ~ members ~ ') as nb__members using (feature)) as nb__of_members' -%}
select * from (
    with nb__member_cells as (
        {{ sqlnb.categorical_cells('(select * from ' ~ categories ~ of_members) }}
        union all
        {{ sqlnb.binned_cells('(select * from ' ~ numbers ~ of_members) }}
    )
    {{ sqlnb.pair_cells('nb__member_cells') }}
) as nb__paired
{%- endmacro %}

{% macro means_the_same(given_family, family) -%}
    {%- set calendar = "('" ~ sqlnb.calendar_families() | join("', '") ~ "')" -%}
    ({{ given_family }} = {{ family }} or ({{ given_family }} in {{ calendar }} and {{ family }} in {{ calendar }}))
{%- endmacro %}

{% macro mismatch(name, given_family, family) -%}
    {{ sqlnb.sql_message('other_type', name=name, found="'holds ' || " ~ given_family, family=family) }}
{%- endmacro %}

{% macro folded_name(name) %}lower({{ sqlnb.bytewise(name) }}){% endmacro %}
