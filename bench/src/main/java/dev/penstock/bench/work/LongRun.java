package dev.penstock.bench.work;

import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;

/**
 * Whether the ledger and old versions are kept in trim. Each run is asked for as soon as the last one shows, since the
 * pace of {@code schedule: continuous} would hide a run that had grown slower.
 */
public final class LongRun implements Work {
    @Override
    public void measure(Lab lab, Report report) {
        int runs = lab.size().pick(10_000, 2);
        int few = lab.size().pick(100, 1);
        Times times = new SmallTables(lab, 5).byServices(runs);
        Times early = times.between(runs / 1000, runs / 1000 + few);
        Times warm = times.between(runs / 10, runs / 10 + few);
        Times late = times.between(runs - few, runs);
        report.time("from the 10th run on", early);
        report.time("from the 1,000th on, with Java warmed up", warm);
        report.time("up to the 10,000th", late);
        report.atMost("the last against the 10th", late.median() / early.median(), 1);
        report.figure("the last against the 1,000th", late.median() / warm.median());
    }
}
