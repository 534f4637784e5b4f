package dev.penstock.connector.jdbc;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.penstock.connector.Cut;
import dev.penstock.connector.DatabaseSource;
import dev.penstock.connector.Loss;
import dev.penstock.connector.NoTracking;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.TableSelection;
import dev.penstock.connector.Tracking;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Driver;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A database of which nothing is asked but SELECT. Each load compares its tables, all in one transaction. */
public final class QueriedSource implements DatabaseSource {
    private final SourceSpec spec;
    private final Database database;
    private final Function<Session, QueriedCatalog> catalogs;

    public QueriedSource(SourceSpec spec, Driver driver, Function<Session, QueriedCatalog> catalogs) {
        this.spec = spec;
        this.database = new Database("source " + spec.name(), spec.database(), driver);
        this.catalogs = catalogs;
    }

    @Override
    public SourceSpec spec() {
        return spec;
    }

    @Override
    public List<SourceTable> tables() {
        return database.with(session -> TableSelection.select(spec, catalogs.apply(session)));
    }

    @Override
    public List<TableName> allTables() {
        return database.with(session -> DatabaseSource.tablesOf(catalogs.apply(session)));
    }

    @Override
    public List<Loss> losses(Optional<String> position, List<SourceTable> planned) {
        return position
                .filter(stored -> !stored.equals(position()))
                .<Loss>map(stored -> new Loss.OtherDatabase(
                        spec.name(),
                        addressIn(stored),
                        spec.database().address(),
                        planned.stream().map(SourceTable::name).toList()))
                .stream()
                .toList();
    }

    /** There is nothing to remember but whose rows were loaded. */
    private String position() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("queried", spec.database().address())
                .toString();
    }

    private static String addressIn(String position) {
        try {
            return new ObjectMapper().readTree(position).path("queried").asText("of another kind");
        } catch (JsonProcessingException e) {
            return "of another kind";
        }
    }

    @Override
    public Cut open(Optional<String> position, List<SourceTable> planned) {
        Session session = database.open();
        try {
            QueriedCatalog catalog = catalogs.apply(session);
            TableSelection.requireCurrent(spec, catalog, planned);
            return new QueriedCut(session, catalog, spec, planned, position());
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public void release(String position) {}

    @Override
    public Optional<String> skipAhead(String position) {
        return Optional.empty();
    }

    @Override
    public Tracking tracking() {
        return new NoTracking(tables().stream()
                .map(table -> new Tracking.Finding(
                        table.name(),
                        true,
                        "compared: " + table.comparedBecause().orElseThrow()))
                .toList());
    }

    @Override
    public void close() {
        database.close();
    }
}
