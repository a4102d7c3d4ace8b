{#- Brings models and batches to one type of class, so that their rows can be added up. -#}

{#- The first type that holds the classes of all `holders`, each a [relation, column], unchanged.
    So the model's type stays until a class arrives that it cannot hold. -#}
{% macro class_type(holders, label) %}
    {%- set columns = holders | map('last') | selectattr('is_empty', 'undefined') | list -%}
    {%- set types = columns | map(attribute='type') | unique(case_sensitive=true) | list -%}
    {%- if types | length == 1 %}{{ return(types[0]) }}{% endif -%}
    {%- set widest = {'text': [sqlnb.type_name('text')], 'number': [sqlnb.type_name('integer'), sqlnb.type_name('real')]}.get(columns[0].family, []) -%}
    {%- for type in types + widest -%}
        {%- set changes = [] -%}
        {%- for relation, column in holders if column.type != type -%}
            {%- set select -%}
                select 1 from (select distinct {{ sqlnb.exact(column) }} as class from {{ relation }}) as nb__classes
                where {{ sqlnb.key('class', column.form) }} is not null and {{ sqlnb.key('class', column.form) }}
                    is distinct from {{ sqlnb.key(sqlnb.as_type_or_null('class', type), sqlnb.form(type | upper)) }}
            {%- endset -%}
            {%- do changes.append(select) -%}
        {%- endfor -%}
        {%- if not run_query(sqlnb.unioned(changes) ~ ' limit 1') | length %}{{ return(type) }}{% endif -%}
    {%- endfor -%}
    {{ sqlnb.refuse("The label '" ~ label ~ "' is of the types " ~ types | join(' and ') ~ ', and neither holds every class. Cast it first.') }}
{% endmacro %}

{#- Rows in the model's layout, with classes of `type`, and negated if they are to be taken away. -#}
{% macro addends(rows, type, negated=false) -%}
select {% for column in sqlnb.model_columns() -%}
    {%- if column == 'class' %}cast(class as {{ type }}) as
    {%- elif negated and column in ('row_count', 'n', 'm2') %}-{{ column }} as
    {%- endif %} {{ column }}{{ ', ' if not loop.last }}
{%- endfor %}
from {{ rows }}
{%- endmacro %}
