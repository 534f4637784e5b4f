package dev.penstock.bench;

import static java.util.Objects.requireNonNull;

import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Size;
import dev.penstock.bench.shop.Shop;
import dev.penstock.bench.work.AgainstAnotherBuild;
import dev.penstock.bench.work.ByCursor;
import dev.penstock.bench.work.FirstLoad;
import dev.penstock.bench.work.FromMySql;
import dev.penstock.bench.work.Growth;
import dev.penstock.bench.work.LargeChange;
import dev.penstock.bench.work.Latency;
import dev.penstock.bench.work.LongRun;
import dev.penstock.bench.work.LookingAround;
import dev.penstock.bench.work.ManyTables;
import dev.penstock.bench.work.ParquetRate;
import dev.penstock.bench.work.Readers;
import dev.penstock.bench.work.Snapshots;
import dev.penstock.bench.work.Work;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bench/run",
        mixinStandardHelpOptions = true,
        description = "Run Penstock and its peers on one PostgreSQL, check each result, and print medians and ratios.")
public final class Bench implements Callable<Integer> {
    private static final Map<String, Work> WORKS = works();

    @Option(names = "--checkout", hidden = true)
    Path checkout = Path.of("");

    @Option(names = "--size", description = "tiny, usual (2 million rows; the default) or tenfold.")
    Size size = Size.USUAL;

    @Option(names = "--rounds", description = "How many times to measure each (default: 3).")
    int rounds = 3;

    @Option(
            names = "--against",
            paramLabel = "CHECKOUT",
            description = "Instead of any work: compare this build with that checkout's.")
    @Nullable
    Path against;

    @Parameters(
            paramLabel = "WORK",
            description =
                    "first-load, growth, large-change, latency, cursor, mysql, looking-around, readers, snapshots, many-tables, long-run, parquet. Default: all.")
    List<String> names = new ArrayList<>();

    private final PrintStream out;

    Bench(PrintStream out) {
        this.out = out;
    }

    public static void main(String[] arguments) {
        System.exit(run(System.out, arguments));
    }

    static int run(PrintStream out, String... arguments) {
        return new CommandLine(new Bench(out))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }

    private static Map<String, Work> works() {
        Map<String, Work> works = new LinkedHashMap<>();
        works.put("first-load", new FirstLoad());
        works.put("growth", new Growth());
        works.put("large-change", new LargeChange());
        works.put("latency", new Latency());
        works.put("cursor", new ByCursor());
        works.put("mysql", new FromMySql());
        works.put("looking-around", new LookingAround());
        works.put("readers", new Readers());
        works.put("snapshots", new Snapshots());
        works.put("many-tables", new ManyTables());
        works.put("long-run", new LongRun());
        works.put("parquet", new ParquetRate());
        return works;
    }

    /** A missed goal is reported; only a wrong result fails. */
    @Override
    public Integer call() {
        Map<String, Work> works = against == null ? WORKS : Map.of("against", new AgainstAnotherBuild(against));
        List<String> chosen = names.isEmpty() ? List.copyOf(works.keySet()) : names;
        if (!works.keySet().containsAll(chosen)) {
            System.err.println("error: the works are " + String.join(", ", works.keySet()));
            return 2;
        }
        try (Lab lab = new Lab(checkout, size, rounds)) {
            out.println(lab.describe());
            if (size != Size.TINY) {
                // The first `run` after a build also archives its classes, which no work should pay for.
                new Shop(lab, Size.TINY.rows()).penstock("").run();
                lab.clear();
            }
            for (String name : chosen) {
                out.println("\n" + name);
                requireNonNull(works.get(name)).measure(lab, new Report(out));
                lab.clear();
            }
        }
        return 0;
    }
}
