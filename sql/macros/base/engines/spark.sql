{#- The primitives on Spark. Their contracts are in primitives.sql.

    None may depend on the session's time zone, on whether it is in ANSI mode, or on how it reads
    a backslash. -#}

{% macro spark__sqlnb_traits() %}{{ return(dict(sqlnb.default__sqlnb_traits(), shares_ctes=false, broadcasts=true)) }}{% endmacro %}

{#- Spark replaces ${name} anywhere in a query, even between quotes. A name parts the $ from the
    bracket with a variable that is empty. -#}
{% macro spark__sqlnb_quoted(name) %}`{{ name | replace('`', '``') | replace('${', '$${nb__unset}{') }}`{% endmacro %}

{#- A cast keeps the padding of CHAR(n), so such a column has a mark that tells `as_text` to trim it. -#}
{% macro spark__sqlnb_column_sql(name, type) %}{{ sqlnb.quoted(name) }}{{ sqlnb.spark_padding_mark() if type.startswith('char(') }}{% endmacro %}
{% macro spark_padding_mark() %}/* padded */{% endmacro %}

{#- No escape, doubled quote or raw string means the same under either escapedStringLiterals. Text
    that would need one is percent-encoded, and the optimiser decodes it once. -#}
{% macro spark__sqlnb_literals(texts) -%}
    {%- for text in texts -%}
        {%- if text is none -%}
            null
        {%- elif '\\' in text | string or "'" in text | string or '${' in text | string -%}
            url_decode('{{ text | replace('%', '%25') | replace('+', '%2B') | replace('\\', '%5C') | replace("'", '%27') | replace('${', '%24{') }}')
        {%- else -%}
            '{{ text }}'
        {%- endif -%}
        {{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{#- One string parses far faster than its cells would. -#}
{% macro spark__sqlnb_constant_rows(types, rows) -%}
(
    select inline(arrays_zip(
    {%- for type in types.values() %}
        {%- set cells = rows | map(attribute=loop.index0) | list %}
        {{ sqlnb.spark_texts(cells) if type == 'text' else sqlnb.real_list(cells) }}{{ ',' if not loop.last }}
    {%- endfor %}
    )) as ({{ types | join(', ') }})
)
{%- endmacro %}

{#- A list of many texts is quicker to parse as one. -#}
{% macro spark_texts(texts) -%}
    {%- if texts | length <= 32 or none in texts or '\x1f' in texts | join -%}
        cast(array({{ sqlnb.literals(texts) }}) as array<string>)
    {%- else -%}
        split({{ sqlnb.literal(texts | join('\x1f')) }}, chr(31))
    {%- endif -%}
{%- endmacro %}

{% macro spark__sqlnb_fail(message) %}cast(raise_error('sqlnb: ' || {{ message }}) as boolean){% endmacro %}


{#- Describing a query would call CHAR(n) a string. Python reads the schema instead. -#}
{% macro spark__sqlnb_column_types(relation) %}
    {%- set view = 'nb__' ~ local_md5(invocation_id ~ thread_id) -%}
    {%- do run_query('create or replace temporary view ' ~ view ~ ' as select * from ' ~ relation) -%}
    {%- set pairs = [] -%}
    {%- for row in run_query('describe table ' ~ view) -%}
        {%- do pairs.append([row[0], row[1]]) -%}
    {%- endfor -%}
    {%- do run_query('drop view ' ~ view) -%}
    {{ return(pairs) }}
{% endmacro %}

{% macro spark__sqlnb_form_patterns() %}
    {{ return([
        ['list', '(?i)^array<'],
        ['text', '(?i)^(string|varchar|char)'],
        ['integer', '(?i)^(tinyint|smallint|int|bigint|decimal.[0-9]+,0.)$'],
        ['float', '(?i)^(float|double)$'],
        ['decimal', '(?i)^decimal'],
        ['boolean', '(?i)^boolean$'],
        ['date', '(?i)^date$'],
        ['timestamp', '(?i)^timestamp_ntz'],
        ['zoned', '(?i)^timestamp'],
        ['time', '(?i)^time'],
        ['interval', '(?i)^interval (day|hour|minute|second)'],
        ['map', '(?i)^map<.*,([a-z]*int|float|double|decimal[^<>]*)>$'],
        ['struct', '(?i)^struct<'],
        ['null', '(?i)^void$'],
    ]) }}
{% endmacro %}

{% macro spark__sqlnb_type_name(kind) %}{{ return({'text': 'string', 'real': 'double', 'integer': 'bigint'}[kind]) }}{% endmacro %}

{% macro spark__sqlnb_retyped(x, form) -%}
    {%- set type = {'decimal': 'string', 'float': 'double', 'date': 'date', 'timestamp': 'timestamp_ntz', 'zoned': 'timestamp_ltz'}[form] -%}
    {{ sqlnb.as_type_or_null(sqlnb.as_text(x), type) }}
{%- endmacro %}

{% macro spark__sqlnb_as_text(x) -%}
    cast({{ 'rtrim(' ~ x ~ ')' if (x | string).endswith(sqlnb.spark_padding_mark()) else x }} as string)
{%- endmacro %}

{#- Java takes to exponents below 0.001 and from ten million. -#}
{% macro spark__sqlnb_real_text(x) -%}
    case when abs({{ x }}) between 1e-4 and 1e15 then {{ sqlnb.float_key(x) }} else lower({{ sqlnb.as_text(x) }}) end
{%- endmacro %}

{#- A cast drops the collation. -#}
{% macro spark__sqlnb_bytewise(text) %}{{ sqlnb.as_text(text) }}{% endmacro %}

{% macro spark__sqlnb_natural_order(x) %}{{ x }}{% endmacro %}

{#- Everything is counted from 1970, times and intervals too. Going by the session's clock would
    confuse the hour that is repeated each autumn. -#}
{% macro spark__sqlnb_in_utc(x, form) -%}
    {%- if form in ('date', 'timestamp') -%}
        cast({{ x }} as timestamp_ntz)
    {%- elif form == 'zoned' -%}
        {{ sqlnb.spark_since_1970('unix_micros(cast(' ~ x ~ ' as timestamp_ltz))') }}
    {%- else -%}
        ({{ sqlnb.spark_epoch() }} + {{ '(cast(' ~ x ~ " as time) - time'00:00:00')" if form == 'time' else x }})
    {%- endif -%}
{%- endmacro %}

{% macro spark__sqlnb_seconds(x) %}cast(cast({{ x }} - {{ sqlnb.spark_epoch() }} as decimal(19, 6)) as double){% endmacro %}

{% macro spark__sqlnb_from_seconds(x) %}{{ sqlnb.spark_since_1970('floor(' ~ x ~ ') * 1000000') }}{% endmacro %}

{% macro spark_epoch() %}timestamp_ntz'1970-01-01'{% endmacro %}

{% macro spark_since_1970(microseconds) %}({{ sqlnb.spark_epoch() }} + {{ microseconds }} * interval '0.000001' second){% endmacro %}

{#- Of several values xxhash64 would skip the NULLs, and it refuses maps. -#}
{% macro spark__sqlnb_digest(x) %}xxhash64(to_json(struct({{ x }}), {{ sqlnb.spark_json_options() }})){% endmacro %}

{% macro spark__sqlnb_cell_digest(x) %}xxhash64({{ x }}){% endmacro %}

{% macro spark_json_options() -%}
    map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')
{%- endmacro %}

{% macro spark__sqlnb_uniform(digest) %}(xxhash64({{ digest }}) / {{ sqlnb.real(2 ** 64) }} + {{ sqlnb.real(0.5) }}){% endmacro %}

{#- `floor` gives a BIGINT, which a large number does not fit. -#}
{% macro spark__sqlnb_floored(x) %}case when abs({{ x }}) < 9e18 then floor({{ x }}) else {{ x }} end{% endmacro %}


{% macro spark__sqlnb_matches(text, pattern) %}regexp_like({{ text }}, {{ sqlnb.literal(pattern) }}){% endmacro %}

{% macro spark__sqlnb_all_matches(text, pattern) %}regexp_extract_all({{ text }}, {{ sqlnb.literal(pattern) }}, 0){% endmacro %}

{% macro spark__sqlnb_replace_matches(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ sqlnb.literal(pattern) }}, {{ sqlnb.literal(replacement | replace('\\', '$')) }})
{%- endmacro %}

{#- Spark has no function for it, but brings ICU for its collations. Of the JVM's ways to
    normalise, only this one takes nothing but text and a boolean. -#}
{% macro spark__sqlnb_composed(text) %}java_method('com.ibm.icu.text.Normalizer', 'compose', {{ text }}, false){% endmacro %}

{#- `lower` would give İ a second dot, and Σ a final form. -#}
{% macro spark__sqlnb_lower_case(text) %}replace(lower(replace({{ text }}, 'İ', 'i')), 'ς', 'σ'){% endmacro %}

{#- Java tests one table for a class of single characters, and a chain of conditions for ranges. -#}
{% macro spark__sqlnb_ascii_words(text) -%}
    {%- set others %}[{% for code in range(128) if not ('%c' % code).isalnum() %}\x{{ '%02x' % code }}{% endfor %}]{% endset -%}
    split({{ text }}, {{ sqlnb.literal(others) }})
{%- endmacro %}

{% macro spark__sqlnb_split_at_spaces(text) %}split({{ text }}, ' '){% endmacro %}


{% macro spark__sqlnb_list_of(items) %}array({{ items | join(', ') }}){% endmacro %}

{% macro spark__sqlnb_list_item(list, position) %}get({{ list }}, cast({{ position }} as int) - 1){% endmacro %}

{% macro spark__sqlnb_no_list(kind) %}cast(null as array<{{ sqlnb.type_name(kind) }}>){% endmacro %}

{% macro spark__sqlnb_concatenated(lists) -%}
    concat({% for list in lists %}coalesce({{ list }}, array()){{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro spark__sqlnb_list_length(list) %}array_size({{ list }}){% endmacro %}

{% macro spark__sqlnb_without_repeats(list) %}array_distinct({{ list }}){% endmacro %}

{% macro spark__sqlnb_gathered(x, order) %}sort_array(collect_list(struct({{ order }}, {{ x }} as nb__item))).nb__item{% endmacro %}

{#- The one-element list binds `words` to a name, so that it is computed once. -#}
{% macro spark__sqlnb_phrases(words, longest, unless) -%}
    {%- set phrases -%}
    flatten(transform(array({{ words }}), nb__words -> concat(
        {%- for size in range(2, (longest if longest is number else sqlnb.limits().ngrams) + 1) %}
        transform(
            slice(nb__words, 1, case when {{ longest }} >= {{ size }} then greatest(array_size(nb__words) - {{ size - 1 }}, 0) else 0 end),
            (nb__word, nb__at) -> nb__word {%- for offset in range(1, size) %} || ' ' || nb__words[nb__at + {{ offset }}]{% endfor %}
        ),
        {%- endfor %}
        array()
    )))
    {%- endset -%}
    {%- if unless -%}
        filter({{ phrases }}, nb__phrase -> not {{ sqlnb.matches('nb__phrase', unless) }})
    {%- else -%}
        {{ phrases }}
    {%- endif -%}
{%- endmacro %}

{% macro spark__sqlnb_entries(x, form) %}
    {%- if form == 'list' -%}
        {{ return(['transform(' ~ x ~ ', nb__item -> ' ~ sqlnb.any_key('nb__item') ~ ')', none]) }}
    {%- endif -%}
    {%- set map = 'from_json(to_json(' ~ x ~ "), 'map<string, double>')" if form == 'struct' else x -%}
    {{ return(['cast(map_keys(' ~ map ~ ') as array<string>)', 'cast(map_values(' ~ map ~ ') as array<double>)']) }}
{% endmacro %}


{% macro spark__sqlnb_exploded(lists) -%}
    {%- if lists | length == 1 -%}
        explode({{ lists.values() | first }}) as {{ lists | first }}
    {%- else -%}
        inline(arrays_zip({{ lists.values() | join(', ') }})) as ({{ lists | join(', ') }})
    {%- endif -%}
{%- endmacro %}

{% macro spark__sqlnb_stacked(rows) -%}
    inline(array(
    {%- for row in rows -%}
        named_struct({% for name in rows[0] %}'{{ name }}', {{ row[name] }}{{ ', ' if not loop.last }}{% endfor %}){{ ', ' if not loop.last }}
    {%- endfor -%}
    ))
{%- endmacro %}

{#- An id holds its partition's number above its 33rd bit. Adding up the sizes of the partitions
    closes the gaps without bringing the rows together. -#}
{% macro spark__sqlnb_numbered(steps, name, source, columns, is_table) %}
{% call sqlnb.step(steps, name, materialized=true) %}
    -- The rows, each with a number.
    {%- if is_table %}
    select {{ (columns + ['monotonically_increasing_id() + 1 as nb__row']) | join(', ') }} from {{ source }}
    {%- else %}
    with nb__identified as (select {{ (columns + ['monotonically_increasing_id() as nb__id']) | join(', ') }} from {{ source }})
    select /*+ broadcast(nb__partitions) */ * except (nb__id, nb__partition, nb__shift), nb__id + nb__shift as nb__row
    from nb__identified
    join (
        select nb__partition, sum(count(*)) over (order by nb__partition) - max(nb__id) as nb__shift
        from (select nb__id, shiftright(nb__id, 33) as nb__partition from nb__identified)
        group by nb__partition
    ) as nb__partitions on nb__partition = shiftright(nb__id, 33)
    {%- endif %}
{% endcall %}
{% endmacro %}

{% macro spark__sqlnb_as_they_come() %}order by null{% endmacro %}

{% macro spark__sqlnb_looked_up(query) %}select /*+ broadcast(nb__small) */ * from ({{ query }}) as nb__small{% endmacro %}

{#- Spark has no such hint. Python runs a materialized step apart instead. -#}
{% macro spark__sqlnb_materialized(wanted) %}{% endmacro %}

{#- Spark copies a CTE into each of its readers, unless it might give other rows each time. -#}
{% macro spark__sqlnb_computed_once(query) -%}
    select * from ({{ query }}) as nb__once where spark_partition_id() >= 0
{%- endmacro %}


{#- Spark fuses a stage into one Java method, which the JVM only interprets once it passes 8,000 bytes.
    A step with `zip_with` in it cannot be fused, and is compiled in small methods instead. Reading
    nb__zero twice keeps its step apart from the sum's. -#}
{% macro spark__sqlnb_compiler_lookups(plan) %}
    {%- set zero = 'array_size(zip_with(array(), array(), (nb__a, nb__b) -> 0))' -%}
    {%- set lookup = {'columns': {'nb__zero': zero}, 'terms': {plan.contrasts[0]: 'nb__zero * nb__zero * ' ~ zero}} -%}
    {{ return([lookup] if (plan.features + plan.pairs) | length * (plan.contrasts | length + 2) > 24 else []) }}
{% endmacro %}

{#- Spark searches a constant map key by key unless it has 1,000, so spare keys fill it. -#}
{% macro spark__sqlnb_position_among(key, texts) -%}
    {%- set stem = '-918273645546372' -%}
    {%- set spare = 0 if texts | length < 6 or stem in texts | join else [1000 - texts | length, 0] | max -%}
    {%- set keys = sqlnb.spark_texts(texts) -%}
    {%- if spare -%}
        {%- set keys = 'concat(' ~ keys ~ ', cast(sequence(' ~ stem ~ '001, ' ~ stem ~ '%03d' % spare ~ ') as array<string>))' -%}
    {%- endif -%}
    map_from_arrays({{ keys }}, sequence(3, {{ texts | length + spare + 2 }}))[{{ key }}]
{%- endmacro %}

{% macro spark__sqlnb_real_list(numbers) -%}
    {%- if numbers | length -%}
        try_cast(split('{{ numbers | join(',') }}', ',') as array<double>)
    {%- else -%}
        cast(array() as array<double>)
    {%- endif -%}
{%- endmacro %}
