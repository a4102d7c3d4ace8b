{#- Fits on the first run, and afterwards adds the rows whose `watermark` is above any that the
    model has counted. The highest is kept among its settings, and is read and written by the
    statement that counts, so no run can count a row again. -#}
{% macro fit_incrementally(source, label, watermark) %}
    {%- if not execute %}{{ return(sqlnb.after_build('log_leaks')) }}{% endif -%}
    {%- do sqlnb.check_replaces_rows() -%}
    {%- if watermark is undefined -%}
        {{ sqlnb.refuse("Name a column that is higher in newer rows, such as watermark='loaded_at'.") }}
    {%- endif -%}
    {%- set rows = sqlnb.input_sql(source, 'the training rows') -%}
    {%- set stand_in = sqlnb.placeholder(rows) -%}
    {%- if stand_in %}{{ return(stand_in) }}{% endif -%}
    {%- do sqlnb.check_inspectable(rows) -%}
    {%- set column = sqlnb.named_column(sqlnb.columns(rows), watermark, 'the watermark') -%}
    {%- set options = sqlnb.fit_options(kwargs) -%}
    {%- set is_named = watermark in (options.features or []) + options.kinds | list + options.bins | list -%}
    {%- set given = dict(kwargs, exclude=options.exclude + ([] if is_named else [watermark])) -%}
    {%- set plan = sqlnb.checked_plan(rows, label, given) -%}

    {%- if sqlnb.is_dry_run() or not (is_incremental() and sqlnb.has_rows(this | string)) -%}
        {%- set fitted = sqlnb.training_query(source, label, given) -%}
        {{ return(fitted if sqlnb.is_dry_run() or not sqlnb.has_rows(rows) else sqlnb.watermarked(fitted, plan, column)) }}
    {%- endif -%}

    {%- set about = sqlnb.described(this | string, this.identifier) -%}
    {%- if about.settings.get('watermark_column') != watermark or about.settings.get('watermark_family', column.family) != column.family -%}
        {{ return(sqlnb.failing("The model does not know which values of '" ~ watermark ~ "' it has counted: the watermark or its type"
            ~ ' has changed, or a fit or merge has replaced the model. Run with --full-refresh.', this)) }}
    {%- endif -%}
    {%- set changed = (sqlnb.changed_settings(about, plan, given.get('alpha')) + sqlnb.changed_features(about, plan)) | join(', ') -%}
    {%- if changed -%}
        {{ return(sqlnb.failing('This call differs from the one that fitted the model, in ' ~ changed ~ '. Run with --full-refresh.', this)) }}
    {%- endif -%}
    {%- set new = '(select * from ' ~ rows ~ ' where ' ~ column.sql ~ ' > ' ~ sqlnb.stored_watermark(this, column) ~ ') as nb__new' -%}
    {{ return(sqlnb.watermarked(sqlnb.updated(this, new), plan, column, about)) }}
{% endmacro %}

{#- The label and options of `plan` that the described model was not fitted with. -#}
{% macro changed_settings(about, plan, alpha) %}
    {%- set stored, priors, changed = about.settings, plan.options.priors, [] -%}
    {%- set wanted = dict(plan.options, label=plan.label.name, priors='given' if priors is mapping else priors or 'counted') -%}
    {%- for name in ('label', 'weight', 'priors', 'missing', 'text_model', 'ngrams', 'min_count') if wanted[name] != stored.get(name) -%}
        {%- do changed.append(name) -%}
    {%- endfor -%}
    {%- if about.by | map(attribute='name') | list != plan.by | map(attribute='name') | list %}{% do changed.append('by') %}{% endif -%}
    {#- Format 1 does not tell a given alpha of 1 from the default. -#}
    {%- set given = stored.alpha if stored.smoothing == 'even' else none -%}
    {%- if alpha != given and not (alpha is none and given == 1 and stored.format == 1) -%}
        {%- do changed.append('alpha') -%}
    {%- endif -%}
    {%- if priors is mapping -%}
        {%- set by_key = {} -%}
        {%- for class, p in priors.items() %}{% do by_key.update({sqlnb.class_key(class): p}) %}{% endfor -%}
        {%- for key, p in run_query('select value, ' ~ sqlnb.as_text('number') ~ ' from ' ~ this ~ " where part = 'prior'") if by_key.get(key) != p | float -%}
            {%- do changed.append("the prior of '" ~ key ~ "'") -%}
        {%- endfor -%}
    {%- endif -%}
    {{ return(changed) }}
{% endmacro %}

{#- The same for what the options say of each column. What inference chose is no option, and a
    column that the source has gained stays out, as in any update. -#}
{% macro changed_features(about, plan) %}
    {%- set excluded, changed = fromjson(about.settings.get('watermark_excluded', '[]')), [] -%}
    {%- for name in plan.columns -%}
        {%- set now = plan.candidates | selectattr('name', 'eq', name) | first -%}
        {%- set then = about.features | selectattr('name', 'eq', name) | first -%}
        {%- if now and then -%}
            {%- set kind = now.given_kind or {'chosen by you': none, 'numbers': plan.options.numeric}.get(then.reason, then.kind) -%}
            {%- if kind != then.kind -%}
                {%- do changed.append("the kind of '" ~ name ~ "'") -%}
            {%- elif kind == 'binned' and now.edges != (none if then.grid_bits else then.bins[:-1] | map(attribute='upper') | list) -%}
                {%- do changed.append("the bins of '" ~ name ~ "'") -%}
            {%- endif -%}
        {%- elif then or now and (now.given_kind or name in excluded or plan.options.features and name not in about.considered) -%}
            {%- do changed.append("whether '" ~ name ~ "' is a feature") -%}
        {%- elif now and name not in about.considered -%}
            {%- do log("sqlnb: Left out '" ~ name ~ "' (the model was fitted without it).", info=true) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(changed) }}
{% endmacro %}

{% macro stored_watermark(model, column) -%}
    cast((select detail from {{ model }} where part = 'setting' and value = 'watermark') as {{ column.type }})
{%- endmacro %}

{#- `model`, with the highest watermark of the plan's rows and the number of those rows of each age.
    More rows of an age than the last run saw have come too late to be counted. Old rows that are
    pruned hide only late ones of their own age. `about` describes the model of the last run. -#}
{% macro watermarked(model, plan, column, about=none) -%}
{%- set rows, name = sqlnb.counted_rows(plan), "'" ~ column.name ~ "'" -%}
{%- set cells = [] -%}
{%- for each in [plan.label] + plan.by + plan.candidates | sort(attribute='name')
    if each.family not in ('list', 'other') and (not about or each.name in about.considered + [plan.label.name] or each in plan.by) -%}
    {%- do cells.append(sqlnb.key(each.sql, each.form)) -%}
{%- endfor -%}
{%- set has_ages = not about or 'watermark_rows' in about.settings -%}
{%- set advice = ' Use a watermark that is higher in every new row, such as the time of loading, and run with --full-refresh.' -%}
{%- set stated = {
    'watermark_column': column.name,
    'watermark_family': column.family,
    'watermark_excluded': tojson(plan.columns | reject('in', plan.candidates | map(attribute='name') | list) | list),
} -%}
with nb__trained as {{ sqlnb.materialized() }} (
{{ model }}
),

nb__before as (
    select part, value, detail, upper, row_count from {{ this if about else 'nb__trained' }}
    where part = 'class' or (part = 'setting' and value like 'watermark%')
),

nb__marks as {{ sqlnb.materialized(false) }} (
    select {{ column.sql }} as mark, concat_ws('|', {{ cells[:50] | join(', ') }}) as cells
    from {{ rows.from }}
    where {{ sqlnb.key(plan.label.sql, plan.label.form) }} is not null
),

{%- set last = sqlnb.stored_watermark('nb__before', column) %}

nb__watermark as {{ sqlnb.materialized() }} (
    select {{ last }} as last_highest, coalesce(max(mark), {{ last }}) as highest from nb__marks {%- if about %} where mark > {{ last }}{% endif %}
),

nb__ages as {{ sqlnb.materialized() }} (
    select
        case when mark <= last_highest then {{ sqlnb.watermark_age('last_highest', column) if has_ages else 0 }} end as last_age,
        case when mark is not null then {{ sqlnb.watermark_age('highest', column) }} end as age,
        count(*) as row_count,
        {#- The engine's own hash may change with its version. #}
        sum(case when mark in (last_highest, highest) then ascii(md5(cells)) * ascii(right(md5(cells), 1)) end) as checksum
    from nb__marks cross join nb__watermark
    group by 1, 2
),

nb__totals as (select sum(row_count) as total from nb__before where part = 'class'),

nb__seen as (
    {%- if has_ages %}
    select upper as last_age, row_count from nb__before where value = 'watermark_rows'
    {%- else %}
    {#- A model without ages allows as many rows as it has counted. #}
    select 0 as last_age, coalesce(max(row_count), (select total from nb__totals)) as row_count from nb__before where value = 'watermark_total'
    {%- endif %}
),

nb__missed as (
    select sum(surplus) as row_count
    from (
        select sum(row_count) as surplus
        from (select last_age, row_count from nb__ages where last_age is not null union all select last_age, -row_count from nb__seen) as nb__both
        group by last_age
    ) as nb__by_age
    where surplus > 0
),

nb__problem as (
    select case
        when exists (select 1 from nb__ages where age is null)
            then {{ sqlnb.literal('The watermark ' ~ name ~ ' is NULL in some labelled rows, so nothing says whether they are new. Fill it in.') }}
        when (select total from nb__totals) > (select min(row_count) from nb__before where value = 'watermark_total')
            then 'An update has added rows to the model since its last run, and they could be counted twice. Forget them, or run with --full-refresh.'
        {#- One row that differs is an edit. Several may be a new load in place of the last. #}
        when row_count is null and exists (
            select 1 from nb__ages join nb__before on value = 'watermark_rows' and upper = 0
            where last_age = 0 and {{ sqlnb.as_text('checksum') }} <> detail and nb__ages.row_count + nb__before.row_count > 2
        ) then {{ sqlnb.literal('The rows with ' ~ name ~ ' at ') }} || {{ sqlnb.as_text('last_highest') }}
            || ' are not those that the last run counted, so some would never be.{{ advice }}'
        when row_count > 0
            then {{ sqlnb.as_text('row_count') }} || {{ sqlnb.literal(' of the rows would never be counted: they arrived, or got their label, with ' ~ name ~ ' at or below ') }}
                || {{ sqlnb.as_text('last_highest') }} || ', the highest of the last run.
                {{- ' Text sorts 9 above 10, so cast digits to a number.' if column.family == 'text' }}{{ advice }}'
    end as problem
    from nb__missed cross join nb__watermark
),

nb__marked as (
    select {{ sqlnb.model_columns() | join(', ') }} from nb__trained
    where part <> 'setting' or (value <> 'size' and value not like 'watermark%')
        {#- A source that is emptied for a while may bring the same rows back. #}
        or (value = 'watermark_rows' and not exists (select 1 from nb__ages))
    union all
    select {{ sqlnb.model_row('setting', {'value': "'watermark'", 'detail': sqlnb.as_text('highest')}) }} from nb__watermark
    union all
    select {{ sqlnb.model_row('setting', {
        'value': "'watermark_rows'", 'upper': sqlnb.as_real('age'), 'row_count': 'cast(sum(row_count) as bigint)',
        'detail': 'case when age = 0 then ' ~ sqlnb.as_text('sum(checksum)') ~ ' end',
    }) }}
    from nb__ages
    group by age
    {%- for setting, text in stated.items() %}
    union all
    select {{ sqlnb.model_row('setting', {'value': "'" ~ setting ~ "'", 'detail': sqlnb.literal(text)}) }}
    {%- endfor %}
)

{% set marked -%}
{{ sqlnb.with_size('nb__marked') }}
union all
select {{ sqlnb.model_row('problem', {}) }} from nb__problem
where case when problem is null then false else {{ sqlnb.fail('problem') }} end
{%- endset -%}
{{ sqlnb.with_segments(marked, plan.by, sqlnb.stored_segments('nb__trained', plan.by)) }}
{%- endmacro %}

{#- How far `mark` lies from `highest`, in steps that grow by 6%. Text is measured by its digits: any
    rule will do that parts old rows from recent ones, and that every run works out alike. -#}
{% macro watermark_age(highest, column) -%}
    {%- set ends = [] -%}
    {%- for x in (highest, 'mark') -%}
        {%- do ends.append(sqlnb.magnitude(x, column.form) if column.family in sqlnb.ordered_families()
            else sqlnb.as_real("('0' || left(" ~ sqlnb.replace_matches(sqlnb.key(x, 'text'), '[^0-9]', '') ~ ', 30))')) -%}
    {%- endfor -%}
    case when mark = {{ highest }} then 0 else 1 + floor(16 * ln(1 + least(abs({{ ends | join(' - ') }}), {{ sqlnb.real(1e100) }}))) end
{%- endmacro %}
