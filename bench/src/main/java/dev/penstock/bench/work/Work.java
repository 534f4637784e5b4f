package dev.penstock.bench.work;

import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Report;

/** One thing to measure. It throws if any contender's result is wrong. */
public interface Work {
    void measure(Lab lab, Report report);
}
