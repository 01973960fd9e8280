package dev.slotgate.client.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Heartbeat;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FleetTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void onlyTheMinorityDiffers() {
        assertThat(assess(beat("c", "new", 1), beat("a", "old", 1), beat("b", "old", 1), beat("d", null, 1)))
                .extracting(HostService::policyDiffers)
                .containsExactly(false, false, true, false);
    }

    @Test
    void inATieBothDiffer() {
        assertThat(assess(beat("a", "old", 1), beat("b", "new", 1)))
                .extracting(HostService::policyDiffers)
                .containsExactly(true, true);
    }

    @Test
    void aSilentServiceHasNoSayInThePolicy() {
        List<HostService> services = assess(beat("a", "old", 31), beat("b", "new", 30));

        assertThat(services).extracting(HostService::silent).containsExactly(true, false);
        assertThat(services).noneMatch(HostService::policyDiffers);
    }

    @Test
    void aClockThatIsAheadGivesNoNegativeAge() {
        assertThat(assess(beat("a", "old", -5)).get(0).age()).isEqualTo(Duration.ZERO);
    }

    private static List<HostService> assess(Heartbeat... beats) {
        return Fleet.assess(List.of(beats), NOW);
    }

    private static Heartbeat beat(String host, String policy, int age) {
        return new Heartbeat(host, "launcher", NOW.minusSeconds(age), "1", policy, List.of(), null, null);
    }
}
