{#- Checks of a single argument, for the options of every entry point. -#}

{#- A lone name stands for a list of one. -#}
{% macro listed(name, option) %}
    {%- if option is not iterable -%}
        {{ sqlnb.refuse(name ~ ' must be a list, not ' ~ option ~ '.') }}
    {%- endif -%}
    {{ return([option] if option is string else option | list) }}
{% endmacro %}

{% macro check_choice(name, option, allowed) %}
    {%- if option not in allowed -%}
        {{ sqlnb.refuse(name ~ ' must be ' ~ sqlnb.one_of(allowed) ~ ", not '" ~ option ~ "'.") }}
    {%- endif -%}
{% endmacro %}

{% macro check_number(name, option, least, most=none, whole=false) %}
    {%- if option is not number or option is boolean
        or not least <= option | float <= (1e100 if most is none else most)
        or (whole and option != option | int) -%}
        {{ sqlnb.refuse(sqlnb.must_be_number(name, least, most, whole) ~ ', not ' ~ ("'" ~ option ~ "'" if option is string else option) ~ '.') }}
    {%- endif -%}
{% endmacro %}

{% macro one_of(allowed) %}{{ allowed[:-1] | join(', ') }} or {{ allowed[-1] }}{% endmacro %}

{% macro must_be_number(name, least, most, whole) -%}
    {{ name }} must be a {{ 'whole ' if whole }}number {{ 'of at least ' ~ least if most is none else 'from ' ~ least ~ ' to ' ~ most }}
{%- endmacro %}
