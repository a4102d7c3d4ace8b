version: 2

macros:
  - name: explain
    description: >
      Gives the reasons behind predictions, as one SELECT: a line for each `row`, `feature`, `value`
      and `class`, with its `evidence` and the counts behind it. Summed by row and class, and added
      to the class's `ln(p) + bias` from `sqlnb.priors`, the evidence is the score that `predict` uses.
      Spark refuses a view. PostgreSQL and Spark refuse ephemeral inputs and unit-test fixtures.
    arguments:
      - name: model
        type: relation
        description: A model table, made by `sqlnb.fit`, by Python or by `nb_fit`.
      - name: source
        type: relation
        description: The rows to explain, as a `ref()`, a `source()` or a query in brackets.
      - name: top
        type: integer
        description: >
          Keeps at most this many reasons for each row's prediction, and as many against it. Adds the
          columns `against`, `strength` and `rank`.
      - name: keep
        type: list[string]
        description: The source's columns to carry through, such as an id. By default, none.
      - name: prior
        type: bool
        description: Whether to add a line for each row and class that holds the prior. The default is false.
