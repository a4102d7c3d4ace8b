-- sqlnb: naive Bayes in plain SQL, for DuckDB 2 and later. Run this file once, and then:
--
--   create table churn as from nb_fit('customers', 'churned', exclude := ['id']);
--   from nb_conditionals('churn');
--   from nb_predict('churn', 'new_customers', probabilities := ['yes']);
--
-- Written by `sqlnb sql macros`. To change it, change sql/macros/ and run that again.

-- Learns to predict a column from the others, and gives the rows of a model.
create or replace macro nb_fit(source, label, "features" := null, "exclude" := null, "by" := null, "kinds" := null, "numeric" := 'binned', "bins" := null, "alpha" := null, "priors" := null, "weight" := null, "missing" := 'skip', "text_model" := 'multinomial', "ngrams" := 1, "min_count" := 1, "tune" := null) as table
with nb__source as not materialized (from query_table(source)),
nb__options as not materialized (select
    cast(label as varchar) as label,
    cast(weight as varchar) as weight,
    cast(tune as varchar) as tune,
    cast(alpha as varchar) as alpha,
    case when typeof("features") like '%]' then list_filter(try_cast("features" as varchar[]), lambda nb__text: nb__text is not null) when "features" is not null then [cast("features" as varchar)] end as "features",
    case when typeof("exclude") like '%]' then list_filter(try_cast("exclude" as varchar[]), lambda nb__text: nb__text is not null) when "exclude" is not null then [cast("exclude" as varchar)] end as "exclude",
    case when typeof("by") like '%]' then list_filter(try_cast("by" as varchar[]), lambda nb__text: nb__text is not null) when "by" is not null then [cast("by" as varchar)] end as "by",
    try_cast(kinds as map(varchar, varchar)) as kinds,
    cast(kinds as varchar) as given_kinds,
    try_cast(bins as map(varchar, varchar[])) as bins,
    cast(bins as varchar) as given_bins,
    try_cast(priors as map(varchar, varchar)) as priors,
    cast(priors as varchar) as given_priors,
    coalesce(cast("numeric" as varchar), 'binned') as "numeric",
    coalesce(cast("missing" as varchar), 'skip') as "missing",
    coalesce(cast("text_model" as varchar), 'multinomial') as "text_model",
    coalesce(cast("ngrams" as varchar), '1') as "ngrams",
    coalesce(cast("min_count" as varchar), '1') as "min_count")
from query($nb$
with nb__columns as materialized (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__source)
)),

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
        when family = 'time' then epoch(cast(try_cast(edge as time) as time))
        when regexp_matches((edge collate "binary"), ':\d\d(\.\d+)?([-+]\d|Z)') then epoch(make_timestamp(epoch_us(cast(try_cast(edge as timestamptz) as timestamptz))))
        else epoch(case when isfinite(cast(try_cast(edge as timestamp) as timestamp)) then cast(try_cast(edge as timestamp) as timestamp) end)
    end as upper
    from (select name, family, unnest(edges) as edge, generate_subscripts(edges, 1) as place from nb__candidates where form <> 'null')
),

nb__given_priors as (
    select unnest(map_keys(priors)) as value, try_cast(unnest(map_values(priors)) as double) as number from nb__options
),

