{#- Log-loss on the design (tune/evidence.sql), for given weights and class biases. -#}

{#- CTEs that end in nb__fitted: the design with p, each wrong class's probability. nb__rows has the
    `total` of each row's odds against the right class, that class's own included. -#}
{% macro fitted_design(design, weights, biases) -%}
{%- set terms = ['prior', 'nb__biases[position]', '-nb__biases[nb__truth]'] -%}
{%- for weight in weights %}{% if weight %}{% do terms.append(sqlnb.real(weight) ~ ' * t' ~ loop.index0) %}{% endif %}{% endfor -%}
nb__odds as (
    select nb__row, position, nb__truth, nb__weight, exp(least(greatest({{ sqlnb.added(terms) }}, -300), 300)) as odds
    from {{ design }} cross join (select {{ sqlnb.real_list(biases) }} as nb__biases) as nb__constants
),

nb__rows as (
    select nb__row, max(nb__truth) as nb__truth, max(nb__weight) as nb__weight, 1 + sum(odds) as total
    from nb__odds
    group by nb__row
),

nb__fitted as not materialized (
    select nb__design.*, odds / total as p
    from {{ design }} as nb__design
    join (select nb__row, position, odds from nb__odds) as nb__found using (nb__row, position)
    join (select nb__row, total from nb__rows) as nb__totals using (nb__row)
)
{%- endmacro %}

{#- Rows of (class position, loss, slope along that class's bias, slopes along the weights), which
    add up to the loss and its gradient. -#}
{% macro loss_and_slopes(design, weights, biases) -%}
with {{ sqlnb.fitted_design(design, weights, biases) }}
select position, {{ sqlnb.real(0) }}, sum(pull) {%- for weight in weights %}, sum(pull * t{{ loop.index0 }}){% endfor %}
from (select *, {{ sqlnb.on_lattice('nb__weight * p', 20) }} as pull from nb__fitted) as nb__pulls
group by position
union all
select
    nb__truth,
    sum({{ sqlnb.on_lattice('nb__weight * ln(total)', 26) }}),
    sum({{ sqlnb.on_lattice('nb__weight * (1 / total - 1)', 20) }})
    {%- for weight in weights %}, 0{% endfor %}
from nb__rows
group by nb__truth
order by 1, 2
{%- endmacro %}

{#- How sharply the loss bends along each weight, roughly, so that the optimiser can even that out. -#}
{% macro curvatures(design, weights, biases) -%}
with {{ sqlnb.fitted_design(design, weights, biases) }}
select sum(spread) {%- for weight in weights %}, sum(spread * t{{ loop.index0 }} * t{{ loop.index0 }}){% endfor %}
from (select *, nb__weight * p * (1 - p) as spread from nb__fitted) as nb__spreads
{%- endmacro %}
