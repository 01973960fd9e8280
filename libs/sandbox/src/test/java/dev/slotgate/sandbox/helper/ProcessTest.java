package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.StepLimits;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProcessTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    @Test
    void reportsOutputAndHowTheCommandEnded() throws Exception {
        assertThat(host.sh("echo o > /dev/stdout; echo e > /dev/stderr; exit 7").run())
                .isEqualTo(new TestStep.Outcome(new Exit.Exited(7), "o\n", "e\n"));
        assertThat(host.sh("kill -TERM $$").run().exit()).isEqualTo(new Exit.Signalled(15));
    }

    @Test
    void getsExactlyItsArgumentsAndEnvironment() throws Exception {
        assertThat(host.command("printf", "[%s]", "", "a\nb", "résumé").succeed())
                .isEqualTo("[][a\nb][résumé]");
        assertThat(host.command("env").env("K", "é=1").succeed()).isEqualTo("K=é=1\nPATH=/usr/bin:/bin\n");
    }

    @Test
    void commandsThatCannotRunExitAsInAShell() throws Exception {
        assertThat(host.command("true").env("PATH", "/nowhere").run())
                .isEqualTo(new TestStep.Outcome(new Exit.Exited(127), "", "slotgate: true: command not found\n"));
        TestStep.Outcome outcome = host.command("/etc/passwd").run();
        assertThat(outcome.exit()).isEqualTo(new Exit.Exited(126));
        assertThat(outcome.stderr()).contains("/etc/passwd: cannot execute");
    }

    @Test
    void largeInputPassesWhetherOrNotItIsRead() throws Exception {
        String input = "0123456789".repeat(400_000);
        assertThat(host.command("cat", "/dev/stdin")
                        .stdin(input.getBytes(UTF_8))
                        .succeed()
                        .equals(input))
                .isTrue();
        assertThat(host.sh("head -c 1000000 /dev/zero")
                        .stdin(input.getBytes(UTF_8))
                        .succeed())
                .hasSize(1_000_000);
        assertThat(host.command("cat").succeed()).isEmpty();
    }

    @Test
    void aSlotHasItsNameAndGroups() throws Exception {
        assumeTrue(TestHost.ROOT, "slots need root");
        assertThat(host.command("id").succeed())
                .startsWith("uid=61708(slot08) gid=61708(slot08) groups=61708(slot08),61701(slotgate-61701)");
    }

    @Test
    void startsWithNoPrivilegeSignalStateOrStrayDescriptor() throws Exception {
        for (UnixAccount account : List.of(TestHost.ACCOUNT, TestHost.SELF)) {
            String status = host.command("cat", "/proc/self/status").as(account).succeed();
            assertThat(status.lines().filter(line -> line.matches("(Cap...|SigBlk|SigIgn):.*")))
                    .hasSize(7)
                    .allMatch(line -> line.endsWith("\t0000000000000000"));
            assertThat(status).contains("NoNewPrivs:\t1", "Seccomp:\t2", "NSsid:\t2");
            assertThat(host.sh("ls /proc/$$/fd; true").as(account).succeed()).isEqualTo("0\n1\n2\n");
        }
    }

    @Test
    void theCallersOwnUidCannotWriteKernelSettings() throws Exception {
        for (String file : List.of("/proc/sys/kernel/core_pattern", "/proc/sys/vm/swappiness", "/etc/hosts")) {
            // Appending nothing asks the kernel and changes nothing.
            TestStep.Outcome outcome = host.sh("cat " + file + " > /dev/null && echo read && : >> " + file)
                    .as(TestHost.SELF)
                    .run();
            assertThat(outcome.stdout()).isEqualTo("read\n");
            assertThat(outcome.stderr()).containsAnyOf("Read-only file system", "Permission denied");
        }
    }

    @Test
    void cannotReachItsSupervisor() throws Exception {
        String script = """
                kill -KILL 1; kill -STOP 1
                for pid in $$ 1; do
                    cat /proc/$pid/environ > /dev/null; printf "%s " $?
                    readlink /proc/$pid/fd/2 > /dev/null; printf "%s " $?
                    prlimit --pid $pid --nofile=64; echo $?
                done
                cat /proc/3/environ > /dev/null || echo the spawner is closed
                echo /proc/[0-9]*
                """;
        assertThat(host.sh(script).as(TestHost.SELF).succeed())
                .isEqualTo("0 0 0\n1 1 1\nthe spawner is closed\n/proc/1 /proc/2 /proc/3\n");
    }

    @Test
    void cannotUseTheClosedSystemCalls() throws Exception {
        Path program = host.compile("try-syscalls");
        assertThat(new ProcessBuilder(program.toString())
                        .start()
                        .inputReader(UTF_8)
                        .lines())
                .as("outside, so that only the filter can be what refuses them")
                .contains("setns other", "TIOCSTI other", "name_to_handle_at other");
        assertThat(host.command(program.toString()).read(program).succeed().lines())
                .containsExactly(
                        "unshare EPERM",
                        "setns EPERM",
                        "mount EPERM",
                        "keyctl EPERM",
                        "bpf EPERM",
                        "name_to_handle_at EPERM",
                        "TIOCSTI EPERM",
                        "clone3 ENOSYS",
                        "io_uring_setup ENOSYS",
                        "openpty ok",
                        "loopback ok");
    }

    @Test
    void reachesTheHostsLoopbackOnlyWithTheHostNetwork() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String[] connect = {
                "bash",
                "-c",
                "exec 3<>/dev/tcp/" + server.getInetAddress().getHostAddress() + "/" + server.getLocalPort()
            };
            assertThat(host.command(connect).run().stderr()).contains("Connection refused");
            host.command(connect).hostNetwork().succeed();
        }
    }

    @Test
    void cannotExceedItsLimits() throws Exception {
        assertThat(host.sh("head -c 2000000 /dev/zero > /tmp/f")
                        .limits(new StepLimits(0, 0, 0, 1 << 20, 0, 0))
                        .run()
                        .stderr())
                .contains("No space left");
        assertThat(host.sh("exec head -c 2000 /dev/zero > f")
                        .limits(new StepLimits(0, 1000, 0, 0, 0, 0))
                        .run()
                        .exit())
                .isEqualTo(new Exit.Signalled(25));
        assertThat(host.sh("while :; do :; done")
                        .limits(new StepLimits(0, 0, 1, 0, 0, 0))
                        .run()
                        .exit())
                .isEqualTo(new Exit.Signalled(24));
        assertThat(host.sh("for i in 1 2 3 4 5 6; do sleep 60 & done")
                        .limits(new StepLimits(4, 0, 0, 0, 0, 0))
                        .run()
                        .stderr())
                .containsIgnoringCase("fork");
    }
}
