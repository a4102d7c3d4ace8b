{#- The wide form: a column for each class's score, with the model's terms written into the query.

    `source` has `sql`, and may say `is_table` and `ordered`, and give its `columns`, or an `example`
    to look at where `sql` has parameters. `terms` is a relation that holds the plan's joined terms, if it has any.
    Further options are those of a decision (bayes/decide/options.sql). -#}
{% macro wide_predict(plan, source, terms=none, keep=none, probabilities=true) -%}
{%- set columns = source.get('columns') or sqlnb.columns(source.get('example', source.sql)) -%}
{%- set kept = sqlnb.kept_columns(columns, keep) -%}
{%- set keys = plan.classes | map(attribute='key') | list -%}
{%- set shown = sqlnb.shown_classes(probabilities, keys) -%}
{%- set decision = sqlnb.decision(kwargs, keys) -%}
{%- do sqlnb.check_output_names(kept, sqlnb.added_names(shown, decision)) -%}
{%- set steps = [] -%}
{%- set scores = sqlnb.wide_scores(steps, plan, source, columns, kept, terms) -%}
{%- set positions, classes, ranked = {}, [], [] -%}
{%- for class in plan.classes -%}
    {%- do positions.update({class.key: loop.index}) -%}
    {%- do classes.append(sqlnb.literal(class.text)) -%}
{%- endfor -%}
{%- set posteriors = sqlnb.wide_posteriors(steps, plan, decision, classes) -%}
{%- for class, p in posteriors.ranked -%}
    {%- do ranked.append(['cast(' ~ class ~ ' as ' ~ plan.class_type ~ ')', p]) -%}
{%- endfor -%}
-- Naive Bayes for {{ sqlnb.remark(plan.label) }}, by sqlnb. Classes go by number:
{%- for class in plan.classes[:20] %} {{ loop.index }} is {{ sqlnb.remark(class.key) }}{{ '.' if loop.index == keys | length else ',' }}{% endfor %}
-- Each feature adds evidence to each class. s2 is the log odds of class 2 against class 1, and so on.
{% call sqlnb.query(steps) %}
select
    {%- for column in kept %}
    {{ column.sql }},
    {%- endfor %}
    {{ sqlnb.answers(decision, ranked) }}
    {%- for key in shown %},
    {{ posteriors.p[positions[key] - 1] }} as {{ sqlnb.quoted('p_' ~ key) }}
    {%- endfor %}
from {{ posteriors.rows }}
{%- if scores.needs_sorting %}
order by nb__row
{%- endif %}
{% endcall %}
{%- endmacro %}

{#- From nb__scores to answers. Its steps follow those of `wide_scores`, and `rows` reads them. Over
    `rows`, `p` has each class's probability, `likeliest` is the one of `outcomes` for the likeliest
    class, and `ranked` has the [outcome, probability] of each rank of the decision. -#}
{% macro wide_posteriors(steps, plan, decision, outcomes) %}
{%- set total = 'nullif(nb__total, 0)' if plan.can_veto else 'nb__total' -%}
{%- set log_scores, odds, p, ranked = [], [], [], [] -%}
{%- for class in plan.classes -%}
    {%- do log_scores.append('nb__s' ~ loop.index) -%}
    {%- do odds.append('nb__odds' ~ loop.index) -%}
    {%- do p.append(sqlnb.posterior(odds[-1], 'nb__total') if plan.can_veto else odds[-1] ~ ' / nb__total') -%}
{%- endfor -%}
{%- set likeliest = sqlnb.first_best(log_scores, 'nb__best', outcomes) -%}
{%- for rank in range(1, decision.ranks + 1) -%}
    {%- do ranked.append([likeliest, '1 / ' ~ total] if decision.is_plain else [
        sqlnb.chosen('nb__rank' ~ rank, outcomes), sqlnb.chosen('nb__rank' ~ rank, odds) ~ ' / ' ~ total,
    ]) -%}
{%- endfor -%}
{#- Every class reads the best score and the total, and each of those reads every class. -#}
{%- set once = sqlnb.fenced() if plan.classes | length > 6 else '' -%}

{% call sqlnb.step(steps, 'nb__best') %}
    -- Odds are taken against the best class, so that none overflows.
    select *, greatest({{ log_scores | join(', ') }}) as nb__best
    from nb__scores{{ once }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__odds') %}
    select *
    {%- for score in log_scores %},
        {{ sqlnb.relative_odds(score, 'nb__best', plan.can_veto) }} as {{ odds[loop.index0] }}
    {%- endfor %}
    from nb__best
    {{- sqlnb.fenced() }}
{% endcall %}
{%- set totals = '(select *, ' ~ sqlnb.added(odds) ~ ' as nb__total from nb__odds' ~ once ~ ') as nb__totals' -%}
{%- set rows = totals if decision.is_plain else sqlnb.wide_choices(decision, plan.classes | map(attribute='key') | list, totals) -%}
{{ return({'rows': rows, 'p': p, 'likeliest': likeliest, 'ranked': ranked}) }}
{% endmacro %}
