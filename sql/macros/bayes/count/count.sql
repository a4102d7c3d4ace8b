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

{#- The sufficient statistics of the training rows, as rows of a model. `plan` names the source, the
    label, the weight, the features and perhaps pairs. `counters` may say, by kind, how to count
    several features at once. -#}
{% macro statistics(plan, counters={}) -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
{%- set selects = [] -%}
{%- for kind, features in plan.features | groupby('kind') -%}
    {%- if kind in counters -%}
        {%- do selects.extend(counters[kind](rows, features)) -%}
    {%- else -%}
        {%- for feature in features %}{% do selects.append(sqlnb.kinds()[kind].count(rows, feature)) %}{% endfor -%}
    {%- endif -%}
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
{%- if rows.weight %}
union all
{{ sqlnb.weight_problem(plan.source, rows.weight, sqlnb.literal(plan.weight.name), plan.label.sql ~ ' is not null') }}
{%- endif %}
{%- endmacro %}
