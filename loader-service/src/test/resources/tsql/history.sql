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
select 1 as one from [#_penstock_scratch_1_0] s group by s.[id] having count_big(*) > 1 or s.[id] is null
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[a_history] where _penstock_removed is null
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[a_snapshots] where _penstock_removed is null
) as q
GO
select cast(convert(varchar(10), l.snapshot_date, 121) as nvarchar(max)), l.row_count from (select [snapshot_date], [row_count] from [sales_raw].[a_snapshots] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) l
GO
insert into [#_penstock_scratch_1_1]
select s.* from (select g.[id] as [id], g.[v] as [v], g.[seen] as [seen] from [#_penstock_scratch_1_0] g) s where not exists (select 1 from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and case when (s.[v] = h.[v] collate Latin1_General_BIN2 and datalength(s.[v]) = datalength(h.[v]) or s.[v] is null and h.[v] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_1_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_1_1]) c) s where not exists (select 1 from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and s.hashdiff = h.hashdiff)
GO
insert into [#_penstock_scratch_1_3]
select s.[id] from [#_penstock_scratch_1_2] s union all select h.[id] from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and not exists (select 1 from (select g.[id] as [id], g.[v] as [v], g.[seen] as [seen] from [#_penstock_scratch_1_0] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_4]
select h.* from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_1_3] k where k.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_5]
select b.[id], b.[v], b.[seen], b.validfrom, case when s.hashdiff is null then cast(N'2025-05-01' as date) else cast(null as date) end, case when case when s.hashdiff is null then cast(N'2025-05-01' as date) else cast(null as date) end is null then cast(1 as bit) else cast(0 as bit) end, b.hashdiff from (select * from [#_penstock_scratch_1_4] where validfrom < cast(N'2025-05-01' as date)) b left join [#_penstock_scratch_1_2] s on s.[id] = b.[id] and s.hashdiff = b.hashdiff
union all
select s.[id], s.[v], s.[seen], cast(N'2025-05-01' as date), cast(null as date), case when cast(null as date) is null then cast(1 as bit) else cast(0 as bit) end, s.hashdiff from [#_penstock_scratch_1_2] s where not exists (select 1 from (select * from [#_penstock_scratch_1_4] where validfrom < cast(N'2025-05-01' as date)) b where b.[id] = s.[id] and b.hashdiff = s.hashdiff)
GO
insert into [sales_raw].[a_history] ([id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select w.[id], w.[v], w.[seen], w.[validfrom], w.[validto], w.[isactive], w.[hashdiff], 1 from [#_penstock_scratch_1_5] w where not exists (select 1 from [#_penstock_scratch_1_4] o where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[seen] = w.[seen] or o.[seen] is null and w.[seen] is null)
  and (o.[validfrom] = w.[validfrom] or o.[validfrom] is null and w.[validfrom] is null)
  and (o.[validto] = w.[validto] or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
select top (1) * from (
select 1 as one from [sales_raw].[a] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[a] ([id], [v], [seen], [_penstock_added]) select cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[seen] as int), 1 from (
select * from [#_penstock_scratch_1_0]
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[b] where _penstock_removed is null
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[_penstock_copy_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed is null
) as q
GO
select 0, run_id, state, label, checks_hash, started_at, loaded_at, moved_at, warehouse_moved_at, cast(current_timestamp as datetimeoffset(6)) from dq.run t where pipeline = ?
GO
select cast(convert(varchar(10), d.taken, 121) as nvarchar(max)), d.is_open from (select [day] as taken, 1 as is_open from [sales_raw].[_penstock_copy_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed is null group by [day]) d
GO
select top (1) * from (
select c.* from (select [id] as [id], [day] as [day] from [sales_raw].[_penstock_copy_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed is null) c where c.[day] = cast(N'2025-05-01' as date)
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[c] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[c] ([id], [day], [_penstock_added]) select cast(q.[id] as int), cast(q.[day] as date), 1 from (
select c.* from (select [id] as [id], [day] as [day] from [sales_raw].[_penstock_copy_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed is null) c where c.[day] = cast(N'2025-05-01' as date)
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[dim] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[dim] ([surrogate_key], [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to], [_penstock_added]) select cast(q.[surrogate_key] as bigint), cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[seen] as int), cast(q.[validfrom] as date), cast(q.[validto] as date), cast(q.[isactive] as bit), cast(q.[hashdiff] as nvarchar(128)), cast(q.[effective_from] as date), cast(q.[effective_to] as date), 1 from (
select (cast(substring(hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(convert(varchar(10), h.[validfrom], 121) as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(convert(varchar(10), h.[validfrom], 121) as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 1, 8) as bigint) & cast(9223372036854775807 as bigint)) as surrogate_key, h.*,
  case when h.validfrom < cast(N'1900-01-01' as date) or exists (select 1 from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) e where e.[id] = h.[id] and e.validfrom < h.validfrom) then h.validfrom else cast(N'1900-01-01' as date) end as effective_from,
  coalesce(h.validto, cast(N'9999-12-31' as date)) as effective_to
from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h
union all
select cast(-1 as bigint) as [surrogate_key], cast(null as int) as [id], cast(N'Unknown' as nvarchar(max)) as [v], cast(null as int) as [seen], cast(N'1900-01-01' as date) as [validfrom], cast(null as date) as [validto], cast(1 as bit) as [isactive], cast(null as nvarchar(128)) as [hashdiff], cast(N'1900-01-01' as date) as [effective_from], cast(N'9999-12-31' as date) as [effective_to]
) as q
GO
insert into [#_penstock_scratch_1_0]
select [id], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)
GO
select top (1) * from (
select 1 as one from [sales_raw].[b_history] where _penstock_removed is null
) as q
GO
insert into [#_penstock_scratch_1_1]
select s.* from (select g.[id] as [id], g.[v] as [v] from [#_penstock_scratch_1_0] g) s where not exists (select 1 from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and case when (s.[v] = h.[v] collate Latin1_General_BIN2 and datalength(s.[v]) = datalength(h.[v]) or s.[v] is null and h.[v] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_1_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_1_1]) c) s where not exists (select 1 from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and s.hashdiff = h.hashdiff)
GO
insert into [#_penstock_scratch_1_3]
select s.[id] from [#_penstock_scratch_1_2] s union all select h.[id] from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and not exists (select 1 from (select g.[id] as [id], g.[v] as [v] from [#_penstock_scratch_1_0] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_4]
select h.* from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_1_3] k where k.[id] = h.[id])
GO
insert into [#_penstock_scratch_1_5]
select b.[id], b.[v], b.validfrom, case when s.hashdiff is null then cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)) else cast(null as datetimeoffset(6)) end, case when case when s.hashdiff is null then cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)) else cast(null as datetimeoffset(6)) end is null then cast(1 as bit) else cast(0 as bit) end, b.hashdiff from (select * from [#_penstock_scratch_1_4] where validfrom < cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6))) b left join [#_penstock_scratch_1_2] s on s.[id] = b.[id] and s.hashdiff = b.hashdiff
union all
select s.[id], s.[v], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), cast(null as datetimeoffset(6)), case when cast(null as datetimeoffset(6)) is null then cast(1 as bit) else cast(0 as bit) end, s.hashdiff from [#_penstock_scratch_1_2] s where not exists (select 1 from (select * from [#_penstock_scratch_1_4] where validfrom < cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6))) b where b.[id] = s.[id] and b.hashdiff = s.hashdiff)
GO
insert into [sales_raw].[b_history] ([id], [v], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select w.[id], w.[v], w.[validfrom], w.[validto], w.[isactive], w.[hashdiff], 1 from [#_penstock_scratch_1_5] w where not exists (select 1 from [#_penstock_scratch_1_4] o where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (cast(o.[validfrom] as varchar(50)) = cast(w.[validfrom] as varchar(50)) or o.[validfrom] is null and w.[validfrom] is null)
  and (cast(o.[validto] as varchar(50)) = cast(w.[validto] as varchar(50)) or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_1_0]
select v.[one_hk], v.[id], v.[effective_date], v.[record_source] from (select [one_hk] as [one_hk], [id] as [id], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_one] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_1]
select f.[one_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[one_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h) s) f
where f._penstock_rank = 1
GO
insert into [sales_raw].[hub_one] ([one_hk], [id], [effective_date], [load_date], [record_source], _penstock_added) select w.[one_hk], w.[id], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], 1 from [#_penstock_scratch_1_1] w where not exists (select 1 from [#_penstock_scratch_1_0] o where o.[one_hk] = w.[one_hk] and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null) and case when (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[effective_date] = w.[effective_date] or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[hub_one] where _penstock_removed is null
GO
insert into [#_penstock_scratch_1_0]
select v.[other_hk], v.[v], v.[effective_date], v.[record_source] from (select [other_hk] as [other_hk], [v] as [v], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_other] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_1]
select f.[other_hk], f.[v], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[other_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [other_hk], h.[v] as [v], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h) s) f
where f._penstock_rank = 1
GO
insert into [sales_raw].[hub_other] ([other_hk], [v], [effective_date], [load_date], [record_source], _penstock_added) select w.[other_hk], w.[v], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], 1 from [#_penstock_scratch_1_1] w where not exists (select 1 from [#_penstock_scratch_1_0] o where o.[other_hk] = w.[other_hk] and (o.[other_hk] = w.[other_hk] collate Latin1_General_BIN2 and datalength(o.[other_hk]) = datalength(w.[other_hk]) or o.[other_hk] is null and w.[other_hk] is null) and case when (o.[other_hk] = w.[other_hk] collate Latin1_General_BIN2 and datalength(o.[other_hk]) = datalength(w.[other_hk]) or o.[other_hk] is null and w.[other_hk] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[effective_date] = w.[effective_date] or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[hub_other] where _penstock_removed is null
GO
insert into [#_penstock_scratch_1_0]
select v.[l_hk], v.[one_hk], v.[other_hk], v.[effective_date], v.[record_source] from (select [l_hk] as [l_hk], [one_hk] as [one_hk], [other_hk] as [other_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[link_l] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_1]
select f.[l_hk], f.[one_hk], f.[other_hk], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[l_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [l_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [other_hk], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h) s) f
where f._penstock_rank = 1
GO
insert into [sales_raw].[link_l] ([l_hk], [one_hk], [other_hk], [effective_date], [load_date], [record_source], _penstock_added) select w.[l_hk], w.[one_hk], w.[other_hk], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], 1 from [#_penstock_scratch_1_1] w where not exists (select 1 from [#_penstock_scratch_1_0] o where o.[l_hk] = w.[l_hk] and (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null) and case when (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null)
  and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (o.[other_hk] = w.[other_hk] collate Latin1_General_BIN2 and datalength(o.[other_hk]) = datalength(w.[other_hk]) or o.[other_hk] is null and w.[other_hk] is null)
  and (o.[effective_date] = w.[effective_date] or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[link_l] where _penstock_removed is null
GO
insert into [#_penstock_scratch_1_0]
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h
GO
insert into [#_penstock_scratch_1_1]
select v.[l_hk], v.[effective_date], v.[record_source], v.[hashdiff], v.[is_deleted], v.[seen] from (select [l_hk] as [l_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source], [hashdiff] as [hashdiff], [is_deleted] as [is_deleted], [seen] as [seen] from [sales_raw].[sat_a] where _penstock_removed is null) v
GO
insert into [#_penstock_scratch_1_2]
select h._penstock_hash as [l_hk], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source], h.[hashdiff] as [hashdiff], cast(0 as bit) as [is_deleted], h.[seen] as [seen] from [#_penstock_scratch_1_0] h
union all
select h._penstock_hash as [l_hk], h.validto as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source], cast(null as nvarchar(128)) as [hashdiff], cast(1 as bit) as [is_deleted], cast(null as int) as [seen] from [#_penstock_scratch_1_0] h where h.validto is not null and not exists (select 1 from [#_penstock_scratch_1_0] n where n._penstock_hash = h._penstock_hash and n.validfrom = h.validto)
GO
insert into [sales_raw].[sat_a] ([l_hk], [effective_date], [load_date], [record_source], [hashdiff], [is_deleted], [seen], _penstock_added) select w.[l_hk], w.[effective_date], cast(cast(N'2025-03-01 00:00:00.000000+00:00' as datetimeoffset) as datetimeoffset(6)), w.[record_source], w.[hashdiff], w.[is_deleted], w.[seen], 1 from [#_penstock_scratch_1_2] w where not exists (select 1 from [#_penstock_scratch_1_1] o where o.[l_hk] = w.[l_hk] and (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null) and o.[effective_date] = w.[effective_date] and case when (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null)
  and (o.[effective_date] = w.[effective_date] or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (o.[is_deleted] = w.[is_deleted] or o.[is_deleted] is null and w.[is_deleted] is null)
  and (o.[seen] = w.[seen] or o.[seen] is null and w.[seen] is null) then 1 else 0 end = 1)
GO
select count_big(*) from [sales_raw].[sat_a] where _penstock_removed is null
GO
insert into [#_penstock_scratch_2_1]
select s.* from [#_penstock_scratch_2_0] s where not exists (select 1 from (select [id] as [id], [v] as [v], [seen] as [seen] from [sales_raw].[a] where _penstock_removed is null) t where s.[id] = t.[id] and case when (s.[id] = t.[id] or s.[id] is null and t.[id] is null)
  and (s.[v] = t.[v] collate Latin1_General_BIN2 and datalength(s.[v]) = datalength(t.[v]) or s.[v] is null and t.[v] is null)
  and (s.[seen] = t.[seen] or s.[seen] is null and t.[seen] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_2_2]
select s.[id] from [#_penstock_scratch_2_0] s where exists (select 1 from [#_penstock_scratch_2_1] t where s.[id] = t.[id]) union all select s.[id] from [#_penstock_scratch_2_1] s where s.[id] is null
GO
insert into [#_penstock_scratch_2_3]
select t.* from (select [id] as [id], [v] as [v], [seen] as [seen] from [sales_raw].[a] where _penstock_removed is null) t where exists (select 1 from [#_penstock_scratch_2_1] s where s.[id] = t.[id])
GO
insert into [#_penstock_scratch_2_4]
select t.* from (select [id] as [id], [v] as [v], [seen] as [seen] from [sales_raw].[a] where _penstock_removed is null) t where not exists (select 1 from [#_penstock_scratch_2_0] s where s.[id] = t.[id])
GO
insert into [#_penstock_scratch_2_7]
select s.[id] from [#_penstock_scratch_2_6] s union all select h.[id] from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_2_4] k where k.[id] = h.[id]) and not exists (select 1 from (select g.[id] as [id], g.[v] as [v], g.[seen] as [seen] from [#_penstock_scratch_2_1] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_2_10]
select o.[id], o.[validfrom] from [#_penstock_scratch_2_8] o where not exists (select 1 from [#_penstock_scratch_2_9] w where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[seen] = w.[seen] or o.[seen] is null and w.[seen] is null)
  and (o.[validfrom] = w.[validfrom] or o.[validfrom] is null and w.[validfrom] is null)
  and (o.[validto] = w.[validto] or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[a_history] set _penstock_removed = 2 where _penstock_removed is null and [sales_raw].[a_history].[validto] is null and exists (select 1 from [#_penstock_scratch_2_10] s where [sales_raw].[a_history].[id] = s.[id] and [sales_raw].[a_history].[validfrom] = s.[validfrom])
GO
insert into [#_penstock_scratch_2_11]
select * from [#_penstock_scratch_2_3] union all select * from [#_penstock_scratch_2_4]
GO
insert into [#_penstock_scratch_2_12]
select o.[id] from [#_penstock_scratch_2_11] o where not exists (select 1 from [#_penstock_scratch_2_1] w where o.[id] = w.[id] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[seen] = w.[seen] or o.[seen] is null and w.[seen] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[a] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_12] s where [sales_raw].[a].[id] = s.[id])
GO
insert into [sales_raw].[a] ([id], [v], [seen], _penstock_added) select w.[id], w.[v], w.[seen], 2 from [#_penstock_scratch_2_1] w where not exists (select 1 from [#_penstock_scratch_2_11] o where o.[id] = w.[id] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[seen] = w.[seen] or o.[seen] is null and w.[seen] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_2_4]
select t.* from (select [id] as [id], [v] as [v], [seen] as [seen] from [sales_raw].[a] where _penstock_removed is null) t where 1 = 0
GO
delete from [sales_raw].[a_history] where _penstock_added > 1 and _penstock_removed > 1 and _penstock_removed <= 2
GO
delete from [sales_raw].[a] where _penstock_added > 1 and _penstock_removed > 1 and _penstock_removed <= 2
GO
select cast(convert(varchar(10), d.taken, 121) as nvarchar(max)), d.is_open from (select taken, max(is_open) as is_open from (select [day] as taken, 1 as is_open from [sales_raw].[_penstock_copy_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2) union all select [day] as taken, 0 from [sales_raw].[_penstock_copy_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed >= 2) as versions group by taken) d
GO
insert into [#_penstock_staging_2] ([id], [day]) select cast(q.[id] as int), cast(q.[day] as date) from (
select c.* from (select [id] as [id], [day] as [day] from [sales_raw].[_penstock_copy_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed is null) c where c.[day] = cast(N'2025-05-02' as date)
) as q
GO
insert into [#_penstock_scratch_2_0]
select h.[id], h._penstock_hash, min(h.validfrom) from (select h.[id], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as _penstock_hash, h.validfrom from (select * from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) a union all select * from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) r) h) h group by h.[id], h._penstock_hash
GO
insert into [#_penstock_scratch_2_1]
select h.* from (select [surrogate_key] as [surrogate_key], [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff], [effective_from] as [effective_from], [effective_to] as [effective_to] from [sales_raw].[dim] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and h.validfrom >= t._penstock_since
GO
insert into [#_penstock_scratch_2_2]
select (cast(substring(hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(convert(varchar(10), h.[validfrom], 121) as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(convert(varchar(10), h.[validfrom], 121) as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 1, 8) as bigint) & cast(9223372036854775807 as bigint)) as surrogate_key, h.*,
  case when h.validfrom < cast(N'1900-01-01' as date) or exists (select 1 from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) e where e.[id] = h.[id] and e.validfrom < h.validfrom) then h.validfrom else cast(N'1900-01-01' as date) end as effective_from,
  coalesce(h.validto, cast(N'9999-12-31' as date)) as effective_to
from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and h.validfrom >= t._penstock_since
GO
insert into [#_penstock_scratch_2_3]
select o.[surrogate_key] from [#_penstock_scratch_2_1] o where not exists (select 1 from [#_penstock_scratch_2_2] w where o.[surrogate_key] = w.[surrogate_key] and case when (o.[surrogate_key] = w.[surrogate_key] or o.[surrogate_key] is null and w.[surrogate_key] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[seen] = w.[seen] or o.[seen] is null and w.[seen] is null)
  and (o.[validfrom] = w.[validfrom] or o.[validfrom] is null and w.[validfrom] is null)
  and (o.[validto] = w.[validto] or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (o.[effective_from] = w.[effective_from] or o.[effective_from] is null and w.[effective_from] is null)
  and (o.[effective_to] = w.[effective_to] or o.[effective_to] is null and w.[effective_to] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[dim] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_3] s where [sales_raw].[dim].[surrogate_key] = s.[surrogate_key])
GO
insert into [sales_raw].[dim] ([surrogate_key], [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff], [effective_from], [effective_to], _penstock_added) select w.[surrogate_key], w.[id], w.[v], w.[seen], w.[validfrom], w.[validto], w.[isactive], w.[hashdiff], w.[effective_from], w.[effective_to], 2 from [#_penstock_scratch_2_2] w where not exists (select 1 from [#_penstock_scratch_2_1] o where o.[surrogate_key] = w.[surrogate_key] and case when (o.[surrogate_key] = w.[surrogate_key] or o.[surrogate_key] is null and w.[surrogate_key] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[seen] = w.[seen] or o.[seen] is null and w.[seen] is null)
  and (o.[validfrom] = w.[validfrom] or o.[validfrom] is null and w.[validfrom] is null)
  and (o.[validto] = w.[validto] or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (o.[effective_from] = w.[effective_from] or o.[effective_from] is null and w.[effective_from] is null)
  and (o.[effective_to] = w.[effective_to] or o.[effective_to] is null and w.[effective_to] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_2_0]
select [id], [v] from [sales_raw].[b] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)
GO
insert into [#_penstock_scratch_2_1]
select a.* from [#_penstock_scratch_2_0] a union all select t.* from (select [id], [v] from [sales_raw].[b] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 2)) t where exists (select 1 from [#_penstock_scratch_2_0] a where a.[id] = t.[id])
GO
insert into [#_penstock_scratch_2_2]
select r.[id] as [id] from (select [id], [v] from [sales_raw].[b] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) r
GO
insert into [#_penstock_scratch_2_5]
select s.[id] from [#_penstock_scratch_2_4] s union all select h.[id] from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_2_2] k where k.[id] = h.[id]) and not exists (select 1 from (select g.[id] as [id], g.[v] as [v] from [#_penstock_scratch_2_1] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_2_8]
select o.[id], o.[validfrom] from [#_penstock_scratch_2_6] o where not exists (select 1 from [#_penstock_scratch_2_7] w where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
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
  select s.*, row_number() over (partition by s.[one_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) h) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_1]
select f.[one_hk], f.[id], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[one_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], h.[id] as [id], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) h) s) f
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
  select s.*, row_number() over (partition by s.[one_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select * from [#_penstock_scratch_2_2] union all select * from [#_penstock_scratch_2_0]) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_4]
select o.[one_hk] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[one_hk] = w.[one_hk] and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null) and case when (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[effective_date] = w.[effective_date] or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[hub_one] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[hub_one].[one_hk] = s.[one_hk] and ([sales_raw].[hub_one].[one_hk] = s.[one_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[hub_one].[one_hk]) = datalength(s.[one_hk]) or [sales_raw].[hub_one].[one_hk] is null and s.[one_hk] is null))
GO
insert into [#_penstock_scratch_2_0]
select f.[other_hk], f.[v], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[other_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [other_hk], h.[v] as [v], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) h) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_1]
select f.[other_hk], f.[v], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[other_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [other_hk], h.[v] as [v], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) h) s) f
where f._penstock_rank = 1
GO
select top (1) * from (
select 1 as one from [#_penstock_scratch_2_1] r where not exists (select 1 from [#_penstock_scratch_2_0] a where a.[other_hk] = r.[other_hk] and (a.effective_date < r.effective_date or a.effective_date = r.effective_date and a.record_source = r.record_source)) and exists (select 1 from (select [other_hk] as [other_hk], [v] as [v], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_other] where _penstock_removed is null) v where v.[other_hk] = r.[other_hk] and v.effective_date = r.effective_date and v.record_source = r.record_source)
) as q
GO
insert into [#_penstock_scratch_2_2]
select v.[other_hk], v.[v], v.[effective_date], v.[record_source] from (select [other_hk] as [other_hk], [v] as [v], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[hub_other] where _penstock_removed is null) v join [#_penstock_scratch_2_0] a on a.[other_hk] = v.[other_hk]
GO
insert into [#_penstock_scratch_2_3]
select f.[other_hk], f.[v], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[other_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select * from [#_penstock_scratch_2_2] union all select * from [#_penstock_scratch_2_0]) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_4]
select o.[other_hk] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[other_hk] = w.[other_hk] and (o.[other_hk] = w.[other_hk] collate Latin1_General_BIN2 and datalength(o.[other_hk]) = datalength(w.[other_hk]) or o.[other_hk] is null and w.[other_hk] is null) and case when (o.[other_hk] = w.[other_hk] collate Latin1_General_BIN2 and datalength(o.[other_hk]) = datalength(w.[other_hk]) or o.[other_hk] is null and w.[other_hk] is null)
  and (o.[v] = w.[v] collate Latin1_General_BIN2 and datalength(o.[v]) = datalength(w.[v]) or o.[v] is null and w.[v] is null)
  and (o.[effective_date] = w.[effective_date] or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[hub_other] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[hub_other].[other_hk] = s.[other_hk] and ([sales_raw].[hub_other].[other_hk] = s.[other_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[hub_other].[other_hk]) = datalength(s.[other_hk]) or [sales_raw].[hub_other].[other_hk] is null and s.[other_hk] is null))
GO
insert into [#_penstock_scratch_2_0]
select f.[l_hk], f.[one_hk], f.[other_hk], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[l_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [l_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [other_hk], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) h) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_1]
select f.[l_hk], f.[one_hk], f.[other_hk], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[l_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [l_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [one_hk], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as [other_hk], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source] from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) h) s) f
where f._penstock_rank = 1
GO
select top (1) * from (
select 1 as one from [#_penstock_scratch_2_1] r where not exists (select 1 from [#_penstock_scratch_2_0] a where a.[l_hk] = r.[l_hk] and (a.effective_date < r.effective_date or a.effective_date = r.effective_date and a.record_source = r.record_source)) and exists (select 1 from (select [l_hk] as [l_hk], [one_hk] as [one_hk], [other_hk] as [other_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[link_l] where _penstock_removed is null) v where v.[l_hk] = r.[l_hk] and v.effective_date = r.effective_date and v.record_source = r.record_source)
) as q
GO
insert into [#_penstock_scratch_2_2]
select v.[l_hk], v.[one_hk], v.[other_hk], v.[effective_date], v.[record_source] from (select [l_hk] as [l_hk], [one_hk] as [one_hk], [other_hk] as [other_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source] from [sales_raw].[link_l] where _penstock_removed is null) v join [#_penstock_scratch_2_0] a on a.[l_hk] = v.[l_hk]
GO
insert into [#_penstock_scratch_2_3]
select f.[l_hk], f.[one_hk], f.[other_hk], f.[effective_date], f.[record_source] from (
  select s.*, row_number() over (partition by s.[l_hk] order by s.effective_date, case s.record_source when cast(N'crm.a' as nvarchar(400)) then 0 end) as _penstock_rank
  from (select * from [#_penstock_scratch_2_2] union all select * from [#_penstock_scratch_2_0]) s) f
where f._penstock_rank = 1
GO
insert into [#_penstock_scratch_2_4]
select o.[l_hk] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[l_hk] = w.[l_hk] and (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null) and case when (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null)
  and (o.[one_hk] = w.[one_hk] collate Latin1_General_BIN2 and datalength(o.[one_hk]) = datalength(w.[one_hk]) or o.[one_hk] is null and w.[one_hk] is null)
  and (o.[other_hk] = w.[other_hk] collate Latin1_General_BIN2 and datalength(o.[other_hk]) = datalength(w.[other_hk]) or o.[other_hk] is null and w.[other_hk] is null)
  and (o.[effective_date] = w.[effective_date] or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[link_l] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[link_l].[l_hk] = s.[l_hk] and ([sales_raw].[link_l].[l_hk] = s.[l_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[link_l].[l_hk]) = datalength(s.[l_hk]) or [sales_raw].[link_l].[l_hk] is null and s.[l_hk] is null))
GO
insert into [#_penstock_scratch_2_0]
select h.[id], h.[v], h._penstock_hash, min(h.validfrom) from (select h.[id], h.[v], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as _penstock_hash, h.validfrom from (select * from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) a union all select * from (select [id], [v], [seen], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[a_history] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) r) h) h group by h.[id], h.[v], h._penstock_hash
GO
insert into [#_penstock_scratch_2_1]
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and t._penstock_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) where h.validto is null
union all
select h.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h join [#_penstock_scratch_2_0] t on t.[id] = h.[id] and t._penstock_hash = lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(h.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[id] as nvarchar(max)) + N';', N'-;') + 
  coalesce(cast(datalength(cast((cast(h.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(h.[v] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) where h.validto >= t._penstock_since
GO
insert into [#_penstock_scratch_2_2]
select v.[l_hk], v.[effective_date], v.[record_source], v.[hashdiff], v.[is_deleted], v.[seen] from (select [l_hk] as [l_hk], [effective_date] as [effective_date], [load_date] as [load_date], [record_source] as [record_source], [hashdiff] as [hashdiff], [is_deleted] as [is_deleted], [seen] as [seen] from [sales_raw].[sat_a] where _penstock_removed is null) v join [#_penstock_scratch_2_0] t on t._penstock_hash = v.[l_hk] and v.effective_date >= t._penstock_since
GO
insert into [#_penstock_scratch_2_3]
select v.* from (select h._penstock_hash as [l_hk], h.validfrom as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source], h.[hashdiff] as [hashdiff], cast(0 as bit) as [is_deleted], h.[seen] as [seen] from [#_penstock_scratch_2_1] h
union all
select h._penstock_hash as [l_hk], h.validto as [effective_date], cast(N'crm.a' as nvarchar(400)) as [record_source], cast(null as nvarchar(128)) as [hashdiff], cast(1 as bit) as [is_deleted], cast(null as int) as [seen] from [#_penstock_scratch_2_1] h where h.validto is not null and not exists (select 1 from [#_penstock_scratch_2_1] n where n._penstock_hash = h._penstock_hash and n.validfrom = h.validto)) v join [#_penstock_scratch_2_0] t on t._penstock_hash = v.[l_hk] and v.effective_date >= t._penstock_since
GO
insert into [#_penstock_scratch_2_4]
select o.[l_hk], o.[effective_date] from [#_penstock_scratch_2_2] o where not exists (select 1 from [#_penstock_scratch_2_3] w where o.[l_hk] = w.[l_hk] and (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null) and o.[effective_date] = w.[effective_date] and case when (o.[l_hk] = w.[l_hk] collate Latin1_General_BIN2 and datalength(o.[l_hk]) = datalength(w.[l_hk]) or o.[l_hk] is null and w.[l_hk] is null)
  and (o.[effective_date] = w.[effective_date] or o.[effective_date] is null and w.[effective_date] is null)
  and (o.[record_source] = w.[record_source] collate Latin1_General_BIN2 and datalength(o.[record_source]) = datalength(w.[record_source]) or o.[record_source] is null and w.[record_source] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null)
  and (o.[is_deleted] = w.[is_deleted] or o.[is_deleted] is null and w.[is_deleted] is null)
  and (o.[seen] = w.[seen] or o.[seen] is null and w.[seen] is null) then 1 else 0 end = 1)
GO
update [sales_raw].[sat_a] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_2_4] s where [sales_raw].[sat_a].[l_hk] = s.[l_hk] and ([sales_raw].[sat_a].[l_hk] = s.[l_hk] collate Latin1_General_BIN2 and datalength([sales_raw].[sat_a].[l_hk]) = datalength(s.[l_hk]) or [sales_raw].[sat_a].[l_hk] is null and s.[l_hk] is null) and [sales_raw].[sat_a].[effective_date] = s.[effective_date])
GO
insert into [#_penstock_scratch_3_0]
select h.[id], h.[v], h.[seen] from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validfrom < cast(N'2025-05-04' as date) and (h.validto is null or h.validto >= cast(N'2025-05-04' as date))
GO
insert into [#_penstock_scratch_3_1]
select s.* from (select g.[id] as [id], g.[v] as [v], g.[seen] as [seen] from [#_penstock_scratch_3_0] g) s where not exists (select 1 from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validfrom <= cast(N'2025-05-04' as date) and (h.validto is null or h.validto > cast(N'2025-05-04' as date)) and s.[id] = h.[id] and case when (s.[v] = h.[v] collate Latin1_General_BIN2 and datalength(s.[v]) = datalength(h.[v]) or s.[v] is null and h.[v] is null)
  and (s.[seen] = h.[seen] or s.[seen] is null and h.[seen] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_scratch_3_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'1:v;' + cast(datalength(cast((cast(c.[v] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(c.[v] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_3_1]) c) s where not exists (select 1 from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validfrom <= cast(N'2025-05-04' as date) and (h.validto is null or h.validto > cast(N'2025-05-04' as date)) and s.[id] = h.[id] and s.hashdiff = h.hashdiff and (h.validfrom < cast(N'2025-05-04' as date) or case when (s.[seen] = h.[seen] or s.[seen] is null and h.[seen] is null) then 1 else 0 end = 1))
GO
insert into [#_penstock_scratch_3_3]
select s.[id] from [#_penstock_scratch_3_2] s union all select h.[id] from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validfrom <= cast(N'2025-05-04' as date) and (h.validto is null or h.validto > cast(N'2025-05-04' as date)) and not exists (select 1 from (select g.[id] as [id], g.[v] as [v], g.[seen] as [seen] from [#_penstock_scratch_3_0] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_3_4]
select h.* from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where (h.validto is null or h.validto >= cast(N'2025-05-04' as date)) and exists (select 1 from [#_penstock_scratch_3_3] k where k.[id] = h.[id])
GO
update [sales_raw].[a_history] set _penstock_removed = 3 where _penstock_removed is null and exists (select 1 from [#_penstock_scratch_3_6] s where [sales_raw].[a_history].[id] = s.[id] and [sales_raw].[a_history].[validfrom] = s.[validfrom])
GO
insert into [#_penstock_staging_3] ([id], [v], [seen]) select cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[seen] as int) from (
select h.[id] as [id], h.[v] as [v], h.[seen] as [seen] from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where h.validto is null
) as q
GO
insert into [#_penstock_scratch_3_4]
select h.* from (select [id] as [id], [v] as [v], [seen] as [seen], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[a_history] where _penstock_removed is null) h where (h.validto is null or h.validto >= cast(N'2025-05-02' as date)) and h.validfrom <= cast(N'2025-05-03' as date) and exists (select 1 from [#_penstock_scratch_3_3] k where k.[id] = h.[id])
GO
insert into [#_penstock_scratch_3_5]
select b.[id], b.[v], b.[seen], b.validfrom, case when s.hashdiff is null then cast(N'2025-05-02' as date) else case when a.hashdiff is null then cast(N'2025-05-03' as date) else a.validto end end, case when case when s.hashdiff is null then cast(N'2025-05-02' as date) else case when a.hashdiff is null then cast(N'2025-05-03' as date) else a.validto end end is null then cast(1 as bit) else cast(0 as bit) end, b.hashdiff from (select * from [#_penstock_scratch_3_4] where validfrom < cast(N'2025-05-02' as date)) b left join [#_penstock_scratch_3_2] s on s.[id] = b.[id] and s.hashdiff = b.hashdiff left join (select * from [#_penstock_scratch_3_4] where validto is null or validto > cast(N'2025-05-03' as date)) a on a.[id] = s.[id] and a.hashdiff = s.hashdiff
union all
select s.[id], s.[v], s.[seen], cast(N'2025-05-02' as date), case when a.hashdiff is null then cast(N'2025-05-03' as date) else a.validto end, case when case when a.hashdiff is null then cast(N'2025-05-03' as date) else a.validto end is null then cast(1 as bit) else cast(0 as bit) end, s.hashdiff from [#_penstock_scratch_3_2] s left join (select * from [#_penstock_scratch_3_4] where validto is null or validto > cast(N'2025-05-03' as date)) a on a.[id] = s.[id] and a.hashdiff = s.hashdiff where not exists (select 1 from (select * from [#_penstock_scratch_3_4] where validfrom < cast(N'2025-05-02' as date)) b where b.[id] = s.[id] and b.hashdiff = s.hashdiff)
union all
select a.[id], a.[v], a.[seen], cast(N'2025-05-03' as date), a.validto, case when a.validto is null then cast(1 as bit) else cast(0 as bit) end, a.hashdiff from (select * from [#_penstock_scratch_3_4] where validto is null or validto > cast(N'2025-05-03' as date)) a where not exists (select 1 from [#_penstock_scratch_3_2] s where s.[id] = a.[id] and s.hashdiff = a.hashdiff)
GO
update [sales_raw].[b_history] set _penstock_removed = 3 where _penstock_removed is null and _penstock_added > 1
GO
insert into [sales_raw].[b_history] ([id], [v], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select [id], [v], [validfrom], [validto], [isactive], [hashdiff], 3 from [sales_raw].[b_history] where _penstock_added <= 1 and _penstock_removed > 1
GO
delete from [sales_raw].[b_history] where _penstock_added > 2 and _penstock_removed > 2 and _penstock_removed <= 3
GO
insert into [#_penstock_scratch_4_0]
select c.* from (select [id] as [id], [day] as [day] from [sales_raw].[_penstock_copy_b8a9f1364894a713c71f95c3d1d6dbcd] where _penstock_removed is null) c where c.[day] = cast(N'2025-05-02' as date)
GO
select top (1) * from (
select 1 as one from [sales_raw].[c_history] where _penstock_removed is null
) as q
GO
select top (1) * from (
select 1 as one from [sales_raw].[c_snapshots] where _penstock_removed is null
) as q
GO
select cast(convert(varchar(10), l.snapshot_date, 121) as nvarchar(max)), l.row_count from (select [snapshot_date], [row_count] from [sales_raw].[c_snapshots] where _penstock_added <= 4 and (_penstock_removed is null or _penstock_removed > 4)) l
GO
insert into [#_penstock_scratch_4_1]
select s.* from (select g.[id] as [id], g.[day] as [day] from [#_penstock_scratch_4_0] g) s where not exists (select 1 from (select [id] as [id], [day] as [day], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id])
GO
insert into [#_penstock_scratch_4_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((N'') collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_4_1]) c) s where not exists (select 1 from (select [id] as [id], [day] as [day], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and s.hashdiff = h.hashdiff)
GO
insert into [#_penstock_scratch_4_3]
select s.[id] from [#_penstock_scratch_4_2] s union all select h.[id] from (select [id] as [id], [day] as [day], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and not exists (select 1 from (select g.[id] as [id], g.[day] as [day] from [#_penstock_scratch_4_0] g) s where s.[id] = h.[id])
GO
insert into [#_penstock_scratch_4_4]
select h.* from (select [id] as [id], [day] as [day], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[c_history] where _penstock_removed is null) h where h.validto is null and exists (select 1 from [#_penstock_scratch_4_3] k where k.[id] = h.[id])
GO
insert into [#_penstock_scratch_4_5]
select b.[id], b.validfrom, b.validfrom, case when s.hashdiff is null then cast(N'2025-05-02' as date) else cast(null as date) end, case when case when s.hashdiff is null then cast(N'2025-05-02' as date) else cast(null as date) end is null then cast(1 as bit) else cast(0 as bit) end, b.hashdiff from (select * from [#_penstock_scratch_4_4] where validfrom < cast(N'2025-05-02' as date)) b left join [#_penstock_scratch_4_2] s on s.[id] = b.[id] and s.hashdiff = b.hashdiff
union all
select s.[id], cast(N'2025-05-02' as date), cast(N'2025-05-02' as date), cast(null as date), case when cast(null as date) is null then cast(1 as bit) else cast(0 as bit) end, s.hashdiff from [#_penstock_scratch_4_2] s where not exists (select 1 from (select * from [#_penstock_scratch_4_4] where validfrom < cast(N'2025-05-02' as date)) b where b.[id] = s.[id] and b.hashdiff = s.hashdiff)
GO
insert into [sales_raw].[c_history] ([id], [day], [validfrom], [validto], [isactive], [hashdiff], _penstock_added) select w.[id], w.[day], w.[validfrom], w.[validto], w.[isactive], w.[hashdiff], 4 from [#_penstock_scratch_4_5] w where not exists (select 1 from [#_penstock_scratch_4_4] o where o.[id] = w.[id] and o.[validfrom] = w.[validfrom] and case when (o.[id] = w.[id] or o.[id] is null and w.[id] is null)
  and (o.[day] = w.[day] or o.[day] is null and w.[day] is null)
  and (o.[validfrom] = w.[validfrom] or o.[validfrom] is null and w.[validfrom] is null)
  and (o.[validto] = w.[validto] or o.[validto] is null and w.[validto] is null)
  and (o.[isactive] = w.[isactive] or o.[isactive] is null and w.[isactive] is null)
  and (o.[hashdiff] = w.[hashdiff] collate Latin1_General_BIN2 and datalength(o.[hashdiff]) = datalength(w.[hashdiff]) or o.[hashdiff] is null and w.[hashdiff] is null) then 1 else 0 end = 1)
GO
insert into [#_penstock_staging_4] ([id], [v], [validfrom], [validto], [isactive], [hashdiff]) select cast(q.[id] as int), cast(q.[v] as nvarchar(max)), cast(q.[validfrom] as datetimeoffset(6)), cast(q.[validto] as datetimeoffset(6)), cast(q.[isactive] as bit), cast(q.[hashdiff] as nvarchar(128)) from (
select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((N'') collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select g.[id] as [id], g.[v] as [v], g.[validfrom] as [validfrom], g.[validto] as [validto], g.[isactive] as [isactive] from (select [id], [v], [validfrom], [validto], [isactive], [hashdiff] from [sales_raw].[b_history] where _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) g) c
) as q
GO
insert into [#_penstock_scratch_4_1]
select s.* from (select g.[id] as [id], g.[v] as [v] from [#_penstock_scratch_4_0] g) s where not exists (select 1 from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id])
GO
insert into [#_penstock_scratch_4_2]
select s.* from (select c.*, lower(convert(varchar(64), hashbytes('SHA2_256', cast((N'') collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as hashdiff from (select * from [#_penstock_scratch_4_1]) c) s where not exists (select 1 from (select [id] as [id], [v] as [v], [validfrom] as [validfrom], [validto] as [validto], [isactive] as [isactive], [hashdiff] as [hashdiff] from [sales_raw].[b_history] where _penstock_removed is null) h where h.validto is null and s.[id] = h.[id] and s.hashdiff = h.hashdiff)
GO
select top (1) * from (
select 1 as one from [sales_raw].[d] where _penstock_removed is null
) as q
GO
insert into [#_penstock_scratch_5_0]
select [id] from [sales_raw].[d] where _penstock_added <= 5 and (_penstock_removed is null or _penstock_removed > 5)
GO
select cast(s.[id] as nvarchar(max)) from (select s.[id], lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(cast(datalength(cast((cast(s.[id] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(s.[id] as nvarchar(max)) + N';', N'-;')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) as _penstock_hash from [#_penstock_scratch_5_0] s) s group by s.[id], s._penstock_hash having count_big(*) > 1 or s.[id] is null order by s.[id]
GO
select lower(convert(varchar(64), hashbytes('SHA2_256', cast((
  coalesce(N'6:bigint;' + cast(datalength(cast((cast(t.[bigint] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(t.[bigint] as nvarchar(max)) + N';', N'') + 
  coalesce(N'6:binary;' + cast(datalength(cast((cast(lower(convert(varchar(max), t.[binary], 2)) as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(lower(convert(varchar(max), t.[binary], 2)) as nvarchar(max)) + N';', N'') + 
  coalesce(N'7:boolean;' + cast(datalength(cast((cast(case t.[boolean] when 1 then 'true' when 0 then 'false' end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(case t.[boolean] when 1 then 'true' when 0 then 'false' end as nvarchar(max)) + N';', N'') + 
  coalesce(N'4:char;' + cast(datalength(cast((cast(rtrim(t.[char]) as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(rtrim(t.[char]) as nvarchar(max)) + N';', N'') + 
  coalesce(N'4:date;' + cast(datalength(cast((cast(convert(varchar(10), t.[date], 121) as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(convert(varchar(10), t.[date], 121) as nvarchar(max)) + N';', N'') + 
  coalesce(N'7:decimal;' + cast(datalength(cast((cast(case when charindex('.', cast(t.[decimal] as varchar(50))) = 0 then cast(t.[decimal] as varchar(50)) else replace(rtrim(replace(replace(rtrim(replace(cast(t.[decimal] as varchar(50)), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(case when charindex('.', cast(t.[decimal] as varchar(50))) = 0 then cast(t.[decimal] as varchar(50)) else replace(rtrim(replace(replace(rtrim(replace(cast(t.[decimal] as varchar(50)), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'') + 
  coalesce(N'6:double;' + cast(datalength(cast((cast(case when t.[double] = 0 then '0000000000000000' else lower(convert(varchar(16), cast(cast(t.[double] as float) as binary(8)), 2)) end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(case when t.[double] = 0 then '0000000000000000' else lower(convert(varchar(16), cast(cast(t.[double] as float) as binary(8)), 2)) end as nvarchar(max)) + N';', N'') + 
  coalesce(N'7:integer;' + cast(datalength(cast((cast(t.[integer] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(t.[integer] as nvarchar(max)) + N';', N'') + 
  coalesce(N'4:json;' + cast(datalength(cast((cast(t.[json] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(t.[json] as nvarchar(max)) + N';', N'') + 
  coalesce(N'8:postgres;' + cast(datalength(cast((cast(t.[postgres] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(t.[postgres] as nvarchar(max)) + N';', N'') + 
  coalesce(N'4:real;' + cast(datalength(cast((cast(case when t.[real] = 0 then '0000000000000000' else lower(convert(varchar(16), cast(cast(t.[real] as float) as binary(8)), 2)) end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(case when t.[real] = 0 then '0000000000000000' else lower(convert(varchar(16), cast(cast(t.[real] as float) as binary(8)), 2)) end as nvarchar(max)) + N';', N'') + 
  coalesce(N'8:smallint;' + cast(datalength(cast((cast(t.[smallint] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(t.[smallint] as nvarchar(max)) + N';', N'') + 
  coalesce(N'4:time;' + cast(datalength(cast((cast(case when charindex('.', convert(varchar(16), t.[time], 121)) = 0 then convert(varchar(16), t.[time], 121) else replace(rtrim(replace(replace(rtrim(replace(convert(varchar(16), t.[time], 121), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(case when charindex('.', convert(varchar(16), t.[time], 121)) = 0 then convert(varchar(16), t.[time], 121) else replace(rtrim(replace(replace(rtrim(replace(convert(varchar(16), t.[time], 121), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'') + 
  coalesce(N'9:timestamp;' + cast(datalength(cast((cast(left(convert(varchar(27), t.[timestamp], 121), 11) + case when charindex('.', substring(convert(varchar(27), t.[timestamp], 121), 12, 16)) = 0 then substring(convert(varchar(27), t.[timestamp], 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), t.[timestamp], 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(left(convert(varchar(27), t.[timestamp], 121), 11) + case when charindex('.', substring(convert(varchar(27), t.[timestamp], 121), 12, 16)) = 0 then substring(convert(varchar(27), t.[timestamp], 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), t.[timestamp], 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'') + 
  coalesce(N'11:timestamptz;' + cast(datalength(cast((cast(left(convert(varchar(27), cast(switchoffset(t.[timestamptz], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(t.[timestamptz], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(t.[timestamptz], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(t.[timestamptz], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(left(convert(varchar(27), cast(switchoffset(t.[timestamptz], '+00:00') as datetime2(7)), 121), 11) + case when charindex('.', substring(convert(varchar(27), cast(switchoffset(t.[timestamptz], '+00:00') as datetime2(7)), 121), 12, 16)) = 0 then substring(convert(varchar(27), cast(switchoffset(t.[timestamptz], '+00:00') as datetime2(7)), 121), 12, 16) else replace(rtrim(replace(replace(rtrim(replace(substring(convert(varchar(27), cast(switchoffset(t.[timestamptz], '+00:00') as datetime2(7)), 121), 12, 16), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.') end as nvarchar(max)) + N';', N'') + 
  coalesce(N'4:uuid;' + cast(datalength(cast((cast(lower(cast(t.[uuid] as char(36))) as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(lower(cast(t.[uuid] as char(36))) as nvarchar(max)) + N';', N'') + 
  coalesce(N'7:varchar;' + cast(datalength(cast((cast(t.[varchar] as nvarchar(max))) collate Latin1_General_100_BIN2_UTF8 as varchar(max))) as nvarchar(max)) + N':' + cast(t.[varchar] as nvarchar(max)) + N';', N'')) collate Latin1_General_100_BIN2_UTF8 as varchar(max))), 2)) from (select cast(null as bit) as [boolean], cast(null as smallint) as [smallint], cast(null as int) as [integer], cast(null as bigint) as [bigint], cast(null as decimal(38,18)) as [decimal], cast(null as real) as [real], cast(null as float) as [double], cast(null as nvarchar(max)) as [char], cast(null as nvarchar(max)) as [varchar], cast(null as varbinary(max)) as [binary], cast(null as date) as [date], cast(null as time(7)) as [time], cast(null as datetime2(7)) as [timestamp], cast(null as datetimeoffset(7)) as [timestamptz], cast(null as uniqueidentifier) as [uuid], cast(null as nvarchar(max)) as [json], cast(null as nvarchar(max)) as [postgres]) t
GO
