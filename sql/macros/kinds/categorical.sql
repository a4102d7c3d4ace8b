{#- Categorical features: each distinct value is counted. -#}

{#- Columns with few values share a GROUP BY, and keys are made after grouping, for distinct values
    only. A column store reads each grouping's columns apart for free. -#}
{% macro categorical_counts(rows, features) %}
    {%- set groupings = sqlnb.categorical_groupings(features) -%}
    {%- set is_row_store = sqlnb.traits().is_row_store -%}
    {%- set selects = sqlnb.counted_together(rows, groupings) if is_row_store else [] -%}
    {%- for grouping in groupings if not is_row_store -%}
        {%- set select -%}
            select {{ sqlnb.stacked(grouping.cells) }}, class, row_count, n
            from (
                select {{ sqlnb.aliased(grouping['keys']) }},
                    {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n
                from {{ rows.from }}
                group by {{ range(1, grouping.cells | length + 2) | join(', ') }}
            ) as nb__grouped
        {%- endset -%}
        {%- do selects.append(select) -%}
    {%- endfor -%}
    {{ return([
        'select ' ~ sqlnb.model_row_of('count', ['feature', 'value', 'class', 'row_count', 'n'])
        ~ '\nfrom (' ~ sqlnb.unioned(selects) ~ ') as nb__categories\nwhere value is not null'
    ]) }}
{% endmacro %}

{#- Each column with many values takes along those with few that still fit. -#}
{% macro categorical_groupings(features) %}
    {%- set waiting, groupings = [], [] -%}
    {%- for feature in features %}{% do waiting.append(dict(feature, values_met=[feature.glanced_values or 1e9, 2] | max)) %}{% endfor -%}
    {%- set waiting = waiting | sort(attribute='values_met') -%}
    {%- for _ in features -%}
        {%- set fits = groupings and groupings[-1].combinations * waiting[0].values_met <= 1000 -%}
        {%- set feature, name = waiting.pop(0 if fits else -1), 'nb__x' ~ loop.index -%}
        {%- if not fits %}{% do groupings.append({'keys': {}, 'cells': [], 'combinations': 1}) %}{% endif -%}
        {%- do groupings[-1]['keys'].update({name: sqlnb.exact(feature)}) -%}
        {%- do groupings[-1].cells.append({'feature': sqlnb.literal(feature.name), 'value': sqlnb.key(name, feature.form)}) -%}
        {%- do groupings[-1].update({'combinations': groupings[-1].combinations * feature.values_met}) -%}
    {%- endfor -%}
    {{ return(groupings) }}
{% endmacro %}

{% macro categorical_cells(known) -%}
select {{ sqlnb.cell(sqlnb.slot_of('key', 'value'), "coalesce(key, '')") }} from {{ known }}
{%- endmacro %}

{% macro categorical_lookup(feature, column, plan) %}
    {%- set key = sqlnb.key(column.sql, column.form) -%}
    {%- if not feature.inlined -%}
        {{ return(sqlnb.joined_lookup(feature, key, plan)) }}
    {%- endif -%}

    {%- set values = feature.records.value | list -%}
    {%- if column.get('codes') and column.codes['values'] | length <= 2 * values | length + 16 -%}
        {{ return(sqlnb.keyed_lookup(feature, 'cast(' ~ column.codes.sql ~ ' as bigint) + 3', column.codes['values'], plan)) }}
    {%- endif -%}
    {%- set integers = values | map('int') | list if column.form == 'integer' else [] -%}
    {%- set low, high = integers | min | default(0), integers | max | default(0) -%}
    {%- set most = 32 * values | length + 1024 if sqlnb.traits().hoists_lists and not plan.avoids_joins else 2 * values | length + 16 -%}
    {%- if integers and integers | map('string') | list == values and high - low < most and -1e18 < low < 1e18 -%}
        {{ return(sqlnb.ranged_lookup(feature, column, integers | sort, plan)) }}
    {%- endif -%}
    {%- if sqlnb.traits().has_search and values and feature.hashes | unique | list | length == values | length -%}
        {{ return(sqlnb.hashed_lookup(feature, key, values, plan)) }}
    {%- endif -%}
    {#- `greatest` skips NULL, and is cheaper than `coalesce`. -#}
    {%- set index = sqlnb.no_record(feature, key) -%}
    {%- if values %}{% set index = 'greatest(' ~ sqlnb.position_among(key, values) ~ ', ' ~ index ~ ')' %}{% endif -%}
    {{ return(sqlnb.keyed_lookup(feature, index, values, plan)) }}
{% endmacro %}

{#- Integers that lie close together are their own index: into the records or, where most of their
    range is unseen, into picks. -#}
{% macro ranged_lookup(feature, column, integers, plan) %}
    {%- set low, high = integers[0], integers[-1] -%}
    {%- set index = 'case when ' ~ column.sql ~ ' between ' ~ low ~ ' and ' ~ high
        ~ ' then cast(' ~ column.sql ~ ' as bigint) + (' ~ (3 - low) ~ ') else ' ~ sqlnb.no_record(feature, column.sql) ~ ' end' -%}
    {%- if high - low < 2 * integers | length + 16 -%}
        {{ return(sqlnb.keyed_lookup(feature, index, range(low, high + 1) | map('string') | list, plan)) }}
    {%- endif -%}
    {%- set picks = [[3, 1]] -%}
    {%- for before, integer in zip(integers, integers[1:]) -%}
        {%- do picks.extend([[1, integer - before - 1], [loop.index + 3, 1]]) -%}
    {%- endfor -%}
    {{ return(sqlnb.keyed_lookup(feature, index, integers | map('string') | list, plan, picks)) }}
{% endmacro %}

{#- Searches the values' hashes. Each has a range that holds no other double, and the ranges between
    them are for unseen values. Three infinite edges make the count start at 3. -#}
{% macro hashed_lookup(feature, key, values, plan) %}
    {%- set edges, picks, positions = ['-inf'] * 3, [[1, 1]], {} -%}
    {%- for hash in feature.hashes %}{% do positions.update({hash: loop.index + 2}) %}{% endfor -%}
    {%- for hash in feature.hashes | sort -%}
        {%- do edges.extend([hash, hash + hash | abs * 2 ** -52]) -%}
        {%- do picks.extend([[positions[hash], 1], [1, 1]]) -%}
    {%- endfor -%}
    {{ return(sqlnb.keyed_lookup(feature, 'coalesce(' ~ sqlnb.edges_reached(sqlnb.text_hash(key), edges) ~ ', 2)', values, plan, picks)) }}
{% endmacro %}
