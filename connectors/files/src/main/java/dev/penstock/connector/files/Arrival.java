package dev.penstock.connector.files;

import dev.penstock.connector.files.folder.Folder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A file that a table's pattern names.
 *
 * @param name its path below the folder without {@code .gz}, so that packing a file does not make it another
 * @param date from its name, in ISO form so that it sorts; empty if it has none
 * @param complete false while it, or another file of its delivery, is being written
 * @param awaits that other file
 */
record Arrival(String name, String date, Folder.Entry entry, boolean complete, Marker marker, Optional<String> awaits) {
    /** What a marker that is no older than the file says to be complete. */
    enum Marker {
        NOTHING,
        FILE,
        FOLDER
    }

    private static final Pattern NUMBER = Pattern.compile("\\d+");

    /** Oldest first, then by name, with part-2 before part-10. */
    static String sortKey(String date, String name) {
        return date + " "
                + NUMBER.matcher(name)
                        .replaceAll(number ->
                                "0".repeat(Math.max(0, 20 - number.group().length())) + number.group())
                + " " + name;
    }

    String sortKey() {
        return sortKey(date, name);
    }

    Arrival awaiting(String other) {
        return new Arrival(name, date, entry, false, marker, Optional.of(other));
    }

    /** When it was delivered or dated, whichever is earlier. */
    Instant madeAt() {
        return date.isEmpty()
                ? entry.modified()
                : Collections.min(
                        List.of(entry.modified(), LocalDateTime.parse(date).toInstant(ZoneOffset.UTC)));
    }

    LocalDate day() {
        return dayOf(date);
    }

    static LocalDate dayOf(String date) {
        return LocalDateTime.parse(date).toLocalDate();
    }
}
