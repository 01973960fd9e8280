package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.step.StepListener;
import dev.slotgate.schemas.TraceMode;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TracedProcessTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    @ParameterizedTest
    @CsvSource({
        "signals, 41",
        "job-control, 137f still stopped resumed 300",
        "threads, joined",
        "exec-from-thread, 2",
        "vfork, 400",
        "interrupted, EINTR EINTR ok",
        "ignored-signal, ok"
    })
    void behavesAsItDoesUntraced(String scene, String printed) throws Exception {
        assumeTrue(
                !scene.equals("ignored-signal") || System.getProperty("os.arch").equals("amd64"),
                "only on x86-64 can a tracer resume an interrupted call");
        Path program = host.compile("behave", "-pthread");
        TestStep.Outcome untraced = play(program, scene).trace(TraceMode.OFF).run();
        assertThat(untraced.stdout()).isEqualToNormalizingWhitespace(printed);
        assertThat(play(program, scene).run()).isEqualTo(untraced);
    }

    @Test
    void debuggersWorkOnlyWithTracingOff() throws Exception {
        Path program = host.compile("behave", "-pthread");
        assertThat(play(program, "debug").trace(TraceMode.OFF).succeed()).isEqualTo("ok\n");
        assertThat(play(program, "debug").succeed()).isEqualTo("EPERM\n");
    }

    @Test
    void neitherCloneFlagsNorItsOwnFilterHideACall() throws Exception {
        TestStep step = play(host.compile("behave", "-pthread"), "guards");
        assertThat(step.succeed()).isEqualTo("EPERM\nEPERM\nok\n");
        assertThat(step.failed())
                .map(FailedCall::operation)
                .containsExactly(Operation.CALL, Operation.CALL, Operation.LIST);
    }

    @Test
    void pid1KeepsOnlyWhatTracingNeeds() throws Exception {
        assertThat(host.command("cat", "/proc/1/status").succeed())
                .contains("CapPrm:\t0000000000080024", "Seccomp:\t2");
        assertThat(host.command("cat", "/proc/1/status").trace(TraceMode.OFF).succeed())
                .contains("CapPrm:\t0000000000080024", "Seccomp:\t2");
    }

    @Test
    void failuresArriveWhileTheStepRunsAndItCanStillBeEnded() throws Exception {
        TestStep step = host.sh("cat /absent; exec sleep 600");
        RunningStep running = step.start();
        Awaitility.await()
                .atMost(TestHost.TIMEOUT)
                .untilAsserted(() -> assertThat(step.failed())
                        .anyMatch(call -> EvidenceTest.fileOf(call).written().equals("/absent")));
        running.terminate();
        assertThat(running.await()).isEqualTo(new Exit.Signalled(15));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/alike", "/distinct-%ld"})
    void aFloodIsCountedExactlyAndRepeatsAreMerged(String format) throws Exception {
        int times = 30_000;
        Path program = host.compile("make-call", "-static", "-pthread");
        TestStep step = host.command(program.toString(), "open-many", format, Integer.toString(times));
        step.read(program).run();
        assertThat(step.failed().stream().mapToLong(FailedCall::count).sum()).isEqualTo(times);
        assertThat(step.failed().size() == times).isEqualTo(format.contains("%"));
    }

    @Test
    void aSlowListenerHoldsTheStepBackButNotItsEnd() throws Exception {
        Path program = host.compile("make-call", "-static", "-pthread");
        CompletableFuture<Void> released = new CompletableFuture<>();
        AtomicLong heard = new AtomicLong();
        RunningStep running = host.command(program.toString(), "open-many", "/%ld", "1000000000")
                .read(program)
                .start(new StepListener() {
                    @Override
                    public void output(StandardStream stream, byte[] bytes) {}

                    @Override
                    public void failed(List<FailedCall> calls) {
                        heard.addAndGet(calls.size());
                        released.join();
                    }
                });
        try {
            Awaitility.await().atMost(TestHost.TIMEOUT).until(() -> heard.get() > 0);
            ProcessHandle command = host.pidOne().children().findFirst().orElseThrow();
            running.terminate();
            Awaitility.await()
                    .atMost(TestHost.TIMEOUT)
                    .until(() -> command.info().command().isEmpty());
        } finally {
            released.complete(null);
        }
        assertThat(running.await()).isInstanceOf(Exit.Signalled.class);
        assertThat(heard.get()).as("what the pipe and the buffers hold").isLessThan(10_000);
    }

    private TestStep play(Path program, String scene) throws Exception {
        return host.command(program.toString(), scene).read(program);
    }
}
