package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.text.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Guarantees are broken as a warehouse could break them: by triggers that change what Penstock writes. */
class SelfTestTest extends ProjectTest {
    private static final String TABLES = """
            create table items (id int primary key, price numeric, tags text[]);
            insert into items select id, id / 7.0, '{a,NULL}' from generate_series(1, 3000) as id;
            """;

    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages", "tables"})
    void passesAndLeavesEverythingAsItWas(String gate) {
        project.start(TABLES, "[public.items]", "publish: {gate: " + gate + "}");
        project.source.execute("delete from items where id = 1");
        List<String> before = everything();

        Project.Result result = project.penstock("doctor", "--selftest").expect(0);

        assertThat(result.err()).contains("under the " + gate + " gate");
        assertThat(result.out())
                .containsSubsequence(
                        "1,000 rows of items",
                        "many rows",
                        "verified",
                        "whole",
                        "a real moment",
                        "exact",
                        "once",
                        "forward",
                        "closed on doubt",
                        "true records",
                        "clean-up");
        assertThat(everything()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void triesTablesThatAnotherToolWrites(boolean alone) {
        project.source.execute(TABLES);
        project.warehouse.execute(
                "create schema marts; create table marts.returns as select id, 'x' as why from generate_series(1, 20) as id");
        Project.write(project.file, """
                name: sales
                warehouse: {%s}
                sources:
                  marts: {type: warehouse, ready_when: select 1, tables: [{from: marts.returns, where: id > 5}]}
                  %s
                """.formatted(
                        project.warehouse.yaml(),
                        alone ? "" : "shop: {" + project.source.yaml() + ", tables: [{from: items, load: compare}]}"));
        project.run().expect(0);
        List<String> before = everything();

        assertThat(project.penstock("doctor", "--selftest").expect(0).out())
                .contains(alone ? "15 rows of returns" : "1,015 rows of items, returns");
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void readsFilesOfEveryModeAndOnlyTheNewOnes() throws IOException {
        for (String file : List.of("a_2025-01-01", "a_2025-01-02", "b_1", "b_2", "c_1", "c_2", "d_1")) {
            Project.write(project.folder.resolve(file + ".csv"), "id,name\n1," + file + "\n");
        }
        Project.write(project.file, """
            name: sales
            warehouse: {%s}
            sources:
              drop:
                type: files
                settle: 0s
                tables:
                  - {name: a, from: "a_{date}.csv", key: [id]}
                  - {name: b, from: b_*.csv, mode: append}
                  - {name: c, from: c_*.csv, mode: upsert, key: [id]}
                  - {name: d, from: d_*.csv, mode: append}
            """.formatted(project.warehouse.yaml()));
        project.run().expect(0);
        Files.delete(project.folder.resolve("d_1.csv"));

        assertThat(project.penstock("doctor", "--selftest").expect(0).out()).contains("rows of a, b, c reached");

        Project.write(project.folder.resolve("b_3.csv"), "id,name\n1,\"open\n");
        assertThat(project.penstock("doctor").expect(2).out()).contains("b_3.csv");
    }

    @Test
    void theReportHoldsNoSecretAndNoValueThatAnErrorQuoted() throws IOException {
        project.start(
                "create table items (id int primary key, note text); insert into items values (1, 'confidential')",
                "[public.items]",
                "");
        project.warehouse.execute("""
            create function quoting() returns trigger language plpgsql as $$
            begin if to_jsonb(new) ->> 'note' = 'confidential' then raise 'cannot convert % (error 245)', new.note; end if; return new; end $$;
            create function watch() returns event_trigger language plpgsql as $$
            begin execute coalesce((select 'create trigger t before insert on ' || object_identity || ' for each row execute function public.quoting()'
              from pg_event_trigger_ddl_commands() where object_identity ~ 'selftest.*_raw._penstock_current' limit 1), 'select'); end $$;
            create event trigger watch on ddl_command_end when tag in ('CREATE TABLE') execute function watch()""");
        Path file = project.folder.resolve("report.json");

        assertThat(project.penstock("doctor", "--report", file.toString()).err())
                .contains("Add --selftest");
        assertThat(project.penstock("doctor", "--selftest", "--report", file.toString())
                        .expect(2)
                        .out())
                .contains("confidential");

        assertThat(Files.readString(file))
                .contains("your rows", "(error 245)", "nothing of penstock_selftest_")
                .doesNotContain("confidential", "jdbc:");
    }

    @Test
    void needsNoTrackingAndRemovesWhatAKilledOneLeft() {
        project.source.execute(TABLES);
        project.define("[public.items]", "");
        String scratch = "penstock_selftest_" + Digest.of("sales").substring(0, 8);
        project.warehouse.execute("create schema %s; create view %1$s.items as select 1 as id".formatted(scratch));

        assertThat(DoctorTest.problems(selfTest())).containsExactly("tracking");

        assertThat(everything()).noneMatch(line -> line.contains("penstock_"));
    }

    /** @param when of a trigger, and {@code action} its body */
    record Sabotage(String guarantee, String when, String action) {
        @Override
        public String toString() {
            return guarantee;
        }
    }

    /** Those that cannot disturb each other's trials share a self-test. */
    static List<List<Sabotage>> sabotage() {
        return List.of(
                List.of(
                        new Sabotage(
                                "verified",
                                "after update on dq.run",
                                "update dq.pointer set run_id = new.run_id where pipeline = new.pipeline and new.state = 'held'")),
                List.of(
                        new Sabotage(
                                "a real moment",
                                "after insert on dq.audit_run",
                                "if new.run_id = 4 then execute format('update %I.selftest_orders set note = ''old'' where _penstock_added = 4', new.pipeline || '_raw'); end if"),
                        new Sabotage(
                                "forward",
                                "before update on dq.pointer",
                                "new.run_id = greatest(old.run_id, new.run_id)")),
                List.of(
                        new Sabotage(
                                "exact",
                                "after insert on dq.audit_run",
                                "if new.run_id = 7 then execute format('update %I.selftest_lines set _penstock_added = 7 where _penstock_added = 8', new.pipeline || '_raw'); end if")),
                List.of(
                        new Sabotage(
                                "whole",
                                "after update on dq.pointer",
                                "if new.run_id = 11 then execute format('delete from %I.selftest_lines where _penstock_added = 11', new.pipeline || '_raw'); end if"),
                        new Sabotage(
                                "once",
                                "before insert on dq.source_position",
                                "if new.position = '6' then new.position = '5'; end if"),
                        new Sabotage(
                                "closed on doubt",
                                "before insert on dq.outbox",
                                "if new.body like '%AuditFailed%' then return null; end if"),
                        new Sabotage(
                                "true records",
                                "after insert on dq.publish_log",
                                "delete from dq.publish_log where pipeline = new.pipeline and new.run_id = 11 and ordinal = 1")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("sabotage")
    void failsWhenTheWarehouseBreaksAGuarantee(List<Sabotage> all) {
        project.start(TABLES, "[{from: public.items, where: id < 5}]", "");
        for (Sabotage one : all) {
            project.warehouse.execute("""
                create function "%s"() returns trigger language plpgsql as $$ begin %s; return new; end $$;
                create trigger "%1$s" %s for each row execute function "%1$s"()""".formatted(one.guarantee(), one.action(), one.when()));
        }
        List<String> before = everything();

        List<String> broken = selfTest()
                .json()
                .get("findings")
                .valueStream()
                .filter(finding -> finding.get("detail").asText().startsWith("broken: "))
                .map(finding -> finding.get("subject").asText())
                .toList();

        assertThat(broken)
                .containsAll(all.stream().map(Sabotage::guarantee).toList())
                .doesNotContain("your rows");
        assertThat(everything()).isEqualTo(before);
    }

    private Project.Result selfTest() {
        return project.penstock("doctor", "--selftest", "--json").expect(2);
    }

    /** The warehouse's schemas, relations and rows, and the source's slots and publications. */
    private List<String> everything() {
        List<String> lines = new ArrayList<>(project.warehouse.rows("""
                select nspname, relname, case when relkind = 'r' then md5(query_to_xml(
                           format('select t::text from %I.%I t order by 1', nspname, relname), false, false, '')::text) end
                from pg_namespace n left join pg_class c on relnamespace = n.oid and relkind in ('r', 'v')
                where nspname !~ '^pg_|^information' order by 1, 2"""));
        lines.addAll(project.source.rows("""
                select slot_name || confirmed_flush_lsn from pg_replication_slots where database = current_database()
                union all select pubname from pg_publication"""));
        return lines;
    }
}
