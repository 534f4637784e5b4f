package dev.penstock.connector.sqlserver;

import static dev.penstock.warehouse.sqlserver.SqlServerSql.quote;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.connector.Risk;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.TableSelection;
import dev.penstock.connector.Tracking;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Progress;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.table.TableName;
import dev.penstock.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns Change Tracking on and off. Others may rely on it too, so it notes what it turned on, and turns off no more. */
final class SqlServerTracking implements Tracking {
    /**
     * @param wanted the ids of the tables that the pipeline loads by their changes
     * @param hidden those of them whose changes this user may not view
     * @param names of all tables, by id
     */
    private record State(
            ServerConnection.Settings settings,
            Optional<Duration> retention,
            boolean identifiable,
            List<SourceTable> tables,
            Map<TableName, Long> wanted,
            Set<Long> tracked,
            List<TableName> hidden,
            Map<Long, TableName> names,
            Map<Long, Set<String>> claims,
            Map<String, ReadAccess> accesses,
            boolean seesDefinitions,
            EventStream stream) {
        Set<String> claimsOn(long id) {
            return claims.getOrDefault(id, Set.of());
        }

        boolean isTracked(TableName table) {
            return tracked.contains(wanted.get(table));
        }
    }

    private static final long DATABASE = 0;
    /** The database's one claim, whichever pipeline made it. */
    private static final String ANY_PIPELINE = "penstock_tracking";

    private final Server server;
    private final String owner;
    private final SourceSpec spec;

    SqlServerTracking(Server server, String pipeline, SourceSpec spec) {
        this.server = server;
        this.owner = "penstock_" + pipeline + "_" + spec.name();
        this.spec = spec;
    }

    @Override
    public List<Finding> status() {
        State state = state();
        boolean snapshots = state.settings().allowsSnapshots();
        List<Finding> findings = new ArrayList<>();
        findings.add(new Finding("snapshot isolation", snapshots, snapshots ? "allowed" : "not allowed"));
        if (!state.wanted().isEmpty()) {
            findings.add(state.retention()
                    .map(this::retentionFinding)
                    .orElseGet(() -> new Finding("change tracking", false, "off")));
            findings.add(new Finding(
                    "restores",
                    state.identifiable() && !missesImages(state),
                    !state.identifiable()
                            ? "would go unnoticed: this login needs VIEW ANY DATABASE"
                            : missesImages(state)
                                    ? "an image would go unnoticed: this login needs VIEW SERVER STATE"
                                    : "noticed"));
        }
        state.accesses().values().stream()
                .flatMap(access -> access.objections().entrySet().stream())
                .distinct()
                .forEach(objection ->
                        findings.add(new Finding("data", false, objection.getKey() + ". " + objection.getValue())));
        state.tables().forEach(table -> findings.add(tableFinding(table, state)));
        return findings;
    }

    @Override
    public List<Risk> risks() {
        return state().stream().risks(() -> server.with(ServerConnection::streamHealth));
    }

    @Override
    public Optional<Duration> retention() {
        return server.with(ServerConnection::retention);
    }

    private boolean missesImages(State state) {
        return !state.wanted().isEmpty() && state.settings().wouldMissAnImage() && !spec.allowUnnoticedRestore();
    }

    private Finding retentionFinding(Duration kept) {
        boolean enough = kept.compareTo(spec.retention()) >= 0;
        return new Finding(
                "change tracking",
                enough,
                "keeps changes for " + Durations.describe(kept)
                        + (enough ? "" : ", and `retention` is " + Durations.describe(spec.retention())));
    }

    private static Finding tableFinding(SourceTable table, State state) {
        if (!table.isTracked()) {
            return new Finding(
                    table.name(), true, "compared: " + table.comparedBecause().orElseThrow());
        }
        TableName name = table.relation().orElseThrow();
        if (state.hidden().contains(name)) {
            return new Finding(table.name(), false, "this user needs VIEW CHANGE TRACKING on it");
        }
        return new Finding(table.name(), state.isTracked(name), state.isTracked(name) ? "tracked" : "not tracked");
    }

    @Override
    public List<String> scriptToEnable() {
        State state = state();
        List<String> script = sqlOf(changesToEnable(state));
        state.hidden()
                .forEach(table -> script.add("grant view change tracking on " + quote(table) + " to "
                        + quote(state.settings().user()) + ";"));
        if (!state.seesDefinitions()) {
            script.add("grant view definition to " + quote(state.settings().user()) + ";");
        }
        script.addAll(state.stream().setUp());
        if (missesImages(state)) {
            script.add("use master;");
            script.add("grant view server state to "
                    + quote(requireNonNullElse(
                            spec.database().user(), state.settings().user())) + ";");
        }
        return inDatabase(state, script);
    }

