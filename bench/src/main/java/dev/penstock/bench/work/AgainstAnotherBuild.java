package dev.penstock.bench.work;

import static java.util.Objects.requireNonNull;

import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Size;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.shop.Shop;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A first load, changes and readers, by this checkout and by another. They take turns, and each goes first by turns. */
public record AgainstAnotherBuild(Path other) implements Work {
    private static final double TOLERATED = 1.1;

    private record Side(Path checkout, Map<String, Times> times) {
        Times of(String work) {
            return times.computeIfAbsent(work, name -> new Times());
        }
    }

    private record Loaded(Side side, Penstock penstock) {}

    @Override
    public void measure(Lab lab, Report report) {
        Side ours = new Side(lab.checkout(), new LinkedHashMap<>());
        Side theirs = new Side(other.toAbsolutePath(), new LinkedHashMap<>());
        // The first `run` after a build also archives its classes.
        new Shop(lab, Size.TINY.rows()).penstockOf(theirs.checkout()).run();

        Shop shop = new Shop(lab, lab.size().rows());
        for (int round = 0; round < lab.rounds(); round++) {
            inTurn(
                    round,
                    List.of(ours, theirs),
                    side -> FirstLoad.penstock(lab, shop, shop.penstockOf(side.checkout()), side.of("first load")));
        }

        List<Loaded> both = Stream.of(ours, theirs)
                .map(side -> new Loaded(side, shop.penstockOf(side.checkout())))
                .toList();
        both.forEach(build -> build.penstock().run());
        changes(lab, shop, both, lab.size().pick(10_000, 20));
        changes(lab, shop, both, lab.size().pick(200_000, 200));
        readers(lab, shop, both);

        ours.times().forEach((work, times) -> {
            report.time(work + ", this build", times);
            report.time(work + ", the other", theirs.of(work));
            report.atMost(
                    work + ", times as long", times.median() / theirs.of(work).median(), TOLERATED);
        });
    }

    private static void changes(Lab lab, Shop shop, List<Loaded> both, int count) {
        both.forEach(build -> build.penstock().warehouse().execute("vacuum analyze"));
        for (int round = 0; round < lab.rounds(); round++) {
            shop.change(count);
            inTurn(round, both, build -> {
                lab.settle();
                build.side()
                        .of(String.format(Locale.ROOT, "%,d changes", count))
                        .take(build.penstock()::run);
            });
        }
    }

    private static void readers(Lab lab, Shop shop, List<Loaded> both) {
        for (Loaded build : both) {
            shop.requireCopyIn(build.penstock().warehouse(), "bench");
            build.penstock().warehouse().execute("vacuum analyze");
        }
        lab.settle();
        Readers.queries(shop).forEach((name, query) -> {
            for (int round = 0; round < 2 * lab.rounds() + 1; round++) {
                inTurn(
                        round,
                        both,
                        build -> build.side()
                                .of(name)
                                .take(() -> requireNonNull(
                                        query.apply(build.penstock().warehouse(), "bench"))));
            }
        });
    }

    private static <T> void inTurn(int round, List<T> two, Consumer<T> work) {
        work.accept(two.get(round % 2));
        work.accept(two.get(1 - round % 2));
    }
}
