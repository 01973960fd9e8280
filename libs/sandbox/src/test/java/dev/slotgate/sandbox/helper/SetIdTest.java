package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.schemas.TraceMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SetIdTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    @ParameterizedTest
    @EnumSource(TraceMode.class)
    void noCallLeavesASetIdFile(TraceMode trace) throws Exception {
        Path program = host.compile("set-id");
        Path folder = host.folder("w");

        String errnos = host.command(program.toString())
                .read(program)
                .write(folder)
                .cwd(folder)
                .trace(trace)
                .succeed();

        assertThat(errnos.replace('\n', ' '))
                .isEqualTo("openat 1 tmpfile 1 creat 1 mknod 1 openat2 38 "
                        + "fchmod 0 chmod 0 nofollow 0 fchmodat2 0 stray-mode 0 ");
        try (var files = Files.list(folder)) {
            assertThat(files)
                    .hasSize(4)
                    .allSatisfy(file -> assertThat(mode(file)).isEqualTo(0755));
        }
    }

    @ParameterizedTest
    @EnumSource(TraceMode.class)
    void foldersTakeAndKeepTheSetgidBit(TraceMode trace) throws Exception {
        Path folder = host.folder("w");

        host.sh("mkdir a; chmod 2770 a; mkdir a/b; chmod 700 a/b; cp -a a copy")
                .write(folder)
                .cwd(folder)
                .trace(trace)
                .succeed();

        assertThat(mode(folder.resolve("copy"))).isEqualTo(02770);
        assertThat(mode(folder.resolve("copy/b"))).isEqualTo(02700);
    }

    @ParameterizedTest
    @EnumSource(TraceMode.class)
    void askingForTheBitGivesNoPowerOverOtherFiles(TraceMode trace) throws Exception {
        assumeTrue(TestHost.ROOT, "files of two accounts need root");
        Path folder = host.folder("w");
        Path roots = host.folder("w/roots");
        Path behindClosed = host.folder("w/closed/own");
        Path readable = host.folder("r");
        TestHost.onHost("chown", String.valueOf(TestHost.SLOT.uid()), behindClosed.toString(), readable.toString());
        TestHost.chmod(behindClosed.getParent(), "rwx------");

        String errnos = host.command(
                        "perl",
                        "-le",
                        "chmod(02700, $_) or print $!+0 for @ARGV",
                        roots.toString(),
                        behindClosed.toString(),
                        readable.toString(),
                        folder + "/missing")
                .write(folder)
                .read(readable)
                .trace(trace)
                .succeed();

        assertThat(errnos.lines()).containsExactly("1", "13", "30", "2");
        assertThat(List.of(roots, behindClosed, readable))
                .allSatisfy(kept -> assertThat(mode(kept)).isEqualTo(0777));
    }

    @Test
    void untracedStepUnderAnotherListenerGetsTheSame() throws Exception {
        Path folder = host.folder("w");

        host.sh("mkdir a; touch b; chmod 2770 a b")
                .write(folder)
                .cwd(folder)
                .trace(TraceMode.OFF)
                .in(host.sandboxUnder(host.compile("listening").toString()))
                .succeed();

        assertThat(List.of(mode(folder.resolve("a")), mode(folder.resolve("b"))))
                .containsExactly(02770, 0770);
    }

    private static int mode(Path path) throws IOException {
        return (int) Files.getAttribute(path, "unix:mode") & 07777;
    }
}
