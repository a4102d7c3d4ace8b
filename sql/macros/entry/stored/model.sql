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

{#- One of the queries in bayes/estimate/views.sql over nb__sound, which is nb__model once it is checked. -#}
{% macro stored_view(query) -%}
with {{ sqlnb.stored_model(sqlnb.model_name()) }},

nb__checked as materialized (select {{ sqlnb.passes(sqlnb.model_problem('nb__model', sqlnb.model_name())) }} as nb__passed),

nb__sound as materialized (select * from nb__model where (from nb__checked))

select * from ({{ query }})
{%- endmacro %}
