set language us_english; set dateformat ymd; set xact_abort on; set nocount off;
set ansi_nulls on; set ansi_padding on; set ansi_warnings on; set ansi_null_dflt_on on;
set arithabort on; set concat_null_yields_null on; set quoted_identifier on; set numeric_roundabort off;
set transaction isolation level read committed
GO
select c.name, coalesce(type_name(c.user_type_id), ''), c.max_length, c.precision, c.scale
from sys.columns c where c.object_id = object_id(?) order by c.column_id
GO
select count(*) from sys.schemas where name = ?
GO
create schema [sales_raw]
GO
create table [sales_raw].[orders] (
  [_penstock_added] bigint null,
  [_penstock_removed] bigint null,
  [integer] int null)
GO
alter table [sales_raw].[orders] add [varchar] nvarchar(40) collate database_default null
GO
select top (1) * from (
select 1 as one from [sales_raw].[orders] where _penstock_removed is null
) as q
GO
with one as (select 1 as n) insert into [sales_raw].[orders] ([integer], [varchar], [_penstock_added]) select cast(q.[integer] as int), cast(q.[varchar] as nvarchar(40)), 2 from (
select n as [integer], 'a' as [varchar] from one
) as q
GO
create table [#_penstock_staging_1] (
  [integer] int null,
  [varchar] nvarchar(40) collate database_default null)
GO
insert into [#_penstock_staging_1] ([integer], [varchar]) select cast(q.[integer] as int), cast(q.[varchar] as nvarchar(40)) from (
select 1 as [integer], 'a' as [varchar]
) as q
GO
create table [#_penstock_staging_1_differing] (
  [row_hash] varbinary(32) null)
