{#- How often the answers are right. -#}

{#- Sums for each true class and answer. Rows without a label are here too, with a NULL `actual`.
    Log-loss clips probabilities as scikit-learn does. Only `min_confidence` makes a missing answer
    an abstention: otherwise it is a mistake. -#}
{% macro outcomes(judging) -%}
{%- set epsilon = sqlnb.real(2 ** -52) -%}
select
    slice, per, actual, truth, predicted, unseen_in,
    {{ 'predicted is not null' if judging.min_confidence else 'true' }} as is_answered,
    count(*) as given_rows,
    count(case when w > 0 then 1 end) as row_count,
    count(case when w > 0 and not has_segment then 1 end) as unknown_segment_rows,
    count(case when not coalesce(w >= 0 and {{ sqlnb.is_usable('w') }}, false) then 1 end) as bad_weights,
    sum(w) as n,
    sum(case when is_listed then w else 0 end) as listed,
    sum(-w * ln(least(greatest(p_truth, {{ epsilon }}), 1 - {{ epsilon }}))) as loss,
    sum(w * (squares - 2 * p_truth + 1)) as squared_error
from nb__verdicts
group by slice, per, actual, truth, predicted, unseen_in
{%- endmacro %}

{% macro counted_outcomes() -%}
    (select * from nb__tally where actual is not null and row_count > 0) as nb__counted
{%- endmacro %}

{% macro confusion_table() -%}
select actual, class as predicted, n
from (select actual, truth, predicted as position, sum(n) as n from {{ sqlnb.counted_outcomes() }} group by actual, truth, predicted) as nb__pairs
left join nb__answerable using (position)
order by truth nulls last, actual, position nulls last
{%- endmacro %}

{#- A row for each class that occurs or is answered. As in scikit-learn, a ratio of nothing is 0. -#}
{% macro class_metrics() -%}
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
        from nb__answerable join {{ sqlnb.counted_outcomes() }} on predicted = position
        union all
        select slice, truth, coalesce(class, actual), n, case when is_answered then n else 0 end, 0, 0
        from {{ sqlnb.counted_outcomes() }} left join nb__answerable on position = truth
    ) as nb__sides
    group by slice, position, class
) as nb__tallies
left join ({{ sqlnb.ranking() }}) as nb__ranking using (slice, position)
{%- endmacro %}

{% macro per_class_table() -%}
select class, n, precision, recall, f1, auc, average_precision
from (
    select position, class, n, precision, recall, f1, auc, average_precision from nb__class_metrics
    union all
    select position, nb__answerable.class, 0, 0, 0, 0, null, null from nb__answerable left join nb__class_metrics using (position) where n is null
) as nb__every_class
order by position nulls last, class
{%- endmacro %}

{#- What answering `answer` costs when the class is `truth`. Both are keys. -#}
{% macro cost_of(judging, truth, answer) -%}
    {%- set terms = ['case when ' ~ truth ~ ' = ' ~ answer ~ ' then 0 else 1 end'] -%}
    {%- for key, cost in judging.misses.items() -%}
        {%- do terms.append('case when ' ~ truth ~ ' = ' ~ sqlnb.literal(key) ~ ' then ' ~ sqlnb.real(cost - 1) ~ ' else 0 end') -%}
    {%- endfor -%}
    {%- for key, said, saving in judging.costs.savings -%}
        {%- do terms.append('case when ' ~ truth ~ ' = ' ~ sqlnb.literal(key) ~ ' and ' ~ answer ~ ' = ' ~ sqlnb.literal(said)
            ~ ' then ' ~ sqlnb.real(-saving) ~ ' else 0 end') -%}
    {%- endfor -%}
    ({{ sqlnb.added(terms) }})
{%- endmacro %}
