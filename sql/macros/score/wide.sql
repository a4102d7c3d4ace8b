{#- The wide form: a column for each class's score, with the model's terms written into the query.

    `source` has `sql`, and may say `is_table` and `ordered`, and give its `columns`, or an `example`
    to look at where `sql` has parameters. `terms` is a relation that holds the plan's joined terms, if it has any.
    Further options are those of a decision (decide.sql). -#}
{% macro wide_predict(plan, source, terms=none, keep=none, probabilities=true) -%}
{%- set columns = source.get('columns') or sqlnb.columns(source.get('example', source.sql)) -%}
{%- set kept = sqlnb.kept_columns(columns, keep) -%}
{%- set keys = plan.classes | map(attribute='key') | list -%}
{%- set shown = sqlnb.shown_classes(probabilities, keys) -%}
{%- set decision = sqlnb.decision(kwargs, keys) -%}
{%- do sqlnb.check_output_names(kept, sqlnb.added_names(shown, decision)) -%}
{%- set scores = sqlnb.wide_scores(plan, source, columns, kept, terms) -%}
{%- set positions, classes, ranked = {}, [], [] -%}
{%- for class in plan.classes -%}
    {%- do positions.update({class.key: loop.index}) -%}
    {%- do classes.append(sqlnb.literal(class.text)) -%}
{%- endfor -%}
{%- set posteriors = sqlnb.wide_posteriors(plan, decision, classes) -%}
{%- for class, p in posteriors.ranked -%}
    {%- do ranked.append(['cast(' ~ class ~ ' as ' ~ plan.class_type ~ ')', p]) -%}
{%- endfor -%}
-- Naive Bayes for {{ sqlnb.remark(plan.label) }}, by sqlnb. Classes go by number:
{%- for class in plan.classes[:20] %} {{ loop.index }} is {{ sqlnb.remark(class.key) }}{{ '.' if loop.index == keys | length else ',' }}{% endfor %}
-- Each feature adds evidence to each class. s2 is the log odds of class 2 against class 1, and so on.
with
{{ scores.ctes }},

{{ posteriors.ctes }}

select
    {%- for column in kept %}
    {{ column.sql }},
    {%- endfor %}
    {{ sqlnb.answers(decision, ranked) }}
    {%- for key in shown %},
    {{ posteriors.p[positions[key] - 1] }} as {{ sqlnb.quoted('p_' ~ key) }}
    {%- endfor %}
from {{ posteriors.rows }}
{%- if scores.needs_sorting %}
order by nb__row
{%- endif %}
{%- endmacro %}

{#- From nb__scores to answers. `ctes` follow those of `wide_scores`, and `rows` reads them. Over
    `rows`, `p` has each class's probability, `likeliest` is the one of `outcomes` for the likeliest
    class, and `ranked` has the [outcome, probability] of each rank of the decision. -#}
{% macro wide_posteriors(plan, decision, outcomes) %}
{%- set total = 'nullif(nb__total, 0)' if plan.can_veto else 'nb__total' -%}
{%- set log_scores, odds, p, ranked = [], [], [], [] -%}
{%- for class in plan.classes -%}
    {%- do log_scores.append('nb__s' ~ loop.index) -%}
    {%- do odds.append('nb__odds' ~ loop.index) -%}
    {%- do p.append(sqlnb.posterior(odds[-1], 'nb__total') if plan.can_veto else odds[-1] ~ ' / nb__total') -%}
{%- endfor -%}
{%- set likeliest = sqlnb.first_best(log_scores, 'nb__best', outcomes) -%}
{%- for rank in range(1, decision.ranks + 1) -%}
    {%- do ranked.append([likeliest, '1 / ' ~ total] if decision.is_plain else [
        sqlnb.chosen('nb__rank' ~ rank, outcomes), sqlnb.chosen('nb__rank' ~ rank, odds) ~ ' / ' ~ total,
    ]) -%}
{%- endfor -%}
{%- set ctes -%}
-- Odds are taken against the best class, so that none overflows.
nb__best as (
    select *, greatest({{ log_scores | join(', ') }}) as nb__best
    from nb__scores
),

nb__odds as (
    select *
    {%- for score in log_scores %},
        {{ sqlnb.relative_odds(score, 'nb__best', plan.can_veto) }} as {{ odds[loop.index0] }}
    {%- endfor %}
    from nb__best
    {{- sqlnb.fenced() }}
)
{%- endset -%}
{%- set totals = '(select *, ' ~ sqlnb.added(odds) ~ ' as nb__total from nb__odds) as nb__totals' -%}
{%- set rows = totals if decision.is_plain else sqlnb.wide_choices(decision, plan.classes | map(attribute='key') | list, totals) -%}
{{ return({'ctes': ctes, 'rows': rows, 'p': p, 'likeliest': likeliest, 'ranked': ranked}) }}
{% endmacro %}

{#- `ctes` end in nb__scores, which has the kept columns and nb__s1, nb__s2, ...
    A feature or pair may bring its own `lookup`. -#}
{% macro wide_scores(plan, source, columns, kept, terms) %}
{%- set inputs = sqlnb.feature_columns(plan.features, columns, source.get('example', source.sql)) -%}
{#- Only a join can lose the order of the rows, and restoring it takes a sort. -#}
{%- set plan = dict(plan, avoids_joins=source.get('ordered') and not plan.joined_terms and plan.channels | length <= 32) -%}
{%- do plan.update({'uses_products': sqlnb.suits_products(plan)}) -%}
{%- set needs_sorting = source.get('ordered') and (not plan.avoids_joins or source.get('may_reorder')) -%}

{%- set lookups = [dict(sqlnb.presence(plan.priors, plan), terms={}, columns={})] -%}
{%- set kinds = sqlnb.kinds() -%}
{%- for feature in plan.features -%}
    {%- do lookups.append(dict(feature.get('lookup') or kinds[feature.kind].lookup(feature, inputs[loop.index0], plan), name=feature.name)) -%}
{%- endfor -%}
{%- set positions = plan.features | map(attribute='position') | list -%}
{%- for pair in plan.pairs -%}
    {%- set first, second = pair.members | map(attribute='position') -%}
    {%- do lookups.append(pair.get('lookup') or sqlnb.pair_lookup(pair, lookups[positions.index(first) + 1], lookups[positions.index(second) + 1], plan)) -%}
{%- endfor -%}
{%- set multiplied = lookups | selectattr('factors', 'defined') | list -%}
{%- if multiplied -%}
    {%- set lookups = lookups | rejectattr('factors', 'defined') | list + [sqlnb.product_lookup(multiplied, plan)] -%}
{%- endif -%}
{%- set indexed = lookups | selectattr('index_name', 'defined') | list -%}
{%- set constants = lookups | selectattr('constants', 'defined') | map(attribute='constants') | select | list -%}
{%- set joins = lookups | selectattr('join', 'defined') | map(attribute='join') | list -%}
{%- set cells = lookups | selectattr('cells', 'defined') | map(attribute='cells') | list -%}
{#- Stacked, a row's cells stay together, and its sums are finished before the next row's begin. -#}
{%- set single_cells = lookups | selectattr('cell', 'defined') | map(attribute='cell') | list -%}
{%- if single_cells -%}
    {%- do cells.append('select nb__row, ' ~ sqlnb.stacked(single_cells) ~ ', 1 as times from nb__input') -%}
{%- endif -%}
{%- set gaps = lookups | selectattr('gap', 'defined') | map(attribute='gap') | list -%}
{%- set derived = [sqlnb.any_of(gaps) ~ ' as nb__has_gap'] if gaps else [] -%}
{%- for lookup in lookups %}{% for name, list in lookup.get('lists', {}).items() %}{% do derived.append(list ~ ' as ' ~ name) %}{% endfor %}{% endfor -%}
{%- if cells -%}
    {%- set summed = {} -%}
    {%- for channel in plan.channels %}{% do summed.update({channel: 'coalesce(nb__summed.' ~ channel ~ ', 0)'}) %}{% endfor -%}
    {%- do lookups.append({'terms': summed, 'columns': {}}) -%}
{%- endif -%}
{%- set is_numbered = cells or needs_sorting -%}
{%- set rows = 'nb__input' if is_numbered else source.sql -%}
{%- set carried = kept | map(attribute='sql') | list + (['nb__row'] if is_numbered else []) -%}

{%- set ctes -%}
{% if joins or cells -%}
nb__joined as {{ sqlnb.materialized(false) }} (select * from {{ terms }} as nb__rows),

{% endif -%}
{% if constants -%}
-- The evidence of each value: an unseen one, NULL, and then the known ones in order.
nb__constants as {{ sqlnb.materialized() }} (
    select
        {%- for constant in constants %}{% for name, list in constant.items() %}
        {{ list }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}{{ ',' if not loop.last }}{% endfor %}
),

{% endif -%}
{% if is_numbered -%}
{%- set read = sqlnb.read_for_lookups(kept + inputs) -%}
nb__input as {{ sqlnb.numbered(source.sql, read, source.get('is_table') and 'rowid' not in columns | map('lower')) }},

{% endif -%}
{% if indexed -%}
-- Where each cell's evidence is.
nb__indexed as (
    select *
        {%- for lookup in indexed %},
        -- {{ sqlnb.remark(lookup.name) }}
        {{ lookup['index'] }} as {{ lookup.index_name }}
        {%- endfor %}
    from {{ rows }}{{ ' cross join nb__constants' if constants }}
    {{- sqlnb.fenced() if plan.pairs }}
),

{% endif -%}
nb__found as (
    select
        {{ (carried or ['1 as nb__one']) | join(',\n        ') }}
        {%- for lookup in lookups %}{% for name, expression in lookup.columns.items() %},
        {{ expression }} as {{ name }}
        {%- endfor %}{% endfor %}
    from {{ 'nb__indexed' if indexed else rows }}
    {{- sqlnb.fenced() if plan.channels[1:] or lookups | selectattr('gap', 'defined') | rejectattr('is_in_place', 'defined') | list }}
),

-- The prior, plus the evidence.
nb__scores as (
    select
        {%- for column in carried %}
        nb__found.{{ column }},
        {%- endfor %}
        {%- for class in plan.classes %}
        {%- set score = sqlnb.channel_sum('s' ~ loop.index, lookups) %}
        {% if plan.can_veto %}case when {{ sqlnb.channel_sum('v' ~ loop.index, lookups) }} <= 0 then {{ score }} end
        {%- else %}{{ score }}{% endif %} as nb__s{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ '(select *, ' ~ derived | join(', ') ~ ' from nb__found) as ' if derived }}nb__found
    {%- for join in joins %}
    {{ join }}
    {%- endfor %}
    {%- if cells %}
    left join (
        {{ sqlnb.summed_terms(cells, lookups | selectattr('is_weighted', 'defined') | selectattr('is_weighted') | list, plan) }}
    ) as nb__summed on nb__summed.nb__row = nb__found.nb__row
    {%- endif %}
    {{- sqlnb.fenced() }}
)
{%- endset -%}
{{ return({'ctes': ctes, 'needs_sorting': needs_sorting}) }}
{% endmacro %}
