package dev.penstock.connector.files.folder;

import static java.util.Objects.requireNonNull;

import dev.penstock.error.PenstockException;
import dev.penstock.text.Digest;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A folder on this machine, or a share that is mounted on it. */
public final class LocalFolder implements Folder {
    private final Path root;

    /** A name that the locale cannot spell does not survive the way from a path to text and back. */
    private final Map<Entry, Path> listed = new HashMap<>();

    /** Looked up once for each listing, and only if it has a new file. */
    private @Nullable Set<Path> beingWritten;

    public LocalFolder(Path root) {
        this.root = root;
    }

    @Override
    public List<Entry> list(int depth) {
        listed.clear();
        beingWritten = null;
        try {
            collect(root, "", depth);
        } catch (NoSuchFileException e) {
            throw new PenstockException(
                    e.getFile(), "there is no such folder", "Check `from`: it is relative to the pipeline file.");
        } catch (IOException e) {
            throw new PenstockException(
                    root.toString(), "it cannot be listed", e.toString(), "Let this user read the folder.", e);
        }
        return List.copyOf(listed.keySet());
    }

    private void collect(Path folder, String below, int depth) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path file : entries) {
                String path = below + file.getFileName();
                if (depth == 1) {
                    describe(file, path).ifPresent(entry -> listed.put(entry, file));
                } else if (Files.isDirectory(file) && !path.endsWith("lost+found")) {
                    collect(file, path + "/", depth - 1);
                }
            }
        }
    }

    /** A copy can keep the size and time of the file that it replaces; only the inode's own time shows it. */
    private static Optional<Entry> describe(Path file, String path) throws IOException {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try {
            boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
            Instant modified = Files.getLastModifiedTime(file).toInstant();
            long size = Files.size(file);
            String stamp = size + " " + modified + " " + Files.getAttribute(file, unix ? "unix:ctime" : "creationTime");
            return Optional.of(new Entry(path, size, modified, Digest.of(stamp).substring(0, 16)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public Writer writerOf(Entry file) {
        if (beingWritten == null) {
            beingWritten = OpenForWriting.now();
        }
        try {
            Path real = fetch(file).toRealPath();
            return beingWritten.contains(real)
                    ? Writer.AT_WORK
                    : OpenForWriting.canTell(real) ? Writer.DONE : Writer.OUT_OF_SIGHT;
        } catch (IOException e) {
            return Writer.OUT_OF_SIGHT;
        }
    }

    @Override
    public Path fetch(Entry file) {
        return requireNonNull(listed.get(file));
    }

    @Override
    public boolean isUnchanged(Entry file) {
        try {
            return describe(fetch(file), file.path()).equals(Optional.of(file));
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() {}
}
