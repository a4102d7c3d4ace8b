{#- The body of nb_predict. -#}

{% macro stored_predict() -%}
{%- set shown = sqlnb.shown_argument() -%}
{%- set carried = sqlnb.spliced(
    "case when keep is null then 'nb__input.* exclude (nb__row, nb__segment), ' else "
    ~ sqlnb.repeated(sqlnb.as_texts('keep'), 'nb__input.' ~ sqlnb.spliced_name('nb__each') ~ ', ') ~ ' end'
) -%}
with {{ sqlnb.stored_cells(sqlnb.model_name()) }},

{{ sqlnb.ctes(sqlnb.long_posteriors) }}

{{ sqlnb.long_verdicts(
    carried,
    sqlnb.spliced(sqlnb.repeated(shown, sqlnb.odds_column(sqlnb.spliced_literal('nb__each'), sqlnb.spliced_name("'p_' || nb__each")))),
    sqlnb.spliced(sqlnb.repeated(shown, sqlnb.probability_column(sqlnb.spliced_name("'p_' || nb__each")))),
    sqlnb.stored_scoring_problem(),
    ordered=true
) }}
{%- endmacro %}

{% macro stored_scoring_problem() -%}
select coalesce(
    ({{ sqlnb.unseen_rows_problem(sqlnb.model_name()) }}),
    (
        select {{ sqlnb.sql_message('unnamed_classes', example="'probabilities := [''' || (select max(key) from nb__classes) || ''']'") }}
        from nb__options
        where wants_all
    ),
    (
        select {{ sqlnb.sql_message('not_a_class', option="'probabilities'", name='min(key)') }} || ' There are: '
            || (select string_agg(key, ', ' order by position) from nb__classes where position <= 30) || '.'
        from (select unnest(shown) as key from nb__options)
        where key not in (select key from nb__classes)
    ),
    (
        select {{ sqlnb.sql_message('two_columns', name='min(name)') }}
        from (
            select unnest(coalesce(kept, (select list(name) from nb__columns))
                || ['{{ sqlnb.added_names([]) | join("', '") }}'] || list_transform(coalesce(shown, []), lambda nb__key: 'p_' || nb__key)) as name
            from nb__options
        )
        group by lower(name)
        having count(*) > 1
        limit 1
    )
)
{%- endmacro %}

{#- The keys of the classes that `probabilities` names. -#}
{% macro shown_argument() -%}
    case when typeof(probabilities) <> 'BOOLEAN' then list_transform(
        {{ sqlnb.as_texts('probabilities') }},
        lambda nb__class: {{ sqlnb.key_of_text('nb__class', sqlnb.item_form('typeof(probabilities)')) }}
    ) end
{%- endmacro %}

{% macro stored_showing() -%}
select
    {{ sqlnb.as_texts('keep') }} as kept,
    {{ sqlnb.shown_argument() }} as shown,
    typeof(probabilities) = 'BOOLEAN' and cast(probabilities as varchar) = 'true' as wants_all
{%- endmacro %}
