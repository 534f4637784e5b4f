package dev.penstock.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.audit.Auditor;
import dev.penstock.connector.Source;
import dev.penstock.connector.Sources;
import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.DecisionDraft;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Requests;
import dev.penstock.ledger.Run;
import dev.penstock.loader.wake.ChangeWatch;
import dev.penstock.loader.wake.ScriptedHubs;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.Schedule;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.service.Turn;
import dev.penstock.service.Wake;
import dev.penstock.testkit.TestClock;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When the job loads, under a clock that the test owns. Each turn has a new row to find, so each load is a run. */
class LoaderJobTest {
    private static final Wake TIMER = new Wake(List.of(), false);
    private static final Wake SWEEP = new Wake(List.of(), true);
    private static final Schedule NIGHTLY = new Schedule.Cron("0 2 * * *", ZoneOffset.UTC);

    private final TestClock clock = new TestClock();
    private final Instant midnight = clock.instant();
    private final TestDatabase shop = new TestDatabase();
    private final TestDatabase database = new TestDatabase();
    private final Warehouse warehouse = Warehouse.open(database.spec());
    private final Ledger ledger = new Ledger(warehouse, "sales", clock);
    private final ScriptedHubs hubs = new ScriptedHubs();
    private Pipeline pipeline =
            TestPipelines.read("name: sales\nsources: {shop: {" + shop.yaml() + ", tables: [orders]}}");

    private LoaderJob job;
    private Turn turn;
    private Runnable duringLoad = () -> {};

    @BeforeEach
    void createSource() {
        shop.execute("create table orders (id serial primary key)");
        try (Source source = Sources.open(pipeline, pipeline.sources().get(0))) {
            source.loadInto(ledger);
            source.tracking().enable(Progress.SILENT);
        }
    }

    @AfterEach
    void drop() {
        job.close();
        warehouse.close();
        database.close();
        shop.close();
    }

    private void restart(Schedule schedule, List<SourceSpec> watched) {
        if (job != null) {
            job.close();
        }
        Loader loader = new Loader(pipeline, Sources.openAll(pipeline), ledger, line -> duringLoad.run());
        job = new LoaderJob(loader, ledger, Optional.ofNullable(schedule), new ChangeWatch(watched, clock, hubs));
        job.listen(() -> {});
    }

    private void restart(Schedule schedule) {
        restart(schedule, List.of());
    }

    private void startWithChangeEvents() {
        restart(null, ScriptedHubs.sources("tables: [orders]", "connection_string: unused, quiet: 30s"));
        assertThat(loadsAt("PT0S", SWEEP)).isTrue();
    }

    private void changeEvent() {
        hubs.listener().receive(ScriptedHubs.insertInto("dbo", "orders"));
    }

    private Instant at(String sinceMidnight) {
        return midnight.plus(Duration.parse(sinceMidnight));
    }

    private boolean loadsAt(String sinceMidnight, Wake wake) {
        clock.advance(Duration.between(clock.instant(), at(sinceMidnight)));
        shop.execute("insert into orders default values");
        Optional<Run> before = newest();
        turn = job.work(wake);
        return !newest().equals(before);
    }

    private Optional<Run> newest() {
        return ledger.read(records -> records.runs().newest());
    }

    /** As the service leaves them: in the ledger. */
    private Wake requests(String... labels) {
        List<Event> events = Stream.of(labels)
                .map(label -> Event.of("sales", Instant.EPOCH, new Payload.LoadRequested(label)))
                .toList();
        for (int i = 0; i < labels.length; i++) {
            String id = events.get(i).id();
            String label = labels[i];
            clock.advance(Duration.ofNanos(1000));
            ledger.note(records -> new Requests(records).keep(id, label));
        }
        return new Wake(events, false);
    }

    @Test
    void theLateEventOfARequestThatWasAnsweredStartsNoLoad() {
        restart(null);
        assertThat(loadsAt("PT0S", SWEEP)).isTrue();
        Wake request = requests("nightly");
        assertThat(loadsAt("PT1S", request)).isTrue();
        assertThat(loadsAt("PT2S", request)).isFalse();
    }

