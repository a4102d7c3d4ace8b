{#- Finds a number's bin, and its terms, without a join. -#}

{#- Most edges are whole multiples of one power of two, and there x over that step is an exact
    index. A binary search covers the stretch that holds the other edges. -#}
{% macro binned_lookup(feature, column, plan) %}
    {%- set x = sqlnb.compared(column) -%}
    {%- set edges = feature.bins[:-1] | map(attribute='upper') | list -%}
    {%- if not feature.inlined -%}
        {%- set labels = [] -%}
        {%- for bin in feature.bins %}{% do labels.append(sqlnb.literal(bin.value)) %}{% endfor -%}
        {{ return(sqlnb.joined_lookup(feature, sqlnb.bin_of(column, edges, labels), plan)) }}
    {%- endif -%}

    {%- set keys = feature.bins | map(attribute='value') | list -%}
    {%- set bins = range(3, keys | length + 3) | list -%}
    {%- if sqlnb.traits().has_search -%}
        {{ return(sqlnb.searched_lookup(feature, x, edges, keys, plan)) }}
    {%- endif -%}
    {%- set step = sqlnb.lattice_step(edges, sqlnb.thresholds()['inlined_steps' if plan.avoids_joins else 'joined_steps']) -%}
    {%- set uneven = [] -%}
    {%- for edge in edges if not step or edge % step %}{% do uneven.append(edge) %}{% endfor -%}
    {%- if edges | length - uneven | length < 4 -%}
        {{ return(sqlnb.keyed_lookup(feature, sqlnb.bin_of(column, edges, bins, missing=2), keys, plan)) }}
    {%- endif -%}

    {#- Cell c is (c - 1, c] steps. They run from `first` to `last`, half as far again each way. -#}
    {%- set margin = ((edges[-1] - edges[0]) / step / 2) | int + 2 -%}
    {%- set first, last = (edges[0] // step) | int - margin, (edges[-1] // step) | int + margin -%}
    {%- set pointers = [] -%}
    {%- for bin in bins %}{% do pointers.append([bin, 1]) %}{% endfor -%}
    {%- for edge in edges + [last * step] -%}
        {%- set before = first - 1 if loop.first else loop.previtem // step -%}
        {%- do pointers.append([bins[loop.index0], (edge // step - before) | int]) -%}
    {%- endfor -%}
    {%- set index -%}
        cast(case
            {%- if uneven %}
            {%- set low, high = (uneven[0] // step - 1) * step, (uneven[-1] // step + 2) * step %}
            {%- set below = edges | select('lt', low) | list | length %}
            {%- set inside = edges[below:] | select('le', high) | list %}
            when {{ sqlnb.is_within(x, low, high) }} then {{ sqlnb.searched(x, inside, bins[below:below + inside | length + 1]) }}
            {%- endif %}
            when {{ sqlnb.is_within(x, first * step, last * step) }}
                {#- Rounded up first, the least numbers cannot underflow to 0. #}
                then ceil({{ 'ceil(' ~ x ~ ')' if step > 1 else x }} * {{ sqlnb.real(1 / step) }}) + {{ sqlnb.real(bins | length + 3 - first) }}
            when {{ sqlnb.is_not_nan(x) }} then case when {{ x }} <= {{ sqlnb.real(edges[0]) }} then 3 else {{ bins[-1] }} end
            else 2
        end as bigint)
    {%- endset -%}
    {{ return(sqlnb.keyed_lookup(feature, index, keys, plan, pointers)) }}
{% endmacro %}

{#- Bins hold their upper edges, so -x is searched among the edges mirrored. Only NaN reaches the
    last, and three infinite edges make the count start at 3. -#}
{% macro searched_lookup(feature, x, edges, keys, plan) %}
    {%- set mirrored, pointers = ['-inf'] * 3, [] -%}
    {%- for edge in edges | reverse %}{% do mirrored.append(-edge) %}{% endfor -%}
    {%- for bin in range(keys | length + 2, 1, -1) %}{% do pointers.append([bin, 1]) %}{% endfor -%}
    {{ return(sqlnb.keyed_lookup(feature, 'coalesce(' ~ sqlnb.edges_reached('-' ~ x, mirrored + ['nan']) ~ ', 2)', keys, plan, pointers)) }}
{% endmacro %}

{#- One comparison, where rounding at the ends does no harm. -#}
{% macro is_within(x, low, high) -%}
    (abs({{ x }} - {{ sqlnb.real((low + high) / 2) }}) < {{ sqlnb.real((high - low) / 2) }})
{%- endmacro %}

{#- The power of two that spans the edges in at most `most` steps, or none if no step is exact. -#}
{% macro lattice_step(edges, most) %}
    {%- if edges | length >= 4 -%}
        {%- set is_whole = edges | map('int') | list == edges -%}
        {%- for power in range(0 if is_whole else -40, 64) if edges[-1] - edges[0] <= most * 2.0 ** power -%}
            {{ return(2.0 ** power if edges | map('abs') | max < 2.0 ** (power + 50) else none) }}
        {%- endfor -%}
    {%- endif -%}
    {{ return(none) }}
{% endmacro %}
