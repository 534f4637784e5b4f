package dev.penstock.monitor.console;

import static dev.penstock.monitor.access.User.Rights.NONE;
import static dev.penstock.monitor.access.User.Rights.OPERATOR;
import static dev.penstock.monitor.access.User.Rights.VIEWER;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.DecisionDraft;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.monitor.access.Access;
import dev.penstock.monitor.access.OpenId;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.board.Board;
import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.board.Watched;
import dev.penstock.monitor.console.page.CheckPage;
import dev.penstock.monitor.console.page.DiffPage;
import dev.penstock.monitor.console.page.FormPage;
import dev.penstock.monitor.console.page.OverviewPage;
import dev.penstock.monitor.console.page.PipelinePage;
import dev.penstock.monitor.console.page.RunPage;
import dev.penstock.monitor.console.page.TroublePage;
import dev.penstock.monitor.console.part.Charts;
import dev.penstock.monitor.console.part.Frame;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Response;
import dev.penstock.monitor.http.Urls;
import dev.penstock.monitor.route.Call;
import dev.penstock.monitor.route.Fields;
import dev.penstock.monitor.route.Redaction;
import dev.penstock.monitor.route.Route;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The console's routes. */
public final class Console {
    private static final String PIPELINE = "/pipelines/{pipeline}";

