package dev.slotgate.e2e.reliability;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** One request in the hands of a client that resends it after a silence, a failure of Kafka or a retryable refusal. */
final class Delivery {
    private static final Executor AFTER_SILENCE = CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS);
    private static final Executor AFTER_REFUSAL = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);
    private static final int MOST_SENDS = 30;

    private final SlotgateClient client;
    private final Request request;
    private final Queue<CompletableFuture<Result>> sends = new ConcurrentLinkedQueue<>();
    private final Queue<Result> answers = new ConcurrentLinkedQueue<>();

    Delivery(SlotgateClient client, Request request) {
        this.client = client;
        this.request = request;
    }

    void send() {
        sends.add(client.send(request).whenComplete((result, failure) -> {
            if (failure != null || result.getRetryable()) {
                AFTER_REFUSAL.execute(this::resend);
            } else {
                answers.add(result);
            }
        }));
        AFTER_SILENCE.execute(this::resend);
    }

    private void resend() {
        if (answers.isEmpty() && sends.size() < MOST_SENDS) {
            send();
        }
    }

    /** Every send has its answer, so that a resend cannot cover up for a result that was lost. */
    boolean isSettled() {
        return !answers.isEmpty() && sends.stream().allMatch(CompletableFuture::isDone);
    }

    int sends() {
        return sends.size();
    }

    /** The final results of all the sends. */
    List<Result> answers() {
        return List.copyOf(answers);
    }

    @Override
    public String toString() {
        return request.getKind() + " " + request.getId() + " on " + request.getHost();
    }
}
