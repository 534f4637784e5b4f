package dev.penstock.loader.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Cut;
import dev.penstock.connector.HistoryInput;
import dev.penstock.connector.Landing;
import dev.penstock.connector.Sieve;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Runs;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.table.QuarantineNames;
import dev.penstock.text.KeyedHash;
import dev.penstock.warehouse.dialect.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Brings one source's tables to one cut. In every step, the rows and the position commit together. */
public final class SourceLoad implements Landing {
    private static final System.Logger LOG = System.getLogger(SourceLoad.class.getName());

    private final Source source;
    private final RunDraft draft;
    private final Map<String, HistoryInput> takers;
    private final ErasedRows erased;
    private final Optional<KeyedHash> maskKey;
    private final Progress progress;
    private final Map<String, String> reread = new HashMap<>();
    private final Map<String, TableLoad> loads = new HashMap<>();

    /** The tables that {@code reread: manual} keeps from being read whole, in the file's order. */
    private final List<String> guarded = new ArrayList<>();

    /** @param takers of dated snapshots, by their table's name */
    public SourceLoad(
            Source source,
            RunDraft draft,
            Map<String, HistoryInput> takers,
            ErasedRows erased,
            Optional<KeyedHash> maskKey,
            Progress progress) {
        this.maskKey = maskKey;
        this.erased = erased;
        this.takers = takers;
        this.source = source;
        this.draft = draft;
        this.progress = progress;
    }

    /**
     * @param planned the source's tables as the load's plan was checked against them
     * @param atCut called once the warehouse has reached the cut, while that is still open
     * @return the position that it has reached, for {@link #release}
     */
    public String run(List<SourceTable> planned, Set<String> reload, Consumer<Cut> atCut) {
        return Sources.hidingMasked(source.spec(), () -> load(planned, reload, atCut));
    }

    private String load(List<SourceTable> planned, Set<String> reload, Consumer<Cut> atCut) {
        String name = source.spec().name();
        Optional<Positions.Position> stored = draft.positionOf(name);
        Instant readAt = draft.records().now();
        Instant lastWhole = stored.map(Positions.Position::readAt).orElse(readAt);
        try (Cut cut = source.open(stored.map(Positions.Position::text), planned)) {
            for (SourceTable table : planned) {
                String recipe = table.recipe(name);
                whyReread(table, recipe, reload).ifPresent(reason -> reread.put(table.name(), reason));
                if (isGuarded(table) && !reload.contains(table.name())) {
                    guarded.add(table.name());
                }
                loads.put(table.name(), new TableLoad(table, recipe, cut, maskKey, draft, erased, progress));
            }
            for (Optional<Cut.Step> step = cut.nextStep(reread, this);
                    step.isPresent();
                    step = cut.nextStep(reread, this)) {
                draft.commitRead(name, step.get()::take, lastWhole, false);
                readAt = draft.records().now();
            }
            String position = draft.commitRead(
                    name,
                    () -> {
                        String reached = cut.read(reread, this);
                        if (draft.sealsWithThisSource()) {
                            atCut.accept(cut);
                        }
                        return reached;
                    },
                    readAt,
                    true);
            if (!draft.sealsWithThisSource()) {
                atCut.accept(cut);
            }
            return position;
        }
    }

    /** The rows are safe by now, so a failure here must not fail the load. The next load tells the source again. */
    public static void release(Source source, String position) {
        try {
            source.release(position);
        } catch (PenstockException e) {
            LOG.log(System.Logger.Level.WARNING, "The source keeps its log until the next load. {0}", e.summary());
        }
    }

    private Optional<String> whyReread(SourceTable table, String recipe, Set<String> reload) {
        Optional<LoadedTable> loaded = draft.find(table.landsAs());
        if (loaded.isEmpty()) {
            return Optional.of("it is its first load");
        }
        if (!loaded.get().recipe().equals(recipe)) {
            return Optional.of("its columns, key or settings changed");
        }
        if (loaded.get().landed() != null
                && draft.find(QuarantineNames.held(table.name())).isEmpty()) {
            return Optional.of("the table of its rows in quarantine was dropped");
        }
        return reload.contains(table.name()) ? Optional.of(Cut.ASKED_FOR) : Optional.empty();
    }

    private boolean isGuarded(SourceTable table) {
        return source.spec().reread() == SourceSpec.Reread.MANUAL
                && table.isTracked()
                && draft.find(table.landsAs()).isPresent();
    }

    @Override
    public void requireConsent(Map<String, String> reasons) {
        List<String> refused = guarded.stream().filter(reasons::containsKey).toList();
        if (!refused.isEmpty()) {
            throw new PenstockException(
                    "source " + source.spec().name(),
                    refused.stream()
                            .map(table -> table + " (" + reasons.get(table) + ")")
                            .collect(joining(", ", "`reread` is manual, and a whole read is needed of ", "")),
                    refused.stream()
                            .map(table -> " --reload " + (table.matches("\\w+") ? table : '"' + table + '"'))
                            .collect(joining("", "When the source can bear it, run `penstock run FILE", "`.")));
        }
    }

    @Override
    public void compare(SourceTable table, String reason, Rows rows) {
        loadOf(table).compare(reason, rows);
    }

    @Override
    public void mirror(SourceTable table, String reason, Runnable readWhole) {
        loadOf(table).mirror(!reread.containsKey(table.name()), reason, readWhole);
    }

    @Override
    public boolean takesRanges(SourceTable table) {
        return loadOf(table).takesRanges();
    }

    @Override
    public void fill(SourceTable table, String reason, List<Range> ranges) {
        loadOf(table).fill(reason, ranges);
    }

    @Override
    public Parts inParts(SourceTable table, String reason) {
        return loadOf(table).inParts(reason);
    }

    @Override
    public void delta(SourceTable table, Rows changes) {
        loadOf(table).delta(changes);
    }

    @Override
    public long rowsIn(SourceTable table) {
        return draft.find(table.landsAs()).orElseThrow().asLanded().rows();
    }

    @Override
    public void append(SourceTable table, String reason, Rows rows) {
        loadOf(table).append(reason, rows);
    }

    @Override
    public boolean carryOver(SourceTable table, Map<String, String> earlierNames) {
        return loadOf(table).carryOver(earlierNames);
    }

    @Override
    public boolean isHeld(SourceTable table) {
        Runs runs = draft.records().runs();
        return runs.newestSealed().filter(run -> run.state() == RunState.HELD).isPresent()
                && !runs.published()
                        .flatMap(run -> runs.manifest(run.id()).find(table.name()))
                        .map(LoadedTable::revision)
                        .equals(draft.find(table.name()).map(LoadedTable::revision));
    }

    @Override
    public void note(String line) {
        progress.report(line);
    }

    @Override
    public HistoryInput snapshots(SourceTable table) {
        return requireNonNull(takers.get(table.name()));
    }

    @Override
    public Sieve sieve(SourceTable table) {
        return erased.sieve(table);
    }

    private TableLoad loadOf(SourceTable table) {
        return requireNonNull(loads.get(table.name()));
    }
}
