package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Size;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.peer.StagesRecipe;
import dev.penstock.bench.shop.Shop;

/** 10,000 changes, to a shop and to one ten times its size. */
public final class SmallChange implements Work {
    @Override
    public void measure(Lab lab, Report report) {
        int count = lab.size().pick(10_000, 100);
        int rows = Math.min(lab.size().rows(), Size.USUAL.rows());
        Times usual = Changes.throughPenstock(lab, new Shop(lab, rows), count);
        lab.clear();

        Shop large = new Shop(lab, 10 * rows);
        Times tenfold = Changes.throughPenstock(lab, large, count);
        Db warehouse = lab.newDatabase();
        StagesRecipe recipe = new StagesRecipe(large.source(), warehouse);
        Times byHand = new Times();
        for (int round = 0; round < lab.rounds(); round++) {
            lab.settle();
            large.change(count);
            byHand.take(recipe::publish);
        }
        large.requireCopyIn(warehouse, "readers");

        report.time("Penstock", usual);
        report.time("Penstock, tenfold", tenfold);
        report.time("merge, copy to a stage, check, flip; tenfold", byHand);
        report.atMost("tenfold against usual", tenfold.median() / usual.median(), 1.3);
        report.atLeast("times faster than by hand", byHand.median() / tenfold.median(), 50);
    }
}
