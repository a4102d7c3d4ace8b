{#- A model as people read it. `by` has the columns that it is segmented by. -#}

{% macro prior_view(model, by=[]) -%}
{%- set steps, segments = [], sqlnb.shown_segments(model, by) -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.prior_estimates(steps, model) %}
select {{ segments.columns }}class, n, p, bias
from nb__priors{{ segments.join }}
order by {{ segments.order }}nb__priors.position
{% endcall %}
{%- endmacro %}

{#- A row for every value and class. NULL as a value stands for a missing cell, except in a
    Gaussian's rows, which have a mean. A feature with no estimate has no p. -#}
{% macro conditional_view(model, by=[], ordered=false) -%}
{%- set steps, segments = [], sqlnb.shown_segments(model, by) -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.estimates(steps, model) %}
{% do sqlnb.smoothed_estimates(steps) %}

select
    {{ segments.columns }}feature, value, class, shown.n, shown.p,
    case when shown.p > 0 then ln(shown.p) when shown.p = 0 then {{ sqlnb.real('-inf') }} end as log_p,
    sign * coalesce(weight, 1) as weight,
    lower, upper, mean, variance
from (
    select segment, feature, case when slot = 'value' then value end as value, band, position, n, p,
        case rule when 'complement' then -1 else 1 end as sign,
        {{ sqlnb.as_real('null') }} as mean, {{ sqlnb.as_real('null') }} as variance
    from nb__smoothed
    where slot <> 'present'
    union all
    select segment, feature, null, '', position, n, null, 1, mean, variance from nb__gaussians
    union all
    select '', feature, value, '', position, n, ratio, 1, null, null from nb__pair_estimates
) as shown
join nb__classes using (position)
left join nb__weights using (feature, band)
left join (select feature, position as feature_position from nb__features) as nb__used using (feature)
left join nb__bins using (segment, feature, value){{ segments.join }}
{%- if ordered %}
order by {{ segments.order }}feature_position nulls last, feature, upper nulls last, value nulls last, shown.position, mean nulls last
{%- endif %}
{% endcall %}
{%- endmacro %}
