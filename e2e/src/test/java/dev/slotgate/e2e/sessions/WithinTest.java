package dev.slotgate.e2e.sessions;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.client.SlotgateSession;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Origin;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands within a running launch. */
@OnSharedInstance
class WithinTest {
    private static Draft launch(Scenario scenario) {
        return scenario.launch("unused").user(Connection.USER);
    }

    private static SlotgateSession open(Scenario scenario, Draft launch) {
        return scenario.instance().client().session(launch.build()).join();
    }

    private static Draft sh(Scenario scenario, String target, String script, Object... arguments) {
        return scenario.sh(script, arguments).user(Connection.USER).with(fields -> fields.setWithin(target));
    }

    private static Draft cancel(Scenario scenario, String id) {
        return Draft.of(scenario.instance().client(), Kind.CANCEL)
                .user(Connection.USER)
                .with(fields -> fields.setTarget(id));
    }

    private static void awaitFile(Scenario scenario, SlotgateSession box, String file) {
        assertResult(sh(scenario, box.id(), "until [ -e $1 ]; do sleep 0.02; done", file)
                        .send())
                .succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "off"})
    void commandsShareFilesLoopbackAndProcesses(String trace, Scenario scenario) {
        Draft launch = launch(scenario)
                .outputs(scenario.path("out"))
                .with(fields -> fields.setTrace(trace).setEnv(Map.of("A", "1", "B", "1")));
        try (SlotgateSession box = open(scenario, launch)) {
            Draft first = sh(
                            scenario,
                            box.id(),
                            "echo $A$B $(cat) > page; python3 -m http.server -b 127.0.0.1 & echo $! > /tmp/pid")
                    .with(fields -> fields.setEnv(Map.of("B", "2")).setStdin("typed"));
            assertResult(first.send()).succeeded();

            // The server logs each request on the stderr of a command that has ended.
            assertResult(sh(
                                    scenario,
                                    box.id(),
                                    "until curl -s 127.0.0.1:8000/page; do sleep 0.05; done; curl -s 127.0.0.1:8000/page")
                            .send())
                    .printed("12 typed\n12 typed\n");
            assertResult(sh(scenario, box.id(), "readlink /proc/$(cat /tmp/pid)/cwd; kill $(cat /tmp/pid)")
                            .cwd(scenario.path(""))
                            .send())
                    .succeeded()
                    .printed(scenario.path("out") + "\n");
            assertResult(cancel(scenario, box.id()).send()).succeeded();
            assertThat(box.ended().join().getStderr()).contains("GET /page");
        }
    }

    @Test
    void commandIsConfinedExactlyAsItsLaunchAndCannotOpenItsKeeper(Scenario scenario) {
        String state =
                "grep -E '^(Uid|Gid|Groups|Cap|NoNewPrivs|Seccomp|Umask|SigBlk|SigIgn)' /proc/self/status; cat /proc/self/limits; ls /proc/self/fd";
        Result alone = scenario.sh(state).user(Connection.USER).send();
        try (SlotgateSession box = open(scenario, launch(scenario))) {
            assertResult(sh(scenario, box.id(), state).send()).printed(alone.getStdout());
            assertResult(sh(scenario, box.id(), "cat /proc/$PPID/environ").send())
                    .complained("Permission denied");
            assertResult(sh(scenario, box.id(), "true").read(scenario.path("")).send())
                    .refused(Code.INVALID_REQUEST)
                    .says("read");
            assertResult(sh(scenario, box.id(), "true")
                            .cwd(scenario.path("absent"))
                            .send())
                    .refused(Code.CWD_UNAVAILABLE);
            assertResult(box.run("absent-program").join()).exited(127);
            assertResult(sh(scenario, box.id(), "kill -SEGV $$").send()).exited(139);
        }
    }

    @Test
    void eachOfManyAtOnceHasItsOwnDenialsOutputAndUsage(Scenario scenario) {
        try (SlotgateSession box = open(scenario, launch(scenario))) {
            String script =
                    "touch /tmp/$2; until [ $(ls /tmp | wc -l) = 12 ]; do sleep 0.05; done; (setsid cat $1 &) | cat; seq $2 | tail -n 1";
            List<CompletableFuture<Result>> results = IntStream.rangeClosed(1, 12)
                    .mapToObj(n -> sh(scenario, box.id(), script, scenario.file("f" + n, "x"), n == 1 ? 20_000_000 : n)
                            .start())
                    .toList();

            for (int n = 2; n <= 12; n++) {
                Result result = results.get(n - 1).join();
                assertResult(result).succeeded().printed(n + "\n");
                assertThat(result.getDenials())
                        .extracting(Denial::getResolvedPath)
                        .containsExactly(scenario.path("f" + n).toString());
                assertThat(result.getDenials().get(0).getFix()).startsWith("in the launch that this ran within, add ");
                assertThat(result.getUsage().getCpuMillis())
                        .isLessThan(results.get(0).join().getUsage().getCpuMillis());
            }
            assertResult(cancel(scenario, box.id()).send()).succeeded();
            assertThat(box.ended().join().getDenials()).isEmpty();
        }
    }

    @Test
    void laterDenialsOfABackgroundJobAreTheLaunchs(Scenario scenario) {
        Path secret = scenario.file("secret", "x");
        try (SlotgateSession box = open(scenario, launch(scenario))) {
            Draft leaver = sh(
                    scenario,
                    box.id(),
                    "(until [ -e /tmp/go ]; do sleep 0.02; done; cat $1; touch /tmp/done) &",
                    secret);
            assertResult(leaver.with(fields -> fields.setFailOnDenial(true)).send())
                    .succeeded();

            Draft bystander = sh(scenario, box.id(), "touch /tmp/go; until [ -e /tmp/done ]; do sleep 0.02; done");
            assertResult(bystander.with(fields -> fields.setFailOnDenial(true)).send())
                    .succeeded();

            assertResult(cancel(scenario, box.id()).send()).succeeded();
            assertThat(box.ended().join().getDenials())
                    .extracting(Denial::getResolvedPath)
                    .containsExactly(secret.toString());
        }
    }

    @Test
    void networkDenialsGoToTheCommandThatMetThem(Scenario scenario) {
        try (SlotgateSession box = open(scenario, launch(scenario))) {
            for (int round = 0; round < 2; round++) {
                assertThat(box.run("getent", "hosts", "a.test").join().getDenials())
                        .extracting(Denial::getDestination)
                        .containsExactly("a.test");
                assertThat(box.run("curl", "-s", "http://a.test").join().getDenials())
                        .extracting(Denial::getDestination)
                        .containsExactly("a.test:80");
            }
            assertResult(cancel(scenario, box.id()).send()).succeeded();
            assertThat(box.ended().join().getDenials()).isEmpty();
        }
    }

    @Test
    void commandUsesTheLaunchsEgressAndSecretsAndHearsOfARejection(Scenario scenario) {
        try (Origin origin = new Origin()) {
            scenario.instance().usePolicy(Site.USUAL_RULES, origin.policy());
            try (SlotgateSession box = open(scenario, origin.step(scenario.instance(), ""))) {
                assertResult(box.run(
                                        "sh",
                                        "-c",
                                        "curl -sS -H \"x-api-key: $KEY\" https://$0/hello",
                                        origin.tls(Origin.BOUND))
                                .join())
                        .printed("hello\n");
                assertThat(origin.takeSeen().get(0).path("x-api-key").asText()).isEqualTo(Origin.KEY);

                Result fronted = box.run(
                                "curl", "-s", "-H", "Host: other.test", "http://" + origin.plain(Origin.TUNNEL))
                        .join();
                assertThat(fronted.getDenials()).extracting(Denial::getCode).containsExactly("NETWORK");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "off"})
    void timeoutEndsEvenItsDaemonsAndNothingElse(String trace, Scenario scenario) {
        try (SlotgateSession box = open(scenario, launch(scenario).with(fields -> fields.setTrace(trace)))) {
            assertResult(sh(scenario, box.id(), "sleep 601 &").send()).succeeded();
            Draft stubborn = sh(scenario, box.id(), "(trap '' TERM; setsid sleep 602 &); sleep 603")
                    .with(fields -> fields.setTimeoutSeconds(1L));

            assertThat(stubborn.send().getStatus()).isEqualTo(Status.TIMED_OUT);

            assertResult(sh(scenario, box.id(), "pgrep -a sleep | cut -d' ' -f3 | sort")
                            .send())
                    .printed("601\ninfinity\n");
        }
    }

    @Test
    void cancelEndsOneCommandAndTheLaunchsEndCancelsTheRest(Scenario scenario) {
        Draft target = scenario.sh("until [ -e /tmp/end ]; do sleep 0.02; done").user(Connection.USER);
        Draft one = sh(scenario, target.id(), "trap 'echo bye; exit' TERM; touch /tmp/one; sleep 600 & wait");
        // Both are sent before their target.
        CompletableFuture<Result> first = one.start();
        CompletableFuture<Result> second = sh(scenario, target.id(), "echo began; touch /tmp/two; sleep 600")
                .start();
        CompletableFuture<Result> launch = target.start();
        assertResult(sh(scenario, target.id(), "until [ -e /tmp/one -a -e /tmp/two ]; do sleep 0.02; done")
                        .send())
                .succeeded();

        assertResult(cancel(scenario, one.id()).send()).succeeded();
        assertResult(first.join()).returns(Status.CANCELLED, Result::getStatus).printed("bye\n");
        assertThat(second).isNotDone();
        sh(scenario, target.id(), "touch /tmp/end").send();

        assertResult(second.join())
                .returns(Status.CANCELLED, Result::getStatus)
                .printed("began\n")
                .says("has ended");
        assertResult(launch.join()).succeeded();
        assertResult(sh(scenario, target.id(), "true").send()).refused(Code.UNKNOWN_TARGET);
    }

    @Test
    void onlyTheOwnersOwnAccountReachesALaunch(Scenario scenario) {
        try (SlotgateSession box = open(scenario, launch(scenario))) {
            assertResult(sh(scenario, box.id(), "true").user("dave").send()).refused(Code.UNKNOWN_TARGET);
            assertResult(sh(scenario, box.id(), "true")
                            .with(fields -> fields.setUser(null))
                            .send())
                    .refused(Code.UNKNOWN_TARGET);
            if (Owner.isRoot()) {
                assertResult(sh(scenario, box.id(), "true")
                                .with(fields -> fields.setAccount("app"))
                                .send())
                        .refused(Code.UNKNOWN_TARGET);
            }
            Draft command = sh(scenario, box.id(), "touch /tmp/up; sleep 600");
            CompletableFuture<Result> unused = command.start();
            awaitFile(scenario, box, "/tmp/up");
            assertResult(sh(scenario, command.id(), "true").send()).refused(Code.UNKNOWN_TARGET);
        }
    }

    @Test
    void resendGetsTheResultEvenAfterTheLaunchHasEnded(Scenario scenario) {
        Draft once;
        Result first;
        try (SlotgateSession box = open(scenario, launch(scenario).outputs(scenario.path("out")))) {
            once = sh(scenario, box.id(), "echo ran >> log");
            first = once.send();
            assertThat(once.send()).isEqualTo(first);
        }
        assertThat(once.send()).isEqualTo(first);
        assertThat(scenario.path("out/log")).hasContent("ran");
    }

    @Test
    void failOnDenialIsRefusedWhereTheLaunchDoesNotTrace(Scenario scenario) {
        try (SlotgateSession box = open(scenario, launch(scenario).with(fields -> fields.setTrace("off")))) {
            assertResult(sh(scenario, box.id(), "true")
                            .with(fields -> fields.setFailOnDenial(true))
                            .send())
                    .refused(Code.INVALID_REQUEST)
                    .says("trace off");
        }
    }

    @Test
    void sessionThatIsRefusedSaysWhy(Scenario scenario) {
        assertThatThrownBy(() -> open(scenario, launch(scenario).read("/root")))
                .hasMessageContaining("PATH_OUTSIDE_ROOTS");
    }

    @Test
    void operatorsSeeALaunchWithItsCommands(Scenario scenario) {
        Instance instance = scenario.instance();
        Path file = scenario.file("f", "x");
        try (SlotgateSession box = open(scenario, launch(scenario).read(file))) {
            Draft waiting = sh(scenario, box.id(), "touch /tmp/up; sleep 600");
            CompletableFuture<Result> unused = waiting.start();
            awaitFile(scenario, box, "/tmp/up");

            assertThat(instance.cli("exec", "--user", Connection.USER, box.id(), "--", "sh", "-c", "echo -n hi; exit 3")
                            .run()
                            .expect(3)
                            .stdout())
                    .isEqualTo("hi");
            assertThat(instance.cli("ps").run().orFail().stdout()).containsSubsequence(box.id(), "  + " + waiting.id());
            assertThat(instance.cli("audit", "trace", box.id()).run().orFail().stdout())
                    .containsSubsequence("Commands within it", waiting.id(), "exit 3");
            String page = Http.get(
                            instance.signInLink().resolve("/request?id=" + box.id()),
                            instance.cli("token").run().stdout().strip())
                    .body();
            assertThat(page).containsSubsequence("Commands within it", waiting.id());
            Draft question = Draft.of(instance.client(), Kind.EXPLAIN)
                    .user(Connection.USER)
                    .with(fields ->
                            fields.setWithin(box.id()).setPath(file.toString()).setAccess("read"));
            assertThat(assertResult(question.send()).succeeded().actual().getDenials())
                    .isEmpty();
        }
    }
}
