package dev.penstock.cli.doctor.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.testkit.fabric.FabricPeer;
import dev.penstock.testkit.fabric.PowerBiPeer;
import dev.penstock.testkit.fabric.Reply;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkspaceExamsTest {
    private final FabricPeer peer = new FabricPeer();
    private final String workspace = peer.addWorkspace("Finance");
    private final PowerBiPeer powerBi = new PowerBiPeer(peer);

    @AfterEach
    void stop() {
        peer.close();
    }

    @ParameterizedTest
    @CsvSource({
        "import, snapshot, import, OK OK, Import",
        "directLake, snapshot, import, PROBLEM OK, cannot read a snapshot",
        "directLake, pointer, import, PROBLEM OK, the views of the pointer gate",
        "directLake, tables, import, PROBLEM OK, the file says otherwise",
        "directLake, tables, 'direct_lake, automatic_updates: false', OK, Direct Lake"
    })
    void holdsAModelsStorageAgainstTheGate(String stored, String gate, String declared, String levels, String told) {
        String model = peer.addItem(workspace, "semanticModels", "Sales", Map.of());
        String table = Base64.getEncoder()
                .encodeToString(("table Orders\n\tpartition Orders = entity\n\t\tmode: " + stored).getBytes(UTF_8));
        peer.on(
                "POST",
                ".*/semanticModels/" + model + "/getDefinition",
                call -> Reply.json(
                        200,
                        Map.of(
                                "definition",
                                Map.of(
                                        "parts",
                                        List.of(Map.of("path", "definition/tables/Orders.tmdl", "payload", table))))));

        List<Finding> findings = model(gate, declared);

        assertThat(findings.stream().map(finding -> finding.level().name()).collect(joining(" ")))
                .isEqualTo(levels);
        assertThat(findings.get(0).detail()).contains(told);
        assertThat(powerBi.requests()).isEmpty();
    }

    @Test
    void aDefinitionThatCannotBeReadOnlyWarns() {
        assertThat(model("pointer", "import"))
                .extracting(Finding::level)
                .containsExactly(Finding.Level.WARNING, Finding.Level.OK);
    }

    @Test
    void aScheduledRefreshIsFound() {
        powerBi.turnScheduleOn();

        assertThat(model("pointer", "import"))
                .last()
                .matches(finding -> finding.level() == Finding.Level.WARNING
                        && finding.detail().startsWith("it is on"));
    }

    @Test
    void findsTheStagingLakehouse() {
        Pipeline pipeline = pipeline("readers: [analysts]");
        assertThat(FabricExam.inWorkspace(pipeline).get(0).detail()).contains("has no lakehouse staging");

        peer.addItem(workspace, "lakehouses", "staging", Map.of());
        List<Finding> findings = FabricExam.inWorkspace(pipeline);

        assertThat(findings).extracting(Finding::level).containsExactly(Finding.Level.OK);
    }

    private List<Finding> model(String gate, String mode) {
        PublishSpec publish = pipeline(
                        "gate: %s, refresh: [{workspace: Finance, model: Sales, mode: %s}]".formatted(gate, mode))
                .publish();
        return new ModelExam(publish.refresh().get(0), publish.gate()).findings();
    }

    private Pipeline pipeline(String publish) {
        String text = """
                name: sales
                %s
                warehouse: {type: fabric, workspace: Finance, name: wh, staging_lakehouse: staging}
                sources: {}
                publish: {%s}
                """.formatted(peer.yaml(), publish);
        return PipelineFile.parse(text, Path.of("sales.yaml"), Map.of(), Set.of());
    }
}
