{#- Reading tables whose columns are unknown until the call. Each expression must bind for every
    type, and DuckDB then drops the branches that a column's type rules out. -#}

{#- A row for each column of a relation: name, position, type, form and family. -#}
{% macro described_columns(relation) -%}
select *, case form {%- for form, family in sqlnb.families().items() %} when '{{ form }}' then '{{ family }}'{% endfor %} end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, {{ sqlnb.form_of_type('column_type') }} as form
    from (describe select * from {{ relation }})
)
{%- endmacro %}

{#- The form of a list's items. -#}
{% macro item_form(type) %}{{ sqlnb.form_of_type(sqlnb.replace_matches(type, '\\[[0-9]*\\]$', '')) }}{% endmacro %}

{#- Whether a type looks like one of `forms`. Only a list's type can look like another's. -#}
{% macro is_of_form(type, forms) -%}
    {%- set patterns = [] -%}
    {%- for form, pattern in sqlnb.form_patterns() if form in forms %}{% do patterns.append(pattern) %}{% endfor -%}
    {{ sqlnb.matches(type, patterns | join('|')) }}
{%- endmacro %}

{#- The value of `by_form`, a dictionary of expressions, for a type. It is shorter than a CASE over
    `form_of`, which matters where it is planned once for every column. -#}
{% macro by_form(type, by_form) -%}
    case
    {%- for form, _ in sqlnb.form_patterns() if form in by_form or form == 'list' %}
        when {{ sqlnb.is_of_form(type, [form]) }} then {{ by_form.get(form, 'null') }}
    {%- endfor %}
        else null
    end
{%- endmacro %}

{#- A value of any type, which compares byte by byte if it is text. COLLATE accepts only text, and
    a cast to varchar keeps a collation, but a round trip through another type does not. It turns a
    NULL text into 'NULL'. -#}
{% macro uncollated(x) -%}
    replace_type(replace_type({{ x }}, null::varchar, null::union(text varchar)), null::union(text varchar), {{ sqlnb.bytewise('null::varchar') }})
{%- endmacro %}

{#- The same, with an enum as text. Its type would name segments that a model does not have. -#}
{% macro without_enum(x) -%}
    case when {{ x }} is not null then {{ sqlnb.uncollated('cast_to_type(' ~ x ~ ', coalesce(' ~ x ~ ", 'nb__text'))") }} end
{%- endmacro %}

{% macro any_number(x) -%}
    {%- set numbers = {} -%}
    {%- for form, family in sqlnb.families().items() if family in sqlnb.ordered_families() -%}
        {%- do numbers.update({form: sqlnb.bounded(x, form)}) -%}
    {%- endfor -%}
    {{ sqlnb.by_form('typeof(' ~ x ~ ')', numbers) }}
{%- endmacro %}

{#- The key of a value that was cast to text from `form`, which is a SQL expression. -#}
{% macro key_of_text(text, form) -%}
    case {{ form }}
    {%- for keyed in sqlnb.families() if keyed != 'text' and sqlnb.key(text, keyed) != sqlnb.as_text(text) %}
        when '{{ keyed }}' then {{ sqlnb.key(text, keyed) }}
    {%- endfor %}
        else {{ text }}
    end
{%- endmacro %}

{#- A row for each cell of `rows`: the `carried` columns, name, and each of `fields`, which are
    expressions of `any_cell`. A column's name would inherit its collation. -#}
{% macro each_cell(rows, carried, fields) -%}
{%- set also = (carried + ['']) | join(', ') -%}
select {{ also }}nb__cell[1] as name {%- for name in fields %}, nb__cell[{{ loop.index + 1 }}] as {{ name }}{% endfor %}
from (
    select {{ also }}unnest([*{{ sqlnb.any_cell() }}]) as nb__cell
    {#- In a struct with named fields, alias() would give the field's name. #}
    from (select {{ also }}row({{ sqlnb.uncollated('alias(' ~ sqlnb.any_cell() ~ ')') }}, {{ fields.values() | join(', ') }}) from {{ rows }})
)
{%- endmacro %}

{#- Each column whose name does not start with nb__. A lambda could not be repeated in one expression. -#}
{% macro any_cell() %}columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'){% endmacro %}

{#- `rows` beside the list nb__wanted of the names in `columns`. Without any, no row is read further. -#}
{% macro wanting(rows, columns) -%}
    {{ rows }} cross join (select list(name) as nb__wanted from {{ columns }} having count(*) > 0)
{%- endmacro %}

{#- Casts are slow, and some can fail, so they are made only for the columns in nb__wanted. -#}
{% macro if_wanted(expression, otherwise='null') -%}
    case when list_contains(nb__wanted, alias({{ sqlnb.any_cell() }})) then {{ expression }} else {{ otherwise }} end
{%- endmacro %}

{% macro cell_text() %}{{ sqlnb.bytewise(sqlnb.as_text(sqlnb.any_cell())) }}{% endmacro %}

{#- A cell as `texts` and `amounts`. -#}
{% macro list_fields() %}
    {%- set cell = sqlnb.any_cell() -%}
    {%- set type = 'typeof(' ~ cell ~ ')' -%}
    {%- set keys, amounts = sqlnb.entries(cell, 'map') -%}
    {{ return({
        'texts': sqlnb.if_wanted(sqlnb.by_form(type, {'list': 'cast(' ~ cell ~ ' as varchar[])', 'map': keys, 'struct': keys})),
        'amounts': sqlnb.if_wanted(sqlnb.by_form(type, {'map': amounts, 'struct': amounts})),
    }) }}
{% endmacro %}

{#- A row for each cell of the list columns of `rows`: `carried`, name, items and amounts.
    `columns` describes those columns. -#}
{% macro list_cells(rows, carried, columns) -%}
select {{ carried | join(', ') }}, name, list_transform(texts, lambda nb__item: {{ sqlnb.key_of_text('nb__item', 'item_form') }}) as items, amounts
from ({{ sqlnb.each_cell(sqlnb.wanting(rows, columns), carried, sqlnb.list_fields()) }})
join (select name, {{ sqlnb.item_form('type') }} as item_form from {{ columns }}) using (name)
{%- endmacro %}

{#- True, unless `problem`, a query of at most one message, stops the call. -#}
{% macro passes(problem) -%}
    (select case when max(problem) is null then true else {{ sqlnb.fail('max(problem)') }} end from ({{ problem }}) as nb__check (problem))
{%- endmacro %}

{#- The kinds whose cells fit.sql and source.sql read. -#}
{% macro stored_kinds() %}{{ return(['categorical', 'binned', 'gaussian', 'text', 'tokens'] + sqlnb.derived_kinds()) }}{% endmacro %}

{#- For each other kind, a query of one `problem`, which is NULL unless one of `features` is of that kind. -#}
{% macro unread_kind_problems(features) %}
    {%- set problems = [] -%}
    {%- for kind in sqlnb.kinds() | reject('in', sqlnb.stored_kinds()) -%}
        {%- do problems.append("select '''' || min(feature) || ''' is of the kind " ~ kind ~ ", which the stored macros cannot read. Give it another kind.'"
            ~ ' as problem from ' ~ features ~ " where kind = '" ~ kind ~ "'") -%}
    {%- endfor -%}
    {{ return(problems) }}
{% endmacro %}

{#- A problem for each of nb__columns that has a name like ours. -#}
{% macro reserved_name_problems() -%}
select {{ sqlnb.sql_message('reserved', name='name') }} || '.' from nb__columns where starts_with(lower(name), 'nb__')
{%- endmacro %}
