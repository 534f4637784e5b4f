package dev.penstock.monitor.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.RemoteKeySourceException;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.penstock.monitor.http.Refusal;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An OpenID Connect provider. It is first asked when someone signs in, so the monitor starts without it. */
final class Provider {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int LARGEST_KEY_SET = 256 * 1024;
    private static final Set<JWSAlgorithm> ALGORITHMS =
            Set.of(JWSAlgorithm.RS256, JWSAlgorithm.PS256, JWSAlgorithm.ES256);

    private record Endpoints(URI authorization, URI token, JWKSource<SecurityContext> keys) {}

    private interface Verification {
        JWTClaimsSet run(JWSKeySelector<SecurityContext> keys)
                throws ParseException, GeneralException, BadJOSEException, JOSEException;
    }

    private final AccessSettings.Oidc settings;
    private volatile @Nullable Endpoints endpoints;

    Provider(AccessSettings.Oidc settings) {
        this.settings = settings;
    }

    URI authorizationEndpoint() {
        return endpoints().authorization();
    }

    /** Exchanges the code that a browser brought back. Empty unless the ID token is valid, and of that sign-in. */
    Optional<JWTClaimsSet> redeem(AuthorizationGrant code, Nonce nonce) {
        ClientID client = new ClientID(settings.client());
        HTTPRequest request = new TokenRequest.Builder(
                        endpoints().token(),
                        new ClientSecretPost(
                                client, new Secret(settings.secret().reveal())),
                        code)
                .build()
                .toHTTPRequest();
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setFollowRedirects(false);
        TokenResponse answer;
        try {
            HTTPResponse response = request.send();
            if (response.getStatusCode() >= 500) {
                throw unavailable("it answers with status " + response.getStatusCode());
            }
            answer = OIDCTokenResponseParser.parse(response);
        } catch (IOException | GeneralException e) {
            throw unavailable("it cannot be reached, or its answer is malformed");
        }
        if (!(answer instanceof OIDCTokenResponse granted)) {
            throw new Refusal(
                    401,
                    "the sign-in",
                    "the issuer refused it ("
                            + errorCode(
                                    answer.toErrorResponse().getErrorObject().getCode()) + ")",
                    "Try again. If it persists, check whether PENSTOCK_OIDC_CLIENT_SECRET has expired.");
        }
        return Optional.<JWT>ofNullable(granted.getOIDCTokens().getIDToken())
                .flatMap(token -> verify(keys -> new IDTokenValidator(new Issuer(settings.issuer()), client, keys, null)
                        .validate(token, nonce)
                        .toJWTClaimsSet()));
    }

    /** Only a word of the protocol is repeated, since anyone can write anything into a link. */
    static String errorCode(@Nullable String text) {
        return text != null && text.matches("[a-z_]{1,40}") ? text : "no reason given";
    }

    /** Empty unless this issuer signed the token, for the API, and it holds now. */
    Optional<JWTClaimsSet> verifyAccessToken(String token) {
        return verify(keys -> {
            DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
            processor.setJWSTypeVerifier(
                    new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
            processor.setJWSKeySelector(keys);
            processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                    settings.audience(),
                    new JWTClaimsSet.Builder().issuer(settings.issuer()).build(),
                    Set.of("sub", "exp")));
            return processor.process(token, null);
        });
    }

    private Optional<JWTClaimsSet> verify(Verification verification) {
        try {
            return Optional.of(verification.run(new JWSVerificationKeySelector<>(
                    ALGORITHMS, (selector, context) -> endpoints().keys().get(selector, context))));
        } catch (RemoteKeySourceException | JWKSetUnavailableException e) {
            throw unavailable("its keys cannot be fetched");
        } catch (ParseException | GeneralException | BadJOSEException | JOSEException invalid) {
            return Optional.empty();
        }
    }

    private Endpoints endpoints() {
        Endpoints known = endpoints;
        if (known == null) {
            known = discover();
            endpoints = known;
        }
        return known;
    }

    private Endpoints discover() {
        try {
            OIDCProviderMetadata found =
                    OIDCProviderMetadata.resolve(new Issuer(settings.issuer()), TIMEOUT_MILLIS, TIMEOUT_MILLIS);
            return new Endpoints(
                    secure(found.getAuthorizationEndpointURI()),
                    secure(found.getTokenEndpointURI()),
                    JWKSourceBuilder.<SecurityContext>create(
                                    secure(found.getJWKSetURI()).toURL(),
                                    new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, LARGEST_KEY_SET))
                            .refreshAheadCache(false)
                            .outageTolerant(true)
                            .build());
        } catch (IOException e) {
            throw unavailable("its discovery document cannot be fetched");
        } catch (GeneralException e) {
            throw new Refusal(
                    503,
                    "PENSTOCK_OIDC_ISSUER",
                    "its discovery document is malformed, or names another issuer",
                    "Set it to that document's `issuer`. For Entra, that has the tenant's id and ends in /v2.0.");
        }
    }

    private URI secure(@Nullable URI endpoint) {
        if (endpoint == null || !AccessSettings.isPrivate(endpoint)) {
            throw unavailable("one of its endpoints is not an https address");
        }
        return endpoint;
    }

    private Refusal unavailable(String problem) {
        return new Refusal(
                503, "the issuer " + settings.issuer(), problem, "Try again, or check PENSTOCK_OIDC_ISSUER.");
    }
}
