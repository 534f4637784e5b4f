package dev.penstock.monitor.console.part;

import static j2html.TagCreator.div;
import static j2html.TagCreator.header;
import static j2html.TagCreator.p;

import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.http.Links;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What differs from page to page.
 *
 * @param trail the pages above this one, outermost first
 * @param live whether it keeps itself up to date; a page with a form does not
 * @param asOf when the ledger was read, for a page that does not follow it
 *
 */
public record Page(String name, List<Crumb> trail, boolean live, List<DomContent> blocks, Optional<Instant> asOf) {
    public Page(String name, List<Crumb> trail, boolean live, List<DomContent> blocks) {
        this(name, trail, live, blocks, Optional.empty());
    }

    /** The same, saying how old it is if it cannot follow all of these. */
    public Page showing(Collection<Reading<Standing>> readings) {
        return new Page(
                name,
                trail,
                live,
                blocks,
                readings.stream()
                        .flatMap(reading -> reading.value().stream())
                        .filter(standing -> standing.metered() || !live)
                        .map(standing -> standing.status().now())
                        .min(Comparator.naturalOrder()));
    }

    public record Crumb(String name, String address) {
        public static final Crumb HOME = new Crumb("Pipelines", "/");

        public static List<Crumb> to(String pipeline) {
            return List.of(HOME, new Crumb(pipeline, Links.pipeline(pipeline)));
        }

        public static List<Crumb> to(String pipeline, long run) {
            return List.of(
                    HOME,
                    new Crumb(pipeline, Links.pipeline(pipeline)),
                    new Crumb("Run " + run, Links.run(pipeline, run)));
        }
    }

    /** A page's first block. */
    public static DomContent top(DomContent heading, DomContent line, DomContent actions) {
        DomContent says = div(div(heading).withClass("name"), p(line).withClass("lead"));
        return header(says, Show.actions(actions)).withId("top");
    }

    public static DomContent notices(DomContent... banners) {
        return div(banners).withId("notices");
    }
}
