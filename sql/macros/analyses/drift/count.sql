{#- Counts new rows, for compare.sql to set against the model's counts. -#}

{#- How to count new rows as the model's own were counted, all in one class. The rows are
    weighted if they have the column that weighted the training rows. -#}
{% macro drift_plan(description, source) %}
    {%- set columns = sqlnb.columns(source) -%}
    {%- set settings = description.settings -%}
    {%- set weight = sqlnb.matching_columns(columns, [settings.get('weight')])[0] -%}
    {{ return({
        'source': source,
        'label': {'sql': 'cast(1 as integer)', 'form': 'integer'},
        'by': sqlnb.batch_by(description, columns, source),
        'weight': weight if weight and weight.family == 'number' else none,
        'features': sqlnb.recounted_features(description, columns, source),
        'options': {'ngrams': settings.ngrams | int, 'text_model': settings.text_model},
    }) }}
{% endmacro %}

{#- The counts of the new rows and, if they are weighted, their worth. Or a row of the part 'problem'. -#}
{% macro drift_counts(plan) -%}
with nb__new_counts as ({{ sqlnb.routed_statistics(plan) }})
select * from nb__new_counts
union all
select {{ sqlnb.model_row('problem', {'detail': "'There are no rows to compare: the source is empty" ~ (', or no weight is above 0' if plan.weight else '') ~ ".'"}) }}
from nb__new_counts
having count(*) = 0
{%- if plan.weight %}
union all
{{ sqlnb.row_worth(plan) }}
{%- endif %}
{%- endmacro %}

{#- How many evenly weighted rows each new row is worth (Kish). -#}
{% macro row_worth(plan) -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
select {{ sqlnb.model_row('worth', {'segment': 'segment', 'number': 'avg(w) * avg(w) / avg(w * w)'}) }}
from (select {{ sqlnb.segment_key(plan.by) }} as segment, {{ rows.weight }} as w from {{ rows.from }}) as nb__weights
group by segment
{%- endmacro %}
