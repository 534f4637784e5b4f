package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoveTest extends ProjectTest {
    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages", "tables"})
    void allThatItMadeGoesAndNothingElseOnceNothingDependsOnIt(String gate) {
        project.start(
                "create table t (id int primary key, v int); insert into t values (1, 1), (2, -1)",
                "[{from: t, history: true}]",
                "checks: {t: [{range: {column: v, min: 0}, severity: quarantine}]}\npublish: {gate: " + gate + "}");
        project.runAfter("insert into t values (3, 3)").expect(0);
        project.penstock("pin", "march").expect(0);
        Path other = project.folder.resolve("other.yaml");
        Project.write(
                other,
                "name: sales_eu\nwarehouse: {%s}\nsources: {shop: {%s, tables: [{from: t, load: compare}]}}"
                        .formatted(project.warehouse.yaml(), project.source.yaml()));
        project.call("run", other.toString()).expect(0);
        project.warehouse.execute(
                "create view public.report as select * from sales_march.t; create table sales.notes (id int)");
        String slots =
                "select slot_name from pg_replication_slots where database = current_database() union all select pubname from pg_publication";

        assertThat(project.penstock("remove", "--print").expect(0).out())
                .contains(
                        "in the schema sales_raw", "pg_drop_replication_slot", "the view public.report depends on it");
        assertThat(project.penstock("remove", "--yes").expect(2).err()).contains("would break public.report");
        project.warehouse.execute("drop view public.report");
        project.penstock("remove").expect(2);
        assertThat(project.source.rows(slots)).hasSize(2);

        assertThat(project.penstock("remove", "--yes").expect(0).out()).contains("the schema sales stays");

        assertThat(project.source.rows(slots)).isEmpty();
        assertThat(project.warehouse.rows("select nspname from pg_namespace where nspname like 'sales%' order by 1"))
                .containsExactly("sales", "sales_eu", "sales_eu_raw");
        assertThat(project.warehouse.rows("select relname from pg_class where relnamespace = 'sales'::regnamespace"))
                .containsExactly("notes");
        assertThat(project.dump().lines()).noneMatch(line -> line.startsWith("sales\t"));
        project.call("run", other.toString()).expect(0);
        project.penstock("remove", "--yes").expect(0);
        project.call("tracking", "enable", project.file.toString()).expect(0);
        assertThat(project.run().expect(0).json().get("run").asInt()).isEqualTo(1);
    }
}
