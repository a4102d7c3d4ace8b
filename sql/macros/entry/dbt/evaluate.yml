version: 2

macros:
  - name: evaluate
    description: >
      Judges a model on labelled rows, as one SELECT: a row with `rows`, `accuracy`, `baseline`,
      `auc`, `log_loss` and the other metrics. A view follows a refit, but Spark refuses one.
      PostgreSQL and Spark refuse ephemeral inputs and unit-test fixtures. It also takes the
      options of `test_metric`, from `positive` on.
    arguments:
      - &model
        name: model
        type: relation
        description: A model table.
      - &source
        name: source
        type: relation
        description: Labelled rows, as a `ref()`, a `source()` or a query in brackets.
      - name: detail
        type: string
        description: "`summary` (the default), `confusion`, `per_class`, `calibration`, `lift` or `roc`."

  - name: test_metric
    description: >
      The generic test `sqlnb.metric`, for a model table. It fails when a metric on labelled rows is
      under its floor, over its ceiling, or undefined.
    arguments:
      - *model
      - *source
      - &metric
        name: metric
        type: string
        description: One of the metrics that `evaluate` gives, such as `accuracy`, `auc` or `log_loss`.
      - &at_least
        name: at_least
        type: float
        description: The floor, for a metric where higher is better.
      - &at_most
        name: at_most
        type: float
        description: The ceiling, for `log_loss`, `brier`, `calibration_error` and `cost`.
      - name: positive
        type: any
        description: The class that AUC, precision, recall and calibration are for. By default, the last of two.
      - name: weight
        type: any
        description: A column of row weights, or false. By default, the model's own if the rows have it.
      - name: threshold
        type: any
        description: "With two classes, `{'yes': 0.3}` answers yes from that probability on."
      - name: costs
        type: dict[any, any]
        description: True class to the cost of missing it. The answer is the one of least expected cost.
      - name: min_confidence
        type: float
        description: Abstains below this probability. `coverage` is the share of rows answered.
      - name: top_k
        type: integer
        description: Gives `top_k_accuracy`, the share of rows whose class is among this many best answers.
      - name: per
        type: string
        description: A column. The summary has a row for each of its values, and a bound must hold for each.

  - name: promoted
    description: >
      Selects a candidate model if a metric on labelled rows keeps to its bound, and fails if not.
      Materialize it as a table: that then keeps its last good model, and dbt skips all that reads it.
      It also takes the options of `test_metric`, from `positive` on.
    arguments:
      - name: candidate
        type: relation
        description: A model table.
      - *source
      - *metric
      - *at_least
      - *at_most
