package dev.penstock.loader.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.audit.Auditor;
import dev.penstock.connector.Sources;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.explore.RowStory;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.ledger.explore.Suggestions;
import dev.penstock.loader.Loader;
import dev.penstock.loader.LoaderFixture;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.publish.Publisher;
import dev.penstock.store.RawSchema;
import dev.penstock.testkit.Golden;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.sqlserver.SqlServerDialect;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Writes down the T-SQL of checksums, of `diff`, of a row's versions and of `suggest`, for review and for CI's parser. */
class ComparingStatementsTest {
    @Test
    void everyStatementIsInAGoldenFile() {
        try (TestDatabase shop = new TestDatabase();
                LoaderFixture plain = new LoaderFixture();
                Warehouse warehouse = Translation.open(
                        plain.database().spec(), new SqlServerDialect(), HistoryStatementsTest.fabric())) {
            shop.execute("""
                create table shops (id int primary key); insert into shops values (1);
                create table items (code text primary key, shop_id int, kind text, label text, changed int);
                insert into items select i, 1, 'k', i, i from generate_series(1, 30) i""");
            Pipeline pipeline = TestPipelines.read("name: sales\nsources: {shop: {" + shop.yaml()
                    + ", cursor: changed, tables: [shops, items, {name: asked, query: table items, key: [code]}]}}");
            Ledger ledger = new Ledger(warehouse, "sales", Clock.systemUTC());
            for (String change : List.of(
                    "select 1", "update items set changed = 99 where code = '1'; delete from items where code = '2'")) {
                shop.execute(change);
                try (Loader loader = new Loader(pipeline, Sources.openAll(pipeline), ledger, Progress.SILENT)) {
                    loader.load(Loader.Request.PLAIN);
                }
                new Auditor(pipeline, plain.ledger(), Progress.SILENT).auditWhatIsOwed();
                new Publisher(pipeline, plain.ledger(), Progress.SILENT).publishWhatIsOwed();
            }

            assertThat(RunDiff.of(pipeline, ledger, Optional.empty(), Optional.empty(), Optional.empty())
                            .tables())
                    .hasSize(2);
            assertThat(RowStory.of(pipeline, ledger, 2, "items", List.of("1")).versions())
                    .hasSize(2);
            assertThat(Suggestions.asYaml(Suggestions.of(pipeline, ledger)))
                    .contains("unique", "references", "accepted_values");
            warehouse
                    .database()
                    .use(session -> new RawSchema(warehouse.dialect(), "sales_raw").dropLeftovers(session, Set.of()));
        }
        Golden.check("comparing", HistoryStatementsTest.distinct(Translation.statements(1)));
        Golden.check("fabric-comparing", HistoryStatementsTest.distinct(Translation.statements(2)));
    }
}
