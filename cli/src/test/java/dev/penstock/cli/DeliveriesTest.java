package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.fabric.FabricPeer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Files that are cut, repeated, half there or gone cost no row unless a person says so. */
class DeliveriesTest extends ProjectTest {
    private static final String APPEND = "{name: t, from: 't_*.csv', mode: append}";

    private void define(String tables) {
        defineSources("crm: {type: files, settle: 0s, tables: [" + tables + "]}");
    }

    private void defineSources(String sources) {
        Project.write(
                project.file,
                "name: sales\nwarehouse: {%s}\nsources: {%s}".formatted(project.warehouse.yaml(), sources));
    }

    /** A blank stands for a line end. */
    private Path put(String name, String text) {
        Project.write(project.folder.resolve(name), text.replace(' ', '\n'));
        return project.folder.resolve(name);
    }

    private Project.Result deliver(String name, String text) {
        put(name, text);
        return project.run();
    }

    private void archive(String name) {
        assertThat(project.folder.resolve(name).toFile().delete()).isTrue();
    }

    private void loadTwoFilesAndArchiveOne() {
        define(APPEND);
        put("t_1.csv", "id,v 1,a 2,a 3,a ");
        deliver("t_2.csv", "id,v 4,a ").expect(0);
        archive("t_1.csv");
    }

    @Test
    void rowsOfArchivedFilesFollowTheirTableToAnotherSource() {
        loadTwoFilesAndArchiveOne();
        project.edit("crm:", "drops:");
        deliver("t_3.csv", "id,v 5,a ").expect(0);
        assertThat(project.published("t")).hasSize(5);

        archive("t_3.csv");
        put("u.csv", "id 1 ");
        defineSources(
                "drops: {type: files, settle: 0s, tables: [{name: u, from: u.csv}]}, crm: {type: files, settle: 0s, tables: ["
                        + APPEND + "]}");
        deliver("t_4.csv", "id,v x,a ").expect(2);
        deliver("t_4.csv", "id,v 6,a ").expect(0);
        assertThat(project.published("t")).containsExactlyInAnyOrder("1|a", "2|a", "3|a", "4|a", "5|a", "6|a");
    }

    @Test
    void anotherModeOrAReloadWaitsWhileFilesAreGone() {
        loadTwoFilesAndArchiveOne();
        for (String mode : List.of("upsert, key: [id]", "snapshot")) {
            define(APPEND.replace("append", mode));
            assertThat(project.run().expect(2).err())
                    .contains("t (4 rows) would lose", "`mode` has changed", "t_1.csv");
        }
        define(APPEND);
        assertThat(project.run("--reload", "t").expect(2).err()).contains("t_1.csv", "sales.yaml --reload t`");

        deliver("t_3.csv", "id 5 ").expect(2);
        project.penstock("migrate").expect(0);
        assertThat(project.published("t")).as("a lost column costs no row").hasSize(5);

        project.penstock("migrate", "--reload", "t").expect(0);
        assertThat(project.published("t")).containsExactlyInAnyOrder("4", "5");
    }

    @Test
    void overwrittenDeliveriesCountAsGone() {
        define("{name: t, from: u.csv, mode: upsert, key: [id]}");
        deliver("u.csv", "id,v 1,a ").expect(0);
        deliver("u.csv", "id,v 2,a ").expect(0);

        project.edit("[id]", "[v]");
        assertThat(project.run().expect(2).err()).contains("`key` has changed", "overwritten");
        define("{name: t, from: 'u*.csv', mode: upsert, key: [id]}");
        project.run().expect(0);
        assertThat(project.published("t")).containsExactlyInAnyOrder("1|a", "2|a");
    }

    @Test
    void anotherFolderOrALostRecordIsNoCorrection() throws IOException {
        define(APPEND);
        deliver("t_1.csv", "id 1 ").expect(0);
        Files.createDirectory(project.folder.resolve("next"));
        project.edit("t_*", "next/t_*");
        assertThat(deliver("next/t_1.csv", "id 2 ").expect(2).err()).contains("`from` has changed");

        project.warehouse.execute("delete from dq.source_position");
        assertThat(project.run().expect(2).err()).contains("no record of the files");
    }

    @Test
    void anEditDoesNotTakeASnapshotBackToAnOlderFile() {
        define("{name: t, from: 't_{date}.csv', key: [id]}");
        put("t_2025-05-01.csv", "id 1 ");
        deliver("t_2025-05-02.csv", "id 2 ").expect(0);
        archive("t_2025-05-02.csv");

        project.edit("key:", "history: true, key:");
        assertThat(project.run().expect(2).err()).contains("would lose", "t_2025-05-02.csv");
    }

