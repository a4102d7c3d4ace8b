{#- Counts the words of a text without splitting each document by pattern. -#}

{#- No word holds a space, so only the distinct stretches between spaces need splitting. -#}
{% macro stretched_text_counts(rows, features) %}
    {%- set counts_words = rows.options.ngrams == 1 and rows.options.text_model not in sqlnb.models_counting_once() -%}
    {%- set selects = [] -%}
    {%- for feature in features -%}
        {%- set stretches -%}
            (
                select {{ sqlnb.bytewise('stretch') }} as stretch, class, count(*) as row_count, {{ 'sum(n)' if rows.weight else sqlnb.as_real('count(*)') }} as n
                from (
                    select {{ sqlnb.exploded({'stretch': sqlnb.split_at_spaces(sqlnb.document(feature))}) }},
                        {{ rows.class }} as class, {{ rows.weight or sqlnb.real(1) }} as n
                    from {{ rows.from }}
                ) as nb__split
                group by 1, class
            ) as nb__stretches
        {%- endset -%}
        {%- set words = sqlnb.token_rows(stretches, 'class, row_count, n', sqlnb.tokens('stretch')) if counts_words else none -%}
        {%- do selects.append(sqlnb.token_counts(rows, feature, words)) -%}
    {%- endfor -%}
    {{ return(selects) }}
{% endmacro %}
