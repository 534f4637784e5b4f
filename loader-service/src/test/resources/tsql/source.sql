select db_name(), user_name(), coalesce(schema_name(), N'dbo'), snapshot_isolation_state,
       cast(serverproperty('EngineEdition') as int), coalesce(cast(serverproperty('ServerName') as nvarchar(128)), N''),
       convert(varchar(23), create_date, 126),
       case when has_perms_by_name(null, null, N'VIEW SERVER STATE') = 1
              or has_perms_by_name(null, null, N'VIEW SERVER PERFORMANCE STATE') = 1 then 1 else 0 end
from sys.databases where name = db_name()
GO
select s.name, o.name, o.object_id, case when o.type = 'V' then 1 else 0 end, t.is_memory_optimized,
       case when has_perms_by_name(quotename(s.name) + N'.' + quotename(o.name), N'OBJECT', N'SELECT') = 1 then 1
            when exists (select 1 from sys.columns c where c.object_id = o.object_id and has_perms_by_name(
                quotename(s.name) + N'.' + quotename(o.name), N'OBJECT', N'SELECT', c.name, N'COLUMN') = 1) then 1
            else 0 end
from sys.objects o
join sys.schemas s on s.schema_id = o.schema_id
left join sys.tables t on t.object_id = o.object_id
where o.type in ('U', 'V') and o.is_ms_shipped = 0
order by s.name, o.name
GO
select c.object_id, c.name, c.column_id,
       type_name(case when c.user_type_id < 256 or c.system_type_id = 240 then c.user_type_id else c.system_type_id end),
       c.max_length, c.precision, c.scale, c.collation_name,
       case when c.is_hidden = 1 and (c.name like N'graph[_]id[_]%' or c.name like N'from[_]%' or c.name like N'to[_]%')
             and c.generated_always_type = 0 then 'INTERNAL'
            when c.is_computed = 0 then 'PLAIN'
            when columnproperty(c.object_id, c.name, 'IsDeterministic') = 1
             and columnproperty(c.object_id, c.name, 'UserDataAccess') = 0
             and columnproperty(c.object_id, c.name, 'SystemDataAccess') = 0 then 'PLAIN'
            else 'VOLATILE' end
from sys.columns c where c.object_id in (101, 102)
order by c.object_id, c.column_id
GO
select coalesce(has_perms_by_name(quotename(db_name()), N'DATABASE', N'VIEW DEFINITION'), 0)
GO
select object_schema_name(m.object_id), object_name(m.object_id), 'MASK', c.name collate database_default,
       coalesce(case when exists (select 1 from sys.fn_builtin_permissions(N'OBJECT') where permission_name = N'UNMASK')
           then has_perms_by_name(quotename(object_schema_name(m.object_id)) + N'.' + quotename(object_name(m.object_id)),
               N'OBJECT', N'UNMASK', m.name, N'COLUMN')
           else has_perms_by_name(quotename(db_name()), N'DATABASE', N'UNMASK') end, 0)
from sys.masked_columns m
join sys.columns c on c.object_id = m.object_id
left join sys.computed_columns k on k.object_id = c.object_id and k.column_id = c.column_id
where m.is_masked = 1 and (c.column_id = m.column_id or charindex(quotename(m.name), k.definition collate database_default) > 0)
union all
select object_schema_name(c.object_id), object_name(c.object_id), 'ENCRYPTION', c.name collate database_default, 0
from sys.columns c join sys.tables t on t.object_id = c.object_id
where c.encryption_type is not null
union all
select object_schema_name(p.target_object_id), object_name(p.target_object_id), 'POLICY', y.name collate database_default,
       case when is_rolemember(N'penstock_all_rows') = 1 and exists (
           select 1 from sys.sql_modules f
           where charindex(N'penstock_all_rows', f.definition) > 0 and charindex(
               quotename(object_schema_name(f.object_id)) + N'.' + quotename(object_name(f.object_id)) + N'(',
               p.predicate_definition collate database_default) > 0) then 1 else 0 end
