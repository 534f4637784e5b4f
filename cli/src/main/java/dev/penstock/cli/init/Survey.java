package dev.penstock.cli.init;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.check.Rule;
import dev.penstock.connector.DatabaseSource;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.connector.Tracking;
import dev.penstock.error.PenstockException;
import dev.penstock.error.SideBySide;
import dev.penstock.ledger.manifest.ForeignKey;
import dev.penstock.loader.FirstRows;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.PersonalData;
import dev.penstock.table.TableName;
import dev.penstock.text.HeaderNames;
import dev.penstock.text.Names;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.postgres.PostgresDialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Drafts a pipeline file from a live source. It only reads, and lists only what a load could then read too. */
public final class Survey {
    /** @param needsTracking whether {@code tracking enable} must come before the first run */
    public record Result(String text, int tables, int leftOut, boolean compared, boolean needsTracking) {}

    private static final Pattern CURSOR_NAME = Pattern.compile(
            "(date)?(last)?(updated?|modified|changed)(at|on|date|time|datetime|ts|utc)?|rowver(sion)?|rv");

    private final Login login;
    private final Draft draft;
    private final Map<TableName, String> leftOut = new TreeMap<>(Comparator.comparing(TableName::toString));

    public Survey(String name, Login login) {
        this.login = login;
        this.draft = new Draft(name, login.keys());
    }

    /**
     * @param schemas empty for all
     * @param tracked whether to load changes even if the source does not track them yet
     */
    public Result of(List<String> schemas, boolean tracked) {
        List<SourceTable> tables = loadable(named(listed(schemas)));
        boolean compared = !tracked && !isReady(entries(tables, false));
        List<Draft.Entry> entries = entries(tables, compared);
        SourceTable example = tables.get(0);
        return new Result(
                draft.text(
                        entries, leftOut, example.name(), example.columnNames().get(0)),
                entries.size(),
                leftOut.size(),
                compared,
                !isReady(entries));
    }

    private List<TableName> listed(List<String> schemas) {
        List<TableName> all;
        try {
            all = withSource(
                    List.of(Draft.Entry.plain(new TableName("any", "table"), "table")),
                    (pipeline, source) -> ((DatabaseSource) source).allTables());
        } catch (DatabaseException e) {
            throw e.fault() != Fault.LOGIN_REFUSED
                    ? e
                    : new PenstockException(
                            "--source",
                            "the login was refused",
                            e.reason(),
                            "Give --user, and the password in the variable " + login.passwordVariable() + ".",
                            e);
        }
        Set<String> known = all.stream().map(TableName::schema).collect(Collectors.toCollection(TreeSet::new));
        Set<String> wanted = new HashSet<>(schemas.isEmpty() ? known : Set.of());
        for (String typed : schemas) {
            List<String> matches = Names.matches(typed, known);
            if (matches.isEmpty()) {
                throw new PenstockException(
                        "--schema", "there is no schema with tables named " + typed, Names.suggest(typed, known));
            }
            wanted.addAll(matches);
        }
        return requireSome(
                all.stream().filter(table -> wanted.contains(table.schema())).toList());
    }

    /** The readers' schema is one, so tables of one name take their schema's too. */
    private static List<Draft.Entry> named(List<TableName> tables) {
        Map<String, Long> uses = tables.stream().collect(groupingBy(TableName::name, Collectors.counting()));
        Set<String> taken = new HashSet<>(uses.keySet());
        List<Draft.Entry> entries = new ArrayList<>();
        for (TableName table : tables) {
            String name = table.name();
            if (uses.getOrDefault(name, 0L) > 1) {
                do {
                    name = table.schema() + "_" + name;
                } while (!taken.add(name));
            }
            entries.add(Draft.Entry.plain(table, name));
        }
        return entries;
    }

    private List<SourceTable> loadable(List<Draft.Entry> entries) {
        withSource(entries, (pipeline, source) -> {
            List<SourceTable> tables = source.tables();
            List<Optional<String>> objections = SideBySide.map(
                    tables, source.spec().maxConnections(), table -> objectionTo(table, pipeline, source.spec()));
            for (int i = 0; i < tables.size(); i++) {
                TableName table = tables.get(i).relation().orElseThrow();
                objections.get(i).ifPresent(reason -> leftOut.put(table, reason));
            }
            return tables;
        });
        return withSource(
                requireSome(entries.stream()
                        .filter(entry -> !leftOut.containsKey(entry.from()))
                        .toList()),
                (pipeline, source) -> source.tables());
    }

