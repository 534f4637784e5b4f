package dev.penstock.warehouse.postgres;

import static dev.penstock.warehouse.postgres.PostgresSql.quote;

import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Inheritance;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Optional;

final class PostgresInheritance implements Inheritance {
    @Override
    public void addChild(Session session, TableName parent, TableName child, Column extra, String check) {
        session.execute("lock table only " + quote(parent));
        session.execute("create table %s (%s %s, check (%s)) inherits (%s) with (fillfactor = 85)"
                .formatted(
                        quote(child), quote(extra.name()), PostgresTypes.nameOf(extra.type()), check, quote(parent)));
    }

    @Override
    public void restrict(Session session, TableName parent, String check) {
        session.execute(
                "alter table %s drop constraint if exists penstock_own_rows, add constraint penstock_own_rows check (%s) no inherit not valid"
                        .formatted(quote(parent), check));
    }

    @Override
    public List<Index> indexesOf(Session session, TableName table) {
        return session.list(
                """
            select relname, pg_catalog.pg_get_expr(indpred, indrelid), array(
              select attname::text from unnest(indkey) with ordinality as k(number, place)
              join pg_catalog.pg_attribute on attrelid = indrelid and attnum = number order by place)
            from pg_catalog.pg_index join pg_catalog.pg_class c on c.oid = indexrelid
            where indrelid = cast(? as regclass) and indexprs is null and relam = (select oid from pg_catalog.pg_am where amname = 'btree')""",
                row -> new Index(
                        new TableName(table.schema(), row.text(1)),
                        row.texts(3),
                        Optional.ofNullable(row.textOrNull(2))),
                quote(table));
    }

    @Override
    public long pages(Session session, TableName table) {
        return session.count(
                "select pg_catalog.pg_relation_size(cast(? as regclass)) / pg_catalog.current_setting('block_size')::int",
                quote(table));
    }
}
