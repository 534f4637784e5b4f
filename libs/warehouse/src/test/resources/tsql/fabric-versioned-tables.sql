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
alter table [sales_raw].[orders] add [varchar] varchar(80) null
GO
select top (1) * from (
select 1 as one from [sales_raw].[orders] where _penstock_removed is null
) as q
GO
with one as (select 1 as n) insert into [sales_raw].[orders] ([integer], [varchar], [_penstock_added]) select cast(q.[integer] as int), cast(q.[varchar] as varchar(80)), 2 from (
select n as [integer], 'a' as [varchar] from one
) as q
GO
select collation_name from sys.databases where name = db_name()
GO
create table [#_penstock_staging_1] (
  [integer] int null,
  [varchar] varchar(80) collate Latin1_General_100_BIN2_UTF8 null) with (distribution = round_robin)
GO
insert into [#_penstock_staging_1] ([integer], [varchar]) select cast(q.[integer] as int), cast(q.[varchar] as varchar(80)) from (
select 1 as [integer], 'a' as [varchar]
) as q
GO
create table [#_penstock_staging_1_differing] (
  [row_hash] varbinary(32) null) with (distribution = round_robin)
GO
insert into [#_penstock_staging_1_differing] (row_hash)
select row_hash from (
  select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(t.[integer] as varchar(50)), '|',
  datalength(t.[varchar]), ':', t.[varchar])) as row_hash, -1 as copies from [sales_raw].[orders] t where t._penstock_removed is null
  union all
  select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(s.[integer] as varchar(50)), '|',
  datalength(s.[varchar]), ':', s.[varchar])), 1 from [#_penstock_staging_1] s
) as both_sides
group by row_hash having sum(copies) <> 0
GO
update [sales_raw].[orders] set _penstock_removed = 2 where _penstock_removed is null and hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([sales_raw].[orders].[integer] as varchar(50)), '|',
  datalength([sales_raw].[orders].[varchar]), ':', [sales_raw].[orders].[varchar])) in (select d.row_hash from [#_penstock_staging_1_differing] d)
GO
insert into [sales_raw].[orders] ([integer], [varchar], _penstock_added) select [integer], [varchar], 2 from [#_penstock_staging_1] s where hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(s.[integer] as varchar(50)), '|',
  datalength(s.[varchar]), ':', s.[varchar])) in (select d.row_hash from [#_penstock_staging_1_differing] d)
GO
drop table [#_penstock_staging_1_differing]
GO
drop table [#_penstock_staging_1]
GO
update [sales_raw].[orders] set _penstock_removed = 2 where _penstock_removed is null and exists (select 1 from (select * from (values (cast(1 as int), cast('a' as varchar(80)), cast(0 as bit)),
(cast(2 as int), cast('b' as varchar(80)), cast(1 as bit))) as v ([integer], [varchar], [_penstock_gone])) s where s.[integer] = [sales_raw].[orders].[integer] and s.[varchar] = [sales_raw].[orders].[varchar] and (s.[varchar] = [sales_raw].[orders].[varchar] collate Latin1_General_100_BIN2_UTF8 and datalength(s.[varchar]) = datalength([sales_raw].[orders].[varchar]) or s.[varchar] is null and [sales_raw].[orders].[varchar] is null)) and not exists (select 1 from (select * from (values (cast(1 as int), cast('a' as varchar(80)), cast(0 as bit)),
(cast(2 as int), cast('b' as varchar(80)), cast(1 as bit))) as v ([integer], [varchar], [_penstock_gone])) s where s.[integer] = [sales_raw].[orders].[integer] and s.[varchar] = [sales_raw].[orders].[varchar] and (s.[varchar] = [sales_raw].[orders].[varchar] collate Latin1_General_100_BIN2_UTF8 and datalength(s.[varchar]) = datalength([sales_raw].[orders].[varchar]) or s.[varchar] is null and [sales_raw].[orders].[varchar] is null) and s._penstock_gone = 0 and case when (s.[integer] = [sales_raw].[orders].[integer] or s.[integer] is null and [sales_raw].[orders].[integer] is null)
  and (s.[varchar] = [sales_raw].[orders].[varchar] collate Latin1_General_100_BIN2_UTF8 and datalength(s.[varchar]) = datalength([sales_raw].[orders].[varchar]) or s.[varchar] is null and [sales_raw].[orders].[varchar] is null) then 1 else 0 end = 1)
GO
insert into [sales_raw].[orders] ([integer], [varchar], _penstock_added) select [integer], [varchar], 2 from (select * from (values (cast(1 as int), cast('a' as varchar(80)), cast(0 as bit)),
(cast(2 as int), cast('b' as varchar(80)), cast(1 as bit))) as v ([integer], [varchar], [_penstock_gone])) s where s._penstock_gone = 0 and not exists (select 1 from [sales_raw].[orders] t where s.[integer] = t.[integer] and s.[varchar] = t.[varchar] and (s.[varchar] = t.[varchar] collate Latin1_General_100_BIN2_UTF8 and datalength(s.[varchar]) = datalength(t.[varchar]) or s.[varchar] is null and t.[varchar] is null) and t._penstock_removed is null)
GO
update [sales_raw].[orders] set _penstock_removed = 2 where _penstock_removed is null and hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([sales_raw].[orders].[integer] as varchar(50)), '|',
  datalength([sales_raw].[orders].[varchar]), ':', [sales_raw].[orders].[varchar])) in (select row_hash from (
  select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(t.[integer] as varchar(50)), '|',
  datalength(t.[varchar]), ':', t.[varchar])) as row_hash, -1 as copies from [sales_raw].[orders] t where t._penstock_removed is null
  union all
  select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(s.[integer] as varchar(50)), '|',
  datalength(s.[varchar]), ':', s.[varchar])), 1 from (select * from (values (cast(1 as int), cast(null as varchar(80))),
(cast(null as int), cast('b' as varchar(80)))) as v ([integer], [varchar])) s
) as both_sides
group by row_hash having sum(copies) <> 0)
GO
insert into [sales_raw].[orders] ([integer], [varchar], _penstock_added) select [integer], [varchar], 2 from (select * from (values (cast(1 as int), cast(null as varchar(80))),
(cast(null as int), cast('b' as varchar(80)))) as v ([integer], [varchar])) s where hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(s.[integer] as varchar(50)), '|',
  datalength(s.[varchar]), ':', s.[varchar])) not in (select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(t.[integer] as varchar(50)), '|',
  datalength(t.[varchar]), ':', t.[varchar])) from [sales_raw].[orders] t where t._penstock_removed is null)
