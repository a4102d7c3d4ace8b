{#- Decisions in the wide form, made within each row. -#}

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
