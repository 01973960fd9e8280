package dev.slotgate.audit.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.keys.ConsolePasses;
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
    private final ConsolePasses passes;

    private BearerToken(String token) {
        digest = digest(token);
        passes = new ConsolePasses(token);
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
                && is(authorization.substring(SCHEME.length()));
    }

    boolean is(String candidate) {
        return MessageDigest.isEqual(digest, digest(candidate.strip()));
    }

    ConsolePasses passes() {
        return passes;
    }

    private static byte[] digest(String token) {
        return Digests.sha256().digest(token.getBytes(UTF_8));
    }
}
