{#- What must be known of a model before a query can be written for it. A model may come from
    anywhere, so its text is only ever compared or quoted, and its numbers are read as numbers. -#}
{% macro described(model, name) %}
    {%- set columns = sqlnb.columns(model) -%}
    {%- do sqlnb.check_model_columns(columns, name) -%}
    {%- do sqlnb.check_model_types(columns, name) -%}
    {%- set by = sqlnb.segmented_by(columns) -%}
    {%- set query -%}
        select distinct part, feature, value, {{ sqlnb.as_text('class') }},
            {{ sqlnb.as_text("case part when 'bin' then upper else number end") }}, case when part = 'pairing' or (part = 'setting' and value <> 'grid_bits') then detail end,
            case part when 'bin' then upper else number end as position
        from {{ model }}
        where part in ('setting', 'class', 'bin', 'prior', 'pairing', 'weight')
            {#- Learned bins differ by segment, and no query is written for them. #}
            {%- if by %} and (part <> 'bin' or feature not in (select feature from {{ model }} where part = 'setting' and value = 'grid_bits')){% endif %}
        union all
        select 'problem', null, null, null, null, problem, null from ({{ sqlnb.model_problem(model, sqlnb.literal(name), sqlnb.by_setting(by)) }}) as nb__check
        union all
        select 'classes', null, null, null, {{ sqlnb.as_text('max(size)') }}, null, null
        from (select count(*) as size from {{ model }} where part = 'class' group by detail) as nb__segments
        union all
        select 'counts', feature, null, null, {{ sqlnb.as_text('count(distinct ' ~ sqlnb.digest('value') ~ ')') }}, {{ sqlnb.as_text('count(*)') }}, null
        from {{ model }}
        where part = 'count'
        group by feature
        order by position nulls last
    {%- endset -%}
    {%- set rows = run_query(query) -%}
    {%- for row in rows if row[0] == 'problem' and row[5] %}{{ sqlnb.refuse(row[5]) }}{% endfor -%}
    {#- Checked after the version, since a newer format may have more columns. -#}
    {%- for column in columns if column not in sqlnb.model_columns() and not column.startswith(sqlnb.by_prefix()) -%}
        {{ sqlnb.refuse("The model '" ~ name ~ "' is damaged: no model has a column '" ~ column ~ "'. Drop that column.") }}
    {%- endfor -%}

    {%- set settings, features, classes, priors, pairings = {}, {}, [], [], [] -%}
    {%- for part, feature, value, class, number, detail, _ in rows -%}
        {%- if feature is not none and feature not in features and part not in ('pairing', 'weight') -%}
            {%- do features.update({feature: {'name': feature, 'bins': [], 'value_count': 0, 'counts': 0, 'kind': 'ignored', 'grid_bits': none}}) -%}
        {%- endif -%}
        {%- if part == 'setting' -%}
            {%- do (settings if feature is none else features[feature]).update({value: detail if number is none else number | float}) -%}
        {%- elif part == 'class' -%}
            {%- do classes.append({'key': value, 'text': class}) -%}
        {%- elif part == 'pairing' -%}
            {%- do pairings.append([feature, value, detail]) -%}
        {%- elif part == 'prior' -%}
            {%- do priors.append(number | float) -%}
        {%- elif part == 'bin' -%}
            {%- do features[feature].bins.append({'value': value, 'upper': number | float}) -%}
        {%- elif part == 'counts' -%}
            {%- do features[feature].update({'value_count': number | int, 'counts': detail | int}) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- for feature in features.values() %}{% do feature.update({'position': feature.position | int}) %}{% endfor -%}
    {%- set candidates = features.values() | sort(attribute='position') -%}
    {%- set pairs = [] -%}
    {%- for pair, first, second in pairings | sort -%}
        {%- do pairs.append({'name': pair, 'position': 1000000 + loop.index, 'members': [features[first], features[second]]}) -%}
    {%- endfor -%}
    {{ return({
        'name': name,
        'settings': settings,
        'by': by,
        'features': candidates | rejectattr('kind', 'eq', 'ignored') | list,
        'considered': candidates | map(attribute='name') | list,
        'pairs': pairs,
        'is_tuned': 'weight' in rows | map('first'),
        'classes': classes,
        'most_classes': (rows | selectattr(0, 'eq', 'classes') | first)[4] | int,
        'class_column': columns['class'],
        'can_veto': settings.alpha < 1e-12 or 0 in priors,
    }) }}
{% endmacro %}
