package dev.slotgate.policy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a policy file. A change takes effect within a second, and a file that is broken or gone fails closed.
 *
 * <p>It compares content, because file events and modification times miss a swapped link, a network file system or
 * two writes in one tick.
 */
public final class ReloadingPolicy implements PolicySource, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ReloadingPolicy.class.getName());
    private static final long POLL_MILLIS = 200;
    private static final long SETTLE_MILLIS = 50;
    private static final int MAX_SETTLE_READS = 8;

    private final Path file;
    private final Consumer<PolicyState> onChange;
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(daemon("policy-poll"));
    private final ExecutorService notifier = Executors.newSingleThreadExecutor(daemon("policy-change"));

    private volatile PolicyState state;
    private @Nullable Policy lastGood;
    private byte @Nullable [] parsed;

    /**
     * Reads the file before it returns; {@link #current} has the outcome. {@code onChange} hears of each later state,
     * in order and on a thread of its own, so a slow listener delays no reload. An edit that keeps the meaning is no
     * change.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // poll() handles its own failures, and close() ends it.
    public ReloadingPolicy(Path file, Consumer<PolicyState> onChange) {
        this.file = file;
        this.onChange = onChange;
        try {
            this.state = load(PolicyFile.content(file));
        } catch (PolicyException e) {
            this.state = new PolicyState.Broken(e.getMessage(), null);
        }
        poller.scheduleWithFixedDelay(this::poll, POLL_MILLIS, POLL_MILLIS, MILLISECONDS);
    }

    @Override
    public PolicyState current() {
        return state;
    }

    @Override
    public synchronized void close() {
        poller.shutdownNow();
        notifier.shutdownNow();
    }

    private void poll() {
        try {
            byte[] content = PolicyFile.content(file);
            if (!Arrays.equals(content, parsed)) {
                publish(load(settled(content)));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (PolicyException e) {
            fail(e.getMessage());
        } catch (RuntimeException e) {
            fail(file + ": " + e);
        }
    }

    /** The first half of a file that is being written can be a valid policy that lacks a restriction. */
    private byte[] settled(byte[] first) throws PolicyException, InterruptedException {
        byte[] content = first;
        for (int i = 0; i < MAX_SETTLE_READS; i++) {
            Thread.sleep(SETTLE_MILLIS);
            byte[] again = PolicyFile.content(file);
            if (Arrays.equals(again, content)) {
                break;
            }
            content = again;
        }
        return content;
    }

    private PolicyState load(byte[] content) {
        parsed = content;
        try {
            Policy policy = PolicyFile.parse(file, content);
            lastGood = policy;
            return new PolicyState.Loaded(policy);
        } catch (PolicyException e) {
            return new PolicyState.Broken(e.getMessage(), lastGood);
        }
    }

    private void fail(String error) {
        parsed = null;
        publish(new PolicyState.Broken(error, lastGood));
    }

    private synchronized void publish(PolicyState next) {
        if (!poller.isShutdown() && !next.equals(state)) {
            state = next;
            notifier.execute(() -> announce(next));
        }
    }

    private void announce(PolicyState next) {
        try {
            onChange.accept(next);
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "policy listener failed file=" + file, e);
        }
    }

    private static ThreadFactory daemon(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
