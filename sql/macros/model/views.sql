{#- A model as people read it. -#}

{% macro priors(model) -%}
with {{ sqlnb.prior_estimates(model) }}
select class, n, p, bias from nb__priors order by position
{%- endmacro %}

{#- A row for every value and class. NULL as a value stands for a missing cell, except in a
    Gaussian's rows, which have a mean. A feature with no estimate has no p. -#}
{% macro conditionals(model, ordered=false) -%}
with {{ sqlnb.estimates(model) }}
select
    feature, value, class, shown.n, shown.p,
    case when shown.p > 0 then ln(shown.p) when shown.p = 0 then {{ sqlnb.real('-inf') }} end as log_p,
    sign * coalesce(weight, 1) as weight,
    lower, upper, mean, variance
from (
    select feature, case when slot = 'value' then value end as value, band, position, n, p,
        case rule when 'complement' then -1 else 1 end as sign,
        {{ sqlnb.as_real('null') }} as mean, {{ sqlnb.as_real('null') }} as variance
    from nb__smoothed
    where slot <> 'present'
    union all
    select feature, null, '', position, n, null, 1, mean, variance from nb__gaussians
    union all
    select feature, value, '', position, n, ratio, 1, null, null from nb__pair_estimates
) as shown
join nb__priors using (position)
left join nb__weights using (feature, band)
left join (select feature, position as feature_position from nb__features) as nb__used using (feature)
left join nb__bins using (feature, value)
{%- if ordered %}
order by feature_position nulls last, feature, upper, value nulls last, position
{%- endif %}
{%- endmacro %}

{#- Importance is the share of the label's entropy that a feature alone removes. -#}
{% macro features(model) -%}
with {{ sqlnb.estimates(model) }},

nb__information as ({{ sqlnb.information() }}),

nb__entropy as (
    select ln(sum(n)) - sum({{ sqlnb.x_ln_x('n') }}) / sum(n) as entropy, sum(n) as total from nb__priors
)

select feature, kind, reason,
    case when kind <> 'ignored' then least(greatest(coalesce(information / total / nullif(entropy, 0), 0), 0), 1) end as importance
from ({{ sqlnb.feature_settings(model) }}) as nb__all
left join nb__information using (feature)
cross join nb__entropy
order by importance desc nulls last, position
{%- endmacro %}

{#- Mutual information with the class, summed over rows. For counts it is less what chance alone
    would give, so that many values do not pass for signal. Gaussians are taken as such. -#}
{% macro information() -%}
select feature, sum(information) as information
from (
    select feature,
        sum(n * ln(n * total / (in_class * in_value)))
            - (count(*) - count(distinct slot || value) - count(distinct position) + 1) / 2.0
                * (select sum(n) / sum(row_count) from nb__priors) as information
    from (
        select *,
            sum(n) over (partition by feature, rule) as total,
            sum(n) over (partition by feature, rule, position) as in_class,
            sum(n) over (partition by feature, rule, slot, value) as in_value
        from nb__outcomes
        where n > 0
    ) as nb__margins
    group by feature, rule
    union all
    select feature, sum(n * ln(overall_variance / variance)) / 2 from nb__gaussians group by feature
) as nb__parts
group by feature
{%- endmacro %}
