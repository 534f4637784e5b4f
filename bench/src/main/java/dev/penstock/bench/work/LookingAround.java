package dev.penstock.bench.work;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.shop.Shop;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** `diff` as a shop grows, and the console's pages as its runs and tables do. */
public final class LookingAround implements Work {
    private static final List<String> PAGES = List.of(
            "/",
            "/pipelines/bench",
            "/pipelines/bench/runs",
            "/pipelines/bench/runs/%d",
            "/pipelines/bench/runs/%d/lineage",
            "/pipelines/bench/runs/%d/check?name=t0:+not_emptied",
            "/pipelines/bench/decide/rollback");

    @Override
    public void measure(Lab lab, Report report) {
        Times small =
                diff(lab, lab.size().pick(lab.size().rows() / 10, lab.size().rows()));
        Times large = diff(lab, lab.size().rows());
        report.time("`diff` of 10,000 changes, at a tenth of the size", small);
        report.time("the same, at the usual size", large);
        report.atMost("tenfold against a tenth", large.median() / small.median(), 1.5);
        Map<String, Times> few = pages(lab, 5, 100);
        Map<String, Times> runs = pages(lab, 5, lab.size().pick(10_000, 200));
        Map<String, Times> tables = pages(lab, lab.size().pick(500, 10), 100);
        few.forEach((page, times) -> {
            report.time(page.formatted(100) + ", 5 tables and 100 runs", times);
            report.time("  with 10,000 runs", requireNonNull(runs.get(page)));
            report.time("  with 500 tables", requireNonNull(tables.get(page)));
            report.atMost(
                    "  the slower of those against it",
                    Math.max(
                                    requireNonNull(runs.get(page)).median(),
                                    requireNonNull(tables.get(page)).median())
                            / times.median(),
                    1.5);
        });
    }

    private static Times diff(Lab lab, int rows) {
        Shop shop = new Shop(lab, rows);
        Penstock penstock = shop.penstock("");
        penstock.run();
        shop.change(lab.size().pick(10_000, 100));
        penstock.run();
        lab.settle();
        Times times = new Times();
        for (int round = 0; round < lab.rounds(); round++) {
            times.take(penstock::diff);
        }
        lab.clear();
        return times;
    }

    private static Map<String, Times> pages(Lab lab, int tables, int runs) {
        Db source = lab.newDatabase();
        source.execute(IntStream.range(0, tables)
                .mapToObj("create table t%1$d (id int primary key); insert into t%1$d values (1)"::formatted)
                .collect(joining(";")));
        Penstock penstock =
                new Penstock(lab, lab.newFolder(), "sources: {shop: {" + source.yaml() + ", tables: [public.*]}}\n");
        penstock.track();
        penstock.run();
        repeatTheRun(penstock.warehouse(), runs);
        Map<String, Times> pages = new LinkedHashMap<>();
        try (Penstock.Services services = penstock.up()) {
            // Runs that are made one by one are thinned, and their rows vacuumed, as they come.
            penstock.warehouse().await("select 1 from dq.run having count(*) <= 200");
            penstock.warehouse().execute("vacuum analyze");
            for (int round = -lab.size().pick(50, 0); round < 15 * lab.rounds(); round++) {
                for (String page : PAGES) {
                    (round < 0 ? new Times() : pages.computeIfAbsent(page, any -> new Times()))
                            .take(() -> services.open(page.formatted(runs)));
                }
            }
        }
        lab.clear();
        return pages;
    }

    /** Copies of the first run's records stand for as many runs, which would take an hour to make. */
    private static void repeatTheRun(Db warehouse, int runs) {
        for (String table : List.of("run", "audit_run", "check_result", "publish_log")) {
            String changes = table.equals("publish_log") ? ", 'ordinal', n" : "";
            warehouse.execute(
                    "insert into dq.%1$s select c.* from dq.%1$s t, generate_series(2, %2$d) n, jsonb_populate_record(t, jsonb_build_object('run_id', n%3$s)) c"
                            .formatted(table, runs, changes));
        }
        warehouse.execute(
                "update dq.run set state = 'superseded' where run_id < %1$d; update dq.pointer set run_id = %1$d; analyze"
                        .formatted(runs));
    }
}
