package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The sandbox's tests once more, with Landlock limited to ABI 2, and what that ABI does and does not stop. */
@Tag(TestHost.LANDLOCK_ABI_2)
class OldLandlockTest {
    @Nested
    class Limits {
        @RegisterExtension
        final TestHost host = new TestHost();

        /** Landlock governs truncation only from ABI 3, so this rests on the read-only mounts. */
        @Test
        void cannotTruncateWhatItMayNotWrite() throws Exception {
            Path program = host.compile("make-call", "-pthread");
            Path granted = host.file("in/f", "text");
            Path ungranted = host.file("ws/f", "text");

            for (Path file : new Path[] {granted, ungranted}) {
                TestStep step = host.command(program.toString(), "truncate", file.toString())
                        .read(program, granted.getParent())
                        .visible(ungranted.getParent());
                assertThat(step.onlyFailure().errno()).isEqualTo("EROFS");
                assertThat(file).hasContent("text");
            }
        }
    }

    @Nested
    class Evidence extends EvidenceTest {}

    @Nested
    class Join extends JoinTest {}

    @Nested
    class FailClosed extends FailClosedTest {}

    @Nested
    class FileAccess extends FileAccessTest {}

    @Nested
    class HostMounts extends HostMountsTest {}

    @Nested
    class Lifetime extends LifetimeTest {}

    @Nested
    class Processes extends ProcessTest {}

    @Nested
    class AccessProbes extends AccessProbeTest {}

    @Nested
    class UnixSockets extends UnixSocketsTest {}

    @Nested
    class TracedProcess extends TracedProcessTest {}
}
