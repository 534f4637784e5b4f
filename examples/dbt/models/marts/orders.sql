select o.order_id, o.shop_id, o.ordered_on, o.status, coalesce(sum(p.amount), 0) as paid
from {{ ref('stg_orders') }} o
left join {{ ref('stg_payments') }} p on p.order_id = o.order_id
group by o.order_id, o.shop_id, o.ordered_on, o.status
