package dev.penstock.connector.files.value;

import dev.penstock.text.Words;
import java.math.BigDecimal;

/**
 * A value of a file that says what sort each of its values is, and nothing of its columns.
 *
 * @param text plain digits for a number, and ISO 8601 for a date or a time
 */
public record TypedValue(Sort sort, String text) {
    /** A number with more digits than this, once its exponent is spelled out, is refused. */
    public static final int MOST_DIGITS = 1000;

    public enum Sort {
        TEXT,
        FLAG,
        NUMBER,
        TIME,
        DATE,
        TIMESTAMP,
        TIMESTAMPTZ,
        JSON,
        /** It stops a load that wants its column. The text says what is wrong. */
        FAULT
    }

    public static TypedValue of(BigDecimal number) {
        return Math.abs((long) number.scale()) > MOST_DIGITS
                ? new TypedValue(
                        Sort.FAULT, "the number has more digits than the limit of " + Words.number(MOST_DIGITS))
                : new TypedValue(Sort.NUMBER, number.toPlainString());
    }

    public boolean isBlank() {
        return sort == Sort.TEXT && ValueReader.strip(text).isEmpty();
    }
}
