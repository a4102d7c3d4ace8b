{#- The primitives on DuckDB. Their contracts are in primitives.sql. -#}

{% macro duckdb__sqlnb_traits() %}{{ return(dict(sqlnb.default__sqlnb_traits(), has_row_ids=true, has_structs=true, is_vectorised=true, hoists_lists=true, sees_columns=true)) }}{% endmacro %}

{#- A model may have many thousands, so they are escaped in one go where none is NULL or holds a NUL. -#}
{% macro duckdb__sqlnb_literals(texts) -%}
    {%- set all = texts | join('\x00') | replace("'", "''") -%}
    {%- if none not in texts and all.count('\x00') == texts | length - 1 -%}
        '{{ all | replace('\x00', "', '") }}'
    {%- else -%}
        {%- for text in texts -%}
            {%- set quoted = "'" ~ text | replace("'", "''") | replace('\x00', "' || chr(0) || '") ~ "'" -%}
            {{ 'null' if text is none else '(' ~ quoted ~ ')' if '\x00' in text | string else quoted }}{{ ', ' if not loop.last }}
        {%- endfor -%}
    {%- endif -%}
{%- endmacro %}

{% macro duckdb__sqlnb_constant_rows(types, rows) -%}
(
    select
    {%- for name, type in types.items() %}
        {%- set cells = rows | map(attribute=loop.index0) | list %}
        {% if type == 'text' and rows | length > 200 and not modules.re.search('[|~]', cells | join) -%}
        {#- One string parses twenty times faster than its parts would. -#}
        {%- set texts = [] -%}
        {%- for cell in cells %}{% do texts.append('~' if cell is none else cell) %}{% endfor -%}
        nullif(unnest(string_split({{ sqlnb.literal(texts | join('|')) }}, '|')), '~')
        {%- elif type == 'text' -%}
        unnest(cast([{{ sqlnb.literals(cells) }}] as varchar[]))
        {%- else -%}
        unnest(cast('{{ cells | string | replace('None', 'NULL') }}' as double[]))
        {%- endif %} as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
)
{%- endmacro %}

{% macro duckdb__sqlnb_fail(message) %}error('sqlnb: ' || {{ message }}){% endmacro %}

{#- The texts of a model that was fitted here compare by their bytes. One that came by a file has lost that. -#}
{% macro duckdb__sqlnb_session_problem(model) -%}
    case
        when current_setting('default_order') ilike 'desc%' then 'sqlnb needs ORDER BY to sort upwards. Run: reset default_order'
        {%- if model %}
        when exists (
            select 1 from (select unnest([value, detail]) as value from {{ model }})
            where current_setting('default_collation') <> ''
            group by value
            having count(distinct encode(value)) > 1
        ) then 'The session''s collation takes different values of this model for one. Run: reset default_collation'
        {%- endif %}
    end
{%- endmacro %}


{% macro duckdb__sqlnb_column_types(relation) %}
    {%- set pairs = [] -%}
    {%- for row in run_query('describe select * from ' ~ relation) -%}
        {%- do pairs.append([row[0], row[1]]) -%}
    {%- endfor -%}
    {{ return(pairs) }}
{% endmacro %}

{% macro duckdb__sqlnb_form_patterns() %}
    {{ return([
        ['list', '\\]$'],
        ['text', '^VARCHAR'],
        ['integer', '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$'],
        ['float', '^(FLOAT|DOUBLE)$'],
        ['decimal', '^DECIMAL'],
        ['boolean', '^BOOLEAN$'],
        ['enum', '^ENUM'],
        ['uuid', '^UUID$'],
        ['date', '^DATE$'],
        ['zoned', '^TIMESTAMP.*(ZONE|TZ)'],
        ['timestamp', '^TIMESTAMP'],
        ['time', '^TIME(_NS)?$'],
        ['interval', '^INTERVAL$'],
        ['map', '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$'],
        ['struct', '^STRUCT'],
        ['null', '^"?NULL"?$'],
    ]) }}
{% endmacro %}

{% macro duckdb__sqlnb_as_text(x) %}cast({{ x }} as varchar){% endmacro %}

{% macro duckdb__sqlnb_bytewise(text) %}({{ text }} collate "binary"){% endmacro %}

{% macro duckdb__sqlnb_natural_order(x) -%}
    case when typeof({{ x }}) like 'ENUM%' then cast({{ x }} as varchar) end, {{ x }}
{%- endmacro %}

{% macro duckdb__sqlnb_in_utc(x, form) -%}
    {%- if form == 'zoned' -%}
        make_timestamp(epoch_us(cast({{ x }} as timestamptz)))
    {%- elif form in ('date', 'timestamp') -%}
        case when isfinite(cast({{ x }} as timestamp)) then cast({{ x }} as timestamp) end
    {%- else -%}
        cast({{ x }} as {{ form }})
    {%- endif -%}
{%- endmacro %}

{#- A direct cast rounds. One from text cuts. -#}
{% macro duckdb__sqlnb_without_nanoseconds(x) %}cast(cast({{ x }} as varchar) as timestamp){% endmacro %}

{% macro duckdb__sqlnb_seconds(x) %}epoch({{ x }}){% endmacro %}

{% macro duckdb__sqlnb_from_seconds(x) %}make_timestamp(cast(floor({{ x }}) as bigint) * 1000000){% endmacro %}

{% macro duckdb__sqlnb_digest(x) %}hash({{ x }}){% endmacro %}

{% macro duckdb__sqlnb_uniform(digest) %}hash({{ digest }}) / {{ sqlnb.real(2 ** 64) }}{% endmacro %}


{#- Of the functions of patterns, only this one follows a collation. -#}
{% macro duckdb__sqlnb_matches(text, pattern) %}regexp_matches({{ sqlnb.bytewise(text) }}, {{ sqlnb.literal(pattern) }}){% endmacro %}

{% macro duckdb__sqlnb_all_matches(text, pattern) %}regexp_extract_all({{ text }}, {{ sqlnb.literal(pattern) }}){% endmacro %}

{% macro duckdb__sqlnb_replace_matches(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ sqlnb.literal(pattern) }}, {{ sqlnb.literal(replacement) }}, 'g')
{%- endmacro %}

{% macro duckdb__sqlnb_is_ascii(text) %}strlen({{ text }}) = length({{ text }}){% endmacro %}

{#- Normalising stops at a NUL. -#}
{% macro duckdb__sqlnb_composed(text) %}nfc_normalize(replace({{ text }}, chr(0), ' ')){% endmacro %}

{#- Engines disagree on the Greek final sigma, so it is folded too. -#}
{% macro duckdb__sqlnb_lower_case(text) %}replace(lower({{ text }}), 'ς', 'σ'){% endmacro %}

{#- Splitting each run is three times as fast as a match for each character. -#}
{% macro duckdb__sqlnb_characters_and_pairs(text, alphabet) -%}
    {%- set runs = 'list_transform(' ~ sqlnb.all_matches(text, '[' ~ alphabet ~ ']+') ~ ", lambda nb__run: string_split(nb__run, ''))" -%}
    {%- set pairs = 'list_transform(nb__each[2:], lambda nb__next, nb__at: nb__each[nb__at] || nb__next)' -%}
    flatten(list_transform({{ runs }}, lambda nb__each: list_concat(nb__each, {{ pairs }})))
{%- endmacro %}

{% macro duckdb__sqlnb_split_at_spaces(text) %}string_split({{ text }}, ' '){% endmacro %}


{% macro duckdb__sqlnb_concatenated(lists) %}list_concat({{ lists | join(', ') }}){% endmacro %}

{% macro duckdb__sqlnb_list_length(list) %}len({{ list }}){% endmacro %}

{% macro duckdb__sqlnb_without_repeats(list) %}list_distinct({{ list }}){% endmacro %}

{% macro duckdb__sqlnb_gathered(x, order) %}list({{ x }} order by {{ order }}){% endmacro %}

{#- The one-element list binds `words` to a name, so that it is computed once. -#}
{% macro duckdb__sqlnb_phrases(words, longest, unless) -%}
    {%- set phrases -%}
    list_transform([{{ words }}], lambda nb__words: list_concat(
        {%- for size in range(2, (longest if longest is number else sqlnb.limits().ngrams) + 1) %}
        list_transform(
            range(1, case when {{ longest }} >= {{ size }} then len(nb__words) - {{ size - 2 }} else 1 end),
            lambda nb__at: nb__words[nb__at]
                {%- for offset in range(1, size) %} || ' ' || nb__words[nb__at + {{ offset }}]{% endfor %}
        ),
        {%- endfor %}
        []
    ))[1]
    {%- endset -%}
    {%- if unless -%}
        list_filter({{ phrases }}, lambda nb__phrase: not {{ sqlnb.matches('nb__phrase', unless) }})
    {%- else -%}
        {{ phrases }}
    {%- endif -%}
{%- endmacro %}

{#- A dict that has the same keys in every row arrives as a struct. -#}
{% macro duckdb__sqlnb_entries(x, form) %}
    {%- if form == 'list' -%}
        {{ return(['list_transform(' ~ x ~ ', lambda nb__item: ' ~ sqlnb.any_key('nb__item') ~ ')', none]) }}
    {%- endif -%}
    {%- set map = 'cast(' ~ x ~ ' as map(varchar, double))' -%}
    {{ return(['map_keys(' ~ map ~ ')', 'map_values(' ~ map ~ ')']) }}
{% endmacro %}


{% macro duckdb__sqlnb_numbered(steps, name, source, columns, is_table) %}
{% call sqlnb.step(steps, name, materialized=not is_table) %}
    -- The rows, each with a number.
    select {{ (columns + [('rowid + 1' if is_table else 'row_number() over ()') ~ ' as nb__row']) | join(', ') }}
    from {{ source }}
{% endcall %}
{% endmacro %}

{#- A thread takes a whole row group, of 122,880 rows. -#}
{% macro duckdb__sqlnb_is_read_by_one_thread(table) %}{{ return(run_query('select count(*) from ' ~ table)[0][0] < 150000) }}{% endmacro %}

{#- Threads can race in a window that has no keys, and crash the database. -#}
{% macro duckdb__sqlnb_over_all() %}over (partition by 1){% endmacro %}

{#- OFFSET 0 gives the same plan, and a warning about the order of rows. -#}
{% macro duckdb__sqlnb_joined_first() %}limit 1e18{% endmacro %}

{#- DuckDB overrates a model's rows, and underrates cells. What is packed into one row passes for one. -#}
{% macro duckdb__sqlnb_looked_up(query) -%}
    select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from ({{ query }}) as nb__each)
{%- endmacro %}


{#- A cast to ENUM is a hash lookup that needs no join. With no arithmetic around it, DuckDB does it
    once for each value of a compressed column, so spare members take the first positions. -#}
{% macro duckdb__sqlnb_position_among(key, texts) -%}
    {%- if '\x00' in texts | join or 'nb__' in texts | join -%}
        (list_position([{{ sqlnb.literals(texts) }}], {{ key }}) + 2)
    {%- else -%}
        cast(enum_code(try_cast({{ key }} as enum('nb__0', 'nb__1', 'nb__2', {{ sqlnb.literals(texts) }}))) as bigint)
    {%- endif -%}
{%- endmacro %}

{#- Constant `records` as a list of structs with `fields`. A record is its numbers as text, with
    commas between.

    One string parses far faster than its numbers would. -#}
{% macro record_list(records, fields) -%}
    cast('[({{ records | join('), (') }})]' as struct({{ fields | join(' double, ') }} double)[])
{%- endmacro %}

{% macro duckdb__sqlnb_real_list(numbers) %}cast('{{ numbers | map('float') | list }}' as double[]){% endmacro %}

{#- A list of integers, from [integer, how many times] runs. -#}
{% macro repeated_integers(runs) -%}
    flatten(list_transform(cast('{{ runs }}' as bigint[][]), lambda nb__run: repeat([nb__run[1]], nb__run[2])))
{%- endmacro %}

{#- The sum of a list's numbers, each times its constant in `numbers`. None may be NULL. -#}
{% macro dot_product(list, numbers) %}list_inner_product({{ list }}, {{ sqlnb.real_list(numbers) }}){% endmacro %}
