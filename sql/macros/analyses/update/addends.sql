{#- Brings models and batches to one type of class, and of each column in `by`, so that their rows can be added up. -#}

{#- The first type that holds the values of all `holders`, each a [relation, column], unchanged.
    So the model's type stays until a value arrives that it cannot hold. -#}
{% macro common_type(holders, name) %}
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
    {{ sqlnb.refuse("The column '" ~ name ~ "' is of the types " ~ types | join(' and ') ~ ', and neither holds every value. Cast it first.') }}
{% endmacro %}

{#- `bys` has the `by` columns of each of `relations`. Gives the last, with the `kept_type` of each. -#}
{% macro common_by(relations, bys) %}
    {%- set by = [] -%}
    {%- for alike in zip(*bys) -%}
        {%- do by.append(dict(alike[-1], kept_type=sqlnb.common_type(zip(relations, alike) | list, alike[0].name))) -%}
    {%- endfor -%}
    {{ return(by) }}
{% endmacro %}

{#- The rows of all `selects`, which select as `segments_of` does, each of `by` in its `kept_type`. -#}
{% macro all_segments(selects, by) %}
    {%- set cells, typed = ['segment'], [] -%}
    {%- for column in by -%}
        {%- do cells.append('cast(' ~ sqlnb.by_column(column.name) ~ ' as ' ~ column.kept_type ~ ') as ' ~ sqlnb.by_column(column.name)) -%}
    {%- endfor -%}
    {%- for select in selects %}{% do typed.append('select ' ~ cells | join(', ') ~ ' from (' ~ select ~ ') as nb__untyped') %}{% endfor -%}
    {{ return(sqlnb.unioned(typed) if by else none) }}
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
