package dev.penstock.monitor.access;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.Prompt;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Request;
import dev.penstock.text.Words;
import java.net.URI;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Signing in by OpenID Connect: the code flow with PKCE for people, and access tokens for programs. */
public final class OpenId {
    public static final String CALLBACK = "/sign-in/callback";
    static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(10);

    /** @param memo what the browser must bring back */
    record Departure(String url, String state, String memo) {}

    /** @param next the page that they were going to */
    record Arrival(String session, String next) {}

    private final Provider issuer;
    private final AccessSettings.Oidc settings;
    private final URI callback;
    private final Seal memos;
    private final Seal sessions;

    OpenId(AccessSettings.Oidc settings, URI console, Clock clock) {
        this.issuer = new Provider(settings);
        this.settings = settings;
        this.callback = console.resolve(CALLBACK);
        this.memos = new Seal("sign-in", settings.secret(), clock);
        this.sessions = new Seal("OIDC session", settings.secret(), clock);
    }

    /** @param otherAccount whether the issuer is to ask which, though one is signed in there */
    Departure depart(String next, boolean otherAccount) {
        State state = new State();
        Nonce nonce = new Nonce();
        CodeVerifier verifier = new CodeVerifier();
        AuthenticationRequest request = new AuthenticationRequest.Builder(
                        ResponseType.CODE,
                        new Scope("openid", "profile", "email"),
                        new ClientID(settings.client()),
                        callback)
                .endpointURI(issuer.authorizationEndpoint())
                .state(state)
                .nonce(nonce)
                .codeChallenge(verifier, CodeChallengeMethod.S256)
                .prompt(otherAccount ? new Prompt(Prompt.Type.SELECT_ACCOUNT) : null)
                .build();
        return new Departure(
                request.toURI().toString(),
                state.getValue(),
                memos.close(
                        Map.of(
                                "state",
                                state.getValue(),
                                "nonce",
                                nonce.getValue(),
                                "verifier",
                                verifier.getValue(),
                                "next",
                                next),
                        TIME_TO_SIGN_IN));
    }

    Arrival arrive(Request request, Optional<String> sealedMemo) {
        Map<String, Object> memo = sealedMemo
                .flatMap(memos::open)
                .filter(kept -> request.parameter("state").orElse("").equals(kept.get("state")))
                .orElseThrow(() -> failed("it took too long, or did not begin in this browser"));
        String code = request.parameter("code")
                .filter(given -> !given.isBlank())
                .orElseThrow(() -> failed("the issuer refused it ("
                        + Provider.errorCode(request.parameter("error").orElse("")) + ")"));
        User user = issuer.redeem(
                        new AuthorizationCodeGrant(
                                new AuthorizationCode(code),
                                callback,
                                new CodeVerifier(String.valueOf(memo.get("verifier")))),
                        new Nonce(String.valueOf(memo.get("nonce"))))
                .map(this::userOf)
                .orElseThrow(() -> failed("the issuer's token is not valid for it"));
        return new Arrival(
                sessions.close(
                        Map.of("sub", user.name(), "rights", user.rights().name()), Access.SESSION),
                String.valueOf(memo.get("next")));
    }

    Optional<String> nextIn(String sealedMemo) {
        return memos.open(sealedMemo).map(memo -> String.valueOf(memo.get("next")));
    }

    Optional<User> ofSession(String cookie) {
        return sessions.open(cookie)
                .map(kept -> new User(
                        String.valueOf(kept.get("sub")), User.Rights.valueOf(String.valueOf(kept.get("rights")))));
    }

    /** An ID token, which has a nonce and may have the same audience, gives no access. */
    Optional<User> ofAccessToken(String token) {
        Optional<JWTClaimsSet> valid = issuer.verifyAccessToken(token);
        if (valid.isEmpty() && claimsVersionOne(token)) {
            throw new Refusal(
                    401,
                    "the request",
                    "its token is of Entra's version 1, whose issuer and audience are not this console's",
                    "Set `requestedAccessTokenVersion` to 2 in the application's manifest.");
        }
        return valid.filter(claims -> claims.getClaim("nonce") == null).map(this::userOf);
    }

    /** Only to word a refusal: nothing has been verified. */
    private static boolean claimsVersionOne(String token) {
        try {
            return "1.0".equals(JWTParser.parse(token).getJWTClaimsSet().getClaim("ver"));
        } catch (ParseException | RuntimeException e) {
            return false;
        }
    }

    private User userOf(JWTClaimsSet claims) {
        Object claim = claims.getClaim(settings.rolesClaim());
        List<?> roles = claim instanceof List<?> several ? several : Collections.singletonList(claim);
        User.Rights rights = roles.contains(settings.operatorRole())
                ? User.Rights.OPERATOR
                : roles.contains(settings.viewerRole()) ? User.Rights.VIEWER : User.Rights.NONE;
        String name = Stream.of("preferred_username", "upn", "email")
                .map(claims::getClaim)
                .filter(value -> value instanceof String text && !text.isBlank())
                .map(String::valueOf)
                .findFirst()
                .orElse(claims.getSubject());
        if (rights == User.Rights.NONE) {
            // Entra leaves the groups out of a token when there are too many, and only says where they are.
            if (claims.getClaim("_claim_names") instanceof Map<?, ?> elsewhere
                    && elsewhere.containsKey(settings.rolesClaim())) {
                throw new Refusal(
                        403,
                        name,
                        "this account has too many groups for its token to list",
                        "Have the application's tokens list only the groups that are assigned to it, or use app roles.");
            }
            throw new Refusal(
                    403,
                    name,
                    "this account has no role in Penstock",
                    "Ask for the role " + settings.viewerRole() + " or " + settings.operatorRole() + ".");
        }
        return new User(Words.cut(name.replaceAll("\\p{Cc}", " "), 200), rights);
    }

    private static Refusal failed(String problem) {
        return new Refusal(401, "the sign-in", problem, "Sign in again.");
    }
}
