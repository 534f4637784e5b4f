package dev.penstock.ledger;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code dq.transform}: what the loader remembers of the transform command. */
public record Transforms(Records records) {
    /**
     * @param recipe what it last ran on, if it ran to a good end; until then, its process, or nothing
     * @param state the loader's own JSON; absent in a row of format 1
     */
    public record Entry(String recipe, @Nullable String state) {}

    public Optional<Entry> last() {
        return records.first(
                "select recipe, state from dq.transform where pipeline = ?",
                row -> new Entry(row.text(1), row.textOrNull(2)));
    }

    public void note(String recipe, String state) {
        records.execute("delete from dq.transform where pipeline = ?");
        records.execute(
                "insert into dq.transform (recipe, state, done_at, pipeline) values (?, ?, ?, ?)",
                recipe,
                state,
                records.now());
    }
}
