package dev.penstock.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.connector.Sources;
import dev.penstock.loader.Loader;
import dev.penstock.loader.LoaderFixture;
import dev.penstock.pipeline.Pipeline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

/** The workbooks are spelled out, so that each cell is as Excel stores it. */
class WorkbookTest {
    private static final String MAIN = "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
    private static final String RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final List<Integer> FORMATS = List.of(0, 14, 22, 21, 46, 164, 165, 166);

    private final Drops drops = new Drops();
    private boolean from1904;
    private boolean styled = true;

    private static String text(String value) {
        return "t='inlineStr'><is><t>" + value + "</t></is>";
    }

    private static String number(String value, int format) {
        return "s='" + FORMATS.indexOf(format) + "'><v>" + value + "</v>";
    }

    private static String number(String value) {
        return number(value, 0);
    }

    @SafeVarargs
    private static String sheet(List<String>... rows) {
        StringBuilder xml = new StringBuilder("<worksheet " + MAIN + "><sheetData>");
        for (int row = 1; row <= rows.length; row++) {
            xml.append("<row r='").append(row).append("'>");
            for (int i = 0; i < rows[row - 1].size(); i++) {
                xml.append("<c r='%s%d' %s</c>".formatted((char) ('A' + i), row, rows[row - 1].get(i)));
            }
            xml.append("</row>");
        }
        return xml + "</sheetData></worksheet>";
    }

