package dev.penstock.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One item of a select list, as far as its tokens tell.
 *
 * @param list tells the lists of one query apart
 * @param tokens in lower case, and names without their quotes
 * @param name of the column that it makes
 * @param reads the names in it, apart from an alias
 */
public record SelectItem(int list, List<String> tokens, String name, Set<String> reads) {
    private static final Set<String> ENDS_A_LIST =
            SqlText.words("from where group order having limit union except intersect");

    /** Those of every select list in the query, at any depth. */
    public static List<SelectItem> in(String sql) {
        List<SqlToken> code = SqlLexer.code(sql);
        List<SelectItem> items = new ArrayList<>();
        Map<Integer, List<SelectItem>> lastByDepth = new HashMap<>();
        int depth = 0;
        for (int at = 0; at < code.size(); at++) {
            depth += nesting(code.get(at));
            if (code.get(at).is("select")) {
                int list = at;
                boolean isBranch = at > 1
                        && (code.get(at - 1).is("union")
                                || (code.get(at - 1).is("all")
                                        && code.get(at - 2).is("union")));
                List<SelectItem> first = isBranch ? lastByDepth.getOrDefault(depth, List.of()) : List.of();
                List<SelectItem> own = new ArrayList<>();
                for (List<SqlToken> tokens : split(code, at + 1)) {
                    SelectItem item = of(list, tokens);
                    // A union's columns are named by its first branch.
                    own.add(
                            own.size() < first.size()
                                    ? new SelectItem(
                                            list,
                                            item.tokens(),
                                            first.get(own.size()).name(),
                                            item.reads())
                                    : item);
                }
                lastByDepth.put(depth, own);
                items.addAll(own);
            }
        }
        return items;
    }

    private static int nesting(SqlToken token) {
        return token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }

    private static List<List<SqlToken>> split(List<SqlToken> code, int from) {
        List<List<SqlToken>> items = new ArrayList<>();
        int start = from;
        int depth = 0;
        for (int at = from; at <= code.size(); at++) {
            boolean ends = at == code.size()
                    || (depth == 0
                            && (code.get(at).is(")")
                                    || (ENDS_A_LIST.contains(code.get(at).lower())
                                            && !code.get(at - 1).is("distinct")
                                            && !code.get(at - 1).is("within"))));
            if (ends || (depth == 0 && code.get(at).is(","))) {
                items.add(code.subList(start, at));
                start = at + 1;
            }
            if (ends) {
                break;
            }
            depth += nesting(code.get(at));
        }
        items.removeIf(List::isEmpty);
        return items;
    }

    private static SelectItem of(int list, List<SqlToken> item) {
        List<String> tokens = item.stream().map(SqlToken::name).toList();
        int last = item.size() - 1;
        // T-SQL may write the alias first.
        if (last > 1 && item.get(1).is("=") && !item.get(last - 1).is("as")) {
            return new SelectItem(list, tokens, tokens.get(0), Set.copyOf(tokens.subList(2, last + 1)));
        }
        if (last > 2 && item.get(last - 1).is(":")) {
            return new SelectItem(list, tokens, tokens.get(last - 3), Set.copyOf(tokens));
        }
        boolean aliased =
                last > 0 && !item.get(last - 1).is(".") && !item.get(last - 1).is("distinct");
        return new SelectItem(
                list,
                tokens,
                item.get(last).is(")") ? tokens.get(0) : tokens.get(last),
                Set.copyOf(aliased ? tokens.subList(0, last) : tokens));
    }
}
