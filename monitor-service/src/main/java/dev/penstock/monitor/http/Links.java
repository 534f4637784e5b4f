package dev.penstock.monitor.http;

import dev.penstock.ledger.Decision;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The console's addresses, from its root. */
public final class Links {
    private Links() {}

    public static String pipeline(String pipeline) {
        return "/pipelines/" + Urls.encode(pipeline);
    }

    public static String runs(String pipeline) {
        return pipeline(pipeline) + "/runs";
    }

    public static String run(String pipeline, long run) {
        return runs(pipeline) + "/" + run;
    }

    /** The name is in the query, since proxies tidy away a path's slashes and dots. */
    public static String check(String pipeline, long run, String check) {
        return run(pipeline, run) + "/check?" + Urls.query("name", check);
    }

    public static String load(String pipeline) {
        return pipeline(pipeline) + "/load";
    }

    /** @param filledIn names and values, in turn */
    public static String decide(String pipeline, Decision.Kind kind, Object... filledIn) {
        return pipeline(pipeline) + "/decide/" + kind.word() + (filledIn.length == 0 ? "" : "?" + Urls.query(filledIn));
    }

    public static String diff(String pipeline, long from, long to) {
        return pipeline(pipeline) + "/diff?" + Urls.query("from", from, "to", to);
    }

    public static String lineage(String pipeline, long run) {
        return run(pipeline, run) + "/lineage";
    }

    /** The story of a row that is given by these columns; empty unless they hold all of its key. */
    public static Optional<String> row(
            String pipeline,
            long run,
            String table,
            List<String> key,
            List<String> columns,
            List<@Nullable String> values) {
        List<Object> parameters = new ArrayList<>(List.of("table", table));
        for (String column : key) {
            String value = columns.contains(column) ? values.get(columns.indexOf(column)) : null;
            if (value == null) {
                return Optional.empty();
            }
            parameters.addAll(List.of("key" + parameters.size() / 2, value));
        }
        return key.isEmpty()
                ? Optional.empty()
                : Optional.of(run(pipeline, run) + "/row?" + Urls.query(parameters.toArray()));
    }
}
