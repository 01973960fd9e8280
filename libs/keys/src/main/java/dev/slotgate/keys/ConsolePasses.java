package dev.slotgate.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Passes that sign a browser in to the console. Links end up in logs, and a cookie goes to every port of its host, so
 * neither holds the token: a pass is an expiry signed with it, and opens nothing but the console's pages.
 */
public final class ConsolePasses {
    public static final Duration LIFETIME = Duration.ofHours(12);

    private static final String ALGORITHM = "HmacSHA256";
    private static final int SIGNATURE_BYTES = 18;

    private final SecretKeySpec key;

    public ConsolePasses(String token) {
        key = new SecretKeySpec(token.getBytes(UTF_8), ALGORITHM);
    }

    /** A link that signs in to the console at this address. */
    public String link(String console) {
        return console.replaceFirst("/*$", "") + "/sign-in?pass=" + issue(Instant.now());
    }

    public String issue(Instant now) {
        return until(now.plus(LIFETIME).getEpochSecond());
    }

    public boolean admits(String pass, Instant now) {
        if (!pass.matches("[0-9]{1,12}\\..+")) {
            return false;
        }
        long expiry = Long.parseLong(pass.substring(0, pass.indexOf('.')));
        return MessageDigest.isEqual(until(expiry).getBytes(UTF_8), pass.getBytes(UTF_8))
                && now.getEpochSecond() < expiry;
    }

    /** Differs by token, so that two consoles on one host keep their own cookies. */
    public String cookieName() {
        return "slotgate-" + sign("cookie name").substring(0, 8);
    }

    private String until(long expiry) {
        return expiry + "." + sign("console pass until " + expiry);
    }

    private String sign(String claim) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            byte[] signature = Arrays.copyOf(mac.doFinal(claim.getBytes(UTF_8)), SIGNATURE_BYTES);
            return Base64.getUrlEncoder().encodeToString(signature);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks " + ALGORITHM, e);
        }
    }
}
