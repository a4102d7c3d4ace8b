{#- Scoring by segment in a query that stands alone: the long form, with the model's terms as constants.
    A plain model is exported in the wide form, which needs nothing more. -#}

{#- What the query needs of a model, by the name of its step: the columns' types, and the rows. -#}
{% macro exported_terms(model) %}
    {%- set steps, exported = [], {} -%}
    {%- do sqlnb.dense_terms(steps, model) -%}
    {%- for name, texts, numbers in [
        ['nb__settings', ['text_model'], ['ngrams']],
        ['nb__features', ['feature', 'kind', 'family'], []],
        ['nb__priors', ['segment'], ['position', 'term', 'veto']],
        ['nb__bins', ['segment', 'feature', 'value'], ['lower', 'upper']],
        ['nb__terms', ['segment', 'feature', 'slot', 'value'], ['position', 'term', 'veto', 'curve', 'mean']],
    ] -%}
        {%- set columns = texts | list -%}
        {%- for number in numbers %}{% do columns.append(sqlnb.as_real('coalesce(' ~ number ~ ', 0)') ~ ' as ' ~ number) %}{% endfor -%}
        {%- set rows = run_query(sqlnb.with_steps(steps, 'select ' ~ columns | join(', ') ~ ' from ' ~ name ~ ' order by ' ~ (texts + numbers) | join(', '))) -%}
        {%- do exported.update({name: [dict(dict.fromkeys(texts, 'text'), **dict.fromkeys(numbers, 'real')), rows]}) -%}
    {%- endfor -%}
    {{ return(exported) }}
{% endmacro %}

{#- `description` also has the `class_type`. -#}
{% macro exported_predict(terms, description, source) -%}
-- Naive Bayes for {{ sqlnb.remark(description.settings.label) }} by {{ sqlnb.remark(description.by | map(attribute='name') | join(', ')) }}, by sqlnb.
{{ sqlnb.held_predict(sqlnb.exported_posteriors, terms, description, source, **kwargs) }}
{%- endmacro %}

{% macro exported_posteriors(steps, terms, description, source, columns, kept) %}
{%- set classes = [] -%}
{%- for class in description.classes %}{% do classes.append([loop.index, class.key, class.text]) %}{% endfor -%}
{% call sqlnb.step(steps, 'nb__classes') %}
    select position, key, cast(text as {{ description.class_type }}) as class
    from {{ sqlnb.constant_rows({'position': 'real', 'key': 'text', 'text': 'text'}, classes) }} as nb__constants
{% endcall %}

{% do sqlnb.feature_cells(steps, terms, description, source, columns, kept, sqlnb.exported_estimates) %}
{% do sqlnb.posteriors(steps, 'select nb__row, position, ' ~ sqlnb.cell_evidence() ~ ' as evidence, veto from nb__cells join nb__terms using (segment, feature, slot, value)') %}
{% endmacro %}

{#- Stands in for `estimates`, with the constants of `exported_terms`. -#}
{% macro exported_estimates(steps, terms) %}
{% for name, (types, rows) in terms.items() %}
{% call sqlnb.step(steps, name) %}
    select * from {{ sqlnb.constant_rows(types, rows) }} as nb__constants
{% endcall %}
{% endfor %}

{% call sqlnb.step(steps, 'nb__values') %}
    -- This step and the next serve pairs of features, which only a tuned model has.
    select '' as segment, '' as feature, '' as value, '' as rule, '' as first, '' as second where false
{% endcall %}
{% do sqlnb.step(steps, 'nb__pairings', 'select feature, first, second from nb__values') %}
{% endmacro %}
