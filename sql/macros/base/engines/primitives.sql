{#- Everything that differs by engine. Each engine's file implements these contracts. One that has
    no macro of its own for a primitive gets the `default__` beside the contract. dbt looks for them
    in the user's project first, so each is dispatched as `sqlnb_NAME`. -#}

{#- What decides the route through a query. A macro that only one engine's traits call for is in that
    engine's file, and is not dispatched.

    has_row_ids      a table's `rowid` counts its rows from 0
    has_structs      `record_list` and `repeated_integers` work
    shares_ctes      a CTE is planned once, however many read it
    is_row_store     a scan costs the same for one column as for all, and `counted_together` works
    has_search       `edges_reached` and `text_hash` work, and are the quickest lookups
    is_vectorised    `dot_product` works, and expressions run on a batch of rows at a time
    broadcasts       rows are spread over machines, and a join to a `looked_up` side leaves them in place
    hoists_lists     a constant list is quicker joined in than written in place
    sees_columns     a query can find out its input's columns as it runs (entry/dbt/unseen.sql)
    most_columns     how many columns the wide form may ask of a select list, or none -#}
{% macro traits() %}{{ return(adapter.dispatch('sqlnb_traits', 'sqlnb')()) }}{% endmacro %}
{% macro default__sqlnb_traits() %}
    {{ return({
        'has_row_ids': false,
        'is_vectorised': false,
        'has_structs': false,
        'shares_ctes': true,
        'is_row_store': false,
        'has_search': false,
        'broadcasts': false,
        'hoists_lists': false,
        'sees_columns': false,
        'most_columns': none,
    }) }}
{% endmacro %}

{#- Names and constants. Users' text enters a query through `quoted` and `literals` alone. -#}

{% macro quoted(name) %}{{ return(adapter.dispatch('sqlnb_quoted', 'sqlnb')(name)) }}{% endmacro %}
{% macro default__sqlnb_quoted(name) %}"{{ name | replace('"', '""') }}"{% endmacro %}

{#- How a query refers to a column of this type. It also serves as an alias. -#}
{% macro column_sql(name, type) %}{{ return(adapter.dispatch('sqlnb_column_sql', 'sqlnb')(name, type)) }}{% endmacro %}
{% macro default__sqlnb_column_sql(name, type) %}{{ sqlnb.quoted(name) }}{% endmacro %}

{#- The name that the engine keeps, if it cuts long ones short. -#}
{% macro name_as_kept(name) %}{{ return(adapter.dispatch('sqlnb_name_as_kept', 'sqlnb')(name)) }}{% endmacro %}
{% macro default__sqlnb_name_as_kept(name) %}{{ return(name) }}{% endmacro %}

{% macro literal(text) %}{{ return(sqlnb.literals([text])) }}{% endmacro %}

{#- Several, with commas between. None is NULL. -#}
{% macro literals(texts) %}{{ return(adapter.dispatch('sqlnb_literals', 'sqlnb')(texts)) }}{% endmacro %}

{#- A double-precision constant, safe after any operator. -#}
{% macro real(number) %}{{ return(adapter.dispatch('sqlnb_real', 'sqlnb')(number | float)) }}{% endmacro %}
{#- An exponent makes a constant DOUBLE, and is cheaper to plan than a cast. -#}
{% macro default__sqlnb_real(number) -%}
    {%- set text = number | string -%}
    {%- if text in ('inf', '-inf', 'nan') -%}
        cast('{{ text }}' as double)
    {%- else -%}
        {%- set constant = text if 'e' in text else (text[:-2] if text.endswith('.0') else text) ~ 'e0' -%}
        {{ '(' ~ constant ~ ')' if text[0] == '-' else constant }}
    {%- endif -%}
{%- endmacro %}

{#- Rows of Jinja constants as a relation. `types` maps each column to text or real. -#}
{% macro constant_rows(types, rows) %}{{ return(adapter.dispatch('sqlnb_constant_rows', 'sqlnb')(types, rows)) }}{% endmacro %}

{#- A condition that stops the query with this message when evaluated. -#}
{% macro fail(message) %}{{ return(adapter.dispatch('sqlnb_fail', 'sqlnb')(message)) }}{% endmacro %}


{#- Types. -#}

{#- A relation's [name, type] pairs. -#}
{% macro column_types(relation) %}{{ return(adapter.dispatch('sqlnb_column_types', 'sqlnb')(relation)) }}{% endmacro %}

{#- What this user may read of a table: its `sql`, to follow FROM, and the names of the `withheld` columns. -#}
{% macro granted(table) %}{{ return(adapter.dispatch('sqlnb_granted', 'sqlnb')(table)) }}{% endmacro %}
{% macro default__sqlnb_granted(table) %}{{ return({'sql': table, 'withheld': []}) }}{% endmacro %}

{#- [form, pattern] pairs that sort the engine's type names into forms. The first match wins. -#}
{% macro form_patterns() %}{{ return(adapter.dispatch('sqlnb_form_patterns', 'sqlnb')()) }}{% endmacro %}

{#- The forms of number that can hold NaN and infinities. -#}
{% macro forms_with_nan() %}{{ return(adapter.dispatch('sqlnb_forms_with_nan', 'sqlnb')()) }}{% endmacro %}
{% macro default__sqlnb_forms_with_nan() %}{{ return(['float']) }}{% endmacro %}

{#- The widest type of 'text', 'real' or 'integer'. -#}
{% macro type_name(kind) %}{{ return(adapter.dispatch('sqlnb_type_name', 'sqlnb')(kind)) }}{% endmacro %}
{% macro default__sqlnb_type_name(kind) %}{{ return({'text': 'varchar', 'real': 'double', 'integer': 'bigint'}[kind]) }}{% endmacro %}

{#- The name of a value's type, as `form_patterns` reads it. -#}
{% macro type_of(x) %}{{ return(adapter.dispatch('sqlnb_type_of', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_type_of(x) %}typeof({{ x }}){% endmacro %}

{#- x, which is of `form` whenever this is evaluated, in a way that binds for a value of any type. -#}
{% macro retyped(x, form) %}{{ return(adapter.dispatch('sqlnb_retyped', 'sqlnb')(x, form)) }}{% endmacro %}
{% macro default__sqlnb_retyped(x, form) %}{{ x }}{% endmacro %}

{#- A timestamp with any digits past the microsecond dropped. -#}
{% macro without_nanoseconds(x) %}{{ return(adapter.dispatch('sqlnb_without_nanoseconds', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_without_nanoseconds(x) %}{{ x }}{% endmacro %}

{% macro as_real(x) %}{{ return(adapter.dispatch('sqlnb_as_real', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_as_real(x) %}cast({{ x }} as double){% endmacro %}

{% macro as_text(x) %}{{ return(adapter.dispatch('sqlnb_as_text', 'sqlnb')(x)) }}{% endmacro %}

{#- `text`, which spells a float or an interval, or a failure if the session would spell it otherwise. -#}
{% macro usually_spelled(text, form) %}{{ return(adapter.dispatch('sqlnb_usually_spelled', 'sqlnb')(text, form)) }}{% endmacro %}
{% macro default__sqlnb_usually_spelled(text, form) %}{{ text }}{% endmacro %}

{#- A double for people to read, which has an exponent only if it is very small or very large. -#}
{% macro real_text(x) %}{{ return(adapter.dispatch('sqlnb_real_text', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_real_text(x) %}{{ sqlnb.as_text(x) }}{% endmacro %}

{#- x as `type`, in the engine's spelling, or NULL where it cannot be cast. -#}
{% macro as_type_or_null(x, type) %}{{ return(adapter.dispatch('sqlnb_as_type_or_null', 'sqlnb')(x, type)) }}{% endmacro %}
{% macro default__sqlnb_as_type_or_null(x, type) %}try_cast({{ x }} as {{ type }}){% endmacro %}

{#- Text that compares byte by byte, whatever the column's collation. -#}
{% macro bytewise(text) %}{{ return(adapter.dispatch('sqlnb_bytewise', 'sqlnb')(text)) }}{% endmacro %}

{#- An ORDER BY list that puts a value of any type in its natural order, and enums in byte order. -#}
{% macro natural_order(x) %}{{ return(adapter.dispatch('sqlnb_natural_order', 'sqlnb')(x)) }}{% endmacro %}

{#- A date or timestamp as a timestamp in UTC, or a time or interval as it is. -#}
{% macro in_utc(x, form) %}{{ return(adapter.dispatch('sqlnb_in_utc', 'sqlnb')(x, form)) }}{% endmacro %}

{#- A timestamp as 2024-01-31 09:30:00, with any fraction of a second. -#}
{% macro moment_text(x) %}{{ return(adapter.dispatch('sqlnb_moment_text', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_moment_text(x) %}{{ sqlnb.as_text(x) }}{% endmacro %}

{#- Seconds since 1970 or since midnight, and back to a timestamp. -#}
{% macro seconds(x) %}{{ return(adapter.dispatch('sqlnb_seconds', 'sqlnb')(x)) }}{% endmacro %}

{% macro from_seconds(x) %}{{ return(adapter.dispatch('sqlnb_from_seconds', 'sqlnb')(x)) }}{% endmacro %}

{#- 64 bits that stand in for a value, or a list of them, when only equality matters. -#}
{% macro digest(x) %}{{ return(adapter.dispatch('sqlnb_digest', 'sqlnb')(x)) }}{% endmacro %}

{#- A digest that may be quicker, of one plain value. -#}
{% macro cell_digest(x) %}{{ return(adapter.dispatch('sqlnb_cell_digest', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_cell_digest(x) %}{{ sqlnb.digest(x) }}{% endmacro %}

{#- A digest as a number from 0 to 1. -#}
{% macro uniform(digest) %}{{ return(adapter.dispatch('sqlnb_uniform', 'sqlnb')(digest)) }}{% endmacro %}

{#- exp(x), which is 0 where it would underflow. -#}
{% macro decayed(x) %}{{ return(adapter.dispatch('sqlnb_decayed', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_decayed(x) %}exp({{ x }}){% endmacro %}

{#- x, or 0 if it is so small that a product might underflow, where that is an error. -#}
{% macro flushed(x) %}{{ return(adapter.dispatch('sqlnb_flushed', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_flushed(x) %}{{ x }}{% endmacro %}

{#- The nearest whole number, with halves away from zero. -#}
{% macro rounded(x) %}{{ return(adapter.dispatch('sqlnb_rounded', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_rounded(x) %}round({{ x }}){% endmacro %}

{#- floor(x), for a double of any size. -#}
{% macro floored(x) %}{{ return(adapter.dispatch('sqlnb_floored', 'sqlnb')(x)) }}{% endmacro %}
{% macro default__sqlnb_floored(x) %}floor({{ x }}){% endmacro %}


{#- Text. Patterns are Jinja strings. -#}

{% macro matches(text, pattern) %}{{ return(adapter.dispatch('sqlnb_matches', 'sqlnb')(text, pattern)) }}{% endmacro %}

{% macro all_matches(text, pattern) %}{{ return(adapter.dispatch('sqlnb_all_matches', 'sqlnb')(text, pattern)) }}{% endmacro %}

{% macro replace_matches(text, pattern, replacement) %}{{ return(adapter.dispatch('sqlnb_replace_matches', 'sqlnb')(text, pattern, replacement)) }}{% endmacro %}

{% macro is_ascii(text) %}{{ return(adapter.dispatch('sqlnb_is_ascii', 'sqlnb')(text)) }}{% endmacro %}
{% macro default__sqlnb_is_ascii(text) %}octet_length({{ text }}) = length({{ text }}){% endmacro %}

{#- Unicode NFC, so that an accent is the same however it was typed. Spark allows it only in a select
    list or a filter, and not in a join's condition or an aggregate. -#}
{% macro composed(text) %}{{ return(adapter.dispatch('sqlnb_composed', 'sqlnb')(text)) }}{% endmacro %}

{% macro lower_case(text) %}{{ return(adapter.dispatch('sqlnb_lower_case', 'sqlnb')(text)) }}{% endmacro %}

{#- Each character of `text` that is in the ranges `alphabet`, and each two of those that are
    neighbours. -#}
{% macro characters_and_pairs(text, alphabet) %}{{ return(adapter.dispatch('sqlnb_characters_and_pairs', 'sqlnb')(text, alphabet)) }}{% endmacro %}

{#- Matches cannot overlap, so the pairs at odd offsets need each run's first character gone. -#}
{% macro default__sqlnb_characters_and_pairs(text, alphabet) -%}
    {%- set one = '[' ~ alphabet ~ ']' -%}
    {{ sqlnb.concatenated([
        sqlnb.all_matches(text, one),
        sqlnb.all_matches(text, one ~ '{2}'),
        sqlnb.all_matches(sqlnb.replace_matches(text, one ~ '(' ~ one ~ '*)', '\\1'), one ~ '{2}'),
    ]) }}
{%- endmacro %}

{% macro split_at_spaces(text) %}{{ return(adapter.dispatch('sqlnb_split_at_spaces', 'sqlnb')(text)) }}{% endmacro %}

{#- The runs of a to z and digits in lower-case ASCII text, among empty strings. Splitting is several
    times faster than matching each word. -#}
{% macro ascii_words(text) %}{{ return(adapter.dispatch('sqlnb_ascii_words', 'sqlnb')(text)) }}{% endmacro %}
{% macro default__sqlnb_ascii_words(text) %}{{ sqlnb.split_at_spaces(sqlnb.replace_matches(text, '[^a-z0-9 ]+', ' ')) }}{% endmacro %}


{#- Lists. Positions count from 1. -#}

{% macro list_of(items) %}{{ return(adapter.dispatch('sqlnb_list_of', 'sqlnb')(items)) }}{% endmacro %}
{% macro default__sqlnb_list_of(items) %}[{{ items | join(', ') }}]{% endmacro %}

{% macro list_item(list, position) %}{{ return(adapter.dispatch('sqlnb_list_item', 'sqlnb')(list, position)) }}{% endmacro %}
{% macro default__sqlnb_list_item(list, position) %}{{ list }}[{{ position }}]{% endmacro %}

{#- NULL, as a list of 'text' or 'real'. -#}
{% macro no_list(kind) %}{{ return(adapter.dispatch('sqlnb_no_list', 'sqlnb')(kind)) }}{% endmacro %}
{% macro default__sqlnb_no_list(kind) %}cast(null as {{ sqlnb.type_name(kind) }}[]){% endmacro %}

{% macro concatenated(lists) %}{{ return(adapter.dispatch('sqlnb_concatenated', 'sqlnb')(lists)) }}{% endmacro %}

{% macro list_length(list) %}{{ return(adapter.dispatch('sqlnb_list_length', 'sqlnb')(list)) }}{% endmacro %}

{% macro without_repeats(list) %}{{ return(adapter.dispatch('sqlnb_without_repeats', 'sqlnb')(list)) }}{% endmacro %}

{#- The aggregate that gathers x into a list, in order. -#}
{% macro gathered(x, order) %}{{ return(adapter.dispatch('sqlnb_gathered', 'sqlnb')(x, order)) }}{% endmacro %}

{#- Each run of 2 to `longest` neighbouring words, joined by spaces, except those that match
    `unless`. `longest` is a number or a SQL expression. -#}
{% macro phrases(words, longest, unless=none) %}{{ return(adapter.dispatch('sqlnb_phrases', 'sqlnb')(words, longest, unless)) }}{% endmacro %}

{#- A list or map column as [list of value keys, list of amounts or none]. -#}
{% macro entries(x, form) %}{{ return(adapter.dispatch('sqlnb_entries', 'sqlnb')(x, form)) }}{% endmacro %}


{#- Rows. -#}

{#- Select-list items that give a row for each element. `lists` maps names to parallel lists. -#}
{% macro exploded(lists) %}{{ return(adapter.dispatch('sqlnb_exploded', 'sqlnb')(lists)) }}{% endmacro %}
{% macro default__sqlnb_exploded(lists) -%}
    {%- for name, list in lists.items() -%}
        unnest({{ list }}) as {{ name }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{#- Select-list items that turn one row into many. Each of `rows` maps names to expressions,
    which are not lists. -#}
{% macro stacked(rows) %}{{ return(adapter.dispatch('sqlnb_stacked', 'sqlnb')(rows)) }}{% endmacro %}
{% macro default__sqlnb_stacked(rows) -%}
    {%- for name in rows[0] -%}
        {{ sqlnb.exploded({name: sqlnb.list_of(rows | map(attribute=name) | list)}) }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{#- Adds the step `name`, with a source's `columns`, and nb__row, which numbers its rows from 1 the
    same way at each reading. With `is_table` that may be a built-in row id, which has gaps. -#}
{% macro numbered(steps, name, source, columns, is_table=false) %}{{ return(adapter.dispatch('sqlnb_numbered', 'sqlnb')(steps, name, source, columns, is_table)) }}{% endmacro %}

{#- Selects each `key` of `rows` once, with the `columns` of any row that has it. -#}
{% macro one_for_each(key, columns, rows) %}{{ return(adapter.dispatch('sqlnb_one_for_each', 'sqlnb')(key, columns, rows)) }}{% endmacro %}
{% macro default__sqlnb_one_for_each(key, columns, rows) %}
    select {{ key }} {%- for column in columns %}, any_value({{ column }}) as {{ column }}{% endfor %} from {{ rows }} group by {{ key }}
{% endmacro %}

{#- An inner or left join of two relations that may both be large, whatever the planner guesses of them. -#}
{% macro joined_in_bulk(left, right, keys, keeps_left=false) %}{{ return(adapter.dispatch('sqlnb_joined_in_bulk', 'sqlnb')(left, right, keys, keeps_left)) }}{% endmacro %}
{% macro default__sqlnb_joined_in_bulk(left, right, keys, keeps_left) %}{{ left }} {{ 'left ' if keeps_left }}join {{ right }} using ({{ keys }}){% endmacro %}

{#- Ends a subquery whose joins must be done before those around it. -#}
{% macro joined_first() %}{{ return(adapter.dispatch('sqlnb_joined_first', 'sqlnb')()) }}{% endmacro %}
{% macro default__sqlnb_joined_first() %}offset 0{% endmacro %}

{#- A message if the session has a setting under which our queries, or those on `model`, would go wrong, or else NULL. -#}
{% macro session_problem(model=none) %}{{ return(adapter.dispatch('sqlnb_session_problem', 'sqlnb')(model)) }}{% endmacro %}
{% macro default__sqlnb_session_problem(model) %}{{ sqlnb.as_text('null') }}{% endmacro %}

{#- Sets what our queries need of the session, for the rest of dbt's transaction. -#}
{% macro prepare_planner() %}{{ return(adapter.dispatch('sqlnb_prepare_planner', 'sqlnb')()) }}{% endmacro %}
{% macro default__sqlnb_prepare_planner() %}{% endmacro %}

{#- Whether a table is too short for the engine to share among its threads. -#}
{% macro is_read_by_one_thread(table) %}{{ return(adapter.dispatch('sqlnb_is_read_by_one_thread', 'sqlnb')(table)) }}{% endmacro %}
{% macro default__sqlnb_is_read_by_one_thread(table) %}{{ return(false) }}{% endmacro %}

{#- The hint after a CTE's `as`: compute it once, or afresh for each reader. -#}
{% macro materialized(wanted=true) %}{{ return(adapter.dispatch('sqlnb_materialized', 'sqlnb')(wanted)) }}{% endmacro %}
{% macro default__sqlnb_materialized(wanted) %}{{ 'not ' if not wanted }}materialized{% endmacro %}

{#- The window of an aggregate over every row. -#}
{% macro over_all() %}{{ return(adapter.dispatch('sqlnb_over_all', 'sqlnb')()) }}{% endmacro %}
{% macro default__sqlnb_over_all() %}over (){% endmacro %}

{#- What goes in `over (...)` to take rows in whatever order they come. -#}
{% macro as_they_come() %}{{ return(adapter.dispatch('sqlnb_as_they_come', 'sqlnb')()) }}{% endmacro %}
{% macro default__sqlnb_as_they_come() %}{% endmacro %}

{#- A SELECT that reads the user's rows, and must not do so again for each of its readers. -#}
{% macro computed_once(query) %}{{ return(adapter.dispatch('sqlnb_computed_once', 'sqlnb')(query)) }}{% endmacro %}
{% macro default__sqlnb_computed_once(query) %}{{ query }}{% endmacro %}

{#- A SELECT, for the side of a join that is to be hashed whatever the planner guesses of its size. -#}
{% macro looked_up(query) %}{{ return(adapter.dispatch('sqlnb_looked_up', 'sqlnb')(query)) }}{% endmacro %}
{% macro default__sqlnb_looked_up(query) %}{{ query }}{% endmacro %}

{#- Ends a subquery whose columns are costly, where the engine would compute one again at each use. -#}
{% macro fenced() %}{{ return(adapter.dispatch('sqlnb_fenced', 'sqlnb')()) }}{% endmacro %}
{% macro default__sqlnb_fenced() %}{% endmacro %}


{#- Lookups in constants. -#}

{#- Lookups (routes/lookup/lookups.sql) that add 0, and only change how the engine compiles a long sum. -#}
{% macro compiler_lookups(plan) %}{{ return(adapter.dispatch('sqlnb_compiler_lookups', 'sqlnb')(plan)) }}{% endmacro %}
{% macro default__sqlnb_compiler_lookups(plan) %}{{ return([]) }}{% endmacro %}

{#- The position of `key` among constant texts, counted from 3, or NULL. -#}
{% macro position_among(key, texts) %}{{ return(adapter.dispatch('sqlnb_position_among', 'sqlnb')(key, texts)) }}{% endmacro %}

{% macro real_list(numbers) %}{{ return(adapter.dispatch('sqlnb_real_list', 'sqlnb')(numbers)) }}{% endmacro %}
