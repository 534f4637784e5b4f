package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.peer.CopyPipe;
import dev.penstock.bench.peer.Subscription;
import dev.penstock.bench.shop.Shop;
import dev.penstock.error.Pause;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** From commit to visible, under 200 transactions a second that each add an order line. */
public final class Latency implements Work {
    private static final int A_SECOND = 200;

    @Override
    @SuppressWarnings("try") // The services and the subscription work by being open.
    public void measure(Lab lab, Report report) {
        Shop shop = new Shop(lab, lab.size().rows());
        Penstock penstock = shop.penstock("schedule: continuous\n");
        penstock.run();
        Times gated;
        try (Penstock.Services services = penstock.up()) {
            gated = delays(lab, shop, penstock.warehouse(), "bench");
        }
        lab.dropSlotsOf(shop.source());
        Db copy = lab.newDatabase();
        CopyPipe.copyShop(shop.source(), copy, "public");
        Times own;
        try (Subscription subscription = new Subscription(shop.source(), copy)) {
            own = delays(lab, shop, copy, "public");
        }

        report.time("Penstock, audited and published", gated);
        report.time("PostgreSQL's own replication, unchecked", own);
        report.atMost("Penstock's 95th percentile, in seconds", gated.percentile(95), 0.2);
        report.figure("PostgreSQL's", own.percentile(95));
    }

    /** The first half warms up, and is not counted. */
    private static Times delays(Lab lab, Shop shop, Db copy, String schema) {
        copy.execute("vacuum analyze");
        lab.settle();
        int transactions = lab.size().pick(40, 1) * A_SECOND;
        long before = shop.lastLine();
        long[] committed = new long[transactions];
        CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
            long start = System.nanoTime();
            for (int i = 0; i < transactions; i++) {
                LockSupport.parkNanos(start + i * 1_000_000_000L / A_SECOND - System.nanoTime());
                shop.source().execute(shop.addLines(1));
                committed[i] = System.nanoTime();
            }
        });
        long[] seen = new long[transactions];
        for (int visible = 0; visible < transactions && !writing.isCompletedExceptionally(); ) {
            long now = copy.number("select coalesce(max(id), %1$d) from %2$s.order_lines where id > %1$d"
                            .formatted(before + visible, schema))
                    - before;
            Arrays.fill(seen, visible, (int) now, System.nanoTime());
            visible = (int) now;
            Pause.of(Duration.ofMillis(10));
        }
        writing.join();
        shop.requireCopyIn(copy, schema);
        Times delays = new Times();
        IntStream.range(transactions / 2, transactions)
                .forEach(i -> delays.add(Math.max(0, seen[i] - committed[i]) / 1e9));
        return delays;
    }
}
