{#- Counts the training rows, by asking each kind (kinds/) to count its features. -#}

{#- What each kind needs to count: where the rows are, and how to spell their class and weight. -#}
{% macro counted_rows(plan) %}
    {%- set weight = sqlnb.as_real(plan.weight.sql) if plan.weight else none -%}
    {{ return({
        'from': '(select * from ' ~ plan.source ~ ' where ' ~ weight ~ ' > 0) as nb__weighted' if weight else plan.source,
        'class': sqlnb.exact(plan.label),
        'weight': weight,
        'n': 'sum(' ~ weight ~ ')' if weight else sqlnb.as_real('count(*)'),
        'options': plan.options,
    }) }}
{% endmacro %}

{#- The sufficient statistics of the training rows, as rows of a model. `plan` names the source, the
    label, the weight, the features and perhaps `by` and pairs. `counters` may say, by kind, how to count
    several features at once. -#}
{% macro statistics(plan, counters={}) -%}
    {{ (sqlnb.statistics_by_segment if plan.get('by') else sqlnb.statistics_by_class)(plan, counters) }}
{%- endmacro %}

{% macro statistics_by_class(plan, counters) -%}
{%- set rows = sqlnb.counted_rows(plan) -%}
{%- set selects = [] -%}
{%- for kind, features in plan.features | groupby('kind') -%}
    {%- if kind in counters -%}
        {%- do selects.extend(counters[kind](rows, features)) -%}
    {%- else -%}
        {%- for feature in features %}{% do selects.append(sqlnb.kinds()[kind].count(rows, feature)) %}{% endfor -%}
    {%- endif -%}
{%- endfor -%}
{%- if plan.get('pairs') %}{% do selects.append(sqlnb.pair_counts(rows, plan.pairs)) %}{% endif -%}
select * from (
    select {{ sqlnb.model_row('class', {'class': rows.class, 'row_count': 'count(*)', 'n': rows.n}) }}
    from {{ rows.from }}
    group by {{ rows.class }}
    union all
    {{ sqlnb.unioned(selects) }}
) as nb__counted
{#- Rows without a label are dropped once they are grouped, which costs next to nothing. #}
where part = 'problem' or {{ sqlnb.key('class', plan.label.form) }} is not null
{%- if rows.weight %}
union all
{{ sqlnb.weight_problem(plan.source, rows.weight, sqlnb.literal(plan.weight.name), plan.label.sql ~ ' is not null') }}
{%- endif %}
{%- endmacro %}

{#- Each segment's class is counted as if it were a class of its own, which goes by a digest of the two.
    So no counter knows of segments, and no row is joined or copied. -#}
{% macro statistics_by_segment(plan, counters) -%}
{%- set rows, by, values = sqlnb.counted_rows(plan), [], {} -%}
{%- for column in plan.by -%}
    {%- do by.append(dict(column, sql='nb__by' ~ loop.index)) -%}
    {%- do values.update({by[-1].sql: sqlnb.exact(column)}) -%}
{%- endfor -%}
{%- set digest = sqlnb.digest((values.values() | list + [rows.class]) | join(', ')) -%}
{%- set group = 'case when ' ~ plan.label.sql ~ ' is not null then ' ~ digest ~ ' end' -%}
{%- set named = {'class': 'nb__class', 'detail': "coalesce(detail, nullif(segment, ''))"} -%}
select * from (
    with nb__groups as {{ sqlnb.materialized() }} (
        select distinct nb__group, {{ sqlnb.segment_key(by) }} as segment, nb__class
        from (select distinct {{ group }} as nb__group, {{ sqlnb.aliased(values) }}, {{ rows.class }} as nb__class from {{ rows.from }}) as nb__distinct
        where {{ sqlnb.key('nb__class', plan.label.form) }} is not null
    )
    select {% for column in sqlnb.model_columns() %}{{ named.get(column, column) }} as {{ column }}{{ ', ' if not loop.last }}{% endfor %}
    from ({{ sqlnb.statistics_by_class(dict(plan, label={'sql': group, 'form': 'integer'}), counters) }}) as nb__by_group
    left join ({{ sqlnb.looked_up('select * from nb__groups') }}) as nb__named on nb__group = class
    where nb__group is not null or part = 'problem'
    union all
    select {{ sqlnb.model_row('problem', {'detail': "'Two segments have the same digest, by a rare chance. Rename one, or cast a column in by to text.'"}) }}
    from nb__groups
    having count(*) > count(distinct nb__group)
) as nb__by_segment
{%- endmacro %}
