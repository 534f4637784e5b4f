package dev.penstock.warehouse.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.store.RawSchema;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.TableName;
import dev.penstock.testkit.Golden;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Locks;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.SharedLocks;
import dev.penstock.warehouse.dialect.Views;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.jdbc.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The statements that the dialect sends, which needs no server. */
class SqlServerStatementsTest {
    private static final TableName VIEW = new TableName("sales", "orders");
    private static final List<Column> ORDER = columns("integer", "varchar(20)");
    private static final List<Column> EVERY_TYPE = columns(
            "boolean",
            "smallint",
            "integer",
            "bigint",
            "decimal(19,4)",
            "real",
            "double",
            "char(3)",
            "varchar",
            "binary(8)",
            "date",
            "time(7)",
            "timestamp(3)",
            "timestamptz(6)",
            "uuid",
            "json",
            "postgres:inet");

    private final Transcript transcript = new Transcript();
    private final Session session = transcript.open();
    private final Dialect dialect = Transcript.dialect();
    private final RawSchema raw = new RawSchema(dialect, "sales_raw");

    private static List<Column> columns(String... types) {
        return Stream.of(types)
                .map(ColumnType::parse)
                .map(type -> new Column(type.kind().name().toLowerCase(Locale.ROOT), type))
                .toList();
    }

    @AfterEach
    void disconnect() {
        session.close();
        transcript.close();
    }

    @Test
    void versionedTables() {
        transcript
                .answer("sys.columns")
                .answer(
                        "sys.columns",
                        List.of("_penstock_added", "bigint", 8, 19, 0),
                        List.of("integer", "int", 4, 10, 0))
                .answer(
                        "sys.columns",
                        List.of("integer", "int", 4, 10, 0),
                        List.of("varchar", "nvarchar", 80, 0, 0),
                        List.of("_penstock_added", "bigint", 8, 19, 0),
                        List.of("_penstock_removed", "bigint", 8, 19, 0))
                .answer("sys.schemas", List.of(0))
                .answer("sys.tables")
                .answer("sys.indexes")
                .answer("select top")
                .answer("select top", List.of(1))
                .answer("count_big", List.of(0, 0, 0));
        List<String> key = List.of("integer", "varchar");
        raw.prepare(session, "orders", ORDER.subList(0, 1), List.of());
        VersionedTable table = raw.table(raw.prepare(session, "orders", ORDER, key));
        TableWriter writer = new TableWriter(session, table, 2, 1);

        writer.compare("with one as (select 1 as n) select n as [integer], 'a' as [varchar] from one");
        writer.compare("select 1 as [integer], 'a' as [varchar]");
        writer.delta(key, Rows.of(List.of()));
        writer.compareByKey("select 1 as [integer], 'a' as [varchar]");
        writer.index(List.of(key));
        dialect.tables().constrain(session, VIEW, key, key);
        writer.countOpenRows();
        table.changes().count(session, 1, 2);
        raw.table(new Shape("orders", table.shape().columns(), List.of()))
                .changes()
                .count(session, 1, 2);
        raw.table(new Shape("orders", table.shape().columns(), List.of("integer")))
                .changes()
                .count(session, 1, 2);
        raw.tableNames(session, name -> true);
        raw.deleteVersionsBetween(session, "orders", 1, 4);
        raw.drop(session, "orders");

        List<String> statements = new ArrayList<>(transcript.statements());
        statements.addAll(List.of(
                table.rowsAt(2),
                table.rowsAt("(select run_id from dq.pointer)"),
                table.changes().added(1, 2),
                table.changes().removed(1, 2)));
        Golden.check("versioned-tables", statements);
    }

    @Test
    void everyTypeAndOperation() {
        transcript.answer("select top (0)");
        dialect.tables().create(session, new TableName("sales_raw", "odd ]name'"), EVERY_TYPE);
        dialect.tables().describe(session, "select 1 as one");

        List<String> statements = new ArrayList<>(transcript.statements());
        Stream.of(
                        dialect.rowHash("t", EVERY_TYPE),
                        dialect.length("t.note"),
                        dialect.widened("t.n", ColumnType.BIGINT),
                        dialect.widened("t.n", ColumnType.parse("real")),
                        dialect.literal("it's", ColumnType.TEXT),
                        dialect.literal("2025-03-30 02:30:00+00", ColumnType.parse("timestamptz")),
                        dialect.literal("\\x00ff", ColumnType.parse("binary")))
                .forEach(expression -> statements.add("select " + expression + " from t"));
        statements.add("select 1 from s, t where " + dialect.identical("s", "t", EVERY_TYPE));
        statements.add(dialect.limit("with a (n) as (select 1), b as (select n from a) select n from b order by n", 5));
        statements.add(dialect.over("select n from t order by n", inner -> "select count(*) from " + inner));
        Golden.check("types-and-operations", statements);
    }

