{#- A column's form is its type with the engine's spelling taken away. Its family says which
    forms can mean the same, so that a model trained on one scores the others. -#}

{% macro families() %}
    {{ return({
        'integer': 'number', 'decimal': 'number', 'float': 'number',
        'text': 'text', 'enum': 'text', 'uuid': 'text',
        'boolean': 'boolean',
        'date': 'date', 'timestamp': 'timestamp', 'zoned': 'timestamp',
        'time': 'time', 'interval': 'interval',
        'list': 'list', 'map': 'list', 'struct': 'list', 'json': 'list',
        'null': 'null', 'other': 'other',
    }) }}
{% endmacro %}

{% macro ordered_families() %}
    {{ return(['number', 'date', 'timestamp', 'time', 'interval']) }}
{% endmacro %}

{#- Families that differ and still compare: a date is the timestamp of its midnight. -#}
{% macro calendar_families() %}
    {{ return(['date', 'timestamp']) }}
{% endmacro %}

{#- A relation's columns by name, each with its `name`, `sql`, `type`, `form` and `family`, and
    whether it `is_single`, a 4-byte float. Some may have `codes` (routes/count/codes.sql). -#}
{% macro columns(relation) %}
    {%- set columns = {} -%}
    {%- set forms = {} -%}
    {%- set families = sqlnb.families() -%}
    {%- for name, type in sqlnb.column_types(relation) -%}
        {%- if type not in forms %}{% do forms.update({type: sqlnb.form(type)}) %}{% endif -%}
        {%- do columns.update({name: {
            'name': name, 'sql': sqlnb.column_sql(name, type), 'type': type,
            'form': forms[type], 'family': families[forms[type]], 'is_single': type | lower in ('float', 'real'),
        }}) -%}
    {%- endfor -%}
    {%- for name, codes in sqlnb.frame_codes().items() if name in columns -%}
        {%- do columns[codes.of].update({'codes': dict(codes, sql=columns.pop(name).sql)}) -%}
    {%- endfor -%}
    {{ return(columns) }}
{% endmacro %}

{% macro form(type) %}
    {%- for form, pattern in sqlnb.form_patterns() if modules.re.search(pattern, type) -%}
        {{ return(form) }}
    {%- endfor -%}
    {{ return('other') }}
{% endmacro %}

{#- The same, decided in SQL, for queries that are written before their tables are known. -#}
{% macro form_of(x) %}{{ sqlnb.form_of_type(sqlnb.type_of(x)) }}{% endmacro %}

{% macro form_of_type(type) -%}
    case {%- for form, pattern in sqlnb.form_patterns() %} when {{ sqlnb.matches(type, pattern) }} then '{{ form }}'{% endfor %} else 'other' end
{%- endmacro %}

{#- The spare columns by name, each with the column that it is `of`, and its `values`. -#}
{% macro frame_codes() %}{{ return({}) }}{% endmacro %}
