package dev.penstock.loader.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.audit.Auditor;
import dev.penstock.connector.Loss;
import dev.penstock.connector.Sources;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.ledger.Erasures;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.Loader;
import dev.penstock.loader.erase.Completion;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.publish.Publisher;
import dev.penstock.testkit.TestClock;
import dev.penstock.testkit.TestServers;
import dev.penstock.testkit.TestWarehouse;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A pipeline of CSV files, with the loader, the audit and the publisher in this process and a clock of its own. */
final class Rig implements AutoCloseable {
    final TestClock clock = new TestClock();
    final TestWarehouse database;

    private final Path folder = TestServers.scratchFolder();
    private final Warehouse warehouse;
    private final Ledger ledger;
    private Pipeline pipeline;
    private long writes;

    Rig(TestWarehouse database) {
        this.database = database;
        this.warehouse = Warehouse.open(database.spec());
        this.ledger = new Ledger(warehouse, "sales", clock);
    }

    void define(String tables, String rest) {
        write(
                "sales.yaml",
                "name: sales\nsources:\n  crm: {type: files, settle: 0s, tables: [" + tables + "]}\n" + rest + "\n");
        pipeline = PipelineFile.read(folder.resolve("sales.yaml"), Map.of(), Set.of(Pipeline.Part.values()));
    }

    void write(String file, String text) {
        write(file, text.getBytes(UTF_8));
    }

    void write(String file, byte[] bytes) {
        try {
            Files.setLastModifiedTime(Files.write(folder.resolve(file), bytes), FileTime.fromMillis(1000 * ++writes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void delete(String file) {
        assertThat(folder.resolve(file).toFile().delete()).isTrue();
    }

    Optional<Long> load() {
        return loadInto(warehouse);
    }

    /** @param other another way to the same database */
    Optional<Long> loadInto(Warehouse other) {
        try (Loader loader = loaderInto(other)) {
            Optional<Long> sealed = loader.load(Loader.Request.PLAIN);
            loader.purge(1);
            return sealed;
        }
    }

    private Decision decision(Decision.Kind kind, Long run, String subject) {
        return new Decision(
                new UUID(0, ++writes).toString(),
                kind,
                run,
                subject,
                null,
                "a test",
                new Decision.Person("login", "user"),
                clock.instant());
    }

    void decide(Decision.Kind kind, Long run, String subject) {
        ledger.note(records -> records.decisions().submit(decision(kind, run, subject)));
        auditAndPublish();
    }

    Receipt.State erase(Warehouse other, ErasureRequest request) {
        Decision decision = decision(Decision.Kind.ERASE, null, request.table());
        ledger.note(records ->
                new Erasures(records).submit(Receipt.pending(decision.id(), decision, 1, request.columns()), request));
        try (Loader loader = loaderInto(other)) {
            loader.load(Loader.Request.PLAIN);
            auditAndPublish();
            loader.erase();
            auditAndPublish();
        }
        new Completion(pipeline, ledger, Progress.SILENT).advance(decision.id());
        Receipt receipt = ledger.read(records -> new Erasures(records).find(decision.id()))
                .orElseThrow();
        assertThat(receipt.note()).isNull();
        return receipt.state();
    }

    void migrate(Warehouse other) {
        try (Loader loader = loaderInto(other)) {
            List<Loss> losses = loader.migration(List.of(), List.of());
            Decision decision = decision(Decision.Kind.MIGRATE, null, null);
            try {
                loader.migrate(losses, decision, (table, column) -> {});
            } catch (VerdictAwaited e) {
                auditAndPublish();
                loader.migrate(losses, decision, (table, column) -> {});
            }
        }
    }

    private Loader loaderInto(Warehouse other) {
        return new Loader(pipeline, Sources.openAll(pipeline), new Ledger(other, "sales", clock), Progress.SILENT);
    }

    /** @return whether readers then see the newest run */
    boolean auditAndPublish() {
        new Auditor(pipeline, ledger, Progress.SILENT).auditWhatIsOwed();
        new Publisher(pipeline, ledger, Progress.SILENT).publishWhatIsOwed();
        return ledger.read(records -> records.runs().newest()).orElseThrow().state() == RunState.PUBLISHED;
    }

    boolean run() {
        load();
        return auditAndPublish();
    }

    /** The published rows, each as its values' canonical texts, so that they read alike on every warehouse. */
    List<String> published(String table) {
        Dialect dialect = warehouse.dialect();
        LoadedTable loaded = ledger.read(records -> records.runs()
                        .manifest(records.runs().published().orElseThrow().id()))
                .table(table);
        String columns = loaded.shape().visibleColumns().stream()
                .map(column -> dialect.hashing().canonicalText(dialect.quote(column.name()), column.type()))
                .collect(joining(", "));
        List<String> rows = database.rows("select " + columns + " from sales." + dialect.quote(table));
        assertThat(rows).as("the manifest's count of %s", table).hasSize((int) loaded.rows());
        return rows;
    }

    @Override
    public void close() {
        warehouse.close();
        database.close();
    }
}
