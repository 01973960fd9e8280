package dev.slotgate.e2e.operations;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.SchemaSource;
import dev.slotgate.schemas.Topic;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnSharedInstance
class ObservingTest {
    @Test
    void metricsCountDecisionsDenialsAndResultsAndShowEachBacklog(Scenario scenario) {
        assertResult(scenario.prepare(".").user("carol").send()).refused(Code.GRANT_TOO_WIDE);
        assertResult(scenario.launch("cat", scenario.file("ungranted", ""))
                        .user("carol")
                        .send())
                .failed(Code.EXIT_NONZERO);

        Waits.await("the metrics")
                .untilAsserted(() -> assertThat(scenario.instance().metrics())
                        .containsPattern("slotgate_decisions_total\\{code=\"APPROVED\",?} [1-9]")
                        .containsPattern("slotgate_decisions_total\\{code=\"GRANT_TOO_WIDE\",?} [1-9]")
                        .containsPattern(
                                "slotgate_denials_total\\{code=\"NO_GRANT\",noise=\"false\",stage=\"RUNTIME\",?} [1-9]")
                        .containsPattern(
                                "slotgate_request_seconds_bucket\\{kind=\"launch\",status=\"FAILED\",le=\"3600.0\",?} [1-9]")
                        .containsPattern("slotgate_launches\\{state=\"queued\",?} 0")
                        .containsPattern("slotgate_outbox_records\\{service=\"launcher\",?} 0")
                        .containsPattern("slotgate_lag_records\\{service=\"admission\",?} 0")
                        .containsPattern("slotgate_lag_records\\{service=\"launcher\",?} 0")
                        .containsPattern("slotgate_lag_records\\{service=\"artifact\",?} 0")
                        .containsPattern("slotgate_lag_records\\{service=\"audit\",?} 0"));
    }

    @Test
    void theLogNamesTheRequest(Scenario scenario) {
        Result result = scenario.launch("true").user("carol").send();

        Waits.await("the log line")
                .untilAsserted(() -> assertThat(scenario.instance().process().log())
                        .contains("Request finished request=" + result.getId()
                                + " kind=launch account=app status=SUCCEEDED"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"launcher", "artifact"})
    void aHeartbeatFollowsThePolicy(String service, Scenario scenario) {
        scenario.instance().usePolicy(Site.USUAL_RULES, "headlessScopes: " + (100 + service.charAt(0)));

        Waits.await("the heartbeat").untilAsserted(() -> {
            List<byte[]> beats = scenario.instance().topics().values(Topic.HOSTS, "local/" + service);
            assertThat(beats).isNotEmpty();
            Heartbeat last = new Codec(SchemaSource.NONE).decode(Heartbeat.class, beats.get(beats.size() - 1));
            assertThat(last.getPolicyHash()).isEqualTo(scenario.site().policy().hash());
            assertThat(last.getKeyIds()).hasSize(1);
            assertThat(last.getVersion()).matches("\\d+\\.\\d+.*");
            assertThat(last.getFault()).isNull();
        });
    }
}
