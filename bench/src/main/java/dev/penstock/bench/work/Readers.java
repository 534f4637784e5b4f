package dev.penstock.bench.work;

import static java.util.Objects.requireNonNull;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.peer.CopyPipe;
import dev.penstock.bench.shop.Shop;
import dev.penstock.bench.shop.ShopTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Queries through the {@code pointer} gate after every row has changed three times, and on plain tables. */
public final class Readers implements Work {
    private static final int LOOK_UPS = 2000;

    private static final List<Map.Entry<String, String>> QUERIES = List.of(
            Map.entry(
                    "scan",
                    "select product % 100, sum(price * quantity), count(*) from $.order_lines where description like '%a%' group by 1 order by 1"),
            Map.entry("numeric filter", "select count(*) from $.order_lines where price > 199"),
            Map.entry(
                    "selective join",
                    "select sum(total) from $.orders o join $.customers c on c.id = o.customer_id where c.referrer_id = 7"),
            Map.entry(
                    "join of two",
                    "select status, sum(price) from $.order_lines l join $.orders o on o.id = l.order_id group by 1 order by 1"),
            Map.entry("join of three", """
                    select country, sum(price) from $.order_lines l join $.orders o on o.id = l.order_id
                    join $.customers c on c.id = o.customer_id where o.gift group by 1 order by 1"""),
            Map.entry("join of five", """
                    select c.country, rr.country, sum(price) from $.order_lines l join $.orders o on o.id = l.order_id
                    join $.customers c on c.id = o.customer_id join $.customers r on r.id = c.referrer_id
                    join $.customers rr on rr.id = r.referrer_id where o.status = 'paid' group by 1, 2 order by 1, 2"""));

    @Override
    public void measure(Lab lab, Report report) {
        Shop shop = new Shop(lab, lab.size().rows());
        Penstock penstock = shop.penstock("");
        Db warehouse = penstock.warehouse();
        penstock.run();
        report.figure("disk space after the first load, MB", megabytes(warehouse, "bench_raw"));
        for (int run = 0; run < 3; run++) {
            shop.changeEveryRow();
            penstock.run();
        }
        warehouse.execute("create schema plain");
        CopyPipe.copyShop(shop.source(), warehouse, "plain");
        warehouse.execute("vacuum analyze");
        lab.settle();
        report.figure("with three more versions of every row, MB", megabytes(warehouse, "bench_raw"));
        report.figure("a plain copy with the same indexes, MB", megabytes(warehouse, "plain"));

        queries(shop).forEach((name, query) -> compare(lab, report, name, schema -> query.apply(warehouse, schema)));
    }

    /** Each gives its result on a schema of a warehouse. */
    static Map<String, BiFunction<Db, String, List<String>>> queries(Shop shop) {
        Map<String, BiFunction<Db, String, List<String>>> queries = new LinkedHashMap<>();
        QUERIES.forEach(query -> queries.put(
                query.getKey(),
                (warehouse, schema) -> warehouse.rows(query.getValue().replace("$", schema))));
        queries.put(
                "2,000 look-ups by key",
                (warehouse, schema) -> lookUp(warehouse, schema, shop.rowsOf(ShopTable.ORDERS)));
        return queries;
    }

    private static double megabytes(Db warehouse, String schema) {
        return warehouse.number(
                        "select sum(pg_total_relation_size(oid)) from pg_class where relkind = 'r' and relnamespace = '"
                                + schema + "'::regnamespace")
                / 1e6;
    }

    private static void compare(Lab lab, Report report, String name, Function<String, List<String>> query) {
        if (!query.apply("bench").equals(query.apply("plain"))) {
            throw new IllegalStateException("Wrong result: " + name + " differs from the plain tables'");
        }
        Times gated = new Times();
        Times plain = new Times();
        for (int round = 0; round < 2 * lab.rounds() + 1; round++) {
            gated.take(() -> requireNonNull(query.apply("bench")));
            plain.take(() -> requireNonNull(query.apply("plain")));
        }
        report.time(name + ", plain tables", plain);
        report.atMost(name + ", the gate against them", gated.median() / plain.median(), 1.1);
    }

    private static List<String> lookUp(Db warehouse, String schema, long orders) {
        List<String> totals = new ArrayList<>();
        try (Connection connection = warehouse.connect("");
                PreparedStatement statement =
                        connection.prepareStatement("select total from " + schema + ".orders where id = ?")) {
            for (int i = 0; i < LOOK_UPS; i++) {
                statement.setLong(1, 1 + i * 7919L % orders);
                try (ResultSet result = statement.executeQuery()) {
                    result.next();
                    totals.add(result.getString(1));
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return totals;
    }
}
