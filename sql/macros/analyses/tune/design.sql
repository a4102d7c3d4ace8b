{#- The design: the held-out evidence (evidence.sql) as the table that the loss is computed on. -#}

{#- Everything that gets a weight of its own, as [feature, band]. -#}
{% macro weighed(features) %}
    {%- set groups = [] -%}
    {%- for feature in features -%}
        {%- for band in [''] + (sqlnb.bands() if feature.get('kind') in sqlnb.kinds_holding('tokens') else []) -%}
            {%- do groups.append([feature.name, band]) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(groups) }}
{% endmacro %}

{#- The evidence laid out for the optimiser: a row for each sampled row and wrong class, and in
    t<first>, t<first + 1>, ... each group's term for that class less its term for the right one.
    `onto` has the rows and the columns so far. -#}
{% macro design(evidence, groups, first, onto) -%}
{%- set block = 24 -%}
{%- set places = [] -%}
{%- for feature, band in groups %}{% do places.append([feature, band, loop.index0 // block, loop.index0 % block]) %}{% endfor -%}
with nb__wide as (
    {#- Two steps, since one would test every term against every group. #}
    select nb__row, position
        {%- for _, _, in_block, at in places %},
        sum(case when block = {{ in_block }} then u{{ at }} end) as u{{ loop.index0 }}
        {%- endfor %}
    from (
        select nb__row, position, block
            {%- for at in range([block, groups | length] | min) %},
            sum(case when at_place = {{ at }} then term end) as u{{ at }}
            {%- endfor %}
        from ({{ evidence }}) as nb__evidence
        join (
            select feature, band, cast(block as integer) as block, cast(at_place as integer) as at_place
            from {{ sqlnb.constant_rows({'feature': 'text', 'band': 'text', 'block': 'real', 'at_place': 'real'}, places) }} as nb__given
        ) as nb__places using (feature, band)
        group by nb__row, position, block
    ) as nb__blocks
    group by nb__row, position
)
select nb__so_far.*
    {%- for group in groups %},
    {{ sqlnb.on_lattice('least(greatest(coalesce(wrong.u' ~ loop.index0 ~ ' - right_one.u' ~ loop.index0 ~ ', 0), -1000), 1000)', 12) }} as t{{ first + loop.index0 }}
    {%- endfor %}
from {{ onto }} as nb__so_far
left join nb__wide as wrong on wrong.nb__row = nb__so_far.nb__row and wrong.position = nb__so_far.position
left join nb__wide as right_one on right_one.nb__row = nb__so_far.nb__row and right_one.position = nb__truth
{#- A row's odds are then added in one order, on any number of threads. #}
order by nb__so_far.nb__row, nb__so_far.position
{%- endmacro %}

{#- The design before any evidence. It starts from the classes' own frequencies, so that priors which
    the user gives still shift the result. Each row meets a random `share` of the wrong classes:
    the choice among those has the same best weights as the choice among all. -#}
{% macro empty_design(model, sample, share) -%}
select nb__row, position, nb__truth, nb__weight, {{ sqlnb.on_lattice('ln(n / true_n)', 30) }} as prior
from (select nb__row, nb__truth, nb__weight from {{ sample }}) as nb__sample
join (select cast(number as integer) as nb__truth, n as true_n from {{ model }} where part = 'class') as nb__right using (nb__truth)
cross join (select cast(number as integer) as position, n from {{ model }} where part = 'class') as nb__wrong
where position <> nb__truth and {{ sqlnb.uniform(sqlnb.digest('nb__row, position')) }} <= {{ sqlnb.real(share) }}
{%- endmacro %}
