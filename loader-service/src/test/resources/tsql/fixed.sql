select
GO
select 1
GO
