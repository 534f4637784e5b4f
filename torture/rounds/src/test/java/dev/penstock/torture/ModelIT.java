package dev.penstock.torture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

/** A short round of the model-based test. */
class ModelIT {

    @Test
    void readersSeeWhatTheModelSays() {
        StringWriter out = new StringWriter();

        int status = Torture.run(new PrintWriter(out), "model", "--seeds", "3");

        assertThat(status).as(out.toString()).isZero();
        assertThat(out.toString()).contains("3 seeds, 0 violations");
    }
}
