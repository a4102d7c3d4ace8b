{{ config(materialized='table') }}

{{ sqlnb.promoted(ref('churn_candidate'), ref('holdout'), metric='accuracy', at_least=0.7) }}
