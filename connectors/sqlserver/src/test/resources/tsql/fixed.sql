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
from sys.columns c where c.object_id in (?)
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
where i.object_id in (?) and i.is_primary_key = 1 and k.key_ordinal > 0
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
where f.parent_object_id in (?)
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
from sys.dm_tran_commit_table where commit_ts in (?)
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
alter database scoped configuration set preview_features = on;
GO
exec sys.sp_enable_event_stream;
GO
