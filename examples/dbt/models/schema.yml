models:
  - name: stg_payments
    columns:
      - {name: payment_id, data_tests: [unique, not_null]}
      - name: method
        data_tests:
          - accepted_values: {arguments: {values: [card, transfer, cash]}}
  - name: orders
    description: One row for each order, with what has been paid for it.
    columns:
      - {name: order_id, data_tests: [unique, not_null]}
      - name: shop_id
        data_tests:
          - relationships: {arguments: {to: ref('shops'), field: shop_id}}
      - {name: paid, description: In euros.}
  - name: shops
    description: The shops that we deliver to.
    columns:
      - {name: shop_id, data_tests: [unique, not_null]}
      - name: last_order
        data_tests:
          - not_null: {config: {warn_if: "> 3", error_if: "> 5"}}
  - name: payments
    config: {contract: {enforced: true}, on_schema_change: fail}
    columns:
      - {name: payment_id, data_type: integer, constraints: [{type: primary_key}]}
      - {name: order_id, data_type: integer}
      - {name: method, data_type: text}
      - {name: amount, data_type: "numeric(10, 2)"}
