{#- Rounds numbers to the grid as they are counted, so that the groups stay few. -#}

{#- Each column is grouped by an `edge`, and whether it lies above that. Those whose cells are few
    as they are, or are given, need no rounding. -#}
{% macro rounded_binned_counts(rows, features) %}
    {%- set is_row_store, parts = sqlnb.traits().is_row_store, [] -%}
    {%- for feature in features -%}
        {%- set is_rounded = feature.edges is none and feature.grid_bits <= 50 -%}
        {%- do parts.append(
            sqlnb.grid_grouping(feature, 'nb__x' ~ loop.index, is_rounded) if is_row_store else sqlnb.grid_counts(rows, feature, is_rounded)
        ) -%}
    {%- endfor -%}
    {%- set upper = sqlnb.beside_edge('edge', 'is_above') -%}
    {%- set counts -%}
        select {{ sqlnb.model_row_of('grid', ['feature', 'class', 'row_count', 'n'], {
            'upper': 'case when is_above is null then edge else ' ~ sqlnb.bounded(upper, 'float') ~ ' end',
        }) }}
        from ({{ sqlnb.unioned(sqlnb.counted_together(rows, parts) if is_row_store else parts) }}) as nb__numbers
        where {{ sqlnb.is_not_nan('edge') }}
    {%- endset -%}
    {{ return([counts]) }}
{% endmacro %}

{#- Bounding each row's number would add a tenth to a fit, so one that may need that stays as it is until grouped. -#}
{% macro grid_counts(rows, feature, is_rounded) -%}
{%- set x = sqlnb.as_real(feature.sql) if is_rounded and feature.family == 'number' else sqlnb.grid_cell(feature) -%}
select {{ sqlnb.literal(feature.name) }} as feature, {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n,
{%- if is_rounded %}
    case when nb__edge between -1e99 and 1e99 then nb__edge else {{ x }} end as edge, {{ x }} > nb__edge as is_above
from (select *, {{ sqlnb.near_edge(x, sqlnb.stretch(feature.grid_bits)) }} as nb__edge from {{ rows.from }}) as nb__rounded
group by 5, 6, 2
{%- else %}
    {{ x }} as edge, cast(null as boolean) as is_above
from {{ rows.from }}
group by {{ feature.sql if feature.form == 'integer' and feature.edges is none else 5 }}, 2
{%- endif %}
{%- endmacro %}

{#- For a row store, where one key is quicker than two: an edge's last digit says that x is above it. -#}
{% macro grid_grouping(feature, name, is_rounded) %}
    {%- set cell = {'feature': sqlnb.literal(feature.name), 'edge': name, 'is_above': 'cast(null as boolean)'} -%}
    {%- if not is_rounded %}{{ return({'keys': {name: sqlnb.grid_cell(feature)}, 'cells': [cell]}) }}{% endif -%}
    {%- set x, stretch = sqlnb.magnitude(feature.sql, feature.form), sqlnb.stretch(feature.grid_bits) -%}
    {%- set edge, found = sqlnb.near_edge(x, stretch), sqlnb.near_edge(name, stretch) -%}
    {%- set marked = edge ~ ' * case when ' ~ x ~ ' > ' ~ edge ~ ' then ' ~ sqlnb.real(1 + 2 ** -52) ~ ' else 1 end' -%}
    {{ return({
        'keys': {name: 'case when ' ~ sqlnb.is_usable(x) ~ ' then ' ~ marked ~ ' else ' ~ sqlnb.grid_cell(feature) ~ ' end'},
        'cells': [dict(cell, edge=found, is_above=name ~ ' <> ' ~ found)],
    }) }}
{% endmacro %}

{% macro beside_edge(edge, is_above) -%}
    case when {{ is_above }} then {{ edge }} + abs({{ edge }}) * {{ sqlnb.real(2 ** -52) }} else {{ edge }} end
{%- endmacro %}
