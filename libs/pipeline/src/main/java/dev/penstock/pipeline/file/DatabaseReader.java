package dev.penstock.pipeline.file;

import dev.penstock.pipeline.AzureSpec;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.FabricSpec;
import dev.penstock.text.Secret;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The keys that a warehouse and a database source share. */
final class DatabaseReader {
    static final List<String> KEYS = List.of("type", "url", "user", "password");

    private static final Pattern LOGIN_IN_URL =
            Pattern.compile("(?i);\\s*(user(Name)?|authentication|integratedSecurity)=");

    private static final Pattern FABRIC_HOST = Pattern.compile("(?i)\\.datawarehouse\\.fabric\\.microsoft\\.com");

    private DatabaseReader() {}

    /** @param sources looked at only for their types, so that a service without their secrets can read this too */
    static DatabaseSpec warehouse(Value value, Optional<AzureSpec> azure, Collection<Value> sources) {
        if (!hasType(value, "fabric")) {
            if (value.entries().containsKey("workspace")) {
                throw value.error("has a `workspace`, which only Fabric has", "Add `type: fabric`.");
            }
            DatabaseSpec database = read(value.section(KEYS), azure);
            if (!database.kind().isWarehouse()) {
                throw value.error(
                        "is a database that can only be a source",
                        "Name a PostgreSQL, SQL Server or Fabric warehouse.");
            }
            if (FABRIC_HOST.matcher(database.address()).find()) {
                throw value.error(
                        "has the URL of a Fabric warehouse, whose T-SQL is not SQL Server's",
                        "Write `warehouse: {type: fabric, workspace: ..., name: ..., staging_lakehouse: ...}`.");
            }
            return database;
        }
        Section fabric = value.section("type", "workspace", "name", "staging_lakehouse");
        Optional<String> staging = fabric.optional("staging_lakehouse").map(Value::text);
        if (staging.isEmpty() && !sources.stream().allMatch(source -> hasType(source, "warehouse"))) {
            throw value.error(
                    "needs `staging_lakehouse`, through which rows reach Fabric",
                    "Create a lakehouse in the same workspace, and give its name.");
        }
        return DatabaseSpec.of(new FabricSpec(
                azure.orElseThrow(() -> value.error(
                        "is in Fabric, which takes only an Entra identity",
                        "Add `azure: {tenant: ..., client: ..., secret: ...}`, or `azure: {auth: cli}`.")),
                fabric.required("workspace").text(),
                fabric.required("name").text(),
                staging));
    }

    private static boolean hasType(Value section, String type) {
        Value given = section.entries().get("type");
        return given != null && !given.isNull() && given.text().equalsIgnoreCase(type);
    }

    static DatabaseSpec read(Section section, Optional<AzureSpec> azure) {
        Optional<DatabaseSpec.Kind> declared =
                section.optional("type").map(type -> type.choice(DatabaseSpec.Kind.class));
        if (declared.equals(Optional.of(DatabaseSpec.Kind.FABRIC))) {
            throw section.required("type")
                    .error(
                            "of a source cannot be fabric",
                            "For tables in the pipeline's own warehouse, write `type: warehouse`.");
        }
        Value url = section.required("url");
        String text = url.text().strip();
        List<Path> driver =
                section.items("driver").stream().map(DatabaseReader::jar).toList();
        DatabaseSpec.Kind kind = (driver.isEmpty()
                        ? DatabaseSpec.Kind.ofUrl(text)
                        : Optional.of(DatabaseSpec.Kind.JDBC).filter(any -> any.takes(text)))
                .filter(found -> declared.isEmpty() || declared.get() == found)
                .orElseThrow(
                        () -> url.error(
                                "is not a JDBC URL of "
                                        + declared.map(Value::word).orElse("a supported database"),
                                "Write it like jdbc:postgresql://host/database, jdbc:sqlserver://host;databaseName=database"
                                        + " or jdbc:mysql://host/database. For another source, name its JDBC driver's jar file with `driver`."));
        // Oracle writes thin:@host where there is no login.
        if (text.replaceFirst("^(jdbc:oracle:\\w+:)@", "$1")
                .matches("(?s)[^?;]*@.*|[^/]*//[^/;]*:[^0-9/;\\]][^/]*@.*")) {
            throw url.error(
                    "has a login before the host, which JDBC does not read", "Move it to `user` and `password`.");
        }

        return new DatabaseSpec(
                kind,
                new Secret(text),
                section.optional("user").map(Value::text).orElse(null),
                section.optional("password")
                        .map(password -> new Secret(password.anyText()))
                        .orElse(null),
                azure.filter(identity -> kind == DatabaseSpec.Kind.SQLSERVER
                        && !section.has("user")
                        && !LOGIN_IN_URL.matcher(text).find()),
                Optional.empty(),
                new DatabaseSpec.Reading(
                        driver,
                        section.optional("allow_no_snapshot").map(Value::flag).orElse(false),
                        section.optional("zero_dates")
                                .map(word -> word.choice(DatabaseSpec.ZeroDates.class))
                                .orElse(DatabaseSpec.ZeroDates.STOP)));
    }

    private static Path jar(Value value) {
        try {
            return Path.of(value.text());
        } catch (InvalidPathException e) {
            throw value.error("is not a file's name", "Write it like lib/ojdbc11.jar.");
        }
    }
}
