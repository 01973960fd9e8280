package dev.slotgate.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.slotgate.schemas.Digests;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/** The two key files of RFC 8410. For Ed25519 each is a fixed DER prefix and 32 bytes. */
public enum Pem {
    PRIVATE("PRIVATE KEY", "302e020100300506032b657004220420", "rw-------"),
    PUBLIC("PUBLIC KEY", "302a300506032b6570032100", "rw-r--r--");

    public static final String SUFFIX = ".pem";

    static final int KEY_BYTES = 32;

    private final String label;
    private final String prefixHex;
    private final String permissions;

    Pem(String label, String prefixHex, String permissions) {
        this.label = label;
        this.prefixHex = prefixHex;
        this.permissions = permissions;
    }

    /** The name by which decisions and heartbeats refer to a key. */
    public static String idOf(byte[] publicKey) {
        return Digests.sha256Hex(publicKey).substring(0, 16);
    }

    public byte[] read(Path file) throws IOException {
        String body = new String(Files.readAllBytes(file), US_ASCII)
                .replace("-----BEGIN " + label + "-----", "")
                .replace("-----END " + label + "-----", "")
                .replaceAll("\\s", "");
        byte[] prefix = HexFormat.of().parseHex(prefixHex);
        byte[] der = body.matches("[A-Za-z0-9+/]{56,64}=?") && body.length() % 4 == 0
                ? Base64.getDecoder().decode(body)
                : new byte[0];
        if (der.length != prefix.length + KEY_BYTES || Arrays.mismatch(der, prefix) != prefix.length) {
            throw new IOException(file + " is not an Ed25519 " + label + " in PEM");
        }
        return Arrays.copyOfRange(der, prefix.length, der.length);
    }

    /** A crash leaves the whole key or no file. */
    public void write(Path file, byte[] key) throws IOException {
        Files.move(draft(file, key), file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** As {@link #write}, but throws {@link java.nio.file.FileAlreadyExistsException} rather than replace a file. */
    void create(Path file, byte[] key) throws IOException {
        Path draft = draft(file, key);
        try {
            Files.createLink(file, draft);
        } finally {
            Files.delete(draft);
        }
    }

    private Path draft(Path file, byte[] key) throws IOException {
        byte[] der = HexFormat.of().parseHex(prefixHex + HexFormat.of().formatHex(key));
        String text = "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(label, Base64.getEncoder().encodeToString(der), label);
        Path folder =
                Files.createDirectories(file.toAbsolutePath().resolve("..").normalize());
        Path draft = Files.createTempFile(folder, ".key", ".tmp");
        try (FileChannel out = FileChannel.open(draft, WRITE)) {
            out.write(ByteBuffer.wrap(text.getBytes(US_ASCII)));
            out.force(true);
        }
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(permissions));
        return draft;
    }
}
