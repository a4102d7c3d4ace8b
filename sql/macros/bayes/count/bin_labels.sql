{#- The name of each bin, such as (30, 40]. -#}

{#- `edges` has histogram, family, upper and perhaps a value. A label is rounded unless that would blur two edges. -#}
{% macro labelled_bins(edges) -%}
{%- set previous = 'over (partition by histogram order by upper)' -%}
{%- set moment = sqlnb.moment_text(sqlnb.from_seconds('upper')) -%}
select
    histogram,
    {{ sqlnb.lower_edge('histogram') }} as lower,
    upper,
    coalesce(
        value,
        '(' || lag(shown) {{ previous }} || ', ' || shown || ']',
        '<=' || shown,
        '>' || lag(shown) {{ previous }},
        'any'
    ) as value
from (
    select
        histogram,
        upper,
        value,
        case when count(*) over (partition by histogram, rounded) = 1 then rounded else exact end as shown
    from (
        select
            histogram,
            upper,
            value,
            {{ sqlnb.float_key('upper') }} as exact,
            case
                when not {{ sqlnb.is_usable('upper') }} then case when upper < 0 then '-inf' end
                when family = 'date' then left({{ moment }}, 10)
                when family = 'timestamp' then {{ moment }}
                when family = 'time' and upper < 86400 then right({{ moment }}, 8)
                else {{ sqlnb.float_key('short') }}
            end as rounded
        from (
            select histogram, family, upper, value, case
                when upper = {{ sqlnb.floored('upper') }} or abs(upper) < 1e-15 then upper
                else {{ sqlnb.rounded('upper * ' ~ sqlnb.decimal_shift('upper')) }} / {{ sqlnb.decimal_shift('upper') }}
            end as short
            from {{ edges }}
        ) as nb__short
    ) as nb__texts
) as nb__shown
{%- endmacro %}

{#- The power of ten that leaves six significant digits, and at least two decimals, before the point. -#}
{% macro decimal_shift(x) -%}
    power({{ sqlnb.real(10) }}, greatest(5 - floor(log10(abs({{ x }}))), 2))
{%- endmacro %}
