{#- Reading a model. -#}

{% macro priors(model) %}{{ return(sqlnb.model_view(model, sqlnb.prior_view)) }}{% endmacro %}

{% macro conditionals(model, ordered=false) %}{{ return(sqlnb.model_view(model, sqlnb.conditional_view, ordered=ordered)) }}{% endmacro %}

{#- A row for each column that training considered. -#}
{% macro features(model) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set table = sqlnb.input_sql(model, 'the model') -%}
    {{ return(sqlnb.placeholder(table) or sqlnb.past_sqlparse(sqlnb.model_view(model, sqlnb.importances, table))) }}
{% endmacro %}

{#- The query of the macro `view`, which needs the model's `by` columns. A CTE's cannot be inspected. -#}
{% macro model_view(model, view, table=none) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set table = table or model | string -%}
    {%- if sqlnb.is_ephemeral(table) or sqlnb.is_bare(model) or sqlnb.placeholder(table) -%}
        {{ return(view(sqlnb.if_segmented_by([], table, 'To show its segments, give the model as the ref() of a table or view that is built.'), **kwargs)) }}
    {%- endif -%}
    {%- set columns = sqlnb.columns(table) -%}
    {%- do sqlnb.check_model_columns(columns, table if model is string else model.identifier) -%}
    {%- set by = sqlnb.segmented_by(columns) -%}
    {%- set stale = 'The model has other segments than when this view was built. Run dbt for the view.' -%}
    {{ return(view(table if sqlnb.is_stored() else sqlnb.if_segmented_by(by, table, stale), by, **kwargs)) }}
{% endmacro %}

{#- The model `table`, which stops a query with `message` if it has other segments. -#}
{% macro if_segmented_by(by, table, message) -%}
(
    select * from {{ table }}
    where case when part = 'setting' and value = 'segmented_by' and detail <> {{ sqlnb.by_setting(by) }} then {{ sqlnb.fail(sqlnb.literal(message)) }} else true end
) as nb__as_built
{%- endmacro %}

{#- A row for each feature: how `source` differs from the training rows. -#}
{% macro drift(model, source) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set table, rows = sqlnb.input_sql(model, 'the model'), sqlnb.input_sql(source, 'the rows to compare') -%}
    {%- set stand_in = sqlnb.stand_in(table, rows) -%}
    {%- if stand_in -%}
        {{ return(stand_in) }}
    {%- elif sqlnb.is_dry_run() -%}
        {{ return(sqlnb.drift_comparison(table, table, {'weight': none, 'by': sqlnb.segmented_by(sqlnb.columns(table))}) ~ '\nlimit 0') }}
    {%- endif -%}
    {%- set description = sqlnb.described(table, table if model is string else model.identifier) -%}
    {%- set plan = sqlnb.drift_plan(description, rows) -%}
    {%- do sqlnb.log_all(sqlnb.unknown_segment_notices(table, description.by, rows)) -%}
    {%- set steps = [] %}

{% do sqlnb.step(steps, 'nb__unchecked', sqlnb.drift_counts(plan), materialized=true) %}

{#- A problem passes for a class, or the comparison would filter it out unread. #}
{% call sqlnb.step(steps, 'nb__now') %}
    select * from nb__unchecked
    union all
    select {{ sqlnb.model_row('class', {}) }} from nb__unchecked where case when part = 'problem' then {{ sqlnb.fail('detail') }} else false end
{% endcall %}

    {{ return(sqlnb.past_sqlparse(sqlnb.drift_comparison(sqlnb.as_compiled(table), 'nb__now', plan, steps))) }}
{% endmacro %}
