{{ config(materialized='incremental') }}

{{ sqlnb.predict(
    ref('churn'), ref('new_customers'), keep=['id'], probabilities=['yes'],
    where='id not in (select id from ' ~ this ~ ')' if is_incremental()
) }}
