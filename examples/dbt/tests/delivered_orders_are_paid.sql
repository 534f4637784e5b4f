select * from {{ ref('orders') }} where status = 'delivered' and paid = 0
