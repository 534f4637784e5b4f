package dev.penstock.table;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.EnumSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, in terms that every source and warehouse shares.
 *
 * <p>Values travel between them as text, in the one spelling that each {@link Kind} states. Text loses nothing:
 * it holds any precision, infinity and years before 1, and no time zone of the JVM can shift it.
 *
 * @param size characters, bytes, digits, or digits of a second's fraction; absent for no limit
 * @param postgresName the name of a {@link Kind#POSTGRES} type
 */
public record ColumnType(
        Kind kind,
        @Nullable Integer size,
        @Nullable Integer scale,
        @Nullable String postgresName) {
    public static final ColumnType TEXT = of(Kind.VARCHAR);
    public static final ColumnType BIGINT = of(Kind.BIGINT);
    public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);

    private static final String POSTGRES_PREFIX = "postgres:";
    private static final Pattern FORM = Pattern.compile("([a-z]+)(?:\\((\\d{1,9})(?:,(-?\\d{1,4}))?\\))?");

    public enum Kind {
        /** {@code t} or {@code f}. */
        BOOLEAN,
        SMALLINT,
        INTEGER,
        BIGINT,
        /** Digits with no exponent; or {@code NaN}, {@code Infinity}, {@code -Infinity}. */
        DECIMAL,
        /** Enough digits to read the same bits back. */
        REAL,
        DOUBLE,
        /** Padded with blanks to its size. */
        CHAR,
        VARCHAR,
        /** {@code \x} and hex digits. */
        BINARY,
        /** {@code 2025-03-30}, with {@code BC} after it where that applies; or {@code infinity}. */
        DATE,
        /** {@code 02:30:00.5}. */
        TIME,
        /** {@code 2025-03-30 02:30:00.5}. */
        TIMESTAMP,
        /** A timestamp and its offset: {@code 2025-03-30 02:30:00.5+00}. */
        TIMESTAMPTZ,
        UUID,
        JSON,
        /** A built-in type that only PostgreSQL has, such as an array or a range, in PostgreSQL's text form. */
        POSTGRES
    }

    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, null, null, null);
    }

    public static ColumnType of(Kind kind, int size) {
        return new ColumnType(kind, size, null, null);
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Kind.DECIMAL, precision, scale, null);
    }

    public static ColumnType postgres(String name) {
        return new ColumnType(Kind.POSTGRES, null, null, name);
    }

    /** Reads what {@link #toString()} wrote. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static ColumnType parse(String text) {
        if (text.startsWith(POSTGRES_PREFIX)) {
            return postgres(text.substring(POSTGRES_PREFIX.length()));
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a column type: " + text);
        }
        return new ColumnType(
                Kind.valueOf(parts.group(1).toUpperCase(Locale.ROOT)),
                parts.group(2) == null ? null : Integer.valueOf(parts.group(2)),
                parts.group(3) == null ? null : Integer.valueOf(parts.group(3)),
                null);
    }

    public boolean isText() {
        return kind == Kind.CHAR || kind == Kind.VARCHAR;
    }

    /** Equal values of such a type are the same bytes, so they need no hash and no collation. */
    public boolean isSpelledOneWay() {
        return switch (kind) {
            case SMALLINT, INTEGER, BIGINT, UUID, DATE -> true;
            default -> false;
        };
    }

    public boolean isNumber() {
        return EnumSet.range(Kind.SMALLINT, Kind.DOUBLE).contains(kind);
    }

    /** The size and scale in brackets, or nothing. */
    public String modifiers() {
        return size == null ? "" : "(" + size + (scale == null ? "" : "," + scale) + ")";
    }

    @JsonValue
    @Override
    public String toString() {
        return kind == Kind.POSTGRES
                ? POSTGRES_PREFIX + postgresName
                : kind.name().toLowerCase(Locale.ROOT) + modifiers();
    }
}
