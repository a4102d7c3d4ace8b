{#- Counts the training rows, by asking each kind (kinds/) to count its features. -#}

{#- What each kind needs to count: where the rows are, and how to spell their class and weight. -#}
{% macro counted_rows(plan) %}
    {%- set weight = sqlnb.as_real(plan.weight.sql) if plan.weight else none -%}
    {{ return({
        'from': '(select * from ' ~ plan.source ~ ' where ' ~ weight ~ ' > 0) as nb__weighted' if weight else plan.source,
        'class': sqlnb.exact(plan.label),
        'weight': weight,
        'n': 'sum(' ~ weight ~ ')' if weight else sqlnb.as_real('count(*)'),
        'options': plan.options,
    }) }}
{% endmacro %}

{#- One pass over the training rows: their sufficient statistics, as rows of a model.
    `plan` names the source, the label, the weight, the features and perhaps pairs. -#}
{% macro statistics(plan) -%}
{%- if 'is_by_code' not in plan and (plan.features + [plan.label]) | selectattr('codes', 'defined') | selectattr('codes') | list -%}
    {{ return(sqlnb.statistics_by_code(plan)) }}
{%- endif -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
{%- set weight = rows.weight -%}
{%- set selects = [] -%}
{%- for kind in sqlnb.kinds() -%}
    {%- set features = plan.features | selectattr('kind', 'eq', kind) | list -%}
    {%- if features %}{% do selects.extend(sqlnb.kinds()[kind].count(rows, features)) %}{% endif -%}
{%- endfor -%}
{%- if plan.get('pairs') %}{% do selects.append(sqlnb.pair_counts(rows, plan.pairs)) %}{% endif -%}
select * from (
    select {{ sqlnb.model_row('class', {'class': rows.class, 'row_count': 'count(*)', 'n': rows.n}) }}
    from {{ rows.from }}
    group by {{ rows.class }}
    union all
    {{ sqlnb.unioned(selects) }}
) as nb__counted
{#- Rows without a label are dropped once they are grouped, which costs next to nothing. #}
where part = 'problem' or {{ sqlnb.key('class', plan.label.form) }} is not null
{%- if weight %}
union all
{{ sqlnb.weight_problem(plan.source, weight, sqlnb.literal(plan.weight.name), plan.label.sql ~ ' is not null') }}
{%- endif %}
{%- endmacro %}
