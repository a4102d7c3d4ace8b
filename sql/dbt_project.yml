name: sqlnb
version: 0.1.0
config-version: 2
require-dbt-version: [">=1.12.0", "<2.0.0"]
macro-paths: [macros]
