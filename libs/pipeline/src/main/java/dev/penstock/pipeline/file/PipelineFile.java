package dev.penstock.pipeline.file;

import dev.penstock.error.PenstockException;
import dev.penstock.error.Place;
import dev.penstock.pipeline.AzureSpec;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.DbtSpec;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.Pipeline.Part;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.text.KeyedHash;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.TextFile;
import dev.penstock.yaml.Value;
import dev.penstock.yaml.Variables;
import dev.penstock.yaml.YamlDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads pipeline files. Every fault is a {@link PenstockException} that names the line. */
public final class PipelineFile {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,39}");
    private static final Duration CHECK_TIMEOUT = Duration.ofMinutes(30);
    private static final Duration REMIND_AFTER = Duration.ofHours(4);
    private static final Duration KEEP = Duration.ofDays(30);

    private PipelineFile() {}

    public static Pipeline read(Path file, Map<String, String> environment, Set<Part> parts) {
        return parse(TextFile.read(file), file, environment, parts);
    }

    /** Reads text as it would be read from that file, which need not exist. */
    public static Pipeline parse(String text, Path file, Map<String, String> environment, Set<Part> parts) {
        return read(YamlDocument.parse(text, file, variables(file, environment)), file, parts);
    }

    /** The pipeline that the text describes, with the warehouse and the identity of the file's. */
    public static Pipeline onWarehouseOf(Path file, String text, Map<String, String> environment) {
        Variables variables = variables(file, environment);
        Value borrower = YamlDocument.parse(text, file, variables);
        Value lender = YamlDocument.parse(TextFile.read(file), file, variables);
        return read(
                YamlDocument.withKeysOf(borrower, lender, Set.of("warehouse", "azure")), file, Set.of(Part.SOURCES));
    }

    /** The value that a variable has for that file. */
    public static Optional<String> variable(String name, Path file, Map<String, String> environment) {
        return variables(file, environment).find(name);
    }

    private static Variables variables(Path file, Map<String, String> environment) {
        return new Variables(environment, file.resolveSibling(".env"));
    }

    private static Pipeline read(Value document, Path file, Set<Part> parts) {
        Section root = document.section(
                "name",
                "azure",
                "warehouse",
                "sources",
                "lakeviews",
                "transform",
                "models",
                "checks",
                "free_checks",
                "check_timeout",
                "publish",
                "schedule",
                "late_after",
                "due",
                "stuck_after",
                "alerts",
                "lineage",
                "remind_after",
                "mask_key");
        String name = name(root.required("name"));
        Optional<AzureSpec> azure = root.optional("azure").map(AzureReader::identity);
        Optional<DatabaseSpec> warehouse = root.optional("warehouse")
                .map(value -> DatabaseReader.warehouse(
                        value, azure, root.entries("sources").values()));
        Optional<KeyedHash> maskKey = root.optional("mask_key")
                .filter(value -> parts.contains(Part.SOURCES))
                .map(MaskReader::key);
        Optional<SourceSpec> models = root.optional("transform").flatMap(TransformReader::sourceOfModels);
        List<SourceSpec> specs = !parts.contains(Part.SOURCES)
                ? List.of()
                : Stream.concat(
                                (models.isPresent() ? root.optional("sources") : sources(root))
                                        .stream().flatMap(value -> SourceReader.read(value, azure, maskKey).stream()),
                                models.stream())
                        .toList();
        if (models.isPresent() && root.entries("sources").containsKey(DbtSpec.SOURCE)) {
            throw models.get()
                    .place()
                    .error("its models are the source named dbt, and so is another", "Give that one another name.");
        }
        Pipeline pipeline = new Pipeline(
                name,
                file,
                warehouse,
                specs,
                root.optional("lakeviews")
                        .filter(value -> parts.contains(Part.SOURCES))
                        .map(value -> LakeViewsReader.read(value, name, azure, specs)),
                root.optional("transform")
                        .filter(value -> parts.contains(Part.SOURCES))
                        .map(value -> TransformReader.read(value, specs, FileSecrets.around(document))),
                root.items("models").stream().map(PipelineFile::model).toList(),
                CheckReader.read(
                        root.entries("checks"),
                        warehouse.map(DatabaseSpec::kind).orElse(DatabaseSpec.Kind.POSTGRES)),
                CheckReader.freeChecks(root),
                root.optional("check_timeout").map(Value::duration).orElse(CHECK_TIMEOUT),
                publish(
                        root,
                        name,
                        azure,
                        warehouse.flatMap(DatabaseSpec::fabric).isPresent()),
                root.optional("schedule").map(ScheduleReader::read),
                DeadlineReader.read(root),
                parts.contains(Part.ALERTS)
                        ? root.items("alerts").stream()
                                .map(alert -> AlertReader.read(alert, azure))
                                .toList()
                        : List.of(),
                root.optional("lineage")
                        .filter(any -> parts.contains(Part.ALERTS))
                        .map(AlertReader::lineage),
                root.optional("remind_after").map(Value::duration).orElse(REMIND_AFTER),
                maskKey,
                Path.of(document.variables().find("PENSTOCK_HOME").orElse(".penstock")));
        GateRules.require(pipeline, root);
        return pipeline;
    }

    private static Optional<Value> sources(Section root) {
        if (root.has("sources") || root.optional("lakeviews").isEmpty()) {
            return Optional.of(root.required("sources"));
        }
        LakeViewsReader.refuseKeysOfRuns(root);
        return Optional.empty();
    }

    /** Reads the given files, and every {@code .yaml} and {@code .yml} file directly inside the given folders. */
    public static List<Pipeline> readAll(List<Path> paths, Map<String, String> environment, Set<Part> parts) {
        Map<Path, Pipeline> byFile = new LinkedHashMap<>();
        for (Path path : paths) {
            List<Path> files = filesAt(path);
            if (files.isEmpty()) {
                throw new PenstockException(path.toString(), "it holds no pipeline file", "Add a .yaml file to it.");
            }
            for (Path file : files) {
                Pipeline pipeline = read(file, environment, parts);
                requireOwnName(pipeline, byFile.values());
                byFile.put(file, pipeline);
            }
        }
        return List.copyOf(byFile.values());
    }

    /** @throws PenstockException if another file's pipeline has the same name */
    public static void requireOwnName(Pipeline pipeline, Collection<Pipeline> others) {
        for (Pipeline other : others) {
            if (other.name().equals(pipeline.name()) && !other.file().equals(pipeline.file())) {
                throw new PenstockException(
                        pipeline.file().toString(),
                        "the pipeline " + pipeline.name() + " is also defined in " + other.file(),
                        "Give each pipeline its own name.");
            }
        }
    }

    /** The pipeline files directly inside a folder, by name; or the path itself, if it is no folder. */
    public static List<Path> filesAt(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.ya?ml"))
                    .sorted()
                    .toList();

        } catch (IOException e) {
            throw new PenstockException(
                    path.toString(), "it cannot be listed", e.toString(), "Name a folder that this user may read.", e);
        }
    }

    /** A pipeline's or a source's name, which becomes part of names in databases. */
    static String name(String name, Place place) {
        if (!NAME.matcher(name).matches()) {
            throw place.error(
                    name + " cannot be used as a name",
                    "Use up to 40 letters, digits, underscores and hyphens, beginning with a letter.");
        }
        return name;
    }

    private static String name(Value value) {
        return name(value.text(), value.place());
    }

    private static ModelSpec model(Value value) {
        Section model = value.section("name", "key", "sql", "free_checks");
        SqlTemplate sql = model.required("sql").template();
        if (sql.calls().stream().anyMatch(call -> call.rows() != SqlTemplate.Rows.REF)) {
            throw model.required("sql").error("uses published() or changed(), which only checks may", "Use ref().");
        }
        return new ModelSpec(
                model.required("name").text(),
                model.optional("key").map(Value::names).orElse(List.of()),
                sql,
                CheckReader.freeChecks(model),
                model.place());
    }

    private static PublishSpec publish(Section root, String pipeline, Optional<AzureSpec> azure, boolean onFabric) {
        Optional<Section> publish = root.optional("publish")
                .map(value -> value.section("gate", "schema", "readers", "keep", "snapshot", "refresh"));
        Value schema = publish.flatMap(section -> section.optional("schema")).orElse(root.required("name"));
        if (Stream.of(
                        "dq",
                        pipeline + "_raw",
                        pipeline + "_next",
                        pipeline + "_quarantine",
                        pipeline + "_stage1",
                        pipeline + "_stage2")
                .anyMatch(schema.text()::equalsIgnoreCase)) {
            throw schema.error(
                    "would put readers in " + schema.text() + ", a schema that Penstock keeps for itself",
                    "Choose another name with `publish: {schema: ...}`.");
        }
        PublishSpec.GateKind gate = publish.flatMap(section -> section.optional("gate"))
                .map(word -> word.choice(PublishSpec.GateKind.class))
                .orElse(onFabric ? PublishSpec.GateKind.SNAPSHOT : PublishSpec.GateKind.POINTER);
        return new PublishSpec(
                gate,
                schema.text(),
                publish.map(section -> section.texts("readers")).orElse(List.of()),
                publish.flatMap(section -> section.optional("keep"))
                        .map(Value::duration)
                        .orElse(KEEP),
                publish.flatMap(section -> section.optional("snapshot"))
                        .map(Value::text)
                        .orElse(pipeline + "_published"),
                RefreshReader.read(
                        publish.map(section -> section.items("refresh")).orElse(List.of()), azure, gate));
    }
}
