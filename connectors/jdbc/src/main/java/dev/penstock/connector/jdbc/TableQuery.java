package dev.penstock.connector.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Session;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one table, view or query in the session's snapshot. */
public record TableQuery(Session session, QueriedCatalog catalog, SourceTable table) {
    public Attribute attribute(SourceTable.Field field) {
        return requireNonNull(catalog.attributes(table).get(field.sourceName()));
    }

    public String selected(SourceTable.Field field) {
        return attribute(field).selected().apply(catalog.quote(field.sourceName()));
    }

    /** The FROM and WHERE. Oracle takes no AS before a table's alias. */
    public String from(Optional<String> condition) {
        String from = table.spec().origin() instanceof TableSpec.Query query
                ? "(\n" + query.sql() + "\n) q"
                : catalog.quote(table.relation().orElseThrow());
        String where =
                Stream.concat(table.spec().where().stream(), condition.stream()).collect(joining("\n) and ("));
        return " from " + from + (where.isEmpty() ? "" : " where (" + where + "\n)");
    }

    /** Each row holds these fields' values, then those of more expressions, which are whole numbers. */
    public void read(
            List<SourceTable.Field> fields, List<String> more, Optional<String> condition, Consumer<Rows> reader) {
        Attribute.Getter[] getters = Stream.concat(
                        fields.stream().map(field -> attribute(field).getter()),
                        more.stream().<Attribute.Getter>map(any -> ResultSet::getString))
                .toArray(Attribute.Getter[]::new);
        String sql = Stream.concat(fields.stream().map(this::selected), more.stream())
                .collect(joining(", ", "select ", from(condition)));
        about(() -> session.read(sql, result -> {
            try {
                reader.accept(() -> next(result, fields, getters));
            } catch (RuntimeException e) {
                // Closing a result in good order would first read the rest of it.
                session.hangUp();
                throw e;
            }
            return result;
        }));
    }

    /** Takes the table's lock, and reads no row. */
    void reserve() {
        about(() -> session.first("select 1" + from(Optional.of("1 = 0")), row -> true));
    }

    /** As {@link Cut#totals}. */
    List<BigDecimal> totals(List<SourceTable.Field> summed) {
        List<BigDecimal> totals = new ArrayList<>(Collections.nCopies(summed.size() + 1, BigDecimal.ZERO));
        if (catalog.sumsExactly() || summed.isEmpty()) {
            String sums = summed.stream()
                    .map(field -> ", coalesce(sum(" + selected(field) + "), 0)")
                    .collect(joining());
            return session.one("select count(*)" + sums + from(Optional.empty()), row -> {
                for (int i = 0; i < totals.size(); i++) {
                    totals.set(i, new BigDecimal(row.text(i + 1)));
                }
                return totals;
            });
        }
        read(summed, List.of(), Optional.empty(), rows -> {
            for (@Nullable String[] row = rows.next(); row != null; row = rows.next()) {
                totals.set(0, totals.get(0).add(BigDecimal.ONE));
                for (int i = 0; i < row.length; i++) {
                    totals.set(i + 1, totals.get(i + 1).add(new BigDecimal(requireNonNullElse(row[i], "0"))));
                }
            }
        });
        return totals;
    }

    private @Nullable String @Nullable [] next(
            ResultSet result, List<SourceTable.Field> fields, Attribute.Getter[] getters) {
        try {
            if (result.isClosed() || !result.next()) {
                result.close();
                return null;
            }
            @Nullable String[] row = new String[getters.length];
            for (int i = 0; i < row.length; i++) {
                try {
                    row[i] = getters[i].get(result, i + 1);
                } catch (UnfitValue e) {
                    throw new PenstockException(
                            table.spec().place() + ": table " + table.name() + ", column "
                                    + fields.get(i).sourceName(),
                            e.problem,
                            rowOf(result, fields),
                            e.fix,
                            null);
                }
            }
            return row;
        } catch (SQLException e) {
            throw session.explain(e);
        }
    }

    private @Nullable String rowOf(ResultSet result, List<SourceTable.Field> fields) throws SQLException {
        StringJoiner key = new StringJoiner(", ", "In the row with ", "");
        for (SourceTable.Field field : table.keyFields()) {
            if (!fields.contains(field)) {
                return null;
            }
            key.add(field.sourceName() + " = "
                    + Words.cut(String.valueOf(result.getString(fields.indexOf(field) + 1)), 200)
                            .replaceAll("\\p{Cntrl}", " "));
        }
        return table.key().isEmpty() ? null : key.toString();
    }

    private void about(Runnable work) {
        try {
            work.run();
        } catch (DatabaseException e) {
            throw e.within(table.spec().place() + ": table " + table.name());
        }
    }
}
