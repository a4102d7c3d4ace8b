{#- What a fit tells the user about the rows. None of it changes the model. -#}

{% macro unlabelled_count(plan) -%}
select count(*) from {{ plan.source }}
where {{ sqlnb.number(plan.label.sql, plan.label.form) if plan.label.form in sqlnb.forms_with_nan() or plan.label.family in sqlnb.calendar_families() else plan.label.sql }} is null
{%- endmacro %}

{#- The [feature, value] pairs of those of the features `names` that have at `most` so many values. -#}
{% macro commonest_first(model, names, most) %}
    {%- set counts = 'from ' ~ model ~ " where part = 'count' and feature in (" ~ sqlnb.literals(names) ~ ')' -%}
    {%- set query -%}
        select feature, value
        from (
            select feature, value, sum(row_count) as row_count, count(*) over (partition by feature) as value_count
            {{ counts }} and feature in (
                select feature {{ counts }} group by feature having count(*) <= {{ most }} * (select count(*) from {{ model }} where part = 'class')
            )
            group by feature, value
        ) as nb__values
        where value_count <= {{ most }}
        order by feature, row_count desc, value
    {%- endset -%}
    {{ return(run_query(query)) }}
{% endmacro %}
