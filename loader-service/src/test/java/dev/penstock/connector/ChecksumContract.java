package dev.penstock.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.error.Pause;
import dev.penstock.loader.Loader;
import dev.penstock.loader.LoaderFixture;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RowChanges;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a source must do that is read by a cursor or by checksums, through a login with only SELECT. */
public abstract class ChecksumContract {
    private static final int ROWS = 3000;
    private static final String BY_CURSOR = "[{from: items, cursor: changed}]";

    protected final List<String> said = new ArrayList<>();
    protected LoaderFixture warehouse;
    private Connection owner;

    /** To an empty database, with every right. */
    protected abstract Connection connect();

    /** The keys of a login with only SELECT. */
    protected abstract String yaml();

    protected abstract void dropDatabase();

    @BeforeEach
    void fill() {
        warehouse = new LoaderFixture();
        owner = connect();
        execute("create table items (id int primary key, a varchar(20), b varchar(20), changed bigint)");
        execute(IntStream.rangeClosed(1, ROWS)
                .mapToObj(id -> "(%1$d, 'a%1$d', 'b%1$d', %1$d)".formatted(id))
                .collect(joining(", ", "insert into items values ", "")));
    }

    @AfterEach
    void drop() throws SQLException {
        owner.close();
        warehouse.close();
        dropDatabase();
    }

    protected void execute(String sql) {
        TestDatabase.execute(owner, sql);
    }

    protected Optional<Long> load(String tables) {
        return load(tables, "");
    }

    /** Each has a loader of its own, as after a restart. */
    private Optional<Long> load(String tables, String rest, String... reload) {
        said.clear();
        Pipeline pipeline =
                TestPipelines.read("name: sales\nsources: {shop: {" + yaml() + ", tables: " + tables + "}}\n" + rest);
        try (Loader loader = new Loader(pipeline, Sources.openAll(pipeline), warehouse.ledger(), said::add)) {
            return loader.load(new Loader.Request(Optional.empty(), List.of(reload)));
        }
    }

    private void assertEqualToSource(String table) {
        assertThat(warehouse.rows(table).stream().sorted())
                .isEqualTo(TestDatabase.rows(owner, "select * from " + table).stream()
                        .sorted()
                        .toList());
    }

    private void assertFewRowsMoved() {
        assertThat(said).noneMatch(line -> line.contains("whole")).anyMatch(line -> line.contains("checksums"));
    }

    @Test
    void aCursorMovesOnlyTheRowsPastIt() {
        load(BY_CURSOR);
        execute("update items set a = 'new', changed = 5000 where id <= 3");

        load(BY_CURSOR);

        assertThat(said).contains("items: 3 rows by changed, and all checksums match");
        assertThat(warehouse.manifest().table("items").changes()).isEqualTo(new RowChanges(0, 3, 0));
        assertEqualToSource("items");
        assertThat(load(BY_CURSOR)).isEmpty();
        assertThat(said).contains("items: 0 rows by changed, and all checksums match");
    }

    @Test
    void whatACursorMissesIsFoundByChecksums() {
        load(BY_CURSOR);
        for (String change : List.of(
                "update items set a = 'untouched clock' where id = 1",
                "update items set a = 'tie', changed = 3000 where id = 2",
                "update items set a = 'clock went back', changed = 1 where id = 3",
                "insert into items values (9001, 'no cursor', null, null)",
                "update items set id = 9002 where id = 4",
                "delete from items where id = 5",
                "update items set b = '' where id = 9001",
                "update items set b = null where id = 9001",
                "update items set b = 'NULL' where id = 9001",
                "update items set a = 'a6b', b = '6' where id = 6",
                "update items set a = upper(a) where id = 7",
                "update items set a = 'a8 ' where id = 8",
                "update items set a = case id when 9 then 'a10' else 'a9' end where id in (9, 10)")) {
            execute(change);

            assertThat(load(BY_CURSOR)).as(change).isPresent();

            assertFewRowsMoved();
            assertEqualToSource("items");
        }
    }

