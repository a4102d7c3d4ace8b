{#- Spark copies a CTE into each of its readers, so a plan grows as the product of the references in
    a chain, and its recursion allows no aggregate. Where that would never finish, dbt runs the
    steps that read only counts as it compiles, each into constants. Python runs those
    steps in DuckDB (sqlnb/engines/spark/driver.py), and uses only `spark_split` from here. -#}

{#- The CTEs that `query` begins with, each with its `name`, `body` and whether it `is_materialized`,
    and the `rest`. Brackets in text, names and comments do not count. -#}
{% macro spark_split(query) %}
    {%- set head = modules.re.compile('(?:with|recursive|,|\\s|--.*\\n)*?(nb__\\w+) as\\s*(/\\* materialized \\*/)?\\s*$') -%}
    {%- set steps = [] -%}
    {%- set at = namespace(depth=0, opened=0, closed=0, head=none) -%}
    {%- for token in modules.re.finditer("(?s)'[^'\\\\]*(?:\\\\.[^'\\\\]*)*'|`[^`]*`|--[^\\n]*|[()]", query) -%}
        {%- if token[0] == '(' -%}
            {%- if not at.depth -%}
                {%- set at.head, at.opened = head.match(query[at.closed:token.start()]), token.end() -%}
                {%- if not at.head %}{{ return({'steps': steps, 'rest': query[at.closed:]}) }}{% endif -%}
            {%- endif -%}
            {%- set at.depth = at.depth + 1 -%}
        {%- elif token[0] == ')' -%}
            {%- set at.depth = at.depth - 1 -%}
            {%- if not at.depth -%}
                {%- do steps.append({'name': at.head[1], 'is_materialized': at.head[2] is not none, 'body': query[at.opened:token.start()]}) -%}
                {%- set at.closed = token.end() -%}
            {%- endif -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return({'steps': steps, 'rest': query[at.closed:]}) }}
{% endmacro %}

{% macro spark__sqlnb_assembly(query, is_long) %}
    {%- if not is_long %}{{ return(query) }}{% endif -%}
    {%- set parts = sqlnb.spark_split(query) -%}
    {{ return(sqlnb.spark_fetched(parts.rest, sqlnb.spark_fetched_steps(parts.steps)).sql) }}
{% endmacro %}

{% macro spark__sqlnb_worked_ahead(ctes) -%}
    {%- for name, sql in sqlnb.spark_fetched_steps(sqlnb.spark_split(ctes).steps).items() -%}
        {{ name }} as ({{ sql }}){{ ',\n' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{#- Each step's name, with a SELECT of its rows as constants. -#}
{% macro spark_fetched_steps(steps) %}
    {%- if not sqlnb.is_stored() -%}
        {{ sqlnb.refuse("Spark cannot plan this as a view. Use materialized='table'.") }}
    {%- endif -%}
    {%- set known = {} -%}
    {%- for step in steps -%}
        {%- set query, readable = step.body, known -%}
        {%- if query.lstrip().startswith('with recursive') -%}
            {%- set parts = sqlnb.spark_split(query) -%}
            {%- set name = parts.steps[0].name -%}
            {%- set first, next = parts.steps[0].body.split('union all', 1) -%}
            {%- set levels = sqlnb.spark_levels(name, sqlnb.spark_fetched(first, known), next, known) -%}
            {%- set query, readable = parts.rest, dict(known, **{name: sqlnb.unioned(levels)}) -%}
        {%- endif -%}
        {%- do known.update({step.name: sqlnb.spark_fetched(query, readable).sql}) -%}
    {%- endfor -%}
    {{ return(known) }}
{% endmacro %}

{#- A recursive CTE's levels, from `level` on. An empty SELECT gives the next its columns' names. -#}
{% macro spark_levels(name, level, next, known) %}
    {%- set below = sqlnb.spark_fetched('select * from ' ~ name ~ ' where false union all ' ~ next, dict(known, **{name: level.sql})) -%}
    {{ return([level.sql] + (sqlnb.spark_levels(name, below, next, known) if below.has_rows else [])) }}
{% endmacro %}

{#- Runs a query over the `known` steps. JSON keeps every digit, where dbt's own types would not. -#}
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
