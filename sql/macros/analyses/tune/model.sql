{#- What tuning chooses, and how it is written into a model. -#}

{#- The training plan with tuning's choices, wherever the user made none in `given`. -#}
{% macro tuned_plan(plan, given) %}
    {%- set choices = {'missing': 'value'} -%}
    {%- if sqlnb.features_holding(plan.features, 'tokens') and given.get('text_model') is none -%}
        {%- do choices.update({'text_model': 'tuned', 'ngrams': 2}) -%}
    {%- endif -%}
    {%- set options = dict(plan.options) -%}
    {%- for name, choice in choices.items() if given.get(name) is none %}{% do options.update({name: choice}) %}{% endfor -%}
    {%- set smoothing = {'smoothing': "'adaptive prior'", 'token_alpha': sqlnb.real(0.3)} -%}
    {{ return(dict(plan, options=options, tuned_settings=smoothing if options.alpha is none else {})) }}
{% endmacro %}

{#- `model` with `pairs` counted. Its edges are fixed from here on: weights and pairs depend on them. -#}
{% macro with_pairs(model, plan, pairs) -%}
    {%- set pairings = [] -%}
    {%- for pair in pairs %}{% do pairings.append([pair.name, pair.members[0].name, pair.members[1].name]) %}{% endfor -%}
    {%- set statistics -%}
        select * from {{ model }} where part <> 'setting' or value <> 'grid_bits'
        {%- if pairs %}
        union all
        select {{ sqlnb.model_row_of('pairing', ['feature', 'value', 'detail']) }}
        from {{ sqlnb.constant_rows({'feature': 'text', 'value': 'text', 'detail': 'text'}, pairings) }} as nb__chosen
        union all
        select * from ({{ sqlnb.pair_counts(sqlnb.counted_rows(plan), pairs) }}) as nb__counted
        where {{ sqlnb.key('class', plan.label.form) }} is not null
        {%- endif %}
    {%- endset -%}
    {{ sqlnb.assembled(statistics, bins='fixed' if plan.features | selectattr('kind', 'eq', 'binned') | list else none, strict=false) }}
{%- endmacro %}

{#- `model` with a weight for each of `groups`, and a bias for each class in order. -#}
{% macro with_weights(model, groups, weights, biases) -%}
{%- set weighed, biased = [], [] -%}
{%- for feature, band in groups %}{% do weighed.append([feature, band, weights[loop.index0]]) %}{% endfor -%}
{%- for bias in biases %}{% do biased.append([loop.index, bias]) %}{% endfor -%}
with nb__parts as (
    select * from {{ model }} where part <> 'setting' or value <> 'size'
    union all
    select {{ sqlnb.model_row_of('weight', ['feature', 'value', 'number']) }}
    from {{ sqlnb.constant_rows({'feature': 'text', 'value': 'text', 'number': 'real'}, weighed) }} as nb__weights
    union all
    select {{ sqlnb.model_row('bias', {'value': 'value', 'number': 'bias'}) }}
    from {{ model }} join {{ sqlnb.constant_rows({'number': 'real', 'bias': 'real'}, biased) }} as nb__biases using (number)
    where part = 'class'
)
{{ sqlnb.with_size('nb__parts') }}
{%- endmacro %}
