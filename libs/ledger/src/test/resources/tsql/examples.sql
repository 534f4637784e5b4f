insert into [dq].[fence_sales_load] (token, held, writes) values (0, 0, 0)
GO
select f.token, f.held, f.writes,
       (select count(*) from dq.heartbeat h where h.pipeline = ? and h.step = ? and h.token = f.token)
from [dq].[fence_sales_load] f
GO
update [dq].[fence_sales_load] set token = token + 1, held = 1 where token = ? and writes = ?
GO
update [dq].[fence_sales_load] set writes = writes + 1, held = ? where token = ?
GO
update [dq].[fence_sales_load] set held = 0 where token = ?
GO
select max(run_id) as run_id from dq.audit_run where pipeline = 's'
GO
select distinct reason from dq.decision where reason is not null and pipeline = ?
GO
