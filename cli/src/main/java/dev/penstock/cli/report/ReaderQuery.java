package dev.penstock.cli.report;

import static java.util.stream.Collectors.toMap;

import dev.penstock.cli.terminal.TextTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.sql.SqlLexer;
import dev.penstock.sql.SqlToken;
import dev.penstock.store.RawSchema;
import dev.penstock.table.RunRows;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.jdbc.Session;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs a query as a reader would, and prints its rows. */
public final class ReaderQuery {
    /** Columns are aligned a page at a time, so that a result of any size streams. */
    private static final int PAGE = 1000;

    private ReaderQuery() {}

    public static void print(Pipeline pipeline, Warehouse warehouse, String query, PrintWriter out, String indent) {
        warehouse.asReader(
                pipeline.publish(),
                session -> print(
                        session,
                        warehouse.dialect().asReader(session, pipeline.publish().schema(), query),
                        out,
                        indent));
    }

    /** The ledger and the rows are read at one moment, so a run that expires meanwhile is still whole. */
    public static void printOnRun(Pipeline pipeline, Ledger ledger, long run, String query, PrintWriter out) {
        List<SqlToken> code = SqlLexer.code(query);
        String schema = pipeline.publish().schema();
        if (IntStream.range(1, code.size())
                .anyMatch(i -> code.get(i).is(".")
                        && code.get(i - 1)
                                .text()
                                .replaceAll("^[\"\\[]|[\"\\]]$", "")
                                .equalsIgnoreCase(schema))) {
            throw new PenstockException(
                    "QUERY",
                    "it names " + schema + ", where readers see the published run and not run " + run,
                    "Leave the schema out, and give no table that alias.");
        }
        ledger.read(records -> {
            Manifest manifest = records.runs().manifest(records.runs().kept(run).id());
            if (manifest.readAt().isPresent() || manifest.tables().isEmpty()) {
                throw new PenstockException(
                        "run " + run,
                        "it keeps no rows of its own",
                        "Pin a run that is gated in place, and query the pin's schema.");
            }
            RunRows rows = manifest.rows(new RawSchema(ledger.dialect(), pipeline.rawSchema()), run);
            Map<String, String> tables = manifest.tableNames().stream().collect(toMap(table -> table, rows::rows));
            return print(records.session(), ledger.dialect().withTables(records.session(), tables, query), out, "");
        });
    }

    private static Sample print(Session session, String query, PrintWriter out, String indent) {
        return session.read(query, result -> {
            Sample page = Sample.next(result, PAGE);
            TextTable.of(page, true).print(out, indent);
            while (page.rows().size() == PAGE && !out.checkError()) {
                page = Sample.next(result, PAGE);
                TextTable.of(page, false).print(out, indent);
            }
            return page;
        });
    }
}
