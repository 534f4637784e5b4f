package dev.penstock.connector.sqlserver;

import static dev.penstock.connector.sqlserver.StandInServer.delete;
import static dev.penstock.connector.sqlserver.StandInServer.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.RunState;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and keys on which SQL Server and PostgreSQL disagree. */
class ValuesTest {
    private final StandInServer server = new StandInServer("dbo");
    private final StandInLoads loads = new StandInLoads(server, 100);

    @AfterEach
    void drop() {
        loads.close();
    }

    private void start(String columns, StandInServer.Put... rows) {
        startWith("", columns, rows);
    }

    private void startRounding(String columns, StandInServer.Put... rows) {
        startWith(", allow_rounding: true", columns, rows);
    }

    private void startWith(String settings, String columns, StandInServer.Put... rows) {
        server.create("t", columns);
        loads.configure("tables: [dbo.*]" + settings);
        server.commit(rows);
        loads.load();
    }

    private void commitAndLoad(StandInServer.Put... rows) {
        server.commit(rows);
        loads.load();
        assertThat(loads.comparedBecause("t")).isNull();
    }

    @Test
    void aRespelledKeyStaysOneRowAndItsLookalikesStayTheirOwn() {
        start("*code nvarchar(9); n int", put("t", "resume", "1"), put("t", "résumé", "2"), put("t", "re-sume", "3"));

        for (String spelling : List.of("RESUME", "Resume  ", "resume")) {
            commitAndLoad(put("t", spelling, "1"));
            assertThat(loads.warehouse.rows("t")).containsExactlyInAnyOrder(spelling + "|1", "résumé|2", "re-sume|3");
        }
        commitAndLoad(put("t", "RESUME ", "1"), delete("t", "resume"));

        assertThat(loads.warehouse.rows("t")).containsExactlyInAnyOrder("résumé|2", "re-sume|3");
    }

    @Test
    void aKeyThatIsRespelledWhileInQuarantineStaysOneRow() {
        start("*code nvarchar(9); n int", put("t", "one", "1"), put("t", "two", "2"));
        loads.auditAndPublish();
        loads.configure("tables: [t]", "checks: {t: [{range: {column: n, min: 0}, severity: quarantine}]}");
        loads.load();
        loads.auditAndPublish();
        commitAndLoad(put("t", "one", "-1"), put("t", "new", "-3"));
        assertThat(loads.warehouse.rows("t")).containsExactlyInAnyOrder("one|1", "two|2");

        loads.auditAndPublish();
        commitAndLoad(put("t", "ONE", "1"), put("t", "NEW", "3"));

        loads.assertEqualToSource("t");
    }

    @Test
    void moreRespelledKeysThanOneRequestTakes() {
        IntFunction<StandInServer.Put> lower = i -> put("t", "k" + i, Integer.toString(i));
        start(
                "*code varchar(9); *n int",
                IntStream.range(0, 1200).mapToObj(lower).toArray(StandInServer.Put[]::new));
        server.expire("t");

        commitAndLoad(IntStream.range(0, 1200)
                .mapToObj(i -> put("t", "K" + i, Integer.toString(i)))
                .toArray(StandInServer.Put[]::new));

        loads.assertEqualToSource("t");
    }

    @Test
    void aKeyRespelledAsOnlyItsLanguageAllowsStaysOneRow() {
        start(
                "*town nvarchar(9) collate Danish_Norwegian_CI_AS; n int",
                put("t", "Taastrup", "1"),
                put("t", "Odense", "2"));
        commitAndLoad(put("t", "Odense", "3"));

        server.commit(put("t", "Tåstrup", "1"));
        loads.load();

        assertThat(loads.warehouse.rows("t")).containsExactlyInAnyOrder("Tåstrup|1", "Odense|3");
    }

