{#- Bands: the groups of tokens that share a tuned weight. -#}

{#- Tuning weighs tokens by how often they were seen, and phrases apart from single words. -#}
{% macro bands() %}
    {%- set bands = [] -%}
    {%- for shape in ('words', 'phrases') %}{% for most in sqlnb.band_limits() + ['any'] -%}
        {%- do bands.append(shape ~ ' to ' ~ most) -%}
    {%- endfor %}{% endfor -%}
    {{ return(bands) }}
{% endmacro %}

{% macro band_limits() %}{{ return([1, 3, 10, 50]) }}{% endmacro %}

{#- Bernoulli's terms undo a shared starting point, so they must share its weight too. -#}
{% macro band(n) -%}
    case when rule in ('categorical', 'bernoulli') then '' else
        case when {{ sqlnb.matches('value', ' |^[' ~ sqlnb.cjk_characters() ~ ']{2}$') }} then 'phrases to ' else 'words to ' end || case
            {%- for most in sqlnb.band_limits() %} when {{ n }} < {{ most + 1e-6 }} then '{{ most }}'{% endfor %} else 'any' end
    end
{%- endmacro %}
