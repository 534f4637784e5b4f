package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.shop.Shop;

/**
 * Times changes to the shop, from their commit until they show in a copy. Each comes just after a checkpoint.
 *
 * @param start sets the copying off, where it does not go by itself
 */
record Changes(Lab lab, Shop shop, Db copy, String schema, Runnable start, int badPercent) {
    Changes(Lab lab, Shop shop, Db copy, String schema, Runnable start) {
        this(lab, shop, copy, schema, start, 0);
    }

    /** Not counted: they are for compilers and caches. */
    private static final int WARM_UPS = 2;

    Times warmed(int count, int rounds) {
        copy.execute("vacuum analyze");
        timed(count, lab.size().pick(WARM_UPS, 0));
        return timed(count, rounds);
    }

    Times timed(int count, int rounds) {
        Times times = new Times();
        for (int round = 0; round < rounds; round++) {
            lab.settle();
            shop.change(count, count * badPercent / 100);
            times.take(() -> {
                start.run();
                shop.awaitChange(copy, schema);
            });
        }
        return times;
    }
}
