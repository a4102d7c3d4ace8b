{#- Notices that only a finished table can give. -#}

{#- While dbt parses a node, gives it a hook that calls the macro `name` once it is built. -#}
{% macro after_build(name) %}
    {%- if model.get('resource_type') == 'model' %}{% do config(post_hook='{{ sqlnb.' ~ name ~ '() }}') %}{% endif -%}
    {{ return('') }}
{% endmacro %}

{% macro log_leaks() %}
    {%- if execute and not sqlnb.is_dry_run() and (sqlnb.is_stored() or sqlnb.traits().shares_ctes) and sqlnb.holds_model(this) -%}
        {%- do sqlnb.prepare_planner() -%}
        {%- set query -%}
            with nb__built as {{ sqlnb.materialized(not sqlnb.is_stored()) }} (select * from {{ this }})
            select feature from ({{ sqlnb.leaks('nb__built') }}) as nb__leaks order by feature
        {%- endset -%}
        {%- set names = run_query(query) | map('first') | join("', '") -%}
        {%- if names %}{% do log('sqlnb: ' ~ this.identifier ~ ': ' ~ sqlnb.leak_warning() ~ " '" ~ names ~ "'.", info=true) %}{% endif -%}
    {%- endif -%}
    {{ return('') }}
{% endmacro %}

{#- For a table that keeps the answers of one model among its parents. -#}
{% macro log_no_evidence() %}
    {%- set columns = sqlnb.columns(this | string) if execute and sqlnb.is_stored() and not sqlnb.is_dry_run() else {} -%}
    {%- set models = [] -%}
    {%- for parent in (sqlnb.parent_nodes() if 'prediction' in columns and 'confidence' in columns and columns.confidence.form == 'float' else []) if parent.relation_name -%}
        {#- The catalog answers for any parent, where a query might be forbidden. -#}
        {%- set built = adapter.get_relation(parent.database, parent.schema, parent.alias or parent.identifier) -%}
        {%- set names = adapter.get_columns_in_relation(built) | map(attribute='name') | list if built and built.is_table else [] -%}
        {%- if sqlnb.is_model_layout(names) and sqlnb.has_rows(parent.relation_name) %}{% do models.append(parent.relation_name) %}{% endif -%}
    {%- endfor -%}
    {%- set count = sqlnb.count_without_evidence(this, sqlnb.blank_posteriors(models[0])) if models | length == 1 else 0 -%}
    {%- if count %}{% do log('sqlnb: ' ~ this.identifier ~ ': ' ~ sqlnb.no_evidence_notice(count), info=true) %}{% endif -%}
    {{ return('') }}
{% endmacro %}
