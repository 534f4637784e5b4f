package dev.penstock.loader.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.TestDatabase;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a load costs, in the rows that PostgreSQL says it read and wrote in the derived tables. */
class HistoryCostTest {
    private static final int KEYS = 150;
    private static final int CHANGED = 5;
    private static final String SETTINGS = "name: people, key: [id], dimension: dim_person, vault: {hub: person}";

    private final Rig rig = new Rig(new TestDatabase());

    @AfterEach
    void disconnect() {
        rig.close();
    }

    @Test
    void theHundredthSnapshotCostsWhatTheSecondDid() {
        rig.define("{" + SETTINGS + ", from: 'people_{date}.csv'}", "");
        drop(1, 1, 1);
        rig.run();
        drop(2, 2, 1);
        long second = costOfALoad();
        for (int day = 3; day < 100; day++) {
            drop(day, day, day);
        }
        rig.run();
        drop(100, 100, 99);

        long hundredth = costOfALoad();

        assertThat(rig.published("people_history")).hasSizeGreaterThan(95 * KEYS);
        assertThat(second).isGreaterThan(KEYS);
        assertThat(hundredth).isLessThan(second * 3 / 2);
    }

    @Test
    void theHistoryOfRunsCostsWhatTheChangeDoes() {
        rig.define("{" + SETTINGS + ", from: people.csv}", "");
        rig.write("people.csv", rows(20_000, 1, 1));
        rig.run();
        rig.write("people.csv", rows(20_000, 2, 1));

        assertThat(costOfALoad()).isBetween((long) CHANGED, 100L * CHANGED);
        assertThat(rig.published("people_history")).hasSize(20_000 + CHANGED);
    }

    private void drop(int day, int few, int many) {
        rig.write("people_" + LocalDate.of(2025, 1, 1).plusDays(day) + ".csv", rows(KEYS, few, many));
    }

    /** The first few keys have one value, and the rest another. */
    private static String rows(int keys, int few, int many) {
        return IntStream.range(0, keys)
                .mapToObj(id -> id + "," + (id < CHANGED ? few : many) + "\n")
                .collect(joining("", "id,visits\n", ""));
    }

    private long costOfALoad() {
        rig.database.execute("vacuum analyze");
        long before = rowsTouched();
        assertThat(rig.load()).isPresent();
        long cost = rowsTouched() - before;
        assertThat(rig.auditAndPublish()).isTrue();
        return cost;
    }

    /** A session reports its figures for certain only as it ends. */
    private long rowsTouched() {
        String others = "select pg_terminate_backend(pid) from pg_stat_activity"
                + " where datname = current_database() and application_name = 'penstock'";
        while (!rig.database.rows(others).isEmpty()) {
            Thread.onSpinWait();
        }
        return Long.parseLong(rig.database.rows("""
                select sum(seq_tup_read + n_tup_ins + n_tup_upd + n_tup_del
                           + (select sum(idx_tup_read) from pg_stat_user_indexes i where i.relid = t.relid))
                from pg_stat_user_tables t
                where coalesce((select relname from pg_inherits join pg_class c on c.oid = inhparent where inhrelid = t.relid), relname)
                    in ('people_history', 'dim_person', 'hub_person', 'sat_people')""").get(0));
    }
}
