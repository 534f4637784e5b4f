package dev.penstock.store;

import static dev.penstock.store.VersionedTable.REMOVED;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;

/** Makes a versioned table equal to a staged one, as a multiset. */
record Compare(RunWrites writes, String stagingName) {
    private static final Column HASH = new Column("row_hash", ColumnType.of(ColumnType.Kind.BINARY, 32));

    /** Where a row occurs more or less often than before, all its copies are replaced, which needs no row identity. */
    TableWriter.Written apply(String staging) {
        Session session = writes.session();
        String raw = writes.table().openName();
        String differing = writes.dialect().tables().createStaging(session, stagingName + "_differing", List.of(HASH));
        long hashes = session.execute("insert into " + differing + " (row_hash)\n" + differingHashes(staging));
        TableWriter.Written written = TableWriter.Written.NOTHING;
        if (hashes > 0) {
            writes.analyzeIfLarge(differing, hashes);
            String differs = " in (select d.row_hash from " + differing + " d)";
            long closed = writes.close(hashOf(raw) + differs);
            written = new TableWriter.Written(writes.open(staging, hashOf("s") + differs), closed);
        }
        session.execute("drop table " + differing);
        return written;
    }

    /** The same in two statements and no DDL, for rows so few that hashing them again costs nothing. */
    TableWriter.Written applyFew(String rows) {
        String raw = writes.table().openName();
        long closed = writes.close(hashOf(raw) + " in (" + differingHashes(rows) + ")");
        String open = "select " + hashOf("t") + " from " + raw + " t where t." + REMOVED + " is null";
        return new TableWriter.Written(writes.open(rows, hashOf("s") + " not in (" + open + ")"), closed);
    }

    private String differingHashes(String staging) {
        return """
                select row_hash from (
                  select %s as row_hash, -1 as copies from %s t where t.%s is null
                  union all
                  select %s, 1 from %s s
                ) as both_sides
                group by row_hash having sum(copies) <> 0""".formatted(hashOf("t"), writes.table().openName(), REMOVED, hashOf("s"), staging);
    }

    private String hashOf(String alias) {
        return writes.dialect().rowHash(alias, writes.columns());
    }
}
