package dev.slotgate.audit.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.audit.store.RequestFilter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiInputTest {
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
                .isEqualTo(new RequestFilter(
                        List.of(new RequestFilter.Label("q", "a=b")),
                        null,
                        "FAILED",
                        null,
                        "NO_GRANT",
                        null,
                        null,
                        null));
    }
}
