{#- All that the wide form needs of a model, fetched once and good for any source.

    Terms travel in contrasts: s2, s3, ... hold each class's term less the first class's, which
    leaves probabilities unchanged and saves a column, and v1, v2, ... hold vetoes if the model can
    have any. Small features have their terms inlined as `records`. If any others are left,
    the plan `joins_terms`, which the macro `joined_terms` selects. -#}
{% macro scoring_plan(model, description) %}
    {%- if description.by %}{{ sqlnb.refuse('This call cannot use a model that is segmented.') }}{% endif -%}
    {%- for feature in description.features | rejectattr('kind', 'in', sqlnb.lookup_by_kind()) -%}
        {{ sqlnb.refuse("'" ~ feature.name ~ "' is of the kind " ~ feature.kind ~ ', which has no lookup, and this call needs one. Give it another kind.') }}
    {%- endfor -%}
    {%- set count = description.classes | length -%}
    {%- set contrasts = [] -%}
    {%- for k in range(2, count + 1) %}{% do contrasts.append('s' ~ k) %}{% endfor -%}
    {%- for k in range(1, count + 1) if description.can_veto %}{% do contrasts.append('v' ~ k) %}{% endfor -%}

    {%- set inlined = sqlnb.inlined_features(description.features, contrasts | length) -%}
    {%- for pair in description.pairs %}{% do inlined.extend(pair.members | map(attribute='position')) %}{% endfor -%}
    {%- set features, joined = {}, [] -%}
    {%- for feature in description.features -%}
        {%- do features.update({feature.position: dict(
            feature, inlined=feature.position in inlined, join_rank=joined | length,
            records={'value': {}, 'missing': {}, 'present': {}, 'curve': {}}, hashes=[]
        )}) -%}
        {%- if feature.position not in inlined %}{% do joined.append(sqlnb.literal(feature.name)) %}{% endif -%}
    {%- endfor -%}
    {%- set pairs = {} -%}
    {%- for pair in description.pairs %}{% do pairs.update({pair.name: dict(pair, records={'value': {}, 'missing': {}})}) %}{% endfor -%}

    {#- Most models can do without their joined counts here, and those are nearly all their rows. -#}
    {%- set is_separable = joined and description.settings.missing == 'skip' and description.settings.text_model != 'bernoulli' -%}
    {%- set small_part = '(select * from ' ~ model ~ " where part <> 'count' or feature not in (" ~ joined | join(', ') ~ '))' -%}
    {%- set query -%}
        with {{ 'nb__small as ' ~ small_part ~ ',' if is_separable }}
        {{ sqlnb.ctes(sqlnb.dense_terms, 'nb__small' if is_separable else model) }},
        nb__wanted as (
            {{ sqlnb.numbered_terms('not (' ~ sqlnb.is_joined(features.values()) ~ ')') }}
            union all
            select 0, 'present', '', position, term, veto, null, null from nb__priors
        )
        select feature, slot, value, {{ sqlnb.as_record(contrasts) }}
        from ({{ sqlnb.in_contrasts('nb__wanted', contrasts) }}) as nb__packed
        union all
        select feature, 'curve', 's' || position, concat_ws(', ', curve, mean) from nb__wanted where curve is not null
        order by feature, slot, value
    {%- endset -%}
    {%- set priors = {'records': {'present': {}, 'missing': {}}} -%}
    {#- There may be a great many rows, so each run of one feature and slot is taken whole. -#}
    {%- set positions, slots, values, records = zip(*run_query(query)) | list -%}
    {%- set runs = zip(positions, slots) | list -%}
    {%- set at = namespace(start=0) -%}
    {%- for position, slot in {}.fromkeys(runs) -%}
        {%- set start, end = at.start, runs | length if loop.last else runs.index(loop.nextitem, at.start) -%}
        {%- do features.get(position | int, priors).records[slot].update(zip(values[start:end], records[start:end])) -%}
        {%- set at.start = end -%}
    {%- endfor -%}
    {%- if sqlnb.traits().has_search %}{% do sqlnb.add_hashes(features.values() | rejectattr('bins') | list) %}{% endif -%}

    {%- set pair_query -%}
        with {{ sqlnb.ctes(sqlnb.dense_terms, model) }}
        select feature, first_value, second_value, {{ sqlnb.as_record(contrasts) }}
        from ({{ sqlnb.in_contrasts('(select * from nb__terms where feature in (select feature from nb__pairings)) as nb__wanted', contrasts) }}) as nb__packed
        join (select feature, value, first_value, second_value from nb__pair_estimates where position = 1) as nb__members using (feature, value)
    {%- endset -%}
    {%- for name, first, second, record in (run_query(pair_query) if pairs else []) -%}
        {%- do pairs[name].records.value.update({(first, second): record}) -%}
    {%- endfor -%}

    {{ return({
        'label': description.settings.label,
        'classes': description.classes,
        'class_type': description.class_column.type,
        'can_veto': description.can_veto,
        'ngrams': description.settings.ngrams | int,
        'text_model': description.settings.text_model,
        'contrasts': contrasts,
        'priors': priors,
        'features': features.values() | list,
        'pairs': pairs.values() | list,
        'joins_terms': joined | length > 0,
    }) }}
{% endmacro %}

{#- The same, kept with the description for the next call. -#}
{% macro lookup_plan(model, description) %}
    {%- if 'plan' not in description %}{% do description.update({'plan': sqlnb.scoring_plan(model, description)}) %}{% endif -%}
    {{ return(description.plan) }}
{% endmacro %}

{#- Numbers as one text, with commas between. A function may take only so many arguments. -#}
{% macro as_record(numbers) -%}
    {%- if numbers | length <= 64 -%}
        concat_ws(', ', {{ numbers | join(', ') }})
    {%- else -%}
        {%- set half = numbers | length // 2 -%}
        {{ sqlnb.as_record([sqlnb.as_record(numbers[:half]), sqlnb.as_record(numbers[half:])]) }}
    {%- endif -%}
{%- endmacro %}

{#- Gives each feature the `hashes` of its inlined values, in their order. -#}
{% macro add_hashes(features) %}
    {%- set values, hashes = [], {} -%}
    {%- for feature in features %}{% do values.extend(feature.records.value) %}{% endfor -%}
    {%- set rows = sqlnb.constant_rows({'value': 'text'}, values | unique(case_sensitive=true) | batch(1) | list) -%}
    {%- for row in (run_query('select value, ' ~ sqlnb.as_text(sqlnb.text_hash('value')) ~ ' from ' ~ rows ~ ' as nb__values') if values else []) -%}
        {%- do hashes.update({row[0]: row[1] | float}) -%}
    {%- endfor -%}
    {%- for feature in features %}{% for value in feature.records.value %}{% do feature.hashes.append(hashes[value]) %}{% endfor %}{% endfor -%}
{% endmacro %}

{#- The positions of the features to inline, smallest first, until the query would be slow to plan. -#}
{% macro inlined_features(features, width) %}
    {%- set inlined, limit = [], sqlnb.thresholds() -%}
    {%- set spent = namespace(numbers=0) -%}
    {%- for feature in features | rejectattr('kind', 'in', sqlnb.kinds_holding('tokens')) | sort(attribute='value_count') -%}
        {%- set spent.numbers = spent.numbers + feature.value_count * width -%}
        {%- if feature.kind == 'gaussian' or (feature.value_count <= limit.inlined_values and width <= limit.inlined_contrasts
            and spent.numbers <= limit.inlined_terms and loop.index * width <= limit.inlined_columns) -%}
            {%- do inlined.append(feature.position) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(inlined) }}
{% endmacro %}

{#- Some terms, with each feature going by its position. -#}
{% macro numbered_terms(condition) -%}
select feature_position as feature, slot, value, position, term, veto, curve, mean
from nb__terms
join (select feature, cast(position as integer) as feature_position from nb__features) as nb__positions using (feature)
where {{ condition }}
{%- endmacro %}

{#- A sum for each contrast costs the square of the classes, so many classes go through a list. -#}
{% macro in_contrasts(terms, contrasts) -%}
select feature, slot, value
{%- if contrasts | length <= 16 %}
    {%- for contrast in contrasts %},
    {% if contrast[0] == 's' -%}
    sum(case position when {{ contrast[1:] }} then term when 1 then -term end)
    {%- else -%}
    sum(case position when {{ contrast[1:] }} then {{ sqlnb.as_real('veto') }} end)
    {%- endif %} as {{ contrast }}
    {%- endfor %}
from {{ terms }}
group by feature, slot, value
{%- else %}
    {%- for contrast in contrasts %},
    {{ sqlnb.list_item('terms', contrast[1:]) ~ ' - ' ~ sqlnb.list_item('terms', 1) if contrast[0] == 's' else sqlnb.list_item('vetoes', contrast[1:]) }} as {{ contrast }}
    {%- endfor %}
from (
    select feature, slot, value, {{ sqlnb.gathered('term', 'position') }} as terms, {{ sqlnb.gathered('veto', 'position') }} as vetoes
    from (
        select feature, slot, value, position, term, {{ sqlnb.as_real('veto') }} as veto from {{ terms }} where slot = 'value'
        union all
        select feature, slot, value, position, sum(term) as term, {{ sqlnb.as_real('sum(veto)') }} as veto
        from {{ terms }}
        where slot <> 'value'
        group by feature, slot, value, position
    ) as nb__summed
    group by feature, slot, value
) as nb__lists
{%- endif %}
{%- endmacro %}

{#- Whether a term is of a feature that is not inlined. -#}
{% macro is_joined(features) %}
    {%- set joined = [] -%}
    {%- for feature in features if not feature.inlined %}{% do joined.append(sqlnb.literal(feature.name)) %}{% endfor -%}
    {{ return("slot = 'value' and feature in (" ~ joined | join(', ') ~ ')' if joined else 'false') }}
{% endmacro %}

{% macro joined_terms(model, plan) -%}
with {{ sqlnb.ctes(sqlnb.dense_terms, model) }}

select feature, value, {{ plan.contrasts | join(', ') }}
from ({{ sqlnb.in_contrasts('(' ~ sqlnb.numbered_terms(sqlnb.is_joined(plan.features)) ~ ') as nb__wanted', plan.contrasts) }}) as nb__packed
{#- This cuts nothing. It tells the planner which side of a join is the small one. #}
limit {{ plan.features | rejectattr('inlined') | sum(attribute='value_count') }}
{%- endmacro %}

{#- The joined terms, if there are any, for a query that works them out itself. -#}
{% macro computed_terms(model, plan) %}{{ return('(' ~ sqlnb.joined_terms(model, plan) ~ ')' if plan.joins_terms else none) }}{% endmacro %}

{#- The joined terms as constants, for a query that must stand alone. -#}
{% macro fetched_terms(plan, terms) %}
    {%- set types = {'feature': 'real', 'value': 'text'} -%}
    {%- set texts = [] -%}
    {%- for contrast in plan.contrasts -%}
        {%- do types.update({contrast: 'real'}) -%}
        {%- do texts.append(sqlnb.as_text(contrast)) -%}
    {%- endfor -%}
    {%- set rows = [] -%}
    {%- for row in run_query('select feature, value, ' ~ texts | join(', ') ~ ' from ' ~ terms ~ ' as nb__joined order by 1, 2') -%}
        {%- do rows.append([row[0] | int, row[1]] + row[2:] | map('float') | list) -%}
    {%- endfor -%}
    {{ return([types, rows]) }}
{% endmacro %}
