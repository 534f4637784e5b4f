package dev.penstock.check;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Changes to the checks that every table gets without asking. */
public record FreeChecks(Map<Kind, Level> levels) {
    public static final FreeChecks UNCHANGED = new FreeChecks(Map.of());

    public enum Kind {
        KEYS,
        REFERENCES,
        NOT_EMPTIED,
        HISTORY
    }

    public enum Level {
        ERROR,
        WARN,
        QUARANTINE,
        OFF
    }

    /** These settings, with {@code outer}'s where they are silent. */
    public FreeChecks over(FreeChecks outer) {
        Map<Kind, Level> merged = new EnumMap<>(Kind.class);
        merged.putAll(outer.levels);
        merged.putAll(levels);
        return new FreeChecks(merged);
    }

    /** Empty where the check is off. */
    public Optional<Severity> severity(Kind kind, Level usual) {
        return switch (levels.getOrDefault(kind, usual)) {
            case ERROR -> Optional.of(Severity.ERROR);
            case WARN -> Optional.of(Severity.WARN);
            case QUARANTINE -> Optional.of(Severity.QUARANTINE);
            case OFF -> Optional.empty();
        };
    }
}
