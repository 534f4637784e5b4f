package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNull;

import dev.penstock.check.Rule;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.loader.run.Scratch.Staged;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One request's work on the sources' tables and on all that repeats their columns. */
final class RowErasure {
    private final ErasureRequest request;
    private final Rewrite rewrite;
    private final Subject subject;

    /** The subject and its twins, each with the columns to overwrite. */
    private final Map<Subject, List<String>> named = new LinkedHashMap<>();

    private final Redaction redaction;
    private final List<PenstockException> objections = new ArrayList<>();
    private final List<String> beyondReach = new ArrayList<>();
    private final Map<Subject, Staged> toRemember = new LinkedHashMap<>();

    RowErasure(ErasureRequest request, Rewrite rewrite) {
        this.request = request;
        this.rewrite = rewrite;
        NamedKeys keys = new NamedKeys(request, rewrite);
        this.subject = keys.subject();
        List<String> columns = keys.columns(subject);
        named.put(subject, columns);
        Twins twins = new Twins(subject.family(), rewrite);
        for (Twins.Twin twin : twins.find()) {
            List<String> own = twin.namesOf(columns);
            if (columns.isEmpty() || !own.isEmpty()) {
                Optional.of(twin)
                        .filter(twins::sharesKeysWith)
                        .flatMap(keys::subjectIn)
                        .ifPresentOrElse(
                                rows -> named.put(rows, keys.requireFree(rows, own)),
                                () -> beyondReach.add(
                                        twin.family().name()
                                                + " has rows of the same table, under another key. If the person is there, erase there too."));
            }
        }
        this.redaction = Redaction.joined(named.entrySet().stream()
                .map(rows -> Redaction.of(
                        rows.getKey(),
                        columns.isEmpty() ? rows.getKey().family().columnNames() : rows.getValue(),
                        rewrite))
                .toList());
    }

    /** It goes on past an objection, so that a preview can show all. */
    void run() {
        if (request.columns().isEmpty()) {
            remove();
        } else {
            named.forEach(this::overwrite);
            beyondReach.add(
                    "The values that the source has today stay in " + Rule.list(requireNonNull(named.get(subject)))
                            + ". If they are personal, change them there, and erase again.");
        }
        named.keySet().forEach(Subject::giveUpOtherMasks);
        rewrite.lookAgain();
        toRemember.keySet().stream()
                .map(Subject::family)
                .filter(Family::comesFromFiles)
                .distinct()
                .forEach(
                        family -> beyondReach.add(
                                "The files of " + family.name()
                                        + " are not changed. Delete or correct those that hold the values. If an old one is read again, they are left out."));
    }

    private void remove() {
        Referrers rows = new Referrers(List.copyOf(named.keySet()), rewrite);
        String table = subject.family().name();
        if (!rows.stillInSource().isEmpty()) {
            objections.add(new PenstockException(
                    table,
                    "the source still has such a row in " + String.join(", ", rows.stillInSource())
                            + ", and the next load would bring it back",
                    "Delete it there first. To keep the row, make it anonymous there, and name its `--columns`."));
        }
        if (!rows.referring().isEmpty() && !request.cascade()) {
            objections.add(
                    new PenstockException(
                            table,
                            "stored rows of " + String.join(", ", rows.referring()) + " refer to it",
                            "`--print` shows them all. With `--cascade` they go too; with `--columns` all rows stay, and totals still add up."));
        }
        SourceTotals totals = new SourceTotals(rows.going(), rewrite);
        new RowRemoval(rows, rewrite)
                .run()
                .ifPresent(
                        hub -> beyondReach.add(
                                hub
                                        + " keeps the key, since another table has it and no `references` check ties the two. Erase it from that table too."));
        totals.adjust();
        rows.going().stream()
                .filter(gone -> named.containsKey(gone) || gone.family().comesFromFiles())
                .forEach(gone -> toRemember.put(gone, gone.keys()));
    }

    private void overwrite(Subject subject, List<String> columns) {
        ColumnOverwrite overwrite = new ColumnOverwrite(subject, columns, rewrite);
        if (overwrite.isAmbiguous()) {
            objections.add(new PenstockException(
                    subject.family().name(),
                    "the source has rows of one key that differ in " + Rule.list(columns)
                            + ", so today's values are not clear",
                    "Make them alike in the source, in its past snapshots too."));
        }
        SourceTotals totals = new SourceTotals(List.of(subject), rewrite);
        overwrite.run();
        totals.adjust();
        if (subject.family().comesFromFiles()) {
            toRemember.put(subject, overwrite.values());
        }
    }

    void remember(Instant at) {
        toRemember.forEach(new KeyMemory(rewrite, at)::add);
    }

    boolean remembersKeys() {
        return !toRemember.isEmpty();
    }

    Redaction redaction() {
        return redaction;
    }

    List<PenstockException> objections() {
        return objections;
    }

    List<String> beyondReach() {
        return beyondReach;
    }
}
