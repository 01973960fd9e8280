package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.mounts.HostPaths;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.sandbox.step.StepLimits;
import dev.slotgate.sandbox.step.StepListener;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;

/** Describes a step, runs it and keeps its output. */
final class TestStep implements StepListener {
    record Outcome(Exit exit, String stdout, String stderr) {}

    private final List<String> command;
    private final Map<String, String> env = new HashMap<>(Map.of("PATH", "/usr/bin:/bin"));
    private final List<CheckedPath> visible = new ArrayList<>();
    private final List<AbsolutePath> hidden = new ArrayList<>();
    private final List<AbsolutePath> absent = new ArrayList<>();
    private final List<CheckedPath> read = new ArrayList<>();
    private final List<CheckedPath> write = new ArrayList<>();
    private final List<CheckedPath> blocked = new ArrayList<>();
    private final List<CheckedPath> readOnly = new ArrayList<>();
    private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    private final List<FailedCall> failed = new CopyOnWriteArrayList<>();
    private Sandbox sandbox;
    private UnixAccount account = TestHost.ACCOUNT;
    private CheckedPath cwd;
    private byte[] stdin = new byte[0];
    private boolean hostNetwork;
    private StepLimits limits = StepLimits.NONE;
    private TraceMode trace = TraceMode.FULL;

    TestStep(Sandbox sandbox, List<String> command) {
        this.sandbox = sandbox;
        this.command = command;
    }

    TestStep in(Sandbox other) {
        sandbox = other;
        return this;
    }

    TestStep as(UnixAccount other) {
        account = other;
        return this;
    }

    TestStep env(String name, String value) {
        env.put(name, value);
        return this;
    }

    TestStep stdin(byte[] bytes) {
        stdin = bytes;
        return this;
    }

    TestStep hostNetwork() {
        hostNetwork = true;
        return this;
    }

    TestStep limits(StepLimits other) {
        limits = other;
        return this;
    }

    TestStep trace(TraceMode mode) {
        trace = mode;
        return this;
    }

    TestStep cwd(Path path) throws IOException {
        cwd = check(path);
        return this;
    }

    TestStep hidden(Path... paths) {
        Arrays.stream(paths).map(HostPaths::nameOf).forEach(hidden::add);
        return this;
    }

    TestStep absent(Path path) {
        absent.add(HostPaths.nameOf(path));
        return this;
    }

    TestStep visible(Path... paths) throws IOException {
        return add(visible, paths);
    }

    TestStep read(Path... paths) throws IOException {
        return add(read, paths);
    }

    TestStep write(Path... paths) throws IOException {
        return add(write, paths);
    }

    TestStep blocked(Path... paths) throws IOException {
        return add(blocked, paths);
    }

    TestStep readOnly(Path... paths) throws IOException {
        return add(readOnly, paths);
    }

    Step step() {
        View view = new View(visible, hidden, read, write, blocked, readOnly, absent, cwd);
        return new Step(account, command, env, Step.PRIVATE_HOME, stdin, hostNetwork, limits, view, trace);
    }

    RunningStep start() throws RefusedException {
        return sandbox.start(step(), this);
    }

    RunningStep startOn(StepInput keyboard) throws RefusedException {
        return sandbox.start(step(), keyboard, this);
    }

    RunningStep start(StepListener listener) throws RefusedException {
        return sandbox.start(step(), listener);
    }

    Exit ask(Path path, Access access) throws Exception {
        return sandbox.ask(step(), HostPaths.nameOf(path), access, this)
                .await(TestHost.TIMEOUT)
                .orElseThrow();
    }

    List<FailedCall> failed() {
        return List.copyOf(failed);
    }

    /** Runs the step, which must meet one kind of failure alone. */
    FailedCall onlyFailure() throws Exception {
        Outcome outcome = run();
        assertThat(failed).as("%s", outcome).hasSize(1);
        return failed.get(0);
    }

    /** Starts the step and waits until it has printed "up". */
    RunningStep startUp() throws RefusedException {
        RunningStep running = start();
        Awaitility.await().atMost(TestHost.TIMEOUT).until(() -> stdout().contains("up\n"));
        return running;
    }

    Outcome run() throws Exception {
        Exit exit = start().await(TestHost.TIMEOUT).orElseThrow();
        return new Outcome(exit, stdout(), stderr.toString(UTF_8));
    }

    /** The output of a step that must succeed. */
    String succeed() throws Exception {
        Outcome outcome = run();
        assertThat(outcome.exit()).as("%s", outcome).isEqualTo(new Exit.Exited(0));
        return outcome.stdout();
    }

    Refusal refusal() {
        RefusedException refused = catchThrowableOfType(RefusedException.class, this::start);
        assertThat(refused).as("a refusal").isNotNull();
        return refused.refusal();
    }

    String stdout() {
        return stdout.toString(UTF_8);
    }

    @Override
    public void output(StandardStream stream, byte[] bytes) {
        (stream == StandardStream.STDOUT ? stdout : stderr).writeBytes(bytes);
    }

    @Override
    public void failed(List<FailedCall> calls) {
        failed.addAll(calls);
    }

    private TestStep add(List<CheckedPath> list, Path... paths) throws IOException {
        for (Path path : paths) {
            list.add(check(path));
        }
        return this;
    }

    private static CheckedPath check(Path path) throws IOException {
        return HostPaths.find(HostPaths.nameOf(path)).orElseThrow();
    }
}
