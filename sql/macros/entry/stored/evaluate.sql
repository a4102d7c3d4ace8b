{#- Evaluating rows whose columns are unknown until the query runs: nb_evaluate, and dbt's ephemeral models. -#}

{#- Follows nb__table and nb__source. `weight` is as in evaluate/live.sql. -#}
{% macro stored_evaluation(name, judging, weight, result, problem='select null') -%}
{%- set check -%}
select coalesce(
    ({{ problem }}),
    ({{ sqlnb.unseen_rows_problem(name) }}),
    {{ sqlnb.judging_problems(judging, weight, 'select family from (' ~ sqlnb.described_columns('(select class from nb__model)') ~ ')') }}
)
{%- endset -%}
{{ sqlnb.stored_cells(name) }},

{{ sqlnb.ctes(sqlnb.long_posteriors) }},

{{ sqlnb.found_judged_columns(weight) }},

nb__truths as ({{ sqlnb.truths(
    sqlnb.each_cell(sqlnb.wanting('nb__input', 'nb__judged_columns'), ['nb__row'], {'text': sqlnb.if_wanted(sqlnb.cell_text())}),
    sqlnb.key_of_text('text', 'form'), 'try_cast(text as double)'
) }}),

{{ sqlnb.ctes(sqlnb.long_shapes, judging) }},

{{ sqlnb.evaluated(judging, result, check) }}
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
with {{ sqlnb.stored_evaluation(sqlnb.model_name(), judging, '(select chosen_weight from nb__options)', sqlnb.spliced(result), problem) }}
{%- endmacro %}

{% macro stored_judging() -%}
select
    cast(detail as varchar) as chosen_detail,
    {{ sqlnb.key_of_text(sqlnb.key('positive', 'text'), sqlnb.form_of('positive')) }} as chosen_class,
    cast(weight as varchar) as chosen_weight
{%- endmacro %}
