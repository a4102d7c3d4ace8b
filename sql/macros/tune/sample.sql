{#- The rows that tuning learns from: all of them or, past `size`, a sample that holds every class.

    Rows are drawn by a hash of what they hold, so their order cannot matter. Equal rows are drawn
    together, with a chance that grows with their number, and come back as one. nb__own is what
    one such row added to the model's counts, nb__weight how much they count for in the sample,
    and nb__unit how much one draw of them does. -#}
{% macro tuning_sample(plan, model, size) -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
{%- set columns = plan.features | map(attribute='sql') | list -%}
{%- set digest = sqlnb.digest((columns + [plan.label.sql, rows.weight or 1]) | join(', ')) -%}
with nb__rates as (
    select class, cast(number as integer) as nb__truth,
        {#- Half the sample is shared evenly, so that a rare class is seen. #}
        case when sum(row_count) over () <= {{ size }} then 1
            else {{ sqlnb.real(size) }} / 2 * ({{ sqlnb.real(1) }} / sum(row_count) over () + {{ sqlnb.real(1) }} / count(*) over () / row_count)
        end as rate,
        least(sum(row_count) over (), {{ size }}) as total
    from {{ model }}
    where part = 'class'
),

nb__drawn as (
    select nb__digest, nb__truth, n / copies as nb__own, n / least(copies * rate, 1) as represents, total,
        case when rate >= 1 then copies else greatest(copies * rate, 1) end as draws
    from (
        select {{ digest }} as nb__digest, {{ rows.class }} as class, count(*) as copies, {{ rows.n }} as n
        from {{ rows.from }}
        group by 1, 2
    ) as nb__distinct
    join nb__rates using (class)
    where {{ sqlnb.uniform('nb__digest') }} < copies * rate
)

select
    row_number() over (order by nb__digest, nb__truth) as nb__row,
    nb__truth,
    nb__own,
    {{ sqlnb.on_lattice('represents / sum(represents) over () * total', 30) }} as nb__weight,
    represents / sum(represents) over () * total / draws as nb__unit,
    {{ columns | join(', ') }}
from nb__drawn
join (
    select nb__digest {%- for column in columns %}, any_value({{ column }}) as {{ column }}{% endfor %}
    from (select *, {{ digest }} as nb__digest from {{ rows.from }}) as nb__hashed
    where nb__digest in (select nb__digest from nb__drawn)
    group by nb__digest
) as nb__rows using (nb__digest)
{%- endmacro %}

{#- Rounded to a multiple of 2^-bits. Sums of such numbers are exact, so that the optimiser takes
    the same path whichever thread adds what. -#}
{% macro on_lattice(x, bits) -%}
    floor(({{ x }}) * {{ sqlnb.real(2 ** bits) }} + {{ sqlnb.real(0.5) }}) * {{ sqlnb.real(2 ** -bits) }}
{%- endmacro %}

{#- The sample's cells. `model` says which pairs, if any. -#}
{% macro sample_cells(plan, model, sample) -%}
with nb__input as (select * from {{ sample }}),

{{ sqlnb.terms(model) }},

{{ sqlnb.long_cells(sqlnb.raw_cells(plan.features), plan.features | map(attribute='kind') | unique | list) }}

select * from nb__cells
{%- endmacro %}
