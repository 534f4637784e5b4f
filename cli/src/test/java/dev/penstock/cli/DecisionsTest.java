package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.connector.Sources;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.loader.Loader;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.warehouse.Warehouse;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DecisionsTest extends ProjectTest {
    private static final String POSITIVE = "item: range (qty)";

    private String reader;

    @BeforeEach
    void start() {
        reader = project.warehouse.createRole();
        project.start(
                "create table item (id int primary key, qty int, note text); insert into item values (1, 1, ''), (2, 2, '')",
                "[item]",
                "publish: {keep: 1h, readers: [" + reader + "]}\nchecks: {item: [{range: {column: qty, min: 0}}]}");
    }

    private String shown() {
        return project.warehouse.value(
                "select run_id, verdict, (select qty from sales.item where id = 1) from sales._freshness");
    }

    private Project.Result setQuantity(int qty) {
        return project.runAfter("update item set qty = " + qty + " where id = 1");
    }

    @Test
    void aReleaseIsRecordedAndExcusesNoLaterRun() {
        setQuantity(-1).expect(1);

        project.penstock("release", "2", "--reason", "it's a return; -- really").expect(0);

        assertThat(shown()).isEqualTo("2|released|-1");
        assertThat(project.warehouse.value(
                        "select kind, run_id, warehouse_login, os_user, reason, decided_at <= now() from dq.decision"))
                .isEqualTo("release|2|%s|%s|it's a return; -- really|t"
                        .formatted(project.warehouse.spec().user(), System.getProperty("user.name")));
        assertThat(project.penstock("show").out()).contains("release by", "it's a return");
        project.run().expect(0);
        project.runAfter("insert into item values (3, 3, '')").expect(1);
    }

    @Test
    void whatCannotBeDoneIsRefusedForGood() {
        setQuantity(5).expect(0);
        setQuantity(-1).expect(1);
        project.edit(
                "checks:", "models: [{name: m, sql: \"select 1 / (qty + 2) as n from {{ ref('item') }}\"}]\nchecks:");
        setQuantity(-2).expect(1);

        assertThat(project.penstock("release", "1", "--reason", "x").expect(2).err())
                .contains("older than run 2", "rollback");
        assertThat(project.penstock("release", "4", "--reason", "x").expect(2).err())
                .contains("incomplete");
        assertThat(project.penstock("release", "5", "--reason", "x").expect(2).err())
                .contains("there is no run 5");
        assertThat(project.penstock("release", "3", "--reason", " ").expect(2).err())
                .contains("--reason");
        assertThat(project.penstock("rollback", "3", "--reason", "x").expect(2).err())
                .contains("not older");
        assertThat(project.penstock("pin", "bad", "--run", "3").expect(2).err()).contains("has not passed");
        assertThat(project.penstock("pin", "raw").expect(2).err()).contains("cannot be a pin's name");
        assertThat(project.penstock("accept", "3", "--check", "item: rnage (qty)", "--reason", "x")
                        .expect(2)
                        .err())
                .contains("Did you mean " + POSITIVE);
        assertThat(project.penstock("accept", "3", "--check", POSITIVE, "--reason", "x", "--until", "2001-01-01")
                        .expect(2)
                        .err())
                .contains("is past");

        setQuantity(-3).expect(1);
        assertThat(shown()).isEqualTo("2|passed|5");
    }

    @Test
    void acceptExcusesThoseRowsAndNoOthers() {
        setQuantity(-1).expect(1);

        project.penstock("accept", "2", "--check", "range (qty)", "--reason", "old dirt")
                .expect(0);

        assertThat(shown()).isEqualTo("2|passed|-1");
        assertThat(project.runAfter("update item set note = 'another column'")
                        .expect(0)
                        .check(POSITIVE)
                        .get("acceptedRows")
                        .asInt())
                .isEqualTo(1);
        project.runAfter("update item set qty = -1 where id = 2").expect(1);
        assertThat(project.penstock("show", "--json")
                        .check(POSITIVE)
                        .get("sample")
                        .findValuesAsText("id"))
                .containsExactly("2");
        project.runAfter("update item set qty = 2 where id = 2").expect(0);
        setQuantity(-2).expect(1);
    }

    @Test
    void anotherCopyOfAnAcceptedDuplicateIsNewAndAnAcceptanceEnds() {
        project.source.execute("create table log (code int); insert into log values (7), (7)");
        project.edit("[item]", "[item, {from: log, key: [code]}]");
        project.run().expect(1);
        project.penstock("accept", "2", "--check", "log: keys (code)", "--reason", "known", "--until", "2999-01-01")
                .expect(0);

        assertThat(project.runAfter("insert into log values (7)")
                        .expect(1)
                        .check("log: keys (code)")
                        .get("failedRows")
                        .asInt())
                .isEqualTo(1);
        project.runAfter("delete from log; insert into log values (7), (7)").expect(0);

        project.warehouse.execute("update dq.decision set valid_until = now() - interval '1 second'");
        setQuantity(9).expect(1);
    }

    @Test
    void aRollbackHoldsTheGateAndItsRunsReturnOnlyByRelease() {
        setQuantity(20).expect(0);
        setQuantity(30).expect(0);

        project.penstock("rollback", "--reason", "wrong unit").expect(0);
        assertThat(shown()).isEqualTo("2|passed|20");
        project.penstock("resume").expect(0);
        project.run().expect(0);
        assertThat(shown()).isEqualTo("2|passed|20");
        assertThat(project.penstock("status").out()).contains("run 3 was rolled back");
        project.penstock("rollback", "--reason", "that too").expect(0);
        assertThat(setQuantity(40).expect(0).json().get("gateHeld").asBoolean()).isTrue();
        assertThat(shown()).isEqualTo("1|passed|1");
        assertThat(project.penstock("status").out()).contains("the gate is held", "that too", "penstock resume");

        project.penstock("release", "3", "--reason", "it was right after all").expect(0);
        assertThat(shown()).isEqualTo("3|released|30");
        assertThat(project.penstock("rollback", "2", "--reason", "x").expect(2).err())
                .contains("was rolled back");
        project.penstock("resume").expect(0);
        project.run().expect(0);
        assertThat(shown()).as("the load found nothing new").isEqualTo("4|passed|40");
        assertThat(project.warehouse.rows("select run_id from dq.publish_log order by published_at"))
                .containsExactly("1", "2", "3", "2", "1", "3", "4");
    }

    @Test
    void whatWasLoadedDuringARollbackIsNotPublishedOnceTheSourceHasChanged() {
        setQuantity(9900).expect(0);
        project.penstock("rollback", "--reason", "in cents").expect(0);
        project.runAfter("insert into item values (3, 3, '')").expect(0);
        project.source.execute("update item set qty = 99 where id = 1; insert into item values (4, -4, '')");

        assertThat(project.penstock("resume").expect(0).out()).contains("after the next load", "penstock run");

        assertThat(project.penstock("status").out()).contains("the gate waits for a load", "penstock run");
        project.edit("[item]", "[item, missing]");
        project.run().expect(2);
        assertThat(shown()).as("a load that failed").isEqualTo("1|passed|1");
        project.edit("[item, missing]", "[item]");
        project.run().expect(1);
        assertThat(shown()).as("a load that was held").isEqualTo("1|passed|1");

        project.runAfter("delete from item where id = 4").expect(0);
        assertThat(project.warehouse.rows("select run_id from dq.publish_log order by ordinal"))
                .containsExactly("1", "2", "1", "5");
    }

    @Test
    void aRunThatTheAuditSkippedIsAuditedBeforeItIsReleased() {
        Pipeline pipeline = PipelineFile.read(project.file, Map.of(), Set.of(Pipeline.Part.SOURCES));
        try (Warehouse warehouse = Warehouse.open(project.warehouse.spec());
                Loader loader = new Loader(
                        pipeline,
                        Sources.openAll(pipeline),
                        new Ledger(warehouse, "sales", Clock.systemUTC()),
                        Progress.SILENT)) {
            for (int qty : List.of(2, -3, -4, -5, -6, -7, -8)) {
                project.source.execute("update item set qty = " + qty + " where id = 1");
                loader.load(Loader.Request.PLAIN);
            }
        }
        project.run().expect(1);

        project.penstock("release", "2", "--reason", "the last good one").expect(0);
        assertThat(shown()).isEqualTo("2|released|2");
        assertThat(project.penstock("show", "2", "--json")
                        .check(POSITIVE)
                        .get("status")
                        .asText())
                .isEqualTo("passed");

        Project.Result unseen =
                project.penstock("release", "3", "--reason", "this one too").expect(1);
        assertThat(unseen.out()).contains("run 3: held", POSITIVE, "-3");
        assertThat(unseen.err()).contains("audited first", "release it again");
        assertThat(shown()).isEqualTo("2|released|2");
        project.penstock("release", "3", "--reason", "I have seen it").expect(0);
        assertThat(shown()).isEqualTo("3|released|-3");
    }

    @Test
    void aVerdictFromBeforeARollbackIsVoid() {
        project.edit("{range: {column: qty, min: 0}}", "{row_count_change: {max_growth: 1}}");
        project.runAfter("insert into item values (3, 3, '')").expect(0);
        project.runAfter("insert into item values (4, 4, '')").expect(0);
        project.penstock("rollback", "--reason", "first").expect(0);
        assertThat(setQuantity(9).expect(0).json().get("state").asText())
                .as("one more row than run 2")
                .isEqualTo("passed");

        project.penstock("rollback", "--reason", "second").expect(0);
        project.penstock("resume").expect(0);
        project.run().expect(1);

        assertThat(shown()).isEqualTo("1|passed|1");
        assertThat(project.penstock("status").expect(1).out()).contains("run 4 is held", "from 2 to 4 rows");
    }

    @Test
    void aPinOutlastsExpiryAndGuardsAClosedPeriod() {
        project.penstock("pin", "march", "--reason", "closed").expect(0);
        project.penstock("pin", "march").expect(0);
        project.edit("{range: {column: qty, min: 0}}", "{unchanged: {pin: march}, where: id = 2}");
        setQuantity(7).expect(0);
        project.warehouse.letTimePass("2 hours");
        project.run().expect(0);

        assertThat(project.warehouse.rowsAs(
                        reader, "select qty, run_id from sales_march.item, sales_march._freshness where id = 1"))
                .containsExactly("1|1");
        assertThat(project.penstock("pin", "march").expect(2).err()).contains("already keeps run 1");
        project.runAfter("update item set qty = 8 where id = 2").expect(1);
        assertThat(project.penstock("show", "--json").json().findValuesAsText("_version"))
                .containsExactlyInAnyOrder("before", "now");
        project.runAfter("update item set qty = 2 where id = 2").expect(0);

        project.edit("readers: [" + reader + "]", "readers: []");
        project.run().expect(0);
        assertThatThrownBy(() -> project.warehouse.rowsAs(reader, "select * from sales_march.item"))
                .hasMessageContaining("permission");

        project.penstock("unpin", "march").expect(0);
        assertThat(project.warehouse.rows("select 1 from pg_namespace where nspname = 'sales_march'"))
                .isEmpty();
        assertThat(setQuantity(8).expect(1).out()).contains("there is no pin named march");
        assertThat(project.penstock("show", "1").expect(2).err()).contains("expired");
    }
}
