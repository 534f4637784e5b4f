insert into dq.alert (alert_id, channel, kind, event, reminder, created_at, attempts, due_at, pipeline, ordinal)
select ?, ?, ?, ?, ?, ?, 0, ?, ?, coalesce(max(ordinal), 0) + 1 from dq.alert where pipeline = ?
GO
update dq.alert set attempts = attempts + 1, due_at = ? where alert_id = ? and pipeline = ?
GO
delete from dq.alert where alert_id = ? and pipeline = ?
GO
insert into dq.audit_run (run_id, audited_at, verdict, checks_hash, baseline_run, rollbacks, pipeline)
values (?, ?, ?, ?, ?, ?, ?)
GO
delete from dq.lapsed_check where pipeline = ?
GO
insert into dq.check_result (pipeline, run_id, checked_at, ordinal, check_name, table_name,
    status, failed_rows, examined_rows, detail, rows_sql,
    basis, clean_on, changed_since, accepted_rows, hashes_sql, measured)
values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
GO
insert into dq.lapsed_check (pipeline, run_id, checked_at, ordinal, check_name, table_name,
    status, failed_rows, examined_rows, detail, rows_sql,
    basis, clean_on, changed_since, accepted_rows, hashes_sql, measured)
values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
GO
insert into dq.audit_run (run_id, audited_at, pipeline) values (?, ?, ?)
GO
delete from dq.audit_run where verdict is null and run_id = ? and pipeline = ?
GO
select checked_at from dq.lapsed_check where run_id = ? and pipeline = ?
GO
select check_name, table_name, status, failed_rows, examined_rows, detail, rows_sql,
       basis, clean_on, changed_since, accepted_rows, hashes_sql, measured
from dq.check_result where run_id = ? and pipeline = ? order by ordinal
GO
select check_name, table_name, status, failed_rows, examined_rows, detail, rows_sql,
       basis, clean_on, changed_since, accepted_rows, hashes_sql, measured
from dq.lapsed_check where run_id = ? and pipeline = ? order by ordinal
GO
select c.basis, c.run_id, c.clean_on, c.examined_rows
from dq.check_result c join dq.run r on r.pipeline = c.pipeline and r.run_id = c.run_id
where c.clean_on is not null and r.state <> 'expired' and c.basis in (?) and c.run_id <= ? and c.pipeline = ?
order by c.run_id desc
GO
delete from dq.check_result where run_id = ? and pipeline = ?
GO
delete from dq.audit_run where run_id = ? and pipeline = ?
GO
insert into dq.blank_column (table_name, column_name, pipeline) values (?, ?, ?)
GO
delete from dq.blank_column where table_name = ? and column_name = ? and pipeline = ?
GO
update dq.confirmation set current_at = ?, positions = ? where run_id = ? and pipeline = ?
GO
insert into dq.confirmation (current_at, positions, run_id, pipeline) values (?, ?, ?, ?)
GO
insert into dq.decision (decision_id, kind, run_id, subject, valid_until, reason, warehouse_login, os_user,
    decided_at, seen_run, state, outcome, pipeline)
