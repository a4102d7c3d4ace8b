{#- From a model's counts to probabilities, in steps (base/steps.sql). Classes go by their position
    among all the model's classes, of which a segment has only those that it met.
    sqlnb/store.py knows a model's views by the name nb__priors. -#}

{% macro prior_estimates(steps, model) %}
{% do sqlnb.step(steps, 'nb__settings', sqlnb.settings(model)) %}

{% call sqlnb.step(steps, 'nb__priors') %}
    -- P(class). Its term is what the class's score starts from.
    select segment, class, key, position, row_count, n, p, coalesce(bias, 0) as bias,
        {{ sqlnb.ln_or_zero('p') }} + coalesce(bias, 0) as term,
        case when p > 0 then 0 else 1 end as veto
    from (
        select *, share / sum(share) over (partition by segment) as p
        from (
            select
                segment, class, key, position, row_count, n, bias,
                case priors when 'uniform' then 1 when 'given' then given else n end as share
            from (
                select segment, class, value as key, cast(number as integer) as position, row_count, n
                from {{ sqlnb.rows_of(model, 'class') }}
            ) as nb__counted
            left join (
                select value as key,
                    max(case when part = 'prior' then number end) as given,
                    max(case when part = 'bias' then number end) as bias
                from {{ model }} where part in ('prior', 'bias') group by value
            ) as nb__given using (key)
            cross join nb__settings
        ) as nb__shares
    ) as nb__probabilities
{% endcall %}

{% call sqlnb.step(steps, 'nb__classes') %}
    {{ sqlnb.looked_up('select distinct class, key, position from nb__priors') }}
{% endcall %}
{% endmacro %}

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

{#- `sums` selects each class's `total` count in each feature and rule, and their `value_count`. -#}
{% macro totals(steps, sums) %}
{% call sqlnb.step(steps, 'nb__totals') %}
    -- What each class's counts are divided by: its trials, and alpha for each choice.
    select segment, feature, rule, position, max(pseudo_count) as alpha, max(trials) as trials, max(choices) as choices, max(value_count) as value_count,
        min(max(trials + pseudo_count)) over (partition by segment, feature, rule) > 0 as has_estimate
    from (
        select
            segment, feature, rule, position, value_count,
            {{ sqlnb.pseudo_count('total / sum(total) over (partition by segment, feature, rule)') }} as pseudo_count,
            case rule
                when 'bernoulli' then present
                when 'complement' then sum(total) over (partition by segment, feature, rule) - total
                else total
            end as trials,
            case rule when 'bernoulli' then 2 else value_count end as choices
        from (
        {{ sums }}
        ) as nb__sums
        join nb__presence using (segment, feature, position)
        cross join nb__settings
    ) as nb__trials
    {#- Each group is one row. Grouping shows the planner that they are few. #}
    group by segment, feature, rule, position
{% endcall %}
{% endmacro %}

{#- Follows `estimates`. P(value | class) for each of `values` and every class, counted or not. -#}
{% macro smoothed_estimates(steps, values='nb__values') %}
{% call sqlnb.step(steps, 'nb__smoothed', materialized=false) %}
    select *, {{ sqlnb.hits('n') }} as hits, case when has_estimate then {{ sqlnb.smoothed(sqlnb.hits('n'), 'trials', 'alpha') }} end as p
    from (
        {#- Grouping spills to disk where a join of two vocabularies runs out of memory. #}
        select segment, feature, rule, slot, value, position,
            max(band) as band, max(in_all_classes) as in_all_classes, max(classes) as classes, max(n) as n
        from (
            select segment, feature, rule, slot, value, position, band, in_all_classes, classes, {{ sqlnb.real(0) }} as n
            from {{ values }} join (select segment, position from nb__priors) as nb__own_classes using (segment)
            union all
            select segment, feature, rule, slot, value, position, null, null, null, n from nb__outcomes
        ) as nb__stacked
        group by segment, feature, rule, slot, value, position
        having max(classes) is not null
    ) as nb__every_class
    join nb__totals using (segment, feature, rule, position)
{% endcall %}
{% endmacro %}

{#- The count that a class is judged by. Under the complement rule it is that of the other classes. -#}
{% macro hits(n) %}case rule when 'complement' then in_all_classes - {{ n }} else {{ n }} end{% endmacro %}

{#- What is added to each of a class's counts. Over thousands of values, 1 each would swamp a small
    class's own counts, so adaptive smoothing adds less beyond 32 values. `share` is the class's share
    of the feature's counts. Spread by prior, smoothing favours no class for a rare value. -#}
{% macro pseudo_count(share) -%}
            case
                when smoothing = 'adaptive' and rule in ('categorical', 'multinomial')
                    then least(1, 2 * {{ share }} + {{ sqlnb.real(32) }} / value_count)
                when rule <> 'categorical' then token_alpha
                when smoothing = 'adaptive prior'
                    then class_share * least(class_count, 2 + class_count * {{ sqlnb.real(32) }} / value_count)
                when smoothing = 'prior' then class_share * class_count * alpha
                else alpha
            end
{%- endmacro %}

{#- Additive smoothing. Sums of row weights are rounded, and could pass 1. -#}
{% macro smoothed(hits, trials, alpha, most=1) -%}
    least(({{ hits }} + {{ alpha }}) / ({{ trials }} + {{ alpha }} * choices), {{ most }})
{%- endmacro %}

{% macro is_rare(n) -%}
    (rule <> 'categorical' and min_count > 1 and {{ n }} < min_count - 1e-9)
{%- endmacro %}
