package dev.penstock.bench.shop;

import java.util.List;
import java.util.stream.Stream;

/**
 * A table of the generated shop. Its key is {@code id}.
 *
 * @param share of the shop's rows, in twentieths
 * @param values a row's, from its number {@code i} and the number of {@code parents}
 * @param update what a change sets
 */
public record ShopTable(String name, int share, String definition, String values, String update) {
    public static final ShopTable CUSTOMERS = new ShopTable(
            "customers",
            1,
            "id bigint, name text, email varchar(80), country char(2), referrer_id bigint, joined date, active boolean, visits integer",
            """
            i, 'Customer ' || substr(md5(i::text), 1, 10), substr(md5(i::text), 11, 12) || '@example.com',
            (array['AU', 'DE', 'FR', 'JP', 'US'])[1 + i % 5], nullif(i / 3, 0), date '2015-01-01' + (i % 3000)::int, i % 7 > 0, 0""",
            "active = not active");

    public static final ShopTable ORDERS = new ShopTable(
            "orders",
            5,
            "id bigint, customer_id bigint, reference uuid, placed_at timestamptz, status varchar(10), total numeric(12,2), weight double precision, gift boolean, note text",
            """
            i, 1 + i * 7919 % parents, md5(i::text)::uuid, timestamptz '2024-01-01 00:00Z' + i % 30000000 * interval '1.000013 s',
            (array['open', 'paid', 'shipped'])[1 + i % 3], i * 31 % 100000 / 100.0, i % 997 / 8.0, i % 11 = 0,
            case when i % 4 = 0 then 'Leave at the door ' || md5(i::text) end""",
            "total = total + 1");

    public static final ShopTable LINES = new ShopTable(
            "order_lines",
            14,
            "id bigint, order_id bigint, product integer, quantity smallint, price numeric(10,2), discount real, shipped date, description text",
            """
            i, 1 + i * 5 / 14 % parents, i * 17 % 5000, 1 + i % 9, i * 13 % 20000 / 100.0, i % 4 / 8.0,
            case when i % 5 > 0 then date '2024-01-01' + (i % 365)::int end, 'Article ' || substr(md5((i % 5000)::text), 1, 24)""",
            "price = price + 1");

    /** Parents first. */
    public static final List<ShopTable> ALL = List.of(CUSTOMERS, ORDERS, LINES);

    public List<String> columns() {
        return Stream.of(definition.split(", ", -1))
                .map(column -> column.substring(0, column.indexOf(' ')))
                .toList();
    }

    public String create(String schema) {
        return "create table %s.%s (%s)".formatted(schema, name, definition);
    }
}
