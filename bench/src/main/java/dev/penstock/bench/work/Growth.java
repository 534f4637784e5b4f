package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Size;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.peer.StagesRecipe;
import dev.penstock.bench.shop.Shop;
import java.util.List;

/** The same work on a shop and on one ten times its size: a first load, changes, a quarantine, and erasures. */
public final class Growth implements Work {
    private record Measured(
            Times firstLoad, Times fewChanges, Times aTenth, Times oneKey, Times manyKeys, Times quarantined) {}

    @Override
    public void measure(Lab lab, Report report) {
        int count = lab.size().pick(10_000, 100);
        int rows = Math.min(lab.size().rows(), Size.USUAL.rows());
        Measured usual = penstock(lab, new Shop(lab, rows), count);
        lab.clear();
        Shop large = new Shop(lab, 10 * rows);
        Times byHand = byHand(lab, large, count);
        Measured tenfold = penstock(lab, large, count);
        compare(report, "10,000 changes", usual.fewChanges(), tenfold.fewChanges(), 1.2);
        compare(report, "first load", usual.firstLoad(), tenfold.firstLoad(), 10);
        compare(report, "a tenth of the rows changed", usual.aTenth(), tenfold.aTenth(), 10);
        compare(report, "erasing one customer", usual.oneKey(), tenfold.oneKey(), 1.5);
        for (Measured size : List.of(usual, tenfold)) {
            String which = size.equals(usual) ? "" : ", tenfold";
            report.time("erasing 1,000 customers" + which, size.manyKeys());
            report.atMost(
                    "1,000 against one",
                    size.manyKeys().median() / size.oneKey().median(),
                    5);
            report.time("10,000 changes, 1% of them into quarantine" + which, size.quarantined());
            report.atMost(
                    "with quarantine against without",
                    size.quarantined().median() / size.fewChanges().median(),
                    1.5);
        }
        report.time("merge, copy to a stage, check, flip; tenfold", byHand);
        report.atLeast(
                "times faster than that", byHand.median() / tenfold.fewChanges().median(), 75);
    }

    private static Measured penstock(Lab lab, Shop shop, int count) {
        // Erasing comes last, since new order lines would refer to the orders that it deletes.
        Times quarantined = quarantined(lab, shop, count);
        Penstock penstock = shop.penstock("");
        Db warehouse = penstock.warehouse();
        Times firstLoad = new Times();
        lab.settle();
        firstLoad.take(penstock::run);
        Times fewChanges;
        Times aTenth;
        try (Penstock.Loads services = penstock.serve()) {
            fewChanges = new Changes(lab, shop, warehouse, "bench", services::askForLoad, 1)
                    .warmed(count, lab.size().pick(3, 1) * lab.rounds());
            aTenth = new Changes(lab, shop, warehouse, "bench", services::askForLoad).timed(shop.rows() / 10, 1);
        }
        shop.source().execute("update order_lines set product = 0 where product < 0");
        penstock.run();
        Times oneKey = erase(lab, shop, penstock, 1, lab.rounds());
        Times manyKeys = erase(lab, shop, penstock, lab.size().pick(1000, 10), 1);
        shop.requireCopyIn(warehouse, "bench");
        lab.drop(warehouse);
        lab.dropSlotsOf(shop.source());
        return new Measured(firstLoad, fewChanges, aTenth, oneKey, manyKeys, quarantined);
    }

    private static Times erase(Lab lab, Shop shop, Penstock penstock, int customers, int rounds) {
        Times times = new Times();
        for (int round = 0; round < rounds; round++) {
            List<Long> ids = shop.deleteCustomers(customers);
            lab.settle();
            times.take(() -> penstock.erase(ids));
            penstock.warehouse()
                    .requireSame(
                            "select id from bench_raw.orders where customer_id = " + ids.get(0),
                            shop.source(),
                            "select 0 where false");
        }
        return times;
    }

    private static Times quarantined(Lab lab, Shop shop, int count) {
        Penstock penstock = shop.quarantiningPenstock();
        penstock.run();
        Times times;
        try (Penstock.Loads services = penstock.serve()) {
            times = new Changes(lab, shop, penstock.warehouse(), "bench", services::askForLoad, 1)
                    .warmed(count, lab.size().pick(3, 1) * lab.rounds());
        }
        shop.source()
                .requireSame(
                        "select id from order_lines where product < 0",
                        penstock.warehouse(),
                        "select id from bench_quarantine.order_lines");
        lab.drop(penstock.warehouse());
        lab.dropSlotsOf(shop.source());
        shop.source().execute("update order_lines set product = 0 where product < 0");
        return times;
    }

    private static Times byHand(Lab lab, Shop shop, int count) {
        Db warehouse = lab.newDatabase();
        StagesRecipe recipe = new StagesRecipe(shop.source(), warehouse);
        Times times = new Changes(lab, shop, warehouse, "readers", recipe::publish).timed(count, 1);
        shop.requireCopyIn(warehouse, "readers");
        lab.drop(warehouse);
        shop.source().execute("update order_lines set product = 0 where product < 0");
        return times;
    }

    private static void compare(Report report, String what, Times usual, Times tenfold, double goal) {
        report.time(what, usual);
        report.time(what + ", tenfold", tenfold);
        report.atMost("tenfold against usual", tenfold.median() / usual.median(), goal);
    }
}
