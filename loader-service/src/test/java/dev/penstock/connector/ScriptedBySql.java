package dev.penstock.connector;

import dev.penstock.pipeline.Pipeline;
import dev.penstock.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;

/** A real database that is reached by plain SQL. */
public record ScriptedBySql(String yaml, Supplier<Connection> connections, Runnable drop) implements ScriptedSource {
    public ScriptedBySql {
        for (String table : List.of("customers", "orders")) {
            run(connections, "create table " + table + " (id int primary key, region varchar(20))");
        }
    }

    @Override
    public Source open(Pipeline pipeline) {
        return Sources.openAll(pipeline).get(0);
    }

    @Override
    public Runnable begin(List<Write> writes) {
        Connection connection = connections.get();
        try {
            connection.setAutoCommit(false);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        for (Write write : writes) {
            TestDatabase.execute(connection, "delete from " + write.table() + " where id = " + write.id());
            if (write.region() != null) {
                TestDatabase.execute(
                        connection,
                        "insert into %s values (%d, '%s')".formatted(write.table(), write.id(), write.region()));
            }
        }
        return () -> {
            try (connection) {
                connection.commit();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    @Override
    public void truncate(String table) {
        run(connections, "delete from " + table);
    }

    private static void run(Supplier<Connection> connections, String sql) {
        try (Connection connection = connections.get()) {
            TestDatabase.execute(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        drop.run();
    }
}
