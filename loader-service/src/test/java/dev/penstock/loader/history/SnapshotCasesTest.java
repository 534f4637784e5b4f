package dev.penstock.loader.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestParquet;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Sequences of snapshots that tools of this kind get wrong. */
class SnapshotCasesTest {
    private final Rig rig = new Rig(new TestDatabase());

    @AfterEach
    void disconnect() {
        rig.close();
    }

    private void define(String settings, String rest) {
        rig.define("{name: t, from: 't_{date}.csv', " + settings + "}", rest);
    }

    private void drop(int day, String text) {
        rig.write("t_2025-05-0" + day + ".csv", text.replace('/', '\n') + "\n");
    }

    /** Loads a file for each day from the first on, one run each. */
    private void publish(String... files) {
        for (int i = 0; i < files.length; i++) {
            drop(i + 1, files[i]);
            assertThat(rig.run()).isTrue();
        }
    }

    private List<String> history(String columns) {
        return rig.database.rows("select " + columns + ", extract(day from validfrom), extract(day from validto)"
                + " from sales.t_history order by 1, validfrom");
    }

    private List<String> failedChecks() {
        return rig.database.rows("select check_name from dq.check_result where status <> 'passed'"
                + " and run_id = (select max(run_id) from dq.run)");
    }

    @Test
    void aKeyThatVanishesIsClosedOnceAndOneThatReturnsStartsAnewAfterAGap() {
        define("key: [id], vault: {hub: thing}", "");

        publish("id,v/1,x/2,y/3,z", "id,v/2,y");
        List<String> loadedFirst = rig.published("sat_t");
        rig.clock.advance(Duration.ofDays(1));
        drop(3, "id,v/1,x/2,y");
        drop(4, "id,v/1,x/2,y");
        rig.run();

        assertThat(history("id, v")).containsExactly("1|x|1|2", "1|x|3|<null>", "2|y|1|<null>", "3|z|1|2");
        assertThat(
                        rig.database.rows(
                                "select id, s.effective_date from sales.sat_t s join sales.hub_thing using (thing_hk) where is_deleted"))
                .containsExactlyInAnyOrder("1|2025-05-02", "3|2025-05-02");
        assertThat(rig.published("sat_t"))
                .as("with their load dates")
                .containsAll(loadedFirst)
                .hasSize(6);
    }

    @Test
    void nullEmptyTextCaseAndBlanksAllMakeVersions() {
        define("key: [id], history: true, columns: {v: text}", "");

        publish(
                "id,v/1,",
                "id,v/1,555",
                "id,v/1,",
                "id,v/1,\"\"",
                "id,v/1,NULL",
                "id,v/1,oak box",
                "id,v/1,Oak Box",
                "id,v/1,\" Oak Box\"",
                "id,v/1,\" Oak Box \"");

        assertThat(rig.database.rows("select v from sales.t_history order by validfrom"))
                .containsExactly("<null>", "555", "<null>", "", "NULL", "oak box", "Oak Box", " Oak Box", " Oak Box ");
        assertThat(rig.database.rows("select count(distinct hashdiff) from sales.t_history"))
                .containsExactly("8");
        assertThat(rig.published("t")).containsExactly("1| Oak Box ");
    }

    @Test
    void nullEmptyTextAndTheWordNullStayApartInParquet() {
        rig.define("{name: t, from: 't_{date}.parquet', key: [id], history: true}", "");
        List<String> notes = List.of("null", "''", "'NULL'");
        for (int i = 0; i < notes.size(); i++) {
            rig.write(
                    "t_2025-05-0" + (i + 1) + ".parquet",
                    TestParquet.of("select 1 as id, cast(" + notes.get(i) + " as text) as note"));
        }

        assertThat(rig.run()).isTrue();

        assertThat(history("id, note")).containsExactly("1|<null>|1|2", "1||2|3", "1|NULL|3|<null>");
        assertThat(rig.database.rows("select distinct hashdiff from sales.t_history"))
                .hasSize(3);
    }

    @Test
    void longValuesThatDifferAtTheEndAndValuesThatWouldJoinAlikeStayApart() {
        define("key: [id], history: true", "");
        String key = "k".repeat(79);
        String note = "n".repeat(8999);

        publish(
                "id,a,b/%s1,%sx,b/%s2,ab,c".formatted(key, note, key),
                "id,a,b/%s1,%sy,b/%s2,a,bc".formatted(key, note, key));

        assertThat(history("right(id, 1), right(a, 2)"))
                .containsExactly("1|nx|1|2", "1|ny|2|<null>", "2|ab|1|2", "2|a|2|<null>");
    }

    @Test
    void aNewColumnIsNullInOldVersionsAndMakesNoneWhileItIsEmpty() {
        define("key: [id], dimension: dim", "");

        publish("id,price/1,10/2,20", "id,price,colour/1,11,red/2,20,");

        assertThat(history("id, price, colour"))
                .containsExactly("1|10|<null>|1|2", "1|11|red|2|<null>", "2|20|<null>|1|<null>");
        assertThat(rig.published("dim")).hasSize(4);
    }

