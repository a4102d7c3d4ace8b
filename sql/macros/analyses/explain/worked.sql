{#- The calculation as a textbook sets it out, a step to a line: each class's prior, each factor,
    their product, the likelihood, and that times the prior, the joint. `evidence` is the step's
    logarithm, and a factor that comes from counts is `above` / `below`. -#}
{% macro worked_steps(model, description, source) -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.feature_cells(steps, model, description, source, sqlnb.columns(source.sql), estimates=sqlnb.explanation_estimates) %}
{% do sqlnb.evidence_lines(steps) %}

{% call sqlnb.step(steps, 'nb__products') %}
    select nb__row, position, coalesce(likelihood, 0) as likelihood, evidence as prior, n, total, p, bias
    from ({{ sqlnb.prior_lines() }}) as nb__prior_lines
    left join (select nb__row, position, sum(evidence) as likelihood from nb__lines group by nb__row, position) as nb__sums
        using (nb__row, position)
{% endcall %}

select nb__row, step, feature, value, position, evidence, p, above, below, exponent, mean, variance
from (
    select nb__row, 2 as stage, 'factor' as step, place, slot, feature, value, position, evidence, p,
        case when variance is null and value is distinct from {{ sqlnb.absent_words() }} then n + alpha end as above,
        total + alpha * choices as below, weight * times as exponent, mean, variance
    from nb__lines
    {%- for stage, step, evidence, p, wanted in (
        (0, 'prior', 'prior - bias', 'p', 'true'),
        (1, 'calibration', 'bias', 'null', 'exists (select 1 from nb__priors where bias <> 0)'),
        (3, 'likelihood', 'likelihood', 'null', 'true'),
        (4, 'joint', 'prior + likelihood', 'null', 'true'),
    ) %}
    union all
    select nb__row, {{ stage }}, '{{ step }}', null, null, null, null, position, {{ evidence }}, {{ p }},
        case when (select priors from nb__settings) = 'counted' and {{ p }} is not null then n end, total, 1, null, null
    from nb__products
    where {{ wanted }}
    {%- endfor %}
) as nb__steps
order by nb__row, stage, place nulls last, feature, slot desc, value, position
{% endcall %}
{%- endmacro %}
