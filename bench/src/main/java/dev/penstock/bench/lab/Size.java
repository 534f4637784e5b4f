package dev.penstock.bench.lab;

/** How much data and how many repetitions. The tiny one is for checking results, and its times mean nothing. */
public enum Size {
    TINY(2_000),
    USUAL(2_000_000),
    TENFOLD(20_000_000);

    private final int rows;

    Size(int rows) {
        this.rows = rows;
    }

    /** Of the shop's three tables together. */
    public int rows() {
        return rows;
    }

    public int pick(int real, int tiny) {
        return this == TINY ? tiny : real;
    }
}
