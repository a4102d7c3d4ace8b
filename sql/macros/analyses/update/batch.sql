{#- A model with a batch of rows added or taken away: its own rows and the batch's, added up. -#}

{#- How to count `source` just as the model's own rows were counted. `about` is from `described`. -#}
{% macro batch_plan(model, about, source, forgets=false) %}
    {%- set columns = sqlnb.columns(source) -%}
    {%- set label = sqlnb.batch_column(columns, about.settings.label, 'the label', about.class_column.family, source) -%}
    {%- set weight = about.settings.get('weight') -%}
    {%- set features, pairs = {}, [] -%}
    {%- for feature in sqlnb.recounted_features(about, columns, source) %}{% do features.update({feature.name: feature}) %}{% endfor -%}
    {%- for pair in about.pairs -%}
        {%- do pairs.append(dict(pair, members=[features[pair.members[0].name], features[pair.members[1].name]])) -%}
    {%- endfor -%}
    {%- do sqlnb.centre_gaussians(source, sqlnb.gaussians_of(features.values())) -%}
    {%- set plan = {
        'model': model,
        'about': about,
        'source': source,
        'options': dict(about.settings, ngrams=about.settings.ngrams | int),
        'label': label,
        'weight': none if weight is none else sqlnb.batch_column(columns, weight, 'the weight', 'number', source),
        'features': features.values() | list,
        'pairs': pairs,
        'by': sqlnb.common_by([model, source], [about.by, sqlnb.batch_by(about, columns, source)]),
        'class_type': sqlnb.common_type([[model, about.class_column], [source, label]], label.name),
    } -%}
    {#- An enum would go on listing a class that is forgotten. -#}
    {%- if forgets and sqlnb.form(plan.class_type) == 'enum' and sqlnb.empties_a_class(plan) -%}
        {%- do plan.update({'class_type': sqlnb.type_name('text')}) -%}
    {%- endif -%}
    {{ return(plan) }}
{% endmacro %}

{#- The batch's `by` columns, under the model's names. One that holds nothing takes the model's type. -#}
{% macro batch_by(about, columns, source) %}
    {%- set by = [] -%}
    {%- for stored, column in zip(about.by, sqlnb.by_inputs(about.by, columns, source)) -%}
        {%- do by.append(dict(stored, sql='cast(null as ' ~ stored.type ~ ')') if column.is_empty is defined else dict(column, name=stored.name)) -%}
    {%- endfor -%}
    {{ return(by) }}
{% endmacro %}

{% macro empties_a_class(plan) %}
    {%- set query -%}
        select value from (select value, sum(row_count) as row_count from {{ plan.model }} where part = 'class' group by value) as nb__classes
        join (
            select {{ sqlnb.key(plan.label.sql, plan.label.form) }} as value, count(*) as leaving
            from {{ sqlnb.counted_rows(plan).from }}
            group by 1
        ) as nb__batch using (value)
        where row_count = leaving
    {%- endset -%}
    {{ return(run_query(query) | length > 0) }}
{% endmacro %}

{#- A described model's features as a plan has them, to be counted in more rows. -#}
{% macro recounted_features(about, columns, source) %}
    {%- set features = [] -%}
    {%- for feature, column in zip(about.features, sqlnb.feature_columns(about.features, columns, source)) -%}
        {%- do features.append(dict(
            feature, sql=column.sql, form=column.form, family=column.family, is_single=column.is_single, codes=column.get('codes'),
            sampled_values=feature.value_count,
            grid_bits=(53 if about.by else feature.grid_bits | int) if feature.grid_bits else none,
            edges=none if feature.grid_bits else feature.bins[:-1] | map(attribute='upper') | list
        )) -%}
    {%- endfor -%}
    {{ return(features) }}
{% endmacro %}

{#- The label or the weight, matched as a feature is. -#}
{% macro batch_column(columns, name, purpose, family, source) %}
    {%- set column = sqlnb.matched_column(columns, name, purpose) -%}
    {{ return(sqlnb.compatible(column, family, source)) }}
{% endmacro %}

{#- Gives each feature a typical value of the batch to measure from. -#}
{% macro centre_gaussians(source, features) %}
    {%- if features -%}
        {%- set query -%}
            select feature, {{ sqlnb.as_text('percentile_disc(0.5) within group (order by x)') }}
            from {{ sqlnb.first_numbers(source, features, 100) }}
            group by feature
        {%- endset -%}
        {%- for row in run_query(query) %}{% do features[row[0] | int].update({'centre': row[1] | float}) %}{% endfor -%}
    {%- endif -%}
{% endmacro %}

{#- Rows that coarsen each exact grid that the batch's first rows already overfill. Counting on the
    coarser grid spares a large batch a row for each of its distinct numbers. -#}
{% macro coarser_grids(plan) %}
    {%- set exact = plan.features | selectattr('grid_bits') | selectattr('grid_bits', 'gt', 50) | list -%}
    {%- set rows = sqlnb.counted_rows(plan) -%}
    {%- set counted = rows.from ~ ' where ' ~ sqlnb.key(plan.label.sql, plan.label.form) ~ ' is not null' -%}
    {%- set points = '(select distinct feature, x from ' ~ sqlnb.first_numbers(counted, exact, sqlnb.sampling().rows) ~ ') as nb__points' if exact -%}
    {%- set settings = [] -%}
    {%- for row in (run_query(sqlnb.grid_bits(points)) if exact else []) -%}
        {%- set feature = exact[row[0] | int] -%}
        {%- do feature.update({'grid_bits': [row[1] | int, feature.grid_bits] | min}) -%}
        {%- do settings.append('select ' ~ sqlnb.model_row('setting', {
            'feature': sqlnb.literal(feature.name), 'value': "'grid_bits'", 'number': sqlnb.real(feature.grid_bits),
        })) -%}
    {%- endfor -%}
    {{ return(settings) }}
{% endmacro %}

{#- A model that dbt trains incrementally notes how many rows it had before a change, if that is the
    fewest yet. dbt's next run thus sees any rows that an update has added, even after a forget. -#}
{% macro total_before_change(model) -%}
select {{ sqlnb.model_row('setting', {'value': "'watermark_total'", 'row_count': 'cast(total as bigint)'}) }}
from (select sum(row_count) as total from {{ model }} where part = 'class') as nb__now
cross join (select min(row_count) as fewest from {{ model }} where part = 'setting' and value = 'watermark_total') as nb__noted
where fewest is null or total < fewest
{%- endmacro %}

{#- The numbers `x` in the first `count` rows. `feature` is an index into `features`. -#}
{% macro first_numbers(rows, features, count) -%}
{%- set cells = [] -%}
{%- for feature in features -%}
    {%- do cells.append({'feature': loop.index0, 'x': sqlnb.number(feature.sql, feature.form)}) -%}
{%- endfor -%}
(select {{ sqlnb.stacked(cells) }} from (select * from {{ rows }} limit {{ count }}) as nb__first) as nb__stacked
where x is not null
{%- endmacro %}

{#- The model of `plan` with its batch added or, if `forgets`, taken away. -#}
{% macro with_batch(plan, forgets=false, strict=true) -%}
{%- set settings = ([] if forgets or plan.by else sqlnb.coarser_grids(plan)) + ([sqlnb.total_before_change(plan.model)] if 'watermark' in plan.about.settings else []) -%}
{%- set statistics -%}
    {{ sqlnb.addends(plan.model, plan.class_type) }}
    union all
    {{ sqlnb.addends('(' ~ sqlnb.routed_statistics(plan) ~ ') as nb__batch', plan.class_type, negated=forgets) }}
    {%- if settings %}
    union all
    {{ sqlnb.addends('(' ~ sqlnb.unioned(settings) ~ ') as nb__added', plan.class_type) }}
    {%- endif %}
{%- endset -%}
{{ sqlnb.assembled(statistics, sqlnb.bins_needed(plan.features), strict, {
    'plan': plan,
    'forgets': forgets,
    'moments': sqlnb.subtracted_moments if forgets and sqlnb.gaussians_of(plan.features) else none,
    'problems': sqlnb.subtraction_problems if forgets else sqlnb.new_class_problem if plan.options.priors == 'given' else none,
}, by=plan.by, segments=sqlnb.all_segments([sqlnb.stored_segments(plan.model, plan.by), sqlnb.segments_of(plan.source, plan.by)], plan.by)) }}
{%- endmacro %}

{% macro new_class_problem(plan) -%}
select 2, 'The model was given its priors, and has none for the new class ''' || value || '''. Fit it again with priors for every class.'
from nb__classes
where value not in (select value from nb__carried where part = 'prior')
{%- endmacro %}
