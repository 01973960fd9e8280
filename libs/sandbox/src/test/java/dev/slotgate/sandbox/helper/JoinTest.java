package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.TraceMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Commands that join a running step. */
class JoinTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    private Exit join(RunningStep step, TestStep command) throws InterruptedException {
        return step.join(command.step().invocation(null), null, command)
                .await(TestHost.TIMEOUT)
                .orElseThrow();
    }

    @ParameterizedTest
    @EnumSource(TraceMode.class)
    void commandIsDeniedWhatTheStepIsAndCanSignalIt(TraceMode trace) throws Exception {
        RunningStep step = host.sh("echo $$ > /tmp/pid; trap 'exit 5' USR1; echo up; sleep 600 & wait")
                .trace(trace)
                .startUp();
        TestStep denied = host.command("ls", "/");

        assertThat(join(step, denied)).isEqualTo(new Exit.Exited(2));
        assertThat(denied.failed().stream().anyMatch(call -> call.errno().equals("EACCES")))
                .isEqualTo(trace != TraceMode.OFF);
        join(step, host.sh("kill -USR1 $(cat /tmp/pid)"));

        assertThat(step.await(TestHost.TIMEOUT)).contains(new Exit.Exited(5));
        assertThat(join(step, host.command("true"))).isEqualTo(new Exit.CutShort());
    }

    @Test
    void killingTheKeeperOrTheSpawnerHarmsOnlyTheStepItself() throws Exception {
        RunningStep step = host.sh("echo up; exec sleep 600").startUp();

        assertThat(join(step, host.sh("kill -9 $PPID; exec sleep 600"))).isEqualTo(new Exit.Signalled(9));
        assertThat(join(step, host.sh("kill -9 3; while kill -0 3; do :; done")))
                .isEqualTo(new Exit.Exited(0));

        assertThat(join(step, host.command("true")))
                .isInstanceOfSatisfying(
                        Exit.NotStarted.class,
                        exit -> assertThat(exit.refusal().code()).isEqualTo(Code.UNKNOWN_TARGET));
        step.terminate();
        assertThat(step.await(TestHost.TIMEOUT)).contains(new Exit.Signalled(15));
    }

    @Test
    void floodFromABackgroundJobDoesNotHoldAnyCommand() throws Exception {
        RunningStep step = host.sh("exec sleep 600").start((stream, bytes) -> {});

        assertThat(join(step, host.sh("yes &"))).isEqualTo(new Exit.Exited(0));
        TestStep quiet = host.sh("head -c 300000 /dev/zero | tr '\\0' x");

        assertThat(join(step, quiet)).isEqualTo(new Exit.Exited(0));
        assertThat(quiet.stdout()).isEqualTo("x".repeat(300_000));
        step.kill();
    }
}
