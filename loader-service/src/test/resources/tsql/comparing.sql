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
delete from [sales_raw].[_penstock_checksummed] where table_name = ?
GO
select top (1) * from (
select 1 as one from [sales_raw].[shops] where _penstock_removed is null
) as q
GO
select revision, recipe, highest_cursor from [sales_raw].[_penstock_checksummed] where table_name = ?
GO
select top (1) * from (
select 1 as one from [sales_raw].[items] where _penstock_removed is null
) as q
GO
delete from [sales_raw].[_penstock_checksums_4396261d94fec190]
GO
insert into [sales_raw].[_penstock_checksummed] (table_name, revision, recipe, highest_cursor) values (?, ?, ?, ?)
GO
select top (1) * from (
select 1 as one from [sales_raw].[asked] where _penstock_removed is null
) as q
GO
insert into [sales_raw].[asked] ([code], [shop_id], [kind], [label], [changed], [_penstock_added]) select cast(q.[code] as nvarchar(max)), cast(q.[shop_id] as int), cast(q.[kind] as nvarchar(max)), cast(q.[label] as nvarchar(max)), cast(q.[changed] as int), 1 from (
select [code], [shop_id], [kind], [label], [changed] from [#_penstock_scratch_1_0]
) as q
GO
delete from [sales_raw].[_penstock_checksums_5ae7963d2f295d26]
GO
insert into [sales_raw].[_penstock_checksums_5ae7963d2f295d26] ([code], [_penstock_bucket], [_penstock_hash]) select [code], [_penstock_bucket], [_penstock_hash] from [#_penstock_scratch_1_0]
GO
select count_big(distinct hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(s.[code]), N':', s.[code]))) from [#_penstock_scratch_2_0] s where s.[code] is not null
GO
insert into [#_penstock_staging_2] ([code], [shop_id], [kind], [label], [changed], [_penstock_gone]) select [code], [shop_id], [kind], [label], [changed], cast(0 as bit) from [#_penstock_scratch_2_0]
GO
update [sales_raw].[items] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_staging_2] s where s.[code] = [sales_raw].[items].[code] and (s.[code] = [sales_raw].[items].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[items].[code]) or s.[code] is null and [sales_raw].[items].[code] is null)) and not exists (select 1 from [#_penstock_staging_2] s where s.[code] = [sales_raw].[items].[code] and (s.[code] = [sales_raw].[items].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[items].[code]) or s.[code] is null and [sales_raw].[items].[code] is null) and s._penstock_gone = 0 and case when (s.[code] = [sales_raw].[items].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[items].[code]) or s.[code] is null and [sales_raw].[items].[code] is null)
  and (s.[shop_id] = [sales_raw].[items].[shop_id] or s.[shop_id] is null and [sales_raw].[items].[shop_id] is null)
  and (s.[kind] = [sales_raw].[items].[kind] collate Latin1_General_BIN2 and datalength(s.[kind]) = datalength([sales_raw].[items].[kind]) or s.[kind] is null and [sales_raw].[items].[kind] is null)
  and (s.[label] = [sales_raw].[items].[label] collate Latin1_General_BIN2 and datalength(s.[label]) = datalength([sales_raw].[items].[label]) or s.[label] is null and [sales_raw].[items].[label] is null)
  and (s.[changed] = [sales_raw].[items].[changed] or s.[changed] is null and [sales_raw].[items].[changed] is null) then 1 else 0 end = 1)
GO
insert into [sales_raw].[items] ([code], [shop_id], [kind], [label], [changed], _penstock_added) select [code], [shop_id], [kind], [label], [changed], 2 from [#_penstock_staging_2] s where s._penstock_gone = 0 and not exists (select 1 from [sales_raw].[items] t where s.[code] = t.[code] and (s.[code] = t.[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength(t.[code]) or s.[code] is null and t.[code] is null) and t._penstock_removed is null)
GO
delete from [sales_raw].[_penstock_checksums_4396261d94fec190] where exists (select 1 from [#_penstock_scratch_2_0] s where s.[code] = [sales_raw].[_penstock_checksums_4396261d94fec190].[code] and (s.[code] = [sales_raw].[_penstock_checksums_4396261d94fec190].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[_penstock_checksums_4396261d94fec190].[code]) or s.[code] is null and [sales_raw].[_penstock_checksums_4396261d94fec190].[code] is null))
GO
insert into [sales_raw].[_penstock_checksums_4396261d94fec190] ([code], [_penstock_bucket], [_penstock_hash]) select [code], [_penstock_bucket], [_penstock_hash] from [#_penstock_scratch_2_0]
GO
select _penstock_bucket % 64, count_big(*), sum(cast(_penstock_hash as decimal(38,6))) from [sales_raw].[_penstock_checksums_4396261d94fec190] group by _penstock_bucket % 64
GO
insert into [#_penstock_staging_2] ([code], [shop_id], [kind], [label], [changed], [_penstock_gone]) select [code], [shop_id], [kind], [label], [changed], cast(0 as bit) from [#_penstock_scratch_2_0]
union all
select [code], null, null, null, null, cast(1 as bit) from [sales_raw].[_penstock_checksums_4396261d94fec190] k where _penstock_bucket % 64 in (27) and not exists (select 1 from [#_penstock_scratch_2_0] s where s.[code] = k.[code] and (s.[code] = k.[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength(k.[code]) or s.[code] is null and k.[code] is null))
GO
delete from [sales_raw].[_penstock_checksums_4396261d94fec190] where _penstock_bucket % 64 in (27)
GO
update [sales_raw].[asked] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_staging_2] s where s.[code] = [sales_raw].[asked].[code] and (s.[code] = [sales_raw].[asked].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[asked].[code]) or s.[code] is null and [sales_raw].[asked].[code] is null)) and not exists (select 1 from [#_penstock_staging_2] s where s.[code] = [sales_raw].[asked].[code] and (s.[code] = [sales_raw].[asked].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[asked].[code]) or s.[code] is null and [sales_raw].[asked].[code] is null) and s._penstock_gone = 0 and case when (s.[code] = [sales_raw].[asked].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[asked].[code]) or s.[code] is null and [sales_raw].[asked].[code] is null)
  and (s.[shop_id] = [sales_raw].[asked].[shop_id] or s.[shop_id] is null and [sales_raw].[asked].[shop_id] is null)
  and (s.[kind] = [sales_raw].[asked].[kind] collate Latin1_General_BIN2 and datalength(s.[kind]) = datalength([sales_raw].[asked].[kind]) or s.[kind] is null and [sales_raw].[asked].[kind] is null)
  and (s.[label] = [sales_raw].[asked].[label] collate Latin1_General_BIN2 and datalength(s.[label]) = datalength([sales_raw].[asked].[label]) or s.[label] is null and [sales_raw].[asked].[label] is null)
  and (s.[changed] = [sales_raw].[asked].[changed] or s.[changed] is null and [sales_raw].[asked].[changed] is null) then 1 else 0 end = 1)
GO
insert into [sales_raw].[asked] ([code], [shop_id], [kind], [label], [changed], _penstock_added) select [code], [shop_id], [kind], [label], [changed], 2 from [#_penstock_staging_2] s where s._penstock_gone = 0 and not exists (select 1 from [sales_raw].[asked] t where s.[code] = t.[code] and (s.[code] = t.[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength(t.[code]) or s.[code] is null and t.[code] is null) and t._penstock_removed is null)
GO
delete from [sales_raw].[_penstock_checksums_5ae7963d2f295d26] where exists (select 1 from [#_penstock_scratch_2_0] s where s.[code] = [sales_raw].[_penstock_checksums_5ae7963d2f295d26].[code] and (s.[code] = [sales_raw].[_penstock_checksums_5ae7963d2f295d26].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[_penstock_checksums_5ae7963d2f295d26].[code]) or s.[code] is null and [sales_raw].[_penstock_checksums_5ae7963d2f295d26].[code] is null))
GO
select _penstock_bucket % 64, count_big(*), sum(cast(_penstock_hash as decimal(38,6))) from [sales_raw].[_penstock_checksums_5ae7963d2f295d26] group by _penstock_bucket % 64
GO
insert into [#_penstock_staging_2] ([code], [shop_id], [kind], [label], [changed], [_penstock_gone]) select [code], [shop_id], [kind], [label], [changed], cast(0 as bit) from [#_penstock_scratch_2_0]
union all
select [code], null, null, null, null, cast(1 as bit) from [sales_raw].[_penstock_checksums_5ae7963d2f295d26] k where _penstock_bucket % 64 in (27) and not exists (select 1 from [#_penstock_scratch_2_0] s where s.[code] = k.[code] and (s.[code] = k.[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength(k.[code]) or s.[code] is null and k.[code] is null))
GO
delete from [sales_raw].[_penstock_checksums_5ae7963d2f295d26] where _penstock_bucket % 64 in (27)
GO
select 0, run_id, state, label, checks_hash, started_at, loaded_at, moved_at, warehouse_moved_at, cast(current_timestamp as datetimeoffset(6)) from dq.run t where pipeline = ?
GO
select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(v.[code]), N':', v.[code])) as _penstock_row, -1 as _penstock_side, [code], [shop_id], [kind], [label], [changed] from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[items] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) v union all select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(v.[code]), N':', v.[code])), 1, [code], [shop_id], [kind], [label], [changed] from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[items] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) v order by 1
GO
select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(v.[code]), N':', v.[code])) as _penstock_row, -1 as _penstock_side, [code], [shop_id], [kind], [label], [changed] from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[asked] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) v union all select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(v.[code]), N':', v.[code])), 1, [code], [shop_id], [kind], [label], [changed] from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[asked] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) v order by 1
GO
select _penstock_added, _penstock_removed from [sales_raw].[items] where [code] = N'1' and ([code] = N'1' collate Latin1_General_BIN2 and datalength([code]) = datalength(N'1') or [code] is null and N'1' is null) order by 1 desc
offset 0 rows fetch next 300 rows only
GO
select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[items] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2) and [code] = N'1' and ([code] = N'1' collate Latin1_General_BIN2 and datalength([code]) = datalength(N'1') or [code] is null and N'1' is null)
GO
select count_big(*), count_big(case when v.[shop_id] is not null then 1 end), 0, count_big(case when v.[shop_id] < 0 then 1 end), count_big(case when v.[kind] is not null then 1 end), count_big(distinct v.[kind]), 0, count_big(case when v.[label] is not null then 1 end), count_big(distinct v.[label]), 0, count_big(case when v.[changed] is not null then 1 end), 0, count_big(case when v.[changed] < 0 then 1 end) from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[items] where _penstock_added <= 2) v
GO
select count_big(*) from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[items] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) c where c.[shop_id] is not null and not exists (select 1 from (select [id] from [sales_raw].[shops] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) p where p.[id] = c.[shop_id])
GO
select distinct v.[kind] from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[items] where _penstock_added <= 2) v where v.[kind] is not null order by 1
GO
select count_big(distinct v.[label]) from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[items] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) v
GO
select count_big(*), count_big(case when v.[shop_id] is not null then 1 end), 0, count_big(case when v.[shop_id] < 0 then 1 end), count_big(case when v.[kind] is not null then 1 end), count_big(distinct v.[kind]), 0, count_big(case when v.[label] is not null then 1 end), count_big(distinct v.[label]), 0, count_big(case when v.[changed] is not null then 1 end), 0, count_big(case when v.[changed] < 0 then 1 end) from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[asked] where _penstock_added <= 2) v
GO
select count_big(*) from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[asked] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) c where c.[shop_id] is not null and not exists (select 1 from (select [id] from [sales_raw].[shops] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) p where p.[id] = c.[shop_id])
GO
select distinct v.[kind] from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[asked] where _penstock_added <= 2) v where v.[kind] is not null order by 1
GO
select count_big(distinct v.[label]) from (select [code], [shop_id], [kind], [label], [changed] from [sales_raw].[asked] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) v
GO
select table_name, revision from [sales_raw].[_penstock_checksummed]
GO
