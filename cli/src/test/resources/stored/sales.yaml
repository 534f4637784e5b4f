# The end of a pipeline file, from its second source on. It has every kind of check, since manifests store each by its fields.
  drops:
    type: files
    settle: 0s
    tables:
      - {name: accounts, from: "accounts_{date}.csv", key: [id], history: true, dimension: dim_account, vault: {hub: account}}
models:
  - {name: totals, key: [customer_id], sql: "select customer_id, sum(total) as total from {{ ref('orders') }} group by 1"}
publish: {keep: 36500d}
checks:
  accounts:
    - not_null: [tier]
  orders:
    - unique: [customer_id, placed]
    - unknown_member: {column: customer_id, value: -1}
    - accepted_values: {column: status, values: [open, paid]}
    - {name: positive, range: {column: total, min: 0}}
    - {name: none, sql: select 1 where false, severity: warn}
    - {expression: total < 1000, where: status = 'open', tolerate: 1%}
    - pattern: {column: status, regex: "^[a-z]+$"}
    - length: {column: status, max: 10}
    - no_overlap: {from: placed, to: due, per: [id]}
    - row_count: {min: 1}
    - row_count_change: {max_drop: 50%}
    - deleted_share: {max: 50%}
    - freshness: {column: placed, max_age: 36500d}
    - aggregate: {of: sum(total), min: 0}
    - equal_aggregates: {of: sum(total), table: totals, to: sum(total)}
    - reconcile: {sum: [total]}
    - anomaly: {of: avg(total), min_runs: 7}
  customers:
    - unchanged: published
