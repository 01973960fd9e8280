package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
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
                .in(onHostThat("mount -t tmpfs tmpfs " + inner + " && exec \"$0\" \"$@\""))
                .run();
        assertThat(outcome.stdout()).isEqualTo("tmpfs\n");
        assertThat(outcome.stderr()).contains("Read-only file system");
    }

    @Test
    void noMountLeaksToAHostWithSharedMounts() throws Exception {
        Path blocked = host.file("w/a/db", "rows");
        Sandbox sandbox = onHostThat("mount --make-rshared / && exec \"$0\" \"$@\"");
        host.command("true").in(sandbox).succeed();
        Path mounts = Path.of("/proc/" + host.helpers().get(0).pid() + "/mountinfo");
        String before = Files.readString(mounts);

        RunningStep running = host.sh("echo up; exec sleep 600")
                .write(host.folder("w"))
                .blocked(blocked)
                .in(sandbox)
                .startUp();

        assertThat(mounts).hasContent(before);
        assertThat(before).contains("shared:").doesNotContain("/slotgate/gitconfig");
        running.kill();
    }

    private Sandbox onHostThat(String script) {
        return host.sandboxUnder("unshare", "--mount", "sh", "-c", script);
    }
}
