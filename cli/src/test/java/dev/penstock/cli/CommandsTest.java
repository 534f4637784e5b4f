package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandsTest extends ProjectTest {
    private static final String ITEMS =
            "create table item (id int primary key, note text); insert into item values (1, E'a\\033[2Jb\\n'), (2, null)";

    @Test
    void everyCommandHasHelpWithAnExample() {
        for (String command : Main.commandLine().getSubcommands().keySet()) {
            assertThat(project.call(command, "--help").expect(0).out()).contains("Example:", "penstock " + command);
        }
        assertThat(project.call().expect(2).err()).contains("Commands:");
    }

    @Test
    void trackingPrintsWithoutAlteringAndIsSafeToRepeat() {
        project.source.execute(ITEMS);
        project.define("[item]", "");
        String file = project.file.toString();

        String script =
                project.call("tracking", "enable", file, "--print").expect(0).out();
        assertThat(project.call("tracking", "status", file).expect(2).out()).contains("not tracked");

        script.lines().filter(line -> !line.startsWith("--")).forEach(project.source::execute);
        assertThat(project.call("tracking", "enable", file).expect(0).out()).doesNotContain("NOT READY");

        project.call("tracking", "disable", file).expect(0);
        assertThat(
                        project.source.rows(
                                "select 1 from pg_publication union select 1 from pg_replication_slots where database = current_database()"))
                .isEmpty();
    }

    @Test
    void aUserWithOnlyTheDocumentedRightsCanRun() {
        project.prepare(ITEMS, "[item]", "");
        for (TestDatabase database : List.of(project.source, project.warehouse)) {
            String user = database.createRole();
            database.execute(
                    database == project.source
                            ? "alter role %1$s replication; grant select on item to %1$s".formatted(user)
                            : "grant create on database %s to %s"
                                    .formatted(database.value("select current_database()"), user));
            project.edit(
                    database.yaml(),
                    database.yaml()
                            .replaceFirst(
                                    "user: .*", "user: " + user + ", password: " + new StringBuilder(user).reverse()));
        }

        project.run().expect(0);
        project.runAfter("set synchronous_commit = off; insert into item values (3, 'c')")
                .expect(0);

        project.assertPublishedEqualsSource("item");
    }

    @Test
    void statusBeforeAnyRunCreatesNothing() {
        project.define("[item]", "");

        assertThat(project.penstock("status", "--json")
                        .expect(0)
                        .json()
                        .get("run")
                        .isNull())
                .isTrue();
        assertThat(project.penstock("sql", "select * from item").expect(2).err())
                .contains("no run has been published yet");
        assertThat(project.warehouse.rows("select 1 from pg_namespace where nspname = 'dq'"))
                .isEmpty();
    }

    @Test
    void aRunWithNothingNewMakesNoRunAndReadersSeeTheDocumentedNames() {
        project.prepare(ITEMS, "[item]", "");
        project.run("--label", "nightly 7").expect(0);

        JsonNode again = project.run().expect(0).json();

        assertThat(again.get("run").asInt()).isEqualTo(1);
        assertThat(again.get("label").asText()).isEqualTo("nightly 7");
        assertThat(project.warehouse.rows("""
                select f.run_id, f.verdict, l.audit_ts = a.audited_at, f.loaded_at <= l.published_at, c.check_name, c.failed_rows
                from sales._freshness f, dq.publish_log l, dq.audit_run a, dq.check_result c
                where c.pipeline = 'sales' and c.checked_at = a.audited_at"""))
                .containsExactlyInAnyOrder("1|passed|t|t|item: keys (id)|0", "1|passed|t|t|item: not_emptied|0");
        assertThat(project.penstock("sql", "select * from item order by id")
                        .out()
                        .lines())
                .containsExactly("id  note", " 1  a\\u001b[2Jb\\n", " 2  NULL");
    }

    @Test
    void theEmbeddedWarehouseKeepsItsDataAndLeavesNoServer() {
        project.prepare(ITEMS, "[item]", "");
        project.edit("warehouse: {" + project.warehouse.yaml() + "}", "");
        project.call("tracking", "enable", project.file.toString()).expect(0);

        project.run().expect(0);

        assertThat(project.penstock("sql", "select count(*) as n from item")
                        .expect(0)
                        .out()
                        .lines())
                .containsExactly("n", "2");
        assertThat(project.folder.resolve("home/postgres/server/data/postmaster.pid"))
                .doesNotExist();
    }
}
