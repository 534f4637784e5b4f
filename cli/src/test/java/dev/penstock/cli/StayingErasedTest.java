package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A remembered key is left out of its own table however that is edited, and of no other. */
class StayingErasedTest extends ProjectTest {
    private void defineFiles(String tables) {
        Project.write(
                project.file,
                "name: sales\nwarehouse: {%s}\nmask_key: sixteen letters or more\nsources: {crm: {type: files, settle: 0s, tables: [%s]}}\n"
                        .formatted(project.warehouse.yaml(), tables));
    }

    private void erase(String table, String key) {
        project.penstock("erase", table, "--key", key, "--reason", "asked").expect(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"normalize: {id: [upper]}", "mask: {id: hash}"})
    void theKeyMayBeStoredOtherwiseLater(String setting) {
        Project.write(project.folder.resolve("t.csv"), "id,name\na,Annabel\nb,Bo\n");
        defineFiles("{name: t, from: t.csv, key: [id]}");
        project.run().expect(0);
        erase("t", "id=a");
        project.edit("key: [id]", "key: [id], " + setting);

        project.penstock("migrate").expect(0);
        project.run().expect(0);

        assertThat(project.warehouse.rows("select name from sales.t")).containsExactly("Bo");
    }

    @Test
    void anotherSheetKeepsItsRowWithThatKey() throws IOException {
        writeWorkbook("Annabel", "a bicycle");
        defineFiles(
                "{name: people, from: t.xlsx, sheet: s0, key: [id]}, {name: things, from: t.xlsx, sheet: s1, key: [id]}");
        project.run().expect(0);
        erase("people", "id=1");

        project.run("--reload", "things", "--reload", "people").expect(0);

        assertThat(project.published("people")).containsExactly("2|other");
        assertThat(project.published("things")).containsExactlyInAnyOrder("1|a bicycle", "2|other");
    }

    @Test
    void soDoesATableOfTheSameNameInAnotherSource() {
        try (TestDatabase other = new TestDatabase()) {
            String ddl = "create table item (id int primary key); insert into item values (1), (2)";
            other.execute(ddl);
            project.source.execute(ddl);
            project.define(
                    "[{from: item, load: compare}]",
                    "  us: {" + other.yaml() + ", tables: [{from: item, name: us_item, load: compare}]}");
            project.run().expect(0);
            project.source.execute("delete from item where id = 1");
            erase("item", "id=1");

            project.run().expect(0);

            assertThat(project.published("us_item")).containsExactlyInAnyOrder("1", "2");
        }
    }

    /** Each sheet has that name under the key 1, and another row. */
    private void writeWorkbook(String... names) throws IOException {
        String main = "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
        Map<String, String> parts = new HashMap<>();
        StringBuilder sheets = new StringBuilder();
        StringBuilder relations = new StringBuilder();
        for (int i = 0; i < names.length; i++) {
            sheets.append("<sheet name='s%1$d' sheetId='1%1$d' r:id='r%1$d'/>".formatted(i));
            relations.append("<Relationship Id='r%1$d' Target='worksheets/s%1$d.xml'/>".formatted(i));
            String row =
                    "<row r='%1$d'><c r='A%1$d' t='inlineStr'><is><t>%2$s</t></is></c><c r='B%1$d' t='inlineStr'><is><t>%3$s</t></is></c></row>";
            parts.put(
                    "xl/worksheets/s" + i + ".xml",
                    "<worksheet " + main + "><sheetData>" + row.formatted(1, "id", "name")
                            + row.formatted(2, "1", names[i]) + row.formatted(3, "2", "other")
                            + "</sheetData></worksheet>");
        }
        parts.put(
                "xl/workbook.xml",
                "<workbook %s xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets>%s</sheets></workbook>"
                        .formatted(main, sheets));
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml'/></Types>");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(project.folder.resolve("t.xlsx")))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
    }
}
