package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.peer.CopyPipe;
import dev.penstock.bench.peer.Debezium;
import dev.penstock.bench.peer.Subscription;
import dev.penstock.bench.shop.Shop;

/** 200,000 changes in one transaction. */
public final class LargeChange implements Work {
    @Override
    @SuppressWarnings("try") // A subscription works by being open.
    public void measure(Lab lab, Report report) {
        int count = lab.size().pick(200_000, 200);
        Shop shop = new Shop(lab, lab.size().rows());
        Times penstock = Changes.throughPenstock(lab, shop, count);

        Db copy = lab.newDatabase();
        CopyPipe.copyShop(shop.source(), copy, "public");
        Times own;
        try (Subscription subscription = new Subscription(shop.source(), copy)) {
            own = Changes.through(lab, shop, count, copy, "public", () -> {});
        }
        Times debezium;
        try (Debezium engine = new Debezium(shop.source(), copy, false)) {
            engine.awaitStreaming();
            debezium = Changes.through(lab, shop, count, copy, "public", () -> {});
        }

        report.time("Penstock, audited and published", penstock);
        report.time("PostgreSQL's own replication, unchecked", own);
        report.time("Debezium, unchecked", debezium);
        report.atMost("Penstock against PostgreSQL", penstock.median() / own.median(), 1.5);
        report.atLeast("times faster than Debezium", debezium.median() / penstock.median(), 1);
    }
}
