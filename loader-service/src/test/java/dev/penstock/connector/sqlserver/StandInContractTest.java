package dev.penstock.connector.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.connector.ScriptedSource;
import dev.penstock.connector.Source;
import dev.penstock.connector.TrackedSourceContract;
import dev.penstock.pipeline.Pipeline;
import java.util.Arrays;
import java.util.List;

/** The source contract on the stand-in, with ranges so small that its loads take several. */
class StandInContractTest extends TrackedSourceContract {
    @Override
    protected ScriptedSource createSource() {
        StandInServer server = new StandInServer("dbo");
        server.create("customers", "*id int; region nvarchar(20)");
        server.create("orders", "*id int; region nvarchar(20)");
        server.teach("region = 'N'", row -> "N".equals(row.get(1)));
        return new ScriptedSource() {
            @Override
            public String yaml() {
                return StandInLoads.URL;
            }

            @Override
            public Source open(Pipeline pipeline) {
                return new SqlServerSource(pipeline, pipeline.sources().get(0), server, 5);
            }

            @Override
            public Runnable begin(List<Write> writes) {
                return () -> server.commit(writes.stream()
                        .map(write -> new StandInServer.Put(
                                write.table(),
                                Arrays.asList(Integer.toString(write.id()), write.region()),
                                write.region() == null))
                        .toList());
            }

            @Override
            public void truncate(String table) {
                server.truncate(table);
            }

            @Override
            public void close() {
                assertThat(server.connections).isZero();
            }
        };
    }
}
