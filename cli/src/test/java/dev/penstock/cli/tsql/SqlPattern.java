package dev.penstock.cli.tsql;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** SQL as it stands in a source file, with a {@link #GAP} for each part that is known only at run time. */
record SqlPattern(Path file, long line, String text) {
    static final String GAP = "…";

    private static final Pattern STATEMENT = Pattern.compile("""
            (?sx) \\s* (select\\s | insert\\sinto\\s | update\\s\\S+\\sset\\s | delete\\s(from|top)\\s | merge\\s(into\\s)?\\S+\\s(as|using)\\s
            | with\\s\\S+\\s(as\\s)?\\( | truncate\\stable\\s | exec\\s | declare\\s@ | kill\\s | set\\s(transaction|\\w+_\\w+|language)\\s
            | (create|alter|drop)\\s(or\\salter\\s|\\S+\\s(?=index))?(table|view|schema|index|database)\\s
            | (grant|revoke|deny)\\s(select|view)\\s ).*""");

    /** A format that is filled in elsewhere has gaps too. */
    SqlPattern {
        text = text.replaceAll("%[sd]", GAP).replace("%%", "%").replace(" in " + GAP + " ", " in (" + GAP + ") ");
    }

    /** The text with one bound value in each list. */
    String filled() {
        return text.replace(" in (" + GAP + ")", " in (?)");
    }

    static boolean looksLikeSql(String text) {
        return STATEMENT.matcher(text.replaceFirst("^(" + GAP + "|\\s)+", "")).matches() || text.contains("(select ");
    }

    boolean isWholeStatement() {
        return !filled().contains(GAP) && STATEMENT.matcher(text).matches();
    }

    /** Whether one of the statements, each on {@link #oneLine}, holds all that is known of this, in order. */
    boolean occursInAny(List<String> statements) {
        List<String> parts = Stream.of(text.split(GAP, 0))
                .map(known -> oneLine(known).strip())
                .toList();
        return statements.stream().anyMatch(whole -> {
            int at = 0;
            for (String part : parts) {
                at = whole.indexOf(part, at);
                if (at < 0) {
                    return false;
                }
                at += part.length();
            }
            return true;
        });
    }

    static String oneLine(String sql) {
        return sql.replaceAll("\\s+", " ");
    }

    @Override
    public String toString() {
        return file.getFileName() + ":" + line + ": " + text;
    }
}
