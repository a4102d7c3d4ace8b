{#- The ways to find a feature's terms, a column for each contrast. A lookup has any of:

    constants  name to a constant list
    legend     a comment that says what the list's entries are for
    index      an expression on each source row and those lists, to be named `index_name`
    columns    name to an expression on all of the above
    lists      name to a list of those columns
    join       a LEFT JOIN that may use those columns, and nb__summed, which its `summed` selects
    cell       a feature and a value, whose terms are joined and summed by row
    cells      the same for many values a row, as a SELECT of nb__row, feature, value and times
    terms      contrast to the expression that is added to it
    factors    expressions that each contrast adds, times its `coefficients` (products.sql)
    gap        a condition on those columns that the cell is missing. It chooses between
               `present` and `missing`, which map contrasts to numbers -#}

{#- A name that shows whose column it is. The position keeps it unique, and none of it needs quoting. -#}
{% macro alias(feature, role) -%}
    nb__{{ modules.re.sub('[^a-z0-9]+', '_', feature.name | lower)[:24] }}_{{ feature.position }}_{{ role }}
{%- endmacro %}

{#- Indexes constant records. In the list, 1 is for an unseen value, 2 for a missing one, and those of
    `keys` follow from 3. `index` points into that list or, if given, into the runs `pointers`, which do. -#}
{% macro keyed_lookup(feature, index, keys, plan, pointers=none) %}
    {%- set by_key = {}.fromkeys(keys) -%}
    {%- do by_key.update(feature.records.value) -%}
    {%- set records = by_key.values() | list -%}
    {%- set name = sqlnb.alias(feature, 'at') -%}
    {%- set runs = [[1, 1], [2, 1]] + pointers if pointers else none -%}
    {%- if runs and not sqlnb.traits().has_structs -%}
        {#- Records are repeated in place of their numbers, which only pairs and explanations then read. -#}
        {%- set pointed, repeated = [], [] -%}
        {%- for pointer, times in runs %}{% do pointed.extend([pointer] * times) %}{% endfor -%}
        {%- for pointer in pointed[2:] %}{% do repeated.append(records[pointer - 3] if pointer > 2 else feature.records.missing.get('') if pointer == 2 else none) %}{% endfor -%}
        {%- set lookup = sqlnb.record_lookup(feature, index, repeated, plan) -%}
        {%- do lookup.update({'legend': sqlnb.legend(feature, keys, pointed)}) -%}
        {%- set index = 'cast(' ~ sqlnb.list_item(sqlnb.real_list(pointed), index) ~ ' as integer)' -%}
    {%- else -%}
        {%- set lookup = sqlnb.record_lookup(feature, name, records, plan) -%}
        {%- do lookup.update({'legend': sqlnb.legend(feature, keys, range(1, keys | length + 3))}) -%}
        {%- if runs %}{% set index = sqlnb.list_item(sqlnb.constant(lookup, sqlnb.alias(feature, 'pointers'), sqlnb.repeated_integers(runs), plan), index) %}{% endif -%}
    {%- endif -%}
    {{ return(dict(lookup, index_name=name, index=index, keys_by_index=[false, none] + keys)) }}
{% endmacro %}

{#- Names the first entries of a list that holds the records at `places`. -#}
{% macro legend(feature, keys, places) -%}
    -- {{ sqlnb.remark(feature.name) }}:
    {%- for place in places[:10] %} {{ sqlnb.remark(keys[place - 3] | string | truncate(30)) if place > 2 else 'NULL' if place == 2 else 'unseen' }}{{ ',' if not loop.last }}{% endfor -%}
    {{ ', ...' if places | length > 10 }}
{%- endmacro %}

{#- Without structs, each contrast has a list of its own. -#}
{% macro record_lookup(feature, index, records, plan) %}
    {%- set name = sqlnb.alias(feature, 'evidence') -%}
    {%- set nothing = (['0'] * plan.contrasts | length) | join(', ') -%}
    {%- set all = [nothing, feature.records.missing.get('', nothing)] + (records | map('default', nothing, true) | list if none in records else records) -%}
    {%- set lookup = {'constants': {}, 'terms': {}} -%}
    {%- if not sqlnb.traits().has_structs -%}
        {%- set numbers = (all | join(', ')).split(', ') -%}
        {%- for contrast in plan.contrasts -%}
            {%- do lookup.terms.update({contrast: sqlnb.list_item(sqlnb.real_list(numbers[loop.index0::loop.length]), name)}) -%}
        {%- endfor -%}
        {{ return(dict(lookup, columns={name: index})) }}
    {%- endif -%}
    {%- for contrast in plan.contrasts %}{% do lookup.terms.update({contrast: name ~ '.' ~ contrast}) %}{% endfor -%}
    {%- set list = sqlnb.constant(lookup, sqlnb.alias(feature, 'list'), sqlnb.record_list(all, plan.contrasts), plan) -%}
    {{ return(dict(lookup, columns={name: sqlnb.list_item(list, index)})) }}
{% endmacro %}

{#- How to refer to a constant list. Where one written in place is rebuilt for every batch of rows,
    and a join does no harm, it goes among the lookup's constants. -#}
{% macro constant(lookup, name, list, plan) %}
    {%- if plan.avoids_joins or not sqlnb.traits().hoists_lists %}{{ return(list) }}{% endif -%}
    {%- do lookup.constants.update({name: list}) -%}
    {{ return(name) }}
{% endmacro %}

{#- The index for a cell that has no record of its own. -#}
{% macro no_record(feature, x) -%}
    {{ 'case when ' ~ x ~ ' is null then 2 else 1 end' if feature.records.missing else 1 }}
{%- endmacro %}

{#- One join for a feature with many values. Long or wide chains of joins are slow, and there
    the terms are summed by row. -#}
{% macro joined_lookup(feature, key, plan) %}
    {%- if feature.join_rank >= sqlnb.thresholds().joins or plan.contrasts | length > sqlnb.thresholds().inlined_contrasts -%}
        {{ return(dict(sqlnb.summed_lookup(feature, key, plan), cell={'feature': feature.position, 'value': key})) }}
    {%- endif -%}
    {%- set name = sqlnb.alias(feature, 'key') -%}
    {%- set alias = sqlnb.alias(feature, 'evidence') -%}
    {{ return(dict(
        sqlnb.presence(feature, plan),
        columns={name: key},
        join='left join (select * from nb__joined where feature = ' ~ feature.position ~ ') as ' ~ alias ~ ' on ' ~ alias ~ '.value = ' ~ name,
        terms=sqlnb.terms_or_zero(alias, plan.contrasts),
        gap=name ~ ' is null'
    )) }}
{% endmacro %}

{#- The `terms` of a relation that is left-joined. -#}
{% macro terms_or_zero(relation, contrasts) %}
    {%- set terms = {} -%}
    {%- for contrast in contrasts %}{% do terms.update({contrast: 'coalesce(' ~ relation ~ '.' ~ contrast ~ ', 0)'}) %}{% endfor -%}
    {{ return(terms) }}
{% endmacro %}

{#- What a lookup needs besides its `cell` or `cells`. -#}
{% macro summed_lookup(feature, x, plan) %}
    {%- set name = sqlnb.alias(feature, 'is_missing') -%}
    {{ return(dict(sqlnb.presence(feature, plan), columns={name: x ~ ' is null'}, terms={}, gap=name)) }}
{% endmacro %}

{#- What a cell adds to each contrast merely by being `present`, or `missing`. -#}
{% macro presence(feature, plan) %}
    {%- set slots = {'present': {}, 'missing': {}} -%}
    {%- for slot, numbers in slots.items() -%}
        {%- for number in feature.records[slot].get('', '').split(', ') if number -%}
            {%- do numbers.update({plan.contrasts[loop.index0]: number | float}) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(slots) }}
{% endmacro %}

{#- Every row starts as if it had no gap. This is what a gap then adds to a contrast. -#}
{% macro gap_term(lookup, contrast) %}
    {{ return(lookup.missing.get(contrast, 0) - lookup.present.get(contrast, 0)) }}
{% endmacro %}

{#- The members' lookups have each found an index, and the two together index the pair's records. -#}
{% macro pair_lookup(pair, first, second, plan) %}
    {%- set records = [] -%}
    {%- for one in first.keys_by_index %}{% for other in second.keys_by_index -%}
        {%- do records.append(pair.records.value.get((one, other))) -%}
    {%- endfor %}{% endfor -%}
    {%- set width = second.keys_by_index | length -%}
    {{ return(sqlnb.record_lookup(pair, first.index_name ~ ' * ' ~ width ~ ' + ' ~ second.index_name ~ ' - ' ~ (width - 2), records, plan)) }}
{% endmacro %}

{#- What a query must carry for the lookups of `columns`, as a select list. -#}
{% macro read_for_lookups(columns) %}
    {%- set read = [] -%}
    {%- for column in columns if 'is_empty' not in column -%}
        {%- do read.extend([column.sql, column.codes.sql] if column.get('codes') else [column.sql]) -%}
    {%- endfor -%}
    {{ return(read | unique(case_sensitive=true) | list) }}
{% endmacro %}
