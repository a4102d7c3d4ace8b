{#- The ways to find a feature's terms, a column for each channel. A lookup has any of:

    constants  name to a constant list
    columns    name to an expression, computed from each source row and those lists
    join       a LEFT JOIN that may use those columns
    cell       a feature and a value, whose terms are joined and summed by row
    cells      the same for many values a row, as a SELECT of nb__row, feature, value and times
    terms      channel to the expression that is added to it
    gap        a condition on those columns that the cell is missing. It chooses between
               `present` and `missing`, which map channels to numbers -#}

{#- Indexes constant records. In the list, 1 is for an unseen value, 2 for a missing one, and
    `records` follow from 3. `index` points into that list or, if given, into `picks`, which does. -#}
{% macro record_lookup(feature, index, records, plan, picks=none) %}
    {%- set name = 'nb__e' ~ feature.position -%}
    {%- set nothing = (['0'] * plan.channels | length) | join(', ') -%}
    {%- set all = [nothing, feature.records.missing.get('', nothing)] + records | map('default', nothing, true) | list -%}
    {%- set constants = {name ~ '_records': sqlnb.record_list(all, plan.channels)} -%}
    {%- if picks %}{% do constants.update({name ~ '_picks': sqlnb.integer_list([1, 2] + picks)}) %}{% endif -%}
    {#- A constant is rebuilt for every batch of rows, and a joined one is not. -#}
    {%- set lists = (constants.values() if plan.avoids_joins else constants) | list -%}
    {%- set terms = {} -%}
    {%- for channel in plan.channels %}{% do terms.update({channel: name ~ '.' ~ channel}) %}{% endfor -%}
    {%- set lookup = {
        'columns': {name: lists[0] ~ '[' ~ (lists[1] ~ '[' ~ index ~ ']' if picks else index) ~ ']'},
        'terms': terms,
    } -%}
    {{ return(lookup if plan.avoids_joins else dict(lookup, constants=constants)) }}
{% endmacro %}

{#- The index for a cell that has no record of its own. -#}
{% macro no_record(feature, x) -%}
    {{ 'case when ' ~ x ~ ' is null then 2 else 1 end' if feature.records.missing else 1 }}
{%- endmacro %}

{#- One join for a feature with many values. Long or wide chains of joins are slow, and there
    the terms are summed by row. -#}
{% macro joined_lookup(feature, key, plan) %}
    {%- if feature.join_rank >= 12 or plan.channels | length > 32 -%}
        {{ return(dict(sqlnb.summed_lookup(feature, key, plan), cell={'feature': feature.position, 'value': key})) }}
    {%- endif -%}
    {%- set name = 'nb__k' ~ feature.position -%}
    {%- set alias = 'nb__j' ~ feature.position -%}
    {%- set terms = {} -%}
    {%- for channel in plan.channels %}{% do terms.update({channel: 'coalesce(' ~ alias ~ '.' ~ channel ~ ', 0)'}) %}{% endfor -%}
    {{ return(dict(
        sqlnb.presence(feature, plan),
        columns={name: key},
        join='left join (select * from nb__joined where feature = ' ~ feature.position ~ ') as ' ~ alias ~ ' on ' ~ alias ~ '.value = ' ~ name,
        terms=terms,
        gap=name ~ ' is null'
    )) }}
{% endmacro %}

{#- What a lookup needs besides its `cell` or `cells`. -#}
{% macro summed_lookup(feature, x, plan) %}
    {%- set name = 'nb__gap' ~ feature.position -%}
    {{ return(dict(sqlnb.presence(feature, plan), columns={name: x ~ ' is null'}, terms={}, gap=name)) }}
{% endmacro %}

{#- What a cell adds to each channel merely by being `present`, or `missing`. -#}
{% macro presence(feature, plan) %}
    {%- set slots = {'present': {}, 'missing': {}} -%}
    {%- for slot, numbers in slots.items() -%}
        {%- for number in feature.records[slot].get('', '').split(', ') if number -%}
            {%- do numbers.update({plan.channels[loop.index0]: number | float}) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(slots) }}
{% endmacro %}

{#- One channel's sum. Every row starts as if it had no gap, and only rows with one pay to mend that. -#}
{% macro channel_sum(channel, lookups) -%}
    {%- set start, terms, mends = [], [], [] -%}
    {%- for lookup in lookups -%}
        {%- if channel in lookup.terms %}{% do terms.append(lookup.terms[channel]) %}{% endif -%}
        {%- if 'present' in lookup -%}
            {%- set present, missing = lookup.present.get(channel, 0), lookup.missing.get(channel, 0) -%}
            {%- do start.append(present) -%}
            {%- if 'gap' in lookup and missing != present -%}
                {%- do mends.append('case when ' ~ lookup.gap ~ ' then ' ~ sqlnb.real(missing - present) ~ ' else 0 end') -%}
            {%- endif -%}
        {%- endif -%}
    {%- endfor -%}
    {%- if mends -%}
        {%- do terms.append('case when nb__has_gap then ' ~ sqlnb.added(mends) ~ ' else 0 end') -%}
    {%- endif -%}
    {{ sqlnb.added([sqlnb.real(start | sum)] + terms) }}
{%- endmacro %}
