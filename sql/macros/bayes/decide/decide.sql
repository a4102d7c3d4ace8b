{#- From probabilities to a decision, where the likeliest class is not the whole answer. -#}

{#- How good an answer a class is: the best one is given. `class` has its `key`, `position`, `score`
    and probability `p` in SQL and, if known, its `name`. `p_of` maps named classes to theirs. -#}
{% macro merit(decision, class, p_of) -%}
    {%- if decision.threshold -%}
        {%- set key = decision.threshold.key -%}
        case when {{ class.position ~ ' = 2' if key is none else class.key ~ ' = ' ~ sqlnb.literal(key) }}
            then case when {{ sqlnb.reaches(class.p, decision.threshold.p) }} then 1 else -1 end
            else 0
        end + 0 * {{ class.p }}
    {%- elif decision.costs -%}
        {#- What this answer is expected to save, against always being wrong. -#}
        {%- set terms = [class.p] -%}
        {%- for truth, answer, saving in decision.costs.savings if class.get('name', answer) == answer -%}
            {%- do terms.append('case when ' ~ class.key ~ ' = ' ~ sqlnb.literal(answer) ~ ' then ' ~ sqlnb.real(saving) ~ ' * ' ~ p_of[truth] ~ ' else 0 end') -%}
        {%- endfor -%}
        {{ sqlnb.added(terms) }}
    {%- else -%}
        {{ class.score }}
    {%- endif -%}
{%- endmacro %}

{#- A probability that is exactly the limit may be computed a hair under it. -#}
{% macro reaches(p, limit) -%}
    {{ p }} >= {{ sqlnb.real(limit) }} * (1 - 1e-12)
{%- endmacro %}

{#- The select list of the answers. `ranked` has the [class, probability] of each rank, in SQL. -#}
{% macro answers(decision, ranked) -%}
    {%- for class, p in ranked -%}
        {%- set suffix = '' if loop.first else '_' ~ loop.index -%}
        {%- if loop.first and decision.min_confidence -%}
            case when {{ sqlnb.reaches(p, decision.min_confidence) }} then {{ class }} end
        {%- else -%}
            {{ class }}
        {%- endif %} as prediction{{ suffix }},
    {{ p }} as confidence{{ suffix }}{{ ',\n    ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{#- For the long form: nb__row, and each rank's position nb__rank<rank> and probability nb__p<rank>.
    Follows `long_posteriors`. -#}
{% macro long_choices(decision) -%}
{%- set p_of = {} -%}
{%- for key in decision.named -%}
    {%- do p_of.update({key: 'max(case when key = ' ~ sqlnb.literal(key) ~ ' then p else 0 end) over (partition by nb__row)'}) -%}
{%- endfor -%}
select nb__row
    {%- for rank in range(1, decision.ranks + 1) %},
    min(case when rank = {{ rank }} then position end) as nb__rank{{ rank }},
    min(case when rank = {{ rank }} then p end) as nb__p{{ rank }}
    {%- endfor %}
from (
    select *, row_number() over (
        partition by nb__row order by case when {{ sqlnb.is_tied('merit', 'best') }} then 0 else {{ sqlnb.rounded('(best - merit) * 1e9') }} end, position
    ) as rank
    from (
        select *, max(merit) over (partition by nb__row) as best
        from (
            select *, {{ sqlnb.merit(decision, {'key': 'key', 'position': 'position', 'score': 'score', 'p': 'p'}, p_of) }} as merit
            from (
                select nb__row, position, score, odds / nullif(sum(odds) over (partition by nb__row), 0) as p from nb__posteriors
            ) as nb__probabilities
            join nb__classes using (position)
        ) as nb__merits
        where merit is not null
    ) as nb__compared
) as nb__ranked
group by nb__row
{%- endmacro %}
