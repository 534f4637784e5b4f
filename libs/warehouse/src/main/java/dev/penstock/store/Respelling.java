package dev.penstock.store;

import static dev.penstock.store.VersionedTable.REMOVED;
import static dev.penstock.store.VersionedTable.RESERVED_PREFIX;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.Session;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of changed keys for a source to which {@code 'abc'}, {@code 'ABC'} and {@code 'abc '} may be one key.
 * No warehouse can mimic its collations, so each row carries its key's exact spelling, and a likeness that all
 * spellings of the key share. The likeness only finds suspects; the source says which of them are stale.
 */
public abstract class Respelling {
    public static final Column LIKENESS = new Column(RESERVED_PREFIX + "_key_likeness", ColumnType.BIGINT);
    private static final Column SPELLING = new Column(RESERVED_PREFIX + "_key_spelling", ColumnType.TEXT);
    public static final List<Column> COLUMNS = List.of(LIKENESS, SPELLING);
    static final List<String> COLUMN_NAMES = List.of(LIKENESS.name(), SPELLING.name());

    private static final int ASKED_AT_ONCE = 1000;
    private static final int MOST_IN_MEMORY = 50_000;

    /** The shape that a {@link TableWriter} needs for such a table. */
    public static Shape addedTo(Shape shape) {
        List<StoredColumn> columns = new ArrayList<>(shape.columns());
        COLUMNS.forEach(column -> columns.add(new StoredColumn(column.name(), column.type(), column.name())));
        return new Shape(shape.name(), columns, shape.key());
    }

    protected abstract long likenessOf(String spelling);

    /** Those of the spellings that no row of the source has any more. */
    protected abstract List<String> staleAmong(List<String> spellings);

    /** Some of the stale spellings that the staged changes do not name yet; empty once there are none. */
    List<String> findStale(Session session, VersionedTable table, String staging) {
        String suspects = """
                select t.%s from %s t
                where t.%s is null and exists (select 1 from %s s where %s)
                  and not exists (select 1 from %s s where %s)""".formatted(
                        SPELLING.name(),
                        table.openName(),
                        REMOVED,
                        staging,
                        table.sameKey("s", "t", List.of(LIKENESS.name())),
                        staging,
                        table.sameKey("s", "t", COLUMN_NAMES));
        return session.read(suspects, result -> {
            List<String> stale = new ArrayList<>();
            boolean more = result.next();
            while (more && stale.size() < MOST_IN_MEMORY) {
                List<String> batch = new ArrayList<>();
                for (; more && batch.size() < ASKED_AT_ONCE; more = result.next()) {
                    batch.add(result.getString(1));
                }
                stale.addAll(staleAmong(batch));
            }
            return stale;
        });
    }

    /** A delta's rows that close those spellings, for a table of that many columns. */
    Rows gone(List<String> spellings, int width) {
        Iterator<String> rest = spellings.iterator();
        return () -> {
            if (!rest.hasNext()) {
                return null;
            }
            String spelling = rest.next();
            @Nullable String[] row = new String[width + 1];
            row[width - 2] = Long.toString(likenessOf(spelling));
            row[width - 1] = spelling;
            row[width] = TableWriter.GONE;
            return row;
        };
    }
}
