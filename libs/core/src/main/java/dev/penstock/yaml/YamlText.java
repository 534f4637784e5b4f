package dev.penstock.yaml;

import java.util.regex.Pattern;

/** Writes users' text into YAML. */
public final class YamlText {
    private YamlText() {}

    /** Text that reads back as it is, inside braces too, and in which nothing is taken for a variable. */
    public static String scalar(String text) {
        if (text.matches("(?i)(?!null$)\\p{L}[\\p{L}\\w./-]*(:[\\w./=;-]+)*")) {
            return text;
        }
        String literal = text.replace("${", "$${");
        return comment(literal).equals(literal)
                ? "'" + literal.replace("'", "''") + "'"
                : '"' + comment(literal.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    /** Escapes what YAML takes for a line break, or refuses. */
    public static String comment(String text) {
        return Pattern.compile("[\\p{Cc}\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]")
                .matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }
}
