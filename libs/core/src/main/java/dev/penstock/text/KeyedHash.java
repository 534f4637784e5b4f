package dev.penstock.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256: equal for equal texts, and of no use to whoever lacks the key. */
public record KeyedHash(Secret key) {
    private static final String ALGORITHM = "HmacSHA256";

    /** Gives 64 hex digits for a text. It serves one thread. */
    public UnaryOperator<String> open() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.reveal().getBytes(UTF_8), ALGORITHM));
            return text -> HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
        }
    }

    /** Tells this key from another, and may be stored. */
    public String fingerprint() {
        return open().apply("\0fingerprint").substring(0, 16);
    }
}
