{#- Gaussian features: each class keeps a count, a mean and a sum of squared deviations (m2). -#}

{% macro gaussians_of(features) %}{{ return(features | selectattr('kind', 'eq', 'gaussian') | list) }}{% endmacro %}

{#- Deviations are taken from the class's mean, since raw squares would lose the digits of large numbers. -#}
{% macro gaussian_counts(rows, feature) -%}
select {{ sqlnb.model_row('present', {
    'feature': sqlnb.literal(feature.name), 'class': 'class', 'row_count': 'count(*)', 'n': 'sum(w)',
    'mean': 'max(centre) + sum(w * (x - centre)) / sum(w)', 'm2': 'sum(w * (x - centre) * (x - centre))',
}) }}
from (
    select *, {{ sqlnb.weighted_mean('x', 'w', 'partition by class') }} as centre
    from (
        select {{ rows.class }} as class, {{ rows.weight or sqlnb.real(1) }} as w, {{ sqlnb.flushed(sqlnb.number(feature.sql, feature.form)) }} as x
        from {{ rows.from }}
    ) as nb__numbers
    where x is not null
) as nb__centred
group by class
{%- endmacro %}

{#- A class's share of the sum of squares about `overall_mean`. -#}
{% macro squares_overall(m2, n) %}{{ m2 }} + {{ n }} * (mean - overall_mean) * (mean - overall_mean){% endmacro %}

{#- A class's variance is never taken for less than this. -#}
{% macro variance_floor(overall_variance) %}1e-9 * {{ overall_variance }}{% endmacro %}

{#- A variance this small is only the rounding of a constant. -#}
{% macro rounding_variance(mean) %}1e-28 * {{ mean }} * {{ mean }}{% endmacro %}

{#- A feature that is constant, or that some class never had, has no estimate. `presence` has a row
    for every feature and class. -#}
{% macro gaussian_estimates(presence) -%}
select
    segment,
    feature,
    position,
    present as n,
    mean,
    case when fewest > 0 and overall_variance > {{ sqlnb.rounding_variance('overall_mean') }}
        then greatest(m2 / present, {{ sqlnb.variance_floor('overall_variance') }}, 1e-100)
    end as variance,
    overall_variance
from {{ presence }}
join (
    select segment, feature, min(present) as fewest, max(overall_mean) as overall_mean,
        sum({{ sqlnb.squares_overall('m2', 'present') }}) / nullif(sum(present), 0) as overall_variance
    from (
        select *, {{ sqlnb.weighted_mean('mean', 'present', 'partition by segment, feature') }} as overall_mean
        from {{ presence }}
        where kind = 'gaussian'
    ) as nb__centred
    group by segment, feature
) as nb__overall using (segment, feature)
{%- endmacro %}

{#- The log density is term + curve (x - mean)^2. -#}
{% macro gaussian_terms(estimates) -%}
select segment, feature, position, -ln(2 * pi() * variance) / 2 as term, 0 as veto, -1 / (2 * variance) as curve, mean
from {{ estimates }}
where variance is not null
{%- endmacro %}

{% macro curved(curve, mean, x) -%}
    {{ curve }} * ({{ sqlnb.flushed(x) }} - {{ mean }}) * ({{ x }} - {{ mean }})
{%- endmacro %}

{% macro gaussian_cells(known) -%}
{%- set x = 'case when ' ~ sqlnb.is_usable('x') ~ ' then x end' -%}
select {{ sqlnb.cell(sqlnb.slot_of(x, 'present'), x=x) }} from {{ known }}
{%- endmacro %}
