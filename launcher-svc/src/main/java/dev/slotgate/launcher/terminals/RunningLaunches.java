package dev.slotgate.launcher.terminals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.sandbox.StopSwitch;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.WindowSize;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The launches that are running now. Every way to a terminal leads through here, and is audited before it is opened. */
public final class RunningLaunches {
    private static final int MOST_ABANDONED_PIPES = 256;

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Map<Viewer, String> expecting = new LinkedHashMap<>();
    private final Map<String, Pipes> expectedPipes = new HashMap<>();
    private final LastScreens lastScreens = new LastScreens();

    /** A launch, listed until this is closed. */
    public final class Entry implements AutoCloseable {
        private final Job job;
        private final Instant started = Instant.now();
        private final @Nullable Terminal terminal;

        private final @Nullable Pipes pipes;

        private Entry(Job job, @Nullable Terminal terminal, @Nullable Pipes pipes) {
            this.pipes = pipes;
            this.job = job;
            this.terminal = terminal;
        }

        public Optional<Terminal> terminal() {
            return Optional.ofNullable(terminal);
        }

        public Optional<Pipes> pipes() {
            return Optional.ofNullable(pipes);
        }

        private Message.Running row() {
            return new Message.Running(
                    job.id(),
                    job.approved().getOwner(),
                    job.approved().getAccount().getName(),
                    job.request().getCommand(),
                    started,
                    terminal != null,
                    requireNonNull(job.subject().host()),
                    job.request().getCwd(),
                    job.request().getWithin(),
                    job.request().getLabels());
        }

        @Override
        public void close() {
            if (terminal != null) {
                lastScreens.keep(job.id(), job.report(), terminal.lastWords());
            }
            pipes().ifPresent(Pipes::finish);
            synchronized (RunningLaunches.this) {
                entries.remove(job.id(), this);
            }
            if (terminal != null) {
                terminal.end(new Message.Ended(Status.INTERRUPTED.name(), 0, "the sandbox failed"));
            }
        }
    }

    /** Call it before the step starts, so that those who expect it miss nothing and it starts at their size. */
    public synchronized Entry add(Job job, Secrets secrets, StopSwitch stop) {
        boolean onTerminal = job.request().getTerminal();
        Pipes pipes = onTerminal ? null : expectedPipes.remove(job.id());
        if (pipes != null) {
            job.report().attached("pipe", pipes.peer());
            pipes.connect(stop);
        }
        Entry entry = new Entry(job, onTerminal ? openTerminal(job, secrets) : null, pipes);
        entries.put(job.id(), entry);
        return entry;
    }

    private Terminal openTerminal(Job job, Secrets secrets) {
        Terminal terminal = new Terminal(WindowSize.USUAL, secrets.terminalMask());
        // A request is smaller than the keyboard's backlog, so this always fits.
        terminal.keyboard()
                .type(requireNonNullElse(job.request().getStdin(), "").getBytes(UTF_8));
        expecting.forEach((viewer, id) -> {
            if (id.equals(job.id())) {
                job.report().attached("attach", viewer.peer());
                terminal.attach(viewer, false);
            }
        });
        expecting.values().removeIf(job.id()::equals);
        return terminal;
    }

    synchronized List<Message.Running> list() {
        return entries.values().stream().map(Entry::row).toList();
    }

    /** Of a launch that has ended, all that is kept. */
    String capture(String id, boolean scrollback, String peer) throws UnreachableException {
        try {
            return reach(id, "capture", peer).capture(scrollback);
        } catch (UnreachableException notRunning) {
            LastScreens.LastScreen last = lastScreens.find(id).orElseThrow(() -> notRunning);
            last.audit().attached("capture", peer);
            return last.text();
        }
    }

    /** They stay when their caller has gone, so that its launch is cancelled and its output does not go to Kafka instead. */
    synchronized void expect(String id, Pipes pipes) {
        if (expectedPipes.size() >= MOST_ABANDONED_PIPES) {
            expectedPipes.values().removeIf(Pipes::isFinished);
        }
        expectedPipes.put(id, pipes);
    }

    Terminal reach(String id, String action, String peer) throws UnreachableException {
        Entry entry;
        synchronized (this) {
            entry = entries.get(id);
        }
        if (entry == null) {
            throw new UnreachableException(
                    "no launch \"" + id + "\" is running on this host: 'slotgate ps' lists those that are");
        }
        if (entry.terminal == null) {
            throw new UnreachableException(
                    "the launch \"" + id + "\" has no terminal: start it with terminal: true, or 'slotgate run -t'");
        }
        entry.job.report().attached(action, peer);
        return entry.terminal;
    }

    void attach(Viewer viewer, String id, boolean upcoming) throws UnreachableException {
        synchronized (this) {
            if (upcoming && !entries.containsKey(id)) {
                expecting.put(viewer, id);
                return;
            }
        }
        reach(id, "attach", viewer.peer()).attach(viewer, true);
    }

    void detach(Viewer viewer) {
        synchronized (this) {
            expecting.remove(viewer);
        }
        viewer.terminal().ifPresent(terminal -> terminal.detach(viewer));
        viewer.finish();
    }
}
