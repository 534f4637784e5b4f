package dev.penstock.pipeline.file;

import dev.penstock.check.FreeChecks;
import dev.penstock.pipeline.AzureSpec;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.pipeline.TableSpec.Normalization;
import dev.penstock.pipeline.TableSpec.Rounding;
import dev.penstock.pipeline.WakeSpec;
import dev.penstock.pipeline.history.HistorySpec;
import dev.penstock.pipeline.history.Timeline;
import dev.penstock.text.KeyedHash;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The {@code sources} section. */
final class SourceReader {
    private static final String PART = "(\"(?:[^\"]|\"\")+\"|\\[(?:[^\\]]|]])+]|[^.]+)";
    private static final Pattern RELATION = Pattern.compile("(?:" + PART + "\\.)?" + PART);
    private static final int LONGEST_NAME = 600;

    private SourceReader() {}

    static List<SourceSpec> read(Value sources, Optional<AzureSpec> azure, Optional<KeyedHash> maskKey) {
        List<SourceSpec> specs = sources.entries().values().stream()
                .map(source -> isOfType(source, "files")
                        ? FileSourceReader.read(source, azure, maskKey)
                        : isOfType(source, "warehouse")
                                ? WarehouseSourceReader.read(source, maskKey)
                                : source(source, azure, maskKey))
                .toList();
        if (specs.isEmpty()) {
            throw sources.error("is empty", "Add a source with a `url` and `tables`.");
        }
        return specs;
    }

    private static boolean isOfType(Value source, String word) {
        Value type = source.entries().get("type");
        return type != null && !type.isNull() && type.text().equalsIgnoreCase(word);
    }

    private static SourceSpec source(Value value, Optional<AzureSpec> azure, Optional<KeyedHash> maskKey) {
        Section source = value.section(Stream.concat(
                        DatabaseReader.KEYS.stream(),
                        Stream.of(
                                "tables",
                                "skip",
                                "new_columns",
                                "reread",
                                "max_connections",
                                "retention",
                                "allow_unnoticed_restore",
                                "wake_on",
                                "allow_rounding",
                                "cursor",
                                "driver",
                                "allow_no_snapshot",
                                "zero_dates"))
                .toList());
        DatabaseSpec database = DatabaseReader.read(source, azure);
        for (String key : List.of("retention", "allow_unnoticed_restore", "wake_on")) {
            if (source.has(key) && database.kind() != DatabaseSpec.Kind.SQLSERVER) {
                throw source.required(key).error("applies to SQL Server only", "Leave it out.");
            }
        }
        if (source.has("zero_dates") && database.kind() != DatabaseSpec.Kind.MYSQL) {
            throw source.required("zero_dates").error("applies to MySQL and MariaDB only", "Leave it out.");
        }
        if (source.has("allow_no_snapshot") && database.kind().isWarehouse()) {
            throw source.required("allow_no_snapshot")
                    .error("is not needed by this database, which gives a snapshot", "Leave it out.");
        }
        return of(
                value,
                source,
                database,
                source.optional("wake_on").map(wake -> AzureReader.wakeOn(wake, azure)),
                maskKey);
    }

    /** What sources that have a catalog share. */
    static SourceSpec of(
            Value value,
            Section source,
            SourceSpec.Store store,
            Optional<WakeSpec> wakeOn,
            Optional<KeyedHash> maskKey) {
        Value tables = source.required("tables");
        if (tables.items().isEmpty()) {
            throw tables.error("is empty", "List the tables to load, such as [public.orders] or [public.*].");
        }
        Optional<TableSpec.Cursor> cursor =
                source.optional("cursor").map(column -> new TableSpec.Cursor(column.text(), true));
        return new SourceSpec(
                PipelineFile.name(value.key(), value.place()),
                store,
                tables.items().stream()
                        .map(table -> table(table, rounding(source), cursor, maskKey))
                        .toList(),
                source.texts("skip"),
                source.optional("new_columns")
                        .map(policy -> policy.choice(SourceSpec.NewColumns.class))
                        .orElse(SourceSpec.NewColumns.ADD),
                source.optional("reread")
                        .map(policy -> policy.choice(SourceSpec.Reread.class))
                        .orElse(SourceSpec.Reread.AUTO),
                source.optional("max_connections")
                        .map(most -> (int) most.number(1, 64))
                        .orElse(4),
                source.optional("retention").map(Value::duration).orElse(Duration.ofDays(7)),
                source.optional("allow_unnoticed_restore").map(Value::flag).orElse(false),
                wakeOn,
                source.place());
    }

