package dev.slotgate.e2e.terminals;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PersonalTerminalTest {
    @AutoClose
    private final Site site = new Site();

    @Test
    void runIsInteractiveWithNoInstance() throws IOException {
        Path project = Files.createDirectory(site.root().resolve("project"));
        Command run = Checkout.slotgate(site.home(), "run", "-t", "--", "sh", "-c", "echo name?; read n; echo hi $n");

        try (Window window = new Window(run.in(project))) {
            window.awaitShown("name?");
            window.type("you\r");
            assertThat(window.awaitExit(0)).endsWith("name?\r\nyou\r\nhi you\r\n");
        }
    }
}
