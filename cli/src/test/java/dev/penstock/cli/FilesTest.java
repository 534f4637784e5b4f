package dev.penstock.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.AdventureWorks;
import dev.penstock.testkit.TestParquet;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilesTest extends ProjectTest {
    private static final String CSV = "from: 't_{date}.csv', key: [id]";

    private void define(String table, String rest) {
        Project.write(
                project.file,
                "name: sales\nwarehouse: {%s}\nsources:\n  crm: {type: files, settle: 0s, tables: [{name: t, %s}]}\n%s"
                        .formatted(project.warehouse.yaml(), table, rest));
    }

    private Project.Result deliver(int day, String text) {
        Project.write(project.folder.resolve("t_2025-05-0" + day + ".csv"), text.replace(' ', '\n'));
        return project.run();
    }

    private Project.Result deliverParquet(int day, String query) throws IOException {
        Files.write(project.folder.resolve("t_2025-05-0" + day + ".parquet"), TestParquet.of(query));
        return project.run();
    }

    private static String rows(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).collect(joining(" ", "id ", ""));
    }

    @Test
    void anEmptySnapshotTakesNothingFromReadersUnlessThatIsAllowed() throws IOException {
        define(CSV, "");
        deliver(1, rows(3)).expect(0);

        assertThat(deliver(2, "id")
                        .expect(1)
                        .check("t: not_emptied")
                        .get("status")
                        .asText())
                .isEqualTo("failed");
        assertThat(deliver(3, "").expect(2).err()).contains("t_2025-05-03.csv: it is empty");
        assertThat(project.published("t")).hasSize(3);

        define(CSV + ", free_checks: {not_emptied: off}", "");
        project.run().expect(2);
        Files.delete(project.folder.resolve("t_2025-05-03.csv"));
        project.run().expect(0);
        assertThat(project.published("t")).isEmpty();
    }

    @Test
    void aSnapshotThatLostOverHalfIsHeldUntilItsFileIsTakenBack() throws IOException {
        define(CSV, "");
        deliver(1, rows(200)).expect(0);
        deliver(2, rows(100)).expect(0);

        assertThat(deliver(3, rows(49)).expect(1).out()).contains("it has only 49 rows, and readers have 100");

        Files.delete(project.folder.resolve("t_2025-05-03.csv"));
        project.run().expect(0);
        assertThat(project.published("t")).hasSize(100);
    }

    private List<String> history(String columns) {
        return project.warehouse.rows(
                "select id, " + columns + ", validfrom, validto from sales.t_history order by id, validfrom");
    }

    @Test
    void aHistoryStartsFromTheCorrectedFileAndFollowsItsColumns() {
        define(CSV + ", history: true", "");
        assertThat(deliver(1, "id,price 1,10 1,12 2,5").expect(2).err()).contains("line 3, column id", "id = 1");
        deliver(1, "id,price 1,10 2,5").expect(0);

        deliver(3, "id,price,colour 1,11.5,red 2,5,").expect(0);
        deliver(2, "ID;Price 1;11 2;5").expect(0);

        assertThat(history("price::float, colour"))
                .containsExactly(
                        "1|10|<null>|2025-05-01|2025-05-02",
                        "1|11|<null>|2025-05-02|2025-05-03",
                        "1|11.5|red|2025-05-03|<null>",
                        "2|5|<null>|2025-05-01|<null>");
        assertThat(project.published("t")).containsExactlyInAnyOrder("1|11.5|red", "2|5.0|<null>");
    }

    @Test
    void anEmptySnapshotClosesNoKeyEvenIfAFullOneFollows() throws IOException {
        define(CSV + ", history: true", "");
        deliver(1, "id,v 1,a 2,a 3,a").expect(0);

        deliver(2, "id,v").expect(1);
        deliver(3, "").expect(2);
        deliver(3, "id,v 1,a 2,a 3,b").expect(1);
        assertThat(history("v")).hasSize(3).allMatch(version -> version.endsWith("<null>"));

        Files.delete(project.folder.resolve("t_2025-05-02.csv"));
        project.run().expect(0);
        assertThat(history("v"))
                .containsExactly(
                        "1|a|2025-05-01|<null>",
                        "2|a|2025-05-01|<null>",
                        "3|a|2025-05-01|2025-05-03",
                        "3|b|2025-05-03|<null>");
    }

    @Test
    void oneFileMayHoldManySnapshots() {
        define("from: t_2025-05-01.csv, key: [id], snapshot_column: as_of, history: true", "");

        deliver(1, "id,v,as_of 1,a,30.4.2025 2,a,30.4.2025 1,b,31.5.2025").expect(0);

        assertThat(history("v"))
                .containsExactly("1|a|2025-04-30|2025-05-31", "1|b|2025-05-31|<null>", "2|a|2025-04-30|2025-05-31");
    }

    @Test
    void theExampleRunsWithNoSetUp() {
        String example =
                TestServers.checkout().resolve("examples/files/crm.yaml").toString();

        project.call("run", example).expect(0);

        assertThat(project.call(
                                "sql",
                                example,
                                "select string_agg(tier || ' ' || revenue, ', ' order by tier collate \"C\") from revenue_by_tier")
                        .expect(0)
                        .out())
                .contains("Unknown 18.90, bronze 42.00, gold 310.25, silver 195.50");
    }

    @Test
    void theOrderOfDayAndMonthIsRememberedUntilBothHaveBeenSeen() {
        define(CSV, "");
        assertThat(deliver(1, "id,day 1,03/04/2025 2,25/04/2025").expect(0).err())
                .contains("t: its files have the day before the month");
        deliver(2, "id,day 1,05/04/2025").expect(0);
        assertThat(project.published("t")).containsExactly("1|2025-04-05");

        deliver(3, "id,day 1,04/25/2025").expect(0);
        assertThat(deliver(4, "id,day 1,03/04/2025").expect(2).err()).contains("line 2, column day", "date_format");
        assertThat(project.published("t")).containsExactly("1|2025-04-25");

        define(CSV + ", format: {date_format: dd/MM/yyyy}", "");
        project.run().expect(0);
        assertThat(project.published("t")).containsExactly("1|2025-04-03");
    }

    @Test
    void soIsTheDecimalMark() {
        define(CSV + ", history: true", "");
        assertThat(deliver(1, "id\tn 1\t1.234 2\t2,5").expect(0).err()).contains("a decimal comma");
        deliver(2, "id\tn 1\t1.234 2\t3").expect(0);
        assertThat(deliver(3, "id,n 1,1.234 2,3").expect(2).err()).contains("line 2, column n", "decimal: comma");
        deliver(3, "id\tn 1\t1,234.0 2\t3").expect(0);
        assertThat(deliver(4, "id\tn 1\t1.234 2\t3").expect(2).err()).contains("line 2, column n", "decimal: comma");

        // A new column has every file read again, the doubtful one as it was read before.
        deliver(4, "id\tn\tnew 1\t1234\t 2\t3\t").expect(0);
        assertThat(history("n"))
                .containsExactly(
                        "1|1234.0|2025-05-01|<null>", "2|2.5|2025-05-01|2025-05-02", "2|3.0|2025-05-02|<null>");
    }

    @Test
    void rowsAboveAHeaderThatHasMovedAreNotTakenForTitles() {
        define(CSV, "");
        deliver(1, "id,v 1,a").expect(0);

        assertThat(deliver(2, "1,a id,v 2,b").expect(2).err()).contains("line 1", "stands above the header");
        assertThat(deliver(2, "Report id,v 2,b").expect(0).err()).contains("the header, which is on line 2");
    }

    @Test
    void anotherEncodingOrFormatIsRefusedByName() throws IOException {
        define("from: 't.*'", "");
        Path file = Files.writeString(project.folder.resolve("t.json"), "1\n2\n");
        assertThat(project.run().expect(2).err()).contains("t.json: it is JSON, and not named as JSON Lines");
        Files.delete(file);

        Files.writeString(project.folder.resolve("t.csv"), ",city\na,Łódź\n", Charset.forName("windows-1250"));
        assertThat(project.run().expect(2).err()).contains("t.csv: line 2, column 2", "encoding:");
        define("from: 't.*', format: {encoding: windows-1250}", "");
        project.run().expect(0);
        assertThat(project.published("t")).containsExactly("a|Łódź");
    }

    @Test
    void whatTheWarehouseWouldCutOrCannotHoldIsRefusedWithItsRow() throws IOException {
        String parquet = "from: 't_{date}.parquet', key: [id]";
        String query = "select 1 id, '%s'::timestamp_ns as seen, ['a' || %s] tags, timestamp '%s' as born";
        define(parquet, "");
        deliverParquet(1, query.formatted("1970-01-01 00:00:09.123456", "'\\u0000'", "2000-01-01"))
                .expect(0);

        assertThat(deliverParquet(2, query.formatted("1970-01-01", "'b'", "5000-01-01 (BC)"))
                        .expect(2)
                        .err())
                .contains("row 1", "column born", "4713 BC");
        assertThat(deliverParquet(2, query.formatted("1970-01-01", "chr(0)", "2000-01-01"))
                        .expect(2)
                        .err())
                .contains("row 1", "column tags", "NUL");
        assertThat(deliverParquet(2, query.formatted("1970-01-01 00:00:09.999999789", "'b'", "2000-01-01"))
                        .expect(2)
                        .err())
                .contains("row 1", "allow_rounding: [seen]");
        define(parquet + ", allow_rounding: [seen]", "");
        project.run().expect(0);
        assertThat(project.published("t")).containsExactly("1|1970-01-01 00:00:09.999999|[\"ab\"]|2000-01-01 00:00:00");
    }

    @Test
    void aNulInParquetIsRefusedWithItsRow() throws IOException {
        define("from: 't_{date}.parquet', key: [id]", "");

        Project.Result refused = deliverParquet(1, "from (values (1, 'x'), (7, 'ab' || chr(0) || 'cd')) v(id, note)")
                .expect(2);

        assertThat(refused.err()).contains("t_2025-05-01.parquet: row 2", "table t, column note", "id = 7", "NUL");
    }

    @Test
    void aLostColumnOrAnotherTypeWaitsForMigrate() throws IOException {
        define("from: 't_{date}.parquet', key: [id]", "");
        deliverParquet(1, "select 1::bigint id, 1.25::decimal(8,2) amount, 'x' note")
                .expect(0);

        assertThat(deliverParquet(2, "select 1 id, 1.2549::decimal(8,4) amount")
                        .expect(2)
                        .err())
                .contains("t.amount was decimal(8,2) and is now decimal(8,4)", "t.note was varchar and is gone");
        project.penstock("migrate").expect(0);

        assertThat(project.published("t")).containsExactly("1|1.2549");
        assertThat(project.run().expect(0).err()).contains("no changes");
    }

    @Test
    void newColumnsCanBeIgnored() {
        define(CSV, "");
        project.edit("settle: 0s", "settle: 0s, new_columns: ignore");
        deliver(1, "id,price 1,10").expect(0);

        deliver(2, "id,colour,price 1,red,11").expect(0);
        assertThat(project.published("t")).containsExactly("1|11");
        deliver(3, "id,price 1,12").expect(0);
        assertThat(project.published("t")).containsExactly("1|12");
    }

    @Test
    void reconcileAddsUpTheFile() {
        define(CSV, "checks: {t: [{reconcile: {sum: [price]}}]}");

        assertThat(deliver(1, "id,price 1,10.5 2, 3,2").expect(0).out())
                .contains("price: 12.5 here, 12.5 in the source");
    }

    @Test
    void theRawAdventureWorksFilesLoadThroughSettingsAlone() {
        AdventureWorks.assumePresent();
        StringBuilder tables = new StringBuilder();
        for (AdventureWorks.Table table : AdventureWorks.TABLES) {
            tables.append("      - {name: %s, from: '%s', key: %s, columns: {%s}}\n"
                    .formatted(
                            table.name(),
                            AdventureWorks.folder().resolve(table.name() + ".csv"),
                            table.key(),
                            table.fields().stream()
                                    .map(field ->
                                            field.name() + ": '" + field.type().replace("xml", "text") + "'")
                                    .collect(joining(", "))));
        }
        Project.write(project.file, """
                name: sales
                warehouse: {%s}
                sources:
                  erp:
                    type: files
                    format: {header: false, quoted: false, encoding: windows-1252}
                    tables:
                %s""".formatted(project.warehouse.yaml(), tables));

        project.run().expect(0);

        AdventureWorks.TABLES.forEach(
                table -> assertThat(project.published('"' + table.name() + '"')).hasSize((int) table.rowCount()));
        AdventureWorks.TOTALS.forEach((column, total) -> assertThat(project.warehouse.rows(
                        column.replaceAll("(.*)\\.(.*)", "select sum(\"$2\") from sales.\"$1\"")))
                .containsExactly(total));
        assertThat(project.warehouse.rows("select \"Description\" from sales.\"ProductDescription\""))
                .containsExactlyInAnyOrderElementsOf(AdventureWorks.TABLES.get(6).rows().stream()
                        .map(row -> row.get(1))
                        .toList());
    }
}
