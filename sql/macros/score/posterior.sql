{#- From log scores to probabilities. A class that is ruled out has a NULL score. -#}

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
