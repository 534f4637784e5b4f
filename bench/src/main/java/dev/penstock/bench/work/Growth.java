package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Size;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.peer.StagesRecipe;
import dev.penstock.bench.shop.Shop;

/** The same work on a shop and on one ten times its size: a first load, 10,000 changes, and a change of a tenth of the rows. */
public final class Growth implements Work {
    private record Measured(Times firstLoad, Times fewChanges, Times aTenth) {}

    @Override
    public void measure(Lab lab, Report report) {
        int count = lab.size().pick(10_000, 100);
        int rows = Math.min(lab.size().rows(), Size.USUAL.rows());
        Measured usual = penstock(lab, new Shop(lab, rows), count);
        lab.clear();
        Shop large = new Shop(lab, 10 * rows);
        Measured tenfold = penstock(lab, large, count);
        Times byHand = byHand(lab, large, count);

        compare(report, "10,000 changes", usual.fewChanges(), tenfold.fewChanges(), 1.2);
        report.time("merge, copy to a stage, check, flip; tenfold", byHand);
        report.atLeast(
                "times faster than that", byHand.median() / tenfold.fewChanges().median(), 75);
        compare(report, "first load", usual.firstLoad(), tenfold.firstLoad(), 10);
        compare(report, "a tenth of the rows changed", usual.aTenth(), tenfold.aTenth(), 10);
    }

    private static Measured penstock(Lab lab, Shop shop, int count) {
        Penstock penstock = shop.penstock("");
        Db warehouse = penstock.warehouse();
        Times firstLoad = new Times();
        lab.settle();
        firstLoad.take(penstock::run);
        Measured measured;
        try (Penstock.Loads services = penstock.serve()) {
            Changes changes = new Changes(lab, shop, warehouse, "bench", services::askForLoad);
            measured = new Measured(
                    firstLoad,
                    changes.warmed(count, lab.size().pick(3, 1) * lab.rounds()),
                    changes.timed(shop.rows() / 10, 1));
        }
        shop.requireCopyIn(warehouse, "bench");
        lab.drop(warehouse);
        lab.dropSlotsOf(shop.source());
        return measured;
    }

    private static Times byHand(Lab lab, Shop shop, int count) {
        Db warehouse = lab.newDatabase();
        StagesRecipe recipe = new StagesRecipe(shop.source(), warehouse);
        Times times = new Changes(lab, shop, warehouse, "readers", recipe::publish).timed(count, lab.rounds());
        shop.requireCopyIn(warehouse, "readers");
        return times;
    }

    private static void compare(Report report, String what, Times usual, Times tenfold, double goal) {
        report.time(what, usual);
        report.time(what + ", tenfold", tenfold);
        report.atMost("tenfold against usual", tenfold.median() / usual.median(), goal);
    }
}
