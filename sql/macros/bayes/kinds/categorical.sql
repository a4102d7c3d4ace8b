{#- Categorical features: each distinct value is counted. -#}

{% macro categorical_counts(rows, feature) -%}
select {{ sqlnb.model_row_of('count', ['value', 'class', 'row_count', 'n'], {'feature': sqlnb.literal(feature.name)}) }}
from (
    select {{ sqlnb.key(feature.sql, feature.form) }} as value, {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n
    from {{ rows.from }}
    group by 1, 2
) as nb__categories
where value is not null
{%- endmacro %}

{% macro categorical_cells(known) -%}
select {{ sqlnb.cell(sqlnb.slot_of('key', 'value'), "coalesce(key, '')") }} from {{ known }}
{%- endmacro %}
