package dev.penstock.warehouse;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.store.Layout;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.ColumnType.Kind;
import dev.penstock.table.TableName;
import dev.penstock.testkit.ReferenceHistory;
import dev.penstock.testkit.TestWarehouse;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import dev.penstock.warehouse.dialect.Locks;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.UserTables;
import dev.penstock.warehouse.jdbc.Row;
import dev.penstock.warehouse.jdbc.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every warehouse must do. Each dialect's test inherits it. */
public abstract class WarehouseContract {
    private static final List<Column> ITEM =
            List.of(new Column("id", ColumnType.of(Kind.INTEGER)), new Column("label", ColumnType.TEXT));
    private static final List<String> KEY = List.of("id");

    protected TestWarehouse database;
    protected Warehouse warehouse;
    protected Session session;
    protected RawSchema raw;

    protected abstract TestWarehouse createDatabase();

    protected Layout layout() {
        return Layout.ONE_TABLE;
    }

    @BeforeEach
    void connect() {
        database = createDatabase();
        warehouse = Warehouse.open(database.spec());
        session = warehouse.database().open();
        raw = new RawSchema(warehouse.dialect(), "sales_raw", layout());
    }

    @AfterEach
    void disconnect() {
        if (database != null) {
            session.close();
            warehouse.close();
            database.close();
        }
    }

    @Test
    void aUsersTablesAreDescribedWithTheirKeysAndReadAtOneMoment() {
        session.execute("create schema marts");
        session.execute("create table marts.parent (a int not null, b int not null, primary key (b, a))");
        session.execute("create table marts.child (x int, y int, foreign key (y, x) references marts.parent (b, a))");
        session.execute("create view marts.seen as select x from marts.child");
        TableName parent = new TableName("marts", "parent");
        TableName child = new TableName("marts", "child");
        UserTables users = warehouse.dialect().userTables();

        List<UserTables.Entry> entries = users.entries(session);
        Map<TableName, UserTables.Description> described = users.describe(session, Set.of(parent, child));

        assertThat(entries)
                .containsExactly(
                        new UserTables.Entry(child, UserTables.Kind.TABLE),
                        new UserTables.Entry(parent, UserTables.Kind.TABLE),
                        new UserTables.Entry(new TableName("marts", "seen"), UserTables.Kind.VIEW));
        assertThat(described.get(parent).key()).containsExactly("b", "a");
        assertThat(described.get(child))
                .isEqualTo(new UserTables.Description(
                        List.of(
                                new Column("x", ColumnType.of(Kind.INTEGER)),
                                new Column("y", ColumnType.of(Kind.INTEGER))),
                        List.of(),
                        List.of(new UserTables.Reference(List.of("y", "x"), parent, List.of("b", "a"), true))));
        session.useTransaction(() -> {
            users.holdStill(session, entries);
            assertThat(session.count("select count(*) from marts.child")).isZero();
            warehouse.database().use(other -> other.execute("insert into marts.parent values (1, 2)"));
            assertThat(session.count("select count(*) from marts.parent")).isZero();
        });
    }

