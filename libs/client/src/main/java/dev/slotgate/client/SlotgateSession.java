package dev.slotgate.client;

import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Requests;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A running launch in which to run commands, one after another or at once. Closing it ends all that they have left running. */
public final class SlotgateSession implements AutoCloseable {
    /** The launch has ended before it could take a command. */
    public static final class NotStartedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient Result result;

        NotStartedException(Result result) {
            super("the session did not start: " + result.getCode() + ": " + result.getMessage());
            this.result = result;
        }

        /** With the cause, and any denials. */
        public Result result() {
            return result;
        }
    }

    private final SlotgateClient client;
    private final Request launch;
    private final CompletableFuture<Result> ended;

    private SlotgateSession(SlotgateClient client, Request launch) {
        this.client = client;
        this.launch = launch;
        this.ended = client.send(launch);
    }

    static CompletableFuture<SlotgateSession> open(SlotgateClient client, Request launch) {
        if (launch.getUser() == null && launch.getSlot() == null && launch.getCwd() != null) {
            throw new IllegalArgumentException("a session with a cwd must name its owner: set user or slot");
        }
        SlotgateSession session = new SlotgateSession(
                client,
                Request.newBuilder(launch)
                        .setId(Requests.newId())
                        .setCommand(List.of("sleep", "infinity"))
                        .build());
        CompletableFuture<Result> probe = session.run("true");
        return CompletableFuture.anyOf(session.ended, probe).thenComposeAsync(first -> session.unlessFailed(probe));
    }

    private CompletableFuture<SlotgateSession> unlessFailed(CompletableFuture<Result> probe) {
        if (!ended.isDone() && probe.join().getStatus() == Status.SUCCEEDED) {
            return CompletableFuture.completedFuture(this);
        }
        return stop().thenApply(result -> {
            throw new NotStartedException(
                    result.getStatus() == Status.CANCELLED && probe.isDone() ? probe.join() : result);
        });
    }

    /** The launch's id. */
    public String id() {
        return launch.getId();
    }

    /** A request within this session, with a new id, on which to set {@code cwd}, {@code env} and the like. */
    public Request.Builder command(String... words) {
        return asOwner(Kind.LAUNCH).setWithin(id()).setCommand(List.of(words));
    }

    public CompletableFuture<Result> run(String... words) {
        return client.send(command(words).build());
    }

    /** The launch's own result, with the denials of what commands left in the background. */
    public CompletableFuture<Result> ended() {
        return ended.copy();
    }

    /** Waits until the launch has ended. */
    @Override
    public void close() {
        stop().join();
    }

    private CompletableFuture<Result> stop() {
        return ended.isDone()
                ? ended
                : client.send(asOwner(Kind.CANCEL).setTarget(id()).build()).thenCompose(cancel -> {
                    if (!ended.isDone()
                            && cancel.getStatus() != Status.SUCCEEDED
                            && !Code.UNKNOWN_TARGET.name().equals(cancel.getCode())) {
                        throw new IllegalStateException(
                                "the session " + id() + " could not be ended: " + cancel.getMessage());
                    }
                    return ended;
                });
    }

    private Request.Builder asOwner(Kind kind) {
        return Request.newBuilder()
                .setKind(kind.word())
                .setId(Requests.newId())
                .setHost(launch.getHost())
                .setLabels(launch.getLabels())
                .setUser(launch.getUser())
                .setSlot(launch.getSlot())
                .setAccount(launch.getAccount());
    }
}
