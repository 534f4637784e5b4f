package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.postgresql.PGConnection;

/** Daily CSV snapshots of 1 million rows, 1% of them changed each day, into history. */
public final class Snapshots implements Work {
    /** The history that is to result, derived from all the snapshots at once. */
    private static final String WINDOWS = """
            create table feed as
            select id, name, balance, as_of as validfrom, lead(as_of) over (partition by id order by as_of) as validto
            from (select *, lag(hash) over (partition by id order by as_of) as before
                  from (select *, md5(name || '|' || balance) as hash from snapshots) hashed) compared
            where before is distinct from hash""";

    @Override
    public void measure(Lab lab, Report report) {
        int days = lab.size().pick(10, 3);
        Path folder = lab.newFolder();
        Penstock penstock = new Penstock(lab, folder, """
                sources:
                  drops:
                    type: files
                    tables:
                      - {name: accounts, from: 'accounts_{date}.csv', key: [id], history: true, columns: {id: bigint, balance: 'decimal(12,2)'}}
                """);
        Db byHand = lab.newDatabase();
        byHand.execute("create unlogged table snapshots (as_of date, id bigint, name text, balance numeric(12,2))");
        Times times = new Times();
        deliver(lab, 0, byHand, folder);
        times.take(penstock::run);
        try (Penstock.Loads services = penstock.serve()) {
            for (int day = 1; day < days; day++) {
                String shown = "select 1 from bench.accounts_snapshots where snapshot_date = '"
                        + deliver(lab, day, byHand, folder) + "'";
                times.take(() -> {
                    services.askForLoad();
                    penstock.warehouse().await(shown);
                });
            }
        }
        byHand.execute("vacuum analyze");
        byHand.execute(WINDOWS);
        Times copy = new Times();
        for (int round = 0; round < lab.rounds(); round++) {
            byHand.execute(
                    "drop table if exists copied; create table copied (id bigint, name text, balance numeric(12,2))");
            lab.settle();
            copy.take(() -> copyIn(byHand, folder.resolve("accounts_2025-01-01.csv")));
        }
        String versions = "select id, name, balance, validfrom::date, validto::date from ";
        byHand.requireSame(versions + "feed", penstock.warehouse(), versions + "bench.accounts_history");

        int few = Math.min(lab.rounds(), days / 2);
        Times early = times.between(1, 1 + few);
        Times late = times.between(days - few, days);
        report.time("Penstock, from the 2nd snapshot on", early);
        report.time("Penstock, up to the last", late);
        report.time("COPY of one file into a table with no index", copy);
        report.atMost("the last against the 2nd", late.median() / early.median(), 1.2);
        report.atMost("Penstock against COPY", late.median() / copy.median(), 3);
    }

    /** Gives both contenders a day's snapshot, and returns its date. */
    private static LocalDate deliver(Lab lab, int day, Db byHand, Path folder) {
        LocalDate date = LocalDate.of(2025, 1, 1).plusDays(day);
        String rows =
                "select i as id, 'Account ' || i as name, (i %% 1000 + (i %% 100 + %d) / 100)::numeric(12,2) as balance from generate_series(1, %d) i"
                        .formatted(day, lab.size().rows() / 2);
        save(
                byHand,
                "insert into snapshots select '" + date + "', * from (" + rows + ") q returning id, name, balance",
                folder.resolve("accounts_" + date + ".csv"));
        lab.settle();
        return date;
    }

    private static void copyIn(Db database, Path file) {
        try (Connection connection = database.connect("");
                InputStream in = Files.newInputStream(file)) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy copied from stdin (format csv, header)", in);
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Dated an hour back, so that it does not look as if it were still being written. */
    private static void save(Db database, String query, Path file) {
        try {
            try (Connection connection = database.connect("");
                    OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("copy (" + query + ") to stdout (format csv, header)", out);
            }
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofHours(1))));
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
