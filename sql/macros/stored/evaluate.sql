{#- Evaluating rows whose columns are unknown until the query runs: nb_evaluate, and dbt's views. -#}

{#- Follows nb__table and nb__source. `weight` is SQL for a column's name, for NULL, which means the
    model's own if the rows have it, or for 'false'. -#}
{% macro stored_evaluation(judging, weight, result, problem='select null') -%}
{%- set check -%}
select coalesce(
    ({{ problem }}),
    ({{ sqlnb.scoring_problem('nb__model', sqlnb.model_name(), 'select name from nb__columns', []) }}),
    ({{ sqlnb.reserved_name_problems() }} limit 1),
    ({{ sqlnb.mismatch_problem() }}),
    ({{ sqlnb.decision_problem(judging) }}),
    ({{ sqlnb.judged_column_problem(weight) }}),
    (
        select 'positive names ''' || wanted || ''', which is not a class of the model.'
        from (select {{ judging.positive_sql }} as wanted) anti join nb__priors on key = wanted
    )
)
{%- endset -%}
{{ sqlnb.stored_cells() }},

{{ sqlnb.long_posteriors() }},

nb__judged_columns as materialized (
    select name, type, form, family, lower(name) = lower(label) as is_label,
        lower(name) = lower(coalesce(nullif(named, 'false'), case when named is null then weight end)) as is_weight
    from nb__columns cross join nb__settings cross join (select {{ weight }} as named)
    where is_label or is_weight
),

nb__truths as (
    select
        nb__row,
        max(case when is_label then {{ sqlnb.key_of_text('text', 'form') }} end) as actual,
        case when bool_or(is_weight) then max(case when is_weight then try_cast(text as double) end) else 1 end as w
    from ({{ sqlnb.each_cell(sqlnb.wanting('nb__input', 'nb__judged_columns'), ['nb__row'], {'text': sqlnb.if_wanted(sqlnb.cell_text())}) }})
    join nb__judged_columns using (name)
    group by nb__row
),

{{ sqlnb.long_shapes(judging) }},

{{ sqlnb.evaluated(judging, result, check) }}
{%- endmacro %}

{% macro judged_column_problem(weight) -%}
select case
    when label_family is null then 'Evaluating needs the label ''' || label || ''', which these rows lack.'
    when label_family <> 'null' and not {{ sqlnb.means_the_same('label_family', 'family') }}
        then {{ sqlnb.mismatch('label', 'label_family', 'family') }}
    when weight_type is null and named <> 'false' then 'There is no column ''' || named || ''' to use as the weight.'
    when weight_family <> 'number' then 'The weight is of type ' || weight_type || '. It must hold numbers.'
end
from (select label, {{ weight }} as named from nb__settings)
cross join (select family from ({{ sqlnb.described_columns('(select class from nb__model)') }}))
cross join (
    select
        max(family) filter (is_label) as label_family,
        max(family) filter (is_weight) as weight_family,
        max(type) filter (is_weight) as weight_type
    from nb__judged_columns
)
{%- endmacro %}

{#- The body of nb_evaluate. -#}
{% macro stored_evaluate() -%}
{%- set judging = dict(sqlnb.judging({}, none), positive_sql='(select chosen_class from nb__options)') -%}
{%- set tables = sqlnb.evaluation_tables(judging) -%}
{%- set result -%}
case cast(detail as varchar)
    {%- for name, query in tables.items() if name != 'summary' %}
    when '{{ name }}' then {{ sqlnb.as_string(query) }}
    {%- endfor %}
    else {{ sqlnb.as_string(tables.summary) }}
end
{%- endset -%}
{%- set names = tables | list -%}
{%- set problem -%}
select case when chosen_detail not in ('{{ names | join("', '") }}')
    then 'detail must be {{ names[:-1] | join(', ') }} or {{ names[-1] }}, not ''' || chosen_detail || '''.' end
from nb__options
{%- endset -%}
with {{ sqlnb.stored_evaluation(judging, '(select chosen_weight from nb__options)', sqlnb.spliced(result), problem) }}
{%- endmacro %}

{% macro stored_judging() -%}
select
    cast(detail as varchar) as chosen_detail,
    {{ sqlnb.key_of_text(sqlnb.key('positive', 'text'), sqlnb.form_of('positive')) }} as chosen_class,
    cast(weight as varchar) as chosen_weight
{%- endmacro %}
