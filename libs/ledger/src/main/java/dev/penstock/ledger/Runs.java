package dev.penstock.ledger;

import static java.util.stream.Collectors.joining;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.RowChanges;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** {@code dq.run}. */
public record Runs(Records records) {

    /** A run that is owed a step. */
    public record Waiting(long id, Step step, Instant since) {}

    public Optional<Run> find(long id) {
        return all().stream().filter(run -> run.id() == id).findFirst();
    }

    public Optional<Run> newest() {
        return all().stream().findFirst();
    }

    /** Newest first. */
    public List<Run> inState(RunState state) {
        return all().stream().filter(run -> run.state() == state).toList();
    }

    /** Newest first. */
    public List<Run> all() {
        return records.rows(Part.RUNS)
                .map(Runs::run)
                .sorted(Comparator.comparingLong(Run::id).reversed())
                .toList();
    }

    /** The newest run whose rows no longer change. */
    public Optional<Run> newestSealed() {
        return all().stream().filter(run -> run.state() != RunState.LOADING).findFirst();
    }

    public Optional<Run> published() {
        return inState(RunState.PUBLISHED).stream().findFirst();
    }

    /** Of the runs after that one, the one that has waited longest for its verdict or to be published. */
    public Optional<Waiting> longestWaiting(long after) {
        return records.rows(Part.RUNS)
                .filter(row -> row.number("run_id") > after
                        && EnumSet.of(RunState.LOADED, RunState.PASSED).contains(run(row).state()))
                .map(row -> new Waiting(
                        row.number("run_id"),
                        run(row).state() == RunState.LOADED ? Step.AUDIT : Step.PUBLISH,
                        row.instant("moved_at")))
                .min(Comparator.comparing(Waiting::since).thenComparing(Waiting::id));
    }

    public Manifest manifest(long id) {
        return records.known(Part.MANIFESTS)
                .filter(row -> row.number("run_id") == id)
                .findFirst()
                .map(row -> Manifest.fromJson(row.text("manifest")))
                .orElseGet(() -> storedManifest(id));
    }

    private Manifest storedManifest(long id) {
        return records.first("""
                        select manifest, ordinal from dq.run_draft where run_id = ? and pipeline = ?
                        union all select manifest, 0 from dq.run where run_id = ? and pipeline = ?
                        order by ordinal desc""", row -> Manifest.fromJson(row.text(1)), id, records.pipeline(), id)
                .orElseThrow(() -> new TransientException("run " + id, "it has expired meanwhile", "Try again."));
    }

    public void begin(long id, @Nullable String label, Instant startedAt, Manifest manifest) {
        records.execute(
                "insert into dq.run (run_id, state, label, started_at, manifest, pipeline) values (?, ?, ?, ?, ?, ?)",
                id,
                RunState.LOADING,
                label,
                startedAt,
                manifest.toJson());
    }

    /** Starts a run, or records how far a loading one has come. Like {@link Positions#save}, it only inserts. */
    public void saveLoading(long id, @Nullable String label, Instant startedAt, Manifest manifest) {

        Optional<Run> started = find(id);
        if (started.isEmpty()) {
            begin(id, label, startedAt, manifest);
            return;
        }
        records.execute("""
                insert into dq.run_draft (run_id, manifest, pipeline, ordinal)
                select ?, ?, ?, coalesce(max(ordinal), 0) + 1 from dq.run_draft where pipeline = ?""", id, manifest.toJson(), records.pipeline());
        records.session()
                .tidy(() -> records.execute(
                        "delete from dq.run_draft where pipeline = ? and ordinal < (select max(d.ordinal) from dq.run_draft d where d.pipeline = ?)",
                        records.pipeline()));
        if (!Objects.equals(label, started.get().label())) {
            records.session()
                    .tidy(() -> records.execute(
                            "update dq.run set label = ? where run_id = ? and pipeline = ?", label, id));
        }
    }

    /** For a run that one transaction writes whole. */
    public void addSealed(long id, @Nullable String label, Instant startedAt, Manifest manifest) {
        Instant now = records.now();
        records.execute("""
    insert into dq.run (run_id, state, label, started_at, loaded_at, moved_at, warehouse_moved_at, manifest, checks_hash, pipeline)
    values (?, 'loaded', ?, ?, ?, ?, current_timestamp, ?, ?, ?)""", id, label, startedAt, now, now, manifest.toJson(), manifest.checksHash());
    }

