package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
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

        /** A documented limit. On a kernel with ABI 9, it also shows that these tests do run without its rights. */
        @Test
        void canConnectToAVisibleSocketOutsideItsGrants() throws Exception {
            Path program = host.compile("make-call", "-pthread");
            Path socket = host.folder("ws").resolve("socket");
            try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
                server.bind(UnixDomainSocketAddress.of(socket));
                TestHost.chmod(socket, "rw-rw-rw-");

                host.command(program.toString(), "connect", socket.toString())
                        .read(program)
                        .visible(socket.getParent())
                        .succeed();

                server.configureBlocking(false);
                assertThat(server.accept()).isNotNull();
            }
        }
    }

    @Nested
    class Evidence extends EvidenceTest {}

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
    class TracedProcess extends TracedProcessTest {}
}
