package dev.slotgate.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.UnixSockets;
import dev.slotgate.schemas.egress.EgressEvent;
import dev.slotgate.schemas.egress.EgressOrder;
import dev.slotgate.schemas.egress.EgressWire;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to egress-svc. No call waits for the service without a limit, so one that hangs holds no launch for good. */
public final class EgressSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EgressSession.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int MOST_UNREAD = 1024;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "egress-session");
        thread.setDaemon(true);
        return thread;
    });

    private final BlockingQueue<EgressOrder> orders = new LinkedBlockingQueue<>();

    /** An empty one is the end. */
    private final BlockingQueue<Optional<EgressEvent>> events = new ArrayBlockingQueue<>(MOST_UNREAD);

    private final Future<?> reader;
    private volatile @Nullable String lost;

    public EgressSession(Path folder) {
        reader = THREADS.submit(() -> converse(folder));
    }

    public static EgressEvent.Status ping(Path folder) throws IOException, InterruptedException {
        try (EgressSession session = new EgressSession(folder)) {
            session.send(new EgressOrder.Ping());
            return session.await(EgressEvent.Status.class, other -> {});
        }
    }

    public void send(EgressOrder order) {
        orders.add(order);
    }

    /** Waits for an event of this type, and passes on those that come before it. */
    public <T extends EgressEvent> T await(Class<T> type, Consumer<EgressEvent> others)
            throws IOException, InterruptedException {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (lost == null || !events.isEmpty()) {
            Optional<EgressEvent> next = events.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (next == null) {
                throw new IOException("it gave no answer in " + TIMEOUT.toSeconds() + " s");
            }
            if (next.filter(type::isInstance).isPresent()) {
                return type.cast(next.orElseThrow());
            }
            next.ifPresent(others);
        }
        throw new IOException(lost);
    }

    /** The events that have come since the last call. */
    public List<EgressEvent> take() {
        List<Optional<EgressEvent>> taken = new ArrayList<>();
        events.drainTo(taken);
        return taken.stream().flatMap(Optional::stream).toList();
    }

    public boolean isLost() {
        return lost != null;
    }

    private void converse(Path folder) {
        try (SocketChannel socket = UnixSockets.connect(folder.resolve(EgressWire.SOCKET))) {
            Future<?> writer = THREADS.submit(() -> write(socket));
            try {
                BufferedReader lines = new BufferedReader(Channels.newReader(socket, UTF_8));
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    events.put(Optional.of(EgressWire.read(EgressEvent.class, line)));
                }
            } finally {
                writer.cancel(true);
            }
            lost = "it closed the connection";
        } catch (IOException | InterruptedException e) {
            lost = String.valueOf(e.getMessage());
        }
        var unused = events.offer(Optional.empty());
    }

    private void write(SocketChannel socket) {
        try {
            while (true) {
                for (ByteBuffer rest = ByteBuffer.wrap(EgressWire.line(orders.take())); rest.hasRemaining(); ) {
                    socket.write(rest);
                }
            }
        } catch (IOException | InterruptedException e) {
            LOG.debug("egress-svc takes no more orders cause={}", e.toString());
        }
    }

    /** Cuts whatever connections the step still has. */
    @Override
    public void close() {
        reader.cancel(true);
    }
}
