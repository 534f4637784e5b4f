package dev.penstock.connector.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.connector.ScriptedSource;
import dev.penstock.connector.Source;
import dev.penstock.connector.TrackedSourceContract;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestSqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** The source contract on a real server, and what the stand-in has to assume of one. */
class ServerContractTest extends TrackedSourceContract {
    private TestSqlServer shop;

    @Override
    protected ScriptedSource createSource() {
        shop = new TestSqlServer();
        for (String table : List.of("customers", "orders")) {
            shop.execute("create table " + table + " (id int primary key, region nvarchar(20))");
        }
        return new Scripted();
    }

    @Test
    void aRespelledKeyStaysOneRow() {
        shop.execute("create table codes (code varchar(9) collate Latin1_General_CI_AI primary key, n int)");
        configure("[codes]");
        shop.execute("insert into codes values ('resume', 1), ('other', 2), ('same', 3)");
        load();

        shop.execute("update codes set code = N'RÉSUMÉ ' where n = 1; update codes set code = 'OTHER' where n = 2");
        shop.execute("delete from codes where n = 2");
        load();

        assertThat(warehouse.rows("codes")).containsExactlyInAnyOrder("RÉSUMÉ |1", "same|3");
        assertThat(warehouse.manifest().table("codes").comparedBecause()).isNull();
    }

    @Test
    void trackingTurnedOffAndOnIsNoticedThoughNoVersionMoved() {
        shop.execute("alter table orders disable change_tracking; insert into orders values (1, 'N'), (2, 'N')");
        shop.execute("alter table orders enable change_tracking");
        load();

        shop.execute("alter table orders disable change_tracking; delete from orders where id = 1");
        shop.execute("alter table orders enable change_tracking");
        load();

        assertThat(warehouse.rows("orders")).containsExactly("2|N");
    }

    private final class Scripted implements ScriptedSource {
        private final Deque<Connection> idle = new java.util.concurrent.ConcurrentLinkedDeque<>();

        @Override
        public String yaml() {
            return shop.yaml();
        }

        @Override
        public Source open(Pipeline pipeline) {
            SourceSpec spec = pipeline.sources().get(0);
            return new SqlServerSource(pipeline, spec, new JdbcServer(spec), 5);
        }

        @Override
        public Runnable begin(List<Write> writes) {
            Connection connection = Objects.requireNonNullElseGet(idle.poll(), shop::connect);
            TestDatabase.execute(connection, "begin transaction");
            for (Write write : writes) {
                TestDatabase.execute(
                        connection,
                        write.region() == null
                                ? "delete from %s where id = %d".formatted(write.table(), write.id())
                                : "update %1$s set region = '%3$s' where id = %2$d; if @@rowcount = 0 insert into %1$s values (%2$d, '%3$s')"
                                        .formatted(write.table(), write.id(), write.region()));
            }
            return () -> {
                TestDatabase.execute(connection, "commit");
                idle.push(connection);
            };
        }

        @Override
        public void truncate(String table) {
            shop.execute("truncate table " + table);
        }

        @Override
        public void close() {
            try {
                for (Connection connection : idle) {
                    connection.close();
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            shop.close();
        }
    }
}
