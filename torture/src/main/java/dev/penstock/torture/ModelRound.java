package dev.penstock.torture;

import dev.penstock.text.Words;
import dev.penstock.torture.judge.Sql;
import dev.penstock.torture.model.InProcess;
import dev.penstock.torture.model.PeopleStory;
import dev.penstock.torture.model.Play;
import dev.penstock.torture.model.Story;
import dev.penstock.torture.rig.Checkout;
import dev.penstock.torture.rig.Postgres;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "model",
        description =
                "Put pipelines through edits, odd files, decisions and the passing of time, and hold what readers see against a model.",
        footer = {"", "Example:", "  torture/run model --seeds 2000"})
final class ModelRound implements Round {
    private static final int SIDE_BY_SIDE = 3;

    @Option(names = "--seeds", paramLabel = "N", description = "How many pipelines, from --seed on; 20 by default.")
    int seeds = 20;

    enum Kind {
        EDITS,
        PEOPLE,
        BOTH
    }

    @Option(
            names = "--story",
            paramLabel = "edits|people|both",
            description = "Edits, files and time; or quarantine and erasures; by default both.")
    Kind story = Kind.BOTH;

    @Option(names = "--events", paramLabel = "N", description = "For each; 8 by default.")
    int events = 8;

    @Option(
            names = "--checkout",
            paramLabel = "FOLDER",
            description = "Try the command that was built there, such as an earlier release's.")
    @Nullable
    Path checkout;

    @Override
    public boolean play(Path folder, long first, PrintWriter out) throws Exception {
        InProcess command = new InProcess(checkout == null ? Checkout.find() : new Checkout(checkout));
        AtomicLong next = new AtomicLong(first);
        List<Callable<Integer>> players = new ArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Postgres server = new Postgres("server", folder)) {
            for (int player = 0; player < Math.min(SIDE_BY_SIDE, seeds); player++) {
                Sql source = server.newDatabase("source" + player);
                Sql warehouse = server.newDatabase("warehouse" + player);
                players.add(() -> {
                    int wrong = 0;
                    for (long seed = next.getAndIncrement(); seed < first + seeds; seed = next.getAndIncrement()) {
                        if (story != Kind.PEOPLE) {
                            wrong += play(
                                            new Story(seed, command, source, warehouse, folder),
                                            "seed " + seed,
                                            folder,
                                            out)
                                    ? 0
                                    : 1;
                        }
                        if (story != Kind.EDITS) {
                            wrong += play(
                                            new PeopleStory(seed, command, source, warehouse, folder),
                                            "people seed " + seed,
                                            folder,
                                            out)
                                    ? 0
                                    : 1;
                        }
                    }
                    return wrong;
                });
            }
            int wrong = 0;
            for (Future<Integer> player : threads.invokeAll(players)) {
                wrong += player.get();
            }
            out.println(Words.count(seeds, "seed") + ", " + Words.count(wrong, "violation"));
            return wrong == 0;
        } finally {
            threads.shutdownNow();
        }
    }

    private boolean play(Play play, String seed, Path folder, PrintWriter out) throws IOException, SQLException {
        Optional<String> mismatch = play.play(events);
        if (mismatch.isPresent()) {
            Files.write(folder.resolve(seed.replace(' ', '-') + ".log"), play.log());
            out.println("VIOLATION " + seed + ": " + mismatch.get());
        }
        play.cleanUp();
        return mismatch.isEmpty();
    }
}
