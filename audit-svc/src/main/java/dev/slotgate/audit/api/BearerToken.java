package dev.slotgate.audit.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The secret that opens the API. Digests are compared, so that timing tells neither its content nor its length. */
public final class BearerToken {
    private static final String SCHEME = "Bearer ";

    private final byte[] digest;

    private BearerToken(String token) {
        digest = digest(token);
    }

    /** Throws unless the file holds one token. */
    public static BearerToken read(Path file) {
        String token;
        try {
            token = Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the token file " + file + ": " + e, e);
        }
        if (!token.matches("\\p{Graph}+")) {
            throw new IllegalArgumentException(
                    "the token file " + file + " must hold one word of ASCII: write one with \"openssl rand -hex 32\"");
        }
        return new BearerToken(token);
    }

    /** Whether this value of an Authorization header presents the token. */
    boolean isPresentedBy(@Nullable String authorization) {
        return authorization != null
                && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        digest, digest(authorization.substring(SCHEME.length()).strip()));
    }

    private static byte[] digest(String token) {
        return Digests.sha256().digest(token.getBytes(UTF_8));
    }
}