    @Test
    void withHistoryARequestWaitsForTheVerdictOfTheRunBeforeAndKeepsItsLabel() {
        pipeline = TestPipelines.read(
                "name: sales\nsources: {shop: {" + shop.yaml() + ", tables: [{from: orders, history: true}]}}");
        restart(null);
        assertThat(loadsAt("PT0S", SWEEP)).isTrue();

        assertThat(loadsAt("PT1S", requests("nightly"))).isFalse();
        assertThat(turn.next()).contains(at("PT1.5S"));
        new Auditor(pipeline, ledger, Progress.SILENT).auditWhatIsOwed();

        assertThat(loadsAt("PT2S", TIMER)).isTrue();
        assertThat(newest().orElseThrow().label()).isEqualTo("nightly");
    }

    @Test
    void everyLoadsAtTheStartAndThenOnceInEachInterval() {
        restart(new Schedule.Every(Duration.ofMinutes(15)));

        assertThat(loadsAt("PT0S", SWEEP)).isTrue();
        assertThat(loadsAt("PT14M", SWEEP)).isFalse();
        assertThat(turn.next()).contains(at("PT15M"));
        assertThat(loadsAt("PT15M", TIMER)).isTrue();
        assertThat(turn.next()).contains(at("PT30M"));
    }

    @Test
    void cronDoesNotLoadOnARestartButMakesUpALoadThatWasMissed() {
        restart(NIGHTLY);
        assertThat(loadsAt("PT0S", SWEEP)).as("never loaded before").isTrue();
        assertThat(loadsAt("PT2H0.004S", TIMER)).isTrue();

        restart(NIGHTLY);
        assertThat(loadsAt("PT12H", SWEEP)).isFalse();
        assertThat(turn.next()).contains(at("P1DT2H"));

        restart(NIGHTLY);
        assertThat(loadsAt("P3DT12H", SWEEP)).isTrue();
        assertThat(turn.next()).contains(at("P4DT2H"));
    }

    @Test
    void aScheduledLoadThatAnotherReplicaHasJustDoneIsNotDoneAgain() {
        restart(NIGHTLY);
        assertThat(loadsAt("PT0S", SWEEP)).isTrue();
        clock.advance(Duration.ofHours(2));
        shop.execute("insert into orders default values");

        CompletableFuture<Void> waiting = new CompletableFuture<>();
        duringLoad = () -> waiting.complete(null);
        CompletableFuture<Turn> second;
        try (Lease first = ledger.lease(Step.LOAD, Progress.SILENT)) {
            second = CompletableFuture.supplyAsync(() -> job.work(TIMER));
            waiting.join();
            String position =
                    first.records().positions().of("shop").orElseThrow().text();
            first.write(records -> records.positions().save("shop", new Positions.Position(position, at("PT2H1S"))));
        }

        assertThat(second.join().next()).contains(at("P1DT2H"));
        assertThat(newest().orElseThrow().id()).isEqualTo(1);
    }

    @Test
    void requestsMakeOneRunWithTheNewestLabel() {
        restart(null);
        assertThat(loadsAt("PT0S", SWEEP)).isTrue();
        assertThat(loadsAt("P1D", SWEEP)).isFalse();

        assertThat(loadsAt("P1D", requests("older", "newer", null))).isTrue();

        assertThat(newest().orElseThrow()).extracting(Run::id, Run::label).containsExactly(2L, "newer");
        assertThat(turn).isEqualTo(Turn.DONE);
    }

    private void ask(String id) {
        ledger.note(records -> new Requests(records).submit(id, "ann", ""));
    }

    private Requests.Entry answer(String id) {
        return ledger.read(records -> new Requests(records).find(id)).orElseThrow();
    }

