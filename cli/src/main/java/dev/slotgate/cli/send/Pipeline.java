package dev.slotgate.cli.send;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.policy.reading.Entry;
import dev.slotgate.schemas.EventJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Sends entries with a bounded number in flight, and prints each result the moment that it comes. */
final class Pipeline {
    interface Source {
        void feed(Consumer<Entry> sink) throws IOException;
    }

    private final Connection connection;
    private final int parallel;
    private final PrintWriter out;
    private final Semaphore room;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();

    Pipeline(Connection connection, int parallel, PrintWriter out) {
        this.connection = connection;
        this.parallel = parallel;
        this.out = out;
        this.room = new Semaphore(parallel);
    }

    /** The source has a thread of its own, so that a fault ends the command even while stdin is silent. */
    void run(Source source) {
        Thread feeder = new Thread(() -> feed(source), "requests");
        feeder.setDaemon(true);
        feeder.start();
        try {
            connection.await(done);
        } catch (ExecutionException e) {
            throw new Fault("not every request has a result", e);
        }
    }

    private void feed(Source source) {
        try {
            source.feed(this::submit);
            room.acquireUninterruptibly(parallel);
            done.complete(true);
        } catch (IOException | RuntimeException | Error e) {
            done.completeExceptionally(e);
        }
    }

    private void submit(Entry entry) {
        room.acquireUninterruptibly();
        if (entry instanceof Entry.Refused refused) {
            print(refused.result());
        } else if (entry instanceof Entry.Sendable sendable) {
            Request request = sendable.request();
            var unused = connection.client().send(request).whenComplete((result, failure) -> {
                if (failure == null) {
                    print(result);
                } else {
                    done.completeExceptionally(new Fault("none came for " + request.getId(), failure));
                }
            });
        }
    }

    private synchronized void print(Result result) {
        out.println(EventJson.of(result));
        if (out.checkError()) {
            done.completeExceptionally(new Fault("standard output is closed"));
        } else {
            room.release();
        }
    }
}