    public void seal(long id, Manifest manifest) {
        Instant now = records.now();
        if (records.execute("""
    update dq.run set state = 'loaded', moved_at = ?, warehouse_moved_at = current_timestamp, loaded_at = ?, manifest = ?, checks_hash = ?
    where run_id = ? and state = 'loading' and pipeline = ?""", now, now, manifest.toJson(), manifest.checksHash(), id) == 0) {
            throw noLonger(id, RunState.LOADING);
        }
        records.execute("delete from dq.run_draft where pipeline = ?");
    }

    /**
     * Gives a loaded run its verdict's state. False unless it still has the verdict's checks, and those runs are all kept.
     *
     * @param read the other runs that its checks read
     */
    public boolean judge(Verdict verdict, Set<Long> read) {
        Set<Long> kept = new TreeSet<>(read);
        kept.add(verdict.run());
        return records.execute(
                        """
    update dq.run set state = ?, moved_at = ?, warehouse_moved_at = current_timestamp
    where run_id = ? and state = 'loaded' and checks_hash = ?
      and (select count(*) from dq.run k where k.run_id in (%s) and k.state <> 'expired' and k.pipeline = ?) = ? and pipeline = ?""".formatted(numbers(kept)),
                        verdict.outcome() == Verdict.Outcome.HELD ? RunState.HELD : RunState.PASSED,
                        records.now(),
                        verdict.run(),
                        verdict.checksHash(),
                        records.pipeline(),
                        kept.size())
                > 0;
    }

    /** Makes it the published run in place of that one, and throws as {@link #move} does. */
    public void publish(Run run, @Nullable Long previous) {
        requireMayBecome(run.state(), RunState.PUBLISHED);
        if (records.execute("""
    update dq.run set state = case when run_id = ? then 'published' else 'superseded' end,
        moved_at = ?, warehouse_moved_at = current_timestamp
    where ((run_id = ? and state = ?) or state = 'published') and pipeline = ?""", run.id(), records.now(), run.id(), run.state()) != (previous == null ? 1 : 2)) {
            throw noLonger(run.id(), run.state());
        }
    }

    /** False if another step has moved any of them meanwhile. */
    public boolean expire(List<Run> runs) {
        runs.forEach(run -> requireMayBecome(run.state(), RunState.EXPIRED));
        return records.execute("""
    update dq.run set state = 'expired', moved_at = ?, warehouse_moved_at = current_timestamp
    where run_id in (%s) and state in ('held', 'superseded') and pipeline = ?""".formatted(numbers(runs.stream().map(Run::id).toList())), records.now())
                == runs.size();
    }

    private static String numbers(Collection<Long> runs) {
        return runs.stream().map(String::valueOf).collect(joining(", "));
    }

    /** Voids an unpublished run's verdict, and asks for another, with the checks of this manifest. */
    public void auditAgain(Run run, Manifest manifest, Step by) {
        move(run.id(), run.state(), RunState.LOADED);
        if (records.moves().isOpenFor(run.id())) {
            throw new TransientException("run " + run.id(), "it is being published", "Try again.");
        }
        records.execute(
                "update dq.run set manifest = ?, checks_hash = ? where run_id = ? and pipeline = ?",
                manifest.toJson(),
                manifest.checksHash(),
                run.id());
        records.audits().delete(run.id());
        announce(run.id(), run.label(), manifest, by);
    }

    /** Takes tables whose rows are gone out of every run, which is incomplete from then on. */
    public void forget(Set<String> tables) {
        for (Run run : all()) {
            Manifest before = manifest(run.id());
            before.storedNames().stream().filter(tables::contains).findFirst().ifPresent(table -> {
                Manifest after = new Manifest(
                        before.tables().stream()
                                .filter(kept -> !tables.contains(kept.name()))
                                .toList(),
                        before.checks().stream()
                                .filter(check -> !tables.contains(check.table()))
                                .toList(),
                        new Manifest.Failure(table, "its rows were dropped from the warehouse"),
                        before.storage(),
                        before.copies().stream()
                                .filter(kept -> !tables.contains(kept.name()))
                                .toList());
                records.execute(
                        "update dq.run set manifest = ?, checks_hash = ? where run_id = ? and pipeline = ?",
                        after.toJson(),
                        after.checksHash(),
                        run.id());
                records.execute("delete from dq.run_draft where run_id = ? and pipeline = ?", run.id());
            });
        }
    }

