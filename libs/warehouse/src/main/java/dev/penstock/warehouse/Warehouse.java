package dev.penstock.warehouse;

import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.TimeTravel;
import dev.penstock.warehouse.fabric.FabricDialect;
import dev.penstock.warehouse.fabric.FabricSite;
import dev.penstock.warehouse.fabric.FabricTimeTravel;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.postgres.PostgresDialect;
import dev.penstock.warehouse.postgres.PostgresDriver;
import dev.penstock.warehouse.sqlserver.RowVersioning;
import dev.penstock.warehouse.sqlserver.SqlServerDialect;
import dev.penstock.warehouse.sqlserver.SqlServerDriver;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A warehouse's connections, and the dialect to speak on them.
 *
 * @param timeTravel present on Fabric
 */
public record Warehouse(Database database, Dialect dialect, Optional<TimeTravel> timeTravel) implements AutoCloseable {
    public Warehouse(Database database, Dialect dialect) {
        this(database, dialect, Optional.empty());
    }

    public static Warehouse open(DatabaseSpec spec) {
        return switch (spec.kind()) {
            case POSTGRES ->
                new Warehouse(new Database("warehouse", spec, new PostgresDriver()), new PostgresDialect());
            case SQLSERVER ->
                new Warehouse(
                        new Database("warehouse", spec, new SqlServerDriver(), RowVersioning::require),
                        new SqlServerDialect());
            case MYSQL, JDBC -> throw new IllegalArgumentException("Not a kind of warehouse: " + spec.kind());
            case FABRIC -> {
                FabricSite site = new FabricSite(spec);
                yield new Warehouse(site.database(), new FabricDialect(site), Optional.of(new FabricTimeTravel(site)));
            }
        };
    }

    /**
     * Begins a transaction that reads one moment: the present, or an earlier instant.
     *
     * @return what each of its queries must go through
     */
    public UnaryOperator<String> beginReading(Session session, Optional<Instant> at) {
        session.beginSnapshot();
        return at.map(instant -> requireTimeTravel("in_place").readAt(session, instant))
                .orElse(query -> query);
    }

    /** Why one of these tables cannot be read as it stood at that instant, if one cannot. */
    public Optional<String> objectionToReading(Collection<TableName> tables, Instant at) {
        return database.with(session -> {
            UnaryOperator<String> atInstant = beginReading(session, Optional.of(at));
            for (TableName table : tables) {
                try {
                    session.first(
                            atInstant.apply(dialect.limit("select 1 as one from " + dialect.quote(table), 1)),
                            row -> true);
                } catch (DatabaseException e) {
                    if (e.isTransient()) {
                        throw e;
                    }
                    return Optional.of(table + " can no longer be read as it stood at " + at + " (" + e.reason() + ")");
                }
            }
            return Optional.empty();
        });
    }

    /** Reads one moment where the pipeline's readers do: in its snapshot, if its gate has one. */
    public <T> T asReader(PublishSpec publish, Function<Session, T> reader) {
        Function<Session, T> atOneMoment = session -> {
            session.beginSnapshot();
            return reader.apply(session);
        };
        if (publish.gate() != PublishSpec.GateKind.SNAPSHOT) {
            return database.with(atOneMoment);
        }
        try (Database snapshot =
                requireTimeTravel("publish.gate: snapshot").snapshots().connectTo(publish.snapshot())) {
            return snapshot.with(atOneMoment);
        }
    }

    /** @param setting the one that needs it */
    public TimeTravel requireTimeTravel(String setting) {
        return timeTravel.orElseThrow(() -> new PenstockException(
                setting,
                "it needs a Fabric warehouse, and this is " + database.place(),
                "Take the setting out, or name a Fabric warehouse."));
    }

    @Override
    public void close() {
        database.close();
    }
}
