package dev.slotgate.e2e.denials;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a denial says about the call: its paths, its program and its count. */
@OnSharedInstance
class DetailsTest {
    @Test
    void pathsAreResolvedThroughTheWorkingFolderDescriptorsAndLinks(Scenario scenario) {
        Path logs = scenario.folder("logs");
        Path work = scenario.folder("work");
        List<String> files = Stream.of("a", "b", "c")
                .map(name -> scenario.file("logs/" + name, "x").toString())
                .toList();
        Tree.link(work.resolve("shortcut"), Path.of("../logs"));

        Result result = Calls.launch(
                        scenario, "openat", "../logs/a", "openat", "shortcut/./b", "at", logs, "openat", "c")
                .cwd(work)
                .read(work)
                .send();

        assertThat(result.getDenials())
                .extracting(Denial::getPath, Denial::getResolvedPath)
                .containsExactly(
                        tuple("../logs/a", files.get(0)),
                        tuple("shortcut/./b", files.get(1)),
                        tuple("c", files.get(2)));
    }

    @Test
    void renameAndLinkNameBothPathsAndBlameTheOneAtFault(Scenario scenario) {
        Path open = scenario.folder("open");
        Path closed = scenario.folder("closed");
        String mine = scenario.file("open/f", "x").toString();
        String theirs = scenario.file("closed/f", "x").toString();
        Tree.set(closed, Owner.SHARED, "0500");

        Result result = scenario.sh("ln $1/f $2/linked; mv $1/f $2/moved; mv $2/f $1/taken", open, closed)
                .write(scenario.path(""))
                .send();

        assertThat(result.getDenials())
                .extracting(Denial::getOperation, Denial::getResolvedPath, Denial::getOtherResolvedPath)
                .containsExactly(
                        tuple("link", closed + "/linked", mine),
                        tuple("rename", closed + "/moved", mine),
                        tuple("rename", theirs, open + "/taken"));
    }

    @Test
    void renameOutOfAReadGrantIsDeniedButOneBetweenWriteGrantsIsNot(Scenario scenario) {
        Path in = scenario.folder("in");
        Path out = scenario.folder("out");
        scenario.file("in/f", "x");

        Result denied = scenario.sh("mv $1/f $2/f", in, out).read(in).write(out).send();
        Result moved = scenario.sh("mv $1/f $2/g", in, out).write(in, out).send();

        assertThat(denied.getDenials())
                .extracting(Denial::getCode, Denial::getResolvedPath)
                .containsOnly(tuple("NO_GRANT", in + "/f"));
        assertResult(moved).succeeded();
        assertThat(moved.getDenials()).isEmpty();
    }

    @Test
    void interpreterIsNamedWhenItIsWhatWasDenied(Scenario scenario) throws IOException {
        Path interpreter =
                Tree.set(Files.copy(Calls.program(scenario), scenario.path("interpreter")), Owner.SHARED, "0755");
        Path script = Tree.file(scenario.path("script"), Owner.SHARED, "0755", "#!" + interpreter + "\n");

        Denial denial = Calls.onlyDenial(scenario.launch(script).read(script).send());

        assertThat(denial)
                .extracting(Denial::getCode, Denial::getOperation, Denial::getResolvedPath)
                .containsExactly("NO_GRANT", "execute", interpreter.toString());
        assertResult(Fix.follow(denial, scenario.launch(script).read(script)).send())
                .succeeded();
    }

    @Test
    void bytesThatAreNotUtf8AreEscaped(Scenario scenario) {
        Result result = scenario.sh("echo > \"$1/caf$(printf '\\351')-é\"", scenario.path(""))
                .send();

        assertThat(Calls.onlyDenial(result))
                .extracting(Denial::getPath, Denial::getResolvedPath)
                .containsOnly(scenario.path("") + "/caf\\xe9-é");
    }

    @Test
    void alikeCallsAreCountedAcrossProcessesThreadsAndSpellings(Scenario scenario) {
        Path file = scenario.file("f", "x");

        Result result = scenario.sh("$1 threads $2 & $1 threads f & cat ./f; wait", Calls.program(scenario), file)
                .read(Calls.program(scenario))
                .cwd(scenario.path(""))
                .send();

        assertThat(Calls.onlyDenial(result).getCount()).isEqualTo(201);
        Waits.await("the final count")
                .untilAsserted(() -> assertThat(Audit.denials(scenario.instance(), result.getId()))
                        .map(row -> row.path("count").asLong())
                        .containsExactly(201L));
    }

    @Test
    void signalsJobControlAndExitCodesAreTheSameTracedOrNot(Scenario scenario) {
        String script = """
                trap 'echo caught' USR1; kill -USR1 $$
                sleep 600 & job=$!
                state() { until grep -q "^State:.[$1]" /proc/$job/status; do :; done; }
                kill -STOP $job; state Tt; echo stopped
                kill -CONT $job; state S; echo continued
                kill -TERM $job; wait $job; echo $?
                sh -c 'exit 7'; echo $?
                kill -KILL $$
                """;

        for (String mode : List.of("full", "opens", "off")) {
            assertResult(scenario.sh(script)
                            .with(fields -> fields.setTrace(mode))
                            .send())
                    .printed("caught\nstopped\ncontinued\n143\n7\n")
                    .exited(137);
        }
    }
}
