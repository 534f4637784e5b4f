package dev.penstock.ledger;

import dev.penstock.text.Digest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code dq.erased_table} and {@code dq.erased_key}: keyed hashes of the keys that were erased, so that none comes back unseen. */
public record ErasedKeys(Records records) {
    /**
     * What the keys of one list have in common.
     *
     * @param origin the source's table or files, by which it is known under another name
     * @param columns by the source's names
     * @param secret the fingerprint of the secret that they are hashed with
     */
    public record Table(String name, String origin, List<String> columns, String secret) {
        String id() {
            return Digest.of(name, origin, Digest.of(columns), secret);
        }
    }

    /**
     * @param renewed whether a person has said that a later row with it is a new one
     * @param kept if only some columns were erased: the hash of the value that each took, by the source's names
     */
    public record Key(String hash, Instant erasedAt, boolean renewed, Map<String, String> kept) {}

    private record Kept(Map<String, String> hashes) {}

    public List<Table> tables() {
        return tablesOf(records.rows(Part.ERASED_TABLES));
    }

    /** Those at whose keys a load has stopped. */
    public List<Table> met() {
        return tablesOf(records.rows(Part.ERASED_TABLES).filter(row -> row.instantOrNull("met_at") != null));
    }

    private static List<Table> tablesOf(Stream<Cells> rows) {
        return rows.map(row -> LedgerJson.read(row.text("definition"), Table.class))
                .toList();
    }

    public List<Key> keysOf(Table table) {
        return records.list(
                "select key_hash, erased_at, renewed_at, kept from dq.erased_key where list_id = ? and pipeline = ?",
                row -> new Key(
                        row.text(1),
                        row.instant(2),
                        row.instantOrNull(3) != null,
                        LedgerJson.read(row.text(4), Kept.class).hashes()),
                table.id());
    }

    public void add(Table table, List<Key> keys) {
        if (!tables().contains(table)) {
            records.execute(
                    "insert into dq.erased_table (list_id, definition, pipeline) values (?, ?, ?)",
                    table.id(),
                    LedgerJson.write(table));
        }
        records.session()
                .insertAll(
                        "insert into dq.erased_key (pipeline, list_id, key_hash, erased_at, kept) values (?, ?, ?, ?, ?)",
                        keys.stream()
                                .<@Nullable Object[]>map(key -> new Object[] {
                                    records.pipeline(),
                                    table.id(),
                                    key.hash(),
                                    key.erasedAt(),
                                    LedgerJson.write(new Kept(key.kept()))
                                })
                                .toList());
    }

    public void noteMet(Table table) {
        records.execute(
                "update dq.erased_table set met_at = ? where list_id = ? and pipeline = ?", records.now(), table.id());
    }

    public void clearMet() {
        records.execute("update dq.erased_table set met_at = null where pipeline = ?");
    }

    public void renew(Table table, String hash) {
        records.execute(
                "update dq.erased_key set renewed_at = ? where list_id = ? and key_hash = ? and pipeline = ?",
                records.now(),
                table.id(),
                hash);
    }

    public void forget(Table table) {
        records.execute("delete from dq.erased_key where list_id = ? and pipeline = ?", table.id());
        records.execute("delete from dq.erased_table where list_id = ? and pipeline = ?", table.id());
    }
}
