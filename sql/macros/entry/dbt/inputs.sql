{#- What dbt's life cycle does to a macro's inputs: they may be unbuilt, emptied, or mere CTEs. -#}

{#- A ref, a source or a bracketed query, as text that can follow FROM. -#}
{% macro input_sql(input, purpose) %}
    {%- if sqlnb.is_bare(input) or (input is not string and input.identifier is not defined) -%}
        {{ sqlnb.refuse('Give ' ~ purpose ~ ' as a ref(), a source() or a query in brackets.') }}
    {%- endif -%}
    {%- do sqlnb.prepare_planner() -%}
    {%- set sql = input | string | trim -%}
    {%- if sqlnb.is_ephemeral(sql) and not sqlnb.traits().sees_columns -%}
        {{ sqlnb.refuse('On this database, ' ~ purpose ~ ' cannot be an ephemeral model or a unit-test fixture, whose columns cannot be inspected. Materialize it as a view or a table.') }}
    {%- endif -%}
    {%- if input is not string and sql == input.render() %}{{ return(sqlnb.granted(sql).sql) }}{% endif -%}
    {#- PostgreSQL needs a name for every subquery. Brackets that follow a name list its columns. -#}
    {%- set is_unnamed = sql[0] == '(' and sql[-1] == ')' and not modules.re.search('(?i)\\)\\s*as\\s+\\w+\\s*\\([^()]*\\)$', sql) -%}
    {{ return(sql ~ ' as nb__given' if is_unnamed else sql) }}
{% endmacro %}

{#- A bare name may be a CTE of this query, and looking at it would find some table instead. -#}
{% macro is_bare(input) %}
    {{ return(input is string and not sqlnb.is_ephemeral(input) and modules.re.match('(?i)\\s*([^.(]*$|(select|with|from)\\s)', input)) }}
{% endmacro %}

{#- Ephemeral models and unit-test fixtures exist only inside the finished query. -#}
{% macro is_ephemeral(sql) %}
    {{ return('__dbt__cte__' in sql) }}
{% endmacro %}

{#- dbt puts those CTEs into a node's query with sqlparse, which is slow, and loses its place at a text
    that ends in a backslash. As the text of DuckDB's query(), ours is one token, and still sees the CTEs. -#}
{% macro past_sqlparse(query) %}
    {%- if not sqlnb.traits().sees_columns or not (sqlnb.is_ephemeral(query) or sqlnb.parent_nodes() | selectattr('config.materialized', 'eq', 'ephemeral') | list) -%}
        {{ return(query) }}
    {%- endif -%}
    {%- set quote = '$nb_' ~ local_md5(query)[:8] ~ '$' -%}
    {{ return('select * from query(' ~ quote ~ '\n' ~ query ~ '\n' ~ quote ~ ')') }}
{% endmacro %}

{% macro parent_nodes() %}
    {%- set found = [] -%}
    {%- for id in model.get('depends_on', {}).get('nodes', []) -%}
        {%- do found.append(graph.get('nodes', {}).get(id) or graph.get('sources', {}).get(id)) -%}
    {%- endfor -%}
    {{ return(found | select | list) }}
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

{#- For a dry run: the model that the node already holds, or else the columns of the SELECT `blank`.
    dbt-spark drops a table before it builds the next, and so needs the rows as constants. -#}
{% macro kept_model(blank) %}
    {%- set built = adapter.get_relation(this.database, this.schema, this.identifier) if sqlnb.is_stored() else none -%}
    {%- if built and built.is_table and sqlnb.holds_model(this) and sqlnb.has_rows(this | string) -%}
        {{ return(sqlnb.long_query([], 'select * from ' ~ this)) }}
    {%- endif -%}
    {{ return(blank ~ ' limit 0') }}
{% endmacro %}

{#- A node may select something else from the model that it fits. -#}
{% macro holds_model(relation) %}
    {{ return(sqlnb.is_model_layout(sqlnb.columns(relation | string))) }}
{% endmacro %}

{#- If one of the node's parents that `sql` reads is not built yet, a query that compiles and can
    never run. Otherwise none. -#}
{% macro placeholder(sql) %}
    {%- for parent in sqlnb.parent_nodes() -%}
        {%- set name = parent.relation_name -%}
        {%- set path = [parent.database, parent.schema, parent.alias or parent.identifier] if name else [] -%}
        {#- A source that is a file has a name that is no path in the catalog. -#}
        {%- if name and name in sql and sqlnb.unquoted(name) == path | select | join('.') and adapter.get_relation(*path) is none -%}
            {{ return(sqlnb.failing(path[2] ~ ' was not built when this was compiled. Run dbt build.', name)) }}
        {%- endif -%}
    {%- endfor -%}
    {{ return(none) }}
{% endmacro %}

{#- A query to give instead when the model `table` or the `rows` cannot be read yet, or none. -#}
{% macro stand_in(table, rows='') %}
    {%- do sqlnb.check_inspectable(table ~ rows) -%}
    {%- set placeholder = sqlnb.placeholder(table ~ ' ' ~ rows) -%}
    {%- if placeholder or sqlnb.is_dry_run() or sqlnb.has_rows(table) %}{{ return(placeholder) }}{% endif -%}
    {#- What a dry run leaves behind must still compile, as for `dbt docs generate`. -#}
    {{ return(sqlnb.failing('The model ' ~ sqlnb.unquoted(table) ~ ' is empty. Fit it on rows first.', table)) }}
{% endmacro %}

{#- The model `table`, for a query that is written for its features and settings. A view of it stops
    once those change. The stop passes for a class, so that no reader filters it out. -#}
{% macro as_compiled(table) %}
    {%- if sqlnb.is_stored() %}{{ return(table) }}{% endif -%}
    {%- set checksum -%}
        select {{ sqlnb.as_text('sum(' ~ sqlnb.digest('feature, value, detail, upper, number') ~ ' % 1000003)') }} as checksum
        from (
            select distinct feature, value, upper, case when value <> 'grid_bits' then number end as number,
                case when part <> 'bin' and value <> 'grid_bits' then detail end as detail
            from {{ table }}
            where part in ('pairing', 'prior') or (part = 'setting' and value not in ('size', 'reason', 'position') and value not like 'watermark%')
                or (part = 'bin' and feature not in (select feature from {{ table }} where part = 'setting' and value = 'grid_bits'))
        ) as nb__stated
    {%- endset -%}
    {%- set by = sqlnb.segmented_by(sqlnb.columns(table)) -%}
    {%- set stop = sqlnb.fail(sqlnb.literal('The model has other features or settings than when this view was built. Run dbt for the view.')) -%}
    {{ return('(select ' ~ sqlnb.all_model_columns(by) ~ ' from ' ~ table ~ ' union all select ' ~ sqlnb.model_row('class', {}) ~ ', null' * by | length
        ~ ' from (' ~ checksum ~ ') as nb__summed' ~ " where case when checksum = '" ~ run_query(checksum)[0][0] ~ "' then false else " ~ stop ~ ' end) as nb__compiled') }}
{% endmacro %}

{% macro check_inspectable(sql) %}
    {%- if sqlnb.is_ephemeral(sql) -%}
        {{ sqlnb.refuse('The columns of an ephemeral model or a unit-test fixture cannot be inspected. For this macro, materialize the inputs.') }}
    {%- endif -%}
{% endmacro %}

{#- Reading `relation` keeps even a view from being made while that is missing. -#}
{% macro failing(message, relation) -%}
select {{ sqlnb.fail(sqlnb.literal(message)) }} as problem from (select count(*) from {{ relation }}) as nb__input
{%- endmacro %}
