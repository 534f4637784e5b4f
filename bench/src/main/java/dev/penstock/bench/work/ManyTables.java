package dev.penstock.bench.work;

import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;

/** One changed table among 500, and among 5. */
public final class ManyTables implements Work {
    private record Measured(Times command, Times services) {}

    @Override
    public void measure(Lab lab, Report report) {
        Measured few = measure(lab, 5);
        Measured many = measure(lab, lab.size().pick(500, 10));
        compare(report, "`run`", few.command(), many.command());
        compare(report, "services", few.services(), many.services());
    }

    private static Measured measure(Lab lab, int count) {
        SmallTables tables = new SmallTables(lab, count);
        int warmUps = lab.size().pick(30, 0);
        int runs = warmUps + lab.size().pick(3, 1) * lab.rounds();
        return new Measured(
                tables.byCommand(lab.rounds()), tables.byServices(runs).between(warmUps, runs));
    }

    private static void compare(Report report, String how, Times few, Times many) {
        report.time(how + ", 5 tables", few);
        report.time(how + ", 500 tables", many);
        report.atMost("500 against 5", many.median() / few.median(), 1.5);
    }
}
