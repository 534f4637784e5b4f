package dev.penstock.bench.lab;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The times that one piece of work took, in seconds. */
public final class Times {
    private final List<Double> seconds = new ArrayList<>();

    public void take(Runnable work) {
        long start = System.nanoTime();
        work.run();
        add((System.nanoTime() - start) / 1e9);
    }

    public void add(double time) {
        seconds.add(time);
    }

    public double median() {
        List<Double> sorted = seconds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public double percentile(int percent) {
        return seconds.stream().sorted().toList().get((seconds.size() * percent + 99) / 100 - 1);
    }

    /** Those taken from one position up to another. */
    public Times between(int from, int to) {
        Times part = new Times();
        seconds.subList(from, to).forEach(part::add);
        return part;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%9.4f s  (%.4f to %.4f, of %d)",
                median(),
                Collections.min(seconds),
                Collections.max(seconds),
                seconds.size());
    }
}
