package dev.penstock.connector.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.table.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JDBC's types as {@link ColumnType}s. Each value is checked too, since in some databases a column's type is only a wish. */
final class JdbcTypes {
    /** As SQL Server's finest. */
    private static final int FRACTION_DIGITS = 7;

    private static final int MOST_DIGITS = 1000;
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final Pattern UNFIT_MOMENT = Pattern.compile("^([+-]|0000-)|\\.\\d{8}");

    private JdbcTypes() {}

    static List<Attribute> attributesOf(ResultSetMetaData columns) throws SQLException {
        List<Attribute> attributes = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String name = columns.getColumnLabel(i);
            String typeName = columns.getColumnTypeName(i);
            attributes.add(typeOf(
                            columns.getColumnType(i),
                            typeName.toUpperCase(Locale.ROOT),
                            columns.getPrecision(i),
                            columns.getScale(i))
                    .map(type -> new Attribute(
                            name, type, UnaryOperator.identity(), (result, index) -> read(result, index, type)))
                    .orElseGet(() -> Attribute.ofUnknownType(name, typeName)));
        }
        return attributes;
    }

    private static Optional<ColumnType> typeOf(int type, String name, int precision, int scale) {
        if (name.equals("UUID") || name.equals("DATETIME")) {
            return Optional.of(
                    name.equals("UUID")
                            ? ColumnType.of(ColumnType.Kind.UUID)
                            : ColumnType.of(ColumnType.Kind.TIMESTAMP, FRACTION_DIGITS));
        }
        return Optional.ofNullable(
                switch (type) {
                    case Types.BOOLEAN -> ColumnType.BOOLEAN;
                    case Types.BIT -> precision <= 1 ? ColumnType.BOOLEAN : null;
                    // SQLite's INTEGER has 64 bits, and others' may be unsigned.
                    case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> ColumnType.BIGINT;
                    case Types.REAL, Types.FLOAT, Types.DOUBLE -> ColumnType.of(ColumnType.Kind.DOUBLE);
                    case Types.NUMERIC, Types.DECIMAL ->
                        precision > 0
                                        && precision <= MOST_DIGITS
                                        && scale >= 0
                                        && scale <= precision
                                        && !name.equals("DECFLOAT")
                                ? ColumnType.decimal(precision, scale)
                                : ColumnType.of(ColumnType.Kind.DECIMAL);
                    case Types.CHAR,
                            Types.VARCHAR,
                            Types.LONGVARCHAR,
                            Types.NCHAR,
                            Types.NVARCHAR,
                            Types.LONGNVARCHAR,
                            Types.CLOB,
                            Types.NCLOB -> ColumnType.TEXT;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                        ColumnType.of(ColumnType.Kind.BINARY);
                    case Types.DATE -> ColumnType.of(ColumnType.Kind.DATE);
                    case Types.TIME -> ColumnType.of(ColumnType.Kind.TIME, FRACTION_DIGITS);
                    case Types.TIMESTAMP -> ColumnType.of(ColumnType.Kind.TIMESTAMP, FRACTION_DIGITS);
                    case Types.TIMESTAMP_WITH_TIMEZONE -> ColumnType.of(ColumnType.Kind.TIMESTAMPTZ, FRACTION_DIGITS);
                    default -> null;
                });
    }

    private static @Nullable String read(ResultSet result, int index, ColumnType type) throws SQLException {
        Object value = result.getObject(index);
        if (value == null) {
            return null;
        }
        String spelled;
        try {
            spelled = switch (type.kind()) {
                case BOOLEAN ->
                    Map.of("true", "t", "1", "t", "false", "f", "0", "f").get(value.toString());
                case SMALLINT, INTEGER, BIGINT ->
                    value instanceof Number ? Long.toString(new BigDecimal(value.toString()).longValueExact()) : null;
                case DECIMAL -> value instanceof Number ? decimal(new BigDecimal(value.toString()), type) : null;
                case REAL, DOUBLE -> value instanceof Double || value instanceof Float ? value.toString() : null;
                case CHAR, VARCHAR, JSON, POSTGRES -> value instanceof byte[] ? null : result.getString(index);
                case BINARY -> value instanceof Number ? null : Attribute.hexOf(result, index);
                case UUID ->
                    UUID_FORM.matcher(value.toString()).matches()
                            ? value.toString().toLowerCase(Locale.ROOT)
                            : null;
                // A number could be seconds, milliseconds or Julian days.
                case DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
                    value instanceof Number ? null : moment(result, index, value, type.kind());
            };
        } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
            spelled = null;
        }
        if (spelled == null) {
            throw new UnfitValue(
                    "a value is not of the column's type, " + type,
                    "Correct it in the source, `exclude` the column, or convert it in a `query`.");
        }
        return spelled;
    }

    private static @Nullable String decimal(BigDecimal number, ColumnType type) {
        BigDecimal scaled = type.scale() == null ? number : number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        return scaled.precision() > requireNonNullElse(type.size(), Integer.MAX_VALUE) ? null : scaled.toPlainString();
    }

    /** No value passes through a type that knows the JVM's time zone. */
    private static @Nullable String moment(ResultSet result, int index, Object value, ColumnType.Kind kind)
            throws SQLException {
        String iso = value instanceof String text ? text.replace(' ', 'T') : null;
        String spelled = switch (kind) {
            case DATE -> (iso == null ? result.getObject(index, LocalDate.class) : LocalDate.parse(iso)).toString();
            case TIME ->
                DateTimeFormatter.ISO_LOCAL_TIME.format(
                        iso == null ? result.getObject(index, LocalTime.class) : LocalTime.parse(iso));
            case TIMESTAMP ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                        iso == null
                                ? result.getObject(index, LocalDateTime.class)
                                : LocalDateTime.parse(iso.contains("T") ? iso : iso + "T00:00"));
            default ->
                DateTimeFormatter.ISO_OFFSET_DATE_TIME
                        .format(iso == null ? result.getObject(index, OffsetDateTime.class) : OffsetDateTime.parse(iso))
                        .replace("Z", "+00");
        };
        // Years outside 1 to 9999, and digits of a second that no warehouse keeps.
        return UNFIT_MOMENT.matcher(spelled).find() ? null : spelled.replace('T', ' ');
    }
}
