package dev.penstock.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.table.Column;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.ShortCut;
import dev.penstock.warehouse.jdbc.Session;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A query's rows, by a {@code COPY} that begins only once it is known whether they are wanted as text or unparsed. */
public final class CopiedRows implements Rows, AutoCloseable {
    /** The signature, the flags and an empty extension, which come with the first row. */
    private static final int HEADER_BYTES = 19;

    private static final int BUFFER_BYTES = 64 * 1024;

    /** The most bytes of a row that is passed on unparsed. Parsing holds a row at least twice, so it takes half. */
    private static final long LARGEST = Runtime.getRuntime().maxMemory() / 2;

    /** A row is past the limit. */
    public static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Session source;
    private final int columns;
    private final String query;
    private final Optional<String> binaryQuery;
    private @Nullable CopyStream stream;
    private long limit = LARGEST;

    /** @param binaryQuery the same rows in exactly the warehouse's types, if that changes no value */
    public CopiedRows(Session source, int columns, String query, Optional<String> binaryQuery) {
        this.source = source;
        this.columns = columns;
        this.query = query;
        this.binaryQuery = binaryQuery;
    }

    @Override
    public @Nullable String @Nullable [] next() {
        limit = LARGEST / 2;
        byte[] line = nextLine();
        return line == null ? null : CopyText.parse(line, columns);
    }

    private byte @Nullable [] nextLine() {
        if (stream == null) {
            stream = new CopyStream(source, "copy (" + query + ") to stdout");
        }
        return nextMessage(stream);
    }

    private byte @Nullable [] nextMessage(CopyStream from) {
        byte[] message = from.next();
        if (message != null && message.length > limit) {
            throw new TooLarge();
        }
        return message;
    }

    /** The most bytes that a row may have, in the way that these are read. */
    public long limit() {
        return limit;
    }

    @Override
    public Optional<ShortCut> shortCutTo(Dialect dialect, Runnable forEachRow) {
        if (!(dialect instanceof PostgresDialect)) {
            return Optional.empty();
        }
        return Optional.of((session, table, targets, tag) -> {
            if (binaryQuery.isEmpty()) {
                return passLines(
                        session,
                        table,
                        targets,
                        ("\t" + tag.orElse(0)).repeat(targets.size() - columns),
                        line -> forEachRow.run(),
                        () -> null);
            }
            CopyStream from = new CopyStream(source, "copy (" + binaryQuery.get() + ") to stdout (format binary)");
            stream = from;
            return PostgresTables.copyIn(
                    session,
                    table,
                    targets,
                    " (format binary)",
                    to -> pass(from, to, tag.orElse(0), targets.size() - columns, forEachRow));
        });
    }

    /**
     * Writes the rows into a PostgreSQL table as unparsed text, and returns the number written.
     *
     * @param ending more values for each row, each after a tab
     * @param more rows to write after these
     */
    public long passLines(
            Session session,
            String table,
            List<Column> targets,
            String ending,
            Consumer<byte[]> forEachLine,
            Rows more) {
        byte[] end = (ending + "\n").getBytes(UTF_8);
        return PostgresTables.copyIn(session, table, targets, "", to -> {
            OutputStream buffered = new BufferedOutputStream(to, BUFFER_BYTES);
            for (byte[] line = nextLine(); line != null; line = nextLine()) {
                forEachLine.accept(line);
                buffered.write(line, 0, line.length - 1);
                buffered.write(end);
            }
            CopyText.write(more, buffered);
            buffered.flush();
        });
    }

    /** Each message is one row, or the trailer, and begins with its number of fields. */
    private void pass(CopyStream from, OutputStream to, long tag, int tags, Runnable forEachRow) throws IOException {
        ByteBuffer tagFields = ByteBuffer.allocate(tags * (Integer.BYTES + Long.BYTES));
        while (tagFields.hasRemaining()) {
            tagFields.putInt(Long.BYTES).putLong(tag);
        }
        OutputStream buffered = new BufferedOutputStream(to, BUFFER_BYTES);
        int start = HEADER_BYTES;
        for (byte[] message = nextMessage(from); message != null; message = nextMessage(from)) {
            ByteBuffer frame = ByteBuffer.wrap(message);
            short fields = frame.getShort(start);
            frame.putShort(start, (short) (fields >= 0 ? fields + tags : fields));
            buffered.write(message);
            if (fields >= 0) {
                buffered.write(tagFields.array());
                forEachRow.run();
            }
            start = 0;
        }
        buffered.flush();
    }

    @Override
    public void close() {
        if (stream != null) {
            stream.close();
        }
    }
}
