package dev.penstock.connector.sqlserver;

import static dev.penstock.connector.sqlserver.StandInServer.delete;
import static dev.penstock.connector.sqlserver.StandInServer.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.ledger.Progress;
import dev.penstock.table.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever makes a table's changes an incomplete story is noticed, and fixed for that table alone. */
class GapsTest {
    private static final String COLUMNS = "*id int; region nvarchar(20)";
    private static final TableName ORDERS = new TableName("dbo", "orders");

    private final StandInServer server = new StandInServer("dbo");
    private final StandInLoads loads = new StandInLoads(server, 100);

    @BeforeEach
    void loadOnce() {
        server.create("customers", COLUMNS);
        server.create("orders", COLUMNS);
        loads.configure("tables: [dbo.*]");
        server.commit(put("orders", "1", "N"), put("orders", "2", "N"), put("customers", "1", "N"));
        loads.load();
    }

    @AfterEach
    void drop() {
        loads.close();
    }

    private void assertOnlyOrdersAreFixed(String reason) {
        loads.load();
        loads.assertEqualToSource("orders");
        assertThat(loads.comparedBecause("orders")).contains(reason);
        assertThat(loads.comparedBecause("customers")).isNull();
    }

    @Test
    void aDeleteThatTheCleanUpTookIsFoundByACompare() {
        server.commit(delete("orders", "1"));
        server.expire("orders");

        assertOnlyOrdersAreFixed("since version 1 have expired");
    }

    @Test
    void anIdleTableMovesOnWithTheOthersAndSoNeverExpires() {
        server.commit(put("customers", "2", "N"));
        loads.load();
        server.expire("orders");
        server.commit(put("orders", "3", "S"));
        loads.load();

        loads.assertEqualToSource("orders");
        assertThat(loads.comparedBecause("orders")).isNull();
    }

    @Test
    void aTableThatWasCreatedAgain() {
        server.create("orders", COLUMNS);
        server.commit(put("orders", "7", "E"));
        loads.source().tracking().enable(Progress.SILENT);

        assertOnlyOrdersAreFixed("dropped and created again");
    }

    @Test
    void trackingTurnedOffAndOnEvenWhereNoVersionMoves() {
        for (String id : List.of("1", "2")) {
            server.apply(new Alteration.UntrackTable(ORDERS));
            server.commit(delete("orders", id), put("orders", "1" + id, "E"), put("orders", "9", "E"));
            server.apply(new Alteration.TrackTable(ORDERS));

            assertOnlyOrdersAreFixed("turned off and on");
        }
    }

    @Test
    void aTruncationThatMovesNoVersion() {
        server.apply(new Alteration.UntrackTable(ORDERS));
        server.apply(new Alteration.TrackTable(ORDERS));
        loads.load();
        server.truncate("orders");
        server.commit(put("orders", "2", "S"));

        assertOnlyOrdersAreFixed("truncated");
    }

    @Test
    void aColumnWhoseTypeChangedOnlyInTheSource() {
        server.commit(put("orders", "3", "Ω"));
        loads.load();
        server.alterColumns(
                "orders",
                "*id int; region varchar(20)",
                row -> List.of(row.get(0), row.get(1).replace('Ω', 'O')));

        assertOnlyOrdersAreFixed("columns were altered");
    }

    @Test
    void aRestoreIsNoticedThoughTheVersionHasPassedTheStoredOneAgain() {
        StandInServer.State backup = server.state();
        server.commit(delete("orders", "1"));
        loads.load();
        server.restore(backup);
        server.commit(put("orders", "99", "N"));
        server.commit(put("customers", "99", "N"));
        loads.load();

        assertThat(loads.warehouse.rows("orders")).containsExactlyInAnyOrder("1|N", "2|N", "99|N");
        assertThat(loads.comparedBecause("customers")).contains("restored or failed over");
    }

    @ParameterizedTest
    @CsvSource({"true, true, was put back", "true, false, was put back", "false, true, does not show that version 2"})
    void anImageThatIsPutBackIsNoticedThoughTheVersionHasPassedTheStoredOneAgain(
            boolean showsCommits, boolean restarts, String reason) {
        server.showsCommits = showsCommits;
        server.showsServerState = showsCommits;
        loads.configure("allow_unnoticed_restore: true, tables: [dbo.*]");
        StandInServer.State image = server.state();
        server.commit(delete("orders", "1"));
        loads.load();

        server.putBack(image);
        if (restarts) {
            server.restart();
        }
        server.commit(put("orders", "98", "N"));
        server.commit(put("orders", "99", "N"));

        loads.load();

        loads.assertEqualToSource("orders");
        assertThat(loads.comparedBecause("orders")).contains(reason);
        server.commit(put("orders", "3", "S"));
        loads.load();
        assertThat(loads.comparedBecause("orders")).isNull();
    }

