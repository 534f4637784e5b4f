package dev.penstock.pipeline;

import dev.penstock.error.Place;
import dev.penstock.text.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The {@code transform} command.
 *
 * @param settings its own {@code env}
 * @param inherited the environment and the {@code .env} file
 * @param secrets the variables among those that pipeline files use as secrets
 * @param refreshes whether the command says that it keeps nothing of earlier runs, or can be told to forget it
 * @param watch files and folders whose change makes it run again; absent to have them guessed
 */
public record TransformSpec(
        List<Secret> command,
        Path directory,
        Map<String, Secret> settings,
        Map<String, Secret> inherited,
        Set<String> secrets,
        Duration timeout,
        Optional<List<Path>> watch,
        Optional<DbtSpec> dbt,
        boolean refreshes,
        Place place) {
    /** Arguments may hold secrets, so messages name the program alone. */
    public String program() {
        return command.get(0).reveal();
    }

    public List<String> arguments() {
        return command.stream().map(Secret::reveal).toList();
    }
}
