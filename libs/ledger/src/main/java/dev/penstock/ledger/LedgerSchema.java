package dev.penstock.ledger;

import dev.penstock.error.Pause;
import dev.penstock.error.PenstockException;
import dev.penstock.sql.Expressions;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.ColumnType.Kind;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Locks;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Creates the {@code dq} schema, in the current {@link LedgerFormat}. */
final class LedgerSchema {

    private static final String LOCK = "ledger format";
    private static final TableName FORMAT_TABLE = new TableName("dq", "format");

    private static final ColumnType WORD = ColumnType.of(Kind.VARCHAR, 64);
    static final ColumnType TEXT = ColumnType.TEXT;
    static final ColumnType NUMBER = ColumnType.BIGINT;
    static final ColumnType TIME = ColumnType.of(Kind.TIMESTAMPTZ, 6);

    /** The warehouse's clock, which any table can be asked for. */
    static final Column CLOCK = time("current_timestamp");

    private static final Column VERSION = number("version");

    /** Every table begins with {@code pipeline}, and is indexed on that and its first column. */
    private static final Map<String, List<Column>> TABLES = Map.ofEntries(
            table("fence", word("step"), number("token")),
            table("heartbeat", word("step"), number("token")),
            table("source_position", word("source_name"), text("position"), time("read_at"), number("ordinal")),
            table("run_draft", number("run_id"), number("ordinal"), text("manifest")),
            table(
                    "run",
                    number("run_id"),
                    word("state"),
                    text("label"),
                    time("started_at"),
                    time("loaded_at"),
                    word("checks_hash"),
                    text("manifest"),
                    time("moved_at"),
                    time("warehouse_moved_at")),
            table("resumption", word("decision_id"), number("newest_run"), number("first_run")),
            table("confirmation", number("run_id"), time("current_at"), text("positions")),
            table(
                    "audit_run",
                    number("run_id"),
                    time("audited_at"),
                    word("verdict"),
                    word("checks_hash"),
                    number("baseline_run"),
                    number("rollbacks")),
            checkResults("check_result"),
            checkResults("lapsed_check"),
            table("recheck", time("due_at"), number("run_id"), text("checks")),
            table("measurement", word("basis"), number("run_id"), text("measured")),
            table(
                    "publish_log",
                    number("run_id"),
                    time("audit_ts"),
                    time("published_at"),
                    word("verdict"),
                    number("previous_run"),
                    number("ordinal")),
            table(
                    "decision",
                    word("state"),
                    word("decision_id"),
                    word("kind"),
                    number("run_id"),
                    text("subject"),
                    time("valid_until"),
                    text("reason"),
                    text("warehouse_login"),
                    text("os_user"),
                    time("decided_at"),
                    text("outcome"),
                    number("ordinal"),
                    number("seen_run")),
            table(
                    "accepted_row",
                    new Column("row_hash", ColumnType.of(Kind.BINARY, 32)),
                    word("decision_id"),
                    number("copies"),
                    number("first_copy")),
            table(
                    "pin",
                    word("pin_name"),
                    number("run_id"),
                    time("loaded_at"),
                    word("verdict"),
                    text("schema_name"),
                    text("readers"),
                    number("quarantined_rows")),
            table("denial", word("permission"), text("table_name"), text("column_name"), text("grantee")),
            table("stage", number("stage"), number("run_id")),
            table("model_evaluation", new Column("model_name", ColumnType.of(Kind.VARCHAR, 512)), time("evaluated_at")),
            table("blank_column", new Column("table_name", ColumnType.of(Kind.VARCHAR, 512)), text("column_name")),
            table("move", number("run_id"), word("verdict"), word("decision_id"), text("outcome")),
            table(
                    "snapshot",
                    number("alterations"),
                    number("followed"),
                    text("snapshot_name"),
                    time("shows_at"),
                    time("moving_to")),
            table(
                    "pointer",
                    number("run_id"),
                    word("gate"),
                    number("stage"),
                    time("loaded_at"),
                    word("verdict"),
                    text("schema_name"),
                    text("readers"),
                    number("quarantined_rows")),
            table(
                    "request",
                    word("request_key"),
                    text("request_id"),
                    text("requested_by"),
                    text("reason"),
                    time("requested_at"),
                    time("served_at"),
                    number("run_id"),
                    text("failure")),
            table("erasure", word("state"), word("erasure_id"), time("requested_at"), text("request"), text("receipt")),
            table("erased_table", word("list_id"), text("definition"), time("met_at")),
            table("erased_key", word("list_id"), word("key_hash"), time("erased_at"), time("renewed_at"), text("kept")),
            table("transform", word("recipe"), time("done_at"), text("state")),
            table(
                    "refresh",
                    word("state"),
                    number("ordinal"),
                    text("model_name"),
                    number("run_id"),
                    time("since"),
                    text("request_id"),
                    text("reason")),
            table("failure", word("step"), text("summary"), text("message"), time("since")),
            table(
                    "outbox",
                    word("event_id"),
                    word("step"),
                    number("run_id"),
                    time("occurred_at"),
                    text("body"),
                    time("sent_at"),
                    time("noticed_at")),
            table("incident", word("subject"), word("reason"), number("run_id"), time("alerted_at"), text("event")),
            table(
                    "alert",
                    word("alert_id"),
                    word("channel"),
                    word("kind"),
                    text("event"),
                    time("created_at"),
                    number("attempts"),
                    time("due_at"),
                    number("reminder"),
                    number("ordinal")));

