package dev.penstock.bench.work;

import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;

/** One changed table among 500, and among 5. */
public final class ManyTables implements Work {
    @Override
    public void measure(Lab lab, Report report) {
        int warmUps = lab.size().pick(20, 0);
        int runs = warmUps + 3 * lab.rounds();
        Times few = SmallTables.timeRuns(lab, 5, runs, false).between(warmUps, runs);
        Times many =
                SmallTables.timeRuns(lab, lab.size().pick(500, 10), runs, false).between(warmUps, runs);

        report.time("5 tables", few);
        report.time("500 tables", many);
        report.atMost("500 against 5", many.median() / few.median(), 2);
    }
}
