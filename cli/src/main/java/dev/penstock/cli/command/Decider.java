package dev.penstock.cli.command;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.report.RunText;
import dev.penstock.cli.report.StatusText;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.cli.terminal.TextTable;
import dev.penstock.connector.Sources;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.DecisionDraft;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.ledger.report.StatusReport;
import dev.penstock.loader.Loader;
import dev.penstock.pipeline.Pipeline;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a decision to the ledger, then does the publisher's work itself, so that it waits for no service. */
record Decider(Invocation invocation, Path file) {
    Exit decide(
            Decision.Kind kind, @Nullable Long run, @Nullable String subject, @Nullable Instant until, String reason) {
        Optional<Pipeline> withAlerts = readWithAlerts();
        Pipeline pipeline = withAlerts.orElseGet(() -> invocation.read(file));
        Ledger ledger = invocation.ledgerOf(pipeline);
        RunReport.newest(pipeline, ledger);
        Long target = run == null && kind == Decision.Kind.ROLLBACK ? ledger.read(Decider::previousRun) : run;
        Decision decision = new DecisionDraft(kind, target, subject, until, reason).signedByThisUser(ledger);
        ledger.note(records -> records.decisions().submit(decision));

        SinglePass pass = new SinglePass(pipeline, ledger, invocation);
        pass.publish();
        Supplier<Decisions.Entry> recorded =
                () -> ledger.read(records -> records.decisions().find(decision.id()));
        pass.publishWhile(() -> recorded.get().state() == Decisions.State.PENDING);
        Decisions.Entry entry = recorded.get();
        if (entry.state() == Decisions.State.REFUSED) {
            if (kind == Decision.Kind.RELEASE && awaitsVerdict(ledger, requireNonNull(run))) {
                pass.audit();
                pass.throwFirstFault();
                RunReport report = RunReport.of(pipeline, ledger, Optional.of(run));
                if (report.run().state() == RunState.PASSED) {
                    return decide(kind, run, subject, until, reason);
                }
                new RunText(invocation.out()).print(report);
                invocation.error(requireNonNull(entry.outcome()));
                return Exit.HELD;
            }
            invocation.error(requireNonNull(entry.outcome()));
            return Exit.FAILED;
        }
        if (entry.state() == Decisions.State.PENDING) {
            invocation
                    .progress()
                    .report(
                            "the decision is recorded; the publish service, or the next `penstock run`, carries it out");
        } else {
            invocation.out().println(TextTable.printable(pipeline.name() + ": " + entry.outcome()));
            if ((kind == Decision.Kind.RELEASE || kind == Decision.Kind.ACCEPT)
                    && ledger.read(records -> records.runs()
                            .manifest(records.runs().newest().orElseThrow().id())
                            .stoppedBeforeTransform())) {
                return rebuild(ledger);
            }
            // An acceptance or a resume may have sent a run back to its audit.
            pass.audit();
            pass.publish();
            if (kind != Decision.Kind.PIN && kind != Decision.Kind.UNPIN) {
                pass.finishRefreshes();
            }
            withAlerts.ifPresent(unused -> pass.alert());
        }
        pass.throwFirstFault();
        return Exit.DONE;
    }

    /** That is the loader's work, which needs the sources' and the transform's secrets. */
    private Exit rebuild(Ledger ledger) {
        Pipeline whole;
        try {
            whole = invocation.read(file, Pipeline.Part.values());
        } catch (PenstockException e) {
            invocation
                    .progress()
                    .report("that is left to the loader service, or the next `penstock run`: " + e.summary());
            return Exit.DONE;
        }
        try (Loader loader = new Loader(whole, Sources.openAll(whole), ledger, invocation.progress())) {
            new SinglePass(whole, ledger, invocation).run(loader, () -> loader.load(Loader.Request.PLAIN));
        }
        return new StatusText(invocation.out()).print(StatusReport.of(whole, ledger), false);
    }

    private static boolean awaitsVerdict(Ledger ledger, long run) {
        return ledger.read(records -> records.runs().find(run))
                .filter(found -> found.state() == RunState.LOADED)
                .isPresent();
    }

    /** Whoever decides may not have the alerts' secrets. The monitor, or the next run, then sends the alerts. */
    private Optional<Pipeline> readWithAlerts() {
        try {
            return Optional.of(invocation.read(file, Pipeline.Part.ALERTS));
        } catch (PenstockException e) {
            return Optional.empty();
        }
    }

    /** Named now, so that a rollback which waits and is then repeated does not go back twice. */
    private static @Nullable Long previousRun(Records records) {
        return records.runs()
                .published()
                .flatMap(shown ->
                        records.publishLog().goodRunsBefore(shown.id()).stream().max(Long::compare))
                .orElse(null);
    }
}
