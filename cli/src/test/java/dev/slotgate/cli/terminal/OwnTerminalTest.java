package dev.slotgate.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.PrivateModes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OwnTerminalTest {
    private static final Path SCRIPT = Path.of("/usr/bin/script");
    private static final String FULL_SCREEN = "\033[?1049h\033[?25l";

    static final class Viewer {
        public static void main(String[] arguments) {
            try (OwnTerminal terminal = new OwnTerminal()) {
                terminal.takeOver();
                terminal.show(new Message.Output(FULL_SCREEN, true));
            }
        }
    }

    @Test
    void screenIsRestoredWhenOnlyTheOutputIsATerminal() throws IOException {
        assertThat(shownBy("true | %s")).isEqualTo(FULL_SCREEN + "\033[?1049l" + PrivateModes.reset());
    }

    @Test
    void nothingIsAddedBetweenTwoPipes() throws IOException {
        assertThat(shownBy("true | %s | cat")).isEqualTo(FULL_SCREEN);
    }

    private static String shownBy(String pipeline) throws IOException {
        assumeTrue(Files.isExecutable(SCRIPT), "needs script, from util-linux, for a pseudo-terminal");
        String viewer =
                "'%s/bin/java' '%s' 2>/dev/null".formatted(System.getProperty("java.home"), Viewer.class.getName());
        ProcessBuilder script = new ProcessBuilder(SCRIPT.toString(), "-qc", pipeline.formatted(viewer), "/dev/null");
        script.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return new String(script.start().getInputStream().readAllBytes(), UTF_8);
    }
}
