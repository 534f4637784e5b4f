select c.name, coalesce(type_name(c.user_type_id), ''), c.max_length, c.precision, c.scale
from sys.columns c where c.object_id = object_id(?) order by c.column_id
GO
drop table [sales_raw].[_penstock_parts_d6b3fdc907bbef7672e8256795a4910d]
GO
select top (1) * from (
select 1 as one from [sales_raw].[orders] where _penstock_removed is null
) as q
GO
create table [sales_raw].[_penstock_parts_d6b3fdc907bbef7672e8256795a4910d] (
  [code] varchar(80) null)
GO
insert into [sales_raw].[_penstock_parts_d6b3fdc907bbef7672e8256795a4910d] ([code]) values
('a')
GO
create table [#_penstock_staging_1_differing] (
  [row_hash] varbinary(32) null) with (distribution = round_robin)
GO
insert into [#_penstock_staging_1_differing] (row_hash)
select row_hash from (
  select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  datalength(t.[code]), ':', t.[code])) as row_hash, -1 as copies from [sales_raw].[orders] t where t._penstock_removed is null
  union all
  select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  datalength(s.[code]), ':', s.[code])), 1 from [sales_raw].[_penstock_parts_d6b3fdc907bbef7672e8256795a4910d] s
) as both_sides
group by row_hash having sum(copies) <> 0
GO
update [sales_raw].[orders] set _penstock_removed = 2 where _penstock_removed is null and hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  datalength([sales_raw].[orders].[code]), ':', [sales_raw].[orders].[code])) in (select d.row_hash from [#_penstock_staging_1_differing] d)
GO
insert into [sales_raw].[orders] ([code], _penstock_added) select [code], 2 from [sales_raw].[_penstock_parts_d6b3fdc907bbef7672e8256795a4910d] s where hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  datalength(s.[code]), ':', s.[code])) in (select d.row_hash from [#_penstock_staging_1_differing] d)
GO
drop table [#_penstock_staging_1_differing]
GO
delete from [sales].[orders]
GO
insert into [sales].[orders] ([code]) select * from (select [code] from [sales_raw].[orders] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
select count_big(*), count_big(case when [code] is null then 1 end) from (select [code] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 3) as versions
GO
delete from [sales].[orders] where exists (select 1 from (select [code] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 3) as _penstock_gone where _penstock_gone.[code] = [sales].[orders].[code] and (_penstock_gone.[code] = [sales].[orders].[code] collate Latin1_General_100_BIN2_UTF8 and datalength(_penstock_gone.[code]) = datalength([sales].[orders].[code]) or _penstock_gone.[code] is null and [sales].[orders].[code] is null))
GO
insert into [sales].[orders] ([code]) select * from (select [code] from [sales_raw].[orders] where _penstock_added > 1 and _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) as _penstock_kept where 1 = 1
GO
select count_big(*), count_big(case when [code] is null then 1 end) from (select [code] from [sales_raw].[orders] where _penstock_added > 2 and _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) as versions
GO
delete from [sales].[orders] where hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  datalength([sales].[orders].[code]), ':', [sales].[orders].[code])) in (select hashbytes('SHA2_256', concat(cast('' as varchar(max)),
  datalength(_penstock_gone.[code]), ':', _penstock_gone.[code])) from (select [code] from [sales_raw].[orders] where _penstock_added > 2 and _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) as _penstock_gone)
GO
insert into [sales].[orders] ([code]) select * from (select [code] from [sales_raw].[orders] where _penstock_added <= 2 and _penstock_removed > 2 and _penstock_removed <= 3) as _penstock_kept where 1 = 1
GO
select state_desc, permission_name, col_name(major_id, minor_id), user_name(grantee_principal_id)
from sys.database_permissions
where class = 1 and major_id = object_id(?) and state in ('G', 'W', 'D') order by minor_id
GO
select name from sys.indexes where object_id = object_id(?) and name like '[_]penstock[_]%'
GO
alter table [sales].[orders] drop column [code]
GO
alter table [sales].[orders] add [code] varchar(80) null
GO
select schema_name(v.schema_id), v.name, coalesce(m.definition, '*')
from sys.views v join sys.sql_modules m on m.object_id = v.object_id
where v.object_id in (
    select referencing_id from sys.sql_expression_dependencies where referenced_id = object_id(?))
order by 1, 2
GO
select o.name, col_name(o.object_id, p.minor_id), p.permission_name, user_name(p.grantee_principal_id)
from sys.database_permissions p join sys.objects o
  on (p.class = 1 and p.major_id = o.object_id) or (p.class = 3 and p.major_id = o.schema_id and p.type in ('SL', 'CL'))
where p.state = 'D' and o.type in ('U', 'V') and o.schema_id = schema_id(?)
GO
deny select on [sales].[orders] ([code]) to [staff]
GO
select s.name, o.name, case when o.type = 'V' then 'view' else 'table' end
from sys.objects o join sys.schemas s on s.schema_id = o.schema_id
where o.type in ('U', 'V') and o.is_ms_shipped = 0
order by 1, 2
GO
select s.name, t.name, i.name, c.name, null, null, null, 1
from sys.indexes i
join sys.tables t on t.object_id = i.object_id
join sys.schemas s on s.schema_id = t.schema_id
join sys.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id
join sys.columns c on c.object_id = k.object_id and c.column_id = k.column_id
where i.is_primary_key = 1 and k.key_ordinal > 0
order by k.key_ordinal
GO
select s.name, t.name, f.name, c.name, ps.name, p.name, pc.name,
       case when f.is_disabled = 0 and f.is_not_trusted = 0 then 1 else 0 end
from sys.foreign_keys f
join sys.foreign_key_columns k on k.constraint_object_id = f.object_id
join sys.tables t on t.object_id = k.parent_object_id
join sys.schemas s on s.schema_id = t.schema_id
join sys.columns c on c.object_id = k.parent_object_id and c.column_id = k.parent_column_id
join sys.tables p on p.object_id = k.referenced_object_id
join sys.schemas ps on ps.schema_id = p.schema_id
join sys.columns pc on pc.object_id = k.referenced_object_id and pc.column_id = k.referenced_column_id
order by k.constraint_column_id
GO
select top (0) * from (
select * from [sales].[orders]
) as q
GO
