package dev.slotgate.e2e.sessions;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.SlotgateSession;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Kind;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Commands on a host that runs one launch at a time. */
class SessionCapacityTest {
    @Test
    void commandWaitsForItsQueuedLaunchButNeverBehindOneAndTakesAPlaceOfItsOwn() {
        try (Site site = new Site();
                Instance instance = Instance.start(site, up -> up.env("SLOTGATE_LAUNCHER_MAX_RUNNING", 1))) {
            Function<String, Draft> sh = script -> Draft.launch(instance.client(), "sh", "-c", script);
            SlotgateSession first =
                    instance.client().session(sh.apply("").build()).join();
            Draft queued = sh.apply("sleep 600");
            CompletableFuture<Result> unused = queued.start();
            CompletableFuture<Result> waiting = sh.apply("echo inside")
                    .with(fields -> fields.setWithin(queued.id()))
                    .start();

            // mkdir fails for any that runs beside another.
            List<CompletableFuture<Result>> commands = Stream.generate(
                            () -> first.run("sh", "-ec", "mkdir /tmp/alone; sleep 0.1; rmdir /tmp/alone"))
                    .limit(5)
                    .toList();
            commands.forEach(command -> assertResult(command.join()).succeeded());
            assertThat(waiting).isNotDone();

            first.close();
            assertResult(waiting.join()).printed("inside\n");
            Draft.of(instance.client(), Kind.CANCEL)
                    .with(fields -> fields.setTarget(queued.id()))
                    .send();
        }
    }
}
