package dev.slotgate.service.signing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.events.SignedDecision;
import dev.slotgate.schemas.Codec;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SigningTest {
    private static final byte[] PAYLOAD = "approved".getBytes(UTF_8);

    @TempDir
    Path folder;

    @Test
    void aKeyCountsFromTheMomentItIsTrusted() throws Exception {
        SigningKey key = SigningKey.loadOrCreate(folder.resolve("signing.pem"));
        TrustedKeys trusted = new TrustedKeys(Files.createDirectory(folder.resolve("trusted")));

        assertThatThrownBy(() -> trusted.verify(key.sign(PAYLOAD))).hasMessageContaining("does not trust");
        key.trustIn(folder.resolve("trusted"));
        assertThatNoException().isThrownBy(() -> trusted.verify(key.sign(PAYLOAD)));
    }

    @Test
    void anAlteredOrUnsignedPayloadIsRefused() throws Exception {
        SigningKey key = SigningKey.loadOrCreate(folder.resolve("signing.key"));
        key.trustIn(folder);
        SignedDecision good = key.sign(PAYLOAD);
        SignedDecision altered =
                new SignedDecision(key.id(), ByteBuffer.wrap("Approved".getBytes(UTF_8)), good.getSignature());
        SignedDecision unsigned = new SignedDecision(key.id(), good.getPayload(), ByteBuffer.allocate(0));

        assertThatThrownBy(() -> new TrustedKeys(folder).verify(altered)).hasMessageContaining("BAD_SIGNATURE");
        assertThatThrownBy(() -> new TrustedKeys(folder).verify(unsigned)).hasMessageContaining("BAD_SIGNATURE");
    }

    @Test
    void aSignatureThatWasGoodUnderOneKeyIsNotUnderAnother() throws Exception {
        SigningKey untrusted = SigningKey.loadOrCreate(folder.resolve("untrusted.key"));
        SigningKey trusted = SigningKey.loadOrCreate(folder.resolve("trusted.key"));
        trusted.trustIn(folder);
        SignedDecision signed = untrusted.sign(PAYLOAD);

        SignedDecision renamed = new SignedDecision(trusted.id(), signed.getPayload(), signed.getSignature());

        assertThatThrownBy(() -> new TrustedKeys(folder).verify(renamed)).hasMessageContaining("BAD_SIGNATURE");
    }

    @Test
    void aSignatureMadeElsewhereIsAccepted() throws Exception {
        KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        pem("theirs.pem", "PUBLIC KEY", pair.getPublic().getEncoded());
        TrustedKeys trusted = new TrustedKeys(folder);
        Signature jdk = Signature.getInstance("Ed25519");
        jdk.initSign(pair.getPrivate());
        jdk.update(PAYLOAD);

        SignedDecision signed =
                new SignedDecision(trusted.ids().get(0), ByteBuffer.wrap(PAYLOAD), ByteBuffer.wrap(jdk.sign()));

        assertThatNoException().isThrownBy(() -> trusted.verify(signed));
    }

    @Test
    void aNewKeyIsPrivateAndStaysTheSame() throws Exception {
        Path file = folder.resolve("keys/signing.pem");

        assertThat(SigningKey.loadOrCreate(file).id())
                .isEqualTo(SigningKey.loadOrCreate(file).id());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void keysAndSignaturesAgreeWithAnotherImplementation() throws Exception {
        KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        Path secret = pem("theirs.key", "PRIVATE KEY", pair.getPrivate().getEncoded());
        pem("theirs.pem", "PUBLIC KEY", pair.getPublic().getEncoded());
        SignedDecision signed = SigningKey.load(secret).sign(PAYLOAD);
        Signature jdk = Signature.getInstance("Ed25519");
        jdk.initVerify(pair.getPublic());
        jdk.update(PAYLOAD);

        assertThat(jdk.verify(Codec.bytes(signed.getSignature()))).isTrue();
        assertThat(new TrustedKeys(folder).ids()).containsExactly(signed.getKeyId());
    }

    @Test
    void aFileThatIsNoKeyIsNamed() throws Exception {
        Path file = Files.writeString(folder.resolve("notes.pem"), "hello");

        assertThatThrownBy(() -> SigningKey.load(file)).hasMessage(file + " is not an Ed25519 PRIVATE KEY in PEM");
    }

    private Path pem(String name, String label, byte[] der) throws Exception {
        String body = Base64.getMimeEncoder().encodeToString(der);
        return Files.writeString(
                folder.resolve(name), "-----BEGIN %s-----\r\n%s\r\n-----END %s-----\r\n".formatted(label, body, label));
    }
}
