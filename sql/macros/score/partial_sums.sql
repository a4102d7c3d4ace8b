{#- Parts of a score that are summed by nb__row apart from the rest, and joined back as one lookup. -#}

{% macro joined_by_row(sums, name, remark, channels) %}
    {{ return({
        'columns': {}, 'terms': sqlnb.terms_or_zero(name, channels),
        'cte': '-- ' ~ remark ~ '\n' ~ name ~ ' as (\n    ' ~ sums ~ '\n)',
        'join': 'left join ' ~ name ~ ' on ' ~ name ~ '.nb__row = nb__found.nb__row',
    }) }}
{% endmacro %}

{% macro summed_by_row(parts, channels) -%}
    select nb__row {%- for channel in channels %}, sum({{ channel }}) as {{ channel }}{% endfor %}
    from ({{ parts }}) as nb__parts
    group by nb__row
{%- endmacro %}

{#- The lookups that sum every `cell` and `cells` of `lookups`, if they have any. A batch of rows with
    a sum for each of hundreds of classes outgrows the cache, so `in_bulk` each takes only some channels. -#}
{% macro cell_lookups(lookups, plan, in_bulk) %}
    {%- set cells = lookups | selectattr('cells', 'defined') | map(attribute='cells') | list -%}
    {#- Stacked, a row's cells stay together, and its sums are finished before the next row's begin. -#}
    {%- set single_cells = lookups | selectattr('cell', 'defined') | map(attribute='cell') | list -%}
    {%- if single_cells -%}
        {%- do cells.append('select nb__row, ' ~ sqlnb.stacked(single_cells) ~ ', 1 as times from nb__input') -%}
    {%- endif -%}
    {%- set is_weighted = lookups | selectattr('is_weighted', 'defined') | selectattr('is_weighted') | list -%}
    {%- set remark = 'Each token, or value, is joined to its evidence, and that is summed by row.' -%}
    {%- set count = plan.channels | length -%}
    {%- set width = [100, count // 10 + 1] | max if in_bulk and count > 250 else count -%}
    {%- set summed = [] -%}
    {%- for channels in plan.channels | batch(width) if cells -%}
        {%- set sums = sqlnb.summed_terms(cells, is_weighted, dict(plan, channels=channels)) -%}
        {%- do summed.append(sqlnb.joined_by_row(sums, 'nb__summed' ~ ('' if loop.first else loop.index), remark, channels)) -%}
    {%- endfor -%}
    {{ return(summed) }}
{% endmacro %}

{#- Whether joined terms have enough channels, and the source perhaps enough rows, to repay the longer
    planning of `cell_lookups` and `pins_terms`. -#}
{% macro sums_in_bulk(plan, source) %}
    {%- if not (plan.joined_terms and plan.channels | length > 8 and sqlnb.traits().is_vectorised) or 'example' in source -%}
        {{ return(false) }}
    {%- endif -%}
    {{ return(sqlnb.is_computed(source) or not sqlnb.has_few_rows(source.sql, 5000)) }}
{% endmacro %}

{#- Whether to insist that the terms are the hashed side of their join. Wide ones look the larger, and
    hashing the cells instead scatters each row's. Insisting holds the terms in memory. -#}
{% macro pins_terms(plan) %}
    {{ return(plan.channels | length * plan.features | rejectattr('inlined') | sum(attribute='value_count') <= 1e7) }}
{% endmacro %}

{#- Each row's sum over the `cells` of all lookups. -#}
{% macro summed_terms(cells, is_weighted, plan) -%}
    {%- set is_damped = plan.text_model == 'tuned' -%}
    {%- set is_mixed = plan.features | rejectattr('inlined') | list | length > 1 -%}
    {%- set sums -%}
    select
        nb__row
        {%- for channel in plan.channels %},
        sum({{ 'times * ' if is_weighted }}{{ channel }}){{ ' * ' ~ sqlnb.per_token('count(*)') if is_damped }} as {{ channel }}
        {%- endfor %}
    from (
        {{ sqlnb.unioned(cells) }}
    ) as nb__cells
    join nb__joined using ({{ 'feature, ' if is_mixed }}value)
    group by nb__row{{ ', feature' if is_damped and is_mixed }}
    {%- endset -%}
    {{ sqlnb.summed_by_row(sums, plan.channels) if is_damped and is_mixed else sums }}
{%- endmacro %}

{#- A wide table's lookups that need no join, if they are worth summing in blocks. -#}
{% macro blockable(lookups, plan) %}
    {%- set plain = lookups | selectattr('name', 'defined') | selectattr('terms') | rejectattr('join', 'defined') | list -%}
    {{ return(plain if plain | length > 100 and not plan.pairs and sqlnb.traits().is_vectorised else []) }}
{% endmacro %}

{#- One lookup in place of `lookups`, which it sums a few dozen at a time. A block stays in the cache,
    and blocks run side by side however short the table. -#}
{% macro block_lookup(lookups, plan) %}
    {%- set channels = sqlnb.summed_channels(lookups, plan) -%}
    {%- set selects = [] -%}
    {%- for block in lookups | batch(50) -%}
        {%- set found = sqlnb.lookup_rows(block, 'nb__input', ['nb__row'], plan) -%}
        {%- set select -%}
            select * from (
                with {{ found.ctes }}
                select nb__row {%- for channel in channels %}, {{ sqlnb.channel_sum(channel, block) }} as {{ channel }}{% endfor %}
                from {{ found.rows }}
            ) as nb__block
        {%- endset -%}
        {%- do selects.append(select) -%}
    {%- endfor -%}
    {{ return(sqlnb.joined_by_row(sqlnb.summed_by_row(sqlnb.unioned(selects), channels), 'nb__blocks', 'The evidence of a few dozen features at a time.', channels)) }}
{% endmacro %}
