{#- Numbering a source's rows. -#}

{#- Whether a source is a table, with no column that hides the engine's own row ids. -#}
{% macro shows_row_ids(source, columns) %}
    {{ return(source.get('is_table') and 'rowid' not in columns | map('lower')) }}
{% endmacro %}

{#- Adds the step `name`, with `selected` from a source, and nb__row, which counts from 1 without gaps. -#}
{% macro counted_from_one(steps, name, source, columns, selected) %}
    {%- set has_ids = sqlnb.traits().has_row_ids and sqlnb.shows_row_ids(source, columns)
        and run_query('select 1 from ' ~ source.sql ~ ' having max(rowid) + 1 = count(*)') | length -%}
    {%- do sqlnb.numbered(steps, name, source.sql, selected | unique(case_sensitive=true) | list, has_ids) -%}
{% endmacro %}
