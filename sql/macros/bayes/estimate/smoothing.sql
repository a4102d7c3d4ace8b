{#- P(value | class) = (n + alpha) / (trials + alpha * choices). -#}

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
