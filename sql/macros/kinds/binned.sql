{#- Binned features: numbers, dates and times, counted in ranges lower < x <= upper.
    Training counts them on a grid (train/grid.sql), and cuts bins from that (train/cuts.sql). -#}

{#- A bin begins where the one before it ends, so a model stores upper edges only. -#}
{% macro lower_edge() -%}
    coalesce(lag(upper) over (partition by feature order by upper), {{ sqlnb.real('-inf') }})
{%- endmacro %}

{#- A 4-byte float stands for every number that rounds to it: its 0.3 is a double's 0.30000001. So it
    is compared with edges by the least of those. `direction` 1 gives the greatest. Neither reaches
    the next float. -#}
{% macro rounding_limit(x, direction=-1) -%}
    ({{ x }} * (1 + sign({{ x }}) * {{ sqlnb.real(direction * (2 ** -24 - 2 ** -48)) }}))
{%- endmacro %}

{#- The same where only SQL knows the column's type. -#}
{% macro widened_if(is_single, x) -%}
    case when {{ is_single }} then {{ sqlnb.rounding_limit(x) }} else {{ x }} end
{%- endmacro %}

{#- A column as it is compared with edges. A number needs no bounds for that, so it may be NaN. -#}
{% macro compared(column) -%}
    {%- set x = sqlnb.as_real(column.sql) if column.family == 'number' else sqlnb.bounded(column.sql, column.form) -%}
    {{ sqlnb.rounding_limit(x) if column.get('is_single') else x }}
{%- endmacro %}

{#- The one of `outcomes` for a column's bin, or `missing`. -#}
{% macro bin_of(column, edges, outcomes, missing='null') -%}
    {%- set x = sqlnb.compared(column) -%}
    case when {{ sqlnb.is_not_nan(x) }} then {{ sqlnb.searched(x, edges, outcomes) }} else {{ missing }} end
{%- endmacro %}

{#- The user's upper edges, as numbers on the column's scale. -#}
{% macro given_edges(column, edges) %}
    {%- set of_column = "The bins of '" ~ column.name ~ "'" -%}
    {%- set edges = sqlnb.listed(of_column, edges) -%}
    {%- if edges and column.family in ('date', 'timestamp', 'time') -%}
        {%- set moments = [] -%}
        {%- for edge in edges -%}
            {%- if not modules.re.match('\\d\\d:' if column.family == 'time' else '\\d{4}-', edge | string) -%}
                {{ sqlnb.refuse(of_column ~ " must be written like '" ~ ('09:30' if column.family == 'time' else '2024-01-31') ~ "', not " ~ edge ~ '.') }}
            {%- endif -%}
            {%- set is_zoned = modules.re.search(sqlnb.zone_pattern(), edge | string) -%}
            {%- set form = 'time' if column.family == 'time' else 'zoned' if is_zoned else 'timestamp' -%}
            {%- do moments.append(sqlnb.as_text(sqlnb.magnitude(sqlnb.literal(edge | string), form))) -%}
        {%- endfor -%}
        {%- set edges = run_query('select ' ~ moments | join(', '))[0] | map('float') | list -%}
    {%- endif -%}
    {%- for edge in edges -%}
        {%- if edge is not number or not -1e100 < edge < 1e100 or (not loop.first and edge <= loop.previtem) -%}
            {{ sqlnb.refuse(of_column ~ ' must be finite upper edges in rising order, such as [30, 40].') }}
        {%- endif -%}
    {%- endfor -%}
    {{ return(edges | map('float') | list) }}
{% endmacro %}

{#- Finds the time zone in an edge that is written as text. -#}
{% macro zone_pattern() %}{{ return(':\\d\\d(\\.\\d+)?([-+]\\d|Z)') }}{% endmacro %}

{#- Each column is grouped by an `edge`, and whether it lies above that. -#}
{% macro binned_counts(rows, features) %}
    {%- set selects, groupings = [], [] -%}
    {%- for feature in features -%}
        {%- set x, is_rounded = sqlnb.bounded(feature.sql, feature.form), feature.edges is none and feature.grid_bits <= 50 -%}
        {%- if feature.edges is not none -%}
            {%- set uppers = [] -%}
            {%- for edge in feature.edges + ['inf'] %}{% do uppers.append(sqlnb.real(edge)) %}{% endfor -%}
            {%- set x = sqlnb.bin_of(feature, feature.edges, uppers) -%}
        {%- endif -%}
        {%- set edge = sqlnb.near_edge('nb__x', sqlnb.stretch(feature.grid_bits)) if is_rounded else 'nb__x' -%}
        {%- set groups = '2, 3' if is_rounded else feature.sql if feature.form == 'integer' and feature.edges is none else '2' -%}
        {%- set select -%}
            select {{ sqlnb.literal(feature.name) }} as feature, {{ edge if is_rounded else x }} as edge, {{ 'nb__x > ' ~ edge if is_rounded else 'false' }} as is_above,
                {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n
            from {{ '(select *, ' ~ x ~ ' as nb__x from ' ~ rows.from ~ ') as nb__bounded' if is_rounded else rows.from }}
            group by {{ groups }}, 4
        {%- endset -%}
        {%- do selects.append(select) -%}
        {%- set name = 'nb__x' ~ loop.index -%}
        {%- do groupings.append(sqlnb.grid_grouping(feature, name) if is_rounded else {
            'keys': {name: x}, 'cells': [{'feature': sqlnb.literal(feature.name), 'edge': name, 'is_above': 'false'}],
        }) -%}
    {%- endfor -%}
    {%- if sqlnb.traits().is_row_store %}{% set selects = sqlnb.counted_together(rows, groupings) %}{% endif -%}
    {{ return([
        'select ' ~ sqlnb.model_row_of('grid', ['feature', 'class', 'row_count', 'n'], {'upper': sqlnb.beside_edge('edge', 'is_above')})
        ~ '\nfrom (' ~ sqlnb.unioned(selects) ~ ') as nb__numbers'
        ~ '\nwhere edge is not null'
    ]) }}
{% endmacro %}

{#- For a row store, where one key is quicker than two: an edge's last digit says that x is above it. -#}
{% macro grid_grouping(feature, name) %}
    {%- set x, stretch = sqlnb.magnitude(feature.sql, feature.form), sqlnb.stretch(feature.grid_bits) -%}
    {%- set edge, found = sqlnb.near_edge(x, stretch), sqlnb.near_edge(name, stretch) -%}
    {%- set marked = edge ~ ' * case when ' ~ x ~ ' > ' ~ edge ~ ' then ' ~ sqlnb.real(1 + 2 ** -52) ~ ' else 1 end' -%}
    {{ return({
        'keys': {name: 'case when ' ~ sqlnb.is_usable(x) ~ ' then ' ~ marked ~ ' else ' ~ sqlnb.bounded(feature.sql, feature.form) ~ ' end'},
        'cells': [{'feature': sqlnb.literal(feature.name), 'edge': found, 'is_above': name ~ ' <> ' ~ found}],
    }) }}
{% endmacro %}

{% macro binned_cells(known) -%}
select {{ sqlnb.cell("'value'", 'value') }}
from {{ sqlnb.joined_in_bulk(known, 'nb__bins', 'feature') }}
where lower < x and x <= upper
union all
select {{ sqlnb.cell("'missing'") }} from {{ known }} where x is null
{%- endmacro %}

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
    {%- set step = sqlnb.lattice_step(edges, 128 if plan.avoids_joins else 1024) -%}
    {%- set uneven = [] -%}
    {%- for edge in edges if not step or edge % step %}{% do uneven.append(edge) %}{% endfor -%}
    {%- if edges | length - uneven | length < 4 -%}
        {{ return(sqlnb.keyed_lookup(feature, sqlnb.bin_of(column, edges, bins, missing=2), keys, plan)) }}
    {%- endif -%}

    {#- Cell c is (c - 1, c] steps. They run from `first` to `last`, half as far again each way. -#}
    {%- set margin = ((edges[-1] - edges[0]) / step / 2) | int + 2 -%}
    {%- set first, last = (edges[0] // step) | int - margin, (edges[-1] // step) | int + margin -%}
    {%- set picks = [] -%}
    {%- for bin in bins %}{% do picks.append([bin, 1]) %}{% endfor -%}
    {%- for edge in edges + [last * step] -%}
        {%- set before = first - 1 if loop.first else loop.previtem // step -%}
        {%- do picks.append([bins[loop.index0], (edge // step - before) | int]) -%}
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
    {{ return(sqlnb.keyed_lookup(feature, index, keys, plan, picks)) }}
{% endmacro %}

{#- Bins hold their upper edges, so -x is searched among the edges mirrored. Only NaN reaches the
    last, and three infinite edges make the count start at 3. -#}
{% macro searched_lookup(feature, x, edges, keys, plan) %}
    {%- set mirrored, picks = ['-inf'] * 3, [] -%}
    {%- for edge in edges | reverse %}{% do mirrored.append(-edge) %}{% endfor -%}
    {%- for bin in range(keys | length + 2, 1, -1) %}{% do picks.append([bin, 1]) %}{% endfor -%}
    {{ return(sqlnb.keyed_lookup(feature, 'coalesce(' ~ sqlnb.edges_reached('-' ~ x, mirrored + ['nan']) ~ ', 2)', keys, plan, picks)) }}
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
