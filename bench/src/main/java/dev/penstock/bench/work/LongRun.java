package dev.penstock.bench.work;

import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;

/** Whether the ledger and old versions are kept in trim. */
public final class LongRun implements Work {
    @Override
    public void measure(Lab lab, Report report) {
        int runs = lab.size().pick(10_000, 6);
        int few = lab.size().pick(20, 2);
        Times times = SmallTables.timeRuns(lab, 5, runs, true);
        Times early = times.between(few / 2, few / 2 + few);
        Times late = times.between(runs - few, runs);

        report.time("from the 10th continuous run on", early);
        report.time("up to the 10,000th", late);
        report.atMost("the late runs against the early", late.median() / early.median(), 1);
    }
}
