package dev.penstock.pipeline.file;

import dev.penstock.pipeline.AzureSpec;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.pipeline.RefreshSpec;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** {@code publish.refresh}. */
final class RefreshReader {
    private static final Duration TIMEOUT = Duration.ofHours(2);

    /** Keeps a publish's Delta logs apart in time from those of the one before. */
    private static final Duration DIRECT_LAKE_DELAY = Duration.ofMinutes(1);

    private RefreshReader() {}

    static List<RefreshSpec> read(List<Value> items, Optional<AzureSpec> azure, PublishSpec.GateKind gate) {
        Map<String, RefreshSpec> byName = new LinkedHashMap<>();
        for (Value item : items) {
            RefreshSpec spec = model(
                    item,
                    azure.orElseThrow(() -> item.error(
                            "needs an identity to sign in to Power BI with",
                            "Add `azure: {tenant, client, secret}`, or `azure: {auth: cli}`.")));
            if (spec.mode() == RefreshSpec.Mode.DIRECT_LAKE && gate != PublishSpec.GateKind.TABLES) {
                throw item.error(
                        "names a Direct Lake model, which cannot read through the " + gate.word() + " gate",
                        "Set `gate: tables`, or make it an Import model.");
            }
            if (spec.mode() == RefreshSpec.Mode.DIRECT_LAKE
                    && Optional.ofNullable(item.entries().get("automatic_updates"))
                            .map(Value::flag)
                            .orElse(true)) {
                throw item.error(
                        "names a Direct Lake model, whose automatic updates would show reports each table as it changes",
                        "In the model's settings, turn off \"Keep your Direct Lake data up to date\". No API tells, so then add `automatic_updates: false`.");
            }
            if (byName.put(spec.name().toLowerCase(Locale.ROOT), spec) != null) {
                throw item.error("lists " + spec.name() + " twice", "Keep one entry, with all its `objects`.");
            }
        }
        return List.copyOf(byName.values());
    }

    private static RefreshSpec model(Value value, AzureSpec azure) {
        Section entry = value.section(
                "workspace",
                "model",
                "mode",
                "type",
                "objects",
                "apply_refresh_policy",
                "timeout",
                "delay",
                "automatic_updates");
        RefreshSpec.Mode mode = entry.optional("mode")
                .map(word -> word.choice(RefreshSpec.Mode.class))
                .orElse(RefreshSpec.Mode.IMPORT);
        RefreshSpec.Type type = entry.optional("type")
                .map(word -> word.choice(RefreshSpec.Type.class))
                .orElse(RefreshSpec.Type.FULL);
        for (String key : List.of("objects", "apply_refresh_policy")) {
            if (type == RefreshSpec.Type.STANDARD && entry.has(key)) {
                throw entry.required(key)
                        .error("cannot apply to a standard refresh", "Leave it out, or use `type: full`.");
            }
        }
        Duration timeout = entry.optional("timeout").map(Value::duration).orElse(TIMEOUT);
        if (timeout.toDays() > 0 || timeout.toSeconds() == 0) {
            throw entry.required("timeout").error("is outside what Power BI takes", "Write a time from 1s up to 23h.");
        }
        return new RefreshSpec(
                azure,
                entry.required("workspace").text().strip(),
                entry.required("model").text().strip(),
                mode,
                type,
                entry.items("objects").stream().map(RefreshReader::part).toList(),
                entry.optional("apply_refresh_policy").map(Value::flag),
                timeout,
                entry.optional("delay")
                        .map(Value::duration)
                        .orElse(mode == RefreshSpec.Mode.DIRECT_LAKE ? DIRECT_LAKE_DELAY : Duration.ZERO));
    }

    private static RefreshSpec.Part part(Value value) {
        if (!value.isSection()) {
            return new RefreshSpec.Part(value.text(), Optional.empty());
        }
        Section part = value.section("table", "partition");
        return new RefreshSpec.Part(
                part.required("table").text(), part.optional("partition").map(Value::text));
    }
}
