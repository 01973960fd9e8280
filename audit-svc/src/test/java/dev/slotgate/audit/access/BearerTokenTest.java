package dev.slotgate.audit.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BearerTokenTest {
    @TempDir
    Path folder;

    @Test
    void onlyTheWholeTokenIsAccepted() throws IOException {
        BearerToken token = BearerToken.read(Files.writeString(folder.resolve("token"), "s3cret\r\n"));

        assertThat(List.of("Bearer s3cret", "bearer  s3cret")).allMatch(token::isPresentedBy);
        assertThat(List.of("", "Bearer ", "s3cret", "Basic s3cret", "Bearer s3cre", "Bearer s3cret1", "Bearer S3CRET"))
                .noneMatch(token::isPresentedBy);
        assertThat(token.isPresentedBy(null)).isFalse();
    }

    @Test
    void missingOrBlankTokenFileIsRefusedByName() throws IOException {
        Path file = folder.resolve("token");
        assertThatThrownBy(() -> BearerToken.read(file)).hasMessageContaining(file.toString());

        Files.writeString(file, " \n");
        assertThatThrownBy(() -> BearerToken.read(file)).hasMessageContaining(file.toString());
    }
}