    private static TableSpec table(
            Value value, Rounding ofSource, Optional<TableSpec.Cursor> cursorOfSource, Optional<KeyedHash> maskKey) {
        if (!value.isSection()) {
            return new TableSpec(
                    relation(value),
                    Optional.empty(),
                    List.of(),
                    Map.of(),
                    Optional.empty(),
                    Map.of(),
                    Map.of(),
                    TableSpec.Load.AUTO,
                    cursorOfSource,
                    List.of(),
                    HistorySpec.NONE,
                    FreeChecks.UNCHANGED,
                    ofSource,
                    value.place());
        }
        Section table = value.section(Stream.concat(
                        Stream.of(
                                "from",
                                "query",
                                "name",
                                "exclude",
                                "rename",
                                "where",
                                "normalize",
                                "mask",
                                "load",
                                "cursor",
                                "key",
                                "free_checks",
                                "allow_rounding"),
                        HistoryReader.KEYS.stream())
                .toList());
        Value from = table.oneOf(List.of("from", "query"));
        TableSpec.Origin origin = table.has("query") ? new TableSpec.Query(from.sql()) : relation(from);
        Rounding rounding = rounding(table, ofSource);
        if (origin instanceof TableSpec.WholeSchema) {
            if (!rounding.columns().isEmpty()) {
                throw table.required("allow_rounding")
                        .error("cannot name columns of a whole schema", "Write true, or add an entry for the table.");
            }
            for (String key : Stream.concat(
                            Stream.of("name", "exclude", "rename", "where", "normalize", "mask", "key"),
                            HistoryReader.KEYS.stream())
                    .toList()) {
                if (table.has(key)) {
                    throw table.required(key)
                            .error("cannot apply to a whole schema", "Add an entry for the table; it overrides the *.");
                }
            }
        }

        return new TableSpec(
                origin,
                table.has("query")
                        ? Optional.of(table.required("name").text())
                        : table.optional("name").map(Value::text),
                table.texts("exclude"),
                rename(table),
                table.optional("where").map(Value::sql),
                normalize(table),
                MaskReader.read(table, maskKey),
                table.optional("load")
                        .map(load -> load.choice(TableSpec.Load.class))
                        .orElse(TableSpec.Load.AUTO),
                cursor(table, cursorOfSource, origin),
                table.optional("key").map(Value::names).orElse(List.of()),
                HistoryReader.read(table, new Timeline.EachRun()),
                CheckReader.freeChecks(table),
                rounding,
                table.place());
    }

    /** A table's own `load` takes the place of its source's cursor. */
    private static Optional<TableSpec.Cursor> cursor(
            Section table, Optional<TableSpec.Cursor> ofSource, TableSpec.Origin origin) {
        if (table.has("load") && table.has("cursor")) {
            throw table.required("cursor").error("and `load` each say how the table is read", "Leave one of them out.");
        }
        return table.optional("cursor")
                .map(column -> new TableSpec.Cursor(column.text(), origin instanceof TableSpec.WholeSchema))
                .or(() -> ofSource.filter(any -> !table.has("load")));
    }

    /** What a source allows all its tables. */
    static Rounding rounding(Section source) {
        return new Rounding(source.optional("allow_rounding").map(Value::flag).orElse(false), List.of());
    }

    /** A table's own setting takes the place of its source's. */
    static Rounding rounding(Section table, Rounding ofSource) {
        return table.optional("allow_rounding")
                .map(value -> value.node() instanceof SequenceNode
                        ? new Rounding(false, value.names())
                        : new Rounding(value.flag(), List.of()))
                .orElse(ofSource);
    }

    static Map<String, String> rename(Section table) {
        Map<String, String> rename = new LinkedHashMap<>();
        table.entries("rename").forEach((column, name) -> rename.put(column, name.text()));
        return rename;
    }

    static Map<String, List<Normalization>> normalize(Section table) {
        Map<String, List<Normalization>> normalize = new LinkedHashMap<>();
        table.entries("normalize")
                .forEach((column, steps) -> normalize.put(
                        column,
                        steps.items().stream()
                                .map(step -> step.choice(Normalization.class))
                                .toList()));
        return normalize;
    }

    private static TableSpec.Origin relation(Value value) {
        Matcher parts = RELATION.matcher(value.text());
        if (value.text().length() > LONGEST_NAME || !parts.matches()) {
            throw value.error(
                    "is not a table's name", "Write schema.table, with double quotes around a part that holds a dot.");
        }
        Optional<String> schema = Optional.ofNullable(parts.group(1)).map(SourceReader::unquote);
        if (parts.group(2).equals("*")) {
            return new TableSpec.WholeSchema(
                    schema.orElseThrow(() -> value.error("needs a schema before the *", "Write it like public.*")));
        }
        return new TableSpec.Relation(schema, unquote(parts.group(2)));
    }

    private static String unquote(String part) {
        if (!part.matches("(?s)\".+\"|\\[.+]")) {
            return part;
        }
        String close = part.substring(part.length() - 1);
        return part.substring(1, part.length() - 1).replace(close + close, close);
    }
}
