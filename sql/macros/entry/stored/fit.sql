{#- The body of nb_fit: any table's cells become statistics, and `assembled` does the rest. -#}
{% macro stored_fit() -%}
{%- set by = sqlnb.as_texts('"by"') -%}
{%- set name = sqlnb.spliced_name(sqlnb.name_or_none('nb__each')) -%}
{%- set shown = sqlnb.repeated(by, ', any_value(' ~ sqlnb.without_enum(name) ~ ') as ' ~ sqlnb.spliced_name("'" ~ sqlnb.by_prefix() ~ "' || nb__each")) -%}
with {{ sqlnb.stored_rows() }}

select * exclude (segment)
from ({{ sqlnb.assembled(sqlnb.stored_statistics()) }})
left join (select nb__segment as segment{{ sqlnb.spliced(shown) }} from nb__rows group by nb__segment) on {{ sqlnb.is_class_of_segment() }}
{%- endmacro %}

{#- CTEs that check the call, and end in nb__rows: the labelled rows, with nb__class, nb__weight and nb__segment. -#}
{% macro stored_rows() -%}
{%- set label, weight = sqlnb.spliced_name(sqlnb.name_or_none('label')), sqlnb.spliced_name(sqlnb.name_or_none('weight')) -%}
{%- set by, name = sqlnb.as_texts('"by"'), sqlnb.spliced_name(sqlnb.name_or_none('nb__each')) -%}
{%- set unread -%}
    list_filter(list_append({{ sqlnb.as_texts('"exclude"') }}, {{ sqlnb.name_or_none('label') }}), lambda nb__name: list_contains({{ by }}, nb__name) is not true)
{%- endset -%}
{%- set halves = sqlnb.repeated(by, ', ' ~ sqlnb.pair_half(sqlnb.any_key(name))) -%}
nb__columns as materialized ({{ sqlnb.described_columns('nb__source') }}),

{{ sqlnb.stored_choices() }},

nb__checked as materialized (select {{ sqlnb.passes(sqlnb.stored_option_problem()) }} as nb__passed),

{#- A column that the source lacks is NULL here, so that the check can name it. #}
nb__labelled as not materialized (
    select *, {{ sqlnb.uncollated(label) }} as nb__class, {{ sqlnb.spliced("case when weight is null then '1e0' else " ~ sqlnb.as_string(sqlnb.as_real(weight)) ~ ' end') }} as nb__weight,
        concat_ws(' & ', null{{ sqlnb.spliced(halves) }}) as nb__segment
    from (
        from nb__source
        union all by name select null as {{ label }} where false
        union all by name select null as {{ weight }} where false
        {{ sqlnb.spliced(sqlnb.repeated(by, ' union all by name select null as ' ~ name ~ ' where false')) }}
    )
    where {{ label }} is not null
),

{#- The source is read once, since a view that samples gives other rows each time. Columns that cannot
    be features are never read. #}
nb__rows as materialized (
    select columns(lambda nb__name: {{ sqlnb.spliced(
        "case when features is null then 'true' else 'false' || " ~ sqlnb.repeated('list_concat(' ~ sqlnb.as_texts('features') ~ ', ' ~ by ~ ')', ' or lower(nb__name) = lower(' ~ sqlnb.spliced_literal('nb__each') ~ ')') ~ ' end'
    ) }} or nb__name in ('nb__class', 'nb__weight', 'nb__segment')), null as " "
    from (select columns(lambda nb__name: true {{- sqlnb.spliced(sqlnb.repeated(unread, ' and nb__name <> ' ~ sqlnb.spliced_literal('nb__each'))) }}) from nb__labelled)
    cross join nb__checked
    where nb__passed
)
{%- endmacro %}

{% macro stored_statistics() -%}
{#- A double cannot tell large integers apart, so they keep their text. -#}
{%- set large_integer = 'case when ' ~ sqlnb.is_of_form('typeof(' ~ sqlnb.any_cell() ~ ')', ['integer'])
    ~ ' then case when abs(' ~ sqlnb.as_real(sqlnb.any_cell()) ~ ') > 9e15 then ' ~ sqlnb.cell_text() ~ ' end end' -%}
{%- set derived, key = sqlnb.derived_kinds(), sqlnb.key_of_text('text', 'form') -%}
{%- set bernoulli = "text_model = 'bernoulli'" -%}
{#- The kinds as far as types tell. The cells may yet show prose or an identifier. -#}
with nb__guesses as materialized (
    select nb__candidates.*, kind, {{ sqlnb.named_like_id('name') }} as is_named_id,
        given_kind is null and (form in ('text', 'uuid', 'integer') or (family = 'number' and is_named_id)) as is_open
    from nb__candidates
    join ({{ sqlnb.stored_inference('nb__candidates', '(select null as filled, null as distinct_count, null as span, null as is_whole, null as words)') }}) on feature = name
),

nb__class_rows as materialized (
    select nb__segment as segment, nb__class as class, count(*) as repeats, count(case when nb__weight > 0 then 1 end) as row_count, sum(nb__weight) as n
    from nb__rows
    group by nb__segment, nb__class
),

{#- Counting under a `by` such as an id would take long, only to be refused afterwards. #}
{%- set too_many -%}
    select {{ sqlnb.size_problem('label', 'array_to_string("by", \', \')') }}
    from nb__options cross join ({{ sqlnb.sizes('(from nb__class_rows where row_count > 0 and ' ~ sqlnb.is_class('class') ~ ')') }})
    where all_classes > 1
{%- endset %}

{#- The first rows give a grid that is fine enough, and rounding to it keeps the groups few.
    `stretch` does that as in `near_edge`, and is 1 where every digit may matter, as it may to a segment. #}
nb__grids as materialized (
    select name, kind, coalesce(bits, 53) as grid_bits,
        case when kind in ('binned', 'gaussian') and edges is null and bits <= 50 and not (is_open and (is_unique or is_named_id))
            then {{ sqlnb.stretch('bits') }} else 1
        end as stretch,
        kind = 'gaussian' as is_gaussian,
        kind in ('{{ (['categorical', 'text'] + derived) | join("', '") }}') or (is_open and is_named_id) as needs_text
    from nb__guesses
    left join (
        with nb__first as materialized (
            select name as feature, x, count(*) as repeats
            from ({{ sqlnb.each_cell('(from nb__rows where nb__weight > 0 and (select "by" is null from nb__options) limit ' ~ sqlnb.sampling().rows ~ ')', [], {'x': sqlnb.any_number(sqlnb.any_cell())}) }})
            where x is not null
            group by all
        )
        select feature as name, bits, is_unique
        from ({{ sqlnb.grid_bits('nb__first') }})
        join (select feature, max(repeats) = 1 or max(abs(x)) > 9e15 as is_unique from nb__first group by feature) using (feature)
    ) using (name)
    where kind not in ('ignored', 'tokens') and {{ sqlnb.passes(too_many) }}
),

{#- The one pass that counts. Rows of a Gaussian's group share a weight, so plain moments serve. #}
nb__groups as materialized (
    select
        name, nb__segment as segment, nb__class as class, text, {{ sqlnb.beside_edge('edge', 'is_above') }} as cell,
        count(*) as repeats,
        count(case when nb__weight > 0 then 1 end) as row_count,
        sum(nb__weight) as n,
        edge + avg(deviation) as mean,
        var_pop(deviation) * sum(nb__weight) as m2
    from (
        select *, {{ sqlnb.near_edge('x', 'stretch') }} as edge, x > edge as is_above, case when is_gaussian then x - edge end as deviation
        from ({{ sqlnb.each_cell(
            "nb__rows cross join (select list(name) as nb__wanted from nb__grids where needs_text)",
            ['nb__segment', 'nb__class', 'nb__weight'],
            {'text': sqlnb.if_wanted(sqlnb.cell_text(), large_integer), 'x': sqlnb.any_number(sqlnb.any_cell())}
        ) }})
        join nb__grids using (name)
    )
    group by name, nb__segment, nb__class, text, edge, is_above, case when is_gaussian then nb__weight end
    {#- Spelled with an aggregate, this is tested once a group and not once a cell. #}
    having count(x) > 0 or text is not null
),

nb__profiles as (
    select name, {{ sqlnb.profiled(
        'case when text is null then ' ~ sqlnb.digest('cell') ~ ' else ' ~ sqlnb.digest('text') ~ ' end',
        "case when form = 'text' then text end", 'cell', 'stride', 'repeats'
    ) }}
    from nb__groups
    join (select name, form from nb__guesses where is_open) using (name)
    cross join (select case when sum(repeats) >= {{ sqlnb.sampling().rows }} then {{ sqlnb.sampling().stride }} else 1 end as stride from nb__class_rows)
    group by name
),

nb__chosen as materialized (
    select feature, name, position, type, form, family, edges, nb__inferred.kind, reason,
        case when nb__inferred.kind = 'binned' and edges is null then grid_bits end as grid_bits
    from nb__candidates
    join ({{ sqlnb.stored_inference('nb__candidates left join nb__profiles using (name)') }}) as nb__inferred on feature = name
    left join nb__grids using (name)
),

nb__used as not materialized (select * from nb__groups join nb__chosen using (name) where row_count > 0),

nb__lists as materialized (
    select nb__segment as segment, name as feature, nb__class as class, 1 as row_count, nb__weight as n, items, amounts, text_model
    from ({{ sqlnb.list_cells('nb__rows', ['nb__segment', 'nb__class', 'nb__weight'], "(from nb__guesses where kind = 'tokens')") }})
    cross join nb__options
    where nb__weight > 0 and items is not null
    {%- for kind in sqlnb.kinds_holding('tokens') if kind in derived %}
    union all
    select segment, feature, class, row_count, n, {{ sqlnb.derived(kind, key) }} as items, null, text_model
    from nb__used cross join nb__options
    where kind = '{{ kind }}' and items is not null
    {%- endfor %}
),

nb__counted as (
    select {{ sqlnb.model_row_of('class', ['segment', 'class', 'row_count', 'n']) }} from nb__class_rows where row_count > 0
    {%- for kind in ['categorical'] + sqlnb.kinds_holding('value') | select('in', derived) | list %}
    union all
    select {{ sqlnb.model_row_of('count', ['segment', 'feature', 'value', 'class', 'row_count', 'n']) }}
    from (select *, {{ sqlnb.derived(kind, key) if kind in derived else key }} as value from nb__used where kind = '{{ kind }}')
    where value is not null
    {%- endfor %}
    union all
    select {{ sqlnb.model_row_of('grid', ['segment', 'feature', 'class', 'row_count', 'n'], {'upper': sqlnb.widened_if("type = 'FLOAT' and edges is not null", 'cell')}) }}
    from nb__used where kind = 'binned' and cell is not null
    union all
    select {{ sqlnb.model_row_of('present', ['segment', 'feature', 'class', 'row_count', 'n', 'mean', 'm2']) }}
    from nb__used where kind = 'gaussian' and {{ sqlnb.is_usable('cell') }}
    union all
    select {{ sqlnb.model_row_of('present', ['segment', 'feature', 'class'], {'row_count': 'cast(sum(row_count) as bigint)', 'n': 'sum(n)'}) }}
    from (
        select segment, feature, class, row_count, n from nb__used where kind = 'text'
        union all
        select segment, feature, class, row_count, n from nb__lists
    )
    group by segment, feature, class
    union all
    select {{ sqlnb.model_row_of('count', ['segment', 'feature', 'value', 'class'], {'row_count': 'cast(sum(row_count) as bigint)', 'n': 'sum(n * times)'}) }}
    from (
        {%- for rows, tokens, amounts in (
            ("nb__used cross join nb__options where kind = 'text'", sqlnb.tokens('text', 'cast(ngrams as integer)'), none),
            ('nb__lists where amounts is null', 'items', none),
            ('nb__lists where amounts is not null', 'items', 'amounts'),
        ) %}
        select segment, feature, value, class, row_count, n, times
        from {{ sqlnb.token_rows(rows, 'segment, feature, class, row_count, n, text_model', tokens, amounts, bernoulli) }}
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    )
    group by segment, feature, value, class
)

select * from nb__counted where {{ sqlnb.is_class('class') }}
union all
{{ sqlnb.stored_settings() }}
union all
{{ sqlnb.negative_count_problem('(select feature, unnest(amounts) as amount from nb__lists)') }}
union all
{{ sqlnb.weight_problem('nb__rows', 'nb__weight', '(select weight from nb__options)', 'true') }}
union all
select {{ sqlnb.model_row('problem', {'detail': 'problem'}) }}
from (
    select case
        when not nb__passed then null
        when not exists (from nb__class_rows)
            then {{ sqlnb.sql_message('no_labels', label='label') }}
        when not exists (from nb__chosen where kind <> 'ignored') then coalesce(
            (select {{ sqlnb.sql_message('all_left_out', name='name', reason='reason') }} from nb__chosen where position = 1),
            {{ sqlnb.sql_message('only_a_label') }}
        )
    end as problem
    from nb__options cross join nb__checked
    {%- for problem in sqlnb.unread_kind_problems('nb__chosen') %}
    union all
    {{ problem }}
    {%- endfor %}
)
where problem is not null
{%- endmacro %}

{#- NaN and infinity are no class. -#}
{% macro is_class(class) %}{{ sqlnb.any_key(class) }} is not null{% endmacro %}

{% macro stored_inference(columns, profile=none) -%}
{{ sqlnb.inferred(
    '(select *, name as feature from ' ~ columns ~ (' cross join ' ~ profile if profile else '') ~ ')',
    '(select "numeric" from nb__options)',
    '(select features is not null from nb__options)'
) }}
{%- endmacro %}

{#- All that the model holds besides its counts. -#}
{% macro stored_settings() -%}
{%- set chosen = {'priors': "case when priors is not null then 'given' else coalesce(given_priors, 'counted') end", 'segmented_by': 'array_to_string("by", \', \')'} -%}
{%- for name in ('label', 'weight', 'missing', 'text_model') %}{% do chosen.update({name: name}) %}{% endfor -%}
{%- for name in ('alpha', 'ngrams', 'min_count') %}{% do chosen.update({name: 'try_cast(' ~ name ~ ' as double)'}) %}{% endfor -%}
select nb__rows.* from nb__options, lateral ({{ sqlnb.setting_rows(chosen) }}) as nb__rows
union all
{{ sqlnb.feature_setting_rows('nb__chosen') }}
union all
select {{ sqlnb.model_row_of('bin', ['feature', 'upper']) }}
from (
    select feature, upper from nb__given_edges
    union all
    select feature, {{ sqlnb.real('inf') }} from nb__chosen where kind = 'binned' and edges is not null
)
union all
select {{ sqlnb.model_row_of('prior', ['value', 'number']) }} from nb__given_priors
{%- endmacro %}
