select s.shop_id, s.name, count(o.order_id) as orders, max(o.ordered_on) as last_order
from {{ ref('stg_shops') }} s
left join {{ ref('orders') }} o on o.shop_id = s.shop_id
group by s.shop_id, s.name
