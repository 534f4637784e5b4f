select id as shop_id, name from {{ ref('raw_shops') }}
