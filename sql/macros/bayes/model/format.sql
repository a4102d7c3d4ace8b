{#- The layout of a model table. docs/format.md describes it. -#}

{% macro format_version() %}{{ return(2) }}{% endmacro %}

{% macro model_columns() %}
    {{ return(['part', 'feature', 'value', 'class', 'row_count', 'n', 'mean', 'm2', 'upper', 'number', 'detail']) }}
{% endmacro %}

{#- A select list with every column of a model. `given` maps columns, or 'segment', to expressions. -#}
{% macro model_row(part, given) -%}
    {%- set given = dict(given, detail='nullif(' ~ given.segment ~ ", '')") if 'segment' in given else given -%}
    '{{ part }}' as part
    {%- for column in sqlnb.model_columns()[1:] -%}
        , {% if given.get(column) == column %}{{ column }}
        {%- elif column in given %}{{ given[column] }} as {{ column }}
        {%- elif column == 'class' %}null as class
        {%- elif column == 'row_count' %}cast(null as bigint) as row_count
        {%- else %}{{ sqlnb.as_text('null') if column in ('feature', 'value', 'detail') else sqlnb.as_real('null') }} as {{ column }}
        {%- endif -%}
    {%- endfor -%}
{%- endmacro %}

{#- The same, for columns that already bear their names. -#}
{% macro model_row_of(part, columns, given={}) -%}
    {%- set all = dict(given) -%}
    {%- for column in columns %}{% do all.update({column: column}) %}{% endfor -%}
    {{ sqlnb.model_row(part, all) }}
{%- endmacro %}

{#- One row that holds the settings of the whole model. -#}
{% macro settings(model) -%}
{%- do sqlnb.planner_hint('reads_model') -%}
select
    {%- for name in ('format', 'size', 'tokeniser', 'alpha', 'token_alpha', 'ngrams', 'min_count') %}
    max(case when value = '{{ name }}' then number end) as {{ name }},
    {%- endfor %}
    {%- for name in ('label', 'weight', 'priors', 'missing', 'text_model', 'smoothing', 'segmented_by') %}
    max(case when value = '{{ name }}' then detail end) as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
from {{ model }}
where part = 'setting' and feature is null
{%- endmacro %}

{#- A row for each column that training considered. Those left out have the kind 'ignored'. -#}
{% macro feature_settings(model) -%}
{%- do sqlnb.planner_hint('reads_model') -%}
select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from {{ model }}
where part = 'setting' and feature is not null
group by feature
{%- endmacro %}

{#- The reverse: `features` as setting rows. -#}
{% macro feature_setting_rows(features) -%}
{%- set rows = [] -%}
{%- for name in ('position', 'grid_bits') -%}
    {%- do rows.append({'value': "'" ~ name ~ "'", 'number': sqlnb.as_real(name), 'detail': sqlnb.as_text('null')}) -%}
{%- endfor -%}
{%- for name in ('kind', 'family', 'reason') -%}
    {%- do rows.append({'value': "'" ~ name ~ "'", 'number': sqlnb.as_real('null'), 'detail': name}) -%}
{%- endfor -%}
select {{ sqlnb.model_row_of('setting', ['feature', 'value', 'number', 'detail']) }}
from (select feature, {{ sqlnb.stacked(rows) }} from {{ features }}) as nb__stacked
where number is not null or detail is not null
{%- endmacro %}

{#- The settings of a new model as rows. `chosen` maps their names to expressions. Its alpha is NULL
    unless the user gave one. -#}
{% macro setting_rows(chosen) -%}
{%- set alpha = 'coalesce(' ~ chosen.alpha ~ ', 1)' -%}
{%- set all = {
    'format': sqlnb.format_version(), 'tokeniser': sqlnb.tokeniser_version(), 'token_alpha': alpha,
    'smoothing': 'case when ' ~ chosen.alpha ~ " is null then 'adaptive' else 'even' end",
} -%}
{%- do all.update(chosen, alpha=alpha) -%}
{%- set rows = [] -%}
{%- for name, setting in all.items() -%}
    {%- set is_number = name in ('format', 'tokeniser', 'alpha', 'token_alpha', 'ngrams', 'min_count') -%}
    {%- do rows.append({
        'value': "'" ~ name ~ "'",
        'number': sqlnb.as_real(setting if is_number else 'null'),
        'detail': sqlnb.as_text('null' if is_number else setting),
    }) -%}
{%- endfor -%}
select {{ sqlnb.model_row_of('setting', ['value', 'number', 'detail']) }}
from (select {{ sqlnb.stacked(rows) }}) as nb__stacked
where value <> 'segmented_by' or detail <> ''
{%- endmacro %}

{#- `parts`, and the row that states their number, which tells a whole model from one that has lost some. -#}
{% macro with_size(parts) -%}
select * from {{ parts }}
union all
select {{ sqlnb.model_row('setting', {'value': "'size'", 'number': sqlnb.as_real('count(*) + 1')}) }}
from {{ parts }}
{%- endmacro %}
