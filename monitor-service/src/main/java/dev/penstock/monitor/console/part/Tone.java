package dev.penstock.monitor.console.part;

import static j2html.TagCreator.span;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.RunState;
import j2html.tags.DomContent;
import java.util.Locale;

/** How something stands, worst first. Each has a shape as well as a colour. */
public enum Tone {
    BAD("M5.5 5.5l5 5m0-5l-5 5"),
    WARN("M8 4.6v4M8 11.3v.1"),
    BUSY("M8 4.8V8l2.2 1.4"),
    GOOD("M5 8.3l2.1 2.1L11 6"),
    IDLE("M5.2 8h5.6");

    private final String mark;

    Tone(String mark) {
        this.mark = mark;
    }

    public static Tone of(CheckResult.Status status) {
        return switch (status) {
            case PASSED -> GOOD;
            case UNJUDGED -> IDLE;
            case WARNED, QUARANTINED -> WARN;
            case FAILED, ERROR -> BAD;
        };
    }

    public static Tone of(RunState state) {
        return switch (state) {
            case LOADING, LOADED, PASSED -> BUSY;
            case HELD -> BAD;
            case PUBLISHED -> GOOD;
            case SUPERSEDED, EXPIRED -> IDLE;
        };
    }

    /** Its class in the style sheet. */
    public String css() {
        return name().toLowerCase(Locale.ROOT);
    }

    public DomContent icon() {
        return tag("svg")
                .withClass("icon " + css())
                .attr("viewBox", "0 0 16 16")
                .attr("aria-hidden", "true")
                .with(
                        tag("circle").attr("cx", 8).attr("cy", 8).attr("r", 7.5),
                        tag("path").attr("d", mark));
    }

    public DomContent badge(String word) {
        return span(icon(), text(Show.capitalised(word))).withClass("badge " + css());
    }
}
