{#- The evidence that weights are learned on. Each row is judged by a model that never saw it, its
    own counts being taken out: otherwise a column of rare values would seem to know every label. -#}

{#- The cells whose value some other row has too. A `code` stands for the value, and joins faster.
    They are in order of row, so that the design can finish one row before it starts the next. -#}
{% macro held_out_cells(model, sample, cells) -%}
{%- set is_tuned_text = "rule = 'tuned'" -%}
{%- set is_known = "in_other_rows > 1e-9 * in_all_classes and not " ~ sqlnb.is_rare('in_other_rows') -%}
with {{ sqlnb.estimates(model) }},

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
with {{ sqlnb.estimates(model) }}
select *
from (
    select {{ sqlnb.digest('feature, slot, value') }} as code, position, p as p_in_model, hits, trials, alpha, choices
    from nb__smoothed
    where p is not null
) as nb__coded
where code in (select code from {{ held_out }})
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
with {{ sqlnb.estimates(model) }},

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
with {{ sqlnb.estimates(model) }}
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

{#- Everything that gets a weight of its own, as [feature, band]. -#}
{% macro weighed(features) %}
    {%- set groups = [] -%}
    {%- for feature in features -%}
        {%- for band in [''] + (sqlnb.bands() if feature.get('kind') in ('text', 'tokens') else []) -%}
            {%- do groups.append([feature.name, band]) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(groups) }}
{% endmacro %}

{#- The evidence laid out for the optimiser: a row for each sampled row and wrong class, and in
    t<first>, t<first + 1>, ... each group's term for that class less its term for the right one.
    `onto` has the rows and the columns so far. -#}
{% macro design(evidence, groups, first, onto) -%}
{%- set block = 24 -%}
{%- set places = [] -%}
{%- for feature, band in groups %}{% do places.append([feature, band, loop.index0 // block, loop.index0 % block]) %}{% endfor -%}
with nb__wide as (
    {#- Two steps, since one would test every term against every group. #}
    select nb__row, position
        {%- for _, _, in_block, at in places %},
        sum(case when block = {{ in_block }} then u{{ at }} end) as u{{ loop.index0 }}
        {%- endfor %}
    from (
        select nb__row, position, block
            {%- for at in range([block, groups | length] | min) %},
            sum(case when at_place = {{ at }} then term end) as u{{ at }}
            {%- endfor %}
        from ({{ evidence }}) as nb__evidence
        join (
            select feature, band, cast(block as integer) as block, cast(at_place as integer) as at_place
            from {{ sqlnb.constant_rows({'feature': 'text', 'band': 'text', 'block': 'real', 'at_place': 'real'}, places) }} as nb__given
        ) as nb__places using (feature, band)
        group by nb__row, position, block
    ) as nb__blocks
    group by nb__row, position
)
select nb__so_far.*
    {%- for group in groups %},
    {{ sqlnb.on_lattice('least(greatest(coalesce(wrong.u' ~ loop.index0 ~ ' - right_one.u' ~ loop.index0 ~ ', 0), -1000), 1000)', 12) }} as t{{ first + loop.index0 }}
    {%- endfor %}
from {{ onto }} as nb__so_far
left join nb__wide as wrong on wrong.nb__row = nb__so_far.nb__row and wrong.position = nb__so_far.position
left join nb__wide as right_one on right_one.nb__row = nb__so_far.nb__row and right_one.position = nb__truth
{#- A row's odds are then added in one order, on any number of threads. #}
order by nb__so_far.nb__row, nb__so_far.position
{%- endmacro %}

{#- The design before any evidence. It starts from the classes' own frequencies, so that priors which
    the user gives still shift the result. Each row meets a random `share` of the wrong classes:
    the choice among those has the same best weights as the choice among all. -#}
{% macro empty_design(model, sample, share) -%}
select nb__row, position, nb__truth, nb__weight, {{ sqlnb.on_lattice('ln(n / true_n)', 30) }} as prior
from {{ sample }}
join (select cast(number as integer) as nb__truth, n as true_n from {{ model }} where part = 'class') as nb__right using (nb__truth)
cross join (select cast(number as integer) as position, n from {{ model }} where part = 'class') as nb__wrong
where position <> nb__truth and {{ sqlnb.uniform(sqlnb.digest('nb__row, position')) }} <= {{ sqlnb.real(share) }}
{%- endmacro %}
