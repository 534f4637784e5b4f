package dev.penstock.connector.postgres;

import static dev.penstock.warehouse.postgres.PostgresSql.literal;
import static dev.penstock.warehouse.postgres.PostgresSql.quote;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Landing;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.postgres.CopiedRows;
import dev.penstock.warehouse.postgres.PostgresSql;
import dev.penstock.warehouse.postgres.PostgresTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads tables from the cut's snapshot, whole or by key. */
final class TableReader {
    /**
     * The locked tables whose storage or partitions are no longer as the snapshot knows them. TRUNCATE and rewrites
     * ignore snapshots: after one, an older snapshot finds the table empty.
     */
    private static final String CHANGED_UNDERFOOT = """
            select count(*) from pg_catalog.pg_locks l left join pg_catalog.pg_class c on c.oid = l.relation
            where l.pid = pg_catalog.pg_backend_pid() and l.locktype = 'relation' and l.relation >= 16384
              and case when c.relkind in ('r', 'm') then c.relfilenode <> pg_catalog.pg_relation_filenode(c.oid)
                       when c.relkind = 'p' then
                           array(select inhrelid from pg_catalog.pg_inherits where inhparent = c.oid order by 1)
                           <> array(select relid::oid from pg_catalog.pg_partition_tree(c.oid) where level = 1 order by 1)
                       else c.oid is null and not exists (
                           select from pg_catalog.pg_get_indexdef(l.relation) d where d is not null)
                  end""";

    private final Database database;
    private final Session session;
    private final PostgresCatalog catalog;
    private final PageRanges ranges;
    private boolean hasRead;

    TableReader(Database database, Session session, PostgresCatalog catalog, PageRanges ranges) {
        this.database = database;
        this.session = session;
        this.catalog = catalog;
        this.ranges = ranges;
    }

    /** Takes the locks now, so that a table read late in a long load cannot be truncated before its turn. */
    void reserve(SourceTable table) {
        about(table, () -> session.execute(select(table, Optional.empty()) + " limit 0"));
    }

    void compare(SourceTable table, String reason, Landing landing) {
        hasRead = true;
        List<String> conditions = table.relation().map(ranges::conditionsOn).orElse(List.of());
        if (conditions.isEmpty() || !landing.takesRanges(table)) {
            copy(session, table, Optional.empty(), rows -> landing.compare(table, reason, rows));
            return;
        }
        String snapshot = ranges.exportSnapshot();
        landing.fill(
                table,
                reason,
                conditions.stream()
                        .<Landing.Range>map(condition -> reader -> ranges.inSnapshot(
                                snapshot, helper -> copy(helper, table, Optional.of(condition), reader)))
                        .toList());
    }

    /** A key that the snapshot has no row for, or none that passes {@code where}, is gone. */
    void delta(SourceTable table, Set<List<String>> keys, Landing landing) {
        hasRead = true;
        copy(
                session,
                table,
                Optional.of(among(table, keys)),
                found -> landing.delta(table, new ChangedRows(table, keys, found)));
    }

    List<BigDecimal> totals(SourceTable table, List<String> columns) {
        String sums = columns.stream()
                .map(column -> ", coalesce(sum(" + quote(column) + "), 0)")
                .collect(joining());
        String query = "select count(*)%s from (%s) as t(%s)"
                .formatted(sums, select(table, Optional.empty()), PostgresSql.quoteAll(table.columnNames()));
        return session.one(query, row -> {
            List<BigDecimal> totals = new ArrayList<>();
            for (int i = 1; i <= columns.size() + 1; i++) {
                totals.add(new BigDecimal(row.text(i)));
            }
            return totals;
        });
    }

    void requireUndisturbed(String place) {
        if (hasRead && session.count(CHANGED_UNDERFOOT) > 0) {
            throw new TransientException(place, "a table was truncated or altered while it was read", "Try again.");
        }
    }

