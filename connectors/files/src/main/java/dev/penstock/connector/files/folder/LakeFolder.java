package dev.penstock.connector.files.folder;

import static java.util.Objects.requireNonNull;

import dev.penstock.azure.Azure;
import dev.penstock.azure.lake.DataLake;
import dev.penstock.azure.lake.LakeEntry;
import dev.penstock.azure.lake.LakePath;
import dev.penstock.connector.TemporaryFiles;
import dev.penstock.pipeline.AzureSpec;
import dev.penstock.pipeline.LakeUrl;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A folder in OneLake or ADLS. A file is read several times, so it is copied to this machine once. */
public final class LakeFolder implements Folder {
    private final DataLake lake;
    private final LakePath root;
    private final Map<Entry, LakeEntry> listed = new HashMap<>();
    private final Map<Entry, Path> copies = new HashMap<>();
    private final TemporaryFiles temporary = new TemporaryFiles();

    public LakeFolder(LakeUrl url, AzureSpec identity) {
        Azure azure = Azure.of(identity);
        this.lake = url.isOneLake() ? azure.oneLake() : azure.dataLake(URI.create("https://" + url.host()));
        this.root = new LakePath(url.fileSystem(), url.path());
    }

    @Override
    public List<Entry> list(int depth) {
        int above = root.path().isEmpty() ? 0 : root.path().split("/", -1).length;
        listed.clear();
        for (LakeEntry file : lake.list(root, depth > 1)) {
            List<String> names = List.of(file.path().path().split("/", -1));
            if (!file.folder() && names.size() == above + depth) {
                listed.put(
                        new Entry(
                                String.join("/", names.subList(above, names.size())),
                                file.size(),
                                file.modified(),
                                file.etag()),
                        file);
            }
        }
        return List.copyOf(listed.keySet());
    }

    @Override
    public Writer writerOf(Entry file) {
        return Writer.OUT_OF_SIGHT;
    }

    @Override
    public Path fetch(Entry file) {
        return copies.computeIfAbsent(file, wanted -> {
            try {
                Path copy = temporary.file(Integer.toString(copies.size()));
                try (OutputStream bytes = Files.newOutputStream(copy)) {
                    lake.download(requireNonNull(listed.get(file)), bytes);
                }
                return copy;
            } catch (IOException e) {
                throw TemporaryFiles.full(e);
            }
        });
    }

    /** The lake refuses to go on with the download of a file that has changed. */
    @Override
    public boolean isUnchanged(Entry file) {
        return true;
    }

    @Override
    public void close() {
        copies.clear();
        temporary.close();
    }
}
