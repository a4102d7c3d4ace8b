{#- The macros that live in a DuckDB database. To add one, add an entry.

    None calls another or names a table of its own: once a database is attached, such a name would
    be looked up in the caller's database. -#}
{% macro stored_macros() %}
    {%- set model, source = {'nb__table': 'from query_table(model)'}, {'nb__source': 'from query_table(source)'} -%}
    {{ return([
        sqlnb.table_macro(
            'nb_fit', 'Learns to predict a column from the others, and gives the rows of a model.',
            ['source', 'label'], sqlnb.stored_defaults(), dict(source, nb__options=sqlnb.stored_options()), sqlnb.stored_fit()
        ),
        sqlnb.table_macro(
            'nb_predict', 'Gives each row a prediction, its confidence, and the probabilities of the classes named.',
            ['model', 'source'], {'keep': none, 'probabilities': none},
            dict(model, nb__options=sqlnb.stored_showing(), **source), sqlnb.stored_predict()
        ),
        sqlnb.table_macro(
            'nb_evaluate', 'Judges a model on labelled rows: one row of metrics, or the table that detail names.',
            ['model', 'source'], {'detail': 'summary', 'positive': none, 'weight': none, 'per': none},
            dict(model, nb__options=sqlnb.stored_judging(), **source), sqlnb.stored_evaluate()
        ),
        sqlnb.table_macro(
            'nb_explain', 'Gives the evidence of each row, feature and class, or the top reasons for and against each prediction.',
            ['model', 'source'], {'top': none, 'keep': none, 'prior': false},
            dict(model, nb__options=sqlnb.stored_explain_options(), **source), sqlnb.stored_explain()
        ),
        sqlnb.table_macro(
            'nb_priors', 'P(class).', ['model'], {}, model, sqlnb.stored_view(sqlnb.prior_view)
        ),
        sqlnb.table_macro(
            'nb_conditionals', 'P(value | class) for every feature, value and class.',
            ['model'], {}, model, sqlnb.stored_view(sqlnb.conditional_view, ordered=true)
        ),
        sqlnb.stored_macro(
            'nb_key', 'A cell as the value that nb_conditionals lists.', ['x'], {},
            sqlnb.key_of_text(sqlnb.key('x', 'text'), sqlnb.form_of('x'))
        ),
        sqlnb.stored_macro(
            'nb_tokens', 'Text as the list of values that nb_conditionals lists.', ['text'], {'ngrams': 1, 'marks': false},
            'list_filter(' ~ sqlnb.tokens(sqlnb.as_text('text'), 'ngrams', 'marks') ~ ", lambda nb__token: nb__token <> '')"
        ),
    ]) }}
{% endmacro %}

{#- Only `inputs`, which become CTEs, and what `body` splices in can see the parameters. -#}
{% macro table_macro(name, purpose, required, optional, inputs, body) %}
    {%- set query -%}
table
with {% for cte, select in inputs.items() %}{{ cte }} as not materialized ({{ select }}){{ ',\n' if not loop.last }}{% endfor %}
from query({{ sqlnb.as_string('\n' ~ body ~ '\n') }})
    {%- endset -%}
    {{ return(dict(sqlnb.stored_macro(name, purpose, required, optional, query), type='macro table')) }}
{% endmacro %}

{% macro stored_macro(name, purpose, required, optional, body) %}
    {%- set parameters = required | list -%}
    {%- for parameter, default in optional.items() -%}
        {%- do parameters.append(sqlnb.quoted(parameter) ~ ' := '
            ~ ('null' if default is none else sqlnb.literal(default) if default is string else default)) -%}
    {%- endfor -%}
    {{ return({
        'name': name, 'purpose': purpose, 'type': 'macro',
        'definition': '(' ~ parameters | join(', ') ~ ') as ' ~ body,
    }) }}
{% endmacro %}
