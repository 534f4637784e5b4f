package dev.penstock.check.kind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.check.Rule;
import dev.penstock.yaml.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every kind of check. Its key in the pipeline file is the name that manifests store it under. */
public final class Kinds {
    private static final Map<Class<? extends Rule>, Function<Value, Rule>> DECLARED = Map.ofEntries(
            Map.entry(AcceptedValues.class, AcceptedValues::read),
            Map.entry(Aggregate.class, Aggregate::read),
            Map.entry(Anomaly.class, Anomaly::read),
            Map.entry(DeletedShare.class, DeletedShare::read),
            Map.entry(EqualAggregates.class, EqualAggregates::read),
            Map.entry(Expression.class, Expression::read),
            Map.entry(Freshness.class, Freshness::read),
            Map.entry(Length.class, Length::read),
            Map.entry(Matches.class, Matches::read),
            Map.entry(NoOverlap.class, NoOverlap::read),
            Map.entry(NotNull.class, NotNull::read),
            Map.entry(Range.class, Range::read),
            Map.entry(Reconcile.class, Reconcile::read),
            Map.entry(References.class, References::read),
            Map.entry(RowCount.class, RowCount::read),
            Map.entry(RowCountChange.class, RowCountChange::read),
            Map.entry(SqlQuery.class, SqlQuery::read),
            Map.entry(Unchanged.class, Unchanged::read),
            Map.entry(Unique.class, Unique::read),
            Map.entry(UnknownMember.class, UnknownMember::read));

    /** Those that only Penstock adds. */
    private static final List<Class<? extends Rule>> FREE =
            List.of(DbtTest.class, Keys.class, NotEmptied.class, PastVersions.class, SnapshotSizes.class);

    private static final Map<String, Function<Value, Rule>> READERS = DECLARED.entrySet().stream()
            .collect(toMap(
                    kind -> kind.getKey().getAnnotation(JsonTypeName.class).value(), Map.Entry::getValue));

    public static final List<String> KEYS = READERS.keySet().stream().sorted().toList();

    private Kinds() {}

    /** @param value under one of the {@link #KEYS} */
    public static Rule read(Value value) {
        return requireNonNull(READERS.get(value.key())).apply(value);
    }

    public static List<Class<?>> all() {
        return Stream.<Class<?>>concat(DECLARED.keySet().stream(), FREE.stream())
                .toList();
    }
}
