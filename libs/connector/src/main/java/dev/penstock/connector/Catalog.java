package dev.penstock.connector;

import dev.penstock.table.Column;
import dev.penstock.table.KeyMatch;
import dev.penstock.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a source database says about its own tables. */
public interface Catalog {
    /** @param ordinary whether {@code schema.*} takes it: a table, as opposed to a view or a partition */
    record Entry(TableName name, boolean ordinary) {}

    record Reference(
            List<String> columns,
            TableName table,
            List<String> to,
            boolean validated,
            @Nullable KeyMatch match) {
        public Reference(List<String> columns, TableName table, List<String> to, boolean validated) {
            this(columns, table, to, validated, null);
        }
    }

    /**
     * @param identity the columns by which the source names a changed row
     * @param untrackable why the source cannot track its changes, if it cannot
     * @param changesCarryWholeRows whether tracking it would send even excluded columns out of the source
     * @param untrackedChanges how a column can change with no change being tracked, by the names of those that can
     */
    record Table(
            List<Column> columns,
            List<String> primaryKey,
            List<String> identity,
            List<Reference> references,
            Optional<String> untrackable,
            boolean changesCarryWholeRows,
            Map<String, String> untrackedChanges) {
        public Table(
                List<Column> columns,
                List<String> primaryKey,
                List<String> identity,
                List<Reference> references,
                Optional<String> untrackable,
                boolean changesCarryWholeRows) {
            this(columns, primaryKey, identity, references, untrackable, changesCarryWholeRows, Map.of());
        }
    }

    String defaultSchema();

    /** Whether a change can name its row in another spelling than the row had; see {@link Cut#spellings}. */
    default boolean respellsKeys() {
        return false;
    }

    List<Entry> entries();

    Map<TableName, Table> describe(Set<TableName> tables);

    List<Column> describeQuery(String sql);
}
