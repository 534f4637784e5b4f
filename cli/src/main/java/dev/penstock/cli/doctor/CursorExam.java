package dev.penstock.cli.doctor;

import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;

/** The doctor's look at a source's cursors, and at the filters that were meant as one. */
final class CursorExam {
    private CursorExam() {}

    static List<Finding> of(SourceSpec spec, List<SourceTable> tables) {
        List<Finding> findings = new ArrayList<>();
        tables.forEach(table -> table.wordOnClock()
                .ifPresent(word -> findings.add(Finding.warning(table.name(), word, SourceTable.USE_A_CURSOR))));
        if (!spec.database().reading().driver().isEmpty()) {
            findings.add(Finding.warning(
                    "checksums",
                    "Penstock has none for this driver, so each load reads every table whole, with or without a `cursor`",
                    "Load no more often than the source can bear."));
            return findings;
        }
        List<SourceTable> withCursor = tables.stream()
                .filter(table -> table.cursor().isPresent() && table.relation().isPresent())
                .toList();
        if (!withCursor.isEmpty()) {
            try (Database database = connect(spec)) {
                List<String> unindexed = database.with(session -> withCursor.stream()
                        .filter(table -> !isIndexed(session, table))
                        .map(table -> table.name() + "."
                                + table.cursor().orElseThrow().sourceName())
                        .toList());
                if (!unindexed.isEmpty()) {
                    findings.add(Finding.warning(
                            "cursor",
                            "no index begins with " + SourceExam.some(unindexed, ", ")
                                    + ", so a load scans such a table twice more than its checksums need",
                            "Have a DBA index the cursor of each large table."));
                }
            }
        }
        return findings;
    }

    private static Database connect(SourceSpec spec) {
        DatabaseSpec server = spec.database();
        String role = "source " + spec.name();
        return Sources.connector(spec)
                .driver()
                .map(driver -> new Database(role, server, driver))
                .orElseGet(() -> ServerExams.of(server.kind()).connect(role, server));
    }

    private static boolean isIndexed(Session session, SourceTable table) {
        TableName name = table.relation().orElseThrow();
        String column = table.cursor().orElseThrow().sourceName();
        return session.jdbc(open -> {
            try (ResultSet parts = open.getMetaData().getIndexInfo(null, name.schema(), name.name(), false, true)) {
                boolean found = false;
                while (parts.next()) {
                    found |= parts.getInt("ORDINAL_POSITION") == 1 && column.equals(parts.getString("COLUMN_NAME"));
                }
                return found;
            }
        });
    }
}
