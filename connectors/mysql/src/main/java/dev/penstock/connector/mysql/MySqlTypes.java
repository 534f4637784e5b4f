package dev.penstock.connector.mysql;

import dev.penstock.connector.jdbc.Attribute;
import dev.penstock.connector.jdbc.UnfitValue;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.table.ColumnType;
import dev.penstock.table.ColumnType.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** MySQL's types as {@link ColumnType}s. The server spells each value, so that the driver converts none. */
record MySqlTypes(DatabaseSpec.ZeroDates zeroDates) {
    private static final ColumnType UNSIGNED_64 = ColumnType.decimal(20, 0);

    /**
     * A column as information_schema has it.
     *
     * @param size characters, bytes, bits or digits
     * @param scale digits after the point, of a number or of a second
     */
    record Declared(String name, String type, boolean unsigned, long size, int scale) {}

    Attribute attributeOf(Declared column) {
        return switch (column.type()) {
            // A tinyint(1) is often meant as a flag, but holds 2 as well.
            case "tinyint", "year" -> number(column, ColumnType.of(Kind.SMALLINT));
            case "smallint" -> number(column, ColumnType.of(column.unsigned() ? Kind.INTEGER : Kind.SMALLINT));
            case "mediumint" -> number(column, ColumnType.of(Kind.INTEGER));
            case "int", "integer" -> number(column, ColumnType.of(column.unsigned() ? Kind.BIGINT : Kind.INTEGER));
            case "bigint" -> number(column, column.unsigned() ? UNSIGNED_64 : ColumnType.BIGINT);
            case "decimal" -> number(column, ColumnType.decimal((int) column.size(), column.scale()));
            case "bit" ->
                column.size() == 1
                        ? new Attribute(
                                column.name(),
                                ColumnType.BOOLEAN,
                                name -> "elt(" + name + " + 1, 'f', 't')",
                                ResultSet::getString)
                        : new Attribute(
                                column.name(),
                                column.size() < Long.SIZE ? ColumnType.BIGINT : UNSIGNED_64,
                                name -> "cast(" + name + " as unsigned)",
                                ResultSet::getString);
            // By itself a float is sent with six digits.
            case "float" ->
                new Attribute(column.name(), ColumnType.of(Kind.REAL), name -> name + " + 0e0", MySqlTypes::single);
            case "double" ->
                new Attribute(column.name(), ColumnType.of(Kind.DOUBLE), name -> name + " + 0e0", ResultSet::getString);
            // A char is read without its padding.
            case "char", "varchar" ->
                plain(column, ColumnType.of(Kind.VARCHAR, (int) Math.max(1, column.size())), ResultSet::getString);
            case "tinytext", "text", "mediumtext", "longtext", "enum", "set" ->
                plain(column, ColumnType.TEXT, ResultSet::getString);
            case "inet4", "inet6" -> spelled(column, ColumnType.TEXT, ResultSet::getString);
            case "json" -> spelled(column, ColumnType.of(Kind.JSON), ResultSet::getString);
            case "uuid" -> spelled(column, ColumnType.of(Kind.UUID), ResultSet::getString);
            case "binary", "varbinary" ->
                plain(column, ColumnType.of(Kind.BINARY, (int) Math.max(1, column.size())), Attribute::hexOf);
            case "tinyblob",
                    "blob",
                    "mediumblob",
                    "longblob",
                    "vector",
                    "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> plain(column, ColumnType.of(Kind.BINARY), Attribute::hexOf);
            // It runs from -838 to 838 hours.
            case "time" -> spelled(column, ColumnType.postgres("interval"), ResultSet::getString);
            case "date" -> spelled(column, ColumnType.of(Kind.DATE), dated(""));
            case "datetime" -> spelled(column, ColumnType.of(Kind.TIMESTAMP, column.scale()), dated(""));
            // The session's zone is UTC.
            case "timestamp" -> spelled(column, ColumnType.of(Kind.TIMESTAMPTZ, column.scale()), dated("+00"));
            default -> Attribute.ofUnknownType(column.name(), column.type());
        };
    }

    /** The sum leaves ZEROFILL's zeros out. */
    private static Attribute number(Declared column, ColumnType type) {
        return new Attribute(column.name(), type, name -> name + " + 0", ResultSet::getString);
    }

    private static Attribute plain(Declared column, ColumnType type, Attribute.Getter getter) {
        return new Attribute(column.name(), type, UnaryOperator.identity(), getter);
    }

    private static Attribute spelled(Declared column, ColumnType type, Attribute.Getter getter) {
        return new Attribute(column.name(), type, name -> "cast(" + name + " as char)", getter);
    }

    private static @Nullable String single(ResultSet result, int index) throws SQLException {
        String widened = result.getString(index);
        return widened == null ? null : Float.toString((float) Double.parseDouble(widened));
    }

    private Attribute.Getter dated(String offset) {
        return (result, index) -> {
            String text = result.getString(index);
            if (text == null || isInCalendar(text)) {
                return text == null ? null : text + offset;
            }
            if (zeroDates == DatabaseSpec.ZeroDates.AS_NULL) {
                return null;
            }
            throw new UnfitValue(
                    "a date is zero, or a day that no calendar has",
                    "Correct it in the source, or load such dates as NULL with `zero_dates: as_null` on the source.");
        };
    }

    private static boolean isInCalendar(String text) {
        try {
            return LocalDate.of(
                                    Integer.parseInt(text, 0, 4, 10),
                                    Integer.parseInt(text, 5, 7, 10),
                                    Integer.parseInt(text, 8, 10, 10))
                            .getYear()
                    > 0;
        } catch (DateTimeException e) {
            return false;
        }
    }
}
