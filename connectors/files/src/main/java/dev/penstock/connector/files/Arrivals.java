package dev.penstock.connector.files;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.files.folder.Folder;
import dev.penstock.error.Pause;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.FilePattern;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a table's files, and tells those that are complete from those that are still being written. */
final class Arrivals {
    static final int MOST_FILES = 20_000;

    private static final Duration SETTLE = Duration.ofSeconds(2);

    /** For a file that would take rows away if its writer, whom nothing shows, has only paused. */
    private static final Duration SETTLE_IN_DOUBT = Duration.ofMinutes(5);

    /** A cut one of these cannot be read, so it never passes for a whole one. */
    private static final Pattern SELF_CHECKING = Pattern.compile("(?i)\\.(gz|parquet)$");

    /** A load waits this long at most for a file to settle. Else it leaves the file to a later load. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private static final Pattern HIDDEN = Pattern.compile("(^|/)([._]|~\\$)");
    private static final Pattern TEMPORARY = Pattern.compile("(?i)\\.(tmp|part|partial|filepart|crdownload)(?=\\.|$)");
    /** A temporary file that has lain this long has been abandoned. */
    private static final Duration ABANDONED = Duration.ofHours(1);

    private final TableSpec.FileSet set;

    private final FilePattern pattern;
    private final SourceSpec.Files settings;
    private final Folder folder;
    private final Function<String, Optional<FilePattern.Match>> matcher;
    private final Set<String> seen;
    private final Collection<FilesPosition.Seen> read;
    private List<Folder.Entry> listing;
    private final List<Arrival> files;

    /** @param stored its files need no time to settle */
    Arrivals(TableSpec.FileSet set, SourceSpec.Files settings, Folder folder, FilesPosition.Table stored) {
        this.set = set;
        this.pattern = set.pattern();
        this.seen =
                stored.files().values().stream().map(FilesPosition.Seen::stamp).collect(toSet());
        this.read = stored.files().values();
        this.settings = settings;
        this.folder = folder;
        this.matcher = pattern.matcher();
        this.listing = folder.list(pattern.depth());
        this.files = find();
    }

    Folder folder() {
        return folder;
    }

    /** Oldest first. */
    List<Arrival> besides(List<Unfinished> unfinished) {
        return files.stream()
                .map(file -> !file.complete() || seen.contains(file.entry().stamp())
                        ? file
                        : unfinished.stream()
                                .filter(other -> other.holdsUp(set, file))
                                .findFirst()
                                .map(other -> file.awaiting(other.name()))
                                .orElse(file))
                .toList();
    }

    /** Those of the newest date. An older one is late, or will never be finished. */
    List<Unfinished> unfinished() {
        String newest = files.isEmpty() ? "" : files.get(files.size() - 1).date();
        List<Unfinished> unfinished = new ArrayList<>();
        files.stream()
                .filter(file -> !file.complete())
                .forEach(file -> unfinished.add(
                        unfinished(file.entry(), file.date(), settings.marker().isPresent())));
        for (Folder.Entry file : listing) {
            if (has(TEMPORARY, file.path())
                    && !has(HIDDEN, file.path())
                    && file.modified().isAfter(Instant.now().minus(ABANDONED))) {
                dateOf(TEMPORARY.matcher(file.path()).replaceAll(""))
                        .ifPresent(date -> unfinished.add(unfinished(file, date, true)));
            }
        }
        return unfinished.stream()
                .filter(file -> file.date().compareTo(newest) >= 0)
                .toList();
    }

    private Unfinished unfinished(Folder.Entry file, String date, boolean signalled) {
        return new Unfinished(set, pattern.folder() + file.path(), date, file.modified(), signalled);
    }

    /** Empty if the pattern does not name the path. */
    private Optional<String> dateOf(String path) {
        return matcher.apply(path)
                .map(match -> match.date().map(LocalDateTime::toString).orElse(""));
    }

    private List<Arrival> find() {
        Set<Folder.Entry> watched = watchFreshFiles();
        Map<String, Instant> paths =
                listing.stream().collect(toMap(Folder.Entry::path, Folder.Entry::modified, (one, other) -> one));
        Map<String, Arrival> byName = new HashMap<>();
        for (Folder.Entry file : matching()) {
            boolean marked = settings.marker()
                    .map(marker -> paths.containsKey(file.path() + marker) || paths.containsKey(beside(file, marker)))
                    .orElse(true);
            boolean settled = watched.contains(file) || untilSettled(file).isZero();
            boolean complete = seen.contains(file.stamp()) || (marked && settled && !isHeldOpen(file));
            String name = file.path().replaceFirst("(?i)\\.gz$", "");
            if (name.equals(file.path()) || !paths.containsKey(name)) {
                byName.put(
                        name,
                        new Arrival(
                                name,
                                dateOf(file.path()).orElseThrow(),
                                file,
                                complete,
                                markerOf(file, paths),
                                Optional.empty()));
            }
        }
        if (byName.size() > MOST_FILES) {
            throw new PenstockException(
                    pattern.toString(),
                    "it names more files than the limit of " + Words.number(MOST_FILES),
                    "Move away files that have been loaded, or join them.");
        }
        Map<String, Arrival> inOrder = new TreeMap<>();
        byName.values().forEach(file -> inOrder.put(file.sortKey(), file));
        return requireOnePerDate(List.copyOf(inOrder.values()));
    }

