package dev.slotgate.e2e.denials;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Suggestions;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.ExpectedDenial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Suggestion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What programs and commands make of denials. */
@OnSharedInstance
class RemediesTest {
    @Test
    void oneSuggestionCoversAWholeChainOfLinks(Scenario scenario) {
        Path tools = Tree.folder(scenario.site().hostRoot().resolve(scenario.name()), Owner.CALLER, "0755");
        Stream.of("bin", "current", "v2", "unrelated")
                .forEach(name -> Tree.folder(tools.resolve(name), Owner.CALLER, "0755"));
        Tree.file(tools.resolve("v2/real"), Owner.CALLER, "0755", "#!/bin/sh\necho ran\n");
        Tree.link(tools.resolve("current/tool"), Path.of("../v2/real"));
        Path tool = Tree.link(tools.resolve("bin/tool"), tools.resolve("current/tool"));

        Suggestion more =
                Suggestions.of(scenario.instance(), scenario.launch(tool).send());

        assertThat(more.read()).containsExactly(tools + "/bin", tools + "/current", tools + "/v2/real");
        assertResult(scenario.launch(tool).read(more.read().toArray()).send())
                .succeeded()
                .printed("ran\n");
    }

    @Test
    void suggestionIsTheSmallestAdditionAndSendTakesIt(Scenario scenario) {
        Path odd = scenario.file("a \"b\"\n#c: \\d", "x");
        Path out = scenario.folder("out");
        Path both = scenario.file("out/f", "y");
        String script = "cat \"$1\" $2/f; touch $2/g";
        Result failed = scenario.sh(script, odd, out).send();
        assertThat(failed.getDenials()).extracting(Denial::getResolvedPath).contains(both.toString());

        assertThat(Suggestions.of(scenario.instance(), failed))
                .isEqualTo(new Suggestion(List.of(odd.toString()), List.of(out.toString()), List.of(), List.of()));
        String request = "kind: launch\nfailOnDenial: true\ncommand: "
                + EventJson.of(List.of("sh", "-c", script, "sh", odd.toString(), out.toString())) + "\n"
                + scenario.instance()
                        .cli("audit", "suggest", failed.getId())
                        .run()
                        .orFail()
                        .stdout();
        Path file = Tree.file(scenario.site().root().resolve(scenario.name() + ".yaml"), Owner.CALLER, "0600", request);
        assertThat(scenario.instance().cli("send", file).run().orFail().stdout())
                .contains("SUCCEEDED");
    }

    @Test
    @NeedsRoot
    void commandRunsAsItIsForADenialAndForARefusal(Scenario scenario) {
        Path closed = Tree.set(scenario.file("it's; closed", "x"), Owner.SHARED, "0600");
        Path foreign = scenario.folder("foreign", Owner.SERVICE, "2750");

        for (Supplier<Draft> launch : List.<Supplier<Draft>>of(
                () -> scenario.launch("cat", closed).read(closed),
                () -> scenario.launch("true").write(foreign))) {
            Denial denial = launch.get().user("alice").send().getDenials().get(0);
            assertThat(denial.getFix()).endsWith(denial.getRemedy().getCommand());
            Command.of("bash", "-c", denial.getRemedy().getCommand()).run().orFail();
            assertResult(launch.get().user("alice").send()).succeeded();
        }
    }

