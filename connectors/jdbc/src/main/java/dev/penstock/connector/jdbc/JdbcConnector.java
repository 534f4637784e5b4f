package dev.penstock.connector.jdbc;

import dev.penstock.connector.Connector;
import dev.penstock.connector.Source;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;

public final class JdbcConnector implements Connector {
    @Override
    public boolean reads(SourceSpec source) {
        return source.store() instanceof DatabaseSpec database
                && !database.reading().driver().isEmpty();
    }

    @Override
    public Source open(Pipeline pipeline, SourceSpec source) {
        return new QueriedSource(source, NamedDriver.of(pipeline, source), MetadataCatalog::new);
    }
}
