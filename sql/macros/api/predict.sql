{#- A row of scores for each row of `source`. Further options go to the form that scores. -#}
{% macro predict(model, source, keep=none, probabilities=false, where=none) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set output = dict(kwargs, keep=keep, probabilities=probabilities) -%}
    {%- do sqlnb.shown_classes(probabilities, none) -%}
    {%- set table = sqlnb.input_sql(model, 'the model') -%}
    {%- set rows = sqlnb.input_sql(source, 'the rows to score') -%}
    {%- if where -%}
        {%- set rows = '(select * from ' ~ rows ~ ' where ' ~ where ~ '\n) as nb__chosen' -%}
    {%- endif -%}
    {%- set placeholder = sqlnb.placeholder(table ~ ' ' ~ rows) -%}
    {%- if placeholder %}{{ return(placeholder) }}{% endif -%}

    {%- set name = table if model is string else model.identifier -%}
    {%- if not sqlnb.is_ephemeral(table) -%}
        {%- do sqlnb.check_model_columns(sqlnb.columns(table), name) -%}
    {%- endif -%}
    {#- Only a query that runs once may hold the model. The long form reads it as it runs, so it
        also leaves an empty model to fail then, if there is anything to score. -#}
    {%- if sqlnb.is_ephemeral(rows) -%}
        {{ return(sqlnb.predicted_unseen(table, rows, **output)) }}
    {%- elif not sqlnb.is_stored() or sqlnb.is_ephemeral(table) or not sqlnb.has_rows(table) -%}
        {%- if not sqlnb.traits().shares_ctes -%}
            {{ sqlnb.refuse("Spark cannot plan this as a view, or for an empty model. Use materialized='table', and fit the model on rows.") }}
        {%- endif -%}
        {{ return(sqlnb.long_predict(table, rows, **output)) }}
    {%- endif -%}
    {%- set opened = {'sql': rows, 'is_table': sqlnb.is_whole_table(source, rows), 'ordered': false} -%}
    {%- set description = sqlnb.described(table, name) -%}
    {%- set plan = sqlnb.plan_if_wide(table, description, opened, output) -%}
    {%- if not plan %}{{ return(sqlnb.held_predict(table, description, opened, **output)) }}{% endif -%}
    {{ return(sqlnb.wide_predict(plan, opened, sqlnb.computed_terms(plan), **output)) }}
{% endmacro %}
