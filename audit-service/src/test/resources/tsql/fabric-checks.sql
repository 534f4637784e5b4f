select (avg(total))
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
GO
select (coalesce(sum([orders].[total]), 0))
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
GO
select (coalesce(sum(cast([orders].[id] as decimal(38,6))), 0))
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
GO
select (count_big(*))
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
GO
select (sum(total))
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where (id > 0)
GO
select (sum(total))
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
GO
select case when count(*) > 5 then 1 else 0 end, case when count(*) != 0 then 1 else 0 end from (
select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
) as q
GO
select count_big(*)
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 6 and _penstock_removed > 6 and _penstock_removed <= 7) as [orders]
where (id > 0)
GO
select count_big(*)
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 6 and _penstock_removed > 6 and _penstock_removed <= 7) as [orders]
where (status = 'paid')
GO
select count_big(*)
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id < 100)
GO
select count_big(*)
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
GO
select count_big(*)
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
GO
select count_big(*)
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[orders] where _penstock_added <= 5 and (_penstock_removed is null or _penstock_removed > 5)) as earlier) as [orders]
where (id > 0)
GO
select count_big(*) - count_big(distinct [id])
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where ([log].[id] is null or [log].[status] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where (exists (select 1 from (select [id], [status]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
group by [id], [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where ([log].[id] is null or [log].[status] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where (exists (select 1 from (select [id], [status]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where (exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))
group by [id], [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is not null or [orders].[status] is not null)
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] collate Latin1_General_100_CI_AS_SC_UTF8 = [orders].[status] collate Latin1_General_100_CI_AS_SC_UTF8))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and (exists (select 1 from (select [status]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and (exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[status] = [orders].[status]))
group by [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[status] = [orders].[status]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and (exists (select 1 from (select [status]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
group by [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[status] = [orders].[status]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not ([orders].[id] is null))
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not (total < (select 1000)))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id]))
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not ([orders].[id] is null))
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id]))
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 6 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 6 and _penstock_removed > 6 and _penstock_removed <= 7) as [log]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [log].[id]))) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select count_big(*) from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 6 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id], [status]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 6 and _penstock_removed > 6 and _penstock_removed <= 7) as [log]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
) as q
GO
select count_big(*) from (
select *
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[log] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [log]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(_penstock_other.[id] as varchar(50)), '|',
  datalength(_penstock_other.[status]), ':', _penstock_other.[status],
  cast(_penstock_other.[total] as varchar(50)), '|')) = hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([log].[id] as varchar(50)), '|',
  datalength([log].[status]), ':', [log].[status],
  cast([log].[total] as varchar(50)), '|'))))
) as q
GO
select count_big(*) from (
select *
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[orders] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [orders]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select count_big(*) from (
select 1 as suspect
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
group by [id], [status] having count_big(*) > 1 or ([log].[id] is null or [log].[status] is null)
) as q
GO
select count_big(*) from (
select 1 as suspect
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
group by [status] having count_big(*) > 1 and not ([orders].[status] is null)
) as q
GO
select count_big(*) from (
select 1 as suspect
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is not null or [orders].[status] is not null)
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
union all
select 1 from (select [id], [status]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 6 and _penstock_removed > 6 and _penstock_removed <= 7) as [log]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))) as gone
) as q
GO
select count_big(*) from (
select [id], [status], [total], [day]
from (select [id], [status], [total], [day], max([day]) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day] rows between unbounded preceding and 1 preceding) as _penstock_last_end, max(case when [day] is null then 1 else 0 end) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day] rows between unbounded preceding and 1 preceding) as _penstock_endless, lead([day]) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day]) as _penstock_next_start
from (select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[status] = [orders].[status]))
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] is null)
  and (exists (select 1
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] is null)))) as [orders]) as [orders]
where [day] is null or [day] < [day] or _penstock_endless = 1 or _penstock_last_end > [day] or [day] > _penstock_next_start or ([day] is null and _penstock_next_start is not null)
) as q
GO
select count_big(*) from (
select [id], [status], [total], [day]
from (select [id], [status], [total], [day], max([day]) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day] rows between unbounded preceding and 1 preceding) as _penstock_last_end, max(case when [day] is null then 1 else 0 end) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day] rows between unbounded preceding and 1 preceding) as _penstock_endless, lead([day]) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day]) as _penstock_next_start
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]) as [orders]
where [day] is null or [day] < [day] or _penstock_endless = 1 or _penstock_last_end > [day] or [day] > _penstock_next_start or ([day] is null and _penstock_next_start is not null)
) as q
GO
select count_big(*) from (
select [id], [status], [total], [day]
from (select q.*, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) as _penstock_hash, row_number() over (partition by hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) order by (select 0)) as _penstock_copy
      from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where ([log].[id] is null or [log].[status] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where (exists (select 1 from (select [id], [status]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
group by [id], [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))
) as q) as failing
where not exists (
  select 1 from dq.accepted_row a
  where a.pipeline = 'sales' and a.decision_id in ('a decision') and a.row_hash = _penstock_hash and _penstock_copy between coalesce(a.first_copy, 1) and a.copies)
) as q
GO
select count_big(*) from (
select [id], [status], [total], [day]
from (select q.*, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) as _penstock_hash, row_number() over (partition by hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) order by (select 0)) as _penstock_copy
      from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q) as failing
