select id as payment_id, order_id, method, cast(cents / 100.0 as numeric(10, 2)) as amount from {{ ref('raw_payments') }}
