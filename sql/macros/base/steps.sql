{#- A query is a list of steps, and a last SELECT. Most engines run the steps as CTEs. Spark must run
    some apart, and takes them from the list, so that nothing has to read our SQL back.

        {% set steps = [] %}
        {% call sqlnb.query(steps) %}
        {% do sqlnb.estimates(steps, model) %}
        {% call sqlnb.step(steps, 'nb__likely') %} select * from nb__priors where p > 0.1 {% endcall %}
        select class from nb__likely
        {% endcall %}

    A query `is_long` if it reads little but counts, in more steps than Spark can plan at once. -#}
{% macro query(steps, is_long=false) %}
    {%- set select = caller() | trim -%}
    {{ return(sqlnb.long_query(steps, select) if is_long else sqlnb.with_steps(steps, select)) }}
{% endmacro %}

{#- Adds a step, whose SELECT is `sql` or the body of the call. If `materialized` it is computed once,
    and if that is false, afresh for each reader. A recursive step gives its `first` rows, and its
    SELECT then makes further rows from the latest, which it reads by the step's own name. -#}
{% macro step(steps, name, sql=none, materialized=none, first=none) %}
    {%- do steps.append({'name': name, 'sql': sql or caller(), 'materialized': materialized, 'first': first}) -%}
{% endmacro %}

{% macro with_steps(steps, select) -%}
{{ 'with ' ~ sqlnb.as_ctes(steps) ~ '\n\n' if steps }}{{ select }}
{%- endmacro %}

{#- The steps that the macro `adding` adds, for a query that writes its own WITH. -#}
{% macro ctes(adding) %}
    {%- set steps = [] -%}
    {%- do adding(steps, *varargs) -%}
    {{ return(sqlnb.as_ctes(steps)) }}
{% endmacro %}

{#- Says what the query being written does, for an engine whose planner needs settings for that
    (sqlnb/engines/postgres/planner.py). Python stands in for this, and keeps the hint with the SQL. -#}
{% macro planner_hint(name) %}{% endmacro %}

{% macro as_ctes(steps) -%}
{%- for step in steps -%}
{%- set hint = '' if step.materialized is none else sqlnb.materialized(step.materialized) -%}
{{ step.name }} as {{ hint ~ ' ' if hint }}(
    {%- if step.first %}
    with recursive {{ step.name }} as (
        {{ step.first | trim }}
        union all
        {{ step.sql | trim }}
    )
    select * from {{ step.name }}
{% else %}{{ step.sql }}{% endif -%}
){{ ',\n\n' if not loop.last }}
{%- endfor -%}
{%- endmacro %}
