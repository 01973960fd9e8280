package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code ./slotgate} against a running instance. */
@OnSharedInstance
class CommandLineTest {
    @Test
    void runPassesOnBothStreamsAndTheExitCode(Scenario scenario) {
        Exited run = scenario.instance()
                .cli("run", "--", "sh", "-c", "echo out; echo err >&2; exit 7")
                .run()
                .expect(7);

        assertThat(run.stdout()).isEqualTo("out\n");
        assertThat(run.stderr()).contains("err\n");
    }

    @Test
    void runExits126AndNamesTheCodeWhenRefused(Scenario scenario) {
        Exited run = scenario.instance()
                .cli("run", "--user", "alice", "--slot", "slot09", "--", "echo", "ran")
                .run()
                .expect(126);

        assertThat(run.stdout()).isEmpty();
        assertThat(run.stderr()).contains("[LAUNCH_BLOCKED] launch refused: ");
    }

    @Test
    void runExits124OnTimeout(Scenario scenario) {
        scenario.instance()
                .cli("run", "--timeout-seconds", 1, "--", "sleep", 600)
                .run()
                .expect(124);
    }

    @Test
    void runExits127WhenThereIsNoSuchCommand(Scenario scenario) {
        Exited run =
                scenario.instance().cli("run", "--", "no-such-program").run().expect(127);

        assertThat(run.stderr()).contains("no-such-program");
    }

    @Test
    void unknownFlagIsAUsageError(Scenario scenario) {
        Exited run = scenario.instance()
                .cli("run", "--wirte", "x", "--", "true")
                .run()
                .expect(2);

        assertThat(run.stderr()).contains("--wirte");
    }

    @Test
    void sendAnswersEveryLineInOrderAndTheBadOnesToo(Scenario scenario) {
        String requests = """
                {"kind": "LAUNCH", "id": "%1$s-1", "command": ["echo", "one"]}
                {"kind": "launch", "id": "%1$s-2", "comand": ["echo", "two"]}
                {"kind": "launch", "id": "%1$s-3", "command": ["echo", "three"]}
                """.formatted(scenario.name());

        List<JsonNode> results =
                scenario.instance().cli("send", "-").stdin(requests).run().jsonLines();

        assertThat(results)
                .extracting(
                        result -> result.path("id").textValue(),
                        result -> result.path("code").textValue(),
                        result -> result.path("stdout").textValue())
                .containsExactly(
                        tuple(scenario.name() + "-1", null, "one\n"),
                        tuple(scenario.name() + "-2", "INVALID_REQUEST", ""),
                        tuple(scenario.name() + "-3", null, "three\n"));
        assertThat(results.get(1).path("message").textValue()).contains("comand");
    }

    @Test
    void sendReadsYaml(Scenario scenario) {
        Path file = scenario.file("request.yaml", "kind: launch\ncommand: [echo, hello]\n");

        List<JsonNode> results =
                scenario.instance().cli("send", file).run().orFail().jsonLines();

        assertThat(results).map(result -> result.path("stdout").textValue()).containsExactly("hello\n");
    }

    @Test
    void sendSaysThatAFileHoldsNoRequest(Scenario scenario) {
        Path file = scenario.file("requests.yaml", "# none yet\n");

        Exited send = scenario.instance().cli("send", file).run().orFail();

        assertThat(send.stdout()).isEmpty();
        assertThat(send.stderr()).contains("holds no request");
    }

    @Test
    void prepareMakesTheFolderAndReportsIt(Scenario scenario) {
        Exited prepare = scenario.instance()
                .cli("prepare", "--write", scenario.relative("out"))
                .run()
                .orFail();

        assertThat(scenario.path("out")).isDirectory();
        assertThat(prepare.stdout()).contains(scenario.path("out").toString(), "0755");
    }

    @Test
    void policyCheckAcceptsAGoodFileAndNamesTheLineOfABadOne(Scenario scenario) throws IOException {
        Path good = scenario.site().policyFile();
        Path bad = scenario.file("policy.yaml", Files.readString(good) + "canery: []\n");

        scenario.instance().cli("policy", "check", good).run().orFail();
        Exited check = scenario.instance().cli("policy", "check", bad).run();

        assertThat(check.code()).isNotZero();
        assertThat(check.stdout() + check.stderr())
                .contains("canery")
                .containsPattern("(:|line )" + Files.readAllLines(bad).size() + "\\b");
    }
}
