package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Only the transport decides whether a scope counts, so each connection here is named for the other one. */
@OnSharedInstance
class ScopeCapacityTest {
    @Test
    void parallelOpensFillTheHeadlessCapacityExactlyAndLeaveExtensionsAlone(Scenario scenario) {
        scenario.instance().usePolicy(Site.USUAL_RULES, "headlessScopes: 3");
        List<Connection> rivals = IntStream.range(0, 24)
                .mapToObj(n -> Connection.of(scenario, "extension-" + n))
                .toList();
        try (Connection extension = Connection.of(scenario, "headless")) {
            Map<Connection, CompletableFuture<Result>> opens = new LinkedHashMap<>();
            rivals.forEach(rival -> opens.put(rival, rival.opening("headless").start()));
            List<Connection> admitted = new ArrayList<>();
            List<Connection> refused = new ArrayList<>();
            opens.forEach(
                    (rival, open) -> (open.join().getStatus() == Status.SUCCEEDED ? admitted : refused).add(rival));

            assertThat(admitted).hasSize(3);
            refused.forEach(rival -> assertResult(opens.get(rival).join()).refused(Code.SCOPE_CAPACITY));
            assertThat(extension.open()).isDirectory();
            admitted.forEach(rival -> assertThat(
                            Path.of(opens.get(rival).join().getScope().getStagingDir()))
                    .isDirectory());
            assertResult(admitted.get(0).opening("headless").send()).succeeded();

            admitted.get(0).close();
            assertResult(refused.get(0).opening("headless").send()).succeeded();
            assertResult(refused.get(1).opening("headless").send()).refused(Code.SCOPE_CAPACITY);
        } finally {
            rivals.forEach(Connection::close);
        }
    }
}
