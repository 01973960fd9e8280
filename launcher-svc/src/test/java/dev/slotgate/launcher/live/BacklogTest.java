package dev.slotgate.launcher.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final int CHUNK = 64 * 1024;

    private final Backlog backlog = new Backlog(() -> Long.MAX_VALUE);

    @Test
    void floodLeavesRoomForAQuietLaunch() {
        Backlog.Share flood = backlog.share();
        fill(flood);

        assertThat(flood.take(CHUNK)).isFalse();
        assertThat(backlog.share().take(CHUNK)).isTrue();
    }

    @Test
    void roomComesBackAsChunksAreSent() {
        Backlog.Share flood = backlog.share();
        fill(flood);
        flood.release(CHUNK);

        assertThat(fill(flood)).isEqualTo(CHUNK);
    }

    @Test
    void anyNumberOfLaunchesIsBounded() {
        assertThat(IntStream.range(0, 1000)
                        .mapToLong(launch -> fill(backlog.share()))
                        .sum())
                .isEqualTo(104 << 20);
    }

    private static long fill(Backlog.Share share) {
        long taken = 0;
        while (share.take(CHUNK)) {
            taken += CHUNK;
        }
        return taken;
    }
}
