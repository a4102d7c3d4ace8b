{#- From counts on a grid to bins and their counts.

    Reads nb__statistics, nb__features and nb__classes. A feature with grid_bits gets the finest grid that
    its cells allow and, if `learn`, fresh cuts. Any other keeps its edges, which serve as its grid. -#}
{% macro binned(steps, learn) %}
{% call sqlnb.step(steps, 'nb__histograms') %}
    -- A histogram is one feature's counts in one segment. Each has its own grid and bins.
    select row_number() over (order by segment, feature) as histogram, segment, feature, family,
        case when grid_bits is not null then coalesce(segment_bits, 53) end as grid_bits
    from (select distinct segment from nb__statistics where part = 'class') as nb__segments
    cross join nb__features
    left join {{ sqlnb.segment_grids('nb__statistics') }} using (segment, feature)
    where kind = 'binned'
{% endcall %}

{% call sqlnb.step(steps, 'nb__kept_histograms') %}
    select histogram, segment, feature from nb__histograms where segment in (select segment from nb__classes)
{% endcall %}

{% call sqlnb.step(steps, 'nb__numbers') %}
    select histogram, grid_bits, upper, class, row_count, n from nb__statistics join nb__histograms using (segment, feature) where part = 'grid'
{% endcall %}

{% call sqlnb.step(steps, 'nb__bits') %}
    -- Numbers are counted on a fine grid. This is how many binary digits each grid keeps.
    select histogram, least(grid_bits, coalesce(bits, grid_bits)) as bits
    from nb__histograms
    left join (
        {{ sqlnb.grid_bits('(select distinct histogram as feature, upper as x from nb__numbers where grid_bits is not null) as nb__points') }}
    ) as nb__crowded on nb__crowded.feature = histogram
    where grid_bits is not null
{% endcall %}

{% call sqlnb.step(steps, 'nb__fixed_edges') %}
    select histogram, upper, value
    from (select distinct feature, upper, value from nb__statistics join nb__features using (feature) where part = 'bin' and grid_bits is null) as nb__given
    join nb__histograms using (feature)
{% endcall %}

{% call sqlnb.step(steps, 'nb__gridded') %}
    select histogram, case when bits = 53 then upper + {{ sqlnb.real(0) }} else {{ sqlnb.rounded_up('upper', 'bits') }} end as cell, class, row_count, n
    from nb__numbers join nb__bits using (histogram)
    union all
    select histogram, cell, class, row_count, n
    from nb__numbers
    join (
        select histogram, x as upper, min(upper) as cell
        from (select distinct histogram, upper as x from nb__numbers where grid_bits is null) as nb__points
        join nb__fixed_edges using (histogram)
        where x <= upper
        group by histogram, x
    ) as nb__cells using (histogram, upper)
{% endcall %}

{% call sqlnb.step(steps, 'nb__grid') %}
    -- The count of each grid cell in each class.
    select histogram, cell as upper, class, sum(row_count) as row_count, sum(n) as n
    from nb__gridded
    group by histogram, cell, class
    having sum(row_count) <> 0
{% endcall %}

{% if learn %}
{% call sqlnb.step(steps, 'nb__learned_grid') %}
    -- Small weights stand for repeated rows. Others, such as a survey's, say nothing of how much evidence
    -- there is, and taken as rows they would make noise look worth cutting.
    select histogram, upper, class, n / unit as n
    from nb__grid
    join (
        select histogram, case when sum(n) / sum(row_count) between 1 - 1e-9 and 4 + 1e-9 then 1 else sum(n) / sum(row_count) end as unit
        from nb__classes join nb__histograms using (segment)
        where grid_bits is not null
        group by histogram
    ) as nb__units using (histogram)
    where n > 0
{% endcall %}

{% do sqlnb.learned_cuts(steps, 'nb__learned_grid') %}
{% endif %}

{% call sqlnb.step(steps, 'nb__edges') %}
    -- The upper edge of each bin, given or learned, and any label that does not follow from the edges.
    select histogram, upper, value from nb__fixed_edges
    {%- if learn %}
    union all
    {{ sqlnb.learned_edges() }}
    {%- endif %}
{% endcall %}

{% do sqlnb.step(steps, 'nb__bins', sqlnb.labelled_bins('nb__edges join nb__histograms using (histogram)')) %}

{% call sqlnb.step(steps, 'nb__bin_counts') %}
    -- A bin's count is that of the grid cells in it.
    select segment, feature, value, class, sum(row_count) as row_count, sum(n) as n
    from nb__grid
    join (
        select histogram, cell as upper, value
        from (select distinct histogram, upper as cell from nb__grid) as nb__cells
        join nb__bins using (histogram)
        where lower < cell and cell <= upper
    ) as nb__homes using (histogram, upper)
    join nb__histograms using (histogram)
    group by segment, feature, value, class
{% endcall %}
{% endmacro %}

{#- The cuts as edges, and the last cell as infinity. A flag of 0 and 1 has a bin for each, named so.

    On an exact grid a cut sits on a value, which another width of float spells a hair higher. So it
    moves up that far, unless the next value is near or every width holds it exactly. -#}
{% macro learned_edges() -%}
{%- set raised = sqlnb.rounding_limit('upper', direction=1) -%}
select
    histogram,
    case
        when next_cell is null then {{ sqlnb.real('inf') }}
        when bits = 53 and family = 'number' and (next_cell - upper) * {{ 2 ** 22 }} > abs(upper) and not {{ sqlnb.has_bits('upper', 16) }}
            and (upper <> {{ sqlnb.floored('upper') }} or (are_single and abs(upper) > {{ 2 ** 24 }})) then {{ raised }}
        else upper
    end,
    case when is_flag and family = 'number' then case when next_cell is null then '1' else '0' end end
from (select histogram, bits, family from nb__bits join nb__histograms using (histogram)) as nb__learned
left join (
    select
        histogram, upper, lead(upper) over (partition by histogram order by upper) as next_cell,
        bool_and({{ sqlnb.has_bits('upper', 24) }}) over (partition by histogram) as are_single,
        bool_and(upper in (0, 1)) over (partition by histogram) and count(*) over (partition by histogram) = 2 as is_flag
    from nb__steps
) as nb__neighbours using (histogram)
left join (select histogram, upper, true as is_cut from nb__cuts) as nb__chosen using (histogram, upper)
where is_cut or next_cell is null or (is_flag and family = 'number')
{%- endmacro %}

{% macro has_bits(x, bits) %}({{ x }} = {{ sqlnb.near_edge(x, sqlnb.stretch(bits)) }}){% endmacro %}
