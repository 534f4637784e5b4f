package dev.penstock.loader.transform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.audit.Auditor;
import dev.penstock.connector.Sources;
import dev.penstock.ledger.Progress;
import dev.penstock.loader.Loader;
import dev.penstock.loader.LoaderFixture;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.testkit.TestClock;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.testkit.fabric.TimeTravelStandIn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class FabricTransformTest {
    @Test
    void theRunBeingLoadedIsShownAndComparedUnderFabricsRules() {
        TestDatabase database = new TestDatabase();
        TestClock clock = new TestClock();
        try (TestDatabase shop = new TestDatabase();
                TimeTravelStandIn fabric = new TimeTravelStandIn(database, clock);
                LoaderFixture warehouse = new LoaderFixture(database, fabric.warehouse(), clock)) {
            shop.execute("create table orders (id int); insert into orders values (1), (2)");
            Pipeline pipeline = TestPipelines.read("""
                    name: sales
                    sources:
                      shop: {%s, tables: [orders]}
                      marts: {type: warehouse, tables: [{name: seen, query: select * from sales_next.orders}]}
                    transform: {command: [/bin/sh, -c, exit 0]}
                    """.formatted(shop.yaml()));
            try (Loader loader =
                    warehouse.loader(pipeline, Sources.openAll(pipeline).get(0))) {
                loader.load(Loader.Request.PLAIN);
                new Auditor(pipeline, warehouse.ledger(), Progress.SILENT).auditWhatIsOwed();
                shop.execute("delete from orders where id = 1; alter table orders add note text default 'new'");

                loader.load(Loader.Request.PLAIN);
            }

            assertThat(warehouse.manifest().failure()).isNull();
            assertThat(warehouse.rows("seen")).containsExactly("2|new");
        }
    }
}