    @Test
    void theCanonicalHashesOfEveryTypeEqualTheReference() {
        Map<String, List<String>> samples = new LinkedHashMap<>();
        samples.put("boolean", List.of("t", "f"));
        samples.put("smallint", List.of("0", "-10"));
        samples.put("integer", List.of("100"));
        samples.put("bigint", List.of("-9223372036854775808"));
        samples.put("decimal(20,10)", List.of("0", "100", "-0.5", "10.0100", "0.0000000001"));
        samples.put("decimal(5,0)", List.of("1000"));
        samples.put("real", List.of("0.1", "-0", "3.4e38"));
        samples.put("double", List.of("0.1", "0.30000000000000004", "-0", "0", "-1e-300"));
        samples.put("char(4)", List.of("a   ", " b  "));
        samples.put("varchar", List.of("", " ", "NULL", "né 😀", "a;1:b;", "x".repeat(9000) + "y"));
        samples.put("binary", List.of("\\x", "\\x00ff"));
        samples.put("date", List.of("0001-01-01", "2025-03-30"));
        samples.put("time(6)", List.of("00:00:00", "02:30:10.50"));
        samples.put("timestamp(0)", List.of("2020-10-20 10:00:00"));
        samples.put("timestamp(6)", List.of("2025-03-30 00:00:00", "2025-03-30 02:30:00.000010"));
        samples.put("timestamptz(6)", List.of("2025-03-30 02:30:00.5+05:30", "2025-01-01 00:00:00+00"));
        samples.put("uuid", List.of("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"));
        samples.put("json", List.of("{\"a\": 1}"));
        CanonicalHashes hashes = new CanonicalHashes(warehouse.dialect());

        samples.forEach((typeName, values) -> {
            ColumnType type = ColumnType.parse(typeName);
            List<Column> columns =
                    List.of(new Column("Wert'é", type), new Column("absent", type), new Column("id", ColumnType.TEXT));
            VersionedTable table = prepare("of " + typeName, columns, List.of());
            compare(
                    table,
                    1,
                    values.stream().map(value -> row(value, null, "7")).toArray(String[][]::new));
            String query = "select %s, %s, %s from (%s) t"
                    .formatted(
                            hashes.hashdiff("t", columns),
                            hashes.hashKey("t", columns),
                            hashes.surrogateKey("t", List.of(columns.get(0), columns.get(2))),
                            table.rowsAt(1));

            assertThat(database.rows(query))
                    .as(typeName)
                    .containsExactlyInAnyOrderElementsOf(values.stream()
                            .map(value -> ReferenceHistory.canonical(value, type))
                            .map(text -> ReferenceHistory.hashdiff(Map.of("Wert'é", text, "id", "7")) + "|"
                                    + ReferenceHistory.hashKey(Arrays.asList(text, null, "7")) + "|"
                                    + ReferenceHistory.surrogateKey(List.of(text), "7"))
                            .toList());
        });
        // The manual's example, as sha256sum gives it.
        assertThat(ReferenceHistory.hashdiff(Map.of("price", "10.5", "Name", "né")))
                .isEqualTo("a6de19d30216d1066b702d50158e3a9e3947e6d3118b77f994ab91e315ff9e68");
    }

    @Test
    void everyRunOfARandomHistoryReadsBackAsItWasWritten() {
        Random random = new Random(20250301);
        VersionedTable table = prepare("item", ITEM, KEY);
        String[] labels = {"a", "A", "a ", " a", "", null};
        List<Map<Integer, String>> history = new ArrayList<>(List.of(new TreeMap<>()));
        for (int run = 1; run <= 25; run++) {
            Map<Integer, String> state = new TreeMap<>(history.get(run - 1));
            List<String[]> changes = new ArrayList<>();
            for (int id : random.ints(5, 0, 12).distinct().toArray()) {
                boolean gone = random.nextInt(4) == 0;
                String label = gone ? null : labels[random.nextInt(labels.length)];
                state.remove(id);
                if (!gone) {
                    state.put(id, label);
                }
                changes.add(row("" + id, label, gone ? TableWriter.GONE : TableWriter.PRESENT));
            }
            List<String[]> whole = state.entrySet().stream()
                    .map(entry -> row("" + entry.getKey(), entry.getValue()))
                    .toList();
            write(
                    table,
                    run,
                    writer -> random.nextBoolean()
                            ? writer.delta(KEY, Rows.of(changes))
                            : writer.compare(Rows.of(whole)));
            history.add(state);
        }

        for (int run = 1; run < history.size(); run++) {
            Map<Integer, String> after = history.get(run);
            assertThat(database.rows(table.rowsAt(run)))
                    .containsExactlyInAnyOrderElementsOf(after.entrySet().stream()
                            .map(entry -> entry.getKey() + "|" + requireNonNullElse(entry.getValue(), "<null>"))
                            .toList());
            assertThat(table.changes().count(session, run - 1, run))
                    .as("run %d", run)
                    .isEqualTo(difference(history.get(run - 1), after));
        }
    }

    private static RowChanges difference(Map<Integer, String> before, Map<Integer, String> after) {
        return new RowChanges(
                after.keySet().stream().filter(id -> !before.containsKey(id)).count(),
                after.keySet().stream()
                        .filter(id -> before.containsKey(id) && !Objects.equals(before.get(id), after.get(id)))
                        .count(),
                before.keySet().stream().filter(id -> !after.containsKey(id)).count());
    }

