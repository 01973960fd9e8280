package dev.slotgate.launcher.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the helper in a private mount namespace that stands for a host with other mounts. */
class HostMountsTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    @BeforeEach
    void needsRoot() {
        assumeTrue(TestHost.ROOT, "mounting needs root");
    }

    @Test
    void aMountInsideAReadGrantIsReadOnlyToo() throws Exception {
        Path inner = host.folder("in/mounted");
        TestStep.Outcome outcome = host.sh("stat -f -c %T " + inner + "; chmod 700 " + inner)
                .as(TestHost.SELF)
                .read(inner.getParent())
                .in(onHostThat("mount -t tmpfs tmpfs " + inner + " && exec \"$0\""))
                .run();
        assertThat(outcome.stdout()).isEqualTo("tmpfs\n");
        assertThat(outcome.stderr()).contains("Read-only file system");
    }

    @Test
    void noMountLeaksToAHostWithSharedMounts() throws Exception {
        Path blocked = host.file("w/a/db", "rows");
        Path before = host.base().resolve("before");
        Path after = host.base().resolve("after");
        String script = "cd " + host.base() + " && mount --make-rshared / && cat /proc/self/mountinfo > before"
                + " && \"$0\" && cat /proc/self/mountinfo > later && mv later after";
        host.command("true")
                .write(host.folder("w"))
                .blocked(blocked)
                .in(onHostThat(script))
                .succeed();
        Awaitility.await().until(() -> Files.exists(after));
        assertThat(after).hasSameTextualContentAs(before);
    }

    private Sandbox onHostThat(String script) {
        return new Sandbox(
                List.of("unshare", "--mount", "sh", "-c", script, host.helper().toString()));
    }
}
