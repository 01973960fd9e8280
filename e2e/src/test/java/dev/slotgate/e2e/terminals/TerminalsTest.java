package dev.slotgate.e2e.terminals;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Topic;
import dev.slotgate.terminal.LauncherSocket;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Launches with a terminal, reached as their operator would. */
@OnSharedInstance
class TerminalsTest {
    private static final String DETACH = "\035";
    private static final String ENTER_ALTERNATE = "\033[?1049h";
    private static final String LEAVE_ALTERNATE = "\033[?1049l";
    private static final String EDITOR = """
            import curses, sys
            def edit(screen):
                curses.use_default_colors()
                curses.init_pair(1, curses.COLOR_RED, -1)
                text = ''
                while True:
                    screen.clear()
                    screen.addstr(0, 0, 'rows=%d,columns=%d' % screen.getmaxyx())
                    screen.addstr(2, 4, text, curses.color_pair(1))
                    key = screen.getkey()
                    if key == 'KEY_UP':
                        return 7
                    text += key if len(key) == 1 else ''
            sys.exit(curses.wrapper(edit))
            """;

    @Test
    void fullScreenProgramIsDrivenDetachedFromAndAttachedToAgain(Scenario scenario) throws IOException {
        Draft editor = onTerminal(scenario.launch("python3", "-c", EDITOR));
        CompletableFuture<Result> result = editor.start();
        awaitScreen(scenario, editor, "rows=24,columns=80");

        try (Window first = new Window(scenario.instance().cli("attach", editor.id()))) {
            first.awaitShown("rows=30,columns=100");
            first.type("typed-by-hand");
            first.awaitShown("typed-by-hand");
            first.resize(90, 20);
            first.awaitShown("rows=20,columns=90");
            first.type(DETACH);
            assertThat(first.awaitExit(0)).containsSubsequence(ENTER_ALTERNATE, LEAVE_ALTERNATE, "detached");
        }
        assertThat(cli(scenario, "capture", editor.id())).isEqualTo("rows=20,columns=90\n\n    typed-by-hand\n");

        try (Window second = new Window(scenario.instance().cli("attach", editor.id()))) {
            second.awaitShown("rows=30,columns=100");
            second.type("\033OA");
            assertThat(second.awaitExit(7))
                    .containsSubsequence(ENTER_ALTERNATE, "\033[0;31mtyped-by-hand", "\033[?1h", "\033[3;18H");
        }
        assertResult(result.join()).exited(7).printed("");
        assertThat(result.join().getStdoutBytes()).isPositive();
        JsonNode trace = Waits.await("the audited result")
                .until(
                        () -> scenario.instance()
                                .cli("audit", "trace", "--json", editor.id())
                                .run()
                                .orFail()
                                .jsonLines()
                                .get(0),
                        found -> found.hasNonNull("result"));
        assertThat(trace.path("attachments").findValuesAsText("action"))
                .containsSubsequence("attach", "capture", "attach");
        for (Topic topic :
                List.of(Topic.REQUESTS, Topic.decisions("local"), Topic.OUTPUT, Topic.RESULTS, Topic.AUDIT)) {
            assertThat(scenario.instance().topics().values(topic, editor.id()))
                    .isNotEmpty()
                    .noneMatch(value -> new String(value, ISO_8859_1).contains("typed-by-hand"));
        }
    }

    @Test
    void shellOwnsItsTerminalAndHasJobControl(Scenario scenario) {
        Draft shell = onTerminal(scenario.launch("bash", "--norc"))
                .with(fields -> fields.setStdin("test -O $(tty) && echo $TERM on $(tty) >/dev/stdout\n"));
        CompletableFuture<Result> result = shell.start();
        awaitScreen(scenario, shell, "xterm-256color on /dev/pts/0");

        JsonNode row = scenario.instance().cli("ps", "--json").run().orFail().jsonLines().stream()
                .filter(launch -> launch.path("id").asText().equals(shell.id()))
                .findFirst()
                .orElseThrow();
        assertThat(row.path("command")).hasToString("[\"bash\",\"--norc\"]");
        assertThat(row.path("terminal").asBoolean()).isTrue();
        cli(scenario, "keys", shell.id(), "sh -c 'echo job$((1+1)); exec cat'", "--enter");
        awaitScreen(scenario, shell, "job2");
        ask(scenario, new Message.Keys(shell.id(), "\032".getBytes(UTF_8)));
        awaitScreen(scenario, shell, "Stopped");
        ask(scenario, new Message.Keys(shell.id(), "exec sh -c 'exit 3'\r".getBytes(UTF_8)));

        assertResult(result.join()).exited(3);
    }

