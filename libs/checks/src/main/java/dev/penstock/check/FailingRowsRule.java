package dev.penstock.check;

import dev.penstock.sql.Expressions;
import java.util.List;
import java.util.Optional;

/** A rule that finds failing rows, which people can look at, tolerate and accept. */
public non-sealed interface FailingRowsRule extends Rule {
    /** Columns by which a changed row's duplicates, parents or children are found. */
    record Match(String table, List<String> columns) {}

    /** A query that reads everything. */
    String failingRows(Scope scope);

    /** A query for a number that is 0 only if no row fails, where that costs less than finding the rows. */
    default Optional<String> suspects(Scope scope) {
        return Optional.empty();
    }

    /** Whether its answer follows from its tables' rows alone, so that after a clean run only their changes matter. */
    default boolean followsChanges() {
        return false;
    }

    /** The same rows as {@link #failingRows}, found from the changes after a run on which there were none. */
    default String failingRowsAfter(Scope scope, long clean) {
        return failingRows(scope);
    }

    /** Whether no index can serve it, and {@link #failingRowsAfter} finds only suspects: without any, no row fails. */
    default boolean matchesLoosely() {
        return false;
    }

    /** What the loader should index. If there are any, they name every table that it reads, its own first. */
    default List<Match> matches(String table) {
        return List.of();
    }

    /** Whether the failing rows are rows of the table, with its columns. */
    default boolean findsTableRows() {
        return true;
    }

    @Override
    default boolean allowsQuarantine() {
        return findsTableRows();
    }

    /** Whether another value in that column makes an accepted row a new failure. */
    default boolean reads(String column) {
        return true;
    }

    /** Whether {@code where} chooses among the table's rows, rather than among a query's. */
    default boolean filtersTable() {
        return true;
    }

    /** Whether it can find rows though none of the table's meets {@code where}. */
    default boolean looksBeyondTable() {
        return false;
    }

    /** The tables without whose published rows it has nothing to compare with. */
    default List<String> comparedTables(String table) {
        return List.of();
    }

    /** Where it has thresholds of its own: a query for two flags, whether the rows are an error and whether they are a warning. */
    default Optional<String> grade(Expressions dialect, String failingRows) {
        return Optional.empty();
    }

    /** Goes into the digest under which clean results are stored. Add a word when a fix voids those. */
    default List<String> revision() {
        return List.of();
    }
}
