{#- From probabilities to the terms that scoring adds up.

    What a cell adds to each class's score is times * (term + curve (x - mean)^2). A class that some
    evidence rules out, which only alpha = 0 allows, gets a veto in place of an infinite logarithm. -#}

{#- Follows `long_cells`. Terms are as sparse as the counts, because smoothing treats all that a class
    never had alike:

        ln p = ln(alpha / (N + alpha V)) + ln(1 + n / alpha)

    The first part is the class's default, in nb__defaults. The second is 0 unless there is a count,
    and is in nb__terms. A value that every class has needs no default, and has its whole term there. -#}
{% macro terms(steps) %}
{%- set unseen = sqlnb.smoothed(sqlnb.hits(0), 'trials', 'alpha', most='1e300') -%}
{%- set counted -%}
            select segment, feature, slot, value, position, band,
                {{ sqlnb.counted_term('p') }} - case when is_whole then 0 else {{ sqlnb.counted_term('unseen') }} end as term,
                {{ sqlnb.veto('p', 'n') }} - case when is_whole then 0 else {{ sqlnb.veto('unseen', 0) }} end as veto
            from (
                select *, {{ sqlnb.smoothed(sqlnb.hits('n'), 'trials', 'alpha') }} as p, {{ unseen }} as unseen
                from nb__vocabulary_counts join nb__totals using (segment, feature, rule, position)
                where has_estimate
            ) as nb__counted
{%- endset -%}
{% call sqlnb.step(steps, 'nb__vocabulary', materialized=true) %}
    -- The model's values, and those of its tokens that these rows have. Some share their defaults.
    select *, dense_rank() over (order by segment, feature, rule, band, is_exclusive) as shared
    from (
        select *, classes = class_count as is_whole, classes = 1 and rule = 'complement' as is_exclusive
        from nb__values join (select segment, count(*) as class_count from nb__priors group by segment) as nb__sizes using (segment)
        where rule = 'categorical' or value in (select value from nb__token_cells)
    ) as nb__wanted
{% endcall %}

{#- Kept apart, or a planner might first pair each value with every class. #}
{% call sqlnb.step(steps, 'nb__vocabulary_counts', materialized=true) %}
    select * from {{ sqlnb.joined_in_bulk('nb__outcomes', 'nb__vocabulary', 'segment, feature, rule, slot, value') }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__defaults') %}
    -- What a value adds to the score of a class that never had it.
    select shared, position, {{ sqlnb.weighted(sqlnb.counted_term(unseen), sqlnb.veto(unseen, 0)) }}
    from (
        {#- Under the complement rule, a value's own count moves every class alike, so any will do. #}
        select distinct shared, segment, feature, rule, band, 1 as in_all_classes, case when is_exclusive then 1 end as classes
        from nb__vocabulary
        where not is_whole
    ) as nb__sorts
    join nb__totals using (segment, feature, rule)
    left join nb__weights using (feature, band)
    where has_estimate
{% endcall %}

{% call sqlnb.step(steps, 'nb__terms', materialized=false) %}
    -- What a value adds beyond that, in a class that had it.
    {{ sqlnb.all_terms(counted) }}
{% endcall %}
{% endmacro %}

{#- Follows `estimates`. Here nb__terms has the whole term of each of `values` for every class, as
    explanations and lookups want it. -#}
{% macro every_term(steps, values='nb__values') %}
{%- set counted -%}
            select segment, feature, slot, value, position, band, {{ sqlnb.counted_term('p') }} as term, {{ sqlnb.veto('p', 'n') }} as veto
            from nb__smoothed
            where p is not null
{%- endset -%}
{% do sqlnb.smoothed_estimates(steps, values) %}
{% do sqlnb.step(steps, 'nb__terms', sqlnb.all_terms(counted), materialized=false) %}
{% endmacro %}

{% macro dense_terms(steps, model) %}
{% do sqlnb.estimates(steps, model) %}
{% do sqlnb.every_term(steps) %}
{% endmacro %}

{#- The terms of counts, of Gaussians, of Bernoulli's starting points and of pairs, weighted. -#}
{% macro all_terms(counted) %}
    select segment, feature, slot, value, position, {{ sqlnb.weighted('term', 'veto') }}, coalesce(weight, 1) * curve as curve, mean
    from (
        select *, {{ sqlnb.as_real('null') }} as curve, {{ sqlnb.as_real('null') }} as mean
        from (
            {{ counted }}
        ) as nb__of_counts
        union all
        {{ sqlnb.density_terms() }}
        union all
        {{ sqlnb.starting_terms() }}
        union all
        select '', feature, 'value', value, position, '', ln(ratio), 0, null, null from nb__pair_estimates
    ) as nb__unweighted
    left join nb__weights using (feature, band)
{% endmacro %}

{#- Only a tuned model has weights. -#}
{% macro weighted(term, veto) -%}
    coalesce(weight, 1) * {{ term }} as term, case when weight = 0 then 0 else {{ veto }} end as veto
{%- endmacro %}

{% macro veto(p, n) -%}
    case
        {#- Unsmoothed, a token that only one class has rules out the others. #}
        when rule = 'complement' then case when alpha = 0 and {{ n }} = 0 and classes = 1 then 1 else 0 end
        when {{ p }} = 0 then 1
        when rule = 'bernoulli' and {{ sqlnb.is_certain(p) }} then -1
        else 0
    end
{%- endmacro %}

{#- Bernoulli starts a document with every token absent, so a token's term also undoes its share. -#}
{% macro counted_term(p, p_in_model=none) -%}
    case rule
        when 'bernoulli' then {{ sqlnb.ln_or_zero(p) }} - {{ sqlnb.ln_absent(p_in_model or p) }}
        when 'complement' then -{{ sqlnb.ln_or_zero(p) }}
        else {{ sqlnb.ln_or_zero(p) }}
    end
{%- endmacro %}

{#- What a cell says by having any value: a Gaussian's density, and Bernoulli's starting point. -#}
{% macro density_terms() -%}
select segment, feature, 'present' as slot, '' as value, position, '' as band, term, veto, curve, mean
from ({{ sqlnb.gaussian_terms('nb__gaussians') }}) as nb__densities
{%- endmacro %}

{% macro starting_terms() -%}
{%- set p = sqlnb.smoothed('n', 'trials', 'alpha') -%}
select segment, feature, 'present', '', position, '', sum(tokens * {{ sqlnb.ln_absent(p) }}), count(case when {{ sqlnb.is_certain(p) }} then 1 end), null, null
from (
    {#- Every token as if unseen, and then each count in place of one of those. #}
    select segment, feature, position, {{ sqlnb.real(0) }} as n, value_count as tokens from nb__totals where rule = 'bernoulli'
    union all
    select segment, feature, position, n * is_seen, 2 * is_seen - 1
    from {{ sqlnb.joined_in_bulk("(select * from nb__outcomes where rule = 'bernoulli') as nb__seen", "(select * from nb__values where rule = 'bernoulli') as nb__kept", 'segment, feature, rule, slot, value') }}
    cross join (values (0), (1)) as nb__sides (is_seen)
) as nb__absences
join nb__totals using (segment, feature, position)
where rule = 'bernoulli' and has_estimate
group by segment, feature, position
{%- endmacro %}

{#- Sums of row weights are rounded, so certainty may fall just short of 1. -#}
{% macro is_certain(p) -%}
    ({{ p }} > 1 - 1e-12 and alpha < 1e-12)
{%- endmacro %}

{% macro ln_absent(p) -%}
    case when {{ p }} = 1 or {{ sqlnb.is_certain(p) }} then 0 else ln(1 - {{ p }}) end
{%- endmacro %}
