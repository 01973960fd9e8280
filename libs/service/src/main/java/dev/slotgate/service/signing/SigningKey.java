package dev.slotgate.service.signing;

import dev.slotgate.events.Decision;
import dev.slotgate.events.SignedDecision;
import dev.slotgate.keys.Pem;
import dev.slotgate.schemas.Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** Admission's private key. BouncyCastle does the signing, as JDK 17's Ed25519 is over ten times slower. */
public final class SigningKey {
    private final byte[] secret;
    private final byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
    private final String id;

    private SigningKey(byte[] secret) {
        this.secret = secret;
        Ed25519.generatePublicKey(secret, 0, publicKey, 0);
        this.id = Pem.idOf(publicKey);
    }

    public static SigningKey load(Path file) throws IOException {
        return new SigningKey(Pem.PRIVATE.read(file));
    }

    public static SigningKey loadOrCreate(Path file) throws IOException {
        if (Files.notExists(file)) {
            byte[] secret = new byte[Ed25519.SECRET_KEY_SIZE];
            Ed25519.generatePrivateKey(new SecureRandom(), secret);
            Pem.PRIVATE.write(file, secret);
        }
        return load(file);
    }

    public String id() {
        return id;
    }

    /** Puts the public half into a host's folder of trusted keys. */
    public void trustIn(Path folder) throws IOException {
        Pem.PUBLIC.write(folder.resolve(id + Pem.SUFFIX), publicKey);
    }

    public SignedDecision sign(Decision decision) {
        return sign(Codec.encode(decision));
    }

    public SignedDecision sign(byte[] payload) {
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        Ed25519.sign(secret, 0, publicKey, 0, payload, 0, payload.length, signature, 0);
        return new SignedDecision(id, ByteBuffer.wrap(payload), ByteBuffer.wrap(signature));
    }
}
