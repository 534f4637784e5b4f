package dev.penstock.loader.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.loader.run.Sql;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.testkit.Golden;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.fabric.FabricDialect;
import dev.penstock.warehouse.fabric.FabricSite;
import dev.penstock.warehouse.sqlserver.SqlServerDialect;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writes down the T-SQL of every route through history, for review and for CI's parser. */
class HistoryStatementsTest {
    @Test
    void everyStatementIsInAGoldenFile() {
        try (Rig rig = new Rig(new TestDatabase());
                Warehouse warehouse = Translation.open(rig.database.spec(), new SqlServerDialect(), fabric())) {
            takeEveryRoute(rig, passes -> {
                rig.loadInto(warehouse);
                assertThat(rig.auditAndPublish()).isEqualTo(passes);
            });

            String types = everyType(warehouse.dialect());
            warehouse.database().use(session -> session.execute(types));
        }

        Golden.check("history", distinct(Translation.statements(1)));
        Golden.check("fabric-history", distinct(Translation.statements(2)));
    }

    static Dialect fabric() {
        Pipeline onFabric = TestPipelines.read("""
            name: sales
            azure: {tenant: t, client: c, secret: s}
            warehouse: {type: fabric, workspace: w, name: n, staging_lakehouse: l}
            """ + TestPipelines.UNUSED_SOURCE);
        return new FabricDialect(new FabricSite(onFabric.warehouse().orElseThrow()));
    }

    private static void takeEveryRoute(Rig rig, Consumer<Boolean> run) {
        String tables = """
                {name: a, from: 'a_{date}.csv', key: [id], history: {ignore: [seen]}, columns: {id: int, v: text, seen: int},
                    dimension: dim, vault: {link: l, hubs: {one: [id], other: [v]}}},
                  {name: b, from: b.csv, key: [id], history: true, columns: {id: int, v: text}},
                  {name: c, from: c.csv, snapshot_column: day, columns: {id: int, day: date}}""";
        String checks = "checks: {b: [not_null: v]}";
        rig.define(tables, checks);
        rig.write("a_2025-05-01.csv", "id,v,seen\n1,x,1\n2,x,1\n");
        rig.write("b.csv", "id,v\n1,x\n");
        rig.write("c.csv", "id,day\n1,2025-05-01\n");
        run.accept(true);

        rig.write("a_2025-05-03.csv", "id,v,seen\n1,y,1\n");
        rig.write("a_2025-05-04.csv", "id,v,seen\n1,z,1\n");
        rig.write("b.csv", "id,v\n1,\n");
        rig.write("c.csv", "id,day\n1,2025-05-02\n");
        run.accept(false);

        rig.write("a_2025-05-02.csv", "id,v,seen\n1,z,1\n");
        rig.delete("a_2025-05-04.csv");
        rig.write("b.csv", "id,v\n1,y\n");
        run.accept(true);

        String edited = tables.replace("key: [id], history: true", "key: [id], history: {ignore: [v]}")
                .replace("snapshot_column", "key: [id], history: true, snapshot_column");
        rig.define(edited, checks);
        rig.write("c.csv", "id,day\n1,2025-05-02\n2,2025-05-02\n");
        run.accept(true);

        String repeated = "{query: select 1 as id union all select 1, name: d, key: [id], history: true}";
        rig.define(edited, "  shop: {" + ((TestDatabase) rig.database).yaml() + ", tables: [" + repeated + "]}");
        run.accept(false);
    }

    private static String everyType(Dialect dialect) {
        List<Column> columns = Stream.of(ColumnType.Kind.values())
                .map(kind -> kind == ColumnType.Kind.POSTGRES ? ColumnType.postgres("inet") : ColumnType.of(kind))
                .map(type -> new Column(type.kind().name().toLowerCase(Locale.ROOT), type))
                .toList();
        Sql sql = new Sql(dialect);
        return "select " + sql.hashes().hashdiff("t", columns) + " from (select "
                + sql.each(columns, column -> sql.nothing(column.type())) + ") t";
    }

    /** Statements that differ only in numbers count once, and those of a compare or a view are in the warehouse's own files. */
    static Collection<String> distinct(List<String> statements) {
        Map<String, String> first = new LinkedHashMap<>();
        statements.stream()
                .filter(sql -> !sql.contains("_differing")
                        && !sql.contains("key_hash")
                        && !sql.startsWith("drop table")
                        && !sql.contains(" view \""))
                .forEach(sql -> first.putIfAbsent(sql.replaceAll("\\d+", ""), sql));
        return first.values();
    }
}