from sys.security_predicates p join sys.security_policies y on y.object_id = p.object_id
where y.is_enabled = 1 and p.predicate_type = 0
GO
select schema_name(o.schema_id), o.name, t.is_memory_optimized,
       coalesce(m.definition collate database_default, N'from ' + y.base_object_name collate database_default)
from sys.objects o
left join sys.sql_modules m on m.object_id = o.object_id
left join sys.synonyms y on y.object_id = o.object_id
left join sys.tables t on t.object_id = o.object_id
where (o.type in ('V', 'IF', 'TF', 'FN', 'SN') or t.is_memory_optimized = 1)
  and charindex(quotename(o.name), @names) > 0
GO
select name, case when snapshot_isolation_state = 1 then 1 else 0 end
from sys.databases where database_id > 4 and name <> db_name()
GO
select k.object_id, k.column_id, k.is_descending_key
from sys.indexes i
join sys.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id
where i.object_id in (101, 102) and i.is_primary_key = 1 and k.key_ordinal > 0
order by k.object_id, k.key_ordinal
GO
select f.parent_object_id, f.object_id,
       case when f.is_disabled = 0 and f.is_not_trusted = 0 then 1 else 0 end,
       own.name, s.name, o.name, other.name
from sys.foreign_keys f
join sys.foreign_key_columns k on k.constraint_object_id = f.object_id
join sys.columns own on own.object_id = k.parent_object_id and own.column_id = k.parent_column_id
join sys.columns other on other.object_id = k.referenced_object_id and other.column_id = k.referenced_column_id
join sys.objects o on o.object_id = k.referenced_object_id
join sys.schemas s on s.schema_id = o.schema_id
where f.parent_object_id in (101, 102)
order by f.name, f.object_id, k.constraint_column_id
GO
exec sp_describe_first_result_set @tsql = ?
GO
select cast(retention_period as bigint) * case retention_period_units when 1 then 1 when 2 then 60 else 1440 end
from sys.change_tracking_databases where database_id = db_id()
GO
select t.object_id, coalesce(t.begin_version, 0), convert(varchar(23), side.create_date, 126),
       change_tracking_min_valid_version(t.object_id)
from sys.change_tracking_tables t
left join sys.internal_tables side on side.parent_object_id = t.object_id and side.internal_type = 209
GO
select coalesce(has_perms_by_name(?, N'OBJECT', N'VIEW CHANGE TRACKING'), 0)
GO
select case when object_id(N'sys.database_recovery_status') is null then 0 else 1 end
GO
select concat(database_guid, ''), concat(family_guid, ''), concat(recovery_fork_guid, '') from sys.database_recovery_status where database_id = db_id() and recovery_fork_guid is not null
GO
select change_tracking_current_version()
GO
select datediff_big(second, '1970-01-01', sysutcdatetime()),
  coalesce((select convert(varchar(23), create_date, 126) from sys.databases where name = N'tempdb'), '')
GO
select commit_ts, datediff_big(second, '1970-01-01', commit_time)
from sys.dm_tran_commit_table where commit_ts in (101, 102)
GO
select major_id, name from sys.extended_properties
where class in (0, 1) and minor_id = 0 and name like N'penstock[_]%'
GO
select count(*) from sys.all_columns
where object_id = object_id(N'sys.databases') and name = N'is_event_stream_enabled'
GO
select is_event_stream_enabled,
       case when cast(serverproperty('EngineEdition') as int) < 5 and @@version like N'% on Linux %' then 'LINUX'
            when recovery_model <> 1 then 'RECOVERY'
            when is_cdc_enabled = 1 then 'CDC'
            when is_published = 1 then 'REPLICATION'
            when cast(serverproperty('EngineEdition') as int) <> 12 and is_event_stream_enabled = 0
             and (is_change_feed_enabled = 1 or is_data_lake_replication_enabled = 1) then 'MIRRORING'
            when cast(databasepropertyex(db_name(), 'Updateability') as nvarchar(128)) <> N'READ_WRITE' then 'READ_ONLY' end
