{#- Adding a result to a table whose columns have other types. An insert would round a value to fit. -#}

{#- A cell of the column `source` in the type of the column `target`, or NULL. Direct casts between a
    float and a decimal drop or invent digits. -#}
{% macro converted(cell, source, target) -%}
    {%- set is_spelled = [source.form, target.form] | sort == ['decimal', 'float'] -%}
    {{ sqlnb.as_type_or_null(sqlnb.as_text(cell) if is_spelled else cell, target.type) }}
{%- endmacro %}

{#- `conversions` are [source, target] pairs of columns of `rows` and of the table named `table`. -#}
{% macro refuse_losses(rows, conversions, table) %}
    {%- set query -%}
        select
        {%- for source, target in conversions %}
            min(case when {{ sqlnb.is_changed(source, target) }} then {{ sqlnb.as_text(source.sql) }} end){{ ',' if not loop.last }}
        {%- endfor %}
        from {{ rows }}
    {%- endset -%}
    {%- for (source, target), example in zip(conversions, run_query(query)[0]) if example is not none -%}
        {{ sqlnb.refuse('Cannot append to %r: its column %r is %s, which cannot hold %r. Make that column %s.'
            | format(table, target.name, target.type, example[:60], source.type)) }}
    {%- endfor -%}
{% endmacro %}

{#- Whether a value would not come back from the target as it went in. -#}
{% macro is_changed(source, target) -%}
{%- set given, stored = source.sql, sqlnb.converted(source.sql, source, target) -%}
{{ given }} is not null and (
    {{ stored }} is null
    {%- if target.family == 'text' and target.form != 'uuid' %}
    or {{ sqlnb.key(given, 'text') }} is distinct from {{ sqlnb.key(stored, 'text') }}
    {%- elif source.family == 'text' and target.family != 'list' %}
    {#- A file's kept cells are text, in which 1.5 and 1.50 are one number, and 007 is a code. #}
    {%- for type in sqlnb.widest_types(target) %}
    or {{ sqlnb.as_type_or_null(given, type) }} is distinct from {{ sqlnb.as_type_or_null(sqlnb.as_text(stored), type) }}
    {%- endfor %}
    {{ 'or ' ~ sqlnb.matches(sqlnb.as_text(given), '^0[0-9]') if target.family == 'number' }}
    {%- elif source.form in ('map', 'struct', 'json', 'other') %}
    {#- Not every engine can compare these as they are. #}
    or {{ sqlnb.as_text(given) }} is distinct from {{ sqlnb.as_text(sqlnb.converted(stored, target, source)) }}
    {%- else %}
    or {{ given }} is distinct from {{ sqlnb.converted(stored, target, source) }}
    {%- endif %}
    {#- Spark's casts ignore a length, and match a struct's fields by position. #}
    {%- for longest in modules.re.findall('^varchar[(]([0-9]+)[)]$', target.type) %}
    or length({{ sqlnb.as_text(given) }}) > {{ longest }}
    {%- endfor %}
    {{ 'or true' if source.family == target.family == 'list' and sqlnb.field_names(source) != sqlnb.field_names(target) }}
)
{%- endmacro %}

{% macro field_names(column) %}{{ return(modules.re.findall('[<,](\\w+):', column.type | lower)) }}{% endmacro %}

{#- Those in which to read a text, so as to see all that the target might drop of it. -#}
{% macro widest_types(target) %}
    {{ return(
        [sqlnb.type_name('real'), 'decimal(38, 12)'] if target.family == 'number'
        else [modules.re.sub('[(][0-9][)]', '', target.type)] if target.form in ('zoned', 'time')
        else ['timestamp'] if target.form in ('date', 'timestamp') else []
    ) }}
{% endmacro %}
