package dev.penstock.connector.jdbc;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.Cut;
import dev.penstock.connector.Landing;
import dev.penstock.connector.SourceTable;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.warehouse.jdbc.Session;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One transaction, in which every table is read. */
final class QueriedCut implements Cut {
    private final Session session;
    private final QueriedCatalog catalog;
    private final List<SourceTable> tables;
    private final String position;

    QueriedCut(Session session, QueriedCatalog catalog, SourceSpec spec, List<SourceTable> tables, String position) {
        this.session = session;
        this.catalog = catalog;
        this.tables = tables;
        this.position = position;
        tables.forEach(this::requireKnownTypes);
        if (!spec.database().reading().allowNoSnapshot()) {
            requireOneSnapshot(spec);
        }
        session.beginSnapshot();
        // Before the first row fixes the snapshot, so that no table is swapped for one that was filled later.
        tables.forEach(table -> query(table).reserve());
    }

    private void requireKnownTypes(SourceTable table) {
        for (SourceTable.Field field : table.fields()) {
            query(table).attribute(field).refusal().ifPresent(reason -> {
                throw table.spec()
                        .place()
                        .error(
                                table.name() + "." + field.sourceName() + " " + reason,
                                "Leave it out with `exclude`, or convert it in a `query`.");
            });
        }
    }

    private void requireOneSnapshot(SourceSpec spec) {
        List<String> reasons = tables.stream()
                .flatMap(table -> catalog.outsideSnapshot(table).stream())
                .distinct()
                .toList();
        if (!reasons.isEmpty()) {
            throw spec.place()
                    .error(
                            "the tables of " + spec.name() + " cannot be read at one moment: "
                                    + String.join("; ", reasons),
                            "Change that, or leave such tables out. If nothing writes to them during a load, set `allow_no_snapshot: true` on the source.");
        }
    }

    @Override
    public String read(Map<String, String> reread, Landing landing) {
        for (SourceTable table : tables) {
            String reason =
                    reread.getOrDefault(table.name(), table.comparedBecause().orElseThrow())
                            + (catalog.outsideSnapshot(table).isPresent() ? ", and is read outside the snapshot" : "");
            landing.mirror(
                    table,
                    reason,
                    () -> query(table)
                            .read(
                                    table.fields(),
                                    List.of(),
                                    Optional.empty(),
                                    rows -> landing.compare(table, reason, rows)));
        }
        return position;
    }

    @Override
    public Optional<Checksums> checksums(SourceTable table, String salt) {
        return catalog.outsideSnapshot(table).isPresent() ? Optional.empty() : catalog.checksums(query(table), salt);
    }

    @Override
    public List<BigDecimal> totals(SourceTable table, List<String> columns) {
        return query(table)
                .totals(columns.stream()
                        .map(column -> table.fields().get(table.columnNames().indexOf(column)))
                        .toList());
    }

    private TableQuery query(SourceTable table) {
        return new TableQuery(session, catalog, table);
    }

    @Override
    public void close() {
        session.close();
    }
}
