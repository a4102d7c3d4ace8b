{#- A row of scores for each row of `source`. Further options go to the form that scores. -#}
{% macro predict(model, source, keep=none, probabilities=false, where=none, new_by=none) %}
    {%- set output = dict(kwargs, keep=keep, probabilities=probabilities) -%}
    {{ return(sqlnb.past_sqlparse(sqlnb.prediction_query(model, source, output, where, new_by)) if execute else sqlnb.after_build('log_no_evidence')) }}
{% endmacro %}

{% macro prediction_query(model, source, output, where, new_by) %}
    {%- do sqlnb.shown_classes(output.probabilities, none) -%}
    {%- set table = sqlnb.input_sql(model, 'the model') -%}
    {%- set rows = sqlnb.input_sql(source, 'the rows to score') -%}
    {%- set placeholder = sqlnb.placeholder(table ~ ' ' ~ rows ~ ' ' ~ where) -%}
    {%- if placeholder %}{{ return(placeholder) }}{% endif -%}
    {%- if new_by is not none -%}
        {%- set rows = sqlnb.unscored(rows, where or 'true', sqlnb.key_names(new_by, rows, output.keep), this if is_incremental() else none) -%}
    {%- elif where -%}
        {%- set rows = '(select * from ' ~ rows ~ ' where ' ~ where ~ '\n) as nb__chosen' -%}
    {%- endif -%}

    {%- set name = table if model is string else model.identifier -%}
    {%- if not sqlnb.is_ephemeral(table) -%}
        {%- do sqlnb.check_model_columns(sqlnb.columns(table), name) -%}
    {%- endif -%}
    {#- Only a query that runs once may hold the model. The long form reads it as it runs, so it
        also leaves an empty model to fail then, if there is anything to score. -#}
    {%- if sqlnb.is_ephemeral(table ~ rows) -%}
        {{ return(sqlnb.predicted_unseen(table, rows, **output)) }}
    {%- elif not sqlnb.is_stored() or not sqlnb.has_rows(table) -%}
        {%- if not sqlnb.traits().shares_ctes -%}
            {{ sqlnb.refuse("Spark cannot plan this as a view, or for an empty model. Use materialized='table', and fit the model on rows.") }}
        {%- endif -%}
        {{ return(sqlnb.long_predict(table, rows, **output)) }}
    {%- endif -%}
    {%- set opened = {'sql': rows, 'is_table': sqlnb.is_whole_table(source, rows), 'ordered': false} -%}
    {%- set description = sqlnb.described(table, name) -%}
    {%- set plan = sqlnb.route(table, description, opened, output, is_one_query=true) -%}
    {%- do sqlnb.log_all(sqlnb.unknown_segment_notices(table, description.by, rows)) -%}
    {%- if not plan %}{{ return(sqlnb.held_predict(sqlnb.scorer(description, is_one_query=true), table, description, opened, **output)) }}{% endif -%}
    {{ return(sqlnb.wide_predict(plan, opened, sqlnb.computed_terms(table, plan), **output)) }}
{% endmacro %}

{% macro key_names(new_by, rows, keep) %}
    {%- set names = sqlnb.listed('new_by', new_by) or sqlnb.refuse('new_by must name a column.') -%}
    {%- for name in names -%}
        {%- if not sqlnb.is_ephemeral(rows) %}{% do sqlnb.named_column(sqlnb.columns(rows), name, 'the key in new_by') %}{% endif -%}
        {%- if keep is not none and name not in sqlnb.listed('keep', keep) -%}
            {{ sqlnb.refuse("new_by finds scored rows by '" ~ name ~ "', so keep must name it too.") }}
        {%- endif -%}
    {%- endfor -%}
    {{ return(names) }}
{% endmacro %}

{#- The `rows` that meet `condition`, and whose `keys` are not in the table `scored`, if there is one.
    NOT EXISTS is a hash join on every engine, and a NULL in `scored` does not stop it. -#}
{% macro unscored(rows, condition, keys, scored) -%}
(
    select * from (
        select * from {{ rows }}
        where ({{ condition }}
        ) and case
            {#- An engine may test this first, so it tests the condition too. #}
            {%- for key in keys %}
            when {{ sqlnb.quoted(key) }} is null and ({{ condition }}
            ) then {{ sqlnb.fail(sqlnb.literal("The key '" ~ key ~ "' is NULL in some rows, so nothing says whether they are new. Fill it in, or leave them out with where.")) }}
            {%- endfor %}
            else true
        end
    ) as nb__keyed
    {%- if scored %}
    where not exists (
        select 1 from {{ scored }} as nb__old
        where {% for key in keys %}nb__old.{{ sqlnb.quoted(key) }} = nb__keyed.{{ sqlnb.quoted(key) }}{{ ' and ' if not loop.last }}{% endfor %}
    )
    {%- endif %}
) as nb__chosen
{%- endmacro %}
