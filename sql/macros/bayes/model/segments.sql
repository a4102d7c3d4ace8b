{#- Segments: a model for each value of the `by` columns, in one table. The segment is one more key in
    every GROUP BY and join, and a plain model is the one segment whose key is ''.

    A row of a model keeps its segment's key in `detail`. For people, the class rows also hold each `by`
    column in its own type, as nb__by_<name>. A query learns a model's `by` from those names. -#}

{#- The keys of a row's `by` columns, joined and escaped as the values of a pair are. -#}
{% macro segment_key(columns) -%}
    {%- for column in columns -%}
        {{ sqlnb.pair_half(sqlnb.key(column.sql, column.form)) }}{{ " || ' & ' || " if not loop.last }}
    {%- else -%}
        {{ sqlnb.as_text("''") }}
    {%- endfor -%}
{%- endmacro %}

{% macro stored_segment() %}coalesce(detail, ''){% endmacro %}

{#- The parts in which `detail` is always a segment's key. It is so in the setting grid_bits too. -#}
{% macro segmented_parts() %}{{ return(['class', 'present', 'count', 'grid', 'bin']) }}{% endmacro %}

{#- One part of a model, with the `segment` of each row. -#}
{% macro rows_of(model, part) -%}
    (select *, {{ sqlnb.stored_segment() }} as segment from {{ model }} where part = '{{ part }}') as nb__{{ part }}_rows
{%- endmacro %}

{#- How many binary digits each segment's grid keeps, for each feature whose bins are learned. Rows that
    are yet to be added up may state several, and the coarsest holds. -#}
{% macro segment_grids(model) -%}
    (select {{ sqlnb.stored_segment() }} as segment, feature, min(number) as segment_bits from {{ model }} where part = 'setting' and value = 'grid_bits' group by 1, 2) as nb__segment_grids
{%- endmacro %}

{% macro by_prefix() %}{{ return('nb__by_') }}{% endmacro %}

{% macro by_column(name) %}{{ return(sqlnb.quoted(sqlnb.by_prefix() ~ name)) }}{% endmacro %}

{% macro all_model_columns(by) -%}
    {{ sqlnb.model_columns() | join(', ') }} {%- for column in by %}, {{ sqlnb.by_column(column.name) }}{% endfor %}
{%- endmacro %}

{#- Those of a model's `columns` that hold its segments, under the names that they have in rows. -#}
{% macro segmented_by(columns) %}
    {%- set prefix, by = sqlnb.by_prefix(), [] -%}
    {%- for name, column in columns.items() if name.startswith(prefix) -%}
        {%- do by.append(dict(column, name=name[prefix | length:])) -%}
    {%- endfor -%}
    {{ return(by) }}
{% endmacro %}

{#- The setting `segmented_by`, in SQL. It tells a query if it was written for other columns. -#}
{% macro by_setting(by) %}{{ return(sqlnb.literal(by | map(attribute='name') | join(', '))) }}{% endmacro %}

{#- The segments of `rows`: each one's key, and its columns `by` as a model names them. An enum becomes
    text, since its type would name segments that the model does not have. -#}
{% macro segments_of(rows, by) -%}
{%- set values, named = {}, [] -%}
{%- for column in by -%}
    {%- do named.append(dict(column, sql=sqlnb.by_column(column.name))) -%}
    {%- do values.update({named[-1].sql: sqlnb.key(column.sql, 'text') if column.form in ('text', 'enum') else column.sql}) -%}
{%- endfor -%}
select {{ sqlnb.segment_key(named) }} as segment, {{ values | join(', ') }}
from (select distinct {{ sqlnb.aliased(values) }} from {{ rows }}) as nb__distinct
{%- endmacro %}

{% macro stored_segments(model, by) -%}
select distinct segment {%- for column in by %}, {{ sqlnb.by_column(column.name) }}{% endfor %} from {{ sqlnb.rows_of(model, 'class') }}
{%- endmacro %}

{#- The `rows` of a model, and its `by` columns from `segments`, where a key may come several times. -#}
{% macro with_segments(rows, by, segments) -%}
{%- if not by %}{{ return(rows) }}{% endif -%}
{%- set names = [] -%}
{%- for column in by %}{% do names.append(sqlnb.by_column(column.name)) %}{% endfor -%}
select nb__rows.*, {{ names | join(', ') }}
from ({{ rows }}) as nb__rows
left join ({{ sqlnb.one_for_each('segment', names, '(' ~ segments ~ ') as nb__met') }}) as nb__segments on {{ sqlnb.is_class_of_segment() }}
{%- endmacro %}

{% macro is_class_of_segment() %}segment = case when part = 'class' then {{ sqlnb.stored_segment() }} end{% endmacro %}

{#- What a result needs to show its `segment` as the columns `by`. Each is empty for a plain model. -#}
{% macro shown_segments(model, by) %}
    {%- set columns, order = [], [] -%}
    {%- for column in by -%}
        {%- do columns.append(sqlnb.by_column(column.name) ~ ' as ' ~ sqlnb.quoted(column.name) ~ ', ') -%}
        {%- do order.append(sqlnb.by_column(column.name) ~ ' nulls last, ') -%}
    {%- endfor -%}
    {{ return({
        'columns': columns | join, 'order': order | join,
        'join': '\nleft join (' ~ sqlnb.stored_segments(model, by) ~ ') as nb__segments using (segment)' if by else '',
    }) }}
{% endmacro %}

{#- The other columns of the views, `features` and `drift`. No column in `by` may be named like one. -#}
{% macro names_beside_segments() %}
    {{ return([
        'class', 'n', 'p', 'bias', 'feature', 'value', 'log_p', 'weight', 'lower', 'upper', 'mean', 'variance',
        'kind', 'reason', 'importance', 'gives_away',
        'drifted', 'psi', 'training_null_rate', 'null_rate', 'expected_unseen_rate', 'unseen_rate',
    ]) }}
{% endmacro %}
