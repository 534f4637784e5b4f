package dev.penstock.check;

/** What a failing check does to its run. */
public enum Severity {
    /** Holds it. */
    ERROR,
    /** Is recorded, and lets it pass. */
    WARN,
    /** Holds the failing rows back, and lets it pass with the rest. */
    QUARANTINE
}
