package dev.slotgate.service.signing;

import dev.slotgate.events.SignedDecision;
import dev.slotgate.keys.Pem;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The public keys whose decisions a host obeys: the {@code .pem} files of one folder. A key that is added counts at
 * once and one that is removed stops counting within a second, so keys rotate without a restart.
 */
public final class TrustedKeys {
    private static final Logger LOG = LoggerFactory.getLogger(TrustedKeys.class);
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final Path folder;
    private Map<String, byte[]> keys = Map.of();
    private Set<String> reported = Set.of();
    private long readAt;

    public TrustedKeys(Path folder) {
        this.folder = folder;
        read();
    }

    public synchronized List<String> ids() {
        if (stale()) {
            read();
        }
        return List.copyOf(keys.keySet());
    }

    /** Returns only if a trusted key signed exactly this payload. */
    public void verify(SignedDecision signed) throws RefusedException {
        byte[] key = key(signed.getKeyId());
        if (!isGood(Codec.bytes(signed.getSignature()), key, Codec.bytes(signed.getPayload()))) {
            throw Refusal.of(
                            Code.BAD_SIGNATURE,
                            "the decision is unsigned, or was altered after key " + signed.getKeyId() + " signed it",
                            "find out who wrote it: only admission-svc should be able to write this host's decisions")
                    .exception();
        }
    }

    private static boolean isGood(byte[] signature, byte[] key, byte[] payload) {
        return signature.length == Ed25519.SIGNATURE_SIZE
                && key.length == Ed25519.PUBLIC_KEY_SIZE
                && Ed25519.verify(signature, 0, key, 0, payload, 0, payload.length);
    }

    private synchronized byte[] key(String id) throws RefusedException {
        if (stale() || !keys.containsKey(id)) {
            read();
        }
        byte[] key = keys.get(id);
        if (key == null) {
            throw Refusal.of(
                            Code.BAD_SIGNATURE,
                            "the decision names the key \"" + Text.shorten(id, 64)
                                    + "\", which this host does not trust",
                            "if that is admission-svc's key, put its public half in " + folder)
                    .exception();
        }
        return key;
    }

    private boolean stale() {
        return System.nanoTime() - readAt > FRESH.toNanos();
    }

    private void read() {
        Map<String, byte[]> found = new TreeMap<>();
        Set<String> faults = new HashSet<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + Pem.SUFFIX)) {
            for (Path file : files) {
                try {
                    byte[] key = Pem.PUBLIC.read(file);
                    found.put(Pem.idOf(key), key);
                } catch (IOException e) {
                    faults.add(e.toString());
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            faults.add(e.toString());
        }
        faults.stream()
                .filter(fault -> !reported.contains(fault))
                .forEach(fault -> LOG.error("Trusted key cannot be read cause={}", fault));
        keys = found;
        reported = faults;
        readAt = System.nanoTime();
    }
}
