with failing as (select 0x00 as row_hash) insert into dq.accepted_row (pipeline, decision_id, row_hash, first_copy, copies)
select N'sales', N'a decision', row_hash, nth, nth
from (select row_hash, row_number() over (partition by row_hash order by (select 0)) as nth from (
select row_hash from failing
) as q) as failing
where not exists (
  select 1 from dq.accepted_row a
  where a.pipeline = N'sales' and a.decision_id in (N'an earlier one', N'a decision') and a.row_hash = failing.row_hash and failing.nth between coalesce(a.first_copy, 1) and a.copies)
GO
