{#- A model, as one SELECT over `source`. The options are in bayes/prepare/options.sql. -#}
{% macro fit(source, label) %}
    {{ return(sqlnb.past_sqlparse(sqlnb.training_query(source, label, kwargs)) if execute else sqlnb.after_build('log_leaks')) }}
{% endmacro %}

{% macro training_query(source, label, given) %}
    {%- set options = sqlnb.fit_options(given) -%}
    {%- set rows = sqlnb.input_sql(source, 'the training rows') -%}
    {%- if label is undefined -%}
        {{ sqlnb.refuse("Name the column to learn, such as label='churned'.") }}
    {%- elif options.tune -%}
        {{ sqlnb.refuse(sqlnb.message('tune_elsewhere', scorer='sqlnb.predict as a source')) }}
    {%- endif -%}
    {%- set placeholder = sqlnb.placeholder(rows) -%}
    {%- if placeholder -%}
        {{ return(placeholder) }}
    {%- elif sqlnb.is_dry_run() -%}
        {{ return(sqlnb.kept_model(sqlnb.blank_model(rows, label, given))) }}
    {%- elif sqlnb.is_ephemeral(rows) -%}
        {{ return(sqlnb.fitted_unseen(rows, label, options)) }}
    {%- elif not sqlnb.has_rows(rows) -%}
        {{ return(sqlnb.failing(sqlnb.message('no_labels', label=label), rows)) }}
    {%- endif -%}
    {%- set plan = sqlnb.routed_plan(rows, label, options) -%}
    {%- do sqlnb.log_omissions(plan) -%}
    {%- do sqlnb.log_all(sqlnb.lone_bin_notices(plan)) -%}
    {{ return(sqlnb.routed_fit(plan)) }}
{% endmacro %}

{#- A SELECT with the columns that a model of `rows` would have. -#}
{% macro blank_model(rows, label, given) %}
    {%- set plan = none if sqlnb.is_ephemeral(rows) else sqlnb.checked_plan(rows, label, given) -%}
    {%- set blank = 'select ' ~ sqlnb.model_row('class', {'class': plan.label.sql if plan else sqlnb.as_text(sqlnb.quoted(label))}) ~ ' from ' ~ rows -%}
    {%- set by = plan.by if plan else sqlnb.assumed_by(sqlnb.fit_options(given).by) -%}
    {{ return(sqlnb.with_segments(blank, by, (sqlnb.segments_of if plan else sqlnb.unseen_segments)(rows, by))) }}
{% endmacro %}

{% macro log_all(notices) %}
    {%- for notice in notices %}{% do log('sqlnb: ' ~ notice, info=true) %}{% endfor -%}
{% endmacro %}

{% macro log_omissions(plan) %}
    {%- for feature in plan.candidates if feature.kind == 'ignored' -%}
        {%- do log('sqlnb: ' ~ sqlnb.ignored_notice(feature), info=true) -%}
    {%- endfor -%}
    {%- for row in run_query(sqlnb.unlabelled_count(plan)) if row[0] -%}
        {%- do log('sqlnb: ' ~ sqlnb.unlabelled_notice(row[0], plan.label.name), info=true) -%}
    {%- endfor -%}
{% endmacro %}