nb__checked as materialized (select (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select coalesce(
    (
        select case
            when label is null then 'Give the name of ' || 'the label' || ' as text' || '.'
            when tune <> 'false' then 'tune takes more than one SELECT. Fit with Python or the sqlnb command, and give that table to ' || 'nb_predict' || '.'
            when "numeric" not in ('binned', 'gaussian', 'categorical')
                then 'numeric must be binned, gaussian or categorical, not ''' || "numeric" || '''.'
            when "missing" not in ('skip', 'value')
                then 'missing must be skip or value, not ''' || "missing" || '''.'
            when "text_model" not in ('multinomial', 'bernoulli', 'complement')
                then 'text_model must be multinomial, bernoulli or complement, not ''' || "text_model" || '''.'
            when alpha is not null and (try_cast(alpha as double) between 0 and 1e+100) is not true
                then 'alpha must be a number of at least 0, not ' || alpha || '.'
            when ngrams is not null and (try_cast(ngrams as double) between 1 and 5 and try_cast(ngrams as double) % 1 = 0) is not true
                then 'ngrams must be a whole number from 1 to 5, not ' || ngrams || '.'
            when min_count is not null and (try_cast(min_count as double) between 1 and 1e+100 and try_cast(min_count as double) % 1 = 0) is not true
                then 'min_count must be a whole number of at least 1, not ' || min_count || '.'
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
            when abs(sum(number) - 1) > 1e-6 then 'priors must add up to 1, not ' || sum(number) || '.'
        end
        from nb__given_priors
    ),
    (select 'Names such as ''' || name || ''' are reserved for sqlnb. Rename the column' || '.' from nb__columns where starts_with(lower(name), 'nb__') limit 1),
    (
        select min(case
            when type is null then 'There is no column ''' || name || ''' to use as ' || purpose || '.' || ' There are: ' || known || '.'
            when purpose = 'the label' and family in ('list', 'other')
                then 'The label ''' || name || ''' is of type ' || type || '. It must hold one plain value a row.'
            when purpose = 'the weight' and family <> 'number'
                then 'The weight ''' || name || ''' is of type ' || type || '. It must hold numbers.'
            when purpose in ('one of features', 'one of kinds', 'one of bins', 'one of by') and name in (label, weight)
                then '''' || name || ''' is the label or the weight, so it cannot be ' || purpose || '.'
            when purpose in ('one of features', 'one of kinds', 'one of bins') and list_contains("by", name)
                then '''' || name || ''' is in by, so it cannot be ' || purpose || '. It is the same in all of a segment''s rows.'
            when purpose = 'one of by' and family in ('list', 'other', 'null') then '''' || name || ''' is of type ' || type || '. A column in by must hold one plain value a row.'
            when purpose = 'one of by' and lower(name) in ('class', 'n', 'p', 'bias', 'feature', 'value', 'log_p', 'weight', 'lower', 'upper', 'mean', 'variance', 'kind', 'reason', 'importance', 'gives_away', 'drifted', 'psi', 'training_null_rate', 'null_rate', 'expected_unseen_rate', 'unseen_rate') then 'A model''s views have a column ''' || name || ''' of their own, so yours cannot be in by. Rename it.'
            when purpose = 'one of kinds' and coalesce(kinds[name], '') not in ('categorical', 'binned', 'gaussian', 'text', 'tokens')
                then 'The kind of ''' || name || ''' must be categorical, binned, gaussian, text or tokens, not ''' || coalesce(kinds[name], 'NULL') || '''.'
        end)
        from (
            select *, unnest(names) as name
            from (select *, unnest(['the label', 'the weight', 'one of features', 'one of exclude', 'one of by', 'one of kinds', 'one of bins']) as purpose, unnest([[label], [weight], features, "exclude", "by", map_keys(kinds), map_keys(bins)]) as names from nb__options)
        )
        left join nb__columns using (name)
        cross join (select string_agg(case when position <= 30 then name end, ', ' order by position) as known from nb__columns)
        where name is not null
    ),
    (
        select coalesce(
            min(case
                when edges is not null and given_kind <> 'binned' then '''' || name || ''' has bins, so its kind cannot be ' || given_kind || '.'
                when not case given_kind
        when 'categorical' then family in ('number', 'date', 'timestamp', 'time', 'interval', 'text', 'boolean')
        when 'binned' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'gaussian' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'text' then family in ('text')
        when 'tokens' then family in ('list')
    end then '''' || name || ''' is of type ' || type || ', which cannot be ' || given_kind || '. Cast it, or choose another kind.'
            end),
            case when count(*) > 2000
                then 'There are ' || count(*) || ' features, and the limit is ' || 2000 || '. Choose some with features, or pack them into one map column of the kind tokens.'
            end
        )
        from nb__candidates
    ),
    (
        select 'The bins of ''' || feature || ''' must be finite upper edges in rising order, such as [30, 40] or [''2024-01-31''].'
        from nb__given_edges
        qualify (abs(upper) < 1e100) is not true or upper <= lag(upper) over (partition by feature order by place)
        limit 1
    )
)) as nb__check (problem)) as nb__passed),
nb__labelled as not materialized (
    select *, replace_type(replace_type("$nb$ || replace(coalesce(nullif(cast(label as varchar), ''), 'nb__none'), '"', '""') || $nb$", null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")) as nb__class, $nb$ || case when weight is null then '1e0' else $nb$cast("$nb$ || replace(coalesce(nullif(cast(weight as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double)$nb$ end || $nb$ as nb__weight,
        concat_ws(' & ', null$nb$ || coalesce(list_aggregate(list_transform(case when typeof("by") like '%]' then list_filter(try_cast("by" as varchar[]), lambda nb__text: nb__text is not null) when "by" is not null then [cast("by" as varchar)] end, lambda nb__each: $nb$, coalesce(replace(replace(case case when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '\]$') then 'list' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^VARCHAR') then 'text' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^ENUM') then 'enum' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^UUID$') then 'uuid' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^DATE$') then 'date' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^STRUCT') then 'struct' when regexp_matches((typeof("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$") collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double)) < cast('inf' as double) then null
        when cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double) = floor(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double)) and abs(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double)) < 9e18
            then cast(cast(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double) as bigint) as varchar)
        when lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)) not like '%e%' then lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar))
        else case when cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), '[-.]|0*e.*', '', 'g')
            when cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double) = floor(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as double)) then rpad(regexp_replace(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as timestamp)) then cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar) as timestamp) as timestamp)) then cast(cast(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else (cast("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" as varchar) collate "binary")
    end, '\', '\\'), '&', '\&'), '\N')$nb$), 'string_agg', ''), '') || $nb$) as nb__segment
    from (
        from nb__source
        union all by name select null as "$nb$ || replace(coalesce(nullif(cast(label as varchar), ''), 'nb__none'), '"', '""') || $nb$" where false
        union all by name select null as "$nb$ || replace(coalesce(nullif(cast(weight as varchar), ''), 'nb__none'), '"', '""') || $nb$" where false
        $nb$ || coalesce(list_aggregate(list_transform(case when typeof("by") like '%]' then list_filter(try_cast("by" as varchar[]), lambda nb__text: nb__text is not null) when "by" is not null then [cast("by" as varchar)] end, lambda nb__each: $nb$ union all by name select null as "$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" where false$nb$), 'string_agg', ''), '') || $nb$
    )
    where "$nb$ || replace(coalesce(nullif(cast(label as varchar), ''), 'nb__none'), '"', '""') || $nb$" is not null
),
nb__rows as materialized (
    select columns(lambda nb__name: $nb$ || case when features is null then 'true' else 'false' || coalesce(list_aggregate(list_transform(list_concat(case when typeof(features) like '%]' then list_filter(try_cast(features as varchar[]), lambda nb__text: nb__text is not null) when features is not null then [cast(features as varchar)] end, case when typeof("by") like '%]' then list_filter(try_cast("by" as varchar[]), lambda nb__text: nb__text is not null) when "by" is not null then [cast("by" as varchar)] end), lambda nb__each: $nb$ or lower(nb__name) = lower('$nb$ || replace(nb__each, '''', '''''') || $nb$')$nb$), 'string_agg', ''), '') end || $nb$ or nb__name in ('nb__class', 'nb__weight', 'nb__segment')), null as " "
    from (select columns(lambda nb__name: true$nb$ || coalesce(list_aggregate(list_transform(list_filter(list_append(case when typeof("exclude") like '%]' then list_filter(try_cast("exclude" as varchar[]), lambda nb__text: nb__text is not null) when "exclude" is not null then [cast("exclude" as varchar)] end, coalesce(nullif(cast(label as varchar), ''), 'nb__none')), lambda nb__name: list_contains(case when typeof("by") like '%]' then list_filter(try_cast("by" as varchar[]), lambda nb__text: nb__text is not null) when "by" is not null then [cast("by" as varchar)] end, nb__name) is not true), lambda nb__each: $nb$ and nb__name <> '$nb$ || replace(nb__each, '''', '''''') || $nb$'$nb$), 'string_agg', ''), '') || $nb$) from nb__labelled)
    cross join nb__checked
    where nb__passed
)

select * exclude (segment)
from (-- A sqlnb model. First the rows are counted by class, and the settings are listed beside the counts.
with nb__statistics as (
select *, case when part = 'pair' then '' else coalesce(detail, '') end as segment from (
with nb__guesses as materialized (
    select nb__candidates.*, kind, (regexp_matches((name collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((name collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) as is_named_id,
        given_kind is null and (form in ('text', 'uuid', 'integer') or (family = 'number' and is_named_id)) as is_open
    from nb__candidates
    join (select feature, case when is_wanted then 'text' else kind end as kind, case when is_wanted then 'short phrases: nearly all distinct' else reason end as reason
from (
    select *, kind = 'ignored' and are_phrases and ((select features is not null from nb__options) or bool_and(kind = 'ignored') over (partition by 1)) as is_wanted
    from (
        select
            feature,
            case
                when given_kind is not null then given_kind
                when form = 'text' and distinct_count > 0.5 * filled and words >= 3 then 'text'
                when form = 'text' and distinct_count >= 200 and words >= 6 then 'text'
                when form in ('text', 'uuid') and filled >= 10 and distinct_count >= 0.9 * filled then 'ignored'
                when form = 'text' and distinct_count > 0.5 * filled and words >= 1.5 then 'text'
                when form in ('integer', 'decimal', 'float') and is_whole and (regexp_matches((feature collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((feature collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) and filled > 1 and distinct_count >= 0.9 * filled then 'ignored'
                when form in ('integer', 'decimal', 'float') and is_whole and (regexp_matches((feature collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((feature collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) then 'categorical'
                when form = 'integer' and filled > 1 and distinct_count = filled and filled >= 100 and filled >= 0.6 * (span + 1) then 'ignored'
                when form in ('integer', 'decimal', 'float') then (select "numeric" from nb__options)
                when form in ('integer', 'decimal', 'float', 'date', 'timestamp', 'zoned', 'time', 'interval') then 'binned'
                when form in ('text', 'uuid', 'enum', 'boolean') then 'categorical'
                when form in ('list', 'map') then 'tokens'
                when form = 'null' then 'ignored'
                when true then 'ignored'
            end as kind,
            case
                when given_kind is not null then 'chosen by you'
                when form = 'text' and distinct_count > 0.5 * filled and words >= 3 then 'prose: mostly distinct, with several words'
                when form = 'text' and distinct_count >= 200 and words >= 6 then 'prose: many different sentences'
                when form in ('text', 'uuid') and filled >= 10 and distinct_count >= 0.9 * filled then 'an identifier: nearly every value is different'
                when form = 'text' and distinct_count > 0.5 * filled and words >= 1.5 then 'short phrases: mostly distinct'
                when form in ('integer', 'decimal', 'float') and is_whole and (regexp_matches((feature collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((feature collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) and filled > 1 and distinct_count >= 0.9 * filled then 'an identifier: named like one, and its values differ'
                when form in ('integer', 'decimal', 'float') and is_whole and (regexp_matches((feature collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((feature collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) then 'a key: named like one, and its values repeat'
                when form = 'integer' and filled > 1 and distinct_count = filled and filled >= 100 and filled >= 0.6 * (span + 1) then 'an identifier: its values count the rows'
                when form in ('integer', 'decimal', 'float') then 'numbers'
                when form in ('integer', 'decimal', 'float', 'date', 'timestamp', 'zoned', 'time', 'interval') then 'dates or times'
                when form in ('text', 'uuid', 'enum', 'boolean') then 'values that repeat'
                when form in ('list', 'map') then 'lists of tokens'
                when form = 'null' then 'it has no values'
                when true then 'no kind suits its type'
            end as reason,
            form = 'text' and distinct_count > 0.5 * filled and words >= 1.5 as are_phrases
        from (select *, name as feature from nb__candidates cross join (select null as filled, null as distinct_count, null as span, null as is_whole, null as words))
    ) as nb__ruled
) as nb__wanted_phrases) on feature = name
),

nb__class_rows as materialized (
    select nb__segment as segment, nb__class as class, count(*) as repeats, count(case when nb__weight > 0 then 1 end) as row_count, sum(nb__weight) as n
    from nb__rows
    group by nb__segment, nb__class
),
nb__grids as materialized (
    select name, kind, coalesce(bits, 53) as grid_bits,
        case when kind in ('binned', 'gaussian') and edges is null and bits <= 50 and not (is_open and (is_unique or is_named_id))
            then (power(2e0, 53 - bits) + 1) else 1
        end as stretch,
        kind = 'gaussian' as is_gaussian,
        kind in ('categorical', 'text') or (is_open and is_named_id) as needs_text
    from nb__guesses
    left join (
        with nb__first as materialized (
            select name as feature, x, count(*) as repeats
            from (select nb__cell[1] as name, nb__cell[2] as x
from (
    select unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^(FLOAT|DOUBLE)$') then case when abs(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) < 1e100 then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) when cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) <= cast('inf' as double) then sign(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) * 1.7498005798264095e+100 end
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DECIMAL') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DATE$') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then coalesce(epoch(make_timestamp(epoch_us(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamptz)))), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIME(_NS)?$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as time))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^INTERVAL$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as interval))
        else null
    end) from (from nb__rows where nb__weight > 0 and (select "by" is null from nb__options) limit 2048))
))
            where x is not null
            group by all
        )
        select feature as name, bits, is_unique
        from (select feature, greatest(52 - round(ln(power(2e0, round(ln(greatest(abs(cast((difference + 0.5) as double)), 1e-270)) / ln(2e0))) / case when cast((difference + 0.5) as double) > power(2e0, round(ln(greatest(abs(cast((difference + 0.5) as double)), 1e-270)) / ln(2e0))) or cast((difference + 0.5) as double) <= -power(2e0, round(ln(greatest(abs(cast((difference + 0.5) as double)), 1e-270)) / ln(2e0))) then 1 else 2 end) / ln(2e0)), 1) as bits
from (
    select feature, difference, row_number() over (partition by feature order by difference desc) as rank
    from (
        select feature, case
            when lag(signed_scale) over (partition by feature order by x) <> signed_scale then 1152921504606846976
            else ((digits | lag(digits) over (partition by feature order by x)) - (digits & lag(digits) over (partition by feature order by x)))
        end as difference
        from (
            select feature, x, scale * sign(x) as signed_scale, cast(ceil(x / scale * 4503599627370496e0) as bigint) - 1 as digits
            from (select feature, x, power(2e0, round(ln(greatest(abs(x), 1e-270)) / ln(2e0))) / case when x > power(2e0, round(ln(greatest(abs(x), 1e-270)) / ln(2e0))) or x <= -power(2e0, round(ln(greatest(abs(x), 1e-270)) / ln(2e0))) then 1 else 2 end as scale from nb__first) as nb__scaled
        ) as nb__digits
    ) as nb__differences
    where difference is not null
) as nb__ranked
where rank = 512)
        join (select feature, max(repeats) = 1 or max(abs(x)) > 9e15 as is_unique from nb__first group by feature) using (feature)
    ) using (name)
    where kind not in ('ignored', 'tokens') and (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select case
    when array_to_string("by", ', ') <> '' and all_rows >= 50 and segments >= 0.9 * all_rows then 'by is nearly unique: there are ' || cast(segments as varchar)
        || ' segments of ''' || array_to_string("by", ', ') || ''' in ' || cast(all_rows as varchar) || ' rows. Choose a column that many rows share, such as a shop.'
    when segments > 1000000 then 'There are ' || cast(segments as varchar)
        || ' segments of ''' || array_to_string("by", ', ') || ''', and the limit is 1000000.'
    when all_classes < 2 then 'The label ''' || label || ''' has ' ||  case when all_classes = 0 then 'no class' else 'only one class' end
        || ' in these rows. A classifier needs rows of at least two.'
    when most_classes > 10000 then 'The label ''' || label || ''' has ' ||  cast(most_classes as varchar)
        || ' classes, and the limit is 10000. Is it the right column?'
    when all_rows >= 50 and all_classes >= 0.9 * all_rows then 'The label ''' || label || ''' has ' || 
        'a different value in nearly every row. Choose a column of classes, or group this one into some.'
end
    from nb__options cross join (select count(*) as segments, max(classes) as most_classes, sum(row_count) as all_rows, (select count(distinct class) from (from nb__class_rows where row_count > 0 and case case when regexp_matches((typeof(class) collate "binary"), '\]$') then 'list' when regexp_matches((typeof(class) collate "binary"), '^VARCHAR') then 'text' when regexp_matches((typeof(class) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((typeof(class) collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((typeof(class) collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((typeof(class) collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((typeof(class) collate "binary"), '^ENUM') then 'enum' when regexp_matches((typeof(class) collate "binary"), '^UUID$') then 'uuid' when regexp_matches((typeof(class) collate "binary"), '^DATE$') then 'date' when regexp_matches((typeof(class) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((typeof(class) collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((typeof(class) collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((typeof(class) collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((typeof(class) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((typeof(class) collate "binary"), '^STRUCT') then 'struct' when regexp_matches((typeof(class) collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(class as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(class as double)) < cast('inf' as double) then null
        when cast(class as double) = floor(cast(class as double)) and abs(cast(class as double)) < 9e18
            then cast(cast(cast(class as double) as bigint) as varchar)
        when lower(cast(class as varchar)) not like '%e%' then lower(cast(class as varchar))
        else case when cast(class as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(class as double) = floor(cast(class as double)) then rpad(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(class as timestamp)) then cast(class as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(class as varchar) as timestamp) as timestamp)) then cast(cast(cast(class as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(class as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else (cast(class as varchar) collate "binary")
    end is not null)) as all_classes
from (select count(*) as classes, sum(row_count) as row_count from (from nb__class_rows where row_count > 0 and case case when regexp_matches((typeof(class) collate "binary"), '\]$') then 'list' when regexp_matches((typeof(class) collate "binary"), '^VARCHAR') then 'text' when regexp_matches((typeof(class) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((typeof(class) collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((typeof(class) collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((typeof(class) collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((typeof(class) collate "binary"), '^ENUM') then 'enum' when regexp_matches((typeof(class) collate "binary"), '^UUID$') then 'uuid' when regexp_matches((typeof(class) collate "binary"), '^DATE$') then 'date' when regexp_matches((typeof(class) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((typeof(class) collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((typeof(class) collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((typeof(class) collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((typeof(class) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((typeof(class) collate "binary"), '^STRUCT') then 'struct' when regexp_matches((typeof(class) collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(class as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(class as double)) < cast('inf' as double) then null
        when cast(class as double) = floor(cast(class as double)) and abs(cast(class as double)) < 9e18
            then cast(cast(cast(class as double) as bigint) as varchar)
        when lower(cast(class as varchar)) not like '%e%' then lower(cast(class as varchar))
        else case when cast(class as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(class as double) = floor(cast(class as double)) then rpad(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(class as timestamp)) then cast(class as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(class as varchar) as timestamp) as timestamp)) then cast(cast(cast(class as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(class as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else (cast(class as varchar) collate "binary")
    end is not null) group by segment) as nb__each)
    where all_classes > 1) as nb__check (problem))
),
nb__groups as materialized (
    select
        name, nb__segment as segment, nb__class as class, text, case when is_above then edge + abs(edge) * 2.220446049250313e-16 else edge end as cell,
        count(*) as repeats,
        count(case when nb__weight > 0 then 1 end) as row_count,
        sum(nb__weight) as n,
        edge + avg(deviation) as mean,
        var_pop(deviation) * sum(nb__weight) as m2
    from (
        select *, (x * stretch - (x * stretch - x)) as edge, x > edge as is_above, case when is_gaussian then x - edge end as deviation
        from (select nb__segment, nb__class, nb__weight, nb__cell[1] as name, nb__cell[2] as text, nb__cell[3] as x
from (
    select nb__segment, nb__class, nb__weight, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__segment, nb__class, nb__weight, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else case when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then case when abs(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) > 9e15 then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") end end end, case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^(FLOAT|DOUBLE)$') then case when abs(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) < 1e100 then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) when cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) <= cast('inf' as double) then sign(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) * 1.7498005798264095e+100 end
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DECIMAL') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DATE$') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then coalesce(epoch(make_timestamp(epoch_us(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamptz)))), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIME(_NS)?$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as time))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^INTERVAL$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as interval))
        else null
    end) from nb__rows cross join (select list(name) as nb__wanted from nb__grids where needs_text))
))
        join nb__grids using (name)
    )
    group by name, nb__segment, nb__class, text, edge, is_above, case when is_gaussian then nb__weight end
    having count(x) > 0 or text is not null
),

nb__profiles as (
    select name, sum(repeats) as filled,
    count(distinct case when case when text is null then hash(cell) else hash(text) end is not null then hash(case when text is null then hash(cell) else hash(text) end) end) as distinct_count,
    max(cell) - min(cell) as span,
    max(cell - floor(cell)) = 0 as is_whole,
    sum(case when hash(case when form = 'text' then text end) % stride = 0 then repeats * len(regexp_extract_all(left(case when form = 'text' then text end, 100), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯⌚⌛⏩-⏺☀-❵➔-➿⬅-⬇⬛⬜⭐⭕🆑-🆚🌀-🏺🐀-🫿]|[ก-ฺเ-๎ກ-໎ໜ-ໟက-ဿၐ-ႏក-៓]{1,5}|[^ 	
,;|々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯⌚⌛⏩-⏺☀-❵➔-➿⬅-⬇⬛⬜⭐⭕🆑-🆚🌀-🏺🐀-🫿ก-ฺเ-๎ກ-໎ໜ-ໟက-ဿၐ-ႏក-៓]+')) end) / sum(case when hash(case when form = 'text' then text end) % stride = 0 then repeats end) as words
    from nb__groups
    join (select name, form from nb__guesses where is_open) using (name)
    cross join (select case when sum(repeats) >= 2048 then 16 else 1 end as stride from nb__class_rows)
    group by name
),

nb__chosen as materialized (
    select feature, name, position, type, form, family, edges, nb__inferred.kind, reason,
        case when nb__inferred.kind = 'binned' and edges is null then grid_bits end as grid_bits
    from nb__candidates
    join (select feature, case when is_wanted then 'text' else kind end as kind, case when is_wanted then 'short phrases: nearly all distinct' else reason end as reason
from (
    select *, kind = 'ignored' and are_phrases and ((select features is not null from nb__options) or bool_and(kind = 'ignored') over (partition by 1)) as is_wanted
    from (
        select
            feature,
            case
                when given_kind is not null then given_kind
                when form = 'text' and distinct_count > 0.5 * filled and words >= 3 then 'text'
                when form = 'text' and distinct_count >= 200 and words >= 6 then 'text'
                when form in ('text', 'uuid') and filled >= 10 and distinct_count >= 0.9 * filled then 'ignored'
                when form = 'text' and distinct_count > 0.5 * filled and words >= 1.5 then 'text'
                when form in ('integer', 'decimal', 'float') and is_whole and (regexp_matches((feature collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((feature collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) and filled > 1 and distinct_count >= 0.9 * filled then 'ignored'
                when form in ('integer', 'decimal', 'float') and is_whole and (regexp_matches((feature collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((feature collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) then 'categorical'
                when form = 'integer' and filled > 1 and distinct_count = filled and filled >= 100 and filled >= 0.6 * (span + 1) then 'ignored'
                when form in ('integer', 'decimal', 'float') then (select "numeric" from nb__options)
                when form in ('integer', 'decimal', 'float', 'date', 'timestamp', 'zoned', 'time', 'interval') then 'binned'
                when form in ('text', 'uuid', 'enum', 'boolean') then 'categorical'
                when form in ('list', 'map') then 'tokens'
                when form = 'null' then 'ignored'
                when true then 'ignored'
            end as kind,
            case
                when given_kind is not null then 'chosen by you'
                when form = 'text' and distinct_count > 0.5 * filled and words >= 3 then 'prose: mostly distinct, with several words'
                when form = 'text' and distinct_count >= 200 and words >= 6 then 'prose: many different sentences'
                when form in ('text', 'uuid') and filled >= 10 and distinct_count >= 0.9 * filled then 'an identifier: nearly every value is different'
                when form = 'text' and distinct_count > 0.5 * filled and words >= 1.5 then 'short phrases: mostly distinct'
                when form in ('integer', 'decimal', 'float') and is_whole and (regexp_matches((feature collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((feature collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) and filled > 1 and distinct_count >= 0.9 * filled then 'an identifier: named like one, and its values differ'
                when form in ('integer', 'decimal', 'float') and is_whole and (regexp_matches((feature collate "binary"), '[a-z](Id|ID)$|编号$|序号$') or regexp_matches((feature collate "binary"), '(?i)(^|[^a-z])(id|key|pk|sku|code|rowid|row_?num(ber)?)$|^id[^a-z]|^(index|idx|rid|unnamed: 0)$|(user|cust|customer|client|member|merchant|store|shop|order|product|item|account)id$')) then 'a key: named like one, and its values repeat'
                when form = 'integer' and filled > 1 and distinct_count = filled and filled >= 100 and filled >= 0.6 * (span + 1) then 'an identifier: its values count the rows'
                when form in ('integer', 'decimal', 'float') then 'numbers'
                when form in ('integer', 'decimal', 'float', 'date', 'timestamp', 'zoned', 'time', 'interval') then 'dates or times'
                when form in ('text', 'uuid', 'enum', 'boolean') then 'values that repeat'
                when form in ('list', 'map') then 'lists of tokens'
                when form = 'null' then 'it has no values'
                when true then 'no kind suits its type'
            end as reason,
            form = 'text' and distinct_count > 0.5 * filled and words >= 1.5 as are_phrases
        from (select *, name as feature from nb__candidates left join nb__profiles using (name))
    ) as nb__ruled
) as nb__wanted_phrases) as nb__inferred on feature = name
    left join nb__grids using (name)
),

nb__used as not materialized (select * from nb__groups join nb__chosen using (name) where row_count > 0),

nb__lists as materialized (
    select nb__segment as segment, name as feature, nb__class as class, 1 as row_count, nb__weight as n, items, amounts, text_model
    from (select nb__segment, nb__class, nb__weight, name, list_transform(texts, lambda nb__item: case item_form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(nb__item as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(nb__item as double)) < cast('inf' as double) then null
        when cast(nb__item as double) = floor(cast(nb__item as double)) and abs(cast(nb__item as double)) < 9e18
            then cast(cast(cast(nb__item as double) as bigint) as varchar)
        when lower(cast(nb__item as varchar)) not like '%e%' then lower(cast(nb__item as varchar))
        else case when cast(nb__item as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(nb__item as double) = floor(cast(nb__item as double)) then rpad(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(nb__item as timestamp)) then cast(nb__item as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(nb__item as varchar) as timestamp) as timestamp)) then cast(cast(cast(nb__item as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(nb__item as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else nb__item
    end) as items, amounts
from (select nb__segment, nb__class, nb__weight, nb__cell[1] as name, nb__cell[2] as texts, nb__cell[3] as amounts
from (
    select nb__segment, nb__class, nb__weight, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__segment, nb__class, nb__weight, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar[])
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then map_keys(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^STRUCT') then map_keys(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        else null
    end else null end, case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then map_values(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^STRUCT') then map_values(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        else null
    end else null end) from nb__rows cross join (select list(name) as nb__wanted from (from nb__guesses where kind = 'tokens') having count(*) > 0))
))
join (select name, case when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '\]$') then 'list' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^VARCHAR') then 'text' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^ENUM') then 'enum' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^UUID$') then 'uuid' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^DATE$') then 'date' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^STRUCT') then 'struct' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as item_form from (from nb__guesses where kind = 'tokens')) using (name))
    cross join nb__options
    where nb__weight > 0 and items is not null
),

nb__counted as (
    select 'class' as part, cast(null as varchar) as feature, cast(null as varchar) as value, class, row_count, n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, nullif(segment, '') as detail from nb__class_rows where row_count > 0
    union all
    select 'count' as part, feature, value, class, row_count, n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, nullif(segment, '') as detail
    from (select *, case form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(text as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(text as double)) < cast('inf' as double) then null
        when cast(text as double) = floor(cast(text as double)) and abs(cast(text as double)) < 9e18
            then cast(cast(cast(text as double) as bigint) as varchar)
        when lower(cast(text as varchar)) not like '%e%' then lower(cast(text as varchar))
        else case when cast(text as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(text as double) = floor(cast(text as double)) then rpad(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(text as timestamp)) then cast(text as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(text as varchar) as timestamp) as timestamp)) then cast(cast(cast(text as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(text as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else text
    end as value from nb__used where kind = 'categorical')
    where value is not null
    union all
    select 'grid' as part, feature, cast(null as varchar) as value, class, row_count, n, cast(null as double) as mean, cast(null as double) as m2, case when type = 'FLOAT' and edges is not null then (cell * (1 + sign(cell) * (-5.9604641222676946e-08))) else cell end as upper, cast(null as double) as number, nullif(segment, '') as detail
    from nb__used where kind = 'binned' and cell is not null
    union all
    select 'present' as part, feature, cast(null as varchar) as value, class, row_count, n, mean, m2, cast(null as double) as upper, cast(null as double) as number, nullif(segment, '') as detail
    from nb__used where kind = 'gaussian' and abs(cell) < 1e100
    union all
    select 'present' as part, feature, cast(null as varchar) as value, class, cast(sum(row_count) as bigint) as row_count, sum(n) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, nullif(segment, '') as detail
    from (
        select segment, feature, class, row_count, n from nb__used where kind = 'text'
        union all
        select segment, feature, class, row_count, n from nb__lists
    )
    group by segment, feature, class
    union all
    select 'count' as part, feature, value, class, cast(sum(row_count) as bigint) as row_count, sum(n * times) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, nullif(segment, '') as detail
    from (
        select segment, feature, value, class, row_count, n, times
        from (
            select *, (nb__token collate "binary") as value, 1 as times
            from (
                select segment, feature, class, row_count, n, text_model, unnest(case when text_model = 'bernoulli' then list_distinct(nb__items) else nb__items end) as nb__token
                from (select *, case
                    -- Words, by a quick rule for ASCII, or else by the letters, marks and digits of Unicode.
                    when strlen(text) = length(text) then case when cast(ngrams as integer) = 1 then string_split(regexp_replace(lower(text), '[^a-z0-9 ]+', ' ', 'g'), ' ') else list_concat(string_split(trim(regexp_replace(lower(text), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' '), list_transform([string_split(trim(regexp_replace(lower(text), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' ')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when cast(ngrams as integer) >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when cast(ngrams as integer) >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when cast(ngrams as integer) >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when cast(ngrams as integer) >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1]) end
                    when text is not null then list_concat(regexp_extract_all(replace(lower(nfc_normalize(replace(text, chr(0), ' '))), 'ς', 'σ'), '[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+|[⌚⌛⏩-⏺☀-❵➔-➿⬅-⬇⬛⬜⭐⭕🆑-🆚🌀-🏺🐀-🫿]|[🇦-🇿]{2}'), flatten(list_transform(list_transform(regexp_extract_all(replace(lower(nfc_normalize(replace(text, chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯ก-ฺเ-๎ກ-໎ໜ-ໟက-ဿၐ-ႏក-៓]+'), lambda nb__run: string_split(nb__run, '')), lambda nb__each: list_concat(nb__each, list_transform(nb__each[2:], lambda nb__next, nb__at: nb__each[nb__at] || nb__next)))), list_filter(list_transform([regexp_extract_all(replace(lower(nfc_normalize(replace(text, chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]+|[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when cast(ngrams as integer) >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when cast(ngrams as integer) >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when cast(ngrams as integer) >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when cast(ngrams as integer) >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1], lambda nb__phrase: not regexp_matches((nb__phrase collate "binary"), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]')))
                end as nb__items from nb__used cross join nb__options where kind = 'text') as nb__split
            ) as nb__exploded
            where (nb__token collate "binary") <> ''
        ) as nb__tokens
        union all
        select segment, feature, value, class, row_count, n, times
        from (
            select *, (nb__token collate "binary") as value, 1 as times
            from (
                select segment, feature, class, row_count, n, text_model, unnest(case when text_model = 'bernoulli' then list_distinct(nb__items) else nb__items end) as nb__token
                from (select *, items as nb__items from nb__lists where amounts is null) as nb__split
            ) as nb__exploded
            where (nb__token collate "binary") <> ''
        ) as nb__tokens
        union all
        select segment, feature, value, class, row_count, n, times
        from (
            select *, (nb__token collate "binary") as value, case when text_model = 'bernoulli' then 1 else amount end as times
            from (
                select segment, feature, class, row_count, n, text_model, unnest(items) as nb__token, unnest(amounts) as amount
                from nb__lists where amounts is not null
            ) as nb__exploded
            where (nb__token collate "binary") <> '' and amount > 0 and abs(amount) < 1e100
        ) as nb__tokens

    )
    group by segment, feature, value, class
)

select * from nb__counted where case case when regexp_matches((typeof(class) collate "binary"), '\]$') then 'list' when regexp_matches((typeof(class) collate "binary"), '^VARCHAR') then 'text' when regexp_matches((typeof(class) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((typeof(class) collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((typeof(class) collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((typeof(class) collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((typeof(class) collate "binary"), '^ENUM') then 'enum' when regexp_matches((typeof(class) collate "binary"), '^UUID$') then 'uuid' when regexp_matches((typeof(class) collate "binary"), '^DATE$') then 'date' when regexp_matches((typeof(class) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((typeof(class) collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((typeof(class) collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((typeof(class) collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((typeof(class) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((typeof(class) collate "binary"), '^STRUCT') then 'struct' when regexp_matches((typeof(class) collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(class as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(class as double)) < cast('inf' as double) then null
        when cast(class as double) = floor(cast(class as double)) and abs(cast(class as double)) < 9e18
            then cast(cast(cast(class as double) as bigint) as varchar)
        when lower(cast(class as varchar)) not like '%e%' then lower(cast(class as varchar))
        else case when cast(class as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(class as double) = floor(cast(class as double)) then rpad(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(class as timestamp)) then cast(class as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(class as varchar) as timestamp) as timestamp)) then cast(cast(cast(class as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(class as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else (cast(class as varchar) collate "binary")
    end is not null
union all
select nb__rows.* from nb__options, lateral (select 'setting' as part, cast(null as varchar) as feature, value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, number, detail
from (select unnest(['format', 'tokeniser', 'token_alpha', 'smoothing', 'priors', 'segmented_by', 'label', 'weight', 'missing', 'text_model', 'alpha', 'ngrams', 'min_count']) as value, unnest([cast(2 as double), cast(1 as double), cast(coalesce(try_cast(alpha as double), 1) as double), cast(null as double), cast(null as double), cast(null as double), cast(null as double), cast(null as double), cast(null as double), cast(null as double), cast(coalesce(try_cast(alpha as double), 1) as double), cast(try_cast(ngrams as double) as double), cast(try_cast(min_count as double) as double)]) as number, unnest([cast(null as varchar), cast(null as varchar), cast(null as varchar), cast(case when try_cast(alpha as double) is null then 'adaptive' else 'even' end as varchar), cast(case when priors is not null then 'given' else coalesce(given_priors, 'counted') end as varchar), cast(array_to_string("by", ', ') as varchar), cast(label as varchar), cast(weight as varchar), cast(missing as varchar), cast(text_model as varchar), cast(null as varchar), cast(null as varchar), cast(null as varchar)]) as detail) as nb__stacked
where value <> 'segmented_by' or detail <> '') as nb__rows
union all
select 'setting' as part, feature, value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, number, detail
from (select feature, unnest(['position', 'grid_bits', 'kind', 'family', 'reason']) as value, unnest([cast(position as double), cast(grid_bits as double), cast(null as double), cast(null as double), cast(null as double)]) as number, unnest([cast(null as varchar), cast(null as varchar), kind, family, reason]) as detail from nb__chosen) as nb__stacked
where number is not null or detail is not null
union all
select 'bin' as part, feature, cast(null as varchar) as value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, upper, cast(null as double) as number, cast(null as varchar) as detail
from (
    select feature, upper from nb__given_edges
    union all
    select feature, cast('inf' as double) from nb__chosen where kind = 'binned' and edges is not null
)
union all
select 'prior' as part, cast(null as varchar) as feature, value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, number, cast(null as varchar) as detail from nb__given_priors
union all
select 'problem' as part, cast(null as varchar) as feature, cast(null as varchar) as value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, '''' || feature || ''' holds a negative count. Counts of tokens must be 0 or more.' as detail
from (select feature, unnest(amounts) as amount from nb__lists) as nb__amounts
where amount < 0
group by feature
union all
select 'problem' as part, cast(null as varchar) as feature, cast(null as varchar) as value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, 'The weight ' || '''' || (select weight from nb__options) || ''' ' || 'is negative, NULL or not finite in ' || cast(count(*) as varchar) || ' of the rows. Weights must be 0 or more.' as detail
from nb__rows
where true and not coalesce(nb__weight >= 0 and abs(nb__weight) < 1e100, false)
having count(*) > 0
union all
select 'problem' as part, cast(null as varchar) as feature, cast(null as varchar) as value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, problem as detail
from (
    select case
        when not nb__passed then null
        when not exists (from nb__class_rows)
            then 'There are no rows to learn from: the source is empty, or ''' || label || ''' is NULL in every row.'
        when not exists (from nb__chosen where kind <> 'ignored') then coalesce(
            (select 'No column is left to learn from: ''' || name || ''' was left out (' || reason || '). Name a kind in kinds to use it.' from nb__chosen where position = 1),
            'No column is left to learn from beside the label.'
        )
    end as problem
    from nb__options cross join nb__checked
)
where problem is not null
) as nb__stated
),

nb__settings as (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__statistics
where part = 'setting' and feature is null),

nb__features as (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__statistics
where part = 'setting' and feature is not null
group by feature),

nb__classes as (
    -- Each segment's classes, numbered in the sort order of them all.
    select
        segment,
        class,
        case case when regexp_matches((typeof(class) collate "binary"), '\]$') then 'list' when regexp_matches((typeof(class) collate "binary"), '^VARCHAR') then 'text' when regexp_matches((typeof(class) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((typeof(class) collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((typeof(class) collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((typeof(class) collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((typeof(class) collate "binary"), '^ENUM') then 'enum' when regexp_matches((typeof(class) collate "binary"), '^UUID$') then 'uuid' when regexp_matches((typeof(class) collate "binary"), '^DATE$') then 'date' when regexp_matches((typeof(class) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((typeof(class) collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((typeof(class) collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((typeof(class) collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((typeof(class) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((typeof(class) collate "binary"), '^STRUCT') then 'struct' when regexp_matches((typeof(class) collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(class as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(class as double)) < cast('inf' as double) then null
        when cast(class as double) = floor(cast(class as double)) and abs(cast(class as double)) < 9e18
            then cast(cast(cast(class as double) as bigint) as varchar)
        when lower(cast(class as varchar)) not like '%e%' then lower(cast(class as varchar))
        else case when cast(class as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(class as double) = floor(cast(class as double)) then rpad(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(class as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(class as timestamp)) then cast(class as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(class as varchar) as timestamp) as timestamp)) then cast(cast(cast(class as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(class as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else (cast(class as varchar) collate "binary")
    end as value,
        cast(dense_rank() over (order by case when typeof(class) like 'ENUM%' then cast(class as varchar) end, class) as double) as number,
        row_count,
        n
    from (select segment, class, sum(row_count) as row_count, sum(n) as n from nb__statistics where part = 'class' group by segment, class) as nb__summed
    where row_count <> 0
),

nb__carried as (
    -- The rows that are carried over as they are. A class that has lost its last row loses its own.
    select distinct part, feature, value, class, row_count, n, mean, m2, upper, number, detail
    from nb__statistics
    where part in ('weight', 'pairing') or (part = 'setting' and value not in ('size', 'grid_bits'))
        or (part in ('prior', 'bias'))
),

nb__histograms as (
    -- A histogram is one feature's counts in one segment. Each has its own grid and bins.
    select row_number() over (order by segment, feature) as histogram, segment, feature, family,
        case when grid_bits is not null then coalesce(segment_bits, 53) end as grid_bits
    from (select distinct segment from nb__statistics where part = 'class') as nb__segments
    cross join nb__features
    left join (select coalesce(detail, '') as segment, feature, min(number) as segment_bits from nb__statistics where part = 'setting' and value = 'grid_bits' group by 1, 2) as nb__segment_grids using (segment, feature)
    where kind = 'binned'
),

nb__kept_histograms as (
    select histogram, segment, feature from nb__histograms where segment in (select segment from nb__classes)
),

nb__numbers as (
    select histogram, grid_bits, upper, class, row_count, n from nb__statistics join nb__histograms using (segment, feature) where part = 'grid'
),

nb__bits as (
    -- Numbers are counted on a fine grid. This is how many binary digits each grid keeps.
    select histogram, least(grid_bits, coalesce(bits, grid_bits)) as bits
    from nb__histograms
    left join (
        select feature, greatest(52 - round(ln(power(2e0, round(ln(greatest(abs(cast((difference + 0.5) as double)), 1e-270)) / ln(2e0))) / case when cast((difference + 0.5) as double) > power(2e0, round(ln(greatest(abs(cast((difference + 0.5) as double)), 1e-270)) / ln(2e0))) or cast((difference + 0.5) as double) <= -power(2e0, round(ln(greatest(abs(cast((difference + 0.5) as double)), 1e-270)) / ln(2e0))) then 1 else 2 end) / ln(2e0)), 1) as bits
from (
    select feature, difference, row_number() over (partition by feature order by difference desc) as rank
    from (
        select feature, case
            when lag(signed_scale) over (partition by feature order by x) <> signed_scale then 1152921504606846976
            else ((digits | lag(digits) over (partition by feature order by x)) - (digits & lag(digits) over (partition by feature order by x)))
        end as difference
        from (
            select feature, x, scale * sign(x) as signed_scale, cast(ceil(x / scale * 4503599627370496e0) as bigint) - 1 as digits
            from (select feature, x, power(2e0, round(ln(greatest(abs(x), 1e-270)) / ln(2e0))) / case when x > power(2e0, round(ln(greatest(abs(x), 1e-270)) / ln(2e0))) or x <= -power(2e0, round(ln(greatest(abs(x), 1e-270)) / ln(2e0))) then 1 else 2 end as scale from (select distinct histogram as feature, upper as x from nb__numbers where grid_bits is not null) as nb__points) as nb__scaled
        ) as nb__digits
    ) as nb__differences
    where difference is not null
) as nb__ranked
where rank = 512
    ) as nb__crowded on nb__crowded.feature = histogram
    where grid_bits is not null
),

nb__fixed_edges as (
    select histogram, upper, value
    from (select distinct feature, upper, value from nb__statistics join nb__features using (feature) where part = 'bin' and grid_bits is null) as nb__given
    join nb__histograms using (feature)
),

nb__gridded as (
    select histogram, case when bits = 53 then upper + 0e0 else ceil(upper / (power(2e0, round(ln(greatest(abs(upper), 1e-270)) / ln(2e0))) / case when upper > power(2e0, round(ln(greatest(abs(upper), 1e-270)) / ln(2e0))) or upper <= -power(2e0, round(ln(greatest(abs(upper), 1e-270)) / ln(2e0))) then 1 else 2 end * power(2e0, 1 - bits))) * (power(2e0, round(ln(greatest(abs(upper), 1e-270)) / ln(2e0))) / case when upper > power(2e0, round(ln(greatest(abs(upper), 1e-270)) / ln(2e0))) or upper <= -power(2e0, round(ln(greatest(abs(upper), 1e-270)) / ln(2e0))) then 1 else 2 end * power(2e0, 1 - bits)) + 0e0 end as cell, class, row_count, n
    from nb__numbers join nb__bits using (histogram)
    union all
    select histogram, cell, class, row_count, n
    from nb__numbers
    join (
        select histogram, x as upper, min(upper) as cell
        from (select distinct histogram, upper as x from nb__numbers where grid_bits is null) as nb__points
        join nb__fixed_edges using (histogram)
        where x <= upper
        group by histogram, x
    ) as nb__cells using (histogram, upper)
),

nb__grid as (
    -- The count of each grid cell in each class.
    select histogram, cell as upper, class, sum(row_count) as row_count, sum(n) as n
    from nb__gridded
    group by histogram, cell, class
    having sum(row_count) <> 0
),

nb__learned_grid as (
    -- Small weights stand for repeated rows. Others, such as a survey's, say nothing of how much evidence
    -- there is, and taken as rows they would make noise look worth cutting.
    select histogram, upper, class, n / unit as n
    from nb__grid
    join (
        select histogram, case when sum(n) / sum(row_count) between 1 - 1e-9 and 4 + 1e-9 then 1 else sum(n) / sum(row_count) end as unit
        from nb__classes join nb__histograms using (segment)
        where grid_bits is not null
        group by histogram
    ) as nb__units using (histogram)
    where n > 0
),

nb__steps as (
    -- Each histogram's grid cells in order, with running counts.
    select
        histogram,
        upper,
        row_number() over (partition by histogram order by upper) as step,
        count(*) over (partition by histogram) as last_step,
        sum(sum(n)) over (partition by histogram order by upper) - sum(n) as before,
        sum(sum(n)) over (partition by histogram order by upper) as through,
        sum(sum(n)) over (partition by histogram) as total
    from nb__learned_grid
    group by histogram, upper
),

nb__tallies as materialized (
    select histogram, step, class, n, sum(n) over (partition by histogram, class order by step) as through
    from nb__learned_grid join nb__steps using (histogram, upper)
),

nb__tree as (
    with recursive nb__tree as (
        select histogram, step - 1 as low, last_step as high, 0 as depth, cast(null as double) as gain
        from nb__steps
        where step = 1
        union all
        -- A range is the steps low < step <= high. Its best cut, if that tells enough of the class, makes two more.
        select
            histogram,
            case when side = 0 then low else step end,
            case when side = 0 then step else high end,
            depth + 1,
            case when side = 0 then gain end
        from (with nb__inside as (
    select
        histogram, low, high, depth, step, n,
        through - min(through - n) over (partition by histogram, low, class) as on_left,
        max(through) over (partition by histogram, low, class) - through as on_right,
        case when step = min(step) over (partition by histogram, low, class) then 1 else 0 end as class_starts,
        case when step = max(step) over (partition by histogram, low, class) then 1 else 0 end as class_ends
    from (select * from nb__tree where depth < 12 and high - low > 1) as nb__open join nb__tallies using (histogram)
    where low < step and step <= high
),
nb__moves as (
    select
        histogram, low, high, depth, step,
        sum(n) as n,
        sum((on_left) * case when on_left > 0 then ln(on_left) else 0 end - (on_left - n) * case when on_left - n > 0 then ln(on_left - n) else 0 end) as joins_left,
        sum((on_right + n) * case when on_right + n > 0 then ln(on_right + n) else 0 end - (on_right) * case when on_right > 0 then ln(on_right) else 0 end) as leaves_right,
        sum(class_starts) as class_starts,
        sum(class_ends) as class_ends
    from nb__inside
    group by histogram, low, high, depth, step
),
nb__sums as (
    select
        histogram, low, high, depth, step,
        sum(n) over (partition by histogram, low) as n,
        sum(n) over (partition by histogram, low order by step) as n_left,
        sum(joins_left) over (partition by histogram, low) as purity,
        sum(joins_left) over (partition by histogram, low order by step) as purity_left,
        sum(leaves_right) over (partition by histogram, low) - sum(leaves_right) over (partition by histogram, low order by step) as purity_right,
        cast(sum(class_starts) over (partition by histogram, low) as double) as k,
        sum(class_starts) over (partition by histogram, low order by step) as k_left,
        sum(class_ends) over (partition by histogram, low) - sum(class_ends) over (partition by histogram, low order by step) as k_right
    from nb__moves
),
nb__information as (
    select
        *,
        (n) * case when n > 0 then ln(n) else 0 end - purity as whole,
        (n_left) * case when n_left > 0 then ln(n_left) else 0 end - purity_left as on_left,
        (n - n_left) * case when n - n_left > 0 then ln(n - n_left) else 0 end - purity_right as on_right
    from nb__sums
    where step < high and n_left < n
),
-- Gains are rounded so that the order of a sum cannot choose between equal cuts.
nb__ranked as (
    select *, row_number() over (partition by histogram, low order by round((on_left + on_right) / n * 1e9), step) as rank
    from nb__information
)
select histogram, low, high, depth, step, round((whole - on_left - on_right) * 1e3) as gain
from nb__ranked
where rank = 1 and k > 1 and whole - on_left - on_right >
    case when n - 1 > 0 then ln(n - 1) else 0 end
    + k * ln(3e0) + ln(1 - 2 * power(3e0, -least(k, 100)))
    - (k * whole / n - k_left * on_left / n_left - k_right * on_right / (n - n_left))) as nb__accepted
        cross join (values (0), (1)) as nb__sides (side)
    )
    select * from nb__tree
),

nb__best_cuts as (
    select histogram, high as step, row_number() over (partition by histogram order by gain desc, high) as rank
    from nb__tree
    where gain is not null
),

nb__quantiles as (
    -- The cube root of the rows, halved, is how many equal-frequency bins join those cuts.
    select
        histogram,
        least(
            greatest(floor(power(max(total), 0.3333333333333333e0) / 2 + 1e-9), 3),
            32 - least(count(rank), 31)
        ) as bins
    from nb__steps left join nb__best_cuts using (histogram, step)
    group by histogram
),

nb__cuts as (
    -- A step ends a bin if a cut was accepted there, or if it completes an equal share of the rows.
    select histogram, upper
    from nb__steps join nb__quantiles using (histogram) left join nb__best_cuts using (histogram, step)
    where step < last_step and (
        rank < 32
        or floor(through / total * bins + 1e-9) > floor(before / total * bins + 1e-9)
    )
),

nb__edges as (
    -- The upper edge of each bin, given or learned, and any label that does not follow from the edges.
    select histogram, upper, value from nb__fixed_edges
    union all
    select
    histogram,
    case
        when next_cell is null then cast('inf' as double)
        when bits = 53 and family = 'number' and (next_cell - upper) * 4194304 > abs(upper) and not (upper = (upper * 137438953473e0 - (upper * 137438953473e0 - upper)))
            and (upper <> floor(upper) or (are_single and abs(upper) > 16777216)) then (upper * (1 + sign(upper) * 5.9604641222676946e-08))
        else upper
    end,
    case when is_flag and family = 'number' then case when next_cell is null then '1' else '0' end end
from (select histogram, bits, family from nb__bits join nb__histograms using (histogram)) as nb__learned
left join (
    select
        histogram, upper, lead(upper) over (partition by histogram order by upper) as next_cell,
        bool_and((upper = (upper * 536870913e0 - (upper * 536870913e0 - upper)))) over (partition by histogram) as are_single,
        bool_and(upper in (0, 1)) over (partition by histogram) and count(*) over (partition by histogram) = 2 as is_flag
    from nb__steps
) as nb__neighbours using (histogram)
left join (select histogram, upper, true as is_cut from nb__cuts) as nb__chosen using (histogram, upper)
where is_cut or next_cell is null or (is_flag and family = 'number')
),

nb__bins as (select
    histogram,
    coalesce(lag(upper) over (partition by histogram order by upper), cast('-inf' as double)) as lower,
    upper,
    coalesce(
        value,
        '(' || lag(shown) over (partition by histogram order by upper) || ', ' || shown || ']',
        '<=' || shown,
        '>' || lag(shown) over (partition by histogram order by upper),
        'any'
    ) as value
from (
    select
        histogram,
        upper,
        value,
        case when count(*) over (partition by histogram, rounded) = 1 then rounded else exact end as shown
    from (
        select
            histogram,
            upper,
            value,
            case
        when not abs(cast(upper as double)) < cast('inf' as double) then null
        when cast(upper as double) = floor(cast(upper as double)) and abs(cast(upper as double)) < 9e18
            then cast(cast(cast(upper as double) as bigint) as varchar)
        when lower(cast(upper as varchar)) not like '%e%' then lower(cast(upper as varchar))
        else case when cast(upper as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(upper as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(upper as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(upper as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(upper as double) = floor(cast(upper as double)) then rpad(regexp_replace(lower(cast(upper as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(upper as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(upper as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(upper as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(upper as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(upper as varchar)), 'e', 2) as integer) + 2)
        end
    end as exact,
            case
                when not abs(upper) < 1e100 then case when upper < 0 then '-inf' end
                when family = 'date' then left(cast(make_timestamp(cast(floor(upper) as bigint) * 1000000) as varchar), 10)
                when family = 'timestamp' then cast(make_timestamp(cast(floor(upper) as bigint) * 1000000) as varchar)
                when family = 'time' and upper < 86400 then right(cast(make_timestamp(cast(floor(upper) as bigint) * 1000000) as varchar), 8)
                else case
        when not abs(cast(short as double)) < cast('inf' as double) then null
        when cast(short as double) = floor(cast(short as double)) and abs(cast(short as double)) < 9e18
            then cast(cast(cast(short as double) as bigint) as varchar)
        when lower(cast(short as varchar)) not like '%e%' then lower(cast(short as varchar))
        else case when cast(short as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(short as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(short as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(short as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(short as double) = floor(cast(short as double)) then rpad(regexp_replace(lower(cast(short as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(short as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(short as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(short as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(short as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(short as varchar)), 'e', 2) as integer) + 2)
        end
    end
            end as rounded
        from (
            select histogram, family, upper, value, case
                when upper = floor(upper) or abs(upper) < 1e-15 then upper
                else round(upper * power(10e0, greatest(5 - floor(log10(abs(upper))), 2))) / power(10e0, greatest(5 - floor(log10(abs(upper))), 2))
            end as short
            from nb__edges join nb__histograms using (histogram)
        ) as nb__short
    ) as nb__texts
) as nb__shown),

nb__bin_counts as (
    -- A bin's count is that of the grid cells in it.
    select segment, feature, value, class, sum(row_count) as row_count, sum(n) as n
    from nb__grid
    join (
        select histogram, cell as upper, value
        from (select distinct histogram, upper as cell from nb__grid) as nb__cells
        join nb__bins using (histogram)
        where lower < cell and cell <= upper
    ) as nb__homes using (histogram, upper)
    join nb__histograms using (histogram)
    group by segment, feature, value, class
),

nb__counts as (
    -- The count of each value in each class.
    select segment, feature, value, class, sum(row_count) as row_count, sum(n) as n
    from nb__statistics
    where part = 'count' and feature in (select feature from nb__features where kind <> 'binned')
    group by segment, feature, value, class
    having sum(row_count) <> 0
    union all
    select * from nb__bin_counts
),

nb__pairs as (
    select feature, value, detail, class, sum(row_count) as row_count, sum(n) as n
    from nb__statistics
    where part = 'pair'
    group by feature, value, detail, class
    having sum(row_count) <> 0
),

nb__pooled as (
    -- The rows that had a text, a list or a Gaussian, and the last one's mean and spread.
    select
        segment,
        feature,
        class,
        sum(row_count) as row_count,
        sum(n) as n,
        max(origin) + sum(n * (mean - origin)) / nullif(sum(n), 0) as mean,
        sum(m2 + n * (mean - origin) * (mean - origin))
            - sum(n * (mean - origin)) / nullif(sum(n), 0) * sum(n * (mean - origin)) as m2,
        max(number) as number
    from (
        select *, first_value(mean) over (partition by segment, feature, class order by n desc, mean) as origin
        from (select * from nb__statistics where part = 'present' and feature not in (select feature from nb__features where (kind in ('categorical', 'binned')))) as nb__parts
    ) as nb__shifted
    group by segment, feature, class
    having sum(row_count) <> 0
),

nb__present as (
    -- A feature that has one value a row is present wherever it is counted.
    select * from nb__pooled
    union all
    select segment, feature, class, sum(row_count), sum(n), null, null, null
    from nb__counts
    where feature in (select feature from nb__features where (kind in ('categorical', 'binned')))
    group by segment, feature, class
),

nb__parts as (
    -- All of the above, as the rows of one table.
    select * from nb__carried
    union all
    select 'class' as part, cast(null as varchar) as feature, value, class, cast(row_count as bigint) as row_count, n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, number, nullif(segment, '') as detail
    from nb__classes
    union all
    select 'present' as part, feature, cast(null as varchar) as value, class, cast(row_count as bigint) as row_count, n, mean, m2, cast(null as double) as upper, number, nullif(segment, '') as detail
    from nb__present
    union all
    select 'count' as part, feature, value, class, cast(row_count as bigint) as row_count, n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, nullif(segment, '') as detail
    from nb__counts
    union all
    select 'pair' as part, feature, value, class, cast(row_count as bigint) as row_count, n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, detail
    from nb__pairs
    union all
    select 'bin' as part, feature, value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, upper, cast(null as double) as number, nullif(segment, '') as detail
    from nb__bins join nb__kept_histograms using (histogram)
    union all
    select 'grid' as part, feature, cast(null as varchar) as value, class, cast(row_count as bigint) as row_count, n, cast(null as double) as mean, cast(null as double) as m2, upper, cast(null as double) as number, nullif(segment, '') as detail
    from nb__grid join nb__kept_histograms using (histogram)
    union all
    select 'setting' as part, feature, 'grid_bits' as value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, bits as number, nullif(segment, '') as detail
    from nb__bits join nb__kept_histograms using (histogram)
),

nb__problems as (
    -- Any reason why these rows make no model.
    select 0 as rank, case
        when current_setting('default_order') ilike 'desc%' then 'sqlnb needs ORDER BY to sort upwards. Run: reset default_order'
    end as problem
union all
select 1, detail from nb__statistics where part = 'problem'
union all
select 2, case
    when segmented_by <> '' and all_rows >= 50 and segments >= 0.9 * all_rows then 'by is nearly unique: there are ' || cast(segments as varchar)
        || ' segments of ''' || segmented_by || ''' in ' || cast(all_rows as varchar) || ' rows. Choose a column that many rows share, such as a shop.'
    when segments > 1000000 then 'There are ' || cast(segments as varchar)
        || ' segments of ''' || segmented_by || ''', and the limit is 1000000.'
    when all_classes < 2 then 'The label ''' || label || ''' has ' ||  case when all_classes = 0 then 'no class' else 'only one class' end
        || ' in these rows. A classifier needs rows of at least two.'
    when most_classes > 10000 then 'The label ''' || label || ''' has ' ||  cast(most_classes as varchar)
        || ' classes, and the limit is 10000. Is it the right column?'
    when all_rows >= 50 and all_classes >= 0.9 * all_rows then 'The label ''' || label || ''' has ' || 
        'a different value in nearly every row. Choose a column of classes, or group this one into some.'
end
from nb__settings cross join (select count(*) as segments, max(classes) as most_classes, sum(row_count) as all_rows, (select count(distinct class) from nb__classes) as all_classes
from (select count(*) as classes, sum(row_count) as row_count from nb__classes group by segment) as nb__each) as nb__sizes
union all
select 2.5, 'Several values of the label are read as ''' || value || '''. Make them one, or part them by a microsecond or more.'
from nb__classes
group by value
having min(number) < max(number)
union all
select 3, case
    when nb__classes.value is null then 'priors names ''' || given.value || ''', which is not a class of the label.'
    when given.value is null then 'priors has no probability for the class ''' || nb__classes.value || '''.'
end
from nb__classes
full join (select value from nb__carried where part = 'prior') as given on given.value = nb__classes.value
where (select priors from nb__settings) = 'given'
union all
select 4, 'priors gives 0 to every class of the segment ''' || segment || ''', which could then answer nothing.'
from nb__classes join (select value, number as p from nb__carried where part = 'prior') as given using (value)
group by segment
having max(p) = 0
)

select * from nb__parts
union all
select 'setting' as part, cast(null as varchar) as feature, 'size' as value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(count(*) + 1 as double) as number, cast(null as varchar) as detail
from nb__parts
union all
select 'problem' as part, cast(null as varchar) as feature, cast(null as varchar) as value, null as class, cast(null as bigint) as row_count, cast(null as double) as n, cast(null as double) as mean, cast(null as double) as m2, cast(null as double) as upper, cast(null as double) as number, problem as detail
from (select problem from nb__problems where problem is not null order by rank, problem limit 1) as nb__first
where error('sqlnb: ' || problem))
left join (select nb__segment as segment$nb$ || coalesce(list_aggregate(list_transform(case when typeof("by") like '%]' then list_filter(try_cast("by" as varchar[]), lambda nb__text: nb__text is not null) when "by" is not null then [cast("by" as varchar)] end, lambda nb__each: $nb$, any_value(case when "$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$" is not null then replace_type(replace_type(cast_to_type("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$", coalesce("$nb$ || replace(coalesce(nullif(cast(nb__each as varchar), ''), 'nb__none'), '"', '""') || $nb$", 'nb__text')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")) end) as "$nb$ || replace('nb__by_' || nb__each, '"', '""') || $nb$"$nb$), 'string_agg', ''), '') || $nb$ from nb__rows group by nb__segment) on segment = case when part = 'class' then coalesce(detail, '') end
$nb$);
comment on macro table nb_fit is 'Learns to predict a column from the others, and gives the rows of a model. (sqlnb 0.1.0, 581ae60e)';

-- Gives each row a prediction, its confidence, and the probabilities of the classes named.
create or replace macro nb_predict(model, source, "keep" := null, "probabilities" := null) as table
with nb__table as not materialized (from query_table(model)),
nb__options as not materialized (select
    case when typeof(keep) like '%]' then list_filter(try_cast(keep as varchar[]), lambda nb__text: nb__text is not null) when keep is not null then [cast(keep as varchar)] end as kept,
    case when typeof(probabilities) <> 'BOOLEAN' then list_transform(
        case when typeof(probabilities) like '%]' then list_filter(try_cast(probabilities as varchar[]), lambda nb__text: nb__text is not null) when probabilities is not null then [cast(probabilities as varchar)] end,
        lambda nb__class: case case when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '\]$') then 'list' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^VARCHAR') then 'text' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^ENUM') then 'enum' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^UUID$') then 'uuid' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^DATE$') then 'date' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^STRUCT') then 'struct' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(nb__class as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(nb__class as double)) < cast('inf' as double) then null
        when cast(nb__class as double) = floor(cast(nb__class as double)) and abs(cast(nb__class as double)) < 9e18
            then cast(cast(cast(nb__class as double) as bigint) as varchar)
        when lower(cast(nb__class as varchar)) not like '%e%' then lower(cast(nb__class as varchar))
        else case when cast(nb__class as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(nb__class as double) = floor(cast(nb__class as double)) then rpad(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(nb__class as timestamp)) then cast(nb__class as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(nb__class as varchar) as timestamp) as timestamp)) then cast(cast(cast(nb__class as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(nb__class as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else nb__class
    end
    ) end as shown,
    typeof(probabilities) = 'BOOLEAN' and cast(probabilities as varchar) = 'true' as wants_all),
nb__source as not materialized (from query_table(source))
from query($nb$
with nb__model as materialized (
    select
        try_cast(part as varchar) as part,
        try_cast(feature as varchar) as feature,
        try_cast(value as varchar) as value,
        class,
        try_cast(row_count as bigint) as row_count,
        try_cast(n as double) as n,
        try_cast(mean as double) as mean,
        try_cast(m2 as double) as m2,
        try_cast(upper as double) as upper,
        try_cast(number as double) as number,
        try_cast(detail as varchar) as detail
    from (from nb__table union all by name select null as part, null as feature, null as value, null as class, null as row_count, null as n, null as mean, null as m2, null as upper, null as number, null as detail where false)
    where (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select '''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' is not a sqlnb model: it has no column ''' || first(wanted order by place) || '''.'
from unnest(['part', 'feature', 'value', 'class', 'row_count', 'n', 'mean', 'm2', 'upper', 'number', 'detail']) with ordinality as nb__wanted (wanted, place)
where wanted not in (select column_name from (describe select * from nb__table))) as nb__check (problem))
),

nb__columns as materialized (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__source)
)),

nb__by as materialized (select * replace (substr(name, 8) as name)
from (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__table)
))
where starts_with(name, 'nb__by_')),

nb__read_by as materialized (
    select nb__columns.name, nb__columns.form, nb__columns.family as given_family, nb__by.family, nb__by.position
    from nb__columns join nb__by on lower(nb__columns.name) = lower(nb__by.name)
),

nb__numbered as materialized (
    -- The rows, each with a number.
    select *, row_number() over () as nb__row
    from nb__source
),

nb__row_segments as materialized (
    select nb__row, string_agg(coalesce(replace(replace(case form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(text as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(text as double)) < cast('inf' as double) then null
        when cast(text as double) = floor(cast(text as double)) and abs(cast(text as double)) < 9e18
            then cast(cast(cast(text as double) as bigint) as varchar)
        when lower(cast(text as varchar)) not like '%e%' then lower(cast(text as varchar))
        else case when cast(text as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(text as double) = floor(cast(text as double)) then rpad(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(text as timestamp)) then cast(text as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(text as varchar) as timestamp) as timestamp)) then cast(cast(cast(text as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(text as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else text
    end, '\', '\\'), '&', '\&'), '\N'), ' & ' order by position) as nb__segment
    from (select nb__row, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__numbered cross join (select list(name) as nb__wanted from nb__read_by having count(*) > 0))
))
    join nb__read_by using (name)
    group by nb__row
),

nb__input as not materialized (select * replace (coalesce(nb__segment, '') as nb__segment) from nb__numbered left join nb__row_segments using (nb__row)),

nb__settings as (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__model
where part = 'setting' and feature is null),

nb__priors as (
    -- P(class). Its term is what the class's score starts from.
    select segment, class, key, position, row_count, n, p, coalesce(bias, 0) as bias,
        case when p > 0 then ln(p) else 0 end + coalesce(bias, 0) as term,
        case when p > 0 then 0 else 1 end as veto
    from (
        select *, share / sum(share) over (partition by segment) as p
        from (
            select
                segment, class, key, position, row_count, n, bias,
                case priors when 'uniform' then 1 when 'given' then given else n end as share
            from (
                select segment, class, value as key, cast(number as integer) as position, row_count, n
                from (select *, coalesce(detail, '') as segment from nb__model where part = 'class') as nb__class_rows
            ) as nb__counted
            left join (
                select value as key,
                    max(case when part = 'prior' then number end) as given,
                    max(case when part = 'bias' then number end) as bias
                from nb__model where part in ('prior', 'bias') group by value
            ) as nb__given using (key)
            cross join nb__settings
        ) as nb__shares
    ) as nb__probabilities
),

nb__classes as (
    select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select distinct class, key, position from nb__priors) as nb__each)
),

nb__features as (
    select * from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__model
where part = 'setting' and feature is not null
group by feature) as nb__all where kind <> 'ignored'
),

nb__weights as (
    select feature, value as band, number as weight from nb__model where part = 'weight'
),

nb__bins as (
    select segment, feature, value, coalesce(lag(upper) over (partition by segment, feature order by upper), cast('-inf' as double)) as lower, upper from (select *, coalesce(detail, '') as segment from nb__model where part = 'bin') as nb__bin_rows
),

nb__presence as (
    -- How many rows of each class had a value in each feature.
    select
        segment, feature, kind, position, mean, m2,
        count(*) over (partition by segment, feature) as class_count,
        n / sum(n) over (partition by segment, feature) as class_share,
        coalesce(present, 0) as present,
        case when coalesce(present_rows, 0) < row_count then greatest(n - coalesce(present, 0), 0) else 0 end as absent
    from (select feature, kind from nb__features) as nb__used
    cross join nb__priors
    left join (
        select segment, feature, class, row_count as present_rows, n as present, mean as mean, m2
        from (select *, coalesce(detail, '') as segment from nb__model where part = 'present') as nb__present_rows
    ) as nb__present using (segment, feature, class)
),

nb__gaussians as (
    -- The mean and variance of each Gaussian feature in each class.
    select
        segment,
        feature,
        position,
        present as n,
        mean,
        case when fewest > 0 and overall_variance > 1e-28 * overall_mean * overall_mean
            then greatest(m2 / present, 1e-9 * overall_variance, 1e-100)
        end as variance,
        overall_variance
    from nb__presence
    join (
        select segment, feature, min(present) as fewest, max(overall_mean) as overall_mean,
            sum(m2 + present * (mean - overall_mean) * (mean - overall_mean)) / nullif(sum(present), 0) as overall_variance
        from (
            select *, sum(present * mean) over (partition by segment, feature) / nullif(sum(present) over (partition by segment, feature), 0) as overall_mean
            from nb__presence
            where kind = 'gaussian'
        ) as nb__centred
        group by segment, feature
    ) as nb__overall using (segment, feature)
),

nb__outcomes as not materialized (
    -- What was counted. A rule says how outcomes share their probability. With missing = 'value', a
    -- gap is one more outcome, set against 'present' where a feature has no single value.
    select segment, feature, case when (kind in ('text', 'tokens')) then text_model else 'categorical' end as rule, 'value' as slot, value, position, n, row_count
    from (select *, coalesce(detail, '') as segment from nb__model where part = 'count') as nb__count_rows
    join (select feature, kind from nb__features) as nb__used using (feature)
    join nb__classes using (class)
    cross join nb__settings
    union all
    select segment, feature, 'categorical', slot, '', position, case slot when 'missing' then absent else present end, null
    from nb__presence
    join (select distinct segment, feature from nb__presence where absent > 0) as nb__with_gaps using (segment, feature)
    cross join (values ('missing'), ('present')) as nb__slots (slot)
    where (select missing from nb__settings) = 'value' and (slot = 'missing' or not (kind in ('categorical', 'binned')))
),

nb__pooled_values as (
    -- Each value's count over all the classes. A token under min_count is left out.
    select segment, feature, rule, slot, value, sum(n) as in_all_classes, count(*) as classes,
        (rule <> 'categorical' and min_count > 1 and sum(n) < min_count - 1e-9) as is_rare
    from nb__outcomes cross join nb__settings
    group by segment, feature, rule, slot, value, min_count
),

nb__values as not materialized (
    select segment, feature, rule, slot, value, in_all_classes, classes,
        case when exists (select 1 from nb__weights) then case when rule in ('categorical', 'bernoulli') then '' else
        case when regexp_matches((value collate "binary"), ' |^[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]{2}$') then 'phrases to ' else 'words to ' end || case when in_all_classes < 1.000001 then '1' when in_all_classes < 3.000001 then '3' when in_all_classes < 10.000001 then '10' when in_all_classes < 50.000001 then '50' else 'any' end
    end else '' end as band
    from nb__pooled_values
    where not is_rare
),

nb__totals as (
    -- What each class's counts are divided by: its trials, and alpha for each choice.
    select segment, feature, rule, position, max(pseudo_count) as alpha, max(trials) as trials, max(choices) as choices, max(value_count) as value_count,
        min(max(trials + pseudo_count)) over (partition by segment, feature, rule) > 0 as has_estimate
    from (
        select
            segment, feature, rule, position, value_count,
            case
                when smoothing = 'adaptive' and rule in ('categorical', 'multinomial')
                    then least(1, 2 * total / sum(total) over (partition by segment, feature, rule) + 32e0 / value_count)
                when rule <> 'categorical' then token_alpha
                when smoothing = 'adaptive prior'
                    then class_share * least(class_count, 2 + class_count * 32e0 / value_count)
                when smoothing = 'prior' then class_share * class_count * alpha
                else alpha
            end as pseudo_count,
            case rule
                when 'bernoulli' then present
                when 'complement' then sum(total) over (partition by segment, feature, rule) - total
                else total
            end as trials,
            case rule when 'bernoulli' then 2 else value_count end as choices
        from (
        select segment, feature, rule, position, value_count, coalesce(total, 0) as total
        from (select segment, feature, rule, count(*) as value_count from nb__values group by segment, feature, rule) as nb__sizes
        join (select segment, position from nb__priors) as nb__own_classes using (segment)
        left join (
            select segment, feature, rule, position, sum(n) as total
            from nb__outcomes left join (select segment, feature, value, is_rare from nb__pooled_values where is_rare) as nb__rare using (segment, feature, value)
            where is_rare is null
            group by segment, feature, rule, position
        ) as nb__counted using (segment, feature, rule, position)
        ) as nb__sums
        join nb__presence using (segment, feature, position)
        cross join nb__settings
    ) as nb__trials
    group by segment, feature, rule, position
),

nb__pairings as (
    select feature, value as first, detail as second from nb__model where part = 'pairing'
),

nb__pair_counts as (
    select feature, position, n, coalesce(replace(replace(value, '\', '\\'), '&', '\&'), '\N') as first, coalesce(replace(replace(detail, '\', '\\'), '&', '\&'), '\N') as second, value, detail
    from (select feature, value, detail, class, n from nb__model where part = 'pair') as nb__counts
    join nb__classes using (class)
),

nb__pair_estimates as (
    -- A pair's count against what its two members predict. Only a tuned model has pairs.
    select
        feature, first_value, second_value, position, n, n_first, n_second, n_class,
        coalesce(replace(replace(first_value, '\', '\\'), '&', '\&'), '\N') || ' & ' || coalesce(replace(replace(second_value, '\', '\\'), '&', '\&'), '\N') as value,
        (n + 5) / (coalesce(n_first * n_second / nullif(n_class, 0), 0) + 5) as ratio
    from (
        select
            feature, first_value, second_value, position, coalesce(n, 0) as n,
            sum(n) over (partition by feature, position, first) as n_first,
            sum(n) over (partition by feature, position, second) as n_second,
            sum(n) over (partition by feature, position) as n_class
        from (select distinct feature, first, value as first_value from nb__pair_counts) as nb__firsts
        join (select distinct feature, second, detail as second_value from nb__pair_counts) as nb__seconds using (feature)
        cross join nb__classes
        left join nb__pair_counts using (feature, first, second, position)
    ) as nb__margins
),

nb__read as materialized (
    select name, type, form, nb__columns.family as given_family, nb__features.family, feature, kind
    from nb__columns join nb__features on lower(name) = lower(feature)
),
nb__categories as not materialized (select nb__row, nb__segment as segment, feature, case form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(text as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(text as double)) < cast('inf' as double) then null
        when cast(text as double) = floor(cast(text as double)) and abs(cast(text as double)) < 9e18
            then cast(cast(cast(text as double) as bigint) as varchar)
        when lower(cast(text as varchar)) not like '%e%' then lower(cast(text as varchar))
        else case when cast(text as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(text as double) = floor(cast(text as double)) then rpad(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(text as timestamp)) then cast(text as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(text as varchar) as timestamp) as timestamp)) then cast(cast(cast(text as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(text as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else text
    end as key
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'categorical') having count(*) > 0))
))
join (from nb__read where kind = 'categorical') using (name)),

nb__documents as materialized (select nb__row, nb__segment as segment, feature, text as key
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'text') having count(*) > 0))
))
join (from nb__read where kind = 'text') using (name)),

nb__numbers as materialized (
    select nb__row, nb__segment as segment, feature, kind = 'binned' as is_binned, case when is_binned and type = 'FLOAT' then (x * (1 + sign(x) * (-5.9604641222676946e-08))) else x end as x
    from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as x
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^(FLOAT|DOUBLE)$') then case when abs(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) < 1e100 then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) when cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) <= cast('inf' as double) then sign(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) * 1.7498005798264095e+100 end
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DECIMAL') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DATE$') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then coalesce(epoch(make_timestamp(epoch_us(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamptz)))), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIME(_NS)?$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as time))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^INTERVAL$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as interval))
        else null
    end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind in ('binned', 'gaussian')) having count(*) > 0))
))
    join (from nb__read where kind in ('binned', 'gaussian')) using (name)
),

nb__lists as materialized (
    select nb__row, nb__segment as segment, feature, items, amounts
    from (select nb__row, nb__segment, name, list_transform(texts, lambda nb__item: case item_form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(nb__item as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(nb__item as double)) < cast('inf' as double) then null
        when cast(nb__item as double) = floor(cast(nb__item as double)) and abs(cast(nb__item as double)) < 9e18
            then cast(cast(cast(nb__item as double) as bigint) as varchar)
        when lower(cast(nb__item as varchar)) not like '%e%' then lower(cast(nb__item as varchar))
        else case when cast(nb__item as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(nb__item as double) = floor(cast(nb__item as double)) then rpad(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(nb__item as timestamp)) then cast(nb__item as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(nb__item as varchar) as timestamp) as timestamp)) then cast(cast(cast(nb__item as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(nb__item as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else nb__item
    end) as items, amounts
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as texts, nb__cell[3] as amounts
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar[])
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then map_keys(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^STRUCT') then map_keys(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        else null
    end else null end, case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then map_values(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^STRUCT') then map_values(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        else null
    end else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'tokens') having count(*) > 0))
))
join (select name, case when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '\]$') then 'list' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^VARCHAR') then 'text' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^ENUM') then 'enum' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^UUID$') then 'uuid' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^DATE$') then 'date' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^STRUCT') then 'struct' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as item_form from (from nb__read where kind = 'tokens')) using (name))
    join nb__read using (name)
    where kind = 'tokens'
),

nb__token_cells as (
    select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, 1 as times
            from (
                select nb__row, segment, feature, text_model, unnest(case when text_model in ('bernoulli', 'tuned') then list_distinct(nb__items) else nb__items end) as nb__token
                from (select *, case when key is not null then list_concat(case
                    -- Words, by a quick rule for ASCII, or else by the letters, marks and digits of Unicode.
                    when strlen(key) = length(key) then case when ngrams = 1 then string_split(regexp_replace(lower(key), '[^a-z0-9 ]+', ' ', 'g'), ' ') else list_concat(string_split(trim(regexp_replace(lower(key), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' '), list_transform([string_split(trim(regexp_replace(lower(key), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' ')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when ngrams >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when ngrams >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when ngrams >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when ngrams >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1]) end
                    when key is not null then list_concat(regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+|[⌚⌛⏩-⏺☀-❵➔-➿⬅-⬇⬛⬜⭐⭕🆑-🆚🌀-🏺🐀-🫿]|[🇦-🇿]{2}'), flatten(list_transform(list_transform(regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯ก-ฺเ-๎ກ-໎ໜ-ໟက-ဿၐ-ႏក-៓]+'), lambda nb__run: string_split(nb__run, '')), lambda nb__each: list_concat(nb__each, list_transform(nb__each[2:], lambda nb__next, nb__at: nb__each[nb__at] || nb__next)))), list_filter(list_transform([regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]+|[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when ngrams >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when ngrams >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when ngrams >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when ngrams >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1], lambda nb__phrase: not regexp_matches((nb__phrase collate "binary"), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]')))
                end, case when text_model = 'tuned' then regexp_extract_all(regexp_replace(key, '[0-9]', '#', 'g'), '#+|[!-/:-@\[-`{-~¡-¿‐-‧₠-₿←-⯿、-〃〈-】！-／：-＠～🌀-🫿]') end) end as nb__items from nb__documents cross join nb__settings) as nb__split
            ) as nb__exploded
            where (nb__token collate "binary") <> ''
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select nb__row, segment, feature, case when key is null then 'missing' else 'present' end as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from nb__documents
    union all
    select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, 1 as times
            from (
                select nb__row, segment, feature, text_model, unnest(case when text_model in ('bernoulli', 'tuned') then list_distinct(nb__items) else nb__items end) as nb__token
                from (select *, items as nb__items from nb__lists cross join nb__settings where amounts is null) as nb__split
            ) as nb__exploded
            where (nb__token collate "binary") <> ''
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, case when text_model in ('bernoulli', 'tuned') then 1 else amount end as times
            from (
                select nb__row, segment, feature, text_model, unnest(items) as nb__token, unnest(amounts) as amount
                from nb__lists cross join nb__settings where amounts is not null
            ) as nb__exploded
            where (nb__token collate "binary") <> '' and amount > 0 and abs(amount) < 1e100
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select nb__row, segment, feature, case when items is null then 'missing' else 'present' end as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from nb__lists
    ),

nb__cells as (
    -- Values and tokens, which can be joined to their terms.
    select nb__row, segment, feature, case when key is null then 'missing' else 'value' end as slot, coalesce(key, '') as value, cast(null as double) as x, cast(1 as double) as times from nb__categories
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 as double) as times
from (from nb__numbers where is_binned) join nb__bins using (segment, feature)
where lower < x and x <= upper
union all
select nb__row, segment, feature, 'missing' as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from (from nb__numbers where is_binned) where x is null
    union all
    select nb__row, segment, feature, case when case when abs(x) < 1e100 then x end is null then 'missing' else 'present' end as slot, '' as value, cast(case when abs(x) < 1e100 then x end as double) as x, cast(1 as double) as times from (from nb__numbers where not is_binned)
    union all
    select * from nb__token_cells
    union all
    select * from (
    with nb__member_cells as (
        select nb__row, segment, feature, case when key is null then 'missing' else 'value' end as slot, coalesce(key, '') as value, cast(null as double) as x, cast(1 as double) as times from (select * from nb__categories join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members
        union all
        select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 as double) as times
from (select * from (from nb__numbers where is_binned) join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members join nb__bins using (segment, feature)
where lower < x and x <= upper
union all
select nb__row, segment, feature, 'missing' as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from (select * from (from nb__numbers where is_binned) join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members where x is null
    )
    select nb__row, '' as segment, feature, 'value' as slot, first || ' & ' || second as value, cast(null as double) as x, 1e0 as times
from (
    select nb__row, nb__pairings.feature, half as first
    from (
        select nb__row, feature as member, coalesce(replace(replace(case when slot = 'value' then value end, '\', '\\'), '&', '\&'), '\N') as half
        from nb__member_cells
        where feature in (select first from nb__pairings)
    ) as nb__halves
    join nb__pairings on first = member
    limit 1e18
) as nb__first_halves join (
    select nb__row, nb__pairings.feature, half as second
    from (
        select nb__row, feature as member, coalesce(replace(replace(case when slot = 'value' then value end, '\', '\\'), '&', '\&'), '\N') as half
        from nb__member_cells
        where feature in (select second from nb__pairings)
    ) as nb__halves
    join nb__pairings on second = member
    limit 1e18
) as nb__second_halves using (nb__row, feature)
) as nb__paired
),

nb__vocabulary as materialized (
    -- The model's values, and those of its tokens that these rows have. Some share their defaults.
    select *, dense_rank() over (order by segment, feature, rule, band, is_exclusive) as shared
    from (
        select *, classes = class_count as is_whole, classes = 1 and rule = 'complement' as is_exclusive
        from nb__values join (select segment, count(*) as class_count from nb__priors group by segment) as nb__sizes using (segment)
        where rule = 'categorical' or value in (select value from nb__token_cells)
    ) as nb__wanted
),

nb__vocabulary_counts as materialized (
    select * from nb__outcomes join nb__vocabulary using (segment, feature, rule, slot, value)
),

nb__defaults as (
    -- What a value adds to the score of a class that never had it.
    select shared, position, coalesce(weight, 1) * case rule
        when 'bernoulli' then case when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 0 then ln(least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300)) else 0 end - case when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) = 1 or (least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300)) end
        when 'complement' then -case when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 0 then ln(least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300)) else 0 end
        else case when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 0 then ln(least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300)) else 0 end
    end as term, case when weight = 0 then 0 else case
        when rule = 'complement' then case when alpha = 0 and 0 = 0 and classes = 1 then 1 else 0 end
        when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) = 0 then 1
        when rule = 'bernoulli' and (least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 1 - 1e-12 and alpha < 1e-12) then -1
        else 0
    end end as veto
    from (
        select distinct shared, segment, feature, rule, band, 1 as in_all_classes, case when is_exclusive then 1 end as classes
        from nb__vocabulary
        where not is_whole
    ) as nb__sorts
    join nb__totals using (segment, feature, rule)
    left join nb__weights using (feature, band)
    where has_estimate
),

nb__terms as not materialized (
    -- What a value adds beyond that, in a class that had it.

    select segment, feature, slot, value, position, coalesce(weight, 1) * term as term, case when weight = 0 then 0 else veto end as veto, coalesce(weight, 1) * curve as curve, mean
    from (
        select *, cast(null as double) as curve, cast(null as double) as mean
        from (
            select segment, feature, slot, value, position, band,
                case rule
        when 'bernoulli' then case when p > 0 then ln(p) else 0 end - case when p = 1 or (p > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - p) end
        when 'complement' then -case when p > 0 then ln(p) else 0 end
        else case when p > 0 then ln(p) else 0 end
    end - case when is_whole then 0 else case rule
        when 'bernoulli' then case when unseen > 0 then ln(unseen) else 0 end - case when unseen = 1 or (unseen > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - unseen) end
        when 'complement' then -case when unseen > 0 then ln(unseen) else 0 end
        else case when unseen > 0 then ln(unseen) else 0 end
    end end as term,
                case
        when rule = 'complement' then case when alpha = 0 and n = 0 and classes = 1 then 1 else 0 end
        when p = 0 then 1
        when rule = 'bernoulli' and (p > 1 - 1e-12 and alpha < 1e-12) then -1
        else 0
    end - case when is_whole then 0 else case
        when rule = 'complement' then case when alpha = 0 and 0 = 0 and classes = 1 then 1 else 0 end
        when unseen = 0 then 1
        when rule = 'bernoulli' and (unseen > 1 - 1e-12 and alpha < 1e-12) then -1
        else 0
    end end as veto
            from (
                select *, least((case rule when 'complement' then in_all_classes - n else n end + alpha) / (trials + alpha * choices), 1) as p, least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) as unseen
                from nb__vocabulary_counts join nb__totals using (segment, feature, rule, position)
                where has_estimate
            ) as nb__counted
        ) as nb__of_counts
        union all
        select segment, feature, 'present' as slot, '' as value, position, '' as band, term, veto, curve, mean
from (select segment, feature, position, -ln(2 * pi() * variance) / 2 as term, 0 as veto, -1 / (2 * variance) as curve, mean
from nb__gaussians
where variance is not null) as nb__densities
        union all
        select segment, feature, 'present', '', position, '', sum(tokens * case when least((n + alpha) / (trials + alpha * choices), 1) = 1 or (least((n + alpha) / (trials + alpha * choices), 1) > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - least((n + alpha) / (trials + alpha * choices), 1)) end), count(case when (least((n + alpha) / (trials + alpha * choices), 1) > 1 - 1e-12 and alpha < 1e-12) then 1 end), null, null
from (
    select segment, feature, position, 0e0 as n, value_count as tokens from nb__totals where rule = 'bernoulli'
    union all
    select segment, feature, position, n * is_seen, 2 * is_seen - 1
    from (select * from nb__outcomes where rule = 'bernoulli') as nb__seen join (select * from nb__values where rule = 'bernoulli') as nb__kept using (segment, feature, rule, slot, value)
    cross join (values (0), (1)) as nb__sides (is_seen)
) as nb__absences
join nb__totals using (segment, feature, position)
where rule = 'bernoulli' and has_estimate
group by segment, feature, position
        union all
        select '', feature, 'value', value, position, '', ln(ratio), 0, null, null from nb__pair_estimates
    ) as nb__unweighted
    left join nb__weights using (feature, band)

),

nb__sums as (
    -- Each row's terms, by class. A negative position counts the cells that take some defaults.
    select nb__row, position, sum(times * (term + coalesce(curve * (x - mean) * (x - mean), 0))) as evidence, sum(veto) as veto
    from nb__cells join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select segment, feature, slot, value, position, term, veto, curve, mean from nb__terms
    union all
    select segment, feature, slot, value, -shared, 1, 1, null, null from nb__vocabulary where not is_whole) as nb__each)) as nb__found_terms using (segment, feature, slot, value)
    group by nb__row, position
),

nb__scores as materialized (
    -- A class's score is its prior's term, plus those of the row's cells.
    select nb__row, position, case when sum(veto) <= 0 then sum(evidence) end as score
    from (
        select nb__row, coalesce(class_position, position) as position,
            evidence * coalesce(default_term, 1) as evidence, veto * coalesce(default_veto, 1) as veto
        from nb__sums left join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select -shared as position, position as class_position, term as default_term, veto as default_veto from nb__defaults) as nb__each)) as nb__found_defaults using (position)
        where coalesce(class_position, position) > 0
        union all
        select nb__row, position, term, veto
        from (select nb__row, nb__segment as segment from nb__input) as nb__rows join nb__priors using (segment)
    ) as nb__evidence
    group by nb__row, position
),

nb__posteriors as (
    -- Odds are taken against the best class, so that none overflows.
    select nb__row, position, score, best, coalesce(exp(score - best), 0) as odds
    from nb__scores
    join (select nb__row, max(score) as best from nb__scores group by nb__row) as nb__best using (nb__row)
)

select
    $nb$ || case when keep is null then 'nb__input.* exclude (nb__row, nb__segment), ' else coalesce(list_aggregate(list_transform(case when typeof(keep) like '%]' then list_filter(try_cast(keep as varchar[]), lambda nb__text: nb__text is not null) when keep is not null then [cast(keep as varchar)] end, lambda nb__each: $nb$nb__input."$nb$ || replace(nb__each, '"', '""') || $nb$", $nb$), 'string_agg', ''), '') end || $nb$nb__class as prediction,
    1 / nullif(nb__total, 0) as confidence$nb$ || coalesce(list_aggregate(list_transform(case when typeof(probabilities) <> 'BOOLEAN' then list_transform(
        case when typeof(probabilities) like '%]' then list_filter(try_cast(probabilities as varchar[]), lambda nb__text: nb__text is not null) when probabilities is not null then [cast(probabilities as varchar)] end,
        lambda nb__class: case case when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '\]$') then 'list' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^VARCHAR') then 'text' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^ENUM') then 'enum' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^UUID$') then 'uuid' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^DATE$') then 'date' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^STRUCT') then 'struct' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(nb__class as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(nb__class as double)) < cast('inf' as double) then null
        when cast(nb__class as double) = floor(cast(nb__class as double)) and abs(cast(nb__class as double)) < 9e18
            then cast(cast(cast(nb__class as double) as bigint) as varchar)
        when lower(cast(nb__class as varchar)) not like '%e%' then lower(cast(nb__class as varchar))
        else case when cast(nb__class as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(nb__class as double) = floor(cast(nb__class as double)) then rpad(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(nb__class as timestamp)) then cast(nb__class as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(nb__class as varchar) as timestamp) as timestamp)) then cast(cast(cast(nb__class as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(nb__class as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else nb__class
    end
    ) end, lambda nb__each: $nb$,
    nb__verdicts."$nb$ || replace('p_' || nb__each, '"', '""') || $nb$" / greatest(nb__total, 1) as "$nb$ || replace('p_' || nb__each, '"', '""') || $nb$"$nb$), 'string_agg', ''), '') || $nb$
from nb__input
left join (
    select
        nb__row,
        min(case when score >= best - 1e-9 then position end) as nb__winner,
        sum(odds) as nb__total$nb$ || coalesce(list_aggregate(list_transform(case when typeof(probabilities) <> 'BOOLEAN' then list_transform(
        case when typeof(probabilities) like '%]' then list_filter(try_cast(probabilities as varchar[]), lambda nb__text: nb__text is not null) when probabilities is not null then [cast(probabilities as varchar)] end,
        lambda nb__class: case case when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '\]$') then 'list' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^VARCHAR') then 'text' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^ENUM') then 'enum' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^UUID$') then 'uuid' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^DATE$') then 'date' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^STRUCT') then 'struct' when regexp_matches((regexp_replace(typeof(probabilities), '\[[0-9]*\]$', '', 'g') collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(nb__class as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(nb__class as double)) < cast('inf' as double) then null
        when cast(nb__class as double) = floor(cast(nb__class as double)) and abs(cast(nb__class as double)) < 9e18
            then cast(cast(cast(nb__class as double) as bigint) as varchar)
        when lower(cast(nb__class as varchar)) not like '%e%' then lower(cast(nb__class as varchar))
        else case when cast(nb__class as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(nb__class as double) = floor(cast(nb__class as double)) then rpad(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(nb__class as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__class as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(nb__class as timestamp)) then cast(nb__class as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(nb__class as varchar) as timestamp) as timestamp)) then cast(cast(cast(nb__class as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(nb__class as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else nb__class
    end
    ) end, lambda nb__each: $nb$,
        sum(case when key = '$nb$ || replace(nb__each, '''', '''''') || $nb$' then odds else 0 end) as "$nb$ || replace('p_' || nb__each, '"', '""') || $nb$"$nb$), 'string_agg', ''), '') || $nb$
    from nb__posteriors join nb__classes using (position)
    group by nb__row
) as nb__verdicts using (nb__row)
left join (select position as nb__winner, class as nb__class from nb__classes) as nb__answer using (nb__winner)
cross join (select coalesce(
    (select coalesce(
    (select coalesce(
    (select coalesce(case
        when current_setting('default_order') ilike 'desc%' then 'sqlnb needs ORDER BY to sort upwards. Run: reset default_order'
        when exists (
            select 1 from (select unnest([value, detail]) as value from nb__model)
            where current_setting('default_collation') <> ''
            group by value
            having count(distinct encode(value)) > 1
        ) then 'The session''s collation takes different values of this model for one. Run: reset default_collation'
    end, 'The model ''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' ' || case
    when rows = 0 then 'is empty. Fit it on rows first.'
    when format > 2 or tokeniser > 1
        then 'was written by a newer sqlnb. Upgrade sqlnb to open it.'
    when size is distinct from rows then 'is damaged: it has lost or gained rows. Fit it again.'
    when coalesce(segmented_by, '') <> (select coalesce(string_agg(name, ', ' order by position), '') from nb__by) then 'is segmented by ' || coalesce(segmented_by, 'nothing')
        || ', and had other columns when this query was written. Build the query again or, if the model has lost columns, fit it again.'
    when flaws > 0 or stray_pairs > 0 or flawed_features > 0 or repeats > 0 or not coalesce(
        format >= 1 and tokeniser >= 1 and label is not null and alpha >= 0 and abs(alpha) < 1e100
        and min_count >= 1 and ngrams between 1 and 5
        and priors in ('counted', 'uniform', 'given')
        and missing in ('skip', 'value')
        and smoothing in ('even', 'adaptive', 'prior', 'adaptive prior') and token_alpha >= 0
        and text_model in ('tuned', 'multinomial', 'bernoulli', 'complement')
        and case when segmented_by is null then classes between 2 and 10000 and segmented_rows = 0 else classes >= 1 end
        and classes = positions and classes = last_position and classes = class_keys and classes = class_values and repeated_classes = 0
        and (priors <> 'given' or (classes = given_priors and prior_total > 1e-100))
        and used_features >= 1 and features = feature_positions,
        false
    ) then 'is damaged: it holds values that no model has. Fit it again.'
end) as problem
from (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__model
where part = 'setting' and feature is null) as nb__stated
cross join (
    select
        count(distinct case when part = 'class' then hash(value, number, class) end) as classes,
        count(case when part = 'class' then 1 end) - count(distinct case when part = 'class' then hash(value, detail) end) as repeated_classes,
        count(distinct case when part = 'class' and number >= 1 and number = floor(number) then number end) as positions,
        max(case when part = 'class' then number end) as last_position,
        count(distinct case when part = 'class' then value end) as class_keys,
        count(distinct case when part = 'class' then class end) as class_values,
        count(distinct case when part = 'prior' and value in (select value from nb__model where part = 'class') then value end) as given_priors,
        sum(case when part = 'prior' and value in (select value from nb__model where part = 'class') then number end) as prior_total,
        count(case when part = 'pairing' and not coalesce(value in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')) and detail in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')), false) then 1 end) as stray_pairs
    from nb__model
    where part in ('class', 'prior', 'pairing')
) as nb__classes_found
cross join (
    select
        count(*) as rows,
        count(case when part in ('class', 'present', 'count', 'grid', 'bin') then detail end) as segmented_rows,
        count(case when not coalesce(case
            when part in ('class', 'present', 'count', 'grid', 'pair') then
                class in (select class from nb__model where part = 'class') and row_count > 0 and n > 0 and abs(n) < 1e100
                and (feature is null) = (part = 'class')
                and (value is not null or part not in ('class', 'count'))
                and (upper is not null or part <> 'grid')
                and (mean is null or (abs(mean) < 1e100 and abs(m2) < 1e300 and abs(m2) / n < 1e201))
            when part = 'pairing' then feature is not null and value <> detail
            when part = 'bin' then feature is not null and value is not null
                and (abs(upper) < 1e100 or upper in (-1.7498005798264095e+100, cast('inf' as double)))
            when part = 'prior' then feature is null and number between 0 and 1
            when part = 'bias' then feature is null and abs(number) < 1e6
            when part = 'weight' then number between 0 and 1e6
            when part = 'setting' then case
                when value in ('format', 'size', 'tokeniser', 'alpha', 'token_alpha', 'ngrams', 'min_count', 'position', 'grid_bits') then abs(number) < 1e100
                else number is null and value is not null
            end
        end, false) then 1 end) as flaws
    from nb__model
) as nb__found
cross join (select
    count(*) as features,
    count(case when kind <> 'ignored' then 1 end) as used_features,
    count(distinct case when position between 1 and 1e6 then floor(position) end) as feature_positions,
    count(case when not coalesce(
        settings = known_settings and coalesce(grid_bits, 1) between 1 and 53
        and case when kind = 'ignored' then family is not null else case kind
        when 'categorical' then family in ('number', 'date', 'timestamp', 'time', 'interval', 'text', 'boolean')
        when 'binned' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'gaussian' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'text' then family in ('text')
        when 'tokens' then family in ('list')
    end end
        and (kind <> 'gaussian' or without_mean = 0)
        and ((kind in ('categorical', 'binned')) or (kind in ('text', 'tokens')) or counts = 0)
        and case when kind = 'binned' then bins = distinct_bins and last_upper = cast('inf' as double) else bins = 0 end,
        false
    ) then 1 end) as flawed_features
from (
    select
        feature,
        count(case when part = 'setting' and value <> 'grid_bits' then 1 end) as settings,
        count(case when part = 'count' then 1 end) as counts,
        count(case when part = 'present' and mean is null then 1 end) as without_mean,
        count(case when part = 'bin' then 1 end) as bins
    from nb__model
    where feature is not null and part not in ('pair', 'pairing', 'weight')
    group by feature
) as nb__rows
left join (
    select *,
        case when position is null then 0 else 1 end +
        case when kind is null then 0 else 1 end +
        case when family is null then 0 else 1 end +
        case when reason is null then 0 else 1 end as known_settings
    from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__model
where part = 'setting' and feature is not null
group by feature) as nb__settings_found
) as nb__stated using (feature)
left join (
    select feature, min(last_upper) as last_upper, sum(distinct_bins) as distinct_bins
    from (
        select feature, max(upper) as last_upper, least(count(distinct value), count(distinct upper)) as distinct_bins
        from (select *, coalesce(detail, '') as segment from nb__model where part = 'bin') as nb__bin_rows
        group by feature, segment
    ) as nb__histograms
    group by feature
) as nb__bins_found using (feature)) as nb__described
cross join (
    select count(*) - count(distinct hash(feature, value, class, detail)) as repeats
    from (select feature, value, class, detail from nb__model where part = 'count' limit 50000) as nb__first
) as nb__repeats),
    (
        select 'The model needs the ' || 'column ''' || min(feature) || '''' || ', which these rows lack.' || '' || ' Where a value is unknown, give NULL.'
        from nb__features
        where lower((feature collate "binary")) not in (select lower((name collate "binary")) from (select name from nb__columns) as nb__names)
    )
)),
    (
        select 'The model needs the ' || 'column ''' || min(name) || '''' || ', which these rows lack.' || '' || ' Where a value is unknown, give NULL.'
        from nb__by
        where position not in (select position from nb__read_by)
    ),
    (select 'Names such as ''' || name || ''' are reserved for sqlnb. Rename the column' || '.' from nb__columns where starts_with(lower(name), 'nb__') limit 1),
    (select min('''' || name || ''' ' || 'holds ' || given_family || ', but the model learned it as ' || family || '. Cast it first.')
from (select nb__cell[1] as name, nb__cell[2] as text
from (
    select unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__numbered cross join (select list(name) as nb__wanted from (from (from nb__read union all by name from nb__read_by where given_family <> 'text') where not (given_family = family or (given_family in ('date', 'timestamp') and family in ('date', 'timestamp')))) having count(*) > 0))
))
join (from (from nb__read union all by name from nb__read_by where given_family <> 'text') where not (given_family = family or (given_family in ('date', 'timestamp') and family in ('date', 'timestamp')))) using (name)
where case form when 'float' then abs(cast(text as double)) < 1e100 else text is not null end)
)),
    (
        select 'Name the classes in probabilities, such as ' || 'probabilities := [''' || (select max(key) from nb__classes) || ''']' || ', so that the columns never depend on the data.'
        from nb__options
        where wants_all
    ),
    (
        select 'probabilities' || ' names ''' || min(key) || ''', which is not a class of the model.' || ' There are: '
            || (select string_agg(key, ', ' order by position) from nb__classes where position <= 30) || '.'
        from (select unnest(shown) as key from nb__options)
        where key not in (select key from nb__classes)
    ),
    (
        select 'The result would have two columns named ''' || min(name) || '''. Were these rows scored before? Choose the columns you want with keep or probabilities.'
        from (
            select unnest(coalesce(kept, (select list(name) from nb__columns))
                || ['prediction', 'confidence'] || list_transform(coalesce(shown, []), lambda nb__key: 'p_' || nb__key)) as name
            from nb__options
        )
        group by lower(name)
        having count(*) > 1
        limit 1
    )
)) as nb__check (nb__problem)
where case when nb__problem is null or nb__row is null then true else error('sqlnb: ' || nb__problem) end
order by nb__row
$nb$);
comment on macro table nb_predict is 'Gives each row a prediction, its confidence, and the probabilities of the classes named. (sqlnb 0.1.0, 8621a4f5)';

-- Judges a model on labelled rows: one row of metrics, or the table that detail names.
create or replace macro nb_evaluate(model, source, "detail" := 'summary', "positive" := null, "weight" := null, "per" := null) as table
with nb__table as not materialized (from query_table(model)),
nb__options as not materialized (select
    cast(detail as varchar) as chosen_detail,
    case case when regexp_matches((typeof(positive) collate "binary"), '\]$') then 'list' when regexp_matches((typeof(positive) collate "binary"), '^VARCHAR') then 'text' when regexp_matches((typeof(positive) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((typeof(positive) collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((typeof(positive) collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((typeof(positive) collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((typeof(positive) collate "binary"), '^ENUM') then 'enum' when regexp_matches((typeof(positive) collate "binary"), '^UUID$') then 'uuid' when regexp_matches((typeof(positive) collate "binary"), '^DATE$') then 'date' when regexp_matches((typeof(positive) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((typeof(positive) collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((typeof(positive) collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((typeof(positive) collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((typeof(positive) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((typeof(positive) collate "binary"), '^STRUCT') then 'struct' when regexp_matches((typeof(positive) collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast((cast(positive as varchar) collate "binary") as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast((cast(positive as varchar) collate "binary") as double)) < cast('inf' as double) then null
        when cast((cast(positive as varchar) collate "binary") as double) = floor(cast((cast(positive as varchar) collate "binary") as double)) and abs(cast((cast(positive as varchar) collate "binary") as double)) < 9e18
            then cast(cast(cast((cast(positive as varchar) collate "binary") as double) as bigint) as varchar)
        when lower(cast((cast(positive as varchar) collate "binary") as varchar)) not like '%e%' then lower(cast((cast(positive as varchar) collate "binary") as varchar))
        else case when cast((cast(positive as varchar) collate "binary") as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast((cast(positive as varchar) collate "binary") as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast((cast(positive as varchar) collate "binary") as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast((cast(positive as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g')
            when cast((cast(positive as varchar) collate "binary") as double) = floor(cast((cast(positive as varchar) collate "binary") as double)) then rpad(regexp_replace(lower(cast((cast(positive as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(positive as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast((cast(positive as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(positive as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast((cast(positive as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(positive as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast((cast(positive as varchar) collate "binary") as timestamp)) then cast((cast(positive as varchar) collate "binary") as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast((cast(positive as varchar) collate "binary") as varchar) as timestamp) as timestamp)) then cast(cast(cast((cast(positive as varchar) collate "binary") as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast((cast(positive as varchar) collate "binary") as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else (cast(positive as varchar) collate "binary")
    end as chosen_class,
    cast(weight as varchar) as chosen_weight,
    cast(per as varchar) as chosen_per),
nb__source as not materialized (from query_table(source))
from query($nb$
with nb__model as materialized (
    select
        try_cast(part as varchar) as part,
        try_cast(feature as varchar) as feature,
        try_cast(value as varchar) as value,
        class,
        try_cast(row_count as bigint) as row_count,
        try_cast(n as double) as n,
        try_cast(mean as double) as mean,
        try_cast(m2 as double) as m2,
        try_cast(upper as double) as upper,
        try_cast(number as double) as number,
        try_cast(detail as varchar) as detail
    from (from nb__table union all by name select null as part, null as feature, null as value, null as class, null as row_count, null as n, null as mean, null as m2, null as upper, null as number, null as detail where false)
    where (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select '''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' is not a sqlnb model: it has no column ''' || first(wanted order by place) || '''.'
from unnest(['part', 'feature', 'value', 'class', 'row_count', 'n', 'mean', 'm2', 'upper', 'number', 'detail']) with ordinality as nb__wanted (wanted, place)
where wanted not in (select column_name from (describe select * from nb__table))) as nb__check (problem))
),

nb__columns as materialized (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__source)
)),

nb__by as materialized (select * replace (substr(name, 8) as name)
from (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__table)
))
where starts_with(name, 'nb__by_')),

nb__read_by as materialized (
    select nb__columns.name, nb__columns.form, nb__columns.family as given_family, nb__by.family, nb__by.position
    from nb__columns join nb__by on lower(nb__columns.name) = lower(nb__by.name)
),

nb__numbered as materialized (
    -- The rows, each with a number.
    select *, row_number() over () as nb__row
    from nb__source
),

nb__row_segments as materialized (
    select nb__row, string_agg(coalesce(replace(replace(case form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(text as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(text as double)) < cast('inf' as double) then null
        when cast(text as double) = floor(cast(text as double)) and abs(cast(text as double)) < 9e18
            then cast(cast(cast(text as double) as bigint) as varchar)
        when lower(cast(text as varchar)) not like '%e%' then lower(cast(text as varchar))
        else case when cast(text as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(text as double) = floor(cast(text as double)) then rpad(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(text as timestamp)) then cast(text as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(text as varchar) as timestamp) as timestamp)) then cast(cast(cast(text as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(text as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else text
    end, '\', '\\'), '&', '\&'), '\N'), ' & ' order by position) as nb__segment
    from (select nb__row, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__numbered cross join (select list(name) as nb__wanted from nb__read_by having count(*) > 0))
))
    join nb__read_by using (name)
    group by nb__row
),

nb__input as not materialized (select * replace (coalesce(nb__segment, '') as nb__segment) from nb__numbered left join nb__row_segments using (nb__row)),

nb__settings as (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__model
where part = 'setting' and feature is null),

nb__priors as (
    -- P(class). Its term is what the class's score starts from.
    select segment, class, key, position, row_count, n, p, coalesce(bias, 0) as bias,
        case when p > 0 then ln(p) else 0 end + coalesce(bias, 0) as term,
        case when p > 0 then 0 else 1 end as veto
    from (
        select *, share / sum(share) over (partition by segment) as p
        from (
            select
                segment, class, key, position, row_count, n, bias,
                case priors when 'uniform' then 1 when 'given' then given else n end as share
            from (
                select segment, class, value as key, cast(number as integer) as position, row_count, n
                from (select *, coalesce(detail, '') as segment from nb__model where part = 'class') as nb__class_rows
            ) as nb__counted
            left join (
                select value as key,
                    max(case when part = 'prior' then number end) as given,
                    max(case when part = 'bias' then number end) as bias
                from nb__model where part in ('prior', 'bias') group by value
            ) as nb__given using (key)
            cross join nb__settings
        ) as nb__shares
    ) as nb__probabilities
),

nb__classes as (
    select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select distinct class, key, position from nb__priors) as nb__each)
),

nb__features as (
    select * from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__model
where part = 'setting' and feature is not null
group by feature) as nb__all where kind <> 'ignored'
),

nb__weights as (
    select feature, value as band, number as weight from nb__model where part = 'weight'
),

nb__bins as (
    select segment, feature, value, coalesce(lag(upper) over (partition by segment, feature order by upper), cast('-inf' as double)) as lower, upper from (select *, coalesce(detail, '') as segment from nb__model where part = 'bin') as nb__bin_rows
),

nb__presence as (
    -- How many rows of each class had a value in each feature.
    select
        segment, feature, kind, position, mean, m2,
        count(*) over (partition by segment, feature) as class_count,
        n / sum(n) over (partition by segment, feature) as class_share,
        coalesce(present, 0) as present,
        case when coalesce(present_rows, 0) < row_count then greatest(n - coalesce(present, 0), 0) else 0 end as absent
    from (select feature, kind from nb__features) as nb__used
    cross join nb__priors
    left join (
        select segment, feature, class, row_count as present_rows, n as present, mean as mean, m2
        from (select *, coalesce(detail, '') as segment from nb__model where part = 'present') as nb__present_rows
    ) as nb__present using (segment, feature, class)
),

nb__gaussians as (
    -- The mean and variance of each Gaussian feature in each class.
    select
        segment,
        feature,
        position,
        present as n,
        mean,
        case when fewest > 0 and overall_variance > 1e-28 * overall_mean * overall_mean
            then greatest(m2 / present, 1e-9 * overall_variance, 1e-100)
        end as variance,
        overall_variance
    from nb__presence
    join (
        select segment, feature, min(present) as fewest, max(overall_mean) as overall_mean,
            sum(m2 + present * (mean - overall_mean) * (mean - overall_mean)) / nullif(sum(present), 0) as overall_variance
        from (
            select *, sum(present * mean) over (partition by segment, feature) / nullif(sum(present) over (partition by segment, feature), 0) as overall_mean
            from nb__presence
            where kind = 'gaussian'
        ) as nb__centred
        group by segment, feature
    ) as nb__overall using (segment, feature)
),

nb__outcomes as not materialized (
    -- What was counted. A rule says how outcomes share their probability. With missing = 'value', a
    -- gap is one more outcome, set against 'present' where a feature has no single value.
    select segment, feature, case when (kind in ('text', 'tokens')) then text_model else 'categorical' end as rule, 'value' as slot, value, position, n, row_count
    from (select *, coalesce(detail, '') as segment from nb__model where part = 'count') as nb__count_rows
    join (select feature, kind from nb__features) as nb__used using (feature)
    join nb__classes using (class)
    cross join nb__settings
    union all
    select segment, feature, 'categorical', slot, '', position, case slot when 'missing' then absent else present end, null
    from nb__presence
    join (select distinct segment, feature from nb__presence where absent > 0) as nb__with_gaps using (segment, feature)
    cross join (values ('missing'), ('present')) as nb__slots (slot)
    where (select missing from nb__settings) = 'value' and (slot = 'missing' or not (kind in ('categorical', 'binned')))
),

nb__pooled_values as (
    -- Each value's count over all the classes. A token under min_count is left out.
    select segment, feature, rule, slot, value, sum(n) as in_all_classes, count(*) as classes,
        (rule <> 'categorical' and min_count > 1 and sum(n) < min_count - 1e-9) as is_rare
    from nb__outcomes cross join nb__settings
    group by segment, feature, rule, slot, value, min_count
),

nb__values as not materialized (
    select segment, feature, rule, slot, value, in_all_classes, classes,
        case when exists (select 1 from nb__weights) then case when rule in ('categorical', 'bernoulli') then '' else
        case when regexp_matches((value collate "binary"), ' |^[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]{2}$') then 'phrases to ' else 'words to ' end || case when in_all_classes < 1.000001 then '1' when in_all_classes < 3.000001 then '3' when in_all_classes < 10.000001 then '10' when in_all_classes < 50.000001 then '50' else 'any' end
    end else '' end as band
    from nb__pooled_values
    where not is_rare
),

nb__totals as (
    -- What each class's counts are divided by: its trials, and alpha for each choice.
    select segment, feature, rule, position, max(pseudo_count) as alpha, max(trials) as trials, max(choices) as choices, max(value_count) as value_count,
        min(max(trials + pseudo_count)) over (partition by segment, feature, rule) > 0 as has_estimate
    from (
        select
            segment, feature, rule, position, value_count,
            case
                when smoothing = 'adaptive' and rule in ('categorical', 'multinomial')
                    then least(1, 2 * total / sum(total) over (partition by segment, feature, rule) + 32e0 / value_count)
                when rule <> 'categorical' then token_alpha
                when smoothing = 'adaptive prior'
                    then class_share * least(class_count, 2 + class_count * 32e0 / value_count)
                when smoothing = 'prior' then class_share * class_count * alpha
                else alpha
            end as pseudo_count,
            case rule
                when 'bernoulli' then present
                when 'complement' then sum(total) over (partition by segment, feature, rule) - total
                else total
            end as trials,
            case rule when 'bernoulli' then 2 else value_count end as choices
        from (
        select segment, feature, rule, position, value_count, coalesce(total, 0) as total
        from (select segment, feature, rule, count(*) as value_count from nb__values group by segment, feature, rule) as nb__sizes
        join (select segment, position from nb__priors) as nb__own_classes using (segment)
        left join (
            select segment, feature, rule, position, sum(n) as total
            from nb__outcomes left join (select segment, feature, value, is_rare from nb__pooled_values where is_rare) as nb__rare using (segment, feature, value)
            where is_rare is null
            group by segment, feature, rule, position
        ) as nb__counted using (segment, feature, rule, position)
        ) as nb__sums
        join nb__presence using (segment, feature, position)
        cross join nb__settings
    ) as nb__trials
    group by segment, feature, rule, position
),

nb__pairings as (
    select feature, value as first, detail as second from nb__model where part = 'pairing'
),

nb__pair_counts as (
    select feature, position, n, coalesce(replace(replace(value, '\', '\\'), '&', '\&'), '\N') as first, coalesce(replace(replace(detail, '\', '\\'), '&', '\&'), '\N') as second, value, detail
    from (select feature, value, detail, class, n from nb__model where part = 'pair') as nb__counts
    join nb__classes using (class)
),

nb__pair_estimates as (
    -- A pair's count against what its two members predict. Only a tuned model has pairs.
    select
        feature, first_value, second_value, position, n, n_first, n_second, n_class,
        coalesce(replace(replace(first_value, '\', '\\'), '&', '\&'), '\N') || ' & ' || coalesce(replace(replace(second_value, '\', '\\'), '&', '\&'), '\N') as value,
        (n + 5) / (coalesce(n_first * n_second / nullif(n_class, 0), 0) + 5) as ratio
    from (
        select
            feature, first_value, second_value, position, coalesce(n, 0) as n,
            sum(n) over (partition by feature, position, first) as n_first,
            sum(n) over (partition by feature, position, second) as n_second,
            sum(n) over (partition by feature, position) as n_class
        from (select distinct feature, first, value as first_value from nb__pair_counts) as nb__firsts
        join (select distinct feature, second, detail as second_value from nb__pair_counts) as nb__seconds using (feature)
        cross join nb__classes
        left join nb__pair_counts using (feature, first, second, position)
    ) as nb__margins
),

nb__read as materialized (
    select name, type, form, nb__columns.family as given_family, nb__features.family, feature, kind
    from nb__columns join nb__features on lower(name) = lower(feature)
),
nb__categories as not materialized (select nb__row, nb__segment as segment, feature, case form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(text as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(text as double)) < cast('inf' as double) then null
        when cast(text as double) = floor(cast(text as double)) and abs(cast(text as double)) < 9e18
            then cast(cast(cast(text as double) as bigint) as varchar)
        when lower(cast(text as varchar)) not like '%e%' then lower(cast(text as varchar))
        else case when cast(text as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(text as double) = floor(cast(text as double)) then rpad(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(text as timestamp)) then cast(text as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(text as varchar) as timestamp) as timestamp)) then cast(cast(cast(text as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(text as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else text
    end as key
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'categorical') having count(*) > 0))
))
join (from nb__read where kind = 'categorical') using (name)),

nb__documents as materialized (select nb__row, nb__segment as segment, feature, text as key
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'text') having count(*) > 0))
))
join (from nb__read where kind = 'text') using (name)),

nb__numbers as materialized (
    select nb__row, nb__segment as segment, feature, kind = 'binned' as is_binned, case when is_binned and type = 'FLOAT' then (x * (1 + sign(x) * (-5.9604641222676946e-08))) else x end as x
    from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as x
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^(FLOAT|DOUBLE)$') then case when abs(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) < 1e100 then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) when cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) <= cast('inf' as double) then sign(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) * 1.7498005798264095e+100 end
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DECIMAL') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DATE$') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then coalesce(epoch(make_timestamp(epoch_us(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamptz)))), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIME(_NS)?$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as time))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^INTERVAL$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as interval))
        else null
    end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind in ('binned', 'gaussian')) having count(*) > 0))
))
    join (from nb__read where kind in ('binned', 'gaussian')) using (name)
),

nb__lists as materialized (
    select nb__row, nb__segment as segment, feature, items, amounts
    from (select nb__row, nb__segment, name, list_transform(texts, lambda nb__item: case item_form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(nb__item as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(nb__item as double)) < cast('inf' as double) then null
        when cast(nb__item as double) = floor(cast(nb__item as double)) and abs(cast(nb__item as double)) < 9e18
            then cast(cast(cast(nb__item as double) as bigint) as varchar)
        when lower(cast(nb__item as varchar)) not like '%e%' then lower(cast(nb__item as varchar))
        else case when cast(nb__item as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(nb__item as double) = floor(cast(nb__item as double)) then rpad(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(nb__item as timestamp)) then cast(nb__item as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(nb__item as varchar) as timestamp) as timestamp)) then cast(cast(cast(nb__item as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(nb__item as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else nb__item
    end) as items, amounts
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as texts, nb__cell[3] as amounts
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar[])
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then map_keys(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^STRUCT') then map_keys(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        else null
    end else null end, case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then map_values(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^STRUCT') then map_values(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        else null
    end else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'tokens') having count(*) > 0))
))
join (select name, case when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '\]$') then 'list' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^VARCHAR') then 'text' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^ENUM') then 'enum' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^UUID$') then 'uuid' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^DATE$') then 'date' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^STRUCT') then 'struct' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as item_form from (from nb__read where kind = 'tokens')) using (name))
    join nb__read using (name)
    where kind = 'tokens'
),

nb__token_cells as (
    select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, 1 as times
            from (
                select nb__row, segment, feature, text_model, unnest(case when text_model in ('bernoulli', 'tuned') then list_distinct(nb__items) else nb__items end) as nb__token
                from (select *, case when key is not null then list_concat(case
                    -- Words, by a quick rule for ASCII, or else by the letters, marks and digits of Unicode.
                    when strlen(key) = length(key) then case when ngrams = 1 then string_split(regexp_replace(lower(key), '[^a-z0-9 ]+', ' ', 'g'), ' ') else list_concat(string_split(trim(regexp_replace(lower(key), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' '), list_transform([string_split(trim(regexp_replace(lower(key), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' ')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when ngrams >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when ngrams >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when ngrams >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when ngrams >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1]) end
                    when key is not null then list_concat(regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+|[⌚⌛⏩-⏺☀-❵➔-➿⬅-⬇⬛⬜⭐⭕🆑-🆚🌀-🏺🐀-🫿]|[🇦-🇿]{2}'), flatten(list_transform(list_transform(regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯ก-ฺเ-๎ກ-໎ໜ-ໟက-ဿၐ-ႏក-៓]+'), lambda nb__run: string_split(nb__run, '')), lambda nb__each: list_concat(nb__each, list_transform(nb__each[2:], lambda nb__next, nb__at: nb__each[nb__at] || nb__next)))), list_filter(list_transform([regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]+|[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when ngrams >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when ngrams >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when ngrams >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when ngrams >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1], lambda nb__phrase: not regexp_matches((nb__phrase collate "binary"), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]')))
                end, case when text_model = 'tuned' then regexp_extract_all(regexp_replace(key, '[0-9]', '#', 'g'), '#+|[!-/:-@\[-`{-~¡-¿‐-‧₠-₿←-⯿、-〃〈-】！-／：-＠～🌀-🫿]') end) end as nb__items from nb__documents cross join nb__settings) as nb__split
            ) as nb__exploded
            where (nb__token collate "binary") <> ''
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select nb__row, segment, feature, case when key is null then 'missing' else 'present' end as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from nb__documents
    union all
    select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, 1 as times
            from (
                select nb__row, segment, feature, text_model, unnest(case when text_model in ('bernoulli', 'tuned') then list_distinct(nb__items) else nb__items end) as nb__token
                from (select *, items as nb__items from nb__lists cross join nb__settings where amounts is null) as nb__split
            ) as nb__exploded
            where (nb__token collate "binary") <> ''
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, case when text_model in ('bernoulli', 'tuned') then 1 else amount end as times
            from (
                select nb__row, segment, feature, text_model, unnest(items) as nb__token, unnest(amounts) as amount
                from nb__lists cross join nb__settings where amounts is not null
            ) as nb__exploded
            where (nb__token collate "binary") <> '' and amount > 0 and abs(amount) < 1e100
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select nb__row, segment, feature, case when items is null then 'missing' else 'present' end as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from nb__lists
    ),

nb__cells as (
    -- Values and tokens, which can be joined to their terms.
    select nb__row, segment, feature, case when key is null then 'missing' else 'value' end as slot, coalesce(key, '') as value, cast(null as double) as x, cast(1 as double) as times from nb__categories
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 as double) as times
from (from nb__numbers where is_binned) join nb__bins using (segment, feature)
where lower < x and x <= upper
union all
select nb__row, segment, feature, 'missing' as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from (from nb__numbers where is_binned) where x is null
    union all
    select nb__row, segment, feature, case when case when abs(x) < 1e100 then x end is null then 'missing' else 'present' end as slot, '' as value, cast(case when abs(x) < 1e100 then x end as double) as x, cast(1 as double) as times from (from nb__numbers where not is_binned)
    union all
    select * from nb__token_cells
    union all
    select * from (
    with nb__member_cells as (
        select nb__row, segment, feature, case when key is null then 'missing' else 'value' end as slot, coalesce(key, '') as value, cast(null as double) as x, cast(1 as double) as times from (select * from nb__categories join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members
        union all
        select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 as double) as times
from (select * from (from nb__numbers where is_binned) join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members join nb__bins using (segment, feature)
where lower < x and x <= upper
union all
select nb__row, segment, feature, 'missing' as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from (select * from (from nb__numbers where is_binned) join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members where x is null
    )
    select nb__row, '' as segment, feature, 'value' as slot, first || ' & ' || second as value, cast(null as double) as x, 1e0 as times
from (
    select nb__row, nb__pairings.feature, half as first
    from (
        select nb__row, feature as member, coalesce(replace(replace(case when slot = 'value' then value end, '\', '\\'), '&', '\&'), '\N') as half
        from nb__member_cells
        where feature in (select first from nb__pairings)
    ) as nb__halves
    join nb__pairings on first = member
    limit 1e18
) as nb__first_halves join (
    select nb__row, nb__pairings.feature, half as second
    from (
        select nb__row, feature as member, coalesce(replace(replace(case when slot = 'value' then value end, '\', '\\'), '&', '\&'), '\N') as half
        from nb__member_cells
        where feature in (select second from nb__pairings)
    ) as nb__halves
    join nb__pairings on second = member
    limit 1e18
) as nb__second_halves using (nb__row, feature)
) as nb__paired
),

nb__judged_columns as materialized (
    select * from (
        select name, type, form, family, lower((name collate "binary")) = lower((label collate "binary")) as is_label,
            lower((name collate "binary")) = lower((coalesce(nullif(named, 'false'), case when named is null then weight end) collate "binary")) as is_weight
        from nb__columns cross join nb__settings cross join (select (select chosen_weight from nb__options) as named) as nb__named
    ) as nb__roles
    where is_label or is_weight
),

nb__vocabulary as materialized (
    -- The model's values, and those of its tokens that these rows have. Some share their defaults.
    select *, dense_rank() over (order by segment, feature, rule, band, is_exclusive) as shared
    from (
        select *, classes = class_count as is_whole, classes = 1 and rule = 'complement' as is_exclusive
        from nb__values join (select segment, count(*) as class_count from nb__priors group by segment) as nb__sizes using (segment)
        where rule = 'categorical' or value in (select value from nb__token_cells)
    ) as nb__wanted
),

nb__vocabulary_counts as materialized (
    select * from nb__outcomes join nb__vocabulary using (segment, feature, rule, slot, value)
),

nb__defaults as (
    -- What a value adds to the score of a class that never had it.
    select shared, position, coalesce(weight, 1) * case rule
        when 'bernoulli' then case when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 0 then ln(least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300)) else 0 end - case when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) = 1 or (least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300)) end
        when 'complement' then -case when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 0 then ln(least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300)) else 0 end
        else case when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 0 then ln(least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300)) else 0 end
    end as term, case when weight = 0 then 0 else case
        when rule = 'complement' then case when alpha = 0 and 0 = 0 and classes = 1 then 1 else 0 end
        when least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) = 0 then 1
        when rule = 'bernoulli' and (least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) > 1 - 1e-12 and alpha < 1e-12) then -1
        else 0
    end end as veto
    from (
        select distinct shared, segment, feature, rule, band, 1 as in_all_classes, case when is_exclusive then 1 end as classes
        from nb__vocabulary
        where not is_whole
    ) as nb__sorts
    join nb__totals using (segment, feature, rule)
    left join nb__weights using (feature, band)
    where has_estimate
),

nb__terms as not materialized (
    -- What a value adds beyond that, in a class that had it.

    select segment, feature, slot, value, position, coalesce(weight, 1) * term as term, case when weight = 0 then 0 else veto end as veto, coalesce(weight, 1) * curve as curve, mean
    from (
        select *, cast(null as double) as curve, cast(null as double) as mean
        from (
            select segment, feature, slot, value, position, band,
                case rule
        when 'bernoulli' then case when p > 0 then ln(p) else 0 end - case when p = 1 or (p > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - p) end
        when 'complement' then -case when p > 0 then ln(p) else 0 end
        else case when p > 0 then ln(p) else 0 end
    end - case when is_whole then 0 else case rule
        when 'bernoulli' then case when unseen > 0 then ln(unseen) else 0 end - case when unseen = 1 or (unseen > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - unseen) end
        when 'complement' then -case when unseen > 0 then ln(unseen) else 0 end
        else case when unseen > 0 then ln(unseen) else 0 end
    end end as term,
                case
        when rule = 'complement' then case when alpha = 0 and n = 0 and classes = 1 then 1 else 0 end
        when p = 0 then 1
        when rule = 'bernoulli' and (p > 1 - 1e-12 and alpha < 1e-12) then -1
        else 0
    end - case when is_whole then 0 else case
        when rule = 'complement' then case when alpha = 0 and 0 = 0 and classes = 1 then 1 else 0 end
        when unseen = 0 then 1
        when rule = 'bernoulli' and (unseen > 1 - 1e-12 and alpha < 1e-12) then -1
        else 0
    end end as veto
            from (
                select *, least((case rule when 'complement' then in_all_classes - n else n end + alpha) / (trials + alpha * choices), 1) as p, least((case rule when 'complement' then in_all_classes - 0 else 0 end + alpha) / (trials + alpha * choices), 1e300) as unseen
                from nb__vocabulary_counts join nb__totals using (segment, feature, rule, position)
                where has_estimate
            ) as nb__counted
        ) as nb__of_counts
        union all
        select segment, feature, 'present' as slot, '' as value, position, '' as band, term, veto, curve, mean
from (select segment, feature, position, -ln(2 * pi() * variance) / 2 as term, 0 as veto, -1 / (2 * variance) as curve, mean
from nb__gaussians
where variance is not null) as nb__densities
        union all
        select segment, feature, 'present', '', position, '', sum(tokens * case when least((n + alpha) / (trials + alpha * choices), 1) = 1 or (least((n + alpha) / (trials + alpha * choices), 1) > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - least((n + alpha) / (trials + alpha * choices), 1)) end), count(case when (least((n + alpha) / (trials + alpha * choices), 1) > 1 - 1e-12 and alpha < 1e-12) then 1 end), null, null
from (
    select segment, feature, position, 0e0 as n, value_count as tokens from nb__totals where rule = 'bernoulli'
    union all
    select segment, feature, position, n * is_seen, 2 * is_seen - 1
    from (select * from nb__outcomes where rule = 'bernoulli') as nb__seen join (select * from nb__values where rule = 'bernoulli') as nb__kept using (segment, feature, rule, slot, value)
    cross join (values (0), (1)) as nb__sides (is_seen)
) as nb__absences
join nb__totals using (segment, feature, position)
where rule = 'bernoulli' and has_estimate
group by segment, feature, position
        union all
        select '', feature, 'value', value, position, '', ln(ratio), 0, null, null from nb__pair_estimates
    ) as nb__unweighted
    left join nb__weights using (feature, band)

),

nb__sums as (
    -- Each row's terms, by class. A negative position counts the cells that take some defaults.
    select nb__row, position, sum(times * (term + coalesce(curve * (x - mean) * (x - mean), 0))) as evidence, sum(veto) as veto
    from nb__cells join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select segment, feature, slot, value, position, term, veto, curve, mean from nb__terms
    union all
    select segment, feature, slot, value, -shared, 1, 1, null, null from nb__vocabulary where not is_whole) as nb__each)) as nb__found_terms using (segment, feature, slot, value)
    group by nb__row, position
),

nb__scores as materialized (
    -- A class's score is its prior's term, plus those of the row's cells.
    select nb__row, position, case when sum(veto) <= 0 then sum(evidence) end as score
    from (
        select nb__row, coalesce(class_position, position) as position,
            evidence * coalesce(default_term, 1) as evidence, veto * coalesce(default_veto, 1) as veto
        from nb__sums left join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select -shared as position, position as class_position, term as default_term, veto as default_veto from nb__defaults) as nb__each)) as nb__found_defaults using (position)
        where coalesce(class_position, position) > 0
        union all
        select nb__row, position, term, veto
        from (select nb__row, nb__segment as segment from nb__input) as nb__rows join nb__priors using (segment)
    ) as nb__evidence
    group by nb__row, position
),

nb__posteriors as (
    -- Odds are taken against the best class, so that none overflows.
    select nb__row, position, score, best, coalesce(exp(score - best), 0) as odds
    from nb__scores
    join (select nb__row, max(score) as best from nb__scores group by nb__row) as nb__best using (nb__row)
),

nb__truths as (
    select nb__row, nb__segment, nb__key, case when nb__key is not null then nb__label end as actual, position as truth, w, per_value, per_key
    from (
    select *, nb__key as nb__label
    from (
        select nb__row, max(case when is_label then key end) as nb__key,
            case when bool_or(is_weight) then max(case when is_weight then x end) else 1 end as w
        from (select nb__row, name, case form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(text as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(text as double)) < cast('inf' as double) then null
        when cast(text as double) = floor(cast(text as double)) and abs(cast(text as double)) < 9e18
            then cast(cast(cast(text as double) as bigint) as varchar)
        when lower(cast(text as varchar)) not like '%e%' then lower(cast(text as varchar))
        else case when cast(text as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(text as double) = floor(cast(text as double)) then rpad(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(text as timestamp)) then cast(text as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(text as varchar) as timestamp) as timestamp)) then cast(cast(cast(text as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(text as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else text
    end as key, try_cast(text as double) as x from (select nb__row, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__input cross join (select list(name) as nb__wanted from nb__judged_columns having count(*) > 0))
)) join nb__judged_columns using (name)) as nb__each join nb__judged_columns using (name)
        group by nb__row
    ) as nb__labelled
    join (select nb__row, nb__segment, case when nb__key is not null then nb__value end as per_value, coalesce('=' || nb__key, '') as per_key
    from (
        select nb__row, nb__segment, case when "$nb$ || replace(coalesce(nullif(cast(case when coalesce(cast(detail as varchar), 'summary') = 'summary' then per end as varchar), ''), 'nb__none'), '"', '""') || $nb$" is not null then replace_type(replace_type("$nb$ || replace(coalesce(nullif(cast(case when coalesce(cast(detail as varchar), 'summary') = 'summary' then per end as varchar), ''), 'nb__none'), '"', '""') || $nb$", null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")) end as nb__value,
            case case when regexp_matches((typeof(nb__value) collate "binary"), '\]$') then 'list' when regexp_matches((typeof(nb__value) collate "binary"), '^VARCHAR') then 'text' when regexp_matches((typeof(nb__value) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((typeof(nb__value) collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((typeof(nb__value) collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((typeof(nb__value) collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((typeof(nb__value) collate "binary"), '^ENUM') then 'enum' when regexp_matches((typeof(nb__value) collate "binary"), '^UUID$') then 'uuid' when regexp_matches((typeof(nb__value) collate "binary"), '^DATE$') then 'date' when regexp_matches((typeof(nb__value) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((typeof(nb__value) collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((typeof(nb__value) collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((typeof(nb__value) collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((typeof(nb__value) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((typeof(nb__value) collate "binary"), '^STRUCT') then 'struct' when regexp_matches((typeof(nb__value) collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast((cast(nb__value as varchar) collate "binary") as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast((cast(nb__value as varchar) collate "binary") as double)) < cast('inf' as double) then null
        when cast((cast(nb__value as varchar) collate "binary") as double) = floor(cast((cast(nb__value as varchar) collate "binary") as double)) and abs(cast((cast(nb__value as varchar) collate "binary") as double)) < 9e18
            then cast(cast(cast((cast(nb__value as varchar) collate "binary") as double) as bigint) as varchar)
        when lower(cast((cast(nb__value as varchar) collate "binary") as varchar)) not like '%e%' then lower(cast((cast(nb__value as varchar) collate "binary") as varchar))
        else case when cast((cast(nb__value as varchar) collate "binary") as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g')
            when cast((cast(nb__value as varchar) collate "binary") as double) = floor(cast((cast(nb__value as varchar) collate "binary") as double)) then rpad(regexp_replace(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(nb__value as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast((cast(nb__value as varchar) collate "binary") as timestamp)) then cast((cast(nb__value as varchar) collate "binary") as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast((cast(nb__value as varchar) collate "binary") as varchar) as timestamp) as timestamp)) then cast(cast(cast((cast(nb__value as varchar) collate "binary") as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast((cast(nb__value as varchar) collate "binary") as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else (cast(nb__value as varchar) collate "binary")
    end as nb__key
        from (from nb__input union all by name select null as "$nb$ || replace(coalesce(nullif(cast(case when coalesce(cast(detail as varchar), 'summary') = 'summary' then per end as varchar), ''), 'nb__none'), '"', '""') || $nb$" where false)
    )) as nb__per using (nb__row)
) as nb__given left join nb__classes on key = nb__key
),

nb__rounded as (
    -- Equal rows may be summed in different orders, and must still tie.
    select nb__row, position, score >= best - 1e-9 as is_best,
        coalesce(exp(floor((score - best) * 68719476736e0 + 0.5e0) * 1.4551915228366852e-11 - 0), 0) as odds
    from nb__posteriors
),

nb__shares as materialized (
    select nb__row, position, is_best, coalesce(truth = position, false) as is_hit, actual, w, per_key,
        odds / greatest(total, 1) as p
    from nb__rounded
    join (
        select nb__row, sum(floor((odds) * 281474976710656e0 + 0.5e0) * 3.552713678800501e-15) as total from nb__rounded group by nb__row
    ) as nb__totals using (nb__row)
    join nb__truths using (nb__row)
),

nb__judgements as (
    -- A row of an unknown segment has no shares.
    select nb__key, actual, truth, w, per_value, per_key, prediction as predicted, truth in (prediction) as is_listed, truth = best as is_likeliest,
        coalesce(p_truth, 0) as p_truth, coalesce(p_best, 0) as p_best, coalesce(squares, 0) as squares,
        p_best is not null as has_segment, case when p_truth is null then nb__segment end as unseen_in
    from (
        select *, best as prediction,
    p_best as confidence
        from nb__truths
        left join (
            select nb__row, max(case when is_hit then p end) as p_truth, max(p) as p_best,
                sum(p * p) as squares, min(case when is_best then position end) as best
            from nb__shares
            group by nb__row
        ) as nb__summed using (nb__row)
    ) as nb__answered
),

nb__segment_classes as (select segment, cast(number as integer) as position, value as key, value as class from (select *, coalesce(detail, '') as segment from nb__model where part = 'class') as nb__class_rows),

nb__answerable as (select distinct position, key, class from nb__segment_classes),

nb__verdicts as not materialized (select *, per_key as slice, per_value as per from nb__judgements),

nb__chances as not materialized (select per_key as slice, position, p, is_hit, w from (select * from nb__shares where actual is not null and w > 0) as nb__counted),

nb__positive as materialized (
select
    max(case when coalesce(key = wanted, position = 2 and classes = 2) then position end) as positive,
    max(case when coalesce(key = wanted, position = 2 and classes = 2) then key end) as positive_key,
    max(classes) as classes
from (select *, count(*) over (partition by 1) as classes from nb__answerable) as nb__all
cross join (select (select chosen_class from nb__options) as wanted) as nb__wanted
),

nb__tally as materialized (
select
    slice, per, actual, truth, predicted, unseen_in,
    true as is_answered,
    count(*) as given_rows,
    count(case when w > 0 then 1 end) as row_count,
    count(case when w > 0 and not has_segment then 1 end) as unknown_segment_rows,
    count(case when not coalesce(w >= 0 and abs(w) < 1e100, false) then 1 end) as bad_weights,
    sum(w) as n,
    sum(case when is_listed then w else 0 end) as listed,
    sum(-w * ln(least(greatest(p_truth, 2.220446049250313e-16), 1 - 2.220446049250313e-16))) as loss,
    sum(w * (squares - 2 * p_truth + 1)) as squared_error
from nb__verdicts
group by slice, per, actual, truth, predicted, unseen_in
),

nb__zeros as materialized (
select slice, position, 0e0 as p, is_hit, sum(n) as w
from (
    select slice, position, is_hit,
        case when is_hit then row_count else sum(row_count) over (partition by slice, is_hit) - row_count end as row_count,
        case when is_hit then n else sum(n) over (partition by slice, is_hit) - n end as n
    from (
        select slice, position, sum(row_count) as row_count, sum(n) as n
        from (
            select slice, truth as position, row_count, n from (select * from nb__tally where actual is not null and row_count > 0) as nb__counted
            union all
            select slice, positive, 0, 0 from (select * from nb__tally where actual is not null and row_count > 0) as nb__counted cross join nb__positive
        ) as nb__wanted
        group by slice, position
    ) as nb__sizes
    cross join (values (true), (false)) as nb__sides (is_hit)
    union all
    select slice, position, is_hit, -count(*), -sum(w) from nb__chances group by slice, position, is_hit
) as nb__owed
where position is not null
group by slice, position, is_hit
having sum(row_count) > 0 and sum(n) > 0
),

nb__curve as materialized (
select slice, position, p, hits, misses, sum(hits) over (partition by slice, position order by p desc rows unbounded preceding) as tp, sum(misses) over (partition by slice, position order by p desc rows unbounded preceding) as fp
from (
    select slice, position, min(p) as p,
        sum(case when is_hit then w else 0 end) as hits,
        sum(case when is_hit then 0 else w end) as misses
    from (
        select slice, position, p, is_hit, w, case when classes > 10 then floor(case when p > 0 then 512 * ln(p) - 1 else -1e6 end) end as nb__range
        from (select * from nb__chances union all select * from nb__zeros) as nb__every_chance cross join nb__positive
        where classes > 2 or position = positive
    ) as nb__ranged
    left join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select distinct slice, truth as position, floor(case when p_truth > 0 then 512 * ln(p_truth) - 1 else -1e6 end) as nb__range, true as has_hit
    from (select * from nb__verdicts where actual is not null and w > 0) as nb__counted cross join nb__positive
    where classes > 10) as nb__each)) as nb__with_hits using (slice, position, nb__range)
    group by slice, position, case when has_hit or nb__range is null then p else nb__range end
) as nb__levels
),

nb__class_metrics as materialized (
select
    slice, position, class, n, answered, said, hits,
    coalesce(hits / nullif(said, 0), 0) as precision,
    coalesce(hits / nullif(answered, 0), 0) as recall,
    coalesce(2 * hits / nullif(answered + said, 0), 0) as f1,
    auc,
    average_precision
from (
    select slice, position, class, sum(n) as n, sum(answered) as answered, sum(said) as said, sum(hits) as hits
    from (
        select slice, position, class, 0 as n, 0 as answered, n as said, case when truth = position then n else 0 end as hits
        from nb__answerable join (select * from nb__tally where actual is not null and row_count > 0) as nb__counted on predicted = position
        union all
        select slice, truth, coalesce(class, actual), n, case when is_answered then n else 0 end, 0, 0
        from (select * from nb__tally where actual is not null and row_count > 0) as nb__counted left join nb__answerable on position = truth
    ) as nb__sides
    group by slice, position, class
) as nb__tallies
left join (select
    slice, position,
    sum(misses * (tp - hits / 2)) / nullif(max(tp) * max(fp), 0) as auc,
    sum(hits * tp / (tp + fp)) / nullif(max(tp), 0) as average_precision
from nb__curve
group by slice, position) as nb__ranking using (slice, position)
),

nb__reliability as materialized (
select slice, case when p <= 0.5e0 then case when p <= 0.1e0 then 1 when p <= 0.2e0 then 2 when p <= 0.30000000000000004e0 then 3 when p <= 0.4e0 then 4 else 5 end else case when p <= 0.6000000000000001e0 then 6 when p <= 0.7000000000000001e0 then 7 when p <= 0.8e0 then 8 when p <= 0.9e0 then 9 else 10 end end as band,
    sum(w) as n,
    sum(w * p) / sum(w) as predicted,
    sum(case when is_hit then w else 0 end) / sum(w) as observed,
    sum(w * w * p * (1 - p)) as variance
from (
    select slice, p, is_hit, w from (select * from nb__chances union all select * from nb__zeros) as nb__every_chance join nb__positive on position = positive
    union all
    select slice, p_best, is_likeliest, w from (select * from nb__verdicts where actual is not null and w > 0) as nb__counted cross join (select 1 as nb__one from nb__positive where positive is null) as nb__none
) as nb__claims
group by 1, 2
),

nb__sound as materialized (
    select case when problem is null then true else error('sqlnb: ' || problem) end as is_sound
    from (select coalesce((select coalesce(
    (select case when chosen_detail not in ('summary', 'confusion', 'per_class', 'calibration', 'lift', 'roc')
    then 'detail must be summary, confusion, per_class, calibration, lift or roc, not ''' || chosen_detail || '''.' end
from nb__options),
    (select coalesce(
    (select coalesce(
    (select coalesce(case
        when current_setting('default_order') ilike 'desc%' then 'sqlnb needs ORDER BY to sort upwards. Run: reset default_order'
        when exists (
            select 1 from (select unnest([value, detail]) as value from nb__model)
            where current_setting('default_collation') <> ''
            group by value
            having count(distinct encode(value)) > 1
        ) then 'The session''s collation takes different values of this model for one. Run: reset default_collation'
    end, 'The model ''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' ' || case
    when rows = 0 then 'is empty. Fit it on rows first.'
    when format > 2 or tokeniser > 1
        then 'was written by a newer sqlnb. Upgrade sqlnb to open it.'
    when size is distinct from rows then 'is damaged: it has lost or gained rows. Fit it again.'
    when coalesce(segmented_by, '') <> (select coalesce(string_agg(name, ', ' order by position), '') from nb__by) then 'is segmented by ' || coalesce(segmented_by, 'nothing')
        || ', and had other columns when this query was written. Build the query again or, if the model has lost columns, fit it again.'
    when flaws > 0 or stray_pairs > 0 or flawed_features > 0 or repeats > 0 or not coalesce(
        format >= 1 and tokeniser >= 1 and label is not null and alpha >= 0 and abs(alpha) < 1e100
        and min_count >= 1 and ngrams between 1 and 5
        and priors in ('counted', 'uniform', 'given')
        and missing in ('skip', 'value')
        and smoothing in ('even', 'adaptive', 'prior', 'adaptive prior') and token_alpha >= 0
        and text_model in ('tuned', 'multinomial', 'bernoulli', 'complement')
        and case when segmented_by is null then classes between 2 and 10000 and segmented_rows = 0 else classes >= 1 end
        and classes = positions and classes = last_position and classes = class_keys and classes = class_values and repeated_classes = 0
        and (priors <> 'given' or (classes = given_priors and prior_total > 1e-100))
        and used_features >= 1 and features = feature_positions,
        false
    ) then 'is damaged: it holds values that no model has. Fit it again.'
end) as problem
from (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__model
where part = 'setting' and feature is null) as nb__stated
cross join (
    select
        count(distinct case when part = 'class' then hash(value, number, class) end) as classes,
        count(case when part = 'class' then 1 end) - count(distinct case when part = 'class' then hash(value, detail) end) as repeated_classes,
        count(distinct case when part = 'class' and number >= 1 and number = floor(number) then number end) as positions,
        max(case when part = 'class' then number end) as last_position,
        count(distinct case when part = 'class' then value end) as class_keys,
        count(distinct case when part = 'class' then class end) as class_values,
        count(distinct case when part = 'prior' and value in (select value from nb__model where part = 'class') then value end) as given_priors,
        sum(case when part = 'prior' and value in (select value from nb__model where part = 'class') then number end) as prior_total,
        count(case when part = 'pairing' and not coalesce(value in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')) and detail in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')), false) then 1 end) as stray_pairs
    from nb__model
    where part in ('class', 'prior', 'pairing')
) as nb__classes_found
cross join (
    select
        count(*) as rows,
        count(case when part in ('class', 'present', 'count', 'grid', 'bin') then detail end) as segmented_rows,
        count(case when not coalesce(case
            when part in ('class', 'present', 'count', 'grid', 'pair') then
                class in (select class from nb__model where part = 'class') and row_count > 0 and n > 0 and abs(n) < 1e100
                and (feature is null) = (part = 'class')
                and (value is not null or part not in ('class', 'count'))
                and (upper is not null or part <> 'grid')
                and (mean is null or (abs(mean) < 1e100 and abs(m2) < 1e300 and abs(m2) / n < 1e201))
            when part = 'pairing' then feature is not null and value <> detail
            when part = 'bin' then feature is not null and value is not null
                and (abs(upper) < 1e100 or upper in (-1.7498005798264095e+100, cast('inf' as double)))
            when part = 'prior' then feature is null and number between 0 and 1
            when part = 'bias' then feature is null and abs(number) < 1e6
            when part = 'weight' then number between 0 and 1e6
            when part = 'setting' then case
                when value in ('format', 'size', 'tokeniser', 'alpha', 'token_alpha', 'ngrams', 'min_count', 'position', 'grid_bits') then abs(number) < 1e100
                else number is null and value is not null
            end
        end, false) then 1 end) as flaws
    from nb__model
) as nb__found
cross join (select
    count(*) as features,
    count(case when kind <> 'ignored' then 1 end) as used_features,
    count(distinct case when position between 1 and 1e6 then floor(position) end) as feature_positions,
    count(case when not coalesce(
        settings = known_settings and coalesce(grid_bits, 1) between 1 and 53
        and case when kind = 'ignored' then family is not null else case kind
        when 'categorical' then family in ('number', 'date', 'timestamp', 'time', 'interval', 'text', 'boolean')
        when 'binned' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'gaussian' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'text' then family in ('text')
        when 'tokens' then family in ('list')
    end end
        and (kind <> 'gaussian' or without_mean = 0)
        and ((kind in ('categorical', 'binned')) or (kind in ('text', 'tokens')) or counts = 0)
        and case when kind = 'binned' then bins = distinct_bins and last_upper = cast('inf' as double) else bins = 0 end,
        false
    ) then 1 end) as flawed_features
from (
    select
        feature,
        count(case when part = 'setting' and value <> 'grid_bits' then 1 end) as settings,
        count(case when part = 'count' then 1 end) as counts,
        count(case when part = 'present' and mean is null then 1 end) as without_mean,
        count(case when part = 'bin' then 1 end) as bins
    from nb__model
    where feature is not null and part not in ('pair', 'pairing', 'weight')
    group by feature
) as nb__rows
left join (
    select *,
        case when position is null then 0 else 1 end +
        case when kind is null then 0 else 1 end +
        case when family is null then 0 else 1 end +
        case when reason is null then 0 else 1 end as known_settings
    from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__model
where part = 'setting' and feature is not null
group by feature) as nb__settings_found
) as nb__stated using (feature)
left join (
    select feature, min(last_upper) as last_upper, sum(distinct_bins) as distinct_bins
    from (
        select feature, max(upper) as last_upper, least(count(distinct value), count(distinct upper)) as distinct_bins
        from (select *, coalesce(detail, '') as segment from nb__model where part = 'bin') as nb__bin_rows
        group by feature, segment
    ) as nb__histograms
    group by feature
) as nb__bins_found using (feature)) as nb__described
cross join (
    select count(*) - count(distinct hash(feature, value, class, detail)) as repeats
    from (select feature, value, class, detail from nb__model where part = 'count' limit 50000) as nb__first
) as nb__repeats),
    (
        select 'The model needs the ' || 'column ''' || min(feature) || '''' || ', which these rows lack.' || '' || ' Where a value is unknown, give NULL.'
        from nb__features
        where lower((feature collate "binary")) not in (select lower((name collate "binary")) from (select name from nb__columns) as nb__names)
    )
)),
    (
        select 'The model needs the ' || 'column ''' || min(name) || '''' || ', which these rows lack.' || '' || ' Where a value is unknown, give NULL.'
        from nb__by
        where position not in (select position from nb__read_by)
    ),
    (select 'Names such as ''' || name || ''' are reserved for sqlnb. Rename the column' || '.' from nb__columns where starts_with(lower(name), 'nb__') limit 1),
    (select min('''' || name || ''' ' || 'holds ' || given_family || ', but the model learned it as ' || family || '. Cast it first.')
from (select nb__cell[1] as name, nb__cell[2] as text
from (
    select unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__numbered cross join (select list(name) as nb__wanted from (from (from nb__read union all by name from nb__read_by where given_family <> 'text') where not (given_family = family or (given_family in ('date', 'timestamp') and family in ('date', 'timestamp')))) having count(*) > 0))
))
join (from (from nb__read union all by name from nb__read_by where given_family <> 'text') where not (given_family = family or (given_family in ('date', 'timestamp') and family in ('date', 'timestamp')))) using (name)
where case form when 'float' then abs(cast(text as double)) < 1e100 else text is not null end)
)),
    (
        select case
            when lower(named) in ('rows', 'accuracy', 'baseline', 'balanced_accuracy', 'top_k_accuracy', 'coverage', 'precision', 'recall', 'f1', 'auc', 'average_precision', 'log_loss', 'brier', 'calibration_error', 'cost', 'is_miscalibrated', 'positive', 'unseen_rows', 'unlabelled_rows') then 'per names ''' || named || ''', and the summary has a column of that name. Rename yours.'
            when type is null then 'There is no column ''' || named || ''' to use as ' || 'per' || '.'
            when family in ('list', 'other') then 'per' || ' names ''' || named || ''', which is of type ' || type || '. It must hold one plain value a row.'
        end
        from (select cast((select chosen_per from nb__options) as varchar) as named) left join nb__columns on lower(name) = lower(named)
        where named is not null
    )
)), (select coalesce(
    case when false and (select count(*) from nb__classes) <> 2
        then 'threshold needs a model of two classes, and this one has ' || cast((select count(*) from nb__classes) as varchar) || '. Use costs or min_confidence.' end
)),
(
    select case
        when label_family is null then 'Evaluating needs the label ''' || label || ''', which these rows lack.'
        when label_family <> 'null' and not (label_family = family or (label_family in ('date', 'timestamp') and family in ('date', 'timestamp')))
            then '''' || label || ''' ' || 'holds ' || label_family || ', but the model learned it as ' || family || '. Cast it first.'
        when weight_type is null and named <> 'false' then 'There is no column ''' || named || ''' to use as ' || 'the weight' || '.'
        when weight_family <> 'number' then 'The weight ''' || weight_name || ''' is of type ' || weight_type || '. It must hold numbers.'
    end
    from (select label, (select chosen_weight from nb__options) as named from nb__settings) as nb__named
    cross join (select family from (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from (select class from nb__model))
))) as nb__learned
    cross join (
        select
            max(case when is_label then family end) as label_family,
            max(case when is_weight then family end) as weight_family,
            max(case when is_weight then name end) as weight_name,
            max(case when is_weight then type end) as weight_type
        from nb__judged_columns
    ) as nb__given
),
(
    select max('positive' || ' names ''' || wanted || ''', which is not a class of the model.')
    from (select (select chosen_class from nb__options) as wanted) as nb__wanted left join nb__classes on key = wanted
    where key is null
), (select case
    when sum(bad_weights) > 0 then 'The weight ' || '' || 'is negative, NULL or not finite in ' || cast(sum(bad_weights) as varchar) || ' of the rows. Weights must be 0 or more.'
    when coalesce(sum(row_count), 0) = 0 then 'There are no rows to evaluate: the source is empty, or no row has a label and a weight above 0.'
    when min(respelling) is not null then min(respelling)
    when count(case when row_count > 0 then truth end) = 0
        then 'No row has a class of the model. ' || 'The rows have ''' || min(cast(actual as varchar)) || ''' where the model has ''' || min(first_key) || '''. Spell the labels as in training.'
end
from nb__tally
cross join (select min(key) as first_key from nb__answerable) as nb__first
cross join (select min('The rows have ''' || label || ''' where the model has ''' || key || '''. Spell the labels as in training.') as respelling
from (
    select unseen_in as segment, truth, cast(actual as varchar) as label, regexp_replace(replace(lower(nfc_normalize(replace(cast(actual as varchar), chr(0), ' '))), 'ς', 'σ'), '[\s _"'']|[.]\s*$', '', 'g') as bare
    from nb__tally
    where unseen_in is not null and row_count > 0
) as nb__unseen
join (select segment, position, key, regexp_replace(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[\s _"'']|[.]\s*$', '', 'g') as bare from nb__segment_classes) as nb__known using (segment, bare)
join (select segment from (select segment, position, key, regexp_replace(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[\s _"'']|[.]\s*$', '', 'g') as bare from nb__segment_classes) as nb__known group by segment having count(*) = count(distinct bare)) as nb__unalike using (segment)
where truth is distinct from position) as nb__respelled
where actual is not null)) as problem) as nb__check
)

select * from ($nb$ || case cast(detail as varchar)
    when 'confusion' then $nb$select actual, class as predicted, n
from (select actual, truth, predicted as position, sum(n) as n from (select * from nb__tally where actual is not null and row_count > 0) as nb__counted group by actual, truth, predicted) as nb__pairs
left join nb__answerable using (position)
order by truth nulls last, actual, position nulls last$nb$
    when 'per_class' then $nb$select class, n, precision, recall, f1, auc, average_precision
from (
    select position, class, n, precision, recall, f1, auc, average_precision from nb__class_metrics
    union all
    select position, nb__answerable.class, 0, 0, 0, 0, null, null from nb__answerable left join nb__class_metrics using (position) where n is null
) as nb__every_class
order by position nulls last, class$nb$
    when 'calibration' then $nb$select (band - 1) / 10e0 as lower, band / 10e0 as upper, n, predicted, observed
from nb__reliability
order by band$nb$
    when 'lift' then $nb$select
    class,
    decile,
    total / 10 as n,
    (found - earlier) / (total / 10) as rate,
    (found - earlier) / positives * 10 as lift,
    found / positives as captured,
    found / positives * 10 / decile as cumulative_lift
from (
    select *, coalesce(lag(found) over (partition by position order by decile), 0) as earlier
    from (
        select position, decile, total, positives,
            max(tp - hits * (tp + fp - total * decile / 10) / (hits + misses)) as found
        from (
            select *, 10 * (tp + fp - hits - misses) / total - 1e-9 as start, 10 * (tp + fp) / total + 1e-9 as finish
            from nb__curve join (
    select position, max(tp) as positives, max(fp) as negatives, max(tp + fp) as total
    from nb__curve
    group by position
    having max(tp) > 0
) as nb__ends using (position)
        ) as nb__spans
        join (values (1), (2), (3), (4), (5), (6), (7), (8), (9), (10)) as nb__deciles (decile) on decile between start and finish
        where floor(finish) >= start
        group by position, decile, total, positives
    ) as nb__gains
) as nb__steps
join nb__answerable using (position)
order by position, decile$nb$
    when 'roc' then $nb$select class, threshold, false_positive_rate, true_positive_rate
from (
    select position, p as threshold, fp / negatives as false_positive_rate, tp / positives as true_positive_rate
    from nb__curve join (
    select position, max(tp) as positives, max(fp) as negatives, max(tp + fp) as total
    from nb__curve
    group by position
    having max(tp) > 0
) as nb__ends using (position)
    where negatives > 0 and (
        (tp = positives and fp = negatives)
        or floor(100 * (tp / positives + fp / negatives)) > floor(100 * ((tp - hits) / positives + (fp - misses) / negatives))
    )
    union all
    select position, cast('inf' as double), 0, 0 from nb__class_metrics where auc is not null
) as nb__points
join nb__answerable using (position)
order by position, threshold desc$nb$
    else $nb$select
    $nb$ || case when per is null then '' else $nb$per as "$nb$ || replace(coalesce(nullif(cast(case when coalesce(cast(detail as varchar), 'summary') = 'summary' then per end as varchar), ''), 'nb__none'), '"', '""') || $nb$", $nb$ end || $nb$cast(coalesce(row_count, 0) as bigint) as "rows",
    accuracy as accuracy,
    baseline as baseline,
    balanced_accuracy as balanced_accuracy,
    top_k_accuracy as top_k_accuracy,
    coverage as coverage,
    precision as precision,
    recall as recall,
    f1 as f1,
    auc as auc,
    average_precision as average_precision,
    log_loss as log_loss,
    squared_error / case when classes = 2 then 2 else 1 end as brier,
    calibration_error as calibration_error,
    cost as cost,
    is_miscalibrated,
    positive_key as positive,
    cast(coalesce(unseen_rows, 0) as bigint) as unseen_rows,
    cast(unlabelled_rows as bigint) as unlabelled_rows
from (
    select slice, any_value(per) as per from (
        select slice, per, case when actual is null then given_rows else 0 end as row_count from nb__tally where actual is null or row_count > 0
    ) as nb__given group by slice
) as nb__slices
join (select slice, sum(row_count) as unlabelled_rows from (
        select slice, per, case when actual is null then given_rows else 0 end as row_count from nb__tally where actual is null or row_count > 0
    ) as nb__given group by slice) as nb__unlabelled using (slice)
left join (
    select
        slice,
        sum(row_count) as row_count,
        sum(case when unseen_in is not null then row_count end) as unseen_rows,
        sum(case when is_answered then n else 0 end) / sum(n) as coverage,
        sum(case when is_answered then cast(null as double) end) / sum(case when is_answered then n end) as top_k_accuracy,
        sum(case when is_answered then cast(null as double) end) / sum(case when is_answered then n end) as cost,
        sum(loss) / sum(n) as log_loss,
        sum(squared_error) / sum(n) as squared_error
    from (select * from nb__tally where actual is not null and row_count > 0) as nb__counted
    left join nb__answerable as nb__true on nb__true.position = truth
    left join nb__answerable as nb__said on nb__said.position = predicted
    group by slice
) as nb__of_rows using (slice)
left join (
    select
        slice,
        sum(hits) / nullif(sum(answered), 0) as accuracy,
        max(answered) / nullif(sum(answered), 0) as baseline,
        avg(case when answered > 0 then recall end) as balanced_accuracy,
        coalesce(avg(case when position = positive or (positive is null and answered + said > 0) then precision end), 0 * max(positive)) as precision,
        coalesce(avg(case when position = positive or (positive is null and answered + said > 0) then recall end), 0 * max(positive)) as recall,
        coalesce(avg(case when position = positive or (positive is null and answered + said > 0) then f1 end), 0 * max(positive)) as f1,
        avg(case when position = positive or positive is null then auc end) as auc,
        avg(case when position = positive or positive is null then average_precision end) as average_precision
    from nb__class_metrics cross join nb__positive
    group by slice
) as nb__of_classes using (slice)
left join (select slice, gap as calibration_error, gap > greatest(0.05, 2 * by_chance) as is_miscalibrated
from (
    select slice, sum(n * abs(predicted - observed)) / sum(n) as gap, sum(sqrt(2 / pi() * greatest(variance, 0))) / sum(n) as by_chance
    from nb__reliability
    group by slice
) as nb__gaps) as nb__calibration using (slice)
cross join nb__positive
order by nb__slices.per is null, case when typeof(nb__slices.per) like 'ENUM%' then cast(nb__slices.per as varchar) end, nb__slices.per$nb$
end || $nb$) as nb__result where (select is_sound from nb__sound)
$nb$);
comment on macro table nb_evaluate is 'Judges a model on labelled rows: one row of metrics, or the table that detail names. (sqlnb 0.1.0, 22b50559)';

-- Gives the evidence of each row, feature and class, or the top reasons for and against each prediction.
create or replace macro nb_explain(model, source, "top" := null, "keep" := null, "prior" := False) as table
with nb__table as not materialized (from query_table(model)),
nb__options as not materialized (select
    case when typeof(keep) like '%]' then list_filter(try_cast(keep as varchar[]), lambda nb__text: nb__text is not null) when keep is not null then [cast(keep as varchar)] end as kept,
    top is not null as is_ranked,
    try_cast(top as double) as most,
    try_cast(prior as boolean) as wants_prior),
nb__source as not materialized (from query_table(source))
from query($nb$
with nb__model as materialized (
    select
        try_cast(part as varchar) as part,
        try_cast(feature as varchar) as feature,
        try_cast(value as varchar) as value,
        class,
        try_cast(row_count as bigint) as row_count,
        try_cast(n as double) as n,
        try_cast(mean as double) as mean,
        try_cast(m2 as double) as m2,
        try_cast(upper as double) as upper,
        try_cast(number as double) as number,
        try_cast(detail as varchar) as detail
    from (from nb__table union all by name select null as part, null as feature, null as value, null as class, null as row_count, null as n, null as mean, null as m2, null as upper, null as number, null as detail where false)
    where (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select '''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' is not a sqlnb model: it has no column ''' || first(wanted order by place) || '''.'
from unnest(['part', 'feature', 'value', 'class', 'row_count', 'n', 'mean', 'm2', 'upper', 'number', 'detail']) with ordinality as nb__wanted (wanted, place)
where wanted not in (select column_name from (describe select * from nb__table))) as nb__check (problem))
),

nb__columns as materialized (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__source)
)),

nb__by as materialized (select * replace (substr(name, 8) as name)
from (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__table)
))
where starts_with(name, 'nb__by_')),

nb__read_by as materialized (
    select nb__columns.name, nb__columns.form, nb__columns.family as given_family, nb__by.family, nb__by.position
    from nb__columns join nb__by on lower(nb__columns.name) = lower(nb__by.name)
),

nb__numbered as materialized (
    -- The rows, each with a number.
    select *, row_number() over () as nb__row
    from nb__source
),

nb__row_segments as materialized (
    select nb__row, string_agg(coalesce(replace(replace(case form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(text as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(text as double)) < cast('inf' as double) then null
        when cast(text as double) = floor(cast(text as double)) and abs(cast(text as double)) < 9e18
            then cast(cast(cast(text as double) as bigint) as varchar)
        when lower(cast(text as varchar)) not like '%e%' then lower(cast(text as varchar))
        else case when cast(text as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(text as double) = floor(cast(text as double)) then rpad(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(text as timestamp)) then cast(text as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(text as varchar) as timestamp) as timestamp)) then cast(cast(cast(text as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(text as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else text
    end, '\', '\\'), '&', '\&'), '\N'), ' & ' order by position) as nb__segment
    from (select nb__row, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__numbered cross join (select list(name) as nb__wanted from nb__read_by having count(*) > 0))
))
    join nb__read_by using (name)
    group by nb__row
),

nb__input as not materialized (select * replace (coalesce(nb__segment, '') as nb__segment) from nb__numbered left join nb__row_segments using (nb__row)),

nb__settings as (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__model
where part = 'setting' and feature is null),

nb__priors as (
    -- P(class). Its term is what the class's score starts from.
    select segment, class, key, position, row_count, n, p, coalesce(bias, 0) as bias,
        case when p > 0 then ln(p) else 0 end + coalesce(bias, 0) as term,
        case when p > 0 then 0 else 1 end as veto
    from (
        select *, share / sum(share) over (partition by segment) as p
        from (
            select
                segment, class, key, position, row_count, n, bias,
                case priors when 'uniform' then 1 when 'given' then given else n end as share
            from (
                select segment, class, value as key, cast(number as integer) as position, row_count, n
                from (select *, coalesce(detail, '') as segment from nb__model where part = 'class') as nb__class_rows
            ) as nb__counted
            left join (
                select value as key,
                    max(case when part = 'prior' then number end) as given,
                    max(case when part = 'bias' then number end) as bias
                from nb__model where part in ('prior', 'bias') group by value
            ) as nb__given using (key)
            cross join nb__settings
        ) as nb__shares
    ) as nb__probabilities
),

nb__classes as (
    select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select distinct class, key, position from nb__priors) as nb__each)
),

nb__features as (
    select * from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__model
where part = 'setting' and feature is not null
group by feature) as nb__all where kind <> 'ignored'
),

nb__weights as (
    select feature, value as band, number as weight from nb__model where part = 'weight'
),

nb__bins as (
    select segment, feature, value, coalesce(lag(upper) over (partition by segment, feature order by upper), cast('-inf' as double)) as lower, upper from (select *, coalesce(detail, '') as segment from nb__model where part = 'bin') as nb__bin_rows
),

nb__presence as (
    -- How many rows of each class had a value in each feature.
    select
        segment, feature, kind, position, mean, m2,
        count(*) over (partition by segment, feature) as class_count,
        n / sum(n) over (partition by segment, feature) as class_share,
        coalesce(present, 0) as present,
        case when coalesce(present_rows, 0) < row_count then greatest(n - coalesce(present, 0), 0) else 0 end as absent
    from (select feature, kind from nb__features) as nb__used
    cross join nb__priors
    left join (
        select segment, feature, class, row_count as present_rows, n as present, mean as mean, m2
        from (select *, coalesce(detail, '') as segment from nb__model where part = 'present') as nb__present_rows
    ) as nb__present using (segment, feature, class)
),

nb__gaussians as (
    -- The mean and variance of each Gaussian feature in each class.
    select
        segment,
        feature,
        position,
        present as n,
        mean,
        case when fewest > 0 and overall_variance > 1e-28 * overall_mean * overall_mean
            then greatest(m2 / present, 1e-9 * overall_variance, 1e-100)
        end as variance,
        overall_variance
    from nb__presence
    join (
        select segment, feature, min(present) as fewest, max(overall_mean) as overall_mean,
            sum(m2 + present * (mean - overall_mean) * (mean - overall_mean)) / nullif(sum(present), 0) as overall_variance
        from (
            select *, sum(present * mean) over (partition by segment, feature) / nullif(sum(present) over (partition by segment, feature), 0) as overall_mean
            from nb__presence
            where kind = 'gaussian'
        ) as nb__centred
        group by segment, feature
    ) as nb__overall using (segment, feature)
),

nb__outcomes as not materialized (
    -- What was counted. A rule says how outcomes share their probability. With missing = 'value', a
    -- gap is one more outcome, set against 'present' where a feature has no single value.
    select segment, feature, case when (kind in ('text', 'tokens')) then text_model else 'categorical' end as rule, 'value' as slot, value, position, n, row_count
    from (select *, coalesce(detail, '') as segment from nb__model where part = 'count') as nb__count_rows
    join (select feature, kind from nb__features) as nb__used using (feature)
    join nb__classes using (class)
    cross join nb__settings
    union all
    select segment, feature, 'categorical', slot, '', position, case slot when 'missing' then absent else present end, null
    from nb__presence
    join (select distinct segment, feature from nb__presence where absent > 0) as nb__with_gaps using (segment, feature)
    cross join (values ('missing'), ('present')) as nb__slots (slot)
    where (select missing from nb__settings) = 'value' and (slot = 'missing' or not (kind in ('categorical', 'binned')))
),

nb__pooled_values as (
    -- Each value's count over all the classes. A token under min_count is left out.
    select segment, feature, rule, slot, value, sum(n) as in_all_classes, count(*) as classes,
        (rule <> 'categorical' and min_count > 1 and sum(n) < min_count - 1e-9) as is_rare
    from nb__outcomes cross join nb__settings
    group by segment, feature, rule, slot, value, min_count
),

nb__values as not materialized (
    select segment, feature, rule, slot, value, in_all_classes, classes,
        case when exists (select 1 from nb__weights) then case when rule in ('categorical', 'bernoulli') then '' else
        case when regexp_matches((value collate "binary"), ' |^[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]{2}$') then 'phrases to ' else 'words to ' end || case when in_all_classes < 1.000001 then '1' when in_all_classes < 3.000001 then '3' when in_all_classes < 10.000001 then '10' when in_all_classes < 50.000001 then '50' else 'any' end
    end else '' end as band
    from nb__pooled_values
    where not is_rare
),

nb__totals as (
    -- What each class's counts are divided by: its trials, and alpha for each choice.
    select segment, feature, rule, position, max(pseudo_count) as alpha, max(trials) as trials, max(choices) as choices, max(value_count) as value_count,
        min(max(trials + pseudo_count)) over (partition by segment, feature, rule) > 0 as has_estimate
    from (
        select
            segment, feature, rule, position, value_count,
            case
                when smoothing = 'adaptive' and rule in ('categorical', 'multinomial')
                    then least(1, 2 * total / sum(total) over (partition by segment, feature, rule) + 32e0 / value_count)
                when rule <> 'categorical' then token_alpha
                when smoothing = 'adaptive prior'
                    then class_share * least(class_count, 2 + class_count * 32e0 / value_count)
                when smoothing = 'prior' then class_share * class_count * alpha
                else alpha
            end as pseudo_count,
            case rule
                when 'bernoulli' then present
                when 'complement' then sum(total) over (partition by segment, feature, rule) - total
                else total
            end as trials,
            case rule when 'bernoulli' then 2 else value_count end as choices
        from (
        select segment, feature, rule, position, value_count, coalesce(total, 0) as total
        from (select segment, feature, rule, count(*) as value_count from nb__values group by segment, feature, rule) as nb__sizes
        join (select segment, position from nb__priors) as nb__own_classes using (segment)
        left join (
            select segment, feature, rule, position, sum(n) as total
            from nb__outcomes left join (select segment, feature, value, is_rare from nb__pooled_values where is_rare) as nb__rare using (segment, feature, value)
            where is_rare is null
            group by segment, feature, rule, position
        ) as nb__counted using (segment, feature, rule, position)
        ) as nb__sums
        join nb__presence using (segment, feature, position)
        cross join nb__settings
    ) as nb__trials
    group by segment, feature, rule, position
),

nb__pairings as (
    select feature, value as first, detail as second from nb__model where part = 'pairing'
),

nb__pair_counts as (
    select feature, position, n, coalesce(replace(replace(value, '\', '\\'), '&', '\&'), '\N') as first, coalesce(replace(replace(detail, '\', '\\'), '&', '\&'), '\N') as second, value, detail
    from (select feature, value, detail, class, n from nb__model where part = 'pair') as nb__counts
    join nb__classes using (class)
),

nb__pair_estimates as (
    -- A pair's count against what its two members predict. Only a tuned model has pairs.
    select
        feature, first_value, second_value, position, n, n_first, n_second, n_class,
        coalesce(replace(replace(first_value, '\', '\\'), '&', '\&'), '\N') || ' & ' || coalesce(replace(replace(second_value, '\', '\\'), '&', '\&'), '\N') as value,
        (n + 5) / (coalesce(n_first * n_second / nullif(n_class, 0), 0) + 5) as ratio
    from (
        select
            feature, first_value, second_value, position, coalesce(n, 0) as n,
            sum(n) over (partition by feature, position, first) as n_first,
            sum(n) over (partition by feature, position, second) as n_second,
            sum(n) over (partition by feature, position) as n_class
        from (select distinct feature, first, value as first_value from nb__pair_counts) as nb__firsts
        join (select distinct feature, second, detail as second_value from nb__pair_counts) as nb__seconds using (feature)
        cross join nb__classes
        left join nb__pair_counts using (feature, first, second, position)
    ) as nb__margins
),

nb__read as materialized (
    select name, type, form, nb__columns.family as given_family, nb__features.family, feature, kind
    from nb__columns join nb__features on lower(name) = lower(feature)
),
nb__categories as not materialized (select nb__row, nb__segment as segment, feature, case form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(text as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(text as double)) < cast('inf' as double) then null
        when cast(text as double) = floor(cast(text as double)) and abs(cast(text as double)) < 9e18
            then cast(cast(cast(text as double) as bigint) as varchar)
        when lower(cast(text as varchar)) not like '%e%' then lower(cast(text as varchar))
        else case when cast(text as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(text as double) = floor(cast(text as double)) then rpad(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(text as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(text as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(text as timestamp)) then cast(text as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(text as varchar) as timestamp) as timestamp)) then cast(cast(cast(text as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(text as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else text
    end as key
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'categorical') having count(*) > 0))
))
join (from nb__read where kind = 'categorical') using (name)),

nb__documents as materialized (select nb__row, nb__segment as segment, feature, text as key
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as text
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'text') having count(*) > 0))
))
join (from nb__read where kind = 'text') using (name)),

nb__numbers as materialized (
    select nb__row, nb__segment as segment, feature, kind = 'binned' as is_binned, case when is_binned and type = 'FLOAT' then (x * (1 + sign(x) * (-5.9604641222676946e-08))) else x end as x
    from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as x
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^(FLOAT|DOUBLE)$') then case when abs(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) < 1e100 then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) when cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double) <= cast('inf' as double) then sign(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)) * 1.7498005798264095e+100 end
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DECIMAL') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as double)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^DATE$') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then coalesce(epoch(make_timestamp(epoch_us(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamptz)))), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIMESTAMP') then coalesce(epoch(case when isfinite(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp)) then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as timestamp) end), sign(cast(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) as double)) * 1.7498005798264095e+100)
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^TIME(_NS)?$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as time))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^INTERVAL$') then epoch(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as interval))
        else null
    end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind in ('binned', 'gaussian')) having count(*) > 0))
))
    join (from nb__read where kind in ('binned', 'gaussian')) using (name)
),

nb__lists as materialized (
    select nb__row, nb__segment as segment, feature, items, amounts
    from (select nb__row, nb__segment, name, list_transform(texts, lambda nb__item: case item_form
        when 'decimal' then regexp_replace(replace(regexp_replace(cast(nb__item as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast(nb__item as double)) < cast('inf' as double) then null
        when cast(nb__item as double) = floor(cast(nb__item as double)) and abs(cast(nb__item as double)) < 9e18
            then cast(cast(cast(nb__item as double) as bigint) as varchar)
        when lower(cast(nb__item as varchar)) not like '%e%' then lower(cast(nb__item as varchar))
        else case when cast(nb__item as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g')
            when cast(nb__item as double) = floor(cast(nb__item as double)) then rpad(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast(nb__item as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast(nb__item as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast(nb__item as timestamp)) then cast(nb__item as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast(nb__item as varchar) as timestamp) as timestamp)) then cast(cast(cast(nb__item as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast(nb__item as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else nb__item
    end) as items, amounts
from (select nb__row, nb__segment, nb__cell[1] as name, nb__cell[2] as texts, nb__cell[3] as amounts
from (
    select nb__row, nb__segment, unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select nb__row, nb__segment, row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar[])
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then map_keys(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^STRUCT') then map_keys(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        else null
    end else null end, case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then case
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '\]$') then null
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then map_values(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        when regexp_matches((typeof(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')) collate "binary"), '^STRUCT') then map_values(cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as map(varchar, double)))
        else null
    end else null end) from nb__input cross join (select list(name) as nb__wanted from (from nb__read where kind = 'tokens') having count(*) > 0))
))
join (select name, case when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '\]$') then 'list' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^VARCHAR') then 'text' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^ENUM') then 'enum' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^UUID$') then 'uuid' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^DATE$') then 'date' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^STRUCT') then 'struct' when regexp_matches((regexp_replace(type, '\[[0-9]*\]$', '', 'g') collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as item_form from (from nb__read where kind = 'tokens')) using (name))
    join nb__read using (name)
    where kind = 'tokens'
),

nb__token_cells as (
    select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, 1 as times
            from (
                select nb__row, segment, feature, text_model, unnest(case when text_model in ('bernoulli', 'tuned') then list_distinct(nb__items) else nb__items end) as nb__token
                from (select *, case when key is not null then list_concat(case
                    -- Words, by a quick rule for ASCII, or else by the letters, marks and digits of Unicode.
                    when strlen(key) = length(key) then case when ngrams = 1 then string_split(regexp_replace(lower(key), '[^a-z0-9 ]+', ' ', 'g'), ' ') else list_concat(string_split(trim(regexp_replace(lower(key), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' '), list_transform([string_split(trim(regexp_replace(lower(key), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' ')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when ngrams >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when ngrams >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when ngrams >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when ngrams >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1]) end
                    when key is not null then list_concat(regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+|[⌚⌛⏩-⏺☀-❵➔-➿⬅-⬇⬛⬜⭐⭕🆑-🆚🌀-🏺🐀-🫿]|[🇦-🇿]{2}'), flatten(list_transform(list_transform(regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯ก-ฺเ-๎ກ-໎ໜ-ໟက-ဿၐ-ႏក-៓]+'), lambda nb__run: string_split(nb__run, '')), lambda nb__each: list_concat(nb__each, list_transform(nb__each[2:], lambda nb__next, nb__at: nb__each[nb__at] || nb__next)))), list_filter(list_transform([regexp_extract_all(replace(lower(nfc_normalize(replace(key, chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]+|[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when ngrams >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when ngrams >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when ngrams >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when ngrams >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1], lambda nb__phrase: not regexp_matches((nb__phrase collate "binary"), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]')))
                end, case when text_model = 'tuned' then regexp_extract_all(regexp_replace(key, '[0-9]', '#', 'g'), '#+|[!-/:-@\[-`{-~¡-¿‐-‧₠-₿←-⯿、-〃〈-】！-／：-＠～🌀-🫿]') end) end as nb__items from nb__documents cross join nb__settings) as nb__split
            ) as nb__exploded
            where (nb__token collate "binary") <> ''
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select nb__row, segment, feature, case when key is null then 'missing' else 'present' end as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from nb__documents
    union all
    select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, 1 as times
            from (
                select nb__row, segment, feature, text_model, unnest(case when text_model in ('bernoulli', 'tuned') then list_distinct(nb__items) else nb__items end) as nb__token
                from (select *, items as nb__items from nb__lists cross join nb__settings where amounts is null) as nb__split
            ) as nb__exploded
            where (nb__token collate "binary") <> ''
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select * from (
    with nb__found_tokens as (select * from (
            select *, (nb__token collate "binary") as value, case when text_model in ('bernoulli', 'tuned') then 1 else amount end as times
            from (
                select nb__row, segment, feature, text_model, unnest(items) as nb__token, unnest(amounts) as amount
                from nb__lists cross join nb__settings where amounts is not null
            ) as nb__exploded
            where (nb__token collate "binary") <> '' and amount > 0 and abs(amount) < 1e100
        ) as nb__tokens)
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(times as double) as times from nb__found_tokens where text_model <> 'tuned'
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 / sqrt(count(*) over (partition by nb__row, feature)) as double) as times
    from (select * from nb__found_tokens where text_model = 'tuned') as nb__tuned join (select segment, feature, value from nb__values where rule = 'tuned') as nb__tuned_tokens using (segment, feature, value)
) as nb__weighed_tokens
union all
select nb__row, segment, feature, case when items is null then 'missing' else 'present' end as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from nb__lists
    ),

nb__cells as (
    -- Values and tokens, which can be joined to their terms.
    select nb__row, segment, feature, case when key is null then 'missing' else 'value' end as slot, coalesce(key, '') as value, cast(null as double) as x, cast(1 as double) as times from nb__categories
    union all
    select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 as double) as times
from (from nb__numbers where is_binned) join nb__bins using (segment, feature)
where lower < x and x <= upper
union all
select nb__row, segment, feature, 'missing' as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from (from nb__numbers where is_binned) where x is null
    union all
    select nb__row, segment, feature, case when case when abs(x) < 1e100 then x end is null then 'missing' else 'present' end as slot, '' as value, cast(case when abs(x) < 1e100 then x end as double) as x, cast(1 as double) as times from (from nb__numbers where not is_binned)
    union all
    select * from nb__token_cells
    union all
    select * from (
    with nb__member_cells as (
        select nb__row, segment, feature, case when key is null then 'missing' else 'value' end as slot, coalesce(key, '') as value, cast(null as double) as x, cast(1 as double) as times from (select * from nb__categories join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members
        union all
        select nb__row, segment, feature, 'value' as slot, value as value, cast(null as double) as x, cast(1 as double) as times
from (select * from (from nb__numbers where is_binned) join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members join nb__bins using (segment, feature)
where lower < x and x <= upper
union all
select nb__row, segment, feature, 'missing' as slot, '' as value, cast(null as double) as x, cast(1 as double) as times from (select * from (from nb__numbers where is_binned) join (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select first as feature from nb__pairings union select second from nb__pairings) as nb__each)) as nb__members using (feature)) as nb__of_members where x is null
    )
    select nb__row, '' as segment, feature, 'value' as slot, first || ' & ' || second as value, cast(null as double) as x, 1e0 as times
from (
    select nb__row, nb__pairings.feature, half as first
    from (
        select nb__row, feature as member, coalesce(replace(replace(case when slot = 'value' then value end, '\', '\\'), '&', '\&'), '\N') as half
        from nb__member_cells
        where feature in (select first from nb__pairings)
    ) as nb__halves
    join nb__pairings on first = member
    limit 1e18
) as nb__first_halves join (
    select nb__row, nb__pairings.feature, half as second
    from (
        select nb__row, feature as member, coalesce(replace(replace(case when slot = 'value' then value end, '\', '\\'), '&', '\&'), '\N') as half
        from nb__member_cells
        where feature in (select second from nb__pairings)
    ) as nb__halves
    join nb__pairings on second = member
    limit 1e18
) as nb__second_halves using (nb__row, feature)
) as nb__paired
),

nb__problem as (
    select coalesce(
        (select 'top must be a whole number, 1 or more.' from nb__options where is_ranked and not coalesce(most >= 1 and most = floor(most), false)),
        (select 'prior must be true or false.' from nb__options where wants_prior is null),
        (select 'Choose either top or prior: only the whole explanation sums to the score.' from nb__options where is_ranked and wants_prior),
        (
            select 'An explanation has a column ''' || min(lower(name)) || ''' of its own. Rename yours, or leave it out of keep.'
            from (select unnest(kept) as name, is_ranked from nb__options)
            where lower(name) in ('row', 'feature', 'value', 'class', 'evidence', 'n', 'total', 'p', 'weight', 'times')
                or (is_ranked and lower(name) in ('feature', 'value', 'class', 'evidence', 'n', 'total', 'p', 'weight', 'times', 'against', 'strength', 'rank'))
        ),
        (select coalesce(
    (select coalesce(
    (select coalesce(case
        when current_setting('default_order') ilike 'desc%' then 'sqlnb needs ORDER BY to sort upwards. Run: reset default_order'
        when exists (
            select 1 from (select unnest([value, detail]) as value from nb__model)
            where current_setting('default_collation') <> ''
            group by value
            having count(distinct encode(value)) > 1
        ) then 'The session''s collation takes different values of this model for one. Run: reset default_collation'
    end, 'The model ''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' ' || case
    when rows = 0 then 'is empty. Fit it on rows first.'
    when format > 2 or tokeniser > 1
        then 'was written by a newer sqlnb. Upgrade sqlnb to open it.'
    when size is distinct from rows then 'is damaged: it has lost or gained rows. Fit it again.'
    when coalesce(segmented_by, '') <> (select coalesce(string_agg(name, ', ' order by position), '') from nb__by) then 'is segmented by ' || coalesce(segmented_by, 'nothing')
        || ', and had other columns when this query was written. Build the query again or, if the model has lost columns, fit it again.'
    when flaws > 0 or stray_pairs > 0 or flawed_features > 0 or repeats > 0 or not coalesce(
        format >= 1 and tokeniser >= 1 and label is not null and alpha >= 0 and abs(alpha) < 1e100
        and min_count >= 1 and ngrams between 1 and 5
        and priors in ('counted', 'uniform', 'given')
        and missing in ('skip', 'value')
        and smoothing in ('even', 'adaptive', 'prior', 'adaptive prior') and token_alpha >= 0
        and text_model in ('tuned', 'multinomial', 'bernoulli', 'complement')
        and case when segmented_by is null then classes between 2 and 10000 and segmented_rows = 0 else classes >= 1 end
        and classes = positions and classes = last_position and classes = class_keys and classes = class_values and repeated_classes = 0
        and (priors <> 'given' or (classes = given_priors and prior_total > 1e-100))
        and used_features >= 1 and features = feature_positions,
        false
    ) then 'is damaged: it holds values that no model has. Fit it again.'
end) as problem
from (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__model
where part = 'setting' and feature is null) as nb__stated
cross join (
    select
        count(distinct case when part = 'class' then hash(value, number, class) end) as classes,
        count(case when part = 'class' then 1 end) - count(distinct case when part = 'class' then hash(value, detail) end) as repeated_classes,
        count(distinct case when part = 'class' and number >= 1 and number = floor(number) then number end) as positions,
        max(case when part = 'class' then number end) as last_position,
        count(distinct case when part = 'class' then value end) as class_keys,
        count(distinct case when part = 'class' then class end) as class_values,
        count(distinct case when part = 'prior' and value in (select value from nb__model where part = 'class') then value end) as given_priors,
        sum(case when part = 'prior' and value in (select value from nb__model where part = 'class') then number end) as prior_total,
        count(case when part = 'pairing' and not coalesce(value in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')) and detail in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')), false) then 1 end) as stray_pairs
    from nb__model
    where part in ('class', 'prior', 'pairing')
) as nb__classes_found
cross join (
    select
        count(*) as rows,
        count(case when part in ('class', 'present', 'count', 'grid', 'bin') then detail end) as segmented_rows,
        count(case when not coalesce(case
            when part in ('class', 'present', 'count', 'grid', 'pair') then
                class in (select class from nb__model where part = 'class') and row_count > 0 and n > 0 and abs(n) < 1e100
                and (feature is null) = (part = 'class')
                and (value is not null or part not in ('class', 'count'))
                and (upper is not null or part <> 'grid')
                and (mean is null or (abs(mean) < 1e100 and abs(m2) < 1e300 and abs(m2) / n < 1e201))
            when part = 'pairing' then feature is not null and value <> detail
            when part = 'bin' then feature is not null and value is not null
                and (abs(upper) < 1e100 or upper in (-1.7498005798264095e+100, cast('inf' as double)))
            when part = 'prior' then feature is null and number between 0 and 1
            when part = 'bias' then feature is null and abs(number) < 1e6
            when part = 'weight' then number between 0 and 1e6
            when part = 'setting' then case
                when value in ('format', 'size', 'tokeniser', 'alpha', 'token_alpha', 'ngrams', 'min_count', 'position', 'grid_bits') then abs(number) < 1e100
                else number is null and value is not null
            end
        end, false) then 1 end) as flaws
    from nb__model
) as nb__found
cross join (select
    count(*) as features,
    count(case when kind <> 'ignored' then 1 end) as used_features,
    count(distinct case when position between 1 and 1e6 then floor(position) end) as feature_positions,
    count(case when not coalesce(
        settings = known_settings and coalesce(grid_bits, 1) between 1 and 53
        and case when kind = 'ignored' then family is not null else case kind
        when 'categorical' then family in ('number', 'date', 'timestamp', 'time', 'interval', 'text', 'boolean')
        when 'binned' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'gaussian' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'text' then family in ('text')
        when 'tokens' then family in ('list')
    end end
        and (kind <> 'gaussian' or without_mean = 0)
        and ((kind in ('categorical', 'binned')) or (kind in ('text', 'tokens')) or counts = 0)
        and case when kind = 'binned' then bins = distinct_bins and last_upper = cast('inf' as double) else bins = 0 end,
        false
    ) then 1 end) as flawed_features
from (
    select
        feature,
        count(case when part = 'setting' and value <> 'grid_bits' then 1 end) as settings,
        count(case when part = 'count' then 1 end) as counts,
        count(case when part = 'present' and mean is null then 1 end) as without_mean,
        count(case when part = 'bin' then 1 end) as bins
    from nb__model
    where feature is not null and part not in ('pair', 'pairing', 'weight')
    group by feature
) as nb__rows
left join (
    select *,
        case when position is null then 0 else 1 end +
        case when kind is null then 0 else 1 end +
        case when family is null then 0 else 1 end +
        case when reason is null then 0 else 1 end as known_settings
    from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__model
where part = 'setting' and feature is not null
group by feature) as nb__settings_found
) as nb__stated using (feature)
left join (
    select feature, min(last_upper) as last_upper, sum(distinct_bins) as distinct_bins
    from (
        select feature, max(upper) as last_upper, least(count(distinct value), count(distinct upper)) as distinct_bins
        from (select *, coalesce(detail, '') as segment from nb__model where part = 'bin') as nb__bin_rows
        group by feature, segment
    ) as nb__histograms
    group by feature
) as nb__bins_found using (feature)) as nb__described
cross join (
    select count(*) - count(distinct hash(feature, value, class, detail)) as repeats
    from (select feature, value, class, detail from nb__model where part = 'count' limit 50000) as nb__first
) as nb__repeats),
    (
        select 'The model needs the ' || 'column ''' || min(feature) || '''' || ', which these rows lack.' || '' || ' Where a value is unknown, give NULL.'
        from nb__features
        where lower((feature collate "binary")) not in (select lower((name collate "binary")) from (select name from nb__columns) as nb__names)
    )
)),
    (
        select 'The model needs the ' || 'column ''' || min(name) || '''' || ', which these rows lack.' || '' || ' Where a value is unknown, give NULL.'
        from nb__by
        where position not in (select position from nb__read_by)
    ),
    (select 'Names such as ''' || name || ''' are reserved for sqlnb. Rename the column' || '.' from nb__columns where starts_with(lower(name), 'nb__') limit 1),
    (select min('''' || name || ''' ' || 'holds ' || given_family || ', but the model learned it as ' || family || '. Cast it first.')
from (select nb__cell[1] as name, nb__cell[2] as text
from (
    select unnest([*columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')]) as nb__cell
    from (select row(replace_type(replace_type(alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)')), null::varchar, null::union(text varchar)), null::union(text varchar), (null::varchar collate "binary")), case when list_contains(nb__wanted, alias(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)'))) then (cast(columns('(?s)^(?:[^n]|.[^b]|..[^_]|...[^_]|.{0,3}$)') as varchar) collate "binary") else null end) from nb__numbered cross join (select list(name) as nb__wanted from (from (from nb__read union all by name from nb__read_by where given_family <> 'text') where not (given_family = family or (given_family in ('date', 'timestamp') and family in ('date', 'timestamp')))) having count(*) > 0))
))
join (from (from nb__read union all by name from nb__read_by where given_family <> 'text') where not (given_family = family or (given_family in ('date', 'timestamp') and family in ('date', 'timestamp')))) using (name)
where case form when 'float' then abs(cast(text as double)) < 1e100 else text is not null end)
))
    )
),

