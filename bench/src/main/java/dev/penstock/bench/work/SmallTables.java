package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Times;
import java.util.List;

/** A pipeline of small tables, of which only the first ever changes, with the services running. */
final class SmallTables {
    private SmallTables() {}

    /** The time of each run, from its change's commit until readers see it. */
    static Times timeRuns(Lab lab, int tables, int runs, boolean continuous) {
        Db source = lab.newDatabase();
        for (int table = 0; table < tables; table++) {
            source.execute("""
                    create table t%1$d (id integer primary key, name text, amount numeric(10,2), turn integer);
                    insert into t%1$d select i, md5(i::text), i, 0 from generate_series(1, 1000) i""".formatted(table));
        }
        Penstock penstock = new Penstock(
                lab,
                lab.newFolder(),
                "sources: {small: {" + source.yaml() + ", tables: [public.*]}}\n"
                        + (continuous ? "schedule: continuous\n" : ""));
        penstock.track();
        penstock.run();
        Times times = new Times();
        try (Penstock.Services services = penstock.up()) {
            for (int run = 1; run <= runs; run++) {
                String shown = "select 1 from bench.t0 where id = 1 and turn = " + run;
                source.execute("update t0 set turn = " + run + " where id <= 10");
                times.take(() -> {
                    if (!continuous) {
                        services.askForLoad();
                    }
                    penstock.warehouse().await(shown);
                });
            }
        }
        for (int table : List.of(0, tables - 1)) {
            source.requireSame("select * from t" + table, penstock.warehouse(), "select * from bench.t" + table);
        }
        return times;
    }
}
