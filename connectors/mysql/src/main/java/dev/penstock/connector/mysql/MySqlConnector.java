package dev.penstock.connector.mysql;

import dev.penstock.connector.Connector;
import dev.penstock.connector.Source;
import dev.penstock.connector.jdbc.QueriedSource;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.warehouse.jdbc.Driver;
import java.util.Optional;

public final class MySqlConnector implements Connector {
    @Override
    public boolean reads(SourceSpec source) {
        return source.store() instanceof DatabaseSpec database && database.kind() == DatabaseSpec.Kind.MYSQL;
    }

    @Override
    public Source open(Pipeline pipeline, SourceSpec source) {
        MySqlTypes types = new MySqlTypes(source.database().reading().zeroDates());
        return new QueriedSource(source, new MySqlDriver(), session -> new MySqlCatalog(session, types));
    }

    @Override
    public Optional<Driver> driver() {
        return Optional.of(new MySqlDriver());
    }
}
