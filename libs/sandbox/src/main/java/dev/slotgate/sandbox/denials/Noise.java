package dev.slotgate.sandbox.denials;

import dev.slotgate.schemas.AbsolutePath;
import java.util.List;

/** The routine probes that healthy programs make and expect to fail. They are tagged and stored, never dropped. */
final class Noise {
    private static final List<AbsolutePath> PROBED = List.of(
            // Runtimes read other processes' state, and tune their own scheduling and memory settings.
            AbsolutePath.of("/proc"),
            // Runtimes look for CPU, memory and cgroup figures.
            AbsolutePath.of("/sys"),
            // fontconfig checks whether it may refresh the system's cache.
            AbsolutePath.of("/var/cache/fontconfig"),
            // The C library asks the name service cache before it reads /etc/passwd.
            AbsolutePath.of("/run/nscd"),
            // Desktop libraries look for the system bus.
            AbsolutePath.of("/run/dbus"),
            // The C library's systemd modules look for the user database, the resolver and the journal.
            AbsolutePath.of("/run/systemd"));

    /** Python tries to cache bytecode beside every module that it imports. */
    private static final String BYTECODE = "__pycache__";

    private Noise() {}

    static boolean is(DenialContext context, AbsolutePath path, boolean writing) {
        return (writing && path.names().contains(BYTECODE))
                || (PROBED.stream().anyMatch(path::isWithin) && !context.isUnderARoot(path));
    }
}
