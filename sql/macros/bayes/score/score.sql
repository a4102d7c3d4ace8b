{#- The long form: each cell (cells.sql) is joined to its terms, and those are summed by row and class.
    It needs no knowledge of the model, and it is the reference for every faster lookup. -#}

{% macro cell_evidence() -%}
    times * (term + coalesce({{ sqlnb.curved('curve', 'mean', 'x') }}, 0))
{%- endmacro %}

{#- Follows `long_cells`. nb__posteriors has a row for each input row and class of its segment. -#}
{% macro long_posteriors(steps) %}
{%- set terms -%}
    select segment, feature, slot, value, position, term, veto, curve, mean from nb__terms
    union all
    select segment, feature, slot, value, -shared, 1, 1, null, null from nb__vocabulary where not is_whole
{%- endset -%}
{%- set defaults = 'select -shared as position, position as class_position, term as default_term, veto as default_veto from nb__defaults' -%}
{% do sqlnb.terms(steps) %}

{% call sqlnb.step(steps, 'nb__sums') %}
    -- Each row's terms, by class. A negative position counts the cells that take some defaults.
    select nb__row, position, sum({{ sqlnb.cell_evidence() }}) as evidence, sum(veto) as veto
    from {{ sqlnb.joined_in_bulk('nb__cells', '(' ~ sqlnb.looked_up(terms) ~ ') as nb__found_terms', 'segment, feature, slot, value') }}
    group by nb__row, position
{% endcall %}

{% set evidence -%}
        select nb__row, coalesce(class_position, position) as position,
            evidence * coalesce(default_term, 1) as evidence, veto * coalesce(default_veto, 1) as veto
        from {{ sqlnb.joined_in_bulk('nb__sums', '(' ~ sqlnb.looked_up(defaults) ~ ') as nb__found_defaults', 'position', keeps_left=true) }}
        where coalesce(class_position, position) > 0
{%- endset %}
{% do sqlnb.posteriors(steps, evidence) %}
{% endmacro %}

{#- The same from a source, for a model that is `described`. -#}
{% macro held_posteriors(steps, model, description, source, columns, kept) %}
{% do sqlnb.feature_cells(steps, model, description, source, columns, kept) %}
{% do sqlnb.long_posteriors(steps) %}
{% endmacro %}

{#- `evidence` selects nb__row, position, evidence and veto. -#}
{% macro posteriors(steps, evidence) %}
{% call sqlnb.step(steps, 'nb__scores', materialized=true) %}
    -- A class's score is its prior's term, plus those of the row's cells.
    select nb__row, position, case when sum(veto) <= 0 then sum(evidence) end as score
    from (
        {{ evidence }}
        union all
        select nb__row, position, term, veto
        from {{ sqlnb.rows_by_segment() }} join nb__priors using (segment)
    ) as nb__evidence
    group by nb__row, position
{% endcall %}

{% call sqlnb.step(steps, 'nb__posteriors') %}
    -- Odds are taken against the best class, so that none overflows.
    select nb__row, position, score, best, {{ sqlnb.relative_odds('score', 'best') }} as odds
    from nb__scores
    join (select nb__row, max(score) as best from nb__scores group by nb__row) as nb__best using (nb__row)
{% endcall %}
{% endmacro %}

{% macro rows_by_segment() %}(select nb__row, nb__segment as segment from nb__input) as nb__rows{% endmacro %}

{#- A class's probability as a multiple of the best one's. -#}
{% macro relative_odds(score, best, can_veto=true) -%}
    {%- set odds = sqlnb.decayed(score ~ ' - ' ~ best) -%}
    {{ 'coalesce(' ~ odds ~ ', 0)' if can_veto else odds }}
{%- endmacro %}

{#- Of the classes that are tied for best, the first wins. -#}
{% macro is_tied(score, best) -%}
    {{ score }} >= {{ best }} - 1e-9
{%- endmacro %}

{#- The best class's odds are 1, so the total is less only when every class is ruled out. -#}
{% macro posterior(odds, total) -%}
    {{ odds }} / greatest({{ total }}, 1)
{%- endmacro %}
