{#- The terms of tokens, and of features too large to write out: joined, and summed by row. -#}


{#- The lookup that sums every `cell` and `cells` of `lookups`, in a list, if they have any. -#}
{% macro cell_lookups(lookups, plan) %}
    {%- set cells = lookups | selectattr('cells', 'defined') | map(attribute='cells') | list -%}
    {#- Stacked, a row's cells stay together, and its sums are finished before the next row's begin. -#}
    {%- set single_cells = lookups | selectattr('cell', 'defined') | map(attribute='cell') | list -%}
    {%- if single_cells -%}
        {%- do cells.append('select nb__row, ' ~ sqlnb.stacked(single_cells) ~ ', 1 as times from nb__input') -%}
    {%- endif -%}
    {%- set is_weighted = lookups | selectattr('is_weighted', 'defined') | selectattr('is_weighted') | list -%}
    {{ return([{
        'columns': {},
        'terms': sqlnb.terms_or_zero('nb__summed', plan.contrasts),
        'summed': '\n    -- Each token, or value, is joined to its evidence, and that is summed by row.\n    ' ~ sqlnb.summed_terms(cells, is_weighted, plan) ~ '\n',
        'join': 'left join nb__summed on nb__summed.nb__row = nb__found.nb__row',
    }] if cells else []) }}
{% endmacro %}

{#- Each row's sum over the `cells` of all lookups. -#}
{% macro summed_terms(cells, is_weighted, plan) -%}
    {%- set is_damped = plan.text_model == 'tuned' -%}
    {%- set is_mixed = plan.features | rejectattr('inlined') | list | length > 1 -%}
    {%- set sums -%}
    select
        nb__row
        {%- for contrast in plan.contrasts %},
        sum({{ 'times * ' if is_weighted }}{{ contrast }}){{ ' * ' ~ sqlnb.per_token('count(*)') if is_damped }} as {{ contrast }}
        {%- endfor %}
    from (
        {{ sqlnb.unioned(cells) }}
    ) as nb__cells
    {#- Planners underrate tokens. A filter, though it drops nothing, makes the terms look the smaller side. #}
    join (select * from nb__joined where feature > 0) as nb__own using ({{ 'feature, ' if is_mixed }}value)
    group by nb__row{{ ', feature' if is_damped and is_mixed }}
    {%- endset -%}
    {%- if is_damped and is_mixed -%}
    select nb__row {%- for contrast in plan.contrasts %}, sum({{ contrast }}) as {{ contrast }}{% endfor %} from ({{ sums }}) as nb__parts group by nb__row
    {%- else -%}
    {{ sums }}
    {%- endif -%}
{%- endmacro %}

{% macro token_lookup(feature, column, plan) %}
    {%- set documents = '(select nb__row, ' ~ sqlnb.document(column) ~ ' as nb__document from nb__input) as nb__documents' -%}
    {%- set tokens, amounts = sqlnb.token_lists('nb__document', column, plan) -%}
    {%- set cells = sqlnb.token_rows(documents, 'nb__row', tokens, amounts, once=plan.text_model in sqlnb.models_counting_once()) -%}
    {{ return(dict(
        sqlnb.summed_lookup(feature, column.sql, plan),
        cells='select nb__row, ' ~ feature.position ~ ' as feature, value, times from ' ~ cells,
        is_weighted=amounts is not none
    )) }}
{% endmacro %}
