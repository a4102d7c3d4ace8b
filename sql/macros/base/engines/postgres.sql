{#- The primitives on PostgreSQL. Their contracts are in primitives.sql.

    None may depend on a session's settings, since a view or a saved query runs in other sessions.
    A subquery that reads the outer row keeps the whole plan from running in parallel, so the
    common ones have none. -#}

{#- A select list holds 1,664 columns. -#}
{% macro postgres__sqlnb_traits() %}{{ return(dict(sqlnb.default__sqlnb_traits(), is_row_store=true, has_search=true, most_columns=1500)) }}{% endmacro %}

{% macro postgres__sqlnb_name_as_kept(name) %}{{ return(name.encode()[:63].decode('utf-8', 'ignore')) }}{% endmacro %}

{#- Only an E string reads a backslash the same under either standard_conforming_strings. -#}
{% macro postgres__sqlnb_literals(texts) -%}
    {%- for text in texts -%}
        {%- if text is none -%}
            null
        {%- elif '\x00' in text | string -%}
            {{ sqlnb.refuse('PostgreSQL cannot hold the NUL character in ' ~ sqlnb.remark(text) ~ '. Remove it first.') }}
        {%- else -%}
            {{ 'E' if '\\' in text | string }}'{{ text | replace('\\', '\\\\') | replace("'", "''") }}'
        {%- endif -%}
        {{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{% macro postgres__sqlnb_real(number) %}float8 '{{ number }}'{% endmacro %}

{% macro postgres__sqlnb_constant_rows(types, rows) -%}
(
    select * from unnest(
    {%- for type in types.values() %}
        {%- set cells = rows | map(attribute=loop.index0) | list %}
        {% if type == 'text' -%}
        {{ sqlnb.bytewise('cast(array[' ~ sqlnb.literals(cells) ~ '] as text[])') }}
        {%- else -%}
        cast('{{ '{' ~ cells | join(',') | replace('None', 'NULL') ~ '}' }}' as float8[])
        {%- endif %}{{ ',' if not loop.last }}
    {%- endfor %}
    ) as nb__constants ({{ types | join(', ') }})
)
{%- endmacro %}

{#- Plain SQL cannot raise, but a cast that fails repeats its text. Unlike `||`, concat is never
    worked out ahead by the planner. -#}
{% macro postgres__sqlnb_fail(message) %}cast(concat('sqlnb: ', {{ message }}) as boolean){% endmacro %}


{#- Read from a row of NULLs, so that a query does as well as a table. A domain counts as its base
    type, and an enum's name is written in full and in quotes, which is how its form is known. -#}
{% macro postgres__sqlnb_column_types(relation) %}
    {%- set blank = '(select nb__rows.* from (select 1) as nb__one left join (select * from ' ~ relation ~ ' limit 0) as nb__rows on true) as nb__blank' -%}
    {%- set names = run_query('select json_object_keys(row_to_json(nb__blank.*)) from ' ~ blank) | map('first') | list -%}
    {%- set aliases = [] -%}
    {%- for name in names %}{% do aliases.append('nb__c' ~ loop.index) %}{% endfor -%}
    {%- set query -%}
        select case typtype
            when 'e' then (select '"' || replace(nspname, '"', '""') from pg_namespace where oid = typnamespace) || '"."' || replace(typname, '"', '""') || '"'
            else format_type(pg_type.oid, -1)
        end
        from {{ blank }} ({{ aliases | join(', ') }})
        cross join unnest(array[
            {%- for alias in aliases %}pg_typeof(coalesce({{ alias }}, null)){{ ', ' if not loop.last }}{% endfor -%}
        ]) with ordinality as nb__found (type, place)
        join pg_type on pg_type.oid = type
        order by place
    {%- endset -%}
    {%- set pairs = [] -%}
    {%- for row in (run_query(query) if names else []) %}{% do pairs.append([names[loop.index0], row[0]]) %}{% endfor -%}
    {{ return(pairs) }}
{% endmacro %}

{#- Grants on columns allow neither `select *`, unless they cover them all, nor `ctid`. -#}
{% macro postgres__sqlnb_granted(table) %}
    {%- set query -%}
        select cast(attname as text), has_column_privilege(attrelid, attnum, 'select') from pg_attribute
        where attrelid = to_regclass({{ sqlnb.literal(table) }}) and attnum > 0 and not attisdropped
            and has_any_column_privilege(attrelid, 'select') and not has_table_privilege(attrelid, 'select')
        order by attnum
    {%- endset -%}
    {%- set names, withheld = [], [] -%}
    {%- for name, may_read in run_query(query) -%}
        {%- do names.append(sqlnb.quoted(name)) if may_read else withheld.append(name) -%}
    {%- endfor -%}
    {{ return({'sql': '(select ' ~ names | join(', ') ~ ' from ' ~ table ~ ') as nb__granted' if names else table, 'withheld': withheld}) }}
{% endmacro %}

{% macro postgres__sqlnb_form_patterns() %}
    {{ return([
        ['list', '\\]$'],
        ['text', '(?i)^(text|varchar|character varying|character|bpchar|name|"char"|(.*[.])?citext)$'],
        ['integer', '(?i)^(smallint|integer|bigint)$'],
        ['float', '(?i)^(real|double precision)$'],
        ['decimal', '(?i)^numeric$'],
        ['boolean', '(?i)^boolean$'],
        ['enum', '^".*"[.]".*"$'],
        ['uuid', '(?i)^uuid$'],
        ['date', '(?i)^date$'],
        ['zoned', '(?i)^timestamp with time zone$'],
        ['timestamp', '(?i)^timestamp without time zone$'],
        ['time', '(?i)^time without time zone$'],
        ['interval', '(?i)^interval$'],
        ['json', '(?i)^jsonb?$'],
    ]) }}
{% endmacro %}

{% macro postgres__sqlnb_forms_with_nan() %}{{ return(['float', 'decimal']) }}{% endmacro %}

{% macro postgres__sqlnb_type_name(kind) %}{{ return({'text': 'text', 'real': 'double precision', 'integer': 'bigint'}[kind]) }}{% endmacro %}

{% macro postgres__sqlnb_type_of(x) %}format_type(pg_typeof(coalesce({{ x }}, null)), -1){% endmacro %}

{% macro postgres__sqlnb_retyped(x, form) -%}
    cast(cast({{ x }} as text) as {{ {'decimal': 'numeric', 'float': 'float8', 'zoned': 'timestamptz'}.get(form, form) }})
{%- endmacro %}

{% macro postgres__sqlnb_as_real(x) %}cast({{ x }} as float8){% endmacro %}

{#- In bytes' order: a column's own collation may ignore case, or refuse regular expressions. -#}
{% macro postgres__sqlnb_as_text(x) %}(cast({{ x }} as text) collate "C"){% endmacro %}

{#- A view or a saved query cannot choose its reader's settings. -#}
{% macro postgres__sqlnb_usually_spelled(text, form) -%}
    {%- set name, usual = {'float': ['extra_float_digits', ['1', '2', '3']], 'interval': ['intervalstyle', ['postgres']]}[form] -%}
    {%- set remedy = 'This session spells ' ~ form ~ 's otherwise than models do. Run: set ' ~ name ~ ' = ' ~ usual[0] -%}
    case when current_setting('{{ name }}') in ({{ sqlnb.literals(usual) }}) then {{ text }} when {{ sqlnb.fail(sqlnb.literal(remedy)) }} then null end
{%- endmacro %}

{% macro postgres__sqlnb_as_type_or_null(x, type) -%}
    {%- set form = sqlnb.form(type) -%}
    {%- set limit = {'smallint': 2 ** 15, 'integer': 2 ** 31, 'bigint': 2 ** 63, 'real': 3e38}.get(type | lower) -%}
    {%- if form == 'enum' -%}
        (select nb__member from unnest(enum_range(cast(null as {{ type }}))) as nb__member where {{ sqlnb.as_text('nb__member') }} = {{ sqlnb.as_text(x) }})
    {%- elif form == 'uuid' -%}
        case when {{ sqlnb.matches(sqlnb.as_text(x), '^[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}$') }} then cast({{ sqlnb.as_text(x) }} as uuid) end
    {%- elif limit -%}
        case when abs({{ sqlnb.as_real(x) }}) < {{ limit }} - 0.5 then cast({{ x }} as {{ type }}) end
    {%- else -%}
        cast({{ x }} as {{ type }})
    {%- endif -%}
{%- endmacro %}

{% macro postgres__sqlnb_bytewise(text) %}({{ text }} collate "C"){% endmacro %}

{% macro postgres__sqlnb_natural_order(x) -%}
    case when pg_typeof({{ x }}) in (select oid from pg_type where typcategory in ('E', 'S')) then {{ sqlnb.as_text(x) }} end, {{ x }}
{%- endmacro %}

{% macro postgres__sqlnb_in_utc(x, form) -%}
    {%- if form in ('date', 'timestamp', 'zoned') -%}
        {%- set moment = "(cast(" ~ x ~ " as timestamptz) at time zone 'UTC')" if form == 'zoned' else 'cast(' ~ x ~ ' as timestamp)' -%}
        nullif(nullif({{ moment }}, 'infinity'), '-infinity')
    {%- else -%}
        cast({{ x }} as {{ form }})
    {%- endif -%}
{%- endmacro %}

{#- JSON has ISO dates whatever DateStyle says. -#}
{% macro postgres__sqlnb_moment_text(x) %}{{ sqlnb.bytewise("replace(to_jsonb(" ~ x ~ ") #>> '{}', 'T', ' ')") }}{% endmacro %}

{% macro postgres__sqlnb_seconds(x) %}date_part('epoch', {{ x }}){% endmacro %}

{% macro postgres__sqlnb_from_seconds(x) %}(to_timestamp(floor({{ x }})) at time zone 'UTC'){% endmacro %}

{#- The hashes of numbers keep only 32 of their bits. -#}
{% macro postgres__sqlnb_digest(x) %}hashtextextended(cast(row({{ x }}) as text), 0){% endmacro %}

{% macro postgres__sqlnb_uniform(digest) %}({{ sqlnb.digest(digest) }} / {{ sqlnb.real(2 ** 64) }} + {{ sqlnb.real(0.5) }}){% endmacro %}

{#- An underflow is an error here. The cut leaves room to divide by the number of classes. -#}
{% macro postgres__sqlnb_decayed(x) %}case when {{ x }} < -690 then 0 else exp({{ x }}) end{% endmacro %}

{% macro postgres__sqlnb_flushed(x) %}({{ x }} + {{ sqlnb.real(1e-100) }} - {{ sqlnb.real(1e-100) }}){% endmacro %}

{#- `round` takes a double's halves to the even side. -#}
{% macro postgres__sqlnb_rounded(x) %}trunc({{ x }} + sign({{ x }}) * {{ sqlnb.real(0.49999999999999994) }}){% endmacro %}


{% macro postgres__sqlnb_matches(text, pattern) %}({{ sqlnb.bytewise(text) }} ~ {{ sqlnb.literal(pattern) }}){% endmacro %}

{#- No pattern of ours matches a space, so spaces can part the matches. -#}
{% macro postgres__sqlnb_all_matches(text, pattern) -%}
    array_remove({{ sqlnb.split_at_spaces(sqlnb.replace_matches(text, '(' ~ pattern ~ ')|.', '\\1 ')) }}, '')
{%- endmacro %}

{% macro postgres__sqlnb_replace_matches(text, pattern, replacement) -%}
    regexp_replace({{ sqlnb.bytewise(text) }}, {{ sqlnb.literal(pattern) }}, {{ sqlnb.literal(replacement) }}, 'g')
{%- endmacro %}

{% macro postgres__sqlnb_composed(text) %}normalize({{ text }}, nfc){% endmacro %}

{#- Only ICU lowers every script in any database. It would give İ a second dot, and Σ a final form. -#}
{% macro postgres__sqlnb_lower_case(text) -%}
    replace(lower(replace({{ text }}, 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ')
{%- endmacro %}

{% macro postgres__sqlnb_split_at_spaces(text) %}string_to_array({{ text }}, ' '){% endmacro %}


{% macro postgres__sqlnb_list_of(items) %}array[{{ items | join(', ') }}]{% endmacro %}

{% macro postgres__sqlnb_list_item(list, position) %}({{ list }})[{{ position }}]{% endmacro %}

{% macro postgres__sqlnb_concatenated(lists) %}({{ lists | join(' || ') }}){% endmacro %}

{% macro postgres__sqlnb_list_length(list) %}cardinality({{ list }}){% endmacro %}

{% macro postgres__sqlnb_without_repeats(list) %}array(select distinct nb__item from unnest({{ list }}) as nb__item){% endmacro %}

{% macro postgres__sqlnb_gathered(x, order) %}array_agg({{ x }} order by {{ order }}){% endmacro %}

{% macro postgres__sqlnb_phrases(words, longest, unless) -%}
    array(
        select nb__phrase
        from (select {{ words }} as nb__words offset 0) as nb__bound
        cross join generate_series(1, {{ (longest if longest is number else sqlnb.limits().ngrams) - 1 }}) as nb__more
        cross join unnest(nb__words[nb__more + 1:]) with ordinality as nb__ends (nb__word, nb__at)
        cross join lateral (select array_to_string(nb__words[nb__at:nb__at + nb__more], ' ') as nb__phrase) as nb__joined
        where nb__more < {{ longest }} {%- if unless %} and not {{ sqlnb.matches('nb__phrase', unless) }}{% endif %}
    )
{%- endmacro %}

{#- A JSON object maps tokens to counts, and a JSON array lists tokens. -#}
{% macro postgres__sqlnb_entries(x, form) %}
    {%- if form == 'list' -%}
        {%- set keys = 'array(select ' ~ sqlnb.any_key('nb__item') ~ ' from unnest(' ~ x ~ ') as nb__item)' -%}
        {{ return(['case when ' ~ x ~ ' is not null then ' ~ keys ~ ' end', none]) }}
    {%- endif -%}
    {%- set json = 'cast(' ~ x ~ ' as jsonb)' -%}
    {%- set lists = [] -%}
    {%- for of_object, of_array in [
        ['key', 'value'],
        ["case jsonb_typeof(value) when 'number' then " ~ sqlnb.as_real('value') ~ ' end', sqlnb.real(1)],
    ] -%}
        {%- set list -%}
            case jsonb_typeof({{ json }})
                when 'object' then array(select {{ of_object }} from (select {{ json }} as nb__json) as nb__bound, jsonb_each(nb__json))
                when 'array' then array(select {{ of_array }} from (select {{ json }} as nb__json) as nb__bound, jsonb_array_elements_text(nb__json))
            end
        {%- endset -%}
        {%- do lists.append(list) -%}
    {%- endfor -%}
    {{ return([sqlnb.bytewise(lists[0]), lists[1]]) }}
{% endmacro %}


{#- Rows that go by their place on disk can be read in parallel. Partitions repeat those places. -#}
{% macro postgres__sqlnb_numbered(steps, name, source, columns, is_table) %}
    {%- set has_ids = is_table and run_query(
        "select 1 from pg_class where relkind = 'r' and not relhassubclass and oid = to_regclass(" ~ sqlnb.literal(source) ~ ')'
    ) | length -%}
{% call sqlnb.step(steps, name, materialized=not has_ids) %}
    -- The rows, each with a number.
    select {{ (columns + [('ctid' if has_ids else 'row_number() over ()') ~ ' as nb__row']) | join(', ') }}
    from {{ source }}
{% endcall %}
{% endmacro %}

{% macro postgres__sqlnb_one_for_each(key, columns, rows) -%}
    select distinct on ({{ key }}) {{ ([key] + columns) | join(', ') }} from {{ rows }}
{%- endmacro %}

{#- SELECTs that count `rows` (see `counted_rows`) by class and by each of `groupings`, in few scans. A
    grouping has `keys`, which name expressions, and `cells`, which `stacked` makes of those names. Each
    SELECT has the cells' columns, class, row_count and n. Other groupings' cells come with NULL keys.

    Workers cannot share grouping sets, but each can take a branch of a union, so each gets a scan.
    An order that sorts nothing keeps the planner from dividing that scan instead.

    The planner would rather sort than hash sets that it takes to be large. Both conditions say only
    that a row has a class, in a way that makes it expect few. -#}
{% macro counted_together(rows, groupings) %}
    {%- set processes = run_query("select current_setting('max_parallel_workers_per_gather')")[0][0] | int + 1 -%}
    {%- set count = [[processes, groupings | length] | min, groupings | length // 12 + 1] | max -%}
    {%- set selects = [] -%}
    {%- for scan in range(count) if groupings[scan:] -%}
        {%- set keys, sets, cells = {}, [], [] -%}
        {%- for grouping in groupings[scan::count] -%}
            {%- do keys.update(grouping['keys']) -%}
            {%- do sets.append('(' ~ grouping['keys'] | join(', ') ~ ')') -%}
            {%- do cells.extend(grouping.cells) -%}
        {%- endfor -%}
        {%- set select -%}
            select {{ sqlnb.stacked(cells) }}, class, row_count, n
            from (
                select {{ keys | join(', ') }}, class, count(*) as row_count, {{ 'sum(nb__w)' if rows.weight else rows.n }} as n
                from (
                    select {{ sqlnb.aliased(keys) }},
                        {{ rows.weight ~ ' as nb__w, ' if rows.weight }}{{ rows.class }} as class
                    from (select * from {{ rows.from }} order by {{ sqlnb.real(0) }} {{ sqlnb.fenced() }}) as nb__undivided
                    where num_nulls({{ rows.class }}) = 0 and num_nonnulls({{ rows.class }}) = 1
                ) as nb__keyed
                group by class, grouping sets ({{ sets | join(', ') }})
            ) as nb__grouped
        {%- endset -%}
        {%- do selects.append(select) -%}
    {%- endfor -%}
    {{ return(selects) }}
{% endmacro %}

{#- The planner takes each step of a model for one row, and would loop over one side for each row of
    the other. A view cannot forbid that, but a full join is never made so. -#}
{% macro postgres__sqlnb_joined_in_bulk(left, right, keys, keeps_left) -%}
(
    select *
    from (select *, 1 as nb__in_left from {{ left }}) as nb__left
    full join (select *, 1 as nb__in_right from {{ right }}) as nb__right using ({{ keys }})
    where num_nulls(nb__in_left{{ ', nb__in_right' if not keeps_left }}) = 0
    {{ sqlnb.fenced() }}
) as nb__both
{%- endmacro %}

{#- Compiling one of our long queries takes longer than running it. -#}
{% macro postgres__sqlnb_prepare_planner() %}
    {%- do run_query('set local jit = off; set local enable_nestloop = off; set local extra_float_digits = 3; set local intervalstyle = postgres') -%}
{% endmacro %}

{#- Quoted, the 0 needs no cast. Behind one the planner would take it for a real offset, which workers cannot share. -#}
{% macro postgres__sqlnb_fenced() %} offset '0'{% endmacro %}


{#- A double that stands in for a text, and is the same on every server. -#}
{% macro text_hash(text) %}cast(hashtextextended({{ sqlnb.bytewise(text) }}, 0) as float8){% endmacro %}

{#- How many of the rising constants `edges` are at most x. NaN is above them all. -#}
{% macro edges_reached(x, edges) %}width_bucket({{ x }}, {{ sqlnb.real_list(edges) }}){% endmacro %}

{#- A JSON object is searched by halves, and an array only from its start. -#}
{% macro postgres__sqlnb_position_among(key, texts) -%}
    {%- if texts | length <= 16 -%}
        case {{ key }} {%- for text in texts %} when {{ sqlnb.literal(text) }} then {{ loop.index + 2 }}{% endfor %} end
    {%- else -%}
        cast(jsonb_object(array[{{ sqlnb.literals(texts) }}], '{{ '{' ~ range(3, texts | length + 3) | join(',') ~ '}' }}') ->> {{ key }} as integer)
    {%- endif -%}
{%- endmacro %}

{% macro postgres__sqlnb_real_list(numbers) %}cast('{{ '{' ~ numbers | join(',') ~ '}' }}' as float8[]){% endmacro %}
