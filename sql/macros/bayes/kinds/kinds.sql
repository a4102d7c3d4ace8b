{#- The kinds of feature. Each says:

    families  which columns it accepts
    holds     what the model keeps of a cell: one counted 'value', counted 'tokens', or 'moments'
    count     how training rows become statistics: `counted_rows` (count/count.sql) and a feature to a SELECT
    cells     how scored cells become (slot, value, x, times): a relation like nb__known (score/cells.sql) to a SELECT

    `derived_kind` (derived.sql) makes a whole entry from one expression. -#}
{% macro kinds() %}
    {%- set ordered = sqlnb.ordered_families() -%}
    {{ return({
        'categorical': {
            'families': ordered + ['text', 'boolean'], 'holds': 'value',
            'count': sqlnb.categorical_counts, 'cells': sqlnb.categorical_cells,
        },
        'binned': {
            'families': ordered, 'holds': 'value',
            'count': sqlnb.binned_counts, 'cells': sqlnb.binned_cells,
        },
        'gaussian': {
            'families': ordered, 'holds': 'moments',
            'count': sqlnb.gaussian_counts, 'cells': sqlnb.gaussian_cells,
        },
        'text': {
            'families': ['text'], 'holds': 'tokens',
            'count': sqlnb.token_counts, 'cells': sqlnb.text_cells,
        },
        'tokens': {
            'families': ['list'], 'holds': 'tokens',
            'count': sqlnb.token_counts, 'cells': sqlnb.listed_cells,
        },
    }) }}
{% endmacro %}

{% macro kind_cells(kind, known) -%}
    {%- set about = sqlnb.kinds()[kind] -%}
    {{ sqlnb.derived_cells(kind, known) if 'derive' in about else about.cells(known) }}
{%- endmacro %}

{% macro kinds_holding(what) %}
    {{ return(sqlnb.kinds().items() | selectattr('1.holds', 'eq', what) | map('first') | list) }}
{% endmacro %}

{#- The same as a condition on the column `kind`. -#}
{% macro holds(what) %}(kind in ('{{ sqlnb.kinds_holding(what) | join("', '") }}')){% endmacro %}

{#- Those of `features` that hold `what`. -#}
{% macro features_holding(features, what) %}
    {{ return(features | selectattr('kind', 'in', sqlnb.kinds_holding(what)) | list) }}
{% endmacro %}

{#- Whether a kind accepts a family, where both are known only in SQL. NULL for an unknown kind. -#}
{% macro kind_suits(kind, family) -%}
    case {{ kind }}
        {%- for name, about in sqlnb.kinds().items() %}
        when '{{ name }}' then {{ family }} in ('{{ about.families | join("', '") }}')
        {%- endfor %}
    end
{%- endmacro %}

{#- The select list of a cell. A slot is 'value', or says only that the cell is 'present' or 'missing'. -#}
{% macro cell(slot, value="''", x='null', times='1') -%}
    nb__row, segment, feature, {{ slot }} as slot, {{ value }} as value, {{ sqlnb.as_real(x) }} as x, {{ sqlnb.as_real(times) }} as times
{%- endmacro %}

{% macro slot_of(x, otherwise) -%}
    case when {{ x }} is null then 'missing' else '{{ otherwise }}' end
{%- endmacro %}
