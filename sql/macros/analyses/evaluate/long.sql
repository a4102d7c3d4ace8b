{#- Verdicts from the long form: a row for each verdict, and one with `position` and `p` for each chance.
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
