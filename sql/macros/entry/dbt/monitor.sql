{#- A row for each column that training considered. -#}
{% macro features(model) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set table = sqlnb.input_sql(model, 'the model') -%}
    {%- set placeholder = sqlnb.placeholder(table) -%}
    {%- if not placeholder and not sqlnb.is_ephemeral(table) -%}
        {%- do sqlnb.check_model_columns(sqlnb.columns(table), table if model is string else model.identifier) -%}
    {%- endif -%}
    {{ return(placeholder or sqlnb.past_sqlparse(sqlnb.importances(table))) }}
{% endmacro %}

{#- A row for each feature: how `source` differs from the training rows. -#}
{% macro drift(model, source) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set table, rows = sqlnb.input_sql(model, 'the model'), sqlnb.input_sql(source, 'the rows to compare') -%}
    {%- set stand_in = sqlnb.stand_in(table, rows) -%}
    {%- if stand_in -%}
        {{ return(stand_in) }}
    {%- elif sqlnb.is_dry_run() -%}
        {{ return(sqlnb.drift_comparison(table, table, {'weight': none}) ~ '\nlimit 0') }}
    {%- endif -%}
    {%- set plan = sqlnb.drift_plan(sqlnb.described(table, table if model is string else model.identifier), rows) -%}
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
