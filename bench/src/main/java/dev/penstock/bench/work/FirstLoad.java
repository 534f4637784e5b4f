package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Size;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.peer.CopyPipe;
import dev.penstock.bench.peer.Debezium;
import dev.penstock.bench.peer.Pgloader;
import dev.penstock.bench.shop.Shop;
import java.util.function.Consumer;

/** The whole shop into an empty database. Contenders take turns, so that a slow spell of the machine hits all of them. */
public final class FirstLoad implements Work {
    @Override
    public void measure(Lab lab, Report report) {
        Shop sample = new Shop(lab, Size.TINY.rows());
        Times idle = new Times();
        penstock(lab, sample, sample.penstock(""), idle);

        Shop shop = new Shop(lab, lab.size().rows());
        Times penstock = new Times();
        Times parsing = new Times();
        Times limit = new Times();
        Times pgloader = new Times();
        Times debezium = new Times();
        for (int round = 0; round < lab.rounds(); round++) {
            penstock(lab, shop, shop.penstock(""), penstock);

            peer(
                    lab,
                    shop,
                    target -> limit.take(() -> {
                        CopyPipe.copyShop(shop.source(), target, "public");
                        Shop.check(target, "public");
                    }));
        }
        penstock(lab, shop, shop.parsingPenstock(), parsing);
        Times hashing = new Times();
        Penstock masking = shop.maskingPenstock();
        lab.settle();
        hashing.take(masking::run);
        shop.source()
                .requireSame(
                        "select id, 64 from order_lines",
                        masking.warehouse(),
                        "select id, length(description) from bench.order_lines");
        lab.drop(masking.warehouse());
        lab.dropSlotsOf(shop.source());
        // These take several times as long, so one round of each is enough.
        if (Pgloader.isInstalled()) {
            peer(
                    lab,
                    shop,
                    target ->
                            pgloader.take(() -> Pgloader.copy(lab, shop.source().uri(), target)));
        }
        peer(lab, shop, target -> debezium(lab, shop, target, debezium));
        report.time("Penstock, audited and published", penstock);
        report.time("the same with every value parsed", parsing);
        report.time("and with a column of the largest table hashed", hashing);
        report.time("the same command on 2,000 rows", idle);
        report.time("the limit: binary COPY, indexes, checks by hand", limit);
        report.time("Debezium, unchecked", debezium);
        for (int round = 0; round < lab.rounds(); round++) {
            report.atMost(
                    "Penstock against the limit, round " + (round + 1),
                    penstock.between(round, round + 1).median()
                            / limit.between(round, round + 1).median(),
                    1.25);
        }
        report.atMost("with every value parsed", parsing.median() / limit.median(), 2);
        report.atMost("with a hashed column, against every value parsed", hashing.median() / parsing.median(), 1.3);
        report.atLeast("times faster than Debezium", debezium.median() / penstock.median(), 3);
        if (Pgloader.isInstalled()) {
            report.time("pgloader, unchecked", pgloader);
            report.atLeast("times faster than pgloader", pgloader.median() / penstock.median(), 1);
        } else {
            report.line("pgloader", "skipped: it is not on the PATH");
        }
    }

    static void penstock(Lab lab, Shop shop, Penstock penstock, Times times) {
        lab.settle();
        times.take(penstock::run);
        shop.requireCopyIn(penstock.warehouse(), "bench");
        lab.drop(penstock.warehouse());
        lab.dropSlotsOf(shop.source());
    }

    private static void peer(Lab lab, Shop shop, Consumer<Db> load) {
        Db target = lab.newDatabase();
        lab.settle();
        load.accept(target);
        shop.requireCopyIn(target, "public");
        lab.drop(target);
    }

    private static void debezium(Lab lab, Shop shop, Db target, Times times) {
        long start = System.nanoTime();
        Shop.createTables(target, "public");
        try (Debezium debezium = new Debezium(shop.source(), target, true)) {
            debezium.awaitRows(lab.size().rows());
            Shop.index(target, "public");
            times.add((System.nanoTime() - start) / 1e9);
            debezium.awaitStreaming();
        }
    }
}
