package dev.penstock.loader.erase;

import static dev.penstock.table.HistoryNames.SURROGATE_KEY;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.connector.Loss;
import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.VaultTable;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.pipeline.Mask;
import dev.penstock.store.Amendment;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.HistoryNames;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import dev.penstock.warehouse.dialect.Dialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies a new mask to the values that kept runs hold, so that they read as if it had always been there. */
record PastMasking(List<Loss.Masked> masked, Rewrite rewrite) {
    private static final Column CLEAR_HASH = new Column("clear_hash", CanonicalHashes.HASH);

    /** One raw column, as some runs show it. */
    private record Stored(Loss.Masked loss, long run, Shape shape, StoredColumn column) {}

    private SourceTable tableOf(Loss.Masked loss) {
        return rewrite.today.table(loss.table()).orElseThrow();
    }

    private Mask maskOf(Loss.Masked loss) {
        return tableOf(loss)
                .fields()
                .get(tableOf(loss).columnNames().indexOf(loss.column()))
                .mask()
                .orElseThrow();
    }

    /** Notes which runs change, and which cannot. It sends nothing. */
    void plan() {
        find();
    }

    private List<Stored> find() {
        List<Stored> found = new ArrayList<>();
        Vault vault = new Vault(rewrite);
        for (Loss.Masked loss : masked) {
            Family family = new Family(loss.table(), rewrite);
            List<String> names = Stream.concat(
                            Stream.of(loss.column()),
                            family.formerNames().getOrDefault(loss.column(), List.of()).stream())
                    .toList();
            List<String> tables = Stream.of(
                            family.plainNames(),
                            family.datedNames(),
                            vault.satelliteOf(family).map(VaultTable.Feed::satelliteName).stream()
                                    .toList())
                    .flatMap(List::stream)
                    .toList();
            for (long run : rewrite.runs.ids()) {
                Manifest manifest = rewrite.runs.get(run);
                if (manifest.find(loss.table())
                        .filter(table -> !Collections.disjoint(table.masks().keySet(), names))
                        .isPresent()) {
                    continue;
                }
                tables.stream()
                        .flatMap(table -> manifest.findStored(table).stream())
                        .map(LoadedTable::shape)
                        .forEach(shape -> Holder.find(shape, family.formerNames(), loss.column())
                                .ifPresent(column -> {
                                    found.add(new Stored(loss, run, shape, column));
                                    rewrite.runs.touch(run, shape.name());
                                }));
                vault.keyedBy(family, loss.column()).stream()
                        .filter(table -> manifest.find(table).isPresent())
                        .forEach(table ->
                                rewrite.runs.cannotClean(run, table, "its hash keys are made from the clear values"));
            }
        }
        return found;
    }

    /** Adds the raw columns that other types need. Readers wait for that, so it has a transaction of its own. */
    void makeRoom() {
        find().forEach(this::target);
    }

    private StoredColumn target(Stored stored) {
        ColumnType type = maskOf(stored.loss()).typeFor(stored.column().type());
        return type.equals(stored.column().type())
                ? stored.column()
                : rewrite.raw
                        .prepare(
                                rewrite.session(),
                                stored.shape().name(),
                                List.of(new Column(stored.column().name(), type)),
                                List.of())
                        .columns()
                        .get(0);
    }

    void run() {
        List<Stored> all = find();
        Map<List<String>, StoredColumn> targets = new HashMap<>();
        for (Stored stored : all) {
            StoredColumn target = targets.computeIfAbsent(
                    List.of(stored.shape().name(), stored.column().storedAs()), any -> mask(stored));
            rewrite.runs.amend(
                    stored.run(),
                    run -> run.with(
                            amended(run.findStored(stored.shape().name()).orElseThrow(), stored, target)));
        }
        masked.stream().map(Loss.Masked::table).distinct().forEach(table -> rehash(new Family(table, rewrite)));
        all.stream()
                .map(stored -> stored.shape().name())
                .distinct()
                .forEach(table -> rewrite.copies.refill(table, rewrite.runs));
    }

