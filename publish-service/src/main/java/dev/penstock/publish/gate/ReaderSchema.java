package dev.penstock.publish.gate;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Views;
import dev.penstock.warehouse.jdbc.Session;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A schema that shows one run to readers: the pipeline's own, or a pin's. It holds {@code _freshness}, and a view or a
 * table for each of the run's tables. What else is in it belongs to someone else.
 */
public record ReaderSchema(Records records, Dialect dialect, String name, Holds holds) {
    static final String FRESHNESS = "_freshness";

    private static final String QUARANTINED = "quarantined_rows";

    public enum Holds {
        VIEWS,
        TABLES
    }

    /** @param created the view that had to be created, if any
     * @param outdated whether format 1 made its views, whose queries hide held rows less well and are slower */
    public record Opened(List<String> created, boolean outdated) {}

    /**
     * Creates the schema and {@code _freshness} where they are missing.
     *
     * @param shown the run that it shows now
     * @param row the FROM and WHERE of the ledger row that says which run is shown
     */
    public Opened open(Optional<Manifest> shown, String row) {
        String query =
                signed("select run_id, loaded_at, verdict, coalesce(quarantined_rows, 0) as quarantined_rows " + row);
        Optional<Boolean> current = signedViews()
                .map(views ->
                        Optional.ofNullable(views.get(FRESHNESS)).map(definition -> definition.contains(QUARANTINED)))
                .orElseGet(() -> shown.map(any -> dialect.tables().columns(session(), of(FRESHNESS)))
                        .filter(columns -> !columns.isEmpty())
                        .map(columns -> columns.containsKey(QUARANTINED)));
        if (current.isPresent()) {
            if (!current.get()) {
                dialect.views()
                        .replace(session(), of(FRESHNESS), dialect.tables().describe(session(), query), query);
            }
            return new Opened(List.of(), !current.get());
        }
        dialect.tables().createSchemaIfMissing(session(), name);
        dialect.views().create(session(), requireFree(FRESHNESS), query);
        return new Opened(List.of(FRESHNESS), false);
    }

    Session session() {
        return records.session();
    }

    /** Where views cannot change together with the ledger, a signature tells this pipeline's from other people's. */
    String signed(String query) {
        return dialect.views().autocommit().isPresent() ? query + signature() : query;
    }

    /** The definitions of this pipeline's views, by name; absent where the ledger tells them. */
    Optional<Map<String, String>> signedViews() {
        return dialect.views().autocommit().map(views -> {
            Map<String, String> signed = new HashMap<>(views.definitions(session(), name));
            signed.values().removeIf(definition -> !definition.strip().endsWith(signature()));
            return signed;
        });
    }

    private String signature() {
        return " /* kept by the Penstock pipeline " + records.pipeline() + " */";
    }

    /** What stands here for the tables of the run that it shows. */
    Set<String> own(Optional<Manifest> shown) {
        Set<String> own = new TreeSet<>();
        Optional<Map<String, String>> signed = holds == Holds.VIEWS ? signedViews() : Optional.empty();
        if (signed.isPresent()) {
            own.addAll(signed.get().keySet());
            own.remove(FRESHNESS);
            return own;
        }
        shown.ifPresent(manifest -> {
            own.addAll(
                    holds == Holds.VIEWS
                            ? dialect.views().namesIn(session(), name)
                            : dialect.tables().namesIn(session(), name));
            own.retainAll(Set.copyOf(manifest.tableNames()));
        });
        return own;
    }

    TableName of(String table) {
        return new TableName(name, table);
    }

    TableName requireFree(String table) {
        if (!dialect.tables().columns(session(), of(table)).isEmpty()) {
            throw new PenstockException(
                    of(table).toString(),
                    "it exists already, and this pipeline did not make it",
                    "Rename or drop it, or choose another name for the schema.");
        }
        return of(table);
    }

    /** @throws PenstockException naming the views that use these columns, or with no columns, that use it at all */
    void requireUnused(String table, List<String> columns) {
        List<TableName> dependents = dialect.views().dependents(session(), of(table), columns);
        if (!dependents.isEmpty()) {
            throw Views.inTheWay(of(table), dependents, null);
        }
    }

    /** Drops none of them if a view depends on any. */
    void drop(Collection<String> tables) {
        tables.forEach(table -> requireUnused(table, List.of()));
        for (String table : tables) {
            if (holds == Holds.VIEWS) {
                dialect.views().drop(session(), of(table));
            } else {
                session().execute("drop table " + dialect.quote(of(table)));
            }
        }
    }

