select _penstock_check, _penstock_cause, count_big(*), count_big(case when _penstock_since > 4 then 1 end) from (select * from [sales_raw].[held]) as held group by _penstock_check, _penstock_cause
GO
select [id] from (select * from [sales_raw].[held]) as held where _penstock_check = N'orders: range (total)'
GO
