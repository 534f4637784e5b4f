package dev.penstock.connector.files.folder;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The files that programs on this machine have open for writing, as Linux's {@code /proc} shows them. */
final class OpenForWriting {
    private static final Path PROC = Path.of("/proc");
    private static final Set<String> LOCAL_DISKS =
            Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay");

    private OpenForWriting() {}

    /** Whether the file's writer would show: one of another user, machine or container does not. */
    static boolean canTell(Path file) throws IOException {
        Path self = PROC.resolve("self");
        if (!Files.isDirectory(self)
                || !LOCAL_DISKS.contains(Files.getFileStore(file).type())) {
            return false;
        }
        Object user = Files.getAttribute(self, "unix:uid");
        return user.equals(Files.getAttribute(file, "unix:uid"));
    }

    static Set<Path> now() {
        Set<Path> files = new HashSet<>();
        ProcessHandle.allProcesses().forEach(process -> collect(PROC.resolve(process.pid() + "/fd"), files));
        return files;
    }

    private static void collect(Path descriptors, Set<Path> files) {
        try (DirectoryStream<Path> links = Files.newDirectoryStream(descriptors)) {
            links.forEach(link -> writtenThrough(link).ifPresent(files::add));
        } catch (IOException | DirectoryIteratorException endedOrNotOurs) {
            // It has nothing to show.
        }
    }

    /** The link's own permissions are the mode in which the file was opened. */
    private static Optional<Path> writtenThrough(Path link) {
        try {
            return Files.getPosixFilePermissions(link, LinkOption.NOFOLLOW_LINKS)
                            .contains(PosixFilePermission.OWNER_WRITE)
                    ? Optional.of(Files.readSymbolicLink(link))
                    : Optional.empty();
        } catch (IOException closedMeanwhile) {
            return Optional.empty();
        }
    }
}
