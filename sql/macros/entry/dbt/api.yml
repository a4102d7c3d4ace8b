version: 2

macros:
  - name: fit
    description: |
      Trains a naive Bayes model, as one SELECT. Materialize it as a table: that table is the whole
      model, and works from Python and plain SQL too. On Spark, a model with binned features cannot
      be a view. PostgreSQL and Spark refuse ephemeral inputs and unit-test fixtures. Further
      options:

      - `features`: The columns to learn from. By default, every other column.
      - `exclude`: Columns to leave out.
      - `by`: A column, or a list of them. Each value gets a model of its own, in the same table,
        and other macros find it from each row's columns.
      - `kinds`: Column to `categorical`, `binned`, `gaussian`, `text` or `tokens`. Other columns'
        kinds are inferred. For an ephemeral source or a unit-test fixture, name every feature.
      - `numeric`: The kind of number columns not in `kinds`, `binned` (the default), `gaussian` or
        `categorical`.
      - `bins`: Column to upper edges: `{'age': [30, 40]}` gives `<=30`, `(30, 40]` and `>40`. By
        default they are learned.
      - `alpha`: Additive smoothing, 0 or more. Without it, 1 for a feature of up to 32 values, and
        less where values are many.
      - `priors`: `'uniform'`, or class to probability. By default, the classes' frequencies.
      - `weight`: A column of row weights.
      - `missing`: With `skip` (the default) NULL is no evidence. With `value` it is a value of its
        own.
      - `text_model`: `multinomial` (the default), `bernoulli` or `complement`.
      - `ngrams`: The longest run of words that counts as a token, from 1 (the default) to 5.
      - `min_count`: Tokens seen fewer times than this are no evidence. The default is 1.
      - `tune`: Must be false here. Tune with Python or the `sqlnb` command, and score with that
        table as a source.
    arguments:
      - name: source
        type: relation
        description: The training rows, as a `ref()`, a `source()` or a query in brackets.
      - name: label
        type: string
        description: The column to learn. Rows where it is NULL are left out.

  - name: predict
    description: |
      Scores rows, as one SELECT: the kept columns, `prediction`, `confidence` and a `p_` column for
      each class in `probabilities`. A table or incremental model has the model written into its
      query, which is fastest. A view reads the model each time, and so follows a refit. Spark
      refuses a view. PostgreSQL and Spark refuse ephemeral inputs and unit-test fixtures. Further
      options:

      - `threshold`: For two classes, the probability from which one is predicted, such as `{'yes':
        0.3}`. A bare number is for the class that sorts last.
      - `costs`: True class to the cost of missing it, such as `{'fraud': 20}`, or to a cost for
        each answer. The cheapest answer is predicted.
      - `min_confidence`: The confidence below which `prediction` is NULL.
      - `top_k`: How many of the best classes to give for each row. The default is 1.
    arguments:
      - name: model
        type: relation
        description: A model table, made by `sqlnb.fit`, by Python or by `nb_fit`.
      - name: source
        type: relation
        description: The rows to score, as a `ref()`, a `source()` or a query in brackets.
      - name: keep
        type: list[string]
        description: The source's columns to carry through. By default, all.
      - name: probabilities
        type: list[any]
        description: The classes that get a `p_` column. By default none, so that columns never depend on the data.
      - name: where
        type: string
        description: A SQL condition that chooses the rows to score.
      - name: new_by
        type: any
        description: A key column, or a list of them. An incremental model scores only the rows whose key it lacks. A NULL key is an error.

  - name: priors
    description: A row for each class of a model, with `class`, `n`, `p` and the tuned `bias`. Here and in `conditionals`, `features` and `drift`, any `by` columns come first.
    arguments:
      - &model
        name: model
        type: relation
        description: A model table.

  - name: conditionals
    description: >
      A row for each feature, value and class of a model, with `n`, `p`, `log_p` and `weight`,
      `lower` and `upper` for bins, and `mean` and `variance` for Gaussians.
    arguments:
      - *model
      - name: ordered
        type: bool
        description: Whether to sort the rows by feature, value and class. The default is false.

  - name: features
    description: >
      A row for each column that training considered, with its `kind`, the `reason` for that, its
      `importance`, and whether it `gives_away` the label.
    arguments:
      - *model

  - name: drift
    description: >
      A row for each feature: whether it has `drifted` since training, the `reason`, its `psi`, and
      its rates of NULL and of unseen values. Inputs cannot be ephemeral.
    arguments:
      - *model
      - name: source
        type: relation
        description: The rows to compare, as a `ref()`, a `source()` or a query in brackets. They need no label.
