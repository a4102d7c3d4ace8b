{#- The population stability index, less what chance alone would give. Each SELECT here has
    `segment`, `feature`, `psi`, and `z`: how far beyond chance the difference lies, in standard deviations. -#}

{#- Values in groups that expect about ten rows on the smaller side, and numbers in tenths at the
    finest. Groups follow the two sides' counts together, so they favour neither. -#}
{% macro drift_groups() -%}
select segment, feature, sum(mass_then / total_then) as share_then, sum(mass_now / total_now) as share_now
from (
    select segment, feature, mass_then, mass_now, total_then, total_now,
        floor((sum(count_both) over (
            partition by segment, feature order by upper, count_both desc, value rows unbounded preceding
        ) - count_both / {{ sqlnb.real(2) }}) / step + 1e-7) as place
    from (
        select segment, feature, total_then, total_now,
            (count_then + count_now) * least(greatest(10 / least(size_then, size_now), case kind when 'binned' then 0.1 else 0 end), 0.25) as step
        from nb__sizes
        where total_then > 0 and total_now > 0
    ) as nb__steps
    join nb__value_counts using (segment, feature)
) as nb__placed
group by segment, feature, place
{%- endmacro %}

{#- Half a row for each group, spread as both sides together are, keeps an empty group finite. -#}
{% macro counted_stability() -%}
select
    segment,
    feature,
    greatest(sum((p_now - p_then) * ln(p_now / p_then)) - (count(*) - 1) * max(1 / size_then + 1 / size_now), 0) as psi,
    {{ sqlnb.chi_square_as_z('sum(' ~ sqlnb.deviance('share_then', 'share_now') ~ ')', 'nullif(count(*) - 1, 0)') }} as z
from (
    select *
        {%- for side in ('then', 'now') %},
        (size_{{ side }} * share_{{ side }} + spare * {{ sqlnb.joint_share('share_then', 'share_now') }}) / (size_{{ side }} + spare) as p_{{ side }}
        {%- endfor %}
    from (select *, count(*) over (partition by segment, feature) / {{ sqlnb.real(2) }} as spare from nb__groups) as nb__spared
    join nb__sizes using (segment, feature)
) as nb__smoothed_groups
group by segment, feature
{%- endmacro %}

{#- A Gaussian keeps only a mean and a variance, so this is the index between two normal curves.
    Ten rows of the old variance steady the new one. Real columns have long tails, so the
    logarithm of a variance is allowed 15 times the noise that it has in normal data, and the
    index leaves out two standard errors of it. -#}
{% macro gaussian_stability() -%}
select
    segment,
    feature,
    stretch - 1 + stretch * greatest(gap / variance_then / exp(log_ratio / 2) - noise, 0) as psi,
    z
from (
    select *, (exp(log_ratio) + exp(-log_ratio)) / 2 as stretch
    from (
        select segment, feature, gap, noise, variance_then,
            sign(seen_ratio) * sqrt(greatest(seen_ratio * seen_ratio - 4 * 30 * noise, 0)) as log_ratio,
            sqrt(greatest(gap / greatest(variance_then, variance_now), seen_ratio * seen_ratio / 30) / noise) as z
        from (
            select segment, feature, gap, noise,
                greatest(variance_then, tiny) as variance_then, greatest(variance_now, tiny) as variance_now,
                ln(greatest(variance_now, tiny) / greatest(variance_then, tiny)) as seen_ratio
            from (
                select *, greatest(1e-6 * (variance_then + variance_now + gap), 1e-24 * mean_then * mean_then, 1e-200) as tiny
                from (
                    select segment, feature, mean_then, variance_then,
                        (variance_now * size_now + variance_then * 10) / (size_now + 9) as variance_now,
                        (mean_now - mean_then) * (mean_now - mean_then) as gap,
                        1 / size_then + 1 / size_now as noise
                    from nb__moments join nb__sizes using (segment, feature)
                    where kind = 'gaussian' and size_then > 0 and size_now > 0
                ) as nb__steadied
            ) as nb__floors
        ) as nb__ratios
    ) as nb__beyond_chance
) as nb__stretched
{%- endmacro %}

{#- The G-test of two samples, whose sizes are the columns size_then and size_now. -#}

{% macro joint_share(then, now) -%}
    ((size_then * {{ then }} + size_now * {{ now }}) / (size_then + size_now))
{%- endmacro %}

{% macro deviance(then, now) -%}
    2 * (size_then * {{ sqlnb.x_ln_x(then) }} + size_now * {{ sqlnb.x_ln_x(now) }}
        - (size_then + size_now) * {{ sqlnb.x_ln_x(sqlnb.joint_share(then, now)) }})
{%- endmacro %}

{% macro rate_change_as_z(then, now) -%}
    sqrt(greatest({{ sqlnb.deviance(then, now) }} + {{ sqlnb.deviance('(1 - ' ~ then ~ ')', '(1 - ' ~ now ~ ')') }}, 0))
{%- endmacro %}

{#- Wilson and Hilferty's cube root. -#}
{% macro chi_square_as_z(statistic, freedom) -%}
    {%- set spread = '(' ~ sqlnb.real(2 / 9) ~ ' / ' ~ freedom ~ ')' -%}
    (cbrt(greatest({{ statistic }}, 0) / {{ freedom }}) - 1 + {{ spread }}) / sqrt({{ spread }})
{%- endmacro %}