    @Test
    void compareByKeyWritesOnlyTheRowsThatCameWentOrChanged() {
        VersionedTable table = prepare("item", ITEM, KEY);
        compare(table, 1, row("1", "same"), row("2", "gone"), row("3", "a"), row("4", null), row("5", null));
        String next =
                "select 1 as id, 'same' as label union all select 3, 'a ' union all select 4, '' union all select 5, null union all select 6, 'new'";

        TableWriter.Written written =
                session.inTransaction(() -> new TableWriter(session, table, 2, 1).compareByKey(next));

        assertThat(List.of(written.opened(), written.closed())).containsExactly(3L, 3L);
        assertThat(database.rows(table.rowsAt(2)))
                .containsExactlyInAnyOrder("1|same", "3|a ", "4|", "5|<null>", "6|new");
    }

    @Test
    void compareCountsDuplicates() {
        VersionedTable table = prepare("item", ITEM, List.of());

        compare(table, 1, row("1", "a"), row("1", "a"), row("2", null));
        compare(table, 2, row("1", "a"), row("2", null), row("2", null));
        TableWriter.Written again = compare(table, 3, row("2", null), row("1", "a"), row("2", null));

        assertThat(database.rows(table.rowsAt(1))).containsExactlyInAnyOrder("1|a", "1|a", "2|<null>");
        assertThat(database.rows(table.rowsAt(2))).containsExactlyInAnyOrder("1|a", "2|<null>", "2|<null>");
        assertThat(again.changedRows()).isFalse();
    }

    @Test
    void valuesThatRunTogetherAlikeOrDifferOnlyAtTheEndAreChanges() {
        VersionedTable table =
                prepare("pair", List.of(new Column("a", ColumnType.TEXT), new Column("b", ColumnType.TEXT)), List.of());
        String longText = "x".repeat(9000);
        List<String[]> versions = List.of(
                row("ab", "c"),
                row("a", "bc"),
                row(null, "x"),
                row("x", null),
                row("x", ""),
                row("x", "NULL"),
                row("x", longText + "1"),
                row("x", longText + "2"));

        for (int i = 0; i < versions.size(); i++) {
            assertThat(compare(table, i + 1, versions.get(i)).opened())
                    .as("version %d", i)
                    .isEqualTo(1);
        }
    }

    @Test
    void oddNamesAndTextStayAsTheyAre() {
        List<Column> columns = Stream.of("select", "Unit: Price", "a\"b", "x]y", "what?")
                .map(name -> new Column(name, ColumnType.of(Kind.VARCHAR, 50)))
                .toList();
        VersionedTable table = prepare("Order Lines", columns, List.of("select"));

        compare(table, 1, row("k", "1", "2", "3", "4"));
        write(
                table,
                2,
                writer -> writer.delta(
                        List.of("select"),
                        Rows.of(List.<String[]>of(
                                row("k", "tab\tline\r\n", "\\N", "'; --", "日本😀", TableWriter.PRESENT)))));

        assertThat(database.rows(table.rowsAt(2))).containsExactly("k|tab\tline\r\n|\\N|'; --|日本😀");
    }

    @Test
    void keysAndValuesThatDifferOnlyInCaseOrBlanksAreDifferent() {
        ColumnType text = ColumnType.of(Kind.VARCHAR, 80);
        List<String> key = List.of("code");
        VersionedTable table = prepare("box", List.of(new Column("code", text), new Column("label", text)), key);
        List<String> others = List.of("K", "k ", "k".repeat(79) + "1", "k".repeat(79) + "2");
        compare(table, 1, others.stream().map(code -> row(code, "other")).toArray(String[][]::new));

        int run = 1;
        for (String label : List.of("oak box", "Oak Box", " Oak Box", " Oak Box ")) {
            Rows change = Rows.of(List.<String[]>of(row("k", label, TableWriter.PRESENT)));
            write(table, ++run, writer -> writer.delta(key, change));

            assertThat(database.rows(table.rowsAt(run))).hasSize(5).contains("k|" + label);
        }
    }

