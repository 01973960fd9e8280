package dev.slotgate.audit.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.audit.store.RequestFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiInputTest {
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

    @ParameterizedTest
    @CsvSource({
        "limit,0",
        "limit,1001",
        "limit,99999999999",
        "cursor,AAAA",
        "cursor,!",
        "since,yesterday",
        "since,+1000000000-01-01T00:00:00Z",
        "status,done",
        "label,nameless",
        "order,up",
        "usr,alice"
    })
    void badParameterIsNamed(String name, String value) {
        Parameters parameters = new Parameters(Map.of(name, List.of(value)));

        assertThatThrownBy(() -> {
                    parameters.requestFilter();
                    parameters.paging();
                    parameters.rejectOthers();
                })
                .isInstanceOf(Parameters.BadParameterException.class)
                .hasMessageContaining(name);
    }

    @Test
    void keywordsTakeAnyCaseAndLabelValuesAnyCharacter() {
        Parameters parameters = new Parameters(
                Map.of("code", List.of("no_grant"), "status", List.of("failed"), "label", List.of("q=a=b")));

        assertThat(parameters.denialFilter().code()).isEqualTo("NO_GRANT");
        assertThat(parameters.requestFilter())
                .isEqualTo(new RequestFilter(List.of(new RequestFilter.Label("q", "a=b")), null, "FAILED", null));
    }
}
