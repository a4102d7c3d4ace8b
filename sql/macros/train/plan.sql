{#- Decides how each column will be counted, reading as few rows as it can.

    A glance at the first rows only picks a route, so no result depends on row order. Columns that
    might be identifiers or prose are profiled in full. With `trust_glance`, text that repeats in
    those rows is taken as categorical, and `doubts` checks that against the finished counts. -#}
{% macro training_plan(source, label, given_options, trust_glance=false) %}
    {%- set options = sqlnb.fit_options(given_options) -%}
    {%- set columns = sqlnb.columns(source) -%}
    {%- set plan = {
        'source': source,
        'options': options,
        'label': sqlnb.label_column(columns, label),
        'weight': sqlnb.weight_column(columns, options.weight),
    } -%}
    {%- set features = sqlnb.candidate_features(columns, plan) -%}
    {%- set labelled = '(select * from ' ~ source ~ ' where ' ~ plan.label.sql ~ ' is not null) as nb__labelled' -%}

    {%- do sqlnb.glance(labelled, plan.label, features, options.numeric) -%}
    {%- for feature in features if feature.form in ('text', 'uuid') and not feature.given_kind -%}
        {%- do feature.update({'guessed': not feature.varied} if trust_glance else {'varied': true}) -%}
    {%- endfor -%}
    {%- do sqlnb.choose_kinds(labelled, features, options.numeric) -%}

    {%- set used = features | rejectattr('kind', 'eq', 'ignored') | list -%}
    {%- if not used -%}
        {{ sqlnb.refuse('No column is left to learn from'
            ~ (": '" ~ features[0].name ~ "' was left out (" ~ features[0].reason ~ '). Name a kind in kinds to use it.' if features else ' beside the label.')) }}
    {%- endif -%}
    {%- for feature in used if feature.kind != 'binned' or feature.edges is not none -%}
        {%- do feature.update({'grid_bits': none}) -%}
    {%- endfor -%}
    {{ return(dict(plan, candidates=features, features=used)) }}
{% endmacro %}

{% macro label_column(columns, name) %}
    {%- set label = sqlnb.named_column(columns, name, 'the label') -%}
    {%- if label.family in ('list', 'other') -%}
        {{ sqlnb.refuse("The label '" ~ name ~ "' is of type " ~ label.type ~ '. It must hold one plain value a row.') }}
    {%- endif -%}
    {{ return(label) }}
{% endmacro %}

{% macro weight_column(columns, name) %}
    {%- if name is none %}{{ return(none) }}{% endif -%}
    {%- set weight = sqlnb.named_column(columns, name, 'the weight') -%}
    {%- if weight.family != 'number' -%}
        {{ sqlnb.refuse("The weight '" ~ name ~ "' is of type " ~ weight.type ~ '. It must hold numbers.') }}
    {%- endif -%}
    {{ return(weight) }}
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
    {%- if features | length > sqlnb.limits().features -%}
        {{ sqlnb.refuse('There are ' ~ features | length ~ ' features, and the limit is ' ~ sqlnb.limits().features
            ~ '. Choose some with features, or pack them into one map column of the kind tokens.') }}
    {%- endif -%}
    {{ return(features) }}
{% endmacro %}

{#- Notes on each feature what the first rows suggest: whether it is `varied` enough to need a
    full profile, how many values it has, a `centre`, and a grid that is fine enough. -#}
{% macro glance(rows, label, features, numeric) %}
    {%- set glanced = [dict(label, position=0)] + features | rejectattr('family', 'in', ['list', 'other', 'null']) | list -%}
    {%- set cells, gridded = [], [0] -%}
    {%- for column in glanced -%}
        {%- if column.position and (column.given_kind or (numeric if column.family == 'number' else 'binned')) == 'binned' -%}
            {%- do gridded.append(column.position) -%}
        {%- endif -%}
        {%- set is_ordered = column.position and column.family in sqlnb.ordered_families() -%}
        {%- do cells.append({
            'position': column.position,
            'digest': 'case when ' ~ column.sql ~ ' is not null then ' ~ sqlnb.digest(column.sql) ~ ' end',
            'x': sqlnb.number(column.sql, column.form) if is_ordered else sqlnb.as_real('null'),
            'size': 'length(' ~ column.sql ~ ')' if column.form == 'text' else 0,
        }) -%}
    {%- endfor -%}
    {%- set query -%}
        with nb__cells as (
            select position as feature, digest, min(x) as x, max(size) as size, count(*) as n
            from (select {{ sqlnb.stacked(cells) }} from (select * from {{ rows }} limit {{ sqlnb.sampling().rows }}) as nb__first) as nb__stacked
            where digest is not null
            group by position, digest
        ),
        nb__bits as ({{ sqlnb.grid_bits('(select feature, x from nb__cells where x is not null and feature in (' ~ gridded | join(', ') ~ ')) as nb__points') }})
        select feature, sum(n), count(*), max(bits),
            {{ sqlnb.as_text('percentile_disc(0.5) within group (order by x)') }}, max(size)
        from nb__cells left join nb__bits using (feature)
        group by feature
    {%- endset -%}
    {%- set seen = {} -%}
    {%- for row in run_query(query) %}{% do seen.update({row[0] | int: row}) %}{% endfor -%}

    {%- if 0 not in seen -%}
        {%- do sqlnb.refuse_without_labels(label) -%}
    {%- elif seen[0][2] * 2 > seen[0][1] -%}
        {%- do sqlnb.check_class_count(rows, label) -%}
    {%- endif -%}
    {%- for feature in glanced[1:] -%}
        {%- set _, filled, values, bits, centre, longest = seen.get(feature.position, [none, 0, 0, none, none, 0]) -%}
        {%- if feature.form in ('text', 'uuid') -%}
            {%- set varied = values * 3 >= filled or (values >= 100 and longest >= 24) -%}
        {%- elif feature.family == 'number' -%}
            {%- set varied = (feature.form == 'integer' and values == filled) or modules.re.search(sqlnb.id_pattern(), feature.name) is not none -%}
        {%- else -%}
            {%- set varied = false -%}
        {%- endif -%}
        {%- do feature.update({
            'varied': varied,
            'glanced_rows': seen[0][1] | int,
            'glanced_values': values | int,
            'grid_bits': (bits or 53) | int,
            'centre': none if centre is none else centre | float,
        }) -%}
    {%- endfor -%}
{% endmacro %}

{% macro refuse_without_labels(label) %}
    {{ sqlnb.refuse("There are no rows to learn from: the source is empty, or '" ~ label.name ~ "' is NULL in every row.") }}
{% endmacro %}

{#- Counting under a label such as an id would take long, only to be refused afterwards. -#}
{% macro check_class_count(rows, label) %}
    {%- set query -%}
        select {{ sqlnb.class_problem('count(distinct ' ~ label.sql ~ ')', 'count(*)', sqlnb.literal(label.name), fewest=0) }}
        from {{ rows }}
    {%- endset -%}
    {%- for row in run_query(query) if row[0] %}{{ sqlnb.refuse(row[0]) }}{% endfor -%}
{% endmacro %}

{#- Gives each feature its `kind` and `reason`. -#}
{% macro choose_kinds(rows, features, numeric) %}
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
    {%- for row in run_query(sqlnb.inferred(profile, sqlnb.literal(numeric))) -%}
        {%- do choices.update({row[0]: {'kind': row[1], 'reason': row[2]}}) -%}
    {%- endfor -%}
    {%- for feature in features %}{% do feature.update(choices[feature.name]) %}{% endfor -%}
{% endmacro %}

{#- The guessed features that `model` shows to need a full profile after all. -#}
{% macro doubts(model, plan) %}
    {%- set guessed = [] -%}
    {%- for feature in plan.features if feature.guessed %}{% do guessed.append(sqlnb.literal(feature.name)) %}{% endfor -%}
    {%- set query -%}
        select feature from {{ model }}
        where part = 'count' and feature in ({{ guessed | join(', ') }})
        group by feature
        having {{ sqlnb.mostly_distinct('count(distinct value)', 'sum(row_count)') }}
            or ({{ sqlnb.could_be_sentences('count(distinct value)') }} and max({{ sqlnb.word_count('value') }}) >= 6)
    {%- endset -%}
    {{ return(run_query(query) | map('first') | list if guessed else []) }}
{% endmacro %}
