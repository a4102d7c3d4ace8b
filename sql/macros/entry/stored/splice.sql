{#- A stored macro's body is one string, which DuckDB's query() runs. So a parameter named alpha
    cannot capture a column named alpha, arguments can shape the select list, and storing is
    cheap. These write the parts of that string that vary by call. -#}

{% macro as_string(sql) %}$nb${{ sql }}$nb${% endmacro %}

{#- Leaves the string for the value of a constant expression. -#}
{% macro spliced(expression) %}$nb$ || {{ expression }} || $nb${% endmacro %}

{#- What `quoted` and `literal` do, for text that is known only at the call. -#}
{% macro spliced_name(text) %}"{{ sqlnb.spliced('replace(' ~ text ~ ", '\"', '\"\"')") }}"{% endmacro %}

{% macro spliced_literal(text) %}'{{ sqlnb.spliced('replace(' ~ text ~ ", '''', '''''')") }}'{% endmacro %}

{#- `sql` once for each element of a list, which it knows as nb__each. -#}
{% macro repeated(list, sql) -%}
    coalesce(list_aggregate(list_transform({{ list }}, lambda nb__each: {{ sqlnb.as_string(sql) }}), 'string_agg', ''), '')
{%- endmacro %}

{#- An argument as a list of texts. A lone name stands for a list of one. -#}
{% macro as_texts(argument) -%}
    case when typeof({{ argument }}) like '%]' then list_filter(try_cast({{ argument }} as varchar[]), lambda nb__text: nb__text is not null) {# -#}
    when {{ argument }} is not null then [cast({{ argument }} as varchar)] end
{%- endmacro %}

{#- A column's name that SQL can spell, whatever the argument. The checks refuse the stand-in. -#}
{% macro name_or_none(argument) -%}
    coalesce(nullif(cast({{ argument }} as varchar), ''), 'nb__none')
{%- endmacro %}