    private static Optional<String> objectionTo(SourceTable table, Pipeline pipeline, SourceSpec source) {
        SourceTable alone = new SourceTable(
                table.name(),
                table.spec(),
                table.relation(),
                table.fields(),
                table.key(),
                table.identity(),
                List.of(),
                table.comparedBecause());
        try {
            new LoadPlan(pipeline, List.of(alone), new PostgresDialect());
        } catch (PenstockException unfit) {
            return Optional.of(unfit.reason());
        }
        try {
            new FirstRows(pipeline, source).of(table, 1);
            return Optional.empty();
        } catch (PenstockException e) {
            if (e.isTransient()) {
                throw e;
            }
            // Any other fault is the source's as a whole, which `tracking enable` or the first run explains.
            return Optional.of(e.reason()).filter(reason -> e.getCause() instanceof DatabaseException);
        }
    }

    private boolean isReady(List<Draft.Entry> entries) {
        return withSource(
                entries,
                (pipeline, source) -> source.tracking().status().stream().allMatch(Tracking.Finding::ready));
    }

    private static List<Draft.Entry> entries(List<SourceTable> tables, boolean compared) {
        return tables.stream()
                .map(table -> new Draft.Entry(
                        table.relation().orElseThrow(),
                        table.name(),
                        compared && table.isTracked(),
                        likelyCursor(table).filter(any -> compared || !table.isTracked()),
                        note(table, tables.stream().anyMatch(SourceTable::isTracked)),
                        masks(table)))
                .toList();
    }

    /** A rowversion is the surer, and a wrong guess costs only time. */
    private static Optional<String> likelyCursor(SourceTable table) {
        return table.fields().stream()
                .filter(field -> !table.key().isEmpty()
                        && field.canBeCursor()
                        && CURSOR_NAME
                                .matcher(HeaderNames.fold(field.sourceName()))
                                .matches())
                .max(Comparator.comparing(field -> field.readType().kind() == ColumnType.Kind.BINARY))
                .map(SourceTable.Field::sourceName);
    }

    private static Map<String, String> masks(SourceTable table) {
        Map<String, String> masks = new LinkedHashMap<>();
        for (Column column : table.columns()) {
            boolean joins = table.key().contains(column.name())
                    || table.foreignKeys().stream()
                            .anyMatch(key -> key.columns().contains(column.name()));
            PersonalData.maskFor(table.name(), column)
                    .ifPresent(mask -> masks.put(column.name(), joins ? "hash" : mask));
        }
        return masks;
    }

    /** @param tracks whether the source could track any table */
    private static String note(SourceTable table, boolean tracks) {
        List<String> facts = new ArrayList<>();
        if (!table.key().isEmpty()) {
            facts.add("key " + Rule.list(table.key()));
        }
        if (!table.foreignKeys().isEmpty()) {
            facts.add(table.foreignKeys().stream()
                    .map(ForeignKey::table)
                    .distinct()
                    .collect(joining(", ", "refers to ", "")));
        }
        table.comparedBecause().filter(any -> tracks).ifPresent(reason -> facts.add("always compared: " + reason));
        return String.join("; ", facts);
    }

    private <T> List<T> requireSome(List<T> tables) {
        if (tables.isEmpty()) {
            throw new PenstockException(
                    "--source",
                    "it has no table that this user can load",
                    leftOut.values().stream().findFirst().orElse(null),
                    "Check the database's name, and grant the user SELECT on its tables.",
                    null);
        }
        return tables;
    }

    private <T> T withSource(List<Draft.Entry> entries, BiFunction<Pipeline, Source, T> work) {
        Pipeline pipeline = login.read(draft.listing(entries));
        try (Source source = Sources.open(pipeline, pipeline.sources().get(0))) {
            return work.apply(pipeline, source);
        }
    }
}
