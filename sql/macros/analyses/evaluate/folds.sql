{#- The rows to cross-validate, and each fold's counts and model. splits.sql gives rows their folds. -#}

{#- A checked plan, with only the `columns` that training reads, the columns that it is `judged` by, and
    those of `group` and `time`, or none. `source` has `sql` and `is_table`. -#}
{% macro fold_plan(source, label, given_options, group=none, time=none, per=none) %}
    {#- The folds are a copy, without a frame's codes. -#}
    {%- set columns = {} -%}
    {%- for name, column in sqlnb.columns(source.sql).items() %}{% do columns.update({name: dict(column, codes=none)}) %}{% endfor -%}
    {%- set group, time = sqlnb.plain_column(columns, group, 'group'), sqlnb.plain_column(columns, time, 'time') -%}
    {%- set options, split = sqlnb.fit_options(given_options), group or time -%}
    {%- if group and time -%}
        {{ sqlnb.refuse('Choose either group or time.') }}
    {%- elif split and split.name == label -%}
        {{ sqlnb.refuse("'" ~ label ~ "' is the label, so it cannot be " ~ ('the group.' if group else 'the time.')) }}
    {%- elif split and split.name in options.by -%}
        {{ sqlnb.refuse("'" ~ split.name ~ "' is in by, so it cannot be the " ~ ('group' if group else 'time') ~ ': no held-out row would have a model of its segment.') }}
    {%- elif time and time.family not in sqlnb.ordered_families() + ['text'] -%}
        {{ sqlnb.refuse("The time '" ~ time.name ~ "' is of type " ~ time.type ~ '. It must hold dates, times or numbers.') }}
    {%- elif split and split.name not in (options.features or []) + options.kinds | list + options.bins | list -%}
        {%- do options.update(exclude=options.exclude + [split.name]) -%}
    {%- endif -%}
    {%- set plan = sqlnb.checked_plan(source.sql, label, options) -%}
    {%- set names = plan.candidates | map(attribute='name') | list + [label, options.weight] + options.by -%}
    {%- set used = columns.values() | selectattr('name', 'in', names) | list -%}
    {%- do sqlnb.check_output_names(used, []) -%}
    {{ return(dict(
        plan, columns=used, is_table=sqlnb.shows_row_ids(source, columns), group=group, time=time,
        judged=sqlnb.judged_by(columns[label], columns.get(options.weight), sqlnb.plain_column(columns, per, 'per'))
    )) }}
{% endmacro %}

{#- The options of `fit`, for rows that hold only `columns`. -#}
{% macro fold_options(given, columns) %}
    {%- set options = dict(given, exclude=[]) -%}
    {%- for name in ('kinds', 'bins') if name in given -%}
        {%- do options.update({name: dict(given[name].items() | selectattr(0, 'in', columns))}) -%}
    {%- endfor -%}
    {%- if 'features' in given -%}
        {%- do options.update({'features': sqlnb.listed('features', given.features) | select('in', columns) | list}) -%}
    {%- endif -%}
    {{ return(options) }}
{% endmacro %}

{#- One row with the first reason, if any, why the rows cannot be split. -#}
{% macro fold_problem(plan, classes, folds) -%}
{%- set label = sqlnb.literal(plan.label.name) -%}
select coalesce(
    {%- if plan.weight %}
    (select detail from (
        {{ sqlnb.weight_problem(plan.source, sqlnb.as_real(plan.weight.sql), sqlnb.literal(plan.weight.name), plan.label.sql ~ ' is not null') }}
    ) as nb__weights),
    {%- endif %}
    {{ sqlnb.size_problem(label, sqlnb.by_setting(plan.by)) }},
    case
        when all_rows < {{ folds }} then 'There are only ' || {{ sqlnb.as_text('all_rows') }} || ' labelled rows, too few for {{ folds }} folds.'
        when repeated < 2 then 'Cross-validation needs two classes of ''' || {{ label }} || ''' with at least two rows each{{ ' in some segment' if plan.by }}.'
    end
)
from ({{ sqlnb.sizes(sqlnb.rows_of(classes, 'class')) }}) as nb__sizes
cross join (select count(distinct number) as repeated from {{ classes }} where row_count > 1) as nb__repeated
{%- endmacro %}

{#- The `class` rows of a model of the labelled rows. Each is a stratum: a class in a segment. The strata
    are in a line, a segment's together, and each says how many rows come `earlier`. -#}
{% macro fold_classes(plan) -%}
{%- set rows = sqlnb.rows_to_split(plan) -%}
select 'class' as part, segment as detail, class, value, row_count,
    dense_rank() over (order by {{ sqlnb.natural_order('class') }}) as number,
    cast(sum(row_count) over (order by segment, {{ sqlnb.natural_order('class') }}) - row_count as bigint) as earlier
from (
    select segment, class, {{ sqlnb.key('class', plan.label.form) }} as value, row_count
    from (select {{ sqlnb.segment_key(plan.by) }} as segment, {{ rows.class }} as class, count(*) as row_count from {{ rows.from }} group by 1, 2) as nb__counted
) as nb__keyed
where value is not null
{%- endmacro %}

{#- The `unscored` of `summary_table`. -#}
{% macro unlabelled_slices(plan, per) -%}
select per_key as slice, per_value as per, count(*) as row_count
from (select {{ sqlnb.per_columns(per) }} from {{ plan.source }} where {{ sqlnb.is_missing(plan.label) }}) as nb__unlabelled
group by per_key, per_value
{%- endmacro %}

{#- `statistics` with the column nb__fold. Taking nb__group for the class counts each row once. -#}
{% macro fold_statistics(plan, classes, folds) -%}
select
    {%- for column in sqlnb.model_columns() %}
    {{ 'nb__classes' if column == 'class' else 'nb__counts' }}.{{ column }},
    {%- endfor %}
    nb__fold
from ({{ sqlnb.routed_statistics(dict(plan, label={'sql': 'nb__group', 'form': 'integer'})) }}) as nb__counts
left join (
    select class, (number - 1) * {{ folds }} + nb__fold as nb__group, nb__fold
    from (select distinct class, number from {{ classes }}) as nb__all cross join (values ({{ range(folds) | join('), (') }})) as nb__folds (nb__fold)
) as nb__classes on nb__group = nb__counts.class
{%- endmacro %}

{#- The model of the folds that meet `condition`. `plan` was made from those rows alone. -#}
{% macro fold_model(plan, statistics, condition) -%}
{%- set others = statistics ~ ' as nb__others where coalesce(' ~ condition ~ ', true)' -%}
{#- Assembling reads the grid several times, so that is added up first. -#}
{%- set rows -%}
select {{ sqlnb.model_columns() | join(', ') }} from {{ others }} and part <> 'grid'
union all
select {{ sqlnb.model_row_of('grid', ['detail', 'feature', 'upper', 'class'], {'row_count': 'cast(sum(row_count) as bigint)', 'n': 'sum(n)'}) }}
from {{ others }} and part = 'grid'
group by detail, feature, upper, class
{%- endset -%}
{{ sqlnb.fitted(plan, rows, strict=false) }}
{%- endmacro %}
