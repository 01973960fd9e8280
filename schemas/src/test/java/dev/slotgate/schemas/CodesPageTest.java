package dev.slotgate.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CodesPageTest {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([A-Z_]+)`( ↻|) \\| \\S[^|]+ \\| \\S[^|]+ \\|$");

    @Test
    void theManualGivesEveryCodeOnceWithItsCauseItsFixAndWhetherItIsRetryable() throws IOException {
        Stream<String> codes = Arrays.stream(Code.values()).map(code -> code + (code.retryable() ? " ↻" : ""));
        Stream<String> notices = Arrays.stream(NoticeCode.values()).map(NoticeCode::name);

        assertThat(ROW.matcher(Files.readString(Path.of("../docs/reference/codes.md")))
                        .results()
                        .map(row -> row.group(1) + row.group(2)))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(codes, notices).toList());
    }
}
