package dev.penstock.cli.report;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.terminal.TextTable;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.ledger.explore.TableDiff;
import dev.penstock.store.RowChanges;
import dev.penstock.text.Words;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link RunDiff} for people. */
public record DiffText(PrintWriter out) {
    private static final int LONGEST_VALUE = 40;

    public void print(RunDiff diff) {
        out.println(diff.pipeline() + ", from run " + diff.from() + " to run " + diff.to() + ": "
                + (diff.tables().isEmpty()
                        ? "no difference"
                        : Words.count(diff.tables().size(), "table")
                                + (diff.tables().size() == 1 ? " differs" : " differ")));
        diff.tables().forEach(this::print);
    }

    private void print(TableDiff table) {
        RowChanges changes = table.changes();
        out.println();
        out.println(TextTable.printable(table.name()) + ": " + Words.number(changes.added()) + " added, "
                + Words.number(changes.changed()) + " changed, " + Words.number(changes.removed()) + " removed");
        table.notes().forEach(note -> out.println("  " + TextTable.printable(note)));
        if (!table.movedColumns().isEmpty()) {
            TextTable columns = new TextTable().header(List.of("column", "changed in", "sum moved by"));
            table.movedColumns()
                    .forEach(name -> columns.row(
                            name,
                            Words.count(table.changedColumns().getOrDefault(name, 0L), "row"),
                            table.sumMoved(name)));
            columns.print(out, "  ");
        }
        if (!table.samples().isEmpty()) {
            TextTable rows = new TextTable()
                    .header(Stream.concat(Stream.of(""), table.columns().stream())
                            .toList());
            table.samples()
                    .forEach(change -> rows.row(Stream.concat(
                                    Stream.of(change.word()),
                                    IntStream.range(0, table.columns().size()).mapToObj(i -> cell(change, i)))
                            .toList()));
            out.println();
            rows.print(out, "  ");
        }
    }

    private static String cell(TableDiff.Change change, int column) {
        return (change.differsIn(column) ? shown(requireNonNull(change.before()).get(column)) + " -> " : "")
                + shown(change.either().get(column));
    }

    private static String shown(@Nullable String value) {
        return value == null ? "NULL" : Words.cut(value, LONGEST_VALUE);
    }
}
