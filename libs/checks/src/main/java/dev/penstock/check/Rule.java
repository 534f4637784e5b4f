package dev.penstock.check;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.penstock.sql.SqlText;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.util.List;
import java.util.Optional;

/** What a check demands. Rules are stored in manifests under their type names, which therefore never change. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "rule")
public sealed interface Rule permits FailingRowsRule, MeasureRule, CountRule {
    /** The check's name, after its table's, where the file gives it none. */
    String describe();

    /** Refuses settings beside its own, such as {@code where}, that it cannot honour.
     *
     * @param hasRegex whether the warehouse has regular expressions
     */
    default void vet(Value own, Section check, boolean hasRegex) {}

    /** The same rule with the run's exact names. */
    default Rule resolve(RunNames names) {
        return this;
    }

    /** Whether it finds rows of its own table, which can then be held back one by one. */
    default boolean allowsQuarantine() {
        return false;
    }

    /** The SQL that the user wrote into it. */
    default List<String> sql() {
        return List.of();
    }

    /** Whether the same rows can give another result later. */
    default boolean readsClock() {
        return sql().stream().anyMatch(SqlText::readsClock);
    }

    /** Whether it reads rows of the published run, or of a pin.
     *
     * @param filtered whether the check has a {@code where}
     */
    default boolean readsAnotherRun(boolean filtered) {
        return false;
    }

    /** Whether its result depends on which run is published. */
    default boolean comparesWithPublished(boolean filtered) {
        return readsAnotherRun(filtered);
    }

    /** The name of the pin that it compares with. */
    default Optional<String> comparedPin() {
        return Optional.empty();
    }

    static String list(List<String> columns) {
        return "(" + String.join(", ", columns) + ")";
    }

    /** SQL on one line, for a name. */
    static String oneLine(String sql) {
        return sql.replaceAll("\\s+", " ");
    }
}