$nb$ || case when top is null then $nb$nb__said_values as materialized (select * from nb__values where value in (select value from nb__cells)),

nb__smoothed as not materialized (
    select *, case rule when 'complement' then in_all_classes - n else n end as hits, case when has_estimate then least((case rule when 'complement' then in_all_classes - n else n end + alpha) / (trials + alpha * choices), 1) end as p
    from (
        select segment, feature, rule, slot, value, position,
            max(band) as band, max(in_all_classes) as in_all_classes, max(classes) as classes, max(n) as n
        from (
            select segment, feature, rule, slot, value, position, band, in_all_classes, classes, 0e0 as n
            from nb__said_values join (select segment, position from nb__priors) as nb__own_classes using (segment)
            union all
            select segment, feature, rule, slot, value, position, null, null, null, n from nb__outcomes
        ) as nb__stacked
        group by segment, feature, rule, slot, value, position
        having max(classes) is not null
    ) as nb__every_class
    join nb__totals using (segment, feature, rule, position)
),

nb__terms as not materialized (
    select segment, feature, slot, value, position, coalesce(weight, 1) * term as term, case when weight = 0 then 0 else veto end as veto, coalesce(weight, 1) * curve as curve, mean
    from (
        select *, cast(null as double) as curve, cast(null as double) as mean
        from (
            select segment, feature, slot, value, position, band, case rule
        when 'bernoulli' then case when p > 0 then ln(p) else 0 end - case when p = 1 or (p > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - p) end
        when 'complement' then -case when p > 0 then ln(p) else 0 end
        else case when p > 0 then ln(p) else 0 end
    end as term, case
        when rule = 'complement' then case when alpha = 0 and n = 0 and classes = 1 then 1 else 0 end
        when p = 0 then 1
        when rule = 'bernoulli' and (p > 1 - 1e-12 and alpha < 1e-12) then -1
        else 0
    end as veto
            from nb__smoothed
            where p is not null
        ) as nb__of_counts
        union all
        select segment, feature, 'present' as slot, '' as value, position, '' as band, term, veto, curve, mean
from (select segment, feature, position, -ln(2 * pi() * variance) / 2 as term, 0 as veto, -1 / (2 * variance) as curve, mean
from nb__gaussians
where variance is not null) as nb__densities
        union all
        select segment, feature, 'present', '', position, '', sum(tokens * case when least((n + alpha) / (trials + alpha * choices), 1) = 1 or (least((n + alpha) / (trials + alpha * choices), 1) > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - least((n + alpha) / (trials + alpha * choices), 1)) end), count(case when (least((n + alpha) / (trials + alpha * choices), 1) > 1 - 1e-12 and alpha < 1e-12) then 1 end), null, null
from (
    select segment, feature, position, 0e0 as n, value_count as tokens from nb__totals where rule = 'bernoulli'
    union all
    select segment, feature, position, n * is_seen, 2 * is_seen - 1
    from (select * from nb__outcomes where rule = 'bernoulli') as nb__seen join (select * from nb__values where rule = 'bernoulli') as nb__kept using (segment, feature, rule, slot, value)
    cross join (values (0), (1)) as nb__sides (is_seen)
) as nb__absences
join nb__totals using (segment, feature, position)
where rule = 'bernoulli' and has_estimate
group by segment, feature, position
        union all
        select '', feature, 'value', value, position, '', ln(ratio), 0, null, null from nb__pair_estimates
    ) as nb__unweighted
    left join nb__weights using (feature, band)
),

