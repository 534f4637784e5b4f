package dev.penstock.cli.doctor.finding;

import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the doctor asks of one kind of database, in its own SQL. Nothing here writes. */
public interface ServerExam {

    /** Connects without the demands that a warehouse must meet. */
    Database connect(String role, DatabaseSpec spec);

    Finding version(Session session);

    Instant now(Session session);

    /** What this login may do in the warehouse, and what the readers may. */
    List<Finding> asWarehouse(Session session, Pipeline pipeline);

    /** Whether one login may read what another creates in a schema, now and later. T-SQL tells only of the login that asks. */
    default Finding mayRead(Session session, String reader, String owner, String schema) {
        return Finding.warning(
                schema,
                "it cannot be told whether " + reader + " may read it",
                "If not, have a DBA run:\n  grant select on schema::[%s] to [%s];"
                        .formatted(schema.replace("]", "]]"), reader.replace("]", "]]")));
    }

    /** What puts change tracking at risk, beyond what {@code tracking status} says. */
    default List<Finding> asTrackedSource(Session session) {
        return List.of();
    }

    /** How long ago a table was created, where the server tells. */
    default Optional<Duration> ageOf(Session session, TableName table) {
        return Optional.empty();
    }

    /** A literal takes the database's collation, as the text columns that Penstock makes do. */
    static boolean ignoresCase(Session session) {
        return session.count("select case when 'a' = 'A' then 1 else 0 end") == 1;
    }

    static List<String> schemasOf(Pipeline pipeline) {
        return List.of("dq", pipeline.rawSchema(), pipeline.publish().schema());
    }
}
