{#- From probabilities to the terms that scoring adds up.

    What a cell adds to each class's score is times * (term + curve (x - mean)^2). A class that some
    evidence rules out, which only alpha = 0 allows, gets a veto in place of an infinite logarithm. -#}
{% macro terms(model, class_count=none, lacks=[]) -%}
{%- set counted -%}
            select feature, slot, value, position, band, {{ sqlnb.counted_term('p', 'p') }} as term,
                case
                    {#- Unsmoothed, a token that only one class has rules out the others. #}
                    when rule = 'complement' then case when alpha = 0 and n = 0 and classes = 1 then 1 else 0 end
                    when p = 0 then 1
                    when rule = 'bernoulli' and {{ sqlnb.is_certain('p') }} then -1
                    else 0
                end as veto,
                {{ sqlnb.as_real('null') }} as curve, {{ sqlnb.as_real('null') }} as mean
            from nb__smoothed
            where p is not null
{%- endset -%}
{%- set selects = {
    'counts': counted,
    'gaussians': sqlnb.density_terms(),
    'bernoulli': sqlnb.starting_terms(),
    'pairs': "select feature, 'value', value, position, '', ln(ratio), 0, null, null from nb__pair_estimates",
} -%}
{%- for lack in lacks %}{% do selects.pop(lack, none) %}{% endfor -%}
{{ sqlnb.estimates(model, class_count, lacks) }},

-- What each value adds to each class's score: a weighted logarithm, or a veto where p is 0.
nb__terms as {{ sqlnb.materialized(false) }} (
    select feature, slot, value, position, weight * term as term, case when weight > 0 then veto else 0 end as veto,
        weight * curve as curve, mean
    from (
        select feature, slot, value, position, term, veto, curve, mean, {{ 1 if 'weights' in lacks else 'coalesce(weight, 1)' }} as weight
        from (
            {{ sqlnb.unioned(selects.values() | list) }}
        ) as nb__unweighted
        {%- if 'weights' not in lacks %}
        left join nb__weights using (feature, band)
        {%- endif %}
    ) as nb__weighted
)
{%- endmacro %}

{#- Bernoulli starts a document with every token absent, so a token's term also undoes its share. -#}
{% macro counted_term(p, p_in_model) -%}
    case rule
        when 'bernoulli' then {{ sqlnb.ln_or_zero(p) }} - {{ sqlnb.ln_absent(p_in_model) }}
        when 'complement' then -{{ sqlnb.ln_or_zero(p) }}
        else {{ sqlnb.ln_or_zero(p) }}
    end
{%- endmacro %}

{#- What a cell says by having any value: a Gaussian's density, and Bernoulli's starting point. -#}
{% macro density_terms() -%}
select feature, 'present' as slot, '' as value, position, '' as band, term, veto, curve, mean
from ({{ sqlnb.gaussian_terms('nb__gaussians') }}) as nb__densities
{%- endmacro %}

{% macro starting_terms() -%}
select feature, 'present', '', position, '', sum({{ sqlnb.ln_absent('p') }}), count(case when {{ sqlnb.is_certain('p') }} then 1 end), null, null
from nb__smoothed
where rule = 'bernoulli' and p is not null
group by feature, position
{%- endmacro %}

{#- Sums of row weights are rounded, so certainty may fall just short of 1. -#}
{% macro is_certain(p) -%}
    ({{ p }} > 1 - 1e-12 and alpha < 1e-12)
{%- endmacro %}

{% macro ln_absent(p) -%}
    case when {{ p }} = 1 or {{ sqlnb.is_certain(p) }} then 0 else ln(1 - {{ p }}) end
{%- endmacro %}
