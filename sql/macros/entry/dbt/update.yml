version: 2

macros:
  - name: fit_incrementally
    description: >
      Fits on the first run, and afterwards adds only the rows that are new. A run fails
      if rows came too late to be counted, or if the label or an option has changed. It takes the options
      of `fit`, and needs `materialized='incremental', incremental_strategy='delete+insert',
      unique_key='part'`. It is not available on Spark, whose adapter lacks that strategy.
    arguments:
      - name: source
        type: relation
        description: All the training rows, as a `ref()`, a `source()` or a query in brackets.
      - name: label
        type: string
        description: The column to learn. Rows where it is NULL are left out.
      - name: watermark
        type: string
        description: A column that is higher in each new row than in any row of an earlier run, and never NULL in a labelled row.

  - name: updated
    description: A model with more rows added to it, as one SELECT of the whole model.
    arguments: &adding
      - name: model
        type: relation
        description: A model table.
      - name: source
        type: relation
        description: Labelled rows that the model has not counted, as a `ref()`, a `source()` or a query in brackets.

  - name: update
    description: The same as `updated`. dbt reaches it only as `sqlnb['update']`.
    arguments: *adding

  - name: forget
    description: >
      A model with rows taken out of it, as one SELECT of the whole model. It fails if that would
      take a count below zero or destroy a variance.
    arguments:
      - name: model
        type: relation
        description: A model table.
      - name: source
        type: relation
        description: Rows that the model has counted, with the values, label and weight that they had then.

  - name: merge
    description: The model of all the rows that several models were trained on, as one SELECT.
    arguments:
      - name: models
        type: list[relation]
        description: Untuned model tables with the same settings and features.
