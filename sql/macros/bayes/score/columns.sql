{#- What a scoring query reads and writes, checked before it runs. -#}

{#- The source's column for each feature, in order. -#}
{% macro feature_columns(features, columns, source) %}
    {%- set found, absent = [], [] -%}
    {%- for feature, column in zip(features, sqlnb.matching_columns(columns, features | map(attribute='name'))) -%}
        {%- if column -%}
            {%- do found.append(sqlnb.compatible(column, feature.family, source)) -%}
        {%- else -%}
            {%- do absent.append(feature.name) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- if absent -%}
        {%- set spare = columns | reject('in', features | map(attribute='name') | list) | list -%}
        {{ sqlnb.refuse(sqlnb.message(
            'lacking', hint=suggest(absent[0], spare) if suggest is defined else '',
            columns='column' ~ ('s' if absent[1:] else '') ~ " '" ~ absent[:10] | join("', '") ~ "'" ~ (' and more' if absent[10:] else '')
        )) }}
    {%- endif -%}
    {{ return(found) }}
{% endmacro %}

{#- The same for the columns `by`. Keys are text, so text can name a segment of any type, or a new one. -#}
{% macro by_inputs(by, columns, source) %}
    {%- set wanted = [] -%}
    {%- for stored, column in zip(by, sqlnb.matching_columns(columns, by | map(attribute='name'))) -%}
        {%- do wanted.append(dict(stored, family='text') if column and column.family == 'text' else stored) -%}
    {%- endfor -%}
    {{ return(sqlnb.feature_columns(wanted, columns, source)) }}
{% endmacro %}

{#- A column that holds nothing suits any feature: frames give such columns an arbitrary type. -#}
{% macro compatible(column, family, source) %}
    {%- set calendar = sqlnb.calendar_families() -%}
    {%- if column.family == family or (column.family in calendar and family in calendar) -%}
        {{ return(column) }}
    {%- elif column.family != 'null' and run_query('select 1 from ' ~ source ~ ' where ' ~ sqlnb.has_value(column) ~ ' limit 1') | length -%}
        {{ sqlnb.refuse(sqlnb.message('other_type', name=column.name, found='is of type ' ~ column.type, family=family)) }}
    {%- endif -%}
    {%- set form = 'float' if family in sqlnb.ordered_families() else 'text' -%}
    {{ return(dict(column, form=form, family=sqlnb.families()[form], is_empty=true,
        sql=sqlnb.as_real('null') if form == 'float' else sqlnb.as_text('null'))) }}
{% endmacro %}

{% macro has_value(column) -%}
    {{ sqlnb.number(column.sql, column.form) if column.form in sqlnb.forms_with_nan() else column.sql }} is not null
{%- endmacro %}

{#- The columns to carry through. -#}
{% macro kept_columns(columns, keep) %}
    {%- set kept = [] -%}
    {%- for name in (columns if keep is none else sqlnb.listed('keep', keep)) -%}
        {%- do kept.append(sqlnb.matched_column(columns, name, 'one of keep')) -%}
    {%- endfor -%}
    {{ return(kept) }}
{% endmacro %}

{#- The keys of the classes that get a p_ column. `known` is none when the model is not. -#}
{% macro shown_classes(probabilities, known) %}
    {%- if probabilities is true and known is not none and known | length > sqlnb.limits().classes -%}
        {{ sqlnb.refuse('The segments have ' ~ known | length ~ ' classes between them, too many for a column each. Set probabilities to False, or to some classes.') }}
    {%- elif probabilities is true and known is not none -%}
        {{ return(known) }}
    {%- elif probabilities is true -%}
        {{ sqlnb.refuse(sqlnb.message('unnamed_classes', example="probabilities=['yes']")) }}
    {%- endif -%}
    {%- set keys = [] -%}
    {%- for class in ([] if probabilities is false or probabilities is none else sqlnb.listed('probabilities', probabilities)) -%}
        {%- do keys.append(sqlnb.known_class(class, known, 'probabilities')) -%}
    {%- endfor -%}
    {{ return(keys) }}
{% endmacro %}

{% macro known_class(class, known, option) %}
    {%- set key = sqlnb.class_key(class) -%}
    {%- if known is not none and key not in known -%}
        {{ sqlnb.refuse(sqlnb.message('not_a_class', option=option, name=key) ~ sqlnb.hint(key, known)) }}
    {%- endif -%}
    {{ return(key) }}
{% endmacro %}

{% macro check_output_names(kept, added) %}
    {%- do sqlnb.check_not_reserved(kept, 'with keep') -%}
    {%- set seen = {} -%}
    {%- for name in kept | map(attribute='name') | list + added -%}
        {%- set kept_name = sqlnb.name_as_kept(name) | lower -%}
        {%- if seen.get(kept_name) == name -%}
            {{ sqlnb.refuse(sqlnb.message('two_columns', name=name)) }}
        {%- elif kept_name in seen -%}
            {{ sqlnb.refuse("The result would have both '" ~ seen[kept_name] ~ "' and '" ~ name
                ~ "', which SQL cannot tell apart. Leave one out with keep or probabilities.") }}
        {%- endif -%}
        {%- do seen.update({kept_name: name}) -%}
    {%- endfor -%}
{% endmacro %}
