package dev.penstock.ledger;

import dev.penstock.error.PenstockException;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;

/**
 * The ledger's format, and the way from each earlier one to this program's.
 *
 * @param upgrades the first leads from format 1 to 2. Each only adds, since an older program finishes the step it is in
 */
record LedgerFormat(List<Upgrade> upgrades) {
    /** A change of {@link LedgerSchema} after a release needs one more of these, which makes the same change. */
    static final LedgerFormat CURRENT = new LedgerFormat(List.of((session, dialect) -> {
        LedgerSchema.addWhatIsMissing(session, dialect.tables());
        LedgerConstraints.addToUsed(session, dialect);
    }));

    @FunctionalInterface
    interface Upgrade {
        void apply(Session session, Dialect dialect);
    }

    long number() {
        return upgrades.size() + 1L;
    }

    /** @throws PenstockException if a later program wrote it */
    long stored(Session session) {
        return require(session.count("select max(version) from dq.format"));
    }

    long require(long stored) {
        if (stored > number()) {
            throw new PenstockException(
                    "the ledger (schema dq)",
                    "it has format " + stored + ", and this Penstock reads formats up to " + number(),
                    "Upgrade Penstock. Nothing was changed.");
        }
        return stored;
    }

    /** Each upgrade commits with its number or not at all, and is applied once however many programs start together. */
    void upgrade(Session session, Dialect dialect) {
        for (long from = stored(session); from < number(); from = stored(session)) {
            long before = from;
            WriteConflicts.create(
                    () -> stored(session) > before,
                    () -> new Unfenced(dialect).run(session, () -> {
                        // Whoever comes second waits here and then finds no such row; on Fabric, its commit fails.
                        if (session.execute("update dq.format set version = version + 1 where version = ?", before)
                                > 0) {
                            upgrades.get((int) before - 1).apply(session, dialect);
                        }
                    }));
        }
    }
}
