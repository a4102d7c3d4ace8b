{#- Which columns matter. -#}

{#- A row for each feature of each segment. -#}
{% macro importances(model, by=[]) -%}
{%- set steps, segments = [], sqlnb.shown_segments(model, by) -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.importance_steps(steps, model) %}
select {{ segments.columns }}feature, kind, reason, importance, is_leak is not null as gives_away
from nb__importances
left join (select segment, feature, true as is_leak from ({{ sqlnb.giveaways(model) }}) as nb__found) as nb__leaks using (segment, feature){{ segments.join }}
order by {{ segments.order }}importance desc nulls last, nb__importances.position
{% endcall %}
{%- endmacro %}

{#- A row for each feature, in which each segment counts by its rows. -#}
{% macro mean_importances(model) -%}
{%- set steps = [] -%}
{% call sqlnb.query(steps) %}
{% do sqlnb.importance_steps(steps, model) %}
select feature, kind, reason, importance, feature in ({{ sqlnb.leaks(model) }}) as gives_away
from (
    select feature, kind, reason, position, sum(importance * all_rows) / sum(all_rows) as importance
    from nb__importances
    group by feature, kind, reason, position
) as nb__means
order by importance desc nulls last, position
{% endcall %}
{%- endmacro %}

{#- Importance is the share of the label's entropy that a feature alone removes from rows it has not seen. -#}
{% macro importance_steps(steps, model) %}
{% do sqlnb.estimates(steps, model) %}

{% call sqlnb.step(steps, 'nb__label') %}
    select segment, sum(n) * ln(sum(n)) - sum({{ sqlnb.x_ln_x('n') }}) as entropy, sum(n) as all_rows, sum(n) / sum(row_count) as unit
    from nb__priors
    group by segment
{% endcall %}

{% do sqlnb.held_out_gains(steps) %}

{% call sqlnb.step(steps, 'nb__shares') %}
    select segment, feature, sum(share) as share
    from (
        select segment, feature, {{ sqlnb.combined_share('share', 'purity') }} as share from nb__held_out where rank = 1
        union all
        select segment, feature, sum(n * ln(overall_variance / variance)) / 2 / nullif(max(entropy), 0)
        from nb__gaussians join nb__label using (segment)
        group by segment, feature
    ) as nb__parts
    group by segment, feature
{% endcall %}

{% call sqlnb.step(steps, 'nb__importances') %}
    select segment, all_rows, feature, position, kind, reason, case when kind <> 'ignored' then least(greatest(coalesce(share, 0), 0), 1) end as importance
    from ({{ sqlnb.feature_settings(model) }}) as nb__all
    cross join nb__label
    left join nb__shares using (segment, feature)
{% endcall %}
{% endmacro %}

{#- Leave-one-out, from the counts. Each row's class is guessed from the other rows of its value,
    and `strength` rows more in the classes' usual mix. Its gain is ln(guess / usual).

    Noise does best with a great strength, and a sure sign with a slight one, so several are ranked.
    nb__held_out has a row for each feature, rule and strength: the `share` of the entropy that is gained,
    and the `purity` of the values that gain, which is 1 if each settles the class. -#}
{% macro held_out_gains(steps) %}
{%- set strengths = [1 / 64, 1 / 2, 8, 128, 4096] -%}
{%- set tried = [] -%}
{%- for strength in strengths -%}
    {#- A value may take the slightest strength alone, at a price that chance seldom pays. -#}
    {%- do tried.append({'strength': loop.index, 'gain': 'greatest(gain' ~ loop.index ~ ', gain1 - 5 * nb__unit)'}) -%}
{%- endfor -%}
{% call sqlnb.step(steps, 'nb__mix') %}
    select segment, feature, rule, position, sum(n) / sum(sum(n)) over (partition by segment, feature, rule) as usual
    from nb__outcomes
    where n > 0
    group by segment, feature, rule, position
{% endcall %}

{% call sqlnb.step(steps, 'nb__gains') %}
    select segment, feature, rule, max(unit) as nb__unit, -sum(n * ln(usual)) as most
        {%- for strength in strengths %},
        sum(n * ln((n - own + unit * {{ sqlnb.real(strength) }} * usual) / (in_all_classes - own + unit * {{ sqlnb.real(strength) }}) / usual)) as gain{{ loop.index }}
        {%- endfor %}
    from (
        select *, coalesce(n / row_count, least(n, unit)) as own, sum(n) over (partition by segment, feature, rule, slot, value) as in_all_classes
        from nb__outcomes join nb__label using (segment)
        where n > 0
    ) as nb__counts
    join nb__mix using (segment, feature, rule, position)
    group by segment, feature, rule, slot, value
{% endcall %}

{% call sqlnb.step(steps, 'nb__held_out') %}
    select segment, feature, rule, sum(gain) / nullif(max(entropy), 0) as share,
        sum(case when gain > 0 then gain * gain / most end) / sum(case when gain > 0 then gain end) as purity,
        row_number() over (partition by segment, feature, rule order by round(sum(gain) / max(unit) * 1e6) desc, strength) as rank
    from (select segment, feature, rule, most, {{ sqlnb.stacked(tried) }} from nb__gains where most > 0) as nb__tried
    join nb__label using (segment)
    group by segment, feature, rule, strength
{% endcall %}
{% endmacro %}

{#- A document has share / purity telling tokens. Counts cannot show how far they repeat one another.
    On real texts the cube root of that many count, up to two, and each leaves 1 - purity of the doubt. -#}
{% macro combined_share(share, purity) -%}
    case
        when rule = 'categorical' or {{ share }} <= {{ purity }} then {{ share }}
        else 1 - {{ sqlnb.decayed('ln(greatest(1 - ' ~ purity ~ ', 1e-9)) * least(cbrt(' ~ share ~ ' / ' ~ purity ~ '), 2)') }}
    end
{%- endmacro %}
