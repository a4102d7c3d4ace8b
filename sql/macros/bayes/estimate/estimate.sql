{#- From a model's counts to all that its probabilities follow from, in steps (base/steps.sql). -#}

{#- What is known of each feature without reading its values' counts. -#}
{% macro presence_estimates(steps, model) %}
{% do sqlnb.prior_estimates(steps, model) %}

{% call sqlnb.step(steps, 'nb__features') %}
    select * from ({{ sqlnb.feature_settings(model) }}) as nb__all where kind <> 'ignored'
{% endcall %}

{% call sqlnb.step(steps, 'nb__weights') %}
    select feature, value as band, number as weight from {{ model }} where part = 'weight'
{% endcall %}

{% call sqlnb.step(steps, 'nb__bins') %}
    select segment, feature, value, {{ sqlnb.lower_edge('segment, feature') }} as lower, upper from {{ sqlnb.rows_of(model, 'bin') }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__presence') %}
    -- How many rows of each class had a value in each feature.
    select
        segment, feature, kind, position, mean, m2,
        count(*) over (partition by segment, feature) as class_count,
        n / sum(n) over (partition by segment, feature) as class_share,
        coalesce(present, 0) as present,
        case when coalesce(present_rows, 0) < row_count then greatest(n - coalesce(present, 0), 0) else 0 end as absent
    from (select feature, kind from nb__features) as nb__used
    cross join nb__priors
    left join (
        select segment, feature, class, row_count as present_rows, n as present, {{ sqlnb.flushed('mean') }} as mean, m2
        from {{ sqlnb.rows_of(model, 'present') }}
    ) as nb__present using (segment, feature, class)
{% endcall %}

{% call sqlnb.step(steps, 'nb__gaussians') %}
    -- The mean and variance of each Gaussian feature in each class.
    {{ sqlnb.gaussian_estimates('nb__presence') | indent }}
{% endcall %}
{% endmacro %}

{#- All that the probabilities follow from. No step has more rows than the model has counts. -#}
{% macro estimates(steps, model) %}
{% do sqlnb.presence_estimates(steps, model) %}

{% call sqlnb.step(steps, 'nb__outcomes', materialized=false) %}
    -- What was counted. A rule says how outcomes share their probability. With missing = 'value', a
    -- gap is one more outcome, set against 'present' where a feature has no single value.
    select segment, feature, {{ sqlnb.rule() }} as rule, 'value' as slot, value, position, n, row_count
    from {{ sqlnb.rows_of(model, 'count') }}
    join (select feature, kind from nb__features) as nb__used using (feature)
    join nb__classes using (class)
    cross join nb__settings
    union all
    select segment, feature, 'categorical', slot, '', position, case slot when 'missing' then absent else present end, null
    from nb__presence
    join (select distinct segment, feature from nb__presence where absent > 0) as nb__with_gaps using (segment, feature)
    cross join (values ('missing'), ('present')) as nb__slots (slot)
    where (select missing from nb__settings) = 'value' and (slot = 'missing' or not {{ sqlnb.holds('value') }})
{% endcall %}

{% call sqlnb.step(steps, 'nb__pooled_values') %}
    -- Each value's count over all the classes. A token under min_count is left out.
    select segment, feature, rule, slot, value, sum(n) as in_all_classes, count(*) as classes,
        {{ sqlnb.is_rare('sum(n)') }} as is_rare
    from nb__outcomes cross join nb__settings
    group by segment, feature, rule, slot, value, min_count
{% endcall %}

{% call sqlnb.step(steps, 'nb__values', materialized=false) %}
    select segment, feature, rule, slot, value, in_all_classes, classes,
        case when exists (select 1 from nb__weights) then {{ sqlnb.band('in_all_classes') }} else '' end as band
    from nb__pooled_values
    where not is_rare
{% endcall %}

{% set sums -%}
        select segment, feature, rule, position, value_count, coalesce(total, 0) as total
        from (select segment, feature, rule, count(*) as value_count from nb__values group by segment, feature, rule) as nb__sizes
        join (select segment, position from nb__priors) as nb__own_classes using (segment)
        left join (
            select segment, feature, rule, position, sum(n) as total
            from {{ sqlnb.joined_in_bulk(
                'nb__outcomes', '(select segment, feature, value, is_rare from nb__pooled_values where is_rare) as nb__rare',
                'segment, feature, value', keeps_left=true
            ) }}
            where is_rare is null
            group by segment, feature, rule, position
        ) as nb__counted using (segment, feature, rule, position)
{%- endset %}
{% do sqlnb.totals(steps, sums) %}

{% do sqlnb.pair_estimates(steps, model) %}
{% endmacro %}

{% macro rule() %}case when {{ sqlnb.holds('tokens') }} then text_model else 'categorical' end{% endmacro %}

{% macro is_rare(n) -%}
    (rule <> 'categorical' and min_count > 1 and {{ n }} < min_count - 1e-9)
{%- endmacro %}
