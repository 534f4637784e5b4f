package dev.penstock.bench.work;

import dev.penstock.bench.lab.CountingRelay;
import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.shop.ShopTable;

/** A thousand scattered changes to one table that is not tracked: 80% updates, 10% inserts, and 10% deletes, which no cursor sees. */
public final class ByCursor implements Work {
    private int changes;

    @Override
    public void measure(Lab lab, Report report) {
        Db source = lab.newDatabase();
        int rows = lab.size().rows();
        source.execute(ShopTable.LINES.create("public")
                + "; alter table order_lines add updated_at timestamptz default now()");
        source.execute(insert(1, rows)
                + "; alter table order_lines add primary key (id); create index on order_lines (updated_at)");
        source.execute("vacuum analyze");
        Times byCursor = new Times();
        Times whole = new Times();
        try (CountingRelay relay = new CountingRelay(source.address().getPort())) {
            String login = "sources: {shop: {"
                    + source.yaml().replace(":" + source.address().getPort() + "/", ":" + relay.port() + "/");
            Penstock cursor = new Penstock(
                    lab, lab.newFolder(), login + ", tables: [{from: order_lines, cursor: updated_at}]}}\n");
            // A query has no checksums unless it has a cursor.
            Penstock compare = new Penstock(
                    lab,
                    lab.newFolder(),
                    login + ", tables: [{name: order_lines, query: table order_lines, key: [id]}]}}\n");
            cursor.run();
            compare.run();
            long fewBytes = 0;
            long allBytes = 0;
            for (int round = 0; round < lab.rounds(); round++) {
                change(source, rows, lab.size().pick(1000, 10));
                lab.settle();
                relay.takeBytes();
                byCursor.take(cursor::run);
                fewBytes += relay.takeBytes();
                whole.take(compare::run);
                allBytes += relay.takeBytes();
            }
            source.requireSame("table order_lines", cursor.warehouse(), "table bench.order_lines");
            report.time("`run` by cursor, verified by checksums", byCursor);
            report.time("`run` that compares the whole table", whole);
            report.atLeast("times faster by cursor", whole.median() / byCursor.median(), 4);
            report.atMost("bytes from the source, in % of the table's", 100.0 * fewBytes / allBytes, 2);
        }
        Times hashing = new Times();
        hashing.take(() -> source.rows("select sum(hash_array_extended(array[record_send(l)], 0)) from order_lines l"));
        report.time("the floor: the source hashes each row once", hashing);
    }

    private void change(Db source, int rows, int count) {
        changes++;
        String spread = "id in (select 1 + (n * %d + %d) %% " + rows + " from generate_series(1::bigint, %d) n)";
        source.execute("update order_lines set price = price + 1, updated_at = now() where "
                + spread.formatted(rows / count, changes, count * 8 / 10)
                + "; delete from order_lines where " + spread.formatted(10 * rows / count, changes + 50, count / 10)
                + "; " + insert(rows + changes * count, rows + changes * count + count / 10 - 1));
    }

    private static String insert(int first, int last) {
        return "insert into order_lines select %s from generate_series(%d::bigint, %d) i, (values (500000)) p (parents)"
                .formatted(ShopTable.LINES.values(), first, last);
    }
}
