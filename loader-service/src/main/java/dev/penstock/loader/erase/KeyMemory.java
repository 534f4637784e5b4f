package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.ErasedKeys;
import dev.penstock.loader.run.ErasedRows;
import dev.penstock.loader.run.ErasureSecret;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.text.KeyedHash;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Remembers erased keys by their keyed hashes, for {@link ErasedRows}. */
record KeyMemory(Rewrite rewrite, Instant at) {
    /** @param rows each key, then the values that the overwritten columns took, if any were */
    void add(Subject subject, Staged rows) {
        subject.family()
                .table()
                .filter(table -> table.columnNames().containsAll(subject.columns()))
                .ifPresent(table -> add(table, subject.columns().size(), rows));
    }

    private void add(SourceTable table, int width, Staged rows) {
        KeyedHash secret = new ErasureSecret(rewrite.today.pipeline()).getOrMake();
        UnaryOperator<String> hash = secret.open();
        List<String> names = rows.columns().stream()
                .map(column -> table.provenance().sourceNameOf(column.name()))
                .toList();
        String texts = rows.columns().stream()
                .map(column -> rewrite.raw
                        .dialect()
                        .hashing()
                        .canonicalText(rewrite.sql.of("k", column.name()), column.type()))
                .collect(joining(", "));
        List<ErasedKeys.Key> keys = rewrite.session().list("select " + texts + " from " + rows.name() + " k", row -> {
            List<String> values = new ArrayList<>();
            while (values.size() < names.size()) {
                values.add(requireNonNullElse(row.textOrNull(values.size() + 1), ""));
            }
            String key = hash.apply(ErasedRows.spell(values.subList(0, width)));
            return new ErasedKeys.Key(
                    key,
                    at,
                    false,
                    IntStream.range(width, names.size())
                            .boxed()
                            .collect(toMap(
                                    names::get, i -> hash.apply(ErasedRows.spell(List.of(key, values.get(i)))))));
        });
        new ErasedKeys(rewrite.records)
                .add(
                        new ErasedKeys.Table(
                                table.name(),
                                ErasedRows.originOf(table, rewrite.today.pipeline()),
                                names.subList(0, width),
                                secret.fingerprint()),
                        keys);
    }
}