from sys.databases where name = db_name()
GO
select t.object_id, t.is_replicated,
       case when charindex(N'.', schema_name(t.schema_id) + t.name) > 0 then 'DOTTED'
            when t.temporal_type = 1 or t.ledger_type = 1 then 'HISTORY'
            when exists (select 1 from sys.indexes i where i.object_id = t.object_id and i.type = 5) then 'COLUMNSTORE'
            when exists (select 1 from sys.columns c where c.object_id = t.object_id
                         and (c.max_length = -1 or c.system_type_id in (34, 35, 99)))
             and not exists (select 1 from sys.configurations
                             where name = N'max text repl size (B)' and cast(value_in_use as int) in (-1, 2147483647)) then 'LARGE_VALUES'
            when exists (select 1 from sys.sql_modules m
                         where charindex(N'truncate', lower(m.definition)) > 0
                           and charindex(lower(t.name), lower(m.definition) collate database_default) > 0) then 'TRUNCATED' end
from sys.tables t where t.is_ms_shipped = 0
GO
select case when log_reuse_wait_desc = N'REPLICATION' then 1 else 0 end,
       (select coalesce(100 * sum(cast(fileproperty(name, 'SpaceUsed') as bigint)) / sum(cast(size as bigint)), 0)
        from sys.database_files where type = 1),
       coalesce(has_perms_by_name(quotename(db_name()), N'DATABASE', N'VIEW DATABASE PERFORMANCE STATE'), 0),
       case when object_id(N'sys.dm_change_event_stream_errors') is null then 0 else 1 end
from sys.databases where name = db_name()
GO
select top (1) concat(error_message, N' (error ', error_number, N')') from sys.dm_change_event_stream_errors
where entry_time > dateadd(hour, -1, getdate()) order by entry_time desc
GO
select top (1) concat(error_message, N' (error ', error_number, N')') from sys.dm_change_feed_errors
where entry_time > dateadd(hour, -1, getdate()) order by entry_time desc
GO
exec sys.sp_executesql ?, N'@names nvarchar(max)', ?
GO
exec [other ]]db].sys.sp_executesql ?, N'@names nvarchar(max)', ?
GO
select cast(t.[shop] as nvarchar(10)), t.[at]
from [Sales].[Order ]]Lines] as t
order by t.[shop], t.[at] desc offset 99999 rows fetch next 1 rows only
GO
select top (100000) cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from [Sales].[Order ]]Lines] as t
order by t.[shop], t.[at] desc
GO
select cast(t.[shop] as nvarchar(10)), t.[at]
from [Sales].[Order ]]Lines] as t
where (t.[shop] > cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(10))) or (t.[shop] = cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(10)) and t.[at] < cast(? as datetime))
order by t.[shop], t.[at] desc offset 99999 rows fetch next 1 rows only
GO
select top (100000) cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from [Sales].[Order ]]Lines] as t
where (t.[shop] > cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(10))) or (t.[shop] = cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(10)) and t.[at] < cast(? as datetime))
order by t.[shop], t.[at] desc
GO
select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines]) as t
GO
select cast(c.[shop] as nvarchar(10)), c.[at], cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from changetable(changes [Sales].[Order ]]Lines], ?) as c
left join (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines]) as t on t.[shop] = c.[shop] and t.[at] = c.[at]
GO
select top (1) t.[shop], t.[at]
from [Sales].[Order ]]Lines] as t
where not exists (select 1 from changetable(changes [Sales].[Order ]]Lines], ?) as c where t.[shop] = c.[shop] and t.[at] = c.[at])
GO
select cast(t.[shop] as nvarchar(10)), t.[at]
from [Sales].[Order ]]Lines] as t
where (t.[shop] = cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(10)) and t.[at] = cast(? as datetime))
   or (t.[shop] = cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(10)) and t.[at] = cast(? as datetime))
