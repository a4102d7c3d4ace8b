{#- The ways to find a feature's terms, a column for each channel. A lookup has any of:

    columns  name to expression, computed from each source row
    join     a LEFT JOIN that may use those columns
    cells    a SELECT of nb__row and a term for each channel, to be summed by row
    terms    channel to the expression that is added to it -#}

{#- Indexes constant records. `position` counts from 0 in `picks`, or else in `records`, and is
    NULL for a cell that is missing (then `x` is NULL too) or unseen. -#}
{% macro record_lookup(feature, position, x, records, plan, picks=none) %}
    {%- set name = 'nb__e' ~ feature.position -%}
    {%- set nothing = (['0'] * plan.channels | length) | join(', ') -%}
    {%- set missing = feature.records.missing.get('') -%}
    {%- set all = [nothing, missing or nothing] + records | map('default', nothing, true) | list -%}
    {%- set all_picks = [1, 2] -%}
    {%- for pick in picks or [] %}{% do all_picks.append(1 if pick is none else pick + 3) %}{% endfor -%}
    {%- set index = 'coalesce(' ~ position ~ ' + 3, ' ~ ('case when ' ~ x ~ ' is null then 2 else 1 end' if missing else 1) ~ ')' -%}
    {%- set terms = {} -%}
    {%- for channel in plan.channels %}{% do terms.update({channel: name ~ '.' ~ channel}) %}{% endfor -%}
    {{ return({'columns': {name: sqlnb.record_at(index, all, plan.channels, all_picks if picks else none)}, 'terms': terms}) }}
{% endmacro %}

{#- One join for a feature with many values. Long chains of joins plan slowly, so past a dozen
    the rest are summed by row. -#}
{% macro joined_lookup(feature, key, plan) %}
    {%- if feature.join_rank >= 12 -%}
        {{ return(sqlnb.summed_lookup(feature, '(select nb__row, ' ~ key ~ ' as value from nb__input) as nb__keys', key, plan)) }}
    {%- endif -%}
    {%- set name = 'nb__k' ~ feature.position -%}
    {%- set alias = 'nb__j' ~ feature.position -%}
    {%- set terms = sqlnb.presence_terms(feature, name ~ ' is null', plan) -%}
    {%- for channel in plan.channels -%}
        {%- do terms.update({channel: 'coalesce(' ~ alias ~ '.' ~ channel ~ ', ' ~ terms.get(channel, 0) ~ ')'}) -%}
    {%- endfor -%}
    {{ return({
        'columns': {name: key},
        'join': 'left join ' ~ sqlnb.terms_of(feature) ~ ' as ' ~ alias ~ ' on ' ~ alias ~ '.value = ' ~ name,
        'terms': terms,
    }) }}
{% endmacro %}

{#- For a feature with any number of values a row. `cells` has nb__row, value and perhaps times. -#}
{% macro summed_lookup(feature, cells, x, plan, is_weighted=false) %}
    {%- set name = 'nb__gap' ~ feature.position -%}
    {%- set select -%}
        select nb__row {%- for channel in plan.channels %}, {{ 'times * ' if is_weighted }}{{ channel }} as {{ channel }}{% endfor %}
        from {{ cells }}
        join {{ sqlnb.terms_of(feature) }} as nb__vocabulary using (value)
    {%- endset -%}
    {%- set terms = sqlnb.presence_terms(feature, name, plan) -%}
    {{ return({'columns': {name: x ~ ' is null'} if terms else {}, 'cells': select, 'terms': terms}) }}
{% endmacro %}

{% macro terms_of(feature) -%}
    (select * from nb__joined where feature = {{ feature.position }})
{%- endmacro %}

{#- [present, missing]: each maps channels to what a cell adds merely by being so. -#}
{% macro presence_constants(feature, plan) %}
    {%- set both = [{}, {}] -%}
    {%- for slot in ('present', 'missing') -%}
        {%- set constants = both[loop.index0] -%}
        {%- for number in feature.records[slot].get('', '').split(', ') if number -%}
            {%- do constants.update({plan.channels[loop.index0]: sqlnb.real(number)}) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(both) }}
{% endmacro %}

{% macro presence_terms(feature, is_missing, plan) %}
    {%- set present, missing = sqlnb.presence_constants(feature, plan) -%}
    {%- set terms = {} -%}
    {%- for channel in plan.channels if present or missing -%}
        {%- do terms.update({channel:
            'case when ' ~ is_missing ~ ' then ' ~ missing.get(channel, 0) ~ ' else ' ~ present.get(channel, 0) ~ ' end'
        }) -%}
    {%- endfor -%}
    {{ return(terms) }}
{% endmacro %}
