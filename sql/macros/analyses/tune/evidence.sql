{#- The evidence that weights are learned on. Each row is judged by a model that never saw it, its
    own counts being taken out: otherwise a column of rare values would seem to know every label. -#}

{#- The cells whose value some other row has too. A `code` stands for the value, and joins faster.
    They are in order of row, so that the design can finish one row before it starts the next. -#}
{% macro held_out_cells(model, sample, cells) -%}
{%- set is_tuned_text = "rule = 'tuned'" -%}
{%- set is_known = "in_other_rows > 1e-9 * in_all_classes and not " ~ sqlnb.is_rare('in_other_rows') -%}
with {{ sqlnb.ctes(sqlnb.estimates, model) }},

nb__counted as {{ sqlnb.materialized(false) }} (
    select *, in_all_classes - nb__own * times as in_other_rows
    from (
        select nb__row, feature, rule, slot, value, nb__truth, nb__own, min_count, in_all_classes,
            case when {{ is_tuned_text }} then 1 else times end as times
        from {{ cells }}
        join (select nb__row, nb__truth, nb__own from {{ sample }}) as nb__sample using (nb__row)
        join nb__values using (feature, slot, value)
        cross join (select min_count from nb__settings) as nb__limits
    ) as nb__joined
),

nb__documents as (
    select nb__row, feature, rule, sum(times) as length, count(case when {{ is_known }} then 1 end) as known
    from nb__counted
    where rule not in ('categorical', 'bernoulli')
    group by nb__row, feature, rule
)

select
    nb__row, feature, rule, nb__truth, nb__own, times, coalesce(length, 1) as length,
    {{ sqlnb.digest('feature, slot, value') }} as code,
    {{ sqlnb.band('in_other_rows') }} as band,
    case when {{ is_tuned_text }} then {{ sqlnb.per_token('known') }} else times end as share
from nb__counted left join nb__documents using (nb__row, feature, rule)
where {{ is_known }}
order by nb__row
{%- endmacro %}

{#- What the model holds for the values in `held_out_cells`. -#}
{% macro coded_estimates(model, held_out) -%}
{%- set code = sqlnb.digest('feature, slot, value') -%}
with {{ sqlnb.ctes(sqlnb.estimates, model) }},

{{ sqlnb.ctes(sqlnb.smoothed_estimates, '(select * from nb__values where ' ~ code ~ ' in (select code from ' ~ held_out ~ ')) as nb__wanted') }}

select {{ code }} as code, position, p as p_in_model, hits, trials, alpha, choices from nb__smoothed where p is not null
{%- endmacro %}

{#- Selects nb__row, position, feature, band and term. Where classes are drawn, `rivals` is the
    design that says which each row meets. -#}
{% macro held_out_evidence(model, sample, cells, held_out, estimates, rivals=none) -%}
{%- set meeting -%}
    {%- if rivals %} join (
        select nb__row, position from {{ rivals }} union all select nb__row, nb__truth from {{ sample }}
    ) as nb__met using (nb__row){% endif -%}
{%- endset -%}
{%- set and_position = ', position' if rivals else '' -%}
with {{ sqlnb.ctes(sqlnb.estimates, model) }},

nb__held_out as (
    select *,
        {#- A little smoothing stands in for none, whose logarithms have no weight to learn. #}
        {{ sqlnb.smoothed('greatest(hits - own * times, 0)', 'greatest(trials - own * length, 0)', 'greatest(alpha, 1e-6)') }} as p
    from (
        select *, case when (position = nb__truth) <> (rule = 'complement') then nb__own else 0 end as own
        from {{ held_out }}{{ meeting }}
        join {{ estimates }} using (code{{ and_position }})
    ) as nb__joined
)

select nb__row, position, feature, band, share * {{ sqlnb.counted_term('p', 'p_in_model') }} as term
from nb__held_out
union all
{#- One row barely moves a mean, or the chance that a word is absent. #}
select nb__row, position, feature, '', {{ sqlnb.cell_evidence() }}
from (select * from {{ cells }} where slot = 'present') as nb__present{{ meeting }}
join ({{ sqlnb.density_terms() }} union all {{ sqlnb.starting_terms() }}) as nb__presence_terms using (feature, slot, value{{ and_position }})
{%- endmacro %}

{#- The same for the model's pairs. -#}
{% macro held_out_pair_evidence(model, sample, cells) -%}
with {{ sqlnb.ctes(sqlnb.estimates, model) }}
select nb__row, position, feature, '' as band,
    ln({{ sqlnb.held_out_ratio('case when position = nb__truth then nb__own else 0 end') }}) as term
from ({{ sqlnb.pair_cells(cells) }}) as nb__cells
join (select nb__row, nb__truth, nb__own from {{ sample }}) as nb__sample using (nb__row)
join nb__pair_estimates using (feature, value)
{%- endmacro %}

{% macro held_out_ratio(own) -%}
    {%- set counts = [] -%}
    {%- for count in ('n', 'n_first', 'n_second', 'n_class') -%}
        {%- do counts.append('greatest(' ~ count ~ ' - ' ~ own ~ ', 0)') -%}
    {%- endfor -%}
    {{ sqlnb.pair_ratio(*counts) }}
{%- endmacro %}
