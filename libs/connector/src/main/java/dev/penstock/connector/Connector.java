package dev.penstock.connector;

import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Records;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.warehouse.jdbc.Driver;
import java.util.Map;
import java.util.Optional;

/** A kind of source. Its module names it in {@code META-INF/services}, and nothing else needs to. */
public interface Connector {
    boolean reads(SourceSpec source);

    /** It does not connect yet. */
    Source open(Pipeline pipeline, SourceSpec source);

    /** For a database that is no warehouse, and whose driver comes with the module. It is how `doctor` reaches it. */
    default Optional<Driver> driver() {
        return Optional.empty();
    }

    /** The stored positions that an edit of the pipeline file has outdated, as they must now be, by source. */
    default Map<String, Positions.Position> rewrittenPositions(Pipeline pipeline, Records records) {
        return Map.of();
    }
}
