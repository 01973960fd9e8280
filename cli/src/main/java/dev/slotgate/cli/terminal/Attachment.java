package dev.slotgate.cli.terminal;

import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** This command's terminal, joined to a launch's. */
public final class Attachment implements AutoCloseable {
    private static final int CHUNK_BYTES = 16 * 1024;

    /** Why the two came apart. */
    public sealed interface Parting {
        record StepEnded(Message.Ended end) implements Parting {}

        record Detached() implements Parting {}

        record HungUp() implements Parting {}

        record ReaderLeft() implements Parting {}
    }

    private final MessageChannel line;
    private final String id;
    private final OptionalInt detachKey;
    private final Set<String> notices = new CopyOnWriteArraySet<>();
    private final CompletableFuture<Boolean> detached = new CompletableFuture<>();

    private Attachment(LocalLauncher launcher, Message.Attach request, OptionalInt detachKey) {
        this.line = launcher.ask(request);
        this.id = request.id();
        this.detachKey = detachKey;
        LocalLauncher.next(line, Message.Done.class);
    }

    static Attachment to(LocalLauncher launcher, String id, OptionalInt detachKey) {
        return new Attachment(
                launcher, new Message.Attach(id, null, OwnTerminal.size().orElse(null), false), detachKey);
    }

    /** Takes a place at a launch that is yet to be sent, so that none of its output is missed. */
    public static Attachment expecting(
            LocalLauncher launcher, String id, @Nullable String host, OptionalInt detachKey) {
        return new Attachment(
                launcher, new Message.Attach(id, host, OwnTerminal.size().orElse(null), true), detachKey);
    }

    /** Relays both ways until they part. The terminal is raw only from the step's start, and is restored on return. */
    public Parting run(ResultPrinter err) {
        Parting parting;
        try (OwnTerminal terminal = new OwnTerminal()) {
            parting = relay(terminal);
        }
        notices.forEach(notice -> err.line("slotgate: " + notice));
        if (parting instanceof Parting.Detached) {
            err.line("slotgate: detached; return with 'slotgate attach " + id + "'");
        }
        return parting;
    }

    /** Has {@link #run} return once it has shown what is already on its way. */
    public void leave() {
        try {
            line.finishSending();
        } catch (IOException alreadyParted) {
            // Then run has returned, or is about to.
        }
    }

    private Parting relay(OwnTerminal terminal) {
        for (Optional<Message> next = receive(); next.isPresent() && !detached.isDone(); next = receive()) {
            Message message = next.get();
            if (message instanceof Message.Attached) {
                terminal.takeOver();
                Thread keys = new Thread(this::forwardKeys, "keys");
                keys.setDaemon(true);
                keys.start();
            } else if (message instanceof Message.Output output && !terminal.show(output)) {
                return new Parting.ReaderLeft();
            } else if (message instanceof Message.Notice notice) {
                notices.add(notice.text());
            } else if (message instanceof Message.Ended end) {
                return new Parting.StepEnded(end);
            }
        }
        return detached.isDone() ? new Parting.Detached() : new Parting.HungUp();
    }

    private Optional<Message> receive() {
        try {
            return line.receive();
        } catch (IOException e) {
            notices.add("the connection to the launcher broke: " + e.getMessage());
            return Optional.empty();
        }
    }

    /** The end of the input ends only this: the step's output is still shown. */
    private void forwardKeys() {
        Signals.register("WINCH", this::sendSize);
        sendSize();
        InputStream in = new FileInputStream(FileDescriptor.in);
        byte[] chunk = new byte[CHUNK_BYTES];
        try {
            for (int count = in.read(chunk); count > 0; count = in.read(chunk)) {
                int typed = 0;
                while (typed < count && !detachKey.equals(OptionalInt.of(chunk[typed]))) {
                    typed++;
                }
                send(new Message.Input(Arrays.copyOf(chunk, typed)));
                if (typed < count) {
                    detached.complete(true);
                    leave();
                    return;
                }
            }
        } catch (IOException e) {
            notices.add("cannot read the keyboard: " + e.getMessage());
        }
    }

    private synchronized void sendSize() {
        OwnTerminal.size().ifPresent(size -> send(new Message.Resize(size)));
    }

    private void send(Message message) {
        try {
            line.send(message);
        } catch (IOException alreadyParted) {
            // The receiving side learns why.
        }
    }

    @Override
    public void close() throws IOException {
        line.close();
    }
}
