{#- Each row's score for each class, as the sum of its lookups (lookups.sql). -#}

{#- `ctes` end in nb__scores, which has the kept columns and nb__s1, nb__s2, ... -#}
{% macro wide_scores(plan, source, columns, kept, terms) %}
{%- set inputs = sqlnb.feature_columns(plan.features, columns, source.get('example', source.sql)) -%}
{#- Only a join can lose the order of the rows, and restoring it takes a sort. -#}
{%- set plan = dict(plan, avoids_joins=source.get('ordered') and not plan.joined_terms and plan.channels | length <= 32) -%}
{%- set is_table = sqlnb.shows_row_ids(source, columns) -%}
{%- set lookups = sqlnb.all_lookups(plan, inputs) -%}
{%- set reads_terms = lookups | selectattr('join', 'defined') | list -%}
{%- set in_bulk = sqlnb.sums_in_bulk(plan, source) -%}
{%- set summed = sqlnb.cell_lookups(lookups, plan, in_bulk) -%}
{%- set broadcasts = sqlnb.traits().broadcasts -%}
{%- set needs_sorting = source.get('ordered') and (summed if broadcasts else not plan.avoids_joins or source.get('may_reorder')) -%}
{%- set blocked = sqlnb.blockable(lookups, plan) if is_table and not plan.avoids_joins else [] -%}
{%- if blocked %}{% set lookups = lookups | reject('in', blocked) | list + [sqlnb.block_lookup(blocked, plan)] %}{% endif -%}
{%- set is_numbered = summed or blocked or needs_sorting -%}
{%- set carried = kept | map(attribute='sql') | list + (['nb__row'] if is_numbered else []) -%}
{%- set joined = 'select * from ' ~ terms ~ ' as nb__rows' -%}
{%- set found = sqlnb.lookup_rows(lookups + summed + sqlnb.compiler_lookups(plan), 'nb__input' if is_numbered else source.sql, carried, plan) -%}

{%- set ctes -%}
{% if reads_terms or summed -%}
{%- set is_pinned = summed and in_bulk and sqlnb.pins_terms(plan) -%}
-- The evidence of the features that have too many values to list one by one.
nb__joined as {{ sqlnb.materialized(is_pinned or summed | length > 1) }} ({{ sqlnb.looked_up(joined) if broadcasts or is_pinned else joined }}),

{% endif -%}
{% if is_numbered -%}
{#- Threads can share a copy of rows that they would not share as a table. -#}
{%- set is_copied = summed and not blocked and is_table and sqlnb.is_read_by_one_thread(source.sql) -%}
-- The rows, each with a number.
nb__input as {{ sqlnb.numbered(source.sql, sqlnb.read_for_lookups(kept + inputs), (is_table and not is_copied) or broadcasts) }},

{% endif -%}
{{ found.ctes }},

-- The prior, plus the evidence.
nb__scores as (
    select
        {%- for column in carried %}
        nb__found.{{ column }},
        {%- endfor %}
        {%- for class in plan.classes %}
        {%- set score = sqlnb.channel_sum('s' ~ loop.index, found.lookups) %}
        {% if plan.can_veto %}case when {{ sqlnb.channel_sum('v' ~ loop.index, found.lookups) }} <= 0 then {{ score }} end
        {%- else %}{{ score }}{% endif %} as nb__s{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ found.rows }}
    {{- sqlnb.fenced() }}
)
{%- endset -%}
{{ return({'ctes': ctes, 'needs_sorting': needs_sorting}) }}
{% endmacro %}

{#- The lookups of the priors, features and pairs. A feature or pair may bring its own. -#}
{% macro all_lookups(plan, inputs) %}
    {%- set plan = dict(plan, uses_products=sqlnb.suits_products(plan)) -%}
    {%- set kinds, by_position = sqlnb.kinds(), {} -%}
    {%- for feature, column in zip(plan.features, inputs) -%}
        {%- do by_position.update({feature.position: dict(feature.get('lookup') or kinds[feature.kind].lookup(feature, column, plan), name=feature.name)}) -%}
    {%- endfor -%}
    {%- set lookups = [dict(sqlnb.presence(plan.priors, plan), terms={}, columns={})] + by_position.values() | list -%}
    {%- for pair in plan.pairs -%}
        {%- set first, second = pair.members | map(attribute='position') -%}
        {%- do lookups.append(pair.get('lookup') or sqlnb.pair_lookup(pair, by_position[first], by_position[second], plan)) -%}
    {%- endfor -%}
    {%- set multiplied = lookups | selectattr('factors', 'defined') | list -%}
    {{ return(lookups | rejectattr('factors', 'defined') | list + ([sqlnb.product_lookup(multiplied, plan)] if multiplied else [])) }}
{% endmacro %}

{#- `ctes` end in nb__found, which has the `carried` columns of `rows`, and those of each lookup.
    The result's own `rows` reads that, and its `lookups` are those that add anything there. -#}
{% macro lookup_rows(lookups, rows, carried, plan) %}
{%- set indexed = lookups | selectattr('index_name', 'defined') | list -%}
{%- set hoisted = lookups | selectattr('constants', 'defined') | selectattr('constants') | list -%}
{%- set gapped = lookups | selectattr('gap', 'defined') | list -%}
{%- set derived, adding = [], [] -%}
{%- for lookup in lookups -%}
    {%- for name, list in lookup.get('lists', {}).items() %}{% do derived.append(list ~ ' as ' ~ name) %}{% endfor -%}
    {%- if lookup.terms or lookup.get('present') or lookup.get('missing') %}{% do adding.append(lookup) %}{% endif -%}
{%- endfor -%}
{%- set gaps = adding | selectattr('gap', 'defined') | map(attribute='gap') | list -%}
{%- if gaps %}{% do derived.append(sqlnb.any_of(gaps) ~ ' as nb__has_gap') %}{% endif -%}
{%- set ctes -%}
{% for lookup in lookups if 'cte' in lookup -%}
{{ lookup.cte }},

{% endfor -%}
{% if hoisted -%}
-- Each feature's list of evidence, with an entry for each of its values.
{%- if hoisted | map(attribute='constants') | map('length') | max > 1 %}
-- A list of picks says which entry each evenly spaced range of numbers takes, and spares a search.
{%- endif %}
nb__constants as {{ sqlnb.materialized() }} (
    select
        {%- for lookup in hoisted %}
        {%- if 'legend' in lookup %}
        {{ lookup.legend }}
        {%- endif %}
        {%- for name, list in lookup.constants.items() %}
        {{ list }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}{{ ',' if not loop.last }}{% endfor %}
),

{% endif -%}
{% if indexed -%}
-- Where each cell's evidence is in its list.
nb__indexed as (
    select *
        {%- for lookup in indexed %},
        {{ lookup['index'] }} as {{ lookup.index_name }}
        {%- endfor %}
    from {{ rows }}{{ ' cross join nb__constants' if hoisted }}
    {{- sqlnb.fenced() if plan.pairs }}
),

{% endif -%}
-- What each feature says of the row.
nb__found as (
    select
        {{ (carried or ['1 as nb__one']) | join(',\n        ') }}
        {%- for lookup in lookups %}{% for name, expression in lookup.columns.items() %},
        {%- if 'legend' in lookup and not lookup.constants %}
        {{ lookup.legend }}
        {%- endif %}
        {{ expression }} as {{ name }}
        {%- endfor %}{% endfor %}
    from {{ 'nb__indexed' if indexed else rows }}
    {{- sqlnb.fenced() if plan.channels[1:] or gapped | rejectattr('is_in_place', 'defined') | list }}
)
{%- endset -%}
{%- set joins = lookups | selectattr('join', 'defined') | map(attribute='join') | list -%}
{%- set found = '(select *, ' ~ derived | join(', ') ~ ' from nb__found) as nb__found' if derived else 'nb__found' -%}
{{ return({'ctes': ctes, 'rows': ([found] + joins) | join('\n    '), 'lookups': adding}) }}
{% endmacro %}

{#- The plan's channels, and s1 too if a lookup gives the first class a term of its own. -#}
{% macro summed_channels(lookups, plan) %}
    {%- for lookup in lookups if 's1' in lookup.terms or 's1' in lookup.get('coefficients', {}) -%}
        {{ return(['s1'] + plan.channels) }}
    {%- endfor -%}
    {{ return(plan.channels) }}
{% endmacro %}

{#- One channel's sum. Only rows with a gap pay for the mends. -#}
{% macro channel_sum(channel, lookups) -%}
    {%- set start, terms, mends = [], [], [] -%}
    {%- for lookup in lookups -%}
        {%- if channel in lookup.terms %}{% do terms.append(lookup.terms[channel]) %}{% endif -%}
        {%- if 'present' in lookup %}{% do start.append(lookup.present.get(channel, 0)) %}{% endif -%}
        {%- set mend = 'gap' in lookup and sqlnb.mend(lookup, channel) -%}
        {%- if mend %}{% do mends.append('case when ' ~ lookup.gap ~ ' then ' ~ sqlnb.real(mend) ~ ' else 0 end') %}{% endif -%}
    {%- endfor -%}
    {%- if mends -%}
        {%- do terms.append('case when nb__has_gap then ' ~ sqlnb.added(mends) ~ ' else 0 end') -%}
    {%- endif -%}
    {{ sqlnb.chained([sqlnb.real(start | sum)] + terms, '\n            + ') }}
{%- endmacro %}
