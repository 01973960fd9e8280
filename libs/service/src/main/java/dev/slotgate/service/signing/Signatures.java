package dev.slotgate.service.signing;

import dev.slotgate.schemas.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/**
 * Makes and checks Ed25519 signatures, and remembers the latest good ones. Where admission and a host's two services share a
 * JVM, the one that signs a decision spares the other two all but a hash. Whether the key is trusted is for each caller to say, every time.
 */
final class Signatures {
    private static final int REMEMBERED = 256;
    private static final Set<ByteBuffer> GOOD = new LinkedHashSet<>();

    private Signatures() {}

    static byte[] sign(byte[] secret, byte[] key, byte[] payload) {
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        Ed25519.sign(secret, 0, key, 0, payload, 0, payload.length, signature, 0);
        remember(digest(signature, key, payload));
        return signature;
    }

    static boolean isGood(byte[] signature, byte[] key, byte[] payload) {
        if (signature.length != Ed25519.SIGNATURE_SIZE || key.length != Ed25519.PUBLIC_KEY_SIZE) {
            return false;
        }
        ByteBuffer all = digest(signature, key, payload);
        if (isRemembered(all)) {
            return true;
        }
        boolean good = Ed25519.verify(signature, 0, key, 0, payload, 0, payload.length);
        if (good) {
            remember(all);
        }
        return good;
    }

    /** The first two have fixed sizes, so no other three parts make the same bytes. */
    private static ByteBuffer digest(byte[] signature, byte[] key, byte[] payload) {
        MessageDigest digest = Digests.sha256();
        digest.update(signature);
        digest.update(key);
        return ByteBuffer.wrap(digest.digest(payload));
    }

    private static synchronized boolean isRemembered(ByteBuffer digest) {
        return GOOD.contains(digest);
    }

    private static synchronized void remember(ByteBuffer digest) {
        if (GOOD.add(digest) && GOOD.size() > REMEMBERED) {
            Iterator<ByteBuffer> oldestFirst = GOOD.iterator();
            oldestFirst.next();
            oldestFirst.remove();
        }
    }
}
