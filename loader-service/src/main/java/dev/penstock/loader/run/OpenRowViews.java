package dev.penstock.loader.run;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Progress;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Shape;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A schema of views on raw tables' current rows: the run being loaded, for the transform, or the rows in quarantine. */
public record OpenRowViews(String name, RawSchema raw, Lease lease, Progress progress) {
    /** Views that are right are left alone, and with them the grants and the views that other tools built on them. */
    public void show(Map<String, Shape> views) {
        Session session = lease.records().session();
        Dialect dialect = raw.dialect();
        List<String> present = dialect.views().namesIn(session, name);
        Map<String, Shape> missing = new LinkedHashMap<>();
        views.forEach((view, shape) -> {
            if (!present.contains(view)) {
                missing.put(view, shape);
            } else if (!isCurrent(session, view, shape) && !reshape(view, shape)) {
                drop(view);
                missing.put(view, shape);
            }
        });
        if (!missing.isEmpty()) {
            alter(writing -> {
                dialect.tables().createSchemaIfMissing(writing, name);
                missing.forEach((view, shape) -> dialect.views().create(writing, view(view), query(shape)));
            });
        }
    }

    /** A view would keep its raw table from being dropped once the last run that holds it has expired. */
    public void dropViewsOf(Set<String> retired) {
        if (!retired.isEmpty()) {
            raw.dialect().views().namesIn(lease.records().session(), name).stream()
                    .filter(retired::contains)
                    .forEach(this::drop);
        }
    }

    private boolean isCurrent(Session session, String view, Shape shape) {
        return List.copyOf(raw.dialect().tables().columns(session, view(view)).entrySet())
                .equals(shape.visibleColumns().stream()
                        .map(column -> Map.entry(column.name(), raw.dialect().typeName(column.type())))
                        .toList());
    }

    /** False if something that stands on the view cannot follow. */
    private boolean reshape(String view, Shape shape) {
        try {
            alter(session -> raw.dialect().views().replace(session, view(view), shape.visibleColumns(), query(shape)));
            return true;
        } catch (PenstockException e) {
            if (e.isTransient()) {
                throw e;
            }
            return false;
        }
    }

    private void drop(String table) {
        TableName view = view(table);
        List<TableName> dependents =
                raw.dialect().views().dependents(lease.records().session(), view, List.of());
        alter(session -> raw.dialect().userTables().dropRegardless(session, view));
        dependents.forEach(dependent -> progress.report(dependent + " stood on " + view + ", and must be built again"));
    }

    /** Nothing in the ledger goes with these views, so where their DDL takes no transaction, the fence is tried first. */
    private void alter(Consumer<Session> change) {
        if (raw.dialect().views().autocommit().isPresent()) {
            lease.write(records -> {});
            change.accept(lease.records().session());
            return;
        }
        lease.alter(records -> {
            change.accept(records.session());
            return records;
        });
    }

    private TableName view(String table) {
        return new TableName(name, table);
    }

    /** No run comes after this number, so the view need not change from one run to the next. */
    private String query(Shape shape) {
        return raw.table(shape).rowsAt(Long.MAX_VALUE);
    }
}
