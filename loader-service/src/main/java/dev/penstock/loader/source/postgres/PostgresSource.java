package dev.penstock.loader.source.postgres;

import dev.penstock.loader.source.Cut;
import dev.penstock.loader.source.DatabaseSource;
import dev.penstock.loader.source.SourceTable;
import dev.penstock.loader.source.TableSelection;
import dev.penstock.loader.source.Tracking;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.warehouse.TableName;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.postgres.PostgresDriver;
import java.util.List;
import java.util.Optional;

/**
 * PostgreSQL 13 and later, on logical replication. The stream says which keys changed, and the rows are then read
 * from one snapshot; see {@link PostgresCut}.
 */
public final class PostgresSource implements DatabaseSource {
    private final SourceSpec spec;
    private final Database database;
    private final ReplicationSlot slot;

    public PostgresSource(Pipeline pipeline, SourceSpec spec) {
        this.spec = spec;
        this.database = new Database("source " + spec.name(), spec.database(), new PostgresDriver());
        this.slot = new ReplicationSlot(database, pipeline, spec);
    }

    @Override
    public SourceSpec spec() {
        return spec;
    }

    @Override
    public List<SourceTable> tables() {
        return database.with(session -> TableSelection.select(spec, new PostgresCatalog(session)));
    }

    @Override
    public List<TableName> allTables() {
        return database.with(session -> DatabaseSource.tablesOf(new PostgresCatalog(session)));
    }

    @Override
    public Cut open(Optional<String> position, List<SourceTable> planned) {
        Session session = database.open();
        try {
            return new PostgresCut(database, session, spec, slot, position.flatMap(PostgresPosition::parse), planned);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public void release(String position) {
        PostgresPosition.parse(position).ifPresent(committed -> slot.advanceTo(committed.lsn()));
    }

    @Override
    public Optional<String> skipAhead(String position) {
        return PostgresPosition.parse(position)
                .flatMap(stored -> slot.quietUntil(stored.lsn()).map(stored::movedTo))
                .map(PostgresPosition::toJson);
    }

    @Override
    public Tracking tracking() {
        return new PostgresTracking(database, slot, tables());
    }

    @Override
    public void close() {
        database.close();
    }
}
