package dev.penstock.connector.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.warehouse.jdbc.Fault;
import java.sql.SQLException;

/** The classes of error that the SQL standard gives every driver. */
public final class SqlStates {
    private SqlStates() {}

    public static Fault classify(SQLException error) {
        String state = requireNonNullElse(error.getSQLState(), "");
        return switch (state.substring(0, Math.min(2, state.length()))) {
            case "08" -> Fault.UNREACHABLE;
            case "28" -> Fault.LOGIN_REFUSED;
            case "40" -> Fault.CONFLICT;
            default -> Fault.OTHER;
        };
    }
}
