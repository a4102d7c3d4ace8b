{#- Finds a category's terms without a join. -#}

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
    range is unseen, into pointers. -#}
{% macro ranged_lookup(feature, column, integers, plan) %}
    {%- set low, high = integers[0], integers[-1] -%}
    {%- set index = 'case when ' ~ column.sql ~ ' between ' ~ low ~ ' and ' ~ high
        ~ ' then cast(' ~ column.sql ~ ' as bigint) + (' ~ (3 - low) ~ ') else ' ~ sqlnb.no_record(feature, column.sql) ~ ' end' -%}
    {%- if high - low < 2 * integers | length + 16 -%}
        {{ return(sqlnb.keyed_lookup(feature, index, range(low, high + 1) | map('string') | list, plan)) }}
    {%- endif -%}
    {%- set pointers = [[3, 1]] -%}
    {%- for before, integer in zip(integers, integers[1:]) -%}
        {%- do pointers.extend([[1, integer - before - 1], [loop.index + 3, 1]]) -%}
    {%- endfor -%}
    {{ return(sqlnb.keyed_lookup(feature, index, integers | map('string') | list, plan, pointers)) }}
{% endmacro %}

{#- Searches the values' hashes. Each has a range that holds no other double, and the ranges between
    them are for unseen values. Three infinite edges make the count start at 3. -#}
{% macro hashed_lookup(feature, key, values, plan) %}
    {%- set edges, pointers, positions = ['-inf'] * 3, [[1, 1]], {} -%}
    {%- for hash in feature.hashes %}{% do positions.update({hash: loop.index + 2}) %}{% endfor -%}
    {%- for hash in feature.hashes | sort -%}
        {%- do edges.extend([hash, hash + hash | abs * 2 ** -52]) -%}
        {%- do pointers.extend([[positions[hash], 1], [1, 1]]) -%}
    {%- endfor -%}
    {{ return(sqlnb.keyed_lookup(feature, 'coalesce(' ~ sqlnb.edges_reached(sqlnb.text_hash(key), edges) ~ ', 2)', values, plan, pointers)) }}
{% endmacro %}
