package dev.penstock.warehouse.postgres;

import static dev.penstock.warehouse.postgres.PostgresSql.quote;

import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Alterations;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.dialect.Views;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;

record PostgresAlterations(Tables tables, Views views) implements Alterations {
    @Override
    public void replaceColumns(Session session, TableName table, List<String> dropped, List<Column> added) {
        if (dropped.isEmpty()) {
            added.forEach(column -> tables.addColumn(session, table, column));
            return;
        }
        List<ViewDefinition> dependents =
                views.dependents(session, table, dropped).isEmpty()
                        ? List.of()
                        : ViewDefinition.dependentsOf(session, table);
        List<String> indexes = indexesToRebuild(session, table, dropped, added);
        Grants grants = Grants.on(session, table);

        dependents.forEach(view -> session.execute("drop view if exists " + quote(view.name()) + " cascade"));
        dropped.forEach(column -> session.execute("alter table " + quote(table) + " drop column " + quote(column)));
        added.forEach(column -> tables.addColumn(session, table, column));

        grants.restore(session);
        indexes.forEach(index -> session.execute(index));
        ViewDefinition.recreateAll(session, dependents, table);
    }

    /** PostgreSQL silently drops an index with any of its columns. These lose only columns that come back. */
    private static List<String> indexesToRebuild(
            Session session, TableName table, List<String> dropped, List<Column> added) {
        return session.list(
                """
                select pg_catalog.pg_get_indexdef(i.indexrelid)
                from pg_catalog.pg_index i
                join pg_catalog.pg_attribute a on a.attrelid = i.indrelid and a.attname::text = any (?)
                where i.indrelid = cast(? as regclass)
                  and (a.attnum = any (i.indkey) or exists (
                      select from pg_catalog.pg_depend d
                      where d.objid = i.indexrelid and d.refobjid = a.attrelid and d.refobjsubid = a.attnum))
                group by i.indexrelid having bool_and(a.attname::text = any (?))""",
                row -> row.text(1),
                dropped.toArray(String[]::new),
                quote(table),
                added.stream().map(Column::name).toArray(String[]::new));
    }

    @Override
    public Runnable keepRights(Session session, TableName name) {
        Grants grants = Grants.on(session, name);
        return () -> grants.restore(session);
    }

    @Override
    public List<String> writable(Session session, String schema) {
        return session.list("""
                select relname from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = relnamespace
                where relkind = 'r' and nspname = ? and not exists (
                    select from pg_catalog.pg_trigger where tgrelid = c.oid and tgname = 'penstock_read_only')""", row -> row.text(1), schema);
    }

    /** By a trigger, since rights bind no owner. It knows Penstock's sessions by what {@link PostgresDriver} sets. */
    @Override
    public void makeReadOnly(Session session, TableName table) {
        // All pipelines share the function.
        session.execute("select pg_catalog.pg_advisory_xact_lock(pg_catalog.hashtext('dq.refuse_write'))");
        if (session.count(
                        "select count(*) from pg_catalog.pg_proc where proname = 'refuse_write' and pronamespace = 'dq'::regnamespace")
                == 0) {
            session.execute("""
                    create function dq.refuse_write() returns trigger language plpgsql as $$ begin
                        raise '%.% shows a verified run, and only Penstock writes to it', tg_table_schema, tg_table_name
                            using errcode = 'insufficient_privilege', hint = 'Change the source, or write to a copy.';
                    end $$""");
        }
        session.execute("""
                create trigger penstock_read_only before insert or update or delete or truncate on %s
                when (pg_catalog.current_setting('penstock.session', true) is distinct from 'on')
                execute function dq.refuse_write()""".formatted(quote(table)));
    }

    @Override
    public void comment(Session session, TableName relation, boolean view, String column, String text) {
        session.execute("comment on "
                + (!column.isEmpty()
                        ? "column " + quote(relation) + "." + quote(column)
                        : (view ? "view " : "table ") + quote(relation))
                + " is " + PostgresSql.literal(text));
    }
}
