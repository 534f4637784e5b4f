select id as order_id, shop as shop_id, ordered_on, status from {{ ref('raw_orders') }}
