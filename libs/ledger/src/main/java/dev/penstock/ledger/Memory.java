package dev.penstock.ledger;

import static java.util.Objects.requireNonNull;

import dev.penstock.contracts.Step;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * A step's parts of the ledger as one statement found them, less those that this process has written to since. Others
 * may have changed them, as they may after any read outside a transaction, so a write that rests on one checks it again.
 */
final class Memory {
    /** @param free the fence's row, if nobody held it at that moment and its kind can tell */
    private record Look(Map<Part, List<Cells>> parts, Optional<Cells> free, Instant at) {
        static Look none() {
            return new Look(Map.of(), Optional.empty(), Instant.MIN);
        }
    }

    private final Ledger ledger;
    private final Step step;
    private final AtomicReference<Look> last = new AtomicReference<>(Look.none());

    private boolean ofSnapshot;

    Memory(Ledger ledger, Step step) {
        this.ledger = ledger;
        this.step = step;
    }

    /** For a transaction that reads one moment, and writes nothing. */
    static Memory ofSnapshot(Ledger ledger, Session session) {
        Memory memory = new Memory(ledger, Step.ALERT);
        memory.ofSnapshot = true;
        memory.look(session);
        return memory;
    }

    /** One that no other thread's look or write reaches. */
    Memory copy() {
        Memory copy = new Memory(ledger, step);
        copy.last.set(current());
        return copy;
    }

    /** Looks if it must. Empty for a part that is not this step's, and in a transaction for one that it does not know. */
    Optional<List<Cells>> rows(Session session, Part part) {
        return known(session, part)
                .or(() -> session.isInTransaction() || !Part.readBy(step).contains(part)
                        ? Optional.empty()
                        : Optional.ofNullable(look(session).parts().get(part)));
    }

    /** A transaction may rest only on what its fence guards. */
    Optional<List<Cells>> known(Session session, Part part) {
        return Optional.ofNullable(current().parts().get(part))
                .filter(rows -> !session.isInTransaction() || ofSnapshot || part.belongsTo(step));
    }

    Optional<Cells> freeFence() {
        return current().free();
    }

    void forget() {
        last.set(Look.none());
    }

    void forgetIfBefore(Instant change) {
        last.updateAndGet(look -> look.at().isBefore(change) && !look.parts().isEmpty() ? Look.none() : look);
    }

    void forget(String table) {
        last.updateAndGet(look -> {
            Map<Part, List<Cells>> rest = new HashMap<>(look.parts());
            rest.keySet().removeIf(part -> part.table.equals(table));
            return new Look(rest, look.free(), look.at());
        });
    }

    private Look current() {
        return requireNonNull(last.get());
    }

    private Look look(Session session) {
        Look before = current();
        Instant began = ledger.clock().instant();
        List<Part> parts = ofSnapshot ? Part.ofStatus() : Part.readBy(step);
        List<Selection> selections = parts.stream().map(Part::selection).toList();
        Function<List<Selection>, List<List<Cells>>> read =
                all -> Selection.read(session, ledger.dialect(), ledger.pipeline(), all);
        List<List<Cells>> found =
                ofSnapshot ? read.apply(selections) : ledger.fence(step).readWith(session, selections, read);
        Map<Part, List<Cells>> byPart = new EnumMap<>(Part.class);
        parts.forEach(part -> byPart.put(part, found.get(parts.indexOf(part))));
        LedgerFormat.CURRENT.require(
                found.get(parts.indexOf(Part.FORMAT)).get(0).number("version"));
        Look look = new Look(
                byPart, found.stream().skip(parts.size()).flatMap(List::stream).findFirst(), began);
        // What was forgotten meanwhile may have changed after this statement began.
        last.compareAndSet(before, look);
        return look;
    }
}
