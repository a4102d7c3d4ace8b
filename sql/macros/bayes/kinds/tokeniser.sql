{#- Text as a list of tokens: lower-cased words, phrases of up to `ngrams` words, emoji, and the single
    characters and pairs of scripts without spaces. The list may hold empty strings, which are
    not tokens: dropping them after the list is exploded is cheaper. `marks` is true, false or a
    SQL condition, and adds punctuation and, as ###, the length of each run of digits. -#}
{% macro tokens(text, ngrams=1, marks=false) -%}
    {%- set cjk = '[' ~ sqlnb.cjk_characters() ~ ']' -%}
    {%- set word = '[' ~ sqlnb.word_characters() ~ ']+' -%}
    {%- set lowered = sqlnb.lower_case(sqlnb.composed(text)) -%}

    {%- set any_script = [
        sqlnb.all_matches(lowered, word ~ '|[' ~ sqlnb.emoji_characters() ~ ']|[\U0001f1e6-\U0001f1ff]{2}'),
        sqlnb.characters_and_pairs(lowered, sqlnb.cjk_characters() ~ sqlnb.unspaced_letters()),
    ] -%}
    {%- set ascii = sqlnb.ascii_words('lower(' ~ text ~ ')') -%}

    {%- if ngrams != 1 -%}
        {%- set ascii_words = sqlnb.split_at_spaces(
            'trim(' ~ sqlnb.replace_matches('lower(' ~ text ~ ')', ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ') ~ ')'
        ) -%}
        {%- set phrased = sqlnb.concatenated([ascii_words, sqlnb.phrases(ascii_words, ngrams)]) -%}
        {%- set ascii = phrased if ngrams is number else 'case when ' ~ ngrams ~ ' = 1 then ' ~ ascii ~ ' else ' ~ phrased ~ ' end' -%}
        {%- do any_script.append(sqlnb.phrases(sqlnb.all_matches(lowered, cjk ~ '+|' ~ word), ngrams, unless=cjk)) -%}
    {%- endif -%}
    {%- set plain -%}
    case
                    -- Words, by a quick rule for ASCII, or else by the letters, marks and digits of Unicode.
                    when {{ sqlnb.is_ascii(text) }} then {{ ascii }}
                    when {{ text }} is not null then {{ sqlnb.concatenated(any_script) }}
                end
    {%- endset -%}
    {%- if marks is false -%}
        {{ plain }}
    {%- else -%}
        {%- set signs = sqlnb.all_matches(sqlnb.replace_matches(text, '[0-9]', '#'), '#+|[!-/:-@\\[-`{-~¡-¿‐-‧₠-₿←-⯿、-〃〈-】！-／：-＠～🌀-🫿]') -%}
        case when {{ text }} is not null then {{ sqlnb.concatenated([plain, signs if marks is true else 'case when ' ~ marks ~ ' then ' ~ signs ~ ' end']) }} end
    {%- endif -%}
{%- endmacro %}
