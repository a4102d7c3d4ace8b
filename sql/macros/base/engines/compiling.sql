{#- The primitives that only dbt calls, for an engine that cannot plan a long chain of CTEs. -#}

{#- The node's SELECT, for a `query` from `assembled`. Binning and subtracting make it long. -#}
{% macro assembly(query, is_long) %}{{ return(adapter.dispatch('sqlnb_assembly', 'sqlnb')(query, is_long)) }}{% endmacro %}
{% macro default__sqlnb_assembly(query, is_long) %}{{ return(query) }}{% endmacro %}

{#- CTEs that read only a model, and that very many others will read. -#}
{% macro worked_ahead(ctes) %}{{ return(adapter.dispatch('sqlnb_worked_ahead', 'sqlnb')(ctes)) }}{% endmacro %}
{% macro default__sqlnb_worked_ahead(ctes) %}{{ return(ctes) }}{% endmacro %}

{#- Whether the node's query runs once, now, rather than each time it is read. -#}
{% macro is_stored() %}
    {{ return(model.get('config', {}).get('materialized') in ('table', 'incremental')) }}
{% endmacro %}
