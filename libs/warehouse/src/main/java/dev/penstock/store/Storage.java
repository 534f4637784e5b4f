package dev.penstock.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.table.Shape;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.TimeTravel;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a run's rows are. All the runs of a pipeline are of one kind. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public sealed interface Storage {
    static Storage versions(Layout layout) {
        return new Versions(layout == Layout.ONE_TABLE ? null : layout);
    }

    /** The raw schema as the loader left it for such a run. */
    default RawSchema layOut(RawSchema raw) {
        return raw;
    }

    /** A query for a table's rows in that run. */
    String rows(RawSchema raw, Shape table, long run);

    String noRows(RawSchema raw, Shape table);

    /** Whether a view can show any kept run, and the store can tell what changed between two. */
    boolean keepsVersions();

    /** The instant at which the tables must be read, unless their rows stand still. */
    Optional<Instant> readAt();

    /** The instant that the run is, if another tool writes its tables. */
    default Optional<Instant> instant() {
        return Optional.empty();
    }

    /** Why its tables can no longer be read at that instant, if they cannot. */
    default Optional<String> objectionToReading(Warehouse warehouse) {
        return Optional.empty();
    }

    /** Where no view can show the run: gives one of its tables another name, without copying rows. */
    default void cloneTable(TimeTravel travel, Session session, String table, TableName clone) {
        throw new UnsupportedOperationException("A view can show a versioned table");
    }

    /**
     * In the raw schema's versioned tables.
     *
     * @param layout absent for {@link Layout#ONE_TABLE}
     */
    @JsonTypeName("versions")
    record Versions(@Nullable Layout layout) implements Storage {
        @Override
        public RawSchema layOut(RawSchema raw) {
            return raw.as(requireNonNullElse(layout, Layout.ONE_TABLE));
        }

        @Override
        public String rows(RawSchema raw, Shape table, long run) {
            return raw.table(table).rowsAt(run);
        }

        /** No run has the number 0. */
        @Override
        public String noRows(RawSchema raw, Shape table) {
            return rows(raw, table, 0);
        }

        @Override
        public boolean keepsVersions() {
            return true;
        }

        @Override
        public Optional<Instant> readAt() {
            return Optional.empty();
        }
    }

    /**
     * In tables that another tool writes, as they stood at an instant.
     *
     * @param epochSecond of the instant
     * @param originals by the names that they have in the pipeline
     * @param clones taken at that instant, which outlast it; none if the run is only the instant
     */
    @JsonTypeName("in_place")
    record InPlace(long epochSecond, Map<String, TableName> originals, Map<String, TableName> clones)
            implements Storage {
        @Override
        public Optional<Instant> instant() {
            return Optional.of(at());
        }

        @Override
        public Optional<String> objectionToReading(Warehouse warehouse) {
            return warehouse.objectionToReading(originals.values(), at());
        }

        @Override
        public void cloneTable(TimeTravel travel, Session session, String table, TableName clone) {
            travel.cloneTable(session, table(table), readAt(), clone);
        }

        public Instant at() {
            return Instant.ofEpochSecond(epochSecond);
        }

        @Override
        public String rows(RawSchema raw, Shape table, long run) {
            Dialect dialect = raw.dialect();
            return "select " + table.columnNames().stream().map(dialect::quote).collect(joining(", ")) + " from "
                    + dialect.quote(table(table.name()));
        }

        @Override
        public String noRows(RawSchema raw, Shape table) {
            return rows(raw, table, 0) + " where 1 = 0";
        }

        @Override
        public boolean keepsVersions() {
            return false;
        }

        @Override
        public Optional<Instant> readAt() {
            return clones.isEmpty() ? Optional.of(at()) : Optional.empty();
        }

        public TableName table(String name) {
            return requireNonNull((clones.isEmpty() ? originals : clones).get(name));
        }
    }
}
