package dev.penstock.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A stand-in OpenID provider. It redeems a code once, and only with its client's secret, address and verifier. */
public final class LoopbackIssuer implements AutoCloseable {
    public static final String CLIENT = "penstock-client";
    public static final String SECRET = "the client's secret & more";
    public static final String CONSOLE = "https://penstock.example.com";

    private record Grant(Map<String, String> asked, String idToken) {}

    public final RSAKey key = newKey();
    private final HttpServer server;
    private final Map<String, Grant> grants = new ConcurrentHashMap<>();

    private final String console;
    private volatile String signedIn = "";

    public LoopbackIssuer() throws IOException {
        this(CONSOLE);
    }

    /** @param console the address to which it sends browsers back */
    public LoopbackIssuer(String console) throws IOException {
        this.console = console;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String discovery = """
                {"issuer": "$", "authorization_endpoint": "$/authorize", "token_endpoint": "$/token", "jwks_uri": "$/keys",
                "subject_types_supported": ["pairwise"]}""".replace("$", url());
        server.createContext("/v2.0/.well-known/openid-configuration", exchange -> reply(exchange, 200, discovery));
        server.createContext("/v2.0/keys", exchange -> reply(exchange, 200, new JWKSet(key).toString(true)));
        server.createContext("/v2.0/token", this::redeem);
        server.createContext("/v2.0/authorize", this::ask);
        server.start();
    }

    public static RSAKey newKey() {
        try {
            return new RSAKeyGenerator(2048).keyID("one").generate();
        } catch (JOSEException e) {
            throw new AssertionError(e);
        }
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v2.0";
    }

    public Map<String, String> settings() {
        return Map.of(
                "PENSTOCK_OIDC_ISSUER", url(),
                "PENSTOCK_OIDC_CLIENT_ID", CLIENT,
                "PENSTOCK_OIDC_CLIENT_SECRET", SECRET,
                "PENSTOCK_CONSOLE_URL", console);
    }

    public JWTClaimsSet.Builder claims(String... roles) {
        return new JWTClaimsSet.Builder()
                .issuer(url())
                .audience(CLIENT)
                .subject("5f1c")
                .issueTime(Date.from(Instant.now()))
                .expirationTime(Date.from(Instant.now().plus(Duration.ofHours(1))))
                .claim("preferred_username", "ann@example.com")
                .claim("roles", List.of(roles));
    }

    public static String sign(JWTClaimsSet.Builder claims, RSAKey with) {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID("one").build(), claims.build());
        try {
            token.sign(new RSASSASigner(with));
        } catch (JOSEException e) {
            throw new AssertionError(e);
        }
        return token.serialize();
    }

    /** What a person's sign-in at that address leads to: the console's callback, with a code. */
    public String authorize(String address, JWTClaimsSet.Builder person) {
        Map<String, String> asked = fields(URI.create(address).getRawQuery());
        Map<String, String> required = Map.of(
                "response_type",
                "code",
                "client_id",
                CLIENT,
                "code_challenge_method",
                "S256",
                "redirect_uri",
                console + "/sign-in/callback");
        if (!address.startsWith(url() + "/authorize?") || !asked.entrySet().containsAll(required.entrySet())) {
            throw new AssertionError("Not this client's code flow: " + address);
        }
        if (person.build().getClaim("nonce") == null) {
            person.claim("nonce", asked.get("nonce"));
        }
        String code = UUID.randomUUID().toString();
        grants.put(code, new Grant(asked, sign(person, key)));
        return "/sign-in/callback?code=" + code + "&state=" + asked.get("state");
    }

    /** Its page, for a browser. As real ones do, it remembers who has signed in, and asks again only when told to. */
    private void ask(HttpExchange exchange) throws IOException {
        String address = url() + "/authorize?" + exchange.getRequestURI().getRawQuery();
        Map<String, String> asked = fields(exchange.getRequestURI().getRawQuery());
        String choice = asked.getOrDefault("choice", asked.containsKey("prompt") ? "" : signedIn);
        if (choice.isEmpty()) {
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            reply(
                    exchange,
                    200,
                    Stream.of("operator", "guest", "cancel")
                            .map(each -> "<a href='%s&choice=%s'>%2$s</a> ".formatted(address, each))
                            .collect(joining()));
            return;
        }
        signedIn = choice.equals("cancel") ? "" : choice;
        exchange.getResponseHeaders()
                .set(
                        "Location",
                        console
                                + switch (choice) {
                                    case "operator" ->
                                        authorize(
                                                address,
                                                claims("Penstock.Operator")
                                                        .claim("preferred_username", null)
                                                        .claim("email", "operator@example.com"));
                                    case "guest" -> authorize(address, claims());
                                    default -> "/sign-in/callback?error=access_denied&state=" + asked.get("state");
                                });
        reply(exchange, 303, "{}");
    }

    public void signOut() {
        signedIn = "";
    }

    private static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private void redeem(HttpExchange exchange) throws IOException {
        Map<String, String> form = fields(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        Grant grant = grants.remove(form.get("code"));
        String challenge =
                Base64.getUrlEncoder().withoutPadding().encodeToString(sha256(form.getOrDefault("code_verifier", "")));
        if (!CLIENT.equals(form.get("client_id")) || !SECRET.equals(form.get("client_secret"))) {
            reply(exchange, 401, "{\"error\": \"invalid_client\"}");
        } else if (grant == null
                || !"authorization_code".equals(form.get("grant_type"))
                || !challenge.equals(grant.asked().get("code_challenge"))
                || !Objects.equals(grant.asked().get("redirect_uri"), form.get("redirect_uri"))) {
            reply(exchange, 400, "{\"error\": \"invalid_grant\"}");
        } else {
            reply(
                    exchange,
                    200,
                    "{\"token_type\": \"Bearer\", \"access_token\": \"unused\", \"id_token\": \"" + grant.idToken()
                            + "\"}");
        }
    }

    private static Map<String, String> fields(String encoded) {
        return Stream.of(encoded.split("&", -1))
                .map(pair -> pair.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
    }

    private static void reply(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().putIfAbsent("Content-Type", List.of("application/json"));
            exchange.sendResponseHeaders(status, json.getBytes(UTF_8).length);
            exchange.getResponseBody().write(json.getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
