package dev.slotgate.e2e.terminals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** A command on a real pseudo-terminal of 100 by 30, and the person at it. */
public final class Window implements AutoCloseable {
    private final Path orders = Files.createTempFile("slotgate-window", null);
    private final Child child;

    public Window(Command command) throws IOException {
        child = command.under("python3", Checkout.ROOT.resolve("e2e/src/test/python/window.py"), orders)
                .start();
    }

    public void type(String text) throws IOException {
        order("type " + HexFormat.of().formatHex(text.getBytes(UTF_8)));
    }

    public void resize(int columns, int rows) throws IOException {
        order("resize " + columns + " " + rows);
    }

    public void terminate() throws IOException {
        order("terminate");
    }

    public void awaitShown(String text) {
        child.awaitOutput(Pattern.compile(Pattern.quote(text)));
    }

    /** Returns all that was shown. The terminal must be as it was found. */
    public String awaitExit(int code) {
        Exited exited = child.awaitExit().expect(code);
        assertThat(exited.stderr()).isEqualTo("restored\n");
        return exited.stdout();
    }

    private void order(String line) throws IOException {
        Files.writeString(orders, line + "\n", APPEND);
    }

    @Override
    public void close() throws IOException {
        child.close();
        Files.delete(orders);
    }
}
