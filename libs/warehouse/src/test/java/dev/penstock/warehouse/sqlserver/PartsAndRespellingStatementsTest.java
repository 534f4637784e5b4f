package dev.penstock.warehouse.sqlserver;

import dev.penstock.store.RawSchema;
import dev.penstock.store.Respelling;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.testkit.Golden;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The statements of a compare in parts, and of a delta whose keys can be respelled. */
class PartsAndRespellingStatementsTest {
    @Test
    void areInTheirFile() {
        Shape shape = new Shape("codes", List.of(new StoredColumn("code", ColumnType.TEXT, "code")), List.of("code"));
        VersionedTable table = new RawSchema(Transcript.dialect(), "sales_raw").table(Respelling.addedTo(shape));
        Respelling respelling = new Respelling() {
            @Override
            protected long likenessOf(String spelling) {
                throw new AssertionError("There are no suspects");
            }

            @Override
            protected List<String> staleAmong(List<String> spellings) {
                throw new AssertionError("There are no suspects");
            }
        };
        try (Transcript transcript = new Transcript();
                Session session = transcript.open()) {
            transcript
                    .answer("sys.columns", List.of("code", "nvarchar", -1, 0, 0))
                    .answer("select top", List.of(1))
                    .answer("select t._penstock_key_spelling");
            TableWriter writer = new TableWriter(session, table, 2, 1);

            writer.beginParts();
            writer.addPart(Rows.of(List.of()));
            writer.endParts();
            writer.delta(respelling, Rows.of(List.of()));

            Golden.check("parts-and-respelling", transcript.statements());
        }
    }
}
