package dev.penstock.monitor.console.page;

import static j2html.TagCreator.each;
import static j2html.TagCreator.small;
import static j2html.TagCreator.span;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.tr;
import static j2html.TagCreator.wbr;

import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.monitor.console.part.Shortlist;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.http.Links;
import dev.penstock.store.RowChanges;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.util.List;

/** How each table of a run differs from what readers saw before it. */
record RunChanges(RunReport report, Listing listing) {
    DomContent block() {
        DomContent headings = each(
                Show.heading("Table", ""),
                each(List.of("Rows", "Added", "Changed", "Removed"), name -> Show.heading(name, "number")));
        String caveat = !report.manifest().keepsVersions() ? "; in place, only the net change is known" : "";
        Shortlist<LoadedTable> tables = listing.of(
                report.manifest().tables(), table -> !report.changesOf(table).equals(RowChanges.NONE));
        return Show.block(
                "changes",
                "Changes",
                Show.ifAny(
                        report.comparedWith(),
                        run -> span(
                                Show.quiet("Against run " + run + caveat + " · "),
                                Show.linkTo(
                                        Links.diff(
                                                report.pipeline().name(),
                                                run,
                                                report.run().id()),
                                        "What changed"))),
                Show.grid("Changes", headings, tables.shown().stream().map(this::row)),
                listing.more(tables, "tables", "changes"));
    }

    /** On a phone, a long name then wraps after an underscore. */
    static DomContent breakable(String name) {
        return each(List.of(name.split("(?<=_)", -1)), part -> each(text(part), wbr()));
    }

    private DomContent row(LoadedTable loaded) {
        RowChanges changes = report.changesOf(loaded);
        boolean reread = loaded.comparedBecause() != null && report.run().id() > 1;
        DomContent why = Show.when(reread, () -> small("Read whole: " + loaded.comparedBecause()));
        List<Long> counts = List.of(loaded.rows(), changes.added(), changes.changed(), changes.removed());
        return tr(
                th(breakable(loaded.name()), why).attr("scope", "row"),
                each(counts, count -> td(Words.number(count)).withClass(count == 0 ? "number quiet" : "number")));
    }
}
