{#- A reason is a term beside the counts that it comes from. -#}

{#- What an explanation reads of a model before it has the cells. An engine that plans a CTE afresh for
    each reader gets every term here. Others work out those of the cells' values alone, in `said_reasons`. -#}
{% macro explanation_estimates(steps, model) %}
    {%- do sqlnb.estimates(steps, model) if sqlnb.traits().shares_ctes else sqlnb.dense_terms(steps, model) -%}
{% endmacro %}

{% macro said_reasons(steps) %}
{% if sqlnb.traits().shares_ctes %}
{#- Kept apart, or a planner might first pair each value with every class. #}
{% do sqlnb.step(steps, 'nb__said_values', 'select * from nb__values where value in (select value from nb__cells)', materialized=true) %}
{% do sqlnb.every_term(steps, 'nb__said_values') %}
{% endif %}
{% do sqlnb.reasons(steps) %}
{% endmacro %}

{#- Follows `every_term`. nb__reasons has one row for each segment, feature, slot, value and class.

    A Bernoulli word's term also undoes the word's absence, which every document starts with. A
    reader expects ln(p) for the word, so that share, `undone`, is told with the absent words. -#}
{% macro reasons(steps) %}
{% call sqlnb.step(steps, 'nb__counts_behind') %}
    select segment, feature, slot, value, position, band, rule, hits as n, trials as total, p, alpha, choices
    from nb__smoothed
    union all
    select '', feature, 'value', value, position, '', 'pair', n, n_class, ratio, null, null from nb__pair_estimates
{% endcall %}

{% call sqlnb.step(steps, 'nb__reasons') %}
    select
        segment, feature, slot, value, position, term, veto, curve, mean, variance,
        coalesce(n, measured) as n, total, p, alpha, choices,
        case rule when 'complement' then -1 else 1 end * coalesce(weight, 1) as weight,
        case rule when 'bernoulli' then term - coalesce(weight, 1) * {{ sqlnb.ln_or_zero('p') }} else 0 end as undone,
        rule
    from (
        select segment, feature, slot, value, position, sum(term) as term, cast(sum(veto) as integer) as veto, max(curve) as curve, max(mean) as mean
        from nb__terms
        group by segment, feature, slot, value, position
    ) as nb__summed
    left join nb__counts_behind using (segment, feature, slot, value, position)
    left join (
        select segment, feature, 'present' as slot, position, n as measured, variance from nb__gaussians
    ) as nb__spreads using (segment, feature, slot, position)
    left join (select feature as weighed, band as weighed_band, weight from nb__weights) as nb__given
        on weighed = feature and weighed_band = coalesce(band, '')
{% endcall %}
{% endmacro %}

{#- A number as the reader gave it. Dates and times were measured in seconds. -#}
{% macro measurement(x, family) -%}
    case
        when {{ family }} in ('{{ sqlnb.calendar_families() | join("', '") }}') then {{ sqlnb.key(sqlnb.from_seconds(x), 'timestamp') }}
        when {{ family }} = 'time' then right({{ sqlnb.moment_text(sqlnb.from_seconds(x)) }}, 8)
        when {{ x }} = {{ sqlnb.floored(x) }} and abs({{ x }}) < 1e15 then {{ sqlnb.as_text('cast(' ~ x ~ ' as bigint)') }}
        else {{ sqlnb.real_text(x) }}
    end
{%- endmacro %}

{#- A density, or a product over absent words, is in no table: it is read back from its evidence. -#}
{% macro factor_behind(evidence, weight) -%}
    {{ sqlnb.decayed(evidence ~ ' / nullif(' ~ weight ~ ', 0)') }}
{%- endmacro %}

{#- Strengths are compared in whole steps, so that rounding neither makes a reason nor breaks a tie. -#}
{% macro in_steps(strength) -%}
    {{ strength }} * 1e8
{%- endmacro %}
