{#- Where to cut each number column, from its counts on the grid alone.
    `grid` has histogram, upper, class and n. The last step, nb__cuts, has histogram and upper. -#}
{% macro learned_cuts(steps, grid) %}
{%- set most_bins = 32 -%}
{% call sqlnb.step(steps, 'nb__steps') %}
    -- Each histogram's grid cells in order, with running counts.
    select
        histogram,
        upper,
        row_number() over (partition by histogram order by upper) as step,
        count(*) over (partition by histogram) as last_step,
        sum(sum(n)) over (partition by histogram order by upper) - sum(n) as before,
        sum(sum(n)) over (partition by histogram order by upper) as through,
        sum(sum(n)) over (partition by histogram) as total
    from {{ grid }}
    group by histogram, upper
{% endcall %}

{% call sqlnb.step(steps, 'nb__tallies', materialized=true) %}
    select histogram, step, class, n, sum(n) over (partition by histogram, class order by step) as through
    from {{ grid }} join nb__steps using (histogram, upper)
{% endcall %}

{% set whole_range %}
        select histogram, step - 1 as low, last_step as high, 0 as depth, {{ sqlnb.as_real('null') }} as gain
        from nb__steps
        where step = 1
{% endset %}
{% call sqlnb.step(steps, 'nb__tree', first=whole_range) %}
        -- A range is the steps low < step <= high. Its best cut, if that tells enough of the class, makes two more.
        select
            histogram,
            case when side = 0 then low else step end,
            case when side = 0 then step else high end,
            depth + 1,
            case when side = 0 then gain end
        from ({{ sqlnb.accepted_cuts('(select * from nb__tree where depth < 12 and high - low > 1)') }}) as nb__accepted
        cross join (values (0), (1)) as nb__sides (side)
{% endcall %}

{% call sqlnb.step(steps, 'nb__best_cuts') %}
    select histogram, high as step, row_number() over (partition by histogram order by gain desc, high) as rank
    from nb__tree
    where gain is not null
{% endcall %}

{% call sqlnb.step(steps, 'nb__quantiles') %}
    -- The cube root of the rows, halved, is how many equal-frequency bins join those cuts.
    select
        histogram,
        least(
            greatest(floor(power(max(total), {{ sqlnb.real(1 / 3) }}) / 2 + 1e-9), 3),
            {{ most_bins }} - least(count(rank), {{ most_bins - 1 }})
        ) as bins
    from nb__steps left join nb__best_cuts using (histogram, step)
    group by histogram
{% endcall %}

{% call sqlnb.step(steps, 'nb__cuts') %}
    -- A step ends a bin if a cut was accepted there, or if it completes an equal share of the rows.
    select histogram, upper
    from nb__steps join nb__quantiles using (histogram) left join nb__best_cuts using (histogram, step)
    where step < last_step and (
        rank < {{ most_bins }}
        or floor(through / total * bins + 1e-9) > floor(before / total * bins + 1e-9)
    )
{% endcall %}
{% endmacro %}

{#- Each range's best cut, where it passes the MDL test of Fayyad and Irani (1993).

    Information is n ln n less the sum of that over classes. Moving a step across the cut changes
    only the classes in that step, so running sums of those changes give every cut's information
    without a row for each step and class. -#}
{% macro accepted_cuts(ranges) -%}
{%- set in_class = 'over (partition by histogram, low, class)' -%}
{%- set so_far = 'over (partition by histogram, low order by step)' -%}
{%- set in_all = 'over (partition by histogram, low)' -%}
with nb__inside as (
    select
        histogram, low, high, depth, step, n,
        through - min(through - n) {{ in_class }} as on_left,
        max(through) {{ in_class }} - through as on_right,
        case when step = min(step) {{ in_class }} then 1 else 0 end as class_starts,
        case when step = max(step) {{ in_class }} then 1 else 0 end as class_ends
    from {{ ranges }} as nb__open join nb__tallies using (histogram)
    where low < step and step <= high
),
nb__moves as (
    select
        histogram, low, high, depth, step,
        sum(n) as n,
        sum({{ sqlnb.x_ln_x('on_left') }} - {{ sqlnb.x_ln_x('on_left - n') }}) as joins_left,
        sum({{ sqlnb.x_ln_x('on_right + n') }} - {{ sqlnb.x_ln_x('on_right') }}) as leaves_right,
        sum(class_starts) as class_starts,
        sum(class_ends) as class_ends
    from nb__inside
    group by histogram, low, high, depth, step
),
nb__sums as (
    select
        histogram, low, high, depth, step,
        sum(n) {{ in_all }} as n,
        sum(n) {{ so_far }} as n_left,
        sum(joins_left) {{ in_all }} as purity,
        sum(joins_left) {{ so_far }} as purity_left,
        sum(leaves_right) {{ in_all }} - sum(leaves_right) {{ so_far }} as purity_right,
        {{ sqlnb.as_real('sum(class_starts) ' ~ in_all) }} as k,
        sum(class_starts) {{ so_far }} as k_left,
        sum(class_ends) {{ in_all }} - sum(class_ends) {{ so_far }} as k_right
    from nb__moves
),
nb__information as (
    select
        *,
        {{ sqlnb.x_ln_x('n') }} - purity as whole,
        {{ sqlnb.x_ln_x('n_left') }} - purity_left as on_left,
        {{ sqlnb.x_ln_x('n - n_left') }} - purity_right as on_right
    from nb__sums
    where step < high and n_left < n
),
-- Gains are rounded so that the order of a sum cannot choose between equal cuts.
nb__ranked as (
    select *, row_number() over (partition by histogram, low order by round((on_left + on_right) / n * 1e9), step) as rank
    from nb__information
)
select histogram, low, high, depth, step, round((whole - on_left - on_right) * 1e3) as gain
from nb__ranked
where rank = 1 and k > 1 and whole - on_left - on_right >
    {{ sqlnb.ln_or_zero('n - 1') }}
    {#- ln(3^k - 2), kept in logs because 3^k overflows. #}
    + k * ln({{ sqlnb.real(3) }}) + ln(1 - 2 * power({{ sqlnb.real(3) }}, -least(k, 100)))
    - (k * whole / n - k_left * on_left / n_left - k_right * on_right / (n - n_left))
{%- endmacro %}
