package dev.penstock.warehouse.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.pipeline.AzureCloud;
import dev.penstock.store.PlainCopy;
import dev.penstock.store.RawSchema;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.testkit.Golden;
import dev.penstock.warehouse.dialect.Denials;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.Staging;
import dev.penstock.warehouse.dialect.Views;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.sqlserver.Transcript;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The statements that the dialect sends, which needs no server. */
class FabricStatementsTest {
    private static final TableName VIEW = new TableName("sales", "orders");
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
            "timestamptz(7)",
            "uuid",
            "json",
            "postgres:inet");

    private final SQLException refusal = new SQLException("Principal could not be found", "S0001", 33134);

    private final PeerSite fabric = new PeerSite();
    private final Transcript transcript = new Transcript(fabric.driver());
    private final Session session = transcript.open();
    private final List<String> notices = new ArrayList<>();
    private final Dialect dialect = new FabricDialect(fabric.site, notices::add);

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
        fabric.close();
    }

    @Test
    void versionedTables() {
        transcript
                .answer("sys.columns")
                .answer(
                        "sys.columns",
                        List.of("_penstock_added", "bigint", 8, 19, 0),
                        List.of("integer", "int", 4, 10, 0))
                .answer("sys.schemas", List.of(0))
                .answer("sys.tables")
                .answer("select top")
                .answer("select top", List.of(1))
                .answer("collation_name", List.of("Latin1_General_100_BIN2_UTF8"))
                .answer("count_big", List.of(0, 0, 0));
        RawSchema raw = new RawSchema(dialect, "sales_raw");
        List<Column> order = columns("integer", "varchar(20)");
        List<String> key = List.of("integer", "varchar");
        session.beginSnapshot();
        raw.prepare(session, "orders", order.subList(0, 1), List.of());
        VersionedTable table = raw.table(raw.prepare(session, "orders", order, key));
        TableWriter writer = new TableWriter(session, table, 2, 1);

        writer.compare("with one as (select 1 as n) select n as [integer], 'a' as [varchar] from one");
        writer.compare("select 1 as [integer], 'a' as [varchar]");
        writer.delta(key, Rows.of(List.of(new String[] {"1", "a", TableWriter.PRESENT}, new String[] {
            "2", "b", TableWriter.GONE
        })));
        writer.compare(Rows.of(List.of(new String[] {"1", null}, new String[] {null, "b"})));
        writer.compare(Rows.of(List.of()));
        writer.index(List.of(key));
        table.changes().count(session, 1, 2);
        raw.tableNames(session, name -> true);
        raw.deleteVersionsBetween(session, "orders", 1, 4);
        raw.drop(session, "orders");

        Golden.check("fabric-versioned-tables", transcript.statements());
    }

    @Test
    void partsPlainCopiesAndOtherToolsTables() {
        transcript
                .answer("sys.database_permissions")
                .answer("sys.indexes")
                .answer("sys.foreign_keys")
                .answer("sys.objects")
                .answer("sql_expression_dependencies")
                .answer("sys.columns", List.of("code", "varchar", 80, 0, 0))
                .answer("select top (0)")
                .answer("select top", List.of(1))
                .answer("select count_big", List.of(1, 0))
                .answer("select count_big", List.of(1, 1));
        Shape shape = new Shape(
                "orders", List.of(new StoredColumn("code", ColumnType.parse("varchar(20)"), "code")), List.of("code"));
        VersionedTable table = new RawSchema(dialect, "sales_raw").table(shape);
        TableWriter writer = new TableWriter(session, table, 2, 1);
        PlainCopy copy = new PlainCopy(session, table, VIEW, shape.visibleColumns());

        writer.beginParts();
        writer.addPart(Rows.of(List.<String[]>of(new String[] {"a"})));
        writer.endParts();
        copy.empty();
        copy.fill(1);
        copy.bring(1, 3);
        copy.bring(3, 2);
        dialect.alterations().replaceColumns(session, VIEW, List.of("code"), shape.visibleColumns());
        Denials denials = dialect.alterations().denials().orElseThrow();
        denials.in(session, "sales");
        denials.set(session, "sales", new Denials.Denial("orders", "code", "SELECT", "staff"));
        dialect.userTables().holdStill(session, dialect.userTables().entries(session));
        dialect.userTables().describe(session, Set.of(VIEW));

        Golden.check("fabric-other-tables", transcript.statements());
    }

    @Test
    void everyTypeAndOperation() {
        transcript.answer("select top (0)");
        String table = "[sales_raw].[every]";
        dialect.tables().create(session, new TableName("sales_raw", "every"), EVERY_TYPE);
        dialect.tables().describe(session, "select 1 as one");
        String[] row = {
            "t",
            "-1",
            "2",
            "3",
            "4.5",
            "1.5",
            "1e+300",
            "ab ",
            "it's 日本😀",
            "\\x00ff",
            "0001-01-01",
            "23:59:59.999999",
            "2025-03-30 02:30:00.5",
            "2025-03-30 02:30:00.123456+05:30",
            "6F9619FF-8B86-D011-B42D-00C04FC964FF",
            "{}",
            "::1"
        };
        dialect.tables().write(session, table, EVERY_TYPE, Rows.of(List.of(row, new String[row.length])));

        List<String> statements = new ArrayList<>(transcript.statements());
        Stream.of(
                        dialect.rowHash("t", EVERY_TYPE),
                        dialect.length("t.note"),
                        dialect.widened("t.n", ColumnType.BIGINT),
                        dialect.convert("t.id", ColumnType.parse("uuid")),
                        dialect.convert("t.at", ColumnType.parse("timestamptz(7)")))
                .forEach(expression -> statements.add("select " + expression + " from t"));
        statements.add("select 1 from s, t where " + dialect.identical("s", "t", EVERY_TYPE));
        statements.add(dialect.limit("with a as (select 1 as n) select n from a", 5));
        Golden.check("fabric-types-and-operations", statements);
    }

    @Test
    void manyRowsGoByOneCopyAfterATrial() {
        transcript
                .answer("sys.columns")
                .answer("sys.schemas", List.of(1))
                .answer("select count(*)", List.of(0))
                .answer("count_big", Collections.nCopies(11, 1));
        String[] large = {"x".repeat(200_000)};

        Staging staging =
                dialect.tables().stage(session, new TableName("sales_raw", "notes"), "unused", columns("varchar"));
        staging.add(columns("varchar"), Rows.of(Collections.singletonList(large)));
        staging.discard();

        Golden.check(
                "fabric-copy",
                transcript.statements().stream()
                        .map(sql -> sql.replace(
                                        fabric.peer.url() + "/" + fabric.workspace + "/" + fabric.lakehouse,
                                        AzureCloud.PUBLIC.oneLake() + "/WORKSPACE-ID/LAKEHOUSE-ID")
                                .replaceFirst("\\d+-[0-9a-f-]{36}", "SECOND-UUID")
                                .replaceFirst("trial = \\d+", "trial = 1"))
                        .toList());
    }

    @Test
    void viewsAndRights() {
        transcript
                .answer(
                        "sql_expression_dependencies",
                        List.of("reports", "mine", "select Salary from x"),
                        List.of("reports", "ids", "select id from x"))
                .answer("sql_expression_dependencies", List.of("reports", "mine", "select * from x"))
                .answer("sql_expression_dependencies")
                .answer("class = 3", List.of("SL"))
                .answer("sys.database_permissions")
                .answer("database_principal_id", List.of(1))
                .answer("sys.views");
        Views views = dialect.views();

        views.namesIn(session, "sales");
        views.create(session, VIEW, "select 1 as id");
        assertThat(views.dependents(session, VIEW, List.of("salary")))
                .containsExactly(new TableName("reports", "mine"));
        views.replace(session, VIEW, List.of(), "select 1 as id");
        views.grant(session, "staff", "sales", List.of("orders"));
        views.revoke(session, "staff", "sales", List.of("orders"));
        views.drop(session, VIEW);
        assertThat(notices).isEmpty();
        transcript.refuse("grant select", refusal);
        views.grant(session, "staff", "sales", List.of("orders"));

        List<String> statements = new ArrayList<>(transcript.statements());
        notices.stream()
                .flatMap(String::lines)
                .filter(line -> line.endsWith(";"))
                .forEach(statements::add);
        Golden.check("fabric-views-and-rights", statements);
    }

    @Test
    void aRefusedServicePrincipalRunsItsTransactionAgainAndAsksAnAdminOnce() {
        transcript.answer("sys.database_permissions").refuse("grant select", refusal);
        Runnable publish = () ->
                session.useTransaction(() -> dialect.views().grant(session, "Sales] Team", "sales", List.of("orders")));

        assertThatThrownBy(publish::run)
                .isInstanceOfSatisfying(
                        DatabaseException.class, e -> assertThat(e.fault()).isEqualTo(Fault.CONFLICT));
        publish.run();
        publish.run();

        assertThat(transcript.statements())
                .filteredOn(sql -> sql.startsWith("grant"))
                .hasSize(1);
        assertThatThrownBy(
                        () -> new FabricViews(true, notices::add).grant(session, "nobody", "sales", List.of("orders")))
                .as("a person's mistake")
                .hasMessageContaining("could not be found");
        assertThat(notices).singleElement().asString().endsWith("grant select on schema::[sales] to [Sales]] Team];");
    }
}
