package dev.penstock.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.connector.ScriptedBySql;
import dev.penstock.connector.ScriptedSource;
import dev.penstock.connector.SourceContract;
import dev.penstock.table.KeyMatch;
import dev.penstock.testkit.MySqlServer;
import dev.penstock.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("dev.penstock.testkit.MySqlServer#isAvailable")
class MySqlSourceTest extends SourceContract {
    private final MySqlServer server = MySqlServer.shared();
    private final String shop = server.createDatabase();

    @Override
    protected ScriptedSource createSource() {
        return new ScriptedBySql(
                server.yaml(shop),
                () -> {
                    Connection connection = server.connect(shop);
                    TestDatabase.execute(connection, "set session transaction isolation level read committed");
                    return connection;
                },
                () -> server.dropDatabase(shop));
    }

    @Test
    void everyTypeArrivesExactFromATableAndFromAQuery() {
        server.execute(shop, """
            create table kinds (
              u bigint unsigned, i int unsigned, z int(6) zerofill, flag tinyint(1), one bit(1), bits bit(64), y year, d decimal(30,10),
              f float, g double, t time(3), e enum('a', 'b'), s set('a', 'b'), c char(4), l varchar(9) character set latin1, m text,
              raw varbinary(4), day date, wall datetime(6), at timestamp(3) null);
            set time_zone = '-03:00';
            insert into kinds values (18446744073709551615, 4294967295, 42, 2, 1, 18446744073709551615, 1901, 12345678901234567890.0123456789,
              16777216, 0.30000000000000004, '-838:59:58.5', 'b', 'a,b', 'x', 'Grüße €', '😀', x'00ff', '1582-10-10', '2025-03-30 02:30:00.000001',
              '2025-03-30 02:30:00.5')""");
        configure("[kinds, {name: asked, query: select * from kinds}]");

        load();

        assertThat(warehouse.rows("kinds"))
                .containsExactly(
                        "18446744073709551615|4294967295|42|2|t|18446744073709551615|1901|12345678901234567890.0123456789|1.6777216e+07|0.30000000000000004"
                                + "|-838:59:58.5|b|a,b|x|Grüße €|😀|\\x00ff|1582-10-10|2025-03-30 02:30:00.000001|2025-03-30 05:30:00.5+00");
        assertThat(warehouse.rows("asked")).isEqualTo(warehouse.rows("kinds"));
    }

    @Test
    void aZeroDateStopsTheLoadUntilTheFileSaysWhatItMeans() {
        server.execute(
                shop,
                "set sql_mode = ''; create table days (id int primary key, day date, at datetime); insert into days values (7, '2025-00-10', 0)");
        configure("[days]");
        assertThatThrownBy(this::load)
                .hasMessageContaining("column day")
                .hasMessageContaining("id = 7")
                .hasMessageContaining("`zero_dates: as_null`");

        configure("[days], zero_dates: as_null");
        load();

        assertThat(warehouse.rows("days")).containsExactly("7|<null>|<null>");
    }

    @Test
    void aTableOutsideTheSnapshotIsNamed() {
        server.execute(
                shop,
                "create table old (id int primary key) engine = MyISAM; insert into old values (1); create view hidden as select * from old");
        for (String table : List.of("old", "hidden", "{name: asked, query: select * from old}")) {
            configure("[orders, " + table + "]");
            assertThatThrownBy(this::load)
                    .hasMessageContaining(shop + ".old")
                    .hasMessageContaining("MyISAM")
                    .hasMessageContaining("allow_no_snapshot");
        }

        configure("[orders, old], allow_no_snapshot: true");
        load();

        assertThat(warehouse.manifest().table("old").comparedBecause()).contains("outside the snapshot");
    }

    @Test
    void keysComeFromTheCatalogWithWhatTheirCollationOverlooks() {
        server.execute(shop, """
            create table codes (n int, code varchar(5) collate utf8mb4_general_ci, primary key (code, n));
            create table uses (id varchar(5) collate utf8mb4_bin primary key, code varchar(5) collate utf8mb4_general_ci, n int, foreign key (code, n) references codes (code, n));
            insert into codes values (1, 'ab'); insert into uses values ('k', 'AB ', 1), ('K', 'ab', 1)""");
        configure("[codes, uses]");

        load();

        assertThat(warehouse.manifest().table("codes").shape().key()).containsExactly("code", "n");
        assertThat(warehouse.rows("uses")).containsExactlyInAnyOrder("k|AB |1", "K|ab|1");
        assertThat(warehouse.manifest().table("uses").foreignKeys())
                .singleElement()
                .satisfies(key -> {
                    assertThat(key.columns()).containsExactly("code", "n");
                    assertThat(key.match().ignored().get(0))
                            .contains(KeyMatch.Difference.CASE, KeyMatch.Difference.TRAILING_BLANKS);
                });
    }

    @Test
    void theServersOwnLimitOnRowsCutsNoTableShort() {
        database.commit(new ScriptedSource.Write("orders", 1, "N"), new ScriptedSource.Write("orders", 2, "N"));
        server.execute("", "set global sql_select_limit = 1");
        try {
            configure("[customers, orders]");
            load();
        } finally {
            server.execute("", "set global sql_select_limit = default");
        }

        assertThat(warehouse.rows("orders")).hasSize(2);
    }
}
