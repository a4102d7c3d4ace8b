{#- What a subtraction must not leave behind. These are steps of `assembled`, and read its CTEs.

    Row counts are whole, so they alone say when something is gone. Weighted sums are rounded, and
    are judged against `gross`, the size of what went into them. -#}

{#- Every count that the model stores or implies, after the subtraction. -#}
{% macro balances(plan) -%}
{%- set kinds = plan.features | map(attribute='kind') | list -%}
with nb__entries as (
    select part, segment, feature, value, detail, class, row_count, n
    from nb__statistics
    where part in ('count', 'pair', 'present') and feature not in (select feature from nb__features where kind = 'binned')
        and (part <> 'present' or feature not in ({{ sqlnb.discrete_features() }}))
    {%- if 'binned' in kinds %}
    union all
    select 'grid', segment, feature, {{ sqlnb.as_text('cell') }}, null, class, row_count, n from nb__gridded join nb__histograms using (histogram)
    {%- endif %}
    union all
    select part, segment, null, null, null, class, row_count, n from nb__statistics where part = 'class'
)
select part, segment, feature, max(case when part = 'count' then value end) as value, class,
    sum(row_count) as row_count, sum(n) as n, sum(abs(n)) as gross
from (
    select * from nb__entries
    {#- The rows of a class that lack a feature are those that do not have it. #}
    union all
    select 'missing', segment, feature, null, null, class, row_count, n
    from (select segment, class, row_count, n from nb__entries where part = 'class') as nb__all
    cross join (select feature from nb__features where kind <> 'ignored') as nb__used
    union all
    select 'missing', segment, feature, null, null, class, -row_count, -n
    from nb__entries
    where part = 'present' or (part in ('count', 'grid') and feature in ({{ sqlnb.discrete_features() }}))
    {%- if plan.pairs %}
    {#- Likewise the rows that have one member of a pair and not the other. #}
    {%- for member in ('value', 'detail') %}
    union all
    select 'unpaired', segment, nb__pairing.{{ member }}, nb__entries.{{ member }}, feature, class, -row_count, -n
    from nb__entries join (select feature, value, detail from nb__statistics where part = 'pairing') as nb__pairing using (feature)
    where part = 'pair' and nb__entries.{{ member }} is not null
    union all
    select 'unpaired', segment, nb__counts.feature, nb__counts.value, nb__pairing.feature, class, row_count, n
    from nb__counts join (select feature, {{ member }} as member from nb__statistics where part = 'pairing') as nb__pairing on member = nb__counts.feature
    {%- endfor %}
    {%- endif %}
) as nb__signed
group by part, segment, feature, value, detail, class
{%- endmacro %}

{#- nb__pooled, judged. A sum of squares is only as exact as the largest that it has ever been, so
    `peak` stays with it, as a power of two that tells nothing of any one row. -#}
{% macro subtracted_moments() -%}
{%- set epsilon = sqlnb.real(2 ** -53) -%}
{%- set squares = 'sum(' ~ sqlnb.squares_overall('greatest(m2, 0)', 'n') ~ ') over (partition by segment, feature)' -%}
select *, case
    when cancelled + misplaced + abs(m2) <= negligible then 'floored'
    when m2 < -100 * (cancelled + misplaced) then 'negative'
    when row_count = 1 and cancelled <= negligible then 'floored'
    when cancelled > 1e-9 * m2 or misplaced > 1e-6 * m2 then 'lost'
end as verdict
from (
    select
        *,
        coalesce({{ epsilon }} * peak * (2 + sqrt(old_rows) / 2), 0) as cancelled,
        {#- What the rounding of the old mean does to the new sum of squares. #}
        2 * {{ epsilon }} * old_n * abs(old_mean) * abs(mean - old_mean) as misplaced,
        {#- Estimates floor a variance this small, or take the feature for a constant. #}
        n * greatest(
            {{ sqlnb.variance_floor(squares ~ ' / nullif(sum(n) over (partition by segment, feature), 0)') }},
            {{ sqlnb.rounding_variance('mean') }}
        ) as negligible
    from (
        select *, {{ sqlnb.weighted_mean('mean', 'n', 'partition by segment, feature') }} as overall_mean
        from (select segment, feature, class, row_count, n, mean, m2 from nb__pooled) as nb__after
        left join (
            select
                segment,
                feature,
                class,
                max(abs(row_count)) as old_rows,
                max(abs(n)) as old_n,
                max(case when row_count > 0 then mean end) as old_mean,
                case when count(*) > 1 and max(m2) > coalesce(max(number), 0) then 2 * {{ sqlnb.binary_scale('max(m2)') }} else max(number) end as peak
            from nb__statistics
            where part = 'present' and mean is not null
            group by segment, feature, class
        ) as nb__before using (segment, feature, class)
    ) as nb__centred
) as nb__measured
{%- endmacro %}

{#- Rows of rank and problem. -#}
{% macro subtraction_problems(plan) -%}
{%- set kinds = plan.features | map(attribute='kind') | list -%}
{%- set in_class = "' in the class ''' || " ~ sqlnb.any_key('class') ~ " || ''''" ~ (" || ' of the segment ''' || segment || ''''" if plan.by else '') -%}
{%- set foreign = "'These are not all rows that the model has counted: forgetting them would take ' || " -%}
{%- set advice = " || ' below zero. Give each row once, with the values and weight that it was trained with.'" -%}
{%- set refit = " || ' would be lost to rounding, because these rows dwarf the rest. Refit the model without them.'" -%}
{%- set count -%}
    'the count of ' || case
        when part = 'class' then 'rows'
        when part = 'missing' then 'rows without ''' || feature || ''''
        when value is null then 'a value of ''' || feature || ''''
        else '''' || {{ sqlnb.replace_matches('left(value, 60)', '\\s', ' ') }} || ''' in ''' || feature || ''''
    end || {{ in_class }}
{%- endset -%}
select
    case when not is_foreign then 1.4 when part = 'class' then 1.1 when part <> 'missing' then 1.2 else 1.3 end,
    case when is_foreign then {{ foreign }}{{ count }}{{ advice }} else 'The rest of ' || {{ count }}{{ refit }} end
from (
    select *, row_count < 0 or n < -1e-9 * gross or (row_count = 0 and n > 1e-9 * gross) as is_foreign
    from ({{ sqlnb.balances(plan) }}) as nb__balances
) as nb__judged
where is_foreign
    {#- Small whole numbers subtract exactly. #}
    or (row_count > 0 and part not in ('missing', 'unpaired') and n < 1e-7 * gross and not (n >= 1 and n = floor(n) and gross < 1e9))
{%- if sqlnb.features_holding(plan.features, 'tokens') %}
{#- Tokens need documents to be in: as many as they count, where each counts once. #}
union all
select 1.3, {{ foreign }}'the count of rows without a token of ''' || feature || '''' || {{ in_class }}{{ advice }}
from (select segment, feature, class, max(row_count) as most from nb__counts group by segment, feature, class) as nb__tokens
left join nb__present using (segment, feature, class)
where row_count is null {%- if plan.options.text_model in sqlnb.models_counting_once() %} or most > row_count{% endif %}
{%- endif %}
{%- if 'gaussian' in kinds %}
union all
select 1.5, case verdict
    when 'negative' then {{ foreign }}'the variance of ''' || feature || '''' || {{ in_class }}{{ advice }}
    else 'The variance of ''' || feature || '''' || {{ in_class }}{{ refit }}
end
from nb__moments
where verdict in ('negative', 'lost')
{%- endif %}
union all
select 1.45, 'Forgetting these rows would leave ' || case when count(*) = 0 then 'no class' else 'only one class' end
    || ', and a classifier needs two. Drop the model, or update it with other rows first.'
from nb__classes
having count(*) < {{ 1 if plan.by else 2 }}
{%- if plan.options.priors == 'given' %}
union all
select 1.6, 'Forgetting these rows would leave only classes whose prior is 0. Refit the model with other priors.'
from nb__carried
where part = 'prior'
having sum(number) = 0
{%- endif %}
{%- endmacro %}
