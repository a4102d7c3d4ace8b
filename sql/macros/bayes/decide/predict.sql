{#- The whole of `predict`: cells, their scores, and then a row of answers for each input row. -#}

{#- Follows `long_posteriors`. `carried` is a select list over nb__input, `shown` holds the keys of
    the classes that get a column, and `problem` selects at most one message that stops the query.
    Further options are those of a decision (options.sql). -#}
{% macro long_predictions(carried, shown, problem, ordered=false) -%}
{%- set odds, probabilities = [], [] -%}
{%- for key in shown -%}
    {%- do odds.append(sqlnb.odds_column(sqlnb.literal(key), sqlnb.quoted('p_' ~ key))) -%}
    {%- do probabilities.append(sqlnb.probability_column(sqlnb.quoted('p_' ~ key))) -%}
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

{#- One row with the first reason, if any, why the model cannot score a source whose column names
    `names` selects, or show the classes `shown`. `by` is the `by_setting` that the query was written for. -#}
{% macro scoring_problem(model, model_name, names, shown, by) -%}
select coalesce(
    ({{ sqlnb.model_problem(model, model_name, by) }}),
    (
        select {{ sqlnb.sql_message('lacking', columns="'column ''' || min(feature) || ''''", hint="''") }}
        from nb__features
        where {{ sqlnb.folded_name('feature') }} not in (select {{ sqlnb.folded_name('name') }} from ({{ names }}) as nb__names)
    )
    {%- for key in shown %},
    case when {{ sqlnb.literal(key) }} not in (select key from nb__classes)
        then {{ sqlnb.literal(sqlnb.message('not_a_class', option='probabilities', name=key)) }}
    end
    {%- endfor %}
)
{%- endmacro %}

{#- Scores with whatever the model holds when the query runs. -#}
{% macro long_predict(model, source, keep=none, probabilities=false, ordered=false) -%}
{%- set columns = sqlnb.columns(source) -%}
{%- set kept = sqlnb.kept_columns(columns, keep) -%}
{%- set shown = sqlnb.shown_classes(probabilities, none) -%}
{%- do sqlnb.check_output_names(kept, sqlnb.added_names(shown, sqlnb.decision(kwargs, none))) -%}
{%- set names = 'select name from ' ~ sqlnb.constant_rows({'name': 'text'}, columns | batch(1) | list) ~ ' as nb__given' -%}
{%- set options = kwargs -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% set by = sqlnb.live_input(steps, model, source, columns) %}
{% do sqlnb.estimates(steps, model) %}
{% do sqlnb.long_cells(steps, sqlnb.raw_cells(columns.values())) %}
{% do sqlnb.long_posteriors(steps) %}

{{ sqlnb.long_predictions(
    kept | map(attribute='sql') | list, shown,
    sqlnb.scoring_problem(model, sqlnb.literal(sqlnb.unquoted(model)), names, shown, sqlnb.by_setting(by)), ordered, **options
) }}
{% endcall %}
{%- endmacro %}

{#- Scores with a model that will not change, and so needs no checks as the query runs. `scorer` is
    `held_posteriors`, or a macro that does the same. -#}
{% macro held_predict(scorer, model, description, source, keep=none, probabilities=true) -%}
{%- set columns = source.get('columns') or sqlnb.columns(source.sql) -%}
{%- set kept = sqlnb.kept_columns(columns, keep) -%}
{%- set keys = description.classes | map(attribute='key') | list -%}
{%- set shown = sqlnb.shown_classes(probabilities, keys) -%}
{%- do sqlnb.check_output_names(kept, sqlnb.added_names(shown, sqlnb.decision(kwargs, keys))) -%}
{%- set positions, carried, probabilities = dict(zip(keys, range(1, keys | length + 1))), [], [] -%}
{#- Where every row has every class, their odds are gathered in one list. -#}
{%- set odds = [', ' ~ sqlnb.gathered('odds', 'position') ~ ' as nb__odds'] if shown and not description.by else [] -%}
{%- for column in kept %}{% do carried.append(column.sql ~ ',\n    ') %}{% endfor -%}
{%- for key in shown -%}
    {%- set name = sqlnb.quoted('p_' ~ key) -%}
    {%- if description.by %}{% do odds.append(sqlnb.odds_column(sqlnb.literal(key), name)) %}{% endif -%}
    {%- do probabilities.append(sqlnb.probability_column(name, none if description.by else sqlnb.list_item('nb__odds', positions[key]))) -%}
{%- endfor -%}
{%- set options = kwargs -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do scorer(steps, model, description, source, columns, kept) %}

{{ sqlnb.long_verdicts(carried | join, odds | join, probabilities | join, 'select ' ~ sqlnb.as_text('null'), true, **options) }}
{% endcall %}
{%- endmacro %}