    /** Records what an erasure or a mask has made of a run. Later audits no longer build on what its checks found. */
    public void amend(long id, Manifest manifest) {
        records.execute("update dq.run set manifest = ? where run_id = ? and pipeline = ?", manifest.toJson(), id);
        records.execute("delete from dq.run_draft where run_id = ? and pipeline = ?", id);
        records.execute("update dq.check_result set clean_on = null where run_id = ? and pipeline = ?", id);
        for (String table : List.of("pointer", "pin")) {
            records.execute(
                    "update dq." + table + " set quarantined_rows = ? where run_id = ? and pipeline = ?",
                    manifest.quarantinedRows(),
                    id);
        }
    }

    /** Tells the audit that a run waits for it. */
    public void announce(long id, @Nullable String label, Manifest manifest, Step by) {
        RowChanges changes = manifest.changes();
        records.outbox()
                .add(
                        by,
                        id,
                        new Payload.LoadCompleted(id, label, changes.added(), changes.changed(), changes.removed()));
    }

    /** @throws TransientException if another step has moved the run meanwhile */
    public void move(long id, RunState from, RunState to) {
        requireMayBecome(from, to);
        String update =
                "update dq.run set state = ?, moved_at = ?, warehouse_moved_at = current_timestamp where run_id = ? and state = ? and pipeline = ?";
        if (records.execute(update, to, records.now(), id, from) == 0) {
            throw noLonger(id, from);
        }
    }

    private static void requireMayBecome(RunState from, RunState to) {
        if (!from.mayBecome(to)) {
            throw new IllegalArgumentException("A run that is " + from.word() + " cannot become " + to.word());
        }
    }

    /**
     * Locks the run's row until the transaction ends.
     *
     * @throws TransientException if it has moved, or has been audited again since that time
     */
    public void requireStill(Run run, @Nullable Instant auditedAt) {
        if (records.execute(
                        """
    update dq.run set moved_at = ?, warehouse_moved_at = current_timestamp
    where run_id = ? and state = ? and checks_hash = ? and pipeline = ? and not exists (
      select 1 from dq.audit_run a where a.verdict is not null and a.audited_at <> ? and a.run_id = ? and a.pipeline = ?)""",
                        records.now(),
                        run.id(),
                        run.state(),
                        run.checksHash(),
                        records.pipeline(),
                        auditedAt,
                        run.id())
                == 0) {
            throw noLonger(run.id(), run.state());
        }
    }

    private static TransientException noLonger(long id, RunState state) {
        return new TransientException("run " + id, "it is no longer " + state.word(), "Try again.");
    }

    /** @throws PenstockException if there is no such run, or it has expired */
    public Run kept(long id) {
        return find(id).filter(run -> run.state() != RunState.EXPIRED)
                .orElseThrow(() -> notKept(
                        records.pipeline(),
                        id,
                        all().stream()
                                .filter(run -> run.state() != RunState.EXPIRED)
                                .map(Run::id)
                                .toList()));
    }

    public static PenstockException notKept(String pipeline, long id, List<Long> kept) {
        return new PenstockException(
                pipeline,
                id >= 1 && kept.stream().anyMatch(other -> other > id)
                        ? "run " + id + " has expired"
                        : "there is no run " + id,
                kept.stream()
                        .min(Comparator.comparingLong(other -> Math.abs(other - id)))
                        .map(nearest -> "Name a run that is kept; the nearest is " + nearest + ".")
                        .orElse("Load one with `penstock run`."));
    }

    /** Marks the runs in a state that a later run has overtaken. */
    public void supersedeBefore(long id, RunState state) {
        records.execute(
                "update dq.run set state = ? where run_id < ? and state = ? and pipeline = ?",
                RunState.SUPERSEDED,
                id,
                state);
    }

    /** Forgets a stretch of expired runs. The publish log keeps its entries. */
    public void deleteBetween(long keptBefore, long keptAfter) {
        for (String table : List.of("check_result", "audit_run", "confirmation", "outbox", "run")) {
            records.execute(
                    "delete from dq." + table + " where run_id > ? and run_id < ? and pipeline = ?",
                    keptBefore,
                    keptAfter);
        }
    }

    private static Run run(Cells row) {
        return new Run(
                row.number("run_id"),
                row.word("state", RunState.class),
                row.textOrNull("label"),
                row.instant("started_at"),
                row.instantOrNull("loaded_at"),
                row.textOrNull("checks_hash"));
    }
}
