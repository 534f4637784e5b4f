package dev.penstock.bench.lab;

import java.io.PrintStream;
import java.util.Locale;

/** Prints medians, and ratios beside their goals. */
public record Report(PrintStream out) {
    public void time(String what, Times times) {
        line(what, times.toString());
    }

    public void atMost(String what, double value, double goal) {
        judge(what, value, "at most", goal, value <= goal);
    }

    public void atLeast(String what, double value, double goal) {
        judge(what, value, "at least", goal, value >= goal);
    }

    public void figure(String what, double value) {
        line(what, String.format(Locale.ROOT, value < 1000 ? "%9.2f" : "%,9.0f", value));
    }

    public void line(String what, String text) {
        out.printf(Locale.ROOT, "  %-58s %s%n", what, text);
    }

    private void judge(String what, double value, String side, double goal, boolean met) {
        line(what, String.format(Locale.ROOT, "%9.2f    goal: %s %s, %s", value, side, goal, met ? "met" : "MISSED"));
    }
}
