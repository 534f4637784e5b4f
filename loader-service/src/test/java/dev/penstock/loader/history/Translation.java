package dev.penstock.loader.history;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Hashing;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Driver;
import dev.penstock.warehouse.postgres.PostgresDialect;
import dev.penstock.warehouse.postgres.PostgresDriver;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A PostgreSQL warehouse that also notes each statement as other dialects would have written it. Every piece of SQL
 * that a dialect gives carries all the spellings between marks, and the JDBC driver takes them apart again. So the real
 * code, led by real answers, writes its T-SQL down.
 */
final class Translation {
    private static final Pattern MARKED = Pattern.compile("\uE000([^\uE002]*)\uE002");
    private static final String BETWEEN = "\uE001";
    private static final List<String> STATEMENTS = new CopyOnWriteArrayList<>();

    private static final Map<String, String> TYPE_NAMES = new ConcurrentHashMap<>();

    private Translation() {}

    static Warehouse open(DatabaseSpec postgres, Dialect... others) {
        STATEMENTS.clear();
        Driver real = new PostgresDriver();
        Driver driver = proxy(
                Driver.class,
                (self, method, arguments) ->
                        method.getName().equals("implementation") ? Jdbc.class : call(method, real, arguments));
        List<Object> dialects = new ArrayList<>(List.of(new PostgresDialect()));
        dialects.addAll(List.of(others));
        return new Warehouse(new Database("warehouse", postgres, driver), together(Dialect.class, dialects));
    }

    /** @param dialect 1 for the first of the others */
    static List<String> statements(int dialect) {
        return STATEMENTS.stream().map(sql -> spelled(sql, dialect)).toList();
    }

    private static <T> T together(Class<T> type, List<Object> all) {
        return proxy(type, (self, method, arguments) -> {
            if (method.getName().equals("stage")) {
                return InvocationHandler.invokeDefault(self, method, arguments);
            }
            if (method.getName().equals("inheritance")) {
                return Optional.empty();
            }
            Class<?> returned = method.getReturnType();
            boolean isPart = returned == Tables.class || returned == Hashing.class;
            List<Object> results = new ArrayList<>();
            for (int i = 0; i < (isPart || returned == String.class ? all.size() : 1); i++) {
                results.add(
                        i > 0 && method.getName().equals("createStaging")
                                ? "[#" + arguments[1] + "]"
                                : call(method, all.get(i), spelled(arguments, i)));
            }
            if (isPart) {
                return together(returned, results);
            }
            if (returned == String.class) {
                String marked = results.stream().map(String.class::cast).collect(joining(BETWEEN, "\uE000", "\uE002"));
                if (method.getName().equals("typeName")) {
                    TYPE_NAMES.put((String) results.get(0), marked);
                }
                return marked;
            }
            // A column's type in the catalog is compared with the name that the dialect gives it.
            return results.get(0) instanceof Map<?, ?> columns
                    ? columns.entrySet().stream()
                            .collect(toMap(Map.Entry::getKey, column -> TYPE_NAMES.getOrDefault(column.getValue(), "")))
                    : results.get(0);
        });
    }

    private static Object[] spelled(Object[] arguments, int dialect) {
        return arguments == null
                ? null
                : Stream.of(arguments)
                        .map(argument -> respelled(argument, dialect))
                        .toArray();
    }

    @SuppressWarnings("unchecked")
    private static Object respelled(Object argument, int dialect) {
        if (argument instanceof String sql) {
            return spelled(sql, dialect);
        }
        if (argument instanceof List<?> list) {
            return list.stream().map(item -> respelled(item, dialect)).toList();
        }
        if (argument instanceof Optional<?> optional) {
            return optional.map(item -> respelled(item, dialect));
        }
        return argument instanceof UnaryOperator<?> outer
                ? (UnaryOperator<String>) inner -> spelled(((UnaryOperator<String>) outer).apply(inner), dialect)
                : argument;
    }

    private static String spelled(String sql, int dialect) {
        return MARKED.matcher(sql)
                .replaceAll(piece -> Matcher.quoteReplacement(piece.group(1).split(BETWEEN, -1)[dialect]));
    }

    private static <T> T noting(Class<T> type, Object real) {
        return proxy(type, (self, method, arguments) -> {
            if (arguments != null
                    && arguments[0] instanceof String sql
                    && MARKED.matcher(sql).find()) {
                STATEMENTS.add(sql);
                arguments[0] = spelled(sql, 0);
            }
            Object result = call(method, real, arguments);
            return method.getName().equals("createStatement") ? noting(Statement.class, result) : result;
        });
    }

    private static Object call(Method method, Object target, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Translation.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** The pool makes one by reflection. */
    public static final class Jdbc extends org.postgresql.Driver {
        @Override
        public Connection connect(String url, Properties settings) throws SQLException {
            return noting(Connection.class, super.connect(url, settings));
        }
    }
}
