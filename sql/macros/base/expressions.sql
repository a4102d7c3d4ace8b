{#- Small helpers that every other file uses. -#}

{#- Bracketed in halves, because engines limit how deep an expression may nest. -#}
{% macro chained(parts, operator) -%}
    {%- if parts | length <= 32 -%}
        {{ parts | join(operator) }}
    {%- else -%}
        {%- set half = parts | length // 2 -%}
        ({{ sqlnb.chained(parts[:half], operator) }}){{ operator }}({{ sqlnb.chained(parts[half:], operator) }})
    {%- endif -%}
{%- endmacro %}

{% macro added(terms) %}{{ sqlnb.chained(terms, ' + ') }}{% endmacro %}

{% macro any_of(conditions) %}({{ sqlnb.chained(conditions, ' or ') }}){% endmacro %}

{% macro unioned(selects) %}{{ sqlnb.chained(selects, '\nunion all\n') }}{% endmacro %}

{#- The one of `outcomes` for the bin that x is in, by halving while the edges are many. -#}
{% macro searched(x, edges, outcomes) -%}
    {%- if 0 < edges | length <= 4 -%}
        case {%- for edge in edges %} when {{ x }} <= {{ sqlnb.real(edge) }} then {{ outcomes[loop.index0] }}{% endfor %} else {{ outcomes[edges | length] }} end
    {%- elif edges -%}
        {%- set half = edges | length // 2 -%}
        case when {{ x }} <= {{ sqlnb.real(edges[half]) }} then {{ sqlnb.searched(x, edges[:half], outcomes[:half + 1]) }}
        {{- ' else ' ~ sqlnb.searched(x, edges[half + 1:], outcomes[half + 1:]) }} end
    {%- else -%}
        {{ outcomes[0] }}
    {%- endif -%}
{%- endmacro %}

{#- The mean of the column x over a window, or NULL where the weights add up to 0. -#}
{% macro weighted_mean(x, weight, window) -%}
    sum({{ weight }} * {{ x }}) over ({{ window }}) / nullif(sum({{ weight }}) over ({{ window }}), 0)
{%- endmacro %}

{#- A select list, from expressions by name. -#}
{% macro aliased(expressions) -%}
    {% for name, expression in expressions.items() %}{{ expression }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{#- ln(x), or 0 where there is none. Callers treat an impossible outcome separately. -#}
{% macro ln_or_zero(x) -%}
    case when {{ x }} > 0 then ln({{ x }}) else 0 end
{%- endmacro %}

{% macro x_ln_x(x) -%}
    ({{ x }}) * {{ sqlnb.ln_or_zero(x) }}
{%- endmacro %}

{#- Exclusive or, which each engine spells in its own way. -#}
{% macro bit_difference(a, b) %}(({{ a }} | {{ b }}) - ({{ a }} & {{ b }})){% endmacro %}

{#- Rounded to a multiple of 2^-bits. Sums of such numbers are exact, so that no result
    depends on which thread adds what. -#}
{% macro on_lattice(x, bits) -%}
    floor(({{ x }}) * {{ sqlnb.real(2 ** bits) }} + {{ sqlnb.real(0.5) }}) * {{ sqlnb.real(2 ** -bits) }}
{%- endmacro %}

{#- A relation's name as people would write it. -#}
{% macro unquoted(relation) %}{{ return(relation | string | replace(sqlnb.quoted('')[0], '')) }}{% endmacro %}

{#- Users' text for a line comment, which it must not be able to end. -#}
{% macro remark(text) -%}
    '{{ modules.re.sub('[^\\w <>=.,:&%+()\\]-]', '?', text | string) }}'
{%- endmacro %}
