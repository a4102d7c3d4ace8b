{#- Gaussian features: each class keeps a count, a mean and a sum of squared deviations (m2). -#}

{% macro gaussians_of(features) %}{{ return(features | selectattr('kind', 'eq', 'gaussian') | list) }}{% endmacro %}

{#- A few columns at a time stay in the cache, and the blocks run side by side. A row store
    pays for each block's scan. -#}
{% macro gaussian_counts(rows, features) %}
    {%- set selects = [] -%}
    {%- for block in features | batch(200 if sqlnb.traits().is_row_store else 10) -%}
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
            'n': 'nb__n' ~ j, 'mean': 'nb__mean' ~ j, 'm2': 'nb__m2_' ~ j, 'centre': sqlnb.flushed(sqlnb.real(feature.centre or 0)),
        }) -%}
    {%- endfor -%}
    {%- set offsets -%}
        select {{ rows.class }} as class, {{ rows.weight or 1 }} as nb__w
            {%- for feature in features %},
            {{ sqlnb.measured_from(sqlnb.number(feature.sql, feature.form), feature.centre or 0) }} as nb__x{{ loop.index }}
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

{#- A class's share of the sum of squares about `overall_mean`. -#}
{% macro squares_overall(m2, n) %}{{ m2 }} + {{ n }} * (mean - overall_mean) * (mean - overall_mean){% endmacro %}

{#- A class's variance is never taken for less than this. -#}
{% macro variance_floor(overall_variance) %}1e-9 * {{ overall_variance }}{% endmacro %}

{#- A variance this small is only the rounding of a constant. -#}
{% macro rounding_variance(mean) %}1e-28 * {{ mean }} * {{ mean }}{% endmacro %}

{#- A feature that is constant, or that some class never had, has no estimate. `presence` has a row
    for every feature and class. -#}
{% macro gaussian_estimates(presence) -%}
select
    feature,
    position,
    present as n,
    mean,
    case when fewest > 0 and overall_variance > {{ sqlnb.rounding_variance('overall_mean') }}
        then greatest(m2 / present, {{ sqlnb.variance_floor('overall_variance') }}, 1e-100)
    end as variance,
    overall_variance
from {{ presence }}
join (
    select feature, min(present) as fewest, max(overall_mean) as overall_mean,
        sum({{ sqlnb.squares_overall('m2', 'present') }}) / nullif(sum(present), 0) as overall_variance
    from (
        select *, {{ sqlnb.weighted_mean('mean', 'present', 'partition by feature') }} as overall_mean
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
    {{ curve }} * ({{ sqlnb.flushed(x) }} - {{ mean }}) * ({{ x }} - {{ mean }})
{%- endmacro %}

{% macro gaussian_cells(known) -%}
{%- set x = 'case when ' ~ sqlnb.is_usable('x') ~ ' then x end' -%}
select {{ sqlnb.cell(sqlnb.slot_of(x, 'present'), x=x) }} from {{ known }}
{%- endmacro %}

{#- Each class's parabola less that of a `base` class is a parabola, and costs two products. That
    loses digits for a class that is narrow for its distance from the base, which then keeps its `own`.
    All do if the classes lie far apart even for the widest. -#}
{% macro parabolas(feature) %}
    {%- set shapes = {} -%}
    {%- for channel, record in feature.records.curve.items() -%}
        {%- set curve, mean = record.split(', ') | map('float') -%}
        {%- if curve %}{% do shapes.update({channel: {'curve': curve, 'mean': mean}}) %}{% endif -%}
    {%- endfor -%}
    {%- set first = shapes.get('s1', {'curve': -1, 'mean': 0}) -%}
    {%- set strains, own = [], {} -%}
    {%- for shape in shapes.values() -%}
        {%- do strains.extend([first.curve / shape.curve, -shape.curve * (shape.mean - first.mean) ** 2]) -%}
    {%- endfor -%}
    {%- set is_gentle = (strains + [0]) | max < 1e4 -%}
    {%- set base = first if is_gentle else shapes.values() | max(attribute='curve') -%}
    {%- set means = shapes.values() | map(attribute='mean') | list -%}
    {%- set has_base = is_gentle or -base.curve * (means | max - means | min) ** 2 < 1e4 -%}
    {%- for channel, shape in shapes.items() if not is_gentle and (not has_base or -shape.curve * (shape.mean - base.mean) ** 2 >= 1e4) -%}
        {%- do own.update({channel: true}) -%}
    {%- endfor -%}
    {{ return({'shapes': shapes, 'base': base, 'has_base': has_base, 'is_gentle': is_gentle, 'own': own}) }}
{% endmacro %}

{% macro gaussian_lookup(feature, column, plan) %}
    {%- set name, gap = sqlnb.alias(feature, 'offset'), sqlnb.alias(feature, 'is_missing') -%}
    {%- set parabolas = sqlnb.parabolas(feature) -%}
    {%- set shapes, base, has_base = parabolas.shapes, parabolas.base, parabolas.has_base -%}
    {#- A row store pays more for a column between two steps than for one subtraction done twice. -#}
    {%- set is_in_place = sqlnb.traits().is_row_store and parabolas.is_gentle and shapes and plan.channels == ['s2'] and column.form in ('float', 'integer') -%}
    {%- set z = '(' ~ sqlnb.measured_from(name, base.mean) ~ ')' if is_in_place else name -%}

    {%- set lookup = dict(sqlnb.presence(feature, plan), terms={}, gap=gap) -%}
    {%- if has_base and plan.get('uses_products') %}{% do lookup.update({'factors': [z ~ ' * ' ~ z, z], 'coefficients': {}}) %}{% endif -%}
    {%- for channel, shape in shapes.items() if not (has_base and shape is sameas base) -%}
        {%- set offset = shape.mean - base.mean if has_base else shape.mean -%}
        {%- set square, slope = shape.curve - base.curve, -2 * shape.curve * offset -%}
        {%- if channel in parabolas.own -%}
            {%- set own = sqlnb.curved(sqlnb.real(shape.curve), sqlnb.real(offset), z) -%}
            {%- set less_base = ' - ' ~ sqlnb.real(base.curve) ~ ' * ' ~ z ~ ' * ' ~ z if has_base else '' -%}
            {%- do lookup.terms.update({channel: 'case when ' ~ gap ~ ' then 0 else ' ~ own ~ less_base ~ ' end'}) -%}
        {%- else -%}
            {%- if 'factors' in lookup -%}
                {%- do lookup.coefficients.update({channel: [square, slope]}) -%}
            {%- else -%}
                {%- do lookup.terms.update({channel: '(' ~ sqlnb.real(square) ~ ' * ' ~ z ~ ' + ' ~ sqlnb.real(slope) ~ ') * ' ~ z}) -%}
            {%- endif -%}
            {%- do lookup.present.update({channel: lookup.present.get(channel, 0) + shape.curve * offset * offset}) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- set x = sqlnb.magnitude(column.sql, column.form) -%}
    {%- if is_in_place -%}
        {{ return(dict(
            lookup, columns={name: x}, missing=lookup.present, gap='((' ~ sqlnb.is_usable(name) ~ ') is not true)', is_in_place=true,
            terms={'s2': 'case when ' ~ sqlnb.is_usable(name) ~ ' then ' ~ lookup.terms.s2 ~ ' else ' ~ sqlnb.real(sqlnb.mend(lookup, 's2')) ~ ' end'}
        )) }}
    {%- endif -%}
    {{ return(dict(lookup, columns={
        name: 'case when ' ~ sqlnb.is_usable(x) ~ ' then ' ~ (sqlnb.measured_from(x, base.mean) if has_base else x) ~ ' else 0 end',
        gap: '(' ~ sqlnb.is_usable(x) ~ ') is not true',
    })) }}
{% endmacro %}
