{#- Scoring by segment, with a column for each of a segment's classes in place of a row. Segments have
    classes of their own, so a column stands for a `rank`: a class's place among its segment's.

    Each feature of each segment has a number, its `feature_id`, so that a cell is joined by that and
    its value alone. Only the segments that the rows have are read. -#}

{#- Steps that end in nb__posteriors, as those of `held_posteriors` do. -#}
{% macro ranked_posteriors(steps, model, description, source, columns, kept) %}
{%- set ranks = range(1, description.most_classes + 1) | list -%}
{%- set inputs = sqlnb.held_input(steps, description, source, columns, kept) -%}
{%- set gaussians, counted = sqlnb.gaussians_of(inputs), inputs | rejectattr('kind', 'eq', 'gaussian') | list -%}
{%- set scores, classes = [], [] -%}
{%- for k in ranks -%}
    {%- do scores.append('score' ~ k) -%}
    {%- do classes.append({'position': 'position' ~ k, 'score': 'score' ~ k}) -%}
{%- endfor -%}
{% do sqlnb.presence_estimates(steps, model) %}

{% call sqlnb.step(steps, 'nb__ranks', materialized=true) %}
    select segment, class, position, term,
        row_number() over (partition by segment order by position) as rank,
        dense_rank() over (order by segment) * {{ inputs | map(attribute='position') | max }} as start
    from nb__priors
    where segment in (select nb__segment from nb__input)
{% endcall %}

{% call sqlnb.step(steps, 'nb__own_features', materialized=true) %}
    select start + place as feature_id, segment, feature, kind, position, rank
    from nb__ranks cross join (select feature, kind, cast(position as integer) as place from nb__features) as nb__used
{% endcall %}

{% call sqlnb.step(steps, 'nb__starts', materialized=true) %}
    select segment as nb__segment, start as nb__start, {{ sqlnb.by_rank(['position', 'term'], ranks) }} from nb__ranks group by segment, start
{% endcall %}

{% call sqlnb.step(steps, 'nb__started', materialized=false) %}
    select nb__input.*, nb__start from nb__input join nb__starts using (nb__segment)
{% endcall %}

{% if counted %}{% do sqlnb.ranked_terms(steps, model, ranks) %}{% endif %}

{% call sqlnb.step(steps, 'nb__sums') %}
    select nb__row {%- for k in ranks %}, sum(evidence{{ k }}) as evidence{{ k }}{% endfor %}
    from (
        {%- if counted %}
        select nb__row {%- for k in ranks %}, times * term{{ k }} as evidence{{ k }}{% endfor %}
        from ({{ sqlnb.numbered_cells(counted, description.settings) }}) as nb__cells
        join nb__terms using (feature_id, value)
        {%- endif %}
        {{ 'union all' if counted and gaussians }}
        {%- if gaussians %}
        select nb__row {%- for k in ranks %}, term{{ k }} + {{ sqlnb.curved('curve' ~ k, 'mean' ~ k, 'x') }} as evidence{{ k }}{% endfor %}
        from {{ sqlnb.stacked_cells(gaussians, 'x', sqlnb.measured) }}
        join (
            select feature_id, {{ sqlnb.by_rank(['term', 'curve', 'mean'], ranks) }}
            from ({{ sqlnb.gaussian_terms('nb__gaussians') }}) as nb__densities join nb__own_features using (segment, feature, position)
            group by feature_id
        ) as nb__curves using (feature_id)
        {%- endif %}
    ) as nb__evidence
    group by nb__row
{% endcall %}

{% call sqlnb.step(steps, 'nb__posteriors') %}
    select nb__row, position, score, best, {{ sqlnb.relative_odds('score', 'best') }} as odds
    from (
        select nb__row, greatest({{ scores | join(', ') }}) as best, {{ sqlnb.stacked(classes) }}
        from (
            select nb__row {%- for k in ranks %}, position{{ k }}, term{{ k }} + coalesce(evidence{{ k }}, 0) as score{{ k }}{% endfor %}
            from (select nb__row, nb__segment from nb__input) as nb__rows
            join nb__starts using (nb__segment)
            left join nb__sums using (nb__row)
        ) as nb__scores
    ) as nb__stacked
    where position is not null
{% endcall %}
{% endmacro %}

{#- Steps that end in nb__terms, with a row for each feature_id and value. -#}
{% macro ranked_terms(steps, model, ranks) %}
{% call sqlnb.step(steps, 'nb__ranked_counts', materialized=true) %}
    select start + place as feature_id, value {%- for k in ranks %}, sum(case rank when {{ k }} then n else 0 end) as n{{ k }}{% endfor %}
    from {{ sqlnb.rows_of(model, 'count') }}
    join ({{ sqlnb.looked_up('select segment, class, start, rank from nb__ranks') }}) as nb__places using (segment, class)
    join (select feature, cast(position as integer) as place from nb__features) as nb__used using (feature)
    group by 1, 2
{% endcall %}

{% set sums -%}
        select segment, feature, {{ sqlnb.rule() }} as rule, position, value_count,
            case rank {%- for k in ranks %} when {{ k }} then total{{ k }}{% endfor %} end as total
        from (
            select feature_id, count(*) as value_count {%- for k in ranks %}, sum(n{{ k }}) as total{{ k }}{% endfor %}
            from nb__ranked_counts
            group by feature_id
        ) as nb__sizes
        join nb__own_features using (feature_id)
        cross join nb__settings
{%- endset %}
{% do sqlnb.totals(steps, sums) %}

{% set divisors -%}
        select feature_id, max(choices) as choices, {{ sqlnb.by_rank(['trials', 'alpha'], ranks) }}
        from nb__totals join nb__own_features using (segment, feature, position)
        group by feature_id
{%- endset %}
{% call sqlnb.step(steps, 'nb__terms', materialized=false) %}
    select feature_id, value {%- for k in ranks %}, ln({{ sqlnb.smoothed('n' ~ k, 'trials' ~ k, 'alpha' ~ k) }}) as term{{ k }}{% endfor %}
    from nb__ranked_counts join ({{ sqlnb.looked_up(divisors) }}) as nb__divisors using (feature_id)
{% endcall %}
{% endmacro %}

{#- Aggregates that turn each of the columns `names` into one for each rank. -#}
{% macro by_rank(names, ranks) -%}
    {%- for name in names %}{% for k in ranks -%}
        max(case rank when {{ k }} then {{ name }} end) as {{ name }}{{ k }}{{ ', ' if not loop.last }}
    {%- endfor %}{{ ', ' if not loop.last }}{% endfor -%}
{%- endmacro %}

{#- Selects nb__row, feature_id, value and times, for the columns of features that are counted. -#}
{% macro numbered_cells(inputs, settings) -%}
{%- set categories, selects = [], [] -%}
{%- for input in inputs if input.kind != 'binned' and input.is_empty is undefined -%}
    {%- set column = sqlnb.derived_column(input.kind, input) if input.kind in sqlnb.derived_kinds() else input -%}
    {%- if input.kind in sqlnb.kinds_holding('value') -%}
        {%- do categories.append(column) -%}
    {%- else -%}
        {%- set tokens, amounts = sqlnb.token_lists(sqlnb.document(column), column, dict(settings, ngrams=settings.ngrams | int)) -%}
        {%- do selects.append('select nb__row, nb__start + ' ~ input.position ~ ' as feature_id, value, times from '
            ~ sqlnb.token_rows('nb__started', 'nb__row, nb__start', tokens, amounts)) -%}
    {%- endif -%}
{%- endfor -%}
{%- set binned = inputs | selectattr('kind', 'eq', 'binned') | list -%}
{%- set in_bins -%}
    select nb__row, feature_id, value, 1 as times
    from {{ sqlnb.stacked_cells(binned, 'x', sqlnb.measured) if binned }}
    join (select feature_id, value, lower, upper from nb__bins join nb__own_features using (segment, feature) where rank = 1) as nb__edges using (feature_id)
    where lower < x and x <= upper
{%- endset -%}
{%- if binned %}{% do selects.append(in_bins) %}{% endif -%}
{%- if categories or not selects -%}
    {%- do selects.append('select nb__row, feature_id, value, 1 as times from ' ~ sqlnb.stacked_cells(categories or inputs, 'value', sqlnb.keyed)) -%}
{%- endif -%}
{{ sqlnb.unioned(selects) }}
{%- endmacro %}

{#- A row for each cell of `inputs`, which the macro `reading` reads into the column `name`. -#}
{% macro stacked_cells(inputs, name, reading) -%}
    {%- set cells = [] -%}
    {%- for column in inputs %}{% do cells.append({'feature_id': 'nb__start + ' ~ column.position, name: reading(column)}) %}{% endfor -%}
    (select nb__row, {{ sqlnb.stacked(cells) }} from nb__started) as nb__stacked
{%- endmacro %}

{% macro keyed(column) %}{{ sqlnb.key(column.sql, column.form) }}{% endmacro %}

{% macro measured(column) -%}
    {%- set x = (sqlnb.number if column.kind == 'gaussian' else sqlnb.bounded)(column.sql, column.form) -%}
    {{ sqlnb.rounding_limit(x) if column.is_single and column.kind == 'binned' else x }}
{%- endmacro %}
