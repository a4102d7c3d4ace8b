{#- What dbt's life cycle does to a macro's inputs: they may be unbuilt, emptied, or mere CTEs. -#}

{#- A ref, a source or a bracketed query, as text that can follow FROM. -#}
{% macro input_sql(input, purpose) %}
    {#- A bare name may be a CTE of this query, and looking at it would find some table instead. -#}
    {%- set is_bare = input is string and not sqlnb.is_ephemeral(input) and modules.re.match('(?i)\\s*([^.(]*$|(select|with|from)\\s)', input) -%}
    {%- if is_bare or (input is not string and input.identifier is not defined) -%}
        {{ sqlnb.refuse('Give ' ~ purpose ~ ' as a ref(), a source() or a query in brackets.') }}
    {%- endif -%}
    {%- do sqlnb.prepare_planner() -%}
    {%- set sql = input | string | trim -%}
    {%- if sqlnb.is_ephemeral(sql) and not sqlnb.traits().sees_columns -%}
        {{ sqlnb.refuse('On this database, ' ~ purpose ~ ' cannot be an ephemeral model or a unit-test fixture, whose columns cannot be inspected. Materialize it as a view or a table.') }}
    {%- endif -%}
    {#- PostgreSQL needs a name for every subquery. Brackets that follow a name list its columns. -#}
    {%- set is_unnamed = sql[0] == '(' and sql[-1] == ')' and not modules.re.search('(?i)\\)\\s*as\\s+\\w+\\s*\\([^()]*\\)$', sql) -%}
    {{ return(sql ~ ' as nb__given' if is_unnamed else sql) }}
{% endmacro %}

{#- Ephemeral models and unit-test fixtures exist only inside the finished query. -#}
{% macro is_ephemeral(sql) %}
    {{ return('__dbt__cte__' in sql) }}
{% endmacro %}

{% macro has_rows(sql) %}
    {{ return(run_query('select 1 from ' ~ sql ~ ' limit 1') | length > 0) }}
{% endmacro %}

{#- Whether `rows` is the table `source` itself: no view, and nothing that dbt or `where` filters. -#}
{% macro is_whole_table(source, rows) %}
    {%- if source is string or rows != source.render() %}{{ return(false) }}{% endif -%}
    {%- set found = adapter.get_relation(source.database, source.schema, source.identifier) -%}
    {{ return(found is not none and found.is_table and found.render() == rows) }}
{% endmacro %}

{#- Whether this is a dry run, `--empty`, in which every ref has no rows. -#}
{% macro is_dry_run() %}
    {{ return(invocation_args_dict.get('empty', false)) }}
{% endmacro %}

{#- Whether the node's query runs once, now, rather than each time it is read. -#}
{% macro is_stored() %}
    {{ return(model.get('config', {}).get('materialized') in ('table', 'incremental')) }}
{% endmacro %}

{#- If one of the node's parents that `sql` reads is not built yet, a query that compiles and can
    never run. Otherwise none. -#}
{% macro placeholder(sql) %}
    {%- for id in model.get('depends_on', {}).get('nodes', []) -%}
        {%- set parent = graph.get('nodes', {}).get(id) or graph.get('sources', {}).get(id) -%}
        {%- set name = parent.relation_name if parent else none -%}
        {%- set path = [parent.database, parent.schema, parent.alias or parent.identifier] if name else [] -%}
        {#- A source that is a file has a name that is no path in the catalog. -#}
        {%- if name and name in sql and sqlnb.unquoted(name) == path | select | join('.') and adapter.get_relation(*path) is none -%}
            {{ return(sqlnb.failing(path[2] ~ ' was not built when this was compiled. Run dbt build.', name)) }}
        {%- endif -%}
    {%- endfor -%}
    {{ return(none) }}
{% endmacro %}

{#- Reading `relation` keeps even a view from being made while that is missing. -#}
{% macro failing(message, relation) -%}
select {{ sqlnb.fail(sqlnb.literal(message)) }} as problem from (select count(*) from {{ relation }}) as nb__input
{%- endmacro %}