    @Test
    void aLateSnapshotIsSplicedInAndAVersionHasTheIgnoredValuesOfItsFirst() {
        define("key: [id], history: {ignore: [at]}", "");
        drop(1, "id,v,at/1,a,10/2,s,10");
        drop(3, "id,v,at/1,c,30/2,t,30");
        rig.run();

        drop(2, "id,v,at/1,b,20/2,t,20");
        rig.run();
        drop(1, "id,v,at/1,a,11/2,s,10");
        rig.run();

        assertThat(history("id, v, at"))
                .containsExactly("1|a|11|1|2", "1|b|20|2|3", "1|c|30|3|<null>", "2|s|10|1|2", "2|t|20|2|<null>");
        assertThat(rig.published("t")).containsExactlyInAnyOrder("1|c|30", "2|t|30");
    }

    @Test
    void aRepeatedOrNullKeyWritesNoHistoryAndTheCorrectedFileNeedsNoRepair() {
        define("key: [shop, till], history: true, columns: {shop: text, till: int}", "");

        drop(1, "shop,till,v/N,1,x/N,1,y/N,2,z");
        assertThatThrownBy(rig::load).hasMessageMatching("(?s).*N.{1,12}1.*");
        drop(1, "shop,till,v/N,,x");
        assertThatThrownBy(rig::load).hasMessageContaining("till");
        assertThat(rig.database.rows("select * from sales_raw.t_history")).isEmpty();
        publish("shop,till,v/N,1,x/N,2,z");

        assertThat(history("till, v")).containsExactly("1|x|1|<null>", "2|z|1|<null>");
    }

    @Test
    void anEmptiedOrHalvedSnapshotHoldsLaterRunsTooUnlessThatIsAllowed() {
        define("key: [id], history: true", "");
        String hundred = IntStream.range(0, 100).mapToObj(id -> "/" + id).collect(joining("", "id", ""));
        publish(hundred);

        drop(2, "id");
        assertThat(rig.run()).isFalse();
        drop(3, hundred);
        assertThat(rig.run()).isFalse();
        assertThat(failedChecks()).containsExactly("t_snapshots: no snapshot emptied");
        drop(2, hundred.substring(0, hundred.indexOf("/49")));
        assertThat(rig.run()).isFalse();
        rig.delete("t_2025-05-02.csv");
        assertThat(rig.run()).isTrue();
        assertThat(history("id")).hasSize(100).allMatch(version -> version.endsWith("|1|<null>"));

        define("key: [id], history: true, free_checks: {not_emptied: off}", "");
        drop(4, "id");
        assertThat(rig.run()).isTrue();
        assertThat(history("id")).hasSize(100).allMatch(version -> version.endsWith("|1|4"));
    }

    @Test
    void aBadSnapshotHoldsTheRunThoughANewerOneIsGoodButAPublishedVersionIsNotJudgedAgain() {
        define("key: [id], history: true", "");
        publish("id,v/1,-1/2,5");
        define(
                "key: [id], history: true",
                "checks: {t: [{range: {column: v, min: 0}, name: positive, where: t.id < 9}]}");

        drop(2, "id,v/1,1/2,-5/9,-9");
        drop(3, "id,v/1,1/2,5");
        assertThat(rig.run()).isFalse();
        assertThat(failedChecks()).containsExactly("t: positive in past versions");
        drop(2, "id,v/1,1/2,5/9,-9");

        assertThat(rig.run()).isTrue();
        assertThat(history("id, v")).containsExactly("1|-1|1|2", "1|1|2|<null>", "2|5|1|<null>", "9|-9|2|3");
    }

    @Test
    void aBadValueInAnIgnoredColumnIsFoundThoughItsVersionIsStillActive() {
        define("key: [id], history: {ignore: [at]}", "checks: {t: [not_null: at]}");
        drop(1, "id,v,at/1,a,/2,a,1");
        drop(2, "id,v,at/1,a,2/2,a,2");
        assertThat(rig.run()).isFalse();
        assertThat(failedChecks()).containsExactly("t: not_null (at) in past versions");

        drop(1, "id,v,at/1,a,1/2,a,1");
        assertThat(rig.run()).isTrue();
        drop(3, "id,v,at/1,a,3/2,b,");
        assertThat(rig.run()).isFalse();
        assertThat(failedChecks()).containsExactly("t: not_null (at)");
    }

    @Test
    void theFreeChecksFindOverlapsAndASecondActiveVersion() {
        define("key: [id], history: true", "");
        publish("id,v/1,a/2,a");
        drop(2, "id,v/1,a/2,b");
        long run = rig.load().orElseThrow();

        rig.database.execute(
                "insert into %s (id, validfrom, _penstock_added, _penstock_inserted) values (1, '2025-05-02', %d, %2$d)"
                        .formatted(((TestDatabase) rig.database).currentOf("sales_raw.t_history"), run));

        assertThat(rig.auditAndPublish()).isFalse();
        assertThat(failedChecks())
                .containsExactlyInAnyOrder("t_history: no_overlap (validfrom, validto)", "t_history: one_active (id)");
    }

    @Test
    void aLoadWaitsForTheVerdictBeforeItAndAClockThatGoesBackEndsNoVersionEarly() {
        rig.define("{name: t, from: t.csv, key: [id], history: true}", "");
        rig.write("t.csv", "id,v\n1,a\n");
        rig.load();
        rig.write("t.csv", "id,v\n1,b\n");

        assertThatThrownBy(rig::load).isInstanceOf(VerdictAwaited.class);
        rig.auditAndPublish();
        rig.clock.advance(Duration.ofDays(-1));

        assertThat(rig.run()).isTrue();
        assertThat(rig.published("t_history"))
                .anyMatch(row -> row.startsWith("1|a|2025-03-01 00:00:00|2025-03-01 00:00:00.000001|"));
    }
}
