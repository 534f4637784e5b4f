package dev.penstock.loader.quarantine;

import static dev.penstock.table.QuarantineNames.CAUSE;
import static dev.penstock.table.QuarantineNames.CHECK;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.RowRule;
import dev.penstock.check.RunTables;
import dev.penstock.check.Scope;
import dev.penstock.check.Severity;
import dev.penstock.check.kind.Keys;
import dev.penstock.check.kind.References;
import dev.penstock.evaluation.AcceptanceSql;
import dev.penstock.evaluation.Basis;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.LookUp;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.QuarantinePlan;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.DatabaseException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides, in one transaction, which keys are held back. A key only ever moves one way, so this ends: from the source's
 * row, to its last verified version, to no row.
 */
final class Sorting {
    /** How much a failing row is to blame: it is new in what the check reads, has changed otherwise, or is neither. */
    private static final int NEW = 1;

    private static final int CHANGED = 2;
    private static final int OLD = 3;

    private static final Column BLAME = new Column("_penstock_blame", ColumnType.BIGINT);
    private static final Column WAS_HELD = new Column("_penstock_was_held", ColumnType.BIGINT);
    private static final Column VERIFIED = new Column("_penstock_verified", ColumnType.BIGINT);

    /** One table's keys that are held back, with the numbers of their check and cause; and those of them that get no row. */
    private record Held(QuarantinedTable table, Staged keys, Staged leftOut) {}

    private final RunDraft draft;
    private final Scratch scratch;
    private final Sql sql;
    private final Map<String, QuarantinedTable> tables;
    private final List<Check> checks;
    private final List<Decision> acceptances;
    private final Map<String, Held> held = new HashMap<>();
    private final Set<String> holding = new HashSet<>();
    private final Set<Check> asked = new HashSet<>();

    /** @param checks the cheap ones first, so that the others meet fewer failing rows */
    Sorting(
            RunDraft draft,
            Scratch scratch,
            Map<String, QuarantinedTable> tables,
            List<Check> checks,
            List<Decision> acceptances) {
        this.draft = draft;
        this.scratch = scratch;
        this.sql = new Sql(draft.raw().dialect());
        this.tables = tables;
        this.checks = checks;
        this.acceptances = acceptances;
    }

    static List<String> acceptancesOf(Check check, List<Decision> all) {
        return all.stream()
                .filter(decision -> check.name().equals(decision.subject()))
                .map(Decision::id)
                .toList();
    }

    void run() {
        tables.keySet().forEach(draft::putBack);
        List<LoadedTable> landed = tables.keySet().stream()
                .map(name -> draft.find(name).orElseThrow())
                .toList();
        Map<String, String> keyless = new HashMap<>();
        for (Check check : checks) {
            if (check.rule() instanceof Keys
                    && check.severity() == Severity.QUARANTINE
                    && requireNonNull(tables.get(check.table())).takeKeyless(scratch)) {
                keyless.put(check.table(), check.name());
            }
        }
        NavigableSet<Integer> owed =
                IntStream.range(0, checks.size()).boxed().collect(Collectors.toCollection(TreeSet::new));
        while (!owed.isEmpty()) {
            sortOut(requireNonNull(owed.pollFirst()))
                    .ifPresent(moved -> IntStream.range(0, checks.size())
                            .filter(number -> read(checks.get(number)).contains(moved))
                            .forEach(owed::add));
        }
        for (QuarantinedTable table : tables.values()) {
            Optional<Held> own =
                    Optional.of(table.name()).filter(holding::contains).map(this::heldOf);
            table.settleReturned(scratch, own.map(Held::keys));
            table.record(scratch, own.map(this::outcomeOf), Optional.ofNullable(keyless.get(table.name())));
        }
        landed.forEach(draft::noteQuarantined);
    }

    private QuarantinedTable.Outcome outcomeOf(Held own) {
        return new QuarantinedTable.Outcome(
                "(select %s, %s as %s, %s as %s from %s h)"
                        .formatted(
                                sql.list("h", own.table().key()),
                                named(CHECK),
                                CHECK.name(),
                                named(CAUSE),
                                CAUSE.name(),
                                own.keys().name()),
                own.leftOut());
    }

    private Scope scopeOf(Check check, Manifest manifest) {
        return new Scope(
                new RunTables(sql.dialect(), manifest.rows(draft.raw(), draft.id()), Optional.empty(), Map.of()),
                check.table(),
                check.where());
    }

    private static List<String> read(Check check) {
        return Stream.concat(Stream.of(check.table()), QuarantinePlan.parentOf(check).stream())
                .toList();
    }

    private String named(Column number) {
        return IntStream.range(0, checks.size())
                .mapToObj(i ->
                        " when " + i + " then " + sql.constant(checks.get(i).name(), ColumnType.TEXT))
                .collect(joining("", "case h." + number.name(), " end"));
    }