    @Override
    public List<String> scriptToDisable() {
        State state = state();
        List<String> script = new ArrayList<>(state.stream().tearDown());
        script.addAll(sqlOf(changesToDisable(state)));
        List<TableName> unclaimed = state.wanted().entrySet().stream()
                .filter(table -> state.isTracked(table.getKey())
                        && state.claimsOn(table.getValue()).isEmpty())
                .map(Map.Entry::getKey)
                .toList();
        if (!unclaimed.isEmpty()) {
            script.add(
                    "-- Nothing shows that Penstock had these tracked. Run each line whose changes nobody else reads:");
            unclaimed.forEach(table -> script.add(EventStream.comment(new Alteration.UntrackTable(table).sql())));
            script.add(EventStream.comment(
                    new Alteration.UntrackDatabase(state.settings().database()).sql()));
        }
        return inDatabase(state, script);
    }

    @Override
    public void enable(Progress progress) {
        State state = state();
        if (!state.hidden().isEmpty()) {
            throw new PenstockException(
                    server.place(),
                    "the user " + state.settings().user() + " may not view the changes of "
                            + state.hidden().get(0),
                    "Have a DBA run what `penstock tracking enable --print` shows, or set the tables to `load: compare`.");
        }
        List<Alteration> changes = changesToEnable(state);
        if (!changes.isEmpty()) {
            progress.report("altering " + server.place() + "; this waits for transactions that are open there");
        }
        run(changes);
        if (spec.wakeOn().isPresent() && state.stream().members().stream().noneMatch(EventStream.Member::streamed)) {
            progress.report(
                    "change events need secrets: have a DBA set them up from `penstock tracking enable --print`");
        }
    }

    @Override
    public void disable() {
        run(changesToDisable(state()));
    }

    private List<Alteration> changesToEnable(State state) {
        String database = state.settings().database();
        List<Alteration> changes = new ArrayList<>();
        if (!state.settings().allowsSnapshots()) {
            changes.add(new Alteration.AllowSnapshots(database));
        }
        if (state.wanted().isEmpty()) {
            return changes;
        }
        if (state.retention().isEmpty()) {
            changes.add(new Alteration.TrackDatabase(database, spec.retention()));
            if (!state.claimsOn(DATABASE).contains(ANY_PIPELINE)) {
                changes.add(new Alteration.Claim(ANY_PIPELINE, Optional.empty()));
            }
        } else if (state.retention().get().compareTo(spec.retention()) < 0) {
            changes.add(new Alteration.Retain(database, spec.retention()));
        }
        state.wanted().forEach((table, id) -> {
            if (!state.isTracked(table)) {
                changes.add(new Alteration.TrackTable(table));
            }
            boolean penstocks = !state.isTracked(table) || !state.claimsOn(id).isEmpty();
            if (penstocks && !state.claimsOn(id).contains(owner)) {
                changes.add(new Alteration.Claim(owner, Optional.of(table)));
            }
        });
        return changes;
    }

    /** Also for the tables that have left the pipeline file. */
    private List<Alteration> changesToDisable(State state) {
        List<Alteration> changes = new ArrayList<>();
        Set<Long> staying = new HashSet<>(state.tracked());
        state.names().forEach((id, table) -> {
            if (state.claimsOn(id).equals(Set.of(owner)) && staying.remove(id)) {
                changes.add(new Alteration.UntrackTable(table));
            }
            if (state.claimsOn(id).contains(owner)) {
                changes.add(new Alteration.Unclaim(owner, Optional.of(table)));
            }
        });
        if (staying.isEmpty() && state.claimsOn(DATABASE).contains(ANY_PIPELINE)) {
            state.retention()
                    .ifPresent(on -> changes.add(
                            new Alteration.UntrackDatabase(state.settings().database())));
            changes.add(new Alteration.Unclaim(ANY_PIPELINE, Optional.empty()));
        }
        return changes;
    }

    private static List<String> sqlOf(List<Alteration> changes) {
        return changes.stream().map(Alteration::sql).collect(Collectors.toCollection(ArrayList::new));
    }

    private static List<String> inDatabase(State state, List<String> script) {
        if (!script.isEmpty()) {
            script.add(0, "use " + quote(state.settings().database()) + ";");
        }
        return script;
    }

    private State state() {
        return server.with(connection -> {
            SqlServerCatalog catalog = new SqlServerCatalog(connection);
            List<SourceTable> tables = TableSelection.select(spec, catalog);
            Map<TableName, Long> wanted = new LinkedHashMap<>();
            tables.stream()
                    .filter(SourceTable::isTracked)
                    .map(table -> table.relation().orElseThrow())
                    .forEach(table -> wanted.put(table, catalog.idOf(table)));
            return new State(
                    connection.settings(),
                    connection.retention(),
                    Identity.of(connection, spec.database().address()).showsRestores(),
                    tables,
                    wanted,
                    connection.trackedTables().keySet(),
                    wanted.keySet().stream()
                            .filter(table -> !connection.mayViewChanges(table))
                            .toList(),
                    catalog.namesById(),
                    connection.claims(),
                    ReadAccess.of(connection, tables, catalog::selection),
                    connection.protections("").isPresent(),
                    EventStream.of(connection, owner, spec, catalog, tables));
        });
    }

    private void run(List<Alteration> changes) {
        try (ServerConnection connection = server.connect()) {
            changes.forEach(connection::alter);
        }
    }
}
