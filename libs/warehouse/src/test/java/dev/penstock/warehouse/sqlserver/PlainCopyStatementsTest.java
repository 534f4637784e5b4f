package dev.penstock.warehouse.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.PlainCopy;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.testkit.Golden;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The statements behind the gates that keep plain tables. */
class PlainCopyStatementsTest {
    private static final TableName ORDERS = new TableName("sales", "orders");
    private static final Shape SHAPE = new Shape(
            "orders",
            List.of(
                    new StoredColumn("code", ColumnType.parse("varchar(20)"), "code"),
                    new StoredColumn("total", ColumnType.BIGINT, "_penstock_1a2b")),
            List.of("code"));

    private final Transcript transcript = new Transcript();
    private final Session session = transcript.open();
    private final Dialect dialect = Transcript.dialect();

    @AfterEach
    void disconnect() {
        session.close();
        transcript.close();
    }

    @Test
    void aCopyIsFilledAndBroughtForwardsByKeyAndBackwardsByHash() {
        transcript
                .answer("sys.indexes")
                .answer("sys.columns", List.of("code", "nvarchar", 80, 0, 0))
                .answer("select top", List.of(1))
                .answer("select count_big", List.of(1, 0))
                .answer("select count_big", List.of(1, 1));
        PlainCopy copy = new PlainCopy(
                session, new RawSchema(dialect, "sales_raw").table(SHAPE), ORDERS, SHAPE.visibleColumns());

        copy.empty();
        copy.fill(1);
        copy.bring(1, 3);
        copy.bring(3, 2);

        Golden.check("plain-copies", transcript.statements());
    }

    @Test
    void aColumnThatIsDroppedAndAddedAgainKeepsItsRights() {
        List<String> onWhole = Arrays.asList("GRANT", "SELECT", null, "staff");
        transcript
                .answer(
                        "sys.database_permissions",
                        onWhole,
                        List.of("DENY", "SELECT", "total", "staff"),
                        List.of("GRANT_WITH_GRANT_OPTION", "SELECT", "total", "lead"),
                        List.of("DENY", "SELECT", "gone", "staff"))
                .answer("sys.database_permissions", onWhole)
                .answer("sys.indexes", List.of("_penstock_3c4d"))
                .answer("sys.columns", List.of("total", "bigint", 8, 19, 0))
                .answer("dm_sql_referencing_entities");

        dialect.alterations()
                .replaceColumns(
                        session, ORDERS, List.of("gone", "total"), List.of(new Column("total", ColumnType.BIGINT)));

        assertThat(transcript.statements())
                .filteredOn(statement -> statement.matches("(grant|deny) .*"))
                .containsExactly(
                        "deny select on [sales].[orders] ([total]) to [staff]",
                        "grant select on [sales].[orders] ([total]) to [lead] with grant option");
        Golden.check("alterations", transcript.statements());
    }
}
