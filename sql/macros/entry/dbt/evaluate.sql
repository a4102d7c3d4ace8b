{#- One row of metrics for a model on labelled rows or, with `detail`, one of the other tables.
    Further options are those of `judging` (evaluate/options.sql). -#}
{% macro evaluate(model, source, detail='summary') %}
    {{ return(sqlnb.past_sqlparse(sqlnb.evaluation_query(model, source, detail, kwargs, sqlnb.is_stored())) if execute else '') }}
{% endmacro %}

{#- Only a query that `runs_once` may hold the model. Any other reads it as it runs. -#}
{% macro evaluation_query(model, source, detail, options, runs_once) %}
    {%- set judging = sqlnb.judging(options, none) -%}
    {%- set results = sqlnb.evaluation_tables(sqlnb.summary_table(judging, 'per as ' ~ sqlnb.quoted(judging.per) ~ ', ' if judging.per else '')) -%}
    {%- do sqlnb.check_choice('detail', detail, results | list) -%}
    {%- set table = sqlnb.input_sql(model, 'the model') -%}
    {%- set rows = sqlnb.input_sql(source, 'the rows to evaluate') -%}
    {%- set placeholder = sqlnb.placeholder(table ~ ' ' ~ rows) -%}
    {%- if placeholder %}{{ return(placeholder) }}{% endif -%}

    {%- set name = sqlnb.unquoted(table) if model is string else model.identifier -%}
    {%- set is_sliced = detail == 'summary' and judging.per is not none -%}
    {%- set result = sqlnb.if_sound(results[detail]) ~ ('\nlimit 0' if sqlnb.is_dry_run() else '') -%}
    {%- set weight = sqlnb.as_text('null') if judging.weight is none else sqlnb.literal(judging.weight or 'false') -%}
    {%- if sqlnb.is_ephemeral(table ~ rows) -%}
        {%- set per = {'name': sqlnb.literal(judging.per), 'sql': sqlnb.quoted(judging.per if is_sliced else 'nb__none')} -%}
        {{ return('with nb__table as (select * from ' ~ table ~ '),\n\nnb__source as (select * from ' ~ rows ~ '),\n\n'
            ~ sqlnb.stored_evaluation(sqlnb.literal(name), judging, weight, per) ~ '\n\n' ~ result) }}
    {%- endif -%}

    {%- set steps, columns = [], sqlnb.columns(rows) -%}
    {%- set opened = {'sql': rows, 'is_table': sqlnb.is_whole_table(source, rows), 'columns': columns} -%}
    {%- if runs_once and sqlnb.has_rows(table) and not sqlnb.is_dry_run() -%}
        {%- do sqlnb.held_evaluation(steps, table, sqlnb.described(table, name), opened, options, is_sliced) -%}
    {%- else -%}
        {%- set per = sqlnb.plain_column(columns, judging.per, 'per') -%}
        {%- do sqlnb.joined_evaluation(steps, table, name, opened, judging, weight, per if is_sliced else none) -%}
    {%- endif -%}
    {{ return(sqlnb.with_steps(steps, result)) }}
{% endmacro %}

{#- Classes are text here too, so that a column's type does not depend on the materialization. -#}
{% macro held_evaluation(steps, table, description, source, options, is_sliced) %}
    {%- set keys, classes = description.classes | map(attribute='key') | list, sqlnb.segment_classes(table, 'value') -%}
    {%- set judging = sqlnb.judging(options, keys) -%}
    {%- set judged = dict(sqlnb.judged_columns(description, source.columns, source.sql, judging), as_text=true) -%}
    {%- set plan = sqlnb.route(table, description, source, dict(options, keep=[], probabilities=false), is_one_query=true) -%}
    {%- if not plan and not sqlnb.traits().shares_ctes %}{% do sqlnb.check_few_verdicts(description, source.sql) %}{% endif -%}
    {%- set verdicts = sqlnb.wide_verdicts(plan, source, sqlnb.computed_terms(table, plan), judged, judging, keys) if plan
        else sqlnb.held_verdicts(table, description, source, judged, judging, classes, sqlnb.scorer(description, is_one_query=true)) -%}
    {%- do sqlnb.log_all(sqlnb.unknown_segment_notices(table, description.by, source.sql)) -%}
    {#- Spark could not plan a copy of the join for each metric. -#}
    {%- set scored = ['nb__scored', '\n' ~ verdicts ~ '\n', true] -%}
    {%- do sqlnb.step(steps, *scored) if plan else sqlnb.worked_ahead(steps, sqlnb.step, *scored) -%}
    {%- do sqlnb.held_shapes(steps, 'nb__scored', classes, keys if plan else none, judging, is_sliced) -%}
    {%- do sqlnb.checked_metrics(steps, judging, not plan) -%}
{% endmacro %}

{#- Verdicts that are worked ahead become constants, one for each row and each of its classes. -#}
{% macro check_few_verdicts(description, rows) %}
    {%- set most = 20000 // (description.most_classes + 1) -%}
    {%- if run_query('select 1 from ' ~ rows ~ ' limit 1 offset ' ~ most) | length -%}
        {{ sqlnb.refuse('On Spark, dbt can judge this segmented model on at most ' ~ sqlnb.shown_rows(most) ~ '. Give it a sample, or evaluate with Python.') }}
    {%- endif -%}
{% endmacro %}

{% macro joined_evaluation(steps, table, name, source, judging, weight, per) %}
    {%- set columns, own, described = source.columns.values() | list, sqlnb.columns(table), [] -%}
    {%- do sqlnb.check_model_columns(own, name) -%}
    {%- for column in columns %}{% do described.append([column.name, column.type, column.form, column.family]) %}{% endfor -%}
    {%- set by = sqlnb.live_input(steps, table, source.sql, source.columns) -%}
    {%- do sqlnb.step(steps, 'nb__columns', 'select * from '
        ~ sqlnb.constant_rows({'name': 'text', 'type': 'text', 'form': 'text', 'family': 'text'}, described) ~ ' as nb__described') -%}
    {%- do sqlnb.worked_ahead(steps, sqlnb.estimates, table) -%}
    {%- do sqlnb.long_cells(steps, sqlnb.raw_cells(columns)) -%}
    {%- do sqlnb.live_evaluation(steps, table, {
        'cells': sqlnb.raw_cells(columns | rejectattr('family', 'eq', 'list') | list or columns, 'nb__judged_columns where is_label'),
        'per': 'select nb__row, nb__segment, ' ~ sqlnb.per_columns(per) ~ ' from nb__input',
        'class_family': 'select ' ~ sqlnb.literal(own['class'].family) ~ ' as family',
    }, judging, weight, sqlnb.scoring_problem(table, sqlnb.literal(name), 'select name from nb__columns', [], sqlnb.by_setting(by))) -%}
{% endmacro %}

{#- The generic test `sqlnb.metric`. -#}
{% macro test_metric(model, source, metric, at_least=none, at_most=none,
    positive=none, weight=none, threshold=none, costs=none, min_confidence=none, top_k=none, per=none) %}
    {%- set options = {
        'positive': positive, 'weight': weight, 'threshold': threshold, 'costs': costs, 'min_confidence': min_confidence, 'top_k': top_k,
        'per': per,
    } -%}
    {{ return(sqlnb.past_sqlparse(sqlnb.shortfall(model, source, metric, at_least, at_most, options)) if execute else '') }}
{% endmacro %}

{#- The rows of `candidate`, if it passes that test. A query that fails leaves the node's table as it was. -#}
{% macro promoted(candidate, source, metric, at_least=none, at_most=none) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- if model.get('config', {}).get('materialized') != 'table' -%}
        {{ sqlnb.refuse("Only a table can keep its model while a candidate fails. Use materialized='table'.") }}
    {%- endif -%}
    {%- set table = sqlnb.input_sql(candidate, 'the candidate') -%}
    {%- set placeholder = sqlnb.placeholder(table ~ ' ' ~ source) -%}
    {%- if placeholder %}{{ return(placeholder) }}{% endif -%}
    {%- set shortfall = sqlnb.shortfall(candidate, source, metric, at_least, at_most, kwargs) -%}
    {%- set rows = 'select * from ' ~ table -%}
    {%- if sqlnb.is_dry_run() %}{{ return(sqlnb.kept_model(rows)) }}{% endif -%}
    {%- set place = sqlnb.literal(' for ' ~ kwargs.per ~ ' ') ~ ' || coalesce(' ~ sqlnb.as_text('per') ~ ", 'NULL')" if kwargs.get('per') else "''" -%}
    {%- set verdict %}
    select {{ sqlnb.fail(
        "'The candidate is not promoted: its " ~ metric ~ "' || " ~ place ~ " || ' is ' || coalesce(" ~ sqlnb.real_text('value') ~ ", 'undefined')"
        ~ " || ', and must be " ~ ('at most ' ~ at_most if at_least is none else 'at least ' ~ at_least) ~ ".'"
    ) }} as has_failed
    from ({{ shortfall }}) as nb__shortfall
{% endset -%}
    {%- set query -%}
{#- dbt-spark drops the table first, so there the verdict must come while compiling. -#}
with {{ sqlnb.ctes(sqlnb.worked_ahead, sqlnb.step, 'nb__verdict', verdict) }}

{{ rows }}
union all
select nb__blank.* from nb__verdict left join ({{ rows }} limit 0) as nb__blank on true where has_failed
    {%- endset -%}
    {{ return(sqlnb.past_sqlparse(query)) }}
{% endmacro %}

{#- A row, or one for each value of `per`, unless the metric keeps to its bound. -#}
{% macro shortfall(model, source, metric, at_least, at_most, options) %}
    {%- do sqlnb.check_choice('metric', metric, sqlnb.metrics() | list) -%}
    {%- set more_is_better = sqlnb.metrics()[metric] -%}
    {%- set name, bound, other = ('at_least', at_least, at_most) if more_is_better else ('at_most', at_most, at_least) -%}
    {%- if bound is none or other is not none -%}
        {{ sqlnb.refuse(('Higher' if more_is_better else 'Lower') ~ ' ' ~ metric ~ ' is better, so give its bound as ' ~ name ~ '.') }}
    {%- elif (metric == 'cost' and options.get('costs') is none) or (metric == 'top_k_accuracy' and (options.get('top_k') or 1) == 1) -%}
        {{ sqlnb.refuse(metric ~ ' needs the option ' ~ ('costs.' if metric == 'cost' else 'top_k, of 2 or more.')) }}
    {%- endif -%}
    {%- do sqlnb.check_number(name, bound, -1e100 if metric == 'cost' else 0, 1 if more_is_better else none) -%}
select {{ sqlnb.quoted(options.per) ~ ' as per, ' if options.get('per') }}'{{ metric }}' as metric, {{ metric }} as value, {{ sqlnb.real(bound) }} as {{ name }}
from (
{{ sqlnb.evaluation_query(model, source, 'summary', options, runs_once=true) }}
) as nb__summary
{#- A metric that the rows do not define fails too. #}
where {{ sqlnb.quoted('rows') }} > 0 and not coalesce({{ metric }} {{ '>=' if more_is_better else '<=' }} {{ sqlnb.real(bound) }} {{ '-' if more_is_better else '+' }} 1e-12, false)
{% endmacro %}
