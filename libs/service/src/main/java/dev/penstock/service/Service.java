package dev.penstock.service;

import static java.util.stream.Collectors.toSet;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.messaging.Bus;
import dev.penstock.messaging.Listener;
import dev.penstock.messaging.Subscription;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.service.telemetry.Observer;
import dev.penstock.service.telemetry.Standings;
import dev.penstock.warehouse.Warehouse;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** One role, played for a set of pipelines: a consumer that wakes one worker for each, and a slow sweep. */
public final class Service implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Service.class.getName());
    private static final Duration FIX_EVERY = Duration.ofSeconds(10);

    private final Role role;
    private final ServiceSettings settings;
    private final Bus bus;
    private final Clock clock;
    private final Observer observer;
    private final Warehouses warehouses;
    private final Map<String, Worker> workers = new ConcurrentHashMap<>();

    /** The workers of removed pipelines, while they finish their turns. */
    private final Map<String, Worker> leaving = new ConcurrentHashMap<>();

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final List<Subscription> followed = new ArrayList<>();
    private final Subscription subscription;
    private volatile boolean stopping;
    private boolean wasCutOff;

    public Service(Role role, List<Pipeline> pipelines, ServiceSettings settings, Bus bus, Clock clock) {
        this(role, pipelines, settings, bus, clock, Observer.NOBODY, Warehouse::open);
    }

    /** Takes a bus that has been {@linkplain Bus#prepare() prepared}, and starts working. */
    public Service(
            Role role,
            List<Pipeline> pipelines,
            ServiceSettings settings,
            Bus bus,
            Clock clock,
            Observer observer,
            Function<DatabaseSpec, Warehouse> opener) {
        this.warehouses = new Warehouses(opener);
        this.role = role;
        this.settings = settings;
        this.bus = bus;
        this.clock = clock;
        this.observer = observer;
        try {
            pipelines.forEach(pipeline -> workers.put(pipeline.name(), workerFor(pipeline, new BusRequests())));
            followed.addAll(role.follow(bus));
            this.subscription = bus.subscribe("penstock-" + role.step().word(), role.topics(), new Dispatcher());
        } catch (RuntimeException e) {
            followed.forEach(Subscription::close);
            warehouses.close();
            throw e;
        }
        workers.values().forEach(worker -> worker.start(Optional.empty()));
        settings.sweep().ifPresent(every -> repeat(every, this::sweep));
        repeat(FIX_EVERY, this::fixBus);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The pool is given back however the worker ends.
    private Worker workerFor(Pipeline pipeline, BusRequests requests) {
        DatabaseSpec spec = settings.warehouseOf(pipeline);
        Ledger ledger = new Ledger(warehouses.borrow(spec), pipeline.name(), clock);
        Worker worker = new Worker(
                role,
                pipeline,
                ledger,
                bus,
                new Journal(pipeline.name(), role.step(), spec, clock, observer),
                requests,
                settings.sweep());
        worker.stopped().thenRun(() -> {
            leaving.remove(pipeline.name(), worker);
            warehouses.giveBack(spec);
        });
        return worker;
    }

    /** Serves these pipelines from now on. An edited or removed one first finishes its turn; the rest notice nothing. */
    public synchronized void serve(List<Pipeline> pipelines) {
        if (stopping) {
            return;
        }
        Set<String> names = pipelines.stream().map(Pipeline::name).collect(toSet());
        workers.forEach((name, worker) -> {
            if (!names.contains(name)) {
                leaving.put(name, worker);
                workers.remove(name);
                worker.inbox().close();
                LOG.log(Level.INFO, "{0}: its file is gone, so it is no longer served", name);
            }
        });
        for (Pipeline pipeline : pipelines) {
            Worker before = workers.get(pipeline.name());
            if (before == null || !before.served().pipeline().equals(pipeline)) {
                replace(Optional.ofNullable(before != null ? before : leaving.get(pipeline.name())), pipeline);
            }
        }
    }

    private void replace(Optional<Worker> before, Pipeline pipeline) {
        Worker worker = workerFor(pipeline, before.map(Worker::requests).orElseGet(BusRequests::new));
        workers.put(pipeline.name(), worker);
        before.ifPresent(old -> old.inbox().close());
        worker.start(before);
        LOG.log(Level.INFO, "{0}: now served as {1} has it", pipeline.name(), pipeline.file());
    }

    public List<Standings.Served> served() {
        return workers.values().stream().map(Worker::served).toList();
    }

    public boolean isReady() {
        return !stopping && subscription.isConnected();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own errors, and ends with its executor.
    private void repeat(Duration every, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                if (!stopping) {
                    LOG.log(Level.WARNING, "{0}", PenstockException.from(e).getMessage());
                }
            }
        };
        timer.scheduleWithFixedDelay(guarded, every.toMillis(), every.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void sweep() {
        workers.values().forEach(Worker::sweep);
        // Brings back a topic that someone has deleted.
        bus.prepare();
    }

    /** Does not wait for the sweep to bring back a topic that this service reads, or to make up for its events. */
    private void fixBus() {
        if (!subscription.isConnected()) {
            wasCutOff = true;
            bus.prepare();
        } else if (wasCutOff) {
            wasCutOff = false;
            wakeAll();
        }
    }

    private void wakeAll() {
        workers.values().forEach(worker -> worker.inbox().askForSweep());
    }

    /** Work that outlasts the grace is abandoned, which is safe: its transaction rolls back, and the ledger owes it. */
    @Override
    public synchronized void close() {
        if (stopping) {
            return;
        }
        stopping = true;
        timer.shutdownNow();
        List<Worker> all = Stream.concat(workers.values().stream(), leaving.values().stream())
                .toList();
        all.forEach(worker -> worker.inbox().close());
        CompletableFuture<Void> finished = CompletableFuture.allOf(
                        all.stream().map(Worker::stopped).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, settings.grace().toMillis(), TimeUnit.MILLISECONDS);
        // At once, so that the other replicas take over the pipelines that are idle here.
        subscription.close();
        followed.forEach(Subscription::close);
        finished.join();
        all.stream()
                .filter(worker -> !worker.stopped().isDone())
                .forEach(worker -> LOG.log(
                        Level.WARNING,
                        "{0}: its {1} is abandoned, and is left to the next replica",
                        worker.served().pipeline().name(),
                        role.step().word()));
        warehouses.close();
    }

    private final class Dispatcher implements Listener<Event> {
        @Override
        public void receive(Event event) {
            Optional.ofNullable(workers.get(event.pipeline())).ifPresent(worker -> worker.keepRequest(event));
            // Under the map's lock, so that no event reaches a worker whose successor has already taken its inbox.
            workers.computeIfPresent(event.pipeline(), (name, worker) -> {
                if (!(event.data() instanceof Payload.LookAsked asked)) {
                    worker.inbox().add(event);
                } else if (asked.step() == role.step()) {
                    worker.inbox().askForSweep();
                }
                return worker;
            });
        }

        @Override
        public boolean holdsUnsaved() {
            return workers.values().stream()
                    .anyMatch(worker -> !worker.requests().unsaved().isEmpty());
        }

        @Override
        public void rebalanced() {
            wakeAll();
        }
    }
}
