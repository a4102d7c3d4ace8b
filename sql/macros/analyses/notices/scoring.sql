{#- What scoring tells the user about the rows. -#}

{#- A notice, in a list, if some rows of `source` are of segments that the model lacks. -#}
{% macro unknown_segment_notices(model, by, source) %}
    {%- if not by %}{{ return([]) }}{% endif -%}
    {%- set query -%}
        select sum(row_count), count(*), min(nb__segment)
        from (
            select {{ sqlnb.row_segment(by, sqlnb.columns(source), source) }}, count(*) as row_count from {{ source }} group by 1
        ) as nb__met
        left join ({{ sqlnb.stored_segments(model, []) }}) as nb__known on segment = nb__segment
        where segment is null
    {%- endset -%}
    {%- set rows, segments, first = run_query(query)[0] -%}
    {{ return([sqlnb.shown_rows(rows) ~ ' got no result, being of ' ~ ('an unknown segment: ' if segments == 1 else '{:,} unknown segments, such as '.format(segments | int))
        ~ sqlnb.shown_segment(by, first) ~ '.'] if rows else []) }}
{% endmacro %}

{#- A segment's key as people would say it: shop = 'north', floor = 2, year = NULL. -#}
{% macro shown_segment(by, key) -%}
    {%- for column, value in zip(by, sqlnb.shown_values(by, key)) %}{{ column.name }} = {{ value }}{{ ', ' if not loop.last }}{% endfor -%}
{%- endmacro %}

{% macro shown_values(by, key) %}
    {%- set values = [] -%}
    {%- for column, half in zip(by, key.split(' & ')) -%}
        {%- set text = modules.re.sub('(?s)\\\\(.)', '\\1', half)[:60] -%}
        {%- do values.append('NULL' if half == '\\N' else '%r' | format(text) if column.family == 'text' else text) -%}
    {%- endfor -%}
    {{ return(values) }}
{% endmacro %}

{#- How many rows of `scores` got just the `blank_posteriors`. The scores tell, so no row is read
    again. A prime keeps round probabilities off the edges of nb__near. -#}
{% macro count_without_evidence(scores, priors) %}
    {%- if not priors %}{{ return(0) }}{% endif -%}
    {%- set query -%}
        select count(*)
        from (
            select prediction, confidence, floor(confidence * 999983) as nb__near
            from {{ scores }}
            where confidence < {{ sqlnb.real(priors[0][1] + 1e-11) }}
        ) as nb__scores
        join (
            select key, p, floor(p * 999983) as nb__near from {{ sqlnb.constant_rows({'key': 'text', 'p': 'real'}, priors) }} as nb__priors
        ) as nb__blank using (nb__near)
        where abs(confidence - p) < 1e-11
            and case when prediction is null then {{ sqlnb.literal(priors[0][0]) }} else {{ sqlnb.any_key('prediction') }} end = key
    {%- endset -%}
    {{ return(run_query(query)[0][0] | int) }}
{% endmacro %}

{#- The [key, probability] of each class for a row that gives no evidence, likeliest first. There
    are none for a segmented model, whose scores need not say which segment's priors to expect. -#}
{% macro blank_posteriors(model) %}
    {%- set query -%}
        with {{ sqlnb.ctes(sqlnb.prior_estimates, model) }}
        select key, {{ sqlnb.as_text('odds / sum(odds) ' ~ sqlnb.over_all()) }}
        from (select key, position, p * exp(bias) as odds from nb__priors cross join nb__settings where segmented_by is null) as nb__odds
        order by odds desc, position
    {%- endset -%}
    {%- set posteriors = [] -%}
    {%- for row in run_query(query) %}{% do posteriors.append([row[0], row[1] | float]) %}{% endfor -%}
    {{ return(posteriors) }}
{% endmacro %}

{% macro no_evidence_notice(count) -%}
    {{ sqlnb.shown_rows(count) }} got only the priors, having no known value that favours a class.
{%- endmacro %}
