package dev.penstock.bench.work;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Penstock;
import dev.penstock.bench.lab.Report;
import dev.penstock.bench.lab.Times;
import dev.penstock.bench.peer.Pgloader;
import dev.penstock.testkit.MySqlServer;

/** One table from MariaDB into an empty database. */
public final class FromMySql implements Work {
    private static final String TOTALS = "select count(*), sum(price), sum(length(description)), count(shipped) from ";

    @Override
    public void measure(Lab lab, Report report) {
        if (!MySqlServer.isAvailable() || !Pgloader.isInstalled()) {
            report.line("MariaDB and pgloader", "skipped: one is not on the PATH");
            return;
        }
        MySqlServer server = MySqlServer.shared("--innodb-buffer-pool-size=1G");
        String shop = server.createDatabase();
        server.execute(shop, """
            create table order_lines (id bigint primary key, order_id bigint, product int, quantity smallint, price decimal(10,2),
              shipped date, description varchar(60), updated_at datetime);
            insert into order_lines
            select seq, seq div 3, seq * 17 %% 5000, 1 + seq %% 9, seq * 13 %% 20000 / 100, if(seq %% 5 > 0, '2024-01-01' + interval seq %% 365 day, null),
              concat('Article ', left(md5(seq %% 5000), 24)), '2024-01-01' + interval seq second
            from seq_1_to_%d""".formatted(lab.size().rows()));
        Times penstock = new Times();
        Times pgloader = new Times();
        for (int round = 0; round < lab.rounds(); round++) {
            Penstock loading = new Penstock(
                    lab,
                    lab.newFolder(),
                    "sources: {shop: {" + server.yaml(shop)
                            + ", tables: [{from: order_lines, cursor: updated_at}]}}\n");
            lab.settle();
            penstock.take(loading::run);
            Db target = lab.newDatabase();
            lab.settle();
            pgloader.take(() -> Pgloader.copy(
                    lab, server.url(shop).replace("jdbc:mariadb://", "mysql://%1$s:%1$s@".formatted(shop)), target));
            target.requireSame(TOTALS + shop + ".order_lines", loading.warehouse(), TOTALS + "bench.order_lines");
            lab.clear();
        }
        server.dropDatabase(shop);
        report.time("Penstock, with checksums, audited and published", penstock);
        report.time("pgloader, unchecked", pgloader);
        report.atLeast("times faster than pgloader", pgloader.median() / penstock.median(), 1);
    }
}
