{#- A row of every scalar for each slice. Those of a class are the positive class's or, without one, the
    plain mean over the classes that occur. With two classes the Brier score runs from 0 to 1, not 2.

    `leading` starts the select list. `unscored` selects the slice, per and row_count of rows that had
    no label, and got no verdict. -#}
{% macro summary_table(judging, leading='', unscored=none) -%}
{%- set given -%}
(
        select slice, per, case when actual is null then given_rows else 0 end as row_count from nb__tally where actual is null or row_count > 0
        {{- ' union all ' ~ unscored if unscored }}
    ) as nb__given
{%- endset -%}
select
    {{ leading }}cast(coalesce(row_count, 0) as bigint) as {{ sqlnb.quoted('rows') }},
    {%- for name in sqlnb.metrics() %}
    {{ 'squared_error / case when classes = 2 then 2 else 1 end' if name == 'brier' else name }} as {{ name }},
    {%- endfor %}
    is_miscalibrated,
    positive_key as positive,
    cast(coalesce(unseen_rows, 0) as bigint) as unseen_rows,
    cast(unlabelled_rows as bigint) as unlabelled_rows
from ({{ sqlnb.one_for_each('slice', ['per'], given) }}) as nb__slices
join (select slice, sum(row_count) as unlabelled_rows from {{ given }} group by slice) as nb__unlabelled using (slice)
left join (
    select
        slice,
        sum(row_count) as row_count,
        sum(case when unseen_in is not null then row_count end) as unseen_rows,
        sum(case when is_answered then n else 0 end) / sum(n) as coverage,
        {{ sqlnb.per_answer('listed' if judging.ranks > 1 else sqlnb.as_real('null')) }} as top_k_accuracy,
        {{ sqlnb.per_answer('n * ' ~ sqlnb.cost_of(judging, 'nb__true.key', 'nb__said.key') if judging.costs else sqlnb.as_real('null')) }} as cost,
        sum(loss) / sum(n) as log_loss,
        sum(squared_error) / sum(n) as squared_error
    from {{ sqlnb.counted_outcomes() }}
    left join nb__answerable as nb__true on nb__true.position = truth
    left join nb__answerable as nb__said on nb__said.position = predicted
    group by slice
) as nb__of_rows using (slice)
left join (
    select
        slice,
        sum(hits) / nullif(sum(answered), 0) as accuracy,
        max(answered) / nullif(sum(answered), 0) as baseline,
        avg(case when answered > 0 then recall end) as balanced_accuracy
        {%- for name in ('precision', 'recall', 'f1') %},
        coalesce(avg(case when position = positive or (positive is null and answered + said > 0) then {{ name }} end), 0 * max(positive)) as {{ name }}
        {%- endfor %}
        {%- for name in ('auc', 'average_precision') %},
        avg(case when position = positive or positive is null then {{ name }} end) as {{ name }}
        {%- endfor %}
    from nb__class_metrics cross join nb__positive
    group by slice
) as nb__of_classes using (slice)
left join ({{ sqlnb.calibration_error() }}) as nb__calibration using (slice)
cross join nb__positive
{%- if leading %}
order by nb__slices.per is null, {{ sqlnb.natural_order('nb__slices.per') }}
{%- endif %}
{%- endmacro %}

{% macro summary_columns() %}
    {{ return(['rows'] + sqlnb.metrics() | list + ['is_miscalibrated', 'positive', 'unseen_rows', 'unlabelled_rows']) }}
{% endmacro %}

{% macro per_answer(total) -%}
    sum(case when is_answered then {{ total }} end) / sum(case when is_answered then n end)
{%- endmacro %}

{#- The scalar results, each with whether more is better. -#}
{% macro metrics() %}
    {{ return({
        'accuracy': true, 'baseline': true, 'balanced_accuracy': true, 'top_k_accuracy': true, 'coverage': true,
        'precision': true, 'recall': true, 'f1': true, 'auc': true, 'average_precision': true,
        'log_loss': false, 'brier': false, 'calibration_error': false, 'cost': false,
    }) }}
{% endmacro %}
