{#- Finding the columns that users name, and checking that they suit their purpose. -#}

{% macro named_column(columns, name, purpose) %}
    {%- if name is not string -%}
        {{ sqlnb.refuse(sqlnb.message('not_text', purpose=purpose) ~ (", such as '" ~ name ~ "'." if name is number else ': one column, and not its values.')) }}
    {%- elif name not in columns -%}
        {{ sqlnb.refuse(sqlnb.message('no_column', name=name, purpose=purpose) ~ sqlnb.hint(name, columns | list)) }}
    {%- endif -%}
    {{ return(columns[name]) }}
{% endmacro %}

{% macro label_column(columns, name) %}
    {%- set label = sqlnb.named_column(columns, name, 'the label') -%}
    {%- if label.family in ('list', 'other') -%}
        {{ sqlnb.refuse(sqlnb.message('label_type', name=name, type=label.type)) }}
    {%- endif -%}
    {{ return(label) }}
{% endmacro %}

{% macro weight_column(columns, name) %}
    {%- if name is none %}{{ return(none) }}{% endif -%}
    {%- set weight = sqlnb.named_column(columns, name, 'the weight') -%}
    {%- if weight.family != 'number' -%}
        {{ sqlnb.refuse(sqlnb.message('weight_type', name=name, type=weight.type)) }}
    {%- endif -%}
    {{ return(weight) }}
{% endmacro %}

{#- The column for each name that a model has stored, or none. Names match as SQL's do, ignoring case. -#}
{% macro matching_columns(columns, names) %}
    {%- set by_folded, found = dict(zip(columns | map('lower'), columns.values())), [] -%}
    {%- for name in names -%}
        {%- do found.append(none if name is none else columns.get(name) or by_folded.get(sqlnb.name_as_kept(name) | lower)) -%}
    {%- endfor -%}
    {{ return(found) }}
{% endmacro %}

{#- A column that must be there, in any letter case. -#}
{% macro matched_column(columns, name, purpose) %}
    {%- set is_respelled = name is string and name not in columns -%}
    {{ return(is_respelled and sqlnb.matching_columns(columns, [name])[0] or sqlnb.named_column(columns, name, purpose)) }}
{% endmacro %}

{#- A query could mistake such a column for one of its own. -#}
{% macro check_not_reserved(columns, otherwise) %}
    {%- for column in columns if column and column.name.lower().startswith('nb__') -%}
        {{ sqlnb.refuse(sqlnb.message('reserved', name=column.name) ~ ', or leave it out ' ~ otherwise ~ '.') }}
    {%- endfor -%}
{% endmacro %}

{#- PostgreSQL can tell such names apart, and a model could not. -#}
{% macro check_names_differ(columns) %}
    {%- set seen = {} -%}
    {%- for column in columns if seen.setdefault(column.name | lower, column.name) != column.name -%}
        {{ sqlnb.refuse("The columns '" ~ seen[column.name | lower] ~ "' and '" ~ column.name ~ "' differ only in case. Rename one, or leave it out.") }}
    {%- endfor -%}
{% endmacro %}
