{#- Evaluating with whatever the model holds when the query runs.

    `weight` is SQL for a column's name, for NULL, which means the model's own if the rows have it,
    or for 'false'. nb__columns has the name, type, form and family of each column of the rows. -#}

{% macro live_evaluation(model, name, rows, judging, weight, result) -%}
{%- set columns = sqlnb.columns(rows) -%}
{%- set described, plain = [], columns.values() | rejectattr('family', 'eq', 'list') | list -%}
{%- for column in columns.values() %}{% do described.append([column.name, column.type, column.form, column.family]) %}{% endfor -%}
{%- set problem -%}
select coalesce(
    ({{ sqlnb.scoring_problem(model, name, 'select name from nb__columns', []) }}),
    {{ sqlnb.judging_problems(judging, weight, 'select ' ~ sqlnb.literal(sqlnb.columns(model)['class'].family) ~ ' as family') }}
)
{%- endset -%}
with {{ sqlnb.ctes(sqlnb.numbered, 'nb__input', rows, ['*']) }},

nb__columns as {{ sqlnb.constant_rows({'name': 'text', 'type': 'text', 'form': 'text', 'family': 'text'}, described) }},

{{ sqlnb.ctes(sqlnb.worked_ahead, sqlnb.estimates, model) }},

{{ sqlnb.ctes(sqlnb.long_cells, sqlnb.raw_cells(columns.values())) }},

{{ sqlnb.ctes(sqlnb.long_posteriors) }},

{{ sqlnb.found_judged_columns(weight) }},

nb__truths as ({{ sqlnb.truths(sqlnb.raw_cells(plain or columns.values(), 'nb__judged_columns where is_label'), 'key', 'x') }}),

{{ sqlnb.ctes(sqlnb.long_shapes, judging) }},

{{ sqlnb.evaluated(judging, result, problem) }}
{%- endmacro %}

{% macro found_judged_columns(weight) -%}
{%- set name = sqlnb.folded_name('name') -%}
nb__judged_columns as {{ sqlnb.materialized() }} (
    select * from (
        select name, type, form, family, {{ name }} = {{ sqlnb.folded_name('label') }} as is_label,
            {{ name }} = {{ sqlnb.folded_name("coalesce(nullif(named, 'false'), case when named is null then weight end)") }} as is_weight
        from nb__columns cross join nb__settings cross join (select {{ weight }} as named) as nb__named
    ) as nb__roles
    where is_label or is_weight
)
{%- endmacro %}

{#- Each row's label and weight. `cells` has nb__row and name, and `key` and `number` read one of them. -#}
{% macro truths(cells, key, number) -%}
select
    nb__row,
    max(case when is_label then {{ key }} end) as actual,
    case when bool_or(is_weight) then max(case when is_weight then {{ number }} end) else 1 end as w
from ({{ cells }}) as nb__each
join nb__judged_columns using (name)
group by nb__row
{%- endmacro %}

{#- Messages with commas between, each NULL if all is well. `class_family` selects that of the model's classes. -#}
{% macro judging_problems(judging, weight, class_family) -%}
({{ sqlnb.decision_problem(judging) }}),
(
    select case
        when label_family is null then {{ sqlnb.sql_message('no_label_to_judge', label='label') }}
        when label_family <> 'null' and not {{ sqlnb.means_the_same('label_family', 'family') }}
            then {{ sqlnb.mismatch('label', 'label_family', 'family') }}
        when weight_type is null and named <> 'false' then {{ sqlnb.sql_message('no_column', name='named', purpose="'the weight'") }}
        when weight_family <> 'number' then {{ sqlnb.sql_message('weight_type', name='weight_name', type='weight_type') }}
    end
    from (select label, {{ weight }} as named from nb__settings) as nb__named
    cross join ({{ class_family }}) as nb__learned
    cross join (
        select
            max(case when is_label then family end) as label_family,
            max(case when is_weight then family end) as weight_family,
            max(case when is_weight then name end) as weight_name,
            max(case when is_weight then type end) as weight_type
        from nb__judged_columns
    ) as nb__given
),
(
    select max({{ sqlnb.sql_message('not_a_class', option="'positive'", name='wanted') }})
    from (select {{ judging.positive_sql }} as wanted) as nb__wanted left join nb__priors on key = wanted
    where key is null
)
{%- endmacro %}
