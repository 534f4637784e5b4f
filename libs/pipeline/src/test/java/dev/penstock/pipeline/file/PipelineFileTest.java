package dev.penstock.pipeline.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.pipeline.Schedule;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.text.Secret;
import dev.penstock.yaml.TextFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineFileTest {
    private static final String SMALLEST = """
            name: sales
            sources:
              shop:
                url: jdbc:postgresql://db.example.com/shop
                password: hunter2
                tables: [public.Größe]
            """;

    @TempDir
    Path folder;

    private Pipeline read(byte[] bytes, Map<String, String> environment, Pipeline.Part... parts) throws IOException {
        return PipelineFile.read(Files.write(folder.resolve("sales.yaml"), bytes), environment, Set.of(parts));
    }

    private Pipeline read(String text) throws IOException {
        return read(text.getBytes(UTF_8), Map.of(), Pipeline.Part.values());
    }

    @Test
    void aNameAndOneSourceAreEnough() throws IOException {
        Pipeline pipeline = read(SMALLEST);

        assertThat(pipeline.warehouse()).isEmpty();
        assertThat(pipeline.publish())
                .isEqualTo(new PublishSpec(
                        PublishSpec.GateKind.POINTER,
                        "sales",
                        List.of(),
                        Duration.ofDays(30),
                        "sales_published",
                        List.of()));
        assertThat(pipeline.sources().get(0).database().address()).isEqualTo("db.example.com/shop");
        assertThat(pipeline.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "UTF-16LE,false"})
    void aFileAsWindowsSavesItReadsTheSame(String charset, boolean mark) throws IOException {
        byte[] saved = ((mark ? "\uFEFF" : "") + SMALLEST.replace("\n", "\r\n")).getBytes(Charset.forName(charset));

        assertThat(read(saved, Map.of(), Pipeline.Part.values())).isEqualTo(read(SMALLEST));
    }

    @Test
    void aCodePageIsNotGuessed() {
        assertThatThrownBy(() -> read(SMALLEST.getBytes(Charset.forName("windows-1252")), Map.of()))
                .hasMessageContainingAll("sales.yaml:6", "Save the file as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ${BOTH}             | from the environment
            ${QUOTED}           | a #b
            ${PLAIN}            | c
            ${UNSET:-fallback}  | fallback
            ${TRICKY}           | x: ${BOTH} $1
            $${BOTH}            | ${BOTH}
            007                 | 007
            """)
    void variablesComeFromTheEnvironmentThenDotEnvAndStayText(String written, String expected) throws IOException {
        Files.writeString(
                folder.resolve(".env"),
                "\uFEFF# note\r\nBOTH=from the file\r\nexport QUOTED = \"a #b\"\r\nPLAIN=c # note\r\n");
        Map<String, String> environment = Map.of("BOTH", "from the environment", "TRICKY", "x: ${BOTH} $1");

        Pipeline pipeline =
                read(SMALLEST.replace("hunter2", written).getBytes(UTF_8), environment, Pipeline.Part.SOURCES);

        assertThat(pipeline.sources().get(0).database().password()).isEqualTo(new Secret(expected));
    }

    @Test
    void onlyTheLoaderNeedsTheSourcesVariables() throws IOException {
        assertThat(read(SMALLEST.replace("hunter2", "${SHOP_PASSWORD}").getBytes(UTF_8), Map.of())
                        .sources())
                .isEmpty();
    }

    @Test
    void anchorsAndMergesWork() throws IOException {
        Pipeline pipeline = read(
                SMALLEST.replace("shop:\n", "shop: &shop\n") + "  copy: {<<: *shop, tables: ['\"a.b\".[c]]d]']}\n");

        assertThat(pipeline.sources().get(1).database())
                .isEqualTo(pipeline.sources().get(0).database());
        assertThat(pipeline.sources().get(1).tables().get(0).origin())
                .isEqualTo(new TableSpec.Relation(Optional.of("a.b"), "c]d"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            shedule: continuous                                   | Did you mean schedule?
            name: again                                           | given twice
            schedule: {every: 15}                                 | like 30s
            schedule: {cron: "0 2 * *"}                           | five fields
            schedule: {cron: "0 2 * * *", zone: Australia/Sidney} | Australia/Sydney
            publish: {schema: dq}                                 | keeps for itself
            warehouse: {url: "postgres://u:hunter2@db/w"}         | not a JDBC URL
            warehouse: {url: "jdbc:postgresql://u:hunter2@db/w"}  | Move it to `user`
            warehouse: {url: "${UNSET}"}                          | UNSET is not set
            warehouse: {url: ${UNQUOTED}}                         | put a variable in quotes
            warehouse: {password:hunter2}                         | unknown key `password:...`
            warehouse: {password: *hunter2}                       | not valid YAML
            warehouse: {password: !hunter2 x, url: "jdbc:postgresql:w"} | in quotes
            alerts: [{webhook: hunter2}]                          | not a web address
            checks: {t: [{not_null: [a], unique: [a]}]}           | has both
            checks: {t: [{not_null: [a], tolerate: 150%}]}        | or a share
            checks: {t: [{sql: missing.sql}]}                     | missing.sql: there is no such file
            checks: {t: [{row_count: {min: 2, max: 1}}]}          | nothing could pass
            alerts: [{email: a@example.com}]                      | needs `smtp`
            checks: {t: [{range: {column: a}}]}                   | no bound
            checks: {t: [{sql: "select 1; drop table t"}]}        | more than one statement
            checks: {t: [{not_null: [a], where: "a) or (1=1"}]}   | closes nothing
            models: [{name: m, sql: "select {{ source('a') }}"}]  | not a known call
            """)
    void aFaultNamesItsLineAndFixAndNoSecret(String line, String expected) {
        assertThatThrownBy(() -> read(SMALLEST + line))
                .isInstanceOf(PenstockException.class)
                .hasMessageContainingAll("sales.yaml:7: ", expected, "Fix: ")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aCheckThatTheWarehouseCannotRunIsRefused() throws IOException {
        String file = SMALLEST + "checks: {t: [{pattern: {column: a, regex: '^a'}}]}\n";
        assertThat(read(file).checks()).hasSize(1);

        assertThatThrownBy(() -> read(file + "warehouse: {url: 'jdbc:sqlserver://db.example.com', user: u}"))
                .hasMessageContainingAll("sales.yaml:7", "this warehouse cannot run", "`like`");
    }

    @Test
    void tabsEmptinessAndExcessAreNamed() {
        assertThatThrownBy(() -> read(SMALLEST.replace("  shop", "\tshop")))
                .hasMessageContainingAll("sales.yaml:3", "tab");
        assertThatThrownBy(() -> read(SMALLEST.replace("password: ", "password:\u00A0")))
                .hasMessageContaining("no-break space");
        assertThatThrownBy(() -> read("# nothing")).hasMessageContaining("it is empty");
        assertThatThrownBy(() -> read("a: " + "[".repeat(100_000))).hasMessageContaining("nest at most");
        assertThatThrownBy(() -> read("#".repeat(TextFile.MOST_BYTES + 1))).hasMessageContaining("limit of 2 MB");
    }

    @Test
    void cronFollowsItsZoneAcrossAClockChange() throws IOException {
        Schedule schedule = read(SMALLEST + "schedule: {cron: '0 7 * * *', zone: Europe/Berlin}")
                .schedule()
                .orElseThrow();

        assertThat(schedule.nextAfter(Instant.parse("2025-03-29T06:00:00Z"))).isEqualTo("2025-03-30T05:00:00Z");
    }

    @Test
    void aScheduleNeedsASignThatTheOtherToolHasFinished() throws IOException {
        String file = "name: sales\nsources:\n  marts: {type: warehouse, %s tables: [a.*]}\n%s";
        String hourly = "schedule: {every: 1h}\n";

        assertThatThrownBy(() -> read(file.formatted("", hourly)))
                .hasMessageContainingAll("sales.yaml:3", "midst of a batch", "`ready_when: always`");
        assertThat(read(file.formatted("ready_when: always,", hourly))
                        .sources()
                        .get(0)
                        .store())
                .isEqualTo(new SourceSpec.InWarehouse(Optional.empty(), true, false, List.of()));
        assertThat(read(file.formatted("", "")).sources()).hasSize(1);
        assertThat(read(file.formatted("", hourly + "transform: {command: [dbt]}"))
                        .sources())
                .hasSize(1);
    }
}
