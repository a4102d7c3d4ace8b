{#- A text column may have `codes`: a spare column `sql` with each cell's place among `values`,
    counted from 0, and -1 for NULL. Only Python makes them, for large frames (sqlnb/engines/duckdb/codes.py). -#}

{#- `statistics`, counted by code and then spelled out. nb__texts has each column's `values` as rows. -#}
{% macro statistics_by_code(plan, counters) -%}
{%- set features, spares = [], [] -%}
{%- for feature in plan.features -%}
    {%- set is_coded = feature.get('codes') and feature.kind == 'categorical' -%}
    {%- do features.append(sqlnb.by_code(feature) if is_coded else feature) -%}
    {%- do spares.append([feature.name, feature.codes.of if is_coded else none]) -%}
{%- endfor -%}
{%- set spelled = {'value': 'coalesce(nb__value, value)', 'class': 'nb__class' if plan.label.get('codes') else 'class'} -%}
select {% for column in sqlnb.model_columns() %}{{ spelled.get(column, column) }} as {{ column }}{{ ', ' if not loop.last }}{% endfor %}
from ({{ sqlnb.statistics(dict(plan, features=features, label=sqlnb.by_code(plan.label)), counters) }}) as nb__by_code
left join (
    select feature, {{ sqlnb.as_text('code') }} as value, text as nb__value
    from nb__texts join {{ sqlnb.constant_rows({'feature': 'text', 'name': 'text'}, spares) }} as nb__spares using (name)
) as nb__spelled using (feature, value)
{%- if plan.label.get('codes') %}
left join (select code as class, text as nb__class from nb__texts where name = {{ sqlnb.literal(plan.label.codes.of) }}) as nb__named using (class)
{%- endif %}
{%- endmacro %}

{% macro by_code(column) %}
    {{ return(dict(column, sql='nullif(' ~ column.codes.sql ~ ', -1)', form='integer') if column.get('codes') else column) }}
{% endmacro %}
