package dev.slotgate.e2e.gateway;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.SlotgateHome;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Pictures;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Requests;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The gateway under {@code up}. */
@OnSharedInstance
class GatewayTest {
    private static HttpCaller caller(Scenario scenario, String... users) throws IOException {
        return HttpCaller.add(scenario.instance(), scenario.name() + String.join("", users), users);
    }

    @Test
    void tokenFromTheCommandSendsEveryKindAndIsNamedInTheTrail(Scenario scenario) throws IOException {
        Instance instance = scenario.instance();
        String secret = instance.cli("gateway", "add", scenario.name(), "--user", Connection.USER)
                .run()
                .orFail()
                .stdout()
                .strip();
        HttpCaller caller = new HttpCaller(instance.signInLink(), secret);
        Draft launch = scenario.sh("echo hi");

        assertResult(caller.send(launch)).printed("hi\n").returns(Connection.USER, Result::getUser);
        assertResult(caller.send(scenario.prepare(scenario.path("made")))).succeeded();
        try (Connection tab = Connection.of(scenario, "tab")) {
            Connection.stage(
                    Path.of(caller.send(tab.opening("extension")).getScope().getStagingDir(), "a.png"),
                    Pictures.noise(16));
            assertResult(caller.send(
                            tab.publish("a.png", scenario.path("made/a.png")).write(scenario.path("made"))))
                    .succeeded();
        }

        assertThat(instance.cli("audit", "trace", launch.id()).run().orFail().stdout())
                .containsPattern("sender +token " + scenario.name());
        assertThat(instance.cli("gateway", "list").run().orFail().stdout())
                .contains(scenario.name())
                .doesNotContain(secret);
        assertThat(Command.of(
                                "grep",
                                "-rl",
                                secret,
                                new SlotgateHome(instance.site().home()).gatewayTokens())
                        .run()
                        .stdout())
                .isEmpty();
        assertThat(Http.get(instance.signInLink().resolve("/api/denials"), secret)
                        .statusCode())
                .isEqualTo(401);
        assertThat(instance.cli("gateway", "add", scenario.name(), "--any-user")
                        .run()
                        .expect(125)
                        .stderr())
                .contains("already");
    }

    @Test
    void newTokenWorksAtOnce(Scenario scenario) throws IOException {
        for (String user : List.of("alice", "bob", Connection.USER + "2")) {
            assertThat(caller(scenario, user).post("", "").statusCode()).isEqualTo(400);
        }
    }

    @Test
    void tokenActsOnlyForItsUsers(Scenario scenario) throws IOException {
        HttpCaller two = caller(scenario, "carol", "dave");
        List<Draft> refused = List.of(
                scenario.telltale(),
                scenario.telltale().user("bob"),
                scenario.telltale().user("carol").with(fields -> fields.setAccount("app")));

        for (Draft request : refused) {
            HttpResponse<String> response = two.post("", request);
            assertThat(response.statusCode()).isEqualTo(403);
            assertThat(response.body()).contains("TOKEN_NOT_ALLOWED");
        }

        assertResult(two.send(scenario.telltale().user("carol").slot("slot09"))).refused(Code.LAUNCH_BLOCKED);
        assertThat(scenario.path("telltale")).doesNotExist();
        Waits.await("the denials")
                .untilAsserted(() -> assertThat(scenario.instance()
                                .cli("audit", "denials", "--code", "TOKEN_NOT_ALLOWED")
                                .run()
                                .stdout())
                        .contains(refused.stream().map(Draft::id).toList()));
        assertResult(caller(scenario).send(scenario.sh("true").user("dave"))).succeeded();
    }

