package dev.penstock.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.connector.files.value.BadValue;
import dev.penstock.connector.files.value.Dates;
import dev.penstock.connector.files.value.FileColumn;
import dev.penstock.connector.files.value.RememberedStyle;
import dev.penstock.connector.files.value.Survey;
import dev.penstock.connector.files.value.ValueReader;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.FileFormat;
import dev.penstock.table.ColumnType;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded: the same files on every run. */
class RandomFilesTest {
    private static final List<String> WORDS =
            List.of("oak", "Zoë", "a,b", "a;b", "a|b", "a\tb", "5\" pipe", "two\nlines", " x ", "NA", "€5");

    private final Drops drops = new Drops();

    /** A table, one of the ways to save it, and the rows that it must give. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Saved(byte[] bytes, List<String> rows) {}

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Saved save(Random random) {
        String delimiter = pick(random, List.of(",", ";", "\t", "|"));
        String lineEnd = pick(random, List.of("\n", "\r\n", "\r"));
        char mark = delimiter.equals(",") || random.nextBoolean() ? '.' : ',';
        DateTimeFormatter dates = DateTimeFormatter.ofPattern(
                pick(random, List.of("yyyy-MM-dd", "dd.MM.yyyy", "d/M/yyyy", "MM/dd/yyyy", "d MMM yyyy")),
                Locale.ENGLISH);
        boolean quoteAll = random.nextInt(4) == 0;
        String rowEnd = (!quoteAll && random.nextInt(4) == 0 ? delimiter : "") + lineEnd;
        Function<List<String>, String> line = cells -> cells.stream()
                .map(cell -> quoteAll || cell.contains(delimiter) || cell.matches("(?s).*[\"\n].*")
                        ? '"' + cell.replace("\"", "\"\"") + '"'
                        : cell)
                .collect(joining(delimiter, "", rowEnd));
        StringBuilder text = new StringBuilder(
                pick(random, List.of("", "", "Stock" + lineEnd, lineEnd + "Stock list" + lineEnd + lineEnd)));
        text.append(line.apply(List.of("id", "name", "price", "day")));
        List<String> rows = new ArrayList<>(List.of("id bigint, name varchar, price decimal, day date"));
        for (int id = 1, last = 1 + random.nextInt(8); id <= last; id++) {
            String name = pick(random, WORDS);
            String price =
                    BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, 2).toPlainString();
            // One day past the twelfth is what shows the order.
            LocalDate day = LocalDate.of(
                    2025, 1 + random.nextInt(12), id == last ? 13 + random.nextInt(15) : 1 + random.nextInt(28));
            text.append(line.apply(List.of("" + id, name, price.replace('.', mark), dates.format(day))))
                    .append(random.nextInt(6) == 0 ? lineEnd : "");
            rows.add(id + "|" + name + "|" + price + "|" + day);
        }
        byte[] bytes =
                text.toString().getBytes(Charset.forName(pick(random, List.of("UTF-8", "UTF-16", "x-UTF-16LE-BOM"))));
        return new Saved(random.nextInt(8) == 0 ? Drops.gzip(bytes) : bytes, rows);
    }

    @Test
    void anyWayOfSavingATableGivesItsRows() {
        for (int seed = 0; seed < 120; seed++) {
            Saved saved = save(new Random(seed));

            assertThat(drops.read(saved.bytes(), seed % 2 == 0 ? "key: [id]" : "mode: snapshot"))
                    .as("seed %d", seed)
                    .isEqualTo(saved.rows());
        }
    }

    @Test
    void aDamagedFileIsReadOrRefusedAndNeverCrashes() {
        List<String> settings = List.of(
                "mode: snapshot",
                "key: [id]",
                "columns: {id: int, name: json, price: real, day: timestamptz}",
                "columns: {a: time, b: binary, c: 'decimal(9,2)', d: auto}, format: {header: false, skip_lines: 1, date_format: d/M/yy}");
        int refused = 0;
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            byte[] bytes = damage(save(random).bytes(), random);
            Throwable fault = catchThrowable(() -> drops.read(bytes, pick(random, settings)));
            if (fault != null) {
                assertThat(fault).as("seed %d", seed).isInstanceOf(PenstockException.class);
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 750);
    }

    static byte[] damage(byte[] whole, Random random) {
        byte[] likely = "\"\",;\t|\r\n \0#-+.()eE09/:".getBytes(UTF_8);
        byte[] bytes = Arrays.copyOf(whole, random.nextInt(6) == 0 ? random.nextInt(whole.length) : whole.length);
        for (int n = 1 + random.nextInt(4); n > 0 && bytes.length > 0; n--) {
            bytes[random.nextInt(bytes.length)] =
                    random.nextInt(4) == 0 ? (byte) random.nextInt() : likely[random.nextInt(likely.length)];
        }
        return bytes;
    }

    @Test
    void noSpellingOfAValueCrashesItsReader() {
        Dates dates = new Dates(List.of("dd/MM/yy"));
        List<String> pieces = List.of(
                "0",
                "1",
                "12",
                "345",
                "2025",
                "99999999999",
                ".",
                ",",
                "-",
                "+",
                "(",
                ")",
                "e",
                "E",
                " ",
                "/",
                ":",
                "T",
                "Z",
                "May",
                "pm",
                "'");
        List<ColumnType.Kind> kinds = List.of(ColumnType.Kind.values());
        Random random = new Random(1);
        int read = 0;
        for (int n = 0; n < 100_000; n++) {
            String text = Stream.generate(() -> pick(random, pieces))
                    .limit(1 + random.nextInt(7))
                    .collect(joining());
            Survey survey = new Survey(List.of(Optional.empty()), FileFormat.UNSTATED, ';', RememberedStyle.NONE);
            survey.see(new String[] {text});
            FileColumn guessed = survey.infer(0, "v", false);
            try {
                assertThat(survey.reader(0, guessed).read(text)).as(text).isNotNull();
                read++;
            } catch (BadValue e) {
                assertThat(e.problem()).as(text).startsWith("nothing in the file shows");
            }
            Throwable fault = catchThrowable(() -> new ValueReader(
                            FileColumn.found("v", ColumnType.of(pick(random, kinds))), null, dates, null)
                    .read(text));
            assertThat(fault == null || fault instanceof BadValue).as(text).isTrue();
        }
        assertThat(read).isGreaterThan(90_000);
    }
}
