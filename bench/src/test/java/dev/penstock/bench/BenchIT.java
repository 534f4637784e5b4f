package dev.penstock.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every work at a tiny size. A wrong result of any contender fails it; times mean nothing here. */
class BenchIT {
    @ParameterizedTest
    @CsvSource({
        "first-load, times faster than Debezium",
        "growth, tenfold against usual",
        "large-change, Penstock against PostgreSQL",
        "latency, 95th percentile",
        "readers, join of five",
        "snapshots, times faster than window functions",
        "many-tables, 500 against 5",
        "long-run, the last against the 10th",
        "parquet, rows a second"
    })
    void everyContenderGivesTheRightResult(String work, String figure) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        int status = Bench.run(
                new PrintStream(out, true, UTF_8), "--checkout", "..", "--size", "tiny", "--rounds", "1", work);

        assertThat(status).isZero();
        assertThat(out.toString(UTF_8)).contains(figure).doesNotContain("NaN", "Infinity");
    }
}
