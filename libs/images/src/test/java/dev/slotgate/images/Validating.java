package dev.slotgate.images;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.RefusedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;

/** Validates bytes from a real file, with the budget of a 256 MiB heap. */
abstract class Validating {
    Images images = new Images(256 << 20, Duration.ofMinutes(10));

    @TempDir
    Path folder;

    ImageInfo validate(byte[] bytes) throws RefusedException, IOException {
        Path file = Files.write(Files.createTempFile(folder, "image", ""), bytes);
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            return images.decode(channel);
        } finally {
            Files.delete(file);
        }
    }

    void assertRefused(byte[] bytes, Code code, String cause) {
        assertThatExceptionOfType(RefusedException.class)
                .as("%d bytes", bytes.length)
                .isThrownBy(() -> validate(bytes))
                .withMessageContaining(cause)
                .satisfies(refused -> assertThat(refused.refusal().code()).isEqualTo(code));
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    static byte[] latin1(String text) {
        return text.getBytes(ISO_8859_1);
    }

    static String latin1(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }
}
