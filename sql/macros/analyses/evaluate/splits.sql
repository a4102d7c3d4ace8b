{#- Which fold each row is in: at random within its stratum, with its group, or by its time. None depends on
    the order of the rows. `plan` is from `fold_plan`, and `classes` holds `fold_classes`. -#}

{#- `counted_rows`, of those that can have a fold. Rows of weight 0 add nothing. -#}
{% macro rows_to_split(plan) %}
    {%- set timed = plan.time and '(select * from ' ~ plan.source ~ ' where not ' ~ sqlnb.is_missing(plan.time) ~ ') as nb__timed' -%}
    {{ return(sqlnb.counted_rows(dict(plan, source=timed or plan.source))) }}
{% endmacro %}

{#- Those that have a label, with their class's nb__number, and their stratum's nb__size and nb__earlier, which
    also tells the strata apart. -#}
{% macro classed_rows(plan, classes) -%}
{%- set rows = sqlnb.rows_to_split(plan) -%}
(select *, {{ sqlnb.segment_key(plan.by) }} as nb__segment, {{ rows.class }} as nb__class from {{ rows.from }}) as nb__rows
join (
    select detail as nb__segment, class as nb__class, number as nb__number, row_count as nb__size, earlier as nb__earlier from {{ classes }}
) as nb__classes using (nb__segment, nb__class)
{%- endmacro %}

{#- The columns to train on and judge by, nb__fold, from 0, and nb__group, which numbers each fold and class.
    Sorted, so that scoring a fold skips the others' blocks. -#}
{% macro folded(plan, rows, parts) -%}
select {{ sqlnb.folded_columns(plan) | join(', ') }},
    cast(nb__part as integer) as nb__fold, cast((nb__number - 1) * {{ parts }} + nb__part as integer) as nb__group
from {{ rows }}
order by nb__fold
{%- endmacro %}

{% macro folded_columns(plan) %}
    {{ return((plan.columns + plan.judged.kept) | map(attribute='sql') | unique(case_sensitive=true) | list) }}
{% endmacro %}

{#- Each stratum is shuffled by a hash of what its rows hold, and is then dealt out, going on from where the
    last ended. The hash leaves out the segment, which is thus split as it would be alone. Equal rows are hashed
    with their number among their equals, so that they are dealt as any others. Copies are dealt as one row:
    `copies` is none, or has the training `plan` and those `rows` of `with_copies` that are copies. -#}
{% macro folded_at_random(plan, classes, folds, seed, copies=none) -%}
{%- set steps, per = [], plan.judged.per -%}
{%- set hashed = plan.columns | rejectattr('name', 'in', plan.options.by) | list -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.numbered(steps, 'nb__input', plan.source, sqlnb.folded_columns(plan), plan.is_table) %}

{% call sqlnb.step(steps, 'nb__shuffled') %}
    {%- set place = sqlnb.digest(sqlnb.digest('digest, nb__among_equals')) %}
    select nb__row, nb__number, nb__earlier,
        {{ 'case when are_copies then ' ~ sqlnb.digest('nb__pattern, ' ~ seed) ~ ' else ' ~ place ~ ' end' if copies else place }} as place
    from (
        select *, row_number() over (partition by nb__earlier, digest {{ 'order by per_key' if per else sqlnb.as_they_come() }}) as nb__among_equals
        from (
            select nb__row, nb__segment as segment, nb__class as class, nb__number, nb__earlier, {{ sqlnb.per_columns(per) }},
                {{ sqlnb.digest(sqlnb.exact_cells(hashed) ~ ', ' ~ seed) }} as digest
                {%- if copies %}, {{ sqlnb.pattern(copies.plan) }} as nb__pattern{% endif %}
            from {{ sqlnb.classed_rows(dict(plan, source='nb__input'), classes) }}
        ) as nb__hashed
    ) as nb__numbered
    {%- if copies %}
    left join (select nb__pattern, segment, class, are_copies from {{ copies.rows }}) as nb__copies using (nb__pattern, segment, class)
    {%- endif %}
{% endcall %}

{% call sqlnb.step(steps, 'nb__dealt') %}
    select nb__row, nb__number, (nb__earlier + dense_rank() over (partition by nb__earlier order by place) - 1) % {{ folds }} as nb__part
    from nb__shuffled
{% endcall %}

{{ sqlnb.folded(plan, 'nb__input join nb__dealt using (nb__row)', folds) }}
{% endcall %}
{%- endmacro %}

{#- What rows that stay together share. Times as text sort as they should once `unit_problem` has passed them. -#}
{% macro unit(plan) -%}
    {%- if plan.group -%}
        {{ sqlnb.joinable(sqlnb.key(plan.group.sql, plan.group.form)) }}
    {%- elif plan.time.family == 'text' -%}
        replace(replace({{ sqlnb.key(plan.time.sql, 'text') }}, 'T', ' '), 'Z', '')
    {%- else -%}
        {{ plan.time.sql }}
    {%- endif -%}
{%- endmacro %}

{#- A row for each group, with its part. Groups are dealt out by their rarest stratum, and in that by their
    rough size, so that folds are alike in both. -#}
{% macro dealt_groups(plan, classes, folds, seed) -%}
select nb__unit, (row_number() over (order by nb__earlier, floor(2 * ln(size)) desc, {{ sqlnb.digest(sqlnb.digest('nb__unit, ' ~ seed)) }}, nb__unit) - 1) % {{ folds }} as nb__part
from (
    select nb__unit, nb__earlier, sum(count(*)) over (partition by nb__unit) as size,
        row_number() over (partition by nb__unit order by nb__size, nb__earlier) as rarity
    from (select {{ sqlnb.unit(plan) }} as nb__unit, nb__earlier, nb__size from {{ sqlnb.classed_rows(plan, classes) }}) as nb__each
    group by nb__unit, nb__earlier, nb__size
) as nb__groups
where rarity = 1
{%- endmacro %}

{#- A row for each time, with its part. Spans are of equal size but for the first, which takes the remainder,
    and a time is `wanted` where its middle row is. A crowded time must not leave a span empty, so the part
    rises by at most one at a time, and soon enough to reach the last. -#}
{% macro spanned_times(plan, classes, folds) -%}
select nb__unit, greatest(place + least(0, min(wanted - place) over (order by place rows unbounded preceding)), {{ folds + 1 }} - times + place) as nb__part
from (
    select nb__unit, times, row_number() over (order by nb__unit) - 1 as place,
        greatest(0, {{ folds }} - floor(
            (total - sum(size) over (order by nb__unit rows unbounded preceding) + size / 2.0) / greatest(floor(total / {{ folds + 1 }}), 1)
        )) as wanted
    from (
        select nb__unit, count(*) as size, count(*) {{ sqlnb.over_all() }} as times, sum(count(*)) {{ sqlnb.over_all() }} as total
        from (select {{ sqlnb.unit(plan) }} as nb__unit from {{ sqlnb.classed_rows(plan, classes) }}) as nb__each
        group by nb__unit
    ) as nb__times
) as nb__wanted
{%- endmacro %}

{#- One row with the reason, if any, why `units`, from either of those, cannot fill the parts. -#}
{% macro unit_problem(plan, units, folds) -%}
{%- set name, least = sqlnb.literal("'" ~ (plan.group or plan.time).name ~ "'"), folds + 1 if plan.time else folds -%}
{%- set is_iso = sqlnb.matches('nb__unit', '^[0-9]{4}-[0-9]{2}(-[0-9]{2}( [0-9]{2}:[0-9]{2}[0-9:.]*)?)?$') -%}
select case
    {%- if plan.time and plan.time.family == 'text' %}
    when not bool_and({{ is_iso }}) then 'The time ' || {{ name }} || ' holds text that may not sort in time order. Cast it to a date, or write it as 2024-01-31 09:30.'
    {%- endif %}
    when count(*) < {{ least }} then '{{ folds }} folds need at least {{ least }} {{ 'distinct times' if plan.time else 'groups' }}, and the labelled rows have '
        || {{ sqlnb.as_text('count(*)') }} || ' in ' || {{ name }} || '.'
end
from {{ units }}
{%- endmacro %}

{% macro folded_by_unit(plan, classes, units, parts) -%}
    {%- set rows = '(select *, ' ~ sqlnb.unit(plan) ~ ' as nb__unit from ' ~ sqlnb.classed_rows(plan, classes) ~ ') as nb__each' -%}
    {{ sqlnb.folded(plan, rows ~ ' join ' ~ units ~ ' using (nb__unit)', parts) }}
{%- endmacro %}

{#- One row: how many labelled rows have no group, or no time. -#}
{% macro count_without_unit(plan) -%}
select count(*) from {{ plan.source }} where {{ sqlnb.is_missing(plan.group or plan.time) }} and not {{ sqlnb.is_missing(plan.label) }}
{%- endmacro %}
