{{ config(materialized='incremental') }}

{{ sqlnb.predict(ref('churn'), ref('new_customers'), keep=['id'], probabilities=['yes'], new_by='id') }}
