package dev.penstock.connector.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A cursor and checksums on the stand-in, which has no change tracking. */
class CursorTest {
    @Test
    void aRowversionFindsUpdatesAndChecksumsFindDeletes() {
        StandInServer server = new StandInServer("dbo");
        server.create("orders", "*id int; region nvarchar(20); version timestamp(8)");
        server.commit(IntStream.rangeClosed(1, 200)
                .mapToObj(id -> order(id, "N", id, false))
                .toList());
        try (StandInLoads loads = new StandInLoads(server, 50)) {
            loads.configure("tables: [{from: orders, cursor: version}]");
            loads.load();
            server.commit(List.of(order(1, "S", 300, false), order(2, "N", 2, true)));
            server.rowsSent = 0;

            loads.load();

            loads.assertEqualToSource("orders");
            assertThat(server.rowsSent).isLessThan(20);
        }
    }

    private static StandInServer.Put order(int id, String region, int version, boolean deleted) {
        return new StandInServer.Put(
                "orders", List.of(Integer.toString(id), region, "\\x%016x".formatted(version)), deleted);
    }
}