values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
GO
select coalesce(max(ordinal), 0) from dq.decision where pipeline = ?
GO
update dq.decision set ordinal = ?, state = ?, run_id = ?, subject = ?, outcome = ? where decision_id = ? and pipeline = ?
GO
update dq.decision set valid_until = ? where decision_id = ? and pipeline = ?
GO
select schema_name, run_id from dq.pointer where pipeline = ?
union all select schema_name, run_id from dq.pin where pipeline = ?
GO
select key_hash, erased_at, renewed_at, kept from dq.erased_key where list_id = ? and pipeline = ?
GO
insert into dq.erased_table (list_id, definition, pipeline) values (?, ?, ?)
GO
insert into dq.erased_key (pipeline, list_id, key_hash, erased_at, kept) values (?, ?, ?, ?, ?)
GO
update dq.erased_table set met_at = ? where list_id = ? and pipeline = ?
GO
update dq.erased_table set met_at = null where pipeline = ?
GO
update dq.erased_key set renewed_at = ? where list_id = ? and key_hash = ? and pipeline = ?
GO
delete from dq.erased_key where list_id = ? and pipeline = ?
GO
delete from dq.erased_table where list_id = ? and pipeline = ?
GO
insert into dq.erasure (state, erasure_id, requested_at, request, receipt, pipeline) values (?, ?, ?, ?, ?, ?)
GO
select receipt from dq.erasure where erasure_id = ? and pipeline = ?
GO
select receipt from dq.erasure where pipeline = ? order by requested_at
GO
select request from dq.erasure where request is not null and erasure_id = ? and pipeline = ?
GO
update dq.erasure set state = ?, request = null, receipt = ? where erasure_id = ? and pipeline = ?
GO
select evaluated_at from dq.model_evaluation where model_name = ? and pipeline = ?
GO
update dq.model_evaluation set evaluated_at = ? where model_name = ? and pipeline = ?
GO
insert into dq.model_evaluation (evaluated_at, model_name, pipeline) values (?, ?, ?)
GO
insert into dq.failure (step, summary, message, since, pipeline) values (?, ?, ?, ?, ?)
GO
delete from dq.failure where step = ? and pipeline = ?
GO
select run_id, check_name, status, failed_rows, measured, detail from dq.check_result where run_id between ? and ? and pipeline = ? order by run_id, ordinal
GO
select run_id, manifest from dq.run where run_id between ? and ? and state <> 'expired' and pipeline = ?
GO
insert into dq.heartbeat (pipeline, step, token) values (?, ?, ?)
GO
insert into dq.incident (subject, reason, run_id, alerted_at, event, pipeline) values (?, ?, ?, ?, ?, ?)
GO
delete from dq.incident where subject = ? and pipeline = ?
GO
delete from dq.denial where pipeline = ?
GO
insert into dq.denial (table_name, column_name, permission, grantee, pipeline) values (?, ?, ?, ?, ?)
GO
delete from dq.heartbeat where pipeline = ? and step = ? and token <= ?
GO
select max(version) from dq.format
GO
update dq.format set version = version + 1 where version = ?
GO
insert into dq.format (version) values (?)
GO
select token from dq.fence where pipeline = ? and step = ?
union all select count(*) from dq.heartbeat where pipeline = ? and step = ?
GO
update dq.fence set token = token + 1 where pipeline = ? and step = ?
GO
insert into dq.fence (pipeline, step, token) values (?, ?, 1)
GO
select token from dq.fence where pipeline = ? and step = ?
GO
update dq.fence set token = token where pipeline = ? and step = ? and token = ?
GO
select m.measured
from (select pipeline, basis, run_id, measured from dq.measurement
      union
      select pipeline, basis, run_id, measured from dq.check_result) m
where m.measured is not null and m.run_id < ? and m.basis = ? and m.pipeline = ?
  and exists (
    select 1 from dq.publish_log l
    where l.pipeline = m.pipeline and l.run_id = m.run_id and not exists (
      select 1 from dq.decision d join dq.publish_log b on b.pipeline = d.pipeline and b.run_id = d.run_id
      where d.pipeline = l.pipeline and b.ordinal > l.ordinal and b.run_id < l.run_id))
order by m.run_id desc
GO
insert into dq.measurement (pipeline, basis, run_id, measured)
select distinct c.pipeline, c.basis, c.run_id, c.measured from dq.check_result c
where c.measured is not null and c.basis = ? and c.pipeline = ?
  and exists (select 1 from dq.publish_log l where l.pipeline = c.pipeline and l.run_id = c.run_id)
  and not exists (
    select 1 from dq.measurement m where m.pipeline = c.pipeline and m.basis = c.basis and m.run_id >= c.run_id)
GO
delete from dq.measurement
where basis = ? and run_id <= (
  select run_id from (select run_id, row_number() over (order by run_id desc) as age
                      from dq.measurement where basis = ? and pipeline = ?) as aged
  where age = ?) and pipeline = ?
GO
insert into dq.move (run_id, verdict, decision_id, outcome, pipeline) values (?, ?, ?, ?, ?)
GO
delete from dq.move where pipeline = ?
GO
insert into dq.outbox (event_id, step, run_id, occurred_at, body, pipeline) values (?, ?, ?, ?, ?, ?)
GO
delete from dq.outbox where event_id in (?) and pipeline = ?
GO
delete from dq.outbox where run_id is null and occurred_at < ? and pipeline = ?
GO
update dq.outbox set sent_at = ? where event_id in (?) and pipeline = ?
GO
update dq.outbox set noticed_at = ? where event_id in (?) and pipeline = ?
GO
delete from dq.outbox where sent_at is not null and noticed_at is not null and event_id in (?) and pipeline = ?
GO
insert into dq.pin (pin_name, run_id, schema_name, readers, loaded_at, verdict, quarantined_rows, pipeline) values (?, ?, ?, ?, ?, ?, ?, ?)
GO
update dq.pin set readers = ? where pin_name = ? and pipeline = ?
GO
delete from dq.pin where pin_name = ? and pipeline = ?
GO
update dq.pointer set run_id = ?, gate = ?, stage = ?, loaded_at = ?, verdict = ?, schema_name = ?, readers = ?, quarantined_rows = ? where pipeline = ?
GO
insert into dq.pointer (run_id, gate, stage, loaded_at, verdict, schema_name, readers, quarantined_rows, pipeline) values (?, ?, ?, ?, ?, ?, ?, ?, ?)
GO
insert into dq.source_position (position, read_at, source_name, pipeline, ordinal)
select ?, ?, ?, ?, coalesce(max(ordinal), 0) + 1 from dq.source_position where source_name = ? and pipeline = ?
GO
delete from dq.source_position where pipeline = ? and ordinal <
  (select max(p.ordinal) from dq.source_position p where p.source_name = source_position.source_name and p.pipeline = ?)
