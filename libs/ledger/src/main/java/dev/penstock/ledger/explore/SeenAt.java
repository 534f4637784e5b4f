package dev.penstock.ledger.explore;

import static java.util.stream.Collectors.toSet;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.PublishLog;
import dev.penstock.ledger.Records;
import dev.penstock.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The run that readers saw at some time, by the publish log. */
public record SeenAt(Instant time, PublishLog.Entry publish) {
    /**
     * @param place the option or field that the time was typed in
     * @throws PenstockException if they saw none, or that run is no longer kept
     */
    public static SeenAt of(String place, String typed, Records records) {
        Instant time = parse(place, typed);
        if (time.truncatedTo(ChronoUnit.SECONDS).isAfter(records.now())) {
            throw new PenstockException(
                    place,
                    Words.time(time) + " has not come yet",
                    "A time without an offset is in UTC; add yours, as in 2025-03-30T07:00+02:00.");
        }
        List<PublishLog.Entry> log = records.publishLog().all();
        Set<Long> kept = RunDiff.sealed(records).collect(toSet());
        Optional<PublishLog.Entry> seen =
                log.stream().filter(entry -> !entry.publishedAt().isAfter(time)).reduce((earlier, later) -> later);
        return new SeenAt(
                time,
                seen.filter(entry -> kept.contains(entry.run()))
                        .orElseThrow(() -> new PenstockException(
                                records.pipeline(),
                                "at " + Words.time(time) + " readers saw "
                                        + seen.map(entry -> "run " + entry.run() + ", which has expired")
                                                .orElse("nothing yet"),
                                log.stream()
                                        .filter(entry -> kept.contains(entry.run()))
                                        .min(Comparator.comparing(entry -> Duration.between(time, entry.publishedAt())
                                                .abs()))
                                        .map(entry -> "The nearest that is kept is run " + entry.run() + ", published "
                                                + Words.time(entry.publishedAt()) + ".")
                                        .orElse("Publish a run first."))));
    }

    /** Penstock's own times, and ISO 8601. A time to the second means all of that second, so that one it has printed finds its run. */
    private static Instant parse(String place, String typed) {
        String iso = typed.strip()
                .replace(" UTC", "Z")
                .replace(' ', 'T')
                .replaceFirst("(:\\d\\d(\\.\\d+)?[+-]\\d\\d)$", "$1:00");
        try {
            Instant time = iso.matches(".*T.*[Z+-].*")
                    ? OffsetDateTime.parse(iso).toInstant()
                    : LocalDateTime.parse(iso).toInstant(ZoneOffset.UTC);
            return iso.matches(".*T\\d\\d:\\d\\d:\\d\\d(?![.\\d]).*") ? time.plusNanos(999_999_999) : time;
        } catch (DateTimeParseException e) {
            throw new PenstockException(
                    place,
                    Words.cut(typed, 60) + " is not a date with a time",
                    "Write it like 2025-03-30T07:00, which is UTC, or 2025-03-30T07:00+02:00.");
        }
    }
}
