package dev.penstock.testkit.fabric;

import dev.penstock.azure.Azure;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.FabricSpec;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.testkit.ParquetFile;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Alterations;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.dialect.TimeTravel;
import dev.penstock.warehouse.dialect.Views;
import dev.penstock.warehouse.fabric.FabricSite;
import dev.penstock.warehouse.fabric.FabricValues;
import dev.penstock.warehouse.fabric.RowWriter;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.postgres.PostgresDialect;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgConnection;

/**
 * A Fabric warehouse on PostgreSQL. Rows reach it as they reach Fabric: through the real Parquet writer and upload client,
 * to a {@link FabricPeer}, whose files a stand-in for COPY INTO reads with DuckDB. It has no locks and no indexes, and its
 * writers conflict by {@link TableConflicts}.
 */
public final class FabricStandIn implements AutoCloseable {
    private static final String ID = "[0-9a-f-]{36}";
    private static final Pattern FILES = Pattern.compile("/(" + ID + "/" + ID + "/Files/[^*]+/)\\*\\.parquet");

    private final FabricPeer peer = new FabricPeer();
    private final TableConflicts conflicts = new TableConflicts();
    private final Dialect postgres = new PostgresDialect();
    private final Views views = new AutocommitViewsStandIn(postgres.views());
    private final List<String> copied = new CopyOnWriteArrayList<>();
    private final DenialsStandIn denials = new DenialsStandIn();
    private final TestDatabase database;
    private final FabricSite site;
    private volatile UnaryOperator<ParquetFile> misreading = file -> file;
    private volatile boolean copiesTell = true;
    private volatile boolean copiesCommit;

    public FabricStandIn(TestDatabase database, Clock clock) {
        this.database = database;
        peer.addItem(peer.addWorkspace("Finance"), "lakehouses", "staging", Map.of());
        site = new FabricSite(
                DatabaseSpec.of(new FabricSpec(peer.identity(), "Finance", "finance_wh", Optional.of("staging"))),
                new Azure(peer.identity(), pause -> {}),
                clock);
    }

    public Warehouse warehouse(Optional<TimeTravel> timeTravel) {
        return warehouse(timeTravel, RowWriter.MOST_INSERTED_ROWS);
    }

    /** @param mostInsertedRows lowered, it sends small tables by way of Parquet too */
    public Warehouse warehouse(Optional<TimeTravel> timeTravel, int mostInsertedRows) {
        RowWriter writer = new RowWriter(postgres, site.staging(), this::copy, mostInsertedRows);
        Tables tables = Proxies.around(Tables.class, postgres.tables(), (method, arguments, real) -> switch (method) {
            case "write" ->
                writer.write((Session) arguments[0], (String) arguments[1], columns(arguments[2]), (Rows) arguments[3]);
            case "stage" -> writer.stage((Session) arguments[0], (TableName) arguments[1], columns(arguments[3]));
            case "prepareStaging" -> {
                writer.prepareStaging((Session) arguments[0], (TableName) arguments[1], columns(arguments[2]));
                yield null;
            }
            case "rangeWriter" -> Optional.of(writer);
            case "index", "analyze" -> null;
            default -> real.call();
        });
        Dialect dialect = Proxies.around(Dialect.class, postgres, (method, arguments, real) -> switch (method) {
            case "tables" -> tables;
            case "views" -> views;
            case "alterations" ->
                Proxies.around(
                        Alterations.class,
                        postgres.alterations(),
                        (asked, given, own) -> asked.equals("denials") ? Optional.of(denials) : own.call());
            case "locks", "inheritance" -> Optional.empty();
            case "objectionTo" ->
                arguments.length == 2
                        ? FabricValues.objectionTo((String) arguments[0], (ColumnType) arguments[1])
                        : real.call();
            default -> real.call();
        });
        return new Warehouse(new Database("warehouse", database.spec(), conflicts.driver()), dialect, timeTravel);
    }

    private static List<Column> columns(Object argument) {
        return ((List<?>) argument).stream().map(Column.class::cast).toList();
    }

    public FabricPeer peer() {
        return peer;
    }

    public TableConflicts conflicts() {
        return conflicts;
    }

    /** The table of each COPY INTO so far. */
    public List<String> copied() {
        return List.copyOf(copied);
    }

    /** Makes COPY INTO see something else than a file holds. */
    public void misread(UnaryOperator<ParquetFile> change) {
        misreading = change;
    }

    /** Makes DENY fail, or work again. */
    public void refuseDenials(boolean refusing) {
        denials.refuse(refusing);
    }

    /** Makes COPY INTO keep to itself how many rows it loaded. */
    public void copyInSilence() {
        copiesTell = false;
    }

    /** Makes COPY INTO commit at once, even inside a transaction. */
    public void commitEachCopy() {
        copiesCommit = true;
    }

    private long copy(Session session, String table, String url) {
        conflicts.note("copy into " + table + " from " + url);
        copied.add(table);
        if (table.startsWith("pg_temp.")) {
            throw new IllegalStateException("COPY INTO takes only a table of the warehouse, not " + table);
        }
        boolean alone =
                session.jdbc(open -> open.unwrap(PgConnection.class).getTransactionState()) == TransactionState.IDLE;
        Matcher folder = FILES.matcher(url.substring(peer.url().toString().length()));
        if (!folder.matches()) {
            throw new IllegalStateException("COPY INTO takes a lakehouse's files, by ids: " + url);
        }
        if (peer.calls().stream().noneMatch(call -> call.path().startsWith("/v1/"))) {
            throw new IllegalStateException("A service principal must call the REST API before COPY INTO");
        }
        long rows = peer.lake().files().entrySet().stream()
                .filter(file -> file.getKey().startsWith(folder.group(1))
                        && !file.getKey().matches(".*/[_.].*"))
                .mapToLong(file -> load(session, table, misreading.apply(ParquetFile.read(file.getValue()))))
                .sum();
        if (alone || copiesCommit) {
            // COPY INTO is not among the statements that begin an implicit transaction.
            session.jdbc(open -> {
                open.unwrap(PgConnection.class).commit();
                return open;
            });
        }
        return copiesTell ? rows : 0;
    }

    /** As on Fabric, a column whose name is not the table's is passed over in silence. */
    private long load(Session session, String table, ParquetFile file) {
        if (file.types().values().stream().anyMatch(type -> type.matches("TIMESTAMP(_NS)?"))) {
            throw new IllegalStateException(
                    "A timestamp must be in microseconds, and adjusted to UTC: " + file.types());
        }
        List<String> names = List.copyOf(file.types().keySet());
        List<String> matching =
                columnsOf(session, table).stream().filter(names::contains).toList();
        return postgres.tables()
                .write(
                        session,
                        table,
                        matching.stream()
                                .map(name -> new Column(name, ColumnType.TEXT))
                                .toList(),
                        Rows.of(file.rows())
                                .map(row -> matching.stream()
                                        .map(name -> row[names.indexOf(name)])
                                        .toArray(String[]::new)));
    }

    /** Past the pool, so that it is not counted as a statement. */
    private static List<String> columnsOf(Session session, String table) {
        return session.jdbc(open -> {
            try (Statement statement = open.unwrap(PgConnection.class).createStatement();
                    ResultSet none = statement.executeQuery("select * from " + table + " where false")) {
                List<String> names = new ArrayList<>();
                for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
                    names.add(none.getMetaData().getColumnName(i));
                }
                return names;
            }
        });
    }

    @Override
    public void close() {
        conflicts.close();
        peer.close();
    }
}