    private void put(String name, String... sheets) {
        Map<String, String> parts = new HashMap<>();
        String type =
                "<Override PartName='/xl/%s.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml'/>";
        parts.put(
                "[Content_Types].xml",
                "<Types>" + type.formatted("workbook", "sheet.main") + type.formatted("styles", "styles") + "</Types>");
        parts.put(
                "xl/styles.xml",
                "<styleSheet " + MAIN + "><numFmts><numFmt numFmtId='164' formatCode='00000'/>"
                        + "<numFmt numFmtId='165' formatCode='[$-407]dd\\.mm\\.yyyy'/><numFmt numFmtId='166' formatCode='0.0&quot; days&quot;;[Red]0'/></numFmts><cellXfs>"
                        + FORMATS.stream()
                                .map(id -> "<xf numFmtId='" + id + "'/>")
                                .collect(joining()) + "</cellXfs></styleSheet>");
        StringBuilder listed = new StringBuilder();
        StringBuilder related = new StringBuilder();
        for (int i = 1; i <= sheets.length; i++) {
            listed.append("<sheet name='Sheet %1$d' sheetId='%1$d' r:id='r%1$d'/>".formatted(i));
            related.append("<Relationship Id='r%1$d' Target='worksheets/sheet%1$d.xml'/>".formatted(i));
            parts.put("xl/worksheets/sheet" + i + ".xml", sheets[i - 1]);
        }
        parts.put(
                "xl/workbook.xml",
                "<workbook %s xmlns:r='%s'><workbookPr date1904='%d'/><sheets>%s</sheets></workbook>"
                        .formatted(MAIN, RELATIONS, from1904 ? 1 : 0, listed));
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + related + "</Relationships>");
        if (!styled) {
            parts.remove("xl/styles.xml");
            parts.put("[Content_Types].xml", "<Types>" + type.formatted("workbook", "sheet.main") + "</Types>");
        }
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(file)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        drops.put(name, file.toByteArray());
    }

    private List<String> read(String settings, String... sheets) {
        put("t.xlsx", sheets);
        return drops.read("from: t.xlsx, " + settings);
    }

    private List<String> column(String... cells) {
        @SuppressWarnings("unchecked")
        List<String>[] rows = Stream.concat(Stream.of(text("v")), Stream.of(cells))
                .map(List::of)
                .toArray(List[]::new);
        return read("", sheet(rows));
    }

    @Test
    void aTitleAboveTheHeaderAndEmptySheetsAreLeftOut() {
        assertThat(read(
                        "",
                        sheet(),
                        sheet(
                                List.of(text("Budget 2025")),
                                List.of(),
                                List.of(text("account"), text("net\namount"), number("2025")),
                                List.of(text("0100"), number("1.5"), "t='b'><v>1</v>"))))
                .containsExactly("account varchar, net amount decimal, 2025 boolean", "0100|1.5|t");
    }

    @Test
    void numbersAreAsTheyWereTyped() {
        assertThat(column(number("0.30000000000000004"), number("19.989999999999998"), number("1.5E-2", 166)))
                .containsExactly("v decimal", "0.300", "19.990", "0.015");
        assertThat(column(number("1234567890123456789"), number("1E+3")))
                .containsExactly("v bigint", "1234567890123456789", "1000");
        assertThat(column(number("1234", 164), text("00501"), number("7")))
                .containsExactly("v varchar", "01234", "00501", "7");
    }

    @Test
    void datesAreReadInBothEpochs() {
        assertThat(column(number("45746", 14), number("59", 165)))
                .containsExactly("v date", "2025-03-30", "1900-02-28");
        assertThat(column(number("45746.104166666664", 22), number("45746", 14)))
                .containsExactly("v timestamp(7)", "2025-03-30 02:30:00", "2025-03-30 00:00:00");
        assertThat(column(number("0.5", 21))).containsExactly("v time(7)", "12:00:00");
        assertThat(column(number("1.5", 46))).containsExactly("v varchar", "36:00:00");
        assertThatThrownBy(() -> column(number("60", 14)))
                .hasMessageContaining("cell A2")
                .hasMessageContaining("no day of the calendar");
        from1904 = true;
        assertThat(column(number("44284", 14))).containsExactly("v date", "2025-03-30");
    }

    @Test
    void figuresThatWereSavedAsTextJoinTheirColumn() {
        assertThat(column(number("7"), text("1,234.5"))).containsExactly("v decimal", "7.0", "1234.5");
        assertThat(column(number("45746", 14), text("25/03/2025")))
                .containsExactly("v date", "2025-03-30", "2025-03-25");
        assertThat(column(text("7"), text("8"))).containsExactly("v varchar", "7", "8");
        assertThatThrownBy(() -> column(text("01/02/2025")))
                .hasMessageContaining("cell A2")
                .hasMessageContaining("day or the month");
        assertThatThrownBy(() -> column(text("EUR"), number("7")))
                .hasMessageContaining("row 2")
                .hasMessageContaining("units");
    }

    @Test
    void aFormulaGivesItsSavedResult() {
        assertThat(column("><f>1+1</f><v>2</v>", "><f>2+2</f><v>4</v>")).containsExactly("v bigint", "2", "4");
        assertThat(read(
                        "",
                        sheet(
                                List.of(text("a"), text("b"), text("c")),
                                List.of(
                                        "t='str'><f>A1</f><v>a</v>",
                                        "t='str'><f>\"\"</f><v></v>",
                                        "s='1'><f>TODAY()</f><v>45746</v>"))))
                .containsExactly("a varchar, b varchar, c date", "a|<null>|2025-03-30");
        assertThatThrownBy(() -> column("><f>1+1</f>"))
                .hasMessageContaining("cell A2")
                .hasMessageContaining("no saved result");
    }

    @Test
    void anErrorCellIsNamedUnlessTheFileSaysWhatItMeans() {
        String sheet = sheet(
                List.of(text("id"), text("share")),
                List.of(number("1"), "t='e'><f>1/0</f><v>#DIV/0!</v>"),
                List.of(number("2"), "t='e'><v>#N/A</v>"));

        assertThatThrownBy(() -> read("", sheet))
                .hasMessageContaining("sheet \"Sheet 1\", cell B2")
                .hasMessageContaining("#DIV/0!");
        assertThatThrownBy(() -> read("format: {null_values: ['#DIV/0!']}", sheet))
                .hasMessageContaining("cell B3")
                .hasMessageContaining("#N/A");
        assertThat(read("exclude: [share]", sheet)).containsExactly("id bigint", "1", "2");
    }

    @Test
    void ofSeveralSheetsOneMustBeNamed() {
        String[] sheets = {
            sheet(List.of(text("a")), List.of(number("1"))), sheet(List.of(text("b")), List.of(number("2")))
        };

        assertThatThrownBy(() -> read("", sheets)).hasMessageContaining("several sheets: \"Sheet 1\", \"Sheet 2\"");
        assertThatThrownBy(() -> read("sheet: Plan", sheets)).hasMessageContaining("no sheet \"Plan\"");
        assertThat(read("sheet: sheet 2", sheets)).containsExactly("b bigint", "2");
    }

    @Test
    void rowsThatMayBeNoDataAreAskedAbout() {
        String totalled = sheet(
                List.of(text("a"), text("b")), List.of(text("x"), number("1")), List.of(text("Total"), number("1")));
        String headless = sheet(List.of(text("x"), number("1")));

        assertThatThrownBy(() -> read("", totalled))
                .hasMessageContaining("row 3")
                .hasMessageContaining("totals");
        assertThat(read("format: {skip_last_rows: 1}", totalled)).containsExactly("a varchar, b bigint", "x|1");
        assertThatThrownBy(() -> read("", headless)).hasMessageContaining("looks like a row of data");
        assertThat(read("format: {header: false}, columns: {a: auto, b: int}", headless))
                .containsExactly("a varchar, b integer", "x|1");
    }

    @Test
    void aWorkbookThatUnpacksTooFarIsRefused() {
        assertThatThrownBy(() -> read("", sheet() + " ".repeat(70 << 20)))
                .hasMessageContaining("unpacks to more than 200 times");
    }

    @Test
    void datedWorkbooksBecomeHistory() {
        put("b_2025-01-01.xlsx", sheet(List.of(text("id"), text("plan")), List.of(number("1"), number("10"))));
        put("b_2025-02-01.xlsx", sheet(List.of(text("id"), text("plan")), List.of(number("1"), number("12"))));
        Pipeline pipeline = drops.pipeline("", "from: 'b_{date}.xlsx', key: [id], history: true", "");
        try (LoaderFixture warehouse = new LoaderFixture();
                Loader loader =
                        warehouse.loader(pipeline, Sources.openAll(pipeline).get(0))) {
            loader.load(Loader.Request.PLAIN);

            assertThat(warehouse.rows("t")).containsExactly("1|12");
            assertThat(warehouse.rows("t_history")).hasSize(2);
        }
    }

    @Test
    void aWorkbookNeedsNoStyles() {
        styled = false;

        assertThat(read("key: [id]", sheet(List.of(text("id"), text("v")), List.of("><v>1</v>", "><v>2.5</v>"))))
                .last()
                .isEqualTo("1|2.5");
    }
}
