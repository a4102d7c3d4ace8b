{#- Choosing how to score. The wide form is slow to plan and quick to run, and the long form the reverse. -#}

{#- Whether the wide form is ruled out, or would lose on these rows. If not, ask `is_too_large` of its plan.
    `output` has the call's `keep`, `probabilities` and decision options, which are not yet checked. -#}
{% macro suits_long_form(description, source, output) %}
    {%- set has_many_parabolas = sqlnb.has_many_parabolas(description) -%}
    {%- if sqlnb.has_too_many_columns(description, output) -%}
        {{ return(true) }}
    {%- elif not sqlnb.traits().is_vectorised -%}
        {{ return(has_many_parabolas) }}
    {%- endif -%}
    {%- set few = sqlnb.rows_before_wide_pays(description) -%}
    {{ return(few > 0 and (has_many_parabolas or not sqlnb.is_computed(source)) and sqlnb.has_few_rows(source.sql, few)) }}
{% endmacro %}

{#- The wide form has two columns for each class and feature, one for each class and rank of a
    decision, and those that are kept. -#}
{% macro has_too_many_columns(description, output) %}
    {%- set classes, most = description.classes | length, sqlnb.traits().most_columns -%}
    {%- set decides = ['threshold', 'costs', 'min_confidence', 'top_k'] | select('in', output) | list -%}
    {%- set ranks = output.top_k if output.get('top_k') is number else 1 if decides else 0 -%}
    {%- set kept = output.keep | length if output.get('keep') is sequence else sqlnb.gaussians_of(description.features) | length -%}
    {%- set columns = (2 + ranks) * classes + 2 * description.features | length + kept -%}
    {{ return((classes > 2000 and output.get('probabilities', true) is not true) or (most is not none and columns > most)) }}
{% endmacro %}

{#- Planning more Gaussian terms than this, each written out, takes half a minute and gigabytes. -#}
{% macro most_parabolas() %}{{ return(25000) }}{% endmacro %}

{% macro has_many_parabolas(model) %}
    {{ return(sqlnb.gaussians_of(model.features) | length * model.classes | length > sqlnb.most_parabolas()) }}
{% endmacro %}

{#- Dot products (products.sql) spare the writing out, but for parabolas that keep their own form. -#}
{% macro is_too_large(plan) %}
    {%- set counted, counts = 'own' if sqlnb.suits_products(plan) else 'shapes', [] -%}
    {%- for feature in (sqlnb.gaussians_of(plan.features) if sqlnb.has_many_parabolas(plan) else []) -%}
        {%- do counts.append(sqlnb.parabolas(feature)[counted] | length) -%}
    {%- endfor -%}
    {{ return(counts | sum > sqlnb.most_parabolas()) }}
{% endmacro %}

{#- How many rows the long form scores while the wide one is planned. Costs are rough microseconds on DuckDB. -#}
{% macro rows_before_wide_pays(description) %}
    {%- set features, classes = description.features | length, description.classes | length -%}
    {%- set planning_wide = 3500 * features + 100 * classes * sqlnb.gaussians_of(description.features) | length -%}
    {%- set starting_long = 400000 + 1.5 * classes * description.features | sum(attribute='value_count') -%}
    {%- set each_row = 0.15 * features * (classes + 1) -%}
    {{ return(((planning_wide - starting_long) / each_row) | int if planning_wide > starting_long else 0) }}
{% endmacro %}

{#- Whether a look at a source's first rows may cost as much as all of them, as a view's does. -#}
{% macro is_computed(source) %}{{ return(source.get('is_computed', not source.get('is_table'))) }}{% endmacro %}

{% macro has_few_rows(rows, most) %}
    {{ return(run_query('select count(*) from (select 1 from ' ~ rows ~ ' limit ' ~ (most + 1) ~ ') as nb__first')[0][0] <= most) }}
{% endmacro %}

{#- For dbt: the plan of the wide form, or none where the long form suits and the engine can plan that. -#}
{% macro plan_if_wide(model, description, source, output) %}
    {%- set may_be_long = sqlnb.traits().shares_ctes -%}
    {%- if may_be_long and sqlnb.suits_long_form(description, source, output) -%}
        {{ return(none) }}
    {%- endif -%}
    {%- set plan = sqlnb.scoring_plan(model, description) -%}
    {{ return(none if may_be_long and sqlnb.is_too_large(plan) else plan) }}
{% endmacro %}
