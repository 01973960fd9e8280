package dev.slotgate.service.signing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.keys.KeyFiles;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedKeyTest {
    @Test
    void signsWhatAHostWithItsPublicHalfAccepts(@TempDir Path folder, @TempDir Path trusted) throws Exception {
        KeyFiles files = KeyFiles.generate(folder);
        Files.copy(files.publicKey(), trusted.resolve(files.id() + ".pem"));
        SigningKey key = SigningKey.load(files.privateKey());

        new TrustedKeys(trusted).verify(key.sign(new byte[] {1}));

        assertThat(key.id()).isEqualTo(files.id());
        assertThat(Files.getPosixFilePermissions(files.privateKey()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void neverReplacesAnother(@TempDir Path folder) throws Exception {
        KeyFiles first = KeyFiles.generate(folder);

        assertThatThrownBy(() -> KeyFiles.generate(folder)).isInstanceOf(FileAlreadyExistsException.class);

        assertThat(SigningKey.load(first.privateKey()).id()).isEqualTo(first.id());
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("signing.pem", first.id() + ".pem");
    }
}
