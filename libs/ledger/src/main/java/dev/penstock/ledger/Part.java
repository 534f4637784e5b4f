package dev.penstock.ledger;

import static dev.penstock.contracts.Step.ALERT;
import static dev.penstock.contracts.Step.AUDIT;
import static dev.penstock.contracts.Step.LOAD;
import static dev.penstock.contracts.Step.PUBLISH;

import dev.penstock.contracts.Step;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The rows of one ledger table that say where a pipeline stands. They are few, so a step reads all of its parts at once. */
enum Part {
    FORMAT("format", "version", "1 = 1", LOAD, AUDIT, PUBLISH, ALERT),
    RUNS(
            "run",
            "run_id state label started_at loaded_at checks_hash moved_at warehouse_moved_at current_timestamp",
            "pipeline = ?",
            LOAD,
            AUDIT,
            PUBLISH,
            ALERT),
    MANIFESTS(
            "run",
            "run_id manifest",
            "pipeline = ? and state <> 'loading' and (state = 'published' or run_id = (select max(run_id) from dq.run where pipeline = ?))",
            LOAD,
            AUDIT,
            PUBLISH,
            ALERT),
    DECISIONS(
            "decision",
            "decision_id kind run_id subject valid_until reason warehouse_login os_user decided_at state outcome ordinal seen_run",
            "pipeline = ?",
            LOAD,
            AUDIT,
            PUBLISH,
            ALERT),
    FAILURES("failure", "step summary message since", "pipeline = ?", LOAD, AUDIT, PUBLISH, ALERT),
    POSITIONS(
            "source_position",
            "source_name position read_at ordinal",
            "pipeline = ? and ordinal = (select max(ordinal) from dq.source_position where pipeline = t.pipeline and source_name = t.source_name)",
            LOAD,
            ALERT),
    CONFIRMATIONS("confirmation", "run_id current_at positions", "pipeline = ?", LOAD, ALERT),
    REQUESTS("request", "request_id requested_by reason requested_at", "pipeline = ? and served_at is null", LOAD),
    BLANK_COLUMNS("blank_column", "table_name column_name", "pipeline = ?", LOAD),
    ERASURES("erasure", "state erasure_id requested_at", "pipeline = ? and state in ('pending', 'waiting')", LOAD),
    ERASED_TABLES("erased_table", "list_id definition met_at", "pipeline = ?", LOAD),
    RECHECKS("recheck", "due_at run_id", "pipeline = ?", LOAD, AUDIT),
    LAST_RESULTS(
            "check_result",
            "run_id check_name status basis clean_on examined_rows measured",
            "pipeline = ? and run_id = (select max(run_id) from dq.audit_run where verdict is not null and pipeline = ?)",
            LOAD,
            AUDIT,
            ALERT),
    LAPSED("lapsed_check", "run_id check_name status", "pipeline = ?", ALERT),
    VERDICTS(
            "audit_run",
            "run_id verdict audited_at checks_hash baseline_run rollbacks",
            "pipeline = ? and verdict is not null",
            PUBLISH),
    /** Only a decision moves the gate back, so this tells which kept runs are good, and does not grow with the log. */
    PUBLISHES(
            "publish_log",
            "run_id ordinal audit_ts published_at verdict previous_run",
            "pipeline = ? and run_id in (select run_id from dq.run where pipeline = ? union select run_id from dq.decision where pipeline = ?)",
            PUBLISH),
    RESUMPTION("resumption", "decision_id first_run", "pipeline = ?", LOAD, PUBLISH, ALERT),
    MOVE("move", "run_id verdict decision_id outcome", "pipeline = ?", LOAD, PUBLISH),
    /** Of every pipeline, since no two may share one. */
    SNAPSHOTS("snapshot", "pipeline snapshot_name shows_at moving_to alterations followed", "1 = 1", LOAD, PUBLISH),
    POINTER("pointer", "run_id gate stage verdict schema_name readers", "pipeline = ?", PUBLISH),
    PINS("pin", "pin_name run_id schema_name readers", "pipeline = ?", LOAD, PUBLISH, ALERT),
    DENIALS("denial", "table_name column_name permission grantee", "pipeline = ?", PUBLISH),
    OPEN_REFRESHES(
            "refresh",
            "ordinal model_name run_id state since request_id reason",
            "pipeline = ? and state in ('owed', 'starting', 'running')",
            PUBLISH),
    UNNOTICED("outbox", "body occurred_at", "pipeline = ? and noticed_at is null", ALERT),
    UNSENT("outbox", "body occurred_at step", "pipeline = ? and sent_at is null", LOAD, ALERT),
    INCIDENTS("incident", "subject reason run_id alerted_at event", "pipeline = ?", ALERT),
    ALERTS("alert", "ordinal alert_id channel kind event reminder created_at attempts due_at", "pipeline = ?", ALERT);

    final String table;
    private final String columns;
    private final String condition;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is.
    private final Set<Step> readers;

    /** @param condition each {@code ?} is the pipeline's name, and the table goes by {@code t} */
    Part(String table, String columns, String condition, Step... readers) {
        this.table = table;
        this.columns = columns;
        this.condition = condition;
        this.readers = Set.of(readers);
    }

    /** What a report of the pipeline's state reads. None of it grows with the number of tables. */
    static List<Part> ofStatus() {
        return List.of(
                FORMAT, RUNS, DECISIONS, FAILURES, POSITIONS, CONFIRMATIONS, RESUMPTION, PINS, VERDICTS, PUBLISHES);
    }

    static List<Part> readBy(Step step) {
        return Stream.of(values()).filter(part -> part.readers.contains(step)).toList();
    }

    /** Whether nobody but that step's one writer changes it. */
    boolean belongsTo(Step step) {
        return switch (this) {
            case POSITIONS, CONFIRMATIONS, BLANK_COLUMNS -> step == LOAD;
            case MOVE, POINTER, PINS, DENIALS -> step == PUBLISH;
            case INCIDENTS, ALERTS -> step == ALERT;
            default -> false;
        };
    }

    Selection selection() {
        return new Selection(
                "dq." + table,
                Stream.of(columns.split(" ", 0))
                        .map(name -> LedgerSchema.column(table, name))
                        .toList(),
                condition);
    }
}
