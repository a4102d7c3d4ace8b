{#- Which pairs of features explain what the weighted model still gets wrong. -#}

{#- Selects the `candidates` (positions of features) two by two, with the z of a score test of the
    pair's own held-out term, best first. One in `stride` rows is read. -#}
{% macro pair_tests(model, sample, cells, design, weights, biases, candidates, stride) -%}
{%- set of_pair = 'partition by one, other, position' -%}
{%- set of_cell = 'partition by one, other, first, second' -%}
with {{ sqlnb.fitted_design(design, weights, biases) }},

nb__residuals as (
    select nb__row, position, nb__weight as weight, 0 as is_right, p, 0 as own from nb__fitted
    union all
    select nb__row, nb__truth, nb__weight, 1, 1 / total, nb__unit
    from nb__rows join (select nb__row, nb__unit from {{ sample }}) as nb__sample using (nb__row)
),

{#- A sample is too thin for many bins against many, so neighbours are tested as one. #}
nb__ranges as (
    select feature, 'value' as slot, value, case when bins > 16 then floor((place - 1) * 8.0 / bins) else place end as nb__range
    from (
        select feature, value, row_number() over (partition by feature order by upper) as place, count(*) over (partition by feature) as bins
        from {{ model }} where part = 'bin'
    ) as nb__bins
),

nb__members as (
    select nb__row, cast(position as integer) as member,
        case when nb__range is null then {{ sqlnb.digest('slot, value') }} else {{ sqlnb.digest('nb__range') }} end as code
    from {{ cells }}
    left join nb__ranges using (feature, slot, value)
    join ({{ sqlnb.feature_settings(model) }}) as nb__features using (feature)
    cross join (select missing from ({{ sqlnb.settings(model) }}) as nb__all) as nb__settings
    where position in ({{ candidates | join(', ') }}) and nb__row % {{ stride }} = 0 and (slot = 'value' or missing = 'value')
),

nb__tables as (
    select
        a.member as one, b.member as other, a.code as first, b.code as second, position,
        sum(weight * is_right) as n,
        sum(weight * own) as own,
        sum(weight * is_right * (1 - p)) as missed,
        sum(weight * (1 - is_right) * p) as mistaken,
        sum(weight * p * (1 - p)) as spread
    from nb__members as a
    join nb__members as b on a.nb__row = b.nb__row and a.member < b.member
    join nb__residuals on nb__residuals.nb__row = a.nb__row
    group by 1, 2, 3, 4, 5
),

nb__pair_terms as (
    select *, ln({{ sqlnb.held_out_ratio('0') }}) as term, ln({{ sqlnb.held_out_ratio('coalesce(own / nullif(n, 0), 0)') }}) as held_out
    from (
        select *,
            sum(n) over ({{ of_pair }}, first) as n_first,
            sum(n) over ({{ of_pair }}, second) as n_second,
            sum(n) over ({{ of_pair }}) as n_class
        from nb__tables
    ) as nb__margins
)

{#- Rounded, so that the order of a sum cannot choose between equal pairs. #}
select one, other, round(sum(missed * held_out - mistaken * term) / sqrt(2 * sum(spread * centred * centred) + 1e-3) * 1e4) / 1e4 as z
from (
    select *, term - {{ sqlnb.weighted_mean('term', 'spread', of_cell) }} as centred
    from nb__pair_terms
) as nb__centred
group by one, other
order by z desc nulls last, one, other
{%- endmacro %}
