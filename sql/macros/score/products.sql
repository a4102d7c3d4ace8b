{#- Sums with a term for each feature and class, as one dot product for each class. The query then
    grows with the features plus the classes, and not with one times the other. -#}

{#- Building each row's list pays once a few classes share it. -#}
{% macro suits_products(plan) %}
    {{ return(sqlnb.traits().is_vectorised and sqlnb.gaussians_of(plan.features) | length >= 4 and plan.classes | length > 3) }}
{% endmacro %}

{#- One lookup in place of `lookups`, which have `factors`, and for each channel their `coefficients`. -#}
{% macro product_lookup(lookups, plan) %}
    {%- set columns, marks = {}, [] -%}
    {%- for lookup in lookups -%}
        {%- do columns.update(lookup.columns) -%}
        {%- do marks.append(sqlnb.as_real(lookup.gap)) -%}
    {%- endfor -%}
    {%- set terms, start = {}, {} -%}
    {%- for channel in sqlnb.summed_channels(lookups, plan) -%}
        {%- set coefficients, presents, mends, own = [], [], [], [] -%}
        {%- for lookup in lookups -%}
            {%- if channel in lookup.terms %}{% do own.append(lookup.terms[channel]) %}{% endif -%}
            {%- do coefficients.extend(lookup.coefficients.get(channel, [0, 0])) -%}
            {%- do presents.append(lookup.present.get(channel, 0)) -%}
            {%- do mends.append(sqlnb.mend(lookup, channel)) -%}
        {%- endfor -%}
        {%- do start.update({channel: presents | sum}) -%}
        {%- do terms.update({channel: sqlnb.added([
            sqlnb.dot_product('nb__factors', coefficients),
            'case when nb__has_gap then ' ~ sqlnb.dot_product('nb__gaps', mends) ~ ' else 0 end',
        ] + own)}) -%}
    {%- endfor -%}
    {{ return({
        'columns': columns,
        'lists': {'nb__factors': sqlnb.list_of(lookups | sum(attribute='factors', start=[])), 'nb__gaps': sqlnb.list_of(marks)},
        'gap': sqlnb.any_of(lookups | map(attribute='gap') | list),
        'terms': terms, 'present': start, 'missing': start,
    }) }}
{% endmacro %}
