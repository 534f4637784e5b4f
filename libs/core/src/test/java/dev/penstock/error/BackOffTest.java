package dev.penstock.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BackOffTest {
    @Test
    void doublesUpToItsLimitHoweverOftenItIsAsked() {
        BackOff backOff = new BackOff(Duration.ofSeconds(5), Duration.ofMinutes(15));

        assertThat(LongStream.of(0, 1, 7, 8, 64, Long.MAX_VALUE)
                        .map(tries -> backOff.after(tries).toSeconds()))
                .containsExactly(5L, 10L, 640L, 900L, 900L, 900L);
    }
}
