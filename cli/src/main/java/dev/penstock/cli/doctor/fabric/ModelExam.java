package dev.penstock.cli.doctor.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.azure.Azure;
import dev.penstock.azure.fabric.Fabric;
import dev.penstock.azure.fabric.FabricItem;
import dev.penstock.azure.powerbi.SemanticModel;
import dev.penstock.azure.rest.Request;
import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.pipeline.RefreshSpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** The doctor's look at a semantic model that the pipeline refreshes. It starts no refresh. */
public record ModelExam(RefreshSpec spec, PublishSpec.GateKind gate) {
    /** A partition's storage mode, in TMDL and in TMSL. */
    private static final Pattern DIRECT_LAKE = Pattern.compile("(?i)\\bmode\"?\\s*:\\s*\"?directLake\\b");

    public List<Finding> findings() {
        Azure azure = Azure.of(spec.azure());
        SemanticModel model = new SemanticModel(azure, spec);
        model.lookUp();
        boolean declared = spec.mode() == RefreshSpec.Mode.DIRECT_LAKE;
        List<Finding> findings = new ArrayList<>();

        try {
            findings.add(storage(isDirectLake(azure.fabric()), declared));
        } catch (PenstockException e) {
            findings.add(Finding.warning(
                    "storage",
                    "the model is there, but its definition cannot be read: " + e.reason(),
                    "See for yourself that it is " + (declared ? "" : "not ") + "a Direct Lake model."));
        }

        if (!declared) {
            findings.add(schedule(model));
        }
        return findings;
    }

    private static Finding schedule(SemanticModel model) {
        String fix = "Turn it off in the model's settings, so that only a publish refreshes it.";
        try {
            return model.isScheduled()
                    ? Finding.warning(
                            "scheduled refresh",
                            "it is on, so publishes wait for it, and it may begin while the gate moves",
                            fix)
                    : Finding.ok("scheduled refresh", "off");
        } catch (PenstockException e) {
            return Finding.warning("scheduled refresh", "its setting cannot be read: " + e.reason(), fix);
        }
    }

    private Finding storage(boolean directLake, boolean declared) {
        if (directLake && gate != PublishSpec.GateKind.TABLES) {
            return Finding.problem(
                    "storage",
                    "it is a Direct Lake model, which cannot read "
                            + (gate == PublishSpec.GateKind.SNAPSHOT
                                    ? "a snapshot"
                                    : "the views of the " + gate.word() + " gate"),
                    "Set `gate: tables` and `mode: direct_lake`, or make it an Import model.");
        }
        String found = directLake ? "Direct Lake" : "Import or DirectQuery";
        return directLake == declared
                ? Finding.ok("storage", found)
                : Finding.problem(
                        "storage",
                        "it is " + found + ", and the file says otherwise",
                        "Set `mode: " + (directLake ? "direct_lake" : "import") + "` on it.");
    }

    private boolean isDirectLake(Fabric fabric) {
        FabricItem model = fabric.item(spec.workspace(), "semanticModels", "semantic model", spec.model());
        return fabric.result(Request.post(model.path("semanticModels") + "/getDefinition")
                        .repeatable())
                .path("definition")
                .path("parts")
                .valueStream()
                .map(part -> new String(
                        Base64.getMimeDecoder().decode(part.path("payload").asText()), UTF_8))
                .anyMatch(text -> DIRECT_LAKE.matcher(text).find());
    }
}
