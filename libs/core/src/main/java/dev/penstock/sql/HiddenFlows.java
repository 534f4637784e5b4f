package dev.penstock.sql;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Tells whether a query may pass a value on without naming it in a {@link SelectItem}: in a whole row, by its position, or
 * through a function in FROM. It errs towards yes.
 */
public final class HiddenFlows {
    private static final Set<String> ALWAYS = SqlText.words("values pivot unpivot intersect table");
    private static final Set<String> BEFORE_A_TABLE = SqlText.words("from join apply lateral");
    private static final Set<String> AFTER_THE_TABLES =
            SqlText.words("where group having order window limit union except select");
    private static final Set<String> BEFORE_A_STAR = SqlText.words("distinct all select . , (");
    private static final Set<String> IN_A_JOIN = SqlText.words("as inner left right full outer cross natural");

    private enum Clause {
        TABLES,
        JOIN_CONDITION,
        OTHER
    }

    /** What stands between two brackets. */
    private static final class Level {
        final boolean isValue;
        Clause clause;
        boolean selects;

        Level(boolean isValue, Clause clause) {
            this.isValue = isValue;
            this.clause = clause;
        }
    }

    private final List<SqlToken> code;
    private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level(false, Clause.OTHER)));
    private final Set<String> tables = new HashSet<>();
    private final Set<String> bareNames = new HashSet<>();
    private boolean hasUnion;
    private boolean hasUnnamedBranch;

    private HiddenFlows(SqlTemplate query) {
        this.code = SqlLexer.code(query.text());
        query.calls().forEach(call -> tables.add(call.table().toLowerCase(Locale.ROOT)));
    }

    /** @param columns those of the tables that it reads, in lower case. Such a name means the column, even if a table has it too */
    public static boolean in(SqlTemplate query, Set<String> columns) {
        HiddenFlows flows = new HiddenFlows(query);
        return IntStream.range(0, flows.code.size()).anyMatch(flows::hides)
                || (flows.hasUnion && flows.hasUnnamedBranch)
                || flows.bareNames.stream().anyMatch(name -> flows.tables.contains(name) && !columns.contains(name));
    }

    private boolean hides(int at) {
        Level level = levels.element();
        String word = word(at);
        String before = word(at - 1);
        if (word.equals("(")) {
            return open(at, level);
        } else if (word.equals(")")) {
            levels.pop();
        } else if (word.equals("*")
                && (BEFORE_A_STAR.contains(before) || word(at - 2).equals("top"))) {
            hasUnnamedBranch |= !level.isValue;
            return level.isValue && !word(at - 2).startsWith("count");
        } else if (AFTER_THE_TABLES.contains(word)) {
            level.clause = Clause.OTHER;
            level.selects |= word.equals("select");
            hasUnion |= word.equals("union");
        } else if (BEFORE_A_TABLE.contains(word)) {
            boolean isOperator = word.equals("from") && (!level.selects || before.equals("distinct"));
            level.clause = isOperator ? level.clause : Clause.TABLES;
        } else if (level.clause != Clause.OTHER && (word.equals("on") || word.equals("using") || word.equals(","))) {
            level.clause = word.equals(",") ? Clause.TABLES : Clause.JOIN_CONDITION;
        } else if (isName(at) && !IN_A_JOIN.contains(word)) {
            String name = code.get(at).name();
            if (level.clause == Clause.TABLES) {
                tables.add(name);
            } else if (!word(at + 1).equals(".") && !before.equals(".") && !before.equals("as") && !definesATable(at)) {
                bareNames.add(name);
            }
        }
        return ALWAYS.contains(word);
    }

    /** Returns whether the bracket is a list of columns, or the arguments of a function that gives a table. */
    private boolean open(int at, Level level) {
        String before = word(at - 1);
        boolean inFrom = level.clause == Clause.TABLES;
        boolean isCommonTable = before.equals("as") || before.equals("materialized");
        boolean afterUnion = before.equals("union") || (word(at - 2).equals("union") && !before.equals("select"));
        boolean beforeSelect = !level.selects && !level.isValue && !isCommonTable && level.clause == Clause.OTHER;
        hasUnnamedBranch |= afterUnion || beforeSelect || (inFrom && before.equals("("));
        boolean isTable = inFrom || isCommonTable || afterUnion || beforeSelect || before.equals("exists");
        levels.push(new Level(level.isValue || !isTable, inFrom ? Clause.TABLES : Clause.OTHER));
        return (inFrom || beforeSelect) && isName(at - 1) && !afterUnion && !BEFORE_A_TABLE.contains(before);
    }

    private boolean definesATable(int at) {
        return word(at + 1).equals("as") && Set.of("(", "not", "materialized").contains(word(at + 2));
    }

    private boolean isName(int at) {
        return at >= 0
                && (code.get(at).kind() == SqlToken.Kind.WORD || code.get(at).kind() == SqlToken.Kind.QUOTED_NAME);
    }

    private String word(int at) {
        return at >= 0 && at < code.size() ? code.get(at).lower() : "";
    }
}
