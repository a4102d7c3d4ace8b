{#- Rounds numbers to the grid as they are counted, so that the groups stay few. -#}

{#- Each column is grouped by an `edge`, and whether it lies above that. -#}
{% macro rounded_binned_counts(rows, features) %}
    {%- set selects, groupings = [], [] -%}
    {%- for feature in features -%}
        {%- set x, is_rounded = sqlnb.grid_cell(feature), feature.edges is none and feature.grid_bits <= 50 -%}
        {%- set edge = sqlnb.near_edge('nb__x', sqlnb.stretch(feature.grid_bits)) if is_rounded else 'nb__x' -%}
        {%- set groups = '2, 3' if is_rounded else feature.sql if feature.form == 'integer' and feature.edges is none else '2' -%}
        {%- set select -%}
            select {{ sqlnb.literal(feature.name) }} as feature, {{ edge if is_rounded else x }} as edge, {{ 'nb__x > ' ~ edge if is_rounded else 'false' }} as is_above,
                {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n
            from {{ '(select *, ' ~ x ~ ' as nb__x from ' ~ rows.from ~ ') as nb__bounded' if is_rounded else rows.from }}
            group by {{ groups }}, 4
        {%- endset -%}
        {%- do selects.append(select) -%}
        {%- set name = 'nb__x' ~ loop.index -%}
        {%- do groupings.append(sqlnb.grid_grouping(feature, name) if is_rounded else {
            'keys': {name: x}, 'cells': [{'feature': sqlnb.literal(feature.name), 'edge': name, 'is_above': 'false'}],
        }) -%}
    {%- endfor -%}
    {%- if sqlnb.traits().is_row_store %}{% set selects = sqlnb.counted_together(rows, groupings) %}{% endif -%}
    {{ return([
        'select ' ~ sqlnb.model_row_of('grid', ['feature', 'class', 'row_count', 'n'], {'upper': sqlnb.beside_edge('edge', 'is_above')})
        ~ '\nfrom (' ~ sqlnb.unioned(selects) ~ ') as nb__numbers'
        ~ '\nwhere edge is not null'
    ]) }}
{% endmacro %}

{#- For a row store, where one key is quicker than two: an edge's last digit says that x is above it. -#}
{% macro grid_grouping(feature, name) %}
    {%- set x, stretch = sqlnb.magnitude(feature.sql, feature.form), sqlnb.stretch(feature.grid_bits) -%}
    {%- set edge, found = sqlnb.near_edge(x, stretch), sqlnb.near_edge(name, stretch) -%}
    {%- set marked = edge ~ ' * case when ' ~ x ~ ' > ' ~ edge ~ ' then ' ~ sqlnb.real(1 + 2 ** -52) ~ ' else 1 end' -%}
    {{ return({
        'keys': {name: 'case when ' ~ sqlnb.is_usable(x) ~ ' then ' ~ marked ~ ' else ' ~ sqlnb.bounded(feature.sql, feature.form) ~ ' end'},
        'cells': [{'feature': sqlnb.literal(feature.name), 'edge': found, 'is_above': name ~ ' <> ' ~ found}],
    }) }}
{% endmacro %}

{% macro beside_edge(edge, is_above) -%}
    case when {{ is_above }} then {{ edge }} + abs({{ edge }}) * {{ sqlnb.real(2 ** -52) }} else {{ edge }} end
{%- endmacro %}
