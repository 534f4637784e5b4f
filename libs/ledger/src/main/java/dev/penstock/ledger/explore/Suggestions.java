package dev.penstock.ledger.explore;

import static dev.penstock.yaml.YamlText.scalar;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.PersonalData;
import dev.penstock.text.HeaderNames;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.yaml.YamlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The checks that a pipeline's published data has always met, and that it does not have yet. */
public final class Suggestions {
    /** Fewer rows are no evidence. */
    private static final int FEWEST_ROWS = 20;

    private static final int MOST_VALUES = 8;
    private static final int LONGEST_VALUE = 40;
    private static final int ROWS_FOR_A_VALUE = 10;
    private static final int COLUMNS_AT_ONCE = 100;
    private static final Pattern REFERENCE = Pattern.compile("(?i:id)|.*((?i)[_ ](id|key)|\\p{Ll}(Id|ID|Key))");

    /** @param check as an item of its table's list in the pipeline file */
    public record Suggestion(String table, String check, String evidence) {}

    /** @param negatives how many of its values are below zero */
    private record Profile(Column column, long rows, long values, long distinct, long negatives) {}

    private final Session session;
    private final Dialect dialect;
    private final RawSchema raw;
    private final Manifest manifest;
    private final long shown;
    private final NavigableSet<Long> runs;

    private Suggestions(Pipeline pipeline, Ledger ledger, Records records) {
        this.session = records.session();
        this.dialect = ledger.dialect();
        this.raw = new RawSchema(dialect, pipeline.rawSchema());
        this.shown = records.runs()
                .published()
                .orElseThrow(() -> new PenstockException(
                        pipeline.name(),
                        "no run has been published yet",
                        "Publish one, so that there is data to go by."))
                .id();
        this.manifest = records.runs().manifest(shown);
        this.runs = new TreeSet<>(records.publishLog().goodRuns());
        if (!manifest.keepsVersions()) {
            throw new PenstockException(
                    pipeline.name(),
                    "it is gated in place, and keeps no versions to go by",
                    "Write its checks by docs/checks.md.");
        }
    }

    public static List<Suggestion> of(Pipeline pipeline, Ledger ledger) {
        RunReport.newest(pipeline, ledger);
        return ledger.read(records -> {
            Suggestions all = new Suggestions(pipeline, ledger, records);
            return all.manifest.tables().stream()
                    .filter(table -> table.rows() >= FEWEST_ROWS && !isHistory(table))
                    .flatMap(all::forTable)
                    .toList();
        });
    }

    /** As the {@code checks} section of a pipeline file. */
    public static String asYaml(List<Suggestion> suggestions) {
        StringBuilder yaml = new StringBuilder(
                suggestions.isEmpty()
                        ? "# Nothing to suggest: tables have too few rows to go by, or have these checks already.\n"
                        : "checks:\n");
        suggestions.stream()
                .collect(groupingBy(Suggestion::table, LinkedHashMap::new, Collectors.toList()))
                .forEach((table, checks) -> {
                    yaml.append("  ").append(scalar(table)).append(":\n");
                    checks.forEach(one -> yaml.append("    # ")
                            .append(YamlText.comment(one.evidence()))
                            .append("\n    - ")
                            .append(one.check())
                            .append('\n'));
                });
        return yaml.toString();
    }

    static boolean isReference(String column) {
        return REFERENCE.matcher(column).matches();
    }

    private static boolean isHistory(LoadedTable table) {
        return table.provenance() != null && table.mayBeDerived() && table.sql().isEmpty();
    }

    private Stream<Suggestion> forTable(LoadedTable table) {
        String versions = "(" + raw.table(table.shape()).rowsInAny(runs) + ") v";
        List<Column> columns = table.shape().visibleColumns().stream()
                .filter(column -> !table.shape().key().contains(column.name()))
                .toList();
        List<Profile> profiles = new ArrayList<>();
        for (int from = 0; from < columns.size(); from += COLUMNS_AT_ONCE) {
            profiles.addAll(profile(columns.subList(from, Math.min(columns.size(), from + COLUMNS_AT_ONCE)), versions));
        }
        List<Profile> filled = profiles.stream()
                .filter(column -> column.values() == column.rows() && isNew(table, "not_null", column))
                .toList();
        Stream<Suggestion> notNull = filled.stream()
                .limit(1)
                .map(first -> new Suggestion(
                        table.name(),
                        filled.stream()
                                .map(column -> scalar(column.column().name()))
                                .collect(joining(", ", "not_null: [", "]")),
                        "no NULL " + inAllRuns(first.rows())));
        return Stream.concat(
                notNull,
                profiles.stream()
                        .filter(column -> column.values() >= FEWEST_ROWS)
                        .flatMap(column -> Stream.of(
                                        unique(table, column),
                                        values(table, column, versions),
                                        range(table, column),
                                        reference(table, column))
                                .flatMap(Optional::stream)));
    }

