{#- Finds leaks: features that would all but predict the label on their own. -#}

{#- Their names follow. -#}
{% macro leak_warning() %}Check for a leak. The label is nearly given away by{% endmacro %}

{#- The features that give the label away in most of a model's rows. -#}
{% macro leaks(model) -%}
select feature from ({{ sqlnb.giveaways(model) }}) as nb__found
group by feature
having 2 * sum(total) > (select sum(n) from {{ model }} where part = 'class')
{%- endmacro %}

{#- Each segment's features that nearly give the label away: alone, one would make under a tenth of the
    mistakes of always answering the commonest class. It reads only counts, and so is quick. -#}
{% macro giveaways(model) -%}
with nb__sizes as (select segment, class, n as class_size, row_count as class_rows from {{ sqlnb.rows_of(model, 'class') }}),

nb__kinds as (select feature, detail as kind from {{ model }} where part = 'setting' and value = 'kind'),

nb__counts as (select segment, feature, kind, value, class, row_count, n from {{ sqlnb.rows_of(model, 'count') }} join nb__kinds using (feature)),

nb__filled as (
    select segment, feature, kind, class, class_size, coalesce(n, 0) as n, mean, m2 / n as variance
    from nb__kinds cross join nb__sizes
    left join (select segment, feature, class, n, mean, m2 from {{ sqlnb.rows_of(model, 'present') }}) as nb__present using (segment, feature, class)
    where kind <> 'ignored'
),

{#- Each value answers with its commonest class, unless it was seen only once. So does a gap. #}
nb__right as (
    select segment, feature, case when sum(row_count) > 1 then max(n) else 0 end as n
    from nb__counts where {{ sqlnb.holds('value') }} group by segment, feature, value
    union all
    select segment, feature, max(class_size - n) from nb__filled group by segment, feature
    union all
    {{ sqlnb.right_by_density() }}
    union all
    {{ sqlnb.right_by_marker() }}
)

select segment, feature, total
from nb__right
join (
    select segment, sum(class_size) as total, max(class_size) as commonest
    from nb__sizes
    group by segment
    {#- In a handful of rows, a column may match the label by chance. #}
    having sum(class_rows) >= 30 and count(*) > 1
) as nb__whole using (segment)
group by segment, feature, total, commonest
having total - sum(n) < (total - commonest) / 10
{%- endmacro %}

{#- Neighbouring Gaussians are confused at most as often as they overlap (Bhattacharyya's bound). -#}
{% macro right_by_density() -%}
select segment, feature, n - coalesce(sqrt(n * next_n) * sqrt(2 * sqrt(variance) * sqrt(next_variance) / (variance + next_variance))
    * {{ sqlnb.flushed(sqlnb.decayed('-(mean - next_mean) * (mean - next_mean) / (4 * (variance + next_variance))')) }}, 0)
from (
    select segment, feature, n, mean, variance,
        {%- for name in ('n', 'mean', 'variance') %}
        lead({{ name }}) over (partition by segment, feature order by mean) as next_{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select segment, feature, n, mean, greatest(variance, {{ sqlnb.rounding_variance('mean') }}, 1e-100) as variance from nb__filled where kind = 'gaussian' and n > 0
    ) as nb__floored
) as nb__neighbours
{%- endmacro %}

{#- A class is told by its best token, less that token's uses elsewhere. One class needs no token:
    it is the answer when no other's is there. -#}
{% macro right_by_marker() -%}
select segment, feature, sum(marked) + max(n - marked)
from (
    select segment, feature, class, n, greatest(coalesce(margin, 0), 0) as marked
    from nb__filled
    left join (
        select segment, feature, class, max(least(uses, n) - elsewhere) as margin
        from (
            select segment, feature, class, n as uses, sum(n) over (partition by segment, feature, value) - n as elsewhere
            from nb__counts where {{ sqlnb.holds('tokens') }}
        ) as nb__uses
        join nb__filled using (segment, feature, class)
        group by segment, feature, class
    ) as nb__markers using (segment, feature, class)
    where {{ sqlnb.holds('tokens') }}
) as nb__marked
group by segment, feature
{%- endmacro %}
