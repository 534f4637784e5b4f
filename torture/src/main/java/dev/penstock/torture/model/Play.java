package dev.penstock.torture.model;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** One pipeline's life, drawn from a seed. */
public interface Play {
    /** Returns the first thing that was not as the model says. */
    Optional<String> play(int events) throws IOException, SQLException;

    /** The events, and each command with its output. */
    List<String> log();

    void cleanUp() throws SQLException;
}
