{#- Spark copies a CTE into each of its readers, so a plan grows as the product of the references in
    a chain, and its recursion allows no aggregate. Where that would never finish, dbt runs the
    steps that read only counts as it compiles, each into constants. Python runs those
    steps in DuckDB (sqlnb/engines/spark/driver.py). -#}

{% macro spark__sqlnb_long_query(steps, select) %}{{ return(sqlnb.spark_fetched(select, sqlnb.spark_fetched_steps(steps)).sql) }}{% endmacro %}

{% macro spark__sqlnb_worked_ahead(steps) %}
    {%- set constants = [] -%}
    {%- for name, sql in sqlnb.spark_fetched_steps(steps).items() %}{% do sqlnb.step(constants, name, sql) %}{% endfor -%}
    {{ return(constants) }}
{% endmacro %}

{#- Each step's name, with a SELECT of its rows as constants. -#}
{% macro spark_fetched_steps(steps) %}
    {%- if not sqlnb.is_stored() and model.get('resource_type') != 'test' -%}
        {{ sqlnb.refuse("Spark cannot plan this as a view. Use materialized='table'.") }}
    {%- endif -%}
    {%- set known = {} -%}
    {%- for step in steps -%}
        {%- set rows = sqlnb.spark_fetched(step.first or step.sql, known) -%}
        {%- do known.update({step.name: sqlnb.unioned(sqlnb.spark_levels(step.name, rows, step.sql, known)) if step.first else rows.sql}) -%}
    {%- endfor -%}
    {{ return(known) }}
{% endmacro %}

{#- A recursive step's levels, from `level` on. An empty SELECT gives the next its columns' names. -#}
{% macro spark_levels(name, level, next, known) %}
    {%- set below = sqlnb.spark_fetched('select * from ' ~ name ~ ' where false union all ' ~ next, dict(known, **{name: level.sql})) -%}
    {{ return([level.sql] + (sqlnb.spark_levels(name, below, next, known) if below.has_rows else [])) }}
{% endmacro %}

{#- Runs a query, with the constants of each `known` step that it names: Spark would parse and analyse
    the others too. JSON keeps every digit, where dbt's own types would not. -#}
{% macro spark_fetched(query, known) %}
    {%- set read = modules.re.findall('nb__\\w+', query) -%}
    {%- set fetching -%}
        with {% for name, sql in known.items() if name in read %}{{ name }} as ({{ sql }}), {% endfor %}nb__wanted as ({{ query }})
        select 'nb__' || to_json(nb__all, {{ sqlnb.spark_json_options() }}), typeof(nb__all)
        from (select collect_list(struct(*)) as nb__all from nb__wanted)
    {%- endset -%}
    {%- set row = run_query(fetching)[0] -%}
    {%- set rows = 'from_json(' ~ sqlnb.literals([row[0][4:], row[1]]) ~ ', ' ~ sqlnb.spark_json_options() ~ ')' -%}
    {{ return({'sql': 'select inline(' ~ rows ~ ')', 'has_rows': row[0] != 'nb__[]'}) }}
{% endmacro %}
