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
    void theResultOfOneOrTwoRequestsNeverWaits() {
        claim("a", "b");

        assertThat(waits("a", "b")).containsExactly(false, false);
    }

    @Test
    void resultsLeaveTogetherOnceTheyAreHalf() {
        claim("a", "b", "c", "d", "e", "f", "g", "h");

        assertThat(waits("a", "b", "c", "d")).containsExactly(true, true, true, false);
        assertThat(waits("e", "f", "g", "h")).containsExactly(true, false, false, false);
    }

    @Test
    void noResultWaitsForRequestsThatHaveRunForAWhile() {
        claim("a", "b", "c", "d");
        now.addAndGet(Newcomers.MOMENT.toNanos() + 1);
        claim("e");

        assertThat(waits("e")).containsExactly(false);
    }

    private void claim(String... ids) {
        Stream.of(ids).forEach(newcomers::add);
    }

    private List<Boolean> waits(String... ids) {
        return Stream.of(ids).map(newcomers::remove).toList();
    }
}
