{#- A row for each feature of each segment that both have: how the rows counted in `counts` differ from the model's.
    Columns that end in _then are about training, and those in _now about the new rows.
    `earlier` has any steps that must come first. -#}
{% macro drift_comparison(model, counts, plan, earlier=[]) -%}
{%- set segments = sqlnb.shown_segments(model, plan.by) -%}
{%- set mass = 'n' if plan.weight else sqlnb.as_real('row_count') -%}
{%- set sides = {'then': model, 'now': counts} -%}
{%- set steps = earlier | list -%}
{% call sqlnb.query(steps, is_long=true) %}
{% call sqlnb.step(steps, 'nb__features') %}
    select segment, feature, position, kind, family, segment_bits as grid_bits
    from (select segment from {{ sqlnb.rows_of(model, 'class') }} intersect select segment from {{ sqlnb.rows_of(counts, 'class') }}) as nb__shared
    cross join ({{ sqlnb.feature_settings(model) }}) as nb__all
    left join {{ sqlnb.segment_grids(model) }} using (segment, feature)
    where kind <> 'ignored'
{% endcall %}

{% call sqlnb.step(steps, 'nb__both', materialized=false) %}
    {%- for side, table in sides.items() %}
    select '{{ side }}' as side, {{ sqlnb.stored_segment() }} as segment, part, feature, value, upper, row_count, {{ mass }} as mass, mean, m2 / n * {{ mass }} as m2, number
    from {{ table }}
    where part in ('class', 'present', 'count', 'grid', 'worth')
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{% endcall %}

{#- Numbers are compared on the grid, which is finer than the bins. Where one side is all 4-byte
    floats, the other's doubles are rounded to those. #}
{% call sqlnb.step(steps, 'nb__value_counts', materialized=true) %}
    select segment, feature, value, upper, {{ sqlnb.by_side('mass', 'mass') }}, {{ sqlnb.by_side('row_count', 'count') }}, sum(row_count) as count_both
    from (
        select side, segment, feature, value, mass, row_count,
            case
                when grid_bits is null then upper
                when grid_bits = 53 and are_single and family = 'number' then {{ sqlnb.near_edge('upper', sqlnb.stretch(24)) }}
                else {{ sqlnb.rounded_up('upper', 'grid_bits') }}
            end as upper
        from nb__both
        join nb__features using (segment, feature)
        left join (
            select distinct segment, feature, true as are_single
            from nb__both
            where part = 'grid'
            group by segment, feature, side
            having bool_and({{ sqlnb.has_bits('upper', 24) }})
        ) as nb__single using (segment, feature)
        where part = case kind when 'binned' then 'grid' else 'count' end
    ) as nb__cells
    group by segment, feature, value, upper
{% endcall %}

{#- Values seen just once tell how often the next is new (Good and Turing). A grid has no gaps,
    so a number is new only beyond the ends of the training range. #}
{% call sqlnb.step(steps, 'nb__totals') %}
    select segment, feature,
        sum(mass_then) as total_then, sum(mass_now) as total_now, sum(count_then) as count_then, sum(count_now) as count_now,
        sum(case when count_then = 1 and (grid_bits is null or upper in (lowest, highest)) then mass_then else 0 end) as lone,
        sum(case when count_then = 0 and (grid_bits is null or upper not between lowest and highest) then mass_now else 0 end) as unseen
    from nb__value_counts
    join nb__features using (segment, feature)
    left join (
        select segment, feature, min(upper) as lowest, max(upper) as highest from nb__value_counts where count_then > 0 group by segment, feature
    ) as nb__ranges using (segment, feature)
    group by segment, feature
{% endcall %}

{% call sqlnb.step(steps, 'nb__moments') %}
    select segment, feature,
        {{ sqlnb.by_side('mass', 'present') }}, {{ sqlnb.by_side('row_count', 'filled') }},
        {{ sqlnb.by_side('mean', 'mean') }}, {{ sqlnb.by_side('m2 / mass', 'variance') }}
    from (
        select segment, feature, class as side, row_count, n as mass, mean, m2
        from ({{ sqlnb.pooled("(select segment, feature, side as class, row_count, mass as n, mean, m2, number from nb__both where part = 'present') as nb__parts") }}) as nb__pooled
    ) as nb__sides
    group by segment, feature
{% endcall %}

{% call sqlnb.step(steps, 'nb__rows') %}
    select segment, {{ sqlnb.by_side('mass', 'all') }}, {{ sqlnb.by_side('row_count', 'rows') }},
        coalesce(max(case when part = 'worth' then number end), 1) as worth
    from nb__both
    where part in ('class', 'worth')
    group by segment
{% endcall %}

{#- A size is the number of independent draws. Tokens of one row go together, so L of them count
    as L^0.75: counting all flags long documents by chance, and the root misses real changes. #}
{% call sqlnb.step(steps, 'nb__sizes') %}
    select *
        {%- for side in sides %},
        worth * case kind when 'gaussian' then filled_{{ side }} else count_{{ side }} / power(greatest(count_{{ side }} / greatest(filled_{{ side }}, 1), 1), 0.25) end as size_{{ side }},
        case when filled_{{ side }} = rows_{{ side }} then 0 else greatest(1 - present_{{ side }} / all_{{ side }}, 0) end as null_{{ side }}
        {%- endfor %},
        case when kind = 'gaussian' and filled_then > 0 then 0 else lone / nullif(total_then, 0) end as unseen_then,
        case when kind = 'gaussian' and filled_now > 0 then 0 else unseen / nullif(total_now, 0) end as unseen_now
    from (
        select segment, feature, kind, position, total_then, total_now, lone, unseen
            {%- for side in sides %},
            {{ sqlnb.as_real('coalesce(count_' ~ side ~ ', 0)') }} as count_{{ side }},
            coalesce(case when {{ sqlnb.holds('value') }} then count_{{ side }} else filled_{{ side }} end, 0) as filled_{{ side }},
            coalesce(case when {{ sqlnb.holds('value') }} then total_{{ side }} else present_{{ side }} end, 0) as present_{{ side }}
            {%- endfor %}
        from nb__features
        left join nb__totals using (segment, feature)
        left join nb__moments using (segment, feature)
    ) as nb__filled
    join nb__rows using (segment)
{% endcall %}

{% do sqlnb.step(steps, 'nb__groups', sqlnb.drift_groups()) %}

{% call sqlnb.step(steps, 'nb__stability') %}
    {{ sqlnb.counted_stability() }}
    union all
    {{ sqlnb.gaussian_stability() }}
{% endcall %}

{#- A change must be both large and beyond chance. The bar rises with the number of features,
    so that a wide table raises no more false alarms than a narrow one. #}
{% call sqlnb.step(steps, 'nb__reasons') %}
    select *, nullif(concat_ws('; ',
        case
            when filled_now = 0 and filled_then > 0 then 'NULL in every row'
            when abs(null_now - null_then) >= 0.05 and null_z > bar
                then 'NULL rate went from ' || {{ sqlnb.as_percentage('null_then') }} || ' to ' || {{ sqlnb.as_percentage('null_now') }}
        end,
        case
            when count_now = 0 and filled_now * count_then / nullif(filled_then, 0) >= 20 then 'no row has a token'
            when unseen_now - unseen_then >= 0.05 and {{ sqlnb.rate_change_as_z('unseen_then', 'unseen_now') }} > bar
                then {{ sqlnb.as_percentage('unseen_now') }} || ' of values are unseen'
        end,
        case when psi >= 0.1 and z > bar then case when psi >= 0.25 then 'large' else 'moderate' end || ' shift in values' end
    ), '') as reason
    from (select *, sqrt(2 * ln({{ sqlnb.real(200) }} * count(*) over (partition by segment))) as bar from nb__sizes) as nb__barred
    join (
        select segment, feature, {{ sqlnb.rate_change_as_z('null_then', 'null_now') }} as null_z
        from (select segment, feature, null_then, null_now, worth * rows_then as size_then, worth * rows_now as size_now from nb__sizes) as nb__all_rows
    ) as nb__gaps using (segment, feature)
    left join nb__stability using (segment, feature)
{% endcall %}

{% call sqlnb.step(steps, 'nb__lines') %}
    select segment, feature, position, kind, reason, psi, null_then, null_now, unseen_then, unseen_now from nb__reasons
    {%- if plan.by %}
    union all
    {{ sqlnb.unknown_segments_line(model, counts, plan.by) }}
    {%- endif %}
{% endcall %}

select
    {{ segments.columns }}feature, kind, reason is not null as drifted, reason, psi,
    null_then as training_null_rate, null_now as null_rate,
    unseen_then as expected_unseen_rate, unseen_now as unseen_rate
from nb__lines{{ segments.join }}
order by drifted desc, round(psi * 1e9) desc nulls first, {{ segments.order }}nb__lines.position
{% endcall %}
{%- endmacro %}

{#- Rows of unknown segments have nothing to be compared with, and may be a broken feed. -#}
{% macro unknown_segments_line(model, counts, by) -%}
    select null, {{ sqlnb.by_setting(by) }}, 0, 'segment',
        case when share >= 0.05 then {{ sqlnb.as_percentage('share') }} || ' of rows are of unknown segments' end,
        null, null, null, 0, share
    from (
        select sum(case when segment in ({{ sqlnb.stored_segments(model, []) }}) then 0 else n end) / sum(n) as share
        from {{ sqlnb.rows_of(counts, 'class') }}
    ) as nb__unknown
    where share > 0
{%- endmacro %}

{% macro by_side(x, name) -%}
    {%- for side in ('then', 'now') -%}
        sum(case when side = '{{ side }}' then {{ x }} else 0 end) as {{ name }}_{{ side }}{{ ', ' if loop.first }}
    {%- endfor -%}
{%- endmacro %}

{% macro as_percentage(rate) -%}
    {{ sqlnb.as_text('cast(round(100 * ' ~ rate ~ ') as integer)') }} || '%'
{%- endmacro %}
