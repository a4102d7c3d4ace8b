packages:
  - local: ../../sql
