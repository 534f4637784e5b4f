package dev.penstock.loader.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.ledger.Decision;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.ledger.Receipt;
import dev.penstock.testkit.Golden;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.sqlserver.SqlServerDialect;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Writes down the T-SQL of quarantine, of an erasure and of a mask, for review and for CI's parser. */
class ErasureStatementsTest {
    private static final String TABLES = """
        {name: a, from: a.csv, key: [id], history: true, columns: {id: int, v: text, n: int, code: 'varchar(5)'}, dimension: dim, vault: {hub: one}},
        {name: b, from: b.csv, key: [id], history: true, columns: {id: int, a: int, v: text}, vault: {link: l, hubs: {one: [a], two: [id]}}},
        {name: c, from: c.csv, key: [id], history: true, columns: {id: int, v: text}, dimension: other}""";
    private static final String REST = """
        mask_key: sixteen letters or more
        publish: {gate: stages}
        free_checks: {keys: quarantine}
        models: [{name: m, sql: "select v from {{ ref('a') }}"}]
        checks:
          a: [{range: {column: n, min: 0}, severity: quarantine}, {unique: [code], severity: quarantine}, reconcile: {sum: [n]}]
          b: [references: {columns: [a], table: a}, {not_null: [v], name: v, severity: warn}]""";

    @Test
    void everyStatementIsInAGoldenFile() {
        try (Rig rig = new Rig(new TestDatabase());
                Warehouse warehouse =
                        Translation.open(rig.database.spec(), new SqlServerDialect(), HistoryStatementsTest.fabric())) {
            rig.define(TABLES, REST);
            rig.write("c.csv", "id,v\n1,x\n");
            for (String rows : List.of(
                    "1,first,1,a 2,second,1,b 3,third,1,c/1,1,x 2,2,x 3,2,",
                    "1,first,-1,a 2,second,2,b 3,third,1,b 3,again,1,d 4,y,-1,e ,keyless,1,f/1,1,x 2,3,x 3,2, 4,4,x",
                    "2,other,2,b 3,third,1,c 4,y,1,e/1,9,x 2,3,x 3,2, 4,4,x")) {
                rig.write("a.csv", ("id,v,n,code " + rows.split("/", -1)[0] + " ").replace(' ', '\n'));
                rig.write("b.csv", ("id,a,v " + rows.split("/", -1)[1] + " ").replace(' ', '\n'));
                rig.loadInto(warehouse);
                rig.auditAndPublish();
            }
            rig.decide(Decision.Kind.ACCEPT, 1L, "b: v");
            assertThat(rig.erase(
                            warehouse,
                            new ErasureRequest("a", List.of("id"), List.of(List.of("2")), List.of("v"), false, false)))
                    .isEqualTo(Receipt.State.DONE);
            assertThat(rig.erase(
                            warehouse,
                            new ErasureRequest("a", List.of("id"), List.of(List.of("2")), List.of(), true, false)))
                    .isEqualTo(Receipt.State.DONE);
            rig.define(
                    TABLES.replace("{hub: one}", "{hub: one}, mask: {v: hash}")
                            .replace("other}", "other, mask: {id: hash}}"),
                    REST);
            rig.migrate(warehouse);
        }
        Golden.check("erasure", HistoryStatementsTest.distinct(Translation.statements(1)));
        Golden.check("fabric-erasure", HistoryStatementsTest.distinct(Translation.statements(2)));
    }

    @Test
    void soIsTheTrialOfAModelThatMayHoldAnExcludedColumn() {
        String table = "{name: a, from: a.csv, key: [id], columns: {id: int, v: text}%s}";
        String model = "models: [{name: m, sql: \"select k, w from (select id, %s from {{ ref('a') }}) s (k, w)\"}]";
        try (Rig rig = new Rig(new TestDatabase());
                Warehouse warehouse =
                        Translation.open(rig.database.spec(), new SqlServerDialect(), HistoryStatementsTest.fabric())) {
            rig.write("a.csv", "id,v\n1,x\n");
            rig.define(table.formatted(""), model.formatted("v"));
            rig.loadInto(warehouse);
            rig.auditAndPublish();
            rig.define(table.formatted(", exclude: [v]"), model.formatted("cast(null as text)"));
            rig.migrate(warehouse);
        }
        Predicate<String> ofTheTrial = statement -> statement.contains("_penstock_scratch");
        Golden.check(
                "model-trial",
                Translation.statements(1).stream().filter(ofTheTrial).toList());
        Golden.check(
                "fabric-model-trial",
                Translation.statements(2).stream().filter(ofTheTrial).toList());
    }
}
