package dev.penstock.monitor.console.part;

import dev.penstock.text.Words;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a page lists of something that a large pipeline has hundreds of.
 *
 * @param shown those worth a look, and then some others
 */
public record Shortlist<T>(List<T> shown, int of) {
    /** If not all fit, others are added only up to {@code usual}, so that a quiet page stays short. */
    public static <T> Shortlist<T> of(Collection<T> all, Stream<T> notable, int usual, int most) {
        Set<T> shown = notable.limit(most).collect(Collectors.toCollection(LinkedHashSet::new));
        for (Iterator<T> others = all.iterator(); (all.size() <= most || shown.size() < usual) && others.hasNext(); ) {
            shown.add(others.next());
        }
        return new Shortlist<>(List.copyOf(shown), all.size());
    }

    public boolean isWhole() {
        return shown.size() == of;
    }

    /** Such as "12 of 500 tables". */
    public String share(String nouns) {
        return shown.size() + " of " + Words.number(of) + " " + nouns;
    }
}
