{#- The steps from verdicts (verdicts.sql) to results, by name. Each reads only earlier ones, so a
    caller may store any of them. Chances are `sparse` if a row may have none for some classes. -#}
{% macro metric_steps(judging, sparse) %}
    {%- set chances = '(select * from nb__chances union all select * from nb__zeros) as nb__every_chance' if sparse else 'nb__chances' -%}
    {%- set steps = {'nb__positive': sqlnb.positive_class(judging), 'nb__tally': sqlnb.outcomes(judging)} -%}
    {%- if sparse %}{% do steps.update(nb__zeros=sqlnb.zero_chances()) %}{% endif -%}
    {{ return(dict(steps, nb__curve=sqlnb.curve(chances), nb__class_metrics=sqlnb.class_metrics(), nb__reliability=sqlnb.reliability(chances))) }}
{% endmacro %}

{#- The results, by name. Each follows the steps, and only the summary can be of several slices. -#}
{% macro evaluation_tables(summary) %}
    {{ return({
        'summary': summary,
        'confusion': sqlnb.confusion_table(),
        'per_class': sqlnb.per_class_table(),
        'calibration': sqlnb.calibration_table(),
        'lift': sqlnb.lift_table(),
        'roc': sqlnb.roc_table(),
    }) }}
{% endmacro %}

{#- The chances that rows lack, which are 0: for each class that matters, its hits as one row, and its misses as one. -#}
{% macro zero_chances() -%}
select slice, position, {{ sqlnb.real(0) }} as p, is_hit, sum(n) as w
from (
    select slice, position, is_hit,
        case when is_hit then row_count else sum(row_count) over (partition by slice, is_hit) - row_count end as row_count,
        case when is_hit then n else sum(n) over (partition by slice, is_hit) - n end as n
    from (
        select slice, position, sum(row_count) as row_count, sum(n) as n
        from (
            select slice, truth as position, row_count, n from {{ sqlnb.counted_outcomes() }}
            union all
            select slice, positive, 0, 0 from {{ sqlnb.counted_outcomes() }} cross join nb__positive
        ) as nb__wanted
        group by slice, position
    ) as nb__sizes
    cross join (values (true), (false)) as nb__sides (is_hit)
    union all
    select slice, position, is_hit, -count(*), -sum(w) from nb__chances group by slice, position, is_hit
) as nb__owed
where position is not null
group by slice, position, is_hit
having sum(row_count) > 0 and sum(n) > 0
{%- endmacro %}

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
    in a segment whose classes differ by as little, such as 'a' and 'A'. -#}
{% macro respelled_label() -%}
{%- set label = sqlnb.as_text('actual') -%}
{%- set known = '(select segment, position, key, ' ~ sqlnb.bare_label('key') ~ ' as bare from nb__segment_classes) as nb__known' -%}
select min({{ sqlnb.two_spellings('label', 'key') }}) as respelling
from (
    select unseen_in as segment, truth, {{ label }} as label, {{ sqlnb.bare_label(label) }} as bare
    from nb__tally
    where unseen_in is not null and row_count > 0
) as nb__unseen
join {{ known }} using (segment, bare)
join (select segment from {{ known }} group by segment having count(*) = count(distinct bare)) as nb__unalike using (segment)
where truth is distinct from position
{%- endmacro %}

{% macro count_in_unknown_segments() %}select sum(unknown_segment_rows) from {{ sqlnb.counted_outcomes() }}{% endmacro %}

{#- Without letter case, spaces, underscores, quotes or a closing full stop. -#}
{% macro bare_label(text) -%}
    {{ sqlnb.replace_matches(sqlnb.lower_case(sqlnb.composed(text)), '[\\s\xa0_"\']|[.]\\s*$', '') }}
{%- endmacro %}

{% macro two_spellings(label, class) -%}
    'The rows have ''' || {{ label }} || ''' where the model has ''' || {{ class }} || '''. Spell the labels as in training.'
{%- endmacro %}

{#- Adds the steps to one query, and nb__sound, which stops it with one of `problems` or of its own. -#}
{% macro checked_metrics(steps, judging, sparse, problems=none) %}
{%- for name, sql in sqlnb.metric_steps(judging, sparse).items() %}{% do sqlnb.step(steps, name, '\n' ~ sql ~ '\n', true) %}{% endfor -%}
{% call sqlnb.step(steps, 'nb__sound', materialized=true) %}
    select case when problem is null then true else {{ sqlnb.fail('problem') }} end as is_sound
    from (select coalesce({{ problems ~ ', ' if problems }}({{ sqlnb.evaluation_problem() }})) as problem) as nb__check
{% endcall %}
{% endmacro %}

{% macro if_sound(result) %}select * from ({{ result }}) as nb__result where (select is_sound from nb__sound){% endmacro %}
