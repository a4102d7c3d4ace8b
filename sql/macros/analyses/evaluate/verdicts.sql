{#- Scored rows in the three shapes that the metrics read. Classes go by their position.

    nb__answerable  position, key and class, for each class that could be answered
    nb__verdicts    a row for each scored row: its label `actual`, that class's position `truth`, its
                    weight `w`, `predicted`, whether the truth `is_listed` among the top k, the truth's
                    probability `p_truth`, the sum of all `squares`, and the likeliest class's
                    probability `p_best` and position `best`
    nb__chances     position, p, truth and w, for each row and class -#}

{#- Verdicts from the wide form, with a column p<k> for each of `keys`. A model of some of the rows
    may lack some of those classes. `judged` has the label and weight columns. -#}
{% macro wide_verdicts(plan, source, terms, judged, judging, keys, as_text=false) -%}
{%- set label, weight = judged.label, judged.weight -%}
{%- set kept = [label] + ([weight] if weight and weight.sql != label.sql else []) -%}
{%- set steps = [] -%}
{%- do sqlnb.wide_scores(steps, plan, dict(source, ordered=false), source.get('columns') or sqlnb.columns(source.sql), kept, terms) -%}
{%- set own = plan.classes | map(attribute='key') | list -%}
{%- set places = {} -%}
{%- for key in keys %}{% do places.update({key: loop.index}) %}{% endfor -%}
{%- set positions, chances = [], {} -%}
{%- for key in own %}{% do positions.append(places[key]) %}{% endfor -%}
{%- set posteriors = sqlnb.wide_posteriors(steps, plan, judging, positions) -%}
{%- for key in own %}{% do chances.update({key: posteriors.p[loop.index0]}) %}{% endfor -%}
{%- set ps, squares = [], [] -%}
{%- for key in keys -%}
    {%- do ps.append('nb__p' ~ loop.index) -%}
    {%- do squares.append(sqlnb.flushed(ps[-1]) ~ ' * ' ~ ps[-1]) -%}
{%- endfor -%}
{% call sqlnb.query(steps) %}
select
    {{ 'nb__key' if as_text else 'case when nb__key is not null then nb__actual end' }} as actual, nb__truth as truth, nb__w as w,
    {{ sqlnb.verdict_answers(judging, 'nb__truth') }},
    coalesce({{ sqlnb.chosen('nb__truth', ps) }}, 0) as p_truth,
    {{ sqlnb.added(squares) }} as squares,
    nb__p_best as p_best, nb__likeliest as best
    {%- for p in ps %}, {{ p }} as p{{ loop.index }}{% endfor %}
from (
    select *, {{ sqlnb.position_among('nb__key', keys) }} - 2 as nb__truth
    from (
        select
            {{ sqlnb.exact(label) }} as nb__actual,
            {{ sqlnb.key(label.sql, label.form) }} as nb__key,
            {{ sqlnb.as_real(weight.sql if weight else 1) }} as nb__w,
            {{ sqlnb.answers(judging, posteriors.ranked) }},
            {{ posteriors.likeliest }} as nb__likeliest,
            coalesce(1 / nullif(nb__total, 0), 0) as nb__p_best
            {%- for key in keys %},
            {{ chances.get(key, sqlnb.real(0)) }} as nb__p{{ loop.index }}
            {%- endfor %}
        from {{ posteriors.rows }}
        {{ sqlnb.fenced() }}
    ) as nb__answered
    {{ sqlnb.fenced() }}
) as nb__placed
{% endcall %}
{%- endmacro %}

{#- From the columns that `answers` selects. -#}
{% macro verdict_answers(judging, truth) -%}
    prediction as predicted,
    {{ truth }} in (prediction {%- for rank in range(2, judging.ranks + 1) %}, prediction_{{ rank }}{% endfor %}) as is_listed
{%- endmacro %}

{#- The three CTEs, from `wide_verdicts` and the `class` rows of a model. -#}
{% macro wide_shapes(verdicts, model, keys, judging) -%}
{%- set chances = [] -%}
{%- for key in keys if keys | length > 2 or key == (keys[1] if judging.positive is none else judging.positive) -%}
    {%- set position = keys.index(key) + 1 -%}
    {%- do chances.append({'position': position, 'p': 'p' ~ position}) -%}
{%- endfor -%}
{%- set stack = sqlnb.stacked(chances) if chances[1:] else sqlnb.aliased(chances[0]) -%}
{{ sqlnb.shapes(model, 'select * from ' ~ verdicts, 'select ' ~ stack ~ ', truth, w from ' ~ sqlnb.counted_verdicts(verdicts)) }}
{%- endmacro %}

{% macro shapes(model, verdicts, chances) -%}
nb__answerable as (select cast(number as integer) as position, value as key, class from {{ model }} where part = 'class'),

nb__verdicts as {{ sqlnb.materialized(false) }} ({{ verdicts }}),

nb__chances as {{ sqlnb.materialized(false) }} (
    {{ chances }}
)
{%- endmacro %}

{#- Verdicts from the long form, with a row for each class, at its `position` with its `p`. -#}
{% macro held_verdicts(model, description, source, judged, judging) -%}
{%- set label, weight = judged.label, judged.weight -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.feature_cells(steps, model, description.features, source, source.columns, [label, weight] | select | list) %}
{% do sqlnb.long_posteriors(steps) %}

{% call sqlnb.step(steps, 'nb__truths') %}
    select nb__row, {{ sqlnb.exact(label) }} as label, {{ sqlnb.key(label.sql, label.form) }} as actual,
        {{ sqlnb.as_real(weight.sql if weight else 1) }} as w
    from nb__input
{% endcall %}

{% do sqlnb.long_shapes(steps, judging) %}

select case when actual is not null then label end as actual, truth, w, predicted, is_listed, p_truth, squares, p_best, best, position, p
from nb__verdicts
join (select nb__row, label from nb__truths) as nb__labels using (nb__row)
join (select nb__row, position, p from nb__shares) as nb__each using (nb__row)
{% endcall %}
{%- endmacro %}

{#- The three CTEs, from `held_verdicts` and a model. -#}
{% macro held_shapes(verdicts, model) -%}
{{ sqlnb.shapes(model, 'select * from ' ~ verdicts ~ ' where position = 1', 'select position, p, truth, w from ' ~ sqlnb.counted_verdicts(verdicts)) }}
{%- endmacro %}

{#- The three steps from the long form, with classes as text. Follows `long_posteriors`, and
    nb__truths, which has nb__row, the label's key `actual`, and `w`. -#}
{% macro long_shapes(steps, judging) %}
{%- set answers = [] -%}
{%- for rank in range(1, judging.ranks + 1) -%}
    {%- do answers.append(['best', 'p_best'] if judging.is_plain else ['nb__rank' ~ rank, 'nb__p' ~ rank]) -%}
{%- endfor -%}
{% call sqlnb.step(steps, 'nb__answerable') %}
    select position, key, key as class from nb__priors
{% endcall %}

{% call sqlnb.step(steps, 'nb__placed') %}
    select nb__row, actual, position as truth, w from nb__truths left join nb__priors on key = actual
{% endcall %}

{% call sqlnb.step(steps, 'nb__rounded') %}
    -- Equal rows may be summed in different orders, and must still tie.
    select nb__row, position, {{ sqlnb.is_tied('score', 'best') }} as is_best,
        {{ sqlnb.relative_odds(sqlnb.on_lattice('score - best', 36), 0) }} as odds
    from nb__posteriors
{% endcall %}

{% call sqlnb.step(steps, 'nb__shares') %}
    select nb__row, position, is_best, actual, truth, w, {{ sqlnb.posterior('odds', 'total') }} as p
    from nb__rounded
    join (
        select nb__row, sum({{ sqlnb.on_lattice('odds', 48) }}) as total from nb__rounded group by nb__row
    ) as nb__totals using (nb__row)
    join nb__placed using (nb__row)
{% endcall %}

{% call sqlnb.step(steps, 'nb__chances') %}
    select position, p, truth, w from {{ sqlnb.counted_verdicts('nb__shares') }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__verdicts') %}
    select nb__row, actual, truth, w, {{ sqlnb.verdict_answers(judging, 'truth') }}, p_truth, squares, p_best, best
    from (
        select *, {{ sqlnb.answers(judging, answers) }}
        from (
            select nb__row, actual, truth, w,
                sum(case when position = truth then p else 0 end) as p_truth,
                sum({{ sqlnb.flushed('p') }} * p) as squares,
                max(p) as p_best,
                min(case when is_best then position end) as best
            from nb__shares
            group by nb__row, actual, truth, w
        ) as nb__summed
        {%- if not judging.is_plain %}
        left join ({{ sqlnb.long_choices(judging) }}) as nb__choices using (nb__row)
        {%- endif %}
    ) as nb__answered
{% endcall %}
{% endmacro %}

{% macro counted_verdicts(verdicts) -%}
    (select * from {{ verdicts }} where actual is not null and w > 0) as nb__counted
{%- endmacro %}
