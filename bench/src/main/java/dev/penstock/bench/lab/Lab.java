package dev.penstock.bench.lab;

import dev.penstock.embedded.EmbeddedPostgres;
import dev.penstock.embedded.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One PostgreSQL in a scratch folder, in which every contender gets databases of its own. */
public final class Lab implements AutoCloseable {
    private final Path checkout;
    private final Size size;
    private final int rounds;
    private final Path folder;
    private final EmbeddedPostgres server;
    private final Db admin;
    private final List<Db> databases = new ArrayList<>();
    private final Thread onInterrupt = new Thread(this::stop);
    private int made;

    public Lab(Path checkout, Size size, int rounds) {
        this.checkout = checkout.toAbsolutePath();
        this.size = size;
        this.rounds = rounds;
        try {
            this.folder = Files.createTempDirectory("penstock-bench-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The server may run as another user.
        folder.toFile().setExecutable(true, false);
        this.server = EmbeddedPostgres.open(
                folder,
                System.getenv(),
                "shared_buffers=" + size.pick(2048, 128) + "MB",
                "fsync=" + (size == Size.TINY ? "off" : "on"),
                "maintenance_work_mem=256MB",
                "work_mem=64MB",
                "max_wal_size=8GB");
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        this.admin = new Db(server.database("postgres"));
    }

    public String describe() {
        return String.format(
                Locale.ROOT,
                "%,d rows; %d cores; Java %s; PostgreSQL %s",
                size.rows(),
                Runtime.getRuntime().availableProcessors(),
                Runtime.version().feature(),
                admin.rows("show server_version").get(0));
    }

    public Size size() {
        return size;
    }

    public int rounds() {
        return rounds;
    }

    public Path checkout() {
        return checkout;
    }

    public Path newFolder() {
        try {
            return Files.createDirectory(folder.resolve("folder_" + ++made));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Db newDatabase() {
        String name = "bench_" + ++made;
        admin.execute("create database " + name);
        databases.add(new Db(server.database(name)));
        return databases.get(databases.size() - 1);
    }

    /** Writes out what earlier work left in memory, so that the next does not pay for it. */
    public void settle() {
        admin.execute("checkpoint");
    }

    public void drop(Db database) {
        databases.remove(database);
        database.close();
        dropSlotsOf(database);
        admin.execute("drop database " + database.name() + " with (force)");
    }

    public void dropSlotsOf(Db database) {
        String slots = " from pg_replication_slots where database = '" + database.name() + "'";
        admin.await("select 1 where not exists (select" + slots + " and active)");
        admin.execute("select pg_drop_replication_slot(slot_name)" + slots);
    }

    public void clear() {
        List.copyOf(databases).forEach(this::drop);
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
        stop();
    }

    private void stop() {
        server.close();
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