    @Test
    void aRequestInTheLedgerIsAnsweredByALoadThatBeganAfterItEvenIfItsEventIsLost() {
        restart(NIGHTLY);
        assertThat(loadsAt("PT3H", SWEEP)).isTrue();
        ask("first");
        duringLoad = () -> ask("First");

        assertThat(loadsAt("PT4H", SWEEP)).isTrue();

        assertThat(newest().orElseThrow().label()).isEqualTo("first");
        assertThat(answer("first").run()).isEqualTo(2);
        assertThat(answer("First").servedAt()).isNull();

        job.work(requests("First"));
        assertThat(answer("First").run()).as("nothing had changed").isEqualTo(2);

        ask("first");
        assertThat(loadsAt("PT5H", SWEEP)).as("an id asks once").isFalse();
    }

    @Test
    void aRequestFromTheBusAndAResumeOutlastAKilledLoader() {
        restart(NIGHTLY);
        assertThat(loadsAt("PT3H", SWEEP)).isTrue();
        ledger.note(records -> new Requests(records).keep("an event's id", "nightly"));

        restart(NIGHTLY);
        assertThat(loadsAt("PT4H", SWEEP)).isTrue();
        assertThat(newest().orElseThrow().label()).isEqualTo("nightly");

        Decision resume = new DecisionDraft(Decision.Kind.RESUME, null, null, null, "").signedByThisUser(ledger);
        ledger.note(records -> records.decisions().resumption().begin(resume));
        assertThat(loadsAt("PT5H", SWEEP)).isTrue();
        assertThat(loadsAt("PT6H", SWEEP)).isFalse();
    }

    @Test
    void aFaultThatNeedsAPersonIsARequestsAnswer() {
        restart(null);
        shop.execute("alter table orders rename to away");
        ask("nightly");

        assertThatThrownBy(() -> job.work(requests("nightly"))).hasMessageContaining("orders");

        assertThat(answer("nightly").failure()).contains("orders");
        assertThat(answer("nightly").run()).isNull();
    }

    @Test
    void aFailureOnRecordIsRetriedAfterARestartWhateverTheSchedule() {
        restart(NIGHTLY);
        assertThat(loadsAt("PT3H", SWEEP)).isTrue();
        ledger.note(
                records -> records.failures().record(Step.LOAD, new PenstockException("shop", "it broke", "None.")));

        restart(NIGHTLY);

        assertThat(loadsAt("PT4H", SWEEP)).isTrue();
    }

    @Test
    void aBurstOfChangeEventsBecomesOneLoadAndAScheduleRemains() {
        startWithChangeEvents();

        changeEvent();
        assertThat(loadsAt("PT20S", TIMER)).isFalse();
        changeEvent();
        assertThat(loadsAt("PT30S", TIMER)).isFalse();
        assertThat(turn.next()).contains(at("PT50S"));
        assertThat(loadsAt("PT50S", TIMER)).isTrue();

        assertThat(turn.next()).contains(at("PT15M50S"));
        assertThat(loadsAt("PT15M50S", TIMER)).isTrue();
    }

    @Test
    void aChangeEventDuringALoadCallsForAnother() {
        startWithChangeEvents();
        duringLoad = this::changeEvent;

        assertThat(loadsAt("PT1M", requests("now"))).isTrue();

        assertThat(turn.next()).contains(at("PT1M30S"));
    }

    @Test
    void aBurstWhoseLoadFailedIsStillOwed() {
        startWithChangeEvents();
        changeEvent();
        clock.advance(Duration.ofSeconds(30));
        shop.execute("alter table orders rename to away");
        assertThatThrownBy(() -> job.work(TIMER)).hasMessageContaining("orders");
        shop.execute("alter table away rename to orders");

        assertThat(loadsAt("PT31S", TIMER)).isTrue();
    }

    @Test
    void aContinuousPipelineLoadsSoonerWhileChangesCome() {
        restart(new Schedule.Continuous());
        assertThat(loadsAt("PT0S", SWEEP)).isTrue();
        assertThat(turn.next()).contains(at("PT0.1S"));
        assertThat(loadsAt("PT0.1S", TIMER)).isTrue();

        clock.advance(Duration.ofMillis(100));

        assertThat(job.work(TIMER).next()).contains(at("PT0.45S"));
    }
}
