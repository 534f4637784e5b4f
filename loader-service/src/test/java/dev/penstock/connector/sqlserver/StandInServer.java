package dev.penstock.connector.sqlserver;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Change Tracking as Microsoft documents it, at its least helpful wherever the documents are silent. It reads no
 * T-SQL: a {@code where} that it has not been taught is refused.
 */
final class StandInServer implements Server {
    /** What a snapshot sees and a backup holds. The retention is null while the database is not tracked. */
    record State(long version, Duration retention, boolean allowsSnapshots, Map<String, StandInTable> tables) {}

    /** Replaces a row, or with {@code gone} deletes the one with its key. */
    record Put(String table, List<String> row, boolean gone) {}

    private final String schema;
    private final Map<String, Predicate<List<String>>> conditions = new HashMap<>();
    private State state = new State(0, null, false, Map.of());
    private long serial = 100;

    /** A restore begins a new fork, and drops every connection. */
    volatile int fork;

    /** A commit is shown to an ordinary user once a checkpoint has passed it. */
    volatile long checkpointed;

    volatile long started;
    volatile long second = 1_000;
    final Map<Long, Long> committedAt = new ConcurrentHashMap<>();
    volatile boolean showsCommits = true;
    volatile boolean showsServerState = true;
    volatile boolean showsFork = true;
    volatile boolean grantsViewChanges = true;
    volatile boolean grantsViewDefinition = true;
    volatile String name = "shop";
    volatile String host = "db1";
    volatile String guid = "guid1";
    volatile String family = "family1";
    volatile int edition = 3;

    /** By database; its own has no name. They take effect on its own tables. */
    final Map<String, List<Protection>> protections = new HashMap<>();

    final Map<String, Boolean> otherDatabases = new HashMap<>();
    /** By the view's name. A view has rows of its own here. */
    final Map<String, String> views = new HashMap<>();

    final Set<String> memoryOptimized = new HashSet<>();
    /** The error that reading a table or view in a snapshot gives. */
    final Map<String, String> refusedInSnapshots = new HashMap<>();

    final Set<String> unreadable = new HashSet<>();
    final Map<Long, Set<String>> claims = new HashMap<>();
    Streaming streaming = new Streaming(false, Optional.empty(), Set.of(), Map.of());
    Streaming.Health health = new Streaming.Health(false, 10, true, Optional.empty());

    /** Runs before each request in a snapshot, so that a test can make anything happen at any point of a load. */
    volatile Runnable meanwhile = () -> {};

    final List<Alteration> alterations = new ArrayList<>();
    int connections;
    int mostConnections;
    long rowsSent;
    long mostRowsInOneSnapshot;

    StandInServer(String schema) {
        this.schema = schema;
    }

    static Put put(String table, String... row) {
        return new Put(table, Arrays.asList(row), false);
    }

    /** @param row as far as its last key column */
    static Put delete(String table, String... row) {
        return new Put(table, Arrays.asList(row), true);
    }

    synchronized State state() {
        return state;
    }

    void teach(String where, Predicate<List<String>> meaning) {
        conditions.put(where, meaning);
    }

    Predicate<List<String>> condition(Optional<String> where) {
        return where.map(text -> requireNonNull(conditions.get(text), "The stand-in does not know " + text))
                .orElse(row -> true);
    }

    /** Drops any table of that name first. */
    synchronized void create(String table, String columns) {
        replace(new StandInTable(new TableName(schema, table), ++serial, columns));
    }

    long idOf(String table) {
        return state().tables().get(table).id;
    }

    void createView(String view, String columns, String definition) {
        create(view, columns);
        views.put(view, definition);
    }

    void createMemoryOptimized(String table, String columns) {
        create(table, columns);
        memoryOptimized.add(table);
        refusedInSnapshots.put(table, "Error 41332: memory-optimized tables cannot be accessed under SNAPSHOT");
    }

    /** In place of any other. */
    void protect(String table, Protection.Kind kind, String name, boolean lifted) {
        protections.put("", List.of(new Protection(new TableName(schema, table), kind, name, lifted)));
    }

    /** As UPDATETEXT does, or a clock under a computed column. */
    synchronized void changeUntracked(String table, String... row) {
        edit(table, copy -> copy.rows.put(copy.keyOf(List.of(row)), List.of(row)));
    }

    /** Like ALTER COLUMN, it changes values and tracks nothing. */
    synchronized void alterColumns(String table, String columns, UnaryOperator<List<String>> conversion) {
        edit(table, copy -> {
            copy.relation = StandInTable.declare(copy.name, columns);
            copy.rows.replaceAll((key, row) -> conversion.apply(row));
            copy.definition = ++serial;
        });
    }

    void commit(Put... puts) {
        commit(List.of(puts));
    }

