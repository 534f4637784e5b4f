package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An audit that reads only changed rows gives the same statuses and counts as one that reads everything. */
class ChangedRowAuditTest extends ProjectTest {
    private static final int STEPS = 45;

    private final List<String> bounds = List.of("min: 0", "min: -1", "min: 1");
    private int bound;
    private long newest = 1;

    private String checks() {
        return """
                publish: {keep: 1h}
                checks:
                  child:
                    - references: {columns: [parent], table: parent}
                    - references: {columns: [parent, n], table: parent, to: [id, n], allow_null: false}
                      where: n = 3
                    - references: {columns: [sibling], table: child}
                    - range: {column: n, %s}
                    - {not_null: [parent], where: n > 1, tolerate: 10%%}
                    - unique: [code]
                    - {unique: [parent, n], where: code > 20, severity: warn}
                    - expression: n <> 2 or parent is not null
                  parent:
                    - {name: has a subquery, expression: "n < (select 4)"}
                """.formatted(bounds.get(bound));
    }

    @ParameterizedTest
    @ValueSource(longs = 1)
    void acrossRandomLoadsHoldsDecisionsExpiriesAndEdits(long seed) {
        Random random = new Random(seed);
        String tables = "[parent, child, {from: loose, key: [k]}]";
        project.start("""
                create table parent (id int primary key, n int); insert into parent select i, 3 from generate_series(1, 5) i;
                create table child (id int primary key, parent int, sibling int, n int, code int);
                insert into child select i, i, 1, 1, i from generate_series(1, 5) i;
                create table loose (k int); insert into loose values (1), (2)""", tables, checks());
        int changedRowFailures = 0;
        Set<String> decided = new HashSet<>();

        for (int step = 0; step < STEPS; step++) {
            if (random.nextInt(8) == 0) {
                bound = random.nextInt(bounds.size());
                project.define(tables, checks());
            }
            // A row of its own makes sure of a new run, so that the recorded verdict is about today's checks.
            project.source.execute(
                    change(random) + "; " + change(random) + "; insert into parent values (" + (100 + step) + ", 0)");
            JsonNode audited = project.run().json();
            newest = audited.get("run").asLong();

            JsonNode full = project.penstock("check", "--full", "--json").json();
            assertThat(summary(audited)).as("seed %d, step %d", seed, step).isEqualTo(summary(full));
            assertThat(audited.get("state").asText().equals("held"))
                    .isEqualTo(full.get("wouldBeHeld").asBoolean());
            assertThat(full.findValues("changedSince")).allMatch(JsonNode::isNull);
            changedRowFailures += (int) audited.get("checks")
                    .valueStream()
                    .filter(check -> check.hasNonNull("changedSince")
                            && check.get("failedRows").asInt() > 0)
                    .count();
            decide(random, audited).ifPresent(decided::add);
        }

        assertThat(changedRowFailures)
                .as("failures that were found from changed rows")
                .isGreaterThan(20);
        assertThat(decided).contains("release", "accept", "rollback", "expiry");
    }

    private static List<String> summary(JsonNode report) {
        return report.get("checks")
                .valueStream()
                .map(check -> Stream.of("name", "status", "failedRows", "examinedRows", "acceptedRows")
                        .map(check::get)
                        .toList()
                        .toString())
                .toList();
    }

    private static String change(Random random) {
        IntFunction<String> value = limit -> random.nextInt(7) == 0 ? "null" : Integer.toString(random.nextInt(limit));
        int id = 1 + random.nextInt(8);
        return switch (random.nextInt(9)) {
            case 0 -> "delete from parent where id = " + id;
            case 1 ->
                "insert into parent values (%d, %s) on conflict (id) do update set n = excluded.n"
                        .formatted(id, value.apply(5));
            case 2 -> "delete from child where id = " + id;
            case 3, 4 ->
                "delete from child where id = %d; insert into child values (%d, %s, %s, %s - 1, %s * 10)"
                        .formatted(id, id, value.apply(7), value.apply(7), value.apply(5), value.apply(5));
            case 5 -> "insert into loose values (" + value.apply(5) + ")";
            case 6 -> "update child set parent = 1 + id % 5, sibling = id, n = 1, code = id";
            case 7 ->
                "insert into parent select i, 3 from generate_series(1, 5) i on conflict (id) do update set n = 3";
            default -> "delete from loose; insert into loose values (1), (2)";
        };
    }

    private Optional<String> decide(Random random, JsonNode audited) {
        String run = Long.toString(newest);
        Optional<String> failing = audited.get("checks")
                .valueStream()
                .filter(check -> check.get("status").asText().equals("failed"))
                .map(check -> check.get("name").asText())
                .findFirst();
        return switch (random.nextInt(7)) {
            case 0, 1 -> done("release", project.penstock("release", run, "--reason", "test"));
            case 2 ->
                failing.flatMap(
                        name -> done("accept", project.penstock("accept", run, "--check", name, "--reason", "test")));
            case 3 -> {
                Optional<String> rollback = done("rollback", project.penstock("rollback", "--reason", "test"));
                project.penstock("resume").expect(0);
                yield rollback;
            }
            case 4 -> {
                project.warehouse.letTimePass(30 + 60 * random.nextInt(2) + " minutes");
                yield Optional.of("expiry");
            }
            default -> Optional.empty();
        };
    }

    private static Optional<String> done(String decision, Project.Result result) {
        return result.status() == 0 ? Optional.of(decision) : Optional.empty();
    }
}
