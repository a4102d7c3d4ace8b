{#- A Gaussian's terms as arithmetic on the row. -#}

{#- Each class's parabola less that of a `base` class is a parabola, and costs two products. That
    loses digits for a class that is narrow for its distance from the base, which then keeps its `own`.
    All do if the classes lie far apart even for the widest. -#}
{% macro parabolas(feature) %}
    {%- set shapes = {} -%}
    {%- for contrast, record in feature.records.curve.items() -%}
        {%- set curve, mean = record.split(', ') | map('float') -%}
        {%- if curve %}{% do shapes.update({contrast: {'curve': curve, 'mean': mean}}) %}{% endif -%}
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
    {%- for contrast, shape in shapes.items() if not is_gentle and (not has_base or -shape.curve * (shape.mean - base.mean) ** 2 >= 1e4) -%}
        {%- do own.update({contrast: true}) -%}
    {%- endfor -%}
    {{ return({'shapes': shapes, 'base': base, 'has_base': has_base, 'own': own}) }}
{% endmacro %}

{% macro gaussian_lookup(feature, column, plan) %}
    {%- set z, gap = sqlnb.alias(feature, 'offset'), sqlnb.alias(feature, 'is_missing') -%}
    {%- set parabolas = sqlnb.parabolas(feature) -%}
    {%- set shapes, base, has_base = parabolas.shapes, parabolas.base, parabolas.has_base -%}

    {%- set lookup = dict(sqlnb.presence(feature, plan), terms={}, gap=gap) -%}
    {%- if has_base and plan.get('uses_products') %}{% do lookup.update({'factors': [z ~ ' * ' ~ z, z], 'coefficients': {}}) %}{% endif -%}
    {%- for contrast, shape in shapes.items() if not (has_base and shape is sameas base) -%}
        {%- set offset = shape.mean - base.mean if has_base else shape.mean -%}
        {%- set square, slope = shape.curve - base.curve, -2 * shape.curve * offset -%}
        {%- if contrast in parabolas.own -%}
            {%- set own = sqlnb.curved(sqlnb.real(shape.curve), sqlnb.real(offset), z) -%}
            {%- set less_base = ' - ' ~ sqlnb.real(base.curve) ~ ' * ' ~ z ~ ' * ' ~ z if has_base else '' -%}
            {%- do lookup.terms.update({contrast: 'case when ' ~ gap ~ ' then 0 else ' ~ own ~ less_base ~ ' end'}) -%}
        {%- else -%}
            {%- if 'factors' in lookup -%}
                {%- do lookup.coefficients.update({contrast: [square, slope]}) -%}
            {%- else -%}
                {%- do lookup.terms.update({contrast: '(' ~ sqlnb.real(square) ~ ' * ' ~ z ~ ' + ' ~ sqlnb.real(slope) ~ ') * ' ~ z}) -%}
            {%- endif -%}
            {%- do lookup.present.update({contrast: lookup.present.get(contrast, 0) + shape.curve * offset * offset}) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- set x = sqlnb.magnitude(column.sql, column.form) -%}
    {{ return(dict(lookup, columns={
        z: 'case when ' ~ sqlnb.is_usable(x) ~ ' then ' ~ (sqlnb.measured_from(x, base.mean) if has_base else x) ~ ' else 0 end',
        gap: '(' ~ sqlnb.is_usable(x) ~ ') is not true',
    })) }}
{% endmacro %}
