package dev.penstock.loader.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Loss;
import dev.penstock.connector.Sieve;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.ErasedKeys;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Records;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.store.TableWriter;
import dev.penstock.table.CanonicalText;
import dev.penstock.text.KeyedHash;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Rows;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One load's guard against keys that were erased: it leaves them out of old files, and stops at a later row. */
public final class ErasedRows {
    private record Renewal(ErasedKeys.Table list, String hash) {}

    private final Pipeline pipeline;
    private final Ledger ledger;
    private final List<Loss> allowed;
    private final List<ErasedKeys.Table> lists;
    private final List<ErasedKeys.Table> met;
    private final Map<ErasedKeys.Table, Map<String, List<ErasedKeys.Key>>> keys = new ConcurrentHashMap<>();
    private final Set<Renewal> renewals = ConcurrentHashMap.newKeySet();

    public ErasedRows(Pipeline pipeline, Ledger ledger, Records records, List<Loss> allowed) {
        this.pipeline = pipeline;
        this.ledger = ledger;
        this.allowed = allowed;
        this.lists = new ErasedKeys(records).tables();
        this.met = new ErasedKeys(records).met();
    }

    /** The text that is hashed for a key, or for a key and one of its values. */
    public static String spell(List<String> canonicalTexts) {
        return canonicalTexts.stream().map(text -> text.length() + ":" + text).collect(joining("", "\0erased", ""));
    }

    /** What two tables share if a key means the same row in both. */
    public static String originOf(SourceTable table, Pipeline pipeline) {
        if (table.spec().origin() instanceof TableSpec.FileSet) {
            return table.origin();
        }
        return pipeline.sourceOf(table.spec())
                        .map(source -> source.name() + ": ")
                        .orElse("")
                + table.origin()
                + (table.hasKeyOfItsOwn() ? " as " + table.name() : "");
    }

    /** What {@code migrate} would say yes to. */
    public List<Loss> awaitingConsent() {
        return Stream.concat(
                        met.stream().map(ErasedRows::returned),
                        lists.stream().filter(list -> secretOf(list).isEmpty()).map(this::forgotten))
                .distinct()
                .toList();
    }

    private static Loss returned(ErasedKeys.Table list) {
        return new Loss.Erased(
                list.name() + " has a key again that was erased, and its row would be loaded as a new one");
    }

    private Loss forgotten(ErasedKeys.Table list) {
        return new Loss.Erased(
                "the keys that were erased from " + list.name() + " would be forgotten, since neither `mask_key` nor "
                        + new ErasureSecret(pipeline).file() + " is the secret that they are known by");
    }

    private Optional<KeyedHash> secretOf(ErasedKeys.Table list) {
        return new ErasureSecret(pipeline).withFingerprint(list.secret());
    }

    private List<ErasedKeys.Table> listsOf(SourceTable table) {
        return lists.stream()
                .filter(list ->
                        list.name().equals(table.name()) || list.origin().equals(originOf(table, pipeline)))
                .filter(list -> sourceNames(table).containsAll(list.columns()) && !allowed.contains(forgotten(list)))
                .toList();
    }

    private static List<String> sourceNames(SourceTable table) {
        return table.fields().stream().map(SourceTable.Field::sourceName).toList();
    }

    /** A database's rows, which are never older than an erasure. */
    Rows guard(SourceTable table, Rows rows, boolean isDelta) {
        if (table.spec().origin() instanceof TableSpec.FileSet || listsOf(table).isEmpty()) {
            return rows;
        }
        Sieve sieve = sieve(table);
        return rows.map(row -> {
            if (!isDelta || !TableWriter.GONE.equals(row[row.length - 1])) {
                sieve.passes(row, Instant.MAX);
            }
            return row;
        });
    }

    Sieve sieve(SourceTable table) {
        List<Sieve> sieves =
                listsOf(table).stream().map(list -> sieve(table, list)).toList();
        return sieves.isEmpty()
                ? Sieve.NONE
                : (row, madeAt) -> sieves.stream().allMatch(sieve -> sieve.passes(row, madeAt));
    }

