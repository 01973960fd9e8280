package dev.slotgate.cli.instance;

import dev.slotgate.cli.Fault;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.client.bus.Bus;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * The instance that a state folder points at. It is running while {@code slotgate up} holds the folder's lock. Kafka
 * settings with no lock file beside them stand for an outside broker, which is taken to be running.
 */
public record Instance(SlotgateHome home) {
    private static final Duration START_WAIT = Duration.ofMinutes(2);
    private static final Duration OUTSIDE_WAIT = Duration.ofSeconds(20);
    private static final Duration POLL = Duration.ofMillis(50);

    /** The running instance, once it is ready; empty if there is none. */
    public static Optional<Instance> find(SlotgateHome home) {
        Instance instance = new Instance(home);
        long began = System.nanoTime();
        while (instance.isRunning()) {
            if (Files.exists(home.consoleUrl()) || !Files.exists(home.instanceLock())) {
                return Optional.of(instance);
            }
            if (System.nanoTime() - began > START_WAIT.toNanos()) {
                throw new Fault("the instance in " + home.folder() + " is not ready: see the log of 'slotgate up'");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return Optional.empty();
    }

    /** The caller's running instance, or a fault that says how to start one. */
    public static Instance require() {
        SlotgateHome home = SlotgateHome.locate();
        return find(home)
                .orElseThrow(() -> new Fault("no instance is running in " + home.folder()
                        + ": start one with 'slotgate up', or set " + SlotgateHome.VARIABLE + " to its state folder"));
    }

    public boolean isRunning() {
        try (FileChannel lock = FileChannel.open(home.instanceLock(), StandardOpenOption.READ)) {
            return lock.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (NoSuchFileException e) {
            return Files.exists(home.clientProperties());
        } catch (IOException e) {
            // As when HOME is still another account's: no instance of the caller's can be there.
            if (e instanceof AccessDeniedException && !Files.exists(home.folder())) {
                return false;
            }
            throw new Fault("cannot use the state folder " + home.folder(), e);
        }
    }

    /** An outside broker's address may be wrong. One of {@code slotgate up} is there, so if it is silent it is only slow. */
    public Bus bus() {
        int millis = (int) (Files.exists(home.instanceLock()) ? START_WAIT : OUTSIDE_WAIT).toMillis();
        try {
            return Bus.load(home.clientProperties())
                    .withDefaults(Map.of(
                            "metric.reporters", "", "default.api.timeout.ms", millis, "request.timeout.ms", millis));
        } catch (IOException e) {
            throw new Fault("cannot read the Kafka settings", e);
        }
    }
}
