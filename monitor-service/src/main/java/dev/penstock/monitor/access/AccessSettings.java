package dev.penstock.monitor.access;

import dev.penstock.error.PenstockException;
import dev.penstock.text.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Who may use the console and the API.
 *
 * @param url where people reach the console, with no path
 * @param local whether neither tokens nor OIDC are set up, so that only this machine is served, with {@link #OWN_TOKEN}
 */
public record AccessSettings(Optional<URI> url, List<Token> tokens, Optional<Oidc> oidc, boolean local) {
    public static final String URL = "PENSTOCK_CONSOLE_URL";

    /** How the command hands the monitor the token that it has generated. */
    public static final String OWN_TOKEN = "PENSTOCK_CONSOLE_TOKEN";

    private static final String ISSUER = "PENSTOCK_OIDC_ISSUER";
    private static final String OPERATORS = "PENSTOCK_OPERATOR_TOKENS";
    private static final int SHORTEST_TOKEN = 32;
    private static final Pattern TOKEN = Pattern.compile("([\\p{L}\\p{N}][\\p{L}\\p{N} ._@'-]{0,99})=([!-~]+)");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|::1|(0:){7}1|\\[::1]");

    public record Token(User user, Secret secret) {}

    /** @param audience what an access token must be meant for */
    public record Oidc(
            String issuer,
            String client,
            Secret secret,
            String audience,
            String rolesClaim,
            String operatorRole,
            String viewerRole) {}

    /** @throws PenstockException if the settings reach beyond this machine with no way to sign in */
    public static AccessSettings from(Map<String, String> environment) {
        List<Token> tokens = Stream.concat(
                        tokens(environment, OPERATORS, User.Rights.OPERATOR).stream(),
                        tokens(environment, "PENSTOCK_VIEWER_TOKENS", User.Rights.VIEWER).stream())
                .toList();
        if (tokens.stream().map(Token::secret).distinct().count() < tokens.size()) {
            throw new PenstockException(
                    OPERATORS + " and PENSTOCK_VIEWER_TOKENS",
                    "two names share a token",
                    "Give each its own, so that the ledger can tell who decided.");
        }
        Optional<URI> url = consoleUrl(environment);
        Optional<Oidc> oidc = oidc(environment);
        if (!tokens.isEmpty() || oidc.isPresent()) {
            return new AccessSettings(url, tokens, oidc, false);
        }
        for (String host : List.of("PENSTOCK_HOST", "QUARKUS_HTTP_HOST")) {
            optional(environment, host).ifPresent(address -> requireLoopback(host, address));
        }
        url.ifPresent(address -> requireLoopback(URL, address.getHost()));
        return new AccessSettings(
                url,
                optional(environment, OWN_TOKEN).map(AccessSettings::ownToken).stream()
                        .toList(),
                oidc,
                true);
    }

    private static Token ownToken(String secret) {
        if (secret.length() < SHORTEST_TOKEN) {
            throw new PenstockException(
                    OWN_TOKEN,
                    "it has fewer than " + SHORTEST_TOKEN + " characters",
                    "Unset it, and Penstock generates one.");
        }
        return new Token(new User(System.getProperty("user.name"), User.Rights.OPERATOR), new Secret(secret));
    }

    /** By its spelling alone. Any other name may be made to lead anywhere. */
    static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    private static void requireLoopback(String variable, String host) {
        if (!isLoopback(host)) {
            throw new PenstockException(
                    variable,
                    host + " is not a loopback address, and signing in is not set up",
                    "Set " + ISSUER + " or " + OPERATORS + " (see docs/console.md), or unset " + variable + ".");
        }
    }

    /** Alerts link to it, also from a process that serves no console. */
    public static Optional<URI> consoleUrl(Map<String, String> environment) {
        return optional(environment, URL)
                .map(text -> webAddress(text)
                        .filter(url -> url.getRawPath().matches("/?"))
                        .map(url -> URI.create(url.getScheme() + "://" + url.getRawAuthority()))
                        .orElseThrow(() -> new PenstockException(
                                URL,
                                "it is not the address of a host",
                                "Write it like https://penstock.example.com, with no path.")));
    }

    private static Optional<URI> webAddress(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> "https".equals(url.getScheme()) || "http".equals(url.getScheme()))
                    .filter(url -> url.getHost() != null && url.getRawUserInfo() == null)
                    .filter(url -> url.getRawQuery() == null && url.getRawFragment() == null);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** Whether secrets may be sent to it. */
    static boolean isPrivate(URI url) {
        return "https".equals(url.getScheme())
                || ("http".equals(url.getScheme()) && url.getHost() != null && isLoopback(url.getHost()));
    }

    private static List<Token> tokens(Map<String, String> environment, String variable, User.Rights rights) {
        List<Token> tokens = new ArrayList<>();
        for (String entry : optional(environment, variable).orElse("").split("[,\\r\\n]", -1)) {
            if (entry.isBlank()) {
                continue;
            }
            Matcher parts = TOKEN.matcher(entry.strip());
            if (!parts.matches() || parts.group(2).length() < SHORTEST_TOKEN) {
                // Not even the name is quoted: in an entry that lacks one, it is part of the token.
                throw new PenstockException(
                        variable,
                        "entry " + (tokens.size() + 1) + " is not a name and a token of at least " + SHORTEST_TOKEN
                                + " characters",
                        "Write it like ann=TOKEN,airflow=TOKEN. `openssl rand -hex 32` makes a token.");
            }
            tokens.add(new Token(new User(parts.group(1).strip(), rights), new Secret(parts.group(2))));
        }
        return tokens;
    }

    private static Optional<Oidc> oidc(Map<String, String> environment) {
        if (Stream.of(ISSUER, "PENSTOCK_OIDC_CLIENT_ID", "PENSTOCK_OIDC_CLIENT_SECRET")
                .allMatch(name -> optional(environment, name).isEmpty())) {
            return Optional.empty();
        }
        UnaryOperator<String> required = name -> optional(environment, name)
                .orElseThrow(() -> new PenstockException(
                        name, "it is not set, and OIDC needs it", "See \"Signing in with Entra\" in docs/console.md."));
        String issuer = required.apply(ISSUER);
        if (webAddress(issuer).filter(AccessSettings::isPrivate).isEmpty()) {
            throw new PenstockException(
                    ISSUER,
                    "it is not an https address",
                    "Write it like https://login.microsoftonline.com/TENANT_ID/v2.0.");
        }
        String client = required.apply("PENSTOCK_OIDC_CLIENT_ID");
        Secret secret = new Secret(required.apply("PENSTOCK_OIDC_CLIENT_SECRET"));
        String unused = required.apply(URL);
        return Optional.of(new Oidc(
                issuer,
                client,
                secret,
                optional(environment, "PENSTOCK_OIDC_AUDIENCE").orElse(client),
                optional(environment, "PENSTOCK_OIDC_ROLES_CLAIM").orElse("roles"),
                optional(environment, "PENSTOCK_OIDC_OPERATOR_ROLE").orElse("Penstock.Operator"),
                optional(environment, "PENSTOCK_OIDC_VIEWER_ROLE").orElse("Penstock.Viewer")));
    }

    private static Optional<String> optional(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }
}
