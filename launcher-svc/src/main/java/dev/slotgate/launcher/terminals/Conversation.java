package dev.slotgate.launcher.terminals;

import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the one request of a client who has been let in. */
record Conversation(MessageChannel line, String peer, String host, RunningLaunches launches, ExecutorService threads) {
    private static final Logger LOG = LoggerFactory.getLogger(Conversation.class);

    void answer(Message request) throws IOException, InterruptedException, UnreachableException {
        if (request instanceof Message.ListLaunches) {
            for (Message row : launches.list()) {
                line.send(row);
            }
            line.send(new Message.Done());
        } else if (request instanceof Message.Keys keys) {
            if (!launches.reach(keys.id(), "keys", peer).type(keys.bytes(), keys.keys())) {
                throw new UnreachableException("nothing was typed: the step is not reading its input");
            }
            line.send(new Message.Done());
        } else if (request instanceof Message.Capture capture) {
            line.send(new Message.Captured(launches.capture(capture.id(), capture.scrollback(), peer)));
        } else if (request instanceof Message.Attach attach) {
            attach(attach);
        } else if (request instanceof Message.Pipe pipe) {
            pipe(pipe.id());
        } else {
            throw new UnreachableException(request.getClass().getSimpleName() + " is not a request");
        }
    }

    private void attach(Message.Attach request) throws IOException, InterruptedException, UnreachableException {
        if (request.host() != null && !request.host().equals(host)) {
            throw new UnreachableException("this host is \"" + host + "\": a terminal on \"" + request.host()
                    + "\" can be reached only there");
        }
        Viewer viewer = new Viewer(peer, request.size());
        launches.attach(viewer, request.id(), request.upcoming());
        try {
            line.send(new Message.Done());
            threads.execute(() -> listen(viewer));
            for (Optional<Message> next = viewer.take(); next.isPresent(); next = viewer.take()) {
                line.send(next.get());
            }
        } finally {
            launches.detach(viewer);
        }
    }

    private void listen(Viewer viewer) {
        try {
            for (Optional<Message> next = line.receive(); next.isPresent(); next = line.receive()) {
                if (next.get() instanceof Message.Resize resize) {
                    viewer.resize(resize.size());
                } else if (next.get() instanceof Message.Input input
                        && !viewer.terminal()
                                .map(terminal -> terminal.keyboard().type(input.bytes()))
                                .orElse(false)) {
                    viewer.inputDropped();
                }
            }
        } catch (IOException e) {
            LOG.debug("Terminal client left cause={}", e.toString());
        } finally {
            launches.detach(viewer);
        }
    }

    private void pipe(String id) throws IOException, InterruptedException {
        Pipes pipes = new Pipes(peer);
        launches.expect(id, pipes);
        Future<?> feeding = threads.submit(() -> feed(pipes));
        try {
            line.send(new Message.Done());
            for (Optional<Message.Printed> next = pipes.take(); next.isPresent(); next = pipes.take()) {
                line.send(next.get());
            }
        } finally {

            pipes.abandon();
            feeding.cancel(true);
        }
    }

    private void feed(Pipes pipes) {
        try {
            for (Optional<Message> next = line.receive(); next.isPresent(); next = line.receive()) {
                if (next.get() instanceof Message.Input input) {
                    pipes.input().write(input.bytes());
                } else {
                    pipes.input().end();
                }
            }
        } catch (IOException | InterruptedException e) {
            LOG.debug("Piped client left cause={}", e.toString());
        } finally {
            pipes.abandon();
        }
    }
}
