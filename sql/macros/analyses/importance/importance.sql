{#- Which columns matter. -#}

{#- Importance is the share of the label's entropy that a feature alone removes from rows it has not seen. -#}
{% macro importances(model) -%}
with {{ sqlnb.ctes(sqlnb.estimates, model) }},

nb__label as (
    select sum(n) * ln(sum(n)) - sum({{ sqlnb.x_ln_x('n') }}) as entropy, sum(n) as all_rows, sum(n) / sum(row_count) as unit from nb__priors
),

{{ sqlnb.held_out_gains() }},

nb__shares as (
    select feature, sum(share) as share
    from (
        select feature, {{ sqlnb.combined_share('share', 'purity') }} as share from nb__held_out where rank = 1
        union all
        select feature, sum(n * ln(overall_variance / variance)) / 2 / nullif(max(entropy), 0) from nb__gaussians cross join nb__label group by feature
    ) as nb__parts
    group by feature
)

select feature, kind, reason,
    case when kind <> 'ignored' then least(greatest(coalesce(share, 0), 0), 1) end as importance,
    feature in ({{ sqlnb.giveaways(model) }}) as gives_away
from ({{ sqlnb.feature_settings(model) }}) as nb__all
left join nb__shares using (feature)
order by importance desc nulls last, position
{%- endmacro %}

{#- Leave-one-out, from the counts. Each row's class is guessed from the other rows of its value,
    and `strength` rows more in the classes' usual mix. Its gain is ln(guess / usual).

    Noise does best with a great strength, and a sure sign with a slight one, so several are ranked.
    nb__held_out has a row for each feature, rule and strength: the `share` of the entropy that is gained,
    and the `purity` of the values that gain, which is 1 if each settles the class. -#}
{% macro held_out_gains() -%}
{%- set strengths = [1 / 64, 1 / 2, 8, 128, 4096] -%}
{%- set tried = [] -%}
{%- for strength in strengths -%}
    {#- A value may take the slightest strength alone, at a price that chance seldom pays. -#}
    {%- do tried.append({'strength': loop.index, 'gain': 'greatest(gain' ~ loop.index ~ ', gain1 - 5 * nb__unit)'}) -%}
{%- endfor -%}
nb__mix as (
    select feature, rule, position, sum(n) / sum(sum(n)) over (partition by feature, rule) as usual
    from nb__outcomes
    where n > 0
    group by feature, rule, position
),

nb__gains as (
    select feature, rule, max(unit) as nb__unit, -sum(n * ln(usual)) as most
        {%- for strength in strengths %},
        sum(n * ln((n - own + unit * {{ sqlnb.real(strength) }} * usual) / (in_all_classes - own + unit * {{ sqlnb.real(strength) }}) / usual)) as gain{{ loop.index }}
        {%- endfor %}
    from (
        select *, coalesce(n / row_count, least(n, unit)) as own, sum(n) over (partition by feature, rule, slot, value) as in_all_classes
        from nb__outcomes cross join nb__label
        where n > 0
    ) as nb__counts
    join nb__mix using (feature, rule, position)
    group by feature, rule, slot, value
),

nb__held_out as (
    select feature, rule, sum(gain) / nullif(max(entropy), 0) as share,
        sum(case when gain > 0 then gain * gain / most end) / sum(case when gain > 0 then gain end) as purity,
        row_number() over (partition by feature, rule order by round(sum(gain) / max(unit) * 1e6) desc, strength) as rank
    from (select feature, rule, most, {{ sqlnb.stacked(tried) }} from nb__gains where most > 0) as nb__tried
    cross join nb__label
    group by feature, rule, strength
)
{%- endmacro %}

{#- A document has share / purity telling tokens. Counts cannot show how far they repeat one another.
    On real texts the cube root of that many count, up to two, and each leaves 1 - purity of the doubt. -#}
{% macro combined_share(share, purity) -%}
    case
        when rule = 'categorical' or {{ share }} <= {{ purity }} then {{ share }}
        else 1 - {{ sqlnb.decayed('ln(greatest(1 - ' ~ purity ~ ', 1e-9)) * least(cbrt(' ~ share ~ ' / ' ~ purity ~ '), 2)') }}
    end
{%- endmacro %}
