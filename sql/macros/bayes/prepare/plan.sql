{#- Decides how each column will be counted. -#}

{% macro training_plan(source, label, given_options) %}
    {%- set plan = sqlnb.checked_plan(source, label, given_options) -%}
    {%- set first_rows = run_query('select count(*) from (select 1 from ' ~ sqlnb.labelled_rows(plan) ~ ' limit ' ~ sqlnb.sampling().rows ~ ') as nb__first')[0][0] -%}
    {%- if not first_rows %}{% do sqlnb.refuse_without_labels(plan.label) %}{% endif -%}
    {{ return(sqlnb.with_kinds(plan, plan.candidates | selectattr('family', 'in', ['text', 'number']) | list, first_rows)) }}
{% endmacro %}

{% macro labelled_rows(plan) -%}
    (select * from {{ plan.source }} where {{ plan.label.sql }} is not null) as nb__labelled
{%- endmacro %}

{#- What is known before any row is read: the options, the source's `columns`, and their roles. -#}
{% macro checked_plan(source, label, given_options) %}
    {%- set options = sqlnb.fit_options(given_options) -%}
    {%- set columns = sqlnb.columns(source) -%}
    {%- set plan = {
        'source': source,
        'columns': columns,
        'options': options,
        'label': sqlnb.label_column(columns, label),
        'weight': sqlnb.weight_column(columns, options.weight),
        'by': sqlnb.by_columns(columns, options.by, [label, options.weight]),
    } -%}
    {{ return(dict(plan, candidates=sqlnb.candidate_features(columns, plan))) }}
{% endmacro %}

{% macro by_columns(columns, names, taken) %}
    {%- set by = [] -%}
    {%- for name in names -%}
        {%- set column, stored = sqlnb.named_column(columns, name, 'one of by'), sqlnb.by_prefix() ~ name -%}
        {%- if name in taken -%}
            {{ sqlnb.refuse(sqlnb.message('label_as_feature', name=name, purpose='one of by')) }}
        {%- elif column.family in ('list', 'other', 'null') -%}
            {{ sqlnb.refuse(sqlnb.message('by_type', name=name, type=column.type)) }}
        {%- elif name | lower in sqlnb.names_beside_segments() -%}
            {{ sqlnb.refuse(sqlnb.message('by_name', name=name)) }}
        {%- elif sqlnb.name_as_kept(stored) != stored -%}
            {{ sqlnb.refuse("The name '" ~ name ~ "' is too long for a column in by on this database. Rename it.") }}
        {%- endif -%}
        {%- if column not in by %}{% do by.append(column) %}{% endif -%}
    {%- endfor -%}
    {{ return(by) }}
{% endmacro %}

{#- The columns that the options leave in play, with what the user said of each. -#}
{% macro candidate_features(columns, plan) %}
    {%- set options = plan.options -%}
    {%- set reserved = [plan.label.name, options.weight] -%}
    {%- for option in ('features', 'exclude', 'kinds', 'bins') -%}
        {%- for name in options[option] or [] -%}
            {%- do sqlnb.named_column(columns, name, 'one of ' ~ option) -%}
            {%- if name in reserved and option != 'exclude' -%}
                {{ sqlnb.refuse(sqlnb.message('label_as_feature', name=name, purpose='one of ' ~ option)) }}
            {%- elif name in options.by and option != 'exclude' -%}
                {{ sqlnb.refuse(sqlnb.message('by_as_feature', name=name, purpose='one of ' ~ option)) }}
            {%- endif -%}
        {%- endfor -%}
    {%- endfor -%}

    {%- set features = [] -%}
    {%- for name in (columns if options.features is none else options.features) | unique(case_sensitive=true)
        if name not in reserved + options.by + options.exclude -%}
        {%- set column = columns[name] -%}
        {%- set kind = options.kinds.get(name, 'binned' if name in options.bins else none) -%}
        {%- if name in options.bins and kind != 'binned' -%}
            {{ sqlnb.refuse(sqlnb.message('bins_and_kind', name=name, kind=kind)) }}
        {%- elif kind and column.form != 'null' and column.family not in sqlnb.kinds()[kind].families -%}
            {{ sqlnb.refuse(sqlnb.message('unsuited_kind', name=name, type=column.type, kind=kind)) }}
        {%- endif -%}
        {%- do features.append(dict(
            column, position=loop.index, given_kind=none if column.form == 'null' else kind,
            edges=sqlnb.given_edges(column, options.bins[name]) if name in options.bins else none, grid_bits=53
        )) -%}
    {%- endfor -%}
    {%- do sqlnb.check_names_differ(features + plan.by) -%}
    {%- do sqlnb.check_not_reserved(features + plan.by + [plan.label, plan.weight], 'with exclude') -%}
    {%- if features | length > sqlnb.limits().features -%}
        {{ sqlnb.refuse(sqlnb.message('too_many_features', count=features | length, limit=sqlnb.limits().features)) }}
    {%- endif -%}
    {{ return(features) }}
{% endmacro %}

{#- The plan with each candidate's `kind` and `reason`, and the `features` that are left. The columns
    `profiled` may be identifiers or prose, which only their values can tell. -#}
{% macro with_kinds(plan, profiled, first_rows) %}
    {%- set described, profiles, choices = [], [], {} -%}
    {%- for feature in plan.candidates %}{% do described.append([feature.name, feature.form, feature.given_kind]) %}{% endfor -%}
    {%- for feature in profiled if not feature.given_kind -%}
        {%- set profile = sqlnb.profiled(
            feature.sql,
            text=feature.sql if feature.form == 'text' else sqlnb.as_text('null'),
            number=sqlnb.as_real(feature.sql if feature.family == 'number' else 'null'),
            stride=sqlnb.sampling().stride if first_rows == sqlnb.sampling().rows else 1
        ) -%}
        {%- do profiles.append('select ' ~ sqlnb.literal(feature.name) ~ ' as feature, ' ~ profile ~ ' from ' ~ sqlnb.labelled_rows(plan)) -%}
    {%- endfor -%}
    {%- set profile -%}
        {{ sqlnb.constant_rows({'feature': 'text', 'form': 'text', 'given_kind': 'text'}, described) }} as nb__columns
        left join (
            {{ sqlnb.unioned(profiles or ["select '' as feature, 0 as filled, 0 as distinct_count, 0 as span, false as is_whole, 0 as words"]) }}
        ) as nb__profiles using (feature)
    {%- endset -%}
    {%- for row in run_query(sqlnb.inferred(profile, sqlnb.literal(plan.options.numeric), 'false' if plan.options.features is none else 'true')) -%}
        {%- do choices.update({row[0]: {'kind': row[1], 'reason': row[2]}}) -%}
    {%- endfor -%}
    {%- for feature in plan.candidates -%}
        {%- do feature.update(choices[feature.name]) -%}
        {%- if feature.kind != 'binned' or feature.edges is not none %}{% do feature.update({'grid_bits': none}) %}{% endif -%}
    {%- endfor -%}

    {%- set features, first = plan.candidates | rejectattr('kind', 'eq', 'ignored') | list, plan.candidates[:1] -%}
    {%- if not features -%}
        {{ sqlnb.refuse(sqlnb.message('all_left_out', name=first[0].name, reason=first[0].reason) if first else sqlnb.message('only_a_label')) }}
    {%- endif -%}
    {{ return(dict(plan, features=features)) }}
{% endmacro %}
