package dev.slotgate.e2e.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.corpus.Corpus;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.e2e.terminals.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code slotgate tmux}, beside the host's plain tmux. */
@OnSharedInstance
class TmuxTest {
    /** It calls {@code $TMUX_COMMAND}, and prints each call's output and exit code. */
    private static final String SCRIPT = """
            t() { "$TMUX_COMMAND" -L "$SERVER" -f /dev/null "$@" 2>&1; echo "[$1: $?]"; }
            await() { until "$TMUX_COMMAND" -L "$SERVER" capture-pane -p -t "$1" | grep -q "$2"; do sleep 0.1; done; }
            t -V
            t set -g history-limit 777 \\; setenv -g ALL yes \\; new -d -s one -x 60 -y 10 -c "$PWD" -e 'NAME=a b' -P -F '#S #{pane_width}' 'PS1=: sh'
            t new-session -d -s two.b -x 30 -y 5 cat \\; set-option status off
            t new -ds one
            t run-shell -t two_b 'test "$ALL" = yes'
            t send -t one 'seq 20; printf "\\033[31m%s\\033[m\\n" "$NAME-done"\\;' Enter
            await one b-done
            t capture-pane -p -e -J -S -8 -t one
            printf 'from a file' > "$FILE"
            t load-buffer -b file "$FILE" \\; set-buffer 'set;x' \\; paste-buffer -t two_b \\; pasteb -d -b file -t =two_b:
            printf ' é\\n' | t loadb - \\; paste-buffer -t two
            await two_b é
            t capturep -t two_b -E 0 \\; show-buffer
            t list-buffers -F '#{buffer_name}' \\; paste-buffer -b file -t two_b
            t resize-window -t one -x 50 -y 12 \\; list-panes -t one -F '#{pane_width}x#{pane_height}' \\; display -p -t two_b '#S #{history_limit}'
            t pipe-pane -t one -o 'cat > piped' \\; send-keys -t one 'echo $((6 * 7))' Enter
            until grep -qs 42 piped; do sleep 0.1; done
            t list-sessions -F '#{session_name} #{session_windows}' \\; list-panes -a -F '#S'
            echo 'display-message -p -t one "#S"' | t -C attach -t one | grep -v '^%'
            t has -t absent
            t send-keys -t absent x
            t list-s -Z | head -n 1
            t lis | cut -d, -f1
            t kill-session -t one
            t has-session -t one
            t new -d -s one \\; kill-server
            """;

    private static Command tmux(Scenario scenario, Object... arguments) {
        return scenario.instance()
                .cli("tmux", "--user", Connection.USER)
                .arguments("-L", scenario.name())
                .arguments(arguments);
    }

    private static void awaitPane(Scenario scenario, String session, String text) {
        Waits.await(text + " in the pane")
                .untilAsserted(() -> assertThat(tmux(scenario, "capture-pane", "-p", "-J", "-t", session)
                                .run()
                                .orFail()
                                .stdout())
                        .contains(text));
    }

    @BeforeAll
    static void requireTmux() {
        assertThat(Path.of("/usr/bin/tmux"))
                .as("these tests need the host's tmux")
                .isExecutable();
    }

    @AfterEach
    void endSessions(Scenario scenario) {
        tmux(scenario, "kill-server").run();
    }

    @Test
    void oneScriptPrintsTheSameAsUnderPlainTmux(Scenario scenario, @TempDir Path plainFolder) throws IOException {
        Path link = Files.createSymbolicLink(plainFolder.resolve("slottmux"), Checkout.ROOT.resolve("slotgate"));
        Function<Object, Command> script = program -> scenario.instance()
                .cli()
                .under("sh", "-c", SCRIPT)
                .env("TMUX_COMMAND", program)
                .env("SERVER", scenario.name())
                .env("FILE", plainFolder.resolve("buffer"));

        Exited plain = script.apply("/usr/bin/tmux")
                .env("TMUX_TMPDIR", plainFolder)
                .env("SHELL", "/bin/sh")
                .in(plainFolder)
                .run();
        Exited confined = script.apply(link)
                .env("SLOTGATE_TMUX_FLAGS", "--user " + Connection.USER + " --label 'a=b c'")
                .in(scenario.folder("work"))
                .run();

        assertThat(plain.stdout()).contains("a b-done", "set;xfrom a file é", "two_b 777", "duplicate session: one");
        assertThat(confined).isEqualTo(plain);
    }

    @Test
    void paneIsConfinedAndWhatIsTypedStaysOutOfTheAuditTrail(Scenario scenario) {
        Path secret = scenario.file("secret", "x");
        String id = scenario.name() + "-session";
        scenario.instance()
                .cli("tmux", "--user", Connection.USER, "--id", id, "--fail-on-denial", "-L", scenario.name())
                .arguments("new", "-d", "-s", "a", "-e", "KEY=hidden-value", "-c", scenario.folder("work"), "sh")
                .run()
                .orFail();

        tmux(scenario, "send-keys", "-t", "%0", "cat " + secret + " # typed-words", "Enter")
                .run()
                .orFail();
        awaitPane(scenario, "a", "Permission denied");
        tmux(scenario, "kill-session").run().orFail();

        Waits.await("the session's end")
                .untilAsserted(() -> assertThat(scenario.instance()
                                .cli("audit", "trace", "--json", id)
                                .run()
                                .orFail()
                                .stdout())
                        .contains("DENIED_AT_RUNTIME"));
        assertThat(scenario.instance()
                        .cli("audit", "denials", "--request", id, "--json")
                        .run()
                        .jsonLines())
                .extracting(denial -> denial.path("resolvedPath").asText())
                .containsExactly(secret.toString());
        assertThat(scenario.instance()
                        .cli("audit", "replay", "--since", "2m")
                        .run()
                        .orFail()
                        .stdout())
                .contains("send-keys -t %0")
                .doesNotContain("typed-words", "hidden-value");
    }

