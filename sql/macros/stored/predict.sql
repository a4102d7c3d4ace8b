{#- The bodies of the stored macros that read a model, which they are given as nb__table. -#}

{#- CTEs that end in nb__model. Any table passes for a model here, so that `layout_problem` can say
    what it lacks. `name` is the model's, in SQL. -#}
{% macro stored_model(name) -%}
nb__model as materialized (
    select
    {%- for column in sqlnb.model_columns() %}
        {% if column == 'class' %}class
        {%- else %}try_cast({{ column }} as {{
            'varchar' if column in ('part', 'feature', 'value', 'detail') else 'bigint' if column == 'row_count' else 'double'
        }}) as {{ column }}{% endif %}{{ ',' if not loop.last }}
    {%- endfor %}
    from (from nb__table union all by name select null as {{ sqlnb.model_columns() | join(', null as ') }} where false)
    where {{ sqlnb.passes(sqlnb.layout_problem(name)) }}
)
{%- endmacro %}

{% macro model_name() %}{{ sqlnb.spliced_literal('model') }}{% endmacro %}

{% macro layout_problem(name) -%}
select '''' || {{ name }} || ''' is not a sqlnb model: it has no column ''' || first(wanted order by place) || '''.'
from unnest(['{{ sqlnb.model_columns() | join("', '") }}']) with ordinality as nb__wanted (wanted, place)
where wanted not in (select column_name from (describe select * from nb__table))
{%- endmacro %}

{#- One of the queries in model/views.sql over nb__sound, which is nb__model once it is checked. -#}
{% macro stored_view(query) -%}
with {{ sqlnb.stored_model(sqlnb.model_name()) }},

nb__checked as materialized (select {{ sqlnb.passes(sqlnb.model_problem('nb__model', sqlnb.model_name())) }} as nb__passed),

nb__sound as materialized (select * from nb__model where (from nb__checked))

select * from ({{ query }})
{%- endmacro %}

{#- CTEs from nb__table and nb__source up to nb__cells, for whatever scores, explains or evaluates. -#}
{% macro stored_cells(name) -%}
{{ sqlnb.stored_model(name) }},

nb__columns as materialized ({{ sqlnb.described_columns('nb__source') }}),

nb__input as {{ sqlnb.numbered('nb__source', ['*']) }},

{{ sqlnb.terms('nb__model') }},

nb__read as materialized (
    select name, type, form, nb__columns.family as given_family, nb__features.family, feature, kind
    from nb__columns join nb__features on lower(name) = lower(feature)
),

{#- A pass for each shape of cell costs less than one that carries every shape. A pass that the
    model has no use for reads nothing, and one that is read once is never stored. #}
nb__categories as not materialized ({{ sqlnb.keyed_cells('categorical') }}),

nb__documents as materialized ({{ sqlnb.keyed_cells('text') }}),

nb__numbers as materialized (
    {%- set columns = "(from nb__read where kind in ('binned', 'gaussian'))" %}
    select nb__row, feature, kind = 'binned' as is_binned, x
    from ({{ sqlnb.each_cell(sqlnb.wanting('nb__input', columns), ['nb__row'], {'x': sqlnb.any_number(sqlnb.any_cell())}) }})
    join {{ columns }} using (name)
),

nb__lists as materialized (
    select nb__row, feature, items, amounts
    from ({{ sqlnb.list_cells('nb__input', ['nb__row'], "(from nb__read where kind = 'tokens')") }})
    join nb__read using (name)
    where kind = 'tokens'
),

nb__cells as (
    {%- for kind, known in {
        'categorical': 'nb__categories',
        'binned': '(from nb__numbers where is_binned)',
        'gaussian': '(from nb__numbers where not is_binned)',
        'text': 'nb__documents',
        'tokens': 'nb__lists',
    }.items() %}
    {{ sqlnb.kinds()[kind].cells(known) }}
    union all
    {%- endfor %}
    {{ sqlnb.paired_cells('nb__categories', '(from nb__numbers where is_binned)') }}
)
{%- endmacro %}

{% macro keyed_cells(kind) -%}
{%- set columns = "(from nb__read where kind = '" ~ kind ~ "')" -%}
select nb__row, feature, {{ sqlnb.key_of_text('text', 'form') }} as key
from ({{ sqlnb.each_cell(sqlnb.wanting('nb__input', columns), ['nb__row'], {'text': sqlnb.if_wanted(sqlnb.cell_text())}) }})
join {{ columns }} using (name)
{%- endmacro %}

{#- A column that holds nothing suits any feature. -#}
{% macro mismatch_problem() -%}
{%- set columns = '(from nb__read where not ' ~ sqlnb.means_the_same('given_family', 'family') ~ ')' -%}
select min({{ sqlnb.mismatch('name', 'given_family', 'family') }})
from ({{ sqlnb.each_cell(sqlnb.wanting('nb__input', columns), [], {'text': sqlnb.if_wanted(sqlnb.cell_text())}) }})
join {{ columns }} using (name)
where case form when 'float' then {{ sqlnb.is_usable(sqlnb.as_real('text')) }} else text is not null end
{%- endmacro %}

{% macro stored_predict() -%}
{%- set shown = sqlnb.shown_argument() -%}
{%- set carried = sqlnb.spliced(
    "case when keep is null then 'nb__input.* exclude (nb__row), ' else "
    ~ sqlnb.repeated(sqlnb.as_texts('keep'), 'nb__input.' ~ sqlnb.spliced_name('nb__each') ~ ', ') ~ ' end'
) -%}
with {{ sqlnb.stored_cells(sqlnb.model_name()) }},

{{ sqlnb.long_posteriors() }}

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
    ({{ sqlnb.scoring_problem('nb__model', sqlnb.model_name(), 'select name from nb__columns', []) }}),
    ({{ sqlnb.reserved_name_problems() }} limit 1),
    ({{ sqlnb.mismatch_problem() }}),
    (
        select 'Name the classes in probabilities, such as probabilities := [''' || (select max(key) from nb__priors) || '''].'
        from nb__options
        where wants_all
    ),
    (
        select 'probabilities names ''' || min(key) || ''', which is not a class of the model. There are: '
            || (select string_agg(key, ', ' order by position) from nb__priors where position <= 30) || '.'
        from (select unnest(shown) as key from nb__options)
        where key not in (select key from nb__priors)
    ),
    (
        select 'The result would have two columns named ''' || min(name) || '''. Leave one out with keep or probabilities.'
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
