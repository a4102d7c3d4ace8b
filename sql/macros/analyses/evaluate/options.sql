{#- What an evaluation is asked for, and the columns that it judges by. -#}

{#- The options of `evaluate`, checked: a decision (bayes/decide/options.sql) with `positive`, the key of
    the class of interest or none, and `weight`. `known` is none when the model is not. -#}
{% macro judging(given, known) %}
    {%- set own = ['positive', 'weight'] -%}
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
    {%- endif -%}
    {{ return(dict(
        decision, weight=given.get('weight'), misses=misses,
        positive=positive, positive_sql=sqlnb.as_text('null') if positive is none else sqlnb.literal(positive)
    )) }}
{% endmacro %}

{#- The label column of rows to judge, and their weight column or none. By default that is the one
    the model was trained with, if they have it. -#}
{% macro judged_columns(description, columns, source, judging) %}
    {%- set settings = description.settings -%}
    {%- set label, usual = sqlnb.matching_columns(columns, [settings.label, settings.get('weight')]) -%}
    {%- if not label -%}
        {{ sqlnb.refuse(sqlnb.message('no_label_to_judge', label=settings.label)) }}
    {%- elif sqlnb.compatible(label, description.class_column.family, source).is_empty is defined -%}
        {{ sqlnb.refuse(sqlnb.message('nothing_to_judge')) }}
    {%- endif -%}
    {%- set weight = usual.name if usual and judging.weight is none else judging.weight or none -%}
    {{ return({'label': label, 'weight': sqlnb.weight_column(columns, weight)}) }}
{% endmacro %}
