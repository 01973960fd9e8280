package dev.slotgate.artifact.publishing;

import dev.slotgate.schemas.Digests;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A file's SHA-256, worked out on a thread of its own. It leaves the channel's position alone, and ends if that closes. */
final class BackgroundDigest {
    private final FutureTask<String> digest;

    BackgroundDigest(FileChannel file) {
        digest = new FutureTask<>(() -> of(file));
        new Thread(digest, "slotgate-digest").start();
    }

    private static String of(FileChannel file) throws IOException {
        MessageDigest sha256 = Digests.sha256();
        ByteBuffer part = ByteBuffer.allocate(64 * 1024);
        for (long position = 0; file.read(part.clear(), position) > 0; position += part.limit()) {
            sha256.update(part.flip());
        }
        return HexFormat.of().formatHex(sha256.digest());
    }

    String await() throws IOException {
        try {
            return digest.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while the image was hashed");
        } catch (ExecutionException e) {
            throw new IOException("the image could not be hashed: " + e.getCause(), e);
        }
    }
}
