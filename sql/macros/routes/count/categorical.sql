{#- Counts several categorical columns in one GROUP BY. -#}

{#- Columns with few values share a GROUP BY, and keys are made after grouping, for distinct values
    only. A column store reads each grouping's columns apart for free. -#}
{% macro grouped_categorical_counts(rows, features) %}
    {%- set groupings = sqlnb.categorical_groupings(features) -%}
    {%- set is_row_store = sqlnb.traits().is_row_store -%}
    {%- set selects = sqlnb.counted_together(rows, groupings) if is_row_store else [] -%}
    {%- for grouping in groupings if not is_row_store -%}
        {%- set select -%}
            select {{ sqlnb.stacked(grouping.cells) }}, class, row_count, n
            from (
                select {{ sqlnb.aliased(grouping['keys']) }},
                    {{ rows.class }} as class, count(*) as row_count, {{ rows.n }} as n
                from {{ rows.from }}
                group by {{ range(1, grouping.cells | length + 2) | join(', ') }}
            ) as nb__grouped
        {%- endset -%}
        {%- do selects.append(select) -%}
    {%- endfor -%}
    {{ return([
        'select ' ~ sqlnb.model_row_of('count', ['feature', 'value', 'class', 'row_count', 'n'])
        ~ '\nfrom (' ~ sqlnb.unioned(selects) ~ ') as nb__categories\nwhere value is not null'
    ]) }}
{% endmacro %}

{#- Each column with many values takes along those with few that still fit. -#}
{% macro categorical_groupings(features) %}
    {%- set waiting, groupings = [], [] -%}
    {%- for feature in features %}{% do waiting.append(dict(feature, values_met=[feature.get('sampled_values') or 1e9, 2] | max)) %}{% endfor -%}
    {%- set waiting = waiting | sort(attribute='values_met') -%}
    {%- for _ in features -%}
        {%- set fits = groupings and groupings[-1].combinations * waiting[0].values_met <= sqlnb.thresholds().grouped_combinations -%}
        {%- set feature, name = waiting.pop(0 if fits else -1), 'nb__x' ~ loop.index -%}
        {%- if not fits %}{% do groupings.append({'keys': {}, 'cells': [], 'combinations': 1}) %}{% endif -%}
        {%- do groupings[-1]['keys'].update({name: sqlnb.exact(feature)}) -%}
        {%- do groupings[-1].cells.append({'feature': sqlnb.literal(feature.name), 'value': sqlnb.key(name, feature.form)}) -%}
        {%- do groupings[-1].update({'combinations': groupings[-1].combinations * feature.values_met}) -%}
    {%- endfor -%}
    {{ return(groupings) }}
{% endmacro %}
