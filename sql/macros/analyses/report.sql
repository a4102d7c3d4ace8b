{#- What a report shows of a model. Each result stays small however large the model is. -#}

{#- The `most` largest segments. Each has its rows, whatever their weights, and then the model's segments and rows. -#}
{% macro largest_segments(model, most) -%}
select segment, sum(row_count) as row_count, count(*) {{ sqlnb.over_all() }} as segments, sum(sum(row_count)) {{ sqlnb.over_all() }} as all_rows
from {{ sqlnb.rows_of(model, 'class') }}
group by segment
order by 2 desc, 1
limit {{ most }}
{%- endmacro %}

{#- Each class's count, and its prior, in which each segment counts by its rows. -#}
{% macro mean_priors(model) -%}
with {{ sqlnb.ctes(sqlnb.prior_estimates, model) }}
select sum(n) as n, sum(p * size) / sum(sum(n)) {{ sqlnb.over_all() }} as p
from (select *, sum(n) over (partition by segment) as size from nb__priors) as nb__sized
group by position
order by position
{%- endmacro %}

{#- Evidence differs by segment, and is shown for the largest. -#}
{% macro largest_estimates(steps, model) %}
{% call sqlnb.step(steps, 'nb__largest') %}
    select * from {{ model }}
    where part not in ('{{ sqlnb.segmented_parts() | join("', '") }}')
        or {{ sqlnb.stored_segment() }} = (select segment from ({{ sqlnb.largest_segments(model, 1) }}) as nb__one)
{% endcall %}
{% do sqlnb.estimates(steps, 'nb__largest') %}
{% endmacro %}

{#- Up to `most` values of each feature: the commonest categories and bins, and the tokens that
    say most about each class, taken from the classes in turn. The features `minor` get `few`.
    Only stored counts are read. -#}
{% macro notable_values(model, most, minor, few) -%}
with {{ sqlnb.ctes(sqlnb.largest_estimates, model) }},

nb__telling as (
    select feature, slot, value, position, in_class,
        n * ln(n / in_class * sum(n) over (partition by feature) / in_all_classes)
            * sum(n) over (partition by feature) / greatest(sum(n) over (partition by feature) - in_class, 1e-9) as information
    from (
        select *, sum(n) over (partition by feature, position) as in_class
        from nb__outcomes join nb__values using (segment, feature, rule, slot, value)
        where rule <> 'categorical'
    ) as nb__tokens
),

nb__ranked as (
    select feature, slot, value, row_number() over (partition by feature order by turn, in_class desc, position) as rank
    from (
        select *, row_number() over (partition by feature, value order by turn, position) as mention
        from (
            select *, row_number() over (partition by feature, position order by round(information * 1e6) desc, value) as turn
            from nb__telling
            where information > 0
        ) as nb__turns
        where turn <= {{ most }}
    ) as nb__mentions
    where mention = 1
    union all
    select feature, slot, value, row_number() over (partition by feature order by in_all_classes desc, value)
    from nb__values
    where rule = 'categorical' and slot = 'value'
    union all
    select feature, slot, value, 0 from nb__values where slot = 'missing'
)

select feature, slot, value, in_all_classes as n
from (
    select * from nb__ranked
    where rank <= {{ most }} {%- if minor %} and (rank <= {{ few }} or feature not in ({{ sqlnb.literals(minor) }})){% endif %}
) as nb__notable
join nb__values using (feature, slot, value)
left join nb__bins using (feature, value)
order by feature, slot desc, upper, rank
{%- endmacro %}

{#- For each of these values, the class that it favours and by how much: that class's term less
    the mean of the others'. It is infinite where the value rules out every other class. -#}
{% macro favoured_classes(model, values) -%}
with {{ sqlnb.ctes(sqlnb.largest_estimates, model) }},

{{ sqlnb.ctes(sqlnb.every_term, '(select * from nb__values where value in (' ~ sqlnb.literals(values) ~ ')) as nb__wanted') }},

nb__possible as (
    select feature, slot, value, position, term
    from nb__terms
    where slot <> 'present' and value in ({{ sqlnb.literals(values) }}) and veto <= 0
),

nb__best as (
    select feature, slot, value, max(term) as best, sum(term) as total, count(*) as rivals
    from nb__possible
    group by feature, slot, value
)

select feature, slot, value, min(position) as position,
    case when rivals > 1 then greatest(best - (total - best) / (rivals - 1), 0) else {{ sqlnb.real('inf') }} end as strength
from nb__possible join nb__best using (feature, slot, value)
where {{ sqlnb.is_tied('term', 'best') }}
group by feature, slot, value, best, total, rivals
{%- endmacro %}

{#- Each Gaussian's curves, for the `most` largest classes. -#}
{% macro gaussian_spreads(model, most) -%}
with {{ sqlnb.ctes(sqlnb.largest_estimates, model) }}
select feature, position, n, mean, sqrt(variance) as deviation
from nb__gaussians
where variance is not null
    and position in (select position from nb__priors order by n desc, position limit {{ most }})
order by feature, position
{%- endmacro %}
