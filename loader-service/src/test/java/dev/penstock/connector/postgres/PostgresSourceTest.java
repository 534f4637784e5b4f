package dev.penstock.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.connector.Cut;
import dev.penstock.connector.Landing;
import dev.penstock.connector.ScriptedSource;
import dev.penstock.connector.ScriptedSource.Write;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.TrackedSourceContract;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.Progress;
import dev.penstock.store.RowChanges;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.warehouse.dialect.Rows;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresSourceTest extends TrackedSourceContract {
    private static final String OWN_SLOT = " from pg_replication_slots where database = current_database()";

    private TestDatabase shop;

    @Override
    protected ScriptedSource createSource() {
        ScriptedPostgres scripted = new ScriptedPostgres();
        shop = scripted.database;
        return scripted;
    }

    private String comparedBecause() {
        return warehouse.manifest().table("orders").comparedBecause();
    }

    @Test
    void anIdlePipelineLetsTheSourceDropItsLog() {
        load();
        shop.execute("create table other (n int)");
        for (Runnable idleTurn : List.<Runnable>of(() -> assertThat(load()).isEmpty(), loader()::skipAhead)) {
            shop.execute("insert into other select generate_series(1, 1000)");
            String written = shop.value("select pg_current_wal_flush_lsn()");

            idleTurn.run();

            assertThat(shop.value("select confirmed_flush_lsn >= '" + written + "'" + OWN_SLOT))
                    .isEqualTo("t");
        }
    }

    @Test
    void skippingAheadNeverPassesAChange() {
        load();
        shop.execute("insert into orders values (1, 'N')");

        loader().skipAhead();
        load();

        assertThat(warehouse.rows("orders")).containsExactly("1|N");
        assertThat(comparedBecause()).isNull();
    }

    @Test
    void aSlotThatSomeoneElseMovedForcesACompare() {
        load();
        shop.execute("insert into orders values (1, 'N')");
        shop.execute("select pg_replication_slot_advance(slot_name, pg_current_wal_lsn())" + OWN_SLOT);

        load();

        assertThat(warehouse.rows("orders")).containsExactly("1|N");
        assertThat(comparedBecause()).contains("slot is ahead");
    }

    @Test
    void anotherServerForcesACompare() {
        load();
        warehouse
                .database()
                .execute(
                        "update dq.source_position set position = replace(position, '\"server\":\"', '\"server\":\"1')");
        database.commit(new Write("orders", 1, "N"));

        load();

        assertThat(comparedBecause()).contains("another server");
    }

    @Test
    void aLoadedTransactionThatTheLogNoLongerHoldsForcesACompare() {
        load();
        // As after a restore: the warehouse has a row, and a commit, that the source has never heard of.
        warehouse.database().execute("""
                insert into %s (id, region, _penstock_added) values (9, 'lost', 1);
                update dq.source_position set position = jsonb_set(position::jsonb, '{last}',
                    jsonb_build_object('xid', 5, 'lsn', position::jsonb -> 'lsn'))""".formatted(warehouse.database().currentOf("sales_raw.orders")));

        load();

        assertThat(warehouse.rows("orders")).isEmpty();
        assertThat(comparedBecause()).contains("restored");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table orders alter region type text using lower(region)",
                "drop table orders; create table orders (id int primary key, region text); insert into orders values (1, 'n')",
                "alter table orders drop region; alter table orders add region text default 'n'"
            })
    void whatChangesRowsWithoutStreamingThemForcesACompare(String ddl) {
        database.commit(new Write("orders", 1, "N"));
        load();
        shop.execute(ddl);
        source.tracking().enable(Progress.SILENT);

        load();

        assertThat(warehouse.rows("orders")).containsExactly("1|n");
    }

    @Test
    void aTableTruncatedAfterTheCutIsNotTakenForEmpty() {
        database.commit(new Write("orders", 1, "N"));
        Landing draining = new Landing() {
            @Override
            public void requireConsent(Map<String, String> reasons) {}

            @Override
            public Parts inParts(SourceTable table, String reason) {
                throw new AssertionError("PostgreSQL reads a table in one piece");
            }

            @Override
            public void compare(SourceTable table, String reason, Rows rows) {
                Stream.generate(rows::next).takeWhile(Objects::nonNull).forEach(row -> {});
            }

            @Override
            public void delta(SourceTable table, Rows changes) {
                throw new AssertionError("A first load has no deltas");
            }
        };

        try (Cut cut = source.open(Optional.empty(), source.tables())) {
            shop.execute("truncate orders; insert into orders values (1, 'N')");

            assertThatThrownBy(() -> cut.read(Map.of(), draining))
                    .isInstanceOf(TransientException.class)
                    .hasMessageContaining("truncated");
        }
    }

    @Test
    void aTableWithoutAKeyIsComparedAndTheSourceCanStillUpdateIt() {
        shop.execute("create table log (line text); insert into log values ('a'), ('a')");
        configure("[public.*]");
        load();

        shop.execute("update log set line = 'b'");
        load();

        assertThat(warehouse.rows("log")).containsExactly("b", "b");
        assertThat(shop.rows("select tablename from pg_publication_tables"))
                .containsExactlyInAnyOrder("customers", "orders");
    }

    @Test
    void anExcludedColumnIsNotEvenInTheStream() {
        configure("[{from: orders, exclude: [region]}]");
        load();
        shop.execute("insert into orders values (1, 'card-4111')");

        assertThat(
                        shop.rows(
                                "select encode(data, 'escape') from pg_replication_slots s, pg_logical_slot_peek_binary_changes("
                                        + "slot_name, null, null, 'proto_version', '1', 'publication_names', slot_name) where database = current_database()"))
                .isNotEmpty()
                .noneMatch(message -> message.contains("card-4111"));
        load();
        assertThat(warehouse.rows("orders")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "using index by_region"})
    void otherReplicaIdentitiesAreTrackedToo(String identity) {
        shop.execute("alter table orders alter region set not null; create unique index by_region on orders (region)");
        shop.execute(
                "alter table orders replica identity " + identity + "; insert into orders values (1, 'N'), (2, 'S')");
        load();

        shop.execute("update orders set id = 3 where id = 1; update orders set region = 'E' where id = 2");
        load();

        assertThat(warehouse.rows("orders")).containsExactlyInAnyOrder("3|N", "2|E");
        assertThat(comparedBecause()).isNull();
    }

    @Test
    void aChangeTooLargeForOneBatchArrivesOnce() {
        load();
        shop.execute(
                "insert into orders select n, 'N' from generate_series(1, 170000) n; update orders set region = 'S' where id <= 5");

        load();

        assertThat(warehouse.manifest().table("orders").changes()).isEqualTo(new RowChanges(170_000, 0, 0));
        assertThat(warehouse.database().rows("select region, count(*) from sales_raw.orders group by 1"))
                .containsExactlyInAnyOrder("N|169995", "S|5");
    }
}
