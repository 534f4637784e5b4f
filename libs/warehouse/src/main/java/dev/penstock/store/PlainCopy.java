package dev.penstock.store;

import static java.util.stream.Collectors.joining;

import dev.penstock.table.Column;
import dev.penstock.table.Shape;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Optional;

/**
 * A plain table that holds a versioned table's rows as of one run.
 *
 * @param columns the copy's own columns, in the order of the versioned table's shape
 */
public record PlainCopy(Session session, VersionedTable source, TableName name, List<Column> columns) {
    private static final String GONE = VersionedTable.RESERVED_PREFIX + "_gone";
    private static final String KEPT = VersionedTable.RESERVED_PREFIX + "_kept";

    /** @param withoutKey those of them that a key cannot find */
    private record Gone(long rows, long withoutKey) {}

    /** DELETE, since TRUNCATE would block readers, and show an empty table to those with an older snapshot. */
    public void empty() {
        session.execute("delete from " + sqlName());
    }

    /** Fills an empty copy. */
    public void fill(long run) {
        insert(source.changes().inBoth(source.rawColumns(), run, run), "1 = 1");
        Tables tables = source.dialect().tables();
        List<String> names = source.shape().columnNames();
        List<String> key = source.shape().key().stream()
                .map(column -> columns.get(names.indexOf(column)).name())
                .toList();
        if (!key.isEmpty()) {
            tables.index(session, name, key, Optional.empty());
        }
        tables.analyze(session, sqlName());
    }

    /** Takes the copy from the run that it holds to a later or an earlier one, touching only the rows that differ. */
    public void bring(long held, long run) {
        String going = source.changes().onlyIn(held, run);
        Gone gone = count(going);
        if (gone.rows() > 0) {
            boolean byKey = gone.withoutKey() == 0;
            if (!byKey) {
                source.dialect().scanOnce(session);
            }
            long deleted =
                    session.execute("delete from " + sqlName() + " where " + among(going, sqlName(), columns, byKey));
            if (deleted < gone.rows()) {
                // Someone else has written to the copy.
                empty();
                fill(run);
                return;
            }
            if (deleted > gone.rows()) {
                // A duplicate that stays cannot be told from one that goes, so it went too.
                insert(
                        source.changes().inBoth(source.rawColumns(), held, run),
                        among(going, KEPT, source.shape().rawColumns(), byKey));
            }
        }
        insert(source.changes().onlyIn(run, held), "1 = 1");
    }

    private Gone count(String versions) {
        Dialect dialect = source.dialect();
        Shape shape = source.shape();
        String withoutKey = shape.key().isEmpty()
                ? "1 = 1"
                : shape.key().stream()
                        .map(column -> dialect.quote(shape.column(column).storedAs()) + " is null")
                        .collect(joining(" or "));
        return session.one(
                "select %s, %s from (%s) as versions"
                        .formatted(
                                dialect.count("*"), dialect.count("case when " + withoutKey + " then 1 end"), versions),
                row -> new Gone(row.number(1), row.number(2)));
    }

    /** True where the alias's row has the key of one of these versions, or else all its values. */
    private String among(String versions, String alias, List<Column> own, boolean byKey) {
        Dialect dialect = source.dialect();
        Shape shape = source.shape();
        String from = " from (" + versions + ") as " + GONE;
        if (!byKey) {
            return dialect.rowHash(alias, own) + " in (select " + dialect.rowHash(GONE, shape.rawColumns()) + from
                    + ")";
        }
        return shape.key().stream()
                .map(shape::column)
                .map(column -> dialect.equal(
                        GONE + "." + dialect.quote(column.storedAs()),
                        alias + "."
                                + dialect.quote(
                                        own.get(shape.columns().indexOf(column)).name()),
                        column.type()))
                .collect(joining(" and ", "exists (select 1" + from + " where ", ")"));
    }

    private void insert(String versions, String condition) {
        session.execute("insert into %s (%s) select * from (%s) as %s where %s"
                .formatted(sqlName(), names(columns), versions, KEPT, condition));
    }

    private String names(List<Column> some) {
        return some.stream()
                .map(column -> source.dialect().quote(column.name()))
                .collect(joining(", "));
    }

    private String sqlName() {
        return source.dialect().quote(name);
    }
}
