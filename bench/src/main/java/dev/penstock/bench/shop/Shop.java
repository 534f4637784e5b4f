package dev.penstock.bench.shop;

import static java.util.stream.Collectors.joining;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** A source database of customers, their orders and those orders' lines, and the changes that it goes through. */
public final class Shop {
    /** What Penstock indexes too: each key, and each column that refers to one. */
    private static final String INDEXES = """
            alter table %1$s.customers add primary key (id);
            alter table %1$s.orders add primary key (id);
            alter table %1$s.order_lines add primary key (id);
            create index on %1$s.orders (customer_id);
            create index on %1$s.order_lines (order_id);
            analyze %1$s.customers, %1$s.orders, %1$s.order_lines""";

    /** With the free checks of keys and references, these are the audit. */
    private static final String ROW_RULES = """
            checks:
              customers: [not_null: [name]]
              orders: [range: {column: total, min: 0}, accepted_values: {column: status, values: [open, paid, shipped]}]
              order_lines: [range: {column: quantity, min: 1}, expression: price >= 0 and discount < 1%s]
            """;

    /** The same audit by hand, for tables whose primary keys have already proved their keys. */
    private static final String CHECKS = """
            select (select count(*) from %1$s.customers where name is null)
                 + (select count(*) from %1$s.orders where total < 0 or status not in ('open', 'paid', 'shipped'))
                 + (select count(*) from %1$s.order_lines where quantity < 1 or (price >= 0 and discount < 1) is not true)
                 + (select count(*) from %1$s.orders o where not exists (select from %1$s.customers c where c.id = o.customer_id))
                 + (select count(*) from %1$s.order_lines l where not exists (select from %1$s.orders o where o.id = l.order_id))""";

    private final Lab lab;
    private final Db source;
    private final int rows;
    private long lastLine;
    private int changes;

    public Shop(Lab lab, int rows) {
        this.lab = lab;
        this.source = lab.newDatabase();
        this.rows = rows;
        this.lastLine = rowsOf(ShopTable.LINES);
        createTables(source, "public");
        ShopTable.ALL.forEach(table -> source.execute(insert(table, 1, rowsOf(table))));
        index(source, "public");
        source.execute("""
                alter table orders add foreign key (customer_id) references customers;
                alter table order_lines add foreign key (order_id) references orders""");
        source.execute("vacuum");
    }

    public Db source() {
        return source;
    }

    public int rows() {
        return rows;
    }

    public long rowsOf(ShopTable table) {
        return (long) rows / 20 * table.share();
    }

    /** Penstock, set up for this shop and tracking it, with nothing loaded yet. */
    public Penstock penstock(String settings) {
        return penstock("public.*", settings);
    }

    /** The same, as another checkout builds it. */
    public Penstock penstockOf(Path checkout) {
        return penstock(checkout, "public.*", "", "");
    }

    /** The same with no short cut: a table that is normalized has every value parsed. Here that changes none. */
    public Penstock parsingPenstock() {
        return penstock(
                "{from: customers, normalize: {name: [trim]}}, {from: orders, normalize: {status: [trim]}}, {from: order_lines, normalize: {description: [trim]}}",
                "");
    }

    /** That, with a hash in place of a text of its largest table. */
    public Penstock maskingPenstock() {
        return penstock(
                "{from: customers, normalize: {name: [trim]}}, {from: orders, normalize: {status: [trim]}}, {from: order_lines, mask: {description: hash}}",
                "mask_key: the benchmark's own\n");
    }

    /** With one more rule, which the bad rows of {@link #change(int, int)} break. */
    public Penstock quarantiningPenstock() {
        return penstock(lab.checkout(), "public.*", ", {range: {column: product, min: 0}, severity: quarantine}", "");
    }

    private Penstock penstock(String tables, String settings) {
        return penstock(lab.checkout(), tables, "", settings);
    }

    private Penstock penstock(Path checkout, String tables, String ruleOfLines, String settings) {
        Penstock penstock = new Penstock(
                lab,
                checkout,
                lab.newFolder(),
                "sources: {shop: {" + source.yaml() + ", tables: [" + tables + "]}}\n"
                        + ROW_RULES.formatted(ruleOfLines) + settings);
        penstock.track();
        return penstock;
    }

    public static void createTables(Db database, String schema) {
        ShopTable.ALL.forEach(table -> database.execute(table.create(schema)));
    }

    public static void index(Db database, String schema) {
        database.execute(INDEXES.formatted(schema));
    }

    public static void check(Db database, String schema) {
        if (database.number(CHECKS.formatted(schema)) > 0) {
            throw new IllegalStateException("The hand-written checks fail on " + schema);
        }
    }

    /** Commits that many changes, spread over the tables, in one transaction: 80% updates, 10% inserts and 10% deletes. */
    public void change(int count) {
        change(count, 0);
    }

    /** @param bad how many of them give a line a product that cannot be */
    public void change(int count, int bad) {
        changes++;
        StringJoiner statements = new StringJoiner(";\n");
        for (ShopTable table : ShopTable.ALL) {
            statements.add("update %s set %s where %s"
                    .formatted(table.name(), table.update(), spread(table, count * 8L / 10 * table.share() / 20, 0)));
        }
        statements.add("update order_lines set product = -1 where " + spread(ShopTable.LINES, bad, 0));
        statements.add("delete from order_lines where " + spread(ShopTable.LINES, count / 10, 7));
        statements.add(addLines(count / 10));
        source.execute(statements
                .add("update customers set visits = " + changes + " where id = 1")
                .toString());
    }

    /** Deletes that many customers, with their orders, and returns their ids. */
    public List<Long> deleteCustomers(int count) {
        List<Long> ids =
                source.rows("select id from customers where id > 1 order by md5(id::text) limit " + count).stream()
                        .map(Long::valueOf)
                        .toList();
        source.execute(
                "delete from order_lines where order_id in (select id from orders where customer_id in (%s)); delete from orders where customer_id in (%1$s); delete from customers where id in (%1$s)"
                        .formatted(ids.stream().map(String::valueOf).collect(joining(", "))));
        return ids;
    }

    public void changeEveryRow() {
        ShopTable.ALL.forEach(table -> source.execute("update " + table.name() + " set " + table.update()));
    }

    /** The statement that adds lines, with the next ids. */
    public String addLines(int count) {
        lastLine += count;
        return insert(ShopTable.LINES, lastLine - count + 1, lastLine);
    }

    public long lastLine() {
        return lastLine;
    }

    /** Returns once the last statement of the last change shows there. */
    public void awaitChange(Db copy, String schema) {
        copy.await("select 1 from " + schema + ".customers where id = 1 and visits = " + changes);
    }

    public void requireCopyIn(Db copy, String schema) {
        for (ShopTable table : ShopTable.ALL) {
            source.requireSame("select * from " + table.name(), copy, "select * from " + schema + "." + table.name());
        }
    }

    /** Evenly spaced ids, which differ from one change to the next. */
    private String spread(ShopTable table, long count, int shift) {
        return "id in (select 1 + (n * %d + %d) %% %d from generate_series(1::bigint, %d) n)"
                .formatted(
                        Math.max(1, rowsOf(table) / Math.max(1, count)), changes * 101L + shift, rowsOf(table), count);
    }

    private String insert(ShopTable table, long first, long last) {
        long parents = rowsOf(ShopTable.ALL.get(Math.max(0, ShopTable.ALL.indexOf(table) - 1)));
        return "insert into %s select %s from generate_series(%d::bigint, %d) i, (values (%d)) p (parents)"
                .formatted(table.name(), table.values(), first, last, parents);
    }
}
