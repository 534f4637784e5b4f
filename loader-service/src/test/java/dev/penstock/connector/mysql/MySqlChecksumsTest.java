package dev.penstock.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.connector.ChecksumContract;
import dev.penstock.testkit.MySqlServer;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("dev.penstock.testkit.MySqlServer#isAvailable")
class MySqlChecksumsTest extends ChecksumContract {
    private final MySqlServer server = MySqlServer.shared();
    private final String shop = server.createDatabase();

    @Override
    protected Connection connect() {
        return server.connect(shop);
    }

    @Override
    protected String yaml() {
        return server.yaml(shop);
    }

    @Override
    protected void dropDatabase() {
        server.dropDatabase(shop);
    }

    @Test
    void theSmallestChangeOfEachTypeIsFound() {
        execute("""
            create table kinds (id binary(16) primary key, at timestamp(6) null, f float, d double, t mediumtext, b blob, bits bit(9), l varchar(5) character set latin1);
            insert into kinds values ('k', '2025-03-30 02:30:00.5', 1, 1, repeat('x', 100000), x'00', 1, 'é')""");
        String tables = "[{from: kinds, cursor: at}]";
        load(tables);
        for (String change : List.of(
                "f = 1.0000001",
                "d = 1.0000000000000002",
                "t = concat(t, ' ')",
                "b = x'0000'",
                "bits = 257",
                "l = 'É'")) {
            execute("update kinds set " + change);
            assertThat(load(tables)).as(change).isPresent();
        }
        execute("update kinds set at = '2025-03-30 02:30:00.500001'");

        load(tables);

        assertThat(said).contains("kinds: 1 row by at, and all checksums match");
    }
}
