{#- The evidence of each row of `source`, for each feature and class. -#}
{% macro explain(model, source, top=none, keep=none, prior=false) %}
    {{ return(sqlnb.past_sqlparse(sqlnb.explanation_query(model, source, top, keep, prior)) if execute else '') }}
{% endmacro %}

{% macro explanation_query(model, source, top, keep, prior) %}
    {%- set options = sqlnb.explain_options(top, prior) -%}
    {%- set table, rows = sqlnb.input_sql(model, 'the model'), sqlnb.input_sql(source, 'the rows to explain') -%}
    {%- set placeholder = sqlnb.placeholder(table ~ ' ' ~ rows) -%}
    {%- if placeholder %}{{ return(placeholder) }}{% endif -%}

    {%- set name = table if model is string else model.identifier -%}
    {%- if not sqlnb.is_ephemeral(table) %}{% do sqlnb.check_model_columns(sqlnb.columns(table), name) %}{% endif -%}
    {%- if sqlnb.is_ephemeral(table ~ rows) -%}
        {{ return(sqlnb.explained_unseen(table, sqlnb.literal(name), rows, options, keep)) }}
    {%- elif sqlnb.is_stored() and sqlnb.has_rows(table) -%}
        {%- do sqlnb.log_all(sqlnb.unknown_segment_notices(table, sqlnb.segmented_by(sqlnb.columns(table)), rows)) -%}
        {#- Only a query that runs once may hold the model. -#}
        {%- set opened = {'sql': rows, 'is_table': sqlnb.is_whole_table(source, rows)} -%}
        {%- set plan = options.top and sqlnb.route(table, sqlnb.described(table, name), opened, {'top': options.top}) -%}
        {%- if plan -%}
            {%- set plan = sqlnb.reason_plan(plan, opened) -%}
            {{ return(sqlnb.wide_explain(plan, opened, '(' ~ sqlnb.numbered_reasons(table, plan) ~ ')', options, keep)) }}
        {%- endif -%}
    {%- endif -%}
    {{ return(sqlnb.explained_live(table, sqlnb.literal(name), rows, options, keep)) }}
{% endmacro %}

{#- Explains with whatever the model holds when the query runs. -#}
{% macro explained_live(model, name, rows, options, keep) -%}
{%- set columns = sqlnb.columns(rows) -%}
{%- set names = 'select name from ' ~ sqlnb.constant_rows({'name': 'text'}, columns | batch(1) | list) ~ ' as nb__given' -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% set by = sqlnb.live_input(steps, model, rows, columns) %}
{% do sqlnb.worked_ahead(steps, sqlnb.explanation_estimates, model) %}
{% do sqlnb.long_cells(steps, sqlnb.raw_cells(columns.values())) %}

{{ sqlnb.long_explanation(steps, options, sqlnb.explained_keep(columns, keep, options), sqlnb.scoring_problem(model, name, names, [], sqlnb.by_setting(by))) }}
{% endcall %}
{%- endmacro %}
