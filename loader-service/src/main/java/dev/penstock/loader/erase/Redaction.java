package dev.penstock.loader.erase;

import dev.penstock.table.Column;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Dialect;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Takes some values out of what people and other programs have written. */
record Redaction(List<String> values) implements UnaryOperator<String> {
    /** A shorter text is more likely an ordinary word. */
    private static final int SHORTEST = 5;

    private static final int MOST = 50_000;
    private static final int LONGEST = 1000;

    /** The longest go first, since they may hold shorter ones. */
    Redaction {
        values = values.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** The texts that these columns have held in the subject's rows. Call it before they change. */
    static Redaction of(Subject subject, Collection<String> columns, Rewrite rewrite) {
        Set<String> values = new HashSet<>();
        Dialect dialect = rewrite.raw.dialect();
        for (Column column : subject.family().widest(List.copyOf(columns)).stream()
                .filter(column -> column.type().isText())
                .toList()) {
            String value = rewrite.sql.of("v", column.name());
            values.addAll(rewrite.session()
                    .list(
                            dialect.limit(
                                    "select %s as text_value from (%s) v where %s between %d and %d"
                                            .formatted(
                                                    value,
                                                    subject.valuesOf(List.of(column)),
                                                    dialect.length(value),
                                                    SHORTEST,
                                                    LONGEST),
                                    MOST),
                            row -> row.text(1).strip()));
        }
        return new Redaction(
                values.stream().filter(value -> value.length() >= SHORTEST).toList());
    }

    static Redaction joined(List<Redaction> all) {
        return new Redaction(
                all.stream().flatMap(one -> one.values().stream()).distinct().toList());
    }

    @Override
    public String apply(String text) {
        String rest = text;
        for (String value : values) {
            rest = rest.replace(value, "[erased]");
        }
        return rest;
    }

    @Override
    public String toString() {
        return Words.count(values.size(), "value");
    }
}
