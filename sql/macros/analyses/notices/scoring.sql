{#- What scoring tells the user about the rows. -#}

{#- How many rows of `scores` got just the `blank_posteriors`. The scores tell, so no row is read
    again. A prime keeps round probabilities off the edges of nb__near. -#}
{% macro count_without_evidence(scores, priors) %}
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

{#- The [key, probability] of each class for a row that gives no evidence, likeliest first. -#}
{% macro blank_posteriors(model) %}
    {%- set query -%}
        with {{ sqlnb.ctes(sqlnb.prior_estimates, model) }}
        select key, {{ sqlnb.as_text('odds / sum(odds) ' ~ sqlnb.over_all()) }}
        from (select key, position, p * exp(bias) as odds from nb__priors) as nb__odds
        order by odds desc, position
    {%- endset -%}
    {%- set posteriors = [] -%}
    {%- for row in run_query(query) %}{% do posteriors.append([row[0], row[1] | float]) %}{% endfor -%}
    {{ return(posteriors) }}
{% endmacro %}

{% macro no_evidence_notice(count) -%}
    {{ sqlnb.shown_rows(count) }} got only the priors, having no known value that favours a class.
{%- endmacro %}
