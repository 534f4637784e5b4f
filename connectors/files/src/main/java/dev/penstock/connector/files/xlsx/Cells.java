package dev.penstock.connector.files.xlsx;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.connector.files.read.Input;
import dev.penstock.connector.files.value.TypedValue;
import dev.penstock.connector.files.value.TypedValue.Sort;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** A cell's value as its author saw it. A workbook has only numbers, which a format shows as dates. */
final class Cells {
    /** Excel keeps this much of what is typed. Further digits are the binary fraction's. */
    private static final MathContext TYPED = new MathContext(15);

    private static final BigDecimal MILLIS_A_DAY =
            BigDecimal.valueOf(Duration.ofDays(1).toMillis());
    private static final BigDecimal YEAR_10000 = BigDecimal.valueOf(2_958_466);

    /** The 29th of February 1900, which Excel counts and which never was. */
    private static final int PHANTOM_DAY = 60;

    private static final Pattern ERROR = Pattern.compile(
            "#(NULL!|DIV/0!|VALUE!|REF!|NAME\\?|NUM!|N/A|SPILL!|CALC!|FIELD!|BLOCKED!|CONNECT!|BUSY!|UNKNOWN!|GETTING_DATA)");

    /** Quoted text, an escaped or a padding character, and a colour or a locale. */
    private static final Pattern DECORATION = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");

    private enum Shown {
        NUMBER,
        CODE,
        DATE,
        TIMESTAMP,
        TIME,
        DURATION
    }

    private final boolean from1904;
    private final List<String> nullValues;
    private final UnsavedFormulas unsaved;
    private final Map<Integer, Shown> formats = new HashMap<>();

    Cells(boolean from1904, List<String> nullValues, UnsavedFormulas unsaved) {
        this.unsaved = unsaved;
        this.from1904 = from1904;
        this.nullValues = nullValues;
    }

    @Nullable
    TypedValue valueOf(@Nullable Cell cell) {
        if (cell == null || cell.getType() == CellType.EMPTY) {
            return null;
        }
        Object value = cell.getType() == CellType.ERROR ? cell.getRawValue() : cell.getValue();
        if (value instanceof BigDecimal number) {
            return number(number, cell);
        }
        if (value instanceof Boolean flag) {
            return new TypedValue(Sort.FLAG, flag.toString());
        }
        if (value == null) {
            return cell.getType() == CellType.FORMULA && unsaved.includes(cell.getAddress())
                    ? new TypedValue(Sort.FAULT, "the formula has no saved result, which Excel would add on saving")
                    : null;
        }
        String text = value.toString();
        if (text.isEmpty() || nullValues.contains(text)) {
            return null;
        }
        return cell.getType() == CellType.ERROR
                        || (cell.getType() == CellType.FORMULA
                                && ERROR.matcher(text).matches())
                ? new TypedValue(Sort.FAULT, "the cell has the error " + Input.shown(text))
                : new TypedValue(Sort.TEXT, text);
    }

    private TypedValue number(BigDecimal stored, Cell cell) {
        String format = requireNonNullElse(cell.getDataFormatString(), "");
        Shown shown = formats.computeIfAbsent(requireNonNullElse(cell.getDataFormatId(), 0), id -> shownBy(id, format));
        if (shown != Shown.NUMBER && shown != Shown.CODE) {
            return moment(stored, shown);
        }
        // Other programs write long whole numbers exactly.
        TypedValue number =
                TypedValue.of(stored.scale() == 0 ? stored : stored.round(TYPED).stripTrailingZeros());
        return shown == Shown.CODE && number.text().matches("\\d+")
                ? new TypedValue(
                        Sort.TEXT,
                        "0".repeat(Math.max(0, format.length() - number.text().length())) + number.text())
                : number;
    }

    /** The built-in formats have only numbers, and those of East Asian dates no text that the reader knows. */
    private static Shown shownBy(int id, String format) {
        if ((id >= 14 && id <= 17) || (id >= 27 && id <= 31) || (id >= 34 && id <= 36) || (id >= 50 && id <= 58)) {
            return Shown.DATE;
        }
        if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47) {
            return Shown.TIME;
        }
        String letters = DECORATION
                .matcher(id == 22 ? "d h" : id == 46 ? "[h]" : format.toLowerCase(Locale.ROOT))
                .replaceAll("");
        if (letters.contains("[")) {
            return Shown.DURATION;
        }
        boolean time = letters.matches(".*[hs].*");
        if (letters.matches(time ? ".*[dy].*" : ".*[dmy].*")) {
            return time ? Shown.TIMESTAMP : Shown.DATE;
        }
        return time ? Shown.TIME : format.matches("00+") ? Shown.CODE : Shown.NUMBER;
    }

    private TypedValue moment(BigDecimal days, Shown shown) {
        if (days.signum() < 0 || days.compareTo(YEAR_10000) >= 0 || days.scale() > TypedValue.MOST_DIGITS) {
            return noDate();
        }
        Duration since = Duration.ofMillis(
                days.multiply(MILLIS_A_DAY).setScale(0, RoundingMode.HALF_UP).longValue());
        if (shown == Shown.DURATION) {
            return new TypedValue(
                    Sort.TEXT,
                    since.toHours()
                            + DateTimeFormatter.ISO_LOCAL_TIME
                                    .format(LocalTime.MIDNIGHT.plus(since))
                                    .substring(2));
        }
        if (since.toDays() == 0 && (shown == Shown.TIME || !from1904)) {
            return shown == Shown.DATE
                    ? noDate()
                    : new TypedValue(
                            Sort.TIME, DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(since)));
        }
        if (!from1904 && since.toDays() == PHANTOM_DAY) {
            return noDate();
        }
        LocalDateTime moment = (from1904
                        ? LocalDate.of(1904, 1, 1)
                        : LocalDate.of(1899, 12, since.toDays() < PHANTOM_DAY ? 31 : 30))
                .atStartOfDay()
                .plus(since);
        return shown == Shown.DATE && moment.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? new TypedValue(Sort.DATE, moment.toLocalDate().toString())
                : new TypedValue(
                        Sort.TIMESTAMP,
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' '));
    }

    private static TypedValue noDate() {
        return new TypedValue(Sort.FAULT, "the cell is formatted as a date, and its number is no day of the calendar");
    }
}
