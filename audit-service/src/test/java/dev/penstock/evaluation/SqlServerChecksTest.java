package dev.penstock.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.check.Queries;
import dev.penstock.check.Rule;
import dev.penstock.check.RunTables;
import dev.penstock.check.Scope;
import dev.penstock.check.Severity;
import dev.penstock.check.Tolerance;
import dev.penstock.check.kind.DbtTest;
import dev.penstock.check.kind.Keys;
import dev.penstock.check.kind.Kinds;
import dev.penstock.check.kind.NotEmptied;
import dev.penstock.check.kind.NotNull;
import dev.penstock.check.kind.PastVersions;
import dev.penstock.check.kind.References;
import dev.penstock.check.kind.SnapshotSizes;
import dev.penstock.check.kind.SqlQuery;
import dev.penstock.ledger.Audits;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.FabricSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.KeyMatch;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.testkit.Golden;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.testkit.fabric.FabricPeer;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.fabric.FabricDialect;
import dev.penstock.warehouse.fabric.FabricSite;
import dev.penstock.warehouse.sqlserver.Collations;
import dev.penstock.warehouse.sqlserver.SqlServerDialect;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writes down the T-SQL of every kind of check, by each of its routes, for review and for CI's parser. */
class SqlServerChecksTest {
    private static final Pipeline PIPELINE = TestPipelines.read("name: sales\n" + TestPipelines.UNUSED_SOURCE + """
            checks:
              orders:
                - not_null: [id, status]
                - {expression: total >= 0, where: "status = 'paid'"}
                - expression: {sql: total < (select 1000), allow_null: true}
                - unknown_member: {column: id}
                - accepted_values: {column: status, values: [open, "it's"]}
                - range: {column: day, min: 2020-01-01, max: 2030-01-01}
                - range: {column: status, min: 0, max: 20}
                - range: {column: status, min: 2020-01-01}
                - pattern: {column: status, like: "[a-z]%"}
                - length: {column: status, min: 1, max: 9}
                - {unique: [status], where: id > 0}
                - references: {columns: [id], table: log, to: [id]}
                - references: {columns: [id, status], table: log, to: [id, status], allow_null: false}
                - no_overlap: {from: day, to: day, per: [status]}
                - {unchanged: published, where: id < 100}
                - unchanged: {pin: later}
                - sql: with c as (select id from {{ changed('orders') }}) select c.id from c join {{ published('log') }} p on p.id = c.id
                  where: id > 0
                - {row_count: {min: 1}, where: id > 0}
                - {row_count_change: {max_drop: 10%}, where: id > 0}
                - deleted_share: {max: 5%}
                - freshness: {column: day, max_age: 1d}
                - aggregate: {of: sum(total), min: 0}
                - aggregate: {query: "select max(id) from {{ ref('log') }}", min: 0}
                - equal_aggregates: {of: sum(total), table: log, to_where: id > 0}
                - reconcile: {sum: [id, total]}
                - anomaly: {of: avg(total)}
              log:
                - deleted_share: {max: 5%}
            """);

    private RawSchema raw;
    private final Set<String> statements = new java.util.concurrent.ConcurrentSkipListSet<>();

    @Test
    void everyStatementIsInTheGoldenFile() {
        Golden.check("checks", statementsIn(new SqlServerDialect()));
    }

    @Test
    void andAsFabricGetsIt() {
        try (FabricPeer peer = new FabricPeer()) {
            FabricSpec unused = new FabricSpec(peer.identity(), "Finance", "finance_wh", Optional.empty());
            Golden.check("fabric-checks", statementsIn(new FabricDialect(new FabricSite(DatabaseSpec.of(unused)))));
        }
    }