    @Test
    void tokenLearnsNothingOfAnothersRequestButThatItsIdIsTaken(Scenario scenario) throws Exception {
        HttpCaller carol = caller(scenario, "carol");
        HttpCaller dave = caller(scenario, "dave");
        Draft own = scenario.sh("while :; do echo carols-words; sleep 0.01; done")
                .with(fields -> fields.setLabels(Map.of("k", "carols-label")));
        Draft squatter =
                scenario.sh("true").with(fields -> fields.setId(own.id()).setHost("absent"));
        List<String> seen = new ArrayList<>(List.of(HttpCaller.rest(dave.stream(squatter))));
        assertThat(carol.post("?wait=0", own).statusCode()).isEqualTo(202);
        assertResult(carol.send(scenario.sh("true").with(fields -> fields.setWithin(own.id()))))
                .succeeded();

        seen.add(HttpCaller.rest(dave.stream(own)));
        seen.add(dave.post("", own).body());
        seen.add(dave.post("", scenario.sh("cat /proc/2/cmdline").with(fields -> fields.setWithin(own.id())))
                .body());
        Draft cancel = Draft.of(null, Kind.CANCEL).with(fields -> fields.setTarget(own.id()));
        seen.add(dave.post("", cancel).body());
        assertThat(carol.post("?wait=0", own).statusCode()).isEqualTo(202);
        assertResult(carol.send(cancel.with(fields -> fields.setId(Requests.newId()))))
                .succeeded();
        assertThat(carol.send(own).getStdout()).contains("carols-words");
        seen.add(HttpCaller.rest(dave.stream(own)));

        assertThat(seen)
                .allMatch(answer -> answer.contains("REFUSED"))
                .noneMatch(answer -> answer.contains("carols-words") || answer.contains("\"carol\""));
    }

    private static List<String> answerCounts(Scenario scenario) {
        return scenario.instance()
                .metrics()
                .lines()
                .filter(line -> line.startsWith("slotgate_gateway_answers"))
                .toList();
    }

    @Test
    void readerThatStallsOrLeavesCostsTheStepNothing(Scenario scenario) throws Exception {
        HttpCaller caller = caller(scenario, "carol");
        Draft flood = scenario.sh("head -c 20000000 /dev/zero; echo end");
        Draft left = scenario.sh("until [ -e go ]; do sleep 0.02; done; echo ran >> log")
                .outputs(scenario.path("out"));

        List<String> answered = answerCounts(scenario);
        HttpResponse<InputStream> stalled = caller.stream(flood);
        caller.stream(left).body().close();

        Waits.await("the stalled stream's result")
                .until(() -> !answerCounts(scenario).equals(answered));
        assertThat(HttpCaller.rest(stalled).replace("\\u0000", ""))
                .containsSubsequence("event: stdout", "event: dropped", "event: result", "SUCCEEDED");
        Tree.file(scenario.path("out/go"), Owner.SHARED, "0644", "");
        assertResult(caller.send(left)).succeeded();
        assertThat(scenario.path("out/log")).hasContent("ran");
        Waits.await("no open call")
                .until(() -> scenario.instance().metrics().contains("slotgate_gateway_open_calls 0.0"));
    }

    @Test
    void revokingATokenEndsItsStream(Scenario scenario) throws Exception {
        HttpCaller caller = caller(scenario, "carol");
        Draft step = scenario.sh("sleep 600").user("carol");
        HttpResponse<InputStream> stream = caller.stream(step);

        scenario.instance()
                .cli("gateway", "revoke", scenario.name() + "carol")
                .run()
                .orFail();

        assertThat(HttpCaller.rest(stream)).containsSubsequence("event: error", "UNAUTHORIZED");
        assertThat(caller.post("", step).statusCode()).isEqualTo(401);
        Draft.of(scenario.instance().client(), Kind.CANCEL)
                .user("carol")
                .with(fields -> fields.setTarget(step.id()))
                .send();
    }

