package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.embedded.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With the dbt on the PATH, which needs its PostgreSQL adapter. {@code -Dpenstock.record=dbt} records its artifacts anew. */
@EnabledIf("dbtIsInstalled")
class RealDbtTest extends ProjectTest {
    private static final String INCREMENTAL = """
        {{ config(materialized='incremental') }}
        select * from {{ ref('staged') }} {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}""";

    private final Path dbt = project.folder.resolve("dbt");

    static boolean dbtIsInstalled() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "dbt")));
    }

    private void payments(String transform, String check) throws IOException {
        DbtExample.copyTo(dbt, project.warehouse);
        for (String part : List.of("models", "seeds", "tests")) {
            Folders.delete(dbt.resolve(part));
        }
        Path models = Files.createDirectory(dbt.resolve("models"));
        Project.write(
                models.resolve("staged.sql"),
                "{{ config(materialized='table') }} select * from {{ source('shop', 'payment') }}");
        Project.write(models.resolve("paid.sql"), INCREMENTAL);
        Project.write(
                models.resolve("sources.yml"),
                "sources: [{name: shop, schema: sales_next, tables: [{name: payment}]}]");
        project.start(
                "create table payment (id int primary key, amount numeric); insert into payment values (1, 5)",
                "[payment]",
                transform + "\nchecks: {" + check + ": [range: {column: amount, max: 100}]}");
    }

    private void assertCorrectedEverywhere() {
        project.runAfter("update payment set amount = 9.99 where id = 2").expect(0);
        assertThat(List.of(project.published("payment"), project.published("paid")))
                .allSatisfy(rows -> assertThat(rows).containsExactlyInAnyOrder("1|5", "2|9.99"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"payment", "paid"})
    void aHeldAmountDoesNotStayInAnIncrementalModel(String checked) throws IOException {
        payments("transform: {dbt: {project: dbt}}", checked);
        project.runAfter("insert into payment values (2, 999)").expect(1);
        assertCorrectedEverywhere();
    }

    @Test
    void norDoesOneThatWasRolledBackAndARefreshThatCouldLoseRowsWaits() throws IOException {
        payments(
                "  marts: {type: warehouse, tables: [analytics.*]}\ntransform: {command: [dbt, run], directory: dbt}",
                "paid");
        project.runAfter("insert into payment values (2, 99)").expect(0);
        project.penstock("rollback", "--reason", "99 is wrong").expect(0);
        project.penstock("resume", "--reason", "fixed").expect(0);
        assertCorrectedEverywhere();

        project.runAfter("insert into payment values (3, 999); delete from payment where id = 1")
                .expect(1);
        assertThat(project.runAfter("update payment set amount = 3 where id = 3")
                        .expect(1)
                        .out())
                .contains("a full refresh of paid would lose any rows that payment no longer has");
    }

    @Test
    void theExampleGoesFromInitToAGatedWarehouse() throws IOException {
        DbtExample.copyTo(dbt, project.warehouse);
        project.call("init", project.file.toString(), "--dbt", dbt.toString()).expect(0);

        assertThat(project.run().expect(0).json().get("checks").findValuesAsText("name"))
                .filteredOn(name -> name.contains(": dbt "))
                .hasSize(10);
        assertThat(project.warehouse.rows("select * from bakery.stg_orders")).hasSize(60);
        if ("dbt".equals(System.getProperty("penstock.record"))) {
            DbtExample.record(dbt.resolve("target/penstock-bakery"));
        }
    }
}
