package dev.penstock.loader.history;

import static java.util.stream.Collectors.joining;

import dev.penstock.check.Rule;
import dev.penstock.error.PenstockException;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.text.Words;
import dev.penstock.warehouse.jdbc.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Refuses a snapshot whose key is NULL or repeated, since no history can be made of it. */
record KeyGuard(Sql sql, HistoryTable table, Session session) {
    private static final int MOST_SHOWN = 100;

    /** @param what the snapshot, as a message names it */
    void require(Scratch.Staged snapshot, String what) {
        List<Column> key = table.key().stream()
                .flatMap(name -> snapshot.columns().stream()
                        .filter(column -> column.name().equals(name)))
                .toList();
        String columns = sql.list("s", key);
        String anyNull = key.stream()
                .map(column -> sql.of("s", column.name()) + " is null")
                .collect(joining(" or "));
        String broken = " having " + sql.dialect().count("*") + " > 1 or " + anyNull;
        String suspects = "select 1 as one from " + snapshot.name() + " s group by " + columns + broken;
        if (session.first(sql.dialect().limit(suspects, 1), row -> true).isEmpty()) {
            return;
        }
        // Only the hash keeps apart keys that the collation takes for one.
        String texts = key.stream()
                .map(column -> sql.dialect().hashing().canonicalText(sql.of("s", column.name()), column.type()))
                .collect(joining(", "));
        String exact =
                "select %s from (select %s, %s as _penstock_hash from %s s) s group by %s, s._penstock_hash%s order by %s"
                        .formatted(
                                texts,
                                columns,
                                sql.hashes().hashKey("s", key),
                                snapshot.name(),
                                columns,
                                broken,
                                columns);
        session.first(exact, row -> {
                    List<Optional<String>> values = new ArrayList<>();
                    for (int i = 1; i <= key.size(); i++) {
                        values.add(Optional.ofNullable(row.textOrNull(i)));
                    }
                    return values;
                })
                .ifPresent(values -> {
                    throw refusal(what, values);
                });
    }

    private PenstockException refusal(String what, List<Optional<String>> values) {
        String key = Rule.list(table.key()) + " = "
                + Rule.list(values.stream()
                        .map(value -> Words.cut(value.orElse("NULL"), MOST_SHOWN))
                        .toList());
        return new PenstockException(
                table.name(),
                what + (values.contains(Optional.empty()) ? " has a NULL in a key" : " has a key more than once"),
                "The key is " + key,
                "Correct it, or name a `key` that tells its rows apart. The next run then goes on from here.",
                null);
    }
}
