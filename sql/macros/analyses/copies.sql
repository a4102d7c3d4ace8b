{#- Which equal rows are copies of one observation, as oversampling and joins make them. A copy that is
    taken for another observation leaks its label, so tuning and cross-validation hold copies out together. -#}

{#- Equal for rows that have equal features. -#}
{% macro pattern(plan) %}{{ sqlnb.digest(sqlnb.exact_cells(plan.features)) }}{% endmacro %}

{#- A hash follows a collation, as equality does. -#}
{% macro exact_cells(columns) %}{% for column in columns %}{{ sqlnb.exact(column) }}{{ ', ' if not loop.last }}{% endfor %}{% endmacro %}

{% macro equal_rows(plan) -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
select {{ sqlnb.pattern(plan) }} as nb__pattern, {{ sqlnb.segment_key(plan.by) }} as segment, {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n
from {{ rows.from }}
where {{ plan.label.sql }} is not null
group by 1, 2, 3
{%- endmacro %}

{#- The segments in which repeats, from `equal_rows`, are a hundredth of some class. Fewer cannot flatter. -#}
{% macro segments_with_repeats(equal) -%}
select segment from {{ equal }} group by segment, class having count(*) <= 0.99 * sum(row_count)
{%- endmacro %}

{#- `equal` with `are_copies`, and the class's `ln_chance` that two of its rows are equal. `equal` is
    from `equal_rows`, and `model` has counted the same rows. Each segment is judged by itself. -#}
{% macro with_copies(equal, model) -%}
select nb__pattern, segment, class, row_count, n, ln_chance,
    row_count > 1 and class_patterns > 1 and patterns >= 30
        -- The class has five times the equal pairs that chance explains.
        and {{ sqlnb.ln_or_zero('equal_pairs') }} > ln_chance + ln(5)
        -- Rows that recur by nature, such as a shop's, also recur with other labels. In a class that was
        -- oversampled nearly all recur, and far more often than in the others.
        and ((can_differ and mixed < 0.1) or (lone < 0.25 and class_rows / class_patterns > 3 * (all_rows - class_rows) / nullif(patterns - class_patterns, 0)))
        -- A row that is far commoner than the rest, such as one of zeros, will come again.
        and row_count <= 10 * class_rows / class_patterns as are_copies
from {{ equal }}
join (
    select segment, class, count(*) as class_patterns, {{ sqlnb.as_real('sum(row_count)') }} as class_rows,
        avg(case when row_count = 1 then 1 else 0 end) as lone,
        sum({{ sqlnb.as_real('row_count') }} * (row_count - 1)) / sum(row_count) / sum(row_count) as equal_pairs,
        avg(case when row_count = 1 then null when labels > 1 then 1 else 0 end) as mixed
    from (select *, count(*) over (partition by segment, nb__pattern) as labels from {{ equal }}) as nb__labelled
    group by segment, class
) as nb__repeats using (segment, class)
left join ({{ sqlnb.chance_of_equal_rows(model) }}) as nb__by_chance using (segment, class)
join (select segment, count(*) as patterns, sum(row_count) as all_rows from {{ equal }} group by segment) as nb__all_patterns using (segment)
{%- endmacro %}

{#- For each class, as if features were independent. A row of one or two categories cannot be told from
    a repeat of those values, so rows `can_differ` only with three cells, or a number. -#}
{% macro chance_of_equal_rows(model) -%}
select segment, class, sum(ln(power(1 - filled, 2) + filled * filled * alike)) as ln_chance,
    sum(filled * cells) > 2 or bool_or(kind in ('binned', 'gaussian')) as can_differ
from (
    select segment, class, kind, present / class_rows as filled, coalesce(cells / present, 1) as cells,
        case
            when kind = 'gaussian' or segment_bits < 53 then 1 / all_rows
            else exp(greatest(coalesce(cells / present * ln(squares / cells / cells), 0), -200))
        end as alike
    from (select segment, feature, class, {{ sqlnb.as_real('row_count') }} as present from {{ sqlnb.rows_of(model, 'present') }}) as nb__present
    join (select feature, kind from ({{ sqlnb.feature_settings(model) }}) as nb__all) as nb__features using (feature)
    left join {{ sqlnb.segment_grids(model) }} using (segment, feature)
    join (
        select segment, class, row_count as class_rows, {{ sqlnb.as_real('sum(row_count) over (partition by segment)') }} as all_rows
        from {{ sqlnb.rows_of(model, 'class') }}
    ) as nb__classes using (segment, class)
    left join (
        select {{ sqlnb.stored_segment() }} as segment, feature, class, part, sum(row_count) as cells, sum({{ sqlnb.as_real('row_count') }} * row_count) as squares
        from {{ model }}
        where part in ('count', 'grid')
        group by detail, feature, class, part
    ) as nb__counts using (segment, feature, class)
    where part is null or (part = 'grid') = (kind = 'binned')
) as nb__by_feature
group by segment, class
{%- endmacro %}
