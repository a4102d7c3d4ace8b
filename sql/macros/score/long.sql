{#- The long form: each cell (cells.sql) is joined to its terms, and those are summed by row and class.
    It needs no knowledge of the model, and it is the reference for every faster lookup. -#}

{% macro folded_name(name) %}lower({{ sqlnb.bytewise(name) }}){% endmacro %}

{% macro cell_evidence() -%}
    times * (term + coalesce({{ sqlnb.curved('curve', 'mean', 'x') }}, 0))
{%- endmacro %}

{#- Follows `long_cells`. nb__posteriors has a row for each input row and class.
    Other `cells` and `terms` may be given, with the `key` that joins them. -#}
{% macro long_posteriors(terms=none, cells='nb__cells', key='feature, slot, value') -%}
-- A class's score is its prior's term, plus those of the row's cells.
nb__scores as (
    select nb__row, position, case when sum(veto) <= 0 then sum(evidence) end as score
    from (
        select nb__row, position, {{ sqlnb.cell_evidence() }} as evidence, veto
        from {{ sqlnb.joined_in_bulk(cells, terms or '(' ~ sqlnb.looked_up('select * from nb__terms') ~ ') as nb__found_terms', key) }}
        union all
        select nb__row, position, term, veto
        from (select nb__row from nb__input) as nb__rows cross join nb__priors
    ) as nb__evidence
    group by nb__row, position
),

-- Odds are taken against the best class, so that none overflows.
nb__posteriors as (
    select nb__row, position, score, best, {{ sqlnb.relative_odds('score', 'best') }} as odds
    from nb__scores
    join (select nb__row, max(score) as best from nb__scores group by nb__row) as nb__best using (nb__row)
)
{%- endmacro %}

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
        sum(case when key = {{ key }} then odds end) as {{ name }}
{%- endmacro %}

{% macro probability_column(name) %},
    {{ sqlnb.posterior('nb__verdicts.' ~ name, 'nb__total') }} as {{ name }}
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
    from nb__posteriors join (select position, key from nb__priors) as nb__keys using (position)
    group by nb__row
) as nb__verdicts using (nb__row)
{%- if decision.is_plain %}
left join (select position as nb__winner, class as nb__class from nb__priors) as nb__classes using (nb__winner)
{%- else %}
left join ({{ sqlnb.long_choices(decision) }}) as nb__choices using (nb__row)
{%- for rank in range(1, decision.ranks + 1) %}
left join (select position as nb__rank{{ rank }}, class as nb__class{{ rank }} from nb__priors) as nb__classes{{ rank }} using (nb__rank{{ rank }})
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
    `names` selects, or show the classes `shown`. -#}
{% macro scoring_problem(model, model_name, names, shown) -%}
select coalesce(
    ({{ sqlnb.model_problem(model, model_name) }}),
    (
        select 'The model needs the column ''' || min(feature) || ''', which these rows lack. Where a value is unknown, give NULL.'
        from nb__features
        where {{ sqlnb.folded_name('feature') }} not in (select {{ sqlnb.folded_name('name') }} from ({{ names }}) as nb__names)
    )
    {%- for key in shown %},
    case when {{ sqlnb.literal(key) }} not in (select key from nb__priors)
        then {{ sqlnb.literal("probabilities names '" ~ key ~ "', which is not a class of the model.") }}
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
with nb__input as {{ sqlnb.numbered(source, ['*']) }},

{{ sqlnb.terms(model) }},

{{ sqlnb.long_cells(sqlnb.raw_cells(columns.values())) }},

{{ sqlnb.long_posteriors() }}

{{ sqlnb.long_predictions(
    kept | map(attribute='sql') | list, shown,
    sqlnb.scoring_problem(model, sqlnb.literal(sqlnb.unquoted(model)), names, shown), ordered, **kwargs
) }}
{%- endmacro %}

{#- Scores with a model that will not change, and so needs no checks as the query runs. -#}
{% macro held_predict(model, description, source, keep=none, probabilities=true) -%}
{%- set columns = sqlnb.columns(source.sql) -%}
{%- set kept = sqlnb.kept_columns(columns, keep) -%}
{%- set keys = description.classes | map(attribute='key') | list -%}
{%- set shown = sqlnb.shown_classes(probabilities, keys) -%}
{%- do sqlnb.check_output_names(kept, sqlnb.added_names(shown, sqlnb.decision(kwargs, keys))) -%}
{#- On one machine a sort costs little beside these sums, and a lazy result then reads the same twice. -#}
{%- set ordered = source.ordered or not sqlnb.traits().broadcasts -%}
with {{ sqlnb.feature_cells(model, description.features, source, columns, kept, keys | length) }},

{{ sqlnb.long_posteriors() }}

{{ sqlnb.long_predictions(kept | map(attribute='sql') | list, shown, 'select ' ~ sqlnb.as_text('null'), ordered, **kwargs) }}
{%- endmacro %}
