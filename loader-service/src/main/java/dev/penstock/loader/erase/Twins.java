package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.manifest.LoadedTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The other names under which kept runs hold a source's table: it was renamed, or it is loaded twice. */
record Twins(Family family, Rewrite rewrite) {
    /** @param names its columns, by the family's */
    record Twin(Family family, Map<String, String> names) {
        List<String> namesOf(List<String> columns) {
            return columns.stream().filter(names::containsKey).map(names::get).toList();
        }
    }

    List<Twin> find() {
        LoadedTable own = rewrite.runs.last(family.name()).orElseThrow();
        return rewrite.runs.newestFirst().stream()
                .flatMap(run -> run.tableNames().stream())
                .distinct()
                .filter(name -> !name.equals(family.name()))
                .map(name -> rewrite.runs.last(name).orElseThrow())
                .filter(other -> own.origin().isPresent() && own.origin().equals(other.origin()))
                .map(other -> twin(own, other))
                .toList();
    }

    boolean sharesKeysWith(Twin twin) {
        return Stream.of(family, twin.family())
                .flatMap(each -> each.table().stream())
                .noneMatch(SourceTable::hasKeyOfItsOwn);
    }

    private Twin twin(LoadedTable own, LoadedTable other) {
        Family twin = new Family(other.name(), rewrite);
        Map<String, String> bySourceName =
                twin.columnNames().stream().collect(toMap(other::sourceNameOf, name -> name, (first, second) -> first));
        return new Twin(
                twin,
                family.columnNames().stream()
                        .filter(name -> bySourceName.containsKey(own.sourceNameOf(name)))
                        .collect(
                                toMap(name -> name, name -> requireNonNull(bySourceName.get(own.sourceNameOf(name))))));
    }
}
