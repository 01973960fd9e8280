package dev.slotgate.keys;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.interfaces.EdECPrivateKey;
import java.util.Arrays;

/** A signing key on disk: the private half for admission-svc, and the public half for the hosts. */
public record KeyFiles(String id, Path privateKey, Path publicKey) {
    /** Makes a new key in the folder, and never replaces one: that is a {@code FileAlreadyExistsException}. */
    public static KeyFiles generate(Path folder) throws IOException {
        KeyPair pair = newPair();
        byte[] der = pair.getPublic().getEncoded();
        byte[] publicKey = Arrays.copyOfRange(der, der.length - Pem.KEY_BYTES, der.length);
        String id = Pem.idOf(publicKey);
        KeyFiles files = new KeyFiles(id, folder.resolve("signing" + Pem.SUFFIX), folder.resolve(id + Pem.SUFFIX));

        Pem.PRIVATE.create(
                files.privateKey,
                ((EdECPrivateKey) pair.getPrivate()).getBytes().orElseThrow());
        try {
            Pem.PUBLIC.create(files.publicKey, publicKey);
        } catch (IOException e) {
            Files.delete(files.privateKey);
            throw e;
        }
        return files;
    }

    private static KeyPair newPair() {
        try {
            return KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java runtime lacks Ed25519", e);
        }
    }
}