    @Test
    void aLateCommitIsNotLost() throws SQLException {
        load(BY_CURSOR);
        try (Connection slow = connect()) {
            TestDatabase.execute(slow, "begin; update items set a = 'late', changed = 4000 where id = 1");
            execute("update items set changed = 5000 where id = 2");
            load(BY_CURSOR);
            TestDatabase.execute(slow, "commit");
        }

        load(BY_CURSOR);

        assertThat(warehouse.rows("items")).contains("1|late|b1|4000");
    }

    @Test
    void aKeyedTableWithNoCursorMovesOnlyTheBucketsThatDiffer() {
        String tables = "[{from: items, load: compare}]";
        load(tables);
        execute("delete from items where id = 5");

        load(tables);

        assertThat(said)
                .anyMatch(line -> line.matches("items: \\d\\d rows from the 1 of 64 buckets whose checksums differed"));
        assertEqualToSource("items");

        execute("update items set a = 'restored', changed = 0");
        load(tables);
        assertThat(said).anyMatch(line -> line.contains("much of it has changed"));
        assertEqualToSource("items");
        assertThat(load(tables)).isEmpty();
        assertFewRowsMoved();

        load(tables, "", "items");
        assertThat(said).anyMatch(line -> line.contains("read whole, 2,999 rows"));
    }

    @Test
    void aKeyOfTextsMayBeRespelled() {
        execute("create table codes (shop varchar(9), code varchar(9), changed int, primary key (shop, code))");
        execute("insert into codes values ('n', 'ab', 1), ('na', 'b', 1), ('s', 'é', 1)");
        String tables = "[items, codes], cursor: changed";
        load(tables);
        execute("update codes set code = 'AB', changed = 2 where shop = 'n'");

        load(tables);

        assertFewRowsMoved();
        assertEqualToSource("codes");
    }

    @Test
    void aViewWhoseKeysAreRepeatedOrMissingStillLandsWhole() {
        execute("create view named as select a, b, changed from items");
        String tables = "[{from: named, key: [a], cursor: changed}]";
        load(tables);
        execute("update items set b = 'new' where id = 1");
        load(tables);
        assertFewRowsMoved();

        for (String change : List.of(
                "update items set a = 'a1', changed = 4000 where id = 2",
                "delete from items where id = 1",
                "update items set a = null where id = 3",
                "delete from items where id = 3")) {
            execute(change);
            load(tables);
            assertEqualToSource("named");
        }
    }

    @Test
    void keysThatAreOneOnceNormalizedBothStay() {
        execute("create table codes (code varchar(9) primary key, changed int)");
        execute("insert into codes values ('a', 1)");
        String tables = "[{from: codes, cursor: changed, normalize: {code: [trim]}}]";
        load(tables);
        execute("insert into codes values (' a', 0)");

        load(tables);

        assertThat(warehouse.rows("codes")).containsExactlyInAnyOrder("a|1", "a|0");
    }

    @Test
    void maskedValuesAreHashedOnlyWithASecret() {
        String tables = "[{from: items, cursor: changed, mask: {a: last4}}]";
        load(tables);
        assertThat(said).anyMatch(line -> line.contains("need `mask_key`"));
        assertThat(checksumTables()).isEmpty();

        List<String> sums = new ArrayList<>();
        for (String key : List.of("the first long secret", "the second long secret")) {
            load(tables, "mask_key: " + key);
            sums.add(warehouse
                    .database()
                    .value("select sum(_penstock_hash) from sales_raw."
                            + checksumTables().get(0)));
            load(tables, "mask_key: " + key);
            assertFewRowsMoved();
        }
        assertThat(sums).doesNotHaveDuplicates();
    }

    private List<String> checksumTables() {
        return warehouse
                .database()
                .rows("select tablename from pg_tables where tablename like '\\_penstock\\_checksums%'");
    }

