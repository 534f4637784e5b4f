package dev.penstock.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.UnaryOperator;

/** The places in the ledger where a database's error, or a person, may have quoted a row. */
public record QuotedText(Records records) {
    public static final String REMOVED = "its details were removed by an erasure";

    private record Text(String table, String column, boolean isEvent) {}

    private static final List<Text> TEXTS = List.of(
            new Text("decision", "reason", false),
            new Text("decision", "outcome", false),
            new Text("request", "reason", false),
            new Text("request", "failure", false),
            new Text("run", "label", false),
            new Text("refresh", "reason", false),
            new Text("failure", "summary", false),
            new Text("check_result", "detail", false),
            new Text("lapsed_check", "detail", false),
            new Text("outbox", "body", true),
            new Text("incident", "event", true),
            new Text("alert", "event", true));

    /** Errors lose their details whatever they say, since a value may stand there in any form. Other text is redacted. */
    public void remove(UnaryOperator<String> redaction) {
        for (String table : List.of("check_result", "lapsed_check")) {
            records.execute("update dq." + table + " set detail = ? where status = 'error' and pipeline = ?", REMOVED);
        }
        TEXTS.forEach(text -> redact(text, text.isEvent() ? event -> inEvent(event, redaction) : redaction));
        records.execute("update dq.failure set message = summary where pipeline = ?");
    }

    /** For a check whose figure may be the value of a row that has changed. */
    public void removeFigure(long run, String check) {
        records.execute(
                "delete from dq.measurement where exists (select 1 from dq.check_result c where c.basis = measurement.basis and c.measured = measurement.measured and c.run_id = ? and c.check_name = ? and c.pipeline = ?) and pipeline = ?",
                run,
                check,
                records.pipeline());
        for (String table : List.of("check_result", "lapsed_check")) {
            records.execute(
                    "update dq." + table
                            + " set detail = ?, measured = null where run_id = ? and check_name = ? and pipeline = ?",
                    REMOVED,
                    run,
                    check);
        }
    }

    private void redact(Text text, UnaryOperator<String> redaction) {
        for (String before : records.list(
                "select distinct %s from dq.%s where %1$s is not null and pipeline = ?"
                        .formatted(text.column(), text.table()),
                row -> row.text(1))) {
            String after = redaction.apply(before);
            if (!after.equals(before)) {
                records.execute(
                        "update dq.%s set %s = ? where %2$s = ? and pipeline = ?"
                                .formatted(text.table(), text.column()),
                        after,
                        before);
            }
        }
    }

    private static String inEvent(String json, UnaryOperator<String> redaction) {
        JsonNode event = LedgerJson.read(json, JsonNode.class);
        JsonNode before = event.deepCopy();
        for (String field : List.of("reason", "message", "label")) {
            if (event.path("data") instanceof ObjectNode data
                    && data.path(field).isTextual()) {
                data.put(field, redaction.apply(data.path(field).asText()));
            }
        }
        return event.equals(before) ? json : event.toString();
    }
}
