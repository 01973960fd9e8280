package dev.slotgate.launcher.live;

import dev.slotgate.events.OutputEvent;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.streams.Capture;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.records.Outgoing;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends steps' output to {@code slotgate.output} as it is written. A step never waits for the broker: what does not fit
 * the host's backlog or the launch's allowance is dropped, and counted in the end marker.
 */
public final class OutputPublisher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OutputPublisher.class);
    private static final Duration LAST_FLUSH = Duration.ofSeconds(2);
    private static final long BYTES_PER_LAUNCH = 64L << 20;
    private static final long MOST_KEPT_FREE = 256L << 20;

    /** What a waiting chunk costs beside its bytes, so that a step which prints byte by byte is bounded too. */
    private static final int CHUNK_OVERHEAD = 256;

    private final Function<Outgoing, CompletableFuture<Void>> broker;
    private final Backlog backlog;

    /** A producer can block, and a step must not. */
    private final ExecutorService sender =
            Executors.newSingleThreadExecutor(task -> new Thread(task, "slotgate-output"));

    /** Where the broker is on this host, live output leaves a part of its disk to results. */
    public OutputPublisher(Function<Outgoing, CompletableFuture<Void>> broker, Optional<Path> brokerFolder) {
        this.backlog =
                new Backlog(() -> brokerFolder.map(OutputPublisher::spareBytes).orElse(Long.MAX_VALUE));
        this.broker = broker;
    }

    private static long spareBytes(Path folder) {
        File disk = folder.toFile();
        return disk.getUsableSpace() - Math.min(MOST_KEPT_FREE, disk.getTotalSpace() / 3);
    }

    /** Sends a launch's start marker. */
    public Feed open(Subject launch) {
        Feed feed = new Feed(launch);
        feed.send(feed.event("start").build(), 0);
        return feed;
    }

    /** One launch's events, for one thread at a time. */
    public final class Feed implements Capture.Sink {
        private final Subject launch;
        private final Backlog.Share share = backlog.share();
        private long kept;
        private long dropped;

        private Feed(Subject launch) {
            this.launch = launch;
        }

        @Override
        public void chunk(StandardStream stream, long offset, byte[] bytes) {
            int length = (int) Math.min(bytes.length, BYTES_PER_LAUNCH - kept);
            if (length == 0 || !share.take(length + CHUNK_OVERHEAD)) {
                dropped += bytes.length;
                return;
            }
            kept += length;
            dropped += bytes.length - length;
            OutputEvent chunk = event("chunk")
                    .setStream(stream.name().toLowerCase(Locale.ROOT))
                    .setOffset(offset)
                    .setBytes(ByteBuffer.wrap(bytes, 0, length))
                    .build();
            send(chunk, length + CHUNK_OVERHEAD);
        }

        public void end() {
            send(event("end").setDroppedBytes(dropped).build(), 0);
        }

        private OutputEvent.Builder event(String type) {
            return OutputEvent.newBuilder()
                    .setRequestId(launch.id())
                    .setFingerprint(launch.fingerprint())
                    .setType(type);
        }

        private void send(OutputEvent event, int reserved) {
            sender.execute(() -> {
                var unused = broker.apply(Outgoing.of(Topic.OUTPUT, event.getRequestId(), event))
                        .whenComplete((sent, failure) -> {
                            share.release(reserved);
                            if (failure != null) {
                                lost(event, failure);
                            }
                        });
            });
        }
    }

    private static void lost(OutputEvent event, Throwable cause) {
        LOG.warn("Live output was lost request={} cause={}", Text.printable(event.getRequestId()), cause.toString());
    }

    @Override
    public void close() {
        sender.shutdown();
        try {
            if (!sender.awaitTermination(LAST_FLUSH.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn(
                        "Live output was lost at shutdown events={}",
                        sender.shutdownNow().size());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