GO
select count_big(*), coalesce(sum(cast(t.[amount] as decimal(38,2))), 0)
from (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines]) as t
GO
select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from (select top (100000) t.[shop], t.[at] from [Sales].[Order ]]Lines] as t
order by t.[shop], t.[at] desc) as c
join (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines] where (amount > 0 -- no refunds
)) as t on t.[shop] = c.[shop] and t.[at] = c.[at]
GO
select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from (select top (100000) t.[shop], t.[at] from [Sales].[Order ]]Lines] as t
where (t.[shop] > cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(10))) or (t.[shop] = cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(10)) and t.[at] < cast(? as datetime))
order by t.[shop], t.[at] desc) as c
join (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines] where (amount > 0 -- no refunds
)) as t on t.[shop] = c.[shop] and t.[at] = c.[at]
GO
select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines] where (amount > 0 -- no refunds
)) as t
GO
select cast(c.[shop] as nvarchar(10)), c.[at], cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from changetable(changes [Sales].[Order ]]Lines], ?) as c
left join (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines] where (amount > 0 -- no refunds
)) as t on t.[shop] = c.[shop] and t.[at] = c.[at]
GO
select count_big(*), coalesce(sum(cast(t.[amount] as decimal(38,2))), 0)
from (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines] where (amount > 0 -- no refunds
)) as t
GO
select * from (
select * from lines
) as q
GO
select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from (select [shop], [at], [amount], [note] from (
select * from lines
) as q where (amount > 0
)) as t
GO
select count_big(*)
from (select [shop], [at], [amount], [note] from (
select * from lines
) as q where (amount > 0
)) as t
GO
with l as (select * from lines) select * from (
select * from l
) as q
GO
with l as (select * from lines) select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from (select [shop], [at], [amount], [note] from (
select * from l
) as q where (amount > 0
)) as t
GO
with l as (select * from lines) select count_big(*)
from (select [shop], [at], [amount], [note] from (
select * from l
) as q where (amount > 0
)) as t
GO
select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note]
from (select [shop], [at], [amount], [note] from [Sales].[Order ]]Lines] with (snapshot)) as t
GO
select c.[a], c.[b], c.[c], c.[d], c.[e], c.[f], c.[g], c.[h], c.[i], c.[j], c.[k], convert(nvarchar(34), c.[l], 121), c.[m], c.[n].ToString(), t.[a], t.[b], t.[c], t.[d], t.[e], t.[f], t.[g], t.[h], t.[i], t.[j], t.[k], convert(nvarchar(34), t.[l], 121), t.[m], t.[n].ToString(), cast(t.[o] as nvarchar(max)), cast(t.[p] as nvarchar(max)), cast(t.[q] as nvarchar(max)), cast(t.[r] as nvarchar(max)), cast(t.[s] as nvarchar(max)), cast(t.[t] as varbinary(max)), cast(t.[u] as varbinary(max)), cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end
from changetable(changes [Sales].[Order ]]Lines], ?) as c
left join (select [a], [b], [c], [d], [e], [f], [g], [h], [i], [j], [k], [l], [m], [n], [o], [p], [q], [r], [s], [t], [u], [v] from [Sales].[Order ]]Lines]) as t on t.[a] = c.[a] and t.[b] = c.[b] and t.[c] = c.[c] and t.[d] = c.[d] and t.[e] = c.[e] and t.[f] = c.[f] and t.[g] = c.[g] and t.[h] = c.[h] and t.[i] = c.[i] and t.[j] = c.[j] and t.[k] = c.[k] and t.[l] = c.[l] and t.[m] = c.[m] and t.[n] = c.[n]
GO
select t.[a], t.[b], t.[c], t.[d], t.[e], t.[f], t.[g], t.[h], t.[i], t.[j], t.[k], convert(nvarchar(34), t.[l], 121), t.[m], t.[n].ToString()
from [Sales].[Order ]]Lines] as t
where (t.[a] = cast(? as bit) and t.[b] = cast(? as bigint) and t.[c] = cast(? as numeric(38,6)) and t.[d] = cast(? as money) and t.[e] = cast(? as float) and t.[f] = cast(? collate SQL_Latin1_General_CP1_CI_AS as nchar(6)) and t.[g] = cast(? as varbinary(16)) and t.[h] = cast(? as binary(8)) and t.[i] = cast(? as date) and t.[j] = cast(? as time(7)) and t.[k] = cast(? as datetime2(7)) and t.[l] = cast(? as datetimeoffset(7)) and t.[m] = cast(? as uniqueidentifier) and t.[n] = cast(? as hierarchyid))
GO
select t.[a], t.[b],
  cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)), 1, 2) as int),
  cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[c] as varbinary(max))) as varbinary(8)) + cast(t.[c] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[d] as varbinary(max))) as varbinary(8)) + cast(t.[d] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[e] as varbinary(max))) as varbinary(8)) + cast(t.[e] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[f] as varbinary(max))) as varbinary(8)) + cast(t.[f] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[g] as varbinary(max))) as varbinary(8)) + cast(t.[g] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[h] as varbinary(max))) as varbinary(8)) + cast(t.[h] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[i] as varbinary(max))) as varbinary(8)) + cast(t.[i] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[j] as varbinary(max))) as varbinary(8)) + cast(t.[j] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[k] as varbinary(max))) as varbinary(8)) + cast(t.[k] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(convert(nvarchar(34), t.[l], 121) as varbinary(max))) as varbinary(8)) + cast(convert(nvarchar(34), t.[l], 121) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[m] as varbinary(max))) as varbinary(8)) + cast(t.[m] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[n].ToString() as varbinary(max))) as varbinary(8)) + cast(t.[n].ToString() as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[o] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[o] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[p] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[p] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[q] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[q] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[r] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[r] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[s] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[s] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[t] as varbinary(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[t] as varbinary(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[u] as varbinary(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[u] as varbinary(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end as varbinary(max))) as varbinary(8)) + cast(cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end as varbinary(max)), 0xFF)), 1, 8) as bigint)
