# Uses every key, so that the schema can be held against the reader.
name: sales
azure: {auth: service_principal, tenant: t, client: c, secret: s}
warehouse: {type: postgres, url: "jdbc:postgresql://db.example.com/warehouse", user: penstock, password: "${PASSWORD:-x}"}
sources:
  erp:
    url: jdbc:sqlserver://erp.example.com;databaseName=erp
    tables: [SalesLT.*]
    new_columns: ignore
    allow_rounding: true
    reread: manual
    max_connections: 2
    retention: 3d
    wake_on: {eventhub: erp-changes, namespace: example.servicebus.windows.net, quiet: 30s, at_most: 5m}
  shop:
    type: postgres
    url: jdbc:postgresql://db.example.com/shop
    user: penstock
    password: x
    skip: [public.log]
    tables:
      - public.*
      - from: public.sales_orders
        name: orders
        exclude: [card_number]
        rename: {cust_no: customer_id}
        where: order_date >= '2020-01-01'
        normalize: {state: [trim, upper]}
        mask: {email: hash}
        allow_rounding: [order_date]
        free_checks: {keys: warn, references: "off", not_emptied: error}
      - {query: select 1 as sku, name: prices, load: compare, key: [sku]}
      - {from: public.accounts, history: {ignore: [exported_at]}, dimension: dim_account, vault: {hub: account}}
      - from: public.members
        snapshot_column: as_of
        history: true
        vault: {link: membership, hubs: {account: [account_id], team: [team_id]}}
  crm:
    type: files
    settle: 1m
    marker: .done
    allow_rounding: true
    new_columns: stop
    format: {delimiter: ";", quoted: false, encoding: windows-1252, header: true, skip_lines: 2, skip_last_rows: 1}
    tables:
      - name: accounts
        from: drops/accounts_{date}.csv
        mode: snapshot
        key: [account_id]
        columns: {credit_limit: "decimal(12,2)", city: auto}
        format: {decimal: comma, date_format: [day_first, dd/MM/yy], null_values: [NA], max_expansion: 500}
        exclude: [fax]
        allow_rounding: false
        rename: {town: city}
        normalize: {city: [trim]}
        mask: {born: year}
  marts: {type: warehouse, ready_when: select max(id) from etl.finished, tables: [analytics.*], skip: [log], new_columns: add, in_place: false, allow_unaudited: [etl.*], allow_rounding: false}
transform: {command: [dbt, build], directory: dbt, env: {DBT_TARGET: prod}, timeout: 2h, watch: [dbt/models]}
models:
  - {name: days, key: [day], sql: "select order_date as day from {{ ref('orders') }}", free_checks: "off"}
free_checks: {references: warn}
check_timeout: 5m
checks:
  orders:
    - not_null: [customer_id, order_date]
    - unique: order_number
      where: status <> 'void'
      severity: warn
    - references: {columns: [customer_id], table: customers, to: [id], allow_null: false}
    - unknown_member: {column: customer_id, value: -1}
      tolerate: 1%
    - accepted_values: {column: status, values: [open, 007]}
    - range: {column: total, min: 0, max: 100.5}
    - {name: none, sql: select 1 where false, timeout: 10s}
    - expression: {sql: shipped >= ordered, allow_null: true}
    - pattern: {column: status, regex: "^[a-z]+$"}
    - length: {column: status, min: 1, max: 10}
    - no_overlap: {from: valid_from, to: valid_to, per: [id], inclusive: true}
    - unchanged: {pin: march}
    - row_count: {min: 1}
    - row_count_change: {max_drop: 10%, max_growth: 1000}
    - deleted_share: {max: 5%}
    - freshness: {column: order_date, max_age: 1d, zone: Europe/Berlin}
    - aggregate: {of: sum(total), min: 0}
    - equal_aggregates: {of: sum(total), table: lines, to: sum(amount), to_where: amount > 0}
    - reconcile: {sum: [total]}
    - anomaly: {of: avg(total), deviations: 4, min_runs: 7, window: 30}
publish:
  gate: pointer
  schema: reports
  readers: [analyst]
  keep: 30d
  refresh:
    - {workspace: Finance, model: Sales, mode: import, type: full, timeout: 1h, delay: 5s}
    - {workspace: Finance, model: Stock, objects: [Date, {table: Orders, partition: 2025}], apply_refresh_policy: false}
schedule: {cron: "0 2 * * *", zone: Australia/Sydney}
alerts:
  - webhook: https://hooks.example.com/penstock
    events: [held, failed, recovered, published]
    secret: whsec_c2VjcmV0
  - email: [data-team@example.com]
    smtp: {host: mail.example.com, port: 587, tls: starttls, from: penstock@example.com, user: u, password: p}
    include_rows: true
lakeviews:
  workspace: Finance
  lakehouse: silver
  schema: crm
  freeze_every: 7d
  allow_unaudited: true
  timeout: 1h
  tables:
    - {from: bronze.accounts, name: account, key: [id], snapshot_column: as_of, exclude: [tags], checks: [{not_null: [name]}]}
remind_after: 8h
mask_key: sixteen letters or more
late_after: 2h
due: {at: "07:00", since: "22:00", days: [mon, tue], zone: Australia/Sydney}
stuck_after: 45m
lineage: {url: "https://marquez.example.com", api_key: key, namespace: warehouse}