where not exists (
  select 1 from dq.accepted_row a
  where a.pipeline = 'sales' and a.decision_id in ('a decision') and a.row_hash = _penstock_hash and _penstock_copy between coalesce(a.first_copy, 1) and a.copies)
) as q
GO
select count_big(*) from (
select [id], [status], [total], [day], h.validfrom from (select *
from (select [id], [status], [total], [day], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[orders_history] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and ([orders].[status] is null)) h
where (h.validto is not null or not exists (select 1 from (select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and ([orders].[status] is null)) o where o.[id] = h.[id]))
  and not exists (select 1 from (select *
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day], cast([validfrom] as date) as [validfrom], cast([validto] as date) as [validto], cast([isactive] as bit) as [isactive], cast([hashdiff] as varchar(256)) as [hashdiff] from (select [id], [status], [total], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[orders_history] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [orders]
where (id > 0)
  and ([orders].[status] is null)) o where o.[id] = h.[id] and o.hashdiff = h.hashdiff)
) as q
GO
select count_big(*) from (
select case when _penstock_side = 1 then 'now' else 'before' end as _version, [id], [status], [total], [day]
from (select sides.*, _penstock_side * sum(_penstock_side) over (partition by _penstock_hash) as _penstock_surplus,
             row_number() over (partition by _penstock_hash, _penstock_side order by _penstock_side) as _penstock_copy
      from (select 1 as _penstock_side, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id < 100)
union all
select -1, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[orders] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [orders]
where (id < 100)) as sides) as counted
where _penstock_copy <= _penstock_surplus
) as q
GO
select count_big(*) from (
select case when _penstock_side = 1 then 'now' else 'before' end as _version, [id], [status], [total], [day]
from (select sides.*, _penstock_side * sum(_penstock_side) over (partition by _penstock_hash) as _penstock_surplus,
             row_number() over (partition by _penstock_hash, _penstock_side order by _penstock_side) as _penstock_copy
      from (select 1 as _penstock_side, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|',
  cast([orders].[day] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
union all
select -1, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|',
  cast([orders].[day] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 9 and (_penstock_removed is null or _penstock_removed > 9)) as [orders]) as sides) as counted
where _penstock_copy <= _penstock_surplus
) as q
GO
select count_big(*) from (
select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
) as q
GO
select count_big(*) from (
select s.snapshot_date, s.row_count, s.rows_before
from (select l.*, lag(l.row_count) over (order by l.snapshot_date) as rows_before from (select [snapshot_date], [row_count] from [sales_raw].[orders_snapshots] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) l) s
where (s.row_count = 0 and s.rows_before > 0 or s.rows_before >= 100 and 2 * s.row_count < s.rows_before)
  and exists (select 1 from (select [snapshot_date], [row_count] from [sales_raw].[orders_snapshots] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) n where n.snapshot_date = s.snapshot_date)
) as q
GO
select count_big(1), count_big(case when [orders].[id] is null or [orders].[status] is null then 1 end),
       count_big(case when (status = 'paid') then 1 end), count_big(case when (status = 'paid') then case when case when (total >= 0) then 0 else 1 end = 1 then 1 end end),
       count_big(1), count_big(case when [orders].[id] = -1 then 1 end),
       count_big(1), count_big(case when [orders].[status] not in ('open', 'it''s') then 1 end),
       count_big(1), count_big(case when [orders].[day] < '2020-01-01' or [orders].[day] > '2030-01-01' then 1 end),
       count_big(1), count_big(case when [orders].[status] is not null and try_cast([orders].[status] as decimal(38,18)) is null or try_cast([orders].[status] as decimal(38,18)) < 0 or try_cast([orders].[status] as decimal(38,18)) > 20 then 1 end),
       count_big(1), count_big(case when [orders].[status] < '2020-01-01' or [orders].[status] not like '____-__-__%' then 1 end),
       count_big(1), count_big(case when [orders].[status] not like '[a-z]%' then 1 end),
       count_big(1), count_big(case when (len((cast([orders].[status] as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1) < 1 or (len((cast([orders].[status] as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1) > 9 then 1 end)
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
GO
select count_big(1), count_big(case when [orders].[id] is null or [orders].[status] is null then 1 end),
       count_big(case when (status = 'paid') then 1 end), count_big(case when (status = 'paid') then case when case when (total >= 0) then 0 else 1 end = 1 then 1 end end),
       count_big(1), count_big(case when [orders].[id] = -1 then 1 end),
       count_big(1), count_big(case when [orders].[status] not in ('open', 'it''s') then 1 end),
       count_big(1), count_big(case when [orders].[day] < '2020-01-01' or [orders].[day] > '2030-01-01' then 1 end),
       count_big(1), count_big(case when [orders].[status] is not null and try_cast([orders].[status] as decimal(38,18)) is null or try_cast([orders].[status] as decimal(38,18)) < 0 or try_cast([orders].[status] as decimal(38,18)) > 20 then 1 end),
       count_big(1), count_big(case when [orders].[status] < '2020-01-01' or [orders].[status] not like '____-__-__%' then 1 end),
       count_big(1), count_big(case when [orders].[status] not like '[a-z]%' then 1 end),
       count_big(1), count_big(case when (len((cast([orders].[status] as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1) < 1 or (len((cast([orders].[status] as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1) > 9 then 1 end)
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 6 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] = -1)
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not ([orders].[id] is null))
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as row_hash from (
select [id], [status], [total], [day], h.validfrom from (select *
from (select [id], [status], [total], [day], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[orders_history] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and ([orders].[status] is null)) h
where (h.validto is not null or not exists (select 1 from (select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and ([orders].[status] is null)) o where o.[id] = h.[id]))
  and not exists (select 1 from (select *
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day], cast([validfrom] as date) as [validfrom], cast([validto] as date) as [validto], cast([isactive] as bit) as [isactive], cast([hashdiff] as varchar(256)) as [hashdiff] from (select [id], [status], [total], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[orders_history] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [orders]
where (id > 0)
  and ([orders].[status] is null)) o where o.[id] = h.[id] and o.hashdiff = h.hashdiff)
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as row_hash from (
select case when _penstock_side = 1 then 'now' else 'before' end as _version, [id], [status], [total], [day]
from (select sides.*, _penstock_side * sum(_penstock_side) over (partition by _penstock_hash) as _penstock_surplus,
             row_number() over (partition by _penstock_hash, _penstock_side order by _penstock_side) as _penstock_copy
      from (select 1 as _penstock_side, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id < 100)
union all
select -1, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[orders] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [orders]
where (id < 100)) as sides) as counted
where _penstock_copy <= _penstock_surplus
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as row_hash from (
select case when _penstock_side = 1 then 'now' else 'before' end as _version, [id], [status], [total], [day]
from (select sides.*, _penstock_side * sum(_penstock_side) over (partition by _penstock_hash) as _penstock_surplus,
             row_number() over (partition by _penstock_hash, _penstock_side order by _penstock_side) as _penstock_copy
      from (select 1 as _penstock_side, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|',
  cast([orders].[day] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
union all
select -1, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|',
  cast([orders].[day] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 9 and (_penstock_removed is null or _penstock_removed > 9)) as [orders]) as sides) as counted
where _penstock_copy <= _penstock_surplus
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as row_hash from (
select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[day] < '2020-01-01' or [orders].[day] > '2030-01-01')
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  cast(q.[total] as varchar(50)), '|')) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not (total < (select 1000)))
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  cast(q.[total] as varchar(50)), '|')) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (status = 'paid')
  and (case when (total >= 0) then 0 else 1 end = 1)
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ((len((cast([orders].[status] as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1) < 1 or (len((cast([orders].[status] as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1) > 9)
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is not null or [orders].[status] is not null)
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] collate Latin1_General_100_CI_AS_SC_UTF8 = [orders].[status] collate Latin1_General_100_CI_AS_SC_UTF8))
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is null or [orders].[status] is null)
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] < '2020-01-01' or [orders].[status] not like '____-__-__%')
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] is not null and try_cast([orders].[status] as decimal(38,18)) is null or try_cast([orders].[status] as decimal(38,18)) < 0 or try_cast([orders].[status] as decimal(38,18)) > 20)
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] not in ('open', 'it''s'))
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] not like '[a-z]%')
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and (exists (select 1 from (select [status]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
group by [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[status] = [orders].[status]))
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status])) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where ([log].[id] is null or [log].[status] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where (exists (select 1 from (select [id], [status]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
group by [id], [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) as row_hash from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) as row_hash from (
select [id], [status], [total], [day]
from (select [id], [status], [total], [day], max([day]) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day] rows between unbounded preceding and 1 preceding) as _penstock_last_end, max(case when [day] is null then 1 else 0 end) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day] rows between unbounded preceding and 1 preceding) as _penstock_endless, lead([day]) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day]) as _penstock_next_start
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]) as [orders]
where [day] is null or [day] < [day] or _penstock_endless = 1 or _penstock_last_end > [day] or [day] > _penstock_next_start or ([day] is null and _penstock_next_start is not null)
) as q
GO
select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[snapshot_date] as varchar(50)), '|',
  cast(q.[row_count] as varchar(50)), '|')) as row_hash from (
select s.snapshot_date, s.row_count, s.rows_before
from (select l.*, lag(l.row_count) over (order by l.snapshot_date) as rows_before from (select [snapshot_date], [row_count] from [sales_raw].[orders_snapshots] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) l) s
where (s.row_count = 0 and s.rows_before > 0 or s.rows_before >= 100 and 2 * s.row_count < s.rows_before)
  and exists (select 1 from (select [snapshot_date], [row_count] from [sales_raw].[orders_snapshots] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) n where n.snapshot_date = s.snapshot_date)
) as q
GO
select max([orders].[day])
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[day] < '1970-01-03')
GO
select max(id) from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where ([log].[id] is null or [log].[status] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where (exists (select 1 from (select [id], [status]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
group by [id], [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ((len((cast([orders].[status] as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1) < 1 or (len((cast([orders].[status] as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1) > 9)
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[day] < '2020-01-01' or [orders].[day] > '2030-01-01')
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] = -1)
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is not null or [orders].[status] is not null)
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] collate Latin1_General_100_CI_AS_SC_UTF8 = [orders].[status] collate Latin1_General_100_CI_AS_SC_UTF8))
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is null or [orders].[status] is null)
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] < '2020-01-01' or [orders].[status] not like '____-__-__%')
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] is not null and try_cast([orders].[status] as decimal(38,18)) is null or try_cast([orders].[status] as decimal(38,18)) < 0 or try_cast([orders].[status] as decimal(38,18)) > 20)
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] not in ('open', 'it''s'))
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[status] not like '[a-z]%')
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and (exists (select 1 from (select [status]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
group by [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[status] = [orders].[status]))
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not ([orders].[id] is null))
  and (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not (total < (select 1000)))
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id] and _penstock_other.[status] = [orders].[status]))
) as q
GO
select top (5) * from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (status = 'paid')
  and (case when (total >= 0) then 0 else 1 end = 1)
) as q
GO
select top (5) * from (
select *
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[log] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [log]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(_penstock_other.[id] as varchar(50)), '|',
  datalength(_penstock_other.[status]), ':', _penstock_other.[status],
  cast(_penstock_other.[total] as varchar(50)), '|')) = hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([log].[id] as varchar(50)), '|',
  datalength([log].[status]), ':', [log].[status],
  cast([log].[total] as varchar(50)), '|'))))
) as q
GO
select top (5) * from (
select *
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[orders] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [orders]
where (not exists (select 1 from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q
GO
select top (5) * from (
select [id], [status], [total], [day]
from (select [id], [status], [total], [day], max([day]) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day] rows between unbounded preceding and 1 preceding) as _penstock_last_end, max(case when [day] is null then 1 else 0 end) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day] rows between unbounded preceding and 1 preceding) as _penstock_endless, lead([day]) over (partition by [status], case when [day] is null then 1 else 0 end order by [day], case when [day] is null then 1 else 0 end, [day]) as _penstock_next_start
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]) as [orders]
where [day] is null or [day] < [day] or _penstock_endless = 1 or _penstock_last_end > [day] or [day] > _penstock_next_start or ([day] is null and _penstock_next_start is not null)
) as q
GO
select top (5) * from (
select [id], [status], [total], [day]
from (select q.*, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) as _penstock_hash, row_number() over (partition by hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) order by (select 0)) as _penstock_copy
      from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where ([log].[id] is null or [log].[status] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
where (exists (select 1 from (select [id], [status]
from (select [id], [status], [total], [day] from [sales_raw].[log] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [log]
group by [id], [status] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [log].[id] and _penstock_other.[status] = [log].[status]))
) as q) as failing
where not exists (
  select 1 from dq.accepted_row a
  where a.pipeline = 'sales' and a.decision_id in ('a decision') and a.row_hash = _penstock_hash and _penstock_copy between coalesce(a.first_copy, 1) and a.copies)
) as q
GO
select top (5) * from (
select [id], [status], [total], [day]
from (select q.*, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) as _penstock_hash, row_number() over (partition by hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|',
  datalength(q.[status]), ':', q.[status],
  cast(q.[total] as varchar(50)), '|',
  cast(q.[day] as varchar(50)), '|')) order by (select 0)) as _penstock_copy
      from (
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where ([orders].[id] is null)
union all
select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (exists (select 1 from (select [id]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [orders].[id]))
) as q) as failing
where not exists (
  select 1 from dq.accepted_row a
  where a.pipeline = 'sales' and a.decision_id in ('a decision') and a.row_hash = _penstock_hash and _penstock_copy between coalesce(a.first_copy, 1) and a.copies)
) as q
GO
select top (5) * from (
select [id], [status], [total], [day], h.validfrom from (select *
from (select [id], [status], [total], [day], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[orders_history] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and ([orders].[status] is null)) h
where (h.validto is not null or not exists (select 1 from (select *
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id > 0)
  and ([orders].[status] is null)) o where o.[id] = h.[id]))
  and not exists (select 1 from (select *
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day], cast([validfrom] as date) as [validfrom], cast([validto] as date) as [validto], cast([isactive] as bit) as [isactive], cast([hashdiff] as varchar(256)) as [hashdiff] from (select [id], [status], [total], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[orders_history] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [orders]
where (id > 0)
  and ([orders].[status] is null)) o where o.[id] = h.[id] and o.hashdiff = h.hashdiff)
) as q
GO
select top (5) * from (
select case when _penstock_side = 1 then 'now' else 'before' end as _version, [id], [status], [total], [day]
from (select sides.*, _penstock_side * sum(_penstock_side) over (partition by _penstock_hash) as _penstock_surplus,
             row_number() over (partition by _penstock_hash, _penstock_side order by _penstock_side) as _penstock_copy
      from (select 1 as _penstock_side, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
where (id < 100)
union all
select -1, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[orders] where _penstock_added <= 5 and _penstock_removed > 5 and _penstock_removed <= 7) as earlier) as [orders]
where (id < 100)) as sides) as counted
where _penstock_copy <= _penstock_surplus
) as q
GO
select top (5) * from (
select case when _penstock_side = 1 then 'now' else 'before' end as _version, [id], [status], [total], [day]
from (select sides.*, _penstock_side * sum(_penstock_side) over (partition by _penstock_hash) as _penstock_surplus,
             row_number() over (partition by _penstock_hash, _penstock_side order by _penstock_side) as _penstock_copy
      from (select 1 as _penstock_side, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|',
  cast([orders].[day] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
union all
select -1, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([orders].[id] as varchar(50)), '|',
  datalength([orders].[status]), ':', [orders].[status],
  cast([orders].[total] as varchar(50)), '|',
  cast([orders].[day] as varchar(50)), '|')) as _penstock_hash, [id], [status], [total], [day]
from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 9 and (_penstock_removed is null or _penstock_removed > 9)) as [orders]) as sides) as counted
where _penstock_copy <= _penstock_surplus
) as q
GO
select top (5) * from (
select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]
) as q
GO
select top (5) * from (
select s.snapshot_date, s.row_count, s.rows_before
from (select l.*, lag(l.row_count) over (order by l.snapshot_date) as rows_before from (select [snapshot_date], [row_count] from [sales_raw].[orders_snapshots] where _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) l) s
where (s.row_count = 0 and s.rows_before > 0 or s.rows_before >= 100 and 2 * s.row_count < s.rows_before)
  and exists (select 1 from (select [snapshot_date], [row_count] from [sales_raw].[orders_snapshots] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) n where n.snapshot_date = s.snapshot_date)
) as q
GO
with c as (select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]) select count_big(*) from (
select * from (
select c.id from c join (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[log] where _penstock_added <= 5 and (_penstock_removed is null or _penstock_removed > 5)) as earlier) p on p.id = c.id
) as q where (id > 0)
) as q
GO
with c as (select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]) select count_big(*) from (
select [id]
from (select q.*, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as _penstock_hash, row_number() over (partition by hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) order by (select 0)) as _penstock_copy
      from (
select * from (
select c.id from c join (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[log] where _penstock_added <= 5 and (_penstock_removed is null or _penstock_removed > 5)) as earlier) p on p.id = c.id
) as q where (id > 0)
) as q) as failing
where not exists (
  select 1 from dq.accepted_row a
  where a.pipeline = 'sales' and a.decision_id in ('a decision') and a.row_hash = _penstock_hash and _penstock_copy between coalesce(a.first_copy, 1) and a.copies)
) as q
GO
with c as (select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]) select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as row_hash from (
select * from (
select c.id from c join (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[log] where _penstock_added <= 5 and (_penstock_removed is null or _penstock_removed > 5)) as earlier) p on p.id = c.id
) as q where (id > 0)
) as q
GO
with c as (select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]) select top (5) * from (
select * from (
select c.id from c join (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[log] where _penstock_added <= 5 and (_penstock_removed is null or _penstock_removed > 5)) as earlier) p on p.id = c.id
) as q where (id > 0)
) as q
GO
with c as (select id from (select [id], [status], [total], [day] from [sales_raw].[orders] where _penstock_added > 5 and _penstock_added <= 7 and (_penstock_removed is null or _penstock_removed > 7)) as [orders]) select top (5) * from (
select [id]
from (select q.*, hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) as _penstock_hash, row_number() over (partition by hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(q.[id] as varchar(50)), '|')) order by (select 0)) as _penstock_copy
      from (
select * from (
select c.id from c join (select cast([id] as int) as [id], cast([status] as varchar(40)) as [status], cast([total] as decimal(10,2)) as [total], cast(null as date) as [day] from (select [id], [status], [total] from [sales_raw].[log] where _penstock_added <= 5 and (_penstock_removed is null or _penstock_removed > 5)) as earlier) p on p.id = c.id
) as q where (id > 0)
) as q) as failing
where not exists (
  select 1 from dq.accepted_row a
  where a.pipeline = 'sales' and a.decision_id in ('a decision') and a.row_hash = _penstock_hash and _penstock_copy between coalesce(a.first_copy, 1) and a.copies)
) as q
GO
