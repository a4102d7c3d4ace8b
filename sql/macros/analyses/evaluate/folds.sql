{#- Stratified folds, and each one's counts. -#}

{#- A checked plan, with only the `columns` that are in play. -#}
{% macro fold_plan(source, label, given_options) %}
    {%- set plan = sqlnb.checked_plan(source, label, given_options) -%}
    {%- set names = plan.candidates | map(attribute='name') | list + [label, plan.options.weight] -%}
    {#- The folds are a copy, without a frame's codes. -#}
    {%- set used = [] -%}
    {%- for column in plan.columns.values() if column.name in names %}{% do used.append(dict(column, codes=none)) %}{% endfor -%}
    {%- do sqlnb.check_output_names(used, []) -%}
    {#- Rows to count come as a table's name, or else as a query or a file. -#}
    {%- set is_table = sqlnb.shows_row_ids({'is_table': source[0] == sqlnb.quoted('')[0]}, plan.columns) -%}
    {{ return(dict(plan, columns=used, is_table=is_table)) }}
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
    {{ sqlnb.class_problem('count(*)', 'sum(row_count)', label) }},
    case
        when sum(row_count) < {{ folds }} then 'There are only ' || {{ sqlnb.as_text('sum(row_count)') }} || ' labelled rows, too few for {{ folds }} folds.'
        when count(case when row_count > 1 then 1 end) < 2 then 'Cross-validation needs two classes of ''' || {{ label }} || ''' with at least two rows each.'
    end
)
from {{ classes }} as nb__classes
{%- endmacro %}

{#- A row for each class of the labelled rows: class, `value`, `number`, and how many rows it has,
    as the `class` rows of a model. Rows of weight 0 add nothing, so they are in no fold. -#}
{% macro fold_classes(plan) -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
select 'class' as part, class, value, row_count,
    row_number() over (order by {{ sqlnb.natural_order('class') }}) as number,
    cast(sum(row_count) over (order by {{ sqlnb.natural_order('class') }}) - row_count as bigint) as earlier
from (
    select class, {{ sqlnb.key('class', plan.label.form) }} as value, row_count
    from (select {{ rows.class }} as class, count(*) as row_count from {{ rows.from }} group by 1) as nb__counted
) as nb__keyed
where value is not null
{%- endmacro %}

{#- One row: whether repeats, from `equal_rows`, are a hundredth of some class. Fewer cannot flatter. -#}
{% macro has_repeats(equal) -%}
select bool_or(repeats) from (select count(*) <= 0.99 * sum(row_count) as repeats from {{ equal }} group by class) as nb__classes
{%- endmacro %}

{% macro copied_rows(equal, model) -%}
select * from ({{ sqlnb.with_copies(equal, model) }}) as nb__judged where are_copies
{%- endmacro %}

{#- The labelled rows with nb__fold, from 0, and nb__group, which numbers each fold and class.

    Each class is shuffled by a hash of what its rows hold, so their order cannot matter, and is then
    dealt out, going on from where the last class ended. Equal rows are hashed with their number among
    their equals, so that they are dealt as any others. Copies are dealt as one row: `copies` is none,
    or has the training `plan` and the `rows` of `copied_rows`. -#}
{% macro folded(plan, classes, folds, seed, copies=none) -%}
{%- set rows = sqlnb.counted_rows(dict(plan, source='nb__input')) -%}
{%- set names = plan.columns | map(attribute='sql') | list -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.numbered(steps, 'nb__input', plan.source, names, plan.is_table) %}

{% call sqlnb.step(steps, 'nb__shuffled') %}
    {%- set place = sqlnb.digest(sqlnb.digest('digest, nb__among_equals')) %}
    select nb__row, number, earlier,
        {{ 'case when are_copies then ' ~ sqlnb.digest('nb__pattern, ' ~ seed) ~ ' else ' ~ place ~ ' end' if copies else place }} as place
    from (
        select *, row_number() over (partition by digest {{ sqlnb.as_they_come() }}) as nb__among_equals
        from (
            select nb__row, {{ rows.class }} as class, {{ sqlnb.digest(sqlnb.exact_cells(plan.columns) ~ ', ' ~ seed) }} as digest
                {%- if copies %}, {{ sqlnb.pattern(copies.plan) }} as nb__pattern{% endif %}
            from {{ rows.from }}
        ) as nb__hashed
    ) as nb__numbered
    join {{ classes }} as nb__classes using (class)
    {%- if copies %}
    left join (select nb__pattern, class, are_copies from {{ copies.rows }}) as nb__copies using (nb__pattern, class)
    {%- endif %}
{% endcall %}

{% call sqlnb.step(steps, 'nb__dealt') %}
    select nb__row, number, (earlier + dense_rank() over (partition by number order by place) - 1) % {{ folds }} as fold from nb__shuffled
{% endcall %}

select {{ names | join(', ') }}, nb__fold, nb__group
from nb__input
join (
    select nb__row, cast(fold as integer) as nb__fold, cast((number - 1) * {{ folds }} + fold as integer) as nb__group from nb__dealt
) as nb__places using (nb__row)
{#- Scoring a fold then skips the others' blocks. #}
order by nb__fold
{% endcall %}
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
    from {{ classes }} as nb__all cross join (values ({{ range(folds) | join('), (') }})) as nb__folds (nb__fold)
) as nb__classes on nb__group = nb__counts.class
{%- endmacro %}

{#- The model of every fold but one. `plan` was made from those rows alone. -#}
{% macro fold_model(plan, statistics, fold) -%}
{%- set others = statistics ~ ' as nb__others where nb__fold is distinct from ' ~ fold -%}
{#- Assembling reads the grid several times, so that is added up first. -#}
{%- set rows -%}
select {{ sqlnb.model_columns() | join(', ') }} from {{ others }} and part <> 'grid'
union all
select {{ sqlnb.model_row_of('grid', ['feature', 'upper', 'class'], {'row_count': 'cast(sum(row_count) as bigint)', 'n': 'sum(n)'}) }}
from {{ others }} and part = 'grid'
group by feature, upper, class
union all
{{ sqlnb.planned_rows(plan) }}
{%- endset -%}
{{ sqlnb.assembled(
    rows,
    bins=sqlnb.bins_needed(plan.features),
    strict=false
) }}
{%- endmacro %}