nb__counts_behind as (
    select segment, feature, slot, value, position, band, rule, hits as n, trials as total, p, alpha, choices
    from nb__smoothed
    union all
    select '', feature, 'value', value, position, '', 'pair', n, n_class, ratio, null, null from nb__pair_estimates
),

nb__reasons as (
    select
        segment, feature, slot, value, position, term, veto, curve, mean, variance,
        coalesce(n, measured) as n, total, p, alpha, choices,
        case rule when 'complement' then -1 else 1 end * coalesce(weight, 1) as weight,
        case rule when 'bernoulli' then term - coalesce(weight, 1) * case when p > 0 then ln(p) else 0 end else 0 end as undone,
        rule
    from (
        select segment, feature, slot, value, position, sum(term) as term, cast(sum(veto) as integer) as veto, max(curve) as curve, max(mean) as mean
        from nb__terms
        group by segment, feature, slot, value, position
    ) as nb__summed
    left join nb__counts_behind using (segment, feature, slot, value, position)
    left join (
        select segment, feature, 'present' as slot, position, n as measured, variance from nb__gaussians
    ) as nb__spreads using (segment, feature, slot, position)
    left join (select feature as weighed, band as weighed_band, weight from nb__weights) as nb__given
        on weighed = feature and weighed_band = coalesce(band, '')
),

