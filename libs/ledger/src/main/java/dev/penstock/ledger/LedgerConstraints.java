package dev.penstock.ledger;

import static java.util.stream.Collectors.joining;

import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.stream.Stream;

/** The ledger's keys, and the columns that are never NULL. */
final class LedgerConstraints {
    private static final System.Logger LOG = System.getLogger(LedgerConstraints.class.getName());

    private record Of(TableName table, List<String> key, List<String> required) {
        void add(Session session, Dialect dialect) {
            dialect.tables().constrain(session, table, key, required);
        }
    }

    /** A table has no key if its rows may repeat, or if anyone may write it with no fence, and so two at once. */
    private static final List<Of> ALL = List.of(
            keyed("fence", List.of("step"), "token"),
            unkeyed("heartbeat", "step", "token"),
            keyed("source_position", List.of("source_name", "ordinal"), "position", "read_at"),
            keyed("run_draft", List.of("ordinal"), "run_id", "manifest"),
            keyed("run", List.of("run_id"), "state", "started_at", "manifest"),
            keyed("resumption", List.of(), "decision_id", "newest_run"),
            unkeyed("confirmation", "run_id", "current_at"),
            unkeyed("audit_run", "run_id", "audited_at"),
            keyed("check_result", List.of("run_id", "ordinal"), "check_name", "status", "checked_at"),
            keyed("lapsed_check", List.of("ordinal"), "run_id", "check_name", "status", "checked_at"),
            unkeyed("recheck"),
            unkeyed("measurement", "basis", "run_id", "measured"),
            keyed("publish_log", List.of("ordinal"), "run_id", "published_at", "verdict"),
            keyed("decision", List.of("decision_id"), "state", "kind", "reason", "decided_at"),
            unkeyed("accepted_row", "decision_id", "row_hash", "copies"),
            keyed("pin", List.of("pin_name"), "run_id", "schema_name"),
            unkeyed("denial", "permission", "table_name", "grantee"),
            keyed("stage", List.of("stage")),
            keyed("model_evaluation", List.of("model_name"), "evaluated_at"),
            unkeyed("blank_column", "table_name", "column_name"),
            unkeyed("move", "run_id", "verdict"),
            keyed("snapshot", List.of(), "snapshot_name", "alterations", "followed"),
            keyed("pointer", List.of(), "run_id", "gate"),
            unkeyed("request", "request_key", "request_id", "requested_by", "requested_at"),
            keyed("erasure", List.of("erasure_id"), "state", "requested_at", "receipt"),
            keyed("erased_table", List.of("list_id"), "definition"),
            unkeyed("erased_key", "list_id", "key_hash", "erased_at"),
            keyed("transform", List.of(), "state"),
            keyed("refresh", List.of("ordinal"), "state", "model_name", "run_id", "since"),
            unkeyed("failure", "step", "summary", "message", "since"),
            unkeyed("outbox", "event_id", "step", "occurred_at", "body"),
            keyed("incident", List.of("subject"), "reason", "alerted_at", "event"),
            unkeyed("alert", "alert_id", "channel", "kind", "event", "due_at"));

    private LedgerConstraints() {}

    static void addToNew(Session session, Dialect dialect) {
        enforcedBy(dialect).forEach(constraints -> constraints.add(session, dialect));
    }

    private static List<Of> enforcedBy(Dialect dialect) {
        return dialect.tables().enforcesConstraints() ? ALL : List.of();
    }

    /** A table whose rows break them stays as it is: nobody can tell which of two rows is the true one. */
    static void addToUsed(Session session, Dialect dialect) {
        for (Of constraints : enforcedBy(dialect)) {
            if (areBroken(constraints, session, dialect)) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "{0} has repeated or incomplete rows, so it gets no key. It works as before.",
                        constraints.table());
            } else {
                constraints.add(session, dialect);
            }
        }
    }

    private static boolean areBroken(Of constraints, Session session, Dialect dialect) {
        String from = "select 1 as one from " + dialect.quote(constraints.table());
        String query = from
                + constraints.required().stream()
                        .map(column -> dialect.quote(column) + " is null")
                        .collect(joining(" or ", " where ", ""));
        if (!constraints.key().isEmpty()) {
            query += " union all " + from
                    + constraints.key().stream()
                            .map(dialect::quote)
                            .collect(joining(", ", " group by ", " having count(*) > 1"));
        }
        return session.first(dialect.limit(query, 1), row -> true).isPresent();
    }

    /** @param key within one pipeline */
    private static Of keyed(String table, List<String> key, String... required) {
        List<String> whole = Stream.concat(Stream.of("pipeline"), key.stream()).toList();
        return new Of(
                new TableName("dq", table),
                whole,
                Stream.concat(whole.stream(), Stream.of(required)).toList());
    }

    private static Of unkeyed(String table, String... required) {
        return new Of(
                new TableName("dq", table),
                List.of(),
                keyed(table, List.of(), required).required());
    }
}
