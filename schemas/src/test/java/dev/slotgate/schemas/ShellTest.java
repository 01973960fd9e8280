package dev.slotgate.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest {
    @ParameterizedTest
    @ValueSource(strings = {"/a/b.c", "", "a b;$(id)*", "it's", "\\xff", "it's\n\033[31m\\n\\xff", "é\u2028"})
    void aWordCopiedFromATerminalMeansTheSameToBash(String word) throws IOException {
        assertThat(pasted(Shell.quote(word))).isEqualTo(word.getBytes(UTF_8));
    }

    @Test
    void soDoBytesThatAreNotUtf8() throws IOException {
        byte[] name = {'a', (byte) 0xff, '\'', '\\', 'n', '\n'};

        assertThat(pasted(Shell.quoteDecoded(Text.decode(name)))).isEqualTo(name);
    }

    private static byte[] pasted(String quoted) throws IOException {
        Process bash = new ProcessBuilder("bash").start();
        try (OutputStream typed = bash.getOutputStream()) {
            typed.write(("printf %s " + Text.printable(quoted)).getBytes(UTF_8));
        }
        return bash.getInputStream().readAllBytes();
    }
}
