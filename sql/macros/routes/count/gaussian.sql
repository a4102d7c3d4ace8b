{#- Measures many Gaussian columns in one pass. -#}

{#- A few columns at a time stay in the cache, and the blocks run side by side. A row store
    pays for each block's scan. -#}
{% macro wide_gaussian_counts(rows, features) %}
    {%- set selects = [] -%}
    {%- for block in features | batch(sqlnb.thresholds()['gaussians_a_row_scan' if sqlnb.traits().is_row_store else 'gaussians_a_scan']) -%}
        {%- do selects.append(sqlnb.moments(rows, block)) -%}
    {%- endfor -%}
    {{ return([
        'select ' ~ sqlnb.model_row_of('present', ['feature', 'class', 'row_count', 'n', 'm2'], {'mean': 'centre + mean'})
        ~ '\nfrom (' ~ sqlnb.unioned(selects) ~ ') as nb__parts'
    ]) }}
{% endmacro %}

{#- One wide aggregate. Means are measured from a typical value, `centre`, which keeps the digits
    that a large one would swallow. Weighted sums of squares need a closer one, and take a first pass for it. -#}
{% macro moments(rows, features) %}
    {%- set cells = [] -%}
    {%- for feature in features -%}
        {%- set j = loop.index -%}
        {%- do cells.append({
            'feature': sqlnb.literal(feature.name), 'row_count': 'nb__rows' ~ j,
            'n': 'nb__n' ~ j, 'mean': 'nb__mean' ~ j, 'm2': 'nb__m2_' ~ j, 'centre': sqlnb.flushed(sqlnb.real(feature.get('centre') or 0)),
        }) -%}
    {%- endfor -%}
    {%- set offsets -%}
        select {{ rows.class }} as class, {{ rows.weight or 1 }} as nb__w
            {%- for feature in features %},
            {{ sqlnb.measured_from(sqlnb.number(feature.sql, feature.form), feature.get('centre') or 0) }} as nb__x{{ loop.index }}
            {%- endfor %}
        from {{ rows.from }}
        {{- sqlnb.fenced() }}
    {%- endset -%}
    {%- set select -%}
        select *
        from (
            select class, {{ sqlnb.stacked(cells) }}
            from (
                select class
                {%- for feature in features %}
                    {%- set j = loop.index %}
                    {%- set x = 'nb__x' ~ j %},
                    count({{ x }}) as nb__rows{{ j }},
                    {%- if rows.weight %}
                    {%- set deviation = '(' ~ x ~ ' - nb__centre' ~ j ~ ')' %}
                    {%- set n = 'sum(nb__w + 0 * ' ~ x ~ ')' %}
                    {{ n }} as nb__n{{ j }},
                    max(nb__centre{{ j }}) as nb__mean{{ j }},
                    sum(nb__w * {{ deviation }} * {{ deviation }}) as nb__m2_{{ j }}
                    {%- else %}
                    {{ sqlnb.as_real('count(' ~ x ~ ')') }} as nb__n{{ j }},
                    avg({{ x }}) as nb__mean{{ j }},
                    var_pop({{ x }}) * count({{ x }}) as nb__m2_{{ j }}
                    {%- endif %}
                {%- endfor %}
                from ({{ offsets }}) as nb__offsets
                {%- if rows.weight %}
                join (
                    select class
                    {%- for feature in features %},
                        sum(nb__w * nb__x{{ loop.index }}) / sum(nb__w + 0 * nb__x{{ loop.index }}) as nb__centre{{ loop.index }}
                    {%- endfor %}
                    from ({{ offsets }}) as nb__offsets
                    group by class
                ) as nb__centres using (class)
                {%- endif %}
                group by class
            ) as nb__wide
        ) as nb__moments
        where row_count > 0
    {%- endset -%}
    {{ return(select) }}
{% endmacro %}

{#- x less a constant. Only next to zero can that be so small that its square underflows. -#}
{% macro measured_from(x, origin) -%}
    {{ sqlnb.flushed(x) if origin | abs < 1e-80 else x }} - {{ sqlnb.flushed(sqlnb.real(origin)) }}
{%- endmacro %}
