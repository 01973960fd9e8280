package dev.slotgate.cli.terminal;

import java.util.Locale;
import java.util.OptionalInt;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flag that names the key which leaves a terminal. */
public final class DetachKey {
    @Option(
            names = "--detach-key",
            paramLabel = "KEY",
            defaultValue = "${env:SLOTGATE_DETACH_KEY:-ctrl-]}",
            description = "Leaves the terminal running: ctrl-a to ctrl-z, ctrl-\\, ctrl-], ctrl-^, ctrl-_ or none."
                    + " Default: SLOTGATE_DETACH_KEY, or ctrl-].")
    String name = "ctrl-]";

    /** The byte that the key sends; empty for none. */
    public OptionalInt code(CommandLine command) {
        String key = name.toLowerCase(Locale.ROOT);
        if (key.equals("none")) {
            return OptionalInt.empty();
        }
        if (!key.matches("ctrl-[a-z\\\\\\]^_]")) {
            throw new ParameterException(
                    command, "the detach key must be like ctrl-] or ctrl-q, or none, not \"" + name + "\"");
        }
        return OptionalInt.of(key.charAt(key.length() - 1) & 0x1f);
    }
}
