package dev.slotgate.artifact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slotgate.hostagent.scheduling.Capacity;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private final List<String> outcomes = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> gate = new CompletableFuture<>();

    @Test
    void workPastTheQueueOrAfterTheStopIsBusyAndTheRestRuns() {
        WorkQueue queue = new WorkQueue("publish", 1, new Capacity(1, 1));
        List.of("running", "waiting", "excess").forEach(name -> offer(queue, name));
        assertThat(outcomes).containsExactly("excess BUSY");

        gate.complete(null);
        await().until(() -> outcomes.size() == 3);
        queue.close();
        offer(queue, "late");

        assertThat(outcomes).containsExactly("excess BUSY", "running", "waiting", "late BUSY");
    }

    @Test
    void oneOwnerCannotFillTheQueueForAnother() {
        try (WorkQueue queue = new WorkQueue("publish", 1, new Capacity(2, 1))) {
            List.of("running", "waiting", "excess").forEach(name -> offer(queue, name));
            queue.offer("bob", () -> outcomes.add("bob's"), refusal -> outcomes.add("bob's " + refusal.code()));
            gate.complete(null);
            await().until(() -> outcomes.size() == 4);
        }

        assertThat(outcomes).containsExactlyInAnyOrder("excess BUSY", "running", "waiting", "bob's");
    }

    private void offer(WorkQueue queue, String name) {
        queue.offer(
                "alice",
                () -> {
                    gate.join();
                    outcomes.add(name);
                },
                refusal -> outcomes.add(name + " " + refusal.code()));
    }
}