GO
insert into dq.publish_log (run_id, audit_ts, published_at, verdict, previous_run, pipeline, ordinal)
select ?, ?, ?, ?, ?, ?, coalesce(max(ordinal), 0) + 1 from dq.publish_log where pipeline = ?
GO
select run_id, audit_ts, published_at, verdict, previous_run from dq.publish_log l where run_id = ? and pipeline = ? order by ordinal desc
GO
select run_id, audit_ts, published_at, verdict, previous_run from dq.publish_log l where pipeline = ? order by ordinal
GO
select run_id from dq.publish_log where pipeline = ? order by ordinal
GO
update dq.check_result set detail = ? where status = 'error' and pipeline = ?
GO
update dq.lapsed_check set detail = ? where status = 'error' and pipeline = ?
GO
update dq.failure set message = summary where pipeline = ?
GO
delete from dq.measurement where exists (select 1 from dq.check_result c where c.basis = measurement.basis and c.measured = measurement.measured and c.run_id = ? and c.check_name = ? and c.pipeline = ?) and pipeline = ?
GO
update dq.check_result set detail = ?, measured = null where run_id = ? and check_name = ? and pipeline = ?
GO
update dq.lapsed_check set detail = ?, measured = null where run_id = ? and check_name = ? and pipeline = ?
GO
delete from dq.recheck where (run_id is not null or due_at is null) and pipeline = ?
GO
insert into dq.recheck (due_at, run_id, checks, pipeline) values (?, ?, ?, ?)
GO
insert into dq.recheck (due_at, pipeline) values (?, ?)
GO
select checks from dq.recheck where run_id = ? and pipeline = ?
GO
update dq.recheck set due_at = null where due_at <= ? and pipeline = ?
GO
select ordinal, model_name, run_id, state, since, request_id, reason from dq.refresh where pipeline = ? and ordinal in (select max(ordinal) from dq.refresh where pipeline = ? group by model_name) order by ordinal
GO
select coalesce(max(ordinal), 0) from dq.refresh where pipeline = ?
GO
delete from dq.refresh where (ordinal <= ? or (state = 'owed' and model_name = ?)) and pipeline = ?
GO
insert into dq.refresh (ordinal, model_name, run_id, state, since, pipeline) values (?, ?, ?, ?, ?, ?)
GO
update dq.refresh set state = ?, since = ?, request_id = ?, reason = ? where ordinal = ? and pipeline = ?
GO
insert into dq.request (request_key, request_id, requested_by, reason, requested_at, pipeline) values (?, ?, ?, ?, ?, ?)
GO
select request_id, requested_by, reason, requested_at, served_at, run_id, failure from dq.request where request_key = ? and pipeline = ?
GO
select request_id, requested_by, reason, requested_at, served_at, run_id, failure from dq.request where (served_at is null or requested_at > ?) and pipeline = ? order by requested_at desc
GO
select request_id, requested_by, reason, requested_at, served_at, run_id, failure from dq.request where ((run_id = ? and requested_at <= ?) or request_key = ?) and pipeline = ? order by requested_at
GO
update dq.request set served_at = ?, run_id = ?, failure = ? where served_at is null and request_key = ? and pipeline = ?
GO
delete from dq.request where served_at < ? and pipeline = ?
GO
delete from dq.resumption where pipeline = ?
GO
insert into dq.resumption (decision_id, newest_run, pipeline) values (?, ?, ?)
GO
update dq.resumption set first_run = case when newest_run < ? then ? else 0 end where first_run is null and decision_id = ? and pipeline = ?
GO
select manifest, ordinal from dq.run_draft where run_id = ? and pipeline = ?
union all select manifest, 0 from dq.run where run_id = ? and pipeline = ?
order by ordinal desc
GO
insert into dq.run (run_id, state, label, started_at, manifest, pipeline) values (?, ?, ?, ?, ?, ?)
GO
insert into dq.run_draft (run_id, manifest, pipeline, ordinal)
select ?, ?, ?, coalesce(max(ordinal), 0) + 1 from dq.run_draft where pipeline = ?
GO
delete from dq.run_draft where pipeline = ? and ordinal < (select max(d.ordinal) from dq.run_draft d where d.pipeline = ?)
GO
update dq.run set label = ? where run_id = ? and pipeline = ?
GO
insert into dq.run (run_id, state, label, started_at, loaded_at, moved_at, warehouse_moved_at, manifest, checks_hash, pipeline)
values (?, 'loaded', ?, ?, ?, ?, current_timestamp, ?, ?, ?)
GO
update dq.run set state = 'loaded', moved_at = ?, warehouse_moved_at = current_timestamp, loaded_at = ?, manifest = ?, checks_hash = ?
where run_id = ? and state = 'loading' and pipeline = ?
GO
delete from dq.run_draft where pipeline = ?
GO
update dq.run set state = ?, moved_at = ?, warehouse_moved_at = current_timestamp
where run_id = ? and state = 'loaded' and checks_hash = ?
  and (select count(*) from dq.run k where k.run_id in (?) and k.state <> 'expired' and k.pipeline = ?) = ? and pipeline = ?
