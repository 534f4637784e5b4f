package dev.penstock.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.connector.ScriptedSource.Write;
import dev.penstock.ledger.Progress;
import dev.penstock.loader.Loader;
import dev.penstock.store.RowChanges;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a source that tracks its changes must do besides. */
public abstract class TrackedSourceContract extends SourceContract {
    @Test
    void theFirstLoadIsWholeAndLaterOnesAreDeltas() {
        database.commit(new Write("orders", 1, "N"), new Write("orders", 2, "N"));
        assertThat(load()).contains(1L);
        database.commit(new Write("orders", 1, "S"), Write.delete("orders", 2), new Write("orders", 3, "E"));

        assertThat(load()).contains(2L);

        assertThat(warehouse.rows("orders")).containsExactlyInAnyOrder("1|S", "3|E");
        assertThat(warehouse.manifest().table("orders").changes()).isEqualTo(new RowChanges(1, 1, 1));
        assertThat(warehouse.manifest().table("orders").comparedBecause()).isNull();
    }

    @Test
    void aTruncatedTableIsComparedAndTheOthersAreNot() {
        database.commit(new Write("orders", 1, "N"), new Write("customers", 1, "N"));
        load();
        database.truncate("orders");
        database.commit(new Write("orders", 2, "N"), new Write("customers", 2, "N"));

        load();

        assertThat(warehouse.rows("orders")).containsExactly("2|N");
        assertThat(warehouse.manifest().table("orders").comparedBecause()).contains("truncated");
        assertThat(warehouse.manifest().table("customers").comparedBecause()).isNull();
    }

    @Test
    void manualRereadWaitsForAReloadOfTheTable() {
        configure("[customers, orders], reread: manual");
        database.commit(new Write("orders", 1, "N"));
        load();
        database.truncate("orders");
        database.commit(new Write("orders", 2, "N"), new Write("customers", 2, "N"));

        assertThatThrownBy(this::load).hasMessageContaining("truncated").hasMessageContaining("--reload orders`");
        assertThat(warehouse.rows("customers")).isEmpty();

        loader().load(new Loader.Request(Optional.empty(), List.of("orders")));
        assertThat(warehouse.rows("orders")).containsExactly("2|N");
        assertThat(warehouse.rows("customers")).containsExactly("2|N");
    }

    @Test
    void missingTrackingStopsTheLoadAndTheGapIsFixedByACompare() {
        database.commit(new Write("orders", 1, "N"));
        load();
        source.tracking().disable();
        source.tracking().disable();
        database.commit(Write.delete("orders", 1), new Write("orders", 2, "N"));
        assertThatThrownBy(this::load).hasMessageContaining("penstock tracking enable");
        assertThat(source.tracking().status()).anyMatch(finding -> !finding.ready());

        source.tracking().enable(Progress.SILENT);
        load();

        assertThat(warehouse.rows("orders")).containsExactly("2|N");
        assertThat(source.tracking().status()).allMatch(Tracking.Finding::ready);
        assertThat(source.tracking().scriptToEnable()).isEmpty();
    }
}