from (select [a], [b], [c], [d], [e], [f], [g], [h], [i], [j], [k], [l], [m], [n], [o], [p], [q], [r], [s], [t], [u], [v] from [Sales].[Order ]]Lines]) as t
GO
select t.[a], t.[b], t.[c], t.[d], t.[e], t.[f], t.[g], t.[h], t.[i], t.[j], t.[k], convert(nvarchar(34), t.[l], 121), t.[m], t.[n].ToString(), cast(t.[o] as nvarchar(max)), cast(t.[p] as nvarchar(max)), cast(t.[q] as nvarchar(max)), cast(t.[r] as nvarchar(max)), cast(t.[s] as nvarchar(max)), cast(t.[t] as varbinary(max)), cast(t.[u] as varbinary(max)), cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end,
  cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)), 1, 2) as int),
  cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[c] as varbinary(max))) as varbinary(8)) + cast(t.[c] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[d] as varbinary(max))) as varbinary(8)) + cast(t.[d] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[e] as varbinary(max))) as varbinary(8)) + cast(t.[e] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[f] as varbinary(max))) as varbinary(8)) + cast(t.[f] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[g] as varbinary(max))) as varbinary(8)) + cast(t.[g] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[h] as varbinary(max))) as varbinary(8)) + cast(t.[h] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[i] as varbinary(max))) as varbinary(8)) + cast(t.[i] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[j] as varbinary(max))) as varbinary(8)) + cast(t.[j] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[k] as varbinary(max))) as varbinary(8)) + cast(t.[k] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(convert(nvarchar(34), t.[l], 121) as varbinary(max))) as varbinary(8)) + cast(convert(nvarchar(34), t.[l], 121) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[m] as varbinary(max))) as varbinary(8)) + cast(t.[m] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[n].ToString() as varbinary(max))) as varbinary(8)) + cast(t.[n].ToString() as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[o] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[o] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[p] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[p] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[q] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[q] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[r] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[r] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[s] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[s] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[t] as varbinary(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[t] as varbinary(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[u] as varbinary(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[u] as varbinary(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end as varbinary(max))) as varbinary(8)) + cast(cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end as varbinary(max)), 0xFF)), 1, 8) as bigint)
