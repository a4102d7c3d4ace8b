{#- The limits, and how input is refused. -#}

{% macro limits() %}
    {{ return({'features': 2000, 'classes': 10000, 'segments': 1000000, 'ngrams': 5}) }}
{% endmacro %}

{#- Refuses bad input while rendering, before any row is read. -#}
{% macro refuse(message) %}
    {{ exceptions.raise_compiler_error('sqlnb: ' ~ message) }}
{% endmacro %}

{#- A sentence to follow "no such name". Python supplies `suggest`; dbt has nothing like it. -#}
{% macro hint(name, known) %}
    {%- set nearest = suggest(name | string, known) if suggest is defined else '' -%}
    {{ return(nearest or ' There are: ' ~ known[:30] | join(', ') ~ (', ...' if known | length > 30 else '.')) }}
{% endmacro %}

{#- The messages that have several senders. Some are known while rendering, and some only as a query runs. -#}
{% macro messages() %}
    {{ return({
        'no_option': "There is no option '{name}'.",
        'not_text': "Give the name of {purpose} as text",
        'no_column': "There is no column '{name}' to use as {purpose}.",
        'reserved': "Names such as '{name}' are reserved for sqlnb. Rename the column",
        'label_type': "The label '{name}' is of type {type}. It must hold one plain value a row.",
        'weight_type': "The weight '{name}' is of type {type}. It must hold numbers.",
        'bad_weights': "The weight {name}is negative, NULL or not finite in {count} of the rows. Weights must be 0 or more.",
        'label_as_feature': "'{name}' is the label or the weight, so it cannot be {purpose}.",
        'by_type': "'{name}' is of type {type}. A column in by must hold one plain value a row.",
        'by_as_feature': "'{name}' is in by, so it cannot be {purpose}. It is the same in all of a segment's rows.",
        'by_name': "A model's views have a column '{name}' of their own, so yours cannot be in by. Rename it.",
        'tune_by': "A model with by cannot be tuned. Leave out tune, or tune one model with those columns as features.",
        'bins_and_kind': "'{name}' has bins, so its kind cannot be {kind}.",
        'unsuited_kind': "'{name}' is of type {type}, which cannot be {kind}. Cast it, or choose another kind.",
        'bad_edges': "The bins of '{name}' must be finite upper edges in rising order, such as [30, 40] or ['2024-01-31'].",
        'too_many_features': "There are {count} features, and the limit is {limit}. Choose some with features, or pack them into one map column of the kind tokens.",
        'priors_total': "priors must add up to 1, not {total}.",
        'tune_elsewhere': "tune takes more than one SELECT. Fit with Python or the sqlnb command, and give that table to {scorer}.",
        'no_labels': "There are no rows to learn from: the source is empty, or '{label}' is NULL in every row.",
        'only_a_label': "No column is left to learn from beside the label.",
        'all_left_out': "No column is left to learn from: '{name}' was left out ({reason}). Name a kind in kinds to use it.",
        'not_a_model': "'{name}' is not a sqlnb model: it has no column '{column}'.",
        'lacking': "The model needs the {columns}, which these rows lack.{hint} Where a value is unknown, give NULL.",
        'other_type': "'{name}' {found}, but the model learned it as {family}. Cast it first.",
        'not_a_class': "{option} names '{name}', which is not a class of the model.",
        'unnamed_classes': "Name the classes in probabilities, such as {example}, so that the columns never depend on the data.",
        'two_columns': "The result would have two columns named '{name}'. Were these rows scored before? Choose the columns you want with keep or probabilities.",
        'threshold_classes': "threshold needs a model of two classes, and this one has {count}. Use costs or min_confidence.",
        'no_label_to_judge': "Evaluating needs the label '{label}', which these rows lack.",
        'plain_type': "{option} names '{name}', which is of type {type}. It must hold one plain value a row.",
        'summary_column': "per names '{name}', and the summary has a column of that name. Rename yours.",
        'nothing_to_judge': "There are no rows to evaluate: the source is empty, or no row has a label and a weight above 0.",
        'prior_type': "prior must be true or false.",
        'top_or_prior': "Choose either top or prior: only the whole explanation sums to the score.",
        'explanation_column': "An explanation has a column '{name}' of its own. Rename yours, or leave it out of keep.",
    }) }}
{% endmacro %}

{% macro message(which) %}{{ return(sqlnb.messages()[which].format(**kwargs)) }}{% endmacro %}

{#- The same in SQL, where each value is an expression of type text. -#}
{% macro sql_message(which) %}
    {%- set parts = [] -%}
    {%- for part in modules.re.split('[{}]', sqlnb.messages()[which]) -%}
        {%- if part %}{% do parts.append(sqlnb.literal(part) if loop.index is odd else kwargs[part]) %}{% endif -%}
    {%- endfor -%}
    {{ return(parts | join(' || ')) }}
{% endmacro %}

{% macro shown_rows(count) %}{{ '1 row' if count == 1 else '{:,} rows'.format(count | int) }}{% endmacro %}
