package dev.penstock.loader.erase;

import static java.util.stream.Collectors.joining;

import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.Amendment;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.KeyMatch;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.table.Widening;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A relation that holds one table's rows, with the columns that some runs give it.
 *
 * @param relation absent for a query's alias
 * @param name as SQL
 * @param formerNames of today's columns
 * @param since for a raw table: the first run with these columns, or 0 if no kept run has others before it
 */
record Holder(
        Optional<TableName> relation,
        String name,
        Shape shape,
        Map<String, List<String>> formerNames,
        OptionalLong since,
        Sql sql) {
    boolean isRaw() {
        return since.isPresent();
    }

    /** The same columns under the names that readers see. */
    static Shape asShown(Shape shape) {
        return new Shape(
                shape.name(),
                shape.columns().stream()
                        .map(column -> new StoredColumn(column.name(), column.type(), column.name()))
                        .toList(),
                shape.key());
    }

    /** What today's column was then. */
    Optional<StoredColumn> find(String column) {
        return find(shape, formerNames, column);
    }

    static Optional<StoredColumn> find(Shape shape, Map<String, List<String>> formerNames, String column) {
        Function<String, List<String>> namesHere =
                today -> Stream.concat(Stream.of(today), formerNames.getOrDefault(today, List.of()).stream())
                        .filter(shape.columnNames()::contains)
                        .distinct()
                        .toList();
        List<String> names = namesHere.apply(column);
        // A name that one column gave up and another took belongs to the one that has no other here.
        return names.stream()
                .filter(name -> names.size() == 1
                        || formerNames.keySet().stream()
                                .noneMatch(other -> !other.equals(column)
                                        && namesHere.apply(other).equals(List.of(name))))
                .findFirst()
                .map(shape::column);
    }

    boolean has(List<String> columns) {
        return columns.stream().allMatch(column -> find(column).isPresent());
    }

    String of(String column) {
        return sql.of(name, find(column).orElseThrow().storedAs());
    }

    /** The left side of an assignment. */
    String set(String column) {
        return sql.dialect().quote(find(column).orElseThrow().storedAs()) + " = ";
    }

    List<Column> stored(List<String> columns) {
        return columns.stream().map(column -> find(column).orElseThrow().raw()).toList();
    }

    /** A select list of these columns, in types that hold whatever they have ever held. */
    String list(List<Column> columns) {
        return sql.each(
                columns,
                column -> sql.converted(
                        of(column.name()), find(column.name()).orElseThrow().type(), column.type()));
    }

    /** Narrows a condition to the versions that have these columns, or later ones. */
    String inItsRuns(String condition) {
        return isRaw() ? condition + " and " + Amendment.since(since.getAsLong()) : condition;
    }

    /** True of the rows that have a staged row's values in its columns. */
    String among(Staged rows) {
        return among(namesOf(rows.columns()), rows, List.of());
    }

    /** @param ignored for each column, the differences that do not count; or empty */
    String among(List<String> own, Staged rows, List<List<KeyMatch.Difference>> ignored) {
        return Sql.exists(rows.name(), "k", matches(own, "k", rows.columns(), ignored));
    }

    String matches(List<String> own, String alias, List<Column> theirs, List<List<KeyMatch.Difference>> ignored) {
        return IntStream.range(0, own.size())
                .mapToObj(i -> {
                    String left = of(own.get(i));
                    String right = sql.of(alias, theirs.get(i).name());
                    return ignored.isEmpty() || ignored.get(i).isEmpty()
                            ? equal(
                                    left,
                                    find(own.get(i)).orElseThrow().type(),
                                    right,
                                    theirs.get(i).type())
                            : sql.dialect().folded(left, ignored.get(i)) + " = "
                                    + sql.dialect().folded(right, ignored.get(i));
                })
                .collect(joining(" and "));
    }

    /** A conversion would keep an index from serving, so there is one only where the two could not be compared. */
    private String equal(String left, ColumnType leftType, String right, ColumnType rightType) {
        ColumnType both = Widening.of(leftType, rightType);
        return Widening.losesNothing(leftType, both) && Widening.losesNothing(rightType, both)
                ? sql.dialect().equal(left, right, both)
                : sql.dialect().equal(sql.converted(left, leftType, both), sql.converted(right, rightType, both), both);
    }

    static List<String> namesOf(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }
}