from (select [a], [b], [c], [d], [e], [f], [g], [h], [i], [j], [k], [l], [m], [n], [o], [p], [q], [r], [s], [t], [u], [v] from [Sales].[Order ]]Lines]) as t
where t.[h] > cast(? as binary(8))
GO
select t.[a], t.[b], t.[c], t.[d], t.[e], t.[f], t.[g], t.[h], t.[i], t.[j], t.[k], convert(nvarchar(34), t.[l], 121), t.[m], t.[n].ToString(), cast(t.[o] as nvarchar(max)), cast(t.[p] as nvarchar(max)), cast(t.[q] as nvarchar(max)), cast(t.[r] as nvarchar(max)), cast(t.[s] as nvarchar(max)), cast(t.[t] as varbinary(max)), cast(t.[u] as varbinary(max)), cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end,
  cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)), 1, 2) as int),
  cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[c] as varbinary(max))) as varbinary(8)) + cast(t.[c] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[d] as varbinary(max))) as varbinary(8)) + cast(t.[d] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[e] as varbinary(max))) as varbinary(8)) + cast(t.[e] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[f] as varbinary(max))) as varbinary(8)) + cast(t.[f] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[g] as varbinary(max))) as varbinary(8)) + cast(t.[g] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[h] as varbinary(max))) as varbinary(8)) + cast(t.[h] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[i] as varbinary(max))) as varbinary(8)) + cast(t.[i] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[j] as varbinary(max))) as varbinary(8)) + cast(t.[j] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[k] as varbinary(max))) as varbinary(8)) + cast(t.[k] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(convert(nvarchar(34), t.[l], 121) as varbinary(max))) as varbinary(8)) + cast(convert(nvarchar(34), t.[l], 121) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[m] as varbinary(max))) as varbinary(8)) + cast(t.[m] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[n].ToString() as varbinary(max))) as varbinary(8)) + cast(t.[n].ToString() as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[o] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[o] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[p] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[p] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[q] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[q] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[r] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[r] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[s] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[s] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[t] as varbinary(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[t] as varbinary(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[u] as varbinary(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[u] as varbinary(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end as varbinary(max))) as varbinary(8)) + cast(cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end as varbinary(max)), 0xFF)), 1, 8) as bigint)
from (select [a], [b], [c], [d], [e], [f], [g], [h], [i], [j], [k], [l], [m], [n], [o], [p], [q], [r], [s], [t], [u], [v] from [Sales].[Order ]]Lines]) as t
where cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)), 1, 2) as int) % 64 in (3, 7)
GO
select bucket, count_big(*), sum(cast(row_hash as decimal(38,0)))
from (select cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)), 1, 2) as int) % 64 as bucket,
  cast(substring(hashbytes('SHA2_256', cast(0x as varbinary(max))
    + isnull(cast(datalength(cast(t.[a] as varbinary(max))) as varbinary(8)) + cast(t.[a] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[b] as varbinary(max))) as varbinary(8)) + cast(t.[b] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[c] as varbinary(max))) as varbinary(8)) + cast(t.[c] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[d] as varbinary(max))) as varbinary(8)) + cast(t.[d] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[e] as varbinary(max))) as varbinary(8)) + cast(t.[e] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[f] as varbinary(max))) as varbinary(8)) + cast(t.[f] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[g] as varbinary(max))) as varbinary(8)) + cast(t.[g] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[h] as varbinary(max))) as varbinary(8)) + cast(t.[h] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[i] as varbinary(max))) as varbinary(8)) + cast(t.[i] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[j] as varbinary(max))) as varbinary(8)) + cast(t.[j] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[k] as varbinary(max))) as varbinary(8)) + cast(t.[k] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(convert(nvarchar(34), t.[l], 121) as varbinary(max))) as varbinary(8)) + cast(convert(nvarchar(34), t.[l], 121) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[m] as varbinary(max))) as varbinary(8)) + cast(t.[m] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[n].ToString() as varbinary(max))) as varbinary(8)) + cast(t.[n].ToString() as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[o] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[o] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[p] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[p] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[q] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[q] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[r] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[r] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[s] as nvarchar(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[s] as nvarchar(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[t] as varbinary(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[t] as varbinary(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(t.[u] as varbinary(max)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[u] as varbinary(max)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end as varbinary(max))) as varbinary(8)) + cast(cast(sql_variant_property(t.[v], 'BaseType') as nvarchar(128)) + N':' + case
  when sql_variant_property(t.[v], 'BaseType') in ('money', 'smallmoney')
    then convert(nvarchar(max), cast(t.[v] as money), 2)
  when sql_variant_property(t.[v], 'BaseType') in ('float', 'real')
    then convert(nvarchar(max), cast(t.[v] as float), 3)
  when sql_variant_property(t.[v], 'BaseType') in ('binary', 'varbinary')
    then convert(nvarchar(max), cast(t.[v] as varbinary(8000)), 1)
  when sql_variant_property(t.[v], 'BaseType') in ('datetime', 'smalldatetime')
    then convert(nvarchar(max), cast(t.[v] as datetime), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetime2'
    then convert(nvarchar(max), cast(t.[v] as datetime2(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'datetimeoffset'
    then convert(nvarchar(max), cast(t.[v] as datetimeoffset(7)), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'date'
    then convert(nvarchar(max), cast(t.[v] as date), 121)
  when sql_variant_property(t.[v], 'BaseType') = 'time'
    then convert(nvarchar(max), cast(t.[v] as time(7)), 121)
  else cast(t.[v] as nvarchar(max)) end as varbinary(max)), 0xFF)), 1, 8) as bigint) as row_hash
from (select [a], [b], [c], [d], [e], [f], [g], [h], [i], [j], [k], [l], [m], [n], [o], [p], [q], [r], [s], [t], [u], [v] from [Sales].[Order ]]Lines]) as t) as hashed
group by bucket
GO
select top (1) t.[h]
from (select [a], [b], [c], [d], [e], [f], [g], [h], [i], [j], [k], [l], [m], [n], [o], [p], [q], [r], [s], [t], [u], [v] from [Sales].[Order ]]Lines]) as t
order by t.[h] desc
GO
with l as (select * from lines) select cast(t.[shop] as nvarchar(10)), t.[at],
  cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)), 1, 2) as int),
  cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[amount] as varbinary(max))) as varbinary(8)) + cast(t.[amount] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[note] as varbinary(max))) as varbinary(8)) + cast(t.[note] as varbinary(max)), 0xFF)), 1, 8) as bigint)
