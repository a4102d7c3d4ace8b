{#- Reading a model that a stored macro is given as nb__table. -#}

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
select {{ sqlnb.sql_message('not_a_model', name=name, column='first(wanted order by place)') }}
from unnest(['{{ sqlnb.model_columns() | join("', '") }}']) with ordinality as nb__wanted (wanted, place)
where wanted not in (select column_name from (describe select * from nb__table))
{%- endmacro %}

{#- A row for each `by` column of nb__table, as `described_columns` has it, under its name in rows. -#}
{% macro stored_by() -%}
select * replace (substr(name, {{ sqlnb.by_prefix() | length + 1 }}) as name)
from ({{ sqlnb.described_columns('nb__table') }})
where starts_with(name, '{{ sqlnb.by_prefix() }}')
{%- endmacro %}

{% macro stored_by_setting() %}(select coalesce(string_agg(name, ', ' order by position), '') from nb__by){% endmacro %}

{#- The query of `view`, a macro of bayes/estimate/views.sql, on nb__model once that is checked. It shows
    each row's segment by its key, which is then replaced by whatever `by` columns the model has. -#}
{% macro stored_view(view) -%}
{%- set key = sqlnb.by_column('nb__segment') -%}
with {{ sqlnb.stored_model(sqlnb.model_name()) }},

nb__by as ({{ sqlnb.stored_by() }}),

nb__checked as materialized (select {{ sqlnb.passes(sqlnb.model_problem('nb__model', sqlnb.model_name(), sqlnb.stored_by_setting())) }} as nb__passed),

nb__sound as materialized (select *, {{ sqlnb.stored_segment() }} as {{ key }} from nb__model where (from nb__checked))

select * exclude (nb__segment, nb__row)
from (
    select distinct columns('(?s)^{{ sqlnb.by_prefix() }}(.*)') as '\1'
    from (select *, {{ sqlnb.stored_segment() }} as {{ key }} from (from nb__table union all by name from nb__model where false) where part = 'class')
) as nb__segments
join (select *, row_number() over () as nb__row from ({{ view('nb__sound', [{'name': 'nb__segment'}], **kwargs) }})) using (nb__segment)
order by nb__segments, nb__row
{%- endmacro %}
