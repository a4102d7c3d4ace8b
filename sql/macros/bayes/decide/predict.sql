{#- The whole of `predict`: cells, their scores, and then a row of answers for each input row. -#}

{#- One row with the first reason, if any, why the model cannot score a source whose column names
    `names` selects, or show the classes `shown`. `by` is the `by_setting` that the query was written for. -#}
{% macro scoring_problem(model, model_name, names, shown, by) -%}
select coalesce(
    ({{ sqlnb.model_problem(model, model_name, by) }}),
    (
        select {{ sqlnb.sql_message('lacking', columns="'column ''' || min(feature) || ''''", hint="''") }}
        from nb__features
        where {{ sqlnb.folded_name('feature') }} not in (select {{ sqlnb.folded_name('name') }} from ({{ names }}) as nb__names)
    )
    {%- for key in shown %},
    case when {{ sqlnb.literal(key) }} not in (select key from nb__classes)
        then {{ sqlnb.literal(sqlnb.message('not_a_class', option='probabilities', name=key)) }}
    end
    {%- endfor %}
)
{%- endmacro %}

{#- Scores with whatever the model holds when the query runs. -#}
{% macro long_predict(model, source, keep=none, probabilities=false, ordered=false) -%}
{%- set columns = sqlnb.columns(source) -%}
{%- set kept = sqlnb.kept_columns(columns, keep) -%}
{%- set shown = sqlnb.shown_classes(probabilities, none) -%}
{%- do sqlnb.check_output_names(kept, sqlnb.added_names(shown, sqlnb.decision(kwargs, none))) -%}
{%- set names = 'select name from ' ~ sqlnb.constant_rows({'name': 'text'}, columns | batch(1) | list) ~ ' as nb__given' -%}
{%- set options = kwargs -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% set by = sqlnb.live_input(steps, model, source, columns) %}
{% do sqlnb.estimates(steps, model) %}
{% do sqlnb.long_cells(steps, sqlnb.raw_cells(columns.values())) %}
{% do sqlnb.long_posteriors(steps) %}

{{ sqlnb.long_predictions(
    kept | map(attribute='sql') | list, shown,
    sqlnb.scoring_problem(model, sqlnb.literal(sqlnb.unquoted(model)), names, shown, sqlnb.by_setting(by)), ordered, **options
) }}
{% endcall %}
{%- endmacro %}

{#- Scores with a model that will not change, and so needs no checks as the query runs. `scorer` is
    `held_posteriors`, or a macro that does the same. -#}
{% macro held_predict(scorer, model, description, source, keep=none, probabilities=true) -%}
{%- set columns = source.get('columns') or sqlnb.columns(source.sql) -%}
{%- set kept = sqlnb.kept_columns(columns, keep) -%}
{%- set keys = description.classes | map(attribute='key') | list -%}
{%- set shown = sqlnb.shown_classes(probabilities, keys) -%}
{%- do sqlnb.check_output_names(kept, sqlnb.added_names(shown, sqlnb.decision(kwargs, keys))) -%}
{%- set positions = none if description.by else dict(zip(keys, range(1, keys | length + 1))) -%}
{%- set options = kwargs -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do scorer(steps, model, description, source, columns, kept) %}

{{ sqlnb.long_predictions(kept | map(attribute='sql') | list, shown, 'select ' ~ sqlnb.as_text('null'), true, positions, **options) }}
{% endcall %}
{%- endmacro %}
