{#- Scored rows, from either form (wide.sql, long.sql), in the three steps that the metrics read. Classes go by position.

    nb__answerable  position, key and class, for each class that could be answered
    nb__verdicts    a row for each scored row: its label `actual`, that class's position `truth`, its
                    weight `w`, `predicted`, whether the truth `is_listed` among the top k and `is_likeliest`,
                    its probability `p_truth`, the likeliest's `p_best`, the sum of all `squares`, whether
                    the model `has_segment`, and the row's segment as `unseen_in` if that lacks its class
    nb__chances     position, p, is_hit and w, for each counted row and each class that it was scored for

    Metrics are for each `slice`: the rows that share a value of `per`, or else all the rows.
    `classes` is from `segment_classes`. -#}
{% macro shapes(steps, classes, verdicts, chances, is_sliced) %}
{%- set slice = 'per_key as slice' if is_sliced else '0 as slice' -%}
{%- do sqlnb.step(steps, 'nb__segment_classes', classes) -%}
{%- do sqlnb.step(steps, 'nb__answerable', 'select distinct position, key, class from nb__segment_classes') -%}
{%- do sqlnb.step(steps, 'nb__verdicts', 'select *, ' ~ slice ~ ', ' ~ ('per_value' if is_sliced else 0) ~ ' as per from ' ~ verdicts, false) -%}
{%- do sqlnb.step(steps, 'nb__chances', 'select ' ~ slice ~ ', position, p, is_hit, w from ' ~ chances, false) -%}
{% endmacro %}

{#- A row for each class of each segment. `class` is 'value' where classes are wanted as text. -#}
{% macro segment_classes(model, class='class') -%}
    select segment, cast(number as integer) as position, value as key, {{ class }} as class from {{ sqlnb.rows_of(model, 'class') }}
{%- endmacro %}

{% macro counted_verdicts(verdicts) -%}
    (select * from {{ verdicts }} where actual is not null and w > 0) as nb__counted
{%- endmacro %}

{#- The select list of what a row is judged by. `judged` is from `judged_columns`, and may want labels `as_text`. -#}
{% macro truth_columns(judged) -%}
    {%- set key = sqlnb.key(judged.label.sql, judged.label.form) -%}
    {{ key if judged.get('as_text') else sqlnb.exact(judged.label) }} as nb__label, {{ key }} as nb__key,
    {{ sqlnb.as_real(judged.weight.sql if judged.weight else 1) }} as w, {{ sqlnb.per_columns(judged.per) }}
{%- endmacro %}

{#- A row's value of the column `per`, as per_value, and its slice, as per_key. -#}
{% macro per_columns(per) -%}
    {{ sqlnb.keyed_value(sqlnb.exact(per), sqlnb.key(per.sql, per.form)) if per else '0 as per_value, 0 as per_key' }}
{%- endmacro %}

{% macro keyed_value(value, key) -%}
    case when {{ key }} is not null then {{ value }} end as per_value, {{ sqlnb.joinable(key) }} as per_key
{%- endmacro %}

{#- A key that is never NULL. -#}
{% macro joinable(key) %}coalesce('=' || {{ key }}, ''){% endmacro %}

{#- From the columns that `answers` selects. -#}
{% macro listing(judging) -%}
    truth in (prediction {%- for rank in range(2, judging.ranks + 1) %}, prediction_{{ rank }}{% endfor %}) as is_listed
{%- endmacro %}

{#- `shapes` of a relation that holds `wide_verdicts` of `keys` or, without those, `held_verdicts`. -#}
{% macro held_shapes(steps, held, classes, keys, judging, is_sliced) %}
{%- set chances = [] -%}
{%- for key in keys or [] -%}
    {%- if keys | length != 2 or key == (keys[1] if judging.positive is none else judging.positive) -%}
        {%- do chances.append({'position': loop.index, 'p': 'p' ~ loop.index}) -%}
    {%- endif -%}
{%- endfor -%}
{%- set stacked -%}
    select {{ sqlnb.stacked(chances) if chances[1:] else sqlnb.aliased(chances[0]) if chances else 'position, p' }}, truth, w, per_key
    from {{ sqlnb.counted_verdicts(held) if keys else held ~ ' where position is not null' }}
{%- endset -%}
{%- do sqlnb.shapes(
    steps, classes, held if keys else held ~ ' where position is null',
    '(select *, coalesce(truth = position, false) as is_hit from (' ~ stacked ~ ') as nb__stacked) as nb__hits', is_sliced
) -%}
{% endmacro %}
