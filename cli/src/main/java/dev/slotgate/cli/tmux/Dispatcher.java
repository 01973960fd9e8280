package dev.slotgate.cli.tmux;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.schemas.Requests;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Takes a chain of tmux commands to the sessions that they are for, in order, until one fails. */
final class Dispatcher {
    private final SessionDirectory sessions;
    private final SharedState shared;
    private final SandboxScripts scripts;
    private final Clients clients;
    private final NewSession newSession;
    private final Buffers buffers;
    private final Deque<TmuxCall> chain;

    /** The session that the chain last named, which is where a command without a target goes. */
    private Optional<String> current = Optional.empty();

    /** Only the chain's first session can have the id that the flags give. */
    private String nextId;

    Dispatcher(NewSession newSession, OutputStream stdout) {
        this.newSession = newSession;
        this.sessions = newSession.sessions();
        this.shared = newSession.shared();
        this.scripts = newSession.scripts();
        this.clients = newSession.clients();
        this.nextId = sessions.flagged().getId();
        this.buffers = new Buffers(shared.buffers(), stdout);
        this.chain = new ArrayDeque<>(newSession.arguments().calls());
    }

    /** Returns the exit code. */
    int run() throws TmuxError, IOException {
        if (sessions.all().isEmpty()) {
            shared.clear();
            if (chain.stream().noneMatch(call -> call.is("new-session") || call.is("start-server"))) {
                throw sessions.noServer();
            }
        }
        int code = ExitCode.OK;
        while (code == ExitCode.OK && !chain.isEmpty()) {
            code = carryOut(chain.removeFirst());
        }
        return code;
    }

    private int carryOut(TmuxCall call) throws TmuxError, IOException {
        if (call.is("start-server")) {
            return ExitCode.OK;
        }
        if (Buffers.handle(call)) {
            buffers.carryOut(call);
            return ExitCode.OK;
        }
        if (call.setsForAll()) {
            return setForAll(call, sessions.all());
        }
        if (call.is("kill-server")) {
            return kill(sessions.atLeastOne()).orElseThrow(sessions::noServer);
        }
        if (isForEach(call)) {
            return clients.runInEach(sessions.atLeastOne(), call).orElseThrow(sessions::noServer);
        }
        if (call.is("new-session")) {
            String name = newSession.nameOf(call);
            List<TmuxCall> group = groupFor(name, call);
            NewSession.Started started = newSession.start(nextId, name, group);
            nextId = Requests.newId();
            current = Optional.of(started.name());
            return spread(started.code(), started.name(), group);
        }
        TmuxSession session = sessions.find(
                call.target().isEmpty() && current.isPresent()
                        ? TmuxCall.of("has-session", "-t", "=" + current.get())
                        : call,
                shared);
        if (call.is("kill-session") && !call.has('C')) {
            return call.has('a')
                    ? kill(others(session.name())).orElse(ExitCode.OK)
                    : kill(List.of(session)).orElseThrow(() -> sessions.notFound(call));
        }
        if (call.hasTwoEnds() && !sessions.find(call.without('t'), shared).equals(session)) {
            throw TmuxError.unsupported(
                    call.name() + " between sessions", "each has a server and a sandbox of its own");
        }
        if (usesBuffer(call)) {
            current = Optional.of(session.name());
            return (call.is("paste-buffer") ? paste(session, call) : captureToBuffer(session, call))
                    .orElseThrow(() -> sessions.notFound(call));
        }
        List<TmuxCall> group = groupFor(session.name(), call);
        int code = clients.run(session, scripts.client(clients.flags(), group), group)
                .orElseThrow(() -> sessions.notFound(call));
        return spread(code, session.name(), group);
    }

    private OptionalInt kill(List<TmuxSession> doomed) throws TmuxError, IOException {
        return new KillSessions(sessions, clients).kill(doomed);
    }

    private static boolean isForEach(TmuxCall call) {
        return switch (call.name()) {
            case "list-sessions", "kill-server" -> true;
            case "list-windows", "list-panes" -> call.has('a');
            case "list-clients" -> !call.has('t');
            default -> false;
        };
    }

    private static boolean usesBuffer(TmuxCall call) {
        return call.is("paste-buffer") || (call.is("capture-pane") && !call.has('p'));
    }

    /** The call, and those after it that one client can carry out with it, so that nothing comes between them. */
    private List<TmuxCall> groupFor(String name, TmuxCall first) {
        current = Optional.of(name);
        List<TmuxCall> group = new ArrayList<>(List.of(first));
        while (!chain.isEmpty() && staysIn(name, chain.getFirst())) {
            group.add(chain.removeFirst());
        }
        return group;
    }

    private static boolean staysIn(String name, TmuxCall call) {
        return !(Buffers.handle(call)
                        || usesBuffer(call)
                        || isForEach(call)
                        || call.hasTwoEnds()
                        || call.is("new-session")
                        || call.is("kill-session"))
                && call.target()
                        .map(SessionDirectory::sessionIn)
                        .map(named -> named.equals(name) || named.equals("=" + name))
                        .orElse(true);
    }

    /** Takes the group's settings for all sessions to the others. */
    private int spread(int code, String name, List<TmuxCall> group) throws IOException {
        int worst = code;
        for (TmuxCall call : group) {
            if (worst == ExitCode.OK && call.setsForAll()) {
                worst = setForAll(call, others(name));
            }
        }
        return worst;
    }

    private List<TmuxSession> others(String name) {
        return sessions.all().stream()
                .filter(session -> !session.name().equals(name))
                .toList();
    }

    private int setForAll(TmuxCall written, List<TmuxSession> present) throws IOException {
        TmuxCall call = written.without('t');
        int code = clients.runInEach(present, call).orElse(ExitCode.OK);
        if (code == ExitCode.OK) {
            shared.remember(call);
        }
        return code;
    }

    private OptionalInt paste(TmuxSession session, TmuxCall call) throws TmuxError, IOException {
        if (!call.has('b') && buffers.named(call).isEmpty()) {
            return OptionalInt.of(ExitCode.OK);
        }
        String name = buffers.require(call);
        String passing = Requests.newId();
        List<TmuxCall> calls = List.of(
                TmuxCall.of("load-buffer", "-b", passing, "-"),
                call.with('b', passing).with('d', null));
        PipedClient.Reply reply = clients.ask(session, calls, buffers.read(name), OutputStream.nullOutputStream());
        if (reply.succeeded() && call.has('d')) {
            buffers.delete(name);
        }
        return clients.show(reply);
    }

    private OptionalInt captureToBuffer(TmuxSession session, TmuxCall call) throws IOException {
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        PipedClient.Reply reply = clients.ask(session, List.of(call.without('b').with('p', null)), new byte[0], screen);
        buffers.store(call, screen.toByteArray());
        return clients.show(reply);
    }
}
