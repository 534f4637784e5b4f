package dev.penstock.cli.doctor;

import dev.penstock.cli.doctor.fabric.ModelExam;
import dev.penstock.cli.doctor.fabric.SnapshotExam;
import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.cli.doctor.finding.ServerExam;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Run;
import dev.penstock.loader.transform.TransformState;
import dev.penstock.loader.warehouse.WarehouseSource;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.text.Durations;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks at a pipeline's file, warehouse and sources. It writes nothing anywhere. */
public final class Doctor {
    /** Beyond this, freshness and alerts mislead, and tokens are refused. */
    private static final Duration MOST_SKEW = Duration.ofMinutes(1);

    /** With dbt's models, once the ledger has told them. */
    private Pipeline pipeline;

    private final DatabaseSpec warehouse;
    private final ServerExam server;
    private final Ledger ledger;
    private final Map<String, String> environment;
    private final List<SourceExam.Result> sources = new ArrayList<>();
    private boolean ledgerReadable;
    private boolean warehouseWorks;
    private Optional<Boolean> warehouseIgnoresCase = Optional.empty();

    public Doctor(Pipeline pipeline, DatabaseSpec warehouse, Ledger ledger, Map<String, String> environment) {
        this.pipeline = pipeline;
        this.warehouse = warehouse;
        this.server = ServerExams.of(warehouse.kind());
        this.ledger = ledger;
        this.environment = environment;
    }

    public void examine(Report report) {
        List<Finding> ofWarehouse = Finding.guarded("connection", this::warehouse);
        warehouseWorks = !Finding.anyProblem(ofWarehouse);
        report.add(pipeline.warehouse().isPresent() ? "warehouse" : "warehouse (embedded)", ofWarehouse);
        for (SourceSpec spec : pipeline.outsideSources()) {
            add(new SourceExam(pipeline, spec, ledger).examine(() -> positionOf(spec), warehouseIgnoresCase), report);
        }
        if (warehouseWorks) {
            pipeline = ledgerReadable ? ledger.read(records -> TransformState.withModels(pipeline, records)) : pipeline;
            pipeline.transform()
                    .ifPresent(transform -> transform
                            .dbt()
                            .ifPresent(dbt -> report.add(
                                    "dbt",
                                    Finding.guarded(
                                            "profile",
                                            new DbtExam(pipeline, transform, dbt, server, ledger.warehouse())
                                                    ::findings))));
            for (WarehouseSource source : WarehouseSource.allOf(pipeline, ledger.dialect())) {
                if (!source.spec().tables().isEmpty()) {
                    add(
                            new WarehouseSourceExam(
                                            source,
                                            ledger.warehouse(),
                                            pipeline.transform().isPresent())
                                    .examine(),
                            report);
                }
            }
            if (pipeline.publish().gate() == PublishSpec.GateKind.SNAPSHOT) {
                report.add(
                        "snapshot",
                        Finding.guarded(
                                "snapshot",
                                () -> new SnapshotExam(pipeline, ledger, server, environment)
                                        .findings(whole().tablesOf(SourceSpec::isInPlace))));
            }
        }
        pipeline.publish()
                .refresh()
                .forEach(model -> report.add(
                        "semantic model " + model.name(),
                        Finding.guarded(
                                "connection",
                                new ModelExam(model, pipeline.publish().gate())::findings)));
        report.add("pipeline", whole().findings());
    }

    /** What a self-test reads from; absent unless the warehouse and every source can be used. Tracking is not needed. */
    public Optional<List<SourceExam.Result>> usableSources() {
        return Optional.of(List.copyOf(sources))
                .filter(all -> warehouseWorks && all.stream().allMatch(SourceExam.Result::readable));
    }

    private PipelineExam whole() {
        return new PipelineExam(pipeline, ledger, sources, warehouseWorks, ledgerReadable);
    }

    private void add(SourceExam.Result source, Report report) {
        sources.add(source);
        report.add("source " + source.spec().name(), source.findings());
    }

    private Optional<String> positionOf(SourceSpec source) {
        return ledgerReadable
                ? ledger.read(records -> records.positions().of(source.name())).map(Positions.Position::text)
                : Optional.empty();
    }

    private List<Finding> warehouse() {
        List<Finding> findings = new ArrayList<>();
        try (Database database = server.connect("warehouse", warehouse);
                Session session = database.open()) {
            findings.add(server.version(session));
            findings.addAll(Finding.guarded("rights", () -> server.asWarehouse(session, pipeline)));
            findings.add(clock(server, session, ledger.clock()));
            warehouseIgnoresCase = Optional.of(ServerExam.ignoresCase(session));
        }
        findings.addAll(Finding.guarded("ledger", () -> {
            if (!ledger.exists()) {
                return List.of(Finding.ok("ledger", "the first run will make it"));
            }
            Optional<Run> newest = ledger.read(records -> records.runs().newest());
            ledgerReadable = true;
            return List.of(Finding.ok(
                    "ledger",
                    newest.map(run -> "run " + run.id() + " is " + run.state().word())
                            .orElse("no run yet")));
        }));
        return findings;
    }

    /** The server's time is held against the span of the question, so that a slow answer is no skew. */
    static Finding clock(ServerExam exam, Session session, Clock clock) {
        Instant asked = clock.instant();
        Instant server = exam.now(session);
        Duration ahead = Duration.between(server, asked);
        Duration behind = Duration.between(clock.instant(), server);
        if (ahead.compareTo(MOST_SKEW) <= 0 && behind.compareTo(MOST_SKEW) <= 0) {
            return Finding.ok("clock", "it agrees with this machine's");
        }
        return Finding.warning(
                "clock",
                "this machine's is "
                        + (behind.isNegative()
                                ? Durations.describe(ahead) + " ahead of"
                                : Durations.describe(behind) + " behind")
                        + " the server's",
                "Have both keep time by NTP. No rows depend on it, but schedules, lateness, expiry and recorded times do.");
    }
}
