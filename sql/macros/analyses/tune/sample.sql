{#- The rows that tuning learns from: all of them or, past `size`, a sample that holds every class.

    Rows are drawn by a hash of what they hold, so their order cannot matter. Equal rows are drawn
    together, with a chance that grows with their weight, and come back as one. nb__own is what one
    observation among them added to the model's counts. nb__weight is how
    much they count for in the sample, and nb__unit how much one draw of them does. -#}
{% macro tuning_sample(plan, model, size) -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
{%- set columns = plan.features | map(attribute='sql') | list -%}
{#- On Spark a digest of several columns also depends on their names. -#}
{%- set digest = sqlnb.digest('nb__pattern, nb__class') -%}
with nb__equal as ({{ sqlnb.equal_rows(plan) }}),

{#- Whole weights on few-valued rows that never repeat may be counts from a GROUP BY. #}
nb__variety as (
    select ln(count(*)) as ln_seen, max(row_count) = 1 and max(n - {{ sqlnb.floored('n') }}) = 0
        and {{ 'true' if sqlnb.features_holding(plan.features, 'value') | length == plan.features | length else 'false' }}
        and not exists (select 1 from {{ model }} where part = 'grid' group by feature having count(distinct upper) > 64) as could_be_tally
    from nb__equal
),

{#- Observations are held out one at a time. A tally fills a twentieth or more of the possible rows. #}
nb__distinct as (
    select {{ digest }} as nb__digest, class, n,
        case when are_copies then 1 when could_be_tally and -ln_chance <= ln_seen + ln(20) then n else row_count end as observations
    from (select *, class as nb__class from ({{ sqlnb.with_copies('nb__equal', model) }}) as nb__judged) as nb__named cross join nb__variety
),

nb__rates as (
    select class, cast(number as integer) as nb__truth, n / sum(n) {{ sqlnb.over_all() }} as share,
        {#- Half the sample is shared evenly, so that a rare class is seen. #}
        {{ sqlnb.real(size) }} / 2 * (1 / sum(n) {{ sqlnb.over_all() }} + 1 / n / count(*) {{ sqlnb.over_all() }}) as rate
    from {{ model }}
    where part = 'class'
),

nb__chances as {{ sqlnb.materialized(false) }} (
    select *, case when (select count(*) from nb__distinct) <= {{ size }} then observations else least(n * rate, observations) end as expected
    from nb__distinct join nb__rates using (class)
),

nb__drawn as (
    {#- Each class keeps its true share, however many of its rows were drawn. #}
    select *, share * represents / sum(represents) over (partition by nb__truth) * least(sum(draws) {{ sqlnb.over_all() }}, 1e5) as weight
    from (
        select nb__digest, nb__truth, n, observations, share, n / least(expected, 1) as represents, greatest(expected, 1) as draws
        from nb__chances
        where {{ sqlnb.uniform('nb__digest') }} < expected
    ) as nb__lucky
)

select nb__row, nb__truth, nb__own, nb__weight, nb__unit, {{ columns | join(', ') }}
from (
    select
        nb__digest,
        row_number() over (order by nb__digest, nb__truth) as nb__row,
        nb__truth,
        n / observations as nb__own,
        {{ sqlnb.on_lattice('weight', 20) }} as nb__weight,
        weight / draws as nb__unit
    from nb__drawn
) as nb__numbered
{%- set named = '(select *, ' ~ sqlnb.pattern(plan) ~ ' as nb__pattern, ' ~ rows.class ~ ' as nb__class from ' ~ rows.from ~ ') as nb__named' %}
{%- set drawn = '(select *, ' ~ digest ~ ' as nb__digest from ' ~ named ~ ') as nb__hashed where nb__digest in (select nb__digest from nb__drawn)' %}
join ({{ sqlnb.one_for_each('nb__digest', columns, drawn) }}) as nb__rows using (nb__digest)
{%- endmacro %}

{#- How many cells a training row has, on average. -#}
{% macro cells_a_row(model) -%}
select sum(case when part = 'count' or mean is not null then row_count else 0 end) / {{ sqlnb.as_real("sum(case when part = 'class' then row_count end)") }}
from {{ model }}
{%- endmacro %}

{#- The sample's cells, before any pairs. -#}
{% macro sample_cells(plan, model, sample) -%}
with nb__input as (select *, {{ sqlnb.segment_key([]) }} as nb__segment from {{ sample }}),

{{ sqlnb.ctes(sqlnb.estimates, model) }},

{{ sqlnb.ctes(sqlnb.long_cells, sqlnb.raw_cells(plan.features), plan.features | map(attribute='kind') | unique | list) }}

select * from nb__cells order by nb__row
{%- endmacro %}
