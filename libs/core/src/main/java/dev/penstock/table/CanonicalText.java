package dev.penstock.table;

import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/** A value's one text, whichever source spelled it. A warehouse works out the same; docs/history-tables.md defines it. */
public final class CanonicalText {
    private static final DateTimeFormatter WITH_OFFSET = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendOffset("+HH:mm:ss", "Z")
            .toFormatter(Locale.ROOT);
    private static final DateTimeFormatter IN_UTC = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private CanonicalText() {}

    /** @param value in the spelling that its type's kind states */
    public static String of(String value, ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.toString(value.startsWith("t"));
            case DECIMAL, TIME, TIMESTAMP -> withoutLastZeros(value);
            case REAL -> bits(Float.parseFloat(value));
            case DOUBLE -> bits(Double.parseDouble(value));
            case CHAR -> value.replaceFirst(" +$", "");
            case BINARY -> value.substring(2).toLowerCase(Locale.ROOT);
            case UUID -> value.toLowerCase(Locale.ROOT);
            case TIMESTAMPTZ ->
                value.matches("\\d{4}-.*\\d")
                        ? withoutLastZeros(IN_UTC.format(OffsetDateTime.parse(value, WITH_OFFSET)))
                        : value;
            case SMALLINT, INTEGER, BIGINT, VARCHAR, DATE, JSON, POSTGRES -> value;
        };
    }

    private static String withoutLastZeros(String value) {
        return value.contains(".") ? value.replaceFirst("\\.?0*$", "") : value;
    }

    private static String bits(double value) {
        return HexFormat.of().toHexDigits(Double.doubleToLongBits(value + 0.0));
    }
}
