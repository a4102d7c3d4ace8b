{#- Explanations in the long form, which suits every model and is the reference for explain/wide.sql.
    The steps here follow `long_cells`. -#}

{#- Steps that end in nb__lines: what each cell says for each class. Unknown words and pairs have no line. -#}
{% macro evidence_lines(steps) %}
{%- set key = 'segment, feature, slot, value' -%}
{% do sqlnb.said_reasons(steps) %}

{% call sqlnb.step(steps, 'nb__said', materialized=true) %}
    select nb__row, {{ key }}, x, sum(times) as times from nb__cells group by nb__row, {{ key }}, x
{% endcall %}

{% do sqlnb.undone_absences(steps, 'nb__reasons', key) %}

{% call sqlnb.step(steps, 'nb__lines') %}
    {{ sqlnb.readable_lines(sqlnb.weighed_cells('select * from nb__said join (select segment, position from nb__priors) as nb__own_classes using (segment)', 'nb__reasons', key)) }}
    where term is not null or slot = 'missing' or not {{ sqlnb.holds('tokens') }}
{% endcall %}
{% endmacro %}

{#- nb__undone: what a Bernoulli document's words give back to its line for the absent words. -#}
{% macro undone_absences(steps, reasons, key) %}
{%- set given_back -%}
    select nb__row, feature, 'present' as slot, position, sum(undone) as regained, sum(least(veto, 0)) as lifted
    from nb__said join (select * from {{ reasons }} where rule = 'bernoulli') as nb__words using ({{ key }})
    group by nb__row, feature, position
{%- endset -%}
{% do sqlnb.step(steps, 'nb__undone', sqlnb.looked_up(given_back), materialized=true) %}
{% endmacro %}

{#- `cells` with their reasons and `evidence`, each for the class `position`. It is -inf where that is ruled out. -#}
{% macro weighed_cells(cells, reasons, key) -%}
select *, case when veto + coalesce(lifted, 0) > 0 then {{ sqlnb.real('-inf') }}
    else coalesce({{ sqlnb.cell_evidence() }} - undone + coalesce(regained, 0), 0)
end as evidence
from ({{ cells }}) as nb__asked
left join {{ reasons }} using ({{ key }}, position)
left join nb__undone using (nb__row, feature, slot, position)
{%- endmacro %}

{#- Weighed cells as a reader sees them, with the further columns `carried`. -#}
{% macro readable_lines(weighed, carried=[]) -%}
select
    nb__row, feature, place, slot, position, evidence, n, total, weight, times, alpha, choices, mean, variance,
    {%- for column in carried %} {{ column }},{% endfor %}
    case
        when slot = 'value' then value
        when slot = 'missing' then null
        when kind = 'gaussian' then {{ sqlnb.measurement('x', 'family') }}
        when text_model = 'bernoulli' then {{ sqlnb.absent_words() }}
        else '(present)'
    end as value,
    case when slot = 'present' and (kind = 'gaussian' or text_model = 'bernoulli') and weight is not null
        then {{ sqlnb.factor_behind('evidence', 'weight') }} else p
    end as p
from ({{ weighed }}) as nb__weighed
left join (select feature, position as place, kind, family from nb__features) as nb__used using (feature)
cross join (select text_model from nb__settings) as nb__rule
{%- endmacro %}

{% macro absent_words() %}'(absent words)'{% endmacro %}

{#- Steps that end in nb__shown, with every line. The prior's has no feature. `prior` is SQL. -#}
{% macro all_reasons(steps, prior) %}
{% do sqlnb.evidence_lines(steps) %}

{% call sqlnb.step(steps, 'nb__shown') %}
    select nb__row, feature, place, slot, value, position, evidence, n, total, p, weight, times from nb__lines
    union all
    select nb__row, null, 0, 'prior', '(prior)', position, evidence, n, total, p, 1, 1
    from ({{ sqlnb.prior_lines() }}) as nb__prior_lines
    where {{ prior }}
{% endcall %}
{% endmacro %}

{% macro prior_lines() -%}
select nb__row, position, case when veto > 0 then {{ sqlnb.real('-inf') }} else term end as evidence, n, total, p, bias
from {{ sqlnb.rows_by_segment() }}
join (select *, sum(n) over (partition by segment) as total from nb__priors) as nb__totalled using (segment)
{%- endmacro %}

{#- Steps that end in nb__shown, with the strongest lines for the prediction and for the runner-up.
    A line's strength is what it adds to the log odds of the one against the other.

    Until the strongest are chosen, a cell goes by its `entry`, which also breaks ties. -#}
{% macro top_reasons(steps, top) %}
{%- set rounded = sqlnb.rounded(sqlnb.in_steps('strength')) -%}
{% do sqlnb.said_reasons(steps) %}

{% set entries -%}
    select segment, feature, slot, value, row_number() over (
        order by segment, place nulls last, feature, case slot when 'value' then value when 'present' then {{ sqlnb.absent_words() }} end nulls last
    ) as entry
    from (select distinct segment, feature, slot, value from nb__reasons) as nb__once
    left join (select feature, position as place from nb__features) as nb__used using (feature)
{%- endset -%}
{% do sqlnb.step(steps, 'nb__entries', sqlnb.looked_up(entries), materialized=true) %}
{% do sqlnb.step(steps, 'nb__entered', sqlnb.looked_up('select * from nb__reasons join nb__entries using (segment, feature, slot, value)'), materialized=true) %}

{% call sqlnb.step(steps, 'nb__said', materialized=true) %}
    select nb__row, entry, x, sum(times) as times from nb__cells join nb__entries using (segment, feature, slot, value) group by nb__row, entry, x
{% endcall %}

{% do sqlnb.undone_absences(steps, 'nb__entered', 'entry') %}
{% do sqlnb.posteriors(steps, 'select nb__row, position, ' ~ sqlnb.cell_evidence() ~ ' as evidence, veto from ' ~ sqlnb.joined_in_bulk('nb__said', 'nb__entered', 'entry')) %}

{% call sqlnb.step(steps, 'nb__winners') %}
    select nb__row, min(position) as winner from nb__posteriors where {{ sqlnb.is_tied('score', 'best') }} group by nb__row
{% endcall %}

{% call sqlnb.step(steps, 'nb__contests') %}
    select nb__row, winner, coalesce(min(case when {{ sqlnb.is_tied('score', 'second') }} then position end), min(position)) as rival
    from (
        select nb__row, winner, position, score, max(score) over (partition by nb__row) as second
        from nb__scores join nb__winners using (nb__row)
        where position <> winner
    ) as nb__others
    group by nb__row, winner
{% endcall %}

{% call sqlnb.step(steps, 'nb__countered') %}
    select nb__row, entry, x, times, winner as position, position as rival, evidence as counter
    from (
        {{ sqlnb.weighed_cells('select nb__said.*, winner, rival as position from nb__said join nb__contests using (nb__row)', 'nb__entered', 'entry') }}
    ) as nb__for_rivals
{% endcall %}

{% call sqlnb.step(steps, 'nb__strengths') %}
    select nb__row, entry, x, times, position, rival, evidence - counter as strength
    from ({{ sqlnb.weighed_cells('select * from nb__countered', 'nb__entered', 'entry') }}) as nb__for_winners
{% endcall %}

{#- Ordered by one number, DuckDB would keep a heap for each row, and those never spill to disk. #}
{% call sqlnb.step(steps, 'nb__strongest') %}
    select nb__row, entry, x, times, position, rival, strength, cast(side * standing as integer) as rank
    from (
        select *, row_number() over (partition by nb__row, side order by abs({{ rounded }}) desc, side * entry) as standing
        from (select *, case when strength > 0 then 1 else -1 end as side from nb__strengths where {{ rounded }} <> 0) as nb__sided
    ) as nb__ranked
    where standing <= {{ top }}
{% endcall %}

{% call sqlnb.step(steps, 'nb__shown') %}
    {{ sqlnb.readable_lines(sqlnb.weighed_cells('select * from nb__strongest', 'nb__entered', 'entry'), ['against', 'strength', 'rank']) }}
    join (select position as rival, class as against from nb__classes) as nb__rivals using (rival)
{% endcall %}
{% endmacro %}

{#- The SELECT over nb__shown. `carried` is a select list over nb__input, with a comma after each
    item, and `problem` selects at most one message that stops the query. -#}
{% macro shown_reasons(is_ranked, carried, problem, ordered) -%}
select nb__input.nb__row as {{ sqlnb.quoted('row') }}, {{ carried }}nb__told.{{ sqlnb.explanation_columns(is_ranked) | join(', nb__told.') }}
from nb__input
left join (
    select * from nb__shown join nb__classes using (position)
) as nb__told on nb__told.nb__row = nb__input.nb__row
cross join ({{ problem }}) as nb__check (nb__problem)
where case when nb__problem is null then nb__told.nb__row is not null else {{ sqlnb.fail('nb__problem') }} end
{%- if ordered %}
order by nb__input.nb__row, {{ 'nb__told.rank < 0, nb__told.rank' if is_ranked else
    'nb__told.place nulls last, nb__told.feature, nb__told.slot desc, nb__told.value, nb__told.position' }}
{%- endif %}
{%- endmacro %}

{#- The rest of a query that has nb__cells: further steps, and its SELECT. -#}
{% macro long_explanation(steps, options, kept, problem=none, ordered=false) -%}
{%- set carried = [] -%}
{%- for column in kept %}{% do carried.append('nb__input.' ~ column.sql ~ ', ') %}{% endfor -%}
{%- do sqlnb.top_reasons(steps, options.top) if options.top else sqlnb.all_reasons(steps, options.prior | lower) -%}
{{ sqlnb.shown_reasons(options.top, carried | join, problem or 'select ' ~ sqlnb.as_text('null'), ordered) }}
{%- endmacro %}

{% macro long_explain(model, description, source, options, keep=none) -%}
{%- set columns = sqlnb.columns(source.sql) -%}
{%- set kept = sqlnb.explained_keep(columns, keep, options) -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.feature_cells(steps, model, description, source, columns, kept, sqlnb.explanation_estimates) %}

{{ sqlnb.long_explanation(steps, options, kept, ordered=source.get('ordered')) }}
{% endcall %}
{%- endmacro %}
