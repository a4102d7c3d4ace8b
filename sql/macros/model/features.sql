{#- Which columns matter. -#}

{#- Importance is the share of the label's entropy that a feature alone removes. -#}
{% macro importances(model) -%}
with {{ sqlnb.estimates(model) }},

nb__information as ({{ sqlnb.information() }}),

nb__entropy as (
    select ln(sum(n)) - sum({{ sqlnb.x_ln_x('n') }}) / sum(n) as entropy, sum(n) as total from nb__priors
)

select feature, kind, reason,
    case when kind <> 'ignored' then least(greatest(coalesce(information / total / nullif(entropy, 0), 0), 0), 1) end as importance,
    feature in ({{ sqlnb.giveaways(model) }}) as gives_away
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
        case when value_count > 1 then in_cells - in_values - in_classes + total * ln(total) else 0 end
            - (value_count - 1) * (class_count - 1) / 2.0 * (select sum(n) / sum(row_count) from nb__priors) as information
    from (
        select feature, rule, count(*) as value_count, sum(in_cells) as in_cells, sum(n * ln(n)) as in_values
        from (
            select feature, rule, sum(n) as n, sum(n * ln(n)) as in_cells from nb__outcomes where n > 0 group by feature, rule, slot, value
        ) as nb__by_value
        group by feature, rule
    ) as nb__of_values
    join (
        select feature, rule, count(*) as class_count, sum(n) as total, sum(n * ln(n)) as in_classes
        from (select feature, rule, sum(n) as n from nb__outcomes where n > 0 group by feature, rule, position) as nb__by_class
        group by feature, rule
    ) as nb__of_classes using (feature, rule)
    union all
    select feature, sum(n * ln(overall_variance / variance)) / 2 from nb__gaussians group by feature
) as nb__parts
group by feature
{%- endmacro %}
