{#- The limits, and how input is refused. -#}

{% macro limits() %}
    {{ return({'features': 2000, 'classes': 10000, 'ngrams': 5}) }}
{% endmacro %}

{#- Refuses bad input while rendering, before any row is read. -#}
{% macro refuse(message) %}
    {{ exceptions.raise_compiler_error('sqlnb: ' ~ message) }}
{% endmacro %}

{#- A sentence to follow "no such name". Python supplies `suggest`; dbt has nothing like it. -#}
{% macro hint(name, known) %}
    {%- set nearest = suggest(name | string, known) if suggest is defined else '' -%}
    {{ return(nearest or ' There are: ' ~ known[:30] | join(', ') ~ (', ...' if known | length > 30 else '.')) }}
{% endmacro %}