    private void copy(
            Session from, SourceTable table, Optional<String> condition, Consumer<? super CopiedRows> reader) {
        about(table, () -> {
            Optional<String> binary = table.fields().stream()
                            .allMatch(field -> mappingOf(table, field).castIsExact())
                    ? Optional.of(select(table, condition, field -> true))
                    : Optional.empty();
            String query = select(table, condition);
            feed(table, new CopiedRows(from, table.fields().size(), query, binary), query, reader);
        });
    }

    private void feed(SourceTable table, CopiedRows rows, String query, Consumer<? super CopiedRows> reader) {
        try (rows) {
            reader.accept(rows);
        } catch (CopiedRows.TooLarge | OutOfMemoryError e) {
            throw LargeRow.refusal(database, table, query, rows.limit())
                    .orElseGet(() -> PenstockException.from(e).within("table " + table.name()));
        }
    }

    private static void about(SourceTable table, Runnable work) {
        try {
            work.run();
        } catch (DatabaseException e) {
            throw e.within(table.spec().place() + ": table " + table.name());
        }
    }

    private PostgresTypes.Mapping mappingOf(SourceTable table, SourceTable.Field field) {
        return catalog.attribute(table, field.sourceName()).mapping();
    }

    private String select(SourceTable table, Optional<String> condition) {
        return select(table, condition, field -> mappingOf(table, field).converted());
    }

    private String select(SourceTable table, Optional<String> condition, Predicate<SourceTable.Field> cast) {
        return "select " + values(table.fields(), cast) + from(table, condition);
    }

    /** The values of these fields, then those of more expressions. */
    void read(
            SourceTable table,
            List<SourceTable.Field> fields,
            List<String> more,
            Optional<String> condition,
            Consumer<Rows> reader) {
        hasRead = true;
        String query =
                "select " + values(fields, field -> mappingOf(table, field).converted()) + ", "
                        + String.join(", ", more) + from(table, condition);
        about(
                table,
                () -> feed(
                        table,
                        new CopiedRows(session, fields.size() + more.size(), query, Optional.empty()),
                        query,
                        reader));
    }

    /** The FROM and WHERE of a query that the caller is about to send. */
    String rowsToRead(SourceTable table) {
        hasRead = true;
        return from(table, Optional.empty());
    }

    private static String values(List<SourceTable.Field> fields, Predicate<SourceTable.Field> cast) {
        return fields.stream()
                .map(field -> cast.test(field)
                        ? "cast(" + quote(field.sourceName()) + " as " + PostgresTypes.nameOf(field.readType()) + ")"
                        : quote(field.sourceName()))
                .collect(joining(", "));
    }

    private static String from(SourceTable table, Optional<String> condition) {
        String from = table.spec().origin() instanceof TableSpec.Query query
                ? "(\n" + query.sql() + "\n) as q"
                : quote(table.relation().orElseThrow());
        String where =
                Stream.concat(table.spec().where().stream(), condition.stream()).collect(joining("\n) and ("));
        return " from " + from + (where.isEmpty() ? "" : " where (" + where + "\n)");
    }

    /** COPY takes no parameters, so the keys go in as one array literal for each column. Sorted, they are found far sooner. */
    private String among(SourceTable table, Set<List<String>> keys) {
        List<String> identity = table.identityInSource();
        StringJoiner values = new StringJoiner(", ");
        StringJoiner arrays = new StringJoiner(", ");
        StringJoiner names = new StringJoiner(", ");
        for (int i = 0; i < identity.size(); i++) {
            StringJoiner array = new StringJoiner("\",\"", "{\"", "\"}");
            for (List<String> key : keys) {
                array.add(key.get(i).replace("\\", "\\\\").replace("\"", "\\\""));
            }
            arrays.add("cast(" + literal(array.toString()) + " as text[])");
            values.add("cast(changed.k" + i + " as "
                    + catalog.attribute(table, identity.get(i)).declaredType() + ")");
            names.add("k" + i);
        }
        return "(%s) in (select distinct %s from unnest(%s) as changed(%s) order by %s)"
                .formatted(PostgresSql.quoteAll(identity), values, arrays, names, values);
    }
}
