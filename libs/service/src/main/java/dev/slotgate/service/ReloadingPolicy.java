package dev.slotgate.service;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.slotgate.hostfs.Writers;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.policy.PolicyState;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a policy file. A change takes effect within a second, and a file that is broken, gone or half
 * written fails closed.
 *
 * <p>It compares content, because file events and modification times miss a swapped link, a network file system or
 * two writes in one tick.
 */
public final class ReloadingPolicy implements PolicySource, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ReloadingPolicy.class.getName());
    private static final long POLL_MILLIS = 100;
    private static final long SETTLE_MILLIS = 250;

    private final Path file;
    private final Consumer<PolicyState> onChange;
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(daemon("policy-poll"));
    private final ExecutorService notifier = Executors.newSingleThreadExecutor(daemon("policy-change"));

    private final Writers writers = new Writers();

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
            byte[] content = PolicyFile.content(file);
            this.state = judge(content).orElseGet(this::unfinished);
        } catch (PolicyException e) {
            this.state = new PolicyState.Broken(e.getMessage(), null);
        } catch (IOException e) {
            this.state = new PolicyState.Broken(file + ": " + e, null);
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
        writers.close();
    }

    private void poll() {
        try {
            byte[] content = PolicyFile.content(file);
            writers.watch(file);
            if (!Arrays.equals(content, parsed)) {
                // A script may write the file in several goes, and close it in between.
                Thread.sleep(SETTLE_MILLIS);
                judge(content).ifPresent(this::publish);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (PolicyException e) {
            fail(e.getMessage());
        } catch (IOException | RuntimeException e) {
            fail(file + ": " + e);
        }
    }

    /** The first half of a file can be a valid policy that lacks a restriction. Empty if the content has changed again. */
    private Optional<PolicyState> judge(byte[] content) throws PolicyException, IOException {
        boolean beingWritten = writers.anyOf(file);
        if (!Arrays.equals(content, PolicyFile.content(file))) {
            return Optional.empty();
        }
        return Optional.of(beingWritten ? unfinished() : load(content));
    }

    private PolicyState unfinished() {
        parsed = null;
        return new PolicyState.Broken(file + ": a program is still writing it, and has not closed it", lastGood);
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