    private Held heldOf(String name) {
        return held.computeIfAbsent(name, any -> {
            QuarantinedTable table = requireNonNull(tables.get(name));
            return new Held(
                    table,
                    scratch.empty(Sql.joined(table.key(), List.of(number(CHECK), number(CAUSE)))),
                    scratch.empty(table.key()));
        });
    }

    private static Column number(Column reason) {
        return new Column(reason.name(), ColumnType.BIGINT);
    }

    /** Returns the table in which it has moved rows, if it has. */
    private Optional<String> sortOut(int number) {
        Check check = checks.get(number);
        // Another check's failures hold the run, unless quarantine itself has brought them about.
        if (check.severity() != Severity.QUARANTINE && read(check).stream().noneMatch(holding::contains)) {
            return Optional.empty();
        }
        Optional<Staged> failing = failing(check).filter(rows -> rows.rows() > 0);
        if (failing.isEmpty()) {
            return Optional.empty();
        }
        Held own = heldOf(check.table());
        Optional<References> references = check.rule() instanceof References rule && tables.containsKey(rule.table())
                ? Optional.of(rule)
                : Optional.empty();
        if (references.isPresent() && keepDeletedParents(number, references.get(), failing.get(), own)) {
            return Optional.of(references.get().table());
        }
        Staged blamed = sql.dialect().lookingUp(scratch.session(), () -> blame(check, references, failing.get(), own));
        if (blamed.rows() == 0) {
            return Optional.empty();
        }
        // Where rows fail each other, the newest give way first, so the one that readers have can stay.
        boolean mutual = !(check.rule() instanceof RowRule || check.rule() instanceof References);
        String chosen = " from %s b where %s"
                .formatted(
                        blamed.name(),
                        mutual ? "b.%s = (select min(%1$s) from %s)".formatted(BLAME.name(), blamed.name()) : "1 = 1");
        String key = sql.list("b", own.table().key());
        own.table()
                .setAside(
                        scratch,
                        scratch.stage(
                                own.table().key(), "select %s%s and b.%s = 0".formatted(key, chosen, WAS_HELD.name())));
        scratch.add(
                own.keys(),
                "select %s, %d, coalesce(b.%s, %2$d)%s and b.%s = 0"
                        .formatted(key, number, CAUSE.name(), chosen, WAS_HELD.name()));
        scratch.add(
                own.leftOut(),
                "select %s%s and (b.%s = %d or b.%s = 0)".formatted(key, chosen, BLAME.name(), OLD, VERIFIED.name()));
        takeBack(own, scratch.stage(own.table().key(), "select " + key + chosen));
        return Optional.of(check.table());
    }

    private void takeBack(Held own, Staged keys) {
        holding.add(own.table().name());
        own.table().takeBack(scratch, keys, own.leftOut());
    }

    /** Empty if nothing that it reads has changed. */
    private Optional<Staged> failing(Check check) {
        Manifest manifest = draft.soFar(List.of());
        QuarantinedTable table = requireNonNull(tables.get(check.table()));
        FailingRowsRule rule = (FailingRowsRule) check.rule();
        Basis basis = new Basis(manifest, check);
        boolean byChanges = basis.followsChanges()
                && read(check).stream()
                        .flatMap(name -> Stream.ofNullable(tables.get(name)))
                        .allMatch(QuarantinedTable::goesByChanges);
        if (byChanges && read(check).stream().noneMatch(draft::hasChanged)) {
            return Optional.empty();
        }
        Dialect dialect = sql.dialect();
        Scope scope = scopeOf(check, manifest);
        if (byChanges && rule.matchesLoosely()) {
            if (scratch.session().count(scope.count(rule.failingRowsAfter(scope, draft.id() - 1))) == 0) {
                return Optional.empty();
            }
            byChanges = false;
        }
        // Once the source's rows have been judged, only the versions that are kept in their place can fail anew.
        boolean onlyKept = check.severity() != Severity.QUARANTINE || !asked.add(check);
        String rows;
        if (onlyKept && rule instanceof RowRule single) {
            rows = scope.select("*", table.rowsOf(heldOf(check.table()).keys()), single.failure(scope));
        } else if (!byChanges) {
            rows = rule.failingRows(scope);
        } else if (rule instanceof RowRule single) {
            rows = scope.select("*", scope.addedAfter(draft.id() - 1), single.failure(scope));
        } else if (onlyKept
                && rule instanceof References references
                && !holding.contains(references.table())
                && !rule.matchesLoosely()) {
            rows = references.orphansAmong(
                    scope, table.rowsOf(heldOf(check.table()).keys()));
        } else {
            rows = rule.failingRowsAfter(scope, draft.id() - 1);
        }
        List<String> accepted = acceptancesOf(check, acceptances);
        String query = accepted.isEmpty()
                ? rows
                : AcceptanceSql.forTableRows(scope, rule, rows)
                        .withoutAccepted(draft.records().pipeline(), accepted);
        try {
            Supplier<Staged> staging = () -> scratch.stage(table.columns(), query);
            return Optional.of(
                    byChanges && LookUp.of(check, manifest).stream().allMatch(LookUp::isIndexed)
                            ? dialect.lookingUp(scratch.session(), staging)
                            : dialect.scanning(scratch.session(), staging));
        } catch (DatabaseException e) {
            throw e.within("check " + check.name());
        }
    }

