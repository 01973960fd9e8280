package dev.slotgate.e2e.harness;

import static dev.slotgate.e2e.harness.Command.strings;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A request in the making, with an id of its own. A path is a {@code Path} or a string, and lists add up. */
public final class Draft {
    private final SlotgateClient client;
    private final Request.Builder request;

    private Draft(SlotgateClient client, Kind kind) {
        this.client = client;
        this.request = Request.newBuilder()
                .setKind(kind.word())
                .setId(UUID.randomUUID().toString());
    }

    public static Draft of(SlotgateClient client, Kind kind) {
        return new Draft(client, kind);
    }

    public static Draft launch(SlotgateClient client, Object... command) {
        return of(client, Kind.LAUNCH).arguments(command);
    }

    public Draft arguments(Object... words) {
        return with(fields -> fields.setCommand(plus(fields.getCommand(), words)));
    }

    public Draft user(String user) {
        return with(fields -> fields.setUser(user));
    }

    public Draft slot(String slot) {
        return with(fields -> fields.setSlot(slot));
    }

    public Draft cwd(Object path) {
        return with(fields -> fields.setCwd(path.toString()));
    }

    public Draft read(Object... paths) {
        return with(fields -> fields.setRead(plus(fields.getRead(), paths)));
    }

    public Draft write(Object... paths) {
        return with(fields -> fields.setWrite(plus(fields.getWrite(), paths)));
    }

    public Draft blocked(Object... paths) {
        return with(fields -> fields.setBlocked(plus(fields.getBlocked(), paths)));
    }

    public Draft readOnly(Object... paths) {
        return with(fields -> fields.setReadOnly(plus(fields.getReadOnly(), paths)));
    }

    public Draft outputs(Object folder, String... names) {
        return with(fields -> fields.setOutputDir(folder.toString()).setOutputs(List.of(names)));
    }

    /** Sets any other field. */
    public Draft with(Consumer<Request.Builder> change) {
        change.accept(request);
        return this;
    }

    public String id() {
        return request.getId();
    }

    public Request build() {
        return request.build();
    }

    public CompletableFuture<Result> start() {
        return client.send(build()).orTimeout(Waits.LIMIT.toSeconds(), TimeUnit.SECONDS);
    }

    public Result send() {
        return start().join();
    }

    private static List<String> plus(List<String> listOrUnset, Object... more) {
        List<String> all = listOrUnset == null ? new ArrayList<>() : new ArrayList<>(listOrUnset);
        all.addAll(strings(more));
        return all;
    }
}
