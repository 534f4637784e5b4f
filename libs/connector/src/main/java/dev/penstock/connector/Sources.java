package dev.penstock.connector;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Records;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** Finds the {@link Connector} for each entry of a pipeline file. */
public final class Sources {
    private static final List<Connector> CONNECTORS =
            ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Sources() {}

    public static Source open(Pipeline pipeline, SourceSpec spec) {
        return connector(spec).open(pipeline, spec);
    }

    /** @throws PenstockException if none reads that source */
    public static Connector connector(SourceSpec spec) {
        return connectorFor(spec)
                .orElseThrow(() -> spec.place()
                        .error(
                                "Penstock has no driver for the URL of the source " + spec.name(),
                                "Check how it begins, or name its JDBC driver's jar file with `driver`."));
    }

    public static List<Source> openAll(Pipeline pipeline) {
        return pipeline.outsideSources().stream()
                .map(spec -> open(pipeline, spec))
                .toList();
    }

    public static Map<String, Positions.Position> rewrittenPositions(Pipeline pipeline, Records records) {
        Map<String, Positions.Position> all = new HashMap<>();
        CONNECTORS.forEach(connector -> all.putAll(connector.rewrittenPositions(pipeline, records)));
        return all;
    }

    /** As it will be once it has been rewritten. */
    public static Optional<String> positionOf(SourceSpec source, Pipeline pipeline, Records records) {
        return connectorFor(source)
                .map(connector ->
                        connector.rewrittenPositions(pipeline, records).get(source.name()))
                .or(() -> records.positions().of(source.name()))
                .map(Positions.Position::text);
    }

    private static Optional<Connector> connectorFor(SourceSpec spec) {
        return CONNECTORS.stream().filter(connector -> connector.reads(spec)).findFirst();
    }

    /** Reads a source. If it has a mask, an error loses its detail, which may quote a clear value. */
    public static <T> T hidingMasked(SourceSpec source, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (RuntimeException e) {
            if (source.tables().stream().allMatch(table -> table.mask().isEmpty())) {
                throw e;
            }
            PenstockException fault = PenstockException.from(e);
            if (fault.isTransient()
                    || fault.reason().equals(fault.problem())
                    || (e instanceof DatabaseException refused && refused.fault() == Fault.LOGIN_REFUSED)) {
                throw e;
            }
            throw new PenstockException(
                    fault.place(),
                    fault.problem(),
                    "The details are left out, since they may quote a masked value.",
                    fault.fix(),
                    null);
        }
    }
}
