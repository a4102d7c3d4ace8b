{#- What a fit tells the user about the rows. None of it changes the model. -#}

{% macro unlabelled_count(plan) -%}
select count(*) from {{ plan.source }} where {{ sqlnb.is_missing(plan.label) }}
{%- endmacro %}

{% macro is_missing(column) -%}
    {{ sqlnb.number(column.sql, column.form) if column.form in sqlnb.forms_with_nan() or column.family in sqlnb.calendar_families() else column.sql }} is null
{%- endmacro %}

{% macro unlabelled_notice(count, label) -%}
    Left out {{ sqlnb.shown_rows(count) }} with no {{ '%r' | format(label) }}.
{%- endmacro %}

{% macro ignored_notice(feature) -%}
    Left out {{ '%r' | format(feature.name) }} ({{ feature.reason }}).{{ '' if feature.family in ('null', 'other') else ' To use it, name its kind.' }}
{%- endmacro %}

{#- A message for each column whose given edges leave all its rows in one bin, as wrong units do.
    The first rows clear most columns. -#}
{% macro lone_bin_notices(plan) %}
    {%- set notices = [] -%}
    {%- for feature in plan.features if feature.edges -%}
        {%- set bin = sqlnb.bin_of(feature, feature.edges, range(feature.edges | length + 1) | list) -%}
        {%- set labelled = 'select ' ~ bin ~ ' as bin, ' ~ feature.sql ~ ' as x from ' ~ plan.source ~ ' where ' ~ plan.label.sql ~ ' is not null' -%}
        {%- set ends -%}
            select {{ sqlnb.as_text('min(x)') }}, {{ sqlnb.as_text('max(x)') }}
            from ({{ labelled }}) as nb__bins
            where bin is not null
            having min(bin) = max(bin)
        {%- endset -%}
        {%- set is_cleared = run_query('select min(bin) from (' ~ labelled ~ ' limit ' ~ sqlnb.sampling().rows ~ ') as nb__bins having min(bin) < max(bin)') | length -%}
        {%- for row in ([] if is_cleared else run_query(ends)) -%}
            {%- do notices.append("The bins of '" ~ feature.name ~ "' put every row in one, so it tells nothing. Its values run from "
                ~ row[0] ~ ' to ' ~ row[1] ~ ': are the edges in the same units?') -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(notices) }}
{% endmacro %}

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
