{#- The primitives that only an engine with some trait has. No other calls them, but dbt looks up
    every primitive as it parses. -#}

{% macro absent(primitive) %}{{ sqlnb.refuse('This database has no primitive ' ~ primitive ~ ', though its traits say so.') }}{% endmacro %}

{% macro default__sqlnb_counted_together(rows, groupings) %}{{ sqlnb.absent('counted_together') }}{% endmacro %}
{% macro default__sqlnb_dot_product(list, numbers) %}{{ sqlnb.absent('dot_product') }}{% endmacro %}
{% macro default__sqlnb_edges_reached(x, edges) %}{{ sqlnb.absent('edges_reached') }}{% endmacro %}
{% macro default__sqlnb_record_list(records, fields) %}{{ sqlnb.absent('record_list') }}{% endmacro %}
{% macro default__sqlnb_repeated_integers(runs) %}{{ sqlnb.absent('repeated_integers') }}{% endmacro %}
{% macro default__sqlnb_text_hash(text) %}{{ sqlnb.absent('text_hash') }}{% endmacro %}
