package dev.penstock.connector.files.folder;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** Where a table's files are, for the length of one load. */
public interface Folder extends AutoCloseable {
    /**
     * @param path below the folder, with slashes
     * @param stamp differs if the content may have changed
     */
    record Entry(String path, long size, Instant modified, String stamp) {}

    /** What is known of the program that writes a file. */
    enum Writer {
        AT_WORK,
        DONE,
        OUT_OF_SIGHT
    }

    /** The files that are this many names below the folder. */
    List<Entry> list(int depth);

    Writer writerOf(Entry file);

    /** A path on this machine with the file's bytes. */
    Path fetch(Entry file);

    /** Whether what has been read from {@link #fetch} is the file as it was listed. */
    boolean isUnchanged(Entry file);

    @Override
    void close();
}
