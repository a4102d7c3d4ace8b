{#- P(class). Classes go by their position among all the model's, of which a segment has only those
    that it met. sqlnb/store.py knows a model's views by the name nb__priors. -#}
{% macro prior_estimates(steps, model) %}
{% do sqlnb.step(steps, 'nb__settings', sqlnb.settings(model)) %}

{% call sqlnb.step(steps, 'nb__priors') %}
    -- P(class). Its term is what the class's score starts from.
    select segment, class, key, position, row_count, n, p, coalesce(bias, 0) as bias,
        {{ sqlnb.ln_or_zero('p') }} + coalesce(bias, 0) as term,
        case when p > 0 then 0 else 1 end as veto
    from (
        select *, share / sum(share) over (partition by segment) as p
        from (
            select
                segment, class, key, position, row_count, n, bias,
                case priors when 'uniform' then 1 when 'given' then given else n end as share
            from (
                select segment, class, value as key, cast(number as integer) as position, row_count, n
                from {{ sqlnb.rows_of(model, 'class') }}
            ) as nb__counted
            left join (
                select value as key,
                    max(case when part = 'prior' then number end) as given,
                    max(case when part = 'bias' then number end) as bias
                from {{ model }} where part in ('prior', 'bias') group by value
            ) as nb__given using (key)
            cross join nb__settings
        ) as nb__shares
    ) as nb__probabilities
{% endcall %}

{% call sqlnb.step(steps, 'nb__classes') %}
    {{ sqlnb.looked_up('select distinct class, key, position from nb__priors') }}
{% endcall %}
{% endmacro %}
