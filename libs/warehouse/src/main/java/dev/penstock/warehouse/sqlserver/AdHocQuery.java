package dev.penstock.warehouse.sqlserver;

import static java.util.stream.Collectors.joining;

import dev.penstock.error.PenstockException;
import dev.penstock.sql.SqlLexer;
import dev.penstock.sql.SqlToken;
import dev.penstock.table.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A person's own query, on a server that has neither a search path nor a read-only transaction. */
final class AdHocQuery {
    /** All are reserved, so none can be a bare name. T-SQL needs no semicolon before a second statement. */
    private static final Set<String> WRITING =
            Set.of(("insert update delete merge into truncate create alter drop grant"
                            + " revoke deny exec execute begin commit rollback set use kill shutdown backup restore dbcc")
                    .split(" ", -1));

    private AdHocQuery() {}

    /** Defines each of the schema's views that the query names in a WITH clause, unless the query does so itself. */
    static String of(String query, String schema, List<String> views) {
        Map<String, String> queries = new LinkedHashMap<>();
        views.forEach(view -> queries.put(view, "select * from " + SqlServerSql.quote(new TableName(schema, view))));
        return of(query, queries);
    }

    /** @param tables the query for each, by its name */
    static String of(String query, Map<String, String> tables) {
        List<SqlToken> code = SqlLexer.code(query);
        requireReading(code);
        List<String> definitions = tables.keySet().stream()
                .filter(view -> code.stream().anyMatch(token -> names(token, view)) && !defines(code, view))
                .map(view -> SqlServerSql.quote(view) + " as (" + tables.get(view) + ")")
                .toList();
        if (definitions.isEmpty()) {
            return query;
        }
        List<SqlToken> rest = SqlLexer.tokens(query).stream()
                .dropWhile(token -> token.kind() == SqlToken.Kind.BLANK)
                .toList();
        boolean hasWith = rest.get(0).is("with");
        return "with " + String.join(", ", definitions) + (hasWith ? "," : "\n")
                + rest.stream().skip(hasWith ? 1 : 0).map(SqlToken::text).collect(joining());
    }

    private static void requireReading(List<SqlToken> code) {
        SqlToken first = code.get(0);
        Optional<SqlToken> offender = first.is("select") || first.is("with") || first.is("(")
                ? code.stream()
                        .filter(token -> token.kind() == SqlToken.Kind.WORD && WRITING.contains(token.lower()))
                        .findFirst()
                : Optional.of(first);
        if (offender.isPresent()) {
            throw new PenstockException(
                    "the query",
                    "it must only read, and it says " + offender.get().text(),
                    "Give one SELECT.");
        }
    }

    private static boolean defines(List<SqlToken> code, String view) {
        return IntStream.range(1, code.size() - 2)
                .filter(i -> names(code.get(i), view)
                        && (code.get(i - 1).is("with") || code.get(i - 1).is(",")))
                .anyMatch(i -> code.get(i + 1).is("(")
                        || (code.get(i + 1).is("as") && code.get(i + 2).is("(")));
    }

    private static boolean names(SqlToken token, String view) {
        return Stream.of(view, SqlServerSql.quote(view), '"' + view + '"').anyMatch(token.text()::equalsIgnoreCase);
    }
}