    @Test
    void aCursorThatCannotWorkIsRefused() {
        execute("create table loose (changed int)");

        assertThatThrownBy(() -> load("[{from: items, cursor: a}]"))
                .hasMessageContaining("items.a is varchar(20), and cannot be a cursor");
        assertThatThrownBy(() -> load("[{from: loose, cursor: changed}]"))
                .hasMessageContaining("has a cursor and no key");
        assertThatThrownBy(() -> load("[items], cursor: chnaged")).hasMessageContaining("a column chnaged");
    }

    @Test
    void aFilterOnTheClockIsExplained() {
        load("[{from: items, where: \"changed > extract(year from now())\"}]");

        assertThat(said)
                .anyMatch(line -> line.contains("is removed from the table") && line.contains("`cursor: COLUMN`"));
    }

    /** Each transaction counts itself in `lanes`, so a run shows which ones it must hold. */
    @Test
    void everyRunEqualsTheSourceAtOneCommitWhileWritersGoOn() {
        execute("create table lanes (lane int primary key, commits int)");
        execute("insert into lanes values (0, 0), (1, 0), (2, 0)");
        String tables = "[{from: items, cursor: changed}, {from: lanes, load: compare}]";
        load(tables);
        Semaphore turns = new Semaphore(0);
        AtomicBoolean stop = new AtomicBoolean();
        List<List<Map.Entry<Integer, String>>> logs = Stream.<List<Map.Entry<Integer, String>>>generate(
                        CopyOnWriteArrayList::new)
                .limit(3)
                .toList();
        List<CompletableFuture<Void>> writers = IntStream.range(0, 3)
                .mapToObj(lane -> CompletableFuture.runAsync(
                        () -> write(lane, logs.get(lane), turns, stop), work -> new Thread(work).start()))
                .toList();
        try {
            for (int round = 0; round < 8; round++) {
                turns.release(15);
                load(tables);
                assertThat(warehouse.rows("items").stream().sorted()).isEqualTo(expected(logs));
            }
        } finally {
            stop.set(true);
            turns.release(3);
            writers.forEach(CompletableFuture::join);
        }
        load(tables);
        assertEqualToSource("items");
        assertThat(logs).allMatch(log -> log.size() > 3);
    }

    private List<String> expected(List<List<Map.Entry<Integer, String>>> logs) {
        Map<Integer, String> rows = new HashMap<>();
        IntStream.rangeClosed(1, ROWS).forEach(id -> rows.put(id, "%1$d|a%1$d|b%1$d|%1$d".formatted(id)));
        for (String lane : warehouse.rows("lanes")) {
            logs.get(lane.charAt(0) - '0').stream()
                    .limit(Long.parseLong(lane.substring(2)))
                    .forEach(write -> rows.put(write.getKey(), write.getValue()));
        }
        return rows.values().stream().filter(row -> !row.isEmpty()).sorted().toList();
    }

    /** A lane has keys of its own. The first keeps each transaction open for long. */
    private void write(int lane, List<Map.Entry<Integer, String>> log, Semaphore turns, AtomicBoolean stop) {
        Random random = new Random(lane);
        try (Connection writer = connect()) {
            writer.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            for (turns.acquireUninterruptibly(); !stop.get(); turns.acquireUninterruptibly()) {
                int id = 3 * random.nextInt(ROWS / 3 + 100) + lane + 1;
                long changed = random.nextBoolean() ? ROWS + log.size() : random.nextInt(ROWS);
                boolean deleted = random.nextInt(4) == 0;
                log.add(Map.entry(id, deleted ? "" : id + "|w" + log.size() + "|<null>|" + changed));
                TestDatabase.execute(
                        writer,
                        "begin; delete from items where id = " + id
                                + (deleted
                                        ? ""
                                        : "; insert into items values (%d, 'w%d', null, %d)"
                                                .formatted(id, log.size() - 1, changed))
                                + "; update lanes set commits = commits + 1 where lane = " + lane);
                Pause.of(Duration.ofMillis(lane == 0 ? 150 : random.nextInt(20)));
                TestDatabase.execute(writer, "commit");
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