from (select [shop], [at], [amount], [note] from (
select * from l
) as q where (amount > 0
)) as t
GO
with l as (select * from lines) select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note],
  cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)), 1, 2) as int),
  cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[amount] as varbinary(max))) as varbinary(8)) + cast(t.[amount] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[note] as varbinary(max))) as varbinary(8)) + cast(t.[note] as varbinary(max)), 0xFF)), 1, 8) as bigint)
from (select [shop], [at], [amount], [note] from (
select * from l
) as q where (amount > 0
)) as t
where t.[at] > cast(? as datetime)
GO
with l as (select * from lines) select cast(t.[shop] as nvarchar(10)), t.[at], t.[amount], t.[note],
  cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)), 1, 2) as int),
  cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[amount] as varbinary(max))) as varbinary(8)) + cast(t.[amount] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[note] as varbinary(max))) as varbinary(8)) + cast(t.[note] as varbinary(max)), 0xFF)), 1, 8) as bigint)
from (select [shop], [at], [amount], [note] from (
select * from l
) as q where (amount > 0
)) as t
where cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)), 1, 2) as int) % 64 in (3, 7)
GO
with l as (select * from lines) select bucket, count_big(*), sum(cast(row_hash as decimal(38,0)))
from (select cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)), 1, 2) as int) % 64 as bucket,
  cast(substring(hashbytes('SHA2_256', cast(0x5a17 as varbinary(max))
    + isnull(cast(datalength(cast(cast(t.[shop] as nvarchar(10)) as varbinary(max))) as varbinary(8)) + cast(cast(t.[shop] as nvarchar(10)) as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[at] as varbinary(max))) as varbinary(8)) + cast(t.[at] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[amount] as varbinary(max))) as varbinary(8)) + cast(t.[amount] as varbinary(max)), 0xFF)
    + isnull(cast(datalength(cast(t.[note] as varbinary(max))) as varbinary(8)) + cast(t.[note] as varbinary(max)), 0xFF)), 1, 8) as bigint) as row_hash
