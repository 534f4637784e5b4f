package dev.penstock.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.testkit.TestServers;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SqliteTest extends DriverContract {
    private final Path file = TestServers.scratchFolder().resolve("shop.db");

    @Override
    protected String url() {
        return "jdbc:sqlite:" + file + "?journal_mode=wal&synchronous=off&busy_timeout=20000";
    }

    /** SQLite has one writer at a time, so no commit is later than another that began after it. */
    @Override
    protected boolean takesSeveralWriters() {
        return false;
    }

    @Test
    void valuesArriveExact() {
        execute(
                "create table kinds (i integer, r real, d decimal(10,2), t varchar(2), b blob, f boolean, day date, at datetime)",
                "insert into kinds values (9007199254740993, 0.30000000000000004, 19.9, 'longer', x'00ff', 1, '2025-03-30', '2025-03-30 02:30:00.5')");
        configure("[kinds]");

        load();

        assertThat(warehouse.rows("kinds"))
                .containsExactly(
                        "9007199254740993|0.30000000000000004|19.90|longer|\\x00ff|t|2025-03-30|2025-03-30 02:30:00.5");
    }

    @Test
    void aValueOfAnotherTypeThanItsColumnIsNamed() {
        execute(
                "create table loose (id integer primary key, i integer, d decimal(10,2), at datetime)",
                "insert into loose (id) values (7)");
        configure("[loose]");
        Map.of("i", "'seven'", "d", "1.234", "at", "1735689600").forEach((column, value) -> {
            execute("update loose set i = null, d = null, at = null", "update loose set " + column + " = " + value);
            assertThatThrownBy(this::load)
                    .hasMessageContaining("column " + column)
                    .hasMessageContaining("id = 7");
        });
    }
}
