package dev.penstock.cli;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Holds the manual against what the code declares. */
class ManualTest {
    private static final Path ROOT = TestServers.checkout();

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"));
                Stream<Path> top = Files.list(ROOT)) {
            return Stream.concat(docs, top)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static String manual() throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path page : pages()) {
            text.append(page.getParent().endsWith("docs") ? Files.readString(page) : "");
        }
        return text.toString();
    }

    private static Stream<String> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1));
    }

    @Test
    void everyKeyOfThePipelineFileIsInIt() throws IOException {
        JsonNode schema = new ObjectMapper()
                .readTree(Pipeline.class.getResource("pipeline.schema.json").openStream());
        List<String> keys = schema.findValues("properties").stream()
                .flatMap(ManualTest::keysIn)
                .toList();
        String manual = manual();

        assertThat(keys)
                .hasSizeGreaterThan(150)
                .isSubsetOf(Stream.concat(
                                matches("(\\w+):", manual),
                                matches("`([^`\n]+)`", manual).flatMap(code -> matches("(\\w+)", code)))
                        .collect(toSet()));
    }

    private static Stream<String> keysIn(JsonNode properties) {
        return properties
                .propertyStream()
                .flatMap(key -> Stream.concat(
                        Stream.of(key.getKey()),
                        key.getValue().findValues("properties").stream().flatMap(ManualTest::keysIn)));
    }

    @Test
    void everyCommandHasARowWithItsOptionsAndNoOthers() throws IOException {
        List<String> usages = matches("(?m)^\\| (`.*?`) \\| ", Files.readString(ROOT.resolve("docs/commands.md")))
                .flatMap(cell -> matches("`([^`]+)`", cell))
                .toList();

        Main.commandLine().getSubcommands().forEach((name, command) -> {
            List<String> options = command.getCommandSpec().options().stream()
                    .map(CommandLine.Model.OptionSpec::longestName)
                    .filter(option -> !option.equals("--help"))
                    .toList();
            assertThat(usages)
                    .as(name)
                    .filteredOn(usage -> usage.startsWith(name + " "))
                    .singleElement()
                    .satisfies(usage ->
                            assertThat(matches("(--[a-z-]+)", usage)).containsExactlyInAnyOrderElementsOf(options));
        });
    }

    @Test
    void everyVariableIsInIt() throws IOException {
        Set<String> variables = new TreeSet<>();
        try (Stream<Path> files = Files.walk(ROOT)) {
            for (Path file : files.filter(path ->
                            path.toString().matches(".*/src/main/java/dev/penstock/(?!torture|bench|testkit).*[.]java"))
                    .toList()) {
                matches("\"((?:PENSTOCK|EVENTHUBS)_[A-Z_]*[A-Z])\"", Files.readString(file))
                        .forEach(variables::add);
            }
        }

        // These only pass from the command to the processes that it starts.
        variables.removeIf(name -> name.matches("PENSTOCK_(EMBEDDED_.*|PARENT_PID)"));
        assertThat(variables)
                .hasSizeGreaterThan(20)
                .isSubsetOf(matches("([A-Z]+_[A-Z_]+)", manual()).collect(toSet()));
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        for (Path page : pages()) {
            for (String link :
                    matches("]\\((?!https?:)([^)]+)\\)", Files.readString(page)).toList()) {
                String[] parts = link.split("#", -1);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                assertThat(target).as("%s in %s", link, page).exists();
                if (parts.length > 1) {
                    assertThat(matches("(?m)^#+ (.*)", Files.readString(target))
                                    .map(title -> title.toLowerCase(Locale.ROOT)
                                            .replaceAll("[^\\w -]", "")
                                            .replace(' ', '-')))
                            .as("%s in %s", link, page)
                            .contains(parts[1]);
                }
            }
        }
    }
}
