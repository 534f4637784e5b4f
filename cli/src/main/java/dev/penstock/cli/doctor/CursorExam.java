package dev.penstock.cli.doctor;

import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.mysql.MySqlDriver;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The doctor's look at a source's cursors, and at the filters that were meant as one. */
final class CursorExam {
    private CursorExam() {}

    static List<Finding> of(SourceSpec spec, List<SourceTable> tables) {
        List<Finding> findings = new ArrayList<>();
        tables.forEach(table -> table.wordOnClock()
                .ifPresent(word -> findings.add(Finding.warning(table.name(), word, SourceTable.USE_A_CURSOR))));
        if (spec.database().kind() == DatabaseSpec.Kind.JDBC) {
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
                database.use(session ->
                        withCursor.forEach(table -> unindexed(session, table).ifPresent(findings::add)));
            }
        }
        return findings;
    }

    private static Database connect(SourceSpec spec) {
        DatabaseSpec server = spec.database();
        String role = "source " + spec.name();
        return server.kind() == DatabaseSpec.Kind.MYSQL
                ? new Database(role, server, new MySqlDriver())
                : ServerExams.of(server.kind()).connect(role, server);
    }

    private static Optional<Finding> unindexed(Session session, SourceTable table) {
        TableName name = table.relation().orElseThrow();
        String column = table.cursor().orElseThrow().sourceName();
        boolean indexed = session.jdbc(open -> {
            try (ResultSet parts = open.getMetaData().getIndexInfo(null, name.schema(), name.name(), false, true)) {
                boolean found = false;
                while (parts.next()) {
                    found |= parts.getInt("ORDINAL_POSITION") == 1 && column.equals(parts.getString("COLUMN_NAME"));
                }
                return found;
            }
        });
        return indexed
                ? Optional.empty()
                : Optional.of(Finding.warning(
                        table.name(),
                        "its cursor " + column + " has no index, so each load scans " + name
                                + " twice more than its checksums need",
                        "Have a DBA create an index that begins with " + column + "."));
    }
}
