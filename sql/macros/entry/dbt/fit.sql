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
        {%- set class = sqlnb.as_text(sqlnb.quoted(label)) if sqlnb.is_ephemeral(rows) else sqlnb.checked_plan(rows, label, given).label.sql -%}
        {%- set blank = [sqlnb.model_row('class', {'class': class})] -%}
        {%- for name in options.by %}{% do blank.append(sqlnb.quoted(name) ~ ' as ' ~ sqlnb.by_column(name)) %}{% endfor -%}
        {{ return(sqlnb.kept_model('select ' ~ blank | join(', ') ~ ' from ' ~ rows)) }}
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
