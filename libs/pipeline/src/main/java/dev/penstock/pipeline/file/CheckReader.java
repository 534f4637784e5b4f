package dev.penstock.pipeline.file;

import dev.penstock.check.CheckSpec;
import dev.penstock.check.FreeChecks;
import dev.penstock.check.Rule;
import dev.penstock.check.Severity;
import dev.penstock.check.Tolerance;
import dev.penstock.check.kind.Kinds;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code checks} and {@code free_checks} sections. */
final class CheckReader {
    private static final List<String> KEYS = Stream.concat(
                    Kinds.KEYS.stream(), Stream.of("name", "where", "tolerate", "severity", "timeout"))
            .toList();

    private CheckReader() {}

    static List<CheckSpec> read(Map<String, Value> byTable, DatabaseSpec.Kind warehouse) {
        return byTable.values().stream()
                .flatMap(table -> table.items().stream())
                .map(check -> check(check, warehouse))
                .toList();
    }

    private static CheckSpec check(Value value, DatabaseSpec.Kind warehouse) {
        Section check = value.section(KEYS);
        Value kind = check.oneOf(Kinds.KEYS);
        Rule rule = Kinds.read(kind);
        rule.vet(kind, check, warehouse == DatabaseSpec.Kind.POSTGRES);
        Severity severity = check.optional("severity")
                .map(word -> word.choice(Severity.class))
                .orElse(Severity.ERROR);
        if (severity == Severity.QUARANTINE && !rule.allowsQuarantine()) {
            throw check.required("severity")
                    .error(
                            "cannot be quarantine, since `" + kind.key() + "` does not find rows of one table",
                            "Use error or warn.");
        }
        return new CheckSpec(
                value.key(),
                check.optional("name").map(Value::text),
                rule,
                check.optional("where").map(Value::sql),
                check.optional("tolerate").map(CheckReader::tolerance).orElse(Tolerance.usualFor(severity)),
                severity,
                check.optional("timeout").map(Value::duration),
                check.place());
    }

    private static Tolerance tolerance(Value value) {
        Tolerance tolerance = Tolerance.read(value);
        if (tolerance.percent() && tolerance.amount().doubleValue() > 100) {
            throw value.error("cannot be " + value.text(), "Write a number, or a share up to 100%.");
        }
        return tolerance;
    }

    static FreeChecks freeChecks(Section owner) {
        Map<FreeChecks.Kind, FreeChecks.Level> levels = new EnumMap<>(FreeChecks.Kind.class);
        List<String> kinds =
                Arrays.stream(FreeChecks.Kind.values()).map(Value::word).toList();
        owner.optional("free_checks").ifPresent(value -> {
            for (FreeChecks.Kind kind : FreeChecks.Kind.values()) {
                (value.isSection() ? value.section(kinds).optional(Value.word(kind)) : Optional.of(value))
                        .ifPresent(level -> levels.put(kind, level(level, kind, value.isSection())));
            }
        });
        return new FreeChecks(levels);
    }

    /** One word for all the free checks leaves those that cannot quarantine at error. */
    private static FreeChecks.Level level(Value value, FreeChecks.Kind kind, boolean named) {
        FreeChecks.Level level = value.choice(FreeChecks.Level.class);
        if (level != FreeChecks.Level.QUARANTINE
                || kind == FreeChecks.Kind.KEYS
                || kind == FreeChecks.Kind.REFERENCES) {
            return level;
        }
        if (named) {
            throw value.error(
                    "cannot be quarantine, which only `keys` and `references` can", "Use error, warn or off.");
        }
        return FreeChecks.Level.ERROR;
    }
}
