{#- Whether a table is a sound model: its columns, their types, and the rows that it holds. -#}

{% macro check_model_columns(columns, name) %}
    {%- for column in sqlnb.model_columns() if column not in columns -%}
        {{ sqlnb.refuse(sqlnb.message('not_a_model', name=name, column=column)) }}
    {%- endfor -%}
{% endmacro %}

{#- Whether a table with these column names is a model, and no more. -#}
{% macro is_model_layout(names) %}
    {%- set own = [] -%}
    {%- for name in names if not name.startswith(sqlnb.by_prefix()) %}{% do own.append(name) %}{% endfor -%}
    {{ return(own | sort == sqlnb.model_columns() | sort) }}
{% endmacro %}

{#- A trip through CSV or a data frame can change a column's type, and what its cells mean with it. -#}
{% macro check_model_types(columns, name) %}
    {%- for column in columns.values() if column.name in sqlnb.model_columns() -%}
        {%- set fits = column.family not in ('list', 'other', 'null') if column.name == 'class'
            else column.form == 'text' if column.name in ('part', 'feature', 'value', 'detail')
            else column.form == 'integer' if column.name == 'row_count'
            else column.type | lower in ('double', 'double precision') -%}
        {%- if not fits -%}
            {{ sqlnb.refuse("The model '" ~ name ~ "' is damaged: its column '" ~ column.name ~ "' is of type " ~ column.type
                ~ '. Copy models in a format that keeps types, such as Parquet.') }}
        {%- endif -%}
    {%- endfor -%}
{% endmacro %}

{#- One row, whose `problem` says why the table cannot be scored with, or is NULL. `by` is the
    `by_setting` of its columns, when the query was written. -#}
{% macro model_problem(model, name, by) -%}
{%- set choices = sqlnb.option_choices() -%}
{%- set keys = 'select value from ' ~ model ~ " where part = 'class'" -%}
{%- set discrete = 'select feature from ' ~ model ~ " where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')" -%}
select coalesce({{ sqlnb.session_problem(model) }}, 'The model ''' || {{ name }} || ''' ' || case
    when rows = 0 then 'is empty. Fit it on rows first.'
    when format > {{ sqlnb.format_version() }} or tokeniser > {{ sqlnb.tokeniser_version() }}
        then 'was written by a newer sqlnb. Upgrade sqlnb to open it.'
    when size is distinct from rows then 'is damaged: it has lost or gained rows. Fit it again.'
    when coalesce(segmented_by, '') <> {{ by }} then 'is segmented by ' || coalesce(segmented_by, 'nothing')
        || ', and had other columns when this query was written. Build the query again or, if the model has lost columns, fit it again.'
    when flaws > 0 or stray_pairs > 0 or flawed_features > 0 or repeats > 0 or not coalesce(
        format >= 1 and tokeniser >= 1 and label is not null and alpha >= 0 and {{ sqlnb.is_usable('alpha') }}
        and min_count >= 1 and ngrams between 1 and {{ sqlnb.limits().ngrams }}
        and priors in ('counted', 'uniform', 'given')
        and missing in ('{{ choices.missing | join("', '") }}')
        and smoothing in ('even', 'adaptive', 'prior', 'adaptive prior') and token_alpha >= 0
        and text_model in ('tuned', '{{ choices.text_model | join("', '") }}')
        and case when segmented_by is null then classes between 2 and {{ sqlnb.limits().classes }} and segmented_rows = 0 else classes >= 1 end
        and classes = positions and classes = last_position and classes = class_keys and classes = class_values and repeated_classes = 0
        and (priors <> 'given' or (classes = given_priors and prior_total > 1e-100))
        and used_features >= 1 and features = feature_positions,
        false
    ) then 'is damaged: it holds values that no model has. Fit it again.'
end) as problem
from ({{ sqlnb.settings(model) }}) as nb__stated
cross join (
    select
        count(distinct case when part = 'class' then {{ sqlnb.digest('value, number, class') }} end) as classes,
        count(case when part = 'class' then 1 end) - count(distinct case when part = 'class' then {{ sqlnb.digest('value, detail') }} end) as repeated_classes,
        count(distinct case when part = 'class' and number >= 1 and number = {{ sqlnb.floored('number') }} then number end) as positions,
        max(case when part = 'class' then number end) as last_position,
        count(distinct case when part = 'class' then value end) as class_keys,
        count(distinct case when part = 'class' then class end) as class_values,
        count(distinct case when part = 'prior' and value in ({{ keys }}) then value end) as given_priors,
        sum(case when part = 'prior' and value in ({{ keys }}) then number end) as prior_total,
        count(case when part = 'pairing' and not coalesce(value in ({{ discrete }}) and detail in ({{ discrete }}), false) then 1 end) as stray_pairs
    from {{ model }}
    where part in ('class', 'prior', 'pairing')
) as nb__classes_found
cross join (
    select
        count(*) as rows,
        count(case when part in ('{{ sqlnb.segmented_parts() | join("', '") }}') then detail end) as segmented_rows,
        count(case when not coalesce(case
            when part in ('class', 'present', 'count', 'grid', 'pair') then
                class in (select class from {{ model }} where part = 'class') and row_count > 0 and n > 0 and {{ sqlnb.is_usable('n') }}
                and (feature is null) = (part = 'class')
                and (value is not null or part not in ('class', 'count'))
                and (upper is not null or part <> 'grid')
                and (mean is null or ({{ sqlnb.is_usable('mean') }} and abs(m2) < 1e300 and abs(m2) / n < 1e201))
            when part = 'pairing' then feature is not null and value <> detail
            when part = 'bin' then feature is not null and value is not null
                and ({{ sqlnb.is_usable('upper') }} or upper in (-{{ sqlnb.far() }}, {{ sqlnb.real('inf') }}))
            when part = 'prior' then feature is null and number between 0 and 1
            when part = 'bias' then feature is null and abs(number) < 1e6
            when part = 'weight' then number between 0 and 1e6
            when part = 'setting' then case
                when value in ('{{ sqlnb.numeric_settings() | join("', '") }}') then {{ sqlnb.is_usable('number') }}
                else number is null and value is not null
            end
        end, false) then 1 end) as flaws
    from {{ model }}
) as nb__found
cross join ({{ sqlnb.feature_checks(model) }}) as nb__described
{#- Checking every count of a large vocabulary would cost as much as scoring with it. #}
cross join (
    select count(*) - count(distinct {{ sqlnb.digest('feature, value, class, detail') }}) as repeats
    from (select feature, value, class, detail from {{ model }} where part = 'count' limit 50000) as nb__first
) as nb__repeats
{%- endmacro %}

{% macro numeric_settings() %}
    {{ return(['format', 'size', 'tokeniser', 'alpha', 'token_alpha', 'ngrams', 'min_count', 'position', 'grid_bits']) }}
{% endmacro %}

{#- One row that counts the features, and those whose rows do not make a whole. -#}
{% macro feature_checks(model) -%}
select
    count(*) as features,
    count(case when kind <> 'ignored' then 1 end) as used_features,
    count(distinct case when position between 1 and 1e6 then floor(position) end) as feature_positions,
    count(case when not coalesce(
        settings = known_settings and coalesce(grid_bits, 1) between 1 and 53
        and case when kind = 'ignored' then family is not null else {{ sqlnb.kind_suits('kind', 'family') }} end
        and (kind <> 'gaussian' or without_mean = 0)
        and ({{ sqlnb.holds('value') }} or {{ sqlnb.holds('tokens') }} or counts = 0)
        and case when kind = 'binned' then bins = distinct_bins and last_upper = {{ sqlnb.real('inf') }} else bins = 0 end,
        false
    ) then 1 end) as flawed_features
from (
    select
        feature,
        count(case when part = 'setting' and value <> 'grid_bits' then 1 end) as settings,
        count(case when part = 'count' then 1 end) as counts,
        count(case when part = 'present' and mean is null then 1 end) as without_mean,
        count(case when part = 'bin' then 1 end) as bins
    from {{ model }}
    where feature is not null and part not in ('pair', 'pairing', 'weight')
    group by feature
) as nb__rows
left join (
    select *,
        {%- for name in ('position', 'kind', 'family', 'reason') %}
        case when {{ name }} is null then 0 else 1 end{{ ' +' if not loop.last }}
        {%- endfor %} as known_settings
    from ({{ sqlnb.feature_settings(model) }}) as nb__settings_found
) as nb__stated using (feature)
left join (
    select feature, min(last_upper) as last_upper, sum(distinct_bins) as distinct_bins
    from (
        select feature, max(upper) as last_upper, least(count(distinct value), count(distinct upper)) as distinct_bins
        from {{ sqlnb.rows_of(model, 'bin') }}
        group by feature, segment
    ) as nb__histograms
    group by feature
) as nb__bins_found using (feature)
{%- endmacro %}
