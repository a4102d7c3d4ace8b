{#- The fine grid that numbers are counted on: each is rounded up to a number of leading binary
    digits. Such grids nest and have no ends, so counts merge and new ranges get new cells. -#}

{#- The power of two that x lies above: scale < x <= 2 scale, mirrored for negative x so that
    rounding up never leaves that range. The comparisons mend the logarithm's rounding. -#}
{% macro binary_scale(x) -%}
    {%- set nearest = 'power(' ~ sqlnb.real(2) ~ ', round(ln(greatest(abs(' ~ x ~ '), 1e-270)) / ln(' ~ sqlnb.real(2) ~ ')))' -%}
    {{ nearest }} / case when {{ x }} > {{ nearest }} or {{ x }} <= -{{ nearest }} then 1 else 2 end
{%- endmacro %}

{#- Adding zero turns -0 into 0. -#}
{% macro rounded_up(x, bits) -%}
    {%- set step = '(' ~ sqlnb.binary_scale(x) ~ ' * power(' ~ sqlnb.real(2) ~ ', 1 - ' ~ bits ~ '))' -%}
    ceil({{ x }} / {{ step }}) * {{ step }} + {{ sqlnb.real(0) }}
{%- endmacro %}

{#- The most digits that leave each feature at most 512 cells, for features that have more
    `points` (feature, x) than that. Two neighbours part at the first digit where they differ, so
    the 512th coarsest parting is one digit too many. -#}
{% macro grid_bits(points) -%}
{%- set previous = 'over (partition by feature order by x)' -%}
select feature, greatest(52 - round(ln({{ sqlnb.binary_scale(sqlnb.as_real('(difference + 0.5)')) }}) / ln({{ sqlnb.real(2) }})), 1) as bits
from (
    select feature, difference, row_number() over (partition by feature order by difference desc) as rank
    from (
        select feature, case
            when lag(signed_scale) {{ previous }} <> signed_scale then {{ 2 ** 60 }}
            else {{ sqlnb.bit_difference('digits', 'lag(digits) ' ~ previous) }}
        end as difference
        from (
            select feature, x, scale * sign(x) as signed_scale, cast(ceil(x / scale * {{ sqlnb.real(2 ** 52) }}) as bigint) - 1 as digits
            from (select feature, x, {{ sqlnb.binary_scale('x') }} as scale from {{ points }}) as nb__scaled
        ) as nb__digits
    ) as nb__differences
    where difference is not null
) as nb__ranked
where rank = 512
{%- endmacro %}

{#- A stand-in for x that lies in the same cell, and takes only two values in each. It needs no
    logarithm: multiplying and subtracting rounds to the nearest cell edge (Veltkamp's split). -#}
{% macro near_edge(x, stretch) -%}
    ({{ x }} * {{ stretch }} - ({{ x }} * {{ stretch }} - {{ x }}))
{%- endmacro %}

{% macro stretch(bits) -%}
    {{ sqlnb.real(2 ** (53 - bits | int) + 1) if bits is number else '(power(' ~ sqlnb.real(2) ~ ', 53 - ' ~ bits ~ ') + 1)' }}
{%- endmacro %}