    @Test
    void whatCouldReachTheWrongSessionIsAnError(Scenario scenario) throws IOException {
        tmux(scenario, "new", "-ds", "a", ";", "new", "-ds", "b").run().orFail();
        Path link = Tree.set(scenario.folder("links"), Owner.CALLER, "0755").resolve("link");
        Command.of("sh", "-c", "ln -s /etc/passwd $0; [ $(id -u) != 0 ] || chown -h 61008 $0", link)
                .run()
                .orFail();

        assertThat(tmux(scenario, "send-keys", "x").run().expect(1).stderr()).contains("add -t SESSION");
        assertThat(tmux(scenario, "send-keys", "-t", "%0", "x").run().expect(1).stderr())
                .contains("among several sessions");
        assertThat(tmux(scenario, "join-pane", "-s", "b:", "-t", "a:")
                        .run()
                        .expect(1)
                        .stderr())
                .contains("between sessions");
        assertThat(tmux(scenario, "rename", "-t", "a", "c").run().expect(1).stderr())
                .contains("does not support rename-session");
        assertThat(tmux(scenario, "load-buffer", link).run().expect(1).stderr()).contains("a step may have made");
        assertThat(scenario.instance()
                        .cli("tmux", "--user", "dave", "-L", scenario.name(), "has", "-t", "a")
                        .run()
                        .expect(1)
                        .stderr())
                .startsWith("no server running");
    }

    @Test
    void sessionWhoseServerWasStoppedIsStillKilled(Scenario scenario) {
        Path work = scenario.folder("work");
        tmux(
                        scenario,
                        "new",
                        "-ds",
                        "a",
                        "-c",
                        work,
                        "until [ -e go ]; do sleep 0.05; done; kill -STOP $PPID; touch stopped; sleep 600")
                .run()
                .orFail();
        Tree.file(work.resolve("go"), Owner.SHARED, "0644", "");
        Waits.await("the server's stop").until(() -> Files.exists(work.resolve("stopped")));

        tmux(scenario, "kill-session", "-t", "a").run().orFail();

        assertThat(scenario.instance().cli("ps", "--json").run().stdout()).doesNotContain(scenario.name());
    }

    @Test
    @NeedsRoot
    void mismatchStartsNothing(Scenario scenario) {
        Path script = scenario.site().slotRoot().resolve("run/slot08/start.sh");

        Exited refused = scenario.instance()
                .cli(
                        "tmux",
                        "-L",
                        scenario.name(),
                        "new",
                        "-d",
                        "-c",
                        scenario.site().treeOf("bob"),
                        "bash " + script)
                .run();

        assertThat(refused.expect(126).stderr()).startsWith("[SLOT_EXPLICIT_MISMATCH] launch refused: ");
        tmux(scenario, "ls").run().expect(1);
    }

    @Test
    void personAttachesDetachesAndFindsTheSessionAgain(Scenario scenario) throws IOException {
        try (Window window = new Window(tmux(scenario, "new", "-s", "mine", "PS1=ready: sh"))) {
            window.awaitShown("ready:");
            window.type("echo $((6 * 7))x\r");
            window.awaitShown("42x");
            window.type("\002d");
            assertThat(window.awaitExit(0)).contains("[detached");
        }
        try (Window window = new Window(tmux(scenario, "attach", "-t", "mine"))) {
            window.awaitShown("42x");
            window.type("exit\r");
            window.awaitExit(0);
        }
        Waits.await("the launch's end")
                .until(() ->
                        !scenario.instance().cli("ps", "--json").run().stdout().contains(scenario.name()));
    }

    @Test
    void codexIsStartedPromptedReadAndStopped(Scenario scenario) {
        try (Corpus corpus = new Corpus(scenario.instance())) {
            Path work = scenario.folder("work");
            String start =
                    "export CODEX_HOME=/tmp/codex; mkdir $CODEX_HOME; exec node $0/responses-api.js 'echo answer-$((6 * 7)) | tee made'"
                            + " $CODEX_HOME/config.toml $0/node_modules/.bin/codex --sandbox danger-full-access";
            scenario.instance()
                    .cli(
                            "tmux",
                            "--user",
                            Connection.USER,
                            "--read",
                            corpus.tools(),
                            "--write",
                            work,
                            "-L",
                            scenario.name())
                    .arguments(
                            "new",
                            "-d",
                            "-s",
                            "codex",
                            "-x",
                            120,
                            "-y",
                            40,
                            "-c",
                            work,
                            "sh",
                            "-c",
                            start,
                            corpus.tools())
                    .run()
                    .orFail();
            awaitPane(scenario, "codex", "mock");

            tmux(scenario, "send-keys", "-t", "codex", "-l", "Do the task")
                    .run()
                    .orFail();
            awaitPane(scenario, "codex", "Do the task");
            tmux(scenario, "send-keys", "-t", "codex", "Enter").run().orFail();
            awaitPane(scenario, "codex", "answer-42");
            tmux(scenario, "kill-session", "-t", "codex").run().orFail();

            assertThat(work.resolve("made")).hasContent("answer-42");
            tmux(scenario, "has-session", "-t", "codex").run().expect(1);
        }
    }
}
