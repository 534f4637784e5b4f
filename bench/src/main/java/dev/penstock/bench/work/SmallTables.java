package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Times;
import java.util.List;

/** A pipeline of small tables, loaded once, of which only the first ever changes. */
final class SmallTables {
    private final Db source;
    private final Penstock penstock;
    private final int tables;
    private int turn;

    SmallTables(Lab lab, int tables) {
        this.source = lab.newDatabase();
        this.tables = tables;
        for (int table = 0; table < tables; table++) {
            source.execute("""
                    create table t%1$d (id integer primary key, name text, amount numeric(10,2), turn integer);
                    insert into t%1$d select i, md5(i::text), i, 0 from generate_series(1, 1000) i""".formatted(table));
        }
        this.penstock =
                new Penstock(lab, lab.newFolder(), "sources: {small: {" + source.yaml() + ", tables: [public.*]}}\n");
        penstock.track();
        penstock.run();
    }

    Times byCommand(int runs) {
        return time(runs, penstock::run);
    }

    Times byServices(int runs) {
        try (Penstock.Loads services = penstock.serve()) {
            return time(runs, services::askForLoad);
        }
    }

    /** Each run, from its change's commit until readers see it. */
    private Times time(int runs, Runnable start) {
        Times times = new Times();
        for (int run = 0; run < runs; run++) {
            source.execute("update t0 set turn = " + ++turn + " where id <= 10");
            times.take(() -> {
                start.run();
                penstock.warehouse().await("select 1 from bench.t0 where id = 1 and turn = " + turn);
            });
        }
        for (int table : List.of(0, tables - 1)) {
            source.requireSame("select * from t" + table, penstock.warehouse(), "select * from bench.t" + table);
        }
        return times;
    }
}
