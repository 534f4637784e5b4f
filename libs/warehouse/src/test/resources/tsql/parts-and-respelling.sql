set language us_english; set dateformat ymd; set xact_abort on; set nocount off;
set ansi_nulls on; set ansi_padding on; set ansi_warnings on; set ansi_null_dflt_on on;
set arithabort on; set concat_null_yields_null on; set quoted_identifier on; set numeric_roundabort off;
set transaction isolation level read committed
GO
select c.name, coalesce(type_name(c.user_type_id), ''), c.max_length, c.precision, c.scale
from sys.columns c where c.object_id = object_id(?) order by c.column_id
GO
drop table [sales_raw].[_penstock_parts_c830ccd3a26b03df0f3d7a66a9de7888]
GO
select top (1) * from (
select 1 as one from [sales_raw].[codes] where _penstock_removed is null
) as q
GO
create table [sales_raw].[_penstock_parts_c830ccd3a26b03df0f3d7a66a9de7888] (
  [code] nvarchar(max) collate database_default null,
  [_penstock_key_likeness] bigint null,
  [_penstock_key_spelling] nvarchar(max) collate database_default null)
GO
create table [#_penstock_staging_1_differing] (
  [row_hash] varbinary(32) null)
GO
insert into [#_penstock_staging_1_differing] (row_hash)
select row_hash from (
  select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(t.[code]), N':', t.[code],
  cast(t.[_penstock_key_likeness] as varchar(50)), N'|',
  datalength(t.[_penstock_key_spelling]), N':', t.[_penstock_key_spelling])) as row_hash, -1 as copies from [sales_raw].[codes] t where t._penstock_removed is null
  union all
  select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(s.[code]), N':', s.[code],
  cast(s.[_penstock_key_likeness] as varchar(50)), N'|',
  datalength(s.[_penstock_key_spelling]), N':', s.[_penstock_key_spelling])), 1 from [sales_raw].[_penstock_parts_c830ccd3a26b03df0f3d7a66a9de7888] s
) as both_sides
group by row_hash having sum(copies) <> 0
GO
update [sales_raw].[codes] set _penstock_removed = 2 where _penstock_removed is null and hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength([sales_raw].[codes].[code]), N':', [sales_raw].[codes].[code],
  cast([sales_raw].[codes].[_penstock_key_likeness] as varchar(50)), N'|',
  datalength([sales_raw].[codes].[_penstock_key_spelling]), N':', [sales_raw].[codes].[_penstock_key_spelling])) in (select d.row_hash from [#_penstock_staging_1_differing] d)
GO
insert into [sales_raw].[codes] ([code], [_penstock_key_likeness], [_penstock_key_spelling], _penstock_added) select [code], [_penstock_key_likeness], [_penstock_key_spelling], 2 from [sales_raw].[_penstock_parts_c830ccd3a26b03df0f3d7a66a9de7888] s where hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(s.[code]), N':', s.[code],
  cast(s.[_penstock_key_likeness] as varchar(50)), N'|',
  datalength(s.[_penstock_key_spelling]), N':', s.[_penstock_key_spelling])) in (select d.row_hash from [#_penstock_staging_1_differing] d)
GO
drop table [#_penstock_staging_1_differing]
GO
create table [#_penstock_staging_1] (
  [code] nvarchar(max) collate database_default null,
  [_penstock_key_likeness] bigint null,
  [_penstock_key_spelling] nvarchar(max) collate database_default null,
  [_penstock_gone] bit null)
GO
select t._penstock_key_spelling from [sales_raw].[codes] t
where t._penstock_removed is null and exists (select 1 from [#_penstock_staging_1] s where s.[_penstock_key_likeness] = t.[_penstock_key_likeness])
  and not exists (select 1 from [#_penstock_staging_1] s where s.[_penstock_key_likeness] = t.[_penstock_key_likeness] and s.[_penstock_key_spelling] = t.[_penstock_key_spelling] and (s.[_penstock_key_spelling] = t.[_penstock_key_spelling] collate Latin1_General_BIN2 and datalength(s.[_penstock_key_spelling]) = datalength(t.[_penstock_key_spelling]) or s.[_penstock_key_spelling] is null and t.[_penstock_key_spelling] is null))
GO
update [sales_raw].[codes] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_staging_1] s where s.[_penstock_key_likeness] = [sales_raw].[codes].[_penstock_key_likeness] and s.[_penstock_key_spelling] = [sales_raw].[codes].[_penstock_key_spelling] and (s.[_penstock_key_spelling] = [sales_raw].[codes].[_penstock_key_spelling] collate Latin1_General_BIN2 and datalength(s.[_penstock_key_spelling]) = datalength([sales_raw].[codes].[_penstock_key_spelling]) or s.[_penstock_key_spelling] is null and [sales_raw].[codes].[_penstock_key_spelling] is null)) and not exists (select 1 from [#_penstock_staging_1] s where s.[_penstock_key_likeness] = [sales_raw].[codes].[_penstock_key_likeness] and s.[_penstock_key_spelling] = [sales_raw].[codes].[_penstock_key_spelling] and (s.[_penstock_key_spelling] = [sales_raw].[codes].[_penstock_key_spelling] collate Latin1_General_BIN2 and datalength(s.[_penstock_key_spelling]) = datalength([sales_raw].[codes].[_penstock_key_spelling]) or s.[_penstock_key_spelling] is null and [sales_raw].[codes].[_penstock_key_spelling] is null) and s._penstock_gone = 0 and case when (s.[code] = [sales_raw].[codes].[code] collate Latin1_General_BIN2 and datalength(s.[code]) = datalength([sales_raw].[codes].[code]) or s.[code] is null and [sales_raw].[codes].[code] is null)
  and (s.[_penstock_key_likeness] = [sales_raw].[codes].[_penstock_key_likeness] or s.[_penstock_key_likeness] is null and [sales_raw].[codes].[_penstock_key_likeness] is null)
  and (s.[_penstock_key_spelling] = [sales_raw].[codes].[_penstock_key_spelling] collate Latin1_General_BIN2 and datalength(s.[_penstock_key_spelling]) = datalength([sales_raw].[codes].[_penstock_key_spelling]) or s.[_penstock_key_spelling] is null and [sales_raw].[codes].[_penstock_key_spelling] is null) then 1 else 0 end = 1)
GO
insert into [sales_raw].[codes] ([code], [_penstock_key_likeness], [_penstock_key_spelling], _penstock_added) select [code], [_penstock_key_likeness], [_penstock_key_spelling], 2 from [#_penstock_staging_1] s where s._penstock_gone = 0 and not exists (select 1 from [sales_raw].[codes] t where s.[_penstock_key_likeness] = t.[_penstock_key_likeness] and s.[_penstock_key_spelling] = t.[_penstock_key_spelling] and (s.[_penstock_key_spelling] = t.[_penstock_key_spelling] collate Latin1_General_BIN2 and datalength(s.[_penstock_key_spelling]) = datalength(t.[_penstock_key_spelling]) or s.[_penstock_key_spelling] is null and t.[_penstock_key_spelling] is null) and t._penstock_removed is null)
GO
drop table [#_penstock_staging_1]
GO
