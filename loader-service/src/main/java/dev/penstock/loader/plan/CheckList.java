package dev.penstock.loader.plan;

import static java.util.Objects.requireNonNull;

import dev.penstock.check.CheckSpec;
import dev.penstock.check.FreeChecks.Kind;
import dev.penstock.check.FreeChecks.Level;
import dev.penstock.check.Rule;
import dev.penstock.check.RunNames;
import dev.penstock.check.Severity;
import dev.penstock.check.Tolerance;
import dev.penstock.check.kind.Keys;
import dev.penstock.check.kind.NotEmptied;
import dev.penstock.check.kind.Reconcile;
import dev.penstock.check.kind.References;
import dev.penstock.error.PenstockException;
import dev.penstock.error.Place;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.ForeignKey;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.sql.OutsideReads;
import dev.penstock.table.KeyMatch;
import dev.penstock.text.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a run's checks: the free ones, then the file's, each with a name of its own. */
final class CheckList {
    private final Pipeline pipeline;
    private final Map<String, Outline> tables = new LinkedHashMap<>();
    private final Map<String, Check> checks = new LinkedHashMap<>();

    private CheckList(Pipeline pipeline, List<Outline> outlines) {
        this.pipeline = pipeline;
        outlines.forEach(table -> tables.put(table.name(), table));
    }

    /** @param whole if not, the checks that need another table, or read one by its plain name, are left out */
    static List<Check> of(Pipeline pipeline, List<Outline> tables, boolean whole) {
        CheckList list = new CheckList(pipeline, tables);
        List<Check> declared = pipeline.checks().stream()
                .flatMap(spec -> whole ? Stream.of(list.resolve(spec)) : list.resolveEarly(spec).stream())
                .toList();
        // A declared check that repeats a free one takes its place, so that its `tolerate` and `severity` count.
        tables.stream()
                .flatMap(table -> list.free(table).stream())
                .filter(free -> declared.stream().noneMatch(check -> repeats(check, free)))
                .forEach(list::add);
        declared.forEach(list::add);
        tables.stream()
                .flatMap(table -> HistoryChecks.of(table, list.tables).stream())
                .forEach(history -> {
                    history.free(pipeline.freeChecks()).stream()
                            .map(list::resolve)
                            .forEach(list::add);
                    declared.stream()
                            .flatMap(check -> history.onPastVersions(check).stream())
                            .forEach(list::add);
                });
        return List.copyOf(list.checks.values());
    }

    private Optional<Check> resolveEarly(CheckSpec spec) {
        List<String> sql =
                Stream.concat(spec.rule().sql().stream(), spec.where().stream()).toList();
        boolean own = !Names.matches(spec.table(), tables.keySet()).isEmpty();
        if (!own || (spec.severity() != Severity.QUARANTINE && sql.stream().anyMatch(OutsideReads::in))) {
            return Optional.empty();
        }
        try {
            return Optional.of(resolve(spec));
        } catch (PenstockException mayNameALaterTable) {
            if (spec.severity() == Severity.QUARANTINE || spec.rule() instanceof Reconcile) {
                throw mayNameALaterTable;
            }
            return Optional.empty();
        }
    }

    private static boolean repeats(Check declared, Check free) {
        return declared.table().equals(free.table()) && declared.rule().equals(free.rule()) && declared.where() == null;
    }

    private List<Check> free(Outline table) {
        List<Check> free = new ArrayList<>();
        if (!table.key().isEmpty()) {
            free(table, Kind.KEYS, Level.ERROR, new Keys(table.key())).ifPresent(free::add);
        }
        for (ForeignKey key : table.foreignKeys()) {
            Rule rule = new References(key.columns(), key.table(), key.to(), true);
            free(table, Kind.REFERENCES, key.validated() ? Level.ERROR : Level.WARN, rule)
                    .ifPresent(free::add);
        }
        free(table, Kind.NOT_EMPTIED, Level.ERROR, new NotEmptied(table.steady()))
                .ifPresent(free::add);
        return free.stream().distinct().toList();
    }

    private Optional<Check> free(Outline table, Kind kind, Level usual, Rule rule) {
        return table.freeChecks()
                .over(pipeline.freeChecks())
                .severity(kind, usual)
                // A setting for the whole pipeline also reaches tables that can have no quarantine.
                .map(severity -> severity == Severity.QUARANTINE
                                && objectionToQuarantine(table).isPresent()
                                && !table.freeChecks().levels().containsKey(kind)
                        ? Severity.ERROR
                        : severity)
                .map(severity -> resolve(new CheckSpec(
                        table.name(),
                        Optional.empty(),
                        rule,
                        Optional.empty(),
                        Tolerance.usualFor(severity),
                        severity,
                        Optional.empty(),
                        table.place())));
    }

    private Check resolve(CheckSpec spec) {
        TableLookup names =
                new TableLookup(Names.resolve(spec.table(), tables.keySet(), "table", spec.place()), spec.place());
        Rule rule = spec.rule().resolve(names);
        objectionToQuarantine(requireNonNull(tables.get(names.own)))
                .filter(any -> spec.severity() == Severity.QUARANTINE)
                .ifPresent(why -> {
                    throw spec.place()
                            .error(
                                    "`" + rule.describe() + "` cannot quarantine, since " + names.own + why,
                                    "Use error or warn, or put the check on a source's table that has a `key`.");
                });
        String usualName = rule.describe()
                + spec.where().map(where -> " where " + Rule.oneLine(where)).orElse("");
        return new Check(
                names.own + ": " + spec.name().orElse(usualName),
                names.own,
                rule,
                spec.where().orElse(null),
                spec.tolerate(),
                spec.severity(),
                spec.timeout().orElse(pipeline.checkTimeout()).toMillis(),
                null);
    }

    private static Optional<String> objectionToQuarantine(Outline table) {
        return Optional.ofNullable(
                !table.loaded() ? " is derived from other tables" : table.key().isEmpty() ? " has no key" : null);
    }

    private void add(Check check) {
        String name = check.name();
        for (int n = 2; checks.containsKey(name); n++) {
            name = check.name() + " #" + n;
        }
        checks.put(name, check.named(name));
    }

    private final class TableLookup implements RunNames {
        private final String own;
        private final Place place;

        TableLookup(String own, Place place) {
            this.own = own;
            this.place = place;
        }

        @Override
        public String table(String typed) {
            return Names.resolve(typed, tables.keySet(), "table", place);
        }

        @Override
        public String column(String typed) {
            return column(own, typed);
        }

        @Override
        public String column(String table, String typed) {
            return requireNonNull(tables.get(table))
                    .columns()
                    .map(columns -> Names.resolve(typed, columns, "column of " + table, place))
                    .orElse(typed);
        }

        @Override
        public List<String> keyOf(String table) {
            return requireNonNull(tables.get(table)).key();
        }

        @Override
        public @Nullable KeyMatch match(List<String> columns, String table, List<String> to) {
            return requireNonNull(tables.get(own)).foreignKeys().stream()
                    .filter(key -> key.columns().equals(columns)
                            && key.table().equals(table)
                            && key.to().equals(to))
                    .findFirst()
                    .map(ForeignKey::match)
                    .orElse(null);
        }

        @Override
        public PenstockException error(String problem, String fix) {
            return place.error(problem, fix);
        }
    }
}
