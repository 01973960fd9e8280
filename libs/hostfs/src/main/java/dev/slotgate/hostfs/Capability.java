package dev.slotgate.hostfs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The capabilities that change what this library may do or believe. */
enum Capability {
    CHOWN(0),
    DAC_OVERRIDE(1),
    DAC_READ_SEARCH(2);

    private static final String FIELD = "CapEff:";
    private static final long EFFECTIVE = effective();

    private final int bit;

    Capability(int bit) {
        this.bit = bit;
    }

    boolean isHeld() {
        return (EFFECTIVE & (1L << bit)) != 0;
    }

    /** Whether the kernel lets this process do more with a file than its account could. */
    static boolean overridesModes() {
        return DAC_OVERRIDE.isHeld() || DAC_READ_SEARCH.isHeld();
    }

    private static long effective() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1).stream()
                    .filter(line -> line.startsWith(FIELD))
                    .map(line -> Long.parseUnsignedLong(
                            line.substring(FIELD.length()).strip(), 16))
                    .findFirst()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read this process's capabilities", e);
        }
    }
}
