{#- The rows that tuning learns from: all of them or, past `size`, a sample that holds every class.

    Rows are drawn by a hash of what they hold, so their order cannot matter. Equal rows are drawn
    together, with a chance that grows with their weight, and come back as one. nb__all is what they
    added to the model's counts and nb__own what one observation among them did. nb__weight is how
    much they count for in the sample, and nb__unit how much one draw of them does. -#}
{% macro tuning_sample(plan, model, size) -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
{%- set columns = plan.features | map(attribute='sql') | list -%}
{%- set digest = sqlnb.digest((columns + [plan.label.sql]) | join(', ')) -%}
with nb__equal as (
    select {{ digest }} as nb__digest, {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n
    from {{ rows.from }}
    group by 1, 2
),

{#- How many different rows there are, and the logarithm of how many there could be. #}
nb__variety as (
    select ln(count(*)) as ln_seen, max(row_count) = 1 and max(n - {{ sqlnb.floored('n') }}) = 0 as could_be_tally, (
        select coalesce(sum(ln(values_seen)), 0)
        from (
            select case when count(mean) > 0 then sum(case when mean is not null then row_count end)
                else greatest(count(distinct value), count(distinct upper), 1) end as values_seen
            from {{ model }}
            where part in ('count', 'grid', 'present')
            group by feature
        ) as nb__by_feature
    ) as ln_possible
    from nb__equal
),

{#- Observations are held out one at a time, so a copy that is taken for another would leak its label. #}
nb__distinct as (
    select nb__digest, class, n, case
        {#- Too many rows are possible for two to be equal by chance: these are copies of one. #}
        when ln_possible > 2 * ln_seen + ln(1000) then 1
        {#- Whole weights on rows that fill their grid are counts from a GROUP BY. #}
        when could_be_tally and ln_possible <= ln_seen + ln(20)
            and {{ 'true' if sqlnb.features_holding(plan.features, 'value') | length == plan.features | length else 'false' }}
            and not exists (select 1 from {{ model }} where part = 'grid' group by feature having count(distinct upper) > 64)
            then n
        {#- Among many different rows some are alone, unless the whole class was repeated. #}
        when ln_seen > ln(100) then row_count / fewest
        else row_count
    end as copies
    from nb__equal
    join (select class, {{ sqlnb.as_real('min(row_count)') }} as fewest from nb__equal group by class) as nb__classes using (class)
    cross join nb__variety
),

nb__rates as (
    select class, cast(number as integer) as nb__truth, n / sum(n) {{ sqlnb.over_all() }} as share,
        {#- Half the sample is shared evenly, so that a rare class is seen. #}
        {{ sqlnb.real(size) }} / 2 * (1 / sum(n) {{ sqlnb.over_all() }} + 1 / n / count(*) {{ sqlnb.over_all() }}) as rate
    from {{ model }}
    where part = 'class'
),

nb__chances as {{ sqlnb.materialized(false) }} (
    select *, case when (select count(*) from nb__distinct) <= {{ size }} then copies else least(n * rate, copies) end as expected
    from nb__distinct join nb__rates using (class)
),

nb__drawn as (
    {#- Each class keeps its true share, however many of its rows were drawn. #}
    select *, share * represents / sum(represents) over (partition by nb__truth) * least(sum(draws) {{ sqlnb.over_all() }}, 1e5) as weight
    from (
        select nb__digest, nb__truth, n, copies, share, n / least(expected, 1) as represents, greatest(expected, 1) as draws
        from nb__chances
        where {{ sqlnb.uniform('nb__digest') }} < expected
    ) as nb__lucky
)

select nb__row, nb__truth, nb__all, nb__own, nb__weight, nb__unit, {{ columns | join(', ') }}
from (
    select
        nb__digest,
        row_number() over (order by nb__digest, nb__truth) as nb__row,
        nb__truth,
        n as nb__all,
        n / copies as nb__own,
        {{ sqlnb.on_lattice('weight', 20) }} as nb__weight,
        weight / draws as nb__unit
    from nb__drawn
) as nb__numbered
{%- set drawn = '(select *, ' ~ digest ~ ' as nb__digest from ' ~ rows.from ~ ') as nb__hashed where nb__digest in (select nb__digest from nb__drawn)' %}
join ({{ sqlnb.one_for_each('nb__digest', columns, drawn) }}) as nb__rows using (nb__digest)
{%- endmacro %}

{#- How many cells a training row has, on average. -#}
{% macro cells_a_row(model) -%}
select sum(case when part = 'count' or mean is not null then row_count else 0 end) / {{ sqlnb.as_real("sum(case when part = 'class' then row_count end)") }}
from {{ model }}
{%- endmacro %}

{#- The sample's bookkeeping, with copies held out together. Equal rows may be coincidences, which
    new rows will repeat. But a few that have several cells, and share a value that no other row
    has, are one row copied, as by oversampling or a join. -#}
{% macro with_copies_held_out(model, sample, cells) -%}
with nb__copied as (
    select nb__row, true as is_copied
    from {{ cells }}
    join (select nb__row, nb__own, nb__all from {{ sample }}) as nb__sample using (nb__row)
    join (select feature, value, sum(n) as n from {{ model }} where part = 'count' group by 1, 2) as nb__counts using (feature, value)
    where nb__own < nb__all and nb__all < (select sum(n) / 50 from {{ model }} where part = 'class')
    group by nb__row
    having count(*) >= 3 and min(n / nb__all) < 1 + 1e-9
)
select nb__row, nb__truth, nb__weight,
    case when is_copied then nb__all else nb__own end as nb__own,
    case when is_copied then nb__weight else nb__unit end as nb__unit
from {{ sample }} left join nb__copied using (nb__row)
{%- endmacro %}

{#- The sample's cells, before any pairs. -#}
{% macro sample_cells(plan, model, sample) -%}
with nb__input as (select * from {{ sample }}),

{{ sqlnb.terms(model) }},

{{ sqlnb.long_cells(sqlnb.raw_cells(plan.features), plan.features | map(attribute='kind') | unique | list) }}

select * from nb__cells order by nb__row
{%- endmacro %}
