{#- Evaluating with whatever the model holds when the query runs, and so with classes as text.

    Follows nb__cells, and nb__columns, which has the name, type, form and family of each column of the
    rows. `rows` says how to read them: `cells` selects nb__row, name, key and x, for at least
    nb__judged_columns, `per` selects nb__row, nb__segment and the `per_columns`, and `class_family` that of the model's
    classes. `weight` is SQL for a column's name, for 'false', or for NULL: the model's own, if the rows have it. -#}
{% macro live_evaluation(steps, model, rows, judging, weight, problem) %}
{%- set name = sqlnb.folded_name('name') -%}
{% call sqlnb.step(steps, 'nb__judged_columns', materialized=true) %}
    select * from (
        select name, type, form, family, {{ name }} = {{ sqlnb.folded_name('label') }} as is_label,
            {{ name }} = {{ sqlnb.folded_name("coalesce(nullif(named, 'false'), case when named is null then weight end)") }} as is_weight
        from nb__columns cross join nb__settings cross join (select {{ weight }} as named) as nb__named
    ) as nb__roles
    where is_label or is_weight
{% endcall %}

{%- set truths %}
    select *, nb__key as nb__label
    from (
        select nb__row, max(case when is_label then key end) as nb__key,
            case when bool_or(is_weight) then max(case when is_weight then x end) else 1 end as w
        from ({{ rows.cells }}) as nb__each join nb__judged_columns using (name)
        group by nb__row
    ) as nb__labelled
    join ({{ rows.per }}) as nb__per using (nb__row)
{% endset -%}
{%- do sqlnb.long_posteriors(steps) -%}
{%- do sqlnb.long_judgements(steps, judging, truths) -%}
{%- do sqlnb.shapes(steps, sqlnb.segment_classes(model, 'value'), 'nb__judgements', sqlnb.counted_verdicts('nb__shares'), true) -%}
{%- do sqlnb.checked_metrics(steps, judging, true, '(' ~ problem ~ '), ' ~ sqlnb.judging_problems(judging, weight, rows.class_family)) -%}
{% endmacro %}

{#- Messages with commas between, each NULL if all is well. -#}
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
    from (select {{ judging.positive_sql }} as wanted) as nb__wanted left join nb__classes on key = wanted
    where key is null
)
{%- endmacro %}
