package dev.penstock.connector;

import static java.util.stream.Collectors.joining;

import dev.penstock.store.RowChecksums;
import dev.penstock.warehouse.dialect.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One table at a cut, with the hashes by which rows that have changed are found without moving the others. The source
 * works out for each row a bucket, from its key, and a hash of 64 bits, from all its loaded columns.
 */
public interface Checksums {
    /** A row's bucket is below this. Fewer buckets are had by a remainder. */
    int MOST_BUCKETS = 65_536;

    /** Some of the table's rows. */
    sealed interface Part {}

    record All() implements Part {}

    /** Those whose cursor is greater than this. */
    record After(String cursor) implements Part {}

    /** Those in these buckets, out of that many. */
    record InBuckets(int buckets, List<Integer> numbers) implements Part {
        /** @param bucket an expression for a row's bucket */
        public String condition(String bucket) {
            return numbers.stream()
                    .map(String::valueOf)
                    .collect(joining(", ", bucket + " % " + buckets + " in (", ")"));
        }
    }

    /** Whether every statement at the cut sees the same values, which a view that reads the clock need not. */
    boolean isRepeatable();

    /** Each row holds these fields' values, then its bucket and its hash. */
    void read(List<SourceTable.Field> fields, Part part, Consumer<Rows> reader);

    /** Of each bucket that has rows, by its number. */
    Map<Integer, RowChecksums.Sum> sums(int buckets);

    /** Absent if no row has one. */
    Optional<String> highest(SourceTable.Field cursor);
}
