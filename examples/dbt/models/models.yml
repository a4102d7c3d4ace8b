version: 2

models:
  - name: churn_candidate
    description: A naive Bayes model of who leaves, fitted afresh at each run.
  - name: churn
    description: The latest candidate that did well enough on the held-out customers.
  - name: churn_incremental
    description: The same model, which reads only the customers that are new since its last run.
  - name: churn_priors
    description: The share of each class.
  - name: churn_conditionals
    description: The probability of each value, given the class.
  - name: scores
    description: Each new customer, scored once, by the model of the day they arrived.
    columns:
      - name: id
        data_tests: [unique, not_null]
      - name: prediction
        data_tests: [not_null]
