{#- Reading nb__source as the cells that a model wants, to score, explain or evaluate it. -#}

{#- CTEs from nb__table and nb__source up to nb__cells, for whatever scores, explains or evaluates. -#}
{% macro stored_cells(name) -%}
{{ sqlnb.stored_model(name) }},

nb__columns as materialized ({{ sqlnb.described_columns('nb__source') }}),

nb__by as materialized ({{ sqlnb.stored_by() }}),

nb__read_by as materialized (
    select nb__columns.name, nb__columns.form, nb__columns.family as given_family, nb__by.family, nb__by.position
    from nb__columns join nb__by on lower(nb__columns.name) = lower(nb__by.name)
),

{{ sqlnb.ctes(sqlnb.numbered, 'nb__numbered', 'nb__source', ['*']) }},

nb__row_segments as materialized (
    select nb__row, string_agg({{ sqlnb.pair_half(sqlnb.key_of_text('text', 'form')) }}, ' & ' order by position) as nb__segment
    from ({{ sqlnb.each_cell(sqlnb.wanting('nb__numbered', 'nb__read_by'), ['nb__row'], {'text': sqlnb.if_wanted(sqlnb.cell_text())}) }})
    join nb__read_by using (name)
    group by nb__row
),

nb__input as not materialized (select * replace (coalesce(nb__segment, '') as nb__segment) from nb__numbered left join nb__row_segments using (nb__row)),

{{ sqlnb.ctes(sqlnb.estimates, 'nb__model') }},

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
    select nb__row, nb__segment as segment, feature, kind = 'binned' as is_binned, {{ sqlnb.widened_if("is_binned and type = 'FLOAT'", 'x') }} as x
    from ({{ sqlnb.each_cell(sqlnb.wanting('nb__input', columns), ['nb__row', 'nb__segment'], {'x': sqlnb.any_number(sqlnb.any_cell())}) }})
    join {{ columns }} using (name)
),

nb__lists as materialized (
    select nb__row, nb__segment as segment, feature, items, amounts
    from ({{ sqlnb.list_cells('nb__input', ['nb__row', 'nb__segment'], "(from nb__read where kind = 'tokens')") }})
    join nb__read using (name)
    where kind = 'tokens'
),

{% set known = {
    'categorical': 'nb__categories',
    'binned': '(from nb__numbers where is_binned)',
    'gaussian': '(from nb__numbers where not is_binned)',
    'text': 'nb__documents',
    'tokens': 'nb__lists',
} -%}
{%- for kind in sqlnb.stored_kinds() if kind not in known %}{% do known.update({kind: '(' ~ sqlnb.keyed_cells(kind) ~ ')'}) %}{% endfor -%}
{{ sqlnb.ctes(sqlnb.cells_of_kinds, known, sqlnb.paired_cells(known.categorical, known.binned)) }}
{%- endmacro %}

{% macro keyed_cells(kind) -%}
{%- set columns = "(from nb__read where kind = '" ~ kind ~ "')" -%}
select nb__row, nb__segment as segment, feature, {{ 'text' if kind == 'text' else sqlnb.key_of_text('text', 'form') }} as key
from ({{ sqlnb.each_cell(sqlnb.wanting('nb__input', columns), ['nb__row', 'nb__segment'], {'text': sqlnb.if_wanted(sqlnb.cell_text())}) }})
join {{ columns }} using (name)
{%- endmacro %}

{#- A column that holds nothing suits any feature. -#}
{% macro mismatch_problem() -%}
{%- set columns = '(from (from nb__read union all by name from nb__read_by where given_family <> \'text\') where not ' ~ sqlnb.means_the_same('given_family', 'family') ~ ')' -%}
select min({{ sqlnb.mismatch('name', 'given_family', 'family') }})
from ({{ sqlnb.each_cell(sqlnb.wanting('nb__numbered', columns), [], {'text': sqlnb.if_wanted(sqlnb.cell_text())}) }})
join {{ columns }} using (name)
where case form when 'float' then {{ sqlnb.is_usable(sqlnb.as_real('text')) }} else text is not null end
{%- endmacro %}

{#- Follows `stored_cells`: why the model cannot read nb__source, or NULL. -#}
{% macro unseen_rows_problem(model_name, shown=[]) -%}
select coalesce(
    ({{ sqlnb.scoring_problem('nb__model', model_name, 'select name from nb__columns', shown, sqlnb.stored_by_setting()) }}),
    (
        select {{ sqlnb.sql_message('lacking', columns="'column ''' || min(name) || ''''", hint="''") }}
        from nb__by
        where position not in (select position from nb__read_by)
    ),
    ({{ sqlnb.reserved_name_problems() }} limit 1),
    {%- for problem in sqlnb.unread_kind_problems('nb__features') %}
    ({{ problem }}),
    {%- endfor %}
    ({{ sqlnb.mismatch_problem() }})
)
{%- endmacro %}
