package dev.slotgate.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.SlotgateClient.Receipt;
import dev.slotgate.events.Result;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharedAttemptsTest {
    @Test
    void pollsShareOneAttemptUntilItIsAnswered() {
        SharedAttempts attempts = new SharedAttempts();
        List<Receipt> sent = new ArrayList<>();
        Result answer = new Result();

        attempts.join("a", sent::add).result().cancel(false);
        Receipt second = attempts.join("a", sent::add);
        Receipt other = attempts.join("b", sent::add);
        sent.get(0).result().complete(answer);

        assertThat(sent).hasSize(2);
        assertThat(second.result().getNow(null)).isSameAs(answer);
        assertThat(other.result()).isNotDone();
        assertThat(attempts.join("a", sent::add).result()).isNotDone();
        assertThat(sent).hasSize(3);
    }
}
