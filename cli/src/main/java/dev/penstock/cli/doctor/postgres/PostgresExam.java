package dev.penstock.cli.doctor.postgres;

import static dev.penstock.warehouse.postgres.PostgresSql.quote;

import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.cli.doctor.finding.ServerExam;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.postgres.PostgresDriver;
import java.sql.Connection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public final class PostgresExam implements ServerExam {
    private static final int OLDEST = 13;

    @Override
    public Database connect(String role, DatabaseSpec spec) {
        return new Database(role, spec, new PostgresDriver());
    }

    @Override
    public Finding version(Session session) {
        int major = session.jdbc(open -> open.getMetaData().getDatabaseMajorVersion());
        return major >= OLDEST
                ? Finding.ok("connection", "PostgreSQL " + major + ", as " + user(session))
                : Finding.problem(
                        "connection", "PostgreSQL " + major + " is too old", "Upgrade it to " + OLDEST + " or later.");
    }

    @Override
    public Instant now(Session session) {
        return session.one("select pg_catalog.clock_timestamp()", row -> row.instant(1));
    }

    @Override
    public List<Finding> asWarehouse(Session session, Pipeline pipeline) {
        if (holds(session, "current_setting('transaction_read_only') = 'on'")) {
            return List.of(Finding.problem(
                    "rights",
                    "the database is read-only for this login",
                    "Connect to the primary, and turn default_transaction_read_only off."));
        }
        List<Finding> findings = new ArrayList<>(List.of(rights(session, ServerExam.schemasOf(pipeline))));
        pipeline.publish().readers().forEach(reader -> findings.add(reader(session, reader, pipeline)));
        return findings;
    }

    private static Finding rights(Session session, List<String> schemas) {
        String user = quote(user(session));
        String database = quote(session.jdbc(Connection::getCatalog));
        List<String> grants = new ArrayList<>();
        if (!holds(session, "has_database_privilege(current_database(), 'temporary')")) {
            grants.add("grant temporary on database " + database + " to " + user + ";");
        }
        boolean mayCreate = holds(session, "has_database_privilege(current_database(), 'create')");
        for (String schema : schemas) {
            Optional<Boolean> usable = session.first("""
                    select has_schema_privilege(oid, 'usage') and (nspname = 'dq' and exists (
                               select from pg_catalog.pg_tables where schemaname = 'dq' and tablename = 'format')
                           or has_schema_privilege(oid, 'create'))
                    from pg_catalog.pg_namespace where nspname = ?""", row -> row.flag(1), schema);
            if (usable.isEmpty() && !mayCreate) {
                grants.add("create schema " + quote(schema) + " authorization " + user + ";");
            } else if (!usable.orElse(true)) {
                grants.add("grant usage, create on schema " + quote(schema) + " to " + user + ";");
            }
        }
        if (holds(session, """
                exists (select from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = relnamespace,
                            unnest(array['select', 'insert', 'update', 'delete']) as needed
                        where nspname = 'dq' and relkind = 'r' and not has_table_privilege(c.oid, needed))""")) {
            grants.add("grant select, insert, update, delete on all tables in schema dq to " + user + ";");
        }
        return grants.isEmpty()
                ? Finding.ok("rights", "it may write " + String.join(", ", schemas))
                : Finding.problem(
                        "rights",
                        "this login cannot write all that a run needs",
                        "Have a DBA run:\n  " + String.join("\n  ", grants));
    }

    private static Finding reader(Session session, String reader, Pipeline pipeline) {
        String subject = "reader " + reader;
        if (!reader.equals("public")
                && !holds(session, "exists (select from pg_catalog.pg_roles where rolname = ?)", reader)) {
            return Finding.problem(
                    subject,
                    "there is no such role",
                    "Run `create role " + quote(reader) + ";`, or take it out of `publish.readers`.");
        }
        boolean seesRaw = holds(session, """
                exists (select from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = relnamespace
                        where nspname = ? and relkind = 'r'
                          and has_schema_privilege(cast(? as name), n.oid, 'usage')
                          and has_table_privilege(cast(? as name), c.oid, 'select'))""", pipeline.rawSchema(), reader, reader);
        return seesRaw
                ? Finding.warning(
                        subject,
                        "it can read " + pipeline.rawSchema() + ", and so the runs that are held",
                        "Revoke its rights on that schema, and take it out of pg_read_all_data.")
                : Finding.ok(subject, "it has no way into " + pipeline.rawSchema());
    }

    @Override
    public Finding mayRead(Session session, String reader, String owner, String schema) {
        boolean may = holds(session, """
        (select pg_has_role(r.oid, o.oid, 'usage') or exists (
           select from pg_catalog.pg_namespace n
           where nspname = ? and has_schema_privilege(r.oid, n.oid, 'usage')
             and exists (select from pg_catalog.pg_default_acl, aclexplode(defaclacl) a
                         where defaclrole = o.oid and defaclnamespace in (0, n.oid) and defaclobjtype = 'r'
                           and privilege_type = 'SELECT' and (a.grantee = 0 or pg_has_role(r.oid, a.grantee, 'usage')))
             and not exists (select from pg_catalog.pg_class c
                             where relnamespace = n.oid and relkind in ('r', 'v', 'm', 'p') and not has_table_privilege(r.oid, c.oid, 'select')))
         from pg_catalog.pg_roles r, pg_catalog.pg_roles o where r.rolname = ? and o.rolname = ?) is true""", schema, reader, owner);
        return may
                ? Finding.ok(schema, reader + " may read it")
                : Finding.problem(schema, reader + " cannot read what " + owner + " creates there", """
        Have a DBA run:
          create schema if not exists %1$s authorization %3$s;
          grant usage on schema %1$s to %2$s;
          grant select on all tables in schema %1$s to %2$s;
          alter default privileges for role %3$s in schema %1$s grant select on tables to %2$s;""".formatted(
                                quote(schema), quote(reader), quote(owner)));
    }

    @Override
    public List<Finding> asTrackedSource(Session session) {
        if (holds(session, "pg_catalog.pg_is_in_recovery()")) {
            return List.of(Finding.problem(
                    "standby",
                    "changes cannot be tracked on a standby",
                    "Connect to the primary, or set the tables to `load: compare`."));
        }
        List<Finding> findings = new ArrayList<>();
        String kept = session.one("select current_setting('max_slot_wal_keep_size')", row -> row.text(1));
        findings.add(
                kept.equals("-1")
                        ? Finding.warning(
                                "log kept",
                                "if loads stop, the slot keeps the log until the source's disk is full",
                                "Set max_slot_wal_keep_size. A slot that passes it is lost, which costs one whole read.")
                        : Finding.ok("log kept", "at most " + kept));
        if (holds(
                session,
                "(select count(*) from pg_catalog.pg_replication_slots) >= current_setting('max_replication_slots')::int")) {
            findings.add(Finding.warning(
                    "slots",
                    "every replication slot is taken, so no new one can be made",
                    "Drop one that is not used, or raise max_replication_slots."));
        }
        return findings;
    }

    private static String user(Session session) {
        return session.one("select current_user", row -> row.text(1));
    }

    private static boolean holds(Session session, String condition, Object... parameters) {
        return session.one("select " + condition, row -> row.flag(1), parameters);
    }
}
