package dev.penstock.pipeline;

import dev.penstock.text.Secret;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a database.
 *
 * @param entra the identity that signs in to Fabric, or to a SQL Server for which the file gives no login
 * @param fabric present for a Fabric warehouse, whose {@code url} only names it: its host has to be looked up
 */
public record DatabaseSpec(
        Kind kind,
        Secret url,
        @Nullable String user,
        @Nullable Secret password,
        Optional<AzureSpec> entra,
        Optional<FabricSpec> fabric,
        Reading reading)
        implements SourceSpec.Store {
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("(?i)password=(\\{[^}]*}|[^&;]+)");

    private static final Pattern DATABASE_SETTING = Pattern.compile("(?i);\\s*database(?:Name)?=([^;]+)");

    public enum Kind {
        POSTGRES("jdbc:postgresql:"),
        SQLSERVER("jdbc:sqlserver:"),
        FABRIC("fabric:"),
        MYSQL("jdbc:(mysql|mariadb):"),
        /** Any other: a connector knows its URL, or the file names its driver. */
        JDBC("jdbc:");

        private final Pattern scheme;

        Kind(String scheme) {
            this.scheme = Pattern.compile("^" + scheme);
        }

        public boolean takes(String url) {
            return scheme.matcher(url).find();
        }

        public String withoutScheme(String url) {
            return scheme.matcher(url).replaceFirst("");
        }

        /** The others are only sources. */
        public boolean isWarehouse() {
            return this != MYSQL && this != JDBC;
        }

        public static Optional<Kind> ofUrl(String url) {
            return Stream.of(POSTGRES, SQLSERVER, MYSQL, JDBC)
                    .filter(kind -> kind.takes(url))
                    .findFirst();
        }
    }

    /**
     * How a source of a kind that is no warehouse is read.
     *
     * @param driver the jar files of a {@link Kind#JDBC} driver
     * @param allowNoSnapshot whether its tables may be read at different moments
     */
    public record Reading(List<Path> driver, boolean allowNoSnapshot, ZeroDates zeroDates) {
        public static final Reading USUAL = new Reading(List.of(), false, ZeroDates.STOP);
    }

    /** What to make of MySQL's 0000-00-00, and of other days that no calendar has. */
    public enum ZeroDates {
        STOP,
        AS_NULL
    }

    public DatabaseSpec(Kind kind, Secret url, @Nullable String user, @Nullable Secret password) {
        this(kind, url, user, password, Optional.empty());
    }

    public DatabaseSpec(
            Kind kind, Secret url, @Nullable String user, @Nullable Secret password, Optional<AzureSpec> entra) {
        this(kind, url, user, password, entra, Optional.empty(), Reading.USUAL);
    }

    public static DatabaseSpec of(FabricSpec fabric) {
        Secret url = new Secret("fabric://" + fabric.workspace() + "/" + fabric.name());
        return new DatabaseSpec(
                Kind.FABRIC, url, null, null, Optional.of(fabric.azure()), Optional.of(fabric), Reading.USUAL);
    }

    /** The host and database, for messages: the URL without its scheme and settings. */
    public String address() {
        Matcher database = DATABASE_SETTING.matcher(url.reveal());
        return kind.withoutScheme(url.reveal()).replaceAll("(?s)^//|[?;].*|:\\w+=.*", "")
                + (database.find() ? "/" + database.group(1) : "");
    }

    /** Takes this database's secrets out of a driver's message. */
    public String redact(String message) {
        String text = url.redact(message);
        Matcher inUrl = PASSWORD_IN_URL.matcher(url.reveal());
        while (inUrl.find()) {
            text = new Secret(inUrl.group(1)).redact(text);
        }
        if (entra.orElse(null) instanceof AzureSpec.ServicePrincipal principal) {
            text = principal.secret().redact(text);
        }
        return password == null ? text : password.redact(text);
    }
}
