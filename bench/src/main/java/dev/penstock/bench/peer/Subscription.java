package dev.penstock.bench.peer;

import dev.penstock.bench.lab.Db;

/** PostgreSQL's own logical replication, in binary, into tables that already equal the source's. */
public final class Subscription implements AutoCloseable {
    private final Db source;
    private final Db target;

    public Subscription(Db source, Db target) {
        this.source = source;
        this.target = target;
        source.execute("create publication own for all tables");
        // Within one server, a subscription would wait for ever to make its own slot.
        source.execute("select pg_create_logical_replication_slot('own', 'pgoutput')");
        target.execute(
                "create subscription own connection '%s' publication own with (create_slot = false, copy_data = false, binary = true)"
                        .formatted(source.uri()));
        source.await("select 1 from pg_replication_slots where slot_name = 'own' and active");
    }

    @Override
    public void close() {
        target.execute("drop subscription own");
        source.execute("drop publication own");
    }
}
