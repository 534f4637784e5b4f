package dev.penstock.table;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Guesses from a column's name whether it holds personal data. It errs towards yes. */
public final class PersonalData {
    private static final Pattern WORD_BREAK = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}]+");
    private static final Pattern BIRTH = words("birth|birthday|birthdate|dob|born");
    private static final Pattern ACCOUNT =
            words("card|iban|pan|ssn|passport|phone|mobile|telephone|fax|account number|account no");
    private static final Pattern CONTACT = words("e ?mail|login|user ?name|ip|national id|tax id|licen[cs]e number");
    private static final Pattern OTHER = words(
            "(first|last|middle|full|given|family|maiden|contact|customer|employee|person|patient|nick) ?name|surname|address|street|postcode|postal code|zip|password|salary|gender|sex|latitude|longitude");
    private static final Pattern PEOPLE =
            words("(customer|client|user|employee|person|patient|member|contact|student)s?|people|staff");

    private PersonalData() {}

    private static Pattern words(String alternatives) {
        return Pattern.compile("\\b(" + alternatives + ")\\b");
    }

    private static String spaced(String name) {
        return String.join(" ", WORD_BREAK.split(name, 0)).toLowerCase(Locale.ROOT);
    }

    /** The mask that would suit it, if it looks personal. */
    public static Optional<String> maskFor(String table, Column column) {
        String name = spaced(column.name());
        boolean text = column.type().isText();
        if (BIRTH.matcher(name).find()) {
            return Optional.of(
                    EnumSet.of(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP, ColumnType.Kind.TIMESTAMPTZ)
                                    .contains(column.type().kind())
                            ? "year"
                            : "redact");
        }
        if (column.type().kind() == ColumnType.Kind.BOOLEAN || (!text && name.endsWith(" id"))) {
            return Optional.empty();
        }
        if (CONTACT.matcher(name).find()) {
            return Optional.of("hash");
        }
        if (ACCOUNT.matcher(name).find()) {
            return Optional.of(text ? "last4" : "redact");
        }
        return Optional.of("redact")
                .filter(any -> OTHER.matcher(name).find()
                        || (name.equals("name") && PEOPLE.matcher(spaced(table)).find()));
    }
}
