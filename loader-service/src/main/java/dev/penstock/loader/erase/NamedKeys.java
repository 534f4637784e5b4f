package dev.penstock.loader.erase;

import static java.util.stream.Collectors.joining;

import dev.penstock.check.Rule;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.text.Names;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the table, the columns and the keys that a request names. Its errors quote no key. */
record NamedKeys(ErasureRequest request, Rewrite rewrite) {
    private static final Column ORDINAL = new Column(VersionedTable.RESERVED_PREFIX + "_ordinal", ColumnType.BIGINT);
    private static final int MOST_NAMED = 10;

    Subject subject() {
        Family family = family();
        List<String> named = request.keyColumns().stream()
                .map(typed -> column(family, typed))
                .toList();
        if (family.key().isEmpty()
                ? Set.copyOf(named).size() < named.size()
                : !named.stream()
                        .sorted()
                        .toList()
                        .equals(family.key().stream().sorted().toList())) {
            throw new PenstockException(
                    family.name(),
                    family.key().isEmpty()
                            ? "a column is named twice"
                            : "its key is " + Rule.list(family.key()) + ", not " + Rule.list(named),
                    "Give each key column once for each row. To find a row's key, use `penstock sql`.");
        }
        Staged typed = stage(family, named);
        List<Column> columns = typed.columns().subList(0, named.size());
        String unknown = family.holders().stream()
                .filter(holder -> holder.isRaw() && holder.has(named))
                .map(holder -> " and not exists (select 1 from " + holder.name() + " where "
                        + holder.matches(named, "k", columns, List.of()) + ")")
                .collect(joining());
        List<Long> missing = rewrite.session()
                .list(
                        "select k.%s from %s k where 1 = 1%s group by k.%1$s having count(*) = %d order by 1"
                                .formatted(
                                        ORDINAL.name(),
                                        typed.name(),
                                        unknown,
                                        typed.rows() / request.keys().size()),
                        row -> row.number(1));
        if (!missing.isEmpty()) {
            throw new PenstockException(
                    family.name(),
                    request.keys().size() == 1
                            ? "no stored version has that key"
                            : "no stored version has " + Words.count(missing.size(), "key") + " of the list: number "
                                    + missing.stream()
                                            .limit(MOST_NAMED)
                                            .map(String::valueOf)
                                            .collect(joining(", ")) + (missing.size() > MOST_NAMED ? " and more" : ""),
                    "Check the spelling, and that it has not been erased before. Nothing was erased.");
        }
        return subject(family, named, typed);
    }

    /** The same keys in a twin, unless it lacks a column to find them by. */
    Optional<Subject> subjectIn(Twins.Twin twin) {
        Family family = family();
        List<String> named = twin.namesOf(request.keyColumns().stream()
                .map(typed -> column(family, typed))
                .toList());
        return named.size() < request.keyColumns().size()
                ? Optional.empty()
                : Optional.of(subject(twin.family(), named, stage(twin.family(), named)));
    }

    private Subject subject(Family family, List<String> named, Staged typed) {
        List<String> inOrder = Set.copyOf(family.key()).equals(Set.copyOf(named)) ? family.key() : named;
        List<Column> key = inOrder.stream()
                .map(name -> typed.columns().get(named.indexOf(name)))
                .toList();
        return new Subject(
                family,
                rewrite.scratch.stage(
                        key, "select distinct " + rewrite.sql.list("k", key) + " from " + typed.name() + " k"));
    }

    /** Those of {@code --columns}. */
    List<String> columns(Subject subject) {
        return requireFree(
                subject,
                request.columns().stream()
                        .map(typed -> column(subject.family(), typed))
                        .distinct()
                        .toList());
    }

    List<String> requireFree(Subject subject, List<String> columns) {
        Family family = subject.family();
        Set<String> fixed = new HashSet<>(subject.columns());
        family.table().flatMap(SourceTable::snapshotColumn).ifPresent(column -> fixed.add(column.name()));
        new Vault(rewrite).feedsOf(family).forEach(feed -> fixed.addAll(feed.columns()));
        columns.stream().filter(fixed::contains).findFirst().ifPresent(column -> {
            throw new PenstockException(
                    family.name() + "." + column,
                    "it tells rows apart, here or in the vault, so it cannot take another value",
                    "Leave it out of the columns, or erase the whole rows.");
        });
        return columns;
    }

    private Family family() {
        Set<String> all = rewrite.runs.newestFirst().stream()
                .flatMap(run -> run.tableNames().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        String name = one(request.table(), all, rewrite.records.pipeline(), "table");
        LoadedTable table = rewrite.runs.last(name).orElseThrow();
        if (rewrite.today.isDerived(table)
                && (table.provenance() != null
                        || rewrite.today.plan().tableNames().contains(name))) {
            throw new PenstockException(
                    name,
                    "Penstock makes it from other tables",
                    "Erase from the source's table, which reaches this one too.");
        }
        return new Family(name, rewrite);
    }

    private static String column(Family family, String typed) {
        return family.table().stream()
                .flatMap(table -> table.fields().stream())
                .filter(field -> field.sourceName().equals(typed)
                        && Names.matches(typed, family.columnNames()).isEmpty())
                .map(field -> field.column().name())
                .filter(family.columnNames()::contains)
                .findFirst()
                .orElseGet(() -> one(typed, family.columnNames(), family.name(), "column"));
    }

    private static String one(String typed, Set<String> names, String place, String what) {
        List<String> matches = Names.matches(typed, names);
        if (matches.size() != 1) {
            throw new PenstockException(
                    place,
                    "no kept run has a " + what + " named " + Words.cut(typed, 200),
                    Names.suggest(typed, names));
        }
        return matches.get(0);
    }

    /** Normalized and masked, as a load would store them; and if they are normalized, also as a load before that setting did. */
    private Staged stage(Family family, List<String> named) {
        List<SourceTable.Field> fields = family.widest(named).stream()
                .map(column -> family.table().stream()
                        .flatMap(table -> table.fields().stream())
                        .filter(field -> field.column().name().equals(column.name()))
                        .findFirst()
                        .orElse(new SourceTable.Field(column.name(), column, List.of())))
                .toList();
        List<Column> columns = fields.stream().map(SourceTable.Field::column).toList();
        List<SourceTable.Field> asTyped =
                fields.stream().map(SourceTable.Field::unnormalized).toList();
        try {
            List<@Nullable String[]> rows = new ArrayList<>();
            for (List<SourceTable.Field> spelling :
                    asTyped.equals(fields) ? List.of(fields) : List.of(fields, asTyped)) {
                List<Function<@Nullable String, @Nullable String>> storing =
                        spelling.stream().map(SourceTable.Field::storing).toList();
                int ordinal = 0;
                for (List<String> key : request.keys()) {
                    @Nullable String[] row = new String[key.size() + 1];
                    String number = Integer.toString(++ordinal);
                    Arrays.setAll(row, i -> i < key.size() ? storing.get(i).apply(key.get(i)) : number);
                    rows.add(row);
                }
            }
            return rewrite.scratch.stage(family.name(), Sql.joined(columns, List.of(ORDINAL)), Rows.of(rows));
        } catch (RuntimeException e) {
            if (PenstockException.from(e).isTransient()) {
                throw e;
            }
            throw new PenstockException(
                    family.name(),
                    "a key is not of the type "
                            + Rule.list(fields.stream()
                                    .map(field -> field.column().name() + " " + field.readType())
                                    .toList()),
                    "Write numbers plainly, and dates as 2025-12-31.");
        }
    }
}
