# The demo's pipeline. Its variables are in the .env file beside it.
name: shop

warehouse:
  url: ${DEMO_WAREHOUSE_URL}
  user: penstock
  password: ${DEMO_PASSWORD}

sources:
  shop:
    url: ${DEMO_SHOP_URL}
    user: penstock
    password: ${DEMO_PASSWORD}
    tables:
      - from: public.customers
        exclude: [card_number]
        history: true
      - public.orders
      - public.order_lines

models:
  - name: revenue_by_day
    key: [day]
    sql: select order_date as day, sum(total) as revenue from {{ ref('orders') }} group by order_date

checks:
  customers:
    - pattern: {column: email, like: '%@%'}
      severity: quarantine
  orders:
    - references: {columns: [customer_id], table: customers}
    - accepted_values: {column: status, values: [open, paid, shipped]}
    - range: {column: total, min: 0}
    - name: totals match lines
      sql: |
        select o.id from {{ ref('orders') }} o
        where o.total <> (select sum(l.amount) from {{ ref('order_lines') }} l where l.order_id = o.id)

alerts:
  - webhook: ${DEMO_WEBHOOK}
