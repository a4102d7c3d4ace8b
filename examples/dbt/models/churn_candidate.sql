{{ config(materialized='table') }}

{{ sqlnb.fit(ref('customers'), label='churned', exclude=['id']) }}
