{#- The options of `fit`, checked, with their defaults filled in. -#}
{% macro fit_options(given) %}
    {%- set options = {
        'features': none, 'exclude': [], 'by': [], 'kinds': {}, 'numeric': 'binned', 'bins': {},
        'alpha': none, 'priors': none, 'weight': none, 'missing': 'skip',
        'text_model': 'multinomial', 'ngrams': 1, 'min_count': 1, 'tune': false,
    } -%}
    {%- for name, option in given.items() -%}
        {%- if name not in options -%}
            {{ sqlnb.refuse(sqlnb.message('no_option', name=name) ~ sqlnb.hint(name, options | list)) }}
        {%- elif option is not none -%}
            {%- do options.update({name: option}) -%}
        {%- endif -%}
    {%- endfor -%}

    {%- for name in ('features', 'exclude', 'by') if options[name] is not none -%}
        {%- do options.update({name: sqlnb.listed(name, options[name])}) -%}
    {%- endfor -%}
    {%- for name in ('kinds', 'bins') if options[name] is not mapping -%}
        {{ sqlnb.refuse(name ~ ' must be a dictionary with a column name for each key.') }}
    {%- endfor -%}
    {%- for name, allowed in sqlnb.option_choices().items() -%}
        {%- do sqlnb.check_choice(name, options[name], allowed) -%}
    {%- endfor -%}
    {%- for column, kind in options.kinds.items() -%}
        {%- do sqlnb.check_choice("The kind of '" ~ column ~ "'", kind, sqlnb.kinds() | list) -%}
    {%- endfor -%}
    {%- if options.tune is not boolean -%}
        {{ sqlnb.refuse('tune must be True or False.') }}
    {%- elif options.tune and options.by -%}
        {{ sqlnb.refuse(sqlnb.message('tune_by')) }}
    {%- endif -%}
    {%- for name, least, most, is_whole in sqlnb.option_ranges() if options[name] is not none -%}
        {%- do sqlnb.check_number(name, options[name], least, most, is_whole) -%}
    {%- endfor -%}
    {%- do sqlnb.check_priors(options.priors) -%}
    {{ return(options) }}
{% endmacro %}

{% macro option_choices() %}
    {{ return({
        'numeric': ['binned', 'gaussian', 'categorical'],
        'missing': ['skip', 'value'],
        'text_model': ['multinomial', 'bernoulli', 'complement'],
    }) }}
{% endmacro %}

{#- Each is [name, least, most or none, whether it must be whole]. -#}
{% macro option_ranges() %}
    {{ return([['alpha', 0, none, false], ['ngrams', 1, sqlnb.limits().ngrams, true], ['min_count', 1, none, true]]) }}
{% endmacro %}

{% macro check_priors(priors) %}
    {%- if priors is mapping -%}
        {%- for class, p in priors.items() -%}
            {%- do sqlnb.check_number("The prior of '" ~ class ~ "'", p, 0, 1) -%}
        {%- endfor -%}
        {%- set total = priors.values() | sum -%}
        {%- if (total - 1) | abs > 1e-6 -%}
            {{ sqlnb.refuse(sqlnb.message('priors_total', total=total | round(6))) }}
        {%- endif -%}
    {%- elif priors is not none and (priors is not string or priors != 'uniform') -%}
        {{ sqlnb.refuse("priors must be 'uniform' or a dictionary of class to probability.") }}
    {%- endif -%}
{% endmacro %}
