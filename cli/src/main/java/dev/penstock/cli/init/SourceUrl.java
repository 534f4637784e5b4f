package dev.penstock.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.text.Secret;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database's address as people paste it, taken apart so that no secret need go into a pipeline file.
 *
 * @param jdbcUrl without the user and the password
 */
public record SourceUrl(
        DatabaseSpec.Kind kind,
        String jdbcUrl,
        Optional<String> database,
        Optional<String> user,
        Optional<Secret> password) {
    private static final Pattern HOST_AND_PATH = Pattern.compile(
            "(?s)(?:jdbc:)?(?:postgres(?:ql)?|mysql|mariadb)://(?:(?![^@]*\\?\\w+=)([^:/?]*)(?::(.*))?@(?=[^@/?]*/))?([^@/?]*)/([^?]*)(?:\\?(.*))?");
    private static final Pattern SQL_SERVER = Pattern.compile("(?s)(?:jdbc:)?sqlserver://([^;@/]*)(;.*)?");
    private static final Pattern SETTING = Pattern.compile("\\G[;\\s]+([^=;]+?)\\s*=\\s*(\\{(?:[^}]|}})*+}|[^;]*)");
    private static final Pattern OTHER_SECRET = Pattern.compile("(?i)[?&;][^=&;]*(password|pwd|secret|token)[^=&;]*=");

    public static SourceUrl parse(String typed) {

        Matcher plain = HOST_AND_PATH.matcher(typed.strip());
        Matcher sqlServer = SQL_SERVER.matcher(typed.strip());
        if (plain.matches()) {
            return withPath(
                    plain, plain.group().matches("(?s)(jdbc:)?postgres.*") ? "jdbc:postgresql:" : "jdbc:mysql:");
        }
        if (sqlServer.matches()) {
            return sqlServer(sqlServer.group(1), Objects.requireNonNullElse(sqlServer.group(2), ""));
        }
        throw unreadable();
    }

    /** Whether another setting of the URL is a secret, such as a key store's password. */
    boolean holdsASecret() {
        return OTHER_SECRET.matcher(jdbcUrl).find();
    }

    /** On MySQL a schema is a database, and the server's others are not what the URL names. */
    public Optional<String> onlySchema() {
        return database.filter(any -> kind == DatabaseSpec.Kind.MYSQL);
    }

    private static SourceUrl withPath(Matcher url, String scheme) {
        // Unlike a setting, the login before the host keeps its plus signs.
        Optional<String> user = Optional.ofNullable(url.group(1)).map(text -> decode(text.replace("+", "%2B")));
        Optional<String> password = Optional.ofNullable(url.group(2)).map(text -> decode(text.replace("+", "%2B")));
        StringJoiner settings = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String setting : Objects.requireNonNullElse(url.group(5), "").split("&", -1)) {
            String value = setting.substring(setting.indexOf('=') + 1);
            if (setting.startsWith("user=")) {
                user = Optional.of(decode(value));
            } else if (setting.startsWith("password=")) {
                password = Optional.of(decode(value));
            } else if (!setting.isEmpty()) {
                settings.add(setting);
            }
        }
        return new SourceUrl(
                DatabaseSpec.Kind.ofUrl(scheme).orElseThrow(),
                scheme + "//" + url.group(3) + "/" + url.group(4) + settings,
                Optional.of(decode(url.group(4))).filter(name -> !name.isEmpty()),
                user.filter(name -> !name.isEmpty()),
                password.map(Secret::new));
    }

    private static SourceUrl sqlServer(String host, String settings) {
        StringBuilder url = new StringBuilder("jdbc:sqlserver://" + host);
        Map<String, String> values = new HashMap<>();
        int end = 0;
        for (Matcher setting = SETTING.matcher(settings); setting.find(); end = setting.end()) {
            String name = setting.group(1).toLowerCase(Locale.ROOT).replaceFirst("^(user|database)name$", "$1");
            String value = setting.group(2).strip();
            values.put(
                    name,
                    value.matches("(?s)\\{.*}")
                            ? value.substring(1, value.length() - 1).replace("}}", "}")
                            : value);
            if (!name.equals("user") && !name.equals("password")) {
                url.append(';').append(setting.group(1)).append('=').append(value);
            }
        }
        if (!settings.substring(end).matches("[;\\s]*")) {
            throw unreadable();
        }
        return new SourceUrl(
                DatabaseSpec.Kind.SQLSERVER,
                url.toString(),
                Optional.ofNullable(values.get("database")),
                Optional.ofNullable(values.get("user")),
                Optional.ofNullable(values.get("password")).map(Secret::new));
    }

    /** A percent sign that begins no escape stands for itself. */
    private static String decode(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }

    /** It does not quote the URL, which may hold a password. */
    private static PenstockException unreadable() {
        return new PenstockException(
                "--source",
                "it is not the URL of a PostgreSQL, SQL Server or MySQL database",
                "Write it like jdbc:postgresql://host/database or 'jdbc:sqlserver://host;databaseName=database'.");
    }

    @Override
    public String toString() {
        return "a " + kind + " URL";
    }
}
