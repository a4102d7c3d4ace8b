{{ sqlnb.priors(ref('churn')) }}
