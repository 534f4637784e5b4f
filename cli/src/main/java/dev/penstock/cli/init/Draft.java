package dev.penstock.cli.init;

import static dev.penstock.yaml.YamlText.comment;
import static dev.penstock.yaml.YamlText.scalar;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The text of a new pipeline file, with one source of the pipeline's own name.
 *
 * @param login the source's {@code url}, {@code user} and {@code password}, as YAML
 */
record Draft(String name, Map<String, String> login) {
    /**
     * @param name in the warehouse
     * @param note what the catalog says of it
     * @param masks for the columns that look personal
     */
    record Entry(
            TableName from,
            String name,
            boolean compared,
            Optional<String> cursor,
            String note,
            Map<String, String> masks) {
        static Entry plain(TableName from, String name) {
            return new Entry(from, name, false, Optional.empty(), "", Map.of());
        }
    }

    private static final String TEMPLATE = """
            # Written by `penstock init`. docs/pipeline-file.md has every key.
            name: %1$s

            # Left out, the warehouse is an embedded PostgreSQL in .penstock/.
            # warehouse:
            #   url: jdbc:postgresql://host/warehouse
            #   user: penstock
            #   password: ${WAREHOUSE_PASSWORD}

            sources:
              %1$s:
            %2$s

            # Every run is checked for duplicate keys, broken foreign keys and emptied tables. Add rules of your own:
            # checks:
            #   %3$s:
            #     - not_null: [%4$s]

            # publish:
            #   readers: [analyst]      # roles that may query the published schema, and nothing else

            # schedule: {every: 15m}    # for `penstock up`

            # alerts:                   # who hears of a held run
            #   - teams: ${TEAMS_WEBHOOK}
            """;

    /** Enough of a file to reach these tables. */
    String listing(List<Entry> tables) {
        return text(tables, Map.of(), "table", "column");
    }

    /** @param leftOut each with the reason */
    String text(List<Entry> tables, Map<TableName, String> leftOut, String exampleTable, String exampleColumn) {
        List<String> lines = new ArrayList<>();
        login.forEach((key, value) -> lines.add(key + ": " + value));
        if (tables.stream().anyMatch(table -> table.cursor().isPresent())) {
            lines.add("# `cursor` reads the rows that it shows to have changed, and checksums find the rest.");
        }
        if (tables.stream().anyMatch(Entry::compared)) {
            lines.add("# `load: compare` and `cursor` scan a table each time, and need no change to the source.");
            lines.add("# To spare that, write `load: auto` in their place, then run `penstock tracking enable`.");
        }
        lines.add("# A table also takes `exclude: [column]`, `rename`, `where` and `key`.");
        lines.add("tables:");
        tables.forEach(table -> lines.addAll(entry(table)));
        leftOut.forEach((table, reason) -> lines.add("  # left out: " + comment(table + ": " + reason)));
        return TEMPLATE.formatted(
                        scalar(name),
                        lines.stream().map(line -> "    " + line).collect(joining("\n")),
                        scalar(exampleTable),
                        scalar(exampleColumn))
                + (tables.stream().allMatch(table -> table.masks().isEmpty())
                        ? ""
                        : "\n# Some columns look personal; see the `mask` lines above. `hash` needs a secret:\n# mask_key: ${MASK_KEY}\n");
    }

    /** One with a mask to offer is written line by line, so that taking the # away is all that it needs. */
    private static List<String> entry(Entry table) {
        String note = table.note().isEmpty() ? "" : "  # " + comment(table.note());
        List<String> settings = settings(table);
        if (table.masks().isEmpty()) {
            return List.of(
                    "  - " + (settings.size() == 1 ? from(table) : "{" + String.join(", ", settings) + "}") + note);
        }
        List<String> lines = new ArrayList<>(List.of("  - " + settings.get(0) + note));
        settings.stream().skip(1).forEach(setting -> lines.add("    " + setting));
        lines.add(table.masks().entrySet().stream()
                .map(mask -> scalar(mask.getKey()) + ": " + mask.getValue())
                .collect(joining(", ", "    # mask: {", "}")));
        return lines;
    }

    private static List<String> settings(Entry table) {
        List<String> settings = new ArrayList<>(List.of("from: " + from(table)));
        if (!table.name().equals(table.from().name())) {
            settings.add("name: " + scalar(table.name()));
        }
        if (table.cursor().isPresent()) {
            settings.add("cursor: " + scalar(table.cursor().get()));
        } else if (table.compared()) {
            settings.add("load: compare");
        }
        return settings;
    }

    private static String from(Entry table) {
        return scalar(part(table.from().schema()) + "." + part(table.from().name()));
    }

    private static String part(String name) {
        return name.matches("[\\p{L}\\w]+") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }
}
