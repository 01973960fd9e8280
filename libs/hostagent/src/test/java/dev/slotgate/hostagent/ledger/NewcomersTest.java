package dev.slotgate.hostagent.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NewcomersTest {
    private final AtomicLong now = new AtomicLong();
    private final Newcomers newcomers = new Newcomers(now::get);

    @Test
    void theResultsOfAFewRequestsNeverWait() {
        claim("a", "b", "c");

        assertThat(waits("a", "b", "c")).containsOnly(false);
    }

    @Test
    void aCrowdsResultsLeaveWithTheLast() {
        claim("a", "b", "c", "d");

        assertThat(waits("a", "b", "c", "d")).containsExactly(true, true, true, false);
    }

    @Test
    void underSteadyLoadResultsLeaveInEights() {
        claim("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l");

        assertThat(waits("a", "b", "c", "d", "e", "f", "g")).containsOnly(true);
        assertThat(waits("h", "i")).containsExactly(false, true);
    }

    @Test
    void noResultWaitsForRequestsThatHaveRunForAWhile() {
        claim("a", "b", "c", "d");
        now.addAndGet(Newcomers.MOMENT.toNanos() + 1);
        claim("e");

        assertThat(waits("e")).containsExactly(false);
    }

    @Test
    void aCrowdThatHasLeftHoldsNoLaterPairBack() {
        claim("a", "b", "c", "slow");
        assertThat(waits("a", "b", "c")).containsOnly(true);
        now.addAndGet(Newcomers.MOMENT.toNanos() + 1);
        claim("d", "e");

        assertThat(waits("d", "e")).containsOnly(false);
    }

    private void claim(String... ids) {
        Stream.of(ids).forEach(newcomers::add);
    }

    private List<Boolean> waits(String... ids) {
        return Stream.of(ids).map(newcomers::remove).toList();
    }
}
