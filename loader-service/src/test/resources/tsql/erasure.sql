select 0, version, cast(null as bigint), cast(null as bigint), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.format t where 1 = 1
union all select 1, run_id, cast(null as bigint), cast(null as bigint), state, label, checks_hash, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), started_at, loaded_at, moved_at, warehouse_moved_at, cast(current_timestamp as datetimeoffset(6)) from dq.run t where pipeline = ?
union all select 2, run_id, cast(null as bigint), cast(null as bigint), manifest, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.run t where pipeline = ? and state <> 'loading' and (state = 'published' or run_id = (select max(run_id) from dq.run where pipeline = ?))
union all select 3, run_id, ordinal, seen_run, decision_id, kind, subject, reason, warehouse_login, os_user, state, outcome, valid_until, decided_at, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.decision t where pipeline = ?
union all select 4, cast(null as bigint), cast(null as bigint), cast(null as bigint), step, summary, message, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), since, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.failure t where pipeline = ?
union all select 5, ordinal, cast(null as bigint), cast(null as bigint), source_name, position, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), read_at, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.source_position t where pipeline = ? and ordinal = (select max(ordinal) from dq.source_position where pipeline = t.pipeline and source_name = t.source_name)
union all select 6, run_id, cast(null as bigint), cast(null as bigint), positions, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), current_at, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.confirmation t where pipeline = ?
union all select 7, cast(null as bigint), cast(null as bigint), cast(null as bigint), request_id, requested_by, reason, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), requested_at, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.request t where pipeline = ? and served_at is null
union all select 8, cast(null as bigint), cast(null as bigint), cast(null as bigint), table_name, column_name, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.blank_column t where pipeline = ?
union all select 9, cast(null as bigint), cast(null as bigint), cast(null as bigint), state, erasure_id, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), requested_at, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.erasure t where pipeline = ? and state in ('pending', 'waiting')
union all select 10, cast(null as bigint), cast(null as bigint), cast(null as bigint), list_id, definition, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), met_at, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.erased_table t where pipeline = ?
union all select 11, run_id, cast(null as bigint), cast(null as bigint), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), due_at, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.recheck t where pipeline = ?
union all select 12, run_id, examined_rows, cast(null as bigint), check_name, status, basis, clean_on, measured, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.check_result t where pipeline = ? and run_id = (select max(run_id) from dq.audit_run where verdict is not null and pipeline = ?)
union all select 13, first_run, cast(null as bigint), cast(null as bigint), decision_id, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.resumption t where pipeline = ?
union all select 14, run_id, cast(null as bigint), cast(null as bigint), verdict, decision_id, outcome, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.move t where pipeline = ?
union all select 15, alterations, followed, cast(null as bigint), pipeline, snapshot_name, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), shows_at, moving_to, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.snapshot t where 1 = 1
union all select 16, run_id, cast(null as bigint), cast(null as bigint), pin_name, schema_name, readers, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.pin t where pipeline = ?
union all select 17, cast(null as bigint), cast(null as bigint), cast(null as bigint), body, step, cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), cast(null as nvarchar(max)), occurred_at, cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)), cast(null as datetimeoffset(6)) from dq.outbox t where pipeline = ? and sent_at is null
GO
select top (1) * from (
select 1 as one from [sales_raw].[a] where _penstock_removed is null
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[b] where _penstock_removed is null
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[c] where _penstock_removed is null
) as q
GO
select top (1) * from (
select 1 as one from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code] from [sales_raw].[a] where _penstock_removed is null) r where (r.[id] is null)
) as q
GO
select top (1) * from (
select 1 as one from (select [id] as [id], [a] as [a], [v] as [v] from [sales_raw].[b] where _penstock_removed is null) r where (r.[id] is null)
) as q
GO
select top (1) * from (
select 1 as one from (select [id] as [id], [v] as [v] from [sales_raw].[c] where _penstock_removed is null) r where (r.[id] is null)
) as q
GO
insert into [#_penstock_scratch_1_0]
select *
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [a]
where ([a].[n] < 0)
GO
insert into [#_penstock_scratch_1_1]
select *
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [a]
where ([a].[id] is null)
union all
select *
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [a]
where (exists (select 1 from (select [id]
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [a]
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [a].[id]))
GO
insert into [#_penstock_scratch_1_2]
select *
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [b]
where ([b].[id] is null)
union all
select *
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [b]
where (exists (select 1 from (select [id]
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [b]
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [b].[id]))
GO
insert into [#_penstock_scratch_1_3]
select *
from (select [id], [v] from [sales_raw].[c] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [c]
where ([c].[id] is null)
union all
select *
from (select [id], [v] from [sales_raw].[c] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [c]
where (exists (select 1 from (select [id]
from (select [id], [v] from [sales_raw].[c] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [c]
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [c].[id]))
GO
insert into [#_penstock_scratch_1_4]
select *
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [a]
where (exists (select 1 from (select [code]
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [a]
group by [code] having count_big(*) > 1) as _penstock_other where _penstock_other.[code] = [a].[code]))
GO
select top (1) * from (
select 1 as one from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] ([id], [v], [n], [code], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted], [_penstock_added]) select cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[n] as int), cast(q.[code] as nvarchar(10)), cast(q.[_penstock_check] as nvarchar(max)), cast(q.[_penstock_cause] as nvarchar(max)), cast(q.[_penstock_since] as bigint), cast(q.[_penstock_deleted] as bigint), 1 from (
select q.* from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) q where 1 = 0
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] ([id], [a], [v], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted], [_penstock_added]) select cast(q.[id] as int), cast(q.[a] as int), cast(q.[v] as nvarchar(max)), cast(q.[_penstock_check] as nvarchar(max)), cast(q.[_penstock_cause] as nvarchar(max)), cast(q.[_penstock_since] as bigint), cast(q.[_penstock_deleted] as bigint), 1 from (
select q.* from (select [id] as [id], [a] as [a], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null) q where 1 = 0
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd] ([id], [v], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted], [_penstock_added]) select cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[_penstock_check] as nvarchar(max)), cast(q.[_penstock_cause] as nvarchar(max)), cast(q.[_penstock_since] as bigint), cast(q.[_penstock_deleted] as bigint), 1 from (
select q.* from (select [id] as [id], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed is null) q where 1 = 0
) as q
GO
select 0, run_id, state, label, checks_hash, started_at, loaded_at, moved_at, warehouse_moved_at, cast(current_timestamp as datetimeoffset(6)) from dq.run t where pipeline = ?
GO
insert into [#_penstock_scratch_1_0]
select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)
GO
select top (1) * from (
select 1 as one from [#_penstock_scratch_1_0] s group by s.[id] having count_big(*) > 1 or s.[id] is null
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[a_history] where _penstock_removed is null
) as q
GO
insert into [#_penstock_scratch_1_1]
select s.* from (select g.[id] as [id], g.[v] as [v], g.[n] as [n], g.[code] as [code] from [#_penstock_scratch_1_0] g) s where not exists (select 1 from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and case when (s.[v] = h.[v] collate Latin1_General_BIN2 and datalength(s.[v]) = datalength(h.[v]) or s.[v] is null and h.[v] is null)
  and (s.[n] = h.[n] or s.[n] is null and h.[n] is null)
  and (s.[code] = h.[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength(h.[code]) or s.[code] is null and h.[code] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_1_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_1_1]) c) s where not exists (select 1 from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and s.hashdiff = h.hashdiff)
GO
insert into [#_penstock_scratch_1_3]
select s.[id] from [#_penstock_scratch_1_2] s union all select h.[id] from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and not exists (select 1 from (select g.[id] as [id], g.[v] as [v], g.[n] as [n], g.[code] as [code] from [#_penstock_scratch_1_0] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_4]
select h.* from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_1_3] k where k.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_5]
select b.[id], b.[v], b.[n], b.[code], b.validfrom, case when s.hashdiff is null then cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)) else cast(null as datetimeoffset(6)) end, case when case when s.hashdiff is null then cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)) else cast(null as datetimeoffset(6)) end is null then cast(1 as bit) else cast(0 as bit) end, b.hashdiff from (select * from [#_penstock_scratch_1_4] where validfrom < cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6))) b left join [#_penstock_scratch_1_2] s on s.[id] = b.[id] and s.hashdiff = b.hashdiff
union all
select s.[id], s.[v], s.[n], s.[code], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), cast(null as datetimeoffset(6)), case when cast(null as datetimeoffset(6)) is null then cast(1 as bit) else cast(0 as bit) end, s.hashdiff from [#_penstock_scratch_1_2] s where not exists (select 1 from (select * from [#_penstock_scratch_1_4] where validfrom < cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6))) b where b.[id] = s.[id] and b.hashdiff = s.hashdiff)
GO
insert into [sales_raw].[a_history] ([id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select w.[id], w.[v], w.[n], w.[code], w.[validfrom], w.[validto], w.[isactive], w.[hashdiff], 1 from [#_penstock_scratch_1_5] w where not exists (select 1 from [#_penstock_scratch_1_4] o where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[n] = w.[n] or o.[n] is null and w.[n] is null)
  and (o.[code] = w.[code] collate Latin1_General_BIN2 and datalength(o.[code]) = datalength(w.[code]) or o.[code] is null and w.[code] is null)
  and (cast(o.[validfrom] as varchar(50)) = cast(w.[validfrom] as varchar(50)) or o.[validfrom] is null and w.[validfrom] is null)
  and (cast(o.[validto] as varchar(50)) = cast(w.[validto] as varchar(50)) or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
select top (1) * from (
select 1 as one from [sales_raw].[dim] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[dim] ([surrogate_key], [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to], [_penstock_added]) select cast(q.[surrogate_key] as bigint), cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[n] as int), cast(q.[code] as nvarchar(10)), cast(q.[validfrom] as datetimeoffset(6)), cast(q.[validto] as datetimeoffset(6)), cast(q.[isactive] as bit), cast(q.[hashdiff] as nvarchar(128)), cast(q.[effective_from] as datetimeoffset(6)), cast(q.[effective_to] as datetimeoffset(6)), 1 from (
select (cast(substring(hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(left(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(left(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 1, 8) as bigint) & cast(9223372036854775807 as bigint)) as surrogate_key, h.*,
  case when h.validfrom < cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) or exists (select 1 from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) e where e.[id] = h.[id] and e.validfrom < h.validfrom) then h.validfrom else cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) end as effective_from,
  coalesce(h.validto, cast(cast(N'9999-12-31 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6))) as effective_to
from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h
union all
select cast(-1 as bigint) as [surrogate_key], cast(null as int) as [id], cast(N'Unknown' as nvarchar(max)) as [v], cast(null as int) as [n], cast(null as nvarchar(10)) as [code], cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [validfrom], cast(null as datetimeoffset(6)) as [validto], cast(1 as bit) as [isactive], cast(null as nvarchar(128)) as [hashdiff], cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [effective_from], cast(cast(N'9999-12-31 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [effective_to]
) as q
GO
insert into [#_penstock_scratch_1_0]
select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)
GO
select top (1) * from (
select 1 as one from [sales_raw].[b_history] where _penstock_removed is null
) as q
GO
insert into [#_penstock_scratch_1_1]
select s.* from (select g.[id] as [id], g.[a] as [a], g.[v] as [v] from [#_penstock_scratch_1_0] g) s where not exists (select 1 from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and case when (s.[a] = h.[a] or s.[a] is null and h.[a] is null)
  and (s.[v] = h.[v] collate Latin1_General_BIN2 and datalength(s.[v]) = datalength(h.[v]) or s.[v] is null and h.[v] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_1_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:a;' + cast(datalength(cast((cast(c.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[a] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_1_1]) c) s where not exists (select 1 from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and s.hashdiff = h.hashdiff)
GO
insert into [#_penstock_scratch_1_3]
select s.[id] from [#_penstock_scratch_1_2] s union all select h.[id] from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and not exists (select 1 from (select g.[id] as [id], g.[a] as [a], g.[v] as [v] from [#_penstock_scratch_1_0] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_4]
select h.* from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_1_3] k where k.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_5]
select b.[id], b.[a], b.[v], b.validfrom, case when s.hashdiff is null then cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)) else cast(null as datetimeoffset(6)) end, case when case when s.hashdiff is null then cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)) else cast(null as datetimeoffset(6)) end is null then cast(1 as bit) else cast(0 as bit) end, b.hashdiff from (select * from [#_penstock_scratch_1_4] where validfrom < cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6))) b left join [#_penstock_scratch_1_2] s on s.[id] = b.[id] and s.hashdiff = b.hashdiff
union all
select s.[id], s.[a], s.[v], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), cast(null as datetimeoffset(6)), case when cast(null as datetimeoffset(6)) is null then cast(1 as bit) else cast(0 as bit) end, s.hashdiff from [#_penstock_scratch_1_2] s where not exists (select 1 from (select * from [#_penstock_scratch_1_4] where validfrom < cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6))) b where b.[id] = s.[id] and b.hashdiff = s.hashdiff)
GO
insert into [sales_raw].[b_history] ([id], [a], [v], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select w.[id], w.[a], w.[v], w.[validfrom], w.[validto], w.[isactive], w.[hashdiff], 1 from [#_penstock_scratch_1_5] w where not exists (select 1 from [#_penstock_scratch_1_4] o where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[a] = w.[a] or o.[a] is null and w.[a] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (cast(o.[validfrom] as varchar(50)) = cast(w.[validfrom] as varchar(50)) or o.[validfrom] is null and w.[validfrom] is null)
  and (cast(o.[validto] as varchar(50)) = cast(w.[validto] as varchar(50)) or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_1_0]
select [id], [v] from [sales_raw].[c] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)
GO
select top (1) * from (
select 1 as one from [sales_raw].[c_history] where _penstock_removed is null
) as q
GO
insert into [#_penstock_scratch_1_1]
select s.* from (select g.[id] as [id], g.[v] as [v] from [#_penstock_scratch_1_0] g) s where not exists (select 1 from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and case when (s.[v] = h.[v] collate Latin1_General_BIN2 and datalength(s.[v]) = datalength(h.[v]) or s.[v] is null and h.[v] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_1_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_1_1]) c) s where not exists (select 1 from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and s.hashdiff = h.hashdiff)
GO
insert into [#_penstock_scratch_1_3]
select s.[id] from [#_penstock_scratch_1_2] s union all select h.[id] from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and not exists (select 1 from (select g.[id] as [id], g.[v] as [v] from [#_penstock_scratch_1_0] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_4]
select h.* from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_1_3] k where k.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_5]
select b.[id], b.[v], b.validfrom, case when s.hashdiff is null then cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)) else cast(null as datetimeoffset(6)) end, case when case when s.hashdiff is null then cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)) else cast(null as datetimeoffset(6)) end is null then cast(1 as bit) else cast(0 as bit) end, b.hashdiff from (select * from [#_penstock_scratch_1_4] where validfrom < cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6))) b left join [#_penstock_scratch_1_2] s on s.[id] = b.[id] and s.hashdiff = b.hashdiff
union all
select s.[id], s.[v], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), cast(null as datetimeoffset(6)), case when cast(null as datetimeoffset(6)) is null then cast(1 as bit) else cast(0 as bit) end, s.hashdiff from [#_penstock_scratch_1_2] s where not exists (select 1 from (select * from [#_penstock_scratch_1_4] where validfrom < cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6))) b where b.[id] = s.[id] and b.hashdiff = s.hashdiff)
GO
insert into [sales_raw].[c_history] ([id], [v], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select w.[id], w.[v], w.[validfrom], w.[validto], w.[isactive], w.[hashdiff], 1 from [#_penstock_scratch_1_5] w where not exists (select 1 from [#_penstock_scratch_1_4] o where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (cast(o.[validfrom] as varchar(50)) = cast(w.[validfrom] as varchar(50)) or o.[validfrom] is null and w.[validfrom] is null)
  and (cast(o.[validto] as varchar(50)) = cast(w.[validto] as varchar(50)) or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
select top (1) * from (
select 1 as one from [sales_raw].[other] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[other] ([surrogate_key], [id], [v], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to], [_penstock_added]) select cast(q.[surrogate_key] as bigint), cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[validfrom] as datetimeoffset(6)), cast(q.[validto] as datetimeoffset(6)), cast(q.[isactive] as bit), cast(q.[hashdiff] as nvarchar(128)), cast(q.[effective_from] as datetimeoffset(6)), cast(q.[effective_to] as datetimeoffset(6)), 1 from (
select (cast(substring(hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(left(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(left(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 1, 8) as bigint) & cast(9223372036854775807 as bigint)) as surrogate_key, h.*,
  case when h.validfrom < cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) or exists (select 1 from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) e where e.[id] = h.[id] and e.validfrom < h.validfrom) then h.validfrom else cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) end as effective_from,
  coalesce(h.validto, cast(cast(N'9999-12-31 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6))) as effective_to
from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h
union all
select cast(-1 as bigint) as [surrogate_key], cast(null as int) as [id], cast(N'Unknown' as nvarchar(max)) as [v], cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [validfrom], cast(null as datetimeoffset(6)) as [validto], cast(1 as bit) as [isactive], cast(null as nvarchar(128)) as [hashdiff], cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [effective_from], cast(cast(N'9999-12-31 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [effective_to]
) as q
GO
insert into [#_penstock_scratch_1_0]
select v.[one_hk], v.[id], v.[effective_date], v.[record_source] from (select [one_hk] as [one_hk], [id] as [id], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_one] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_1]
select f.[one_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[one_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 when cast(N'crm.b' as nvarchar(400)) then 1 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h
union all
select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[a] as [id], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h) s) f
where f._penstock_rank = 1
GO
insert into [sales_raw].[hub_one] ([one_hk], [id], [effective_date], [load_date], [record_source], _penstock_added) select w.[one_hk], w.[id], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], 1 from [#_penstock_scratch_1_1] w where not exists (select 1 from [#_penstock_scratch_1_0] o where o.[one_hk] = w.[one_hk] and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null) and case when (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[hub_one] where _penstock_removed is null
GO
insert into [#_penstock_scratch_1_0]
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h
GO
insert into [#_penstock_scratch_1_1]
select v.[one_hk], v.[effective_date], v.[record_source], v.[hashdiff], v.[is_deleted], v.[v], v.[n], v.[code] from (select [one_hk] as [one_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source], [hashdiff] as [hashdiff], [is_deleted] as [is_deleted], [v] as [v], [n] as [n], [code] as [code] from [sales_raw].[sat_a] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_2]
select h._penstock_hash as [one_hk], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source], h.[hashdiff] as [hashdiff], cast(0 as bit) as [is_deleted], h.[v] as [v], h.[n] as [n], h.[code] as [code] from [#_penstock_scratch_1_0] h
union all
select h._penstock_hash as [one_hk], h.validto as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source], cast(null as nvarchar(128)) as [hashdiff], cast(1 as bit) as [is_deleted], cast(null as nvarchar(max)) as [v], cast(null as int) as [n], cast(null as nvarchar(10)) as [code] from [#_penstock_scratch_1_0] h where h.validto is not null and not exists (select 1 from [#_penstock_scratch_1_0] n where n._penstock_hash = h._penstock_hash and n.validfrom = h.validto)
GO
insert into [sales_raw].[sat_a] ([one_hk], [effective_date], [load_date], [record_source], [hashdiff], [is_deleted], [v], [n], [code], _penstock_added) select w.[one_hk], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], w.[hashdiff], w.[is_deleted], w.[v], w.[n], w.[code], 1 from [#_penstock_scratch_1_2] w where not exists (select 1 from [#_penstock_scratch_1_1] o where o.[one_hk] = w.[one_hk] and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null) and o.[effective_date] = w.[effective_date] and case when (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (o.[is_deleted] = w.[is_deleted] or o.[is_deleted] is null and w.[is_deleted] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[n] = w.[n] or o.[n] is null and w.[n] is null)
  and (o.[code] = w.[code] collate Latin1_General_BIN2 and datalength(o.[code]) = datalength(w.[code]) or o.[code] is null and w.[code] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[sat_a] where _penstock_removed is null
GO
insert into [#_penstock_scratch_1_0]
select v.[two_hk], v.[id], v.[effective_date], v.[record_source] from (select [two_hk] as [two_hk], [id] as [id], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_two] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_1]
select f.[two_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[two_hk] order by s.effective_date, case s.record_source when cast(N'crm.b' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [two_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h) s) f
where f._penstock_rank = 1
GO
insert into [sales_raw].[hub_two] ([two_hk], [id], [effective_date], [load_date], [record_source], _penstock_added) select w.[two_hk], w.[id], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], 1 from [#_penstock_scratch_1_1] w where not exists (select 1 from [#_penstock_scratch_1_0] o where o.[two_hk] = w.[two_hk] and (o.[two_hk] = w.[two_hk] collate Latin1_General_BIN2 and datalength(o.[two_hk]) = datalength(w.[two_hk]) or o.[two_hk] is null and w.[two_hk] is null) and case when (o.[two_hk] = w.[two_hk] collate Latin1_General_BIN2 and datalength(o.[two_hk]) = datalength(w.[two_hk]) or o.[two_hk] is null and w.[two_hk] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[hub_two] where _penstock_removed is null
GO
insert into [#_penstock_scratch_1_0]
select v.[l_hk], v.[one_hk], v.[two_hk], v.[effective_date], v.[record_source] from (select [l_hk] as [l_hk], [one_hk] as [one_hk], [two_hk] as [two_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[link_l] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_1]
select f.[l_hk], f.[one_hk], f.[two_hk], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[l_hk] order by s.effective_date, case s.record_source when cast(N'crm.b' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [l_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [two_hk], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h) s) f
where f._penstock_rank = 1
GO
insert into [sales_raw].[link_l] ([l_hk], [one_hk], [two_hk], [effective_date], [load_date], [record_source], _penstock_added) select w.[l_hk], w.[one_hk], w.[two_hk], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], 1 from [#_penstock_scratch_1_1] w where not exists (select 1 from [#_penstock_scratch_1_0] o where o.[l_hk] = w.[l_hk] and (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null) and case when (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null)
  and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (o.[two_hk] = w.[two_hk] collate Latin1_General_BIN2 and datalength(o.[two_hk]) = datalength(w.[two_hk]) or o.[two_hk] is null and w.[two_hk] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[link_l] where _penstock_removed is null
GO
insert into [#_penstock_scratch_1_0]
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h
GO
insert into [#_penstock_scratch_1_1]
select v.[l_hk], v.[effective_date], v.[record_source], v.[hashdiff], v.[is_deleted], v.[v] from (select [l_hk] as [l_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source], [hashdiff] as [hashdiff], [is_deleted] as [is_deleted], [v] as [v] from [sales_raw].[sat_b] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_2]
select h._penstock_hash as [l_hk], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source], h.[hashdiff] as [hashdiff], cast(0 as bit) as [is_deleted], h.[v] as [v] from [#_penstock_scratch_1_0] h
union all
select h._penstock_hash as [l_hk], h.validto as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source], cast(null as nvarchar(128)) as [hashdiff], cast(1 as bit) as [is_deleted], cast(null as nvarchar(max)) as [v] from [#_penstock_scratch_1_0] h where h.validto is not null and not exists (select 1 from [#_penstock_scratch_1_0] n where n._penstock_hash = h._penstock_hash and n.validfrom = h.validto)
GO
insert into [sales_raw].[sat_b] ([l_hk], [effective_date], [load_date], [record_source], [hashdiff], [is_deleted], [v], _penstock_added) select w.[l_hk], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], w.[hashdiff], w.[is_deleted], w.[v], 1 from [#_penstock_scratch_1_2] w where not exists (select 1 from [#_penstock_scratch_1_1] o where o.[l_hk] = w.[l_hk] and (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null) and o.[effective_date] = w.[effective_date] and case when (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (o.[is_deleted] = w.[is_deleted] or o.[is_deleted] is null and w.[is_deleted] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[sat_b] where _penstock_removed is null
GO
select top (1) * from (
select 1 as one from [sales_raw].[m] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[m] ([v], [_penstock_added]) select cast(q.[v] as nvarchar(max)), 1 from (
select v from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [a]
) as q
GO
select top (1) * from (
select 1 as one from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) r where (r.[id] is null)
) as q
GO
insert into [#_penstock_scratch_2_0]
select r.* from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code] from [sales_raw].[a] where _penstock_removed is null) r where (r.[id] is null)
GO
delete from [sales_raw].[a] where _penstock_added + 0 = 2 and _penstock_removed is null and ([sales_raw].[a].[id] is null)
GO
delete from [sales_raw].[a] where _penstock_added + 0 = 2 and _penstock_removed + 0 = 2 and ([sales_raw].[a].[id] is null)
GO
update [sales_raw].[a] set _penstock_removed = null where _penstock_removed + 0 = 2 and ([sales_raw].[a].[id] is null)
GO
update [sales_raw].[a] set _penstock_removed = 2 where _penstock_removed is null and ([sales_raw].[a].[id] is null)
GO
select top (1) * from (
select 1 as one from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) r where (r.[id] is null)
) as q
GO
select top (1) * from (
select 1 as one from (select [id], [v] from [sales_raw].[c] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) r where (r.[id] is null)
) as q
GO
insert into [#_penstock_scratch_2_1]
select *
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [a]
where ([a].[n] < 0)
GO
insert into [#_penstock_scratch_2_4]
select f.[id],
  case when max(case when h._penstock_check is not null then 1 else 0 end) = 1 then 3
       when min(case when v.[id] is null or not (case when (f.[id] = v.[id] or f.[id] is null and v.[id] is null)
  and (f.[n] = v.[n] or f.[n] is null and v.[n] is null) then 1 else 0 end = 1) then 0 else 1 end) = 0 then 1
       when min(case when case when (f.[id] = v.[id] or f.[id] is null and v.[id] is null)
  and (f.[v] = v.[v] collate Latin1_General_BIN2 and datalength(f.[v]) = datalength(v.[v]) or f.[v] is null and v.[v] is null)
  and (f.[n] = v.[n] or f.[n] is null and v.[n] is null)
  and (f.[code] = v.[code] collate Latin1_General_BIN2 and datalength(f.[code]) = datalength(v.[code]) or f.[code] is null and v.[code] is null) then 1 else 0 end = 1 then 1 else 0 end) = 0 or count_big(*) > 1 then 2 else 3 end,
  max(case when h._penstock_check is not null then 1 else 0 end), max(case when v.[id] is null then 0 else 1 end), cast(null as bigint)
from [#_penstock_scratch_2_1] f left join [#_penstock_scratch_2_2] h on f.[id] = h.[id] left join (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) v on f.[id] = v.[id] 
where not (f.[id] is null) group by f.[id]
GO
insert into [#_penstock_scratch_2_5]
select b.[id] from [#_penstock_scratch_2_4] b where 1 = 1 and b._penstock_was_held = 0
GO
insert into [#_penstock_scratch_2_0]
select r.[id], r.[v], r.[n], r.[code] from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code] from [sales_raw].[a] where _penstock_removed is null) r where exists (select 1 from [#_penstock_scratch_2_5] k where k.[id] = r.[id])
GO
insert into [#_penstock_scratch_2_2]
select b.[id], 0, coalesce(b._penstock_cause, 0) from [#_penstock_scratch_2_4] b where 1 = 1 and b._penstock_was_held = 0
GO
insert into [#_penstock_scratch_2_3]
select b.[id] from [#_penstock_scratch_2_4] b where 1 = 1 and (b._penstock_blame = 3 or b._penstock_verified = 0)
GO
insert into [#_penstock_scratch_2_6]
select b.[id] from [#_penstock_scratch_2_4] b where 1 = 1
GO
insert into [#_penstock_scratch_2_7]
select r.[id], r.[v], r.[n], r.[code] from (select v.* from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) v where not exists (select 1 from [#_penstock_scratch_2_3] o where o.[id] = v.[id])) r where exists (select 1 from [#_penstock_scratch_2_6] k where k.[id] = r.[id])
GO
delete from [sales_raw].[a] where _penstock_added + 0 = 2 and _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_6] k where k.[id] = [sales_raw].[a].[id])
GO
delete from [sales_raw].[a] where _penstock_added + 0 = 2 and _penstock_removed + 0 = 2 and exists (select 1 from [#_penstock_scratch_2_6] k where k.[id] = [sales_raw].[a].[id])
GO
update [sales_raw].[a] set _penstock_removed = null where _penstock_removed + 0 = 2 and exists (select 1 from [#_penstock_scratch_2_6] k where k.[id] = [sales_raw].[a].[id])
GO
insert into [#_penstock_scratch_2_8]
select r.[id] from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code] from [sales_raw].[a] where _penstock_removed is null) r join [#_penstock_scratch_2_7] w on r.[id] = w.[id] group by r.[id] having count_big(*) = 1 and min(case when case when (r.[id] = w.[id] or r.[id] is null and w.[id] is null)
  and (r.[v] = w.[v] collate Latin1_General_BIN2 and datalength(r.[v]) = datalength(w.[v]) or r.[v] is null and w.[v] is null)
  and (r.[n] = w.[n] or r.[n] is null and w.[n] is null)
  and (r.[code] = w.[code] collate Latin1_General_BIN2 and datalength(r.[code]) = datalength(w.[code]) or r.[code] is null and w.[code] is null) then 1 else 0 end = 1 then 1 else 0 end) = 1
GO
update [sales_raw].[a] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_6] k where [sales_raw].[a].[id] = k.[id] and not exists (select 1 from [#_penstock_scratch_2_8] u where u.[id] = k.[id]))
GO
insert into [sales_raw].[a] ([id], [v], [n], [code], _penstock_added) select r.[id], r.[v], r.[n], r.[code], 2 from [#_penstock_scratch_2_7] r where not exists (select 1 from [#_penstock_scratch_2_8] u where u.[id] = r.[id])
GO
insert into [#_penstock_scratch_2_9]
select *
from (select r.[id], r.[v], r.[n], r.[code] from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code] from [sales_raw].[a] where _penstock_removed is null) r where exists (select 1 from [#_penstock_scratch_2_2] k where k.[id] = r.[id])) as [a]
where ([a].[n] < 0)
GO
insert into [#_penstock_scratch_2_10]
select *
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [a]
where ([a].[id] is null)
union all
select *
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [a]
where (exists (select 1 from (select [id]
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [a]
where (exists (select 1 from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as _penstock_other where _penstock_other.[id] = [a].[id]))
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [a].[id]))
GO
insert into [#_penstock_scratch_2_11]
select f.[id],
  case when max(case when h._penstock_check is not null then 1 else 0 end) = 1 then 3
       when min(case when v.[id] is null or not (case when (f.[id] = v.[id] or f.[id] is null and v.[id] is null)
  and (f.[v] = v.[v] collate Latin1_General_BIN2 and datalength(f.[v]) = datalength(v.[v]) or f.[v] is null and v.[v] is null)
  and (f.[n] = v.[n] or f.[n] is null and v.[n] is null)
  and (f.[code] = v.[code] collate Latin1_General_BIN2 and datalength(f.[code]) = datalength(v.[code]) or f.[code] is null and v.[code] is null) then 1 else 0 end = 1) then 0 else 1 end) = 0 then 1
       when min(case when case when (f.[id] = v.[id] or f.[id] is null and v.[id] is null)
  and (f.[v] = v.[v] collate Latin1_General_BIN2 and datalength(f.[v]) = datalength(v.[v]) or f.[v] is null and v.[v] is null)
  and (f.[n] = v.[n] or f.[n] is null and v.[n] is null)
  and (f.[code] = v.[code] collate Latin1_General_BIN2 and datalength(f.[code]) = datalength(v.[code]) or f.[code] is null and v.[code] is null) then 1 else 0 end = 1 then 1 else 0 end) = 0 or count_big(*) > 1 then 2 else 3 end,
  max(case when h._penstock_check is not null then 1 else 0 end), max(case when v.[id] is null then 0 else 1 end), cast(null as bigint)
from [#_penstock_scratch_2_10] f left join [#_penstock_scratch_2_2] h on f.[id] = h.[id] left join (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) v on f.[id] = v.[id] 
where not (f.[id] is null) group by f.[id]
GO
insert into [#_penstock_scratch_2_12]
select b.[id] from [#_penstock_scratch_2_11] b where b._penstock_blame = (select min(_penstock_blame) from [#_penstock_scratch_2_11]) and b._penstock_was_held = 0
GO
insert into [#_penstock_scratch_2_2]
select b.[id], 1, coalesce(b._penstock_cause, 1) from [#_penstock_scratch_2_11] b where b._penstock_blame = (select min(_penstock_blame) from [#_penstock_scratch_2_11]) and b._penstock_was_held = 0
GO
insert into [#_penstock_scratch_2_3]
select b.[id] from [#_penstock_scratch_2_11] b where b._penstock_blame = (select min(_penstock_blame) from [#_penstock_scratch_2_11]) and (b._penstock_blame = 3 or b._penstock_verified = 0)
GO
insert into [#_penstock_scratch_2_13]
select b.[id] from [#_penstock_scratch_2_11] b where b._penstock_blame = (select min(_penstock_blame) from [#_penstock_scratch_2_11])
GO
insert into [#_penstock_scratch_2_18]
select *
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [b]
where ([b].[id] is null)
union all
select *
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [b]
where (exists (select 1 from (select [id]
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [b]
where (exists (select 1 from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as _penstock_other where _penstock_other.[id] = [b].[id]))
group by [id] having count_big(*) > 1) as _penstock_other where _penstock_other.[id] = [b].[id]))
GO
insert into [#_penstock_scratch_2_19]
select *
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [a]
where (exists (select 1 from (select [code]
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [a]
where (exists (select 1 from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as _penstock_other where _penstock_other.[code] = [a].[code]))
group by [code] having count_big(*) > 1) as _penstock_other where _penstock_other.[code] = [a].[code]))
GO
insert into [#_penstock_scratch_2_20]
select *
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [b]
where (not ([b].[a] is null))
  and (not exists (select 1 from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as _penstock_other where _penstock_other.[id] = [b].[a]))
union all
select *
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 2)) as [b]
where (exists (select 1 from (select [id]
from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) as [a]
where (not exists (select 1 from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as _penstock_other where _penstock_other.[id] = [a].[id]))) as _penstock_other where _penstock_other.[id] = [b].[a]))
GO
insert into [#_penstock_scratch_2_23]
select p.[id], 5, min(h._penstock_cause) from [#_penstock_scratch_2_20] f join [#_penstock_scratch_2_21] h on f.[id] = h.[id] join (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) p on f.[a] = p.[id]
where not exists (select 1 from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code] from [sales_raw].[a] where _penstock_removed is null) l where l.[id] = p.[id]) and not exists (select 1 from [#_penstock_scratch_2_2] k where k.[id] = p.[id]) group by p.[id]
GO
insert into [#_penstock_scratch_2_24]
select f.[id],
  case when max(case when h._penstock_check is not null then 1 else 0 end) = 1 then 3
       when min(case when v.[id] is null or not (case when (f.[id] = v.[id] or f.[id] is null and v.[id] is null)
  and (f.[a] = v.[a] or f.[a] is null and v.[a] is null) then 1 else 0 end = 1) then 0 else 1 end) = 0 then 1
       when min(case when case when (f.[id] = v.[id] or f.[id] is null and v.[id] is null)
  and (f.[a] = v.[a] or f.[a] is null and v.[a] is null)
  and (f.[v] = v.[v] collate Latin1_General_BIN2 and datalength(f.[v]) = datalength(v.[v]) or f.[v] is null and v.[v] is null) then 1 else 0 end = 1 then 1 else 0 end) = 0 or count_big(*) > 1 then 2 else 3 end,
  max(case when h._penstock_check is not null then 1 else 0 end), max(case when v.[id] is null then 0 else 1 end), min(p._penstock_cause)
from [#_penstock_scratch_2_20] f left join [#_penstock_scratch_2_21] h on f.[id] = h.[id] left join (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) v on f.[id] = v.[id] left join (select l.[id], min(k._penstock_cause) as _penstock_cause from [#_penstock_scratch_2_2] k join [#_penstock_scratch_2_0] l on k.[id] = l.[id] group by l.[id]) p on f.[a] = p.[id]
where not (f.[id] is null) group by f.[id] having max(case when h._penstock_check is not null then 1 else 0 end) = 1 or min(p._penstock_cause) is not null
GO
insert into [#_penstock_scratch_2_26]
select r.[id], r.[a], r.[v] from (select [id] as [id], [a] as [a], [v] as [v] from [sales_raw].[b] where _penstock_removed is null) r where exists (select 1 from [#_penstock_scratch_2_25] k where k.[id] = r.[id])
GO
insert into [#_penstock_scratch_2_28]
select r.[id], r.[a], r.[v] from (select v.* from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) v where not exists (select 1 from [#_penstock_scratch_2_22] o where o.[id] = v.[id])) r where exists (select 1 from [#_penstock_scratch_2_27] k where k.[id] = r.[id])
GO
delete from [sales_raw].[b] where _penstock_added + 0 = 2 and _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_27] k where k.[id] = [sales_raw].[b].[id])
GO
delete from [sales_raw].[b] where _penstock_added + 0 = 2 and _penstock_removed + 0 = 2 and exists (select 1 from [#_penstock_scratch_2_27] k where k.[id] = [sales_raw].[b].[id])
GO
update [sales_raw].[b] set _penstock_removed = null where _penstock_removed + 0 = 2 and exists (select 1 from [#_penstock_scratch_2_27] k where k.[id] = [sales_raw].[b].[id])
GO
insert into [#_penstock_scratch_2_29]
select r.[id] from (select [id] as [id], [a] as [a], [v] as [v] from [sales_raw].[b] where _penstock_removed is null) r join [#_penstock_scratch_2_28] w on r.[id] = w.[id] group by r.[id] having count_big(*) = 1 and min(case when case when (r.[id] = w.[id] or r.[id] is null and w.[id] is null)
  and (r.[a] = w.[a] or r.[a] is null and w.[a] is null)
  and (r.[v] = w.[v] collate Latin1_General_BIN2 and datalength(r.[v]) = datalength(w.[v]) or r.[v] is null and w.[v] is null) then 1 else 0 end = 1 then 1 else 0 end) = 1
GO
update [sales_raw].[b] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_27] k where [sales_raw].[b].[id] = k.[id] and not exists (select 1 from [#_penstock_scratch_2_29] u where u.[id] = k.[id]))
GO
insert into [sales_raw].[b] ([id], [a], [v], _penstock_added) select r.[id], r.[a], r.[v], 2 from [#_penstock_scratch_2_28] r where not exists (select 1 from [#_penstock_scratch_2_29] u where u.[id] = r.[id])
GO
insert into [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] ([id], [v], [n], [code], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted], [_penstock_added]) select cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[n] as int), cast(q.[code] as nvarchar(10)), cast(q.[_penstock_check] as nvarchar(max)), cast(q.[_penstock_cause] as nvarchar(max)), cast(q.[_penstock_since] as bigint), cast(q.[_penstock_deleted] as bigint), 2 from (
select q.* from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) q where 1 = 0
union all select r.*, h._penstock_check, h._penstock_cause, coalesce(s._penstock_since, 2), 0 from (select h.[id], case h._penstock_check when 0 then cast(N'a: range (n)' as nvarchar(max)) when 1 then cast(N'a: keys (id)' as nvarchar(max)) when 2 then cast(N'b: keys (id)' as nvarchar(max)) when 3 then cast(N'c: keys (id)' as nvarchar(max)) when 4 then cast(N'a: unique (code)' as nvarchar(max)) when 5 then cast(N'b: references a (a)' as nvarchar(max)) end as _penstock_check, case h._penstock_cause when 0 then cast(N'a: range (n)' as nvarchar(max)) when 1 then cast(N'a: keys (id)' as nvarchar(max)) when 2 then cast(N'b: keys (id)' as nvarchar(max)) when 3 then cast(N'c: keys (id)' as nvarchar(max)) when 4 then cast(N'a: unique (code)' as nvarchar(max)) when 5 then cast(N'b: references a (a)' as nvarchar(max)) end as _penstock_cause from [#_penstock_scratch_2_2] h) h join [#_penstock_scratch_2_0] r on h.[id] = r.[id] left join (select q.[id], min(_penstock_since) as _penstock_since from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) q group by q.[id]) s on h.[id] = s.[id]
union all select r.[id] as [id], r.[v] as [v], r.[n] as [n], r.[code] as [code], h._penstock_check, h._penstock_cause, coalesce(s._penstock_since, 2), 1 from (select h.[id], case h._penstock_check when 0 then cast(N'a: range (n)' as nvarchar(max)) when 1 then cast(N'a: keys (id)' as nvarchar(max)) when 2 then cast(N'b: keys (id)' as nvarchar(max)) when 3 then cast(N'c: keys (id)' as nvarchar(max)) when 4 then cast(N'a: unique (code)' as nvarchar(max)) when 5 then cast(N'b: references a (a)' as nvarchar(max)) end as _penstock_check, case h._penstock_cause when 0 then cast(N'a: range (n)' as nvarchar(max)) when 1 then cast(N'a: keys (id)' as nvarchar(max)) when 2 then cast(N'b: keys (id)' as nvarchar(max)) when 3 then cast(N'c: keys (id)' as nvarchar(max)) when 4 then cast(N'a: unique (code)' as nvarchar(max)) when 5 then cast(N'b: references a (a)' as nvarchar(max)) end as _penstock_cause from [#_penstock_scratch_2_2] h) h join (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) r on h.[id] = r.[id] left join (select q.[id], min(_penstock_since) as _penstock_since from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) q group by q.[id]) s on h.[id] = s.[id] where not exists (select 1 from [#_penstock_scratch_2_0] l where l.[id] = h.[id]) and not exists (select 1 from [#_penstock_scratch_2_3] o where o.[id] = h.[id])
union all select r.*, cast(N'a: keys (id)' as nvarchar(max)), cast(N'a: keys (id)' as nvarchar(max)), coalesce((select min(s._penstock_since) from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) s where (s.[id] is null)), 2), 0 from [#_penstock_scratch_2_0] r where (r.[id] is null)
) as q
GO
insert into [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] ([id], [a], [v], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted], [_penstock_added]) select cast(q.[id] as int), cast(q.[a] as int), cast(q.[v] as nvarchar(max)), cast(q.[_penstock_check] as nvarchar(max)), cast(q.[_penstock_cause] as nvarchar(max)), cast(q.[_penstock_since] as bigint), cast(q.[_penstock_deleted] as bigint), 2 from (
select q.* from (select [id] as [id], [a] as [a], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null) q where 1 = 0
union all select r.*, h._penstock_check, h._penstock_cause, coalesce(s._penstock_since, 2), 0 from (select h.[id], case h._penstock_check when 0 then cast(N'a: range (n)' as nvarchar(max)) when 1 then cast(N'a: keys (id)' as nvarchar(max)) when 2 then cast(N'b: keys (id)' as nvarchar(max)) when 3 then cast(N'c: keys (id)' as nvarchar(max)) when 4 then cast(N'a: unique (code)' as nvarchar(max)) when 5 then cast(N'b: references a (a)' as nvarchar(max)) end as _penstock_check, case h._penstock_cause when 0 then cast(N'a: range (n)' as nvarchar(max)) when 1 then cast(N'a: keys (id)' as nvarchar(max)) when 2 then cast(N'b: keys (id)' as nvarchar(max)) when 3 then cast(N'c: keys (id)' as nvarchar(max)) when 4 then cast(N'a: unique (code)' as nvarchar(max)) when 5 then cast(N'b: references a (a)' as nvarchar(max)) end as _penstock_cause from [#_penstock_scratch_2_21] h) h join [#_penstock_scratch_2_26] r on h.[id] = r.[id] left join (select q.[id], min(_penstock_since) as _penstock_since from (select [id] as [id], [a] as [a], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null) q group by q.[id]) s on h.[id] = s.[id]
union all select r.[id] as [id], r.[a] as [a], r.[v] as [v], h._penstock_check, h._penstock_cause, coalesce(s._penstock_since, 2), 1 from (select h.[id], case h._penstock_check when 0 then cast(N'a: range (n)' as nvarchar(max)) when 1 then cast(N'a: keys (id)' as nvarchar(max)) when 2 then cast(N'b: keys (id)' as nvarchar(max)) when 3 then cast(N'c: keys (id)' as nvarchar(max)) when 4 then cast(N'a: unique (code)' as nvarchar(max)) when 5 then cast(N'b: references a (a)' as nvarchar(max)) end as _penstock_check, case h._penstock_cause when 0 then cast(N'a: range (n)' as nvarchar(max)) when 1 then cast(N'a: keys (id)' as nvarchar(max)) when 2 then cast(N'b: keys (id)' as nvarchar(max)) when 3 then cast(N'c: keys (id)' as nvarchar(max)) when 4 then cast(N'a: unique (code)' as nvarchar(max)) when 5 then cast(N'b: references a (a)' as nvarchar(max)) end as _penstock_cause from [#_penstock_scratch_2_21] h) h join (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) r on h.[id] = r.[id] left join (select q.[id], min(_penstock_since) as _penstock_since from (select [id] as [id], [a] as [a], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null) q group by q.[id]) s on h.[id] = s.[id] where not exists (select 1 from [#_penstock_scratch_2_26] l where l.[id] = h.[id]) and not exists (select 1 from [#_penstock_scratch_2_22] o where o.[id] = h.[id])
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[a] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2 union all select 1 as one from [sales_raw].[a] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[b] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2 union all select 1 as one from [sales_raw].[b] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)
) as q
GO
insert into [#_penstock_scratch_2_0]
select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)
GO
insert into [#_penstock_scratch_2_1]
select a.* from [#_penstock_scratch_2_0] a union all select t.* from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 2)) t where exists (select 1 from [#_penstock_scratch_2_0] a where a.[id] = t.[id])
GO
insert into [#_penstock_scratch_2_2]
select r.[id] as [id] from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) r
GO
insert into [#_penstock_scratch_2_5]
select s.[id] from [#_penstock_scratch_2_4] s union all select h.[id] from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_2_2] k where k.[id] = h.[id]) and not exists (select 1 from (select g.[id] as [id], g.[v] as [v], g.[n] as [n], g.[code] as [code] from [#_penstock_scratch_2_1] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_2_8]
select o.[id], o.[validfrom] from [#_penstock_scratch_2_6] o where not exists (select 1 from [#_penstock_scratch_2_7] w where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[n] = w.[n] or o.[n] is null and w.[n] is null)
  and (o.[code] = w.[code] collate Latin1_General_BIN2 and datalength(o.[code]) = datalength(w.[code]) or o.[code] is null and w.[code] is null)
  and (cast(o.[validfrom] as varchar(50)) = cast(w.[validfrom] as varchar(50)) or o.[validfrom] is null and w.[validfrom] is null)
  and (cast(o.[validto] as varchar(50)) = cast(w.[validto] as varchar(50)) or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[a_history] set _penstock_removed = 2 where _penstock_removed is null and [sales_raw].[a_history].[validto] is null and exists (select 1 from [#_penstock_scratch_2_8] s where [sales_raw].[a_history].[id] = s.[id] and [sales_raw].[a_history].[validfrom] = s.[validfrom])
GO
insert into [#_penstock_scratch_2_0]
select h.[id], h._penstock_hash, min(h.validfrom) from (select h.[id], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as _penstock_hash, h.validfrom from (select * from (select [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) a union all select * from (select [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) r) h) h group by h.[id], h._penstock_hash
GO
insert into [#_penstock_scratch_2_1]
select h.* from (select [surrogate_key] as [surrogate_key], [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff], [effective_from] as [effective_from], [effective_to] as [effective_to] from [sales_raw].[dim] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and h.validfrom >= t._penstock_since
GO
insert into [#_penstock_scratch_2_2]
select (cast(substring(hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(left(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(left(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 1, 8) as bigint) & cast(9223372036854775807 as bigint)) as surrogate_key, h.*,
  case when h.validfrom < cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) or exists (select 1 from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) e where e.[id] = h.[id] and e.validfrom < h.validfrom) then h.validfrom else cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) end as effective_from,
  coalesce(h.validto, cast(cast(N'9999-12-31 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6))) as effective_to
from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and h.validfrom >= t._penstock_since
GO
insert into [#_penstock_scratch_2_3]
select o.[surrogate_key] from [#_penstock_scratch_2_1] o where not exists (select 1 from [#_penstock_scratch_2_2] w where o.[surrogate_key] = w.[surrogate_key] and case when (o.[surrogate_key] = w.[surrogate_key] or o.[surrogate_key] is null and w.[surrogate_key] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[n] = w.[n] or o.[n] is null and w.[n] is null)
  and (o.[code] = w.[code] collate Latin1_General_BIN2 and datalength(o.[code]) = datalength(w.[code]) or o.[code] is null and w.[code] is null)
  and (cast(o.[validfrom] as varchar(50)) = cast(w.[validfrom] as varchar(50)) or o.[validfrom] is null and w.[validfrom] is null)
  and (cast(o.[validto] as varchar(50)) = cast(w.[validto] as varchar(50)) or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (cast(o.[effective_from] as varchar(50)) = cast(w.[effective_from] as varchar(50)) or o.[effective_from] is null and w.[effective_from] is null)
  and (cast(o.[effective_to] as varchar(50)) = cast(w.[effective_to] as varchar(50)) or o.[effective_to] is null and w.[effective_to] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[dim] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_3] s where [sales_raw].[dim].[surrogate_key] = s.[surrogate_key])
GO
insert into [sales_raw].[dim] ([surrogate_key], [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to], _penstock_added) select w.[surrogate_key], w.[id], w.[v], w.[n], w.[code], w.[validfrom], w.[validto], w.[isactive], w.[hashdiff], w.[effective_from], w.[effective_to], 2 from [#_penstock_scratch_2_2] w where not exists (select 1 from [#_penstock_scratch_2_1] o where o.[surrogate_key] = w.[surrogate_key] and case when (o.[surrogate_key] = w.[surrogate_key] or o.[surrogate_key] is null and w.[surrogate_key] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[n] = w.[n] or o.[n] is null and w.[n] is null)
  and (o.[code] = w.[code] collate Latin1_General_BIN2 and datalength(o.[code]) = datalength(w.[code]) or o.[code] is null and w.[code] is null)
  and (cast(o.[validfrom] as varchar(50)) = cast(w.[validfrom] as varchar(50)) or o.[validfrom] is null and w.[validfrom] is null)
  and (cast(o.[validto] as varchar(50)) = cast(w.[validto] as varchar(50)) or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (cast(o.[effective_from] as varchar(50)) = cast(w.[effective_from] as varchar(50)) or o.[effective_from] is null and w.[effective_from] is null)
  and (cast(o.[effective_to] as varchar(50)) = cast(w.[effective_to] as varchar(50)) or o.[effective_to] is null and w.[effective_to] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_2_0]
select [id], [a], [v] from [sales_raw].[b] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)
GO
insert into [#_penstock_scratch_2_1]
select a.* from [#_penstock_scratch_2_0] a union all select t.* from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 2)) t where exists (select 1 from [#_penstock_scratch_2_0] a where a.[id] = t.[id])
GO
insert into [#_penstock_scratch_2_2]
select r.[id] as [id] from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) r
GO
insert into [#_penstock_scratch_2_5]
select s.[id] from [#_penstock_scratch_2_4] s union all select h.[id] from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_2_2] k where k.[id] = h.[id]) and not exists (select 1 from (select g.[id] as [id], g.[a] as [a], g.[v] as [v] from [#_penstock_scratch_2_1] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_2_8]
select o.[id], o.[validfrom] from [#_penstock_scratch_2_6] o where not exists (select 1 from [#_penstock_scratch_2_7] w where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[a] = w.[a] or o.[a] is null and w.[a] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (cast(o.[validfrom] as varchar(50)) = cast(w.[validfrom] as varchar(50)) or o.[validfrom] is null and w.[validfrom] is null)
  and (cast(o.[validto] as varchar(50)) = cast(w.[validto] as varchar(50)) or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[b_history] set _penstock_removed = 2 where _penstock_removed is null and [sales_raw].[b_history].[validto] is null and exists (select 1 from [#_penstock_scratch_2_8] s where [sales_raw].[b_history].[id] = s.[id] and [sales_raw].[b_history].[validfrom] = s.[validfrom])
GO
insert into [#_penstock_scratch_2_0]
select f.[one_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[one_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 when cast(N'crm.b' as nvarchar(400)) then 1 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) h
union all
select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[a] as [id], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) h) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_1]
select f.[one_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[one_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 when cast(N'crm.b' as nvarchar(400)) then 1 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) h
union all
select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[a] as [id], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) h) s) f
where f._penstock_rank = 1
GO
select top (1) * from (
select 1 as one from [#_penstock_scratch_2_1] r where not exists (select 1 from [#_penstock_scratch_2_0] a where a.[one_hk] = r.[one_hk] and (a.effective_date < r.effective_date or a.effective_date = r.effective_date and a.record_source = r.record_source)) and exists (select 1 from (select [one_hk] as [one_hk], [id] as [id], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_one] where _penstock_removed is null) v where v.[one_hk] = r.[one_hk] and v.effective_date = r.effective_date and v.record_source = r.record_source)
) as q
GO
insert into [#_penstock_scratch_2_2]
select v.[one_hk], v.[id], v.[effective_date], v.[record_source] from (select [one_hk] as [one_hk], [id] as [id], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_one] where _penstock_removed is null) v join [#_penstock_scratch_2_0] a on a.[one_hk] = v.[one_hk]
GO
insert into [#_penstock_scratch_2_3]
select f.[one_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[one_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 when cast(N'crm.b' as nvarchar(400)) then 1 end) as _penstock_rank
  from (select * from [#_penstock_scratch_2_2] union all select * from [#_penstock_scratch_2_0]) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_4]
select o.[one_hk] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[one_hk] = w.[one_hk] and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null) and case when (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[hub_one] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[hub_one].[one_hk] = s.[one_hk] and ([sales_raw].[hub_one].[one_hk] = s.[one_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[hub_one].[one_hk]) = datalength(s.[one_hk]) or [sales_raw].[hub_one].[one_hk] is null and s.[one_hk] is null))
GO
insert into [#_penstock_scratch_2_1]
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and t._penstock_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) where h.validto is null
union all
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and t._penstock_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) where h.validto >= t._penstock_since
GO
insert into [#_penstock_scratch_2_2]
select v.[one_hk], v.[effective_date], v.[record_source], v.[hashdiff], v.[is_deleted], v.[v], v.[n], v.[code] from (select [one_hk] as [one_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source], [hashdiff] as [hashdiff], [is_deleted] as [is_deleted], [v] as [v], [n] as [n], [code] as [code] from [sales_raw].[sat_a] where _penstock_removed is null) v join [#_penstock_scratch_2_0] t on t._penstock_hash = v.[one_hk] and v.effective_date >= t._penstock_since
GO
insert into [#_penstock_scratch_2_3]
select v.* from (select h._penstock_hash as [one_hk], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source], h.[hashdiff] as [hashdiff], cast(0 as bit) as [is_deleted], h.[v] as [v], h.[n] as [n], h.[code] as [code] from [#_penstock_scratch_2_1] h
union all
select h._penstock_hash as [one_hk], h.validto as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source], cast(null as nvarchar(128)) as [hashdiff], cast(1 as bit) as [is_deleted], cast(null as nvarchar(max)) as [v], cast(null as int) as [n], cast(null as nvarchar(10)) as [code] from [#_penstock_scratch_2_1] h where h.validto is not null and not exists (select 1 from [#_penstock_scratch_2_1] n where n._penstock_hash = h._penstock_hash and n.validfrom = h.validto)) v join [#_penstock_scratch_2_0] t on t._penstock_hash = v.[one_hk] and v.effective_date >= t._penstock_since
GO
insert into [#_penstock_scratch_2_4]
select o.[one_hk], o.[effective_date] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[one_hk] = w.[one_hk] and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null) and o.[effective_date] = w.[effective_date] and case when (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (o.[is_deleted] = w.[is_deleted] or o.[is_deleted] is null and w.[is_deleted] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[n] = w.[n] or o.[n] is null and w.[n] is null)
  and (o.[code] = w.[code] collate Latin1_General_BIN2 and datalength(o.[code]) = datalength(w.[code]) or o.[code] is null and w.[code] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[sat_a] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[sat_a].[one_hk] = s.[one_hk] and ([sales_raw].[sat_a].[one_hk] = s.[one_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[sat_a].[one_hk]) = datalength(s.[one_hk]) or [sales_raw].[sat_a].[one_hk] is null and s.[one_hk] is null) and [sales_raw].[sat_a].[effective_date] = s.[effective_date])
GO
insert into [#_penstock_scratch_2_0]
select f.[two_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[two_hk] order by s.effective_date, case s.record_source when cast(N'crm.b' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [two_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) h) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_1]
select f.[two_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[two_hk] order by s.effective_date, case s.record_source when cast(N'crm.b' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [two_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) h) s) f
where f._penstock_rank = 1
GO
select top (1) * from (
select 1 as one from [#_penstock_scratch_2_1] r where not exists (select 1 from [#_penstock_scratch_2_0] a where a.[two_hk] = r.[two_hk] and (a.effective_date < r.effective_date or a.effective_date = r.effective_date and a.record_source = r.record_source)) and exists (select 1 from (select [two_hk] as [two_hk], [id] as [id], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_two] where _penstock_removed is null) v where v.[two_hk] = r.[two_hk] and v.effective_date = r.effective_date and v.record_source = r.record_source)
) as q
GO
insert into [#_penstock_scratch_2_2]
select v.[two_hk], v.[id], v.[effective_date], v.[record_source] from (select [two_hk] as [two_hk], [id] as [id], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_two] where _penstock_removed is null) v join [#_penstock_scratch_2_0] a on a.[two_hk] = v.[two_hk]
GO
insert into [#_penstock_scratch_2_3]
select f.[two_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[two_hk] order by s.effective_date, case s.record_source when cast(N'crm.b' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select * from [#_penstock_scratch_2_2] union all select * from [#_penstock_scratch_2_0]) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_4]
select o.[two_hk] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[two_hk] = w.[two_hk] and (o.[two_hk] = w.[two_hk] collate Latin1_General_BIN2 and datalength(o.[two_hk]) = datalength(w.[two_hk]) or o.[two_hk] is null and w.[two_hk] is null) and case when (o.[two_hk] = w.[two_hk] collate Latin1_General_BIN2 and datalength(o.[two_hk]) = datalength(w.[two_hk]) or o.[two_hk] is null and w.[two_hk] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[hub_two] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[hub_two].[two_hk] = s.[two_hk] and ([sales_raw].[hub_two].[two_hk] = s.[two_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[hub_two].[two_hk]) = datalength(s.[two_hk]) or [sales_raw].[hub_two].[two_hk] is null and s.[two_hk] is null))
GO
insert into [#_penstock_scratch_2_0]
select f.[l_hk], f.[one_hk], f.[two_hk], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[l_hk] order by s.effective_date, case s.record_source when cast(N'crm.b' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [l_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [two_hk], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) h) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_1]
select f.[l_hk], f.[one_hk], f.[two_hk], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[l_hk] order by s.effective_date, case s.record_source when cast(N'crm.b' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [l_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [two_hk], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source] from (select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) h) s) f
where f._penstock_rank = 1
GO
select top (1) * from (
select 1 as one from [#_penstock_scratch_2_1] r where not exists (select 1 from [#_penstock_scratch_2_0] a where a.[l_hk] = r.[l_hk] and (a.effective_date < r.effective_date or a.effective_date = r.effective_date and a.record_source = r.record_source)) and exists (select 1 from (select [l_hk] as [l_hk], [one_hk] as [one_hk], [two_hk] as [two_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[link_l] where _penstock_removed is null) v where v.[l_hk] = r.[l_hk] and v.effective_date = r.effective_date and v.record_source = r.record_source)
) as q
GO
insert into [#_penstock_scratch_2_2]
select v.[l_hk], v.[one_hk], v.[two_hk], v.[effective_date], v.[record_source] from (select [l_hk] as [l_hk], [one_hk] as [one_hk], [two_hk] as [two_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[link_l] where _penstock_removed is null) v join [#_penstock_scratch_2_0] a on a.[l_hk] = v.[l_hk]
GO
insert into [#_penstock_scratch_2_3]
select f.[l_hk], f.[one_hk], f.[two_hk], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[l_hk] order by s.effective_date, case s.record_source when cast(N'crm.b' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select * from [#_penstock_scratch_2_2] union all select * from [#_penstock_scratch_2_0]) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_4]
select o.[l_hk] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[l_hk] = w.[l_hk] and (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null) and case when (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null)
  and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (o.[two_hk] = w.[two_hk] collate Latin1_General_BIN2 and datalength(o.[two_hk]) = datalength(w.[two_hk]) or o.[two_hk] is null and w.[two_hk] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[link_l] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[link_l].[l_hk] = s.[l_hk] and ([sales_raw].[link_l].[l_hk] = s.[l_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[link_l].[l_hk]) = datalength(s.[l_hk]) or [sales_raw].[link_l].[l_hk] is null and s.[l_hk] is null))
GO
insert into [#_penstock_scratch_2_0]
select h.[a], h.[id], h._penstock_hash, min(h.validfrom) from (select h.[a], h.[id], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as _penstock_hash, h.validfrom from (select * from (select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) a union all select * from (select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) r) h) h group by h.[a], h.[id], h._penstock_hash
GO
insert into [#_penstock_scratch_2_1]
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and t._penstock_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) where h.validto is null
union all
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [a] as [a], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and t._penstock_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) where h.validto >= t._penstock_since
GO
insert into [#_penstock_scratch_2_2]
select v.[l_hk], v.[effective_date], v.[record_source], v.[hashdiff], v.[is_deleted], v.[v] from (select [l_hk] as [l_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source], [hashdiff] as [hashdiff], [is_deleted] as [is_deleted], [v] as [v] from [sales_raw].[sat_b] where _penstock_removed is null) v join [#_penstock_scratch_2_0] t on t._penstock_hash = v.[l_hk] and v.effective_date >= t._penstock_since
GO
insert into [#_penstock_scratch_2_3]
select v.* from (select h._penstock_hash as [l_hk], h.validfrom as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source], h.[hashdiff] as [hashdiff], cast(0 as bit) as [is_deleted], h.[v] as [v] from [#_penstock_scratch_2_1] h
union all
select h._penstock_hash as [l_hk], h.validto as [effective_date], cast(N'crm.b' as nvarchar(400)) as [record_source], cast(null as nvarchar(128)) as [hashdiff], cast(1 as bit) as [is_deleted], cast(null as nvarchar(max)) as [v] from [#_penstock_scratch_2_1] h where h.validto is not null and not exists (select 1 from [#_penstock_scratch_2_1] n where n._penstock_hash = h._penstock_hash and n.validfrom = h.validto)) v join [#_penstock_scratch_2_0] t on t._penstock_hash = v.[l_hk] and v.effective_date >= t._penstock_since
GO
insert into [#_penstock_scratch_2_4]
select o.[l_hk], o.[effective_date] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[l_hk] = w.[l_hk] and (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null) and o.[effective_date] = w.[effective_date] and case when (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null)
  and (cast(o.[effective_date] as varchar(50)) = cast(w.[effective_date] as varchar(50)) or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (o.[is_deleted] = w.[is_deleted] or o.[is_deleted] is null and w.[is_deleted] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[sat_b] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[sat_b].[l_hk] = s.[l_hk] and ([sales_raw].[sat_b].[l_hk] = s.[l_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[sat_b].[l_hk]) = datalength(s.[l_hk]) or [sales_raw].[sat_b].[l_hk] is null and s.[l_hk] is null) and [sales_raw].[sat_b].[effective_date] = s.[effective_date])
GO
insert into [#_penstock_staging_2] ([v]) select cast(q.[v] as nvarchar(max)) from (
select v from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as [a]
) as q
GO
update [sales_raw].[a] set _penstock_removed = 3 where _penstock_removed is null and exists (select 1 from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) h where [sales_raw].[a].[id] = h.[id])
GO
insert into [sales_raw].[a] ([id], [v], [n], [code], _penstock_added) select h.[id], h.[v], h.[n], h.[code], 3 from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) h where h._penstock_deleted = 0
GO
update [sales_raw].[b] set _penstock_removed = 3 where _penstock_removed is null and exists (select 1 from (select [id] as [id], [a] as [a], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null) h where [sales_raw].[b].[id] = h.[id])
GO
insert into [sales_raw].[b] ([id], [a], [v], _penstock_added) select h.[id], h.[a], h.[v], 3 from (select [id] as [id], [a] as [a], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null) h where h._penstock_deleted = 0
GO
insert into [#_penstock_scratch_3_4]
select h.[id] from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) h where not (h.[id] is null)
GO
insert into [#_penstock_staging_3] ([id], [v], [n], [code], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted]) select cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[n] as int), cast(q.[code] as nvarchar(10)), cast(q.[_penstock_check] as nvarchar(max)), cast(q.[_penstock_cause] as nvarchar(max)), cast(q.[_penstock_since] as bigint), cast(q.[_penstock_deleted] as bigint) from (
select q.* from (select [id] as [id], [v] as [v], [n] as [n], [code] as [code], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_removed is null) q where 1 = 0
) as q
GO
insert into [#_penstock_scratch_3_7]
select h.[id] from (select [id] as [id], [a] as [a], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null) h where not (h.[id] is null)
GO
insert into [#_penstock_staging_3] ([id], [a], [v], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted]) select cast(q.[id] as int), cast(q.[a] as int), cast(q.[v] as nvarchar(max)), cast(q.[_penstock_check] as nvarchar(max)), cast(q.[_penstock_cause] as nvarchar(max)), cast(q.[_penstock_since] as bigint), cast(q.[_penstock_deleted] as bigint) from (
select q.* from (select [id] as [id], [a] as [a], [v] as [v], [_penstock_check] as [_penstock_check], [_penstock_cause] as [_penstock_cause], [_penstock_since] as [_penstock_since], [_penstock_deleted] as [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_removed is null) q where 1 = 0
) as q
GO
select k._penstock_ordinal from [#_penstock_scratch_5_0] k where 1 = 1 and not exists (select 1 from [sales_raw].[a] where [sales_raw].[a].[id] = k.[id]) and not exists (select 1 from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = k.[id]) and not exists (select 1 from [sales_raw].[a_history] where [sales_raw].[a_history].[id] = k.[id]) and not exists (select 1 from [sales_raw].[dim] where [sales_raw].[dim].[id] = k.[id]) group by k._penstock_ordinal having count(*) = 1 order by 1
GO
insert into [#_penstock_scratch_5_1]
select distinct k.[id] from [#_penstock_scratch_5_0] k
GO
select top (50000) * from (
select v.[v] as text_value from (select cast(null as nvarchar(max)) as [v] where 1 = 0
union select [sales_raw].[a].[v] as [v] from [sales_raw].[a] where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_raw].[a].[id] = k.[id])
union select [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as [v] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = k.[id])
union select [sales_raw].[a_history].[v] as [v] from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_raw].[a_history].[id] = k.[id])
union select [sales_raw].[dim].[v] as [v] from [sales_raw].[dim] where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_raw].[dim].[id] = k.[id])) v where (len((cast(v.[v] as nvarchar(max)) + N'.') collate Latin1_General_100_CI_AS_SC) - 1) between 5 and 1000
) as q
GO
insert into [#_penstock_scratch_5_2]
select r.[id], r.[v] from (select k.[id], _penstock_today.[v] as [v], row_number() over (partition by k.[id] order by (select 0)) as _penstock_nth from [#_penstock_scratch_5_1] k left join (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) _penstock_today on _penstock_today.[id] = k.[id]) r where r._penstock_nth = 1
GO
select top (1) * from (
select 1 as one from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) _penstock_today where exists (select 1 from [#_penstock_scratch_5_2] w where _penstock_today.[id] = w.[id] and case when ((cast(_penstock_today.[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast(_penstock_today.[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast(_penstock_today.[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast(_penstock_today.[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast(_penstock_today.[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
) as q
GO
select count_big(*), coalesce(sum(cast(r.[n] as decimal(38,6))), 0) from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) r where exists (select 1 from [#_penstock_scratch_5_1] k where r.[id] = k.[id])
GO
select count_big(*), coalesce(sum(cast(r.[n] as decimal(38,6))), 0) from (select [id], [v], [n], [code] from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as t where not exists (select 1 from (select [id], [v], [n], [code], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as h where h.[id] = t.[id])
union all select [id], [v], [n], [code] from (select [id], [v], [n], [code], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) as h where _penstock_deleted = 0) r where exists (select 1 from [#_penstock_scratch_5_1] k where r.[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[a] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_raw].[a].[id] = w.[id] and case when ((cast([sales_raw].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1) group by _penstock_added, _penstock_removed
GO
update [sales_raw].[a] set [v] = w.[v] from [#_penstock_scratch_5_2] w where [sales_raw].[a].[id] = w.[id] and case when ((cast([sales_raw].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
update [sales_stage1].[a] set [v] = w.[v] from [#_penstock_scratch_5_2] w where [sales_stage1].[a].[id] = w.[id] and case when ((cast([sales_stage1].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_stage1].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_stage1].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_stage1].[a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_stage1].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = w.[id] and case when ((cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1) group by _penstock_added, _penstock_removed
GO
update [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] set [v] = w.[v] from [#_penstock_scratch_5_2] w where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = w.[id] and case when ((cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_raw].[a_history].[id] = w.[id] and case when ((cast([sales_raw].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[a_history].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1) group by _penstock_added, _penstock_removed
GO
update [sales_raw].[a_history] set [v] = w.[v] from [#_penstock_scratch_5_2] w where [sales_raw].[a_history].[id] = w.[id] and case when ((cast([sales_raw].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[a_history].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
update [sales_stage1].[a_history] set [v] = w.[v] from [#_penstock_scratch_5_2] w where [sales_stage1].[a_history].[id] = w.[id] and case when ((cast([sales_stage1].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_stage1].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_stage1].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_stage1].[a_history].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_stage1].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[dim] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_raw].[dim].[id] = w.[id] and case when ((cast([sales_raw].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[dim].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1) group by _penstock_added, _penstock_removed
GO
update [sales_raw].[dim] set [v] = w.[v] from [#_penstock_scratch_5_2] w where [sales_raw].[dim].[id] = w.[id] and case when ((cast([sales_raw].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[dim].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
update [sales_stage1].[dim] set [v] = w.[v] from [#_penstock_scratch_5_2] w where [sales_stage1].[dim].[id] = w.[id] and case when ((cast([sales_stage1].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_stage1].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_stage1].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_stage1].[dim].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_stage1].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
insert into [#_penstock_scratch_5_3]
select cast(null as nvarchar(128)) as [_penstock_hash], cast(null as int) as [id] where 1 = 0
union select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[a_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[a_history].[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[a_history].[id] as [id] from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_raw].[a_history].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[sat_a] where exists (select 1 from (select x._penstock_hash, w.[v] from [#_penstock_scratch_5_3] x join [#_penstock_scratch_5_2] w on x.[id] = w.[id]) w where [sales_raw].[sat_a].[one_hk] = w._penstock_hash and [sales_raw].[sat_a].[is_deleted] = cast(0 as bit) and case when ((cast([sales_raw].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[sat_a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1) group by _penstock_added, _penstock_removed
GO
update [sales_raw].[sat_a] set [v] = w.[v] from (select x._penstock_hash, w.[v] from [#_penstock_scratch_5_3] x join [#_penstock_scratch_5_2] w on x.[id] = w.[id]) w where [sales_raw].[sat_a].[one_hk] = w._penstock_hash and [sales_raw].[sat_a].[is_deleted] = cast(0 as bit) and case when ((cast([sales_raw].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[sat_a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
update [sales_stage1].[sat_a] set [v] = w.[v] from (select x._penstock_hash, w.[v] from [#_penstock_scratch_5_3] x join [#_penstock_scratch_5_2] w on x.[id] = w.[id]) w where [sales_stage1].[sat_a].[one_hk] = w._penstock_hash and [sales_stage1].[sat_a].[is_deleted] = cast(0 as bit) and case when ((cast([sales_stage1].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_stage1].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_stage1].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_stage1].[sat_a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_stage1].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1
GO
insert into [#_penstock_scratch_5_4]
select distinct lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[a_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[a_history].[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[a_history].[hashdiff], (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[a_history].[v] as [v], [sales_raw].[a_history].[n] as [n], [sales_raw].[a_history].[code] as [code]) c) from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_raw].[a_history].[id] = k.[id]) and [sales_raw].[a_history].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_raw].[sat_a] set [hashdiff] = w.new_hash from [#_penstock_scratch_5_4] w where [sales_raw].[sat_a].[one_hk] = w.hash_key and [sales_raw].[sat_a].[hashdiff] = w.old_hash
GO
update [sales_stage1].[sat_a] set [hashdiff] = w.new_hash from [#_penstock_scratch_5_4] w where [sales_stage1].[sat_a].[one_hk] = w.hash_key and [sales_stage1].[sat_a].[hashdiff] = w.old_hash
GO
update [sales_raw].[a_history] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[a_history].[v] as [v], [sales_raw].[a_history].[n] as [n], [sales_raw].[a_history].[code] as [code]) c) where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_raw].[a_history].[id] = k.[id]) and [sales_raw].[a_history].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_stage1].[a_history] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_stage1].[a_history].[v] as [v], [sales_stage1].[a_history].[n] as [n], [sales_stage1].[a_history].[code] as [code]) c) where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_stage1].[a_history].[id] = k.[id]) and [sales_stage1].[a_history].[hashdiff] is not null
GO
update [sales_raw].[dim] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[dim].[v] as [v], [sales_raw].[dim].[n] as [n], [sales_raw].[dim].[code] as [code]) c) where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_raw].[dim].[id] = k.[id]) and [sales_raw].[dim].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_stage1].[dim] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_stage1].[dim].[v] as [v], [sales_stage1].[dim].[n] as [n], [sales_stage1].[dim].[code] as [code]) c) where exists (select 1 from [#_penstock_scratch_5_1] k where [sales_stage1].[dim].[id] = k.[id]) and [sales_stage1].[dim].[hashdiff] is not null
GO
select count_big(*) from [sales_raw].[a] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_raw].[a].[id] = w.[id] and case when ((cast([sales_raw].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select count_big(*) from [sales_stage1].[a] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_stage1].[a].[id] = w.[id] and case when ((cast([sales_stage1].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_stage1].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_stage1].[a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_stage1].[a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_stage1].[a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select count_big(*) from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = w.[id] and case when ((cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select count_big(*) from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_raw].[a_history].[id] = w.[id] and case when ((cast([sales_raw].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[a_history].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select count_big(*) from [sales_stage1].[a_history] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_stage1].[a_history].[id] = w.[id] and case when ((cast([sales_stage1].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_stage1].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_stage1].[a_history].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_stage1].[a_history].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_stage1].[a_history].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select count_big(*) from [sales_raw].[dim] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_raw].[dim].[id] = w.[id] and case when ((cast([sales_raw].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[dim].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select count_big(*) from [sales_stage1].[dim] where exists (select 1 from [#_penstock_scratch_5_2] w where [sales_stage1].[dim].[id] = w.[id] and case when ((cast([sales_stage1].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_stage1].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_stage1].[dim].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_stage1].[dim].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_stage1].[dim].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select count_big(*) from [sales_raw].[sat_a] where exists (select 1 from (select x._penstock_hash, w.[v] from [#_penstock_scratch_5_3] x join [#_penstock_scratch_5_2] w on x.[id] = w.[id]) w where [sales_raw].[sat_a].[one_hk] = w._penstock_hash and [sales_raw].[sat_a].[is_deleted] = cast(0 as bit) and case when ((cast([sales_raw].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_raw].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_raw].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_raw].[sat_a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_raw].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select count_big(*) from [sales_stage1].[sat_a] where exists (select 1 from (select x._penstock_hash, w.[v] from [#_penstock_scratch_5_3] x join [#_penstock_scratch_5_2] w on x.[id] = w.[id]) w where [sales_stage1].[sat_a].[one_hk] = w._penstock_hash and [sales_stage1].[sat_a].[is_deleted] = cast(0 as bit) and case when ((cast([sales_stage1].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null) or cast([sales_stage1].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) and (cast([sales_stage1].[sat_a].[v] as nvarchar(max)) = cast(w.[v] as nvarchar(max)) collate Latin1_General_BIN2 and datalength(cast([sales_stage1].[sat_a].[v] as nvarchar(max))) = datalength(cast(w.[v] as nvarchar(max))) or cast([sales_stage1].[sat_a].[v] as nvarchar(max)) is null and cast(w.[v] as nvarchar(max)) is null)) then 0 else 1 end = 1)
GO
select cast(k.[id] as nvarchar(max)), cast(k.[v] as nvarchar(max)) from [#_penstock_scratch_5_2] k
GO
insert into [#_penstock_scratch_5_5]
select * from [sales_raw].[m]
GO
delete from [sales_raw].[m]
GO
select count_big(*) from [sales_raw].[m] where _penstock_removed is null
GO
insert into [#_penstock_staging_5] ([v]) select cast(q.[v] as nvarchar(max)) from (
select [v] from [#_penstock_scratch_5_5] where _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)
) as q
GO
delete from [sales_stage1].[m]
GO
insert into [sales_stage1].[m] ([v]) select * from (select [v] from [sales_raw].[m] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
select top (50000) * from (
select v.[code] as text_value from (select cast(null as nvarchar(10)) as [code] where 1 = 0
union select [sales_raw].[a].[code] as [code] from [sales_raw].[a] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a].[id] = k.[id])
union select [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[code] as [code] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = k.[id])
union select [sales_raw].[a_history].[code] as [code] from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a_history].[id] = k.[id])
union select [sales_raw].[dim].[code] as [code] from [sales_raw].[dim] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[dim].[id] = k.[id])) v where (len((cast(v.[code] as nvarchar(max)) + N'.') collate Latin1_General_100_CI_AS_SC) - 1) between 5 and 1000
) as q
GO
insert into [#_penstock_scratch_8_2]
select r.* from (select cast(null as int) as [id] where 1 = 0
union select [sales_raw].[a].[id] as [id] from [sales_raw].[a] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a].[id] = k.[id])
union select [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] as [id] from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = k.[id])
union select [sales_raw].[a_history].[id] as [id] from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a_history].[id] = k.[id])
union select [sales_raw].[dim].[id] as [id] from [sales_raw].[dim] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[dim].[id] = k.[id])) r
GO
insert into [#_penstock_scratch_8_3]
select r.* from (select cast(null as int) as [id] where 1 = 0
union select [sales_raw].[b].[id] as [id] from [sales_raw].[b] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b].[a] = k.[id])
union select [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b].[id] as [id] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b].[a] = k.[id])
union select [sales_raw].[b_history].[id] as [id] from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b_history].[a] = k.[id])) r where 1 = 1
GO
insert into [#_penstock_scratch_8_4]
select r.* from [#_penstock_scratch_8_3] r where exists (select 1 from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) _penstock_today where _penstock_today.[id] = r.[id] and not exists (select 1 from [#_penstock_scratch_8_2] k where _penstock_today.[a] = k.[id]))
GO
insert into [#_penstock_scratch_8_5]
select r.* from [#_penstock_scratch_8_3] r where not (exists (select 1 from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) _penstock_today where _penstock_today.[id] = r.[id] and not exists (select 1 from [#_penstock_scratch_8_2] k where _penstock_today.[a] = k.[id]))) and r.[id] is not null
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[sat_a] where exists (select 1 from [#_penstock_scratch_8_6] k where [sales_raw].[sat_a].[one_hk] = k._penstock_hash) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[sat_a] where exists (select 1 from [#_penstock_scratch_8_6] k where [sales_raw].[sat_a].[one_hk] = k._penstock_hash)
GO
delete from [sales_stage1].[sat_a] where exists (select 1 from [#_penstock_scratch_8_6] k where [sales_stage1].[sat_a].[one_hk] = k._penstock_hash)
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[a] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a].[id] = k.[id]) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[a] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a].[id] = k.[id])
GO
delete from [sales_stage1].[a] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_stage1].[a].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = k.[id]) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a_history].[id] = k.[id]) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a_history].[id] = k.[id])
GO
delete from [sales_stage1].[a_history] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_stage1].[a_history].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[dim] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[dim].[id] = k.[id]) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[dim] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[dim].[id] = k.[id])
GO
delete from [sales_stage1].[dim] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_stage1].[dim].[id] = k.[id])
GO
insert into [#_penstock_scratch_8_7]
select cast(null as nvarchar(128)) as [_penstock_hash], cast(null as int) as [a] where 1 = 0
union select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[a] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[b_history].[a] as [a] from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b_history].[id] = k.[id])
GO
insert into [#_penstock_scratch_8_8]
select cast(null as nvarchar(128)) as [_penstock_hash], cast(null as int) as [id] where 1 = 0
union select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[b_history].[id] as [id] from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b_history].[id] = k.[id])
GO
insert into [#_penstock_scratch_8_9]
select cast(null as nvarchar(128)) as [_penstock_hash], cast(null as int) as [a], cast(null as int) as [id] where 1 = 0
union select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[b_history].[a] as [a], [sales_raw].[b_history].[id] as [id] from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b_history].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[sat_b] where exists (select 1 from [#_penstock_scratch_8_9] k where [sales_raw].[sat_b].[l_hk] = k._penstock_hash) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[sat_b] where exists (select 1 from [#_penstock_scratch_8_9] k where [sales_raw].[sat_b].[l_hk] = k._penstock_hash)
GO
delete from [sales_stage1].[sat_b] where exists (select 1 from [#_penstock_scratch_8_9] k where [sales_stage1].[sat_b].[l_hk] = k._penstock_hash)
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[b] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b].[id] = k.[id]) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[b] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b].[id] = k.[id])
GO
delete from [sales_stage1].[b] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_stage1].[b].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b].[id] = k.[id]) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b_history].[id] = k.[id]) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b_history].[id] = k.[id])
GO
delete from [sales_stage1].[b_history] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_stage1].[b_history].[id] = k.[id])
GO
insert into [#_penstock_scratch_8_10]
select cast(null as nvarchar(128)) as [_penstock_hash], cast(null as int) as [a] where 1 = 0
union select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[a] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[b_history].[a] as [a] from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b_history].[a] = k.[id])
GO
insert into [#_penstock_scratch_8_11]
select cast(null as nvarchar(128)) as [_penstock_hash], cast(null as int) as [a], cast(null as int) as [id] where 1 = 0
union select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[b_history].[a] as [a], [sales_raw].[b_history].[id] as [id] from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b_history].[a] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[b] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b].[a] = k.[id]) group by _penstock_added, _penstock_removed
GO
update [sales_raw].[b] set [a] = null where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b].[a] = k.[id])
GO
update [sales_stage1].[b] set [a] = null where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_stage1].[b].[a] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b].[a] = k.[id]) group by _penstock_added, _penstock_removed
GO
update [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] set [a] = null where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b].[a] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b_history].[a] = k.[id]) group by _penstock_added, _penstock_removed
GO
update [sales_raw].[b_history] set [a] = null where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b_history].[a] = k.[id])
GO
update [sales_stage1].[b_history] set [a] = null where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_stage1].[b_history].[a] = k.[id])
GO
insert into [#_penstock_scratch_8_12]
select distinct lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[a] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast([sales_raw].[b_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[b_history].[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[b_history].[hashdiff], (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:a;' + cast(datalength(cast((cast(c.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[a] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[b_history].[a] as [a], [sales_raw].[b_history].[v] as [v]) c) from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_4] k where [sales_raw].[b_history].[id] = k.[id]) and [sales_raw].[b_history].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_raw].[sat_b] set [hashdiff] = w.new_hash from [#_penstock_scratch_8_12] w where [sales_raw].[sat_b].[l_hk] = w.hash_key and [sales_raw].[sat_b].[hashdiff] = w.old_hash
GO
update [sales_stage1].[sat_b] set [hashdiff] = w.new_hash from [#_penstock_scratch_8_12] w where [sales_stage1].[sat_b].[l_hk] = w.hash_key and [sales_stage1].[sat_b].[hashdiff] = w.old_hash
GO
update [sales_raw].[b_history] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:a;' + cast(datalength(cast((cast(c.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[a] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[b_history].[a] as [a], [sales_raw].[b_history].[v] as [v]) c) where exists (select 1 from [#_penstock_scratch_8_4] k where [sales_raw].[b_history].[id] = k.[id]) and [sales_raw].[b_history].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_stage1].[b_history] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:a;' + cast(datalength(cast((cast(c.[a] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[a] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_stage1].[b_history].[a] as [a], [sales_stage1].[b_history].[v] as [v]) c) where exists (select 1 from [#_penstock_scratch_8_4] k where [sales_stage1].[b_history].[id] = k.[id]) and [sales_stage1].[b_history].[hashdiff] is not null
GO
insert into [#_penstock_scratch_8_13]
select k._penstock_hash from [#_penstock_scratch_8_6] k where 1 = 1 and k.[id] is not null and not exists (select 1 from [sales_raw].[a_history] where [sales_raw].[a_history].[id] = k.[id]) and not exists (select 1 from [sales_raw].[b_history] where [sales_raw].[b_history].[a] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[hub_one] where exists (select 1 from [#_penstock_scratch_8_13] k where [sales_raw].[hub_one].[one_hk] = k._penstock_hash) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[hub_one] where exists (select 1 from [#_penstock_scratch_8_13] k where [sales_raw].[hub_one].[one_hk] = k._penstock_hash)
GO
delete from [sales_stage1].[hub_one] where exists (select 1 from [#_penstock_scratch_8_13] k where [sales_stage1].[hub_one].[one_hk] = k._penstock_hash)
GO
insert into [#_penstock_scratch_8_14]
select k._penstock_hash from [#_penstock_scratch_8_7] k where 1 = 1 and k.[a] is not null and not exists (select 1 from [sales_raw].[a_history] where [sales_raw].[a_history].[id] = k.[a]) and not exists (select 1 from [sales_raw].[b_history] where [sales_raw].[b_history].[a] = k.[a])
GO
insert into [#_penstock_scratch_8_15]
select k._penstock_hash from [#_penstock_scratch_8_8] k where 1 = 1 and k.[id] is not null and not exists (select 1 from [sales_raw].[b_history] where [sales_raw].[b_history].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[hub_two] where exists (select 1 from [#_penstock_scratch_8_15] k where [sales_raw].[hub_two].[two_hk] = k._penstock_hash) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[hub_two] where exists (select 1 from [#_penstock_scratch_8_15] k where [sales_raw].[hub_two].[two_hk] = k._penstock_hash)
GO
delete from [sales_stage1].[hub_two] where exists (select 1 from [#_penstock_scratch_8_15] k where [sales_stage1].[hub_two].[two_hk] = k._penstock_hash)
GO
insert into [#_penstock_scratch_8_16]
select k._penstock_hash from [#_penstock_scratch_8_9] k where 1 = 1 and not exists (select 1 from [sales_raw].[b_history] where [sales_raw].[b_history].[a] = k.[a] and [sales_raw].[b_history].[id] = k.[id])
GO
select _penstock_added, _penstock_removed, count_big(*) from [sales_raw].[link_l] where exists (select 1 from [#_penstock_scratch_8_16] k where [sales_raw].[link_l].[l_hk] = k._penstock_hash) group by _penstock_added, _penstock_removed
GO
delete from [sales_raw].[link_l] where exists (select 1 from [#_penstock_scratch_8_16] k where [sales_raw].[link_l].[l_hk] = k._penstock_hash)
GO
delete from [sales_stage1].[link_l] where exists (select 1 from [#_penstock_scratch_8_16] k where [sales_stage1].[link_l].[l_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_raw].[hub_one] where exists (select 1 from [#_penstock_scratch_8_6] k where [sales_raw].[hub_one].[one_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_stage1].[hub_one] where exists (select 1 from [#_penstock_scratch_8_6] k where [sales_stage1].[hub_one].[one_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_raw].[sat_a] where exists (select 1 from [#_penstock_scratch_8_6] k where [sales_raw].[sat_a].[one_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_stage1].[sat_a] where exists (select 1 from [#_penstock_scratch_8_6] k where [sales_stage1].[sat_a].[one_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_raw].[a] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a].[id] = k.[id])
GO
select count_big(*) from [sales_stage1].[a] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_stage1].[a].[id] = k.[id])
GO
select count_big(*) from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[id] = k.[id])
GO
select count_big(*) from [sales_raw].[a_history] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[a_history].[id] = k.[id])
GO
select count_big(*) from [sales_stage1].[a_history] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_stage1].[a_history].[id] = k.[id])
GO
select count_big(*) from [sales_raw].[dim] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_raw].[dim].[id] = k.[id])
GO
select count_big(*) from [sales_stage1].[dim] where exists (select 1 from [#_penstock_scratch_8_1] k where [sales_stage1].[dim].[id] = k.[id])
GO
select count_big(*) from [sales_raw].[sat_b] where exists (select 1 from [#_penstock_scratch_8_9] k where [sales_raw].[sat_b].[l_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_stage1].[sat_b] where exists (select 1 from [#_penstock_scratch_8_9] k where [sales_stage1].[sat_b].[l_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_raw].[b] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b].[id] = k.[id])
GO
select count_big(*) from [sales_stage1].[b] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_stage1].[b].[id] = k.[id])
GO
select count_big(*) from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b].[id] = k.[id])
GO
select count_big(*) from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_raw].[b_history].[id] = k.[id])
GO
select count_big(*) from [sales_stage1].[b_history] where exists (select 1 from [#_penstock_scratch_8_5] k where [sales_stage1].[b_history].[id] = k.[id])
GO
select count_big(*) from [sales_raw].[b] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b].[a] = k.[id])
GO
select count_big(*) from [sales_stage1].[b] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_stage1].[b].[a] = k.[id])
GO
select count_big(*) from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b].[a] = k.[id])
GO
select count_big(*) from [sales_raw].[b_history] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_raw].[b_history].[a] = k.[id])
GO
select count_big(*) from [sales_stage1].[b_history] where exists (select 1 from [#_penstock_scratch_8_2] k where [sales_stage1].[b_history].[a] = k.[id])
GO
select count_big(*) from [sales_raw].[hub_two] where exists (select 1 from [#_penstock_scratch_8_15] k where [sales_raw].[hub_two].[two_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_stage1].[hub_two] where exists (select 1 from [#_penstock_scratch_8_15] k where [sales_stage1].[hub_two].[two_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_raw].[link_l] where exists (select 1 from [#_penstock_scratch_8_16] k where [sales_raw].[link_l].[l_hk] = k._penstock_hash)
GO
select count_big(*) from [sales_stage1].[link_l] where exists (select 1 from [#_penstock_scratch_8_16] k where [sales_stage1].[link_l].[l_hk] = k._penstock_hash)
GO
select cast(k.[id] as nvarchar(max)) from [#_penstock_scratch_8_1] k
GO
insert into [#_penstock_scratch_8_20] select row_hash from (
select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(q.[id] as varchar(50)), N'|',
  datalength(q.[v]), N':', q.[v])) as row_hash from (
select *
from (select [id], [a], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as [b]
where ([b].[v] is null)
) as q
) as q
GO
insert into [#_penstock_scratch_8_20] select row_hash from (
select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(q.[id] as varchar(50)), N'|',
  datalength(q.[v]), N':', q.[v])) as row_hash from (
select [id], [a], [v], [_penstock_check], [_penstock_cause], [_penstock_since], [_penstock_deleted] from [sales_raw].[_penstock_quarantine_6f05a38663673dd0d1435302186ef51b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)
) as q
) as q
GO
delete from dq.accepted_row where pipeline = N'sales' and decision_id in (N'00000000-0000-0000-0000-000000000009') and not exists (select 1 from [#_penstock_scratch_8_20] s where s.row_hash = dq.accepted_row.row_hash)
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[a].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[a].[v] as nvarchar(max)) as clear_text from [sales_raw].[a] where cast([sales_raw].[a].[v] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[a] set [v] = w.masked_value from [#_penstock_scratch_10_0] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[a].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2))
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) as clear_text from [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] where cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f] set [v] = w.masked_value from [#_penstock_scratch_10_1] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[_penstock_quarantine_4162fddd39a3e4225e8e2392eced237f].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2))
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[a_history].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[a_history].[v] as nvarchar(max)) as clear_text from [sales_raw].[a_history] where cast([sales_raw].[a_history].[v] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[a_history] set [v] = w.masked_value from [#_penstock_scratch_10_2] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[a_history].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2))
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[dim].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[dim].[v] as nvarchar(max)) as clear_text from [sales_raw].[dim] where cast([sales_raw].[dim].[v] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[dim] set [v] = w.masked_value from [#_penstock_scratch_10_3] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[dim].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) and [sales_raw].[dim].[surrogate_key] <> -1
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[sat_a].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[sat_a].[v] as nvarchar(max)) as clear_text from [sales_raw].[sat_a] where cast([sales_raw].[sat_a].[v] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[sat_a] set [v] = w.masked_value from [#_penstock_scratch_10_4] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[sat_a].[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2))
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[c].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[c].[id] as nvarchar(max)) as clear_text from [sales_raw].[c] where cast([sales_raw].[c].[id] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[c] set [_penstock_70fcc504380335d4] = w.masked_value, [id] = null from [#_penstock_scratch_10_5] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[c].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2))
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd].[id] as nvarchar(max)) as clear_text from [sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd] where cast([sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd].[id] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd] set [_penstock_70fcc504380335d4] = w.masked_value, [id] = null from [#_penstock_scratch_10_6] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[_penstock_quarantine_b8a9f1364894a713c71f95c3d1d6dbcd].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2))
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[c_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[c_history].[id] as nvarchar(max)) as clear_text from [sales_raw].[c_history] where cast([sales_raw].[c_history].[id] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[c_history] set [_penstock_70fcc504380335d4] = w.masked_value, [id] = null from [#_penstock_scratch_10_7] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[c_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2))
GO
select v.clear_hash, min(v.clear_text) from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[other].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as clear_hash, cast([sales_raw].[other].[id] as nvarchar(max)) as clear_text from [sales_raw].[other] where cast([sales_raw].[other].[id] as nvarchar(max)) is not null) v group by v.clear_hash
GO
update [sales_raw].[other] set [_penstock_70fcc504380335d4] = w.masked_value, [id] = null from [#_penstock_scratch_10_8] w where w.clear_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((cast([sales_raw].[other].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) and [sales_raw].[other].[surrogate_key] <> -1
GO
insert into [#_penstock_scratch_10_9]
select distinct lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[a_history].[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[a_history].[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)), [sales_raw].[a_history].[hashdiff], (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[a_history].[v] as [v], [sales_raw].[a_history].[n] as [n], [sales_raw].[a_history].[code] as [code]) c) from [sales_raw].[a_history] where 1 = 1 and [sales_raw].[a_history].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_raw].[a_history] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[a_history].[v] as [v], [sales_raw].[a_history].[n] as [n], [sales_raw].[a_history].[code] as [code]) c) where 1 = 1 and [sales_raw].[a_history].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_raw].[dim] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'4:code;' + cast(datalength(cast((cast(c.[code] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[code] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:n;' + cast(datalength(cast((cast(c.[n] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[n] as nvarchar(max)) + N';', N'') + 
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[dim].[v] as [v], [sales_raw].[dim].[n] as [n], [sales_raw].[dim].[code] as [code]) c) where 1 = 1 and [sales_raw].[dim].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_raw].[c_history] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[c_history].[v] as [v]) c) where 1 = 1 and [sales_raw].[c_history].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_raw].[other] set [hashdiff] = (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [sales_raw].[other].[v] as [v]) c) where 1 = 1 and [sales_raw].[other].[hashdiff] is not null and (_penstock_removed is null or _penstock_removed > 0)
GO
update [sales_raw].[other] set [surrogate_key] = (cast(substring(hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast([sales_raw].[other].[_penstock_70fcc504380335d4] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast([sales_raw].[other].[_penstock_70fcc504380335d4] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(left(convert(varchar(27), cast(switchoffset([sales_raw].[other].[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset([sales_raw].[other].[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset([sales_raw].[other].[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset([sales_raw].[other].[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(left(convert(varchar(27), cast(switchoffset([sales_raw].[other].[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset([sales_raw].[other].[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset([sales_raw].[other].[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset([sales_raw].[other].[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 1, 8) as bigint) & cast(9223372036854775807 as bigint)) where [sales_raw].[other].[surrogate_key] <> -1 and (_penstock_removed is null or _penstock_removed > 0)
GO
delete from [sales_stage1].[a]
GO
insert into [sales_stage1].[a] ([id], [v], [n], [code]) select * from (select [id], [v], [n], [code] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
delete from [sales_stage1].[a_history]
GO
insert into [sales_stage1].[a_history] ([id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff]) select * from (select [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
delete from [sales_stage1].[dim]
GO
insert into [sales_stage1].[dim] ([surrogate_key], [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to]) select * from (select [surrogate_key], [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to] from [sales_raw].[dim] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
delete from [sales_stage1].[sat_a]
GO
insert into [sales_stage1].[sat_a] ([one_hk], [effective_date], [load_date], [record_source], [hashdiff], [is_deleted], [v], [n], [code]) select * from (select [one_hk], [effective_date], [load_date], [record_source], [hashdiff], [is_deleted], [v], [n], [code] from [sales_raw].[sat_a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
delete from [sales_stage1].[c]
GO
insert into [sales_stage1].[c] ([v]) select * from (select [v] from [sales_raw].[c] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
delete from [sales_stage1].[c_history]
GO
insert into [sales_stage1].[c_history] ([v], [validfrom], [validto], [isactive], [hashdiff]) select * from (select [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[c_history] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
delete from [sales_stage1].[other]
GO
insert into [sales_stage1].[other] ([surrogate_key], [v], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to]) select * from (select [surrogate_key], [v], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to] from [sales_raw].[other] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
select top (1) * from (
select 1 as one from (select [_penstock_70fcc504380335d4] as [id], [v] from [sales_raw].[c] where _penstock_added > 3 and _penstock_added <= 4 and (_penstock_removed is null or _penstock_removed > 4)) r where (r.[id] is null)
) as q
GO
update [sales_raw].[a_history] set _penstock_removed = 4 where _penstock_removed is null and _penstock_added > 2
GO
insert into [sales_raw].[a_history] ([id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select [id], [v], [n], [code], [validfrom], [validto], [isactive], [hashdiff], 4 from [sales_raw].[a_history] where _penstock_added <= 2 and _penstock_removed > 2
GO
delete from [sales_raw].[a_history] where _penstock_added > 3 and _penstock_removed > 3 and _penstock_removed <= 4
GO
update [sales_raw].[b_history] set _penstock_removed = 4 where _penstock_removed is null and _penstock_added > 2
GO
insert into [sales_raw].[b_history] ([id], [a], [v], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select [id], [a], [v], [validfrom], [validto], [isactive], [hashdiff], 4 from [sales_raw].[b_history] where _penstock_added <= 2 and _penstock_removed > 2
GO
delete from [sales_raw].[b_history] where _penstock_added > 3 and _penstock_removed > 3 and _penstock_removed <= 4
GO
insert into [#_penstock_scratch_11_0]
select [_penstock_70fcc504380335d4] as [id], [v] from [sales_raw].[c] where _penstock_added <= 4 and (_penstock_removed is null or _penstock_removed > 4)
GO
insert into [#_penstock_staging_11] ([_penstock_70fcc504380335d4], [v], [validfrom], [validto], [isactive], [hashdiff]) select cast(q.[id] as nvarchar(128)), cast(q.[v] as nvarchar(max)), cast(q.[validfrom] as datetimeoffset(6)), cast(q.[validto] as datetimeoffset(6)), cast(q.[isactive] as bit), cast(q.[hashdiff] as nvarchar(128)) from (
select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select g.[id] as [id], g.[v] as [v], g.[validfrom] as [validfrom], g.[validto] as [validto], g.[isactive] as [isactive] from (select [_penstock_70fcc504380335d4] as [id], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[c_history] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) g) c
) as q
GO
insert into [#_penstock_scratch_11_1]
select s.* from (select g.[id] as [id], g.[v] as [v] from [#_penstock_scratch_11_0] g) s where not exists (select 1 from (select [_penstock_70fcc504380335d4] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and (s.[id] = h.[id] collate Latin1_General_BIN2 and datalength(s.[id]) = datalength(h.[id]) or s.[id] is null and h.[id] is null) and case when (s.[v] = h.[v] collate Latin1_General_BIN2 and datalength(s.[v]) = datalength(h.[v]) or s.[v] is null and h.[v] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_11_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_11_1]) c) s where not exists (select 1 from (select [_penstock_70fcc504380335d4] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and (s.[id] = h.[id] collate Latin1_General_BIN2 and datalength(s.[id]) = datalength(h.[id]) or s.[id] is null and h.[id] is null) and s.hashdiff = h.hashdiff)
GO
insert into [#_penstock_scratch_11_3]
select s.[id] from [#_penstock_scratch_11_2] s union all select h.[id] from (select [_penstock_70fcc504380335d4] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and not exists (select 1 from (select g.[id] as [id], g.[v] as [v] from [#_penstock_scratch_11_0] g) s where s.[id] = h.[id] and (s.[id] = h.[id] collate Latin1_General_BIN2 and datalength(s.[id]) = datalength(h.[id]) or s.[id] is null and h.[id] is null))
GO
insert into [#_penstock_staging_11] ([surrogate_key], [_penstock_70fcc504380335d4], [v], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to]) select cast(q.[surrogate_key] as bigint), cast(q.[id] as nvarchar(128)), cast(q.[v] as nvarchar(max)), cast(q.[validfrom] as datetimeoffset(6)), cast(q.[validto] as datetimeoffset(6)), cast(q.[isactive] as bit), cast(q.[hashdiff] as nvarchar(128)), cast(q.[effective_from] as datetimeoffset(6)), cast(q.[effective_to] as datetimeoffset(6)) from (
select (cast(substring(hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(left(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(left(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(h.[validfrom], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 1, 8) as bigint) & cast(9223372036854775807 as bigint)) as surrogate_key, h.*,
  case when h.validfrom < cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) or exists (select 1 from (select [_penstock_70fcc504380335d4] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) e where e.[id] = h.[id] and (e.[id] = h.[id] collate Latin1_General_BIN2 and datalength(e.[id]) = datalength(h.[id]) or e.[id] is null and h.[id] is null) and e.validfrom < h.validfrom) then h.validfrom else cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) end as effective_from,
  coalesce(h.validto, cast(cast(N'9999-12-31 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6))) as effective_to
from (select [_penstock_70fcc504380335d4] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h
union all
select cast(-1 as bigint) as [surrogate_key], cast(null as nvarchar(128)) as [id], cast(N'Unknown' as nvarchar(max)) as [v], cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [validfrom], cast(null as datetimeoffset(6)) as [validto], cast(1 as bit) as [isactive], cast(null as nvarchar(128)) as [hashdiff], cast(cast(N'1900-01-01 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [effective_from], cast(cast(N'9999-12-31 00:00:00+00:00' as datetimeoffset) as datetimeoffset(6)) as [effective_to]
) as q
GO
