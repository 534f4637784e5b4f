package dev.penstock.cli.terminal;

import static java.util.stream.Collectors.joining;

import dev.penstock.embedded.EmbeddedPostgres;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.warehouse.Warehouse;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of the command: its environment, its two outputs, and whatever it must stop before it ends. */
public final class Invocation implements AutoCloseable {
    private final Map<String, String> environment;
    private final PrintWriter out;
    private final PrintWriter err;
    private final Optional<Function<DatabaseSpec, Warehouse>> lender;
    private final Deque<AutoCloseable> owned = new ArrayDeque<>();
    private volatile boolean closed;
    private @Nullable EmbeddedPostgres postgres;

    public Invocation(Map<String, String> environment, PrintWriter out, PrintWriter err) {
        this(environment, out, err, Optional.empty());
    }

    /** @param lender gives warehouses that outlive the call, and which it must not close */
    public Invocation(
            Map<String, String> environment,
            PrintWriter out,
            PrintWriter err,
            Optional<Function<DatabaseSpec, Warehouse>> lender) {
        this.lender = lender;
        this.environment = environment;
        this.out = out;
        this.err = err;
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** For results. */
    public PrintWriter out() {
        return out;
    }

    /** For progress and errors. */
    public PrintWriter err() {
        return err;
    }

    public Progress progress() {
        return line -> err.println(TextTable.printable(line));
    }

    public Path home() {
        return Path.of(environment.getOrDefault("PENSTOCK_HOME", ".penstock"));
    }

    /** Opens something that is closed when the command ends, even if Ctrl-C comes while it is still opening. */
    public synchronized <T extends AutoCloseable> T own(Supplier<T> opener) {
        if (closed) {
            throw new TransientException("penstock", "stopped", "Run it again.");
        }
        T resource = opener.get();
        owned.push(resource);
        return resource;
    }

    /** Opened once, since a process can hold its folder's lock only once. */
    public synchronized EmbeddedPostgres embeddedPostgres() {
        if (postgres == null) {
            postgres = own(() -> EmbeddedPostgres.open(home(), environment));
        }
        return postgres;
    }

    public Pipeline read(Path file, Pipeline.Part... parts) {
        return PipelineFile.read(file, environment, Set.of(parts));
    }

    public Ledger ledgerOf(Pipeline pipeline) {
        DatabaseSpec spec =
                pipeline.warehouse().orElseGet(() -> embeddedPostgres().warehouse());
        Warehouse warehouse = lender.map(lent -> lent.apply(spec)).orElseGet(() -> own(() -> Warehouse.open(spec)));
        return new Ledger(warehouse, pipeline.name(), Clock.systemUTC());
    }

    public void error(String message) {
        err.println("error: " + message.lines().map(TextTable::printable).collect(joining("\n")));
    }

    /** After Ctrl-C it says nothing: errors then only tell of servers that were stopped on purpose. */
    public void fail(Throwable error) {
        if (closed) {
            return;
        }
        error(PenstockException.from(error).getMessage());
        if (environment.containsKey("PENSTOCK_DEBUG")) {
            error.printStackTrace(err);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!owned.isEmpty()) {
            try {
                owned.pop().close();
            } catch (Exception e) {
                err.println("warning: " + PenstockException.from(e).summary());
            }
        }
    }
}
