create view [sales].[orders] as select [id] from [sales_raw].[orders]
where _penstock_added <= (select run_id from dq.pointer where pipeline = N'sales')
  and (_penstock_removed is null or _penstock_removed > (select run_id from dq.pointer where pipeline = N'sales'))
GO
create view [sales].[_freshness] as select run_id, loaded_at, verdict from dq.pointer where pipeline = N'sales'
GO
drop schema [sales]
GO
create view [sales_march].[_freshness] as select run_id, loaded_at, verdict
from dq.pin where pipeline = N'sales' and pin_name = N'march'
GO
create view [sales].[orders] as select [id] from (select 1 as _penstock_stage, [id] as [id] from [sales_stage1].[orders] union all select 2 as _penstock_stage, [id] as [id] from [sales_stage2].[orders]) as stages where _penstock_stage = (select stage from dq.pointer where pipeline = N'sales')
GO
select [a], cast(null as bigint) as [secret] from (select [a], [secret] from [sales_raw].[orders]) as q where 1 = 0
GO
select run_id, loaded_at, verdict, coalesce(quarantined_rows, 0) as quarantined_rows from dq.pointer where pipeline = N'sales'
GO
