package dev.penstock.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.table.ColumnType;
import dev.penstock.text.KeyedHash;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What stands in the warehouse in place of a column's values. NULL stays NULL.
 *
 * @param key for {@link Kind#HASH}
 */
public record Mask(Kind kind, Optional<KeyedHash> key) {
    private static final String STARS = "****";
    private static final int HASH_DIGITS = 64;

    public enum Kind {
        HASH,
        LAST4,
        YEAR,
        REDACT;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Differs whenever the same value would be masked in another way. It is stored. */
    public String recipe() {
        return kind.word() + key.map(hash -> " " + hash.fingerprint()).orElse("");
    }

    public boolean suits(ColumnType clear) {
        return switch (kind) {
            case HASH, REDACT -> true;
            case LAST4 ->
                clear.isText()
                        || EnumSet.range(ColumnType.Kind.SMALLINT, ColumnType.Kind.DECIMAL)
                                .contains(clear.kind());
            case YEAR ->
                EnumSet.of(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP, ColumnType.Kind.TIMESTAMPTZ)
                        .contains(clear.kind());
        };
    }

    /** A column keeps its type where that holds the masked values. */
    public ColumnType typeFor(ColumnType clear) {
        if (kind == Kind.YEAR || (kind == Kind.REDACT && !clear.isText())) {
            return clear;
        }
        int length = kind == Kind.HASH ? HASH_DIGITS : STARS.length();
        return clear.kind() == ColumnType.Kind.VARCHAR && requireNonNullElse(clear.size(), length) >= length
                ? clear
                : ColumnType.of(ColumnType.Kind.VARCHAR, length);
    }

    /** Masks a value's {@link CanonicalText}. It serves one thread. */
    public Function<String, @Nullable String> open(ColumnType clear) {
        if (!suits(clear)) {
            return text -> null;
        }
        return switch (kind) {
            case HASH -> {
                UnaryOperator<String> hash = key.orElseThrow().open();
                yield text -> hash.apply(text);
            }
            case LAST4 -> Mask::lastFour;
            case YEAR -> text -> newYearOf(text, clear);
            case REDACT -> text -> clear.isText() ? STARS : null;
        };
    }

    /** Of a value that short, they would be all of it. */
    private static String lastFour(String text) {
        return text.codePointCount(0, text.length()) <= 4
                ? STARS
                : text.substring(text.offsetByCodePoints(text.length(), -4));
    }

    private static String newYearOf(String text, ColumnType type) {
        String midnight = type.kind() == ColumnType.Kind.DATE
                ? ""
                : type.kind() == ColumnType.Kind.TIMESTAMP ? " 00:00:00" : " 00:00:00+00";
        return text.endsWith("infinity")
                ? text
                : text.substring(0, text.indexOf('-')) + "-01-01" + midnight + (text.endsWith(" BC") ? " BC" : "");
    }
}