    @Test
    void viewsAndRights() {
        transcript
                .answer("dm_sql_referencing_entities", List.of("reports", "mine"))
                .answer("dm_sql_referencing_entities", List.of("reports", "mine"))
                .answer("dm_sql_referencing_entities")
                .answer("dm_sql_referenced_entities", List.of("salary"))
                .answer("sys.database_permissions", List.of("orders", "salary"))
                .answer("database_principal_id", List.of(1))
                .answer("sys.views");
        Views views = dialect.views();
        String query = "select 1 as id";

        views.namesIn(session, "sales");
        views.create(session, VIEW, query);
        views.dependents(session, VIEW, List.of("salary"));
        views.replace(session, VIEW, List.of(), query);
        views.grant(session, "staff", "sales", List.of("orders"));
        views.revoke(session, "staff", "sales", List.of("orders"));
        views.drop(session, VIEW);

        session.execute(AdHocQuery.of("select count(*) from orders", "sales", List.of("orders", "lines")));

        Golden.check("views-and-rights", transcript.statements());
    }

    @Test
    void aNewLoaderDoesNotGoOnWhileItsPredecessorsRangesAreBeingWritten() {
        transcript.answer("sp_getapplock", List.of(-1));
        SharedLocks locks = (SharedLocks) dialect.locks().orElseThrow();

        assertThatThrownBy(() -> locks.awaitHelpers(session, "sales load"))
                .isInstanceOfSatisfying(
                        DatabaseException.class, e -> assertThat(e.fault()).isEqualTo(Fault.LOCK_TIMEOUT));
    }

    @Test
    void sessionsAndLocks() {
        transcript
                .answer("sys.databases", List.of("dw", false, 0))
                .answer("sp_getapplock", List.of(0))
                .answer("dm_tran_locks", List.of(57));
        Locks locks = dialect.locks().orElseThrow();

        session.beginSnapshot();
        locks.waitOnlyBriefly(session);
        ((SharedLocks) locks).join(session, "sales load");
        session.rollBack();
        locks.tryLock(session, "sales load");
        locks.endHolder(session, "sales load");
        locks.unlock(session, "sales load");
        String refusal = catchThrowable(() -> RowVersioning.require(session)).getMessage();

        List<String> statements = new ArrayList<>(transcript.statements());
        refusal.lines().filter(line -> line.endsWith(";")).forEach(statements::add);
        Golden.check("sessions-and-locks", statements);
    }

    @Test
    void aDatabaseWithoutReadCommittedSnapshotIsRefusedWithTheStatementThatTurnsItOn() {
        transcript
                .answer("sys.databases", List.of("d]w", false, 1))
                .answer("sys.databases", List.of("master", false, 1))
                .answer("sys.databases", List.of("dw", true, 1));

        try (Database database = transcript.requiring(RowVersioning::require)) {
            assertThatThrownBy(database::open)
                    .hasMessageContaining(
                            "alter database [d]]w] set read_committed_snapshot on with rollback immediate;")
                    .hasMessageNotContaining("allow_snapshot_isolation");
            assertThatThrownBy(database::open).hasMessageContaining("databaseName");
            database.open().close();
            database.open().close();
        }
        assertThat(transcript.statements())
                .filteredOn(sql -> sql.contains("sys.databases"))
                .hasSize(3);
    }

    @Test
    void aViewThatIsDeniedToAReaderIsNeitherGrantedNorRevoked() {
        transcript
                .answer("sys.database_permissions", Arrays.asList("salary", null))
                .answer("database_principal_id", List.of(1));

        dialect.views().grant(session, "staff", "sales", List.of("salary", "orders"));
        dialect.views().revoke(session, "staff", "sales", List.of("salary", "orders"));

        assertThat(transcript.statements())
                .filteredOn(sql -> sql.contains("[staff]"))
                .containsExactly(
                        "grant select on [sales].[orders] to [staff]",
                        "revoke select on [sales].[orders] from [staff]");
    }

    @Test
    void anIndexLeavesOutWhatItCannotHoldAndClustersOnlyANewTable() {
        transcript
                .answer("sys.indexes")
                .answer("sys.columns", List.of("note", "nvarchar", -1, 0, 0), List.of("id", "int", 4, 10, 0))
                .answer("select top")
                .answer("select top", List.of(1));

        for (List<String> key : List.of(List.of("note"), List.of("note", "id"), List.of("id"))) {
            dialect.tables().index(session, VIEW, key, Optional.empty());
        }

        assertThat(transcript.statements())
                .filteredOn(sql -> sql.startsWith("create"))
                .map(sql -> sql.replaceFirst(" index .* on ", " on "))
                .containsExactly(
                        "create clustered on [sales].[orders] ([id])",
                        "create nonclustered on [sales].[orders] ([id])");
        Golden.check("indexes", transcript.statements());
    }
}