    /** Only a transaction that changes a tracked table takes a version. */
    synchronized void commit(List<Put> puts) {
        Map<String, StandInTable> touched = new HashMap<>();
        long version = state.version() + 1;
        boolean tracked = false;
        for (Put put : puts) {
            StandInTable table = touched.computeIfAbsent(
                    put.table(), name -> state.tables().get(name).copy());
            List<String> key = table.keyOf(put.row());
            List<String> before = table.rows.remove(key);
            if (!put.gone()) {
                table.rows.put(key, put.row());
            }
            if (!put.gone() || before != null) {
                table.noteChange(put.gone() ? table.keyOf(before) : key, version);
                tracked |= table.tracking != null;
            }
        }
        touched.values().forEach(this::replace);
        committedAt.put(version, second);
        state = new State(
                tracked ? version : state.version(), state.retention(), state.allowsSnapshots(), state.tables());
    }

    synchronized void truncate(String table) {
        edit(table, copy -> {
            copy.rows.clear();
            restart(copy, copy.tracking == null ? null : copy.tracking.enabledAt());
        });
    }

    /** The clean-up removes every change that the table has had so far. */
    synchronized void expire(String table) {
        edit(table, copy -> {
            copy.changes.clear();
            copy.tracking = new ServerConnection.Tracked(
                    copy.tracking.beginVersion(), copy.tracking.enabledAt(), OptionalLong.of(state.version()));
        });
    }

    synchronized void restore(State backup) {
        state = backup;
        fork++;
    }

    /** The fork stays. An image with the machine's memory goes on with no restart. */
    synchronized void putBack(State image) {
        state = image;
        checkpointed = Math.min(checkpointed, image.version());
        second += 60;
    }

    synchronized void restart() {
        second += 60;
        started = second;
        checkpoint();
    }

    synchronized void checkpoint() {
        checkpointed = state.version();
    }

    synchronized void apply(Alteration alteration) {
        Duration retention = state.retention();
        boolean snapshots = state.allowsSnapshots();
        long version = state.version();
        if (alteration instanceof Alteration.AllowSnapshots) {
            snapshots = true;
        } else if (alteration instanceof Alteration.TrackDatabase track) {
            require(retention == null, "Change tracking is already enabled for the database");
            retention = track.retention();
        } else if (alteration instanceof Alteration.Retain retain) {
            require(retention != null, "Change tracking is disabled for the database");
            retention = retain.retention();
        } else if (alteration instanceof Alteration.UntrackDatabase) {
            require(retention != null, "Change tracking is disabled for the database");
            require(state.tables().values().stream().allMatch(t -> t.tracking == null), "Tables are still tracked");
            retention = null;
            version = 0;
        } else if (alteration instanceof Alteration.TrackTable track) {
            require(retention != null, "Change tracking must be enabled on the database first");
            edit(track.table().name(), copy -> {
                require(copy.tracking == null, "Change tracking is already enabled for the table");
                require(!copy.relation.key().isEmpty(), "Change tracking requires a primary key");
                restart(copy, "day " + ++serial);
            });
        } else if (alteration instanceof Alteration.Claim claim) {
            require(claimsOn(claim.table()).add(claim.owner()), "Error 15233: the property already exists");
        } else if (alteration instanceof Alteration.Unclaim claim) {
            require(claimsOn(claim.table()).remove(claim.owner()), "Error 15217: the property does not exist");
        } else {
            edit(((Alteration.UntrackTable) alteration).table().name(), copy -> {
                require(copy.tracking != null, "Change tracking is not enabled for the table");
                restart(copy, null);
            });
        }
        state = new State(version, retention, snapshots, state.tables());
        alterations.add(alteration);
    }

    /** A table's rows as {@code LoaderFixture} spells them. */
    List<String> rows(String table, Predicate<List<String>> where) {
        return state().tables().get(table).rows.values().stream()
                .filter(where)
                .map(row -> row.stream()
                        .map(value -> requireNonNullElse(value, "<null>"))
                        .collect(joining("|")))
                .toList();
    }

    List<String> rows(String table) {
        return rows(table, row -> true);
    }

    static void require(boolean rule, String refusal) {
        if (!rule) {
            throw new IllegalStateException(refusal);
        }
    }

    private Set<String> claimsOn(Optional<TableName> table) {
        return claims.computeIfAbsent(table.map(named -> idOf(named.name())).orElse(0L), id -> new HashSet<>());
    }

    private void restart(StandInTable table, String enabledAt) {
        table.changes.clear();
        table.definition = ++serial;
        table.tracking = enabledAt == null
                ? null
                : new ServerConnection.Tracked(state.version(), enabledAt, OptionalLong.of(state.version()));
    }

    private void edit(String table, Consumer<StandInTable> change) {
        StandInTable copy = state.tables().get(table).copy();
        change.accept(copy);
        replace(copy);
    }

    private void replace(StandInTable table) {
        Map<String, StandInTable> tables = new TreeMap<>(state.tables());
        tables.put(table.name.name(), table);
        state = new State(state.version(), state.retention(), state.allowsSnapshots(), tables);
    }

    @Override
    public String place() {
        return "source (stand-in)";
    }

    @Override
    public synchronized ServerConnection connect() {
        mostConnections = Math.max(mostConnections, ++connections);
        return new StandInConnection(this, schema);
    }

    @Override
    public void close() {}
}
