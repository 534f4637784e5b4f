package dev.penstock.bench.peer;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.shop.Shop;
import dev.penstock.bench.shop.ShopTable;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** Binary COPY piped into COPY: as fast as rows go from one PostgreSQL database to another. */
public final class CopyPipe {
    private static final int BUFFER_BYTES = 64 * 1024;

    private CopyPipe() {}

    /** Creates the shop's tables there, fills them, and then indexes them. */
    public static void copyShop(Db source, Db target, String schema) {
        Shop.createTables(target, schema);
        ShopTable.ALL.forEach(table -> copy(source, table.name(), target, schema + "." + table.name()));
        Shop.index(target, schema);
    }

    /** @param from a table, or a query in brackets */
    static void copy(Db source, String from, Db target, String to) {
        try (Connection reading = source.connect("");
                Connection writing = target.connect("")) {
            CopyOut out = reading.unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("copy " + from + " to stdout (format binary)");
            CopyIn in = writing.unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy " + to + " from stdin (format binary)");
            ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
            for (byte[] row = out.readFromCopy(); row != null; row = out.readFromCopy()) {
                if (row.length > buffer.remaining()) {
                    in.writeToCopy(buffer.array(), 0, buffer.position());
                    buffer.clear();
                }
                buffer.put(row);
            }
            in.writeToCopy(buffer.array(), 0, buffer.position());
            in.endCopy();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
