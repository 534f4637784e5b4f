insert into [#_penstock_scratch_3_0]
select cast(q.[k] as int) as [k], cast(q.[w] as nvarchar(max)) as [w] from (
select k, w from (select id, v from (select i.[id] as [id], i.[v] as [v] from (select [id], [v] from [sales_raw].[a] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) i) as [a]) s (k, w)
) as q
GO
select top (1) * from (
select 1 as one from (select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(v.[k] as varchar(50)), N'|')) as value_hash from (select [k], [w] from [sales_raw].[m] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) v where v.[k] is not null except select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  cast(v.[k] as varchar(50)), N'|')) from [#_penstock_scratch_3_0] v) lost
) as q
GO
select top (1) * from (
select 1 as one from (select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(v.[w]), N':', v.[w])) as value_hash from (select [k], [w] from [sales_raw].[m] where _penstock_added <= 1 and (_penstock_removed is null or _penstock_removed > 1)) v where v.[w] is not null except select hashbytes('SHA2_256', concat(cast(N'' as nvarchar(max)),
  datalength(v.[w]), N':', v.[w])) from [#_penstock_scratch_3_0] v) lost
) as q
GO
drop table [#_penstock_scratch_3_0]
GO
