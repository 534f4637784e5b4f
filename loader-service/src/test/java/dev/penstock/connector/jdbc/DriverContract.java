package dev.penstock.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.connector.ScriptedBySql;
import dev.penstock.connector.ScriptedSource;
import dev.penstock.connector.SourceContract;
import dev.penstock.ledger.manifest.ForeignKey;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The source contract through a driver that only the pipeline file names. */
abstract class DriverContract extends SourceContract {
    protected abstract String url();

    protected Connection connect() {
        Pipeline pipeline = TestPipelines.read("name: sales\nsources: {shop: {" + yaml() + ", tables: [orders]}}");
        try {
            // By the source's own copy of the driver: two copies of SQLite in one process break each other's locks.
            return NamedDriver.of(pipeline, pipeline.sources().get(0))
                    .implementation()
                    .getConstructor()
                    .newInstance()
                    .connect(url(), new Properties());
        } catch (SQLException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    protected void execute(String... statements) {
        try (Connection connection = connect()) {
            Stream.of(statements).forEach(sql -> TestDatabase.execute(connection, sql));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    protected ScriptedSource createSource() {
        return new ScriptedBySql(yaml(), this::connect, () -> {});
    }

    private String yaml() {
        try {
            String jar = DriverManager.getDriver(url())
                    .getClass()
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .getPath();
            return "url: '" + url() + "', driver: '" + jar + "'";
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void keysComeFromTheDriverAndACursorIsNotTrusted() {
        execute(
                "create table lines (n int, order_id int references orders (id), customer_id int references customers (id), primary key (order_id, n))");
        configure("[customers, orders, {from: lines, cursor: n}]");
        database.commit(new ScriptedSource.Write("orders", 1, "N"));
        execute("insert into lines values (5, 1, null)");
        load();
        execute("update lines set n = 4");

        load();

        assertThat(warehouse.rows("lines")).containsExactly("4|1|<null>");
        assertThat(warehouse.manifest().table("lines").shape().key()).containsExactly("order_id", "n");
        assertThat(warehouse.manifest().table("lines").foreignKeys())
                .extracting(ForeignKey::table)
                .containsExactlyInAnyOrder("orders", "customers");
    }
}
