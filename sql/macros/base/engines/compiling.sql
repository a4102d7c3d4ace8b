{#- The primitives by which dbt helps an engine that cannot plan a long chain of CTEs. -#}

{#- `with_steps`, for a query that `is_long`. -#}
{% macro long_query(steps, select) %}{{ return(adapter.dispatch('sqlnb_long_query', 'sqlnb')(steps, select)) }}{% endmacro %}
{% macro default__sqlnb_long_query(steps, select) %}{{ return(sqlnb.with_steps(steps, select)) }}{% endmacro %}

{#- Adds the steps of the macro `adding`, which read no others, and which very many may read. -#}
{% macro worked_ahead(steps, adding) %}
    {%- set added = [] -%}
    {%- do adding(added, *varargs) -%}
    {%- do steps.extend(adapter.dispatch('sqlnb_worked_ahead', 'sqlnb')(added)) -%}
{% endmacro %}
{% macro default__sqlnb_worked_ahead(steps) %}{{ return(steps) }}{% endmacro %}

{#- Whether the node's query runs once, now, rather than each time it is read. -#}
{% macro is_stored() %}
    {{ return(model.get('config', {}).get('materialized') in ('table', 'incremental')) }}
{% endmacro %}
