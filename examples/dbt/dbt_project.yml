name: churn
version: 1.0.0
config-version: 2
profile: churn

flags:
  send_anonymous_usage_stats: false
