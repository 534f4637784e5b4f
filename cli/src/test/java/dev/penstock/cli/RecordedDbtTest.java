package dev.penstock.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script stands in for dbt: it hands over recorded artifacts, and the test writes the models' tables. */
@DisabledOnOs(OS.WINDOWS)
class RecordedDbtTest extends ProjectTest {
    private static final String STAND_IN = """
        command=$1
        while [ "$1" != --target-path ]; do shift; done
        mkdir -p "$2" && cp ../manifest.json "$2"
        if [ $command = build ]; then sed 's/"results":\\[/&%s/' ../run_results.json; else cat ../run_results.json; fi > "$2/run_results.json"
        """.formatted(
                    Stream.of("stg_shops", "stg_orders", "stg_payments", "orders", "shops", "payments")
                            .map(model -> "{\"unique_id\":\"model.bakery." + model + "\"},")
                            .collect(joining()));
    private static final String PAID = "orders: dbt delivered_orders_are_paid";
    private static final String IDLE = "shops: dbt not_null_shops_last_order";

    private final Path dbt = project.folder.resolve("dbt");

    @BeforeEach
    void start() throws IOException {
        DbtExample.copyTo(dbt, project.warehouse);
        for (String name : List.of("manifest.json", "run_results.json")) {
            Files.copy(DbtExample.RECORDED.resolve(name), project.folder.resolve(name));
        }
        Project.write(project.folder.resolve("dbt.sh"), STAND_IN);
        project.warehouse.execute("""
            create schema analytics;
            create table analytics.shops as select 1 as shop_id, current_date as last_order;
            create table analytics.orders as select 1 as order_id, 1 as shop_id, 'delivered' as status, 5 as paid;
            create table analytics.payments as select 1 as payment_id, 'card' as method;
            create view analytics.stg_shops as select 1 as shop_id;
            create view analytics.stg_orders as select 1 as order_id;
            create view analytics.stg_payments as table analytics.payments""");
        project.call("init", project.file.toString(), "--dbt", dbt.toString()).expect(0);
        project.edit("{project: dbt}", "{project: dbt, command: [sh, ../dbt.sh]}");
    }

    @Test
    void modelsAreTablesWithTheirKeysAndCommentsAndEachTestIsACheck() throws IOException {
        assertThat(Files.readString(project.file))
                .doesNotContain(project.warehouse.spec().password().reveal() + "\n");
        List<String> checks = project.run().expect(0).json().get("checks").findValuesAsText("name");

        assertThat(checks).filteredOn(name -> name.contains("keys")).containsExactly("payments: keys (payment_id)");
        assertThat(project.warehouse.rows("select * from bakery.stg_payments")).containsExactly("1|card");
        assertThat(
                        project.warehouse.rows(
                                "select obj_description('bakery.shops'::regclass), col_description('bakery.orders'::regclass, 4)"))
                .containsExactly("The shops that we deliver to.|In euros.");

        project.warehouse.execute("update analytics.orders set paid = 0");
        assertThat(project.run().expect(1).check(PAID).get("failedRows").asInt())
                .isOne();
        project.warehouse.execute("delete from analytics.orders");
        assertThat(project.penstock("show", "--json")
                        .json()
                        .get("tables")
                        .get(0)
                        .get("changed")
                        .asInt())
                .as("a key pairs the versions")
                .isOne();
        assertThat(project.penstock("check").expect(1).out()).contains(PAID, "delivered");
        project.penstock("accept", "2", "--check", PAID, "--reason", "a gift").expect(0);
        assertThat(project.warehouse.rows("select paid from bakery.orders")).containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource({"3, 0, passed", "4, 0, warned", "6, 1, failed"})
    void aTestHasDbtsThresholds(int idle, int exit, String status) {
        project.warehouse.execute("insert into analytics.shops select 1 + generate_series(1, " + idle + ")");

        assertThat(project.run().expect(exit).check(IDLE).get("status").asText())
                .isEqualTo(status);
    }

    @Test
    void anArtifactOfAnotherVersionIsNamed() throws IOException {
        Path manifest = project.folder.resolve("manifest.json");
        Project.write(manifest, Files.readString(manifest).replace("manifest/v12", "manifest/v99"));

        assertThat(project.run().expect(1).out()).contains("manifest/v99", "Penstock reads manifest/v12");
    }

    @Test
    void theDoctorPrintsTheGrantsThatDbtsOwnLoginNeeds() throws IOException {
        String role = "dbt_" + UUID.randomUUID().toString().substring(0, 8);
        project.warehouse.execute("create role " + role);
        Path profiles = dbt.resolve("profiles.yml");
        Project.write(profiles, Files.readString(profiles).replaceFirst("user: \\w+", "user: " + role));
        project.edit(
                "transform:",
                "sources: {shop: {" + project.source.yaml()
                        + ", tables: [{name: t, query: select 1 as id}]}}\ntransform:");

        String told = project.penstock("doctor").out();
        assertThat(told).contains(role + " cannot read what", "alter default privileges");
        project.warehouse.execute(
                told.lines().filter(line -> line.endsWith(";")).collect(joining()));
        assertThat(project.penstock("doctor").out()).contains(role + " may read it");
    }
}
