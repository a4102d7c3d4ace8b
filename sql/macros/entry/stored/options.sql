{#- The arguments of nb_fit, which arrive as SQL values and so are checked in SQL. -#}

{#- One row. It is the only part of nb_fit that sees the arguments as they were given. -#}
{% macro stored_options() -%}
select
    cast(label as varchar) as label,
    cast(weight as varchar) as weight,
    cast(tune as varchar) as tune,
    cast(alpha as varchar) as alpha,
    {%- for name in ('features', 'exclude', 'by') %}
    {{ sqlnb.as_texts(sqlnb.quoted(name)) }} as {{ sqlnb.quoted(name) }},
    {%- endfor %}
    {%- for name, type in (('kinds', 'varchar'), ('bins', 'varchar[]'), ('priors', 'varchar')) %}
    try_cast({{ name }} as map(varchar, {{ type }})) as {{ name }},
    cast({{ name }} as varchar) as given_{{ name }},
    {%- endfor %}
    {%- for name, default in sqlnb.stored_defaults().items() if default is not none %}
    coalesce(cast({{ sqlnb.quoted(name) }} as varchar), '{{ default }}') as {{ sqlnb.quoted(name) }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro stored_defaults() %}
    {%- set defaults = {} -%}
    {%- for name, default in sqlnb.fit_options({}).items() -%}
        {%- do defaults.update({name: default or none}) -%}
    {%- endfor -%}
    {{ return(defaults) }}
{% endmacro %}

{#- CTEs that follow nb__options and nb__columns: nb__candidates, nb__given_edges and nb__given_priors. -#}
{% macro stored_choices() -%}
nb__candidates as materialized (
    select
        name, type, form, family, bins[name] as edges,
        row_number() over (order by list_position(features, name), position) as position,
        case when form <> 'null' then coalesce(kinds[name], case when edges is not null then 'binned' end) end as given_kind
    from nb__columns cross join nb__options
    where name <> label and name is distinct from weight
        and coalesce(list_contains(features, name), true) and not list_contains(list_concat("exclude", "by"), name)
),

nb__given_edges as materialized (
    select name as feature, place, case
        when family in ('number', 'interval') then try_cast(edge as double)
        when family = 'time' then {{ sqlnb.magnitude('try_cast(edge as time)', 'time') }}
        when {{ sqlnb.matches('edge', sqlnb.zone_pattern()) }} then {{ sqlnb.magnitude('try_cast(edge as timestamptz)', 'zoned') }}
        else {{ sqlnb.magnitude('try_cast(edge as timestamp)', 'timestamp') }}
    end as upper
    from (select name, family, unnest(edges) as edge, generate_subscripts(edges, 1) as place from nb__candidates where form <> 'null')
),

nb__given_priors as (
    select unnest(map_keys(priors)) as value, try_cast(unnest(map_values(priors)) as double) as number from nb__options
)
{%- endmacro %}

{#- The first thing that is wrong with the call, if anything is. -#}
{% macro stored_option_problem() -%}
{%- set kinds = sqlnb.kinds() | list -%}
select coalesce(
    (
        select case
            when label is null then {{ sqlnb.sql_message('not_text', purpose="'the label'") }} || '.'
            when tune <> 'false' then {{ sqlnb.sql_message('tune_elsewhere', scorer="'nb_predict'") }}
            {%- for name, allowed in sqlnb.option_choices().items() %}
            when "{{ name }}" not in ('{{ allowed | join("', '") }}')
                then '{{ name }} must be {{ sqlnb.one_of(allowed) }}, not ''' || "{{ name }}" || '''.'
            {%- endfor %}
            {%- for name, least, most, is_whole in sqlnb.option_ranges() %}
            {%- set number = 'try_cast(' ~ name ~ ' as double)' %}
            when {{ name }} is not null and ({{ number }} between {{ least }} and {{ most or 1e100 }}{{ ' and ' ~ number ~ ' % 1 = 0' if is_whole }}) is not true
                then '{{ sqlnb.must_be_number(name, least, most, is_whole) }}, not ' || {{ name }} || '.'
            {%- endfor %}
            when kinds is null and given_kinds is not null then 'kinds must be written like {''age'': ''gaussian''}.'
            when bins is null and given_bins is not null or len(list_filter(map_values(bins), lambda nb__edges: nb__edges is null)) > 0
                then 'bins must be written like {''age'': [30, 40]}.'
            when priors is null and given_priors <> 'uniform' then 'priors must be ''uniform'', or written like {''yes'': 0.3, ''no'': 0.7}.'
        end
        from nb__options
    ),
    (
        select case
            when bool_or((number between 0 and 1) is not true) then 'Each of priors must be a number from 0 to 1.'
            when abs(sum(number) - 1) > 1e-6 then {{ sqlnb.sql_message('priors_total', total='sum(number)') }}
        end
        from nb__given_priors
    ),
    ({{ sqlnb.reserved_name_problems() }} limit 1),
    (
        select min(case
            when type is null then {{ sqlnb.sql_message('no_column', name='name', purpose='purpose') }} || ' There are: ' || known || '.'
            when purpose = 'the label' and family in ('list', 'other')
                then {{ sqlnb.sql_message('label_type', name='name', type='type') }}
            when purpose = 'the weight' and family <> 'number'
                then {{ sqlnb.sql_message('weight_type', name='name', type='type') }}
            when purpose in ('one of features', 'one of kinds', 'one of bins', 'one of by') and name in (label, weight)
                then {{ sqlnb.sql_message('label_as_feature', name='name', purpose='purpose') }}
            when purpose in ('one of features', 'one of kinds', 'one of bins') and list_contains("by", name)
                then {{ sqlnb.sql_message('by_as_feature', name='name', purpose='purpose') }}
            when purpose = 'one of by' and family in ('list', 'other', 'null') then {{ sqlnb.sql_message('by_type', name='name', type='type') }}
            when purpose = 'one of by' and lower(name) in ({{ sqlnb.literals(sqlnb.names_beside_segments()) }}) then {{ sqlnb.sql_message('by_name', name='name') }}
            when purpose = 'one of kinds' and coalesce(kinds[name], '') not in ('{{ kinds | join("', '") }}')
                then 'The kind of ''' || name || ''' must be {{ sqlnb.one_of(kinds) }}, not ''' || coalesce(kinds[name], 'NULL') || '''.'
        end)
        from (
            select *, unnest(names) as name
            from (select *, {{ sqlnb.stacked([
                {'purpose': "'the label'", 'names': '[label]'},
                {'purpose': "'the weight'", 'names': '[weight]'},
                {'purpose': "'one of features'", 'names': 'features'},
                {'purpose': "'one of exclude'", 'names': '"exclude"'},
                {'purpose': "'one of by'", 'names': '"by"'},
                {'purpose': "'one of kinds'", 'names': 'map_keys(kinds)'},
                {'purpose': "'one of bins'", 'names': 'map_keys(bins)'},
            ]) }} from nb__options)
        )
        left join nb__columns using (name)
        cross join (select string_agg(case when position <= 30 then name end, ', ' order by position) as known from nb__columns)
        where name is not null
    ),
    (
        select coalesce(
            min(case
                when edges is not null and given_kind <> 'binned' then {{ sqlnb.sql_message('bins_and_kind', name='name', kind='given_kind') }}
                when not {{ sqlnb.kind_suits('given_kind', 'family') }} then {{ sqlnb.sql_message('unsuited_kind', name='name', type='type', kind='given_kind') }}
            end),
            case when count(*) > {{ sqlnb.limits().features }}
                then {{ sqlnb.sql_message('too_many_features', count='count(*)', limit=sqlnb.limits().features) }}
            end
        )
        from nb__candidates
    ),
    (
        select {{ sqlnb.sql_message('bad_edges', name='feature') }}
        from nb__given_edges
        qualify ({{ sqlnb.is_usable('upper') }}) is not true or upper <= lag(upper) over (partition by feature order by place)
        limit 1
    )
)
{%- endmacro %}
