package dev.penstock.warehouse.versioned;

import static dev.penstock.warehouse.versioned.VersionedTable.REMOVED;

import dev.penstock.pipeline.type.ColumnType;
import dev.penstock.warehouse.Column;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;

/** Makes a versioned table equal to a staged one, as a multiset. */
record Compare(RunWrites writes, String stagingName) {
    private static final Column HASH = new Column("row_hash", ColumnType.of(ColumnType.Kind.BINARY, 32));

    /** Where a row occurs more or less often than before, all its copies are replaced, which needs no row identity. */
    TableWriter.Written applyAndDrop(String staging) {
        Session session = writes.session();
        String raw = writes.table().sqlName();
        String differing = writes.dialect().tables().createStaging(session, stagingName + "_differing", List.of(HASH));
        long hashes = session.execute("""
                insert into %s (row_hash)
                select row_hash from (
                  select %s as row_hash, -1 as copies from %s t where t.%s is null
                  union all
                  select %s, 1 from %s s
                ) as both_sides
                group by row_hash having sum(copies) <> 0""".formatted(differing, hashOf("t"), raw, REMOVED, hashOf("s"), staging));
        TableWriter.Written written = TableWriter.Written.NOTHING;
        if (hashes > 0) {
            writes.analyzeIfLarge(differing, hashes);
            String differs = " in (select d.row_hash from " + differing + " d)";
            long closed = writes.close(hashOf(raw) + differs);
            written = new TableWriter.Written(writes.open(staging, hashOf("s") + differs), closed);
        }
        session.execute("drop table " + differing);
        session.execute("drop table " + staging);
        return written;
    }

    private String hashOf(String alias) {
        return writes.dialect().rowHash(alias, writes.columns());
    }
}