GO
insert into [#_penstock_staging_1_differing] (row_hash)
select row_hash from (
  select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(t.[integer] as varchar(50)), N'|',
  datalength(t.[varchar]), N':', t.[varchar])) as row_hash, -1 as copies from [sales_raw].[orders] t where t._penstock_removed is null
  union all
  select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(s.[integer] as varchar(50)), N'|',
  datalength(s.[varchar]), N':', s.[varchar])), 1 from [#_penstock_staging_1] s
) as both_sides
group by row_hash having sum(copies) <> 0
GO
update [sales_raw].[orders] set _penstock_removed = 2 where _penstock_removed is null and hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast([sales_raw].[orders].[integer] as varchar(50)), N'|',
  datalength([sales_raw].[orders].[varchar]), N':', [sales_raw].[orders].[varchar])) in (select d.row_hash from [#_penstock_staging_1_differing] d)
GO
insert into [sales_raw].[orders] ([integer], [varchar], _penstock_added) select [integer], [varchar], 2 from [#_penstock_staging_1] s where hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(s.[integer] as varchar(50)), N'|',
  datalength(s.[varchar]), N':', s.[varchar])) in (select d.row_hash from [#_penstock_staging_1_differing] d)
GO
drop table [#_penstock_staging_1_differing]
GO
drop table [#_penstock_staging_1]
GO
create table [#_penstock_staging_1] (
  [integer] int null,
  [varchar] nvarchar(40) collate database_default null,
  [_penstock_gone] bit null)
GO
update [sales_raw].[orders] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from [#_penstock_staging_1] s where s.[integer] = [sales_raw].[orders].[integer] and s.[varchar] = [sales_raw].[orders].[varchar] and (s.[varchar] = [sales_raw].[orders].[varchar] collate Latin1_General_BIN2 and datalength(s.[varchar]) = datalength([sales_raw].[orders].[varchar]) or s.[varchar] is null and [sales_raw].[orders].[varchar] is null)) and not exists (select 1 from [#_penstock_staging_1] s where s.[integer] = [sales_raw].[orders].[integer] and s.[varchar] = [sales_raw].[orders].[varchar] and (s.[varchar] = [sales_raw].[orders].[varchar] collate Latin1_General_BIN2 and datalength(s.[varchar]) = datalength([sales_raw].[orders].[varchar]) or s.[varchar] is null and [sales_raw].[orders].[varchar] is null) and s._penstock_gone = 0 and case when (s.[integer] = [sales_raw].[orders].[integer] or s.[integer] is null and [sales_raw].[orders].[integer] is null)
  and (s.[varchar] = [sales_raw].[orders].[varchar] collate Latin1_General_BIN2 and datalength(s.[varchar]) = datalength([sales_raw].[orders].[varchar]) or s.[varchar] is null and [sales_raw].[orders].[varchar] is null) then 1 else 0 end = 1)
GO
insert into [sales_raw].[orders] ([integer], [varchar], _penstock_added) select [integer], [varchar], 2 from [#_penstock_staging_1] s where s._penstock_gone = 0 and not exists (select 1 from [sales_raw].[orders] t where s.[integer] = t.[integer] and s.[varchar] = t.[varchar] and (s.[varchar] = t.[varchar] collate Latin1_General_BIN2 and datalength(s.[varchar]) = datalength(t.[varchar]) or s.[varchar] is null and t.[varchar] is null) and t._penstock_removed is null)
GO
insert into [#_penstock_staging_1] ([integer], [varchar], [_penstock_gone]) select coalesce(s.[integer], t.[integer]), coalesce(s.[varchar], t.[varchar]), cast(case when s.[integer] is null then 1 else 0 end as bit)
from (select cast(q.[integer] as int) as [integer], cast(q.[varchar] as nvarchar(40)) as [varchar] from (
select 1 as [integer], 'a' as [varchar]
) as q) s full join (select [integer], [varchar] from [sales_raw].[orders] where _penstock_removed is null) t on s.[integer] = t.[integer] and s.[varchar] = t.[varchar] and (s.[varchar] = t.[varchar] collate Latin1_General_BIN2 and datalength(s.[varchar]) = datalength(t.[varchar]) or s.[varchar] is null and t.[varchar] is null)
where s.[integer] is null or t.[integer] is null or not (case when (s.[integer] = t.[integer] or s.[integer] is null and t.[integer] is null)
  and (s.[varchar] = t.[varchar] collate Latin1_General_BIN2 and datalength(s.[varchar]) = datalength(t.[varchar]) or s.[varchar] is null and t.[varchar] is null) then 1 else 0 end = 1)
GO
select name from sys.indexes where object_id = object_id(?) and name is not null
GO
select top (1) 1 from [sales_raw].[orders]
GO
create nonclustered index [_penstock_2c1f85ee0d5b879d] on [sales_raw].[orders] ([integer], [varchar])
GO
create nonclustered index [_penstock_adfae67bd48fb401] on [sales_raw].[orders] ([_penstock_added]) where _penstock_added > 2
GO
create nonclustered index [_penstock_4ee9bc3b9c71fac3] on [sales_raw].[orders] ([_penstock_removed]) where _penstock_removed is not null
GO
alter table [sales].[orders] add check ([integer] is not null and [varchar] is not null), unique nonclustered ([integer], [varchar])
GO
select coalesce(sum(opened), 0), coalesce(sum(closed), 0),
       coalesce(sum(case when opened < closed then opened else closed end), 0)
from (select count_big(nullif(opened, 0)) as opened, count_big(nullif(closed, 0)) as closed from (select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(v.[integer] as varchar(50)), N'|',
  datalength(v.[varchar]), N':', v.[varchar])) as key_hash, 1 as opened, 0 as closed from (select [integer], [varchar] from [sales_raw].[orders] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) v union all select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(v.[integer] as varchar(50)), N'|',
  datalength(v.[varchar]), N':', v.[varchar])) as key_hash, 0 as opened, 1 as closed from (select [integer], [varchar] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) v) as versions group by key_hash) as by_key
GO
select coalesce(sum(opened), 0), coalesce(sum(closed), 0),
       coalesce(sum(case when opened < closed then opened else closed end), 0)
from (select count_big(nullif(opened, 0)) as opened, count_big(nullif(closed, 0)) as closed from (select 0 as key_hash, 1 as opened, 0 as closed from (select [integer], [varchar] from [sales_raw].[orders] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) v union all select 0 as key_hash, 0 as opened, 1 as closed from (select [integer], [varchar] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) v) as versions group by key_hash) as by_key
GO
select coalesce(sum(opened), 0), coalesce(sum(closed), 0),
       coalesce(sum(case when opened < closed then opened else closed end), 0)
from (select count_big(nullif(opened, 0)) as opened, count_big(nullif(closed, 0)) as closed from (select v.[integer] as key_hash, 1 as opened, 0 as closed from (select [integer], [varchar] from [sales_raw].[orders] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) v union all select v.[integer] as key_hash, 0 as opened, 1 as closed from (select [integer], [varchar] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) v) as versions group by key_hash) as by_key
GO
select name from sys.tables where schema_id = schema_id(?)
GO
delete from [sales_raw].[orders] where _penstock_added > 1 and _penstock_removed > 1 and _penstock_removed <= 4
GO
drop table [sales_raw].[orders]
GO
select [integer], [varchar] from [sales_raw].[orders] where _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)
GO
select [integer] as [integer], case when _penstock_added <= _penstock_shown and (_penstock_removed is null or _penstock_removed > _penstock_shown) then [varchar] end as [varchar] from [sales_raw].[orders] cross join (select (select run_id from dq.pointer) as _penstock_shown) as _penstock_shown where _penstock_added <= _penstock_shown and (_penstock_removed is null or _penstock_removed > _penstock_shown)
GO
select [integer], [varchar] from [sales_raw].[orders] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)
GO
select [integer], [varchar] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2
GO
