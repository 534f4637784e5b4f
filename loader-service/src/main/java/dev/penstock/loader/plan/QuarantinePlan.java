package dev.penstock.loader.plan;

import static java.util.stream.Collectors.toSet;

import dev.penstock.check.Severity;
import dev.penstock.check.kind.References;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.table.QuarantineNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The tables that quarantine goes through: those with such a check, the children that follow their rows, and the parents whose
 * deleted rows a kept version may still need.
 *
 * @param checks all of theirs that find rows
 * @param others the tables of the same step that have none
 */
public record QuarantinePlan(Set<String> tables, List<Check> checks, Set<String> others) {
    /** @param loaded the tables that are loaded in one step; quarantine reaches from none of them to a later step's */
    static QuarantinePlan of(List<SourceTable> loaded, List<Check> all) {
        Set<String> keyed = loaded.stream()
                .filter(table -> !table.keyInASnapshot().isEmpty())
                .map(SourceTable::name)
                .collect(toSet());
        List<Check> checks = all.stream()
                .filter(check -> keyed.contains(check.table()) && check.rule().allowsQuarantine())
                .toList();
        Set<String> tables = checks.stream()
                .filter(check -> check.severity() == Severity.QUARANTINE)
                .map(Check::table)
                .collect(Collectors.toCollection(TreeSet::new));
        List<Map.Entry<String, String>> childAndParent = checks.stream()
                .flatMap(check ->
                        parentOf(check)
                                .filter(keyed::contains)
                                .map(parent -> Map.entry(check.table(), parent))
                                .stream())
                .toList();
        follow(tables, childAndParent, Map.Entry::getValue, Map.Entry::getKey);
        follow(tables, childAndParent, Map.Entry::getKey, Map.Entry::getValue);
        return new QuarantinePlan(
                tables,
                checks.stream().filter(check -> tables.contains(check.table())).toList(),
                loaded.stream()
                        .map(SourceTable::name)
                        .filter(table -> !tables.contains(table))
                        .collect(toSet()));
    }

    private static <E> void follow(
            Set<String> reached, List<E> edges, Function<E, String> from, Function<E, String> to) {
        boolean grew = true;
        while (grew) {
            grew = reached.addAll(edges.stream()
                    .filter(edge -> reached.contains(from.apply(edge)))
                    .map(to)
                    .toList());
        }
    }

    public static Optional<String> parentOf(Check check) {
        return check.rule() instanceof References references ? Optional.of(references.table()) : Optional.empty();
    }

    /** @param earlier the tables that a run has by the time that this plan is carried out */
    void requireParentsAmong(Set<String> earlier, Pipeline pipeline) {
        for (Check check : checks) {
            parentOf(check)
                    .filter(parent -> check.severity() == Severity.QUARANTINE && !earlier.contains(parent))
                    .ifPresent(parent -> {
                        throw new PenstockException(
                                pipeline.file() + ": " + check.name(),
                                "it cannot quarantine, since " + parent + " is built after the rows are held back",
                                "Use error or warn, or refer to a source's table.");
                    });
        }
    }

    List<String> storedNames() {
        return tables.stream().map(QuarantineNames::held).toList();
    }
}
