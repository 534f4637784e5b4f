package dev.penstock.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.cli.doctor.finding.ServerExam;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.connector.Tracking;
import dev.penstock.error.PenstockException;
import dev.penstock.error.SideBySide;
import dev.penstock.ledger.Ledger;
import dev.penstock.loader.FirstRows;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.Schedule;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.text.Durations;
import dev.penstock.text.Words;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The doctor's look at one source: whether it answers, whether each table can be read, and its tracking. */
public final class SourceExam {
    /**
     * @param tables absent if they could not be listed
     * @param readable whether its rows can be read, tracked or not
     */
    public record Result(
            SourceSpec spec, List<Finding> findings, Optional<List<SourceTable>> tables, boolean readable) {}

    /** Changes should outlast this many turns of the schedule, so that one failed load costs no whole read. */
    private static final int TURNS_OF_RETENTION = 3;

    private static final int MOST_NAMED = 5;

    private final Pipeline pipeline;
    private final SourceSpec spec;
    private final Ledger ledger;
    private final List<Finding> findings = new ArrayList<>();

    SourceExam(Pipeline pipeline, SourceSpec spec, Ledger ledger) {
        this.pipeline = pipeline;
        this.spec = spec;
        this.ledger = ledger;
    }

    /**
     * @param position how far the source has been read, so that only new files are looked at
     * @param warehouseIgnoresCase absent if the warehouse could not be asked
     */
    Result examine(Supplier<Optional<String>> position, Optional<Boolean> warehouseIgnoresCase) {
        String subject = "connection";
        Optional<List<SourceTable>> tables = Optional.empty();
        boolean readable = false;
        try (Source source = Sources.open(pipeline, spec)) {
            Optional<Boolean> ignoresCase = ask((exam, session) -> {
                findings.add(exam.version(session));
                return ServerExam.ignoresCase(session);
            });
            subject = "tables";
            List<SourceTable> selected = source.tablesAt(position);
            tables = Optional.of(selected);
            if (spec.store() instanceof SourceSpec.Files) {
                // Listing them has read every new file through.
                findings.add(
                        Finding.ok("tables", "the files of " + Words.count(selected.size(), "table") + " can be read"));
                return new Result(spec, findings, tables, true);
            }
            findings.addAll(
                    readable(selected, spec.maxConnections(), table -> new FirstRows(pipeline, spec).of(table, 1)));
            readable = !Finding.anyProblem(findings);
            if (ignoresCase.orElse(false) && !warehouseIgnoresCase.orElse(true)) {
                findings.add(collation(selected));
            }
            findings.addAll(CursorExam.of(spec, selected));
            subject = "tracking";
            source.loadInto(ledger);
            tracking(source.tracking(), selected);
        } catch (PenstockException e) {
            findings.add(Finding.of(subject, e));
        }
        return new Result(spec, findings, tables, readable);
    }

    /** A fault of the whole source is told once, not for each table. */
    static List<Finding> readable(List<SourceTable> tables, int atOnce, Consumer<SourceTable> read) {
        Set<String> told = new HashSet<>();
        List<Finding> faults = SideBySide.map(
                        tables,
                        atOnce,
                        table -> Finding.guarded(table.name(), () -> {
                            read.accept(table);
                            return List.of();
                        }))
                .stream()
                .flatMap(List::stream)
                .filter(fault -> told.add(fault.detail()))
                .toList();
        return faults.isEmpty()
                ? List.of(Finding.ok("tables", Words.count(tables.size(), "table") + " can be read"))
                : faults;
    }

    private void tracking(Tracking tracking, List<SourceTable> selected) {
        List<String> unready = tracking.status().stream()
                .filter(finding -> !finding.ready())
                .map(finding -> finding.subject() + ": " + finding.detail())
                .toList();
        long tracked = selected.stream().filter(SourceTable::isTracked).count();
        if (!unready.isEmpty()) {
            findings.add(Finding.problem(
                    "tracking",
                    some(unready, "\n"),
                    "Run `penstock tracking enable " + Words.shellWord(pipeline.file())
                            + "`; with --print it shows the SQL for a DBA."));
        } else {
            findings.add(Finding.ok(
                    "tracking",
                    tracked + " loaded by their changes, " + (selected.size() - tracked) + " compared each time"));
        }
        findings.addAll(risks(tracking));
        if (tracked > 0) {
            ask(ServerExam::asTrackedSource).ifPresent(findings::addAll);
            tracking.retention()
                    .ifPresent(kept -> pipeline.schedule()
                            .ifPresent(schedule -> findings.add(
                                    retention(kept, schedule, ledger.clock().instant()))));
        }
    }

