package dev.penstock.pipeline.file;

import dev.penstock.pipeline.AzureSpec;
import dev.penstock.pipeline.FileFormat;
import dev.penstock.pipeline.FilePattern;
import dev.penstock.pipeline.LakeUrl;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.pipeline.history.HistorySpec;
import dev.penstock.pipeline.history.Timeline;
import dev.penstock.table.ColumnType;
import dev.penstock.text.Durations;
import dev.penstock.text.KeyedHash;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A source of {@code type: files}. */
final class FileSourceReader {

    private static final List<String> TABLE_KEYS = List.of(
            "name",
            "from",
            "mode",
            "key",
            "columns",
            "format",
            "sheet",
            "exclude",
            "rename",
            "normalize",
            "mask",
            "free_checks",
            "allow_rounding");

    private FileSourceReader() {}

    static SourceSpec read(Value value, Optional<AzureSpec> azure, Optional<KeyedHash> maskKey) {
        Section source = value.section("type", "tables", "format", "settle", "marker", "new_columns", "allow_rounding");
        Value tables = source.required("tables");
        if (tables.items().isEmpty()) {
            throw tables.error("is empty", "Add a table, such as {name: accounts, from: accounts.csv}.");
        }
        FileFormat format = FileFormatReader.read(source, FileFormat.UNSTATED);
        return new SourceSpec(
                PipelineFile.name(value.key(), value.place()),
                new SourceSpec.Files(
                        source.optional("settle").map(FileSourceReader::settle),
                        source.optional("marker").map(Value::text),
                        azure),
                tables.items().stream()
                        .map(table -> table(table, format, SourceReader.rounding(source), azure.isPresent(), maskKey))
                        .toList(),
                List.of(),
                source.optional("new_columns")
                        .map(policy -> policy.choice(SourceSpec.NewColumns.class))
                        .orElse(SourceSpec.NewColumns.ADD),
                SourceSpec.Reread.AUTO,
                1,
                Duration.ZERO,
                false,
                Optional.empty(),
                source.place());
    }

    private static Duration settle(Value value) {
        return Durations.parse(value.text()).orElseGet(value::duration);
    }

    private static TableSpec table(
            Value value,
            FileFormat ofSource,
            TableSpec.Rounding rounding,
            boolean signedIn,
            Optional<KeyedHash> maskKey) {
        Section table = value.section(
                Stream.concat(TABLE_KEYS.stream(), HistoryReader.KEYS.stream()).toList());
        FilePattern pattern = pattern(table.required("from"), signedIn);
        TableSpec.Mode mode = table.optional("mode")
                .map(word -> word.choice(TableSpec.Mode.class))
                .orElse(TableSpec.Mode.SNAPSHOT);
        List<String> key = table.optional("key").map(Value::names).orElse(List.of());
        if (mode == TableSpec.Mode.UPSERT && key.isEmpty()) {
            throw table.required("mode")
                    .error("is upsert, which needs a `key`", "Name the columns that tell one row from another.");
        }
        Map<String, Optional<ColumnType>> columns = new LinkedHashMap<>();
        table.entries("columns").forEach((name, type) -> columns.put(name, DeclaredTypes.read(type)));
        FileFormat format = FileFormatReader.read(table, ofSource);
        if (!format.header().orElse(true) && columns.isEmpty()) {
            throw value.error(
                    "has files without a header, and no `columns`",
                    "List all the columns in order, as in {id: int, name: auto}.");
        }
        HistorySpec history = HistoryReader.read(
                table,
                mode == TableSpec.Mode.SNAPSHOT && pattern.isDated()
                        ? new Timeline.DatedFiles()
                        : new Timeline.EachRun());
        if (mode != TableSpec.Mode.SNAPSHOT && history.snapshotColumn().isPresent()) {
            throw table.required("snapshot_column")
                    .error("needs `mode: snapshot`", "Leave `mode` out, and name several files with a *.");
        }
        return new TableSpec(
                new TableSpec.FileSet(
                        pattern, mode, columns, format, table.optional("sheet").map(Value::text)),
                Optional.of(table.required("name").text()),
                table.texts("exclude"),
                SourceReader.rename(table),
                Optional.empty(),
                SourceReader.normalize(table),
                MaskReader.read(table, maskKey),
                TableSpec.Load.AUTO,
                Optional.empty(),
                key,
                history,
                CheckReader.freeChecks(table),
                SourceReader.rounding(table, rounding),
                table.place());
    }

    private static FilePattern pattern(Value from, boolean signedIn) {
        FilePattern pattern;
        try {
            pattern = FilePattern.parse(from.text().strip());
        } catch (IllegalArgumentException e) {
            throw from.error(
                    "cannot be used: " + e.getMessage(), "Write it like drops/accounts_{date}.csv or drops/*.parquet.");
        }
        if (pattern.isUrl()
                && (LakeUrl.parse(pattern.folder()).isEmpty() || pattern.path().contains("?"))) {
            throw from.error(
                    "is not a URL of files in OneLake or ADLS",
                    "Write it like abfss://workspace@onelake.dfs.fabric.microsoft.com/drops.Lakehouse/Files/a_{date}.csv"
                            + " or https://account.dfs.core.windows.net/container/a_{date}.csv, with no signature.");
        }
        if (pattern.isUrl() && !signedIn) {
            throw from.error(
                    "is in Azure, and the file has no `azure` section",
                    "Add one, with the identity that may read the files.");
        }
        return pattern;
    }
}
