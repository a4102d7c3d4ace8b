{#- A model, as one SELECT over `source`. The options are in train/options.sql. -#}
{% macro fit(source, label) %}
    {{ return(sqlnb.fitted(sqlnb.training_plan(source, label, kwargs))) }}
{% endmacro %}
