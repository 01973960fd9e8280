package dev.slotgate.audit.store;

import static dev.slotgate.audit.store.Events.ANY_DENIAL;
import static dev.slotgate.audit.store.Events.ANY_REQUEST;
import static dev.slotgate.audit.store.Events.approval;
import static dev.slotgate.audit.store.Events.decided;
import static dev.slotgate.audit.store.Events.enforced;
import static dev.slotgate.audit.store.Events.refusal;
import static dev.slotgate.audit.store.Events.refused;
import static dev.slotgate.audit.store.Events.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.ModeChange;
import dev.slotgate.schemas.Code;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SeveralDecisionsTest extends StoreFixture {
    private final Decision first = approval("r", "first", 10, "alice", Map.of("try", "first"));
    private final Decision second = approval("r", "second", 20, "bob", Map.of("try", "second"));

    @Test
    void statusFollowsTheLaunch() {
        append(decided(first));
        assertShown(first, "PENDING");
        append(enforced(first, 11));
        assertShown(first, "RUNNING");
        append(succeeded(first, 12));
        assertShown(first, "SUCCEEDED");
        assertThat(shown("r").notFound()).containsExactly("/ws/absent");
    }

    @Test
    void reusedIdNeverHidesTheQueuedOrFinishedLaunch() {
        append(decided(first), decided(second), refused(second, Code.ID_REUSED, 21));
        assertShown(first, "PENDING");

        append(enforced(first, 22), succeeded(first, 23));
        assertShown(first, "SUCCEEDED");
        assertThat(requests(labelled("second"))).isEmpty();
    }

    @Test
    void resendDuringAPolicyOutageKeepsItsDenialAndNothingElse() {
        append(decided(first), succeeded(first, 11), decided(refusal("r", Code.POLICY_UNAVAILABLE, 30)));

        assertShown(first, "SUCCEEDED");
        assertThat(denials(ANY_DENIAL)).extracting(Denial::getCode).containsExactly("POLICY_UNAVAILABLE");
    }

    @Test
    void resendUnderANewPolicyDoesNotReplaceTheDecisionThatRan() {
        append(decided(first), enforced(first, 11), decided(refusal("r", Code.NO_SLOT, 30)));

        assertShown(first, "RUNNING");
    }

    @Test
    void retryReplacesARetryableRefusalAndItsLabels() {
        append(decided(first), refused(first, Code.BUSY, 11));
        assertShown(first, "REFUSED");

        append(decided(second));

        assertShown(second, "PENDING");
        assertThat(requests(labelled("first"))).isEmpty();
        assertThat(requests(labelled("second"))).hasSize(1);
    }

    @Test
    void retryUnderOneDecisionKeepsTheModeChangesOfBothTries() {
        ModeChange created = new ModeChange("/ws/out", null, "2770");
        append(decided(first), enforced(first, 11, created), refused(first, Code.SANDBOX_UNAVAILABLE, 12));

        append(decided(first), enforced(first, 13));
        assertShown(first, "RUNNING");

        append(succeeded(first, 14), refused(first, Code.SANDBOX_UNAVAILABLE, 12));
        assertShown(first, "SUCCEEDED");
        assertThat(shown("r").changes()).containsExactly(created);
    }

    @Test
    void latestOfSeveralRetryableRefusalsIsShown() {
        Decision outage = refusal("r", Code.POLICY_UNAVAILABLE, 1);
        append(decided(outage), refused(outage, Code.POLICY_UNAVAILABLE, 2));
        append(decided(first), refused(first, Code.BUSY, 11));

        assertShown(first, "REFUSED");
    }

    @Test
    void launchOutranksARefusalThatReachedNoHost() {
        Decision unrouted = refusal("r", Code.UNKNOWN_HOST, 1);
        append(decided(unrouted), refused(unrouted, Code.UNKNOWN_HOST, 2), decided(first), succeeded(first, 11));

        assertShown(first, "SUCCEEDED");
    }

    @Test
    void resultWhoseDecisionIsMissingIsStillListed() {
        append(succeeded(first, 11));

        assertThat(requests(labelled("first"))).singleElement().satisfies(attempt -> {
            assertThat(attempt.decision()).isEmpty();
            assertThat(attempt.user()).contains("alice");
        });
    }

    private void assertShown(Decision decision, String status) {
        assertThat(shown("r").decision()).map(Decision::getId).contains(decision.getId());
        assertThat(shown("r").status()).isEqualTo(status);
        assertThat(requests(ANY_REQUEST)).containsExactly(shown("r"));
        assertThat(requests(new RequestFilter(List.of(), null, status, null, null, null, null, null)))
                .hasSize(1);
    }

    private static RequestFilter labelled(String value) {
        return new RequestFilter(
                List.of(new RequestFilter.Label("try", value)), null, null, null, null, null, null, null);
    }
}