    @Test
    void aFileThatLacksTheUsualLastLineEndWaitsUnlessSomethingShowsItWhole() throws IOException {
        define("{name: t, from: t.csv, key: [id]}");
        deliver("t.csv", "id,n 1,1 2,12345 3,3 ").expect(0);

        assertThat(deliver("t.csv", "id,n 1,1 2,12").expect(2).err()).contains("t.csv may be cut short after 2 rows");
        deliver("t.csv", "id,n 1,1 2,12345").expect(2);
        deliver("t.csv", "id,n 1,7 2,12345 3,3").expect(0);
        deliver("t.csv", "id,n 1,7 2,\"12\"").expect(0);
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(project.folder.resolve("t.csv")))) {
            packed.write("id,n\n1,7\n2,13".getBytes(UTF_8));
        }
        project.run().expect(0);
        put("t.csv", "id,n 1,7 2,14");
        Path marker = put("_SUCCESS", "");
        project.run().expect(0);

        Files.setLastModifiedTime(marker, FileTime.fromMillis(0));
        deliver("t.csv", "id,n 1,7 2,15").expect(2);
        assertThat(project.published("t")).contains("2|14");
        project.penstock("migrate").expect(0);
        deliver("t.csv", "id,n 1,7 2,16").expect(0);
    }

    @Test
    void aPositionOfTheFirstFormatLearnsFromItsFileAndReadsNothingAgain() {
        define("{name: t, from: 't_{date}.csv', key: [id]}");
        deliver("t_2025-05-01.csv", "id\tn 1\t2,5 ").expect(0);
        project.warehouse.execute("""
      update dq.source_position set position = regexp_replace(regexp_replace(position, ',"habits".*', '}}}'), ',"modified":[^}]+', '')""");

        assertThat(project.run().expect(0).err())
                .contains("a decimal comma", "no changes")
                .doesNotContain("read whole");
        archive("t_2025-05-01.csv");
        deliver("t_2025-05-02.csv", "id\tn 1\t1.234").expect(2);
        deliver("t_2025-05-02.csv", "id\tn 1\t1.234 ").expect(0);
        assertThat(project.published("t")).containsExactly("1|1234.0");
    }

    @Test
    void aMissingFileIsNamedAndConfirmsNothing() {
        define("{name: t, from: t.csv}");
        deliver("t.csv", "id 1 ").expect(0);
        String before = currentAsOf();

        archive("t.csv");
        assertThat(project.run().expect(0).err()).contains("t: t.csv is missing");
        assertThat(currentAsOf()).isEqualTo(before);

        deliver("t.csv", "id 1 ").expect(0);
        assertThat(currentAsOf()).isNotEqualTo(before);
    }

    private String currentAsOf() {
        return project.penstock("status", "--json").json().get("currentAsOf").asText();
    }

    @Test
    void partsThatLeaveOrHaveYetToComeRewriteNoHistory() {
        define("{name: t, from: 't_{date}_*.csv', key: [id], history: true}");
        for (String day : List.of("01", "02")) {
            put("t_2025-05-" + day + "_a.csv", "id 1 ");
            put("t_2025-05-" + day + "_b.csv", "id 2 ");
        }
        project.run().expect(0);

        archive("t_2025-05-01_b.csv");
        project.edit("crm:", "drops:");
        project.run().expect(0);
        archive("t_2025-05-02_b.csv");
        assertThat(project.run().expect(2).err()).contains("t_2025-05-02_b.csv would leave the table");
        put("t_2025-05-02_b.csv", "id 2 ");
        assertThat(deliver("t_2025-05-03_a.csv", "id 1 ").expect(2).err()).contains("has 1 file where the last had 2");
        deliver("t_2025-05-03_b.csv", "id 2 ").expect(0);
        deliver("t_2025-05-04_all.csv", "id 1 2 3000 ").expect(0);

        assertThat(project.warehouse.rows("select id, validfrom, validto from sales.t_history"))
                .containsExactlyInAnyOrder("1|2025-05-01|<null>", "2|2025-05-01|<null>", "3000|2025-05-04|<null>");
    }

    @Test
    void whereAColumnDatesTheRowsOnlyWholeSnapshotsMayLeave() {
        define("{name: t, from: 't_*.csv', key: [id], snapshot_column: day, history: true}");
        put("t_1.csv", "id,day 1,2025-05-01 ");
        put("t_2.csv", "id,day 1,2025-05-02 ");
        deliver("t_3.csv", "id,day 2,2025-05-02 ").expect(0);

        archive("t_1.csv");
        project.run().expect(0);
        archive("t_3.csv");
        assertThat(project.run().expect(2).err()).contains("t_3.csv would leave the table");
    }

    @Test
    void theSameBytesUnderAnotherNameWaitForAPerson() throws IOException {
        define(APPEND);
        Files.setLastModifiedTime(put("t_1.csv", "v 1 "), FileTime.fromMillis(0));
        project.run().expect(0);

        assertThat(deliver("t_2.csv", "v 1 ").expect(2).err()).contains("t_2.csv has the same bytes as t_1.csv");
        project.penstock("migrate").expect(0);
        project.run("--reload", "t").expect(0);
        assertThat(project.published("t")).containsExactly("1", "1");

        Files.move(project.folder.resolve("t_1.csv"), project.folder.resolve("t_0.csv"));
        assertThat(project.run().expect(0).err()).contains("t_0.csv takes the place of t_1.csv");
        archive("t_0.csv");
        deliver("t_3.csv", "v 1 ").expect(2);
    }

    @Test
    void aFileWaitsForTheRestOfItsDelivery() throws IOException {
        define("{name: head, from: 'head_{date}.csv'}, {name: line, from: 'line_{date}_*.csv'}");
        put("head_2025-05-01.csv", "id 1 ");
        deliver("line_2025-05-01_a.csv", "id 1 ").expect(0);

        put("head_2025-05-02.csv", "id 2 ");
        put("line_2025-05-02_a.csv", "id 2 ");
        assertThat(deliver("line_2025-05-02_b.csv.part", "id 3 ").expect(0).err())
                .contains("head_2025-05-02.csv came with line_2025-05-02_b.csv.part");
        assertThat(project.published("head")).containsExactly("1");
        assertThat(project.published("line")).containsExactly("1");

        Files.move(
                project.folder.resolve("line_2025-05-02_b.csv.part"), project.folder.resolve("line_2025-05-02_b.csv"));
        project.run().expect(0);
        assertThat(project.published("head")).containsExactly("2");
        assertThat(project.published("line")).containsExactlyInAnyOrder("2", "3");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWriterThatPausesAtALineEndIsWaitedFor() throws IOException {
        define("{name: t, from: t.csv, key: [id]}");
        deliver("t.csv", "id 1 2 3 ").expect(0);
        try (OutputStream writer = Files.newOutputStream(project.folder.resolve("t.csv"))) {
            writer.write("id\n1\n2\n".getBytes(UTF_8));
            assertThat(project.run().expect(0).err()).contains("t.csv is still being written");
            assertThat(project.published("t")).hasSize(3);
            writer.write("4\n".getBytes(UTF_8));
        }
        project.run().expect(0);
        assertThat(project.published("t")).containsExactlyInAnyOrder("1", "2", "4");
    }

    @Test
    void aSmallerSnapshotFromAWriterOutOfSightSettlesLonger() {
        try (FabricPeer peer = new FabricPeer()) {
            Project.write(
                    project.file,
                    "name: sales\nwarehouse: {%s}\n%ssources: {crm: {type: files, tables: [{name: t, from: '%s'}]}}"
                            .formatted(
                                    project.warehouse.yaml(),
                                    peer.yaml(),
                                    "abfss://w@onelake.dfs.fabric.microsoft.com/d.Lakehouse/Files/t.csv"));
            BiFunction<String, Integer, List<String>> deliver = (text, minutesAgo) -> {
                peer.lake()
                        .put(
                                "w/d.Lakehouse/Files/t.csv",
                                text.getBytes(UTF_8),
                                Instant.now().minusSeconds(60L * minutesAgo));
                project.run().expect(0);
                return project.published("t");
            };
            assertThat(deliver.apply("id\n1\n2\n", 1)).hasSize(2);
            assertThat(deliver.apply("id\n1\n2\n3\n", 1)).hasSize(3);
            assertThat(deliver.apply("id\n1\n", 4)).hasSize(3);
            assertThat(deliver.apply("id\n1\n", 6)).hasSize(1);
        }
    }

    @Test
    void anotherTablesRunDoesNotMakeAMissingFileCurrent() {
        define("{name: t, from: t.csv}, {name: u, from: u.csv}");
        put("u.csv", "id 1 ");
        deliver("t.csv", "id 1 ").expect(0);
        String before = currentAsOf();
        archive("t.csv");
        deliver("u.csv", "id 2 ").expect(0);
        assertThat(currentAsOf()).isEqualTo(before);
        deliver("t.csv", "id 1 ").expect(0);
        assertThat(currentAsOf()).isGreaterThan(before);
    }
}
