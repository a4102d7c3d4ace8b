{{ sqlnb.conditionals(ref('churn')) }}
