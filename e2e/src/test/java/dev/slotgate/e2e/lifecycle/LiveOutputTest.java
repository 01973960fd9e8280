package dev.slotgate.e2e.lifecycle;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.OutputEvent;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.SchemaSource;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnSharedInstance
class LiveOutputTest {
    @Test
    void outputArrivesWhileTheStepRuns(Scenario scenario) {
        Gate step = new Gate(scenario, "carol", "echo early").send();

        Waits.await("a chunk").until(() -> events(scenario, step.launch().id()).size() == 2);

        assertResult(step.finish()).succeeded().printed("early\n");
    }

    @Test
    void pastItsAllowanceOutputIsCountedAndTheStepGoesOn(Scenario scenario) {
        Result result = scenario.sh("head -c 70000000 /dev/zero").user("carol").send();

        assertResult(result).succeeded().returns(70_000_000L, Result::getStdoutBytes);
        List<OutputEvent> events = Waits.await("the end marker")
                .until(
                        () -> events(scenario, result.getId()),
                        seen -> seen.stream().anyMatch(event -> event.getType().equals("end")));
        long kept =
                events.stream().mapToLong(event -> event.getBytes().remaining()).sum();
        assertThat(events.get(0).getType()).isEqualTo("start");
        assertThat(kept).isEqualTo(64L << 20);
        assertThat(events.get(events.size() - 1).getDroppedBytes()).isEqualTo(70_000_000 - kept);
    }

    private static List<OutputEvent> events(Scenario scenario, String id) throws UndecodableException {
        List<OutputEvent> events = new ArrayList<>();
        for (byte[] value : scenario.instance().topics().values(Topic.OUTPUT, id)) {
            events.add(new Codec(SchemaSource.NONE).decode(OutputEvent.class, value));
        }
        return events;
    }
}
