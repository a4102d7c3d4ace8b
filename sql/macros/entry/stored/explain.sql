{#- The body of nb_explain. Its columns depend on whether `top` is given. -#}
{% macro stored_explain() -%}
{%- set carried = sqlnb.spliced(sqlnb.repeated(sqlnb.as_texts('keep'), 'nb__input.' ~ sqlnb.spliced_name('nb__each') ~ ', ')) -%}
{%- set endings = [] -%}
{%- for ctes in (sqlnb.ctes(sqlnb.all_reasons, '(select wants_prior from nb__options)'), sqlnb.ctes(sqlnb.top_reasons, '(select most from nb__options)')) -%}
    {%- do endings.append(sqlnb.as_string(ctes ~ '\n\n' ~ sqlnb.shown_reasons(loop.last, carried, 'from nb__problem', ordered=true))) -%}
{%- endfor -%}
with {{ sqlnb.stored_cells(sqlnb.model_name()) }},

nb__problem as (
    select coalesce(
        (select 'top must be a whole number, 1 or more.' from nb__options where is_ranked and not coalesce(most >= 1 and most = floor(most), false)),
        (select {{ sqlnb.sql_message('prior_type') }} from nb__options where wants_prior is null),
        (select {{ sqlnb.sql_message('top_or_prior') }} from nb__options where is_ranked and wants_prior),
        (
            select {{ sqlnb.sql_message('explanation_column', name='min(lower(name))') }}
            from (select unnest(kept) as name, is_ranked from nb__options)
            where lower(name) in ('row', '{{ sqlnb.explanation_columns(false) | join("', '") }}')
                or (is_ranked and lower(name) in ('{{ sqlnb.explanation_columns(true) | join("', '") }}'))
        ),
        ({{ sqlnb.unseen_rows_problem(sqlnb.model_name()) }})
    )
),

{{ sqlnb.spliced('case when top is null then ' ~ endings[0] ~ ' else ' ~ endings[1] ~ ' end') }}
{%- endmacro %}

{% macro stored_explain_options() -%}
select
    {{ sqlnb.as_texts('keep') }} as kept,
    top is not null as is_ranked,
    try_cast(top as double) as most,
    try_cast(prior as boolean) as wants_prior
{%- endmacro %}
