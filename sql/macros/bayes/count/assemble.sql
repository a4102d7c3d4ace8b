{#- Turns settings and statistics into a finished model.

    `statistics` selects rows in the model's layout, and may count the same thing many times: they
    are added up. So one fit, a merge and an update all end here. `bins` is 'learned', 'fixed' or
    none, and spares the engine steps that no feature needs. Problems stop the query or, without
    `strict`, come back as rows of the part 'problem', which leaves an open transaction usable.

    A `batch` that updates a model brings checks of its own: the macro that selects its `problems` as
    (rank, problem) from its `plan`, whether it `forgets`, and then the macro that judges its `moments`.

    A model that is segmented `by` some columns needs their values: `segments` selects as `segments_of` does. -#}
{% macro assembled(statistics, bins='learned', strict=true, batch={}, by=[], segments=none) -%}
{%- set judges_variances = batch.get('moments') -%}
{%- set counted = ['feature', 'value', 'class', 'row_count', 'n'] -%}
{%- set steps = [] -%}
-- A sqlnb model. First the rows are counted by class, and the settings are listed beside the counts.
{% call sqlnb.query(steps, is_long=bins or batch.get('forgets')) %}
{% call sqlnb.step(steps, 'nb__statistics') %}
select *, case when part = 'pair' then '' else {{ sqlnb.stored_segment() }} end as segment from (
{{ sqlnb.computed_once(statistics) }}
) as nb__stated
{% endcall %}

{% do sqlnb.step(steps, 'nb__settings', sqlnb.settings('nb__statistics')) %}
{% do sqlnb.step(steps, 'nb__features', sqlnb.feature_settings('nb__statistics')) %}

{% call sqlnb.step(steps, 'nb__classes') %}
    -- Each segment's classes, numbered in the sort order of them all.
    select
        segment,
        class,
        {{ sqlnb.any_key('class') }} as value,
        {{ sqlnb.as_real('dense_rank() over (order by ' ~ sqlnb.natural_order('class') ~ ')') }} as number,
        row_count,
        n
    from (select segment, class, sum(row_count) as row_count, sum(n) as n from nb__statistics where part = 'class' group by segment, class) as nb__summed
    where row_count <> 0
{% endcall %}

{% call sqlnb.step(steps, 'nb__carried') %}
    -- The rows that are carried over as they are. A class that has lost its last row loses its own.
    select distinct {{ sqlnb.model_columns() | join(', ') }}
    from nb__statistics
    where part in ('weight', 'pairing') or (part = 'setting' and value not in ('size', 'grid_bits'))
        or (part in ('prior', 'bias') {%- if batch.get('forgets') %} and value in (select value from nb__classes){% endif %})
{% endcall %}

{% if bins %}{% do sqlnb.binned(steps, learn=bins == 'learned') %}{% endif %}

{% call sqlnb.step(steps, 'nb__counts') %}
    -- The count of each value in each class.
    select segment, feature, value, class, sum(row_count) as row_count, sum(n) as n
    from nb__statistics
    where part = 'count' and feature in (select feature from nb__features where kind <> 'binned')
    group by segment, feature, value, class
    having sum(row_count) <> 0
    {%- if bins %}
    union all
    select * from nb__bin_counts
    {%- endif %}
{% endcall %}

{% call sqlnb.step(steps, 'nb__pairs') %}
    select feature, value, detail, class, sum(row_count) as row_count, sum(n) as n
    from nb__statistics
    where part = 'pair'
    group by feature, value, detail, class
    having sum(row_count) <> 0
{% endcall %}

{% call sqlnb.step(steps, 'nb__pooled') %}
    -- The rows that had a text, a list or a Gaussian, and the last one's mean and spread.
    {{ sqlnb.pooled("(select * from nb__statistics where part = 'present' and feature not in (" ~ sqlnb.discrete_features() ~ ')) as nb__parts') | indent }}
{% endcall %}

{% if judges_variances %}{% do sqlnb.step(steps, 'nb__moments', batch.moments()) %}{% endif %}

{% call sqlnb.step(steps, 'nb__present') %}
    -- A feature that has one value a row is present wherever it is counted.
    {%- if judges_variances %}
    select segment, feature, class, row_count, n, mean, case when m2 < 0 or (row_count = 1 and m2 > 0) then 0 else m2 end as m2, peak as number
    from nb__moments
    {%- else %}
    select * from nb__pooled
    {%- endif %}
    union all
    select segment, feature, class, sum(row_count), sum(n), null, null, null
    from nb__counts
    where feature in ({{ sqlnb.discrete_features() }})
    group by segment, feature, class
{% endcall %}

{#- Segments may have millions of counts, and one copy fewer saves a fifth of the time and memory. #}
{% call sqlnb.step(steps, 'nb__parts', materialized=false if by else none) %}
    -- All of the above, as the rows of one table.
    select * from nb__carried
    {%- for part, relation, columns in [
        ['class', 'nb__classes', ['segment', 'class', 'value', 'number', 'row_count', 'n']],
        ['present', 'nb__present', ['segment', 'feature', 'class', 'row_count', 'n', 'mean', 'm2', 'number']],
        ['count', 'nb__counts', counted + ['segment']],
        ['pair', 'nb__pairs', counted + ['detail']],
    ] + ([
        ['bin', 'nb__bins join nb__kept_histograms using (histogram)', ['segment', 'feature', 'value', 'upper']],
        ['grid', 'nb__grid join nb__kept_histograms using (histogram)', ['segment', 'feature', 'upper', 'class', 'row_count', 'n']],
    ] if bins else []) %}
    union all
    select {{ sqlnb.model_row_of(part, columns | reject('eq', 'row_count'),
        {'row_count': 'cast(row_count as bigint)'} if 'row_count' in columns else {}) }}
    from {{ relation }}
    {%- endfor %}
    {%- if bins %}
    union all
    select {{ sqlnb.model_row('setting', {'segment': 'segment', 'feature': 'feature', 'value': "'grid_bits'", 'number': 'bits'}) }}
    from nb__bits join nb__kept_histograms using (histogram)
    {%- endif %}
{% endcall %}

{% call sqlnb.step(steps, 'nb__problems') %}
    -- Any reason why these rows make no model.
    {{ sqlnb.unioned([sqlnb.training_problems(batch.get('forgets'))] + ([batch.problems(batch.plan)] if batch.get('problems') else [])) }}
{% endcall %}

{% set rows -%}
{{ sqlnb.with_size('nb__parts') }}
union all
select {{ sqlnb.model_row('problem', {'detail': 'problem'}) }}
from (select problem from nb__problems where problem is not null order by rank, problem limit 1) as nb__first
{%- if strict %}
where {{ sqlnb.fail('problem') }}
{%- endif %}
{%- endset -%}
{{ sqlnb.with_segments(rows, by, segments) }}
{% endcall %}
{%- endmacro %}

{#- The `bins` that `assembled` needs for these features. -#}
{% macro bins_needed(features) %}
    {%- set binned = features | selectattr('kind', 'eq', 'binned') | list -%}
    {{ return('learned' if binned | selectattr('grid_bits') | list else 'fixed' if binned else none) }}
{% endmacro %}

{% macro discrete_features() -%}
    select feature from nb__features where {{ sqlnb.holds('value') }}
{%- endmacro %}

{#- Adds up (n, mean, m2) by segment, feature and class, as Chan, Golub and LeVeque do. Working from the
    heaviest part's mean keeps the digits that a large mean would swallow. -#}
{% macro pooled(parts) -%}
select
    segment,
    feature,
    class,
    sum(row_count) as row_count,
    sum(n) as n,
    max(origin) + sum(n * (mean - origin)) / nullif(sum(n), 0) as mean,
    sum(m2 + n * (mean - origin) * (mean - origin))
        - sum(n * (mean - origin)) / nullif(sum(n), 0) * sum(n * (mean - origin)) as m2,
    max(number) as number
from (
    select *, first_value(mean) over (partition by segment, feature, class order by n desc, mean) as origin
    from {{ parts }}
) as nb__shifted
group by segment, feature, class
having sum(row_count) <> 0
{%- endmacro %}
