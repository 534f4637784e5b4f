package dev.penstock.cli.removal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Pointer;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Runs;
import dev.penstock.ledger.Stages;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.store.RawSchema;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.TableName;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Session;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a pipeline has made in its warehouse, as the ledger and the catalog both know it. */
public final class Belongings {
    private final Dialect dialect;
    private final RawSchema raw;
    private final Session session;
    private final Set<TableName> views = new LinkedHashSet<>();
    private final Set<TableName> tables = new LinkedHashSet<>();
    private final Set<String> rawTables = new LinkedHashSet<>();

    public Belongings(Pipeline pipeline, Records records, Dialect dialect) {
        this.dialect = dialect;
        this.raw = new RawSchema(dialect, pipeline.rawSchema());
        this.session = records.session();
        Runs runs = records.runs();
        Pointer.read(records).ifPresent(shown -> {
            Manifest run = runs.manifest(shown.run());
            if (run.keepsVersions() || shown.gate() == PublishSpec.GateKind.TABLES) {
                addShown(shown.schema(), run, shown.gate() == PublishSpec.GateKind.TABLES);
            }
        });
        records.pins()
                .all()
                .forEach(pin -> addShown(
                        pin.schema(),
                        runs.manifest(pin.run()),
                        !runs.manifest(pin.run()).keepsVersions()));
        Set<String> names = runs.all().stream()
                .flatMap(run -> runs.manifest(run.id()).tableNames().stream())
                .collect(toSet());
        List.of(pipeline.nextSchema(), pipeline.quarantineSchema())
                .forEach(schema -> addViews(schema, names::contains));
        Stages stages = new Stages(records);
        IntStream.of(1, 2).filter(stages::exists).forEach(stage -> addTables(stages.schemaOf(stage), any -> true));
        rawTables.addAll(raw.tableNames(session, any -> true));
        addTables(raw.name(), table -> rawTables.contains(table) || table.startsWith(VersionedTable.RESERVED_PREFIX));
    }

    private void addShown(String schema, Manifest run, boolean asTables) {
        addViews(
                schema,
                view -> view.equals("_freshness")
                        || (!asTables && run.find(view).isPresent()));
        addTables(schema, table -> asTables && run.find(table).isPresent());
    }

    private void addViews(String schema, Predicate<String> own) {
        dialect.views().namesIn(session, schema).stream()
                .filter(own)
                .forEach(view -> views.add(new TableName(schema, view)));
    }

    private void addTables(String schema, Predicate<String> own) {
        dialect.tables().namesIn(session, schema).stream()
                .filter(own)
                .forEach(table -> tables.add(new TableName(schema, table)));
    }

    /** How many views and tables, in words, by schema. */
    public Map<String, String> describe() {
        Map<String, String> schemas = new TreeMap<>();
        Map.of("table", tables, "view", views)
                .forEach((kind, all) -> all.stream()
                        .collect(groupingBy(TableName::schema, Collectors.counting()))
                        .forEach((schema, count) -> schemas.merge(
                                schema,
                                Words.count(count, kind),
                                (one, other) ->
                                        one.contains("table") ? one + " and " + other : other + " and " + one)));
        return schemas;
    }

    /** Other people's views that read any of them. */
    public Set<String> dependents() {
        return Stream.concat(views.stream(), tables.stream())
                .flatMap(own -> dialect.views().dependents(session, own, List.of()).stream())
                .filter(view -> !views.contains(view))
                .map(TableName::toString)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** In one transaction, where that can hold a view's DDL. Returns the schemas that stay, since they hold something else. */
    public List<String> drop(Lease lease) {
        boolean apart = dialect.views().autocommit().isPresent();
        Runnable dropViews = () -> views.forEach(view -> dialect.views().drop(session, view));
        if (apart) {
            dropViews.run();
        }
        lease.alter(records -> {
            if (!apart) {
                dropViews.run();
            }
            rawTables.forEach(table -> raw.drop(session, table));
            tables.stream()
                    .filter(table -> !dialect.tables().columns(session, table).isEmpty())
                    .forEach(table -> session.execute("drop table " + dialect.quote(table)));
            return records;
        });
        return describe().keySet().stream()
                .filter(schema -> !dropIfEmpty(schema))
                .toList();
    }

    /** The warehouse itself refuses one that is not. */
    private boolean dropIfEmpty(String schema) {
        if (schema.matches("(?i)public|dbo")) {
            return false;
        }
        try {
            session.execute("drop schema " + dialect.quote(schema));
            return true;
        } catch (DatabaseException e) {
            if (e.isTransient()) {
                throw e;
            }
            return false;
        }
    }
}
