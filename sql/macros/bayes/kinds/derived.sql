{#- Derived kinds: one expression turns a cell's key into a value, which is then a category, or into
    a list, which is then tokens. Every interface and route can thus use them, knowing nothing else. -#}

{#- An entry for kinds.sql. `derive` is a macro from a key to a text, or to a list of texts if the kind
    `holds` tokens. Where it gives NULL, the cell is missing. -#}
{% macro derived_kind(families, holds, derive) %}
    {%- if holds not in ('value', 'tokens') or 'list' in families -%}
        {{ sqlnb.refuse("A derived kind holds 'value' or 'tokens', and accepts no lists. Any other needs its own count and cells.") }}
    {%- endif -%}
    {{ return({'families': families, 'holds': holds, 'derive': derive, 'count': sqlnb.derived_counts}) }}
{% endmacro %}

{% macro derived_kinds() %}
    {{ return(sqlnb.kinds().items() | selectattr('1.derive', 'defined') | map('first') | list) }}
{% endmacro %}

{% macro derived(kind, key) -%}
    {%- set about = sqlnb.kinds()[kind] -%}
    {%- set x = 'case when ' ~ key ~ ' is not null then ' ~ about.derive(key) ~ ' end' -%}
    {{ sqlnb.key(x, 'text') if about.holds == 'value' else x }}
{%- endmacro %}

{#- The column of texts or of lists that `kind` makes of `column`. -#}
{% macro derived_column(kind, column) %}
    {%- set form = 'text' if sqlnb.kinds()[kind].holds == 'value' else 'list' -%}
    {{ return(dict(column, sql=sqlnb.derived(kind, sqlnb.key(column.sql, column.form)), form=form, family=form, codes=none)) }}
{% endmacro %}

{% macro derived_counts(rows, feature) -%}
{%- set column = sqlnb.derived_column(feature.kind, feature) -%}
{{ (sqlnb.token_counts if column.form == 'list' else sqlnb.categorical_counts)(rows, column) }}
{%- endmacro %}

{% macro derived_cells(kind, known) -%}
{%- set is_value = sqlnb.kinds()[kind].holds == 'value' -%}
{%- set names = 'key' if is_value else 'items, ' ~ sqlnb.no_list('real') ~ ' as amounts' -%}
{%- set rows = '(select nb__row, segment, feature, ' ~ sqlnb.derived(kind, 'key') ~ ' as ' ~ names ~ ' from ' ~ known ~ ') as nb__derived' -%}
{{ (sqlnb.categorical_cells if is_value else sqlnb.listed_cells)(rows) }}
{%- endmacro %}
