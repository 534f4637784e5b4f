package dev.penstock.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.UUID;
import org.junit.jupiter.api.Test;

class H2Test extends DriverContract {
    private final String name = "shop" + UUID.randomUUID();

    @Override
    protected String url() {
        return "jdbc:h2:mem:" + name + ";DATABASE_TO_LOWER=TRUE;DB_CLOSE_DELAY=-1";
    }

    @Test
    void valuesArriveExactAndATypeThatCannotIsRefusedByColumn() {
        execute(
                "create table kinds (n numeric(30,10), r real, u uuid, c clob, t time(3), wall timestamp(6), at timestamp with time zone, list int array)",
                """
            insert into kinds values (12345678901234567890.0123456789, 0.1, '123e4567-e89b-12d3-a456-426614174000', 'long', '02:30:00.5',
              '2025-03-30 02:30:00.000001', '2025-03-30 02:30:00+00', array[1])""");
        configure("[kinds]");
        assertThatThrownBy(this::load)
                .hasMessageContaining("kinds.list is of type INTEGER ARRAY")
                .hasMessageContaining("`exclude`");

        configure("[{from: kinds, exclude: [list]}]");
        load();

        assertThat(warehouse.rows("kinds"))
                .containsExactly(
                        "12345678901234567890.0123456789|0.1|123e4567-e89b-12d3-a456-426614174000|long|02:30:00.5|2025-03-30 02:30:00.000001|2025-03-30 02:30:00+00");
    }
}
