{#- The one place that chooses between the plain classifier in bayes/ and the faster ways in this
    folder, for every interface. A route changes the time and nothing else. -#}

{#- Tests turn this off, to hold every route equal to the plain classifier. -#}
{% macro is_fast() %}{{ return(true) }}{% endmacro %}

{% macro routed_plan(source, label, options, trust_sample=false) %}
    {{ return(sqlnb.sampled_plan(source, label, options, trust_sample) if sqlnb.is_fast() else sqlnb.training_plan(source, label, options)) }}
{% endmacro %}

{% macro routed_statistics(plan) %}
    {#- The counters go by a sample of the whole table, which tells little of any one segment. -#}
    {%- if not sqlnb.is_fast() or plan.get('by') %}{{ return(sqlnb.statistics(plan)) }}{% endif -%}
    {%- set counters = {
        'categorical': sqlnb.grouped_categorical_counts, 'binned': sqlnb.rounded_binned_counts,
        'gaussian': sqlnb.wide_gaussian_counts, 'text': sqlnb.stretched_text_counts,
    } -%}
    {%- set has_codes = (plan.features + [plan.label]) | selectattr('codes', 'defined') | selectattr('codes') | list -%}
    {{ return(sqlnb.statistics_by_code(plan, counters) if has_codes else sqlnb.statistics(plan, counters)) }}
{% endmacro %}

{% macro routed_fit(plan, strict=true) %}{{ return(sqlnb.fitted(plan, sqlnb.routed_statistics(plan), strict)) }}{% endmacro %}

{#- How to score `source`: the plan of the wide form (lookup/), or none for the join. The wide form is
    slow to plan and quick to run, and the join the reverse. `output` has the call's `keep`,
    `probabilities` and decision options, which are not yet checked, or the `top` of an explanation.
    dbt's scoring `is_one_query`, so it cannot run the join's steps apart, as Spark would need. -#}
{% macro route(model, description, source, output, is_one_query=false) %}
    {%- if description.by -%}
        {{ return(none) }}
    {%- elif is_one_query and not sqlnb.traits().shares_ctes -%}
        {{ return(sqlnb.lookup_plan(model, description)) }}
    {%- elif not sqlnb.is_fast() or sqlnb.outgrows_wide_form(description, output) or sqlnb.is_quicker_joined(description, source) -%}
        {{ return(none) }}
    {%- endif -%}
    {%- set plan = sqlnb.lookup_plan(model, description) -%}
    {{ return(none if sqlnb.writes_out_too_much(plan) or ('top' in output and not sqlnb.suits_wide_reasons(plan, output.top)) else plan) }}
{% endmacro %}

{#- `predict`, where `route` chose the join. -#}
{% macro joined_predict(model, description, source) %}
    {{ return(sqlnb.held_predict(sqlnb.scorer(description), model, description, source, **kwargs)) }}
{% endmacro %}

{#- The macro that takes a source to nb__posteriors: the long form's, or the quicker one for segments
    (lookup/segments.sql), which knows only plain smoothed counts and Gaussians. -#}
{% macro scorer(description, is_one_query=false) %}
    {%- if not sqlnb.traits().shares_ctes %}{{ return(sqlnb.posteriors_ahead if is_one_query else sqlnb.held_posteriors) }}{% endif -%}
    {%- set settings, has_tokens = description.settings, sqlnb.features_holding(description.features, 'tokens') -%}
    {%- set is_ranked = sqlnb.is_fast() and description.by and description.most_classes <= sqlnb.thresholds().ranked_classes
        and not description.features | rejectattr('kind', 'in', sqlnb.lookup_by_kind()) | list
        and not description.can_veto and settings.missing == 'skip'
        and (not has_tokens or (settings.text_model == 'multinomial' and settings.min_count == 1)) -%}
    {{ return(sqlnb.ranked_posteriors if is_ranked else sqlnb.held_posteriors) }}
{% endmacro %}

{#- `held_posteriors`, with the estimates worked out while dbt compiles. -#}
{% macro posteriors_ahead(steps, model, description, source, columns, kept) %}
{% do sqlnb.feature_cells(steps, model, description, source, columns, kept, sqlnb.estimated_ahead) %}
{% do sqlnb.long_posteriors(steps) %}
{% endmacro %}

{% macro estimated_ahead(steps, model) %}{% do sqlnb.worked_ahead(steps, sqlnb.estimates, model) %}{% endmacro %}

{#- The wide form needs a lookup for each kind, and a term for every value and class. It has two columns
    for each class and feature, one for each class and rank of a decision, and those that are kept. -#}
{% macro outgrows_wide_form(description, output) %}
    {%- set limit, features, classes = sqlnb.thresholds(), description.features, description.classes | length -%}
    {%- set decides = ['threshold', 'costs', 'min_confidence', 'top_k'] | select('in', output) | list -%}
    {%- set ranks = output.top_k if output.get('top_k') is number else 1 if decides else 0 -%}
    {%- set kept = output.keep | length if output.get('keep') is sequence else sqlnb.gaussians_of(features) | length -%}
    {{ return(
        features | rejectattr('kind', 'in', sqlnb.lookup_by_kind()) | list
        or classes * features | sum(attribute='value_count') > limit.dense_terms + limit.dense_terms_a_count * features | sum(attribute='counts')
        or (classes > limit.unshown_classes and output.get('probabilities', true) is not true)
        or (2 + ranks) * classes + 2 * features | length + kept > (sqlnb.traits().most_columns or 1e9)
    ) }}
{% endmacro %}

{#- Whether the join would be done before the wide form was planned. One prepared row shares its plan
    with later ones, and a look at a view's first rows may cost as much as all of them. -#}
{% macro is_quicker_joined(description, source) %}
    {%- set cost, features, classes = sqlnb.thresholds(), description.features, description.classes | length -%}
    {%- set has_many_parabolas = sqlnb.has_many_parabolas(description) -%}
    {%- if 'example' in source or not sqlnb.traits().is_vectorised %}{{ return(has_many_parabolas) }}{% endif -%}
    {%- set planning = cost.planning_a_feature * features | length + cost.planning_a_parabola * classes * sqlnb.gaussians_of(features) | length
        + cost.spreading_a_term * classes * features | sum(attribute='value_count') -%}
    {%- set starting = cost.starting_the_join + cost.reading_a_count * features | sum(attribute='counts') -%}
    {%- set few = ((planning - starting) / (cost.joining_a_term * (features | length + 20 * sqlnb.features_holding(features, 'tokens') | length) * (classes + 1))) | int -%}
    {%- set is_computed = source.get('is_computed', not source.get('is_table')) -%}
    {{ return(few > 0 and (has_many_parabolas or not is_computed) and not run_query('select 1 from ' ~ source.sql ~ ' limit 1 offset ' ~ few) | length) }}
{% endmacro %}

{% macro has_many_parabolas(model) %}
    {{ return(sqlnb.gaussians_of(model.features) | length * model.classes | length > sqlnb.thresholds().parabolas) }}
{% endmacro %}

{#- Dot products (lookup/products.sql) spare the writing out, but for parabolas that keep their own form. -#}
{% macro writes_out_too_much(plan) %}
    {%- set counted, counts = 'own' if sqlnb.suits_products(plan) else 'shapes', [] -%}
    {%- for feature in (sqlnb.gaussians_of(plan.features) if sqlnb.has_many_parabolas(plan) else []) -%}
        {%- do counts.append(sqlnb.parabolas(feature)[counted] | length) -%}
    {%- endfor -%}
    {{ return(counts | sum > sqlnb.thresholds().parabolas) }}
{% endmacro %}

{% macro suits_wide_reasons(plan, top) %}
    {%- set limit, count = sqlnb.thresholds(), plan.features | length + plan.pairs | length -%}
    {%- set ranks = [top, count] | min -%}
    {{ return(not plan.can_veto and not plan.joins_terms and ranks <= limit.wide_ranks and count * (ranks + plan.classes | length) <= limit.wide_reason_columns) }}
{% endmacro %}
