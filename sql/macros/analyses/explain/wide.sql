{#- The strongest reasons in the wide form, chosen within each row by arithmetic alone.

    Each reason that a cell can give has a number. Its strength and its number are packed into one
    integer, so that `greatest` finds both. Only the chosen reasons are then joined to their counts. -#}

{#- `predictors` are the features and pairs, each with its `lookup`. A row's reason has the number `start`
    + `index`. `numbered` lists those numbers, and `span` is a power of two above them. -#}
{% macro reason_plan(plan, source) %}
    {%- set columns = sqlnb.columns(source.sql) -%}
    {%- set inputs = sqlnb.feature_columns(plan.features, columns, source.sql) -%}
    {%- set plan = dict(plan, avoids_joins=false) -%}
    {%- set kinds = sqlnb.lookup_by_kind() -%}
    {%- set predictors, lookups, numbered, gauges = [], {}, [], [] -%}
    {%- set taken = namespace(numbers=0) -%}
    {%- for feature in plan.features -%}
        {%- set lookup = kinds[feature.kind](feature, inputs[loop.index0], plan) -%}
        {%- do lookups.update({feature.position: lookup}) -%}
        {%- if feature.kind == 'gaussian' -%}
            {%- do gauges.append(sqlnb.magnitude(inputs[loop.index0].sql, inputs[loop.index0].form)) -%}
            {%- do numbered.append([taken.numbers + 1, feature.position, none, none, gauges | length]) -%}
        {%- endif -%}
        {%- set keys = lookup.get('keys_by_index', [false, none]) -%}
        {%- for key in keys -%}
            {%- if key is not false %}{% do numbered.append([taken.numbers + loop.index, feature.position, key, none, none]) %}{% endif -%}
        {%- endfor -%}
        {%- set index = lookup.get('index_name') or '(1 + cast(' ~ lookup.gap ~ ' as integer))' -%}
        {%- do predictors.append(dict(feature, lookup=lookup, start=taken.numbers, index=index, is_bounded=feature.kind != 'gaussian')) -%}
        {%- set taken.numbers = taken.numbers + keys | length -%}
    {%- endfor -%}
    {%- for pair in plan.pairs -%}
        {%- set first, second = lookups[pair.members[0].position], lookups[pair.members[1].position] -%}
        {%- do predictors.append(dict(
            pair, lookup=sqlnb.pair_lookup(pair, first, second, plan), is_bounded=true,
            start=taken.numbers, index='(' ~ first.index_name ~ ' - 1) * ' ~ second.keys_by_index | length ~ ' + ' ~ second.index_name
        )) -%}
        {%- for one in first.keys_by_index %}{% for other in second.keys_by_index -%}
            {%- set taken.numbers = taken.numbers + 1 -%}
            {%- if (one, other) in pair.records.value %}{% do numbered.append([taken.numbers, pair.position, one, other, none]) %}{% endif -%}
        {%- endfor %}{% endfor -%}
    {%- endfor -%}
    {{ return(dict(
        plan, columns=columns, inputs=inputs, predictors=predictors, gauges=gauges, numbered=numbered,
        span=2 ** '{:b}'.format(taken.numbers) | length
    )) }}
{% endmacro %}

{#- The reasons of a `reason_plan`, by their numbers. -#}
{% macro numbered_reasons(model, plan) -%}
{#- A pair has two values and no family. A Gaussian has a `gauge`, its place among `gauges`. -#}
{%- set types = {'number': 'real', 'place': 'real', 'one': 'text', 'other': 'text', 'gauge': 'real'} -%}
{%- set names = [] -%}
{%- for predictor in plan.predictors %}{% do names.append([predictor.position, predictor.name, predictor.get('family')]) %}{% endfor -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.dense_terms(steps, model) %}
{% do sqlnb.reasons(steps) %}

select cast(number as bigint) * {{ plan.classes | length }} + position as entry, cast(gauge as bigint) as gauge,
    feature, family, case when slot = 'value' then value end as value, class, term, curve, mean, n, total, p, weight
from (
    select number, gauge, feature, family,
        case when gauge is not null then 'present' when one is null and family is not null then 'missing' else 'value' end as slot,
        case when family is null then {{ sqlnb.pair_value('one', 'other') }} else coalesce(one, '') end as value
    from {{ sqlnb.constant_rows(types, plan.numbered) }} as nb__given
    join {{ sqlnb.constant_rows({'place': 'real', 'feature': 'text', 'family': 'text'}, names) }} as nb__names using (place)
) as nb__numbered
join nb__reasons using (feature, slot, value)
join (select position, class from nb__priors) as nb__classes using (position)
{% endcall %}
{%- endmacro %}

{#- `plan` is a `reason_plan`, and `reasons` a relation that holds its `numbered_reasons`. -#}
{% macro wide_explain(plan, source, reasons, options, keep=none) -%}
{%- set kept = sqlnb.explained_keep(plan.columns, keep, options) -%}
{%- set top = [options.top, plan.predictors | length] | min -%}
{%- set read = sqlnb.read_for_lookups(plan.inputs) -%}
{%- set carried = ['nb__row'] -%}
{%- for column in kept -%}
    {%- do read.append(column.sql ~ ' as nb__kept' ~ loop.index) -%}
    {%- do carried.append('nb__kept' ~ loop.index) -%}
{%- endfor -%}
{%- if plan.gauges -%}
    {%- do read.append(sqlnb.list_of(plan.gauges) ~ ' as nb__xs') -%}
    {%- do carried.append('nb__xs') -%}
{%- endif -%}
{%- set lookups = plan.predictors | map(attribute='lookup') | list -%}
{%- set indexes = lookups | selectattr('index_name', 'defined') | map(attribute='index_name') | list -%}
{%- set chosen = [] -%}
{%- for rank in range(1, top + 1) %}{% do chosen.append({'nb__rank': rank, 'nb__key': 'nb__for' ~ rank}) %}{% endfor -%}
{%- for rank in range(top, 0, -1) %}{% do chosen.append({'nb__rank': -rank, 'nb__key': 'nb__against' ~ rank}) %}{% endfor -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.counted_from_one(steps, 'nb__counted', source, plan.columns, read) %}
{% do sqlnb.lookup_rows(steps, lookups, 'nb__counted', carried + indexes, plan) %}
{% do sqlnb.contests(steps, plan, carried) %}
{% do sqlnb.packed_reasons(steps, plan, carried, top) %}

{% call sqlnb.step(steps, 'nb__chosen') %}
    select *, ({{ plan.span - 1 }} - (nb__key & {{ plan.span - 1 }})) * {{ plan.classes | length }} as nb__entry
    from (select {{ carried | join(', ') }}, nb__winner, nb__rival, {{ sqlnb.stacked(chosen) }} from nb__best{{ top }}) as nb__stacked
    where case when nb__rank > 0 then nb__key >= {{ plan.span }} else nb__key < 0 end
{% endcall %}

{% call sqlnb.step(steps, 'nb__told') %}
    select nb__chosen.*, own.*, other.class as against
        {%- if plan.gauges %},
        {{ sqlnb.list_item('nb__xs', 'own.gauge') }} as x
        {%- endif %}
        {%- for side in ('own', 'other') %},
        {{ side }}.term {%- if plan.gauges %} + coalesce({{ sqlnb.curved(side ~ '.curve', side ~ '.mean', sqlnb.list_item('nb__xs', 'own.gauge')) }}, 0){% endif %} as {{ side }}_evidence
        {%- endfor %}
    from nb__chosen
    join {{ reasons }} as own on own.entry = nb__entry + nb__winner
    join {{ reasons }} as other on other.entry = nb__entry + nb__rival
{% endcall %}

select
    nb__row as {{ sqlnb.quoted('row') }},
    {%- for column in kept %}
    nb__kept{{ loop.index }} as {{ column.sql }},
    {%- endfor %}
    feature,
    {{ 'coalesce(value, ' ~ sqlnb.measurement('nb__told.x', 'nb__told.family') ~ ')' if plan.gauges else 'value' }} as value,
    class, own_evidence as evidence, n, total,
    {{ 'case when nb__told.x is null then p else ' ~ sqlnb.factor_behind('own_evidence', 'weight') ~ ' end' if plan.gauges else 'p' }} as p,
    weight, {{ sqlnb.real(1) }} as times, against, own_evidence - other_evidence as strength, nb__rank as rank
from nb__told
{%- if source.get('ordered') %}
order by nb__row, nb__rank < 0, nb__rank
{%- endif %}
{% endcall %}
{%- endmacro %}

{#- Steps that follow nb__found and end in nb__contests. It has nb__winner, nb__rival, and for each
    predictor the index of its reason and what that adds to each class. -#}
{% macro contests(steps, plan, carried) %}
{%- set positions = range(1, plan.classes | length + 1) | list -%}
{%- set priors = sqlnb.presence(plan.priors, plan).present -%}
{%- set scores, others = [], [] -%}
{%- for k in positions -%}
    {%- do scores.append('nb__s' ~ k) -%}
    {%- do others.append('case when nb__winner <> ' ~ k ~ ' then nb__s' ~ k ~ ' end') -%}
{%- endfor -%}
{% call sqlnb.step(steps, 'nb__predictors') %}
    select {{ carried | join(', ') }}
        {%- for predictor in plan.predictors %}{% set j = loop.index %},
        {{ predictor['index'] }} as nb__index{{ j }}
        {%- for k in sqlnb.compared_classes(predictor, plan) %},
        {{ sqlnb.contrast_sum('s' ~ k, [predictor.lookup]) }} as nb__c{{ j }}_{{ k }}
        {%- endfor %}
        {%- endfor %}
    from (select *, true as nb__has_gap from nb__found) as nb__found
    {{ sqlnb.fenced() }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__tallies') %}
    select *
        {%- for k in positions %}
        {%- set terms = [sqlnb.real(priors.get('s' ~ k, 0))] %}
        {%- for predictor in plan.predictors %}{% if k in sqlnb.compared_classes(predictor, plan) %}{% do terms.append('nb__c' ~ loop.index ~ '_' ~ k) %}{% endif %}{% endfor %},
        {{ sqlnb.added(terms) }} as nb__s{{ k }}
        {%- endfor %}
    from nb__predictors
    {{ sqlnb.fenced() }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__winners') %}
    select *, {{ sqlnb.first_best(scores, 'nb__best', positions) }} as nb__winner
    from (select *, greatest({{ scores | join(', ') }}) as nb__best from nb__tallies) as nb__leads
    {{ sqlnb.fenced() }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__contests') %}
    select *, {{ sqlnb.first_best(others, 'nb__second', positions) }} as nb__rival
    from (select *, greatest({{ others | join(', ') }}) as nb__second from nb__winners) as nb__leads
    {{ sqlnb.fenced() }}
{% endcall %}
{% endmacro %}

{#- Terms are relative to the first class's, unless a lookup says otherwise. -#}
{% macro compared_classes(predictor, plan) %}
    {{ return(range(1 if 's1' in predictor.lookup.terms else 2, plan.classes | length + 1) | list) }}
{% endmacro %}

{#- Steps that end in nb__best<top>, with the keys nb__for<rank> and nb__against<rank>. A key of
    `span` or more is for the prediction, one below 0 is against it, and any other is no reason. -#}
{% macro packed_reasons(steps, plan, carried, top) %}
{% call sqlnb.step(steps, 'nb__sides') %}
    select *
        {%- for class in plan.classes %},
        {{ sqlnb.as_real('cast(nb__winner = ' ~ loop.index ~ ' as integer) - cast(nb__rival = ' ~ loop.index ~ ' as integer)') }} as nb__side{{ loop.index }}
        {%- endfor %}
    from nb__contests
    {{ sqlnb.fenced() }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__weighed') %}
    select *
        {%- for predictor in plan.predictors %}{% set j, terms = loop.index, [] %}
        {%- for k in sqlnb.compared_classes(predictor, plan) %}{% do terms.append('nb__side' ~ k ~ ' * nb__c' ~ j ~ '_' ~ k) %}{% endfor %},
        {{ sqlnb.added(terms) }} as nb__strength{{ j }}
        {%- endfor %}
    from nb__sides
    {{ sqlnb.fenced() }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__best0') %}
    select {{ carried | join(', ') }}, nb__winner, nb__rival
        {%- for predictor in plan.predictors %}{% set strength = 'nb__strength' ~ loop.index %},
        cast({{ sqlnb.in_steps(strength if predictor.is_bounded else sqlnb.squashed(strength)) }} as bigint) * {{ plan.span }}
            + ({{ plan.span - 1 - predictor.start }} - nb__index{{ loop.index }}) as nb__key{{ loop.index }}
        {%- endfor %}
    from nb__weighed
    {{ sqlnb.fenced() }}
{% endcall %}
{%- set keys = [] -%}
{%- for predictor in plan.predictors %}{% do keys.append('nb__key' ~ loop.index) %}{% endfor -%}
{%- for rank in range(1, top + 1) %}

{% call sqlnb.step(steps, 'nb__best' ~ rank) %}
    select *,
    {%- if rank == 1 %}
        greatest({{ keys | join(', ') }}) as nb__for1,
        least({{ keys | join(', ') }}) as nb__against1
    from nb__best0
    {%- else %}
        nb__ceiling{{ rank }} - {{ sqlnb.nearest_gap(keys, 'nb__ceiling' ~ rank ~ ' - %s') }} as nb__for{{ rank }},
        nb__floor{{ rank }} + {{ sqlnb.nearest_gap(keys, '%s - nb__floor' ~ rank) }} as nb__against{{ rank }}
    from (
        select *, nb__for{{ rank - 1 }} - 1 as nb__ceiling{{ rank }}, nb__against{{ rank - 1 }} + 1 as nb__floor{{ rank }}
        from nb__best{{ rank - 1 }}
    ) as nb__bounds
    {%- endif %}
    {{ sqlnb.fenced() }}
{% endcall %}
{%- endfor %}
{% endmacro %}

{#- The smallest gap that is not negative. Without its sign bit, a negative one is larger than any other. -#}
{% macro nearest_gap(keys, gap) -%}
    least({% for key in keys %}({{ gap % key }}) & {{ 2 ** 63 - 1 }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{#- Keeps the order of strengths, which for a Gaussian have no limit, within what a key can hold. -#}
{% macro squashed(strength) -%}
    case when abs({{ strength }}) <= 1000 then {{ strength }} else sign({{ strength }}) * (1000 + ln(abs({{ strength }}) / 1000)) end
{%- endmacro %}
