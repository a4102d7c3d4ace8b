{#- A look at the first rows. It only spares work on the rest, so no result depends on it. -#}

{#- `training_plan`, with a profile of only those columns whose first rows call for one. With
    `trust_sample`, text that repeats there is taken as categorical, and `misjudged` checks that afterwards. -#}
{% macro sampled_plan(source, label, given_options, trust_sample) %}
    {%- set plan = sqlnb.checked_plan(source, label, given_options) -%}
    {%- set first_rows = sqlnb.sample(plan) -%}
    {%- for feature in plan.candidates if feature.form in ('text', 'uuid') and not feature.given_kind -%}
        {%- do feature.update({'guessed': not feature.varied} if trust_sample else {'varied': true}) -%}
    {%- endfor -%}
    {{ return(sqlnb.with_kinds(plan, plan.candidates | selectattr('varied', 'defined') | selectattr('varied') | list, first_rows)) }}
{% endmacro %}

{#- Notes on each feature whether it is `varied` enough to need a full profile, how many values it
    has, a typical value as its `centre`, and a grid that is fine enough. Gives the number of rows. -#}
{% macro sample(plan) %}
    {%- set rows, label, features, numeric = sqlnb.labelled_rows(plan), plan.label, plan.candidates, plan.options.numeric -%}
    {#- A number that will not be counted must not crowd the grid. -#}
    {%- set is_counted = plan.weight.sql ~ ' > 0' if plan.weight else 'true' -%}
    {%- set sampled = features | rejectattr('family', 'in', ['list', 'other', 'null']) | list -%}
    {%- set counted, centred, gridded = [dict(label, position=0)], [], [] -%}
    {%- for feature in sampled -%}
        {%- set kind = feature.given_kind or (numeric if feature.family == 'number' else 'binned') -%}
        {%- do (centred if kind == 'gaussian' and feature.form != 'integer' else counted).append(feature) -%}
        {%- if kind == 'binned' and feature.family in sqlnb.ordered_families() and feature.edges is none and not plan.by -%}
            {%- do gridded.append(feature) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- set query -%}
        with nb__cells as (
            {{ sqlnb.first_cells(rows, counted, sqlnb.sampling().rows, is_counted) }}
            {%- if centred %} union all {{ sqlnb.first_cells(rows, centred, 33, is_counted) }}{% endif %}
        ),
        nb__bits as ({{ sqlnb.grid_bits(
            '(select feature, x from nb__cells where x is not null and feature in ('
            ~ (gridded | map(attribute='position') | join(', ') or -1) ~ ')) as nb__points'
        ) }})
        select feature, sum(n), count(*), max(size), max(bits),
            {{ sqlnb.as_text('percentile_disc(0.5) within group (order by x)') }},
            abs(corr(case when abs(x) < 1e50 then x end, first_row)) between 0.9 and 2
        from nb__cells left join nb__bits using (feature)
        group by feature
    {%- endset -%}
    {%- set seen = {} -%}
    {%- for row in run_query(query) %}{% do seen.update({row[0] | int: row}) %}{% endfor -%}

    {%- if 0 not in seen -%}
        {%- do sqlnb.refuse_without_labels(label) -%}
    {%- elif plan.by or seen[0][2] * 2 > seen[0][1] -%}
        {%- do sqlnb.check_sizes(plan) -%}
    {%- endif -%}
    {%- for feature in sampled -%}
        {%- set _, filled, values, longest, bits, centre, is_sorted = seen.get(feature.position, [none, 0, 0, 0, none, none, false]) -%}
        {%- if feature.form in ('text', 'uuid') -%}
            {%- set varied = values * 2 >= filled or (values >= 100 and longest >= 24) -%}
        {%- else -%}
            {%- set varied = (feature.form == 'integer' and values == filled)
                or (feature.family == 'number' and sqlnb.is_named_like_id(feature.name)) -%}
        {%- endif -%}
        {%- do feature.update({
            'varied': varied,
            'is_sorted': is_sorted,
            'sampled_values': values | int,
            'grid_bits': (bits or 53) | int,
            'centre': none if centre is none else centre | float,
        }) -%}
    {%- endfor -%}
    {%- if seen[0][1] == sqlnb.sampling().rows -%}
        {%- do sqlnb.look_further(rows, is_counted, gridded | selectattr('is_sorted') | list) -%}
    {%- endif -%}
    {{ return(seen[0][1] | int) }}
{% endmacro %}

{#- A row for each distinct value of each of `columns` in the first `count` rows. -#}
{% macro first_cells(rows, columns, count, is_counted) -%}
{%- set cells = [] -%}
{%- for column in columns -%}
    {%- do cells.append({
        'feature': column.position,
        'digest': 'case when ' ~ column.sql ~ ' is not null then ' ~ sqlnb.cell_digest(column.sql) ~ ' end',
        'x': sqlnb.number(column.sql, column.form) if column.family in sqlnb.ordered_families() else sqlnb.as_real('null'),
        'size': 'length(' ~ column.sql ~ ')' if column.form == 'text' else 0,
    }) -%}
{%- endfor -%}
select feature, min(case when nb__is_counted then x end) as x, max(size) as size, count(*) as n, min(nb__at) as first_row
from (
    select nb__at, {{ is_counted }} as nb__is_counted, {{ sqlnb.stacked(cells) }}
    from (select *, row_number() over ({{ sqlnb.as_they_come() }}) as nb__at from (select * from {{ rows }} limit {{ count }}) as nb__first) as nb__numbered
) as nb__stacked
where digest is not null
group by feature, digest
{%- endmacro %}

{#- The start of a sorted column spans too little to choose its grid, so values are drawn from all of it. -#}
{% macro look_further(rows, is_counted, features) %}
    {%- set drawn, by_position = [], {} -%}
    {%- for feature in features -%}
        {%- set x = sqlnb.number(feature.sql, feature.form) -%}
        {%- do by_position.update({feature.position: feature}) -%}
        {%- do drawn.append('select distinct ' ~ feature.position ~ ' as feature, ' ~ x ~ ' as x from ' ~ rows
            ~ ' where ' ~ is_counted ~ ' and ' ~ sqlnb.cell_digest(feature.sql) ~ ' % 128 = 0 and ' ~ x ~ ' is not null') -%}
    {%- endfor -%}
    {%- for position, bits in (run_query(sqlnb.grid_bits('(' ~ sqlnb.unioned(drawn) ~ ') as nb__points')) if drawn else []) -%}
        {%- set feature = by_position[position | int] -%}
        {%- do feature.update({'grid_bits': [feature.grid_bits, bits | int] | min}) -%}
    {%- endfor -%}
{% endmacro %}

{#- The guessed features that `model` shows to need a full profile after all. -#}
{% macro misjudged(model, plan) %}
    {%- set guessed = [] -%}
    {%- for feature in plan.features if feature.get('guessed') %}{% do guessed.append(sqlnb.literal(feature.name)) %}{% endfor -%}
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

{% macro is_named_like_id(name) %}
    {%- for pattern in sqlnb.id_patterns() if modules.re.search(pattern, name) %}{{ return(true) }}{% endfor -%}
    {{ return(false) }}
{% endmacro %}

{#- Counting under a label or a `by` such as an id would take long, only to be refused afterwards. -#}
{% macro check_sizes(plan) %}
    {%- set query -%}
        with nb__classes as (
            select {{ sqlnb.segment_key(plan.by) }} as segment, {{ sqlnb.exact(plan.label) }} as class, count(*) as row_count
            from {{ sqlnb.labelled_rows(plan) }}
            group by 1, 2
        )
        select {{ sqlnb.size_problem(sqlnb.literal(plan.label.name), sqlnb.by_setting(plan.by)) }}
        from ({{ sqlnb.sizes('nb__classes') }}) as nb__sizes
        where all_classes > 1
    {%- endset -%}
    {%- for row in run_query(query) if row[0] %}{{ sqlnb.refuse(row[0]) }}{% endfor -%}
{% endmacro %}
