package dev.slotgate.cli.tmux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.cli.run.Cancellation;
import dev.slotgate.cli.run.Interrupt;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Subject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Starts one confined session: a launch for its server, and then the client that makes the session in it. */
record NewSession(
        SessionDirectory sessions,
        SharedState shared,
        SandboxScripts scripts,
        Clients clients,
        TmuxArguments arguments,
        ResultPrinter err) {
    private static final Duration POLL = Duration.ofMillis(5);

    /** The name that the session got, and the exit code of its first client. */
    record Started(String name, int code) {}

    /** The name as tmux keeps it, or else the lowest number that is free. */
    String nameOf(TmuxCall call) throws TmuxError {
        String written = call.value('s').orElse(null);
        if (written == null) {
            Set<String> taken = sessions.all().stream().map(TmuxSession::name).collect(Collectors.toSet());
            return IntStream.iterate(0, number -> number + 1)
                    .mapToObj(Integer::toString)
                    .filter(name -> !taken.contains(name))
                    .findFirst()
                    .orElseThrow();
        }
        if (written.isEmpty()) {
            throw new TmuxError("invalid session: ");
        }
        if (written.matches("(?s).*[#$\\\\\\p{Cntrl}].*")) {
            throw TmuxError.unsupported(
                    "#, $, \\ or a control character in a session's name", "tmux would give the session another");
        }
        return written.replace(':', '_').replace('.', '_');
    }

    /** The first call is the {@code new-session}, and the others follow it in the same client. */
    Started start(String id, String name, List<TmuxCall> calls) throws TmuxError, IOException {
        TmuxCall call = calls.get(0).with('s', name);
        Optional<String> folder = call.value('c')
                .map(written -> Path.of(written).toAbsolutePath().normalize().toString());
        List<TmuxCall> all = new ArrayList<>(calls);
        all.set(0, folder.isPresent() ? call.with('c', folder.get()) : call);
        try (FileChannel names = shared.openNameLocks()) {
            Optional<TmuxSession> existing = claim(names, name);
            if (existing.isEmpty()) {
                return new Started(name, launch(request(id, name, folder, call.operands()), all));
            }
            if (call.has('A')) {
                return new Started(
                        name,
                        clients.run(existing.get(), scripts.client(clients.flags(), all), all)
                                .orElseThrow(sessions::noServer));
            }
        }
        if (calls.get(0).has('s')) {
            throw new TmuxError("duplicate session: " + name);
        }
        // Another caller has just taken the number.
        return start(id, nameOf(calls.get(0)), calls);
    }

    /** Empty once this process alone may use the name, for as long as the channel is open. */
    private Optional<TmuxSession> claim(FileChannel names, String name) throws IOException, TmuxError {
        TmuxCall exists = TmuxCall.of("has-session", "-t", "=" + name);
        while (true) {
            boolean locked = names.tryLock(Integer.toUnsignedLong(name.hashCode()), 1, false) != null;
            // A server whose starter died before it had made the session would stay for ever.
            List<TmuxCall> question = locked ? List.of(SandboxScripts.exitWhenEmpty(true), exists) : List.of(exists);
            for (TmuxSession session : sessions.all()) {
                if (session.name().equals(name)
                        && isAlive(clients.ask(session, question, new byte[0], OutputStream.nullOutputStream()))) {
                    return Optional.of(session);
                }
            }
            if (locked) {
                return Optional.empty();
            }
            LockSupport.parkNanos(POLL.multipliedBy(20).toNanos());
        }
    }

    /** One that cannot be asked keeps its name. */
    private static boolean isAlive(PipedClient.Reply reply) {
        return !reply.foundNoSession() && reply.result().getStatus() != Status.FAILED;
    }

    private Request request(String id, String name, Optional<String> folder, List<String> command) throws TmuxError {
        Request flagged = sessions.flagged();
        Optional<String> config = arguments.config().isPresent()
                ? Optional.of(new String(CallerFiles.read(arguments.config().get()), UTF_8))
                : Optional.empty();
        SandboxScripts.Script server = scripts.server(config);
        Map<String, String> env = new HashMap<>(flagged.getEnv());
        env.putAll(server.env());
        Map<String, String> labels = new HashMap<>(flagged.getLabels());
        labels.put(TmuxSession.NAME_LABEL, name);
        if (!arguments.server().isEmpty()) {
            labels.put(TmuxSession.SERVER_LABEL, arguments.server());
        }
        if (flagged.getSlot() != null) {
            labels.put(TmuxSession.SLOT_LABEL, flagged.getSlot());
        }
        boolean namesGrants =
                !flagged.getRead().isEmpty() || !flagged.getWrite().isEmpty() || flagged.getOutputDir() != null;
        return Request.newBuilder(flagged)
                .setId(id)
                .setCommand(server.command(command))
                .setEnv(env)
                .setLabels(labels)
                .setCwd(folder.orElse(flagged.getCwd()))
                .setWrite(namesGrants ? flagged.getWrite() : folder.stream().toList())
                .setTimeoutSeconds(requireNonNullElse(flagged.getTimeoutSeconds(), 0L))
                .build();
    }

    private int launch(Request request, List<TmuxCall> calls) throws IOException, TmuxError {
        Connection connection = clients.connection();
        SandboxScripts.Script first = scripts.firstClient(shared.settings(), clients.flags(), calls);
        Instant sent = Instant.now();
        Runnable cancel = () -> connection
                .client()
                .send(Cancellation.of(request, Instance.require().bus(), sent))
                .join();
        CompletableFuture<Result> result;
        Optional<TmuxSession> session;
        try (Interrupt interrupt = new Interrupt()) {
            if (!interrupt.onSignal(cancel)) {
                return ExitCode.CANCELLED;
            }
            result = connection.client().send(request);
            session = awaitStart(request, result);
        }
        OptionalInt code = session.isPresent() ? clients.run(session.get(), first, calls) : OptionalInt.empty();
        if (session.isPresent() && code.orElse(Subject.EXIT_REFUSED) == Subject.EXIT_REFUSED && !result.isDone()) {
            cancel.run();
        }
        if (code.isPresent()) {
            return code.getAsInt();
        }
        Result ended = connection.await(request.getId(), result);
        ended.getStderr().lines().forEach(err::line);
        err.explain(ended);
        return Math.max(ExitCode.FAILED, ExitCode.of(ended));
    }

    /** Empty if the launch has ended instead, as when it was refused. */
    private Optional<TmuxSession> awaitStart(Request request, CompletableFuture<Result> result) throws IOException {
        while (!result.isDone()) {
            List<TmuxSession> all = sessions.all();
            for (TmuxSession session : all) {
                if (session.launch().id().equals(request.getId())
                        && session.launch().labels().equals(request.getLabels())) {
                    shared.noteStart(session, all.size() == 1);
                    return Optional.of(session);
                }
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return Optional.empty();
    }
}