    @Test
    void equalInstantsAreOneKey() {
        startRounding("*at datetimeoffset(0); n int", put("t", "2025-01-01 12:00:00+02:00", "1"));
        server.expire("t");

        commitAndLoad(put("t", "2025-01-01 10:00:00+00:00", "2"));

        assertThat(loads.warehouse.rows("t")).containsExactly("2025-01-01 10:00:00+00|2");
    }

    @Test
    void aChildThatSpellsItsParentDifferentlyIsNoOrphan() {
        server.create("parents", "*code nvarchar(9)");
        start("*id int; code nvarchar(9) >parents.code", put("parents", "ABC"), put("t", "1", "abc "));

        loads.auditAndPublish();

        assertThat(loads.warehouse.database().rows("select verdict from sales._freshness"))
                .containsExactly("passed");
    }

    @ParameterizedTest
    @CsvSource({
        "datetime2(7), 2025-01-01 00:00:00.123456, 2025-01-01 00:00:00.1234567, 7th fraction digit",
        "time(7), 12:00:00, 12:00:00.0000001, 7th fraction digit",
        "datetimeoffset(0), 2025-01-01 12:00:00+00:00, 2025-01-01 12:00:00-00:30, offset"
    })
    void theFirstValueThatWouldChangeStopsTheLoad(String type, String kept, String changed, String lost) {
        start("*id int; at " + type, put("t", "1", kept));
        server.commit(put("t", "2", changed));

        assertThatThrownBy(loads::load).hasMessageContainingAll("column at", "id = 2", lost, "allow_rounding: [at]");

        loads.configure("tables: [{from: t, allow_rounding: [at]}]");
        loads.load();
        assertThat(loads.warehouse.rows("t")).hasSize(2);
    }

    @Test
    void theSeventhDigitIsCutAndNeverRounded() {
        startRounding(
                "*id int; a datetime2(7); b time(7); c datetimeoffset(7)",
                put("t", "1", "9999-12-31 23:59:59.9999999", "23:59:59.9999999", "2025-06-30 23:59:59.9999999+00:00"));

        assertThat(loads.warehouse.rows("t"))
                .containsExactly("1|9999-12-31 23:59:59.999999|23:59:59.999999|2025-06-30 23:59:59.999999+00");
    }

    @Test
    void keysThatDifferOnlyInTheSeventhDigitAreNotTakenForEachOther() {
        startRounding("*at datetime2(7); n int", put("t", "2025-01-01 00:00:00.0000001", "1"));

        commitAndLoad(put("t", "2025-01-01 00:00:00.0000002", "2"));
        loads.auditAndPublish();
        assertThat(loads.newestState()).isEqualTo(RunState.HELD);

        commitAndLoad(delete("t", "2025-01-01 00:00:00.0000002"));
        assertThat(loads.warehouse.rows("t")).containsExactly("2025-01-01 00:00:00|1");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 0xD83D})
    void textThatPostgresCannotHoldStopsTheLoadAndOnlyTheDetailNamesTheKey(int character) {
        start("*id int; note nvarchar(9)", put("t", "1", "ab😀"));
        server.commit(put("t", "4711", "ab" + (char) character + "cd"));

        for (String[] reload : new String[][] {{}, {"t"}}) {
            assertThatThrownBy(() -> loads.load(reload)).isInstanceOfSatisfying(PenstockException.class, e -> {
                assertThat(e.summary()).contains("table t, column note").doesNotContain("id =");
                assertThat(e.reason()).contains("id = 4711");
            });
        }
        commitAndLoad(put("t", "4711", "abcd"));

        loads.assertEqualToSource("t");
    }

    @Test
    void deletingARowWithSuchAKeyLetsTheLoadGoOn() {
        start("*code nvarchar(9)", put("t", "a"));
        server.commit(put("t", "b\0"), put("t", "c"));
        assertThatThrownBy(loads::load).hasMessageContaining("code = b<U+0000>");

        commitAndLoad(delete("t", "b\0"));

        loads.assertEqualToSource("t");
    }
}
