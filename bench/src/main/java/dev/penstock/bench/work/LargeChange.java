package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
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
        Shop shop = new Shop(lab, lab.size().rows());
        Penstock penstock = shop.penstock("");
        penstock.run();
        Times gated;
        try (Penstock.Loads services = penstock.serve()) {
            gated = time(new Changes(lab, shop, penstock.warehouse(), "bench", services::askForLoad));
        }
        lab.drop(penstock.warehouse());
        lab.dropSlotsOf(shop.source());

        Db copy = lab.newDatabase();
        CopyPipe.copyShop(shop.source(), copy, "public");
        Changes followed = new Changes(lab, shop, copy, "public", () -> {});
        Times own;
        try (Subscription subscription = new Subscription(shop.source(), copy)) {
            own = time(followed);
        }
        Times debezium;
        try (Debezium engine = new Debezium(shop.source(), copy, false)) {
            engine.awaitStreaming();
            debezium = time(followed);
        }

        report.time("Penstock, audited and published", gated);
        report.time("PostgreSQL's own replication, unchecked", own);
        report.time("Debezium, unchecked", debezium);
        report.atMost("Penstock against PostgreSQL", gated.median() / own.median(), 2);
        report.atLeast("times faster than Debezium", debezium.median() / gated.median(), 1);
    }

    private static Times time(Changes changes) {
        Times times = changes.warmed(
                changes.lab().size().pick(200_000, 200), changes.lab().rounds());
        changes.shop().requireCopyIn(changes.copy(), changes.schema());
        return times;
    }
}
