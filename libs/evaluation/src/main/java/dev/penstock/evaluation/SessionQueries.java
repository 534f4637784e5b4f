package dev.penstock.evaluation;

import dev.penstock.check.Queries;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Sample;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * {@link Queries} on a warehouse session that is in a read-only transaction.
 *
 * @param atInstant makes a query read the run's instant, if it is one
 */
record SessionQueries(Session session, Dialect dialect, UnaryOperator<String> atInstant) implements Queries {
    @Override
    public List<Long> counts(String query) {
        return session.read(atInstant.apply(query), result -> {
            result.next();
            List<Long> counts = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                counts.add(result.getLong(i));
            }
            return counts;
        });
    }

    @Override
    public long countByLookUps(String query) {
        return dialect.lookingUp(session, () -> count(query));
    }

    @Override
    public List<Optional<String>> values(String query) {
        return session
                .read(atInstant.apply(query), result -> {
                    boolean text = result.getMetaData().getColumnCount() > 0
                            && result.getMetaData().getColumnClassName(1).equals(String.class.getName());
                    Sample first = Sample.next(result, 2);
                    // The greatest of the texts 9 and 100 is 9, which would read as a number.
                    if (text && first.rows().stream().anyMatch(row -> row.get(0) != null)) {
                        throw new PenstockException(
                                "the figure",
                                "it is text, which is not ordered as numbers are; cast the column inside the aggregate",
                                "Write it as max(cast(amount as numeric)).");
                    }
                    return first;
                })
                .rows()
                .stream()
                .map(row -> row.isEmpty() ? Optional.<String>empty() : Optional.ofNullable(row.get(0)))
                .toList();
    }

    /** A date counts as the end of its day: today's rows are not a day old. */
    @Override
    public Optional<Instant> instant(String query, ColumnType type, ZoneId zone) {
        if (type.kind() == ColumnType.Kind.TIMESTAMPTZ) {
            return session.one(atInstant.apply(query), row -> Optional.ofNullable(row.instantOrNull(1)));
        }
        return session.read(atInstant.apply(query), result -> {
            result.next();
            Optional<LocalDateTime> local = type.kind() == ColumnType.Kind.DATE
                    ? Optional.ofNullable(result.getObject(1, LocalDate.class)).map(day -> day.atTime(LocalTime.MAX))
                    : Optional.ofNullable(result.getObject(1, LocalDateTime.class));
            return local.map(time -> time.toInstant(zone.getRules().getOffset(time)));
        });
    }

    @Override
    public List<Column> describe(String query) {
        return dialect.tables().describe(session, query);
    }

    @Override
    public void expectNoIndex() {
        dialect.scanOnce(session);
    }
}
