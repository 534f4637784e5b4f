package dev.penstock.monitor.console.page;

import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import dev.penstock.monitor.console.part.Shortlist;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.route.Call;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Predicate;

/**
 * How much of its long lists a run's page shows.
 *
 * @param whole whether the reader has asked for all
 */
record Listing(boolean whole) {
    private static final int USUAL = 25;
    private static final int MOST = 50;

    static Listing askedBy(Call call) {
        return new Listing(call.request().parameter("all").isPresent());
    }

    /** A list that fits keeps its order. */
    <T> Shortlist<T> of(List<T> all, Predicate<T> notable) {
        return whole || all.size() <= MOST
                ? new Shortlist<>(all, all.size())
                : Shortlist.of(all, all.stream().filter(notable), USUAL, MOST);
    }

    DomContent more(Shortlist<?> list, String nouns, String anchor) {
        return Show.when(
                !list.isWhole(),
                () -> p(text(list.share(nouns) + ". "), Show.linkTo("?all=true#" + anchor, "Show all"))
                        .withClass("footnote"));
    }
}
