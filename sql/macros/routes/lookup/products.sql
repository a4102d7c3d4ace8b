{#- Sums with a term for each feature and class, as one dot product for each class. The query then
    grows with the features plus the classes, and not with one times the other. -#}

{#- Building each row's list pays once a few classes share it. -#}
{% macro suits_products(plan) %}
    {%- set limit = sqlnb.thresholds() -%}
    {{ return(sqlnb.traits().is_vectorised and sqlnb.gaussians_of(plan.features) | length >= limit.product_gaussians and plan.classes | length >= limit.product_classes) }}
{% endmacro %}

{#- One lookup in place of `lookups`, which have `factors`, and for each contrast their `coefficients`. -#}
{% macro product_lookup(lookups, plan) %}
    {%- set columns, marks = {}, [] -%}
    {%- for lookup in lookups -%}
        {%- do columns.update(lookup.columns) -%}
        {%- do marks.append(sqlnb.as_real(lookup.gap)) -%}
    {%- endfor -%}
    {%- set terms, start = {}, {} -%}
    {%- for contrast in sqlnb.summed_contrasts(lookups, plan) -%}
        {%- set coefficients, presents, gap_terms, own = [], [], [], [] -%}
        {%- for lookup in lookups -%}
            {%- if contrast in lookup.terms %}{% do own.append(lookup.terms[contrast]) %}{% endif -%}
            {%- do coefficients.extend(lookup.coefficients.get(contrast, [0, 0])) -%}
            {%- do presents.append(lookup.present.get(contrast, 0)) -%}
            {%- do gap_terms.append(sqlnb.gap_term(lookup, contrast)) -%}
        {%- endfor -%}
        {%- do start.update({contrast: presents | sum}) -%}
        {%- do terms.update({contrast: sqlnb.added([
            sqlnb.dot_product('nb__factors', coefficients),
            'case when nb__has_gap then ' ~ sqlnb.dot_product('nb__gaps', gap_terms) ~ ' else 0 end',
        ] + own)}) -%}
    {%- endfor -%}
    {{ return({
        'columns': columns,
        'lists': {'nb__factors': sqlnb.list_of(lookups | sum(attribute='factors', start=[])), 'nb__gaps': sqlnb.list_of(marks)},
        'gap': sqlnb.any_of(lookups | map(attribute='gap') | list),
        'terms': terms, 'present': start, 'missing': start,
    }) }}
{% endmacro %}

{#- The plan's contrasts, and s1 too if a lookup gives the first class a term of its own. -#}
{% macro summed_contrasts(lookups, plan) %}
    {%- for lookup in lookups if 's1' in lookup.terms or 's1' in lookup.get('coefficients', {}) -%}
        {{ return(['s1'] + plan.contrasts) }}
    {%- endfor -%}
    {{ return(plan.contrasts) }}
{% endmacro %}
