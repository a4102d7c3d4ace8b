{#- What an explanation is asked for, and the columns that it gives. -#}

{% macro explain_options(top, prior) %}
    {%- if top is not none %}{% do sqlnb.check_number('top', top, 1, 1000000, whole=true) %}{% endif -%}
    {%- if prior is not boolean -%}
        {{ sqlnb.refuse(sqlnb.message('prior_type')) }}
    {%- elif prior and top is not none -%}
        {{ sqlnb.refuse(sqlnb.message('top_or_prior')) }}
    {%- endif -%}
    {{ return({'top': none if top is none else top | int, 'prior': prior}) }}
{% endmacro %}

{#- The columns that follow `row` and the kept ones. -#}
{% macro explanation_columns(is_ranked) %}
    {{ return(['feature', 'value', 'class', 'evidence', 'n', 'total', 'p', 'weight', 'times']
        + (['against', 'strength', 'rank'] if is_ranked else [])) }}
{% endmacro %}

{#- The columns to carry: none, unless `keep` names some. `columns` is none where they are unknown. -#}
{% macro explained_keep(columns, keep, options) %}
    {%- set kept = [] -%}
    {%- for name in ([] if keep is none else sqlnb.listed('keep', keep)) -%}
        {%- set column = sqlnb.matched_column(columns, name, 'one of keep') if columns else {'name': name, 'sql': sqlnb.quoted(name)} -%}
        {%- if column.name | lower in ['row'] + sqlnb.explanation_columns(options.top) -%}
            {{ sqlnb.refuse(sqlnb.message('explanation_column', name=column.name | lower)) }}
        {%- endif -%}
        {%- do kept.append(column) -%}
    {%- endfor -%}
    {%- do sqlnb.check_output_names(kept, []) -%}
    {{ return(kept) }}
{% endmacro %}
