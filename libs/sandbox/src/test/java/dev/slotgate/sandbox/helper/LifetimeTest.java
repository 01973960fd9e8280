package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.sandbox.mounts.MountLayout;
import dev.slotgate.sandbox.mounts.MountPlanner;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.Step;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LifetimeTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    @Test
    void nothingOutlivesTheCommand() throws Exception {
        TestStep step = host.sh("setsid sleep 600 & echo up; wait");
        RunningStep running = step.startUp();
        List<ProcessHandle> processes = processesOfTheStep();
        host.pidOne().children().findFirst().orElseThrow().destroyForcibly();
        assertThat(running.await(TestHost.TIMEOUT)).contains(new Exit.Signalled(9));
        assertThat(processes).as("PID 1, the spawner, the shell and sleep").hasSize(4);
        awaitGone(processes);
    }

    @Test
    void terminateLetsEveryProcessCleanUp() throws Exception {
        TestStep step = host.sh("setsid sh -c 'trap \"echo cleaned; exit\" TERM; echo up; while :; do :; done' & wait");
        RunningStep running = step.startUp();
        assertThat(running.await(Duration.ZERO)).isEmpty();
        running.terminate();
        running.terminate();
        assertThat(running.await(TestHost.TIMEOUT)).contains(new Exit.Signalled(15));
        assertThat(step.stdout()).isEqualTo("up\ncleaned\n");
    }

    @Test
    void terminateKillsWhatIgnoresIt() throws Exception {
        RunningStep running = host.sh("trap '' TERM; echo up; sleep 600").startUp();
        running.terminate();
        assertThat(running.await(TestHost.TIMEOUT)).contains(new Exit.Signalled(9));
    }

    @Test
    void outlivesTheThreadThatStartedIt() throws Exception {
        Path folder = host.folder("w");
        TestStep step =
                host.sh("until test -e go; do sleep 0.05; done").read(folder).cwd(folder);
        FutureTask<RunningStep> start = new FutureTask<>(step::start);
        Thread thread = new Thread(start);
        thread.start();
        thread.join();
        host.file("w/go", "");
        assertThat(start.get().await(TestHost.TIMEOUT)).contains(new Exit.Exited(0));
    }

    @Test
    void endsWhenTheLaunchersPipesCloseAsAtItsDeath() throws Exception {
        Step step = host.sh("echo up; exec sleep 600").step();
        List<ProcessHandle> processes;
        MountLayout layout = MountPlanner.of(step);
        try (ResidentHelper resident = new ResidentHelper(
                        List.of(host.helper().toString()), host.base().resolve("socket"), Optional.empty());
                HelperConnection helper = resident.fork()) {
            helper.send(HelperProtocol.plan(step, layout, Optional.empty(), Duration.ZERO, null));
            helper.send(HelperProtocol.run(HelperProtocol.FIRST_COMMAND, step.invocation(layout.cwd()), null));
            assertThat(helper.next().report()).isInstanceOf(Report.Started.class);
            assertThat(helper.next().report()).isInstanceOf(Report.Output.class);
            processes = processesOfTheStep();
        }
        // PID 1, the command and the spawner.
        assertThat(processes).hasSize(3);
        awaitGone(processes);
    }

    @Test
    void isLostWhenItsPid1IsKilled() throws Exception {
        RunningStep running = host.sh("echo up; exec sleep 600").startUp();
        ProcessHandle command = host.pidOne().children().findFirst().orElseThrow();
        host.pidOne().destroyForcibly();
        assertThat(running.await(TestHost.TIMEOUT)).containsInstanceOf(Exit.Lost.class);
        awaitGone(List.of(command));
    }

    @Test
    void endsWhenItsListenerFails() throws Exception {
        RunningStep running = host.sandbox().start(host.command("yes").step(), (stream, bytes) -> {
            throw new IllegalStateException("full");
        });
        assertThat(running.await(TestHost.TIMEOUT).orElseThrow())
                .isInstanceOfSatisfying(
                        Exit.Lost.class, lost -> assertThat(lost.cause()).contains("full"));
    }

    private List<ProcessHandle> processesOfTheStep() {
        return Stream.concat(Stream.of(host.pidOne()), host.pidOne().descendants())
                .toList();
    }

    private static void awaitGone(List<ProcessHandle> processes) {
        Awaitility.await()
                .atMost(TestHost.TIMEOUT)
                .until(() -> processes.stream().noneMatch(ProcessHandle::isAlive));
    }
}
