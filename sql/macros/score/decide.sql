{#- From probabilities to a decision, where the likeliest class is not the whole answer. -#}

{#- The options `threshold`, `costs`, `min_confidence` and `top_k`, checked. `known` has the keys
    of the model's classes, or is none when the model is not known yet. -#}
{% macro decision(given, known) %}
    {%- set options = {'threshold': none, 'costs': none, 'min_confidence': none, 'top_k': none} -%}
    {%- for name in given if name not in options -%}
        {{ sqlnb.refuse("There is no option '" ~ name ~ "'." ~ sqlnb.hint(name, options | list + ['keep', 'probabilities'])) }}
    {%- endfor -%}
    {%- do options.update(given) -%}
    {%- set decision = {'named': [], 'threshold': none, 'costs': none, 'min_confidence': options.min_confidence, 'ranks': 1} -%}

    {%- if options.threshold is not none and options.costs is not none -%}
        {{ sqlnb.refuse('Choose either threshold or costs.') }}
    {%- elif options.threshold is not none -%}
        {%- do decision.update(sqlnb.checked_threshold(options.threshold, known)) -%}
    {%- elif options.costs is not none -%}
        {%- do decision.update(sqlnb.checked_costs(options.costs, known)) -%}
    {%- endif -%}
    {%- if options.min_confidence is not none -%}
        {%- do sqlnb.check_number('min_confidence', options.min_confidence, 0, 1) -%}
    {%- endif -%}
    {%- if options.top_k is not none -%}
        {%- do sqlnb.check_number('top_k', options.top_k, 1, 100, whole=true) -%}
        {%- do decision.update({'ranks': options.top_k | int}) -%}
    {%- endif -%}
    {{ return(dict(decision, is_plain=not (decision.threshold or decision.costs or decision.ranks > 1))) }}
{% endmacro %}

{#- A bare number is for the class that sorts last, such as yes, true or 1. -#}
{% macro checked_threshold(threshold, known) %}
    {%- if known is not none and known | length != 2 -%}
        {{ sqlnb.refuse('threshold needs a model of two classes, and this one has ' ~ known | length ~ '. Use costs or min_confidence.') }}
    {%- elif threshold is mapping and threshold | length != 1 -%}
        {{ sqlnb.refuse("threshold must name one class, such as {'yes': 0.3}.") }}
    {%- endif -%}
    {%- set key = sqlnb.known_class(threshold | first, known, 'threshold') if threshold is mapping else none -%}
    {%- set p = threshold.values() | first if threshold is mapping else threshold -%}
    {%- do sqlnb.check_number('threshold', p, 0, 1) -%}
    {{ return({'threshold': {'key': key, 'p': p}, 'named': [] if key is none else [key]}) }}
{% endmacro %}

{#- Unless `costs` says otherwise, a right answer costs 0 and a wrong one 1. `savings` has
    [true class, answer, how much more that answer saves] wherever it does. -#}
{% macro checked_costs(costs, known) %}
    {%- if costs is not mapping or not costs -%}
        {{ sqlnb.refuse("costs must map each true class to the cost of missing it, such as {'fraud': 20}, or to a cost for each answer.") }}
    {%- endif -%}
    {%- set misses, listed, named = {}, [], [] -%}
    {%- for class, entry in costs.items() -%}
        {%- set is_pair = class is sequence and class is not string and class | length == 2 -%}
        {%- set truth = sqlnb.known_class(class[0] if is_pair else class, known, 'costs') -%}
        {%- do named.append(truth) -%}
        {%- for answer, cost in ([[class[1], entry]] if is_pair else entry.items() if entry is mapping else [[none, entry]]) -%}
            {%- do sqlnb.check_number("The cost for '" ~ truth ~ "'", cost, 0 if answer is none else -1e100) -%}
            {%- if answer is none -%}
                {%- do misses.update({truth: cost}) -%}
            {%- else -%}
                {%- do listed.append([truth, sqlnb.known_class(answer, known, 'costs'), cost]) -%}
                {%- do named.append(listed[-1][1]) -%}
            {%- endif -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- set savings = [] -%}
    {%- for truth, cost in misses.items() %}{% do savings.append([truth, truth, cost - 1]) %}{% endfor -%}
    {%- for truth, answer, cost in listed -%}
        {%- do savings.append([truth, answer, (0 if truth == answer else misses.get(truth, 1)) - cost]) -%}
    {%- endfor -%}
    {{ return({'costs': {'savings': savings}, 'named': named | unique(case_sensitive=true) | list}) }}
{% endmacro %}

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

{% macro added_names(shown, decision=none) %}
    {%- set names = ['prediction', 'confidence'] -%}
    {%- for rank in range(2, decision.ranks + 1 if decision else 2) -%}
        {%- do names.extend(['prediction_' ~ rank, 'confidence_' ~ rank]) -%}
    {%- endfor -%}
    {%- for key in shown %}{% do names.append('p_' ~ key) %}{% endfor -%}
    {{ return(names) }}
{% endmacro %}

{#- For the long form: nb__row, and each rank's position nb__rank<rank> and probability nb__p<rank>.
    Follows `long_posteriors`. -#}
{% macro long_choices(decision) -%}
{%- set p_of = {} -%}
{%- for key in decision.named -%}
    {%- do p_of.update({key: 'max(case when key = ' ~ sqlnb.literal(key) ~ ' then p end) over (partition by nb__row)'}) -%}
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
            join (select position, key from nb__priors) as nb__keys using (position)
        ) as nb__merits
        where merit is not null
    ) as nb__compared
) as nb__ranked
group by nb__row
{%- endmacro %}

{#- What `decision` cannot check of a model that it does not know: messages, each NULL if all is well. -#}
{% macro decision_problem(decision) -%}
select coalesce(
    {%- for key in decision.named %}
    case when {{ sqlnb.literal(key) }} not in (select key from nb__priors)
        then {{ sqlnb.literal("'" ~ key ~ "' is not a class of the model.") }} end,
    {%- endfor %}
    case when {{ 'true' if decision.threshold else 'false' }} and (select count(*) from nb__priors) <> 2
        then 'threshold needs a model of two classes. Use costs or min_confidence.' end
)
{%- endmacro %}

{#- For the wide form: `rows` with nb__rank<rank>, the position of the class of each rank. It has
    nb__s<k>, nb__odds<k> and nb__total. -#}
{% macro wide_choices(decision, keys, rows) -%}
{%- set p_of, merits = {}, [] -%}
{%- for key in keys %}{% do p_of.update({key: '(nb__odds' ~ loop.index ~ ' / nullif(nb__total, 0))'}) %}{% endfor -%}
{%- for key in keys -%}
    {%- do merits.append(sqlnb.merit(
        decision, {'name': key, 'key': sqlnb.literal(key), 'position': loop.index, 'score': 'nb__s' ~ loop.index, 'p': p_of[key]}, p_of
    )) -%}
{%- endfor -%}
{%- set layer = namespace(rows=rows) -%}
{%- for rank in range(1, decision.ranks + 1) -%}
    {%- set names = [] -%}
    {%- for key in keys %}{% do names.append('nb__m' ~ rank ~ '_' ~ loop.index) %}{% endfor -%}
    {%- set layer.rows -%}
(
    select *, {{ sqlnb.first_best(names, 'nb__top' ~ rank, range(1, keys | length + 1) | list) }} as nb__rank{{ rank }}
    from (
        select *, greatest({{ names | join(', ') }}) as nb__top{{ rank }}
        from (
            select * {%- for name in names %},
                {{ merits[loop.index0] if rank == 1 else 'case when nb__rank' ~ (rank - 1) ~ ' <> ' ~ loop.index ~ ' then nb__m' ~ (rank - 1) ~ '_' ~ loop.index ~ ' end' }} as {{ name }}
            {%- endfor %}
            from {{ layer.rows }}
            {{ sqlnb.fenced() }}
        ) as nb__merits
        {{ sqlnb.fenced() }}
    ) as nb__tops
    {{ sqlnb.fenced() }}
) as nb__ranked
    {%- endset -%}
{%- endfor -%}
{{ layer.rows }}
{%- endmacro %}

{#- The outcome of the first of `merits` that is tied for `best`. -#}
{% macro first_best(merits, best, outcomes) -%}
    case
        {%- for merit in merits %}
        when {{ sqlnb.is_tied(merit, best) }} then {{ outcomes[loop.index0] }}
        {%- endfor %}
    end
{%- endmacro %}

{% macro chosen(position, outcomes) -%}
    case {{ position }} {%- for outcome in outcomes %} when {{ loop.index }} then {{ outcome }}{% endfor %} end
{%- endmacro %}
