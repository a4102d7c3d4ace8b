{#- How a cell becomes what the model knows: a text key, or a number. NULL means no evidence. -#}

{#- The column as it should be grouped or compared. -#}
{% macro exact(column) -%}
    {{ sqlnb.key(column.sql, 'text') if column.form == 'text' else column.sql }}
{%- endmacro %}

{#- One text for each value: 1, 1.0 and 1.00 share a key, and distinct values never do. -#}
{% macro key(x, form) -%}
    {%- if form == 'text' -%}
        {{ sqlnb.bytewise(sqlnb.as_text(x)) }}
    {%- elif form == 'decimal' -%}
        {%- set padded = 'replace(' ~ sqlnb.replace_matches(sqlnb.as_text(x), '^[.]', '0.') ~ ", '-.', '-0.')" -%}
        {%- set digits = sqlnb.replace_matches(padded, '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') -%}
        {{ 'case when ' ~ sqlnb.as_text(x) ~ " not in ('NaN', 'Infinity', '-Infinity') then " ~ digits ~ ' end' if form in sqlnb.forms_with_nan() else digits }}
    {%- elif form == 'float' -%}
        {{ sqlnb.usually_spelled(sqlnb.float_key(x), form) }}
    {%- elif form == 'interval' -%}
        {{ sqlnb.usually_spelled(sqlnb.as_text(x), form) }}
    {%- elif form in ('date', 'timestamp', 'zoned') -%}
        {{ sqlnb.replace_matches(sqlnb.moment_text(sqlnb.in_utc(sqlnb.without_nanoseconds(x) if form == 'timestamp' else x, form)), ' 00:00:00$', '') }}
    {%- else -%}
        {{ sqlnb.as_text(x) }}
    {%- endif -%}
{%- endmacro %}

{#- The forms whose key is not simply their text. -#}
{% macro respelled_forms() %}{{ return(['decimal', 'float', 'date', 'timestamp', 'zoned']) }}{% endmacro %}

{#- The shortest digits that name the number, written out without an exponent. -#}
{% macro float_key(x) -%}
    {%- set number = sqlnb.as_real(x) -%}
    {%- set text = 'lower(' ~ sqlnb.as_text(x) ~ ')' -%}
    {%- set digits = sqlnb.replace_matches(text, '[-.]|0*e.*', '') -%}
    {%- set exponent = "cast(split_part(" ~ text ~ ", 'e', 2) as integer)" -%}
    case
        when not abs({{ number }}) < {{ sqlnb.real('inf') }} then null
        when {{ number }} = {{ sqlnb.floored(number) }} and abs({{ number }}) < 9e18
            then {{ sqlnb.as_text('cast(' ~ number ~ ' as bigint)') }}
        when {{ text }} not like '%e%' then {{ text }}
        else case when {{ number }} < 0 then '-' else '' end || case
            when {{ exponent }} < 0 then '0.' || repeat('0', -1 - {{ exponent }}) || {{ digits }}
            when {{ number }} = {{ sqlnb.floored(number) }} then rpad({{ digits }}, {{ exponent }} + 1, '0')
            else left({{ digits }}, {{ exponent }} + 1) || '.' || substr({{ digits }}, {{ exponent }} + 2)
        end
    end
{%- endmacro %}

{#- The key of a class that the user wrote as a constant. -#}
{% macro class_key(class) %}
    {%- if class is string -%}
        {{ return(class) }}
    {%- elif class | string in ('True', 'False') -%}
        {{ return(class | string | lower) }}
    {%- elif class is number and (class | float) | abs < 1e300 and class == class | int -%}
        {{ return(class | int | string) }}
    {%- elif class is number and 'e-' in class | string | lower -%}
        {%- set digits, exponent = (class | abs | string | lower).split('e-') -%}
        {{ return(('-0.' if class < 0 else '0.') ~ '0' * (exponent | int - 1) ~ digits | replace('.', '')) }}
    {%- endif -%}
    {{ return(modules.re.sub('([.][0-9]*[1-9])0+$| 00:00:00$', '\\1', class | string)) }}
{% endmacro %}

{#- A number, date or time as a double. It may still be NaN or infinite. -#}
{% macro magnitude(x, form) -%}
    {%- if form in ('date', 'timestamp', 'zoned', 'time', 'interval') -%}
        {{ sqlnb.seconds(sqlnb.in_utc(x, form)) }}
    {%- else -%}
        {{ sqlnb.as_real(x) }}
    {%- endif -%}
{%- endmacro %}

{#- False for NaN, infinities, and numbers so large that their squares would overflow a sum. -#}
{% macro is_usable(x) -%}
    abs({{ x }}) < 1e100
{%- endmacro %}

{% macro number(x, form) -%}
    {%- set magnitude = sqlnb.magnitude(x, form) -%}
    {%- if form in sqlnb.forms_with_nan() -%}
        case when {{ sqlnb.is_usable(magnitude) }} then {{ magnitude }} end
    {%- else -%}
        {{ magnitude }}
    {%- endif -%}
{%- endmacro %}

{#- NaN sorts above infinity on every engine. -#}
{% macro is_not_nan(x) %}{{ x }} <= {{ sqlnb.real('inf') }}{% endmacro %}

{#- Stands in for every number that is too large to be usable. A power of two lies on every grid. -#}
{% macro far() %}{{ sqlnb.real(2 ** 333) }}{% endmacro %}

{#- A magnitude that is finite, and keeps its place among the usable ones. Only NaN is NULL. -#}
{% macro bounded(x, form) -%}
    {%- set magnitude = sqlnb.magnitude(x, form) -%}
    {%- if form in sqlnb.forms_with_nan() -%}
        case when {{ sqlnb.is_usable(magnitude) }} then {{ magnitude }} when {{ sqlnb.is_not_nan(magnitude) }} then sign({{ magnitude }}) * {{ sqlnb.far() }} end
    {%- elif form in ('date', 'timestamp', 'zoned') -%}
        {#- An infinite date has no magnitude, and its text is that of an infinite number. -#}
        coalesce({{ magnitude }}, sign({{ sqlnb.as_real(sqlnb.as_text(x)) }}) * {{ sqlnb.far() }})
    {%- else -%}
        {{ magnitude }}
    {%- endif -%}
{%- endmacro %}

{#- The key of a cell whose type is unknown when the query is written. -#}
{% macro any_key(x) -%}
    case {{ sqlnb.form_of(x) }}
    {%- for form in sqlnb.respelled_forms() %}
        when '{{ form }}' then {{ sqlnb.key(sqlnb.retyped(x, form), form) }}
    {%- endfor %}
        else {{ sqlnb.key(x, 'text') }}
    end
{%- endmacro %}
