package dev.penstock.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.check.kind.Kinds;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of check on four tables that were alike when published: one still good, one bad, one NULL, one empty. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CheckKindsTest {
    private static final List<String> TABLES = List.of("good", "bad", "nulls", "emptied");

    /** The kind; its settings, or the name of the free check; then the status and failing rows on each table. */
    private static final List<List<String>> KINDS = """
            keys             | keys (n)                                   | passed 0 | failed 3 | failed 2 | passed 0
            not_emptied      | not_emptied                                | passed 0 | passed 0 | passed 0 | failed 2
            not_null         | [n, parent]                                | passed 0 | failed 1 | failed 2 | passed 0
            unique           | [s]                                        | passed 0 | failed 3 | passed 0 | passed 0
            references       | {columns: [parent], table: parents}        | passed 0 | failed 2 | passed 0 | passed 0
            unknown_member   | {column: n}                                | passed 0 | failed 3 | passed 0 | passed 0
            accepted_values  | {column: s, values: [ab, cd]}              | passed 0 | failed 3 | passed 0 | passed 0
            range            | {column: n, min: 0.5, max: 2}              | passed 0 | failed 3 | passed 0 | passed 0
            expression       | n > 0                                      | passed 0 | failed 3 | failed 2 | passed 0
            pattern          | {column: s, regex: '^[a-z]\\w$'}           | passed 0 | failed 3 | passed 0 | passed 0
            pattern          | {column: s, like: '__'}                    | passed 0 | failed 3 | passed 0 | passed 0
            length           | {column: s, min: 2, max: 2}                | passed 0 | failed 3 | passed 0 | passed 0
            no_overlap       | {from: since, to: until}                   | passed 0 | failed 2 | failed 2 | passed 0
            unchanged        | published                                  | passed 0 | failed 5 | failed 4 | failed 2
            sql              | "select id from {{ ref('T') }} where n < 0" | passed 0 | failed 3 | passed 0 | passed 0
            row_count        | {min: 1, max: 2}                           | passed 0 | failed   | passed 0 | failed
            row_count_change | {max_drop: 1, max_growth: 10%}             | passed 0 | failed   | passed 0 | failed
            deleted_share    | {max: 50%}                                 | passed 0 | failed 2 | failed 2 | failed 2
            freshness        | {column: at, max_age: 1d}                  | passed 0 | failed   | error    | error
            aggregate        | {of: sum(n), min: 3, max: 3}               | passed 0 | failed   | error    | error
            equal_aggregates | {of: sum(n), table: good}                  | passed 0 | failed   | error    | error
            reconcile        | {sum: [fee, n]}                            | passed 0 | failed   | passed 0 | passed 0
            anomaly          | {of: avg(n), min_runs: 3}                  | passed 0 | failed   | error    | error
            """.lines()
            .map(line -> Stream.of(line.split("\\|", -1)).map(String::strip).toList())
            .toList();

    private static final int FREE_KINDS = 2;

    private final Project project = new Project();
    private Project.Result result;

    @BeforeAll
    void audit() {
        String ddl = TABLES.stream().map("""
                create table %1$s (id int primary key, n int, s text, parent int, since date, until date, at timestamptz, fee numeric);
                insert into %1$s values (1, 1, 'ab', 1, '2025-01-01', '2025-02-01', now(), 1.10), (2, 2, 'cd', 1, '2025-02-01', null, now(), 1);
                """::formatted).collect(joining());
        String checks = TABLES.stream()
                .map(table -> "  " + table + ":\n"
                        + KINDS.stream()
                                .skip(FREE_KINDS)
                                .map(kind -> "    - {name: c%d, %s: %s}\n"
                                        .formatted(
                                                KINDS.indexOf(kind),
                                                kind.get(0),
                                                kind.get(1).replace("'T'", "'" + table + "'")))
                                .collect(joining()))
                .collect(joining());
        project.start(
                ddl + "create table parents (id int primary key); insert into parents values (1)",
                TABLES.stream()
                        .map(table -> "{from: " + table + ", key: [n]}")
                        .collect(joining(", ", "[parents, ", "]")),
                "checks:\n" + checks);
        project.runAfter("insert into parents values (2)").expect(0);
        project.runAfter("insert into parents values (3)").expect(0);
        // A warehouse that spoils values is what reconcile is there to catch.
        project.warehouse.execute("""
                create function spoil() returns trigger language plpgsql as 'begin new.fee := 0; return new; end';
                create trigger spoil before insert on %s for each row execute function spoil()""".formatted(project.warehouse.currentOf("sales_raw.bad")));

        result = project.runAfter("""
                delete from bad;
                insert into bad select id, -1, 'X  ', parent, since::date, until::date, now() - interval '2 days', 1
                from (values (1, 42, '2025-01-01', '2025-03-01'), (3, 42, '2025-02-01', '2025-04-01'), (4, null, '2025-04-01', null))
                    as v(id, parent, since, until);
                update nulls set n = null, s = null, parent = null, since = null, until = null, at = null, fee = null;
                delete from emptied""").expect(1);
    }

    @AfterAll
    void dropDatabases() {
        project.close();
    }

    static Stream<Arguments> cells() {
        return KINDS.stream()
                .flatMap(kind -> TABLES.stream()
                        .map(table -> Arguments.of(
                                kind.get(0),
                                table,
                                table + ": "
                                        + (KINDS.indexOf(kind) < FREE_KINDS ? kind.get(1) : "c" + KINDS.indexOf(kind)),
                                kind.get(2 + TABLES.indexOf(table)))));
    }

    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("cells")
    void givesTheRightResult(String kind, String table, String name, String expected) {
        JsonNode check = result.check(name);

        assertThat((check.get("status").asText() + " " + check.get("failedRows").asText("")).strip())
                .as("%s on %s: %s", kind, table, check)
                .isEqualTo(expected);
    }

    @Test
    void theSqlThatShowGivesReturnsJustTheFailingRows() {
        List<JsonNode> failed = project.penstock("show", "--json")
                .json()
                .get("checks")
                .valueStream()
                .filter(check -> check.get("failedRows").asInt() > 0 && check.hasNonNull("sql"))
                .toList();

        assertThat(failed).hasSizeGreaterThan(15).allSatisfy(check -> {
            assertThat(project.warehouse.rows(check.get("sql").asText()))
                    .hasSize(check.get("failedRows").asInt());
            assertThat(check.get("sample")).hasSize(check.get("failedRows").asInt());
        });
    }

    @Test
    void anEmptyTableShowsThatNothingWasExaminedOrMeasured() {
        assertThat(result.check("emptied: c2").get("examinedRows").asInt(-1)).isZero();
        assertThat(result.check("emptied: c3").get("examinedRows").asInt(-1)).isZero();
        for (String table : List.of("nulls", "emptied")) {
            assertThat(result.check(table + ": c18").get("detail").asText()).contains("nothing to measure");
        }
        assertThat(project.published("emptied")).hasSize(2);
    }

    @Test
    void everyKindIsTestedHereAndHasARowInTheManual() throws IOException {
        List<String> kinds = Kinds.all().stream()
                .map(kind -> kind.getAnnotation(JsonTypeName.class).value())
                .toList();
        String manual = Files.readString(TestServers.checkout().resolve("docs/checks.md"));

        // The last three come only with snapshots or dbt, and are tested with those.

        assertThat(Stream.concat(
                        KINDS.stream().map(kind -> kind.get(0)),
                        Stream.of("past_versions", "snapshot_sizes", "dbt_test")))
                .hasSameElementsAs(kinds);
        assertThat(kinds).allSatisfy(kind -> assertThat(manual).contains("\n| `" + kind + "` |"));
    }
}
