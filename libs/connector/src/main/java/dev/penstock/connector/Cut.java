package dev.penstock.connector;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A source as it stood at one commit. */
public interface Cut extends AutoCloseable {
    /** The reason to read a table whole when a person has asked for it. */
    String ASKED_FOR = "a reload was asked for";

    /** Work for one warehouse transaction. */
    @FunctionalInterface
    interface Step {
        /** @return the position to commit with what it landed */
        String take();
    }

    /** Looks keys up by the source's own rules of equality. */
    @FunctionalInterface
    interface Spellings {
        /** The identities of the rows that these identities find, as those rows spell them at the cut. */
        Set<List<String>> of(SourceTable table, List<List<String>> identities);
    }

    /**
     * The next piece of a load that is too large for one transaction. The loader takes and commits each until there
     * is none, and only then calls {@link #read}. The moment of the cut moves on with every step.
     */
    default Optional<Step> nextStep(Map<String, String> reread, Landing landing) {
        return Optional.empty();
    }

    /** Present if a change can name its row in another spelling than the row had when it was loaded. */
    default Optional<Spellings> spellings() {
        return Optional.empty();
    }

    /**
     * Brings every table from its position to the cut. The loader calls it inside one
     * warehouse transaction, and commits the position that it returns with the rows.
     *
     * @param reread the tables that must be read whole, each with the reason
     */
    String read(Map<String, String> reread, Landing landing);

    /**
     * The table's number of rows, then the sum of each of these exact-number columns (0 where there is nothing to
     * add), as the source itself works them out at this cut.
     */
    List<BigDecimal> totals(SourceTable table, List<String> columns);

    /**
     * Present if the source can hash the rows of this table, which has a key.
     *
     * @param salt hex digits to go into every hash, or nothing
     */
    default Optional<Checksums> checksums(SourceTable table, String salt) {
        return Optional.empty();
    }

    /** False if something that the source should have is missing, so that finding no change proves nothing. */
    default boolean isCurrent() {
        return true;
    }

    /** Whether a table's input is missing altogether, so that not even a new run is current. */
    default boolean lacksInput() {
        return false;
    }

    @Override
    void close();
}
