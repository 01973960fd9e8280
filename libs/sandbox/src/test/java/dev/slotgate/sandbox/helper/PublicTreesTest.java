package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.hostfs.UnixAccount;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PublicTreesTest {
    private static final Path SHADOW = Path.of("/etc/shadow");

    @RegisterExtension
    final TestHost host = new TestHost();

    @BeforeEach
    void needsRoot() {
        assumeTrue(TestHost.ROOT, "acting as root, and as the group of /etc/shadow, needs root");
    }

    @Test
    void neitherRootNorTheFilesGroupReadsWhatOthersMayNot() throws Exception {
        long group = (int) Files.getAttribute(SHADOW, "unix:gid");
        for (UnixAccount account : List.of(TestHost.SELF, new UnixAccount("member", 61708, 61708, List.of(group)))) {
            TestStep.Outcome outcome = host.command(
                            "cat", "/etc/shadow", "/proc/vmallocinfo", "/proc/sys/vm/mmap_rnd_bits")
                    .as(account)
                    .run();

            assertThat(outcome.stdout()).isEmpty();
            assertThat(outcome.stderr()).contains("Permission denied");
        }
    }

    @Test
    void grantOpensOne() throws Exception {
        assertThat(host.sh("wc -c < /etc/shadow").as(TestHost.SELF).read(SHADOW).succeed())
                .isEqualTo(Files.size(SHADOW) + "\n");
    }

    @Test
    void rootStillSeesTheProcessorsAndTheCgroups() throws Exception {
        String script = "cat /sys/devices/system/cpu/online; ls /sys/fs/cgroup/ /sys/fs/cgroup/*/cgroup.procs | wc -l";

        assertThat(host.sh(script).as(TestHost.SELF).succeed())
                .isEqualTo(host.sh(script).succeed());
    }
}
