package dev.penstock.torture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

/** A short round on the packaged command and services. */
class TortureIT {
    @Test
    void noFaultBreaksAGuarantee() {
        StringWriter out = new StringWriter();

        int status = Torture.run(new PrintWriter(out), "faults", "--count", "8", "--seed", "1");

        assertThat(status).as(out.toString()).isZero();
        assertThat(out.toString()).contains("8 faults", "0 violations");
    }
}
