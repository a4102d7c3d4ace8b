{#- Fits on the first run, and afterwards adds the rows whose `watermark` is above any that the
    model has counted. The highest is kept among its settings, and is read and written by the
    statement that counts, so no run can count a row again. -#}
{% macro fit_incrementally(source, label, watermark) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- do sqlnb.check_replaces_rows() -%}
    {%- if watermark is undefined -%}
        {{ sqlnb.refuse("Name a column that is higher in newer rows, such as watermark='loaded_at'.") }}
    {%- endif -%}
    {%- set rows = sqlnb.input_sql(source, 'the training rows') -%}
    {%- set stand_in = sqlnb.placeholder(rows) -%}
    {%- if stand_in %}{{ return(stand_in) }}{% endif -%}
    {%- do sqlnb.check_inspectable(rows) -%}
    {%- set column = sqlnb.named_column(sqlnb.columns(rows), watermark, 'the watermark') -%}

    {%- if is_incremental() and sqlnb.has_rows(this | string) -%}
        {%- set stated = 'select detail from ' ~ this ~ " where part = 'setting' and feature is null and value = " -%}
        {%- if run_query(stated ~ "'watermark_column'") | map('first') | list != [watermark] -%}
            {{ sqlnb.refuse("The model does not know which values of '" ~ watermark ~ "' it has counted. Run with --full-refresh.") }}
        {%- endif -%}
        {%- set highest = 'cast((' ~ stated ~ "'watermark') as " ~ column.type ~ ')' -%}
        {%- set rows = '(select * from ' ~ rows ~ ' where ' ~ column.sql ~ ' > ' ~ highest ~ ' or ' ~ column.sql ~ ' is null) as nb__new' -%}
        {{ return(sqlnb.watermarked(sqlnb.updated(this, rows), rows, column, highest)) }}
    {%- endif -%}

    {%- set options = sqlnb.fit_options(kwargs) -%}
    {%- set is_named = watermark in (options.features or []) + options.kinds | list + options.bins | list -%}
    {%- set fitted = sqlnb.fit(source, label, **dict(kwargs, exclude=options.exclude + ([] if is_named else [watermark]))) -%}
    {{ return(sqlnb.watermarked(fitted, rows, column, 'null') if sqlnb.has_rows(rows) else fitted) }}
{% endmacro %}

{#- `model`, stating the highest value of `column` in `rows`, or else `highest`. -#}
{% macro watermarked(model, rows, column, highest) -%}
with nb__trained as (
{{ model }}
),

nb__watermark as (
    select case
        when count({{ column.sql }}) < count(*)
            then {{ sqlnb.as_text(sqlnb.fail(sqlnb.literal("The watermark '" ~ column.name ~ "' is NULL in some rows, so nothing says whether they are new. Fill it in."))) }}
        else {{ sqlnb.as_text('coalesce(max(' ~ column.sql ~ '), ' ~ highest ~ ')') }}
    end as highest
    from {{ rows }}
),

nb__marked as (
    select * from nb__trained where part <> 'setting' or value not in ('size', 'watermark', 'watermark_column')
    union all
    select {{ sqlnb.model_row('setting', {'value': "'watermark'", 'detail': 'highest'}) }} from nb__watermark
    union all
    select {{ sqlnb.model_row('setting', {'value': "'watermark_column'", 'detail': sqlnb.literal(column.name)}) }}
)

{{ sqlnb.with_size('nb__marked') }}
{%- endmacro %}
