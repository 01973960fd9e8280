package dev.slotgate.e2e.testhost;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import java.util.List;

/** The test host's own state. */
final class Guest {
    static final long MIB = 1 << 20;

    private Guest() {}

    static String sh(String script, Object... arguments) {
        return Command.of("bash", "-euo", "pipefail", "-c", script, "bash")
                .arguments(arguments)
                .in(Checkout.ROOT)
                .run()
                .orFail()
                .stdout()
                .strip();
    }

    /** A command that fills so much memory, prints a line and then runs the Perl in {@code afterwards}. */
    static String hold(long mebibytes, String afterwards) {
        return "perl -e '$| = 1; open Z, q(/dev/zero); sysread Z, $h[$_], 1 << 20 for 1 .. %d; print qq(held\\n); %s'"
                .formatted(mebibytes, afterwards);
    }

    /** Those that a launcher has made for steps, and their parents. */
    static List<String> stepCgroups() {
        return sh("find /sys/fs/cgroup -ignore_readdir_race -type d -path '*slotgate-steps-*' || true")
                .lines()
                .toList();
    }
}
