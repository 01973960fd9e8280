package dev.slotgate.hostagent.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An item is its owner's letter and a number. Started work waits in {@code running} until a test ends it. */
class SchedulerTest {
    private final Deque<Runnable> running = new ArrayDeque<>();
    private final List<String> done = new ArrayList<>();
    private final AtomicInteger free = new AtomicInteger(9);

    @Test
    void pastAnOwnersShareWorkWaitsAndThenIsTurnedAway() {
        Scheduler<String> scheduler = scheduler(new Capacity(8, 2), new Capacity(8, 1));

        assertThat(Stream.of("a1", "a2", "a3", "a4", "b1").map(scheduler::offer))
                .containsExactly(true, true, true, false, true);
        assertThat(scheduler.running()).isEqualTo(3);
        assertThat(scheduler.queued()).isEqualTo(1);
    }

    @Test
    void busyOwnersLeaveRoomForANewcomer() {
        Scheduler<String> scheduler = scheduler(new Capacity(4, 4), new Capacity(8, 8));
        Stream.of("a1", "b1", "a2", "b2", "a3").forEach(scheduler::offer);
        assertThat(scheduler.running()).isEqualTo(3);

        scheduler.offer("c1");
        scheduler.offer("d1");

        assertThat(scheduler.running()).isEqualTo(4);
        assertThat(scheduler.withdraw(item -> true)).containsExactly("b2", "a3", "d1");
    }

    @Test
    void aFreePlaceGoesToWhoeverHasFewestRunning() {
        Scheduler<String> scheduler = scheduler(new Capacity(2, 2), new Capacity(8, 8));
        Stream.of("a1", "a2", "a3", "a4", "b1").forEach(scheduler::offer);

        endAll();

        assertThat(done).containsExactly("a1", "a2", "b1", "a3", "a4");
        assertThat(scheduler.running()).isZero();
    }

    @Test
    void withdrawnWorkNeverStarts() {
        Scheduler<String> scheduler = scheduler(new Capacity(1, 1), new Capacity(8, 8));
        Stream.of("a1", "a2", "a3").forEach(scheduler::offer);

        assertThat(scheduler.withdraw(item -> !item.equals("a3"))).containsExactly("a2");
        endAll();

        assertThat(done).containsExactly("a1", "a3");
    }

    @Test
    void workThatTheBudgetCannotAffordWaitsAndIsNotStarvedByABusyOwner() {
        Scheduler<String> scheduler = schedulerWithNineToSpend();

        Stream.of("a3", "b8", "a2", "b1", "c1").forEach(scheduler::offer);

        assertThat(scheduler.running()).isEqualTo(2);
        endAll();
        assertThat(done).containsExactly("a3", "c1", "b8", "a2", "b1");
        assertThat(free).hasValue(9);
    }

    @Test
    void smallWorkThatKeepsComingDoesNotStarveALargeItem() {
        Scheduler<String> scheduler = schedulerWithNineToSpend();
        Stream.of("a1", "b3", "c3", "a7").forEach(scheduler::offer);
        Runnable lasting = running.remove();

        for (String next : List.of("d3", "e3", "f3", "g3")) {
            scheduler.offer(next);
            running.remove().run();
        }

        assertThat(done).containsExactly("b3", "c3", "d3", "a7");
        lasting.run();
        endAll();
        assertThat(done).hasSize(8);
        assertThat(free).hasValue(9);
    }

    @Test
    void itemThatWaitsForOlderWorkStopsNobody() {
        Scheduler<String> scheduler = schedulerWithNineToSpend();
        Stream.of("a5", "b8", "c1", "d1", "e1").forEach(scheduler::offer);

        assertThat(scheduler.withdraw(item -> true)).containsExactly("b8");
    }

    /** An item costs its number. */
    private Scheduler<String> schedulerWithNineToSpend() {
        Scheduler.Budget<String> budget = new Scheduler.Budget<>() {
            @Override
            public boolean tryTake(String item) {
                return fitsWithout(item, List.of()) && free.addAndGet(-cost(item)) >= 0;
            }

            @Override
            public boolean fitsWithout(String item, List<String> others) {
                return cost(item)
                        <= free.get()
                                + others.stream().mapToInt(SchedulerTest::cost).sum();
            }

            @Override
            public void giveBack(String item) {
                free.addAndGet(cost(item));
            }
        };
        Capacity roomy = new Capacity(8, 8);
        return new Scheduler<>(roomy, roomy, budget, item -> item.substring(0, 1), done::add, running::add);
    }

    private static int cost(String item) {
        return Integer.parseInt(item.substring(1));
    }

    private Scheduler<String> scheduler(Capacity places, Capacity queue) {
        return new Scheduler<>(places, queue, item -> item.substring(0, 1), done::add, running::add);
    }

    private void endAll() {
        while (!running.isEmpty()) {
            running.remove().run();
        }
    }
}
