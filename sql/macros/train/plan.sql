{#- Decides how each column will be counted, reading as few rows as it can.

    Columns that might be identifiers or prose are profiled in full. With `trust_glance`, text that
    repeats in the first rows is taken as categorical, and `doubts` checks that against the finished counts. -#}
{% macro training_plan(source, label, given_options, trust_glance=false) %}
    {%- set plan = sqlnb.checked_plan(source, label, given_options) -%}
    {%- set options, features = plan.options, plan.candidates -%}
    {%- set labelled = '(select * from ' ~ source ~ ' where ' ~ plan.label.sql ~ ' is not null) as nb__labelled' -%}

    {%- do sqlnb.glance(labelled, plan.label, features, options.numeric) -%}
    {%- for feature in features if feature.form in ('text', 'uuid') and not feature.given_kind -%}
        {%- do feature.update({'guessed': not feature.varied} if trust_glance else {'varied': true}) -%}
    {%- endfor -%}
    {%- do sqlnb.choose_kinds(labelled, features, options) -%}

    {%- set used = features | rejectattr('kind', 'eq', 'ignored') | list -%}
    {%- if not used -%}
        {{ sqlnb.refuse('No column is left to learn from'
            ~ (": '" ~ features[0].name ~ "' was left out (" ~ features[0].reason ~ '). Name a kind in kinds to use it.' if features else ' beside the label.')) }}
    {%- endif -%}
    {%- for feature in used if feature.kind != 'binned' or feature.edges is not none -%}
        {%- do feature.update({'grid_bits': none}) -%}
    {%- endfor -%}
    {{ return(dict(plan, features=used)) }}
{% endmacro %}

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
    } -%}
    {{ return(dict(plan, candidates=sqlnb.candidate_features(columns, plan))) }}
{% endmacro %}

{#- The columns that the options leave in play, with what the user said of each. -#}
{% macro candidate_features(columns, plan) %}
    {%- set options = plan.options -%}
    {%- set reserved = [plan.label.name, options.weight] -%}
    {%- for option in ('features', 'exclude', 'kinds', 'bins') -%}
        {%- for name in options[option] or [] -%}
            {%- do sqlnb.named_column(columns, name, 'one of ' ~ option) -%}
            {%- if name in reserved and option != 'exclude' -%}
                {{ sqlnb.refuse("'" ~ name ~ "' is the label or the weight, so it cannot be in " ~ option ~ '.') }}
            {%- endif -%}
        {%- endfor -%}
    {%- endfor -%}

    {%- set features = [] -%}
    {%- for name in (columns if options.features is none else options.features) | unique(case_sensitive=true)
        if name not in reserved and name not in options.exclude -%}
        {%- set column = columns[name] -%}
        {%- set kind = options.kinds.get(name, 'binned' if name in options.bins else none) -%}
        {%- if name in options.bins and kind != 'binned' -%}
            {{ sqlnb.refuse("'" ~ name ~ "' has bins, so its kind cannot be " ~ kind ~ '.') }}
        {%- elif kind and column.form != 'null' and column.family not in sqlnb.kinds()[kind].families -%}
            {{ sqlnb.refuse("'" ~ name ~ "' is of type " ~ column.type ~ ', which cannot be ' ~ kind ~ '. Cast it, or choose another kind.') }}
        {%- endif -%}
        {%- do features.append(dict(
            column, position=loop.index, given_kind=none if column.form == 'null' else kind,
            edges=sqlnb.given_edges(column, options.bins[name]) if name in options.bins else none,
            varied=false, guessed=false, glanced_values=0, centre=none, grid_bits=53
        )) -%}
    {%- endfor -%}
    {%- do sqlnb.check_names_differ(features) -%}
    {%- do sqlnb.check_not_reserved(features + [plan.label, plan.weight], 'with exclude') -%}
    {%- if features | length > sqlnb.limits().features -%}
        {{ sqlnb.refuse('There are ' ~ features | length ~ ' features, and the limit is ' ~ sqlnb.limits().features
            ~ '. Choose some with features, or pack them into one map column of the kind tokens.') }}
    {%- endif -%}
    {{ return(features) }}
{% endmacro %}

{#- Gives each feature its `kind` and `reason`. -#}
{% macro choose_kinds(rows, features, options) %}
    {%- set described = [] -%}
    {%- set profiles = [] -%}
    {%- for feature in features -%}
        {%- do described.append([feature.name, feature.form, feature.given_kind]) -%}
        {%- if feature.varied and not feature.given_kind -%}
            {%- set profile = sqlnb.profiled(
                feature.sql,
                text=feature.sql if feature.form == 'text' else sqlnb.as_text('null'),
                number=sqlnb.as_real(feature.sql if feature.family == 'number' else 'null'),
                stride=sqlnb.sampling().stride if feature.glanced_rows == sqlnb.sampling().rows else 1
            ) -%}
            {%- do profiles.append('select ' ~ sqlnb.literal(feature.name) ~ ' as feature, ' ~ profile ~ ' from ' ~ rows) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- set profile -%}
        {{ sqlnb.constant_rows({'feature': 'text', 'form': 'text', 'given_kind': 'text'}, described) }} as nb__columns
        left join (
            {{ sqlnb.unioned(profiles or ["select '' as feature, 0 as filled, 0 as distinct_count, 0 as span, false as is_whole, 0 as words"]) }}
        ) as nb__profiles using (feature)
    {%- endset -%}
    {%- set choices = {} -%}
    {%- for row in run_query(sqlnb.inferred(profile, sqlnb.literal(options.numeric), 'false' if options.features is none else 'true')) -%}
        {%- do choices.update({row[0]: {'kind': row[1], 'reason': row[2]}}) -%}
    {%- endfor -%}
    {%- for feature in features %}{% do feature.update(choices[feature.name]) %}{% endfor -%}
{% endmacro %}

{#- The guessed features that `model` shows to need a full profile after all. -#}
{% macro doubts(model, plan) %}
    {%- set guessed = [] -%}
    {%- for feature in plan.features if feature.guessed %}{% do guessed.append(sqlnb.literal(feature.name)) %}{% endfor -%}
    {%- set query -%}
        select feature
        from (
            select feature, value, sum(row_count) as row_count from {{ model }}
            where part = 'count' and feature in ({{ guessed | join(', ') }})
            group by feature, value
        ) as nb__values
        group by feature
        having {{ sqlnb.mostly_distinct('count(*)', 'sum(row_count)') }}
            or ({{ sqlnb.could_be_sentences('count(*)') }} and max(case when length(value) >= 6 then {{ sqlnb.word_count('value') }} end) >= 6)
    {%- endset -%}
    {{ return(run_query(query) | map('first') | list if guessed else []) }}
{% endmacro %}
