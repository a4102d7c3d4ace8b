{#- The steps from verdicts (verdicts.sql) to results, by the name of each one's CTE. Each reads
    only earlier ones, so a caller may store any of them. -#}
{% macro evaluation_steps(judging) %}
    {{ return({
        'nb__positive': sqlnb.positive_class(judging),
        'nb__tally': sqlnb.outcomes(judging),
        'nb__curve': sqlnb.curve(),
        'nb__class_metrics': sqlnb.class_metrics(),
        'nb__reliability': sqlnb.reliability(),
    }) }}
{% endmacro %}

{#- The results, by name. Each follows the steps. `unscored_rows` had no label, and got no verdict. -#}
{% macro evaluation_tables(judging, unscored_rows=0) %}
    {{ return({
        'summary': sqlnb.summary_table(judging, unscored_rows),
        'confusion': sqlnb.confusion_table(),
        'per_class': sqlnb.per_class_table(),
        'calibration': sqlnb.calibration_table(),
        'lift': sqlnb.lift_table(),
        'roc': sqlnb.roc_table(),
    }) }}
{% endmacro %}

{#- One row. Its position and key are NULL where there are more than two classes and none is named. -#}
{% macro positive_class(judging) -%}
{%- set is_wanted = 'coalesce(key = wanted, position = 2 and classes = 2)' -%}
select
    max(case when {{ is_wanted }} then position end) as positive,
    max(case when {{ is_wanted }} then key end) as positive_key,
    max(classes) as classes
from (select *, count(*) {{ sqlnb.over_all() }} as classes from nb__answerable) as nb__all
cross join (select {{ judging.positive_sql }} as wanted) as nb__wanted
{%- endmacro %}

{#- One row with the first reason, if any, why the verdicts cannot be judged. -#}
{% macro evaluation_problem() -%}
select case
    when sum(bad_weights) > 0 then {{ sqlnb.sql_message('bad_weights', name="''", count=sqlnb.as_text('sum(bad_weights)')) }}
    when coalesce(sum(row_count), 0) = 0 then {{ sqlnb.sql_message('nothing_to_judge') }}
    when min(respelling) is not null then min(respelling)
    when count(case when row_count > 0 then truth end) = 0
        then 'No row has a class of the model. ' || {{ sqlnb.two_spellings('min(' ~ sqlnb.as_text('actual') ~ ')', 'min(first_key)') }}
end
from nb__tally
cross join (select min(key) as first_key from nb__answerable) as nb__first
cross join ({{ sqlnb.respelled_label() }}) as nb__respelled
where actual is not null
{%- endmacro %}

{#- A class spelled otherwise would count as a mistake in every row. It is a class of its own only
    to a model whose classes differ by as little, such as 'a' and 'A'. -#}
{% macro respelled_label() -%}
{%- set label = sqlnb.as_text('actual') -%}
{%- set known = '(select key, ' ~ sqlnb.bare_label('key') ~ ' as bare from nb__answerable) as nb__known' -%}
select min({{ sqlnb.two_spellings('label', 'key') }}) as respelling
from (select {{ label }} as label, {{ sqlnb.bare_label(label) }} as bare from nb__tally where truth is null and row_count > 0) as nb__unseen
join {{ known }} using (bare)
cross join (select count(*) - count(distinct bare) as lookalikes from {{ known }}) as nb__alike
where lookalikes = 0
{%- endmacro %}

{#- Without letter case, spaces, underscores, quotes or a closing full stop. -#}
{% macro bare_label(text) -%}
    {{ sqlnb.replace_matches(sqlnb.lower_case(sqlnb.composed(text)), '[\\s\xa0_"\']|[.]\\s*$', '') }}
{%- endmacro %}

{% macro two_spellings(label, class) -%}
    'The rows have ''' || {{ label }} || ''' where the model has ''' || {{ class }} || '''. Spell the labels as in training.'
{%- endmacro %}

{#- The steps as CTEs, and then `result`, which stops with `problem` or one of its own. -#}
{% macro evaluated(judging, result, problem=none) -%}
{%- for name, step in sqlnb.evaluation_steps(judging).items() %}
{{ name }} as {{ sqlnb.materialized() }} (
{{ step }}
),
{% endfor %}
nb__sound as {{ sqlnb.materialized() }} (
    select case when problem is null then true else {{ sqlnb.fail('problem') }} end as is_sound
    from (select coalesce({% if problem %}({{ problem }}), {% endif %}({{ sqlnb.evaluation_problem() }})) as problem) as nb__check
)

select * from ({{ result }}) as nb__result where (select is_sound from nb__sound)
{%- endmacro %}
