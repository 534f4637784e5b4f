package dev.penstock.warehouse.postgres;

import static dev.penstock.store.TableWriter.GONE;
import static dev.penstock.store.TableWriter.PRESENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.store.Layout;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.store.Splitting;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestWarehouse;
import dev.penstock.warehouse.WarehouseContract;
import dev.penstock.warehouse.dialect.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The contract again, and more, in the layout that a loader writes on PostgreSQL. */
class CurrentAndPastTest extends WarehouseContract {
    private static final List<Column> COLUMNS = Stream.of("id", "code", "n")
            .map(name -> new Column(name, ColumnType.BIGINT))
            .toList();
    private static final List<String> ID = List.of("id");

    @Override
    protected TestWarehouse createDatabase() {
        return new TestDatabase();
    }

    @Override
    protected Layout layout() {
        return Layout.CURRENT_AND_PAST;
    }

    /** The table of one layout is the oracle for the other. Keys repeat, are NULL, and are changed for others. */
    @Test
    void anyTwoKeptRunsDifferAsTheyDoInOneTable() {
        Random random = new Random(17);
        List<RawSchema> both = List.of(raw, new RawSchema(warehouse.dialect(), "oracle"));
        List<List<String>> keys = List.of(ID, ID, List.of("code"), List.of());
        List<Long> kept = new ArrayList<>(List.of(0L));
        List<String> key = ID;
        for (long run = 1; run <= 40; run++) {
            List<String> before = key;
            List<String> now = random.nextInt(6) == 0 ? keys.get(random.nextInt(keys.size())) : before;
            key = now;
            boolean whole = random.nextInt(5) == 0;
            Supplier<String> small = () -> random.nextInt(6) == 0 ? null : "" + random.nextInt(3);
            List<String[]> rows = new ArrayList<>();
            for (int id : (whole ? random.ints(8, 0, 6) : random.ints(4, 0, 6).distinct()).toArray()) {
                rows.add(
                        whole
                                ? row("" + id, small.get(), small.get())
                                : row("" + id, small.get(), small.get(), random.nextInt(5) == 0 ? GONE : PRESENT));
                if (!whole && random.nextInt(5) == 0) {
                    rows.add(row("" + id, null, null, GONE));
                }
            }
            boolean expires = run > 2 && random.nextBoolean();
            if (expires) {
                kept.remove(kept.size() - 1);
            }
            List<List<Object>> answers = new ArrayList<>();
            for (RawSchema schema : both) {
                VersionedTable table =
                        schema.table(session.inTransaction(() -> schema.prepare(session, "t", COLUMNS, now)));
                TableWriter.Written written = write(table, run, writer -> {
                    if (!now.equals(before)) {
                        writer.changeKey();
                    }
                    return whole ? writer.compare(Rows.of(rows)) : writer.delta(ID, Rows.of(rows));
                });
                List<Object> answer = new ArrayList<>(List.of(written.opened(), written.closed()));
                RowChanges counted = table.changes().count(session, run - 1, run);
                assertThat(written.changes().orElse(counted)).isEqualTo(counted);
                schema.deleteVersionsBetween(session, "t", kept.get(kept.size() - 1), run);
                for (long since : kept) {
                    answer.add(Stream.of(
                                    table.rowsAt(since),
                                    table.changes().added(since, run),
                                    table.changes().added(since, Math.max(since, kept.get(kept.size() - 1))))
                            .map(query -> database.rows(query).stream().sorted().toList())
                            .toList());
                }
                answers.add(answer);
            }
            assertThat(answers.get(0)).as("run %d", run).isEqualTo(answers.get(1));
            kept.add(run);
        }
    }

    @Test
    void aChangedRowStaysInItsPageAndIsFoundWithoutAScan() {
        VersionedTable table = prepare("t", COLUMNS, ID);
        write(table, 1, writer -> writer.compare("select i as id, i as code, 0 as n from generate_series(1, 50000) i"));
        String page = "select (ctid::text::point)[0] from sales_raw.t where id = 7 and _penstock_removed is null";
        List<String> before = database.rows(page);
        write(
                table,
                2,
                writer -> writer.delta(ID, Rows.of(List.of(row("7", "7", "1", PRESENT), row("0", "0", "0", PRESENT)))));

        String added = table.changes().added(1, 2);
        assertThat(database.rows(page)).isEqualTo(before);
        assertThat(database.rows(added)).containsExactlyInAnyOrder("7|7|1", "0|0|0");
        assertThat(database.rows("explain " + added)).noneMatch(line -> line.contains("Seq Scan on _penstock_current"));
    }

    @Test
    void everyRunReadsTheSameAfterEachStepOfTheUpgradeAlsoThroughAUsersView() {
        RawSchema old = raw.as(Layout.ONE_TABLE);
        VersionedTable table = old.table(session.inTransaction(() -> old.prepare(session, "t", COLUMNS, ID)));
        compare(table, 1, row("1", "1", "1"), row("2", "2", "2"), row(null, "3", "3"));
        compare(table, 2, row("1", "1", "9"), row(null, "3", "3"), row(null, "3", "3"));
        session.execute("create view mine as select * from sales_raw.t");
        List<String> versions = database.rows("select * from mine");

        Splitting splitting = new Splitting(session, warehouse.dialect(), table.name());
        for (Runnable step : List.<Runnable>of(
                splitting::begin,
                () -> splitting.moveFrom(0),
                () -> splitting.moveFrom(0),
                splitting::refuseOpenRows,
                splitting::end)) {
            assertThat(splitting.isDone()).isFalse();
            session.useTransaction(step);
            assertThat(database.rows("select * from mine")).containsExactlyInAnyOrderElementsOf(versions);
            assertThat(database.rows("select * from sales_raw.t")).containsExactlyInAnyOrderElementsOf(versions);
        }

        VersionedTable split = raw.table(table.shape());
        assertThat(splitting.isDone()).isTrue();
        assertThatThrownBy(() -> session.execute("insert into sales_raw.t (_penstock_added) values (1)"))
                .hasMessageContaining("penstock_own_rows");
        assertThat(database.rows(split.changes().added(1, 2)))
                .containsExactlyInAnyOrder("1|1|9", "<null>|3|3", "<null>|3|3");
        write(split, 3, writer -> writer.delta(ID, Rows.of(List.<String[]>of(row("1", "1", "10", PRESENT)))));
        assertThat(database.rows("select * from mine where id = 1"))
                .containsExactlyInAnyOrder("1|2|1|1|1", "2|3|1|1|9", "3|<null>|1|1|10");
    }
}
