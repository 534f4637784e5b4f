package dev.penstock.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.connector.ScriptedSource.Write;
import dev.penstock.error.Pause;
import dev.penstock.ledger.Progress;
import dev.penstock.loader.Loader;
import dev.penstock.loader.LoaderFixture;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.testkit.TestPipelines;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What every database source must do. */
public abstract class SourceContract {
    protected ScriptedSource database;
    protected LoaderFixture warehouse;
    protected Source source;
    private Loader loader;

    protected abstract ScriptedSource createSource();

    @BeforeEach
    void create() {
        database = createSource();
        warehouse = new LoaderFixture();
        configure("[customers, orders]");
    }

    /** @param tables the list of tables, and after it any more keys of the source */
    protected void configure(String tables) {
        if (loader != null) {
            loader.close();
        }
        Pipeline pipeline =
                TestPipelines.read("name: sales\nsources: {shop: {" + database.yaml() + ", tables: " + tables + "}}");
        source = database.open(pipeline);
        loader = warehouse.loader(pipeline, source);
        source.tracking().enable(Progress.SILENT);
    }

    @AfterEach
    void drop() {
        if (database != null) {
            loader.close();
            warehouse.close();
            database.close();
        }
    }

    protected boolean takesSeveralWriters() {
        return true;
    }

    protected Loader loader() {
        return loader;
    }

    protected Optional<Long> load() {
        return loader.load(Loader.Request.PLAIN);
    }

    @Test
    void changesThatCancelOutMakeNoRun() {
        database.commit(new Write("orders", 1, "N"));
        load();
        database.commit(new Write("orders", 1, "S"), new Write("orders", 2, "N"));
        database.commit(new Write("orders", 1, "N"), Write.delete("orders", 2));

        assertThat(load()).isEmpty();
        assertThat(load()).isEmpty();
    }

    @Test
    @Timeout(60)
    void aLateCommitIsNeitherWaitedForNorLost() {
        assumeTrue(takesSeveralWriters());
        Runnable late = database.begin(List.of(new Write("orders", 1, "N")));
        database.commit(new Write("orders", 2, "N"));

        load();
        assertThat(warehouse.rows("orders")).containsExactly("2|N");

        late.run();
        load();
        assertThat(warehouse.rows("orders")).containsExactlyInAnyOrder("1|N", "2|N");
    }

    @Test
    void rowsLeaveAFilteredTableByDeleteAndByUpdate() {
        configure("[customers, {from: orders, where: \"region = 'N'\"}]");
        database.commit(new Write("orders", 1, "N"), new Write("orders", 2, "N"), new Write("orders", 3, "S"));
        load();
        assertThat(warehouse.rows("orders")).containsExactlyInAnyOrder("1|N", "2|N");

        database.commit(Write.delete("orders", 1), new Write("orders", 2, "S"), new Write("orders", 3, "N"));
        load();

        assertThat(warehouse.rows("orders")).containsExactly("3|N");
    }

    @Test
    void aLoadThatCannotCommitLosesNothing() {
        load();
        database.commit(new Write("orders", 1, "N"), new Write("customers", 1, "N"));
        warehouse.database().execute("alter table dq.source_position add constraint full_disk check (false) not valid");
        assertThatThrownBy(this::load).hasMessageContaining("full_disk");
        assertThat(warehouse.database().rows("select id from sales_raw.orders")).isEmpty();
        warehouse.database().execute("alter table dq.source_position drop constraint full_disk");

        assertThat(load()).contains(2L);

        assertThat(warehouse.rows("orders")).containsExactly("1|N");
    }

    @Test
    void everyRunHoldsBothTablesAtOneCommitWhileWritersGoOn() {
        AtomicBoolean stop = new AtomicBoolean();
        Map<Integer, String> expected = new HashMap<>();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            Random random = new Random(7);
            for (int i = 0; !stop.get(); i++) {
                int id = random.nextInt(40);
                String region = random.nextInt(4) == 0 ? null : "r" + i;
                database.commit(new Write("customers", id, region), new Write("orders", id, region));
                expected.compute(id, (key, old) -> region);
                Pause.of(Duration.ofMillis(i % 2));
            }
        });
        try {
            for (int i = 0; i < 15; i++) {
                loader.load(new Loader.Request(Optional.empty(), i % 4 == 3 ? List.of("orders") : List.of()));
                assertThat(warehouse.rows("orders")).containsExactlyInAnyOrderElementsOf(warehouse.rows("customers"));
            }
        } finally {
            stop.set(true);
            writer.join();
        }

        load();
        assertThat(warehouse.rows("orders"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected.entrySet().stream()
                        .map(row -> row.getKey() + "|" + row.getValue())
                        .toList());
    }
}
