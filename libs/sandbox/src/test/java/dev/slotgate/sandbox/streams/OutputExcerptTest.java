package dev.slotgate.sandbox.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputExcerptTest {
    private static final int PART = OutputExcerpt.PART;

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, PART, PART + 1, 2 * PART, 2 * PART + 1, 3 * PART, 1_000_003})
    void keepsTheFirstAndLastPartHoweverTheBytesArrive(int size) {
        String text = random.ints(size, 'a', 'z')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();

        OutputExcerpt excerpt = inPieces(text);

        assertThat(excerpt.size()).isEqualTo(size);
        assertThat(excerpt.truncated()).isEqualTo(size > 2 * PART);
        assertThat(excerpt.text())
                .isEqualTo(size > 2 * PART ? text.substring(0, PART) + text.substring(size - PART) : text);
    }

    @Test
    void cutsSplitNoCharacter() {
        assertThat(inPieces("€".repeat(100_000)).text()).isEqualTo("€".repeat(2 * (PART / 3)));
        assertThat(inPieces("€".repeat(30_000)).text()).isEqualTo("€".repeat(30_000));
    }

    private OutputExcerpt inPieces(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        OutputExcerpt excerpt = new OutputExcerpt();
        for (int at = 0; at < bytes.length; ) {
            int end = Math.min(bytes.length, at + 1 + random.nextInt(100_000));
            excerpt.append(Arrays.copyOfRange(bytes, at, end));
            at = end;
        }
        return excerpt;
    }
}