    static List<Finding> risks(Tracking tracking) {
        return tracking.risks().stream()
                .map(risk -> risk.harmful()
                        ? Finding.problem(risk.subject(), risk.detail(), risk.fix())
                        : Finding.warning(risk.subject(), risk.detail(), risk.fix()))
                .toList();
    }

    static Finding retention(Duration kept, Schedule schedule, Instant now) {
        Duration gap = longestGap(schedule, now);
        Duration wanted = gap.multipliedBy(TURNS_OF_RETENTION);
        String detail = "changes are kept for " + Durations.describe(kept) + ", and loads are up to "
                + Durations.describe(gap) + " apart";
        String fix = "Set `retention: " + (wanted.toDays() + 1)
                + "d` and run `penstock tracking enable`, or load more often.";
        if (kept.compareTo(gap) <= 0) {
            return Finding.problem("retention", detail + ", so every table must then be read whole", fix);
        }
        return kept.compareTo(wanted) < 0
                ? Finding.warning(
                        "retention", detail + ", so a missed load or two would mean reading every table whole", fix)
                : Finding.ok("retention", detail);
    }

    /** To within an hour. A cron's gaps differ: one that runs on weekdays has its longest over the weekend. */
    private static Duration longestGap(Schedule schedule, Instant now) {
        Instant at = schedule.nextAfter(now);
        Instant horizon = at.plus(Duration.ofDays(62));
        Duration longest = Duration.ZERO;
        while (at.isBefore(horizon)) {
            Instant next = schedule.nextAfter(at);
            longest = Collections.max(List.of(longest, Duration.between(at, next)));
            at = Collections.max(List.of(next, at.plus(Duration.ofHours(1))));
        }
        return longest;
    }

    /** For a source that ignores case, and a warehouse that does not. */
    static Finding collation(List<SourceTable> tables) {
        List<String> joined = tables.stream()
                .flatMap(table -> table.fields().stream()
                        .filter(field -> field.column().type().isText())
                        .filter(field -> Collections.disjoint(
                                field.normalize(),
                                List.of(TableSpec.Normalization.UPPER, TableSpec.Normalization.LOWER)))
                        .map(field -> field.column().name())
                        .filter(column -> table.key().contains(column)
                                || table.foreignKeys().stream()
                                        .anyMatch(key -> key.columns().contains(column)))
                        .map(column -> table.name() + "." + column))
                .toList();
        String detail = "the source ignores letter case, and the warehouse does not";
        return joined.isEmpty()
                ? Finding.ok("collation", detail + ", but no key depends on it")
                : Finding.warning(
                        "collation",
                        detail + ", so rows that join there may not join here, on " + some(joined, ", "),
                        """
                        Either give those columns `normalize: {column: [upper]}`; a table whose key is normalized is read whole each time.
                        Or use a warehouse with a case-insensitive collation: on Fabric, Latin1_General_100_CI_AS_KS_WS_SC_UTF8, chosen when it is created.""");
    }

    static String some(List<String> all, String separator) {
        return all.stream().limit(MOST_NAMED).collect(joining(separator))
                + (all.size() > MOST_NAMED ? separator + "and " + (all.size() - MOST_NAMED) + " more" : "");
    }

    /** Empty for a source of which nothing can be asked but its rows. */
    private <T> Optional<T> ask(BiFunction<ServerExam, Session, T> question) {
        if (!(spec.store() instanceof DatabaseSpec server) || !server.kind().isWarehouse()) {
            return Optional.empty();
        }
        ServerExam exam = ServerExams.of(server.kind());
        try (Database database = exam.connect("source " + spec.name(), server)) {
            return Optional.of(database.with(session -> question.apply(exam, session)));
        }
    }
}
