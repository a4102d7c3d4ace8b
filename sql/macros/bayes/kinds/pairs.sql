{#- Pairs: two categorical or binned features, counted together. Only tuning makes them, so
    they have no segments.

    A pair's term is what the two say together beyond what they say apart. Each is a Jinja mapping
    with a `name` and its two `members`, which are features. -#}

{#- The pair's count over what its members predict, shrunk toward 1. -#}
{% macro pair_ratio(n, n_first, n_second, n_class) -%}
    ({{ n }} + 5) / (coalesce({{ n_first }} * {{ n_second }} / nullif({{ n_class }}, 0), 0) + 5)
{%- endmacro %}

{#- One text for two values, either of which may be missing. -#}
{% macro pair_value(first, second) -%}
    {{ sqlnb.pair_half(first) }} || ' & ' || {{ sqlnb.pair_half(second) }}
{%- endmacro %}

{#- Escaping keeps different pairs apart. -#}
{% macro pair_half(value) -%}
    coalesce(replace(replace({{ value }}, {{ sqlnb.literal('\\') }}, {{ sqlnb.literal('\\\\') }}), '&', {{ sqlnb.literal('\\&') }}), {{ sqlnb.literal('\\N') }})
{%- endmacro %}

{#- Members of the kind binned have their `bins`. Each member is coded once, for all its pairs. -#}
{% macro pair_counts(rows, pairs) -%}
{%- set codes, values = {}, {} -%}
{%- for pair in pairs %}{% for member in pair.members -%}
    {%- set name = 'nb__m' ~ member.position -%}
    {%- if member.kind == 'binned' -%}
        {%- set bins = range(member.bins | length) | list -%}
        {%- set value -%}
            case {{ name }} {%- for bin in member.bins %} when {{ loop.index0 }} then {{ sqlnb.literal(bin.value) }}{% endfor %} end
        {%- endset -%}
        {%- do codes.update({name: sqlnb.bin_of(member, member.bins[:-1] | map(attribute='upper') | list, bins)}) -%}
        {%- do values.update({name: value}) -%}
    {%- else -%}
        {%- do codes.update({name: sqlnb.exact(member)}) -%}
        {%- do values.update({name: sqlnb.key(name, member.form)}) -%}
    {%- endif -%}
{%- endfor %}{% endfor -%}
select * from (
    with nb__coded as (
        select {{ rows.class }} as class, {{ rows.weight or 1 }} as nb__w
            {%- for name, code in codes.items() %}, {{ code }} as {{ name }}{% endfor %}
        from {{ rows.from }}
    )
    {%- for pair in pairs %}
    {%- set first, second = 'nb__m' ~ pair.members[0].position, 'nb__m' ~ pair.members[1].position %}
    select {{ sqlnb.model_row('pair', {
        'feature': sqlnb.literal(pair.name), 'value': values[first], 'detail': values[second],
        'class': 'class', 'row_count': 'count(*)', 'n': sqlnb.as_real('sum(nb__w)'),
    }) }}
    from nb__coded
    group by {{ first }}, {{ second }}, class
    {{ 'union all' if not loop.last }}
    {%- endfor %}
) as nb__pairs
{%- if rows.options.missing != 'value' %}
where value is not null and detail is not null
{%- endif %}
{%- endmacro %}

{#- The steps nb__pairings, and nb__pair_estimates, with every combination of values and class. -#}
{% macro pair_estimates(steps, model) %}
{% call sqlnb.step(steps, 'nb__pairings') %}
    select feature, value as first, detail as second from {{ model }} where part = 'pairing'
{% endcall %}

{% call sqlnb.step(steps, 'nb__pair_counts') %}
    select feature, position, n, {{ sqlnb.pair_half('value') }} as first, {{ sqlnb.pair_half('detail') }} as second, value, detail
    from (select feature, value, detail, class, n from {{ model }} where part = 'pair') as nb__counts
    join nb__classes using (class)
{% endcall %}

{% call sqlnb.step(steps, 'nb__pair_estimates') %}
    -- A pair's count against what its two members predict. Only a tuned model has pairs.
    select
        feature, first_value, second_value, position, n, n_first, n_second, n_class,
        {{ sqlnb.pair_value('first_value', 'second_value') }} as value,
        {{ sqlnb.pair_ratio('n', 'n_first', 'n_second', 'n_class') }} as ratio
    from (
        select
            feature, first_value, second_value, position, coalesce(n, 0) as n,
            sum(n) over (partition by feature, position, first) as n_first,
            sum(n) over (partition by feature, position, second) as n_second,
            sum(n) over (partition by feature, position) as n_class
        from (select distinct feature, first, value as first_value from nb__pair_counts) as nb__firsts
        join (select distinct feature, second, detail as second_value from nb__pair_counts) as nb__seconds using (feature)
        cross join nb__classes
        left join nb__pair_counts using (feature, first, second, position)
    ) as nb__margins
{% endcall %}
{% endmacro %}

{#- `cells` holds the members' cells. Each half finds its pairs first: a join of cells to cells
    would meet every two tokens of a document. -#}
{% macro pair_cells(cells) -%}
{%- set halves = [] -%}
{%- for side in ('first', 'second') -%}
{%- set half -%}
(
    select nb__row, nb__pairings.feature, half as {{ side }}
    from (
        select nb__row, feature as member, {{ sqlnb.pair_half("case when slot = 'value' then value end") }} as half
        from {{ cells }}
        where feature in (select {{ side }} from nb__pairings)
    ) as nb__halves
    join nb__pairings on {{ side }} = member
    {#- Or the optimiser would join the halves before their pairs. #}
    {{ sqlnb.joined_first() }}
) as nb__{{ side }}_halves
{%- endset -%}
{%- do halves.append(half) -%}
{%- endfor -%}
select nb__row, '' as segment, feature, 'value' as slot, first || ' & ' || second as value, {{ sqlnb.as_real('null') }} as x, {{ sqlnb.real(1) }} as times
from {{ sqlnb.joined_in_bulk(halves[0], halves[1], 'nb__row, feature') }}
{%- endmacro %}
