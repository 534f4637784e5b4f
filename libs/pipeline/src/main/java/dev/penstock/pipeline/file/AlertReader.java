package dev.penstock.pipeline.file;

import static java.util.stream.Collectors.toSet;

import dev.penstock.pipeline.AlertSpec;
import dev.penstock.pipeline.AlertSpec.Kind;
import dev.penstock.pipeline.AzureSpec;
import dev.penstock.pipeline.LineageSpec;
import dev.penstock.text.Secret;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One entry of {@code alerts}. */
final class AlertReader {
    private static final Pattern ADDRESS = Pattern.compile("[^\\s@<>,;\"()\\[\\]:\\\\]+@[A-Za-z0-9.-]+");

    private static final String EXCHANGE_SCOPE = "https://outlook.office365.com/.default";

    private enum Auth {
        PASSWORD,
        OAUTH
    }

    private AlertReader() {}

    static AlertSpec read(Value value, Optional<AzureSpec> azure) {
        Section alert = value.section("teams", "slack", "email", "webhook", "secret", "smtp", "events", "include_rows");
        Value address = alert.oneOf(List.of("teams", "slack", "email", "webhook"));
        Map.of("secret", "webhook", "smtp", "email").forEach((key, channel) -> {
            if (alert.has(key) && !alert.has(channel)) {
                throw alert.required(key).error("applies to `" + channel + "` only", "Leave it out.");
            }
        });
        AlertSpec.Target target = switch (address.key()) {
            case "teams" -> new AlertSpec.Teams(url(address));
            case "slack" -> new AlertSpec.Slack(url(address));
            case "email" -> new AlertSpec.Email(addresses(address), smtp(alert.required("smtp"), azure));
            default ->
                new AlertSpec.Webhook(url(address), alert.optional("secret").map(AlertReader::signingSecret));
        };
        Set<Kind> events = alert.has("events")
                ? alert.items("events").stream()
                        .map(kind -> kind.choice(Kind.class))
                        .collect(toSet())
                : EnumSet.complementOf(EnumSet.of(Kind.PUBLISHED));
        return new AlertSpec(
                target, events, alert.optional("include_rows").map(Value::flag).orElse(false));
    }

    static LineageSpec lineage(Value value) {
        Section lineage = value.section("url", "api_key", "namespace");
        return new LineageSpec(
                url(lineage.required("url")),
                lineage.optional("api_key").map(key -> new Secret(key.text())),
                lineage.optional("namespace").map(Value::text).orElse("penstock"));
    }

    private static AlertSpec.Smtp smtp(Value value, Optional<AzureSpec> azure) {
        Section smtp = value.section("host", "port", "tls", "from", "auth", "user", "password", "scope");
        AlertSpec.Tls tls = smtp.optional("tls")
                .map(mode -> mode.choice(AlertSpec.Tls.class))
                .orElse(AlertSpec.Tls.STARTTLS);
        String host = smtp.required("host").text();
        String from = addresses(smtp.required("from")).get(0);
        int port = smtp.optional("port")
                .map(number -> (int) number.number(1, 65_535))
                .orElse(tls.usualPort());
        Optional<String> user = smtp.optional("user").map(Value::text);
        if (smtp.optional("auth").map(auth -> auth.choice(Auth.class)).orElse(Auth.PASSWORD) == Auth.PASSWORD) {
            return new AlertSpec.Smtp(
                    host,
                    port,
                    tls,
                    from,
                    user,
                    user.map(name -> new Secret(smtp.required("password").text())),
                    Optional.empty());
        }
        Value auth = smtp.required("auth");
        if (smtp.has("password")) {
            throw smtp.required("password").error("is not used with `auth: oauth`", "Leave it out.");
        }
        if (tls == AlertSpec.Tls.NONE && !host.matches("localhost|127\\.0\\.0\\.1")) {
            throw auth.error("would send a token in the clear", "Leave `tls: none` out.");
        }
        AlertSpec.OAuth oauth = new AlertSpec.OAuth(
                azure.orElseThrow(() -> auth.error("needs an identity to sign in with", "Add an `azure` section.")),
                smtp.optional("scope").map(Value::text).orElse(EXCHANGE_SCOPE));
        return new AlertSpec.Smtp(
                host, port, tls, from, Optional.of(user.orElse(from)), Optional.empty(), Optional.of(oauth));
    }

    /** One variable may hold several addresses. */
    private static List<String> addresses(Value value) {
        List<String> addresses = value.names().stream()
                .flatMap(text -> Stream.of(text.split("[,;]", -1)))
                .map(String::strip)
                .toList();
        for (String address : addresses) {
            if (!ADDRESS.matcher(address).matches()) {
                throw value.error(
                        "holds \"" + address + "\", which is not an address", "Write it like data-team@example.com.");
            }
        }
        return addresses;
    }

    private static Secret signingSecret(Value value) {
        String secret = value.text();
        if (secret.startsWith("whsec_")
                && !secret.matches(
                        "whsec_([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}([A-Za-z0-9+/]{1,2}|[A-Za-z0-9+/]=|==)?")) {
            throw value.error("begins with whsec_, and the rest is not Base64", "Copy the whole secret.");
        }
        return new Secret(secret);
    }

    /** A webhook's URL is its password, so the error does not repeat it. */
    private static Secret url(Value value) {
        String text = value.text().strip();
        if (!isWebUrl(text)) {
            throw value.error("is not a web address", "Write the whole URL, beginning with https://.");
        }
        return new Secret(text);
    }

    private static boolean isWebUrl(String text) {
        try {
            return new URI(text).getHost() != null && text.matches("(?i)https?://.*");
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