GO
update [sales_raw].[orders] set _penstock_removed = 2 where _penstock_removed is null and hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast([sales_raw].[orders].[integer] as varchar(50)), '|',
  datalength([sales_raw].[orders].[varchar]), ':', [sales_raw].[orders].[varchar])) in (select row_hash from (
  select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(t.[integer] as varchar(50)), '|',
  datalength(t.[varchar]), ':', t.[varchar])) as row_hash, -1 as copies from [sales_raw].[orders] t where t._penstock_removed is null
  union all
  select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(s.[integer] as varchar(50)), '|',
  datalength(s.[varchar]), ':', s.[varchar])), 1 from (select * from (values (cast(null as int), cast(null as varchar(80)))) as v ([integer], [varchar]) where 1 = 0) s
) as both_sides
group by row_hash having sum(copies) <> 0)
GO
insert into [sales_raw].[orders] ([integer], [varchar], _penstock_added) select [integer], [varchar], 2 from (select * from (values (cast(null as int), cast(null as varchar(80)))) as v ([integer], [varchar]) where 1 = 0) s where hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(s.[integer] as varchar(50)), '|',
  datalength(s.[varchar]), ':', s.[varchar])) not in (select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(t.[integer] as varchar(50)), '|',
  datalength(t.[varchar]), ':', t.[varchar])) from [sales_raw].[orders] t where t._penstock_removed is null)
GO
select coalesce(sum(opened), 0), coalesce(sum(closed), 0),
       coalesce(sum(case when opened < closed then opened else closed end), 0)
from (select count_big(nullif(opened, 0)) as opened, count_big(nullif(closed, 0)) as closed from (select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(v.[integer] as varchar(50)), '|',
  datalength(v.[varchar]), ':', v.[varchar])) as key_hash, 1 as opened, 0 as closed from (select [integer], [varchar] from [sales_raw].[orders] where _penstock_added > 1 and _penstock_added <= 2 and (_penstock_removed is null or _penstock_removed > 2)) v union all select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  cast(v.[integer] as varchar(50)), '|',
  datalength(v.[varchar]), ':', v.[varchar])) as key_hash, 0 as opened, 1 as closed from (select [integer], [varchar] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 2) v) as versions group by key_hash) as by_key
GO
select name from sys.tables where schema_id = schema_id(?)
GO
delete from [sales_raw].[orders] where _penstock_added > 1 and _penstock_removed > 1 and _penstock_removed <= 4
GO
drop table [sales_raw].[orders]
GO
