package dev.penstock.connector;

import dev.penstock.text.Words;
import java.util.List;
import java.util.Optional;

/** Something that a load would take from readers or from history, and that stops it until {@code migrate} says yes. */
public sealed interface Loss
        permits ColumnChange,
                Loss.Renamed,
                Loss.Excluded,
                Loss.TableGone,
                Loss.Irreplaceable,
                Loss.OtherDatabase,
                Loss.Reload,
                Loss.DoubtfulFile,
                Loss.Tainted,
                Loss.Masked,
                Loss.Remasked,
                Loss.Erased {

    /** What would go, and why. It names no row value and no secret. */
    String describe();

    /** The tables that the load which goes ahead with it must read whole. */
    default List<String> reread() {
        return List.of();
    }

    /** A person's word that a column which is gone and one which is new are the same. Readers lose only its name. */
    record Renamed(String table, String from, String to) implements Loss {
        @Override
        public String describe() {
            return table + "." + from + " is now named " + to + ", and keeps its past values";
        }

        @Override
        public List<String> reread() {
            return List.of(table);
        }
    }

    /**
     * An excluded column whose values kept runs still hold.
     *
     * @param holders what would keep them for good, or cannot have them back; empty if they go when those runs expire
     * @param transformed whether a transform has read them
     * @param successor the name under which the table is loaded now, without those values, if that is another
     */
    record Excluded(String table, String column, List<String> holders, boolean transformed, Optional<String> successor)
            implements Loss {
        @Override
        public String describe() {
            return table + "." + column
                    + successor
                            .map(name -> " is excluded or masked now that its table is loaded as " + name)
                            .orElse(" is excluded")
                    + ", and its values would be erased from "
                    + (holders.isEmpty() ? "" : String.join(", ", holders) + " and from ") + "every kept run"
                    + (transformed
                            ? "; what the transform has made of them goes only where its column has left too (a `mask` in place of the `exclude` gives up those runs whole)"
                            : "");
        }
    }

    /** A table that a {@code schema.*} took, and no longer finds. */
    record TableGone(String table, long rows) implements Loss {
        @Override
        public String describe() {
            return "the table " + table + " is gone from the source, and its " + Words.count(rows, "row")
                    + " would leave";
        }
    }

    /** Rows that cannot be read again. */
    record Irreplaceable(String table, long rows, String because) implements Loss {
        @Override
        public String describe() {
            return table + " (" + Words.count(rows, "row") + ") would lose what cannot be read again: " + because;
        }
    }

    /** Such rows, of a table that a person has asked to reload. */
    record Reload(Irreplaceable rows) implements Loss {
        @Override
        public String describe() {
            return rows.describe();
        }

        @Override
        public List<String> reread() {
            return List.of(rows.table());
        }
    }

    /** A file that may be cut short, be only part of a snapshot, or be a copy. */
    record DoubtfulFile(String table, String doubt) implements Loss {
        @Override
        public String describe() {
            return table + ": " + doubt;
        }
    }

    /** What a transform has kept of a held or rolled-back run, and cannot safely be made to forget. */
    record Tainted(String describe) implements Loss {}

    /**
     * A mask on a column whose clear values kept runs hold.
     *
     * @param cost the runs and pins that cannot be masked, and so are given up; or nothing
     */
    record Masked(String table, String column, String cost) implements Loss {
        @Override
        public String describe() {
            return table + "." + column
                    + " has a new mask, which would also mask its values in every kept run, pin and history" + cost;
        }
    }

    /** A mask that has gone, or would give other values than those that are stored. */
    record Remasked(String table, String column, String change) implements Loss {
        @Override
        public String describe() {
            return table + "." + column + " " + change
                    + ", so new values would not match those of kept runs, of history, or of files that are gone";
        }
    }

    /** A key that was erased would come back, or could no longer be recognised. */
    record Erased(String describe) implements Loss {}

    /** The source is not the database that the tables were loaded from. */
    record OtherDatabase(String source, String was, String now, List<String> reread) implements Loss {
        @Override
        public String describe() {
            return "the source " + source + " was " + was + " and is now " + now
                    + ", whose rows would replace those that were loaded";
        }
    }
}
