package dev.penstock.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

/** Every work at a tiny size. A wrong result of any contender fails it; times mean nothing here. */
class BenchIT {
    @Test
    void everyContenderGivesTheRightResult() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        int status =
                Bench.run(new PrintStream(out, true, UTF_8), "--checkout", "..", "--size", "tiny", "--rounds", "1");

        assertThat(status).isZero();
        assertThat(out.toString(UTF_8))
                .contains(
                        "times faster than Debezium",
                        "tenfold against usual",
                        "Penstock against PostgreSQL",
                        "95th percentile",
                        "join of five",
                        "times faster than window functions",
                        "500 against 5",
                        "the last against the 10th",
                        "rows a second")
                .doesNotContain("NaN", "Infinity");
    }
}
