{#- Changed models, each as one SELECT of the whole model. -#}

{% macro updated(model, source) %}{{ return(sqlnb.changed_by(model, source, forgets=false)) }}{% endmacro %}

{#- dbt holds a package's macros in a dictionary, whose own `update` hides this one from
    `sqlnb.update`. It answers to `sqlnb['update']`. -#}
{% macro update(model, source) %}{{ return(sqlnb.updated(model, source)) }}{% endmacro %}

{% macro forget(model, source) %}{{ return(sqlnb.changed_by(model, source, forgets=true)) }}{% endmacro %}

{% macro merge(models) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- if models is string or models is not sequence or models.identifier is defined -%}
        {{ sqlnb.refuse("Give the models to merge as a list, such as [ref('north'), ref('south')].") }}
    {%- endif -%}
    {%- set described = [] -%}
    {%- for model in models -%}
        {%- set table = sqlnb.input_sql(model, 'each model') -%}
        {%- set stand_in = sqlnb.stand_in(table) -%}
        {%- if stand_in or sqlnb.is_dry_run() %}{{ return(stand_in or sqlnb.kept_model('select * from ' ~ table)) }}{% endif -%}
        {%- set about = sqlnb.described(table, table if model is string else model.identifier) -%}
        {%- do described.append([sqlnb.as_compiled(table), about]) -%}
    {%- endfor -%}
    {{ return(sqlnb.past_sqlparse(sqlnb.merged(described))) }}
{% endmacro %}

{% macro changed_by(model, source, forgets) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set table = sqlnb.input_sql(model, 'the model') -%}
    {%- set rows = sqlnb.input_sql(source, 'the rows') -%}
    {%- set stand_in = sqlnb.stand_in(table, rows) -%}
    {%- if stand_in or sqlnb.is_dry_run() %}{{ return(stand_in or sqlnb.kept_model('select * from ' ~ table)) }}{% endif -%}
    {%- set about = sqlnb.described(table, table if model is string else model.identifier) -%}
    {#- A table that replaces its own rows cannot change its types. -#}
    {%- set plan = sqlnb.batch_plan(table, about, rows, forgets and not sqlnb.is_own_table(table)) -%}
    {%- if sqlnb.is_own_table(table) -%}
        {%- do sqlnb.check_replaces_rows() -%}
        {%- if plan.class_type != plan.about.class_column.type -%}
            {{ sqlnb.refuse('A new class does not fit the type ' ~ plan.about.class_column.type ~ ' of the model. Run with --full-refresh.') }}
        {%- endif -%}
        {%- for stored, column in zip(about.by, plan.by) if column.kept_type != stored.type -%}
            {{ sqlnb.refuse("A new value of '" ~ stored.name ~ "' does not fit the type " ~ stored.type ~ ' of the model. Run with --full-refresh.') }}
        {%- endfor -%}
    {%- endif -%}
    {%- do sqlnb.log_omissions(dict(plan, candidates=[])) -%}
    {{ return(sqlnb.past_sqlparse(sqlnb.with_batch(dict(plan, model=sqlnb.as_compiled(table)), forgets))) }}
{% endmacro %}

{% macro is_own_table(table) %}{{ return(table == this | string) }}{% endmacro %}

{#- Every part of a model outlasts an update, so that key makes dbt replace all its rows. -#}
{% macro check_replaces_rows() %}
    {%- set config = model.get('config', {}) -%}
    {%- if config.get('materialized') != 'incremental' or config.get('incremental_strategy') != 'delete+insert'
        or config.get('unique_key') not in ('part', ['part']) -%}
        {{ sqlnb.refuse("A model that updates itself needs config(materialized='incremental', incremental_strategy='delete+insert', unique_key='part').") }}
    {%- endif -%}
{% endmacro %}