    private List<Profile> profile(List<Column> columns, String versions) {
        String figures = columns.stream()
                .map(column -> {
                    String value = "v." + dialect.quote(column.name());
                    return String.join(
                            ", ",
                            dialect.count("case when " + value + " is not null then 1 end"),
                            column.type().isText() ? dialect.count("distinct " + value) : "0",
                            column.type().isNumber()
                                    ? dialect.count("case when " + value + " < 0"
                                            + dialect.notANumber(value)
                                                    .filter(any ->
                                                            column.type().kind().compareTo(ColumnType.Kind.DECIMAL)
                                                                    >= 0)
                                                    .map(nan -> " or " + nan)
                                                    .orElse("")
                                            + " then 1 end")
                                    : "0");
                })
                .collect(joining(", "));
        return session.one("select " + dialect.count("*") + ", " + figures + " from " + versions, row -> {
            List<Profile> profiles = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
                profiles.add(new Profile(
                        columns.get(i),
                        row.number(1),
                        row.number(3 * i + 2),
                        row.number(3 * i + 3),
                        row.number(3 * i + 4)));
            }
            return profiles;
        });
    }

    /** Versions of one row share their values, so only the published run can tell. */
    private Optional<Suggestion> unique(LoadedTable table, Profile column) {
        String name = column.column().name();
        return Optional.of(name)
                .filter(any -> column.values() == column.rows()
                        && !HeaderNames.fold(name).endsWith("name")
                        && isNew(table, "unique", column)
                        && (column.distinct() >= table.rows()
                                || column.column().type().kind() == ColumnType.Kind.UUID))
                .filter(any -> session.count("select %s from (%s) v"
                                .formatted(dialect.count("distinct v." + dialect.quote(name)), published(table)))
                        == table.rows())
                .map(any -> new Suggestion(
                        table.name(), "unique: [" + scalar(name) + "]", "no value twice " + inPublishedRun(table)));
    }

    private Optional<Suggestion> values(LoadedTable table, Profile column, String versions) {
        if (column.distinct() < 1
                || column.distinct() > MOST_VALUES
                || column.distinct() * ROWS_FOR_A_VALUE > table.rows()
                || isPersonal(table, column)
                || !isNew(table, "accepted_values", column)) {
            return Optional.empty();
        }
        String value = "v." + dialect.quote(column.column().name());
        List<String> values = session.list(
                "select distinct %1$s from %2$s where %1$s is not null order by 1".formatted(value, versions),
                row -> row.text(1));
        // An address is personal, whatever its column is called.
        return Optional.of(values)
                .filter(all -> all.stream()
                        .allMatch(text -> !text.isBlank() && text.length() <= LONGEST_VALUE && !text.contains("@")))
                .map(all -> new Suggestion(
                        table.name(),
                        "accepted_values: {column: %s, values: [%s]}"
                                .formatted(
                                        scalar(column.column().name()),
                                        all.stream().map(YamlText::scalar).collect(joining(", "))),
                        "no other value " + inAllRuns(column.rows())));
    }

    /** Any other limit that the data has kept to is likely to be passed one day, and would quote a row. */
    private Optional<Suggestion> range(LoadedTable table, Profile column) {
        return Optional.of(column.column().name())
                .filter(name -> column.column().type().isNumber()
                        && column.negatives() == 0
                        && !isReference(name)
                        && !isPersonal(table, column)
                        && isNew(table, "range", column))
                .map(name -> new Suggestion(
                        table.name(),
                        "range: {column: " + scalar(name) + ", min: 0}",
                        "nothing below zero " + inAllRuns(column.rows())));
    }

    private Optional<Suggestion> reference(LoadedTable table, Profile profile) {
        Column column = profile.column();
        if (!isReference(column.name())
                || !isNew(table, "references", profile)
                || table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()))) {
            return Optional.empty();
        }
        String stem = HeaderNames.fold(column.name()).replaceFirst("(id|key|y(id|key))$", "");
        return manifest.tables().stream()
                .filter(parent -> !isHistory(parent)
                        && parent.shape().key().size() == 1
                        && HeaderNames.fold(parent.name()).matches("(dim)?" + Pattern.quote(stem) + "(e?s|y|ies)?"))
                .filter(parent ->
                        alike(parent.shape().column(parent.shape().key().get(0)).type(), column.type()))
                .filter(parent -> session.count(
                                "select %1$s from (%2$s) c where c.%3$s is not null and not exists (select 1 from (%4$s) p where %5$s)"
                                        .formatted(
                                                dialect.count("*"),
                                                published(table),
                                                dialect.quote(column.name()),
                                                published(parent),
                                                dialect.equal(
                                                        "p."
                                                                + dialect.quote(parent.shape()
                                                                        .key()
                                                                        .get(0)),
                                                        "c." + dialect.quote(column.name()),
                                                        column.type())))
                        == 0)
                .findFirst()
                .map(parent -> new Suggestion(
                        table.name(),
                        "references: {columns: [%s], table: %s, to: [%s]}"
                                .formatted(
                                        scalar(column.name()),
                                        scalar(parent.name()),
                                        scalar(parent.shape().key().get(0))),
                        "no orphan " + inPublishedRun(table)));
    }

    private static boolean alike(ColumnType one, ColumnType other) {
        return one.kind() == other.kind() || (one.isNumber() && other.isNumber());
    }

    private static boolean isPersonal(LoadedTable table, Profile column) {
        String name = column.column().name();
        return table.masks().containsKey(name)
                || Stream.of(name, table.sourceNameOf(name))
                        .anyMatch(any -> PersonalData.maskFor(
                                        table.name(),
                                        new Column(any, column.column().type()))
                                .isPresent());
    }

    private boolean isNew(LoadedTable table, String kind, Profile column) {
        return manifest.checks().stream()
                .filter(check -> check.table().equals(table.name()))
                .map(check -> check.rule().describe())
                .noneMatch(words -> words.replace(' ', '_').contains(kind)
                        && List.of(words.split("[(),] ?", -1))
                                .contains(column.column().name()));
    }

    private String published(LoadedTable table) {
        return raw.table(table.shape()).rowsAt(shown);
    }

    private String inAllRuns(long versions) {
        return "in the " + Words.count(versions, "row version") + " of " + Words.count(runs.size(), "published run");
    }

    private String inPublishedRun(LoadedTable table) {
        return "among the " + Words.count(table.rows(), "row") + " of run " + shown;
    }
}