    @Test
    void aRestartAfterTheLastCommitWasCleanedUpReadsNothingAgain() {
        server.expire("orders");
        server.expire("customers");
        server.showsCommits = false;
        server.restart();
        long sent = server.rowsSent;

        loads.load();

        assertThat(server.rowsSent).isEqualTo(sent);
    }

    @Test
    void withNoForkToSeeTheLoadStops() {
        server.showsFork = false;

        assertThatThrownBy(loads::load).hasMessageContainingAll("a restore would go unnoticed", "VIEW ANY DATABASE");
    }

    @Test
    void aHostedDatabaseShowsItsRestoreByItsAge() {
        server.showsFork = false;
        server.edition = 5;
        loads.load();
        aRestoreIsNoticedThoughTheVersionHasPassedTheStoredOneAgain();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailOverThatLostNothingGoesOnByTheChanges(boolean firstRelease) {
        if (firstRelease) {
            loads.storeAsTheFirstRelease();
        }
        server.host = "db2";
        server.guid = "guid2";
        server.restart();
        server.commit(put("orders", "3", "S"));

        loads.load();

        loads.assertEqualToSource("orders");
        assertThat(loads.comparedBecause("orders")).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "shop_test, family1, false, the database shop at",
        "shop, family2, false, family1",
        "shop, family2, true, the GUID guid1"
    })
    void anotherDatabaseStopsTheLoadUntilAPersonSaysYes(String name, String family, boolean firstRelease, String was) {
        if (firstRelease) {
            loads.storeAsTheFirstRelease();
        }
        server.restore(server.state());
        server.name = name;
        server.family = family;
        server.guid = "guid2";
        server.commit(delete("orders", "1"), put("orders", "2", "test"));

        assertThatThrownBy(loads::load)
                .hasMessageContainingAll(was, "is now the database " + name + " at", "penstock migrate");
        assertThat(loads.warehouse.rows("orders")).containsExactlyInAnyOrder("1|N", "2|N");

        loads.migrate();
        assertThat(loads.warehouse.rows("orders")).containsExactly("2|test");
        assertThat(loads.load()).isEmpty();
    }

    @Test
    void aCopyOnAnotherServerIsAnotherDatabaseButANewNameForTheServerIsNot() {
        Identity.Home home = new Identity.Home("prod/shop", "db1", "shop", "family1");
        SqlServerPosition stored = new SqlServerPosition("guid1/fork0", home, null, 7, null, Map.of());
        Identity.Home elsewhere = new Identity.Home("test/shop", "db9", "shop", "family1");

        assertThat(new Identity("guid9/fork1", elsewhere).otherThan(stored))
                .as("restored")
                .isPresent();
        assertThat(new Identity("guid1/fork0", elsewhere).otherThan(stored))
                .as("cloned")
                .isPresent();
        assertThat(new Identity("guid9/fork0", elsewhere).otherThan(stored))
                .as("a replica")
                .isEmpty();
        assertThat(new Identity("guid1/fork0", new Identity.Home("alias/shop", "db1", "shop", "family1"))
                        .otherThan(stored))
                .isEmpty();
    }

    @Test
    void aVersionThatWentBackOnceNoticedIsNotForgotten() {
        StandInServer.State backup = server.state();
        server.commit(delete("orders", "1"));
        loads.load();
        server.restore(backup);
        server.fork = 0;
        loads.configure("tables: [dbo.*], reread: manual");
        assertThatThrownBy(loads::load).hasMessageContaining("went back from 2 to 1");

        server.commit(put("orders", "98", "N"));
        server.commit(put("orders", "99", "N"));

        assertThatThrownBy(loads::load).hasMessageContaining("--reload customers --reload orders");
        loads.load("customers", "orders");
        loads.assertEqualToSource("orders");
    }

    @Test
    void manualRereadStopsBeforeReadingAnythingUntilAPersonAsks() {
        server.create("items", COLUMNS);
        loads.configure("tables: [dbo.*], reread: manual");
        server.commit(delete("orders", "1"), put("items", "1", "N"));
        server.expire("orders");
        long sent = server.rowsSent;

        assertThatThrownBy(loads::load)
                .hasMessageContaining("orders (its changes since version 1 have expired)")
                .hasMessageContaining("FILE --reload orders`");
        assertThat(server.rowsSent).isEqualTo(sent);

        assertThat(loads.load("orders")).contains(2L);
        loads.assertEqualToSource("orders");
        loads.assertEqualToSource("items");
    }

    @Test
    void aMissingRightIsNotTakenForVersionZero() {
        server.grantsViewChanges = false;

        assertThatThrownBy(loads::load).hasMessageContaining("dbo.customers, or this user may not view it");
    }

    @Test
    void aLoginThatWouldMissAnImageIsToldWhichRightItNeeds() {
        server.showsServerState = false;

        assertThatThrownBy(loads::load).hasMessageContainingAll("VIEW SERVER STATE", "allow_unnoticed_restore");
        assertThat(loads.source().tracking().scriptToEnable())
                .endsWith("use master;", "grant view server state to [penstock];");
    }
}
