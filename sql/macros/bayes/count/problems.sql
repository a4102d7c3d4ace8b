{#- Why rows cannot be learned from: their classes, their weights, or priors that do not match them. -#}

{% macro training_problems() -%}
select 0 as rank, {{ sqlnb.session_problem() }} as problem
union all
select 1, detail from nb__statistics where part = 'problem'
union all
select 2, {{ sqlnb.class_problem('count(class)', 'sum(row_count)', 'max(label)') }}
from nb__settings left join nb__classes on true
union all
select 2.5, 'Several values of the label are read as ''' || value || '''. Make them one, or part them by a microsecond or more.'
from nb__classes
group by value
having count(*) > 1
union all
select 3, case
    when nb__classes.value is null then 'priors names ''' || given.value || ''', which is not a class of the label.'
    when given.value is null then 'priors has no probability for the class ''' || nb__classes.value || '''.'
end
from nb__classes
full join (select value from nb__carried where part = 'prior') as given on given.value = nb__classes.value
where (select priors from nb__settings) = 'given'
{%- endmacro %}

{% macro class_problem(classes, rows, label, fewest=2) -%}
{%- set has = "'The label ''' || " ~ label ~ " || ''' has ' || " -%}
case
    when {{ classes }} < {{ fewest }} then {{ has }} case when {{ classes }} = 0 then 'no class' else 'only one class' end
        || ' in these rows. A classifier needs rows of at least two.'
    when {{ classes }} > {{ sqlnb.limits().classes }} then {{ has }} {{ sqlnb.as_text(classes) }}
        || ' classes, and the limit is {{ sqlnb.limits().classes }}. Is it the right column?'
    when {{ rows }} >= 50 and {{ classes }} >= 0.9 * {{ rows }} then {{ has }}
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
