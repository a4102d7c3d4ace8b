{#- Finds leaks: features that would all but predict the label on their own. -#}

{#- Their names follow. -#}
{% macro leak_warning() %}Check for a leak. The label is nearly given away by{% endmacro %}

{#- The features that nearly give the label away: alone, one would make under a tenth of the
    mistakes of always answering the commonest class. It reads only counts, and so is quick. -#}
{% macro giveaways(model) -%}
with nb__classes as (select class, n as class_size, row_count as class_rows from {{ model }} where part = 'class'),

nb__kinds as (select feature, detail as kind from {{ model }} where part = 'setting' and value = 'kind'),

nb__counts as (select feature, kind, value, class, row_count, n from {{ model }} join nb__kinds using (feature) where part = 'count'),

nb__filled as (
    select feature, kind, class, class_size, coalesce(n, 0) as n, mean, m2 / n as variance
    from nb__kinds cross join nb__classes
    left join (select feature, class, n, mean, m2 from {{ model }} where part = 'present') as nb__present using (feature, class)
    where kind <> 'ignored'
),

{#- Each value answers with its commonest class, unless it was seen only once. So does a gap. #}
nb__right as (
    select feature, case when sum(row_count) > 1 then max(n) else 0 end as n
    from nb__counts where {{ sqlnb.holds('value') }} group by feature, value
    union all
    select feature, max(class_size - n) from nb__filled group by feature
    union all
    {{ sqlnb.right_by_density() }}
    union all
    {{ sqlnb.right_by_marker() }}
)

select feature
from nb__right
cross join (select sum(class_size) as total, max(class_size) as commonest, sum(class_rows) as all_rows from nb__classes) as nb__whole
{#- In a handful of rows, a column may match the label by chance. #}
where all_rows >= 30
group by feature, total, commonest
having total - sum(n) < (total - commonest) / 10
{%- endmacro %}

{#- Neighbouring Gaussians are confused at most as often as they overlap (Bhattacharyya's bound). -#}
{% macro right_by_density() -%}
select feature, n - coalesce(sqrt(n * next_n) * sqrt(2 * sqrt(variance) * sqrt(next_variance) / (variance + next_variance))
    * {{ sqlnb.flushed(sqlnb.decayed('-(mean - next_mean) * (mean - next_mean) / (4 * (variance + next_variance))')) }}, 0)
from (
    select feature, n, mean, variance,
        {%- for name in ('n', 'mean', 'variance') %}
        lead({{ name }}) over (partition by feature order by mean) as next_{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select feature, n, mean, greatest(variance, 1e-28 * mean * mean, 1e-100) as variance from nb__filled where kind = 'gaussian' and n > 0
    ) as nb__floored
) as nb__neighbours
{%- endmacro %}

{#- A class is told by its best token, less that token's uses elsewhere. One class needs no token:
    it is the answer when no other's is there. -#}
{% macro right_by_marker() -%}
select feature, sum(marked) + max(n - marked)
from (
    select feature, class, n, greatest(coalesce(margin, 0), 0) as marked
    from nb__filled
    left join (
        select feature, class, max(least(uses, n) - elsewhere) as margin
        from (
            select feature, class, n as uses, sum(n) over (partition by feature, value) - n as elsewhere
            from nb__counts where {{ sqlnb.holds('tokens') }}
        ) as nb__uses
        join nb__filled using (feature, class)
        group by feature, class
    ) as nb__markers using (feature, class)
    where {{ sqlnb.holds('tokens') }}
) as nb__marked
group by feature
{%- endmacro %}
