{#- Text and token features: each token is counted. Text is split by tokeniser.sql; a list
    holds its tokens as they are, and a map holds each with its count. -#}

{#- A row for each token of each of `rows`: the `carried` columns, value and times.
    `once` is true, false or a SQL condition, and counts a token once however often it occurs. -#}
{% macro token_rows(rows, carried, tokens, amounts=none, once=false) -%}
    {%- if once is string and not amounts -%}
        {#- Named, so that the query spells the tokeniser out once. -#}
        {%- set rows, tokens = '(select *, ' ~ tokens ~ ' as nb__items from ' ~ rows ~ ') as nb__split', 'nb__items' -%}
    {%- endif -%}
    {%- set distinct = sqlnb.without_repeats(tokens) -%}
    {%- set lists = {'nb__token':
        tokens if amounts or once is false else distinct if once is true
        else 'case when ' ~ once ~ ' then ' ~ distinct ~ ' else ' ~ tokens ~ ' end'
    } -%}
    {%- if amounts %}{% do lists.update({'amount': amounts}) %}{% endif -%}
    {%- do sqlnb.planner_hint('splits_tokens') -%}
    (
            select *, {{ sqlnb.bytewise('nb__token') }} as value, {{ ('case when ' ~ once | string | lower ~ ' then 1 else amount end') if amounts else 1 }} as times
            from (
                select {{ carried }}, {{ sqlnb.exploded(lists) }}
                from {{ rows }}
            ) as nb__exploded
            where {{ sqlnb.bytewise('nb__token') }} <> '' {%- if amounts %} and amount > 0 and {{ sqlnb.is_usable('amount') }}{% endif %}
        ) as nb__tokens
{%- endmacro %}

{#- A cell of either kind, as `token_lists` takes it. -#}
{% macro document(column) -%}
    {{ column.sql if column.family == 'list' else sqlnb.key(column.sql, column.form) }}
{%- endmacro %}

{#- [tokens, amounts or none] for a `document` of the column. -#}
{% macro token_lists(document, column, options) %}
    {%- if column.family == 'list' -%}
        {{ return(sqlnb.entries(document, column.form)) }}
    {%- endif -%}
    {{ return([sqlnb.tokens(document, options.ngrams, options.text_model == 'tuned'), none]) }}
{% endmacro %}

{#- Other `tokens` may be given, as `token_rows` with class, row_count and n. -#}
{% macro token_counts(rows, feature, tokens=none) -%}
{%- set name = sqlnb.literal(feature.name) -%}
{%- set items, amounts = sqlnb.token_lists(sqlnb.document(feature), feature, rows.options) -%}
{%- set carried = rows.class ~ ' as class, ' ~ (rows.weight or sqlnb.real(1)) ~ ' as n, 1 as row_count' -%}
select {{ sqlnb.model_row_of('count', ['value', 'class'], {'feature': name, 'row_count': 'cast(sum(row_count) as bigint)', 'n': 'sum(n * times)'}) }}
from {{ tokens or sqlnb.token_rows(rows.from, carried, items, amounts, once=rows.options.text_model in sqlnb.models_counting_once()) }}
group by value, class
union all
select {{ sqlnb.model_row('present', {'feature': name, 'class': rows.class, 'row_count': 'count(*)', 'n': rows.n}) }}
from {{ rows.from }}
where {{ feature.sql }} is not null
group by {{ rows.class }}
{%- if amounts %}
union all
{{ sqlnb.negative_count_problem('(select ' ~ name ~ ' as feature, ' ~ sqlnb.exploded({'amount': amounts}) ~ ' from ' ~ rows.from ~ ')') }}
{%- endif %}
{%- endmacro %}

{% macro negative_count_problem(amounts) -%}
select {{ sqlnb.model_row('problem', {'detail': "'''' || feature || ''' holds a negative count. Counts of tokens must be 0 or more.'"}) }}
from {{ amounts }} as nb__amounts
where amount < 0
group by feature
{%- endmacro %}

{% macro text_cells(known) -%}
{%- set tokens = sqlnb.tokens('key', 'ngrams', "text_model = 'tuned'") -%}
{{ sqlnb.token_cells(sqlnb.token_rows(known ~ ' cross join nb__settings', 'nb__row, segment, feature, text_model', tokens, once=sqlnb.counts_once())) }}
union all
select {{ sqlnb.cell(sqlnb.slot_of('key', 'present')) }} from {{ known }}
{%- endmacro %}

{% macro listed_cells(known) -%}
{%- set rows = known ~ ' cross join nb__settings where amounts is ' -%}
{{ sqlnb.token_cells(sqlnb.token_rows(rows ~ 'null', 'nb__row, segment, feature, text_model', 'items', once=sqlnb.counts_once())) }}
union all
{{ sqlnb.token_cells(sqlnb.token_rows(rows ~ 'not null', 'nb__row, segment, feature, text_model', 'items', 'amounts', sqlnb.counts_once())) }}
union all
select {{ sqlnb.cell(sqlnb.slot_of('items', 'present')) }} from {{ known }}
{%- endmacro %}

{#- The text models that count a token once, however often a document has it. -#}
{% macro models_counting_once() %}{{ return(['bernoulli', 'tuned']) }}{% endmacro %}

{% macro counts_once() %}text_model in ('{{ sqlnb.models_counting_once() | join("', '") }}'){% endmacro %}

{% macro token_cells(tokens) -%}
select * from (
    with nb__found_tokens as (select * from {{ tokens }})
    select {{ sqlnb.cell("'value'", 'value', times='times') }} from nb__found_tokens where text_model <> 'tuned'
    union all
    select {{ sqlnb.cell("'value'", 'value', times=sqlnb.per_token('count(*) over (partition by nb__row, feature)')) }}
    from {{ sqlnb.joined_in_bulk(
        "(select * from nb__found_tokens where text_model = 'tuned') as nb__tuned",
        "(select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens",
        'segment, feature, value'
    ) }}
) as nb__weighed_tokens
{%- endmacro %}

{#- In tuned text each known token counts for less the more there are, as words repeat one another. -#}
{% macro per_token(known) -%}
    1 / sqrt({{ known }})
{%- endmacro %}
