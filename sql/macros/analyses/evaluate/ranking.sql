{#- How well the probabilities rank rows: each class against the rest. -#}

{#- A point for each class and distinct probability, from the highest down, so ties move together.
    `tp` and `fp` weigh the rows at or above it that are and are not of the class.

    Among many classes nearly every point is a miss. The misses in a narrow range without a hit
    are then one point, which changes no metric and spares most of the sort. -#}
{% macro curve(chances) -%}
{%- set so_far = 'over (partition by slice, position order by p desc rows unbounded preceding)' -%}
{%- set with_hits -%}
    select distinct slice, truth as position, {{ sqlnb.narrow_range('p_truth') }} as nb__range, true as has_hit
    from {{ sqlnb.counted_verdicts('nb__verdicts') }} cross join nb__positive
    where classes > 10
{%- endset -%}
select slice, position, p, hits, misses, sum(hits) {{ so_far }} as tp, sum(misses) {{ so_far }} as fp
from (
    select slice, position, min(p) as p,
        sum(case when is_hit then w else 0 end) as hits,
        sum(case when is_hit then 0 else w end) as misses
    from (
        select slice, position, p, is_hit, w, case when classes > 10 then {{ sqlnb.narrow_range('p') }} end as nb__range
        from {{ chances }} cross join nb__positive
        where classes > 2 or position = positive
    ) as nb__ranged
    left join ({{ sqlnb.looked_up(with_hits) }}) as nb__with_hits using (slice, position, nb__range)
    group by slice, position, case when has_hit or nb__range is null then p else nb__range end
) as nb__levels
{%- endmacro %}

{#- Below 0, and so never a probability. -#}
{% macro narrow_range(p) -%}
    {{ sqlnb.floored('case when ' ~ p ~ ' > 0 then 512 * ln(' ~ p ~ ') - 1 else -1e6 end') }}
{%- endmacro %}

{% macro curve_with_totals() -%}
nb__curve join (
    select position, max(tp) as positives, max(fp) as negatives, max(tp + fp) as total
    from nb__curve
    group by position
    having max(tp) > 0
) as nb__ends using (position)
{%- endmacro %}

{#- A tie counts half towards the area. -#}
{% macro ranking() -%}
select
    slice, position,
    sum(misses * (tp - hits / 2)) / nullif(max(tp) * max(fp), 0) as auc,
    sum(hits * tp / (tp + fp)) / nullif(max(tp), 0) as average_precision
from nb__curve
group by slice, position
{%- endmacro %}

{#- The first point in each 200th of the curve's length, and both ends. -#}
{% macro roc_table() -%}
select class, threshold, false_positive_rate, true_positive_rate
from (
    select position, p as threshold, fp / negatives as false_positive_rate, tp / positives as true_positive_rate
    from {{ sqlnb.curve_with_totals() }}
    where negatives > 0 and (
        (tp = positives and fp = negatives)
        or floor(100 * (tp / positives + fp / negatives)) > floor(100 * ((tp - hits) / positives + (fp - misses) / negatives))
    )
    union all
    select position, {{ sqlnb.real('inf') }}, 0, 0 from nb__class_metrics where auc is not null
) as nb__points
join nb__answerable using (position)
order by position, threshold desc
{%- endmacro %}

{#- Tenths of the rows, likeliest first. Rows that tie across a boundary are shared in proportion. -#}
{% macro lift_table() -%}
select
    class,
    decile,
    total / 10 as n,
    (found - earlier) / (total / 10) as rate,
    (found - earlier) / positives * 10 as lift,
    found / positives as captured,
    found / positives * 10 / decile as cumulative_lift
from (
    select *, coalesce(lag(found) over (partition by position order by decile), 0) as earlier
    from (
        select position, decile, total, positives,
            max(tp - hits * (tp + fp - total * decile / 10) / (hits + misses)) as found
        from (
            select *, 10 * (tp + fp - hits - misses) / total - 1e-9 as start, 10 * (tp + fp) / total + 1e-9 as finish
            from {{ sqlnb.curve_with_totals() }}
        ) as nb__spans
        join (values ({{ range(1, 11) | join('), (') }})) as nb__deciles (decile) on decile between start and finish
        where floor(finish) >= start
        group by position, decile, total, positives
    ) as nb__gains
) as nb__steps
join nb__answerable using (position)
order by position, decile
{%- endmacro %}