    /** The clear values are read on another connection, and only their hashes are staged. */
    private StoredColumn mask(Stored stored) {
        StoredColumn target = target(stored);
        StoredColumn clear = stored.column();
        Dialect dialect = rewrite.raw.dialect();
        VersionedTable table = rewrite.raw.table(stored.shape());
        String text = dialect.hashing().canonicalText(rewrite.sql.of(table.sqlName(), clear.storedAs()), clear.type());
        Function<String, @Nullable String> mask = maskOf(stored.loss()).open(clear.type());
        String values =
                "select v.clear_hash, min(v.clear_text) from (select %s as clear_hash, %s as clear_text from %s where %2$s is not null) v group by v.clear_hash"
                        .formatted(dialect.hashing().sha256(text), text, table.sqlName());
        Staged masks = rewrite.session().database().with(reading -> {
            reading.beginSnapshot();
            return reading.read(
                    values,
                    result -> rewrite.scratch.stage(
                            table.shape().name(),
                            List.of(CLEAR_HASH, new Column("masked_value", target.type())),
                            () -> {
                                try {
                                    return result.next()
                                            ? new @Nullable String[] {
                                                result.getString(1), mask.apply(result.getString(2))
                                            }
                                            : null;
                                } catch (SQLException e) {
                                    throw reading.explain(e);
                                }
                            }));
        });
        String assignments = dialect.quote(target.storedAs()) + " = w.masked_value"
                + (target.storedAs().equals(clear.storedAs())
                        ? ""
                        : ", " + dialect.quote(clear.storedAs()) + " = null");
        String known = isDimension(stored.shape())
                ? " and " + table.sqlName() + "." + table.stored(SURROGATE_KEY) + " <> -1"
                : "";
        rewrite.note(
                table.name(),
                stored.loss().table() + "." + stored.loss().column(),
                "masked",
                rewrite.session()
                        .execute(dialect.update(
                                table.sqlName(),
                                assignments,
                                masks.name() + " w",
                                "w.clear_hash = " + dialect.hashing().sha256(text) + known)));
        rewrite.records.blankColumns().removeThoseOf(new Shape(table.shape().name(), List.of(target), List.of()));
        if (tableOf(stored.loss()).key().contains(stored.loss().column())) {
            new Amendment(rewrite.session(), table).forgetSpellings();
        }
        return target;
    }

    private static boolean isDimension(Shape shape) {
        return shape.key().equals(List.of(SURROGATE_KEY)) && shape.columnNames().contains(HistoryNames.HASHDIFF);
    }

    private LoadedTable amended(LoadedTable table, Stored stored, StoredColumn target) {
        String name = stored.column().name();
        Shape shape = new Shape(
                table.name(),
                table.shape().columns().stream()
                        .map(column -> column.name().equals(name)
                                ? new StoredColumn(name, target.type(), target.storedAs())
                                : column)
                        .toList(),
                table.shape().key());
        LoadedTable retyped = table.amended(shape, table.recipe(), table.revision(), table.rows());
        if (!table.name().equals(stored.loss().table())) {
            return retyped;
        }
        Map<String, String> masks = new TreeMap<>(table.masks());
        masks.put(name, maskOf(stored.loss()).recipe());
        return retyped.from(
                requireNonNullElse(table.provenance(), tableOf(stored.loss()).provenance())
                        .withMasks(masks));
    }

    private void rehash(Family family) {
        new Hashdiffs(family, rewrite).renew(holder -> Optional.of("1 = 1").filter(any -> holder.isRaw()));
        if (masked.stream()
                .anyMatch(loss ->
                        loss.table().equals(family.name()) && family.key().contains(loss.column()))) {
            List<String> versionKey = Stream.concat(family.key().stream(), Stream.of(HistoryNames.VALID_FROM))
                    .toList();
            family.holdersOf(family.datedNames()).stream()
                    .filter(holder -> holder.isRaw() && isDimension(holder.shape()) && holder.has(versionKey))
                    .forEach(dimension -> rewrite.session()
                            .execute("update %s set %s%s where %s"
                                    .formatted(
                                            dimension.name(),
                                            dimension.set(SURROGATE_KEY),
                                            rewrite.sql
                                                    .hashes()
                                                    .surrogateKey(dimension.name(), dimension.stored(versionKey)),
                                            dimension.inItsRuns(dimension.of(SURROGATE_KEY) + " <> -1"))));
        }
    }
}