    @Test
    void badBodiesNameTheirCause(Scenario scenario) throws IOException {
        HttpCaller caller = caller(scenario, "carol");
        String launch = "{\"kind\": \"launch\", \"command\": [\"cat\"], \"stdin\": \"%s\"}";
        record Case(String query, String body, int status, String says) {}

        for (Case each : List.of(
                new Case("", "", 400, "one request"),
                new Case("", "[]", 400, "must be an object"),
                new Case("", "[".repeat(100_000), 400, "deep"),
                new Case("", launch + launch, 400, "not 2"),
                new Case("", "{\"kind\": \"launch\", \"user\": \"carol\", \"user\": \"bob\"}", 400, "repeated"),
                new Case("?wait=soon", launch, 400, "wait"),
                new Case("", launch.formatted("x".repeat(300_000)), 413, "TOO_LARGE"),
                new Case("", launch.formatted("x".repeat(12_000_000)), 413, "TOO_LARGE"),
                new Case("", "\uFEFF" + launch.formatted("é") + "\r\n", 200, "\"stdout\":\"é\""))) {
            HttpResponse<String> response = caller.post(each.query(), each.body());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(each.status());
            assertThat(response.body()).contains(each.says());
        }
    }

    @Test
    void pythonClientInstallsFromAWheelAndFromGitAndPassesItsTests(Scenario scenario, @TempDir Path folder)
            throws IOException {
        Exited tests = withGateway(scenario, Command.of("sh", "-ec", """
                        mkdir -p repository/clients; cp -R "$0"/clients/python repository/clients; cd repository
                        git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm client; cd ..
                        pip='python3 -m pip --quiet --disable-pip-version-check --no-cache-dir' offline='--no-index --no-deps --no-build-isolation'
                        $pip install $offline --target from-git "git+file://$PWD/repository#subdirectory=clients/python"
                        $pip wheel $offline repository/clients/python
                        $pip install $offline --target from-wheel slotgate-*.whl
                        diff -r -x __pycache__ from-git/slotgate from-wheel/slotgate; test -e from-wheel/slotgate/py.typed
                        PYTHONPATH=from-wheel python3 -m unittest discover -s repository/clients/python/tests
                        """, Checkout.ROOT))
                .env("SLOTGATE_WORKSPACE", scenario.path(""))
                .env("HOME", folder)
                .in(folder)
                .run();

        assertThat(tests.orFail().stderr()).containsPattern("Ran [1-9]\\d tests");
    }

    @Test
    void typeScriptExampleRunsAndTypesAreGeneratedFromTheApiDocument(Scenario scenario, @TempDir Path folder)
            throws IOException {
        Path tools = Checkout.ROOT.resolve("e2e/target/tools/node_modules/.bin");
        Path file = scenario.file("f", "x");
        Command example = Command.of(
                tools.resolve("bun"),
                Checkout.ROOT.resolve("examples/typescript/run.ts"),
                "sh",
                "-c",
                "echo hi; cat $0",
                file);

        Exited ran = withGateway(scenario, example)
                .env("HOME", folder)
                .env("DO_NOT_TRACK", 1)
                .run()
                .expect(1);

        assertThat(ran.stdout()).isEqualTo("hi\n");
        assertThat(ran.stderr()).contains("NO_GRANT", "add " + file + " to read");
        Path document = Files.writeString(
                folder.resolve("api.json"),
                Http.get(scenario.instance().signInLink().resolve("/v1/openapi.json"))
                        .body());
        assertThat(Command.of(tools.resolve("openapi-typescript"), document)
                        .env("REDOCLY_TELEMETRY", "off")
                        .in(folder)
                        .run()
                        .orFail()
                        .stdout())
                .contains(
                        "sendRequest",
                        "kind: string;",
                        "within?: string | null;",
                        "denials: components[\"schemas\"][\"Denial\"][];");
    }

    private static Command withGateway(Scenario scenario, Command command) throws IOException {
        HttpCaller caller = caller(scenario, Connection.USER);
        return command.env("SLOTGATE_URL", caller.gateway().toString().replaceFirst("/$", ""))
                .env("SLOTGATE_TOKEN", caller.token());
    }
}
