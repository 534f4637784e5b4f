package dev.penstock.pipeline;

import dev.penstock.text.Secret;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How a transform calls dbt.
 *
 * @param program the words before the subcommand
 * @param options those that every subcommand takes
 * @param gatesModels whether its models are the run's tables, and its tests their checks
 */
public record DbtSpec(
        List<Secret> program, List<Secret> options, Path project, Optional<String> select, boolean gatesModels) {
    /** The {@code warehouse} source that has the models. */
    public static final String SOURCE = "dbt";

    public List<String> command(String... words) {
        return Stream.of(
                        program.stream().map(Secret::reveal),
                        Stream.of(words),
                        options.stream().map(Secret::reveal))
                .flatMap(Function.identity())
                .toList();
    }

    public Optional<String> option(String name) {
        List<String> words = options.stream().map(Secret::reveal).toList();
        return Optional.of(words.indexOf(name)).filter(place -> place >= 0).map(place -> words.get(place + 1));
    }
}
