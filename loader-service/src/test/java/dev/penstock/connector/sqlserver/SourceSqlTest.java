package dev.penstock.connector.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.Tracking;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.table.TableName;
import dev.penstock.testkit.Golden;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Keeps {@code tsql/source.sql} in step with the code. */
class SourceSqlTest {
    private static final TableName TABLE = new TableName("Sales", "Order ]Lines");

    private static final Selection.Stored STORED = new Selection.Stored(TABLE, 101, ServerConnection.Sort.TABLE);

    private final List<String> statements = new ArrayList<>();

    @Test
    void theFileHoldsEveryStatementOfTheSource() {
        Arrays.stream(CatalogQuery.values()).forEach(query -> statements.add(query.about(List.of(101L, 102L))));
        statements.add(CatalogQuery.runIn(""));
        statements.add(CatalogQuery.runIn("other ]db"));
        addReads();
        addAlterations();
        addScripts();

        Golden.check("source", statements);
    }

    private void addReads() {
        ServerConnection.Relation lines = StandInTable.declare(
                TABLE, "*shop varchar(10); *at datetime desc; amount decimal(12,2); note nvarchar(max)");
        for (Optional<String> where : List.of(Optional.<String>empty(), Optional.of("amount > 0 -- no refunds"))) {
            TableSql sql = of(lines, STORED, where);
            List<String> key = List.of("N", "2025-01-01 00:00:00");
            for (List<String> after : List.of(List.<String>of(), key)) {
                add(sql.endOfRange(after, 100_000), sql.range(after, 100_000));
            }
            add(sql.all(), sql.changes(7), sql.unchangedKey(7), sql.keysAmong(List.of(key, key)));
            add(sql.totals(List.of(lines.attributes().get(2))));
        }
        for (String query : List.of("select * from lines", "with l as (select * from lines) select * from l")) {
            TableSql sql = of(lines, new Selection.Query(query), Optional.of("amount > 0"));
            statements.add(TableSql.described(query));
            add(sql.all(), sql.totals(List.of()));
        }
        add(of(lines, new Selection.Stored(TABLE, 101, ServerConnection.Sort.MEMORY_OPTIMIZED), Optional.empty())
                .all());
        ServerConnection.Relation types = StandInTable.declare(TABLE, """
                *a bit; *b bigint; *c numeric(38,6); *d money; *e float; *f nchar(6); *g varbinary(16); *h timestamp;
                *i date; *j time(7); *k datetime2(7); *l datetimeoffset(7); *m uniqueidentifier; *n hierarchyid;
                o varchar(max); p text; q xml; r json; s vector; t geography; u image; v sql_variant""");
        TableSql sql = of(types, STORED, Optional.empty());
        add(
                sql.changes(7),
                sql.keysAmong(List.of(Collections.nCopies(types.key().size(), "\\x00"))));
        addChecksums(sql.table(), types.attributes().get(7), "\\x00000000000007d1", "");
        addChecksums(
                of(
                                lines,
                                new Selection.Query("with l as (select * from lines) select * from l"),
                                Optional.of("amount > 0"))
                        .table(),
                lines.attributes().get(1),
                "2025-01-01 00:00:00",
                "5a17");
    }

    private void addChecksums(Selection table, Attribute cursor, String last, String salt) {
        List<Attribute> key = table.columns().subList(0, 2);
        ChecksumSql sql = new ChecksumSql(new Hashed(table, key, Optional.of(cursor), salt));
        add(
                sql.rows(key, new Checksums.All()),
                sql.rows(table.columns(), new Checksums.After(last)),
                sql.rows(table.columns(), new Checksums.InBuckets(64, List.of(3, 7))),
                sql.sums(64),
                new TableSql(table).highest(cursor));
    }

    private void addAlterations() {
        List<Alteration> all = List.of(
                new Alteration.AllowSnapshots("shop"),
                new Alteration.TrackDatabase("shop", Duration.ofDays(7)),
                new Alteration.Retain("shop", Duration.ofHours(36)),
                new Alteration.Retain("shop", Duration.ofSeconds(90)),
                new Alteration.TrackTable(TABLE),
                new Alteration.UntrackTable(TABLE),
                new Alteration.Claim("penstock_sales_shop", Optional.of(TABLE)),
                new Alteration.Unclaim("penstock_sales_shop", Optional.of(TABLE)),
                new Alteration.Unclaim("penstock_tracking", Optional.empty()),
                new Alteration.UntrackDatabase("shop"));
        assertThat(Alteration.class.getPermittedSubclasses())
                .allMatch(kind -> all.stream().anyMatch(kind::isInstance));
        all.forEach(alteration -> statements.add(alteration.sql()));
    }

    private void addScripts() {
        StandInServer server = new StandInServer("dbo");
        server.create("orders", "*id int");
        server.grantsViewChanges = false;
        server.grantsViewDefinition = false;
        Pipeline pipeline = StandInLoads.pipeline("""
                tables: [orders], wake_on: {eventhub: changes, \
                connection_string: "Endpoint=sb://example.servicebus.windows.net/"}""");
        Tracking tracking = new SqlServerSource(pipeline, pipeline.sources().get(0), server, 10).tracking();
        statements.add(String.join("\n", tracking.scriptToEnable()));
        server.streaming = new Streaming(true, Optional.empty(), Set.of(server.idOf("orders")), Map.of());
        statements.add(String.join("\n", tracking.scriptToDisable()));
    }

    private static TableSql of(ServerConnection.Relation relation, Selection.Origin origin, Optional<String> where) {
        return new TableSql(new Selection(origin, relation.attributes(), relation.key(), where));
    }

    private void add(TableSql.Bound... queries) {
        for (TableSql.Bound query : queries) {
            assertThat(query.sql().chars().filter(c -> c == '?').count())
                    .isEqualTo(query.parameters().size());
            statements.add(query.sql());
        }
    }
}