    /** Each failing key that this check may move, once. */
    private Staged blame(Check check, Optional<References> references, Staged failing, Held own) {
        QuarantinedTable table = own.table();
        List<Column> key = table.key();
        List<Column> read = table.columns().stream()
                .filter(column -> key.contains(column) || ((FailingRowsRule) check.rule()).reads(column.name()))
                .toList();
        String unverified = sql.of("v", key.get(0).name()) + " is null";
        String wasHeld = "h." + CHECK.name() + " is not null";
        String cause = references.isPresent() ? "min(p." + CAUSE.name() + ")" : sql.nothing(ColumnType.BIGINT);
        String query = """
            select %s,
              case when max(case when %s then 1 else 0 end) = 1 then %d
                   when min(case when %s or not (%s) then 0 else 1 end) = 0 then %d
                   when min(case when %s then 1 else 0 end) = 0 or %s > 1 then %d else %3$d end,
              max(case when %2$s then 1 else 0 end), max(case when %4$s then 0 else 1 end), %s
            from %s f left join %s h on %s left join %s v on %s %s
            where not %s group by %1$s""".formatted(
                        sql.list("f", key),
                        wasHeld,
                        OLD,
                        unverified,
                        sql.dialect().identical("f", "v", read),
                        NEW,
                        sql.dialect().identical("f", "v", table.columns()),
                        sql.dialect().count("*"),
                        CHANGED,
                        cause,
                        failing.name(),
                        own.keys().name(),
                        table.sameKey("f", "h"),
                        table.verifiedRows(),
                        table.sameKey("f", "v"),
                        references.map(this::heldParents).orElse(""),
                        table.lacksKey("f"));
        String ours = " having max(case when %s then 1 else 0 end) = 1".formatted(wasHeld)
                + (references.isPresent() ? " or " + cause + " is not null" : "");
        return scratch.stage(
                Sql.joined(key, List.of(BLAME, WAS_HELD, VERIFIED, number(CAUSE))),
                query + (check.severity() == Severity.QUARANTINE ? "" : ours));
    }

    /** A join of {@code f} to the cause for which its parent is held back. */
    private String heldParents(References rule) {
        Held parent = heldOf(rule.table());
        String to = rule.to().stream().map(column -> sql.of("l", column)).collect(joining(", "));
        return "left join (select %s, min(k.%s) as %2$s from %s k join %s l on %s group by %1$s) p on %s"
                .formatted(
                        to,
                        CAUSE.name(),
                        parent.keys().name(),
                        parent.table().takenRows(scratch),
                        parent.table().sameKey("k", "l"),
                        refersTo(rule, "p"));
    }

    private String refersTo(References rule, String parent) {
        return IntStream.range(0, rule.to().size())
                .mapToObj(i -> sql.of("f", rule.columns().get(i)) + " = "
                        + sql.of(parent, rule.to().get(i)))
                .collect(joining(" and "));
    }

    /** A delete waits while a version that is kept refers to the row. Returns whether one has to. */
    private boolean keepDeletedParents(int number, References rule, Staged failing, Held child) {
        Held parent = heldOf(rule.table());
        QuarantinedTable table = parent.table();
        String key = sql.list("p", table.key());
        Staged needed = sql.dialect()
                .lookingUp(
                        scratch.session(),
                        () -> scratch.stage(parent.keys().columns(), """
            select %s, %d, min(h.%s) from %s f join %s h on %s join %s p on %s
            where not %s and not %s group by %1$s""".formatted(
                                        key,
                                        number,
                                        CAUSE.name(),
                                        failing.name(),
                                        child.keys().name(),
                                        child.table().sameKey("f", "h"),
                                        table.verifiedRows(),
                                        refersTo(rule, "p"),
                                        Sql.exists(table.openRows(), "l", table.sameKey("l", "p")),
                                        Sql.exists(parent.keys().name(), "k", table.sameKey("k", "p")))));
        if (needed.rows() > 0) {
            scratch.add(parent.keys(), "select * from " + needed.name());
            takeBack(parent, needed);
        }
        return needed.rows() > 0;
    }
}
