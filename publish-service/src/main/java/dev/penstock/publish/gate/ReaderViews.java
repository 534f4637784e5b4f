package dev.penstock.publish.gate;

import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Denials;
import dev.penstock.warehouse.dialect.Views;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The views that readers query in place of a run's tables.
 *
 * @param query a table's rows, at whichever run the ledger says is shown
 */
public record ReaderViews(ReaderSchema schema, Function<Shape, String> query) {
    /** @param row the FROM and WHERE of the ledger row that names the run */
    public static Function<Shape, String> overVersions(RawSchema raw, String row) {
        return shape -> raw.table(shape).rowsAt("(select run_id " + row + ")");
    }

    /**
     * Gives the schema the views of a run, and touches only those that must change. What can refuse comes first.
     *
     * @param shown the run whose views it has now
     * @param redefine whether those views were made for another gate, or by format 1
     * @return the views that it had to create
     */
    public List<String> shape(Optional<Manifest> shown, Manifest next, boolean redefine, OwedDenials owed) {
        List<Denials.Denial> lacking =
                schema.dialect().views().autocommit().isPresent() ? owed.lackingIn(schema.name(), next) : List.of();
        if (lacking.isEmpty()) {
            return shape(shown, next, redefine);
        }
        // Each statement commits, so a view shows nothing that is to be denied until the DENY stands.
        List<String> created = new ReaderViews(schema, shape -> owed.blind(shape, query.apply(shape), lacking))
                .shape(shown, next, redefine);
        owed.restore(schema.name(), next);
        shape(shown, next, redefine);
        return created;
    }

    private List<String> shape(Optional<Manifest> shown, Manifest next, boolean redefine) {
        Views views = schema.dialect().views();
        Set<String> own = schema.own(shown);
        Predicate<Shape> isCurrent = currentAmong(shown, redefine);
        List<Shape> missing = new ArrayList<>();
        List<Shape> stale = new ArrayList<>();
        for (LoadedTable table : next.tables()) {
            if (!own.remove(table.name())) {
                schema.requireFree(table.name());
                missing.add(table.shape());
            } else if (!isCurrent.test(table.shape())) {
                requireDroppedColumnsUnused(table.shape());
                stale.add(table.shape());
            }
        }
        schema.drop(own);
        stale.forEach(shape ->
                views.replace(schema.session(), schema.of(shape.name()), shape.visibleColumns(), definition(shape)));
        missing.forEach(shape -> views.create(schema.session(), schema.of(shape.name()), definition(shape)));
        return missing.stream().map(Shape::name).toList();
    }

    boolean areSignedAndCurrent(Manifest next) {
        return schema.signedViews()
                .filter(signed -> signed.size() == next.tables().size() + 1
                        && signed.containsKey(ReaderSchema.FRESHNESS)
                        && next.tables().stream().allMatch(table -> isAmong(signed, table.shape())))
                .isPresent();
    }

    private boolean isAmong(Map<String, String> signed, Shape shape) {
        return signed.getOrDefault(shape.name(), "").strip().endsWith(definition(shape));
    }

    private Predicate<Shape> currentAmong(Optional<Manifest> shown, boolean redefine) {
        Optional<Map<String, String>> signed = schema.signedViews();
        if (signed.isPresent()) {
            return shape -> isAmong(signed.get(), shape);
        }
        Map<String, List<StoredColumn>> before = new HashMap<>();
        shown.ifPresent(manifest -> manifest.tables()
                .forEach(table -> before.put(table.name(), table.shape().columns())));
        return shape -> !redefine && shape.columns().equals(before.get(shape.name()));
    }

    private void requireDroppedColumnsUnused(Shape shape) {
        TableName view = schema.of(shape.name());
        List<String> dropped = schema.dialect().tables().columns(schema.session(), view).keySet().stream()
                .filter(column -> !shape.columnNames().contains(column))
                .toList();
        if (!dropped.isEmpty()) {
            schema.requireUnused(shape.name(), dropped);
        }
    }

    private String definition(Shape shape) {
        return schema.signed(query.apply(shape));
    }
}
