package dev.penstock.bench.peer;

import static java.util.stream.Collectors.joining;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.shop.Shop;
import dev.penstock.bench.shop.ShopTable;

/** The gate as people build it by hand: merge, copy every table to the idle stage, run every check, flip the views. */
public final class StagesRecipe {
    private final Db source;
    private final Db warehouse;
    private int flips;

    /** Triggers stand in for change tracking, and their cost is not counted. */
    public StagesRecipe(Db source, Db warehouse) {
        this.source = source;
        this.warehouse = warehouse;
        warehouse.execute("create schema landing; create schema readers");
        CopyPipe.copyShop(source, warehouse, "landing");
        source.execute("""
                create schema tracking;
                create table tracking.changed (name text, id bigint);
                create function tracking.note() returns trigger language plpgsql as
                $$ begin insert into tracking.changed values (tg_table_name, coalesce(new.id, old.id)); return null; end $$""");
        for (ShopTable table : ShopTable.ALL) {
            source.execute("create trigger note after insert or update or delete on " + table.name()
                    + " for each row execute function tracking.note()");
        }
    }

    /** Readers' schema: {@code readers}. */
    public void publish() {
        ShopTable.ALL.forEach(this::merge);
        source.execute("truncate tracking.changed");
        String stage = "stage" + (++flips % 2);
        warehouse.execute("drop schema if exists %1$s cascade; create schema %1$s".formatted(stage));
        for (ShopTable table : ShopTable.ALL) {
            warehouse.execute("create table %1$s.%2$s as select * from landing.%2$s".formatted(stage, table.name()));
        }
        Shop.index(warehouse, stage);
        Shop.check(warehouse, stage);
        warehouse.execute(ShopTable.ALL.stream()
                .map(table ->
                        "create or replace view readers.%2$s as select * from %1$s.%2$s".formatted(stage, table.name()))
                .collect(joining("; ")));
    }

    private void merge(ShopTable table) {
        warehouse.execute("create unlogged table landing.delta (changed bigint, like landing." + table.name()
                + "); alter table landing.delta alter id drop not null");
        CopyPipe.copy(
                source,
                "(select c.id, t.* from (select distinct id from tracking.changed where name = '%1$s') c left join %1$s t on t.id = c.id)"
                        .formatted(table.name()),
                warehouse,
                "landing.delta");
        warehouse.execute("""
                analyze landing.delta;
                delete from landing.%1$s where id in (select changed from landing.delta);
                insert into landing.%1$s select %2$s from landing.delta where id is not null;
                drop table landing.delta""".formatted(table.name(), String.join(", ", table.columns())));
    }
}
