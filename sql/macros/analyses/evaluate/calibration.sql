{#- Whether the probabilities come true: the positive class's or, without one, the likeliest's. -#}

{#- Ten bands, lower < p <= upper, with the edges that scikit-learn computes. -#}
{% macro reliability(chances) -%}
{%- set edges = [] -%}
{%- for band in range(1, 10) %}{% do edges.append(band * 0.1) %}{% endfor -%}
select slice, {{ sqlnb.searched('p', edges, range(1, 11) | list) }} as band,
    sum(w) as n,
    sum(w * {{ sqlnb.flushed('p') }}) / sum(w) as predicted,
    sum(case when is_hit then w else 0 end) / sum(w) as observed,
    sum(w * w * {{ sqlnb.flushed('p') }} * (1 - p)) as variance
from (
    select slice, p, is_hit, w from {{ chances }} join nb__positive on position = positive
    union all
    select slice, p_best, is_likeliest, w from {{ sqlnb.counted_verdicts('nb__verdicts') }} cross join (select 1 as nb__one from nb__positive where positive is null) as nb__none
) as nb__claims
group by 1, 2
{%- endmacro %}

{% macro calibration_table() -%}
select (band - 1) / {{ sqlnb.real(10) }} as lower, band / {{ sqlnb.real(10) }} as upper, n, predicted, observed
from nb__reliability
order by band
{%- endmacro %}

{#- The mean gap is bad when it is over five points, and twice what chance alone would leave. -#}
{% macro calibration_error() -%}
select slice, gap as calibration_error, gap > greatest(0.05, 2 * by_chance) as is_miscalibrated
from (
    select slice, sum(n * abs(predicted - observed)) / sum(n) as gap, sum(sqrt(2 / pi() * greatest(variance, 0))) / sum(n) as by_chance
    from nb__reliability
    group by slice
) as nb__gaps
{%- endmacro %}
