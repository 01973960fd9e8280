package dev.slotgate.launcher.output;

import dev.slotgate.events.OutputEvent;
import dev.slotgate.hostagent.scheduling.Doorbell;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.records.Publisher;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends steps' output to {@code slotgate.output} as it is written. A step never waits for the broker: what does not fit
 * the host's backlog or the launch's allowance is dropped, and counted in the end marker.
 */
public final class LiveOutput implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LiveOutput.class);
    private static final Duration LAST_FLUSH = Duration.ofSeconds(2);
    private static final long BYTES_PER_LAUNCH = 64L << 20;
    private static final long MOST_KEPT_FREE = 256L << 20;

    /** What a waiting chunk costs beside its bytes, so that a step which prints byte by byte is bounded too. */
    private static final int CHUNK_OVERHEAD = 256;

    private final Publisher publisher;
    private final Backlog backlog;
    private final Queue<Runnable> sends = new ConcurrentLinkedQueue<>();
    private final Doorbell news = new Doorbell();
    private final Thread sender = new Thread(this::sendUntilClosed, "slotgate-output");
    private volatile boolean closing;

    /** Where the broker is on this host, live output leaves a part of its disk to results. */
    public LiveOutput(Publisher publisher, Optional<Path> brokerFolder) {
        this.backlog =
                new Backlog(() -> brokerFolder.map(LiveOutput::spareBytes).orElse(Long.MAX_VALUE));
        this.publisher = publisher;
        sender.setDaemon(true);
        sender.start();
    }

    private static long spareBytes(Path folder) {
        File disk = folder.toFile();
        return disk.getUsableSpace() - Math.min(MOST_KEPT_FREE, disk.getTotalSpace() / 3);
    }

    /** Sends a launch's start marker. */
    public Feed open(String requestId) {
        Feed feed = new Feed(requestId);
        feed.send(feed.event("start").build(), 0);
        return feed;
    }

    /** One launch's events, for one thread at a time. */
    public final class Feed {
        private final String requestId;
        private final Backlog.Share share = backlog.share();
        private long kept;
        private long dropped;

        private Feed(String requestId) {
            this.requestId = requestId;
        }

        void chunk(String stream, long offset, byte[] bytes) {
            int length = (int) Math.min(bytes.length, BYTES_PER_LAUNCH - kept);
            if (length == 0 || !share.take(length + CHUNK_OVERHEAD)) {
                dropped += bytes.length;
                return;
            }
            kept += length;
            dropped += bytes.length - length;
            OutputEvent chunk = event("chunk")
                    .setStream(stream)
                    .setOffset(offset)
                    .setBytes(ByteBuffer.wrap(bytes, 0, length))
                    .build();
            send(chunk, length + CHUNK_OVERHEAD);
        }

        void end() {
            send(event("end").setDroppedBytes(dropped).build(), 0);
        }

        private OutputEvent.Builder event(String type) {
            return OutputEvent.newBuilder().setRequestId(requestId).setType(type);
        }

        private void send(OutputEvent event, int reserved) {
            sends.add(() -> {
                var unused = publisher
                        .send(Outgoing.of(Topic.OUTPUT, event.getRequestId(), event))
                        .whenComplete((sent, failure) -> {
                            share.release(reserved);
                            if (failure != null) {
                                lost(event, failure);
                            }
                        });
            });
            // Nobody waits for the markers of a step that has printed nothing.
            if (kept + dropped == 0) {
                news.mention();
            } else {
                news.ring();
            }
        }
    }

    private void sendUntilClosed() {
        try {
            for (boolean last = false; !last; ) {
                news.await();
                last = closing;
                for (Runnable send = sends.poll(); send != null; send = sends.poll()) {
                    sendOrLose(send);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void sendOrLose(Runnable send) {
        try {
            send.run();
        } catch (RuntimeException e) {
            LOG.warn("Live output was lost cause={}", e.toString());
        }
    }

    private static void lost(OutputEvent event, Throwable cause) {
        LOG.warn("Live output was lost request={} cause={}", Text.printable(event.getRequestId()), cause.toString());
    }

    @Override
    public void close() {
        closing = true;
        news.ring();
        try {
            sender.join(LAST_FLUSH.toMillis());
            if (!sends.isEmpty()) {
                LOG.warn("Live output was lost at shutdown events={}", sends.size());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
