{#- Fitting, scoring and explaining rows whose columns cannot be looked at first: those of an ephemeral
    model or a unit-test fixture. The query itself finds their types, and checks them. -#}

{% macro fitted_unseen(rows, label, options) %}
    {%- set kinds = dict(dict.fromkeys(options.bins, 'binned'), **options.kinds) -%}
    {%- if not kinds or options.features and options.features | reject('in', kinds) | list -%}
        {{ sqlnb.refuse(sqlnb.unseen_advice()) }}
    {%- endif -%}
    {%- set columns, cells = {}, [] -%}
    {%- for name in ([label] + ([options.weight] if options.weight else []) + kinds | list + options.exclude) | unique(case_sensitive=true) if name not in options.by -%}
        {%- set column = sqlnb.assumed_column(name, 'gaussian' if name == options.weight else kinds.get(name), options.bins.get(name)) -%}
        {%- do columns.update({name: column}) -%}
        {%- do cells.append(column.cell ~ ' as ' ~ column.sql) -%}
    {%- endfor -%}
    {%- set by = sqlnb.assumed_by(options.by) -%}
    {%- for column in by -%}
        {%- do columns.update({column.name: column}) -%}
        {%- do cells.append(column.cell ~ ' as ' ~ column.sql) -%}
    {%- endfor -%}
    {%- set plan = {
        'by': sqlnb.by_columns(columns, options.by, [label, options.weight]),
        'source': '(select ' ~ cells | join(', ') ~ ' from ' ~ rows ~ ' where ' ~ sqlnb.any_key(columns[label].sql) ~ ' is not null) as nb__typed',
        'options': options, 'label': columns[label], 'weight': columns.get(options.weight),
    } -%}
    {%- set features = [] -%}
    {%- for feature in sqlnb.candidate_features(columns, plan) -%}
        {%- set is_cut = feature.given_kind == 'binned' and feature.edges is none -%}
        {%- do features.append(dict(feature, kind=feature.given_kind, reason='chosen by you', grid_bits=feature.grid_bits if is_cut else none)) -%}
    {%- endfor -%}
    {%- set stated = [] -%}
    {%- for feature in features %}{% do stated.append(dict(feature, family=none)) %}{% endfor -%}
    {%- set plan = dict(plan, features=features, candidates=stated) -%}
    {{ return(sqlnb.assembled(sqlnb.unioned([
        sqlnb.routed_statistics(plan), sqlnb.planned_rows(plan), sqlnb.found_rows(rows, features, columns, options),
    ]), by=by, segments=sqlnb.unseen_segments(rows, by))) }}
{% endmacro %}

{% macro assumed_by(names) %}
    {%- set by = [] -%}
    {%- for name in names | unique(case_sensitive=true) %}{% do by.append(sqlnb.assumed_column(name, 'categorical', none)) %}{% endfor -%}
    {{ return(by) }}
{% endmacro %}

{#- `segments_of`, for columns of any type. -#}
{% macro unseen_segments(rows, by) -%}
{%- set keyed = [] -%}
{%- for column in by %}{% do keyed.append(dict(column, sql=column.cell)) %}{% endfor -%}
select distinct {{ sqlnb.segment_key(keyed) }} as segment
    {%- for column in by %}, {{ sqlnb.without_enum(column.sql) }} as {{ sqlnb.by_column(column.name) }}{% endfor %}
from {{ rows }}
{%- endmacro %}

{% macro unseen_advice() %}
    {{ return('The columns of an ephemeral model or a unit-test fixture cannot be inspected.'
        ~ ' Name every feature in kinds, or materialize the source.') }}
{% endmacro %}

{#- A column as its kind will read it. `cell` brings a value of any type to that form. -#}
{% macro assumed_column(name, kind, edges) %}
    {%- set sql, families = sqlnb.quoted(name), sqlnb.kinds()[kind].families if kind else [] -%}
    {%- if kind in ('binned', 'gaussian') -%}
        {%- set edge = edges[0] if edges is sequence and edges else 0 -%}
        {%- set family = 'number' if edge is number else 'time' if modules.re.match('[0-9]+:', edge | string) else 'timestamp' -%}
        {%- set x = sqlnb.any_number(sql) -%}
        {%- set column = {'form': 'float', 'family': family, 'cell': sqlnb.widened_if('typeof(' ~ sql ~ ") = 'FLOAT'", x) if edges else x} -%}
    {%- elif 'list' in families -%}
        {%- set column = {'form': 'list', 'family': 'list', 'cell': sql} -%}
    {%- elif kind -%}
        {%- set column = {'form': 'text', 'family': 'text' if 'text' in families else families[0], 'cell': sqlnb.any_key(sql)} -%}
    {%- else -%}
        {%- set column = {'form': 'other', 'family': 'other', 'cell': sql} -%}
    {%- endif -%}
    {{ return(dict(column, name=name, sql=sql, type='unknown')) }}
{% endmacro %}

{#- Each feature's true family, and a problem for each column that the options do not fit. -#}
{% macro found_rows(rows, features, columns, options) -%}
{%- set planned = [] -%}
{%- for name in columns -%}
    {%- do planned.append([name, features | selectattr('name', 'eq', name) | map(attribute='kind') | join or none]) -%}
{%- endfor -%}
{%- set found -%}
    ({{ sqlnb.described_columns(rows) }}) as nb__found
    left join {{ sqlnb.constant_rows({'planned': 'text', 'kind': 'text'}, planned) }} as nb__planned on lower(planned) = lower(name)
{%- endset -%}
select {{ sqlnb.model_row('setting', {'feature': 'planned', 'value': "'family'", 'detail': 'family'}) }}
from {{ found }}
where kind is not null
union all
select {{ sqlnb.model_row('problem', {'detail': sqlnb.sql_message('unsuited_kind', name='name', type='type', kind='kind')}) }}
from {{ found }}
where not {{ sqlnb.kind_suits('kind', 'family') }}
{%- if options.features is none %}
union all
select {{ sqlnb.model_row('problem', {'detail': "'''' || name || ''' is in neither kinds nor exclude. ' || " ~ sqlnb.literal(sqlnb.unseen_advice())}) }}
from {{ found }}
where planned is null
{%- endif %}
{%- endmacro %}

{#- `long_predict`, reading cells as the stored macros do. -#}
{% macro predicted_unseen(model, rows, keep, probabilities) -%}
{%- set shown = sqlnb.shown_classes(probabilities, none) -%}
{%- set kept = [] -%}
{%- for name in ([] if keep is none else sqlnb.listed('keep', keep)) -%}
    {%- do kept.append({'name': name, 'sql': 'nb__input.' ~ sqlnb.quoted(name)}) -%}
{%- endfor -%}
{%- set added = sqlnb.added_names(shown, sqlnb.decision(kwargs, none)) -%}
{%- do sqlnb.check_output_names(kept, added) -%}
{%- set name = sqlnb.literal(model | replace('"', '')) -%}
{%- set problem -%}
select coalesce(
    ({{ sqlnb.unseen_rows_problem(name, shown) }})
    {%- for output in (added if keep is none else []) %},
    (select {{ sqlnb.sql_message('two_columns', name='max(name)') }} from nb__columns where lower(name) = lower({{ sqlnb.literal(output) }}))
    {%- endfor %}
)
{%- endset -%}
with nb__table as (select * from {{ model }}),

nb__source as (select * from {{ rows }}),

{{ sqlnb.stored_cells(name) }},

{{ sqlnb.ctes(sqlnb.long_posteriors) }}

{{ sqlnb.long_predictions(['nb__input.* exclude (nb__row, nb__segment)'] if keep is none else kept | map(attribute='sql') | list, shown, problem, **kwargs) }}
{%- endmacro %}

{#- `explained_live`, reading cells as the stored macros do. -#}
{% macro explained_unseen(model, name, rows, options, keep) -%}
{%- set steps = [] -%}
{%- set select = sqlnb.long_explanation(steps, options, sqlnb.explained_keep(none, keep, options), sqlnb.unseen_rows_problem(name)) -%}
with nb__table as (select * from {{ model }}),

nb__source as (select * from {{ rows }}),

{{ sqlnb.stored_cells(name) }},

{{ sqlnb.as_ctes(steps) }}

{{ select }}
{%- endmacro %}
