package dev.penstock.azure.lake;

import com.azure.core.util.Context;
import com.azure.storage.file.datalake.DataLakeFileClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClientBuilder;
import com.azure.storage.file.datalake.DataLakeServiceVersion;
import com.azure.storage.file.datalake.models.DataLakeRequestConditions;
import com.azure.storage.file.datalake.models.FileRange;
import com.azure.storage.file.datalake.models.ListPathsOptions;
import dev.penstock.azure.rest.Rest;
import dev.penstock.azure.rest.RestException;
import dev.penstock.error.PenstockException;
import dev.penstock.error.Retry;
import dev.penstock.error.TransientException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** OneLake, or an ADLS Gen2 account, through Azure's client. Files move in chunks, each of which is retried alone. */
public final class DataLake {
    static final int CHUNK = 4 << 20;

    private final Rest rest;

    public DataLake(Rest rest) {
        this.rest = rest;
    }

    public String url(LakePath path) {
        return rest.url() + path.encoded();
    }

    /** Creates or replaces a file, which stays empty until the stream is closed. */
    public OutputStream create(LakePath path) {
        DataLakeFileClient file = file(path);
        // A new lakehouse answers 400 for a moment.
        return Retry.by(
                rest.waiting()
                        .retrying(
                                fault -> fault instanceof RestException e && e.status() == 400,
                                3,
                                Duration.ofSeconds(4)),
                () -> {
                    call(() -> file.create(true));
                    return new Upload(file);
                });
    }

    /** What a folder holds; nothing if there is no such folder. A missing file system is refused. */
    public List<LakeEntry> list(LakePath folder, boolean recursive) {
        ListPathsOptions options = new ListPathsOptions()
                .setRecursive(recursive)
                .setPath(folder.path().isEmpty() ? null : folder.path());
        List<LakeEntry> entries = new ArrayList<>();
        try {
            call(() -> fileSystem(folder)
                    .listPaths(options, null)
                    .forEach(item -> entries.add(new LakeEntry(
                            new LakePath(folder.fileSystem(), item.getName()),
                            item.isDirectory(),
                            item.getContentLength(),
                            item.getLastModified().toInstant(),
                            item.getETag().replace("\"", "")))));
            return entries;
        } catch (RestException e) {
            requireAbsence(e);
            return List.of();
        }
    }

    /** Deletes a folder with all that it holds. One that is not there is no fault. */
    public void deleteFolder(LakePath folder) {
        try {
            call(fileSystem(folder).getDirectoryClient(folder.path())::deleteRecursively);
        } catch (RestException e) {
            requireAbsence(e);
        }
    }

    private static void requireAbsence(RestException refusal) {
        if (!refusal.code().equals("PathNotFound")) {
            throw refusal;
        }
    }

    /**
     * Copies the file as it was listed. Azure's client reads from the account's blob host.
     *
     * @throws TransientException if the file has changed since
     */
    public void download(LakeEntry entry, OutputStream to) throws IOException {
        DataLakeFileClient file = file(entry.path());
        DataLakeRequestConditions unchanged = new DataLakeRequestConditions().setIfMatch('"' + entry.etag() + '"');
        try {
            for (long offset = 0; offset < entry.size(); offset += CHUNK) {
                FileRange range = new FileRange(offset, Math.min(CHUNK, entry.size() - offset));
                ByteArrayOutputStream chunk = new ByteArrayOutputStream();
                call(() -> file.readWithResponse(chunk, range, null, unchanged, false, null, Context.NONE));
                chunk.writeTo(to);
            }
        } catch (RestException e) {
            if (e.status() == 412 || e.status() == 404) {
                throw new TransientException(
                        rest.place(), entry.path() + " changed while it was being read", "Run it again.");
            }
            throw e;
        }
    }

    /** The client wraps what its pipeline throws. */
    static void call(Runnable operation) {
        try {
            operation.run();
        } catch (RuntimeException e) {
            throw e.getCause() instanceof PenstockException ours ? ours : e;
        }
    }

    private DataLakeFileClient file(LakePath path) {
        return fileSystem(path).getFileClient(path.path());
    }

    /** The version is the one in OneLake's own examples. */
    private DataLakeFileSystemClient fileSystem(LakePath path) {
        return new DataLakeFileSystemClientBuilder()
                .endpoint(rest.url().toString())
                .pipeline(rest.pipeline())
                .serviceVersion(DataLakeServiceVersion.V2021_06_08)
                .fileSystemName(path.fileSystem())
                .buildClient();
    }
}
