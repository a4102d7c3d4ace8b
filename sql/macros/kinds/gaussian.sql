{#- Gaussian features: each class keeps a count, a mean and a sum of squared deviations (m2). -#}

{#- One wide aggregate. Measuring from a typical value keeps the digits that a large mean would
    swallow. Weighted sums of squares need a closer one, so they take a first pass for it. -#}
{% macro gaussian_counts(rows, features) %}
    {%- set cells = [] -%}
    {%- for feature in features -%}
        {%- set j = loop.index -%}
        {%- set origin = 'nb__origin' ~ j if rows.weight else sqlnb.real(feature.centre or 0) -%}
        {%- do cells.append({
            'feature': sqlnb.literal(feature.name), 'row_count': 'nb__rows' ~ j,
            'n': 'nb__n' ~ j, 'mean': origin ~ ' + nb__mean' ~ j, 'm2': 'nb__m2_' ~ j,
        }) -%}
    {%- endfor -%}
    {%- set offsets -%}
        select {{ rows.class }} as class, {{ rows.weight or 1 }} as nb__w
            {%- for feature in features %},
            {{ sqlnb.number(feature.sql, feature.form) }} - {{ sqlnb.real(feature.centre or 0) }} as nb__x{{ loop.index }}
            {%- endfor %}
        from {{ rows.from }}
    {%- endset -%}
    {%- set select -%}
        select {{ sqlnb.model_row_of('present', ['feature', 'class', 'row_count', 'n', 'mean', 'm2']) }}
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
                    {{ sqlnb.real(feature.centre or 0) }} as nb__origin{{ j }},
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
    {{ return([select]) }}
{% endmacro %}

{#- The variance is floored at 1e-9 of the feature's own. A feature that is constant, or that some
    class never had, has no estimate. `presence` has a row for every feature and class. -#}
{% macro gaussian_estimates(presence) -%}
select
    feature,
    position,
    present as n,
    mean,
    case when fewest > 0 and overall_variance > 1e-28 * overall_mean * overall_mean
        then greatest(m2 / present, 1e-9 * overall_variance, 1e-100)
    end as variance,
    overall_variance
from {{ presence }}
join (
    select feature, min(present) as fewest, max(overall_mean) as overall_mean,
        sum(m2 + present * (mean - overall_mean) * (mean - overall_mean)) / nullif(sum(present), 0) as overall_variance
    from (
        select *, sum(present * mean) over (partition by feature) / nullif(sum(present) over (partition by feature), 0) as overall_mean
        from {{ presence }}
        where kind = 'gaussian'
    ) as nb__centred
    group by feature
) as nb__overall using (feature)
{%- endmacro %}

{#- The log density is term + curve (x - mean)^2. -#}
{% macro gaussian_terms(estimates) -%}
select feature, position, -ln(2 * pi() * variance) / 2 as term, 0 as veto, -1 / (2 * variance) as curve, mean
from {{ estimates }}
where variance is not null
{%- endmacro %}

{% macro curved(curve, mean, x) -%}
    {{ curve }} * ({{ x }} - {{ mean }}) * ({{ x }} - {{ mean }})
{%- endmacro %}

{% macro gaussian_cells(known) -%}
select {{ sqlnb.cell(sqlnb.slot_of('x', 'present'), x='x') }} from {{ known }}
{%- endmacro %}

{% macro gaussian_lookup(feature, column, plan) %}
    {%- set x = 'nb__x' ~ feature.position -%}
    {%- set present, missing = sqlnb.presence_constants(feature, plan) -%}
    {%- set terms = {} -%}
    {%- for channel in ['s1'] + plan.channels -%}
        {%- set shape = feature.records.curve.get(channel) -%}
        {%- if shape -%}
            {%- set curve, mean = shape.split(',') -%}
            {%- do terms.update({channel:
                'coalesce(' ~ sqlnb.curved(sqlnb.real(curve), sqlnb.real(mean), x)
                ~ (' + ' ~ present[channel] if channel in present else '') ~ ', ' ~ missing.get(channel, 0) ~ ')'
            }) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return({
        'columns': {x: sqlnb.number(column.sql, column.form)},
        'terms': dict(sqlnb.presence_terms(feature, x ~ ' is null', plan), **terms),
    }) }}
{% endmacro %}
