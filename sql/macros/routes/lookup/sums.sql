{#- Each row's score for each class, as the sum of its lookups (lookups.sql). -#}

{#- Steps that end in nb__scores, which has the kept columns and nb__s1, nb__s2, ... Says whether the
    query `needs_sorting`. -#}
{% macro wide_scores(steps, plan, source, columns, kept, terms) %}
{%- set limit, inputs = sqlnb.thresholds(), sqlnb.feature_columns(plan.features, columns, source.get('example', source.sql)) -%}
{#- Only a join can lose the order of the rows, and restoring it takes a sort. -#}
{%- set plan = dict(plan, avoids_joins=source.get('ordered') and not plan.joins_terms and plan.contrasts | length <= limit.inlined_contrasts) -%}
{%- set is_table = sqlnb.shows_row_ids(source, columns) -%}
{%- set lookups = sqlnb.all_lookups(plan, inputs) -%}
{%- set reads_terms = lookups | selectattr('join', 'defined') | list -%}
{%- set summed = sqlnb.cell_lookups(lookups, plan) -%}
{%- set broadcasts = sqlnb.traits().broadcasts -%}
{%- set needs_sorting = source.get('ordered') and (summed if broadcasts else not plan.avoids_joins or source.get('may_reorder')) -%}
{%- set is_numbered = summed or needs_sorting -%}
{%- set carried = kept | map(attribute='sql') | list + (['nb__row'] if is_numbered else []) -%}
{%- set joined = 'select * from ' ~ terms ~ ' as nb__rows' -%}

{% if reads_terms or summed -%}
{#- Wide terms look the larger side of their join, and hashing the cells instead scatters each row's. -#}
{%- set is_pinned = summed and sqlnb.traits().is_vectorised and 'example' not in source and plan.contrasts | length > limit.pinned_contrasts
    and plan.contrasts | length * plan.features | rejectattr('inlined') | sum(attribute='value_count') <= limit.pinned_terms -%}
{% call sqlnb.step(steps, 'nb__joined', materialized=is_pinned) %}
    -- The evidence of the features that have too many values to list one by one.
    {{ sqlnb.looked_up(joined) if broadcasts or is_pinned else joined }}
{% endcall %}
{% endif %}

{% if is_numbered -%}
{#- Threads can share a copy of rows that they would not share as a table. -#}
{%- set is_copied = summed and is_table and sqlnb.is_read_by_one_thread(source.sql) -%}
{% do sqlnb.numbered(steps, 'nb__input', source.sql, sqlnb.read_for_lookups(kept + inputs), (is_table and not is_copied) or broadcasts) %}
{% endif %}

{% set found = sqlnb.lookup_rows(steps, lookups + summed + sqlnb.compiler_lookups(plan), 'nb__input' if is_numbered else source.sql, carried, plan) %}

{% call sqlnb.step(steps, 'nb__scores') %}
    -- The prior, plus the evidence.
    select
        {%- for column in carried %}
        nb__found.{{ column }},
        {%- endfor %}
        {%- for class in plan.classes %}
        {%- set score = sqlnb.contrast_sum('s' ~ loop.index, found.lookups) %}
        {% if plan.can_veto %}case when {{ sqlnb.contrast_sum('v' ~ loop.index, found.lookups) }} <= 0 then {{ score }} end
        {%- else %}{{ score }}{% endif %} as nb__s{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ found.rows }}
    {{- sqlnb.fenced() }}
{% endcall %}
{{ return({'needs_sorting': needs_sorting}) }}
{% endmacro %}

{% macro lookup_by_kind() %}
    {{ return(dict({
        'categorical': sqlnb.categorical_lookup, 'binned': sqlnb.binned_lookup, 'gaussian': sqlnb.gaussian_lookup,
        'text': sqlnb.token_lookup, 'tokens': sqlnb.token_lookup,
    }, **dict.fromkeys(sqlnb.derived_kinds(), sqlnb.derived_lookup))) }}
{% endmacro %}

{% macro derived_lookup(feature, column, plan) %}
    {%- set derived = sqlnb.derived_column(feature.kind, column) -%}
    {{ return((sqlnb.token_lookup if derived.form == 'list' else sqlnb.categorical_lookup)(feature, derived, plan)) }}
{% endmacro %}

{#- The lookups of the priors, features and pairs. -#}
{% macro all_lookups(plan, inputs) %}
    {%- set plan = dict(plan, uses_products=sqlnb.suits_products(plan)) -%}
    {%- set kinds, by_position = sqlnb.lookup_by_kind(), {} -%}
    {%- for feature, column in zip(plan.features, inputs) -%}
        {%- do by_position.update({feature.position: kinds[feature.kind](feature, column, plan)}) -%}
    {%- endfor -%}
    {%- set lookups = [dict(sqlnb.presence(plan.priors, plan), terms={}, columns={})] + by_position.values() | list -%}
    {%- for pair in plan.pairs -%}
        {%- set first, second = pair.members | map(attribute='position') -%}
        {%- do lookups.append(sqlnb.pair_lookup(pair, by_position[first], by_position[second], plan)) -%}
    {%- endfor -%}
    {%- set multiplied = lookups | selectattr('factors', 'defined') | list -%}
    {{ return(lookups | rejectattr('factors', 'defined') | list + ([sqlnb.product_lookup(multiplied, plan)] if multiplied else [])) }}
{% endmacro %}

{#- Steps that end in nb__found, which has the `carried` columns of `rows`, and those of each lookup.
    The result's own `rows` reads that, and its `lookups` are those that add anything there. -#}
{% macro lookup_rows(steps, lookups, rows, carried, plan) %}
{%- set indexed = lookups | selectattr('index_name', 'defined') | list -%}
{%- set hoisted = lookups | selectattr('constants', 'defined') | selectattr('constants') | list -%}
{%- set derived, adding = [], [] -%}
{%- for lookup in lookups -%}
    {%- for name, list in lookup.get('lists', {}).items() %}{% do derived.append(list ~ ' as ' ~ name) %}{% endfor -%}
    {%- if lookup.terms or lookup.get('present') or lookup.get('missing') %}{% do adding.append(lookup) %}{% endif -%}
{%- endfor -%}
{%- set gaps = adding | selectattr('gap', 'defined') | map(attribute='gap') | list -%}
{%- if gaps %}{% do derived.append(sqlnb.any_of(gaps) ~ ' as nb__has_gap') %}{% endif -%}
{%- do sqlnb.planner_hint('returns_every_row') -%}
{%- for lookup in lookups if 'summed' in lookup %}{% do sqlnb.step(steps, 'nb__summed', lookup.summed) %}{% endfor -%}

{% if hoisted -%}
{% call sqlnb.step(steps, 'nb__constants', materialized=true) %}
    -- Each feature's list of evidence, with an entry for each of its values.
    {%- if hoisted | map(attribute='constants') | map('length') | max > 1 %}
    -- A list of pointers says which entry each evenly spaced range of numbers takes, and spares a search.
    {%- endif %}
    select
        {%- for lookup in hoisted %}
        {%- if 'legend' in lookup %}
        {{ lookup.legend }}
        {%- endif %}
        {%- for name, list in lookup.constants.items() %}
        {{ list }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}{{ ',' if not loop.last }}{% endfor %}
{% endcall %}
{% endif %}

{% if indexed -%}
{% call sqlnb.step(steps, 'nb__indexed') %}
    -- Where each cell's evidence is in its list.
    select *
        {%- for lookup in indexed %},
        {{ lookup['index'] }} as {{ lookup.index_name }}
        {%- endfor %}
    from {{ rows }}{{ ' cross join nb__constants' if hoisted }}
    {{- sqlnb.fenced() if plan.pairs }}
{% endcall %}
{% endif %}

{% call sqlnb.step(steps, 'nb__found') %}
    -- What each feature says of the row.
    select
        {{ (carried or ['1 as nb__one']) | join(',\n        ') }}
        {%- for lookup in lookups %}{% for name, expression in lookup.columns.items() %},
        {%- if 'legend' in lookup and not lookup.constants %}
        {{ lookup.legend }}
        {%- endif %}
        {{ expression }} as {{ name }}
        {%- endfor %}{% endfor %}
    from {{ 'nb__indexed' if indexed else rows }}
    {{- sqlnb.fenced() if plan.contrasts[1:] or lookups | selectattr('gap', 'defined') | list }}
{% endcall %}
{%- set joins = lookups | selectattr('join', 'defined') | map(attribute='join') | list -%}
{%- set found = '(select *, ' ~ derived | join(', ') ~ ' from nb__found) as nb__found' if derived else 'nb__found' -%}
{{ return({'rows': ([found] + joins) | join('\n    '), 'lookups': adding}) }}
{% endmacro %}

{#- One contrast's sum. Only rows with a gap pay for the gap_terms. -#}
{% macro contrast_sum(contrast, lookups) -%}
    {%- set start, terms, gap_terms = [], [], [] -%}
    {%- for lookup in lookups -%}
        {%- if contrast in lookup.terms %}{% do terms.append(lookup.terms[contrast]) %}{% endif -%}
        {%- if 'present' in lookup %}{% do start.append(lookup.present.get(contrast, 0)) %}{% endif -%}
        {%- set gap_term = 'gap' in lookup and sqlnb.gap_term(lookup, contrast) -%}
        {%- if gap_term %}{% do gap_terms.append('case when ' ~ lookup.gap ~ ' then ' ~ sqlnb.real(gap_term) ~ ' else 0 end') %}{% endif -%}
    {%- endfor -%}
    {%- if gap_terms -%}
        {%- do terms.append('case when nb__has_gap then ' ~ sqlnb.added(gap_terms) ~ ' else 0 end') -%}
    {%- endif -%}
    {{ sqlnb.chained([sqlnb.real(start | sum)] + terms, '\n            + ') }}
{%- endmacro %}