    private Set<String> statementsIn(Dialect dialect) {
        raw = new RawSchema(dialect, "sales_raw");
        Stream<Check> declared = PIPELINE.checks().stream()
                .map(spec -> check(spec.table(), spec.rule(), spec.where().orElse(null)));
        List<Check> checks = Stream.concat(
                        declared,
                        Stream.of(
                                check("orders", new Keys(List.of("id")), null),
                                check("log", new Keys(List.of("id", "status")), null),
                                check(
                                        "orders",
                                        new References(
                                                List.of("id", "status"),
                                                "log",
                                                List.of("id", "status"),
                                                true,
                                                KeyMatch.of(
                                                        List.of(
                                                                List.of(),
                                                                Collations.ignoredBy("SQL_Latin1_General_CP1_CI_AS")),
                                                        true)),
                                        null),
                                check("orders", new PastVersions(new NotNull(List.of("status"))), "id > 0"),
                                check("orders_snapshots", new SnapshotSizes(), null),
                                check(
                                        "orders",
                                        new DbtTest(
                                                SqlTemplate.parse("select id from {{ ref('orders') }}"),
                                                "count(*)",
                                                "!= 0",
                                                "> 5"),
                                        null),
                                check("orders", new NotEmptied(), null)))
                .toList();
        assertThat(checks.stream().<Class<?>>map(check -> check.rule().getClass()))
                .hasSameElementsAs(Kinds.all());
        Manifest manifest = manifest(7, 4, checks);
        // The published run lacks a column, as after a schema change.
        RunTables tables = new RunTables(
                dialect,
                manifest.rows(raw, 7),
                Optional.of(manifest(5, 3, checks).rows(raw, 5)),
                Map.of("later", manifest(9, 4, checks).rows(raw, 9)));

        for (boolean changedRows : List.of(false, true)) {
            List<Planned> plans = checks.stream()
                    .map(check -> plan(manifest, tables, check, changedRows))
                    .toList();
            Run run = new Run(7, RunState.LOADED, null, Instant.EPOCH, Instant.EPOCH, "");
            for (CheckResult result : new Evaluation(
                            new AuditPlan("sales", run, Instant.EPOCH, manifest, tables, plans, 0), new Recorder())
                    .results()) {
                assertThat(result.status()).as(result.toString()).isNotEqualTo(CheckResult.Status.ERROR);
                Stream.ofNullable(result.rowsSql())
                        .map(rows -> raw.dialect().limit(rows, 5))
                        .forEach(statements::add);
                Stream.ofNullable(result.trace().hashesSql()).forEach(statements::add);
            }
        }

        return statements;
    }

    private static Check check(String table, Rule rule, String where) {
        List<BigDecimal> totals = List.of(BigDecimal.ONE, BigDecimal.ONE, BigDecimal.ONE);
        return new Check(
                table + " " + rule + " " + where, table, rule, where, Tolerance.NONE, Severity.ERROR, 1000, totals);
    }

    private static Planned plan(Manifest manifest, RunTables tables, Check check, boolean changedRows) {
        Basis basis = new Basis(manifest, check);
        Optional<Audits.Clean> clean = Optional.of(new Audits.Clean("", 6, "other revisions", 1))
                .filter(run -> changedRows && basis.followsChanges());
        boolean accepted = changedRows && (check.rule() instanceof Keys || check.rule() instanceof SqlQuery);
        return new Planned(
                check,
                new Scope(tables, check.table(), check.where()),
                basis,
                clean,
                accepted ? List.of("a decision") : List.of(),
                List.of());
    }

    private static Manifest manifest(long run, int columnCount, List<Check> checks) {
        List<StoredColumn> columns = columns("id integer", "status varchar(10)", "total decimal(10,2)", "day date")
                .subList(0, columnCount);
        List<StoredColumn> versions = new ArrayList<>(columns);
        versions.addAll(columns("validfrom date", "validto date", "isactive boolean", "hashdiff varchar(64)"));
        List<LoadedTable> tables = Stream.of(
                        new Shape("orders", columns, List.of("id")),
                        new Shape("log", columns, List.of()),
                        new Shape("orders_history", versions, List.of("id", "validfrom")),
                        new Shape(
                                "orders_snapshots",
                                columns("snapshot_date date", "row_count bigint"),
                                List.of("snapshot_date")))
                .map(shape -> new LoadedTable(shape, List.of(), "recipe", "revision " + run, 1, RowChanges.NONE, null))
                .toList();
        return new Manifest(tables, checks, null);
    }

    private static List<StoredColumn> columns(String... definitions) {
        return Stream.of(definitions)
                .map(column -> column.split(" ", -1))
                .map(parts -> new StoredColumn(parts[0], ColumnType.parse(parts[1]), parts[0]))
                .toList();
    }

    /** It runs nothing. Every count is 1, which leads each check down its longest path. */
    private final class Recorder implements Evaluation.Access, Queries {
        @Override
        public <T> T query(Duration limit, Function<Queries, T> work) {
            return work.apply(this);
        }

        @Override
        public List<Long> counts(String query) {
            statements.add(query);
            return Collections.nCopies(100, 1L);
        }

        @Override
        public List<Optional<String>> values(String query) {
            statements.add(query);
            return List.of(Optional.of("1"));
        }

        @Override
        public Optional<Instant> instant(String query, ColumnType type, ZoneId zone) {
            statements.add(query);
            return Optional.of(Instant.EPOCH);
        }

        @Override
        public void expectNoIndex() {}

        @Override
        public List<Column> describe(String query) {
            return List.of(new Column("id", ColumnType.of(ColumnType.Kind.INTEGER)));
        }
    }
}
