package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.pipeline.DatabaseSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The transform here is a script that does with psql what dbt does. */
@DisabledOnOs(OS.WINDOWS)
class TransformTest extends ProjectTest {
    private static final String BUILD = """
            echo "$PENSTOCK_RUN" >> calls; echo "$PENSTOCK_FULL_REFRESH" > refreshed
            psql -v ON_ERROR_STOP=1 "$URL" <<SQL
            set client_min_messages = warning; create schema if not exists marts;
            drop view if exists marts.staged cascade; create view marts.staged as select * from $PENSTOCK_NEXT_SCHEMA.orders;
            drop table if exists marts.total cascade; create table marts.total as select sum(100 / amount) as s from marts.staged;
            SQL
            """;

    @BeforeEach
    void prepare() {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "psql"))),
                "psql is not installed");
        DatabaseSpec warehouse = project.warehouse.spec();
        Project.write(project.folder.resolve("build.sh"), BUILD);
        Project.write(
                project.folder.resolve(".env"),
                "PGUSER=%s\nPGPASSWORD=%s\nAPI_TOKEN=t0k/en-value\n"
                        .formatted(warehouse.user(), warehouse.password().reveal()));
        project.prepare(
                "create table orders (id int primary key, amount int, note text); insert into orders values (1, 10, 'a')",
                "[orders]",
                """
                  marts: {type: warehouse, tables: [marts.total]}
                transform: {command: [sh, build.sh], full_refresh: true, env: {URL: "postgresql://%s"}}
                checks: {total: [range: {column: s, max: 50}]}""".formatted(warehouse.address()));
    }

    private List<String> lines(String file) throws IOException {
        return Files.readAllLines(project.folder.resolve(file));
    }

    private void script(String text) {
        Project.write(project.folder.resolve("build.sh"), text);
    }

    private void assertEnded(String pidFile) throws IOException {
        long pid = Long.parseLong(lines(pidFile).get(0));
        // One that has ended stays listed, with no command, until its new parent has noticed.
        await().until(() -> ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isEmpty());
    }

    @Test
    void anExcludedColumnGoesFromWhatItWroteAndTheRestIsNamed() {
        script(BUILD.replace("as s from", "as s, max(note) || '-noted' as last_note from"));
        project.run().expect(0);
        project.penstock("pin", "march").expect(0);
        script(BUILD);
        project.edit("[orders]", "[{from: orders, exclude: [note]}]");
        project.call("tracking", "enable", project.file.toString()).expect(0);
        assertThat(project.run().expect(2).err()).contains("what the transform has made of them", "`mask`");

        // The first finds that the transform's table loses a column, which takes a yes of its own.
        project.penstock("migrate").expect(2);
        Project.Result migrated = project.penstock("migrate").expect(0);

        assertThat(project.warehouse.rows("select s, last_note from sales_march.total"))
                .containsExactly("10|<null>");
        assertThat(migrated.err())
                .contains("total.last_note, orders.note: erased", "Earlier runs keep the other columns of total");
    }

    @Test
    void whatItWritesIsAuditedAndPublishedWithWhatItRead() throws IOException {
        project.run().expect(0);
        assertThat(project.published("total")).containsExactly("10");
        project.run().expect(0);
        assertThat(lines("calls")).containsExactly("1");

        project.runAfter("insert into orders values (2, 1, 'b')").expect(1);
        assertThat(project.published("orders")).hasSize(1);

        Path script = project.folder.resolve("build.sh");
        script(Files.readString(script).replace("100 /", "10 /"));
        project.run().expect(0);
        assertThat(project.published("total")).containsExactly("11");

        project.run("--reload", "total").expect(0);
        assertThat(lines("calls")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void itsViewsSurviveANewColumnAndDoNotStandInTheWayOfALostOne() {
        project.run().expect(0);
        project.warehouse.execute("create view marts.own as select note from sales_next.orders");
        project.runAfter("alter table orders add extra int").expect(0);
        assertThat(project.warehouse.rows("select * from marts.own")).containsExactly("a");

        project.source.execute("alter table orders drop note");

        assertThat(project.penstock("migrate").expect(0).err()).contains("marts.own stood on sales_next.orders");
        assertThat(project.warehouse.rows("select * from marts.staged")).containsExactly("1|10|<null>");
    }

    @Test
    void aFailureHoldsTheRunForGoodAndIsTriedAgain() throws IOException {
        project.run().expect(0);
        project.runAfter("insert into orders values (2, 0, 'b')").expect(1);

        assertThat(project.penstock("show").out()).contains("sh ended with exit status 3", "division by zero");
        assertThat(project.penstock("release", "2", "--reason", "why not")
                        .expect(2)
                        .err())
                .contains("incomplete");
        assertThat(project.run().expect(1).json().get("run").asInt()).isEqualTo(2);
        assertThat(lines("calls")).hasSize(3);

        project.runAfter("delete from orders where id = 2").expect(0);
    }

    @Test
    void itsOutputIsCutAndHoldsNoSecret() {
        script("""
                seq 1 100000
                printf '\\033[31mred\\033[0m \\000 %s t0k%%2Fen-value Password=typed; x://me:typed@host %s\\n' "$API_TOKEN" "$PGPASSWORD" >&2
                exit 1""");

        Project.Result held = project.run().expect(1);

        assertThat(held.check("transform: can be built").get("detail").asText())
                .hasSizeLessThan(8100)
                .endsWith("100000\nred  **** **** Password=****; x://me:****@host ****");
    }

    @Test
    void itGetsNoSecretOfPenstocksOrOfAPipelineFileUnlessEnvNamesIt() throws IOException {
        Files.writeString(
                project.folder.resolve(".env"),
                """
     SHOP=%s
     HOOK=http://127.0.0.1:9/hook
     HR=jdbc:postgresql://127.0.0.1:9/hr?password=hunter2
     TABLE=orders
     PENSTOCK_OPERATOR_TOKENS=ann=hunter3
     KAFKA_SASL_PASSWORD=hunter4
     """.formatted(project.source.spec().password().reveal()),
                StandardOpenOption.APPEND);
        Project.write(project.folder.resolve("hr.yaml"), "{name: hr, sources: {hr: {url: '${HR}'}}}");
        Project.write(project.folder.resolve("broken.yaml"), "{");
        project.edit(
                project.source.yaml(),
                project.source.yaml().replace(project.source.spec().password().reveal(), "${SHOP}"));
        project.edit("[orders]", "['${TABLE}']");
        project.edit("checks:", "alerts: [{webhook: '${HOOK}', events: [published]}]\nchecks:");
        script("env | cut -d= -f1 > given; exit 1");

        assertThat(project.run().expect(1).out())
                .contains("not given HOOK, HR, KAFKA_SASL_PASSWORD, PENSTOCK_OPERATOR_TOKENS, SHOP. If it needs one");
        assertThat(lines("given"))
                .contains("API_TOKEN", "PGPASSWORD", "TABLE", "PATH")
                .doesNotContain("SHOP", "HOOK", "HR", "PENSTOCK_OPERATOR_TOKENS", "KAFKA_SASL_PASSWORD");

        project.edit("env: {", "env: {HR: '${HR}', ");
        script("echo \"$HR\" > given; echo \"reading $HR\"; exit 1");

        assertThat(project.run().expect(1).out()).contains("reading ****").doesNotContain("HR, ");
        assertThat(lines("given")).containsExactly("jdbc:postgresql://127.0.0.1:9/hr?password=hunter2");
    }

    @Test
    void nothingThatItStartedOutlivesItOrItsTimeOut() throws IOException {
        script("sleep 600 & echo $! > left; exit 1");
        project.run().expect(1);
        assertEnded("left");

        script("trap '' TERM; (sleep 600 & echo $! > orphan); echo begun; sleep 600 & echo $! > child; wait");
        project.edit("command:", "timeout: 2s, command:");

        assertThat(project.run()
                        .expect(1)
                        .check("transform: can be built")
                        .get("detail")
                        .asText())
                .contains("stopped at its `timeout` of 2s", "begun");
        assertEnded("child");
        assertEnded("orphan");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aLoaderThatIsKilledTakesItsCommandAlongAndTheNextOneRunsItAgain() throws Exception {
        Path script = project.folder.resolve("build.sh");
        script("if [ -e hang ]; then rm hang; sleep 600 & echo $! > p; mv p child; wait; fi\n"
                + Files.readString(script));
        project.run().expect(0);
        Files.createFile(project.folder.resolve("hang"));
        Process loader = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "run",
                        project.file.toString(),
                        "--reload",
                        "total")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(project.folder.resolve("child")));
        } finally {
            loader.destroyForcibly();
        }

        assertEnded("child");
        project.run().expect(0);
        assertThat(lines("calls")).containsExactly("1", "2");
    }

    @Test
    void aCommandThatOutlivedItsLoaderIsEndedBeforeTheNextOneStartsAndNoOtherProcessIs() throws IOException {
        project.run().expect(0);
        Process left = new ProcessBuilder("sleep", "600").start();
        try {
            long started = left.info().startInstant().orElseThrow().toEpochMilli();
            project.warehouse.execute("update dq.transform set recipe = '" + left.pid() + "@" + (started - 1000) + "'");
            project.run().expect(0);
            assertThat(left.isAlive()).isTrue();

            project.warehouse.execute("update dq.transform set recipe = '" + left.pid() + "@" + started + "'");
            project.run().expect(0);
            await().until(() -> !left.isAlive());
        } finally {
            left.destroyForcibly();
        }
    }

    @Test
    void aCommandThatCannotRunIsNamed() {
        project.edit("[sh, build.sh]", "[./no-such-tool]");
        assertThat(project.run().expect(1).out()).contains("no-such-tool");

        project.edit("[./no-such-tool]", "dbt build");
        assertThat(project.run().expect(2).err()).contains("sales.yaml:6", "[dbt, build]");
    }

    private static final String AT_MOST = "orders: range (amount)";

    private void limitAmounts() {
        project.edit("checks: {", "checks: {orders: [range: {column: amount, max: 100}], ");
        project.run().expect(0);
    }

    @Test
    void itNeverReadsRowsThatFailTheirChecksUnlessAPersonReleasesJustThose() throws IOException {
        limitAmounts();
        assertThat(project.runAfter("insert into orders values (2, 999, 'b')")
                        .expect(1)
                        .check(AT_MOST)
                        .get("failedRows")
                        .asInt())
                .isOne();
        project.runAfter("insert into orders values (3, 50, 'c')").expect(1);
        assertThat(lines("calls")).containsExactly("1");
        assertThat(project.penstock("release", "2", "--reason", "it is right")
                        .expect(2)
                        .err())
                .contains("Look at run 3");

        project.source.execute("insert into orders values (4, 888, 'd')");
        project.penstock("release", "3", "--reason", "it is right").expect(0);

        assertThat(
                        project.warehouse.rows(
                                "select run_id, verdict, s, count(*) from sales._freshness, sales.total, sales.orders group by 1, 2, 3"))
                .containsExactly("4|released|12|3");
        assertThat(project.run().expect(1).check(AT_MOST).get("failedRows").asInt())
                .isEqualTo(2);
        project.penstock("accept", "5", "--check", AT_MOST, "--reason", "both are")
                .expect(0);
        assertThat(project.published("orders")).hasSize(4);
        assertThat(lines("calls")).containsExactly("1", "4", "6");
    }

    @Test
    void afterAHeldRunItIsToldWhatToForgetOrWaitsForAPerson() throws IOException {
        project.run().expect(0);
        project.runAfter("insert into orders values (2, 1, 'b')").expect(1);
        project.runAfter("update orders set amount = 50 where id = 2").expect(0);
        assertThat(lines("refreshed")).containsExactly("orders");
        project.runAfter("update orders set amount = 25 where id = 2").expect(0);
        assertThat(lines("refreshed")).containsExactly("");

        project.edit("full_refresh: true, ", "");
        project.penstock("rollback", "--reason", "25 is wrong").expect(0);
        project.penstock("resume", "--reason", "fixed").expect(0);
        assertThat(project.runAfter("update orders set amount = 20 where id = 2")
                        .expect(1)
                        .out())
                .contains("may have kept rows of orders", "penstock migrate");
        assertThat(lines("calls")).hasSize(4);
        project.penstock("migrate").expect(0);
        assertThat(project.published("total")).containsExactly("15");
    }
}
