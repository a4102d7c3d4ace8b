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