    /** A known reader gets only what is new, so that a right which a DBA has taken away stays away. */
    public void grant(List<String> known, List<String> readers, List<String> created, Manifest shown) {
        List<String> all =
                Stream.concat(shown.tableNames().stream(), Stream.of(FRESHNESS)).toList();
        for (String reader : readers) {
            List<String> granted = known.contains(reader) ? created : all;
            if (!granted.isEmpty()) {
                dialect.views().grant(session(), reader, name, granted);
            }
        }
        known.stream()
                .filter(reader -> !readers.contains(reader))
                .forEach(reader -> dialect.views().revoke(session(), reader, name, all));
    }

    /** The run's views that could give other runs' rows away, or its tables that someone else could write to. */
    public List<String> unguarded(Manifest shown) {
        List<String> open = holds == Holds.VIEWS
                ? dialect.views().withoutBarrier(session(), name)
                : dialect.alterations().writable(session(), name);
        return open.stream()
                .filter(table -> shown.keepsVersions() && shown.find(table).isPresent())
                .toList();
    }

    /** Call it in the transaction that makes or changes them. */
    public void guard(Manifest shown) {
        for (String table : unguarded(shown)) {
            if (holds == Holds.VIEWS) {
                dialect.views().raiseBarrier(session(), of(table));
            } else {
                dialect.alterations().makeReadOnly(session(), of(table));
            }
        }
    }

    /** Gives the run's comments to the tables that are new or changed. An empty one takes the last away. */
    public void comment(Optional<Manifest> shown, Manifest next, List<String> created) {
        for (LoadedTable table : next.tables()) {
            Optional<LoadedTable> before =
                    shown.flatMap(run -> run.find(table.name())).filter(any -> !created.contains(table.name()));
            if (before.filter(was -> was.comments().equals(table.comments())
                            && was.shape().equals(table.shape()))
                    .isEmpty()) {
                Map<String, String> comments = new TreeMap<>();
                before.ifPresent(was -> was.comments().keySet().forEach(column -> comments.put(column, "")));
                comments.putAll(table.comments());
                comments.keySet()
                        .removeIf(column -> !column.isEmpty()
                                && !table.shape().columnNames().contains(column));
                comments.forEach((column, text) ->
                        dialect.alterations().comment(session(), of(table.name()), holds == Holds.VIEWS, column, text));
            }
        }
    }

    /** The run as it stands here, which is with the old types where a mask has given it new ones. */
    public Manifest asItStands(Manifest shown) {
        Manifest standing = shown;
        for (String name : requireNonNullElse(shown.retyped(), Set.<String>of())) {
            LoadedTable table = shown.table(name);
            Map<String, String> types = dialect.tables().columns(session(), of(name));
            List<StoredColumn> columns = table.shape().columns().stream()
                    .map(column -> dialect.typeName(column.type()).equals(types.get(column.name()))
                            ? column
                            : new StoredColumn(column.name(), ColumnType.postgres("unknown"), column.name()))
                    .toList();
            standing = standing.with(table.amended(
                    new Shape(name, columns, table.shape().key()), table.recipe(), table.revision(), table.rows()));
        }
        return standing;
    }

    public boolean hasAllOf(Manifest shown) {
        return asItStands(shown).equals(shown)
                && dialect.tables().columns(session(), of(FRESHNESS)).containsKey(QUARANTINED)
                && Set.copyOf(
                                holds == Holds.VIEWS
                                        ? dialect.views().namesIn(session(), name)
                                        : dialect.tables().namesIn(session(), name))
                        .containsAll(shown.tableNames());
    }

    /** Drops what shows the run, and the schema too unless someone keeps something else there. */
    public void dropAllOf(Manifest shown) {
        Set<String> own = own(Optional.of(shown));
        drop(own);
        boolean fresh = dialect.views().namesIn(session(), name).contains(FRESHNESS);
        if (fresh) {
            dialect.views().drop(session(), of(FRESHNESS));
        }
        if ((fresh || !own.isEmpty())
                && !name.matches("(?i)public|dbo")
                && dialect.views().namesIn(session(), name).isEmpty()
                && dialect.tables().namesIn(session(), name).isEmpty()) {
            session().execute("drop schema " + dialect.quote(name));
        }
    }
}
