package dev.penstock.sql;

import java.util.Locale;

/** A piece of SQL text. Cutting text into tokens tells code from what merely stands in a string or a comment. */
public record SqlToken(Kind kind, String text) {
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        /** White space or a comment. */
        BLANK,
        /** A call in double braces. */
        TEMPLATE,
        SYMBOL
    }

    public boolean is(String wordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(wordOrSymbol);
    }

    public String lower() {
        return text.toLowerCase(Locale.ROOT);
    }

    /** In lower case, and a name without its quotes. */
    public String name() {
        return kind == Kind.QUOTED_NAME ? lower().replaceAll("[\"\\[\\]]", "") : lower();
    }
}
