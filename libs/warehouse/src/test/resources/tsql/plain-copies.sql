set language us_english; set dateformat ymd; set xact_abort on; set nocount off;
set ansi_nulls on; set ansi_padding on; set ansi_warnings on; set ansi_null_dflt_on on;
set arithabort on; set concat_null_yields_null on; set quoted_identifier on; set numeric_roundabort off;
set transaction isolation level read committed
GO
delete from [sales].[orders]
GO
insert into [sales].[orders] ([code], [total]) select * from (select [code], [_penstock_1a2b] from [sales_raw].[orders] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) as _penstock_kept where 1 = 1
GO
select name from sys.indexes where object_id = object_id(?) and name is not null
GO
select c.name, coalesce(type_name(c.user_type_id), ''), c.max_length, c.precision, c.scale
from sys.columns c where c.object_id = object_id(?) order by c.column_id
GO
select top (1) 1 from [sales].[orders]
GO
create nonclustered index [_penstock_d0038364eaaab437] on [sales].[orders] ([code])
GO
select count_big(*), count_big(case when [code] is null then 1 end) from (select [code], [_penstock_1a2b] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 3) as versions
GO
delete from [sales].[orders] where exists (select 1 from (select [code], [_penstock_1a2b] from [sales_raw].[orders] where _penstock_added <= 1 and _penstock_removed > 1 and _penstock_removed <= 3) as _penstock_gone where _penstock_gone.[code] = [sales].[orders].[code] and (_penstock_gone.[code] = [sales].[orders].[code] collate Latin1_General_BIN2 and datalength(_penstock_gone.[code]) = datalength([sales].[orders].[code]) or _penstock_gone.[code] is null and [sales].[orders].[code] is null))
GO
insert into [sales].[orders] ([code], [total]) select * from (select [code], [_penstock_1a2b] from [sales_raw].[orders] where _penstock_added > 1 and _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) as _penstock_kept where 1 = 1
GO
select count_big(*), count_big(case when [code] is null then 1 end) from (select [code], [_penstock_1a2b] from [sales_raw].[orders] where _penstock_added > 2 and _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) as versions
GO
delete from [sales].[orders] where hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength([sales].[orders].[code]), N':', [sales].[orders].[code],
  cast([sales].[orders].[total] as varchar(50)), N'|')) in (select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(_penstock_gone.[code]), N':', _penstock_gone.[code],
  cast(_penstock_gone.[_penstock_1a2b] as varchar(50)), N'|')) from (select [code], [_penstock_1a2b] from [sales_raw].[orders] where _penstock_added > 2 and _penstock_added <= 3 and (_penstock_removed is null or _penstock_removed > 3)) as _penstock_gone)
GO
insert into [sales].[orders] ([code], [total]) select * from (select [code], [_penstock_1a2b] from [sales_raw].[orders] where _penstock_added <= 2 and _penstock_removed > 2 and _penstock_removed <= 3) as _penstock_kept where 1 = 1
GO
