update [sales_raw].[orders] set [card] = null where [card] is not null
GO
select 1 as one from [sales_raw].[orders] where _penstock_added > 1 or _penstock_removed > 1
GO
update [sales_raw].[orders] set _penstock_key_likeness = null, _penstock_key_spelling = null
GO
update [sales_raw].[paid] set [pan] = null where [pan] is not null and _penstock_added <= 2 and _penstock_removed > 1
GO
