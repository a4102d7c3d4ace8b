{#- A new model, from a training plan and its `statistics`: the counts and its settings, assembled. -#}

{% macro fitted(plan, statistics, strict=true) -%}
    {{ sqlnb.assembled(
        statistics ~ '\nunion all\n' ~ sqlnb.planned_rows(plan), sqlnb.bins_needed(plan.features), strict,
        by=plan.by, segments=sqlnb.segments_of(plan.source, plan.by) if plan.by
    ) }}
{%- endmacro %}

{#- All that a model holds besides its counts. -#}
{% macro planned_rows(plan) -%}
{%- set options = plan.options -%}
{%- set features, edges, priors = [], [], [] -%}
{%- for feature in plan.candidates -%}
    {%- do features.append([
        feature.name, feature.position, feature.kind, feature.family, feature.reason,
        feature.grid_bits if feature.kind == 'binned' else none,
    ]) -%}
    {%- if feature.kind == 'binned' and feature.edges is not none -%}
        {%- for edge in feature.edges + ['inf'] %}{% do edges.append([feature.name, edge | float]) %}{% endfor -%}
    {%- endif -%}
{%- endfor -%}
{%- for class, p in (options.priors.items() if options.priors is mapping else []) -%}
    {%- do priors.append([sqlnb.class_key(class), p | float]) -%}
{%- endfor -%}

{{ sqlnb.setting_rows(dict({
    'label': sqlnb.literal(plan.label.name),
    'weight': sqlnb.literal(plan.weight.name) if plan.weight else 'null',
    'priors': sqlnb.literal('given' if priors else options.priors or 'counted'),
    'segmented_by': sqlnb.by_setting(plan.by),
    'missing': sqlnb.literal(options.missing),
    'text_model': sqlnb.literal(options.text_model),
    'alpha': sqlnb.as_real('null') if options.alpha is none else sqlnb.real(options.alpha),
    'ngrams': sqlnb.real(options.ngrams),
    'min_count': sqlnb.real(options.min_count),
}, **plan.get('tuned_settings', {}))) }}
union all
{{ sqlnb.feature_setting_rows(sqlnb.constant_rows(
    {'feature': 'text', 'position': 'real', 'kind': 'text', 'family': 'text', 'reason': 'text', 'grid_bits': 'real'},
    features
) ~ ' as nb__planned') }}
{%- if edges %}
union all
select {{ sqlnb.model_row_of('bin', ['feature', 'upper']) }}
from {{ sqlnb.constant_rows({'feature': 'text', 'upper': 'real'}, edges) }} as nb__given
{%- endif %}
{%- if priors %}
union all
select {{ sqlnb.model_row_of('prior', ['value', 'number']) }}
from {{ sqlnb.constant_rows({'value': 'text', 'number': 'real'}, priors) }} as nb__given
{%- endif %}
{%- endmacro %}