    /** After this a page shows what it has, and fills in the rest as it comes. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final Board board;
    private final Access access;
    private final Clock clock;
    private final Frame frame = new Frame();
    private final Exploring exploring;

    public Console(Board board, Access access, Clock clock) {
        this.board = board;
        this.access = access;
        this.clock = clock;
        this.exploring = new Exploring(board, TIMEOUT);
    }

    public List<Route> routes() {
        return List.of(
                Route.get("/assets/{file}", NONE, call -> frame.asset(call.segment("file"))),
                page("/sign-in", NONE, call -> TroublePage.signIn(access.settings(), "/", Show.nothing())),
                Route.post("/sign-in", NONE, call -> access.signInWithToken(call.request())),
                Route.get(Access.LINK, NONE, call -> access.signInByLink(call.request())),
                Route.get("/sign-in/oidc", NONE, call -> access.leaveForIssuer(call.request())),
                Route.get(OpenId.CALLBACK, NONE, call -> access.returnFromIssuer(call.request())),
                Route.post("/sign-out", NONE, call -> access.signOut(call.request())),
                page("/", VIEWER, this::overview),
                page(PIPELINE, VIEWER, this::pipeline),
                page(PIPELINE + "/runs", VIEWER, exploring::runs),
                page(PIPELINE + "/diff", VIEWER, exploring::diff),
                Route.get(PIPELINE + "/as-of", VIEWER, exploring::asOf),
                page(PIPELINE + "/suggestions", OPERATOR, exploring::suggestions),
                page(PIPELINE + "/runs/{run}/row", OPERATOR, exploring::row),
                page(PIPELINE + "/runs/{run}/lineage", VIEWER, exploring::lineage),
                page(PIPELINE + "/runs/{run}", VIEWER, this::run),
                page(PIPELINE + "/runs/{run}/check", VIEWER, this::check),
                page(PIPELINE + "/load", OPERATOR, call -> blankForm(call).load()),
                Route.post(PIPELINE + "/load", OPERATOR, this::load),
                page(
                        PIPELINE + "/decide/{kind}",
                        OPERATOR,
                        call -> blankForm(call).decision(kind(call))),
                Route.post(PIPELINE + "/decide/{kind}", OPERATOR, this::decide));
    }

    public Response explain(Call call, Refusal refusal) {
        return frame.around(
                new TroublePage(
                                access.settings(),
                                call.request(),
                                refusal.status() == 401
                                                || (refusal.status() == 403
                                                        && call.request().isRead())
                                        ? access.wantedPage(call.request())
                                        : "/",
                                refusal)
                        .page(),
                call.user(),
                refusal.status());
    }

    private Route page(String path, User.Rights needs, Function<Call, Page> page) {
        return Route.get(path, needs, call -> frame.around(page.apply(call), call.user(), 200));
    }

    private Page overview(Call call) {
        Map<String, Reading<Standing>> standings = board.standings(call.wantsFresh(), TIMEOUT);
        return new OverviewPage(standings, call.user()).page().showing(standings.values());
    }

    private Page pipeline(Call call) {
        Reading<Standing> reading = standing(call);
        return new PipelinePage(call, watched(call).name(), reading, figures(call, reading))
                .page()
                .showing(List.of(reading));
    }

    private Page run(Call call) {
        Reading<Standing> reading = standing(call);
        Standing standing = reading.lastOrThrow();
        RunLine line = standing.kept(call.run());
        return new RunPage(call, reading, line, watched(call).report(standing, line, TIMEOUT))
                .page()
                .showing(List.of(reading));
    }

    private Page check(Call call) {
        String name = call.required("name");
        Reading<Standing> reading = standing(call);
        Standing standing = reading.orThrow();
        RunLine line = standing.kept(call.run());
        RunReport report = watched(call).report(standing, line, TIMEOUT).lastOrThrow();
        CheckResult result = new Redaction(call.user()).of(Watched.resultOf(report, name));
        Function<CheckResult, Optional<Reading<Optional<Sample>>>> rowsOf = check -> Optional.of(check)
                .filter(Watched::hasFailingRows)
                .map(any -> watched(call).failingRows(standing, line, check, TIMEOUT));
        List<RunLine> before = standing.runs().stream()
                .filter(other -> other.id() <= line.id())
                .limit(Charts.RUNS)
                .toList();
        return new CheckPage(
                        call,
                        standing,
                        report,
                        result,
                        rowsOf.apply(result),
                        rowsOf.apply(result.accepted()).flatMap(Reading::value).flatMap(rows -> rows),
                        watched(call).figuresOf(before, TIMEOUT))
                .page()
                .showing(List.of(reading));
    }

    private FormPage blankForm(Call call) {
        Map<String, String> filledIn = new HashMap<>();
        Stream.of("run", "check", "name")
                .forEach(name -> call.request().parameter(name).ifPresent(value -> filledIn.put(name, value)));
        return form(call, standing(call).orThrow(), filledIn, Optional.empty());
    }

    private FormPage form(Call call, Standing standing, Map<String, String> values, Optional<Refusal> refusal) {
        return new FormPage(standing, call.user(), values, refusal, new FormPage.Outlook() {
            @Override
            public List<CheckResult> resultsOf(RunLine run) {
                return watched(call).resultsOf(run.id());
            }

            @Override
            public DiffPage diff(long from, long to) {
                return exploring.diff(call, standing, from, to);
            }
        });
    }

    private Response load(Call call) {
        return submit(call, FormPage::load, fields -> {
            board.deskOf(call.segment("pipeline"))
                    .askForLoad(fields.requestId(), call.user().name(), fields.reason());
            return Links.pipeline(call.segment("pipeline")) + "?" + Urls.query("request", fields.requestId());
        });
    }

    private Response decide(Call call) {
        Decision.Kind kind = kind(call);
        return submit(call, form -> form.decision(kind), fields -> {
            Map<String, String> values = new HashMap<>(fields.values());
            values.put("kind", kind.word());
            DecisionDraft draft = new Fields(values).decision(clock.instant());
            Decision decision = board.deskOf(call.segment("pipeline"))
                    .decideNow(draft, fields.seen(), call.user().name());
            return Links.pipeline(call.segment("pipeline")) + "?" + Urls.query("decision", decision.id());
        });
    }

    /** A form that is refused comes back with what was typed. */
    private Response submit(Call call, Function<FormPage, Page> again, Function<Fields, String> record) {
        Map<String, String> values = call.request().form();
        try {
            return Response.seeOther(record.apply(new Fields(values)));
        } catch (PenstockException e) {
            Refusal refusal = Refusal.of(503, e);
            FormPage form = form(call, standing(call).lastOrThrow(), values, Optional.of(refusal));
            return frame.around(again.apply(form), call.user(), refusal.status());
        }
    }

    private static Decision.Kind kind(Call call) {
        return Fields.kind(call.segment("kind"));
    }

    private Watched watched(Call call) {
        return board.pipeline(call.segment("pipeline"));
    }

    private Reading<Standing> standing(Call call) {
        return watched(call).standing(call.wantsFresh(), TIMEOUT);
    }

    private Figures figures(Call call, Reading<Standing> reading) {
        return watched(call)
                .figures(reading.current() ? TIMEOUT : Duration.ZERO)
                .value()
                .orElse(Figures.NONE);
    }
}
