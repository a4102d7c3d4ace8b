{#- Evaluating rows whose columns are unknown until the query runs: nb_evaluate, and dbt's ephemeral models. -#}

{#- CTEs from nb__table and nb__source to nb__sound. `weight` is as in evaluate/live.sql. `per` has SQL for
    the `name` that was given, and the `sql` of a column to slice by, which the rows may lack. -#}
{% macro stored_evaluation(name, judging, weight, per, problem='select null') -%}
{%- set check -%}
select coalesce(
    ({{ problem }}),
    ({{ sqlnb.unseen_rows_problem(name) }}),
    (
        select case
            when lower(named) in ({{ sqlnb.literals(sqlnb.summary_columns()) }}) then {{ sqlnb.sql_message('summary_column', name='named') }}
            when type is null then {{ sqlnb.sql_message('no_column', name='named', purpose="'per'") }}
            when family in ('list', 'other') then {{ sqlnb.sql_message('plain_type', option="'per'", name='named', type='type') }}
        end
        from (select {{ sqlnb.as_text(per.name) }} as named) left join nb__columns on lower(name) = lower(named)
        where named is not null
    )
)
{%- endset -%}
{%- set texts = sqlnb.each_cell(sqlnb.wanting('nb__input', 'nb__judged_columns'), ['nb__row'], {'text': sqlnb.if_wanted(sqlnb.cell_text())}) -%}
{%- set values -%}
    select nb__row, nb__segment, {{ sqlnb.keyed_value('nb__value', 'nb__key') }}
    from (
        select nb__row, nb__segment, case when {{ per.sql }} is not null then {{ sqlnb.uncollated(per.sql) }} end as nb__value,
            {{ sqlnb.key_of_text(sqlnb.key('nb__value', 'text'), sqlnb.form_of('nb__value')) }} as nb__key
        from (from nb__input union all by name select null as {{ per.sql }} where false)
    )
{%- endset -%}
{{ sqlnb.stored_cells(name) }},

{{ sqlnb.ctes(sqlnb.live_evaluation, 'nb__model', {
    'cells': 'select nb__row, name, ' ~ sqlnb.key_of_text('text', 'form') ~ ' as key, try_cast(text as double) as x from ('
        ~ texts ~ ') join nb__judged_columns using (name)',
    'per': values,
    'class_family': 'select family from (' ~ sqlnb.described_columns('(select class from nb__model)') ~ ')',
}, judging, weight, check) }}
{%- endmacro %}

{#- The body of nb_evaluate. -#}
{% macro stored_evaluate() -%}
{%- set judging = dict(sqlnb.judging({}, none), positive_sql='(select chosen_class from nb__options)') -%}
{%- set column = sqlnb.spliced_name(sqlnb.name_or_none("case when coalesce(cast(detail as varchar), 'summary') = 'summary' then per end")) -%}
{%- set leading = sqlnb.spliced("case when per is null then '' else " ~ sqlnb.as_string('per as ' ~ column ~ ', ') ~ ' end') -%}
{%- set tables = sqlnb.evaluation_tables(sqlnb.summary_table(judging, leading)) -%}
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
{%- set per = {'name': '(select chosen_per from nb__options)', 'sql': column} -%}
with {{ sqlnb.stored_evaluation(sqlnb.model_name(), judging, '(select chosen_weight from nb__options)', per, problem) }}

{{ sqlnb.if_sound(sqlnb.spliced(result)) }}
{%- endmacro %}

{% macro stored_judging() -%}
select
    cast(detail as varchar) as chosen_detail,
    {{ sqlnb.key_of_text(sqlnb.key('positive', 'text'), sqlnb.form_of('positive')) }} as chosen_class,
    cast(weight as varchar) as chosen_weight,
    cast(per as varchar) as chosen_per
{%- endmacro %}
