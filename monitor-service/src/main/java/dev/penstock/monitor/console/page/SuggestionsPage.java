package dev.penstock.monitor.console.page;

import static j2html.TagCreator.h1;
import static j2html.TagCreator.text;

import dev.penstock.ledger.explore.Suggestions;
import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Show;
import j2html.tags.DomContent;
import java.util.List;

/** The checks that the published data has always met. */
public record SuggestionsPage(String pipeline, Reading<List<Suggestions.Suggestion>> reading) {
    public Page page() {
        DomContent yaml = reading.value()
                .map(all -> CheckPage.copyable("For the pipeline file", Suggestions.asYaml(all)))
                .orElseGet(() -> Show.empty(reading.fault()
                        .map(fault -> fault.summary() + ". " + fault.fix())
                        .orElse("Reading the published data…")));
        return new Page(
                "Suggested checks",
                Page.Crumb.to(pipeline),
                reading.value().isEmpty(),
                List.of(
                        Page.top(
                                h1("Suggested checks"),
                                text(
                                        "The published data has always met these. Keep those that are rules, and no accident."),
                                Show.nothing()),
                        yaml));
    }
}
