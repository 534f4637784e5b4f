package dev.penstock.connector.sqlserver;

import static dev.penstock.connector.sqlserver.StandInServer.delete;
import static dev.penstock.connector.sqlserver.StandInServer.put;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.contracts.Step;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.RunState;
import dev.penstock.loader.run.ErasedRows;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.SourceLoad;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.testkit.TestPipelines;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Tables too large for one snapshot: here, 100 rows in ranges of 10. */
class KeyRangesTest {
    private final StandInServer server = new StandInServer("dbo");
    private final StandInLoads loads = new StandInLoads(server, 10);

    @BeforeEach
    void fill() {
        server.create("orders", "*id int; amount int");
        server.create("regions", "*id int; amount int");
        loads.configure("tables: [dbo.*], max_connections: 1");
        server.commit(IntStream.range(0, 100)
                .mapToObj(id -> put("orders", Integer.toString(id), "1"))
                .toList());
    }

    @AfterEach
    void drop() {
        loads.close();
    }

    private List<String> rawTables() {
        return loads.warehouse
                .database()
                .rows("select tablename from pg_tables where schemaname = 'sales_raw' and tablename !~ '_current_'");
    }

    @Test
    void aFirstLoadReadsEachRowOnceInShortSnapshotsOnOneConnection() {
        assertThat(loads.load()).contains(1L);

        loads.assertEqualToSource("orders");
        assertThat(server.rowsSent).isEqualTo(100);
        assertThat(server.mostRowsInOneSnapshot).isEqualTo(10);
        assertThat(server.mostConnections).isEqualTo(1);
        assertThat(loads.comparedBecause("orders")).isEqualTo("it is its first load");
        assertThat(loads.warehouse.database().rows("select indexdef from pg_indexes where tablename = 'orders'"))
                .anyMatch(index -> index.endsWith("(id)"));
    }

    @Test
    @Timeout(60)
    void rangesReadSideBySideEndAtOneMoment() {
        loads.configure("tables: [dbo.*], max_connections: 3");
        Set<Thread> readers = new HashSet<>();
        AtomicInteger moved = new AtomicInteger();
        server.meanwhile = () -> {
            readers.add(Thread.currentThread());
            if (server.rowsSent > 0 && server.rowsSent < 80) {
                int n = moved.incrementAndGet();
                server.commit(
                        delete("orders", Integer.toString(99 - n)),
                        put("orders", Integer.toString(-n), "1"),
                        put("regions", "1", Integer.toString(n)));
            }
        };

        loads.load();

        assertThat(moved).hasPositiveValue();
        loads.assertEqualToSource("orders");
        loads.assertEqualToSource("regions");
        assertThat(readers).as("the load's own thread and helpers").hasSizeGreaterThan(1);
        assertThat(server.mostConnections).isBetween(2, 3);
        assertThat(server.connections).isZero();
    }

    @Test
    void whatRangesSideBySideLeftBehindIsCompared() {
        loads.configure("tables: [dbo.*], max_connections: 3");
        loads.crashAfter(40);
        server.commit(delete("orders", "3"));

        loads.load();

        loads.assertEqualToSource("orders");
    }

    @Test
    void anInterruptedLoadStaysLoadingThenResumesAndCatchesUp() {
        loads.crashAfter(40);
        loads.auditAndPublish();
        assertThat(loads.newestState()).isEqualTo(RunState.LOADING);
        server.commit(
                delete("orders", "3"), put("orders", "4", "2"), put("orders", "-1", "2"), put("orders", "70", "2"));

        assertThat(loads.load()).contains(1L);

        loads.assertEqualToSource("orders");
        assertThat(server.rowsSent).as("each row once, and four changes").isEqualTo(104);
    }

    @Test
    void anInterruptedReloadResumesWithOrWithoutBeingAskedAgain() {
        loads.load();
        loads.configure("tables: [dbo.*], reread: manual");
        server.commit(delete("orders", "3"), put("orders", "50", "2"));
        server.expire("orders");
        long sent = server.rowsSent;

        loads.crashAfter(30, "orders");
        loads.crashAfter(30, "orders");
        assertThat(loads.load()).contains(2L);

        loads.assertEqualToSource("orders");
        assertThat(server.rowsSent - sent).isEqualTo(99);
        assertThat(loads.warehouse.manifest().table("orders").changes()).isEqualTo(new RowChanges(0, 1, 1));
        assertThat(rawTables()).containsExactlyInAnyOrder("orders", "regions");
    }

    @Test
    void aCopyWhoseStartHasExpiredBeginsAgain() {
        loads.crashAfter(40);
        server.commit(delete("orders", "3"));
        server.expire("orders");

        loads.load();

        loads.assertEqualToSource("orders");
        assertThat(loads.comparedBecause("orders")).contains("expired");
    }

    @Test
    @Timeout(60)
    void aCopyThatOutlastsTheRetentionStopsRatherThanLoop() {
        server.meanwhile = () -> {
            server.commit(put("regions", "1", "1"));
            server.expire("orders");
        };

        assertThatThrownBy(loads::load).hasMessageContaining("raise `retention`");
    }

    @Test
    void theRangesOfAnAbandonedCopyAreDropped() {
        loads.load();
        loads.crashAfter(30, "orders");
        assertThat(rawTables()).hasSize(3);
        loads.configure("tables: [regions, {from: orders, load: compare}]");

        loads.load();

        loads.assertEqualToSource("orders");
        assertThat(rawTables()).containsExactlyInAnyOrder("orders", "regions");
    }

    @Test
    void theCutIsShownOnceAtTheVersionThatTheWarehouseReached() {
        AtomicInteger amount = new AtomicInteger();
        server.meanwhile = () -> server.commit(put("orders", "0", Integer.toString(amount.incrementAndGet())));
        Source source = loads.source();
        List<SourceTable> tables = source.tables();
        Ledger ledger = loads.warehouse.ledger();
        List<String> totals = new ArrayList<>();

        try (Lease lease = ledger.lease(Step.LOAD, Progress.SILENT)) {
            RunDraft draft = new RunDraft(lease, new RawSchema(ledger.dialect(), "sales_raw"), Optional.empty());
            new SourceLoad(
                            source,
                            draft,
                            Map.of(),
                            new ErasedRows(
                                    TestPipelines.read("name: sales\n" + TestPipelines.UNUSED_SOURCE),
                                    ledger,
                                    lease.records(),
                                    List.of()),
                            Optional.empty(),
                            Progress.SILENT)
                    .run(
                            tables,
                            Set.of(),
                            cut -> totals.add(cut.totals(tables.get(0), List.of("amount")).stream()
                                    .map(BigDecimal::toPlainString)
                                    .collect(joining("|"))));
        }

        assertThat(totals)
                .isEqualTo(loads.warehouse
                        .database()
                        .rows("select count(*), sum(amount) from sales_raw.orders where _penstock_removed is null"));
    }
}