    private Sieve sieve(SourceTable table, ErasedKeys.Table list) {
        UnaryOperator<String> hash = secretOf(list)
                .orElseThrow(() -> waiting(
                        forgotten(list),
                        "Give this process that secret, as `mask_key` or in that file. If it is lost for good,"))
                .open();
        Map<String, List<ErasedKeys.Key>> known = keys.computeIfAbsent(
                list,
                any -> ledger.read(records -> new ErasedKeys(records).keysOf(list)).stream()
                        .collect(groupingBy(ErasedKeys.Key::hash)));
        List<String> names = sourceNames(table);
        List<Function<@Nullable String[], String>> texts = IntStream.range(0, names.size())
                .mapToObj(i -> canonical(table.fields().get(i), i))
                .toList();
        List<List<Function<@Nullable String[], String>>> spellings = spellingsOf(list.columns(), table);
        return (row, madeAt) -> {
            String key = spellings.stream()
                    .map(spelling -> hash.apply(
                            spell(spelling.stream().map(text -> text.apply(row)).toList())))
                    .filter(known::containsKey)
                    .findFirst()
                    .orElse(null);
            if (key == null) {
                return true;
            }
            List<ErasedKeys.Key> erasures = requireNonNull(known.get(key));
            if (erasures.stream().anyMatch(erased -> erased.kept().isEmpty() && madeAt.isBefore(erased.erasedAt()))) {
                return false;
            }
            for (ErasedKeys.Key erased : erasures) {
                if (erased.kept().isEmpty() && !erased.renewed()) {
                    renewOrStop(list, key);
                }
                erased.kept().forEach((column, kept) -> {
                    int i = names.indexOf(column);
                    if (i >= 0
                            && madeAt.isBefore(erased.erasedAt())
                            && !hash.apply(spell(List.of(key, texts.get(i).apply(row))))
                                    .equals(kept)) {
                        row[i] = null;
                    }
                });
            }
            return true;
        };
    }

    /** A key is remembered as it was stored then, which may have been before its mask or its {@code normalize}. */
    private static List<List<Function<@Nullable String[], String>>> spellingsOf(List<String> key, SourceTable table) {
        List<Integer> positions = key.stream().map(sourceNames(table)::indexOf).toList();
        return Stream.<UnaryOperator<SourceTable.Field>>of(
                        field -> field,
                        SourceTable.Field::unmasked,
                        field -> field.unmasked().unnormalized(),
                        SourceTable.Field::unnormalized)
                .map(earlier ->
                        positions.stream().map(table.fields()::get).map(earlier).toList())
                .distinct()
                .map(fields -> IntStream.range(0, fields.size())
                        .mapToObj(i -> canonical(fields.get(i), positions.get(i)))
                        .toList())
                .toList();
    }

    private static Function<@Nullable String[], String> canonical(SourceTable.Field field, int position) {
        Function<@Nullable String, @Nullable String> storing = field.storing();
        return row -> {
            String stored = storing.apply(row[position]);
            return stored == null ? "" : CanonicalText.of(stored, field.column().type());
        };
    }

    private void renewOrStop(ErasedKeys.Table list, String hash) {
        if (!allowed.contains(returned(list))) {
            ledger.note(records -> new ErasedKeys(records).noteMet(list));
            throw waiting(
                    returned(list),
                    "Readers keep their data. If it is the same person, take the row out of the source. If it is someone new,");
        }
        renewals.add(new Renewal(list, hash));
    }

    private PenstockException waiting(Loss loss, String fix) {
        return new PenstockException(
                pipeline.name(),
                "the load waits for a person: " + loss.describe(),
                fix + " run `penstock migrate " + Words.shellWord(pipeline.file()) + "`.");
    }

    /** Once every source has been read. */
    public void settle(Lease lease) {
        if (!met.isEmpty() || !allowed.isEmpty()) {
            lease.write(records -> {
                ErasedKeys stored = new ErasedKeys(records);
                stored.clearMet();
                renewals.forEach(renewal -> stored.renew(renewal.list(), renewal.hash()));
                lists.stream().filter(list -> allowed.contains(forgotten(list))).forEach(stored::forget);
            });
        }
    }
}
