{#- The options that shape a decision, checked. decide.sql makes the decision. -#}

{#- The options `threshold`, `costs`, `min_confidence` and `top_k`, checked. `known` has the keys
    of the model's classes, or is none when the model is not known yet. -#}
{% macro decision(given, known) %}
    {%- set options = {'threshold': none, 'costs': none, 'min_confidence': none, 'top_k': none} -%}
    {%- for name in given if name not in options -%}
        {{ sqlnb.refuse(sqlnb.message('no_option', name=name) ~ sqlnb.hint(name, options | list + ['keep', 'probabilities'])) }}
    {%- endfor -%}
    {%- do options.update(given) -%}
    {%- set decision = {'named': [], 'threshold': none, 'costs': none, 'min_confidence': options.min_confidence, 'ranks': 1} -%}

    {%- if options.threshold is not none and options.costs is not none -%}
        {{ sqlnb.refuse('Choose either threshold or costs.') }}
    {%- elif options.threshold is not none -%}
        {%- do decision.update(sqlnb.checked_threshold(options.threshold, known)) -%}
    {%- elif options.costs is not none -%}
        {%- do decision.update(sqlnb.checked_costs(options.costs, known)) -%}
    {%- endif -%}
    {%- if options.min_confidence is not none -%}
        {%- do sqlnb.check_number('min_confidence', options.min_confidence, 0, 1) -%}
    {%- endif -%}
    {%- if options.top_k is not none -%}
        {%- do sqlnb.check_number('top_k', options.top_k, 1, 100, whole=true) -%}
        {%- do decision.update({'ranks': options.top_k | int}) -%}
    {%- endif -%}
    {{ return(dict(decision, is_plain=not (decision.threshold or decision.costs or decision.ranks > 1))) }}
{% endmacro %}

{#- A bare number is for the class that sorts last, such as yes, true or 1. -#}
{% macro checked_threshold(threshold, known) %}
    {%- if known is not none and known | length != 2 -%}
        {{ sqlnb.refuse(sqlnb.message('threshold_classes', count=known | length)) }}
    {%- elif threshold is mapping and threshold | length != 1 -%}
        {{ sqlnb.refuse("threshold must name one class, such as {'yes': 0.3}.") }}
    {%- endif -%}
    {%- set key = sqlnb.known_class(threshold | first, known, 'threshold') if threshold is mapping else none -%}
    {%- set p = threshold.values() | first if threshold is mapping else threshold -%}
    {%- do sqlnb.check_number('threshold', p, 0, 1) -%}
    {{ return({'threshold': {'key': key, 'p': p}, 'named': [] if key is none else [key]}) }}
{% endmacro %}

{#- Unless `costs` says otherwise, a right answer costs 0 and a wrong one 1. `savings` has
    [true class, answer, how much more that answer saves] wherever it does. -#}
{% macro checked_costs(costs, known) %}
    {%- if costs is not mapping or not costs -%}
        {{ sqlnb.refuse("costs must map each true class to the cost of missing it, such as {'fraud': 20}, or to a cost for each answer.") }}
    {%- endif -%}
    {%- set misses, listed, named = {}, [], [] -%}
    {%- for class, entry in costs.items() -%}
        {%- set is_pair = class is sequence and class is not string and class | length == 2 -%}
        {%- set truth = sqlnb.known_class(class[0] if is_pair else class, known, 'costs') -%}
        {%- do named.append(truth) -%}
        {%- for answer, cost in ([[class[1], entry]] if is_pair else entry.items() if entry is mapping else [[none, entry]]) -%}
            {%- do sqlnb.check_number("The cost for '" ~ truth ~ "'", cost, 0 if answer is none else -1e100) -%}
            {%- if answer is none -%}
                {%- do misses.update({truth: cost}) -%}
            {%- else -%}
                {%- do listed.append([truth, sqlnb.known_class(answer, known, 'costs'), cost]) -%}
                {%- do named.append(listed[-1][1]) -%}
            {%- endif -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- set savings = [] -%}
    {%- for truth, cost in misses.items() %}{% do savings.append([truth, truth, cost - 1]) %}{% endfor -%}
    {%- for truth, answer, cost in listed -%}
        {%- do savings.append([truth, answer, (0 if truth == answer else misses.get(truth, 1)) - cost]) -%}
    {%- endfor -%}
    {{ return({'costs': {'savings': savings}, 'named': named | unique(case_sensitive=true) | list}) }}
{% endmacro %}

{% macro added_names(shown, decision=none) %}
    {%- set names = ['prediction', 'confidence'] -%}
    {%- for rank in range(2, decision.ranks + 1 if decision else 2) -%}
        {%- do names.extend(['prediction_' ~ rank, 'confidence_' ~ rank]) -%}
    {%- endfor -%}
    {%- for key in shown %}{% do names.append('p_' ~ key) %}{% endfor -%}
    {{ return(names) }}
{% endmacro %}

{#- What `decision` cannot check of a model that it does not know: messages, each NULL if all is well. -#}
{% macro decision_problem(decision) -%}
select coalesce(
    {%- for key in decision.named %}
    case when {{ sqlnb.literal(key) }} not in (select key from nb__classes)
        then {{ sqlnb.literal(sqlnb.message('not_a_class', option='threshold' if decision.threshold else 'costs', name=key)) }} end,
    {%- endfor %}
    case when {{ 'true' if decision.threshold else 'false' }} and (select count(*) from nb__classes) <> 2
        then {{ sqlnb.sql_message('threshold_classes', count=sqlnb.as_text('(select count(*) from nb__classes)')) }} end
)
{%- endmacro %}
