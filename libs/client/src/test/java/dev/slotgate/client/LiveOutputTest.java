package dev.slotgate.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.OutputEvent;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Subject;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LiveOutputTest {
    private final List<String> heard = new ArrayList<>();
    private final LiveOutput live = new LiveOutput("r", fingerprint -> true, new OutputListener() {
        @Override
        public void output(Stream stream, byte[] bytes) {
            heard.add(new String(bytes, UTF_8));
        }

        @Override
        public void dropped(long bytes) {
            heard.add("dropped " + bytes);
        }
    });

    @Test
    void resultThatOvertakesTheOutputWaitsForTheEndMarker() {
        live.accept(result("abcd", 4));
        live.accept(event("start").build());
        live.accept(chunk(0, "abcd"));
        assertThat(live.complete()).isNotDone();

        live.accept(event("end").build());

        assertThat(live.complete()).isCompleted();
        assertThat(heard).containsExactly("abcd");
    }

    @Test
    void repeatedBytesAreDeliveredOnceAndGapsAreCounted() {
        live.accept(event("start").build());
        live.accept(chunk(0, "ab"));
        live.accept(chunk(0, "ab"));
        live.accept(chunk(1, "bc"));
        live.accept(chunk(5, "f"));
        live.accept(event("end").setDroppedBytes(2).build());
        live.accept(result("abcdef", 6));

        assertThat(heard).containsExactly("ab", "c", "f", "dropped 2");
    }

    @Test
    void resultSuppliesTheTailThatTheTopicLacks() {
        live.accept(event("start").build());
        live.accept(chunk(0, "ab"));
        live.accept(event("end").setDroppedBytes(2).build());
        live.accept(result("abcd", 4));

        assertThat(heard).containsExactly("ab", "cd");
    }

    private static OutputEvent.Builder event(String type) {
        return OutputEvent.newBuilder().setRequestId("r").setType(type);
    }

    private static OutputEvent chunk(long offset, String text) {
        return event("chunk")
                .setStream("stdout")
                .setOffset(offset)
                .setBytes(ByteBuffer.wrap(text.getBytes(UTF_8)))
                .build();
    }

    private static Result result(String stdout, long size) {
        return Subject.unreadable("r", "")
                .result(Status.SUCCEEDED)
                .setStdout(stdout)
                .setStdoutBytes(size)
                .build();
    }
}