    /** One that is older than the file was left by an earlier delivery. */
    private Arrival.Marker markerOf(Folder.Entry file, Map<String, Instant> paths) {
        Predicate<String> follows =
                path -> !paths.getOrDefault(path, Instant.MIN).isBefore(file.modified());
        String marker = settings.marker().orElse("_SUCCESS");
        return follows.test(beside(file, marker))
                ? Arrival.Marker.FOLDER
                : follows.test(file.path() + marker) ? Arrival.Marker.FILE : Arrival.Marker.NOTHING;
    }

    private static String beside(Folder.Entry file, String name) {
        return file.path().replaceFirst("[^/]+$", "") + name;
    }

    /** Waits for the files that will have settled soon, and returns those of them that stayed as they were. */
    private Set<Folder.Entry> watchFreshFiles() {
        Map<Folder.Entry, Duration> fresh = new HashMap<>();
        for (Folder.Entry file : matching()) {
            Duration wait = untilSettled(file);
            if (!seen.contains(file.stamp()) && !wait.isZero() && wait.compareTo(LONGEST_WAIT) <= 0) {
                fresh.put(file, wait);
            }
        }
        if (!fresh.isEmpty()) {
            Pause.of(Collections.max(fresh.values()));
            listing = folder.list(pattern.depth());
        }
        return fresh.keySet();
    }

    /** A time in the future comes from a clock that is wrong, and counts as now. */
    private Duration untilSettled(Folder.Entry file) {
        Duration age = Duration.between(file.modified(), Instant.now());
        Duration settle = settings.settle().orElseGet(() -> mayBePaused(file) ? SETTLE_IN_DOUBT : SETTLE);
        Duration left = age.isNegative() ? settle : settle.minus(age);
        return left.isNegative() ? Duration.ZERO : left;
    }

    /** A marker says more than an open file does, and a log that only grows is never closed. */
    private boolean isHeldOpen(Folder.Entry file) {
        return settings.marker().isEmpty()
                && !(set.mode() == TableSpec.Mode.APPEND && set.pattern().namesOneFile())
                && folder.writerOf(file) == Folder.Writer.AT_WORK;
    }

    private boolean mayBePaused(Folder.Entry file) {
        return set.mode() == TableSpec.Mode.SNAPSHOT
                && settings.marker().isEmpty()
                && !seen.contains(file.stamp())
                && !SELF_CHECKING.matcher(file.path()).find()
                && read.stream()
                        .max(Comparator.comparing(FilesPosition.Seen::date))
                        .filter(last -> file.size() < last.content().length())
                        .isPresent()
                && folder.writerOf(file) == Folder.Writer.OUT_OF_SIGHT;
    }

    private List<Folder.Entry> matching() {
        return listing.stream()
                .filter(file ->
                        !isIgnored(file.path()) && matcher.apply(file.path()).isPresent())
                .toList();
    }

    private boolean isIgnored(String path) {
        return settings.marker().filter(path::endsWith).isPresent() || has(HIDDEN, path) || has(TEMPORARY, path);
    }

    /** A sign that the pattern itself has means nothing. */
    private boolean has(Pattern sign, String path) {
        return sign.matcher(path).find()
                && Stream.of(HIDDEN, TEMPORARY)
                        .noneMatch(any -> any.matcher(pattern.path()).find());
    }

    private List<Arrival> requireOnePerDate(List<Arrival> files) {
        for (int i = 1; i < files.size() && !pattern.hasWildcard(); i++) {
            if (files.get(i).date().equals(files.get(i - 1).date())) {
                throw new PenstockException(
                        pattern.folder() + files.get(i).entry().path(),
                        "it stands for the same delivery as "
                                + files.get(i - 1).entry().path(),
                        "Remove one of the two.");
            }
        }
        return files;
    }

    /** Files that somebody probably meant for this table, whose names hold no date that can be read. */
    List<String> lookalikes() {
        return listing.stream()
                .map(Folder.Entry::path)
                .filter(pattern.lookalikes())
                .filter(path -> !isIgnored(path) && matcher.apply(path).isEmpty())
                .sorted()
                .toList();
    }
}