from (select [shop], [at], [amount], [note] from (
select * from l
) as q where (amount > 0
)) as t) as hashed
group by bucket
GO
with l as (select * from lines) select top (1) t.[at]
from (select [shop], [at], [amount], [note] from (
select * from l
) as q where (amount > 0
)) as t
order by t.[at] desc
GO
alter database [shop] set allow_snapshot_isolation on;
GO
alter database [shop] set change_tracking = on (change_retention = 7 days, auto_cleanup = on);
GO
alter database [shop] set change_tracking (change_retention = 36 hours);
GO
alter database [shop] set change_tracking (change_retention = 2 minutes);
GO
set lock_timeout 5000; alter table [Sales].[Order ]]Lines] enable change_tracking; set lock_timeout -1;
GO
set lock_timeout 5000; alter table [Sales].[Order ]]Lines] disable change_tracking; set lock_timeout -1;
GO
set lock_timeout 5000; exec sys.sp_addextendedproperty @name = N'penstock_sales_shop', @value = N'Change Tracking was turned on by Penstock', @level0type = N'SCHEMA', @level0name = N'Sales', @level1type = N'TABLE', @level1name = N'Order ]Lines'; set lock_timeout -1;
GO
set lock_timeout 5000; exec sys.sp_dropextendedproperty @name = N'penstock_sales_shop', @level0type = N'SCHEMA', @level0name = N'Sales', @level1type = N'TABLE', @level1name = N'Order ]Lines'; set lock_timeout -1;
GO
set lock_timeout 5000; exec sys.sp_dropextendedproperty @name = N'penstock_tracking'; set lock_timeout -1;
GO
alter database [shop] set change_tracking = off;
GO
use [shop];
alter database [shop] set allow_snapshot_isolation on;
alter database [shop] set change_tracking = on (change_retention = 7 days, auto_cleanup = on);
set lock_timeout 5000; exec sys.sp_addextendedproperty @name = N'penstock_tracking', @value = N'Change Tracking was turned on by Penstock'; set lock_timeout -1;
set lock_timeout 5000; alter table [dbo].[orders] enable change_tracking; set lock_timeout -1;
set lock_timeout 5000; exec sys.sp_addextendedproperty @name = N'penstock_sales_shop', @value = N'Change Tracking was turned on by Penstock', @level0type = N'SCHEMA', @level0name = N'dbo', @level1type = N'TABLE', @level1name = N'orders'; set lock_timeout -1;
grant view change tracking on [dbo].[orders] to [penstock];
grant view definition to [penstock];
-- Change events for `wake_on`, to be set up by db_owner. A streamed table refuses TRUNCATE, SWITCH and renames.
-- Events that cannot be sent fill the log until writes fail, so afterwards run `penstock doctor`.
throw 50000, N'Fill in each <placeholder> below, and run from the next line on.', 1;
alter database scoped configuration set preview_features = on;
if not exists (select 1 from sys.symmetric_keys where name = N'##MS_DatabaseMasterKey##') create master key encryption by password = '<a new password>';
if not exists (select 1 from sys.database_scoped_credentials where name = N'penstock_sales_shop') create database scoped credential [penstock_sales_shop] with identity = '<the name of a Send policy of the hub>', secret = '<the key of that policy>';
exec sys.sp_enable_event_stream;
exec sys.sp_create_event_stream_group @stream_group_name = N'penstock_sales_shop', @destination_type = N'AzureEventHubsApacheKafka', @destination_location = N'example.servicebus.windows.net:9093/changes', @destination_credential = N'penstock_sales_shop';
exec sys.sp_add_object_to_event_stream_group @stream_group_name = N'penstock_sales_shop', @object_name = N'dbo.orders', @include_all_columns = 0, @include_old_values = 0;
GO
use [shop];
-- Change events for `wake_on`, to be ended by db_owner.
exec sys.sp_remove_object_from_event_stream_group @stream_group_name = N'penstock_sales_shop', @object_name = N'dbo.orders';
exec sys.sp_drop_event_stream_group @stream_group_name = N'penstock_sales_shop';
if not exists (select 1 from sys.tables where is_replicated = 1) exec sys.sp_disable_event_stream;
drop database scoped credential [penstock_sales_shop];
GO