GO
update dq.run set state = case when run_id = ? then 'published' else 'superseded' end,
    moved_at = ?, warehouse_moved_at = current_timestamp
where ((run_id = ? and state = ?) or state = 'published') and pipeline = ?
GO
update dq.run set state = 'expired', moved_at = ?, warehouse_moved_at = current_timestamp
where run_id in (?) and state in ('held', 'superseded') and pipeline = ?
GO
update dq.run set manifest = ?, checks_hash = ? where run_id = ? and pipeline = ?
GO
delete from dq.run_draft where run_id = ? and pipeline = ?
GO
update dq.run set manifest = ? where run_id = ? and pipeline = ?
GO
update dq.check_result set clean_on = null where run_id = ? and pipeline = ?
GO
update dq.pointer set quarantined_rows = ? where run_id = ? and pipeline = ?
GO
update dq.pin set quarantined_rows = ? where run_id = ? and pipeline = ?
GO
update dq.run set state = ?, moved_at = ?, warehouse_moved_at = current_timestamp where run_id = ? and state = ? and pipeline = ?
GO
update dq.run set moved_at = ?, warehouse_moved_at = current_timestamp
where run_id = ? and state = ? and checks_hash = ? and pipeline = ? and not exists (
  select 1 from dq.audit_run a where a.verdict is not null and a.audited_at <> ? and a.run_id = ? and a.pipeline = ?)
GO
update dq.run set state = ? where run_id < ? and state = ? and pipeline = ?
GO
delete from dq.check_result where run_id > ? and run_id < ? and pipeline = ?
GO
delete from dq.audit_run where run_id > ? and run_id < ? and pipeline = ?
GO
delete from dq.confirmation where run_id > ? and run_id < ? and pipeline = ?
GO
delete from dq.outbox where run_id > ? and run_id < ? and pipeline = ?
GO
delete from dq.run where run_id > ? and run_id < ? and pipeline = ?
GO
insert into dq.snapshot (snapshot_name, alterations, followed, pipeline) values (?, 0, 0, ?)
GO
delete from dq.snapshot where pipeline = ?
GO
update dq.snapshot set shows_at = ? where pipeline = ?
GO
update dq.snapshot set moving_to = ? where pipeline = ?
GO
update dq.snapshot set shows_at = moving_to, moving_to = null, followed = ? where pipeline = ?
GO
update dq.snapshot set alterations = alterations + 1 where pipeline = ?
GO
select stage from dq.stage where stage = ? and pipeline = ?
GO
select s.run_id from dq.stage s join dq.run r on r.pipeline = s.pipeline and r.run_id = s.run_id
where r.state <> 'expired' and s.stage = ? and s.pipeline = ?
GO
insert into dq.stage (stage, pipeline) values (?, ?)
GO
update dq.stage set run_id = ? where stage = ? and pipeline = ?
GO
update dq.stage set run_id = null where stage = ? and pipeline = ?
GO
delete from dq.stage where stage = ? and pipeline = ?
GO
select recipe, state from dq.transform where pipeline = ?
GO
delete from dq.transform where pipeline = ?
GO
insert into dq.transform (recipe, state, done_at, pipeline) values (?, ?, ?, ?)
GO
