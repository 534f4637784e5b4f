package dev.penstock.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every work at a tiny size. A wrong result of any contender fails it; times mean nothing here. */
class BenchIT {
    private static String measure(String... works) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Bench.run(
                new PrintStream(out, true, UTF_8),
                Stream.concat(Stream.of("--checkout", "..", "--size", "tiny", "--rounds", "1"), Stream.of(works))
                        .toArray(String[]::new));

        assertThat(status).isZero();
        assertThat(out.toString(UTF_8)).doesNotContain("NaN", "Infinity");
        return out.toString(UTF_8);
    }

    @Test
    void everyContenderGivesTheRightResult() {
        assertThat(measure("cursor", "parquet")).contains("times faster by cursor", "rows a second");
    }

    @Test
    void andSoInTheLongerWorks() {
        assumeTrue(Boolean.getBoolean("penstock.bench.all"), "-Dpenstock.bench.all runs them");

        assertThat(measure(
                        "first-load",
                        "large-change",
                        "growth",
                        "latency",
                        "mysql",
                        "looking-around",
                        "readers",
                        "snapshots",
                        "many-tables",
                        "long-run"))
                .contains(
                        "times faster than Debezium",
                        "Penstock against PostgreSQL",
                        "tenfold against usual",
                        "95th percentile",
                        "join of five",
                        "times faster than window functions",
                        "500 against 5",
                        "the last against the 10th");
        assertThat(measure("--against", "..")).contains("first load, times as long", "join of five, times as long");
    }
}
