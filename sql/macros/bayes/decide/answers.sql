{#- From each class's odds to a row of answers for each input row. -#}

{#- Follows `long_posteriors`. `carried` is a select list over nb__input, `shown` holds the keys of
    the classes that get a column, and `problem` selects at most one message that stops the query.
    Where every row has every class, their `positions` by key let one list gather all the odds.
    Further options are those of a decision (options.sql). -#}
{% macro long_predictions(carried, shown, problem, ordered=false, positions=none) -%}
{%- set odds, probabilities = [', ' ~ sqlnb.gathered('odds', 'position') ~ ' as nb__odds'] if positions and shown else [], [] -%}
{%- for key in shown -%}
    {%- set name = sqlnb.quoted('p_' ~ key) -%}
    {%- if not positions %}{% do odds.append(sqlnb.odds_column(sqlnb.literal(key), name)) %}{% endif -%}
    {%- do probabilities.append(sqlnb.probability_column(name, sqlnb.list_item('nb__odds', positions[key]) if positions)) -%}
{%- endfor -%}
{{ sqlnb.long_verdicts((carried + ['']) | join(',\n    '), odds | join, probabilities | join, problem, ordered, **kwargs) }}
{%- endmacro %}

{% macro odds_column(key, name) %},
        sum(case when key = {{ key }} then odds else 0 end) as {{ name }}
{%- endmacro %}

{% macro probability_column(name, odds=none) %},
    {{ sqlnb.posterior(odds or 'nb__verdicts.' ~ name, 'nb__total') }} as {{ name }}
{%- endmacro %}

{#- The same, given the parts of its select lists that vary as text, with their commas. -#}
{% macro long_verdicts(carried, odds, probabilities, problem, ordered) -%}
{%- set decision = sqlnb.decision(kwargs, none) -%}
{%- set ranked = [] -%}
{%- for rank in range(1, decision.ranks + 1) -%}
    {%- do ranked.append(['nb__class', '1 / nullif(nb__total, 0)'] if decision.is_plain else ['nb__class' ~ rank, 'nb__p' ~ rank]) -%}
{%- endfor -%}
select
    {{ carried }}{{ sqlnb.answers(decision, ranked) }}{{ probabilities }}
from nb__input
left join (
    select
        nb__row,
        min(case when {{ sqlnb.is_tied('score', 'best') }} then position end) as nb__winner,
        sum(odds) as nb__total{{ odds }}
    from nb__posteriors join nb__classes using (position)
    group by nb__row
) as nb__verdicts using (nb__row)
{%- if decision.is_plain %}
left join (select position as nb__winner, class as nb__class from nb__classes) as nb__answer using (nb__winner)
{%- else %}
left join ({{ sqlnb.long_choices(decision) }}) as nb__choices using (nb__row)
{%- for rank in range(1, decision.ranks + 1) %}
left join (select position as nb__rank{{ rank }}, class as nb__class{{ rank }} from nb__classes) as nb__answer{{ rank }} using (nb__rank{{ rank }})
{%- endfor %}
{%- set problem = 'select coalesce((' ~ problem ~ '), (' ~ sqlnb.decision_problem(decision) ~ '))' %}
{%- endif %}
cross join ({{ problem }}) as nb__check (nb__problem)
{#- Naming the row keeps the check from running when there is nothing to score. #}
where case when nb__problem is null or nb__row is null then true else {{ sqlnb.fail('nb__problem') }} end
{%- if ordered %}
order by nb__row
{%- endif %}
{%- endmacro %}
