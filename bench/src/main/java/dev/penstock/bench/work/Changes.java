package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.shop.Shop;

/** Times changes to the shop, from their commit until they show in a copy. */
final class Changes {
    /** Not counted: they are for compilers and caches. */
    private static final int WARM_UPS = 2;

    private Changes() {}

    /** With the services running, and each load asked for through the API. */
    static Times throughPenstock(Lab lab, Shop shop, int count) {
        Penstock penstock = shop.penstock("");
        penstock.run();
        Times times;
        try (Penstock.Services services = penstock.up()) {
            times = through(lab, shop, count, penstock.warehouse(), "bench", services::askForLoad);
        }
        lab.drop(penstock.warehouse());
        lab.dropSlotsOf(shop.source());
        return times;
    }

    static Times through(Lab lab, Shop shop, int count, Db copy, String schema, Runnable start) {
        copy.execute("vacuum analyze");
        Times times = new Times();
        int warmUps = lab.size().pick(WARM_UPS, 0);
        for (int round = 0; round < warmUps + lab.rounds(); round++) {
            lab.settle();
            shop.change(count);
            times.take(() -> {
                start.run();
                shop.awaitChange(copy, schema);
            });
        }
        shop.requireCopyIn(copy, schema);
        return times.between(warmUps, warmUps + lab.rounds());
    }
}