nb__said as materialized (
    select nb__row, segment, feature, slot, value, x, sum(times) as times from nb__cells group by nb__row, segment, feature, slot, value, x
),

nb__undone as materialized (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select nb__row, feature, 'present' as slot, position, sum(undone) as regained, sum(least(veto, 0)) as lifted
    from nb__said join (select * from nb__reasons where rule = 'bernoulli') as nb__words using (segment, feature, slot, value)
    group by nb__row, feature, position) as nb__each)),

nb__lines as (
    select
    nb__row, feature, place, slot, position, evidence, n, total, weight, times, alpha, choices, mean, variance,
    case
        when slot = 'value' then value
        when slot = 'missing' then null
        when kind = 'gaussian' then case
        when family in ('date', 'timestamp') then regexp_replace(cast(case when isfinite(cast(cast(cast(make_timestamp(cast(floor(x) as bigint) * 1000000) as varchar) as timestamp) as timestamp)) then cast(cast(cast(make_timestamp(cast(floor(x) as bigint) * 1000000) as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when family = 'time' then right(cast(make_timestamp(cast(floor(x) as bigint) * 1000000) as varchar), 8)
        when x = floor(x) and abs(x) < 1e15 then cast(cast(x as bigint) as varchar)
        else cast(x as varchar)
    end
        when text_model = 'bernoulli' then '(absent words)'
        else '(present)'
    end as value,
    case when slot = 'present' and (kind = 'gaussian' or text_model = 'bernoulli') and weight is not null
        then exp(evidence / nullif(weight, 0)) else p
    end as p
from (select *, case when veto + coalesce(lifted, 0) > 0 then cast('-inf' as double)
    else coalesce(times * (term + coalesce(curve * (x - mean) * (x - mean), 0)) - undone + coalesce(regained, 0), 0)
end as evidence
from (select * from nb__said join (select segment, position from nb__priors) as nb__own_classes using (segment)) as nb__asked
left join nb__reasons using (segment, feature, slot, value, position)
left join nb__undone using (nb__row, feature, slot, position)) as nb__weighed
left join (select feature, position as place, kind, family from nb__features) as nb__used using (feature)
cross join (select text_model from nb__settings) as nb__rule
    where term is not null or slot = 'missing' or not (kind in ('text', 'tokens'))
),

nb__shown as (
    select nb__row, feature, place, slot, value, position, evidence, n, total, p, weight, times from nb__lines
    union all
    select nb__row, null, 0, 'prior', '(prior)', position, evidence, n, total, p, 1, 1
    from (select nb__row, position, case when veto > 0 then cast('-inf' as double) else term end as evidence, n, total, p, bias
from (select nb__row, nb__segment as segment from nb__input) as nb__rows
join (select *, sum(n) over (partition by segment) as total from nb__priors) as nb__totalled using (segment)) as nb__prior_lines
    where (select wants_prior from nb__options)
)

select nb__input.nb__row as "row", $nb$ || coalesce(list_aggregate(list_transform(case when typeof(keep) like '%]' then list_filter(try_cast(keep as varchar[]), lambda nb__text: nb__text is not null) when keep is not null then [cast(keep as varchar)] end, lambda nb__each: $nb$nb__input."$nb$ || replace(nb__each, '"', '""') || $nb$", $nb$), 'string_agg', ''), '') || $nb$nb__told.feature, nb__told.value, nb__told.class, nb__told.evidence, nb__told.n, nb__told.total, nb__told.p, nb__told.weight, nb__told.times
from nb__input
left join (
    select * from nb__shown join nb__classes using (position)
) as nb__told on nb__told.nb__row = nb__input.nb__row
cross join (from nb__problem) as nb__check (nb__problem)
where case when nb__problem is null then nb__told.nb__row is not null else error('sqlnb: ' || nb__problem) end
order by nb__input.nb__row, nb__told.place nulls last, nb__told.feature, nb__told.slot desc, nb__told.value, nb__told.position$nb$ else $nb$nb__said_values as materialized (select * from nb__values where value in (select value from nb__cells)),

nb__smoothed as not materialized (
    select *, case rule when 'complement' then in_all_classes - n else n end as hits, case when has_estimate then least((case rule when 'complement' then in_all_classes - n else n end + alpha) / (trials + alpha * choices), 1) end as p
    from (
        select segment, feature, rule, slot, value, position,
            max(band) as band, max(in_all_classes) as in_all_classes, max(classes) as classes, max(n) as n
        from (
            select segment, feature, rule, slot, value, position, band, in_all_classes, classes, 0e0 as n
            from nb__said_values join (select segment, position from nb__priors) as nb__own_classes using (segment)
            union all
            select segment, feature, rule, slot, value, position, null, null, null, n from nb__outcomes
        ) as nb__stacked
        group by segment, feature, rule, slot, value, position
        having max(classes) is not null
    ) as nb__every_class
    join nb__totals using (segment, feature, rule, position)
),

nb__terms as not materialized (
    select segment, feature, slot, value, position, coalesce(weight, 1) * term as term, case when weight = 0 then 0 else veto end as veto, coalesce(weight, 1) * curve as curve, mean
    from (
        select *, cast(null as double) as curve, cast(null as double) as mean
        from (
            select segment, feature, slot, value, position, band, case rule
        when 'bernoulli' then case when p > 0 then ln(p) else 0 end - case when p = 1 or (p > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - p) end
        when 'complement' then -case when p > 0 then ln(p) else 0 end
        else case when p > 0 then ln(p) else 0 end
    end as term, case
        when rule = 'complement' then case when alpha = 0 and n = 0 and classes = 1 then 1 else 0 end
        when p = 0 then 1
        when rule = 'bernoulli' and (p > 1 - 1e-12 and alpha < 1e-12) then -1
        else 0
    end as veto
            from nb__smoothed
            where p is not null
        ) as nb__of_counts
        union all
        select segment, feature, 'present' as slot, '' as value, position, '' as band, term, veto, curve, mean
from (select segment, feature, position, -ln(2 * pi() * variance) / 2 as term, 0 as veto, -1 / (2 * variance) as curve, mean
from nb__gaussians
where variance is not null) as nb__densities
        union all
        select segment, feature, 'present', '', position, '', sum(tokens * case when least((n + alpha) / (trials + alpha * choices), 1) = 1 or (least((n + alpha) / (trials + alpha * choices), 1) > 1 - 1e-12 and alpha < 1e-12) then 0 else ln(1 - least((n + alpha) / (trials + alpha * choices), 1)) end), count(case when (least((n + alpha) / (trials + alpha * choices), 1) > 1 - 1e-12 and alpha < 1e-12) then 1 end), null, null
from (
    select segment, feature, position, 0e0 as n, value_count as tokens from nb__totals where rule = 'bernoulli'
    union all
    select segment, feature, position, n * is_seen, 2 * is_seen - 1
    from (select * from nb__outcomes where rule = 'bernoulli') as nb__seen join (select * from nb__values where rule = 'bernoulli') as nb__kept using (segment, feature, rule, slot, value)
    cross join (values (0), (1)) as nb__sides (is_seen)
) as nb__absences
join nb__totals using (segment, feature, position)
where rule = 'bernoulli' and has_estimate
group by segment, feature, position
        union all
        select '', feature, 'value', value, position, '', ln(ratio), 0, null, null from nb__pair_estimates
    ) as nb__unweighted
    left join nb__weights using (feature, band)
),

nb__counts_behind as (
    select segment, feature, slot, value, position, band, rule, hits as n, trials as total, p, alpha, choices
    from nb__smoothed
    union all
    select '', feature, 'value', value, position, '', 'pair', n, n_class, ratio, null, null from nb__pair_estimates
),

nb__reasons as (
    select
        segment, feature, slot, value, position, term, veto, curve, mean, variance,
        coalesce(n, measured) as n, total, p, alpha, choices,
        case rule when 'complement' then -1 else 1 end * coalesce(weight, 1) as weight,
        case rule when 'bernoulli' then term - coalesce(weight, 1) * case when p > 0 then ln(p) else 0 end else 0 end as undone,
        rule
    from (
        select segment, feature, slot, value, position, sum(term) as term, cast(sum(veto) as integer) as veto, max(curve) as curve, max(mean) as mean
        from nb__terms
        group by segment, feature, slot, value, position
    ) as nb__summed
    left join nb__counts_behind using (segment, feature, slot, value, position)
    left join (
        select segment, feature, 'present' as slot, position, n as measured, variance from nb__gaussians
    ) as nb__spreads using (segment, feature, slot, position)
    left join (select feature as weighed, band as weighed_band, weight from nb__weights) as nb__given
        on weighed = feature and weighed_band = coalesce(band, '')
),

nb__entries as materialized (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select segment, feature, slot, value, row_number() over (
        order by segment, place nulls last, feature, case slot when 'value' then value when 'present' then '(absent words)' end nulls last
    ) as entry
    from (select distinct segment, feature, slot, value from nb__reasons) as nb__once
    left join (select feature, position as place from nb__features) as nb__used using (feature)) as nb__each)),

nb__entered as materialized (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select * from nb__reasons join nb__entries using (segment, feature, slot, value)) as nb__each)),

nb__said as materialized (
    select nb__row, entry, x, sum(times) as times from nb__cells join nb__entries using (segment, feature, slot, value) group by nb__row, entry, x
),

nb__undone as materialized (select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select nb__row, feature, 'present' as slot, position, sum(undone) as regained, sum(least(veto, 0)) as lifted
    from nb__said join (select * from nb__entered where rule = 'bernoulli') as nb__words using (entry)
    group by nb__row, feature, position) as nb__each)),

nb__scores as materialized (
    -- A class's score is its prior's term, plus those of the row's cells.
    select nb__row, position, case when sum(veto) <= 0 then sum(evidence) end as score
    from (
        select nb__row, position, times * (term + coalesce(curve * (x - mean) * (x - mean), 0)) as evidence, veto from nb__said join nb__entered using (entry)
        union all
        select nb__row, position, term, veto
        from (select nb__row, nb__segment as segment from nb__input) as nb__rows join nb__priors using (segment)
    ) as nb__evidence
    group by nb__row, position
),

nb__posteriors as (
    -- Odds are taken against the best class, so that none overflows.
    select nb__row, position, score, best, coalesce(exp(score - best), 0) as odds
    from nb__scores
    join (select nb__row, max(score) as best from nb__scores group by nb__row) as nb__best using (nb__row)
),

nb__winners as (
    select nb__row, min(position) as winner from nb__posteriors where score >= best - 1e-9 group by nb__row
),

nb__contests as (
    select nb__row, winner, coalesce(min(case when score >= second - 1e-9 then position end), min(position)) as rival
    from (
        select nb__row, winner, position, score, max(score) over (partition by nb__row) as second
        from nb__scores join nb__winners using (nb__row)
        where position <> winner
    ) as nb__others
    group by nb__row, winner
),

nb__countered as (
    select nb__row, entry, x, times, winner as position, position as rival, evidence as counter
    from (
        select *, case when veto + coalesce(lifted, 0) > 0 then cast('-inf' as double)
    else coalesce(times * (term + coalesce(curve * (x - mean) * (x - mean), 0)) - undone + coalesce(regained, 0), 0)
end as evidence
from (select nb__said.*, winner, rival as position from nb__said join nb__contests using (nb__row)) as nb__asked
left join nb__entered using (entry, position)
left join nb__undone using (nb__row, feature, slot, position)
    ) as nb__for_rivals
),

nb__strengths as (
    select nb__row, entry, x, times, position, rival, evidence - counter as strength
    from (select *, case when veto + coalesce(lifted, 0) > 0 then cast('-inf' as double)
    else coalesce(times * (term + coalesce(curve * (x - mean) * (x - mean), 0)) - undone + coalesce(regained, 0), 0)
end as evidence
from (select * from nb__countered) as nb__asked
left join nb__entered using (entry, position)
left join nb__undone using (nb__row, feature, slot, position)) as nb__for_winners
),

nb__strongest as (
    select nb__row, entry, x, times, position, rival, strength, cast(side * standing as integer) as rank
    from (
        select *, row_number() over (partition by nb__row, side order by abs(round(strength * 1e8)) desc, side * entry) as standing
        from (select *, case when strength > 0 then 1 else -1 end as side from nb__strengths where round(strength * 1e8) <> 0) as nb__sided
    ) as nb__ranked
    where standing <= (select most from nb__options)
),

nb__shown as (
    select
    nb__row, feature, place, slot, position, evidence, n, total, weight, times, alpha, choices, mean, variance, against, strength, rank,
    case
        when slot = 'value' then value
        when slot = 'missing' then null
        when kind = 'gaussian' then case
        when family in ('date', 'timestamp') then regexp_replace(cast(case when isfinite(cast(cast(cast(make_timestamp(cast(floor(x) as bigint) * 1000000) as varchar) as timestamp) as timestamp)) then cast(cast(cast(make_timestamp(cast(floor(x) as bigint) * 1000000) as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when family = 'time' then right(cast(make_timestamp(cast(floor(x) as bigint) * 1000000) as varchar), 8)
        when x = floor(x) and abs(x) < 1e15 then cast(cast(x as bigint) as varchar)
        else cast(x as varchar)
    end
        when text_model = 'bernoulli' then '(absent words)'
        else '(present)'
    end as value,
    case when slot = 'present' and (kind = 'gaussian' or text_model = 'bernoulli') and weight is not null
        then exp(evidence / nullif(weight, 0)) else p
    end as p
from (select *, case when veto + coalesce(lifted, 0) > 0 then cast('-inf' as double)
    else coalesce(times * (term + coalesce(curve * (x - mean) * (x - mean), 0)) - undone + coalesce(regained, 0), 0)
end as evidence
from (select * from nb__strongest) as nb__asked
left join nb__entered using (entry, position)
left join nb__undone using (nb__row, feature, slot, position)) as nb__weighed
left join (select feature, position as place, kind, family from nb__features) as nb__used using (feature)
cross join (select text_model from nb__settings) as nb__rule
    join (select position as rival, class as against from nb__classes) as nb__rivals using (rival)
)

select nb__input.nb__row as "row", $nb$ || coalesce(list_aggregate(list_transform(case when typeof(keep) like '%]' then list_filter(try_cast(keep as varchar[]), lambda nb__text: nb__text is not null) when keep is not null then [cast(keep as varchar)] end, lambda nb__each: $nb$nb__input."$nb$ || replace(nb__each, '"', '""') || $nb$", $nb$), 'string_agg', ''), '') || $nb$nb__told.feature, nb__told.value, nb__told.class, nb__told.evidence, nb__told.n, nb__told.total, nb__told.p, nb__told.weight, nb__told.times, nb__told.against, nb__told.strength, nb__told.rank
from nb__input
left join (
    select * from nb__shown join nb__classes using (position)
) as nb__told on nb__told.nb__row = nb__input.nb__row
cross join (from nb__problem) as nb__check (nb__problem)
where case when nb__problem is null then nb__told.nb__row is not null else error('sqlnb: ' || nb__problem) end
order by nb__input.nb__row, nb__told.rank < 0, nb__told.rank$nb$ end || $nb$
$nb$);
comment on macro table nb_explain is 'Gives the evidence of each row, feature and class, or the top reasons for and against each prediction. (sqlnb 0.1.0, 76cce021)';

-- P(class).
create or replace macro nb_priors(model) as table
with nb__table as not materialized (from query_table(model))
from query($nb$
with nb__model as materialized (
    select
        try_cast(part as varchar) as part,
        try_cast(feature as varchar) as feature,
        try_cast(value as varchar) as value,
        class,
        try_cast(row_count as bigint) as row_count,
        try_cast(n as double) as n,
        try_cast(mean as double) as mean,
        try_cast(m2 as double) as m2,
        try_cast(upper as double) as upper,
        try_cast(number as double) as number,
        try_cast(detail as varchar) as detail
    from (from nb__table union all by name select null as part, null as feature, null as value, null as class, null as row_count, null as n, null as mean, null as m2, null as upper, null as number, null as detail where false)
    where (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select '''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' is not a sqlnb model: it has no column ''' || first(wanted order by place) || '''.'
from unnest(['part', 'feature', 'value', 'class', 'row_count', 'n', 'mean', 'm2', 'upper', 'number', 'detail']) with ordinality as nb__wanted (wanted, place)
where wanted not in (select column_name from (describe select * from nb__table))) as nb__check (problem))
),

nb__by as (select * replace (substr(name, 8) as name)
from (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__table)
))
where starts_with(name, 'nb__by_')),

nb__checked as materialized (select (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select coalesce(case
        when current_setting('default_order') ilike 'desc%' then 'sqlnb needs ORDER BY to sort upwards. Run: reset default_order'
        when exists (
            select 1 from (select unnest([value, detail]) as value from nb__model)
            where current_setting('default_collation') <> ''
            group by value
            having count(distinct encode(value)) > 1
        ) then 'The session''s collation takes different values of this model for one. Run: reset default_collation'
    end, 'The model ''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' ' || case
    when rows = 0 then 'is empty. Fit it on rows first.'
    when format > 2 or tokeniser > 1
        then 'was written by a newer sqlnb. Upgrade sqlnb to open it.'
    when size is distinct from rows then 'is damaged: it has lost or gained rows. Fit it again.'
    when coalesce(segmented_by, '') <> (select coalesce(string_agg(name, ', ' order by position), '') from nb__by) then 'is segmented by ' || coalesce(segmented_by, 'nothing')
        || ', and had other columns when this query was written. Build the query again or, if the model has lost columns, fit it again.'
    when flaws > 0 or stray_pairs > 0 or flawed_features > 0 or repeats > 0 or not coalesce(
        format >= 1 and tokeniser >= 1 and label is not null and alpha >= 0 and abs(alpha) < 1e100
        and min_count >= 1 and ngrams between 1 and 5
        and priors in ('counted', 'uniform', 'given')
        and missing in ('skip', 'value')
        and smoothing in ('even', 'adaptive', 'prior', 'adaptive prior') and token_alpha >= 0
        and text_model in ('tuned', 'multinomial', 'bernoulli', 'complement')
        and case when segmented_by is null then classes between 2 and 10000 and segmented_rows = 0 else classes >= 1 end
        and classes = positions and classes = last_position and classes = class_keys and classes = class_values and repeated_classes = 0
        and (priors <> 'given' or (classes = given_priors and prior_total > 1e-100))
        and used_features >= 1 and features = feature_positions,
        false
    ) then 'is damaged: it holds values that no model has. Fit it again.'
end) as problem
from (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__model
where part = 'setting' and feature is null) as nb__stated
cross join (
    select
        count(distinct case when part = 'class' then hash(value, number, class) end) as classes,
        count(case when part = 'class' then 1 end) - count(distinct case when part = 'class' then hash(value, detail) end) as repeated_classes,
        count(distinct case when part = 'class' and number >= 1 and number = floor(number) then number end) as positions,
        max(case when part = 'class' then number end) as last_position,
        count(distinct case when part = 'class' then value end) as class_keys,
        count(distinct case when part = 'class' then class end) as class_values,
        count(distinct case when part = 'prior' and value in (select value from nb__model where part = 'class') then value end) as given_priors,
        sum(case when part = 'prior' and value in (select value from nb__model where part = 'class') then number end) as prior_total,
        count(case when part = 'pairing' and not coalesce(value in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')) and detail in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')), false) then 1 end) as stray_pairs
    from nb__model
    where part in ('class', 'prior', 'pairing')
) as nb__classes_found
cross join (
    select
        count(*) as rows,
        count(case when part in ('class', 'present', 'count', 'grid', 'bin') then detail end) as segmented_rows,
        count(case when not coalesce(case
            when part in ('class', 'present', 'count', 'grid', 'pair') then
                class in (select class from nb__model where part = 'class') and row_count > 0 and n > 0 and abs(n) < 1e100
                and (feature is null) = (part = 'class')
                and (value is not null or part not in ('class', 'count'))
                and (upper is not null or part <> 'grid')
                and (mean is null or (abs(mean) < 1e100 and abs(m2) < 1e300 and abs(m2) / n < 1e201))
            when part = 'pairing' then feature is not null and value <> detail
            when part = 'bin' then feature is not null and value is not null
                and (abs(upper) < 1e100 or upper in (-1.7498005798264095e+100, cast('inf' as double)))
            when part = 'prior' then feature is null and number between 0 and 1
            when part = 'bias' then feature is null and abs(number) < 1e6
            when part = 'weight' then number between 0 and 1e6
            when part = 'setting' then case
                when value in ('format', 'size', 'tokeniser', 'alpha', 'token_alpha', 'ngrams', 'min_count', 'position', 'grid_bits') then abs(number) < 1e100
                else number is null and value is not null
            end
        end, false) then 1 end) as flaws
    from nb__model
) as nb__found
cross join (select
    count(*) as features,
    count(case when kind <> 'ignored' then 1 end) as used_features,
    count(distinct case when position between 1 and 1e6 then floor(position) end) as feature_positions,
    count(case when not coalesce(
        settings = known_settings and coalesce(grid_bits, 1) between 1 and 53
        and case when kind = 'ignored' then family is not null else case kind
        when 'categorical' then family in ('number', 'date', 'timestamp', 'time', 'interval', 'text', 'boolean')
        when 'binned' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'gaussian' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'text' then family in ('text')
        when 'tokens' then family in ('list')
    end end
        and (kind <> 'gaussian' or without_mean = 0)
        and ((kind in ('categorical', 'binned')) or (kind in ('text', 'tokens')) or counts = 0)
        and case when kind = 'binned' then bins = distinct_bins and last_upper = cast('inf' as double) else bins = 0 end,
        false
    ) then 1 end) as flawed_features
from (
    select
        feature,
        count(case when part = 'setting' and value <> 'grid_bits' then 1 end) as settings,
        count(case when part = 'count' then 1 end) as counts,
        count(case when part = 'present' and mean is null then 1 end) as without_mean,
        count(case when part = 'bin' then 1 end) as bins
    from nb__model
    where feature is not null and part not in ('pair', 'pairing', 'weight')
    group by feature
) as nb__rows
left join (
    select *,
        case when position is null then 0 else 1 end +
        case when kind is null then 0 else 1 end +
        case when family is null then 0 else 1 end +
        case when reason is null then 0 else 1 end as known_settings
    from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__model
where part = 'setting' and feature is not null
group by feature) as nb__settings_found
) as nb__stated using (feature)
left join (
    select feature, min(last_upper) as last_upper, sum(distinct_bins) as distinct_bins
    from (
        select feature, max(upper) as last_upper, least(count(distinct value), count(distinct upper)) as distinct_bins
        from (select *, coalesce(detail, '') as segment from nb__model where part = 'bin') as nb__bin_rows
        group by feature, segment
    ) as nb__histograms
    group by feature
) as nb__bins_found using (feature)) as nb__described
cross join (
    select count(*) - count(distinct hash(feature, value, class, detail)) as repeats
    from (select feature, value, class, detail from nb__model where part = 'count' limit 50000) as nb__first
) as nb__repeats) as nb__check (problem)) as nb__passed),

nb__sound as materialized (select *, coalesce(detail, '') as "nb__by_nb__segment" from nb__model where (from nb__checked))

select * exclude (nb__segment, nb__row)
from (
    select distinct columns('(?s)^nb__by_(.*)') as '\1'
    from (select *, coalesce(detail, '') as "nb__by_nb__segment" from (from nb__table union all by name from nb__model where false) where part = 'class')
) as nb__segments
join (select *, row_number() over () as nb__row from (with nb__settings as (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__sound
where part = 'setting' and feature is null),

nb__priors as (
    -- P(class). Its term is what the class's score starts from.
    select segment, class, key, position, row_count, n, p, coalesce(bias, 0) as bias,
        case when p > 0 then ln(p) else 0 end + coalesce(bias, 0) as term,
        case when p > 0 then 0 else 1 end as veto
    from (
        select *, share / sum(share) over (partition by segment) as p
        from (
            select
                segment, class, key, position, row_count, n, bias,
                case priors when 'uniform' then 1 when 'given' then given else n end as share
            from (
                select segment, class, value as key, cast(number as integer) as position, row_count, n
                from (select *, coalesce(detail, '') as segment from nb__sound where part = 'class') as nb__class_rows
            ) as nb__counted
            left join (
                select value as key,
                    max(case when part = 'prior' then number end) as given,
                    max(case when part = 'bias' then number end) as bias
                from nb__sound where part in ('prior', 'bias') group by value
            ) as nb__given using (key)
            cross join nb__settings
        ) as nb__shares
    ) as nb__probabilities
),

nb__classes as (
    select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select distinct class, key, position from nb__priors) as nb__each)
)

select "nb__by_nb__segment" as "nb__segment", class, n, p, bias
from nb__priors
left join (select distinct segment, "nb__by_nb__segment" from (select *, coalesce(detail, '') as segment from nb__sound where part = 'class') as nb__class_rows) as nb__segments using (segment)
order by "nb__by_nb__segment" nulls last, nb__priors.position)) using (nb__segment)
order by nb__segments, nb__row
$nb$);
comment on macro table nb_priors is 'P(class). (sqlnb 0.1.0, 0b4da55e)';

-- P(value | class) for every feature, value and class.
create or replace macro nb_conditionals(model) as table
with nb__table as not materialized (from query_table(model))
from query($nb$
with nb__model as materialized (
    select
        try_cast(part as varchar) as part,
        try_cast(feature as varchar) as feature,
        try_cast(value as varchar) as value,
        class,
        try_cast(row_count as bigint) as row_count,
        try_cast(n as double) as n,
        try_cast(mean as double) as mean,
        try_cast(m2 as double) as m2,
        try_cast(upper as double) as upper,
        try_cast(number as double) as number,
        try_cast(detail as varchar) as detail
    from (from nb__table union all by name select null as part, null as feature, null as value, null as class, null as row_count, null as n, null as mean, null as m2, null as upper, null as number, null as detail where false)
    where (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select '''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' is not a sqlnb model: it has no column ''' || first(wanted order by place) || '''.'
from unnest(['part', 'feature', 'value', 'class', 'row_count', 'n', 'mean', 'm2', 'upper', 'number', 'detail']) with ordinality as nb__wanted (wanted, place)
where wanted not in (select column_name from (describe select * from nb__table))) as nb__check (problem))
),

nb__by as (select * replace (substr(name, 8) as name)
from (select *, case form when 'integer' then 'number' when 'decimal' then 'number' when 'float' then 'number' when 'text' then 'text' when 'enum' then 'text' when 'uuid' then 'text' when 'boolean' then 'boolean' when 'date' then 'date' when 'timestamp' then 'timestamp' when 'zoned' then 'timestamp' when 'time' then 'time' when 'interval' then 'interval' when 'list' then 'list' when 'map' then 'list' when 'struct' then 'list' when 'json' then 'list' when 'null' then 'null' when 'other' then 'other' end as family
from (
    select column_name as name, row_number() over () as position, column_type as type, case when regexp_matches((column_type collate "binary"), '\]$') then 'list' when regexp_matches((column_type collate "binary"), '^VARCHAR') then 'text' when regexp_matches((column_type collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((column_type collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((column_type collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((column_type collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((column_type collate "binary"), '^ENUM') then 'enum' when regexp_matches((column_type collate "binary"), '^UUID$') then 'uuid' when regexp_matches((column_type collate "binary"), '^DATE$') then 'date' when regexp_matches((column_type collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((column_type collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((column_type collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((column_type collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((column_type collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((column_type collate "binary"), '^STRUCT') then 'struct' when regexp_matches((column_type collate "binary"), '^"?NULL"?$') then 'null' else 'other' end as form
    from (describe select * from nb__table)
))
where starts_with(name, 'nb__by_')),

nb__checked as materialized (select (select case when max(problem) is null then true else error('sqlnb: ' || max(problem)) end from (select coalesce(case
        when current_setting('default_order') ilike 'desc%' then 'sqlnb needs ORDER BY to sort upwards. Run: reset default_order'
        when exists (
            select 1 from (select unnest([value, detail]) as value from nb__model)
            where current_setting('default_collation') <> ''
            group by value
            having count(distinct encode(value)) > 1
        ) then 'The session''s collation takes different values of this model for one. Run: reset default_collation'
    end, 'The model ''' || '$nb$ || replace(model, '''', '''''') || $nb$' || ''' ' || case
    when rows = 0 then 'is empty. Fit it on rows first.'
    when format > 2 or tokeniser > 1
        then 'was written by a newer sqlnb. Upgrade sqlnb to open it.'
    when size is distinct from rows then 'is damaged: it has lost or gained rows. Fit it again.'
    when coalesce(segmented_by, '') <> (select coalesce(string_agg(name, ', ' order by position), '') from nb__by) then 'is segmented by ' || coalesce(segmented_by, 'nothing')
        || ', and had other columns when this query was written. Build the query again or, if the model has lost columns, fit it again.'
    when flaws > 0 or stray_pairs > 0 or flawed_features > 0 or repeats > 0 or not coalesce(
        format >= 1 and tokeniser >= 1 and label is not null and alpha >= 0 and abs(alpha) < 1e100
        and min_count >= 1 and ngrams between 1 and 5
        and priors in ('counted', 'uniform', 'given')
        and missing in ('skip', 'value')
        and smoothing in ('even', 'adaptive', 'prior', 'adaptive prior') and token_alpha >= 0
        and text_model in ('tuned', 'multinomial', 'bernoulli', 'complement')
        and case when segmented_by is null then classes between 2 and 10000 and segmented_rows = 0 else classes >= 1 end
        and classes = positions and classes = last_position and classes = class_keys and classes = class_values and repeated_classes = 0
        and (priors <> 'given' or (classes = given_priors and prior_total > 1e-100))
        and used_features >= 1 and features = feature_positions,
        false
    ) then 'is damaged: it holds values that no model has. Fit it again.'
end) as problem
from (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__model
where part = 'setting' and feature is null) as nb__stated
cross join (
    select
        count(distinct case when part = 'class' then hash(value, number, class) end) as classes,
        count(case when part = 'class' then 1 end) - count(distinct case when part = 'class' then hash(value, detail) end) as repeated_classes,
        count(distinct case when part = 'class' and number >= 1 and number = floor(number) then number end) as positions,
        max(case when part = 'class' then number end) as last_position,
        count(distinct case when part = 'class' then value end) as class_keys,
        count(distinct case when part = 'class' then class end) as class_values,
        count(distinct case when part = 'prior' and value in (select value from nb__model where part = 'class') then value end) as given_priors,
        sum(case when part = 'prior' and value in (select value from nb__model where part = 'class') then number end) as prior_total,
        count(case when part = 'pairing' and not coalesce(value in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')) and detail in (select feature from nb__model where part = 'setting' and value = 'kind' and detail in ('categorical', 'binned')), false) then 1 end) as stray_pairs
    from nb__model
    where part in ('class', 'prior', 'pairing')
) as nb__classes_found
cross join (
    select
        count(*) as rows,
        count(case when part in ('class', 'present', 'count', 'grid', 'bin') then detail end) as segmented_rows,
        count(case when not coalesce(case
            when part in ('class', 'present', 'count', 'grid', 'pair') then
                class in (select class from nb__model where part = 'class') and row_count > 0 and n > 0 and abs(n) < 1e100
                and (feature is null) = (part = 'class')
                and (value is not null or part not in ('class', 'count'))
                and (upper is not null or part <> 'grid')
                and (mean is null or (abs(mean) < 1e100 and abs(m2) < 1e300 and abs(m2) / n < 1e201))
            when part = 'pairing' then feature is not null and value <> detail
            when part = 'bin' then feature is not null and value is not null
                and (abs(upper) < 1e100 or upper in (-1.7498005798264095e+100, cast('inf' as double)))
            when part = 'prior' then feature is null and number between 0 and 1
            when part = 'bias' then feature is null and abs(number) < 1e6
            when part = 'weight' then number between 0 and 1e6
            when part = 'setting' then case
                when value in ('format', 'size', 'tokeniser', 'alpha', 'token_alpha', 'ngrams', 'min_count', 'position', 'grid_bits') then abs(number) < 1e100
                else number is null and value is not null
            end
        end, false) then 1 end) as flaws
    from nb__model
) as nb__found
cross join (select
    count(*) as features,
    count(case when kind <> 'ignored' then 1 end) as used_features,
    count(distinct case when position between 1 and 1e6 then floor(position) end) as feature_positions,
    count(case when not coalesce(
        settings = known_settings and coalesce(grid_bits, 1) between 1 and 53
        and case when kind = 'ignored' then family is not null else case kind
        when 'categorical' then family in ('number', 'date', 'timestamp', 'time', 'interval', 'text', 'boolean')
        when 'binned' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'gaussian' then family in ('number', 'date', 'timestamp', 'time', 'interval')
        when 'text' then family in ('text')
        when 'tokens' then family in ('list')
    end end
        and (kind <> 'gaussian' or without_mean = 0)
        and ((kind in ('categorical', 'binned')) or (kind in ('text', 'tokens')) or counts = 0)
        and case when kind = 'binned' then bins = distinct_bins and last_upper = cast('inf' as double) else bins = 0 end,
        false
    ) then 1 end) as flawed_features
from (
    select
        feature,
        count(case when part = 'setting' and value <> 'grid_bits' then 1 end) as settings,
        count(case when part = 'count' then 1 end) as counts,
        count(case when part = 'present' and mean is null then 1 end) as without_mean,
        count(case when part = 'bin' then 1 end) as bins
    from nb__model
    where feature is not null and part not in ('pair', 'pairing', 'weight')
    group by feature
) as nb__rows
left join (
    select *,
        case when position is null then 0 else 1 end +
        case when kind is null then 0 else 1 end +
        case when family is null then 0 else 1 end +
        case when reason is null then 0 else 1 end as known_settings
    from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__model
where part = 'setting' and feature is not null
group by feature) as nb__settings_found
) as nb__stated using (feature)
left join (
    select feature, min(last_upper) as last_upper, sum(distinct_bins) as distinct_bins
    from (
        select feature, max(upper) as last_upper, least(count(distinct value), count(distinct upper)) as distinct_bins
        from (select *, coalesce(detail, '') as segment from nb__model where part = 'bin') as nb__bin_rows
        group by feature, segment
    ) as nb__histograms
    group by feature
) as nb__bins_found using (feature)) as nb__described
cross join (
    select count(*) - count(distinct hash(feature, value, class, detail)) as repeats
    from (select feature, value, class, detail from nb__model where part = 'count' limit 50000) as nb__first
) as nb__repeats) as nb__check (problem)) as nb__passed),

nb__sound as materialized (select *, coalesce(detail, '') as "nb__by_nb__segment" from nb__model where (from nb__checked))

select * exclude (nb__segment, nb__row)
from (
    select distinct columns('(?s)^nb__by_(.*)') as '\1'
    from (select *, coalesce(detail, '') as "nb__by_nb__segment" from (from nb__table union all by name from nb__model where false) where part = 'class')
) as nb__segments
join (select *, row_number() over () as nb__row from (with nb__settings as (select
    max(case when value = 'format' then number end) as format,
    max(case when value = 'size' then number end) as size,
    max(case when value = 'tokeniser' then number end) as tokeniser,
    max(case when value = 'alpha' then number end) as alpha,
    max(case when value = 'token_alpha' then number end) as token_alpha,
    max(case when value = 'ngrams' then number end) as ngrams,
    max(case when value = 'min_count' then number end) as min_count,
    max(case when value = 'label' then detail end) as label,
    max(case when value = 'weight' then detail end) as weight,
    max(case when value = 'priors' then detail end) as priors,
    max(case when value = 'missing' then detail end) as missing,
    max(case when value = 'text_model' then detail end) as text_model,
    max(case when value = 'smoothing' then detail end) as smoothing,
    max(case when value = 'segmented_by' then detail end) as segmented_by
from nb__sound
where part = 'setting' and feature is null),

nb__priors as (
    -- P(class). Its term is what the class's score starts from.
    select segment, class, key, position, row_count, n, p, coalesce(bias, 0) as bias,
        case when p > 0 then ln(p) else 0 end + coalesce(bias, 0) as term,
        case when p > 0 then 0 else 1 end as veto
    from (
        select *, share / sum(share) over (partition by segment) as p
        from (
            select
                segment, class, key, position, row_count, n, bias,
                case priors when 'uniform' then 1 when 'given' then given else n end as share
            from (
                select segment, class, value as key, cast(number as integer) as position, row_count, n
                from (select *, coalesce(detail, '') as segment from nb__sound where part = 'class') as nb__class_rows
            ) as nb__counted
            left join (
                select value as key,
                    max(case when part = 'prior' then number end) as given,
                    max(case when part = 'bias' then number end) as bias
                from nb__sound where part in ('prior', 'bias') group by value
            ) as nb__given using (key)
            cross join nb__settings
        ) as nb__shares
    ) as nb__probabilities
),

nb__classes as (
    select unnest(nb__packed, max_depth := 2) from (select list(nb__each) as nb__packed from (select distinct class, key, position from nb__priors) as nb__each)
),

nb__features as (
    select * from (select
    feature,
    max(case when value = 'position' then number end) as position,
    max(case when value = 'kind' then detail end) as kind,
    max(case when value = 'family' then detail end) as family,
    max(case when value = 'reason' then detail end) as reason,
    min(case when value = 'grid_bits' then number end) as grid_bits
from nb__sound
where part = 'setting' and feature is not null
group by feature) as nb__all where kind <> 'ignored'
),

nb__weights as (
    select feature, value as band, number as weight from nb__sound where part = 'weight'
),

nb__bins as (
    select segment, feature, value, coalesce(lag(upper) over (partition by segment, feature order by upper), cast('-inf' as double)) as lower, upper from (select *, coalesce(detail, '') as segment from nb__sound where part = 'bin') as nb__bin_rows
),

nb__presence as (
    -- How many rows of each class had a value in each feature.
    select
        segment, feature, kind, position, mean, m2,
        count(*) over (partition by segment, feature) as class_count,
        n / sum(n) over (partition by segment, feature) as class_share,
        coalesce(present, 0) as present,
        case when coalesce(present_rows, 0) < row_count then greatest(n - coalesce(present, 0), 0) else 0 end as absent
    from (select feature, kind from nb__features) as nb__used
    cross join nb__priors
    left join (
        select segment, feature, class, row_count as present_rows, n as present, mean as mean, m2
        from (select *, coalesce(detail, '') as segment from nb__sound where part = 'present') as nb__present_rows
    ) as nb__present using (segment, feature, class)
),

nb__gaussians as (
    -- The mean and variance of each Gaussian feature in each class.
    select
        segment,
        feature,
        position,
        present as n,
        mean,
        case when fewest > 0 and overall_variance > 1e-28 * overall_mean * overall_mean
            then greatest(m2 / present, 1e-9 * overall_variance, 1e-100)
        end as variance,
        overall_variance
    from nb__presence
    join (
        select segment, feature, min(present) as fewest, max(overall_mean) as overall_mean,
            sum(m2 + present * (mean - overall_mean) * (mean - overall_mean)) / nullif(sum(present), 0) as overall_variance
        from (
            select *, sum(present * mean) over (partition by segment, feature) / nullif(sum(present) over (partition by segment, feature), 0) as overall_mean
            from nb__presence
            where kind = 'gaussian'
        ) as nb__centred
        group by segment, feature
    ) as nb__overall using (segment, feature)
),

nb__outcomes as not materialized (
    -- What was counted. A rule says how outcomes share their probability. With missing = 'value', a
    -- gap is one more outcome, set against 'present' where a feature has no single value.
    select segment, feature, case when (kind in ('text', 'tokens')) then text_model else 'categorical' end as rule, 'value' as slot, value, position, n, row_count
    from (select *, coalesce(detail, '') as segment from nb__sound where part = 'count') as nb__count_rows
    join (select feature, kind from nb__features) as nb__used using (feature)
    join nb__classes using (class)
    cross join nb__settings
    union all
    select segment, feature, 'categorical', slot, '', position, case slot when 'missing' then absent else present end, null
    from nb__presence
    join (select distinct segment, feature from nb__presence where absent > 0) as nb__with_gaps using (segment, feature)
    cross join (values ('missing'), ('present')) as nb__slots (slot)
    where (select missing from nb__settings) = 'value' and (slot = 'missing' or not (kind in ('categorical', 'binned')))
),

nb__pooled_values as (
    -- Each value's count over all the classes. A token under min_count is left out.
    select segment, feature, rule, slot, value, sum(n) as in_all_classes, count(*) as classes,
        (rule <> 'categorical' and min_count > 1 and sum(n) < min_count - 1e-9) as is_rare
    from nb__outcomes cross join nb__settings
    group by segment, feature, rule, slot, value, min_count
),

nb__values as not materialized (
    select segment, feature, rule, slot, value, in_all_classes, classes,
        case when exists (select 1 from nb__weights) then case when rule in ('categorical', 'bernoulli') then '' else
        case when regexp_matches((value collate "binary"), ' |^[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]{2}$') then 'phrases to ' else 'words to ' end || case when in_all_classes < 1.000001 then '1' when in_all_classes < 3.000001 then '3' when in_all_classes < 10.000001 then '10' when in_all_classes < 50.000001 then '50' else 'any' end
    end else '' end as band
    from nb__pooled_values
    where not is_rare
),

nb__totals as (
    -- What each class's counts are divided by: its trials, and alpha for each choice.
    select segment, feature, rule, position, max(pseudo_count) as alpha, max(trials) as trials, max(choices) as choices, max(value_count) as value_count,
        min(max(trials + pseudo_count)) over (partition by segment, feature, rule) > 0 as has_estimate
    from (
        select
            segment, feature, rule, position, value_count,
            case
                when smoothing = 'adaptive' and rule in ('categorical', 'multinomial')
                    then least(1, 2 * total / sum(total) over (partition by segment, feature, rule) + 32e0 / value_count)
                when rule <> 'categorical' then token_alpha
                when smoothing = 'adaptive prior'
                    then class_share * least(class_count, 2 + class_count * 32e0 / value_count)
                when smoothing = 'prior' then class_share * class_count * alpha
                else alpha
            end as pseudo_count,
            case rule
                when 'bernoulli' then present
                when 'complement' then sum(total) over (partition by segment, feature, rule) - total
                else total
            end as trials,
            case rule when 'bernoulli' then 2 else value_count end as choices
        from (
        select segment, feature, rule, position, value_count, coalesce(total, 0) as total
        from (select segment, feature, rule, count(*) as value_count from nb__values group by segment, feature, rule) as nb__sizes
        join (select segment, position from nb__priors) as nb__own_classes using (segment)
        left join (
            select segment, feature, rule, position, sum(n) as total
            from nb__outcomes left join (select segment, feature, value, is_rare from nb__pooled_values where is_rare) as nb__rare using (segment, feature, value)
            where is_rare is null
            group by segment, feature, rule, position
        ) as nb__counted using (segment, feature, rule, position)
        ) as nb__sums
        join nb__presence using (segment, feature, position)
        cross join nb__settings
    ) as nb__trials
    group by segment, feature, rule, position
),

nb__pairings as (
    select feature, value as first, detail as second from nb__sound where part = 'pairing'
),

nb__pair_counts as (
    select feature, position, n, coalesce(replace(replace(value, '\', '\\'), '&', '\&'), '\N') as first, coalesce(replace(replace(detail, '\', '\\'), '&', '\&'), '\N') as second, value, detail
    from (select feature, value, detail, class, n from nb__sound where part = 'pair') as nb__counts
    join nb__classes using (class)
),

nb__pair_estimates as (
    -- A pair's count against what its two members predict. Only a tuned model has pairs.
    select
        feature, first_value, second_value, position, n, n_first, n_second, n_class,
        coalesce(replace(replace(first_value, '\', '\\'), '&', '\&'), '\N') || ' & ' || coalesce(replace(replace(second_value, '\', '\\'), '&', '\&'), '\N') as value,
        (n + 5) / (coalesce(n_first * n_second / nullif(n_class, 0), 0) + 5) as ratio
    from (
        select
            feature, first_value, second_value, position, coalesce(n, 0) as n,
            sum(n) over (partition by feature, position, first) as n_first,
            sum(n) over (partition by feature, position, second) as n_second,
            sum(n) over (partition by feature, position) as n_class
        from (select distinct feature, first, value as first_value from nb__pair_counts) as nb__firsts
        join (select distinct feature, second, detail as second_value from nb__pair_counts) as nb__seconds using (feature)
        cross join nb__classes
        left join nb__pair_counts using (feature, first, second, position)
    ) as nb__margins
),

nb__smoothed as not materialized (
    select *, case rule when 'complement' then in_all_classes - n else n end as hits, case when has_estimate then least((case rule when 'complement' then in_all_classes - n else n end + alpha) / (trials + alpha * choices), 1) end as p
    from (
        select segment, feature, rule, slot, value, position,
            max(band) as band, max(in_all_classes) as in_all_classes, max(classes) as classes, max(n) as n
        from (
            select segment, feature, rule, slot, value, position, band, in_all_classes, classes, 0e0 as n
            from nb__values join (select segment, position from nb__priors) as nb__own_classes using (segment)
            union all
            select segment, feature, rule, slot, value, position, null, null, null, n from nb__outcomes
        ) as nb__stacked
        group by segment, feature, rule, slot, value, position
        having max(classes) is not null
    ) as nb__every_class
    join nb__totals using (segment, feature, rule, position)
)

select
    "nb__by_nb__segment" as "nb__segment", feature, value, class, shown.n, shown.p,
    case when shown.p > 0 then ln(shown.p) when shown.p = 0 then cast('-inf' as double) end as log_p,
    sign * coalesce(weight, 1) as weight,
    lower, upper, mean, variance
from (
    select segment, feature, case when slot = 'value' then value end as value, band, position, n, p,
        case rule when 'complement' then -1 else 1 end as sign,
        cast(null as double) as mean, cast(null as double) as variance
    from nb__smoothed
    where slot <> 'present'
    union all
    select segment, feature, null, '', position, n, null, 1, mean, variance from nb__gaussians
    union all
    select '', feature, value, '', position, n, ratio, 1, null, null from nb__pair_estimates
) as shown
join nb__classes using (position)
left join nb__weights using (feature, band)
left join (select feature, position as feature_position from nb__features) as nb__used using (feature)
left join nb__bins using (segment, feature, value)
left join (select distinct segment, "nb__by_nb__segment" from (select *, coalesce(detail, '') as segment from nb__sound where part = 'class') as nb__class_rows) as nb__segments using (segment)
order by "nb__by_nb__segment" nulls last, feature_position nulls last, feature, upper nulls last, value nulls last, shown.position, mean nulls last)) using (nb__segment)
order by nb__segments, nb__row
$nb$);
comment on macro table nb_conditionals is 'P(value | class) for every feature, value and class. (sqlnb 0.1.0, 8afc9654)';

-- A cell as the value that nb_conditionals lists.
create or replace macro nb_key(x) as case case when regexp_matches((typeof(x) collate "binary"), '\]$') then 'list' when regexp_matches((typeof(x) collate "binary"), '^VARCHAR') then 'text' when regexp_matches((typeof(x) collate "binary"), '^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$|^DECIMAL.[0-9]+, ?0.$') then 'integer' when regexp_matches((typeof(x) collate "binary"), '^(FLOAT|DOUBLE)$') then 'float' when regexp_matches((typeof(x) collate "binary"), '^DECIMAL') then 'decimal' when regexp_matches((typeof(x) collate "binary"), '^BOOLEAN$') then 'boolean' when regexp_matches((typeof(x) collate "binary"), '^ENUM') then 'enum' when regexp_matches((typeof(x) collate "binary"), '^UUID$') then 'uuid' when regexp_matches((typeof(x) collate "binary"), '^DATE$') then 'date' when regexp_matches((typeof(x) collate "binary"), '^TIMESTAMP.*(ZONE|TZ)') then 'zoned' when regexp_matches((typeof(x) collate "binary"), '^TIMESTAMP') then 'timestamp' when regexp_matches((typeof(x) collate "binary"), '^TIME(_NS)?$') then 'time' when regexp_matches((typeof(x) collate "binary"), '^INTERVAL$') then 'interval' when regexp_matches((typeof(x) collate "binary"), '^MAP.*, (U?[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*).$') then 'map' when regexp_matches((typeof(x) collate "binary"), '^STRUCT') then 'struct' when regexp_matches((typeof(x) collate "binary"), '^"?NULL"?$') then 'null' else 'other' end
        when 'decimal' then regexp_replace(replace(regexp_replace(cast((cast(x as varchar) collate "binary") as varchar), '^[.]', '0.', 'g'), '-.', '-0.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\1', 'g')
        when 'float' then case
        when not abs(cast((cast(x as varchar) collate "binary") as double)) < cast('inf' as double) then null
        when cast((cast(x as varchar) collate "binary") as double) = floor(cast((cast(x as varchar) collate "binary") as double)) and abs(cast((cast(x as varchar) collate "binary") as double)) < 9e18
            then cast(cast(cast((cast(x as varchar) collate "binary") as double) as bigint) as varchar)
        when lower(cast((cast(x as varchar) collate "binary") as varchar)) not like '%e%' then lower(cast((cast(x as varchar) collate "binary") as varchar))
        else case when cast((cast(x as varchar) collate "binary") as double) < 0 then '-' else '' end || case
            when cast(split_part(lower(cast((cast(x as varchar) collate "binary") as varchar)), 'e', 2) as integer) < 0 then '0.' || repeat('0', -1 - cast(split_part(lower(cast((cast(x as varchar) collate "binary") as varchar)), 'e', 2) as integer)) || regexp_replace(lower(cast((cast(x as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g')
            when cast((cast(x as varchar) collate "binary") as double) = floor(cast((cast(x as varchar) collate "binary") as double)) then rpad(regexp_replace(lower(cast((cast(x as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(x as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 1, '0')
            else left(regexp_replace(lower(cast((cast(x as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(x as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 1) || '.' || substr(regexp_replace(lower(cast((cast(x as varchar) collate "binary") as varchar)), '[-.]|0*e.*', '', 'g'), cast(split_part(lower(cast((cast(x as varchar) collate "binary") as varchar)), 'e', 2) as integer) + 2)
        end
    end
        when 'date' then regexp_replace(cast(case when isfinite(cast((cast(x as varchar) collate "binary") as timestamp)) then cast((cast(x as varchar) collate "binary") as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'timestamp' then regexp_replace(cast(case when isfinite(cast(cast(cast((cast(x as varchar) collate "binary") as varchar) as timestamp) as timestamp)) then cast(cast(cast((cast(x as varchar) collate "binary") as varchar) as timestamp) as timestamp) end as varchar), ' 00:00:00$', '', 'g')
        when 'zoned' then regexp_replace(cast(make_timestamp(epoch_us(cast((cast(x as varchar) collate "binary") as timestamptz))) as varchar), ' 00:00:00$', '', 'g')
        else (cast(x as varchar) collate "binary")
    end;
comment on macro nb_key is 'A cell as the value that nb_conditionals lists. (sqlnb 0.1.0, cdb750f2)';

-- Text as the list of values that nb_conditionals lists.
create or replace macro nb_tokens(text, "ngrams" := 1, "marks" := False) as list_filter(case when cast(text as varchar) is not null then list_concat(case
                    -- Words, by a quick rule for ASCII, or else by the letters, marks and digits of Unicode.
                    when strlen(cast(text as varchar)) = length(cast(text as varchar)) then case when ngrams = 1 then string_split(regexp_replace(lower(cast(text as varchar)), '[^a-z0-9 ]+', ' ', 'g'), ' ') else list_concat(string_split(trim(regexp_replace(lower(cast(text as varchar)), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' '), list_transform([string_split(trim(regexp_replace(lower(cast(text as varchar)), ' ?[^a-z0-9 ][^a-z0-9]*|  [^a-z0-9]*', ' ', 'g')), ' ')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when ngrams >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when ngrams >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when ngrams >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when ngrams >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1]) end
                    when cast(text as varchar) is not null then list_concat(regexp_extract_all(replace(lower(nfc_normalize(replace(cast(text as varchar), chr(0), ' '))), 'ς', 'σ'), '[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+|[⌚⌛⏩-⏺☀-❵➔-➿⬅-⬇⬛⬜⭐⭕🆑-🆚🌀-🏺🐀-🫿]|[🇦-🇿]{2}'), flatten(list_transform(list_transform(regexp_extract_all(replace(lower(nfc_normalize(replace(cast(text as varchar), chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯ก-ฺเ-๎ກ-໎ໜ-ໟက-ဿၐ-ႏក-៓]+'), lambda nb__run: string_split(nb__run, '')), lambda nb__each: list_concat(nb__each, list_transform(nb__each[2:], lambda nb__next, nb__at: nb__each[nb__at] || nb__next)))), list_filter(list_transform([regexp_extract_all(replace(lower(nfc_normalize(replace(cast(text as varchar), chr(0), ' '))), 'ς', 'σ'), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]+|[0-9A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-ˁˆ-ˑˠ-ˤˬˮ̀-ʹͶͷͺ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁ҃-ԯԱ-Ֆՙՠ-ֈ֑-ׇֽֿׁׂׅׄא-תׯ-ײؐ-ؚؠ-٩ٮ-ۓە-ۜ۟-۪ۨ-ۼۿܐ-݊ݍ-ޱ߀-ߵߺ߽ࠀ-࠭ࡀ-࡛ࡠ-ࡪࡰ-ࢇࢉ-ࢎ࢘-ࣣ࣡-ॣ०-९ॱ-ঃঅ-ঌএঐও-নপ-রলশ-হ়-ৄেৈো-ৎৗড়ঢ়য়-ৣ০-ৱ৴-৹ৼ৾ਁ-ਃਅ-ਊਏਐਓ-ਨਪ-ਰਲਲ਼ਵਸ਼ਸਹ਼ਾ-ੂੇੈੋ-੍ੑਖ਼-ੜਫ਼੦-ੵઁ-ઃઅ-ઍએ-ઑઓ-નપ-રલળવ-હ઼-ૅે-ૉો-્ૐૠ-ૣ૦-૯ૹ-૿ଁ-ଃଅ-ଌଏଐଓ-ନପ-ରଲଳଵ-ହ଼-ୄେୈୋ-୍୕-ୗଡ଼ଢ଼ୟ-ୣ୦-୯ୱ-୷ஂஃஅ-ஊஎ-ஐஒ-கஙசஜஞடணதந-பம-ஹா-ூெ-ைொ-்ௐௗ௦-௲ఀ-ఌఎ-ఐఒ-నప-హ఼-ౄె-ైొ-్ౕౖౘ-ౚౝౠ-ౣ౦-౯౸-౾ಀ-ಃಅ-ಌಎ-ಐಒ-ನಪ-ಳವ-ಹ಼-ೄೆ-ೈೊ-್ೕೖೝೞೠ-ೣ೦-೯ೱೲഀ-ഌഎ-ഐഒ-ൄെ-ൈൊ-ൎൔ-ൣ൦-൸ൺ-ൿඁ-ඃඅ-ඖක-නඳ-රලව-ෆ්ා-ුූෘ-ෟ෦-෯ෲෳก-ฺเ-๎๐-๙ກຂຄຆ-ຊຌ-ຣລວ-ຽເ-ໄໆ່-ໍ໐-໙ໜ-ໟༀ༘༙༠-༳༹༵༷༾-ཇཉ-ཬཱ-྄྆-ྗྙ-ྼ࿆က-၉ၐ-ႝႠ-ჅჇჍა-ჺჼ-ቈቊ-ቍቐ-ቖቘቚ-ቝበ-ኈኊ-ኍነ-ኰኲ-ኵኸ-ኾዀዂ-ዅወ-ዖዘ-ጐጒ-ጕጘ-ፚ፝-፟፩-፼ᎀ-ᎏᎠ-Ᏽᏸ-ᏽᐁ-ᙬᙯ-ᙿᚁ-ᚚᚠ-ᛪᛮ-ᛸᜀ-᜕ᜟ-᜴ᝀ-ᝓᝠ-ᝬᝮ-ᝰᝲᝳក-៓ៗៜ៝០-៩៰-៹᠋-᠍᠏-᠙ᠠ-ᡸᢀ-ᢪᢰ-ᣵᤀ-ᤞᤠ-ᤫᤰ-᤻᥆-ᥭᥰ-ᥴᦀ-ᦫᦰ-ᧉ᧐-᧚ᨀ-ᨛᨠ-ᩞ᩠-᩿᩼-᪉᪐-᪙ᪧ᪰-ᫎᬀ-ᭌ᭐-᭙᭫-᭳ᮀ-᯳ᰀ-᰷᱀-᱉ᱍ-ᱽᲀ-ᲈᲐ-ᲺᲽ-Ჿ᳐-᳔᳒-ᳺᴀ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-ώᾀ-ᾴᾶ-ᾼιῂ-ῄῆ-ῌῐ-ΐῖ-Ίῠ-Ῥῲ-ῴῶ-ῼ⁰ⁱ⁴-⁹ⁿ-₉ₐ-ₜ⃐-⃰ℂℇℊ-ℓℕℙ-ℝℤΩℨK-ℭℯ-ℹℼ-ℿⅅ-ⅉⅎ⅐-↉①-⒛⓪-⓿❶-➓Ⰰ-ⳤⳫ-ⳳ⳽ⴀ-ⴥⴧⴭⴰ-ⵧⵯ⵿-ⶖⶠ-ⶦⶨ-ⶮⶰ-ⶶⶸ-ⶾⷀ-ⷆⷈ-ⷎⷐ-ⷖⷘ-ⷞⷠ-ⷿⸯ〡-〯〱-〵〸-〼゙゚ㄅ-ㄯㄱ-ㆎ㆒-㆕ㆠ-ㆿ㈠-㈩㉈-㉏㉑-㉟㊀-㊉㊱-㊿ꀀ-ꒌꓐ-ꓽꔀ-ꘌꘐ-ꘫꙀ-꙲ꙴ-꙽ꙿ-꛱ꜗ-ꜟꜢ-ꞈꞋ-ꟊꟐꟑꟓꟕ-ꟙꟲ-ꠧ꠬꠰-꠵ꡀ-ꡳꢀ-ꣅ꣐-꣙꣠-ꣷꣻꣽ-꤭ꤰ-꥓ꥠ-ꥼꦀ-꧀ꧏ-꧙ꧠ-ꧾꨀ-ꨶꩀ-ꩍ꩐-꩙ꩠ-ꩶꩺ-ꫂꫛ-ꫝꫠ-ꫯꫲ-꫶ꬁ-ꬆꬉ-ꬎꬑ-ꬖꬠ-ꬦꬨ-ꬮꬰ-ꭚꭜ-ꭩꭰ-ꯪ꯬꯭꯰-꯹가-힣ힰ-ퟆퟋ-ퟻﬀ-ﬆﬓ-ﬗיִ-ﬨשׁ-זּטּ-לּמּנּסּףּפּצּ-ﮱﯓ-ﴽﵐ-ﶏﶒ-ﷇﷰ-ﷻ︠-︯ﹰ-ﹴﹶ-ﻼ０-９Ａ-Ｚａ-ｚﾠ-ﾾￂ-ￇￊ-ￏￒ-ￗￚ-ￜ𐀀-𐀋𐀍-𐀦𐀨-𐀺𐀼𐀽𐀿-𐁍𐁐-𐁝𐂀-𐃺𐄇-𐄳𐅀-𐅸𐆊𐆋𐇽𐊀-𐊜𐊠-𐋐𐋠-𐋻𐌀-𐌣𐌭-𐍊𐍐-𐍺𐎀-𐎝𐎠-𐏃𐏈-𐏏𐏑-𐏕𐐀-𐒝𐒠-𐒩𐒰-𐓓𐓘-𐓻𐔀-𐔧𐔰-𐕣𐕰-𐕺𐕼-𐖊𐖌-𐖒𐖔𐖕𐖗-𐖡𐖣-𐖱𐖳-𐖹𐖻𐖼𐘀-𐜶𐝀-𐝕𐝠-𐝧𐞀-𐞅𐞇-𐞰𐞲-𐞺𐠀-𐠅𐠈𐠊-𐠵𐠷𐠸𐠼𐠿-𐡕𐡘-𐡶𐡹-𐢞𐢧-𐢯𐣠-𐣲𐣴𐣵𐣻-𐤛𐤠-𐤹𐦀-𐦷𐦼-𐧏𐧒-𐨃𐨅𐨆𐨌-𐨓𐨕-𐨗𐨙-𐨵𐨸-𐨿𐨺-𐩈𐩠-𐩾𐪀-𐪟𐫀-𐫇𐫉-𐫦𐫫-𐫯𐬀-𐬵𐭀-𐭕𐭘-𐭲𐭸-𐮑𐮩-𐮯𐰀-𐱈𐲀-𐲲𐳀-𐳲𐳺-𐴧𐴰-𐴹𐹠-𐹾𐺀-𐺩𐺫𐺬𐺰𐺱𐼀-𐼧𐼰-𐽔𐽰-𐾅𐾰-𐿋𐿠-𐿶𑀀-𑁆𑁒-𑁵𑁿-𑂺𑃂𑃐-𑃨𑃰-𑃹𑄀-𑄴𑄶-𑄿𑅄-𑅇𑅐-𑅳𑅶𑆀-𑇄𑇉-𑇌𑇎-𑇚𑇜𑇡-𑇴𑈀-𑈑𑈓-𑈷𑈾𑊀-𑊆𑊈𑊊-𑊍𑊏-𑊝𑊟-𑊨𑊰-𑋪𑋰-𑋹𑌀-𑌃𑌅-𑌌𑌏𑌐𑌓-𑌨𑌪-𑌰𑌲𑌳𑌵-𑌹𑌻-𑍄𑍇𑍈𑍋-𑍍𑍐𑍗𑍝-𑍣𑍦-𑍬𑍰-𑍴𑐀-𑑊𑑐-𑑙𑑞-𑑡𑒀-𑓅𑓇𑓐-𑓙𑖀-𑖵𑖸-𑗀𑗘-𑗝𑘀-𑙀𑙄𑙐-𑙙𑚀-𑚸𑛀-𑛉𑜀-𑜚𑜝-𑜫𑜰-𑜻𑝀-𑝆𑠀-𑠺𑢠-𑣲𑣿-𑤆𑤉𑤌-𑤓𑤕𑤖𑤘-𑤵𑤷𑤸𑤻-𑥃𑥐-𑥙𑦠-𑦧𑦪-𑧗𑧚-𑧡𑧣𑧤𑨀-𑨾𑩇𑩐-𑪙𑪝𑪰-𑫸𑰀-𑰈𑰊-𑰶𑰸-𑱀𑱐-𑱬𑱲-𑲏𑲒-𑲧𑲩-𑲶𑴀-𑴆𑴈𑴉𑴋-𑴶𑴺𑴼𑴽𑴿-𑵇𑵐-𑵙𑵠-𑵥𑵧𑵨𑵪-𑶎𑶐𑶑𑶓-𑶘𑶠-𑶩𑻠-𑻶𑾰𑿀-𑿔𒀀-𒎙𒐀-𒑮𒒀-𒕃𒾐-𒿰𓀀-𓐮𔐀-𔙆𖠀-𖨸𖩀-𖩞𖩠-𖩩𖩰-𖪾𖫀-𖫉𖫐-𖫭𖫰-𖫴𖬀-𖬶𖭀-𖭃𖭐-𖭙𖭛-𖭡𖭣-𖭷𖭽-𖮏𖹀-𖺖𖼀-𖽊𖽏-𖾇𖾏-𖾟𖿠𖿡𖿣𖿤𖿰𖿱𗀀-𘟷𘠀-𘳕𘴀-𘴈𚿰-𚿳𚿵-𚿻𚿽𚿾𛀀-𛄢𛅐-𛅒𛅤-𛅧𛅰-𛋻𛰀-𛱪𛱰-𛱼𛲀-𛲈𛲐-𛲙𛲝𛲞𜼀-𜼭𜼰-𜽆𝅥-𝅩𝅭-𝅲𝅻-𝆂𝆅-𝆋𝆪-𝆭𝉂-𝉄𝋠-𝋳𝍠-𝍸𝐀-𝑔𝑖-𝒜𝒞𝒟𝒢𝒥𝒦𝒩-𝒬𝒮-𝒹𝒻𝒽-𝓃𝓅-𝔅𝔇-𝔊𝔍-𝔔𝔖-𝔜𝔞-𝔹𝔻-𝔾𝕀-𝕄𝕆𝕊-𝕐𝕒-𝚥𝚨-𝛀𝛂-𝛚𝛜-𝛺𝛼-𝜔𝜖-𝜴𝜶-𝝎𝝐-𝝮𝝰-𝞈𝞊-𝞨𝞪-𝟂𝟄-𝟋𝟎-𝟿𝨀-𝨶𝨻-𝩬𝩵𝪄𝪛-𝪟𝪡-𝪯𝼀-𝼞𞀀-𞀆𞀈-𞀘𞀛-𞀡𞀣𞀤𞀦-𞀪𞄀-𞄬𞄰-𞄽𞅀-𞅉𞅎𞊐-𞊮𞋀-𞋹𞟠-𞟦𞟨-𞟫𞟭𞟮𞟰-𞟾𞠀-𞣄𞣇-𞣖𞤀-𞥋𞥐-𞥙𞱱-𞲫𞲭-𞲯𞲱-𞲴𞴁-𞴭𞴯-𞴽𞸀-𞸃𞸅-𞸟𞸡𞸢𞸤𞸧𞸩-𞸲𞸴-𞸷𞸹𞸻𞹂𞹇𞹉𞹋𞹍-𞹏𞹑𞹒𞹔𞹗𞹙𞹛𞹝𞹟𞹡𞹢𞹤𞹧-𞹪𞹬-𞹲𞹴-𞹷𞹹-𞹼𞹾𞺀-𞺉𞺋-𞺛𞺡-𞺣𞺥-𞺩𞺫-𞺻🄀-🄌🯰-🯹]+')], lambda nb__words: list_concat(
        list_transform(
            range(1, case when ngrams >= 2 then len(nb__words) - 0 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1]
        ),
        list_transform(
            range(1, case when ngrams >= 3 then len(nb__words) - 1 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2]
        ),
        list_transform(
            range(1, case when ngrams >= 4 then len(nb__words) - 2 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3]
        ),
        list_transform(
            range(1, case when ngrams >= 5 then len(nb__words) - 3 else 1 end),
            lambda nb__at: nb__words[nb__at] || ' ' || nb__words[nb__at + 1] || ' ' || nb__words[nb__at + 2] || ' ' || nb__words[nb__at + 3] || ' ' || nb__words[nb__at + 4]
        ),
        []
    ))[1], lambda nb__phrase: not regexp_matches((nb__phrase collate "binary"), '[々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]')))
                end, case when marks then regexp_extract_all(regexp_replace(cast(text as varchar), '[0-9]', '#', 'g'), '#+|[!-/:-@\[-`{-~¡-¿‐-‧₠-₿←-⯿、-〃〈-】！-／：-＠～🌀-🫿]') end) end, lambda nb__token: nb__token <> '');
comment on macro nb_tokens is 'Text as the list of values that nb_conditionals lists. (sqlnb 0.1.0, 92fac467)';
