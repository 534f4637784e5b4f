package dev.penstock.connector.files;

import static java.util.Objects.requireNonNull;

import dev.penstock.check.FreeChecks;
import dev.penstock.connector.Cut;
import dev.penstock.connector.Loss;
import dev.penstock.connector.NoTracking;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.TableSelection;
import dev.penstock.connector.Tracking;
import dev.penstock.connector.files.folder.Folder;
import dev.penstock.connector.files.folder.LakeFolder;
import dev.penstock.connector.files.folder.LocalFolder;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.pipeline.FilePattern;
import dev.penstock.pipeline.LakeUrl;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.pipeline.history.Timeline;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** CSV and Parquet files in a folder, in OneLake or in ADLS. It never changes, moves or deletes one. */
public final class FilesSource implements Source {
    private final Pipeline pipeline;
    private final SourceSpec spec;
    private final SourceSpec.Files settings;

    /** What the last look at the files found. Describing a file means reading it, so the cut goes on from there. */
    private final Map<String, TableFiles> tables = new LinkedHashMap<>();

    private Optional<String> describedAt = Optional.empty();

    public FilesSource(Pipeline pipeline, SourceSpec spec, SourceSpec.Files settings) {
        this.pipeline = pipeline;
        this.spec = spec;
        this.settings = settings;
    }

    @Override
    public SourceSpec spec() {
        return spec;
    }

    @Override
    public List<SourceTable> tables() {
        return tablesAt(Optional::empty);
    }

    @Override
    public List<SourceTable> tablesAt(Supplier<Optional<String>> position) {
        close();
        describedAt = position.get();
        FilesPosition stored = FilesPosition.parse(describedAt);
        List<SourceTable> described = new ArrayList<>();
        try {
            Map<TableSpec, Arrivals> arrivals = new LinkedHashMap<>();
            for (TableSpec table : spec.tables()) {
                TableSpec.FileSet set = (TableSpec.FileSet) table.origin();
                arrivals.put(
                        table,
                        new Arrivals(
                                set,
                                settings,
                                folderOf(set.pattern()),
                                stored.of(table.name().orElseThrow())));
            }
            List<Unfinished> unfinished = arrivals.values().stream()
                    .flatMap(listed -> listed.unfinished().stream())
                    .toList();
            for (TableSpec table : spec.tables()) {
                String name = table.name().orElseThrow();
                TableFiles files = new TableFiles(
                        table,
                        requireNonNull(arrivals.get(table)),
                        unfinished,
                        stored.of(name),
                        quarantinesKeys(table));
                Optional.ofNullable(tables.put(name, files)).ifPresent(TableFiles::close);
                described.add(files.describe());
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        return described;
    }

    /** An upsert and a dated history match rows by their key, so there a bad one cannot land. */
    private boolean quarantinesKeys(TableSpec table) {
        return table.freeChecks().over(pipeline.freeChecks()).levels().get(FreeChecks.Kind.KEYS)
                        == FreeChecks.Level.QUARANTINE
                && ((TableSpec.FileSet) table.origin()).mode() != TableSpec.Mode.UPSERT
                && (!table.history().kept() || table.history().timeline() instanceof Timeline.EachRun);
    }

    private Folder folderOf(FilePattern pattern) {
        if (pattern.isUrl()) {
            return new LakeFolder(
                    LakeUrl.parse(pattern.folder()).orElseThrow(),
                    settings.azure().orElseThrow());
        }
        try {
            return new LocalFolder(pipeline.file().toAbsolutePath().resolveSibling(pattern.folder()));
        } catch (InvalidPathException e) {
            throw spec.place()
                    .error(
                            pattern.folder() + " is no path on this machine",
                            "Correct it. A name beyond ASCII needs a locale such as LANG=C.UTF-8.");
        }
    }

    @Override
    public List<Loss> losses(Optional<String> position, List<SourceTable> planned) {
        describeAt(position, planned);
        return tables.values().stream()
                .flatMap(files -> files.doubts().stream())
                .toList();
    }

    @Override
    public Optional<Loss.Irreplaceable> lossOf(SourceTable table, LoadedTable before, boolean reload) {
        return requireNonNull(tables.get(table.name())).lossOf(table, before, reload);
    }

    @Override
    public Cut open(Optional<String> position, List<SourceTable> planned) {
        describeAt(position, planned);
        return new FilesCut(planned, tables, FilesPosition.parse(position));
    }

    private void describeAt(Optional<String> position, List<SourceTable> planned) {
        if (tables.isEmpty() || !position.equals(describedAt)) {
            TableSelection.requireCurrent(spec, tablesAt(() -> position), planned);
        }
    }

    @Override
    public void release(String position) {}

    @Override
    public Optional<String> skipAhead(String position) {
        return Optional.empty();
    }

    @Override
    public Tracking tracking() {
        return new NoTracking(List.of(new Tracking.Finding("files", true, "they need no tracking")));
    }

    @Override
    public void close() {
        tables.values().forEach(TableFiles::close);
        tables.clear();
    }
}
