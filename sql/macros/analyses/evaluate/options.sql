{#- What an evaluation is asked for, and the columns that it judges by. -#}

{#- The options of `evaluate`, checked: a decision (bayes/decide/options.sql) with `positive`, the key of
    the class of interest or none, `weight` and `per`. `known` is none when the model is not. -#}
{% macro judging(given, known) %}
    {%- set own = ['positive', 'weight', 'per'] -%}
    {%- set names = own + ['threshold', 'costs', 'min_confidence', 'top_k'] -%}
    {%- set deciding = {} -%}
    {%- for name, option in given.items() if name not in own -%}
        {%- if name not in names %}{{ sqlnb.refuse(sqlnb.message('no_option', name=name) ~ sqlnb.hint(name, names)) }}{% endif -%}
        {%- do deciding.update({name: option}) -%}
    {%- endfor -%}
    {%- if deciding.get('threshold') is number and given.get('positive') is not none -%}
        {%- do deciding.update({'threshold': {sqlnb.known_class(given.positive, known, 'positive'): deciding.threshold}}) -%}
    {%- endif -%}
    {%- set decision = sqlnb.decision(deciding, known) -%}

    {%- set positive = decision.threshold.key if decision.threshold else none -%}
    {%- if given.get('positive') is not none -%}
        {%- set positive = sqlnb.known_class(given.positive, known, 'positive') -%}
    {%- endif -%}
    {%- set misses = {} -%}
    {%- for class, cost in (given.get('costs') or {}).items() if cost is number and (class is string or class is not sequence) -%}
        {%- do misses.update({sqlnb.class_key(class): cost}) -%}
    {%- endfor -%}
    {%- if given.get('weight') is true or given.get('weight') == '' -%}
        {{ sqlnb.refuse('weight must name a column, or be false for none.') }}
    {%- elif given.get('per') is not none and (given.per is not string or not given.per) -%}
        {{ sqlnb.refuse('per must name one column.') }}
    {%- elif given.get('per') | lower in sqlnb.summary_columns() -%}
        {{ sqlnb.refuse(sqlnb.message('summary_column', name=given.per)) }}
    {%- endif -%}
    {{ return(dict(
        decision, weight=given.get('weight'), per=given.get('per'), misses=misses,
        positive=positive, positive_sql=sqlnb.as_text('null') if positive is none else sqlnb.literal(positive)
    )) }}
{% endmacro %}

{#- The `judged_by` of a stored model. By default the weight is the one that it was trained with, if the rows have it. -#}
{% macro judged_columns(description, columns, source, judging) %}
    {%- set settings = description.settings -%}
    {%- set label, usual = sqlnb.matching_columns(columns, [settings.label, settings.get('weight')]) -%}
    {%- if not label -%}
        {{ sqlnb.refuse(sqlnb.message('no_label_to_judge', label=settings.label)) }}
    {%- elif sqlnb.compatible(label, description.class_column.family, source).is_empty is defined -%}
        {{ sqlnb.refuse(sqlnb.message('nothing_to_judge')) }}
    {%- endif -%}
    {%- set weight = usual.name if usual and judging.weight is none else judging.weight or none -%}
    {{ return(sqlnb.judged_by(label, sqlnb.weight_column(columns, weight), sqlnb.plain_column(columns, judging.per, 'per'))) }}
{% endmacro %}

{#- The columns that rows are judged by, of which the last two may be none, and those to be `kept` for that. -#}
{% macro judged_by(label, weight, per) %}
    {%- set kept = [label, weight, per] | select | unique(case_sensitive=true, attribute='sql') | list -%}
    {{ return({'label': label, 'weight': weight, 'per': per, 'kept': kept}) }}
{% endmacro %}

{#- The column that an option names, in any letter case, or none. -#}
{% macro plain_column(columns, name, option) %}
    {%- if name is none %}{{ return(none) }}{% endif -%}
    {%- set column = sqlnb.matched_column(columns, name, option) -%}
    {%- if column.family in ('list', 'other') -%}
        {{ sqlnb.refuse(sqlnb.message('plain_type', option=option, name=name, type=column.type)) }}
    {%- endif -%}
    {%- do sqlnb.check_not_reserved([column], 'of ' ~ option) -%}
    {{ return(column) }}
{% endmacro %}
