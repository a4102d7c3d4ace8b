{#- Why rows cannot be learned from: their segments, their classes, their weights, or priors that do not match them. -#}

{% macro training_problems(forgets) -%}
select 0 as rank, {{ sqlnb.session_problem() }} as problem
union all
select 1, detail from nb__statistics where part = 'problem'
union all
select 2, {{ sqlnb.size_problem('label', 'segmented_by', forgets) }}
from nb__settings cross join ({{ sqlnb.sizes('nb__classes') }}) as nb__sizes
union all
select 2.5, 'Several values of the label are read as ''' || value || '''. Make them one, or part them by a microsecond or more.'
from nb__classes
group by value
having min(number) < max(number)
union all
select 3, case
    when nb__classes.value is null then 'priors names ''' || given.value || ''', which is not a class of the label.'
    when given.value is null then 'priors has no probability for the class ''' || nb__classes.value || '''.'
end
from nb__classes
full join (select value from nb__carried where part = 'prior') as given on given.value = nb__classes.value
where (select priors from nb__settings) = 'given'
union all
select 4, 'priors gives 0 to every class of the segment ''' || segment || ''', which could then answer nothing.'
from nb__classes join (select value, number as p from nb__carried where part = 'prior') as given using (value)
group by segment
having max(p) = 0
{%- endmacro %}

{#- One row that measures `classes`, which has a `row_count` for each segment and class. -#}
{% macro sizes(classes) -%}
select count(*) as segments, max(classes) as most_classes, sum(row_count) as all_rows, (select count(distinct class) from {{ classes }}) as all_classes
from (select count(*) as classes, sum(row_count) as row_count from {{ classes }} group by segment) as nb__each
{%- endmacro %}

{#- Over `sizes`. `label` and `by` are SQL for their names, and `by` is NULL or empty for a plain model. Whatever a
    segmented model has left after it `forgets` will do, so that one segment never keeps another from going. -#}
{% macro size_problem(label, by, forgets=false) -%}
{%- set limit, has = sqlnb.limits(), "'The label ''' || " ~ label ~ " || ''' has ' || " -%}
case
    {%- if forgets %}
    when {{ by }} <> '' then null
    {%- endif %}
    when {{ by }} <> '' and all_rows >= 50 and segments >= 0.9 * all_rows then 'by is nearly unique: there are ' || {{ sqlnb.as_text('segments') }}
        || ' segments of ''' || {{ by }} || ''' in ' || {{ sqlnb.as_text('all_rows') }} || ' rows. Choose a column that many rows share, such as a shop.'
    when segments > {{ limit.segments }} then 'There are ' || {{ sqlnb.as_text('segments') }}
        || ' segments of ''' || {{ by }} || ''', and the limit is {{ limit.segments }}.'
    when all_classes < 2 then {{ has }} case when all_classes = 0 then 'no class' else 'only one class' end
        || ' in these rows. A classifier needs rows of at least two.'
    when most_classes > {{ limit.classes }} then {{ has }} {{ sqlnb.as_text('most_classes') }}
        || ' classes, and the limit is {{ limit.classes }}. Is it the right column?'
    when all_rows >= 50 and all_classes >= 0.9 * all_rows then {{ has }}
        'a different value in nearly every row. Choose a column of classes, or group this one into some.'
end
{%- endmacro %}

{% macro weight_problem(rows, weight, name, is_labelled) -%}
select {{ sqlnb.model_row('problem', {'detail': sqlnb.sql_message('bad_weights', name="'''' || " ~ name ~ " || ''' '", count=sqlnb.as_text('count(*)'))}) }}
from {{ rows }}
where {{ is_labelled }} and not coalesce({{ weight }} >= 0 and {{ sqlnb.is_usable(weight) }}, false)
having count(*) > 0
{%- endmacro %}

{% macro refuse_without_labels(label) %}
    {{ sqlnb.refuse(sqlnb.message('no_labels', label=label.name)) }}
{% endmacro %}
