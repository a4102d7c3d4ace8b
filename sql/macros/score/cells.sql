{#- A source's rows as cells, one for each value or token, which the long form joins to the terms. -#}

{#- A row for each cell of nb__input, in each shape that a kind might want it. -#}
{% macro raw_cells(columns) -%}
{%- do sqlnb.check_names_differ(columns) -%}
{%- set cells, selects = [], [] -%}
{%- set no_items, no_amounts = sqlnb.no_list('text'), sqlnb.no_list('real') -%}
{%- for column in columns -%}
    {%- set kind = column.get('kind') -%}
    {%- set has_key = column.family not in ('list', 'other') and kind not in ('binned', 'gaussian') -%}
    {%- set key = sqlnb.key(column.sql, column.form) if has_key else sqlnb.as_text('null') -%}
    {%- set cell = {
        'name': sqlnb.literal(column.name),
        'given_family': "'" ~ column.family ~ "'",
        'key': 'case when nb__spells_numbers then ' ~ key ~ ' end' if not kind and column.family in sqlnb.ordered_families() else key,
        'x': sqlnb.number(column.sql, column.form) if column.family in sqlnb.ordered_families() else sqlnb.as_real('null'),
    } -%}
    {%- if column.family == 'list' and (kind or column.form != 'struct') -%}
        {%- set items, amounts = sqlnb.entries(column.sql, column.form) -%}
        {%- set select -%}
            select nb__row, {% for name, expression in cell.items() %}{{ expression }} as {{ name }}, {% endfor -%}
                {{ items }} as items, {{ amounts or no_amounts }} as amounts
            from nb__input
        {%- endset -%}
        {%- do selects.append(select) -%}
    {%- else -%}
        {%- do cells.append(cell) -%}
    {%- endif -%}
{%- endfor -%}
{#- Writing a number as text is slow, and few models count numbers as categories. -#}
{%- set spelling = '' if columns | selectattr('kind', 'defined') | list else
    " cross join (select count(*) > 0 as nb__spells_numbers from nb__features where kind not in ('binned', 'gaussian') and family not in ('text', 'list')) as nb__spelling" -%}
{%- if cells -%}
    {%- do selects.append('select nb__row, ' ~ sqlnb.stacked(cells) ~ ', ' ~ no_items ~ ' as items, ' ~ no_amounts ~ ' as amounts from nb__input' ~ spelling) -%}
{%- endif -%}
{{ sqlnb.unioned(selects) }}
{%- endmacro %}

{#- CTEs that end in nb__cells. They follow `terms`, and nb__input, which numbers the rows.
    `raw` selects as `raw_cells` does. -#}
{% macro long_cells(raw, kinds=none) -%}
-- A row for each cell that the model has a feature for.
nb__known as (
    select nb__row, feature, kind, key, x, items, amounts
    from ({{ raw }}) as nb__raw
    join nb__features on {{ sqlnb.folded_name('name') }} = {{ sqlnb.folded_name('feature') }}
    where case
        when {{ sqlnb.means_the_same('given_family', 'family') }} then true
        when key is null and x is null and items is null then true
        else {{ sqlnb.fail(sqlnb.mismatch('name', 'given_family', 'family')) }}
    end
),

-- The same as values and tokens, which can be joined to their terms.
nb__cells as (
    {%- for kind in kinds or sqlnb.kinds() %}
    {{ sqlnb.kinds()[kind].cells(sqlnb.known_of(kind)) }}
    union all
    {%- endfor %}
    {{ sqlnb.paired_cells(sqlnb.known_of('categorical'), sqlnb.known_of('binned')) }}
)
{%- endmacro %}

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
    '''' || {{ name }} || ''' holds ' || {{ given_family }} || ', but the model learned it as ' || {{ family }} || '. Cast it first.'
{%- endmacro %}
