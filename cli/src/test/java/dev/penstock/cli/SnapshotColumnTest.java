package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A database table that holds many snapshots. */
class SnapshotColumnTest extends ProjectTest {
    private static final String STOCK = """
            create table stock (as_of timestamptz, sku text, units int, primary key (as_of, sku));
            insert into stock values ('2025-05-01 06:00Z', 'a', 1), ('2025-05-01 06:00Z', 'b', 2), ('2025-05-03 06:00Z', 'a', 3)""";

    private List<String> history() {
        return project.warehouse.rows(
                "select sku, units, extract(day from validfrom), extract(day from validto) from sales.stock_history"
                        + " where as_of = validfrom order by sku, validfrom");
    }

    @Test
    void onlyTheSnapshotsThatChangedAreReadAndTheHistoryOutlastsThem() {
        project.start(STOCK, "[{from: stock, snapshot_column: AS_OF, history: true}]", "publish: {keep: 1ms}");

        Project.Result late = project.runAfter(
                        "insert into stock values ('2025-05-02 06:00Z', 'a', 3), ('2025-05-02 06:00Z', 'b', 2)")
                .expect(0);
        assertThat(late.err())
                .contains("2 changed keys", "snapshot of 2025-05-02")
                .doesNotContain("2025-05-01", "2025-05-03");
        project.runAfter("delete from stock").expect(0);

        assertThat(history()).containsExactly("a|1|1|2", "a|3|2|<null>", "b|2|1|3");
        assertThat(project.published("stock")).containsExactly("2025-05-03 06:00:00+00|a|3");
        assertThat(project.warehouse.rows(
                        "select table_name from information_schema.tables where table_schema = 'sales'"))
                .containsExactlyInAnyOrder("_freshness", "stock", "stock_history", "stock_snapshots");
        project.runAfter("insert into stock values ('2025-05-04 06:00Z', 'c', 9)")
                .expect(0);
        assertThat(history()).containsExactly("a|1|1|2", "a|3|2|4", "b|2|1|3", "c|9|4|<null>");
    }

    @Test
    void withoutHistoryTheTableIsItsNewestSnapshotAndHistoryCanComeLater() {
        project.start(STOCK, "[{from: stock, snapshot_column: as_of}]", "");
        project.runAfter("delete from stock where units = 3").expect(0);
        assertThat(project.warehouse.rows("select sku from sales.stock")).containsExactlyInAnyOrder("a", "b");

        project.edit("as_of}", "as_of, history: true}");
        project.run().expect(0);

        assertThat(history()).containsExactly("a|1|1|<null>", "b|2|1|<null>");
    }

    @Test
    void aRepeatedKeyOrAMissingDateHoldsTheRunUntilItIsFixed() {
        project.prepare(
                "create table stock (id serial primary key, as_of date, sku text, units int);"
                        + "insert into stock (as_of, sku, units) values ('2025-05-01', 'a', 1), ('2025-05-01', 'a', 2), (null, 'b', 3)",
                "[{from: stock, snapshot_column: as_of, key: [sku], history: {ignore: [id]}}]",
                "");

        assertThat(project.run().expect(1).out()).contains("rows whose as_of is NULL");
        assertThat(project.runAfter("update stock set as_of = '2025-05-02' where id = 3")
                        .expect(1)
                        .out())
                .contains("the snapshot of 2025-05-01 has a key more than once", "(sku) = (a)");
        project.runAfter("delete from stock where id = 2").expect(0);

        assertThat(history()).containsExactly("a|1|1|2", "b|3|2|<null>");
    }

    @Test
    void aPastSnapshotThatIsDeletedInPartsStaysWholeUnlessAPersonCallsItACorrection() {
        project.start(STOCK, "[{from: stock, snapshot_column: as_of, history: true}]", "");

        assertThat(project.runAfter("delete from stock where sku = 'b'")
                        .expect(0)
                        .err())
                .contains("has lost 1 row in the source", "--reload stock");
        project.runAfter("insert into stock values ('2025-05-04 06:00Z', 'a', 3)")
                .expect(0);
        assertThat(history()).containsExactly("a|1|1|3", "a|3|3|<null>", "b|2|1|3");

        project.run("--reload", "stock").expect(0);
        assertThat(history()).containsExactly("a|1|1|3", "a|3|3|<null>");
    }
}
