package dev.penstock.connector.jdbc;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source's table, and how its values are had without loss.
 *
 * @param selected the expression that selects it, given its quoted name
 * @param refusal why it cannot be loaded, if it cannot
 */
public record Attribute(Column column, UnaryOperator<String> selected, Getter getter, Optional<String> refusal) {
    /** Gives a value in the spelling that its type's kind states. */
    @FunctionalInterface
    public interface Getter {
        /** @throws UnfitValue if the type cannot hold it */
        @Nullable
        String get(ResultSet result, int index) throws SQLException;
    }

    public Attribute(String name, ColumnType type, UnaryOperator<String> selected, Getter getter) {
        this(new Column(name, type), selected, getter, Optional.empty());
    }

    /** It is refused only if it is to be loaded. */
    public static Attribute ofUnknownType(String name, String typeName) {
        return new Attribute(
                new Column(name, ColumnType.TEXT),
                UnaryOperator.identity(),
                ResultSet::getString,
                Optional.of("is of type " + typeName + ", which Penstock cannot load exactly"));
    }

    public static @Nullable String hexOf(ResultSet result, int index) throws SQLException {
        byte[] bytes = result.getBytes(index);
        return bytes == null ? null : "\\x" + HexFormat.of().formatHex(bytes);
    }
}
