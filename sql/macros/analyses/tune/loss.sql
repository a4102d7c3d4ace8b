{#- Log-loss on the design (design.sql), for given weights and class biases. -#}

{#- CTEs that end in nb__fitted: the design with p, each wrong class's probability, and the `total`
    of its row's odds against the right class, that class's own included. nb__rows has only the totals. -#}
{% macro fitted_design(design, weights, biases) -%}
{%- set terms = ['prior', sqlnb.list_item('nb__biases', 'position'), '-' ~ sqlnb.list_item('nb__biases', 'nb__truth')] -%}
{%- for weight in weights %}{% if weight %}{% do terms.append(sqlnb.real(weight) ~ ' * t' ~ loop.index0) %}{% endif %}{% endfor -%}
nb__odds as {{ sqlnb.materialized(false) }} (
    select nb__design.*, exp(least(greatest({{ sqlnb.added(terms) }}, -300), 300)) as odds
    from {{ design }} as nb__design cross join (select {{ sqlnb.real_list(biases) }} as nb__biases) as nb__constants
),
{% if biases | length == 2 %}
{#- With one wrong class a row, there is nothing to gather. #}
nb__fitted as {{ sqlnb.materialized(false) }} (select *, 1 + odds as total, odds / (1 + odds) as p from nb__odds),

nb__rows as {{ sqlnb.materialized(false) }} (select nb__row, nb__truth, nb__weight, total from nb__fitted)
{%- else %}
nb__rows as (
    select nb__row, max(nb__truth) as nb__truth, max(nb__weight) as nb__weight, 1 + sum(odds) as total
    from nb__odds
    group by nb__row
),

nb__fitted as {{ sqlnb.materialized(false) }} (
    select *, odds / total as p from nb__odds join (select nb__row, total from nb__rows) as nb__totals using (nb__row)
)
{%- endif %}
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
