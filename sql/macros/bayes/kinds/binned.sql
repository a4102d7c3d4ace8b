{#- Binned features: numbers, dates and times, counted in ranges lower < x <= upper.
    Training counts them on a grid (bayes/count/grid.sql), and cuts bins from that (bayes/count/cuts.sql). -#}

{#- A bin begins where the one before it ends, so a model stores upper edges only. -#}
{% macro lower_edge(histogram) -%}
    coalesce(lag(upper) over (partition by {{ histogram }} order by upper), {{ sqlnb.real('-inf') }})
{%- endmacro %}

{#- A 4-byte float stands for every number that rounds to it: its 0.3 is a double's 0.30000001. So it
    is compared with edges by the least of those. `direction` 1 gives the greatest. Neither reaches
    the next float. -#}
{% macro rounding_limit(x, direction=-1) -%}
    ({{ x }} * (1 + sign({{ x }}) * {{ sqlnb.real(direction * (2 ** -24 - 2 ** -48)) }}))
{%- endmacro %}

{#- The same where only SQL knows the column's type. -#}
{% macro widened_if(is_single, x) -%}
    case when {{ is_single }} then {{ sqlnb.rounding_limit(x) }} else {{ x }} end
{%- endmacro %}

{#- A column as it is compared with edges. A number needs no bounds for that, so it may be NaN. -#}
{% macro compared(column) -%}
    {%- set x = sqlnb.as_real(column.sql) if column.family == 'number' else sqlnb.bounded(column.sql, column.form) -%}
    {{ sqlnb.rounding_limit(x) if column.get('is_single') else x }}
{%- endmacro %}

{#- The one of `outcomes` for a column's bin, or `missing`. -#}
{% macro bin_of(column, edges, outcomes, missing='null') -%}
    {%- set x = sqlnb.compared(column) -%}
    case when {{ sqlnb.is_not_nan(x) }} then {{ sqlnb.searched(x, edges, outcomes) }} else {{ missing }} end
{%- endmacro %}

{#- The user's upper edges, as numbers on the column's scale. -#}
{% macro given_edges(column, edges) %}
    {%- set of_column = "The bins of '" ~ column.name ~ "'" -%}
    {%- set edges = sqlnb.listed(of_column, edges) -%}
    {%- if edges and column.family in ('date', 'timestamp', 'time') -%}
        {%- set moments = [] -%}
        {%- for edge in edges -%}
            {%- if not modules.re.match('\\d\\d:' if column.family == 'time' else '\\d{4}-', edge | string) -%}
                {{ sqlnb.refuse(of_column ~ " must be written like '" ~ ('09:30' if column.family == 'time' else '2024-01-31') ~ "', not " ~ edge ~ '.') }}
            {%- endif -%}
            {%- set is_zoned = modules.re.search(sqlnb.zone_pattern(), edge | string) -%}
            {%- set form = 'time' if column.family == 'time' else 'zoned' if is_zoned else 'timestamp' -%}
            {%- do moments.append(sqlnb.as_text(sqlnb.magnitude(sqlnb.literal(edge | string), form))) -%}
        {%- endfor -%}
        {%- set edges = run_query('select ' ~ moments | join(', '))[0] | map('float') | list -%}
    {%- endif -%}
    {%- for edge in edges -%}
        {%- if edge is not number or not -1e100 < edge < 1e100 or (not loop.first and edge <= loop.previtem) -%}
            {{ sqlnb.refuse(sqlnb.message('bad_edges', name=column.name)) }}
        {%- endif -%}
    {%- endfor -%}
    {{ return(edges | map('float') | list) }}
{% endmacro %}

{#- Finds the time zone in an edge that is written as text. -#}
{% macro zone_pattern() %}{{ return(':\\d\\d(\\.\\d+)?([-+]\\d|Z)') }}{% endmacro %}

{#- Each distinct number is a cell of the grid, until `assembled` coarsens that. Given edges are their own grid. -#}
{% macro binned_counts(rows, feature) -%}
select {{ sqlnb.model_row_of('grid', ['upper', 'class', 'row_count', 'n'], {'feature': sqlnb.literal(feature.name)}) }}
from (
    select {{ sqlnb.grid_cell(feature) }} as upper, {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n
    from {{ rows.from }}
    group by 1, 2
) as nb__numbers
where upper is not null
{%- endmacro %}

{% macro grid_cell(feature) %}
    {%- if feature.edges is none %}{{ return(sqlnb.bounded(feature.sql, feature.form)) }}{% endif -%}
    {%- set uppers = [] -%}
    {%- for edge in feature.edges + ['inf'] %}{% do uppers.append(sqlnb.real(edge)) %}{% endfor -%}
    {{ return(sqlnb.bin_of(feature, feature.edges, uppers)) }}
{% endmacro %}

{% macro binned_cells(known) -%}
select {{ sqlnb.cell("'value'", 'value') }}
from {{ sqlnb.joined_in_bulk(known, 'nb__bins', 'segment, feature') }}
where lower < x and x <= upper
union all
select {{ sqlnb.cell("'missing'") }} from {{ known }} where x is null
{%- endmacro %}
