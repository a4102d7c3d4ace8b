{#- Scored rows, from either form, in the three steps that the metrics read. Classes go by position.

    nb__answerable  position, key and class, for each class that could be answered
    nb__verdicts    a row for each scored row: its label `actual`, that class's position `truth`, its
                    weight `w`, `predicted`, whether the truth `is_listed` among the top k and `is_likeliest`,
                    its probability `p_truth`, the likeliest's `p_best`, the sum of all `squares`, whether
                    the model `has_segment`, and the row's segment as `unseen_in` if that lacks its class
    nb__chances     position, p, is_hit and w, for each counted row and each class that it was scored for

    Metrics are for each `slice`: the rows that share a value of `per`, or else all the rows.
    `classes` is from `segment_classes`. -#}
{% macro shapes(steps, classes, verdicts, chances, is_sliced) %}
{%- set slice = 'per_key as slice' if is_sliced else '0 as slice' -%}
{%- do sqlnb.step(steps, 'nb__segment_classes', classes) -%}
{%- do sqlnb.step(steps, 'nb__answerable', 'select distinct position, key, class from nb__segment_classes') -%}
{%- do sqlnb.step(steps, 'nb__verdicts', 'select *, ' ~ slice ~ ', ' ~ ('per_value' if is_sliced else 0) ~ ' as per from ' ~ verdicts, false) -%}
{%- do sqlnb.step(steps, 'nb__chances', 'select ' ~ slice ~ ', position, p, is_hit, w from ' ~ chances, false) -%}
{% endmacro %}

{#- A row for each class of each segment. `class` is 'value' where classes are wanted as text. -#}
{% macro segment_classes(model, class='class') -%}
    select segment, cast(number as integer) as position, value as key, {{ class }} as class from {{ sqlnb.rows_of(model, 'class') }}
{%- endmacro %}

{% macro counted_verdicts(verdicts) -%}
    (select * from {{ verdicts }} where actual is not null and w > 0) as nb__counted
{%- endmacro %}

{#- The select list of what a row is judged by. `judged` is from `judged_columns`, and may want labels `as_text`. -#}
{% macro truth_columns(judged) -%}
    {%- set key = sqlnb.key(judged.label.sql, judged.label.form) -%}
    {{ key if judged.get('as_text') else sqlnb.exact(judged.label) }} as nb__label, {{ key }} as nb__key,
    {{ sqlnb.as_real(judged.weight.sql if judged.weight else 1) }} as w, {{ sqlnb.per_columns(judged.per) }}
{%- endmacro %}

{#- A row's value of the column `per`, as per_value, and its slice, as per_key. -#}
{% macro per_columns(per) -%}
    {{ sqlnb.keyed_value(sqlnb.exact(per), sqlnb.key(per.sql, per.form)) if per else '0 as per_value, 0 as per_key' }}
{%- endmacro %}

{% macro keyed_value(value, key) -%}
    case when {{ key }} is not null then {{ value }} end as per_value, {{ sqlnb.joinable(key) }} as per_key
{%- endmacro %}

{#- A key that is never NULL. -#}
{% macro joinable(key) %}coalesce('=' || {{ key }}, ''){% endmacro %}

{#- From the columns that `answers` selects. -#}
{% macro listing(judging) -%}
    truth in (prediction {%- for rank in range(2, judging.ranks + 1) %}, prediction_{{ rank }}{% endfor %}) as is_listed
{%- endmacro %}

{#- Verdicts from the wide form, with a column p<k> for each of `keys`. A model of some of the rows
    may lack some of those classes. -#}
{% macro wide_verdicts(plan, source, terms, judged, judging, keys) -%}
{%- set steps, own = [], plan.classes | map(attribute='key') | list -%}
{%- do sqlnb.wide_scores(steps, plan, dict(source, ordered=false), source.get('columns') or sqlnb.columns(source.sql), judged.kept, terms) -%}
{%- set places = dict(zip(keys, range(1, keys | length + 1))) -%}
{%- set positions, ps, squares = [], [], [] -%}
{%- for key in own %}{% do positions.append(places[key]) %}{% endfor -%}
{%- set costs = judging.costs and dict(judging.costs, savings=judging.costs.savings | selectattr(0, 'in', own) | list) -%}
{%- set posteriors = sqlnb.wide_posteriors(steps, plan, dict(judging, costs=costs), positions) -%}
{%- set chances = dict(zip(own, posteriors.p)) -%}
{%- for key in keys -%}
    {%- do ps.append('p' ~ loop.index) -%}
    {%- do squares.append(sqlnb.flushed(ps[-1]) ~ ' * ' ~ ps[-1]) -%}
{%- endfor -%}
{% call sqlnb.query(steps) %}
select
    case when nb__key is not null then nb__label end as actual, truth, w, per_value, per_key,
    prediction as predicted, {{ sqlnb.listing(judging) }}, truth = likeliest as is_likeliest,
    coalesce({{ sqlnb.chosen('truth', ps) }}, 0) as p_truth, p_best, {{ sqlnb.added(squares) }} as squares,
    true as has_segment, case when truth {{ 'is not null' if own == keys else 'in (' ~ positions | join(', ') ~ ')' }} then null else {{ sqlnb.segment_key([]) }} end as unseen_in,
    {{ ps | join(', ') }}
from (
    select *, {{ sqlnb.position_among('nb__key', keys) }} - 2 as truth
    from (
        select
            {{ sqlnb.truth_columns(judged) }},
            {{ sqlnb.answers(judging, posteriors.ranked) }},
            {{ posteriors.likeliest }} as likeliest,
            coalesce(1 / nullif(nb__total, 0), 0) as p_best
            {%- for key in keys %},
            {{ chances.get(key, sqlnb.real(0)) }} as p{{ loop.index }}
            {%- endfor %}
        from {{ posteriors.rows }}
        {{ sqlnb.fenced() }}
    ) as nb__answered
    {{ sqlnb.fenced() }}
) as nb__placed
{% endcall %}
{%- endmacro %}

{#- `shapes` of a relation that holds `wide_verdicts` of `keys` or, without those, `held_verdicts`. -#}
{% macro held_shapes(steps, held, classes, keys, judging, is_sliced) %}
{%- set chances = [] -%}
{%- for key in keys or [] -%}
    {%- if keys | length != 2 or key == (keys[1] if judging.positive is none else judging.positive) -%}
        {%- do chances.append({'position': loop.index, 'p': 'p' ~ loop.index}) -%}
    {%- endif -%}
{%- endfor -%}
{%- set stacked -%}
    select {{ sqlnb.stacked(chances) if chances[1:] else sqlnb.aliased(chances[0]) if chances else 'position, p' }}, truth, w, per_key
    from {{ sqlnb.counted_verdicts(held) if keys else held ~ ' where position is not null' }}
{%- endset -%}
{%- do sqlnb.shapes(
    steps, classes, held if keys else held ~ ' where position is null',
    '(select *, coalesce(truth = position, false) as is_hit from (' ~ stacked ~ ') as nb__stacked) as nb__hits', is_sliced
) -%}
{% endmacro %}

{#- From the long form: a row for each verdict, and one with `position` and `p` for each chance.
    Positions are those of `classes`, which may be more than the model has. `scorer` is as in `held_predict`. -#}
{% macro held_verdicts(model, description, source, judged, judging, classes, scorer=none) -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do (scorer or sqlnb.scorer(description))(steps, model, description, source, source.columns, judged.kept) %}
{% do sqlnb.long_judgements(steps, judging, 'select nb__row, nb__segment, ' ~ sqlnb.truth_columns(judged) ~ ' from nb__input') %}

{% call sqlnb.step(steps, 'nb__places') %}
    select key, own, position
    from (select distinct key, position from ({{ classes }}) as nb__each) as nb__all
    left join (select key, position as own from nb__classes) as nb__own using (key)
{% endcall %}

select actual, nb__true.position as truth, w, per_value, per_key, nb__said.position as predicted, is_listed, is_likeliest,
    p_truth, p_best, squares, has_segment, unseen_in, null as position, null as p
from nb__judgements
left join nb__places as nb__true on nb__true.key = nb__key
left join nb__places as nb__said on nb__said.own = predicted
union all
select null, case when is_hit then position end, w, null, per_key, null, null, null, null, null, null, null, null, position, p
from (select position as own, p, is_hit, w, per_key from {{ sqlnb.counted_verdicts('nb__shares') }}) as nb__each
join nb__places using (own)
{% endcall %}
{%- endmacro %}

{#- Steps from nb__posteriors to nb__judgements, of each row, and nb__shares, of each row and class of its
    segment. `truths` selects nb__row, nb__segment and the columns of `truth_columns`. -#}
{% macro long_judgements(steps, judging, truths) %}
{%- set answers = [] -%}
{%- for rank in range(1, judging.ranks + 1) -%}
    {%- do answers.append(['best', 'p_best'] if judging.is_plain else ['nb__rank' ~ rank, 'nb__p' ~ rank]) -%}
{%- endfor -%}
{% call sqlnb.step(steps, 'nb__truths') %}
    select nb__row, nb__segment, nb__key, case when nb__key is not null then nb__label end as actual, position as truth, w, per_value, per_key
    from ({{ truths }}) as nb__given left join nb__classes on key = nb__key
{% endcall %}

{% call sqlnb.step(steps, 'nb__rounded') %}
    -- Equal rows may be summed in different orders, and must still tie.
    select nb__row, position, {{ sqlnb.is_tied('score', 'best') }} as is_best,
        {{ sqlnb.relative_odds(sqlnb.on_lattice('score - best', 36), 0) }} as odds
    from nb__posteriors
{% endcall %}

{% call sqlnb.step(steps, 'nb__shares', materialized=true) %}
    select nb__row, position, is_best, coalesce(truth = position, false) as is_hit, actual, w, per_key,
        {{ sqlnb.posterior('odds', 'total') }} as p
    from nb__rounded
    join (
        select nb__row, sum({{ sqlnb.on_lattice('odds', 48) }}) as total from nb__rounded group by nb__row
    ) as nb__totals using (nb__row)
    join nb__truths using (nb__row)
{% endcall %}

{% call sqlnb.step(steps, 'nb__judgements') %}
    -- A row of an unknown segment has no shares.
    select nb__key, actual, truth, w, per_value, per_key, prediction as predicted, {{ sqlnb.listing(judging) }}, truth = best as is_likeliest,
        coalesce(p_truth, 0) as p_truth, coalesce(p_best, 0) as p_best, coalesce(squares, 0) as squares,
        p_best is not null as has_segment, case when p_truth is null then nb__segment end as unseen_in
    from (
        select *, {{ sqlnb.answers(judging, answers) }}
        from nb__truths
        left join (
            select nb__row, max(case when is_hit then p end) as p_truth, max(p) as p_best,
                sum({{ sqlnb.flushed('p') }} * p) as squares, min(case when is_best then position end) as best
            from nb__shares
            group by nb__row
        ) as nb__summed using (nb__row)
        {%- if not judging.is_plain %}
        left join ({{ sqlnb.long_choices(judging) }}) as nb__choices using (nb__row)
        {%- endif %}
    ) as nb__answered
{% endcall %}
{% endmacro %}