    @Test
    void runShowsTheOutputOfAStepThatEndsAtOnce(Scenario scenario) throws IOException {
        try (Window window = new Window(scenario.instance().cli("run", "-t", "--", "sh", "-c", "stty size; exit 5"))) {
            assertThat(window.awaitExit(5)).isEqualTo("30 100\r\n");
        }
    }

    @Test
    void refusedRunOpensNoTerminal(Scenario scenario) throws IOException {
        try (Window window = new Window(scenario.instance().cli("run", "-t", "--slot", "root", "--", "true"))) {
            assertThat(window.awaitExit(126)).startsWith("[LAUNCH_BLOCKED] launch refused");
        }
    }

    @Test
    void clientsShareATerminalAndLeaveItByKeyOrSignal(Scenario scenario) throws IOException {
        Draft step = onTerminal(scenario.sh("echo ready; cat"));
        CompletableFuture<Result> result = step.start();
        awaitScreen(scenario, step, "ready");

        try (Window one = new Window(scenario.instance().cli("attach", "--detach-key", "ctrl-q", step.id()));
                Window other = new Window(scenario.instance().cli("attach", step.id()))) {
            one.awaitShown("ready");
            other.awaitShown("ready");
            one.type("shared\r\021");
            one.awaitExit(0);
            other.awaitShown("shared");
            other.terminate();
            other.awaitExit(143);
        }
        ask(scenario, new Message.Keys(step.id(), "\004".getBytes(UTF_8)));
        assertResult(result.join()).succeeded();
    }

    @Test
    void unreadInputIsRefusedAndDoesNotDelayACancel(Scenario scenario) {
        Draft deaf = onTerminal(scenario.sh("stty raw -echo; echo ready; exec sleep 600"));
        CompletableFuture<Result> result = deaf.start();
        awaitScreen(scenario, deaf, "ready");

        Message flood = new Message.Keys(deaf.id(), new byte[900_000]);
        assertThat(ask(scenario, flood)).isEqualTo(new Message.Done());
        assertThat(ask(scenario, flood)).asString().contains("not reading its input");
        cancel(scenario, deaf);

        assertThat(result.join().getStatus()).isEqualTo(Status.CANCELLED);
    }

    @Test
    void inputBeyondTheBacklogArrivesAsItIsRead(Scenario scenario) {
        Draft step = onTerminal(scenario.sh("stty raw -echo; echo ready; test $(head -c 2100000 | wc -c) = 2100000"));
        CompletableFuture<Result> result = step.start();
        awaitScreen(scenario, step, "ready");

        for (int part = 0; part < 3; part++) {
            Waits.await("room for input")
                    .until(() -> ask(scenario, new Message.Keys(step.id(), new byte[700_000])) instanceof Message.Done);
        }

        assertResult(result.join()).succeeded();
    }

    @Test
    void clientThatReadsNothingDoesNotStallTheStep(Scenario scenario) throws IOException {
        Draft step = onTerminal(scenario.sh("head -c 6000000 /dev/zero | tr '\\0' x; echo last-words"));
        try (MessageChannel stalled = socket(scenario).connect()) {
            stalled.send(new Message.Attach(step.id(), null, null, true));
            assertThat(stalled.receive()).contains(new Message.Done());

            assertResult(step.send()).succeeded();

            StringBuilder heard = new StringBuilder();
            for (Optional<Message> next = stalled.receive(); next.isPresent(); next = stalled.receive()) {
                heard.append(
                        next.get() instanceof Message.Output output
                                ? output.text().replace("x", "")
                                : next.get());
            }
            assertThat(heard).containsSubsequence("output was skipped", "last-words", "SUCCEEDED");
        }
    }

    @Test
    void cursorQueryIsAnsweredWithNobodyAttached(Scenario scenario) {
        String script = "stty raw -echo; printf '\\033[5;9H\\033[6n'; read -rd R reply; test \"${reply#??}\" = '5;9'";

        assertResult(onTerminal(scenario.launch("bash", "-c", script)).send()).succeeded();
    }

