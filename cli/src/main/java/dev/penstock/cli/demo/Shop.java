package dev.penstock.cli.demo;

import dev.penstock.warehouse.jdbc.Database;

/** The demo's source: a small shop whose orders have no foreign key to its customers, as is common. */
record Shop(Database database) {
    private static final String ORDERS = """
            insert into orders
            select id, %s, date '%s' + id %% %d, (array['open', 'paid', 'shipped'])[1 + id %% 3], 0
            from generate_series(%d, %d) as id;
            insert into order_lines
            select o.id, line, 1 + (o.id + line) %% 4, (1 + (o.id + line) %% 4) * (4.95 + (o.id * 7 + line * 13) %% 60)
            from orders o, generate_series(1, 1 + o.id %% 3) as line where o.total = 0;
            update orders o set total = (select sum(amount) from order_lines where order_id = o.id) where total = 0;
            """;

    void open() {
        transact("""
                create table customers (id int primary key, name text not null, country char(2) not null, card_number text, email text);
                create table orders (
                    id int primary key, customer_id int not null, order_date date not null,
                    status text not null, total numeric(10, 2) not null);
                create table order_lines (
                    order_id int references orders on delete cascade, line int, quantity int not null,
                    amount numeric(10, 2) not null, primary key (order_id, line));
                insert into customers
                select id, 'Customer ' || id, (array['AU', 'DE', 'JP', 'US'])[1 + id % 4], lpad(id::text, 16, '0'), 'customer' || id || '@example.com'
                from generate_series(1, 200) as id;
                """ + ORDERS.formatted("1 + id * 31 % 200", "2025-03-01", 30, 1, 2000));
    }

    void tradeForADay() {
        transact(ORDERS.formatted("1 + id * 17 % 200", "2025-03-31", 1, 2001, 2060) + """
                update orders set status = 'shipped' where status = 'paid' and id between 1900 and 2000;
                delete from orders where id in (3, 6);
                update customers set country = 'DE' where id = 7;
                """);
    }

    void importOrdersOfAnUnknownCustomer() {
        transact(ORDERS.formatted("999", "2025-04-01", 1, 2061, 2063)
                + "update customers set country = '??' where id = 7");
    }

    void fixTheImport() {
        transact(
                "insert into customers values (999, 'Customer 999', 'AU', null, 'new@example.com'); update customers set country = 'DE' where id = 7");
    }

    void signUpWithABadEmail() {
        transact("insert into customers values (1000, 'Customer 1000', 'JP', null, 'no address');\n"
                + ORDERS.formatted("case when id = 2064 then 1000 else 1 end", "2025-04-02", 1, 2064, 2070));
    }

    void correctTheEmail() {
        transact("update customers set email = 'customer1000@example.com' where id = 1000");
    }

    private void transact(String sql) {
        database.use(session -> session.useTransaction(() -> session.execute(sql)));
    }
}