    /** The first values are hours that Berlin's clocks skip and repeat, or the ends of a type's range. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean        | t                                    | f
            smallint       | -32768                               | 32767
            bigint         | 9223372036854775807                  | 9223372036854775806
            decimal(38,10) | -9999999999999999999999999999.0000000001 | 0.0000000001
            real           | 1.0000001                            | 1.0000002
            double         | 0.30000000000000004                  | 0.3
            char(3)        | 😀😀😀                               | 😀😀😁
            binary(8)      | \\x61                                | \\x6100
            binary         | \\x                                  | \\x00
            date           | 0001-01-01                           | 1582-10-10
            time(6)        | 23:59:59.999999                      | 23:59:59.999998
            timestamp(6)   | 2025-03-30 02:30:00                  | 2025-03-30 03:30:00
            timestamp(6)   | 2025-10-26 02:30:00                  | 2025-10-26 02:30:00.000001
            timestamptz(6) | 2025-10-26 00:30:00+00               | 2025-10-26 01:30:00+00
            uuid           | 6f9619ff-8b86-d011-b42d-00c04fc964ff | 6f9619ff-8b86-d011-b42d-00c04fc964fe
            """)
    void aValueLandsExactlyByEitherWayInAndItsNeighbourIsAChange(String typeName, String value, String neighbour) {
        Column column = new Column("v", ColumnType.parse(typeName));
        List<Column> columns = List.of(ITEM.get(0), column);
        VersionedTable table = prepare("sample", columns, KEY);
        List<Function<String, Function<TableWriter, TableWriter.Written>>> waysIn = List.of(
                text -> writer -> writer.compare(Rows.of(List.<String[]>of(row("1", text)))),
                text -> writer -> writer.delta(KEY, Rows.of(List.<String[]>of(row("1", text, TableWriter.PRESENT)))));

        int run = 0;
        for (var wayIn : waysIn) {
            for (String text : row(value, neighbour, null)) {
                assertThat(write(table, ++run, wayIn.apply(text)).opened()).isEqualTo(1);
                for (var again : waysIn) {
                    assertThat(write(table, ++run, again.apply(text)).changedRows())
                            .isFalse();
                }
                String holds =
                        text == null ? "is null" : "= " + warehouse.dialect().literal(text, column.type());
                assertThat(database.rows("select id from (" + table.rowsAt(run) + ") as t where v " + holds))
                        .containsExactly("1");
            }
        }
        assertThat(prepare("sample", columns, KEY).shape()).isEqualTo(table.shape());
    }

    @Test
    void aNewTypeIsANewColumnAndOldRunsStillRead() {
        VersionedTable narrow = prepare("price", List.of(new Column("amount", ColumnType.decimal(8, 2))), List.of());
        compare(narrow, 1, row("1.25"));
        VersionedTable wide = prepare("price", List.of(new Column("amount", ColumnType.decimal(12, 4))), List.of());
        compare(wide, 2, row("1.2549"));

        assertThat(database.rows(narrow.rowsAt(1))).containsExactly("1.25");
        assertThat(database.rows(wide.rowsAt(2))).containsExactly("1.2549");
    }

    @Test
    void aQueryIsDescribedAndComparedLikeAnyOtherInput() {
        VersionedTable item = prepare("item", ITEM, KEY);
        compare(item, 1, row("1", "a"), row("2", "b"));
        String query = "with i as (" + item.rowsAt(1) + ") select id * 2 as twice from i -- doubled";

        List<Column> columns = warehouse.dialect().tables().describe(session, query);
        VersionedTable model = prepare("model", columns, List.of());
        write(model, 1, writer -> writer.compare(query));

        assertThat(columns).containsExactly(new Column("twice", ColumnType.of(Kind.INTEGER)));
        assertThat(database.rows(model.rowsAt(1))).containsExactlyInAnyOrder("2", "4");
        assertThat(write(model, 2, writer -> writer.compare(query)).changedRows())
                .isFalse();
    }

    @Test
    void anHourThatTheJvmsZoneSkipsIsShownAsItIsStored() {
        VersionedTable table =
                prepare("moment", List.of(new Column("at", ColumnType.parse("timestamp(6)"))), List.of());
        compare(table, 1, row("2025-03-30 02:30:00.5"));

        assertThat(session.<String>read(table.rowsAt(1), result -> result.next() ? Row.shown(result, 1) : "no row"))
                .isEqualTo("2025-03-30 02:30:00.5");
    }

    @Test
    void aLimitKeepsTheQuerysOrder() {
        VersionedTable item = prepare("item", ITEM, KEY);
        compare(item, 1, row("2", "b"), row("1", "a"), row("4", "d"), row("3", "c"));

        assertThat(database.rows(warehouse.dialect().limit(item.rowsAt(1) + " order by id desc", 2)))
                .containsExactly("4|d", "3|c");
    }

    @Test
    void lengthCountsCharactersAndTrailingBlanks() {
        String text = warehouse.dialect().literal("😀a  ", ColumnType.TEXT);

        assertThat(database.value("select " + warehouse.dialect().length(text))).isEqualTo("4");
    }

    @Test
    void aPersonsQueryFindsViewsByTheirBareNamesAndCannotWrite() {
        VersionedTable item = prepare("item", ITEM, KEY);
        compare(item, 1, row("1", "a"), row("2", "b"));
        warehouse.dialect().tables().createSchemaIfMissing(session, "sales");
        warehouse.dialect().views().create(session, new TableName("sales", "item"), item.rowsAt(1));

        assertThat(asReader("select count(*) from item order by 1")).containsExactly("2");
        assertThat(asReader("/* mine */ with a as (select id from item) select max(id) from a"))
                .containsExactly("2");
        assertThat(asReader("with item as (select 7 as id) select id from item"))
                .containsExactly("7");
        assertThatThrownBy(() -> asReader("delete from sales_raw.item")).hasMessageContaining("read");
        assertThat(database.rows(item.rowsAt(1))).hasSize(2);
    }

    private List<String> asReader(String query) {
        session.beginSnapshot();
        try {
            return session.list(warehouse.dialect().asReader(session, "sales", query), row -> row.text(1));
        } finally {
            session.rollBack();
        }
    }

    @Test
    void deletingAStretchOfRunsKeepsWhatItsNeighboursNeed() {
        VersionedTable table = prepare("item", ITEM, KEY);
        compare(table, 1, row("1", "one"), row("2", "from 1 to 2"));
        compare(table, 2, row("1", "two"), row("2", "from 1 to 2"));
        compare(table, 3, row("1", "three"), row("2", "from 3 on"));
        compare(table, 4, row("1", "four"), row("2", "from 3 on"));

        assertThat(raw.deleteVersionsBetween(session, "item", 1, 4)).isEqualTo(2);
        assertThat(database.rows(table.rowsAt(1))).containsExactlyInAnyOrder("1|one", "2|from 1 to 2");
        assertThat(database.rows(table.rowsAt(4))).containsExactlyInAnyOrder("1|four", "2|from 3 on");
    }

    @Test
    void anInputThatFailsHalfWayLeavesNothingAndThePoolWorksOn() {
        VersionedTable table = prepare("item", ITEM, KEY);
        AtomicInteger served = new AtomicInteger();
        Rows failing = () -> {
            if (served.incrementAndGet() > 20_000) {
                throw new IllegalStateException("the source went away");
            }
            return row("" + served.get(), "label");
        };

        assertThatThrownBy(() -> write(table, 1, writer -> writer.compare(failing)))
                .hasMessage("the source went away");
        session.close();
        session = warehouse.database().open();

        assertThat(database.rows(table.rowsAt(1))).isEmpty();
        assertThat(compare(table, 1, row("1", "a")).opened()).isEqualTo(1);
    }

    @Test
    void aLockHasOneHolderAndEndsWithItsSession() {
        assumeTrue(warehouse.dialect().locks().isPresent(), "This warehouse has no locks");
        Locks locks = warehouse.dialect().locks().orElseThrow();
        try (Session other = warehouse.database().open()) {
            assertThat(locks.tryLock(other, "sales load")).isTrue();
            assertThat(locks.tryLock(session, "sales load")).isFalse();
            assertThat(locks.tryLock(session, "sales audit")).isTrue();

            locks.endHolder(session, "sales load");

            await().until(() -> locks.tryLock(session, "sales load"));
        }
    }

    protected VersionedTable prepare(String name, List<Column> columns, List<String> key) {
        return raw.table(session.inTransaction(() -> raw.prepare(session, name, columns, key)));
    }

    protected TableWriter.Written compare(VersionedTable table, long run, String[]... rows) {
        return write(table, run, writer -> writer.compare(Rows.of(List.of(rows))));
    }

    protected TableWriter.Written write(
            VersionedTable table, long run, Function<TableWriter, TableWriter.Written> work) {
        return session.inTransaction(() -> {
            TableWriter writer = new TableWriter(session, table, run, 1);
            TableWriter.Written written = work.apply(writer);
            writer.index(List.of(table.shape().key()));
            return written;
        });
    }

    protected static String[] row(String... values) {
        return values;
    }
}
