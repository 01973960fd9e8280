package dev.slotgate.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.SlotgateClient.Receipt;
import dev.slotgate.events.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SharedAttemptsTest {
    @Test
    void pollsShareOneAttemptUntilItIsAnswered() {
        SharedAttempts attempts = new SharedAttempts();
        List<Receipt> sent = new ArrayList<>();
        Supplier<Receipt> send = () -> {
            sent.add(new Receipt(new CompletableFuture<>(), new CompletableFuture<>()));
            return sent.get(sent.size() - 1);
        };
        Result answer = new Result();

        attempts.join("a", send).result().cancel(false);
        Receipt second = attempts.join("a", send);
        Receipt other = attempts.join("b", send);
        sent.get(0).result().complete(answer);

        assertThat(sent).hasSize(2);
        assertThat(second.result().getNow(null)).isSameAs(answer);
        assertThat(other.result()).isNotDone();
        assertThat(attempts.join("a", send).result()).isNotDone();
        assertThat(sent).hasSize(3);
    }
}