    private LedgerSchema() {}

    /** As a literal of the type that the ledger's names have, so that an index on them serves. */
    static String literal(Expressions dialect, String word) {
        return dialect.literal(word, WORD);
    }

    static Column column(String table, String name) {
        return Stream.concat(TABLES.getOrDefault(table, List.of(VERSION)).stream(), Stream.of(CLOCK))
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static boolean has(String table) {
        return TABLES.containsKey(table);
    }

    static boolean exists(Session session, Dialect dialect) {
        return !dialect.tables().columns(session, FORMAT_TABLE).isEmpty();
    }

    /** Safe when several services start at once. */
    static void createIfMissing(Session session, Dialect dialect) {
        Locks locks = dialect.locks().orElse(null);
        if (locks == null) {
            WriteConflicts.create(
                    () -> exists(session, dialect), () -> session.useTransaction(() -> create(session, dialect)));
            return;
        }
        if (exists(session, dialect)) {
            return;
        }
        while (!locks.tryLock(session, LOCK)) {
            Pause.of(Duration.ofMillis(50));
        }
        try {
            if (!exists(session, dialect)) {
                new Unfenced(dialect).run(session, () -> create(session, dialect));
            }
        } finally {
            locks.unlock(session, LOCK);
        }
    }

    private static void create(Session session, Dialect dialect) {
        Tables tables = dialect.tables();
        tables.createSchemaIfMissing(session, "dq");
        addWhatIsMissing(session, tables);
        tables.index(session, new TableName("dq", "publish_log"), List.of("pipeline", "ordinal"), Optional.empty());
        tables.index(session, new TableName("dq", "request"), List.of("pipeline", "served_at"), Optional.empty());
        LedgerConstraints.addToNew(session, dialect);
        tables.create(session, FORMAT_TABLE, List.of(VERSION));
        session.execute("insert into dq.format (version) values (?)", LedgerFormat.CURRENT.number());
    }

    /** New columns go at the end of their table, so that an upgraded ledger equals a new one. */
    static void addWhatIsMissing(Session session, Tables tables) {
        new TreeMap<>(TABLES).forEach((name, columns) -> {
            TableName table = new TableName("dq", name);
            List<Column> missing = tables.missing(session, table, columns);
            if (missing.equals(columns) && tables.columns(session, table).isEmpty()) {
                tables.create(session, table, columns);
                tables.index(session, table, List.of("pipeline", columns.get(1).name()), Optional.empty());
            } else if (missing.contains(columns.get(1))) {
                throw new PenstockException(
                        table.toString(),
                        "Penstock needs that name for its ledger, and did not make what has it",
                        "Rename it or move it to another schema. It was not touched.");
            } else {
                missing.forEach(column -> tables.addColumn(session, table, column));
            }
        });
    }

    private static Map.Entry<String, List<Column>> table(String name, Column... columns) {
        return Map.entry(
                name,
                Stream.concat(Stream.of(word("pipeline")), Stream.of(columns)).toList());
    }

    private static Map.Entry<String, List<Column>> checkResults(String name) {
        return table(
                name,
                number("run_id"),
                text("check_name"),
                number("failed_rows"),
                time("checked_at"),
                word("status"),
                text("table_name"),
                number("examined_rows"),
                text("detail"),
                text("rows_sql"),
                number("ordinal"),
                word("basis"),
                word("clean_on"),
                number("changed_since"),
                number("accepted_rows"),
                text("hashes_sql"),
                text("measured"));
    }

    private static Column word(String name) {
        return new Column(name, WORD);
    }

    private static Column text(String name) {
        return new Column(name, TEXT);
    }

    private static Column number(String name) {
        return new Column(name, NUMBER);
    }

    private static Column time(String name) {
        return new Column(name, TIME);
    }
}
