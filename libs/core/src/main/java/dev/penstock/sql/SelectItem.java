package dev.penstock.sql;

import java.util.ArrayList;
import java.util.List;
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
        for (int list = 0; list < code.size(); list++) {
            if (code.get(list).is("select")) {
                for (List<SqlToken> item : split(code, list + 1)) {
                    items.add(of(list, item));
                }
            }
        }
        return items;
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
            depth += code.get(at).is("(") ? 1 : code.get(at).is(")") ? -1 : 0;
        }
        items.removeIf(List::isEmpty);
        return items;
    }

    private static SelectItem of(int list, List<SqlToken> item) {
        List<String> tokens = item.stream()
                .map(token -> token.kind() == SqlToken.Kind.QUOTED_NAME
                        ? token.lower().replaceAll("[\"\\[\\]]", "")
                        : token.lower())
                .toList();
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