    @NeedsRoot
    @Test
    void secretOfSeveralLinesIsMaskedOnTheScreen(Scenario scenario) throws IOException {
        Path folder = Files.createDirectories(scenario.site().root().resolve("secrets/alice"));
        Files.writeString(folder.resolve(scenario.name()), "first\nsecond");
        Draft step = onTerminal(scenario.sh("echo \"<$KEY>\"; cat"))
                .user("alice")
                .with(fields -> fields.setSecrets(Map.of("KEY", scenario.name())));
        CompletableFuture<Result> result = step.start();

        awaitScreen(scenario, step, "<*************>");
        ask(scenario, new Message.Keys(step.id(), "\004".getBytes(UTF_8)));
        assertResult(result.join()).succeeded().ranAs("slot08");
    }

    @Test
    void errorsNameTheirCause(Scenario scenario) {
        Draft plain = scenario.launch("sleep", "600");
        CompletableFuture<Result> result = plain.start();
        Waits.await("the launch in ps").until(() -> cli(scenario, "ps").contains(plain.id()));

        assertThat(failure(scenario.instance().cli("attach", plain.id()))).contains("has no terminal");
        assertThat(failure(scenario.instance().cli("keys", "nobody", "x"))).contains("no launch \"nobody\"");
        assertThat(failure(scenario.instance().cli("ps").env("SLOTGATE_LAUNCHER_STATE", scenario.path(""))))
                .contains("no launcher is running in");
        cancel(scenario, plain);
        assertThat(result.join().getStatus()).isEqualTo(Status.CANCELLED);
    }

    @Test
    void eachKeyArrivesAloneAfterTheProgramHasReadTheText(Scenario scenario) {
        String prompt = """
        import os, select, time, tty
        tty.setraw(0); os.write(1, b'\\033[?1hready')
        while not os.path.exists('go'): time.sleep(0.02)
        reads = [(os.read(0, 99), time.monotonic()) for _ in range(3)]
        print([data for data, _ in reads], reads[1][1] - reads[0][1] > 0.12)
        """;
        Draft step = onTerminal(scenario.launch("python3", "-c", prompt)).outputs(scenario.path("out"));
        CompletableFuture<Result> result = step.start();
        awaitScreen(scenario, step, "ready");

        cli(scenario, "keys", step.id(), "some text", "--key", "up", "--enter");
        Tree.file(scenario.path("out/go"), Owner.SHARED, "0644", "");

        assertResult(result.join()).succeeded();
        assertThat(cli(scenario, "capture", step.id())).contains("[b'some text', b'\\x1bOA', b'\\r'] True");
        assertThat(scenario.instance()
                        .cli("keys", step.id(), "--key", "Entre")
                        .run()
                        .expect(2)
                        .stderr())
                .contains("there is no key");
    }

    @Test
    void longLinesArriveWholeAndTheLastScreenKeepsItsScrollback(Scenario scenario) {
        String script = "stty -echo; read -r a; read -r b; echo length=${#a},${#b}; seq 100; exit 2";
        Draft step = onTerminal(scenario.launch("bash", "-c", script))
                .with(fields -> fields.setStdin("é".repeat(6000) + "\n"));
        CompletableFuture<Result> result = step.start();
        awaitScreen(scenario, step, "é");

        cli(scenario, "keys", step.id(), "x".repeat(20_000), "--enter");

        assertResult(result.join()).exited(2);
        assertThat(cli(scenario, "capture", step.id()))
                .contains("length=6000,20000\n1\n2\n")
                .endsWith("\n100\n");
    }

    private static Draft onTerminal(Draft launch) {
        return launch.with(fields -> fields.setTerminal(true));
    }

    private static void cancel(Scenario scenario, Draft launch) {
        Draft cancel =
                Draft.of(scenario.instance().client(), Kind.CANCEL).with(fields -> fields.setTarget(launch.id()));
        assertResult(cancel.send()).succeeded();
    }

    private static String cli(Scenario scenario, Object... arguments) {
        return scenario.instance().cli(arguments).run().orFail().stdout();
    }

    private static String failure(Command command) {
        return command.run().expect(125).stderr();
    }

    private static void awaitScreen(Scenario scenario, Draft launch, String text) {
        Waits.await(text + " on the screen")
                .untilAsserted(() -> assertThat(ask(scenario, new Message.Capture(launch.id(), false)))
                        .asString()
                        .contains(text));
    }

    private static Message ask(Scenario scenario, Message request) {
        try (MessageChannel line = socket(scenario).connect()) {
            line.send(request);
            return line.receive().orElseThrow();
        } catch (IOException e) {
            throw new AssertionError("the launcher did not answer", e);
        }
    }

    private static LauncherSocket socket(Scenario scenario) {
        return new LauncherSocket(scenario.site().home().resolve("launcher"));
    }
}
