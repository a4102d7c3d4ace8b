{#- Which kind suits each column. Every interface decides here, and only when it first fits. -#}

{#- `profile` has a row per column: feature, form, given_kind, and, where they could matter,
    filled, distinct_count, span, is_whole and words. `numeric` is the kind that numbers get, and
    `are_listed` says whether the user listed the features. -#}
{% macro inferred(profile, numeric, are_listed) -%}
{%- set families = sqlnb.families() -%}
{%- set ordered = [] -%}
{%- for form, family in families.items() if family in sqlnb.ordered_families() %}{% do ordered.append(form) %}{% endfor -%}
{%- set all_distinct = "form = 'integer' and filled > 1 and distinct_count = filled" -%}
{%- set are_phrases = "form = 'text' and " ~ sqlnb.mostly_distinct('distinct_count', 'filled') ~ ' and words >= 1.5' -%}
{%- set is_key = "form in ('integer', 'decimal', 'float') and is_whole and " ~ sqlnb.named_like_id('feature') -%}
{%- set rules = [
    ['given_kind is not null', 'given_kind', 'chosen by you'],
    ["form = 'text' and " ~ sqlnb.mostly_distinct('distinct_count', 'filled') ~ ' and words >= 3',
        "'text'", 'prose: mostly distinct, with several words'],
    ["form = 'text' and " ~ sqlnb.could_be_sentences('distinct_count') ~ ' and words >= 6',
        "'text'", 'prose: many different sentences'],
    ["form in ('text', 'uuid') and filled >= 10 and distinct_count >= 0.9 * filled",
        "'ignored'", 'an identifier: nearly every value is different'],
    [are_phrases, "'text'", 'short phrases: mostly distinct'],
    [is_key ~ ' and filled > 1 and distinct_count >= 0.9 * filled', "'ignored'", 'an identifier: named like one, and its values differ'],
    [is_key, "'categorical'", 'a key: named like one, and its values repeat'],
    [all_distinct ~ ' and filled >= 100 and ' ~ sqlnb.fills_range('filled', 'span'),
        "'ignored'", 'an identifier: its values count the rows'],
    ["form in ('integer', 'decimal', 'float')", numeric, 'numbers'],
    ["form in ('" ~ ordered | join("', '") ~ "')", "'binned'", 'dates or times'],
    ["form in ('text', 'uuid', 'enum', 'boolean')", "'categorical'", 'values that repeat'],
    ["form in ('list', 'map')", "'tokens'", 'lists of tokens'],
    ["form = 'null'", "'ignored'", 'it has no values'],
    ['true', "'ignored'", 'no kind suits its type'],
] -%}
select feature, case when is_wanted then 'text' else kind end as kind, case when is_wanted then 'short phrases: nearly all distinct' else reason end as reason
from (
    {#- Phrases that are nearly all distinct may be people's names, so they are learned only if wanted. #}
    select *, kind = 'ignored' and are_phrases and ({{ are_listed }} or bool_and(kind = 'ignored') {{ sqlnb.over_all() }}) as is_wanted
    from (
        select
            feature,
            case
                {%- for condition, kind, reason in rules %}
                when {{ condition }} then {{ kind }}
                {%- endfor %}
            end as kind,
            case
                {%- for condition, kind, reason in rules %}
                when {{ condition }} then '{{ reason }}'
                {%- endfor %}
            end as reason,
            {{ are_phrases }} as are_phrases
        from {{ profile }}
    ) as nb__ruled
) as nb__wanted_phrases
{%- endmacro %}

{#- Text that passes neither of these two tests is categorical, whatever else is true of it. -#}
{% macro could_be_sentences(distinct_count) -%}
    {{ distinct_count }} >= 200
{%- endmacro %}

{% macro mostly_distinct(distinct_count, filled) -%}
    {{ distinct_count }} > 0.5 * {{ filled }}
{%- endmacro %}

{% macro id_patterns() %}
    {{ return([
        '[a-z](Id|ID)$|编号$|序号$',
        '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$',
    ]) }}
{% endmacro %}

{% macro named_like_id(name) -%}
    ({% for pattern in sqlnb.id_patterns() %}{{ sqlnb.matches(name, pattern) }}{{ ' or ' if not loop.last }}{% endfor %})
{%- endmacro %}

{#- Loose enough to know a row number in a training split of its table. -#}
{% macro fills_range(filled, span) -%}
    {{ filled }} >= 0.6 * ({{ span }} + 1)
{%- endmacro %}

{#- What `inferred` needs to know of the column `x`, whose cells are also given as `text` and as
    `number`, as a select list of aggregates. Words are counted in one of `stride` values.
    `repeats` says how many rows each one stands for, where they are grouped and x is never NULL. -#}
{% macro profiled(x, text, number, stride, repeats=none) -%}
{%- set words = sqlnb.word_count(text) -%}
{%- set sampled = 'case when ' ~ sqlnb.cell_digest(text) ~ ' % ' ~ stride ~ ' = 0 then ' -%}
    {{ 'sum(' ~ repeats ~ ')' if repeats else 'count(' ~ x ~ ')' }} as filled,
    count(distinct case when {{ x }} is not null then {{ sqlnb.cell_digest(x) }} end) as distinct_count,
    max({{ number }}) - min({{ number }}) as span,
    max({{ number }} - {{ sqlnb.floored(number) }}) = 0 as is_whole,
    {% if repeats -%}
    sum({{ sampled }}{{ repeats }} * {{ words }} end) / sum({{ sampled }}{{ repeats }} end)
    {%- else -%}
    avg({{ sampled }}{{ words }} end)
    {%- endif %} as words
{%- endmacro %}

{#- In the first 100 characters. Only spaces and list separators part words here, so an address, URL
    or UUID is one word. Five letters pass for one where a script has no spaces. -#}
{% macro word_count(text) -%}
    {%- set signs, letters = sqlnb.cjk_characters() ~ sqlnb.emoji_characters(), sqlnb.unspaced_letters() -%}
    {%- set word = ['[' ~ signs ~ ']', '[' ~ letters ~ ']{1,5}', '[^ \t\r\n,;|' ~ signs ~ letters ~ ']+'] | join('|') -%}
    {{ sqlnb.list_length(sqlnb.all_matches('left(' ~ text ~ ', 100)', word)) }}
{%- endmacro %}

{#- From this many rows up, words are counted in one value of each `stride`. -#}
{% macro sampling() %}{{ return({'rows': 2048, 'stride': 16}) }}{% endmacro %}