    @Test
    void expectedDenialIsKeptAndOnlyOthersFailTheStep(Scenario scenario) {
        scenario.folder("known");
        Path known = scenario.file("known/f", "x");
        Path other = scenario.file("known2", "x");
        List<ExpectedDenial> expected = List.of(
                new ExpectedDenial("no_grant", scenario.relative("known"), null),
                new ExpectedDenial("BLOCKED", other.toString(), null),
                new ExpectedDenial(null, null, "*.telemetry.test"));
        Function<Path, Result> reading = file -> scenario.sh("cat $1; curl -s http://a.telemetry.test; true", file)
                .with(fields -> fields.setFailOnDenial(true).setExpectedDenials(expected))
                .send();

        Result passed = reading.apply(known);

        assertResult(passed).succeeded();
        assertThat(passed.getDenials()).hasSize(2).allMatch(Denial::getExpected);
        assertThat(Suggestions.of(scenario.instance(), passed).lines()).isEmpty();
        assertResult(reading.apply(other)).failed(Code.DENIED_AT_RUNTIME).says(other);
        for (ExpectedDenial wrong : List.of(new ExpectedDenial(), new ExpectedDenial("NOGRANT", null, null))) {
            scenario.assertRefused(
                    scenario.telltale().with(fields -> fields.setExpectedDenials(List.of(wrong))),
                    Code.INVALID_REQUEST);
        }
    }

    @Test
    void personalGrantBringsItsLinksAlong(Scenario scenario) {
        Path root = scenario.folder("p", Owner.CALLER, "0755");
        Path tool = Tree.link(
                root.resolve("tool"), Tree.file(root.resolve("real"), Owner.CALLER, "0755", "#!/bin/sh\necho ran\n"));
        Path project = scenario.folder("project", Owner.CALLER, "0755");

        assertThat(scenario.instance()
                        .cli("run", "--personal", "--", tool)
                        .in(project)
                        .run()
                        .stderr())
                .contains("--read " + tool);
        assertThat(scenario.instance()
                        .cli("run", "--personal", "--read", tool, "--", tool)
                        .in(project)
                        .run()
                        .orFail()
                        .stdout())
                .isEqualTo("ran\n");
    }

    @Test
    void traceLeadsToTheLogsAndRequestsAreFoundByCodeHostAndTime(Scenario scenario) {
        Result failed = scenario.sh("echo out; echo err >&2; exit 1")
                .with(fields -> fields.setLabels(Map.of("case", scenario.name())))
                .send();
        Instance instance = scenario.instance();

        assertThat(instance.cli("audit", "trace", failed.getId()).run().stdout())
                .contains("slotgate logs " + failed.getId());
        assertThat(instance.cli("logs", failed.getId()).run()).isEqualTo(new Exited(0, "out\n", "err\n"));
        assertThat(instance.cli("logs", "never-sent").run().expect(125).stderr())
                .contains("no launch");
        Function<String, Integer> found =
                filters -> instance.cli("audit", "requests", "--json", "--label", "case=" + scenario.name())
                        .arguments((Object[]) filters.split(" ", -1))
                        .run()
                        .jsonLines()
                        .size();
        assertThat(Stream.of(
                                "--code exit_nonzero --host local --until 2999-01-01",
                                "--code TIMED_OUT",
                                "--host other",
                                "--until 1h")
                        .map(found))
                .containsExactly(1, 0, 0, 0);
    }

    @Test
    @NeedsRoot
    void changeOfSharedGidIsNoticedBeforeItIsMade(Scenario scenario) throws IOException {
        Instant since = Instant.now();
        scenario.launch("true")
                .user(Connection.USER)
                .outputs(scenario.relative("out"))
                .send();
        Path policy = scenario.site().policyFile();
        Path proposal = Files.writeString(
                policy.resolveSibling(scenario.name() + ".yaml"),
                Files.readString(policy).replace("sharedGid: 61001", "sharedGid: 61002"));
        Function<Path, Exited> whatIf = file -> scenario.instance()
                .cli("audit", "what-if", "--fail-on-change", "--since", since, "--policy", file)
                .run();

        assertThat(whatIf.apply(policy).expect(0).stderr()).contains("compared 1 request, and 0");
        assertThat(whatIf.apply(proposal).expect(1).stdout()).contains("[61001]", "[61002]");
        assertThat(scenario.instance()
                        .cli("doctor", "--policy", proposal)
                        .run()
                        .expect(1)
                        .stdout())
                .contains("sharedGid is 61002");
    }
}
