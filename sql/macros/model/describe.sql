{#- What must be known of a model before a query can be written for it. A model may come from
    anywhere, so its text is only ever compared or quoted, and its numbers are read as numbers. -#}
{% macro described(model, name) %}
    {%- set columns = sqlnb.columns(model) -%}
    {%- do sqlnb.check_model_columns(columns, name) -%}
    {%- set query -%}
        select part, feature, value, {{ sqlnb.as_text('class') }},
            {{ sqlnb.as_text("case part when 'bin' then upper else number end") }}, detail,
            case part when 'bin' then upper else number end as position
        from {{ model }}
        where part in ('setting', 'class', 'bin', 'prior', 'pairing', 'bias')
        union all
        select 'problem', null, null, null, null, problem, null from ({{ sqlnb.model_problem(model, sqlnb.literal(name)) }}) as nb__check
        union all
        select 'counts', feature, null, null, {{ sqlnb.as_text('value_count') }}, null, null
        from (select feature, count(distinct value) as value_count from {{ model }} where part = 'count' group by feature) as nb__sizes
        order by position
    {%- endset -%}
    {%- set rows = run_query(query) -%}
    {%- for row in rows if row[0] == 'problem' and row[5] %}{{ sqlnb.refuse(row[5]) }}{% endfor -%}

    {%- set settings, features, classes, priors, pairings = {}, {}, [], [], [] -%}
    {%- for part, feature, value, class, number, detail, _ in rows -%}
        {%- if feature is not none and feature not in features and part != 'pairing' -%}
            {%- do features.update({feature: {'name': feature, 'bins': [], 'value_count': 0, 'kind': 'ignored', 'grid_bits': none}}) -%}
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
            {%- do features[feature].update({'value_count': number | int}) -%}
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
        'candidates': candidates,
        'features': candidates | rejectattr('kind', 'eq', 'ignored') | list,
        'pairs': pairs,
        'is_tuned': 'bias' in rows | map('first'),
        'classes': classes,
        'class_column': columns['class'],
        'can_veto': settings.alpha < 1e-12 or 0 in priors,
    }) }}
{% endmacro %}

{% macro check_model_columns(columns, name) %}
    {%- for column in sqlnb.model_columns() if column not in columns -%}
        {{ sqlnb.refuse("'" ~ name ~ "' is not a sqlnb model: it has no column '" ~ column ~ "'.") }}
    {%- endfor -%}
{% endmacro %}

{#- One row, whose `problem` says why the table cannot be scored with, or is NULL. -#}
{% macro model_problem(model, name) -%}
{%- set kinds = "'" ~ sqlnb.kinds() | join("', '") ~ "', 'ignored'" -%}
{%- set choices = sqlnb.option_choices() -%}
{%- set discrete = 'select feature from ' ~ model ~ " where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')" -%}
select 'The model ''' || {{ name }} || ''' ' || case
    when rows = 0 then 'is empty. Fit it on rows first.'
    when format > {{ sqlnb.format_version() }} or tokeniser > {{ sqlnb.tokeniser_version() }}
        then 'was written by a newer sqlnb. Upgrade sqlnb to open it.'
    when size is distinct from rows then 'is damaged: it has lost or gained rows. Fit it again.'
    when flaws > 0 or not coalesce(
        format >= 1 and label is not null and alpha >= 0 and {{ sqlnb.is_usable('alpha') }}
        and min_count >= 1 and ngrams between 1 and {{ sqlnb.limits().ngrams }}
        and priors in ('counted', 'uniform', 'given')
        and missing in ('{{ choices.missing | join("', '") }}')
        and smoothing in ('even', 'prior') and token_alpha >= 0
        and text_model in ('tuned', '{{ choices.text_model | join("', '") }}')
        and classes >= 2 and classes = positions and classes = last_position
        and features = kinds and features = feature_positions and features = families,
        false
    ) then 'is damaged: it holds values that no model has. Fit it again.'
end as problem
from ({{ sqlnb.settings(model) }}) as nb__stated
cross join (
    select
        count(*) as rows,
        count(case when part = 'class' then 1 end) as classes,
        count(distinct case when part = 'class' and number >= 1 and number = floor(number) then number end) as positions,
        max(case when part = 'class' then number end) as last_position,
        count(distinct case when part not in ('pair', 'pairing', 'weight') then feature end) as features,
        count(case when part = 'setting' and value = 'kind' and detail in ({{ kinds }}) then 1 end) as kinds,
        count(case when part = 'setting' and value = 'family' and detail is not null then 1 end) as families,
        count(distinct case when part = 'setting' and value = 'position' and number between 1 and 1e6 then floor(number) end) as feature_positions,
        count(case when not coalesce(case
            when part in ('class', 'present', 'count', 'grid') then
                class is not null and row_count > 0 and n > 0 and {{ sqlnb.is_usable('n') }}
                and (value is not null or part in ('present', 'grid'))
                and (mean is null or ({{ sqlnb.is_usable('mean') }} and abs(m2) < 1e300))
            when part = 'pair' then class is not null and row_count > 0 and n > 0 and {{ sqlnb.is_usable('n') }}
            when part = 'pairing' then feature is not null and value in ({{ discrete }}) and detail in ({{ discrete }})
            when part = 'bin' then lower < upper and value is not null
            when part in ('prior', 'bias', 'weight') then {{ sqlnb.is_usable('number') }} and (number >= 0 or part = 'bias')
            when part = 'setting' then number is null or {{ sqlnb.is_usable('number') }}
        end, false) then 1 end) as flaws
    from {{ model }}
) as nb__found
{%- endmacro %}
