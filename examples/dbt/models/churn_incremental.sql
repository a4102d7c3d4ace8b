{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='part') }}

{{ sqlnb.fit_incrementally(ref('customers'), label='churned', watermark='id') }}
